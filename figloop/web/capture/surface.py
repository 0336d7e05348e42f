"""The look of an element's own box: corners, borders, shadows and filters."""

from __future__ import annotations

import functools
import re

from figloop.css.numbers import show_numbers
from figloop.css.syntax import call, split
from figloop.design.geometry import Box, contains, fitted_radii, overlap_size
from figloop.design.model import WHITE, Color, Corners, Effect, Layer, Sides
from figloop.web.capture.backgrounds import add_background, solid
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node, inset
from figloop.web.capture.pictures import svg_file
from figloop.web.capture.style import ComputedStyle, color, length

_DARK_CANVAS = Color(18 / 255, 18 / 255, 18 / 255)
_FILTERS = re.compile(r"(?:(?:blur|drop-shadow)\((?:[^()]|\([^()]*\))*\) ?)+|none")
_BLEND_MODES = {"normal": "PASS_THROUGH", "plus-lighter": "LINEAR_DODGE", "plus-darker": "LINEAR_BURN"}


def beyond_figma(style: ComputedStyle) -> str:
    """The name of a property in this style that only a picture can show; else empty."""
    for name in ("mask-image", "clip-path", "border-image-source"):
        if style[name] != "none":
            return name.removesuffix("-source")
    return "" if _FILTERS.fullmatch(style["filter"]) else "filter"


def backdrop(node: Node, scheme_is_dark: bool = False) -> Color:
    """The nearest opaque background colour behind a node."""
    shades = (outer.style.background for outer in node.owners() if outer.style)
    return next((shade for shade in shades if shade.a == 1), _DARK_CANVAS if scheme_is_dark else WHITE)


@functools.lru_cache(maxsize=256)
def shadows(value: str, blur_factor: float = 1) -> tuple[Effect, ...]:
    """The visible shadows, bottom first."""
    found = []
    for shadow in reversed(split(value, at_commas=True) if value != "none" else []):
        shade, *words = split(shadow)
        x, y, blur, spread = (*map(length, words), 0, 0)[:4]
        if color(shade).a and any((x, y, blur, spread)):
            kind = "INNER_SHADOW" if "inset" in words else "DROP_SHADOW"
            found.append(Effect(kind, radius=blur * blur_factor, color=color(shade), x=x, y=y, spread=spread))
    return tuple(found)


def add_compositing(layer: Layer, style: ComputedStyle) -> None:
    """What applies to an element together with its content. Figma's blur radius is twice that of a CSS filter."""
    layer.opacity *= float(style["opacity"])
    layer.blend_mode = _BLEND_MODES.get(style["mix-blend-mode"]) or style["mix-blend-mode"].upper().replace("-", "_")
    _add_filters(layer, style["filter"], "LAYER_BLUR")
    _add_filters(layer, style["backdrop-filter"], "BACKGROUND_BLUR")


def _add_filters(layer: Layer, value: str, blur_kind: str) -> None:
    for function, inside in map(call, split(value) if value != "none" else ()):
        if function == "blur" and length(inside):
            layer.effects += (Effect(blur_kind, radius=2 * length(inside)),)
        elif function == "drop-shadow":
            layer.effects += shadows(inside, 2)


def add_backdrops(context: CaptureContext, page: Layer) -> None:
    """The veil between the page and each open dialog."""
    for dialog in [child for child in page.children if "backdrop" in context.nodes[child].facts]:
        node = context.nodes[dialog]
        shade, opacity, filters = node.facts["backdrop"]
        veil = context.layer("RECTANGLE", "Backdrop", page.box, node)
        veil.fills, veil.opacity = solid(color(shade)), opacity
        veil.is_absolute, veil.constraint_x, veil.constraint_y = True, "STRETCH", "STRETCH"
        _add_filters(veil, filters, "BACKGROUND_BLUR")
        if veil.fills or veil.effects:
            page.children.insert(page.children.index(dialog), veil)


def add_surface(context: CaptureContext, layer: Layer, node: Node) -> None:
    style, box = node.style, layer.box
    if style["border-radius"] != "0px":
        shorter = min(box.width, box.height)
        radii = [max(length(radius, shorter) - max(style.blank_border), 0) for radius in style.radii]
        layer.radii = Corners(*fitted_radii(radii, box.width, box.height))
    if style.is_decorated:
        add_background(context, layer, node)
        _add_borders(context, layer, node)
        _add_shadows(context, layer, node)
    if " none " not in style["outline"]:
        shade, kind, width = split(style["outline"])
        if kind != "auto" and length(width) and color(shade).a:  # "auto" is the browser's focus ring
            reach = length(style["outline-offset"]) + length(width)
            _add_ring(context, layer, node, color(shade), length(width), reach).dashes = _dashes(kind, length(width))


def _overlay(context: CaptureContext, layer: Layer, node: Node, name: str, reach: float = 0) -> Layer:
    """A rectangle of the layer's shape, for a stroke that the layer has no room for."""
    overlay = context.layer("RECTANGLE", name, inset(layer.box, Sides(*[-reach] * 4)), node)
    overlay.radii = Corners(*(radius and max(0, radius + reach) for radius in layer.radii))
    overlay.is_absolute, overlay.constraint_x, overlay.constraint_y = True, "STRETCH", "STRETCH"
    layer.children.insert(0, overlay)
    return overlay


def _add_borders(context: CaptureContext, layer: Layer, node: Node) -> None:
    style = node.style
    widths = _unshared(context, layer.box, style.border) if style.collapses else style.border
    by_color: dict[Color, list[float]] = {}
    for side, (width, shade) in enumerate(zip(widths, map(color, style.sides("border-color")))):
        if width and shade.a:
            by_color.setdefault(shade, [0] * 4)[side] = width
    for shade, weights in sorted(by_color.items(), key=lambda item: -sum(map(bool, item[1]))):
        target = _overlay(context, layer, node, "Border") if layer.strokes else layer
        target.strokes, target.stroke_weights = solid(shade), Sides(*weights)
        thickest = max(weights)
        kind = style.sides("border-style")[weights.index(thickest)]
        target.dashes = _dashes(kind, thickest)


def _dashes(kind: str, width: float) -> tuple[float, ...]:
    return {"dashed": (3 * width, 2 * width), "dotted": (width, width)}.get(kind, ())


def _unshared(context: CaptureContext, box: Box, widths: Sides) -> Sides:
    """Where borders collapse, the first cell at an edge draws it."""
    left, top, right, bottom = map(round, (box.x, box.y, box.right, box.bottom))
    edges = (
        (left, top, right, top),
        (right, top, right, bottom),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
    )
    kept = Sides(*(0 if edge in context.drawn_edges else width for edge, width in zip(edges, widths)))
    context.drawn_edges.update(edge for edge, width in zip(edges, widths) if width)
    return kept


def _add_ring(context: CaptureContext, layer: Layer, node: Node, shade: Color, width: float, reach: float) -> Layer:
    """A stroke whose outer edge lies `reach` outside the layer. Gives the layer that has it."""
    if layer.strokes or reach not in (0, width):
        layer, reach = _overlay(context, layer, node, "Ring", reach), 0
    layer.strokes, layer.stroke_weights = solid(shade), Sides(width, width, width, width)
    layer.stroke_align = "OUTSIDE" if reach else "INSIDE"
    return layer


def _add_shadows(context: CaptureContext, layer: Layer, node: Node) -> None:
    found = shadows(node.style["box-shadow"])
    reach = 0.0
    # Figma does not draw a shadow that is only a spread. The topmost ring hides the inner part of the next.
    for ring in (one for one in reversed(found) if not any((one.x, one.y, one.radius))):
        if ring.type == "DROP_SHADOW" and ring.spread > reach:
            _add_ring(context, layer, node, ring.color, ring.spread - reach, ring.spread)
            reach = ring.spread
        elif ring.type == "INNER_SHADOW" and 2 * ring.spread >= min(layer.box.width, layer.box.height):
            layer.fills += solid(ring.color)
        elif ring.type == "INNER_SHADOW" and ring.spread > 0:
            _add_ring(context, layer, node, ring.color, ring.spread, -node.style.border.top)
    cast = tuple(one for one in found if any((one.x, one.y, one.radius)))
    lines = [one for one in cast if one.type == "INNER_SHADOW" and not any((one.radius, one.spread, one.x and one.y))]
    if lines and not layer.strokes:  # a border that takes no room
        lines = [line for line in lines if line.color == lines[0].color]
        layer.strokes, cast = solid(lines[0].color), tuple(one for one in cast if one not in lines)
        sides = zip(*((line.y, -line.x, -line.y, line.x) for line in lines))
        layer.stroke_weights = Sides(*(max(0, *widths) for widths in sides))
    layer.effects += cast
    if cast and not layer.fills and not node.style.is_positioned:
        layer.fills = solid(backdrop(node))  # without a fill, Figma casts the shadow of the content


def lower_stroke(context: CaptureContext, layer: Layer, node: Node) -> None:
    """Figma draws a frame's stroke over its children, so it would cross a badge that sits on the edge."""
    if not layer.strokes or layer.clips:
        return
    inside = inset(layer.box, layer.stroke_weights)
    covers = (
        child for child in layer.children if child.is_absolute and child.fills and context.nodes[child] is not node
    )
    if any(min(overlap_size(one.box, layer.box)) > 0 and not contains(inside, one.box) for one in covers):
        overlay = _overlay(context, layer, node, "Border")
        for name in ("strokes", "stroke_weights", "stroke_align", "dashes"):
            setattr(overlay, name, getattr(layer, name))
        layer.strokes, layer.dashes = (), ()


def settle_spread(context: CaptureContext, layer: Layer, node: Node) -> None:
    """Figma spreads the shadow of a frame only if the frame has a fill and clips."""
    if layer.type != "FRAME" or not any(effect.spread for effect in layer.effects):
        return
    if layer.fills and (layer.clips or all(contains(layer.box, inner.box) for inner in layer.walk())):
        layer.clips = True
    elif layer.fills:  # something hangs out of it, so a rectangle behind its content casts the shadow
        surface = _overlay(context, layer, node, "Surface")
        surface.fills, surface.effects = layer.fills, tuple(one for one in layer.effects if "SHADOW" in one.type)
        layer.fills, layer.effects = (), tuple(one for one in layer.effects if "SHADOW" not in one.type)
    else:
        layer.effects = tuple(effect._replace(spread=0) for effect in layer.effects)
        context.note("A shadow lost its spread, which Figma gives only to layers with a fill", node)


def triangles(node: Node) -> str:
    """The SVG of a box that is nothing but borders, as CSS draws arrows; else empty."""
    style, (_, _, width, height) = node.style, node.box
    border = style.border
    if not any(border) or max(inset(node.box, border)[2:]) > 0.5 or style["border-radius"] != "0px":
        return ""
    corners = (0, 0), (width, 0), (width, height), (0, height), (0, 0)
    shapes = [
        f'<path d="M{show_numbers(start)}L{show_numbers(end)}L{show_numbers((border.left, border.top))}Z"'
        f' fill="{shade.hex[:7]}" fill-opacity="{shade.a:g}"/>'
        for start, end, thickness, shade in zip(corners, corners[1:], border, map(color, style.sides("border-color")))
        if thickness and shade.a
    ]
    return svg_file(width, height, "".join(shapes)) if shapes else ""
