"""Backgrounds and the images of <img>, as fills where a fill can hold them, else as layers of their own."""

from __future__ import annotations

import html
import re

from figloop.css.gradient_parser import is_gradient, parse_gradient
from figloop.css.syntax import BadValue, call, split
from figloop.design.geometry import Box, Matrix, gradient_handles, intersection
from figloop.design.model import Color, Corners, Layer, Paint, Sides, Stop
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node, inset
from figloop.web.capture.pictures import Image, svg_file
from figloop.web.capture.style import color, length, url_in

PLACEHOLDER = Color(0.85, 0.85, 0.85)


def solid(shade: Color) -> tuple[Paint, ...]:
    return (Paint("SOLID", color=shade._replace(a=1), opacity=shade.a),) if shade.a else ()


def gradient(value: str, box: Box) -> Paint | None:
    function, inside = call(value)
    if not is_gradient(function):
        return None
    try:
        found = parse_gradient(function, inside, lambda word: color(word)._asdict(), (box.width, box.height))
    except BadValue:
        return None
    stops = tuple(Stop(stop["position"], Color(**stop["color"])) for stop in found["gradientStops"])
    handles = gradient_handles(found["type"], Matrix.from_rows(found["gradientTransform"]))
    return Paint(found["type"], handles=handles, stops=stops)


def refitted(paint: Paint, old: Box, new: Box) -> Paint:
    """The same gradient on the page, with its handles as fractions of another box."""
    points = ((old.x + x * old.width - new.x, old.y + y * old.height - new.y) for x, y in paint.handles)
    return paint._replace(handles=tuple((x / (new.width or 1), y / (new.height or 1)) for x, y in points))


def add_background(context: CaptureContext, layer: Layer, node: Node) -> None:
    style = node.style
    if style.clips_background_to_text:
        return
    layer.fills += solid(style.background)
    if style["background-image"] == "none":
        return
    images, *others = (split(style[f"background-{part}"], True) for part in ("image", "size", "position", "repeat"))
    area = inset(layer.box, Sides(*(width - blank for width, blank in zip(style.border, style.blank_border))))
    for at, value in reversed(list(enumerate(images))):
        size, position, repeat = (values[at % len(values)] for values in others)
        url = url_in(value)
        image = context.pictures.image(url)
        tile = _tile(area, size, position, image)
        if value == "none" or min(tile.width, tile.height) < 0.5:
            continue
        filled = _filled_by(tile, area, repeat)
        repeats = not _covers(tile, filled)
        paint = None if url or repeats else gradient(value, tile)
        if paint:
            _add_gradient(context, layer, node, paint, tile, area)
        elif image or not url:
            is_strip = repeats and not _covers(filled, area)
            target = _add_part(layer, context.layer("RECTANGLE", "Background", filled, node)) if is_strip else layer
            _add_image(context, target, node, image or _as_image(value, tile), tile, area, repeats)
        else:
            context.note("A background image did not load", node)


def _filled_by(tile: Box, area: Box, repeat: str) -> Box:
    """Where the copies of a tile lie. With repeat-x or repeat-y, that is a strip."""
    across = tile if repeat in ("no-repeat", "repeat-y") else area
    down = tile if repeat in ("no-repeat", "repeat-x") else area
    return Box(across.x, down.y, across.width, down.height)


def _as_image(value: str, tile: Box) -> Image:
    """An SVG in which the browser draws a CSS image."""
    style = html.escape(f"width:{tile.width}px;height:{tile.height}px;background:{value}")
    inside = f'<foreignObject width="100%" height="100%"><div xmlns="http://www.w3.org/1999/xhtml" style="{style}"/>'
    return Image(tile.width, tile.height, svg=svg_file(tile.width, tile.height, inside + "</foreignObject>"))


def _add_gradient(context: CaptureContext, layer: Layer, node: Node, paint: Paint, tile: Box, area: Box) -> None:
    if _covers(tile, area):
        layer.fills += (refitted(paint, tile, area),)
    else:
        _add_part(layer, context.layer("RECTANGLE", "Background", tile, node)).fills = (paint,)


def add_content_image(context: CaptureContext, layer: Layer, node: Node, image: Image) -> None:
    """The image of an <img> or a canvas, placed by object-fit."""
    area, fit = node.content_box, node.style["object-fit"]
    if fit == "scale-down":
        fit = "none" if image.width <= area.width and image.height <= area.height else "contain"
    size = {"fill": "contain" if image.svg else "100% 100%", "none": "auto"}.get(fit, fit)
    tile = _tile(area, size, node.style["object-position"], image)
    if min(tile.width, tile.height) >= 0.5:
        sides = zip(node.style.border, node.style.sides("border-color"))
        has_rim = any(node.style.padding) or any(width > 1 and color(shade).a < 1 for width, shade in sides)
        _add_image(context, layer, node, image, tile, layer.box if has_rim else area, False)


def add_masked_icon(context: CaptureContext, layer: Layer, node: Node) -> bool:
    """An icon that is a colour seen through an SVG mask becomes that SVG in that colour."""
    style = node.style
    is_plain = not node.children and style["background-image"] == "none" and not any(style.border)
    image = context.pictures.image(url_in(style["mask-image"])) if is_plain else None
    svg = context.pictures.vectors(image) if image else ""
    if not image or not svg:
        return False
    layer.type, layer.box = "VECTOR", _tile(node.box, "contain", "50% 50%", image)
    layer.opacity = style.background.a
    context.capture.svgs[layer.id] = re.sub('(?<==")#[0-9a-f]{6}(?=")', style.background.hex[:7], svg)
    return True


def _tile(area: Box, size: str, position: str, image: Image | None) -> Box:
    """Where one copy of an image lies. A gradient has no size of its own."""
    width, height = (image.width, image.height) if image else (area.width or 1, area.height or 1)
    if image and size in ("auto", "auto auto"):
        size = image.auto_size
    if size in ("cover", "contain"):
        factor = (max if size == "cover" else min)(area.width / width, area.height / height)
        width, height = width * factor, height * factor
    else:
        across, down = (*split(size), "auto")[:2]
        ratio = width / height
        width = length(across, area.width) if across != "auto" else width
        height = length(down, area.height) if down != "auto" else height
        if image and (across == "auto") != (down == "auto"):
            width, height = (height * ratio, height) if across == "auto" else (width, width / ratio)
    words = split(position)
    if len(words) == 4:  # "right 12px top 50%"
        words = [f"100% - {at}" if edge in ("right", "bottom") else at for edge, at in (words[:2], words[2:])]
    x, y = (*words, "50%")[:2]
    return Box(area.x + length(x, area.width - width), area.y + length(y, area.height - height), width, height)


def _covers(outer: Box, inner: Box) -> bool:
    common = intersection(outer, inner)
    return common.width > inner.width - 1 and common.height > inner.height - 1 and min(inner[2:]) > 0


def _add_part(layer: Layer, part: Layer) -> Layer:
    """A part of the background keeps to the nearest edge, or to the middle."""
    outer, box = layer.box, part.box
    gaps = (box.x - outer.x, outer.right - box.right), (box.y - outer.y, outer.bottom - box.bottom)
    part.constraint_x, part.constraint_y = ("CENTER" if abs(a - b) < 1 else "MIN" if a < b else "MAX" for a, b in gaps)
    part.is_absolute = True
    layer.clips |= not _covers(outer, box)
    layer.children.append(part)
    return part


def _add_image(
    context: CaptureContext, layer: Layer, node: Node, image: Image, tile: Box, area: Box, repeats: bool
) -> None:
    svg = "" if repeats else context.pictures.vectors(image)
    if svg:
        layer.clips |= any(layer.radii) and node.tag == "img"
        _add_part(layer, context.vector("Image" if node.tag == "img" else "Background", tile, node, svg))
        return
    bitmap = context.pictures.raster(image, tile.width, tile.height)
    if not bitmap:
        context.note("An image could not be decoded", node)
        return
    paint = Paint("IMAGE", image=bitmap.key)
    is_centred = abs(tile.x + tile.right - area.x - area.right) + abs(tile.y + tile.bottom - area.y - area.bottom) < 2
    touches = min(abs(tile.width - area.width), abs(tile.height - area.height)) < 1
    is_whole = is_centred and touches and abs(tile.width / bitmap.width * bitmap.height - tile.height) < 1.5
    if repeats:
        paint = paint._replace(scale_mode="TILE", scaling_factor=tile.width / bitmap.width)
    elif is_whole:
        paint = paint._replace(scale_mode="FILL" if _covers(tile, area) else "FIT")
    elif _covers(tile, area):
        x, y = (area.x - tile.x) / tile.width, (area.y - tile.y) / tile.height
        window = Matrix(area.width / tile.width, 0, 0, area.height / tile.height, x, y)
        paint = paint._replace(scale_mode="CROP", image_transform=window)
    else:
        radii = Corners(*(max(radius - (tile.x - layer.box.x), 0) for radius in layer.radii))
        layer = _add_part(layer, context.layer("RECTANGLE", "Image", tile, node))
        layer.radii = radii
    layer.fills += (paint,)
