"""One SVG for an icon: Figma's export of it, or one put together from the exports and outlines of its parts."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from figloop.codegen.naming import picture_name
from figloop.codegen.placeholders import as_plain_shape, color_of, vector_placeholder
from figloop.codegen.values import kebab
from figloop.css.gradients import svg_gradient
from figloop.css.numbers import show_number
from figloop.design.geometry import Box, grown, union
from figloop.design.model import FRAME_TYPES, Layer, Paint
from figloop.design.queries import has_effect, is_arc, stroke_outset, visible_paints
from figloop.design.shared_pictures import VIEW_BOX

_ROOT = re.compile(r"<svg\b([^<>]*)>")
_ID = re.compile(r'(?:(?<=\bid=")|(?<=url\(#)|(?<=href="#))[^")]+')
_PATH = re.compile(r' d="[^"]*"')
_NOISE = re.compile(r"(?<![\d.])\d+\.\d{4,}(?![\d.e])")  # digits that only make equal icons differ
_CAPS = {"ROUND": "round", "SQUARE": "square"}


class IconSvg(NamedTuple):
    svg: str
    box: Box  # what it covers on the page
    is_export: bool  # then it holds the layer's opacity and effects
    is_whole: bool  # else placeholders stand for parts that have neither an export nor an outline


class _Part(NamedTuple):
    markup: str
    box: Box
    stand_in: str = ""  # the colour of a part that is only a placeholder


def draw(layer: Layer, exports: Mapping[str, str]) -> IconSvg | None:
    """None if a part of the layer has effects, which are better left to CSS."""
    painter = _Painter(layer, exports)
    part = painter.part(layer)
    if part is None:
        return None
    x, y, width, height = part.box
    view = " ".join(show_number(value) for value in (x - layer.box.x, y - layer.box.y, width, height))
    namespaces = 'xmlns="http://www.w3.org/2000/svg"'
    if "xlink:" in part.markup:
        namespaces += ' xmlns:xlink="http://www.w3.org/1999/xlink"'
    stretches = ' preserveAspectRatio="none"' if "FILL" in (layer.sizing_x, layer.sizing_y) else ""
    size = f'width="{show_number(width)}" height="{show_number(height)}" viewBox="{view}"{stretches}'
    # Figma's ids hold layer ids, which would make equal icons differ.
    ids: dict[str, str] = {}
    markup = _ID.sub(lambda found: ids.setdefault(found[0], f"a{len(ids)}"), part.markup)
    if not painter.is_whole:  # the name keeps the placeholders of different icons in files of their own
        markup = f"<desc>Replace this with {escape(kebab(picture_name(layer) or layer.name))}.</desc>\n{markup}"
    svg = f'<svg {namespaces} {size} fill="none">\n{markup}\n</svg>\n'
    return IconSvg(svg, part.box, layer.id in exports, painter.is_whole)


def _stroked_box(layer: Layer) -> Box:
    share = stroke_outset(layer) if visible_paints(layer.strokes) else 0
    return grown(layer.box, max(layer.stroke_weights) * (1 if layer.type == "LINE" else share))


class _Painter:
    def __init__(self, top: Layer, exports: Mapping[str, str]) -> None:
        self._top = top
        self._exports = exports
        self._numbers = itertools.count()
        self.is_whole = True

    def part(self, layer: Layer) -> _Part | None:
        exported = self._exported(layer, self._exports[layer.id]) if layer.id in self._exports else None
        if exported:
            return exported
        own = self._shape(layer) if layer.type != "GROUP" else ""
        if own is None:
            self.is_whole = False
            plain = as_plain_shape(layer, self._top)
            own = self._shape(plain) if plain else None
        if own is None:
            return self._placeholder(_stroked_box(layer), color_of(layer))
        inner = self._children(layer) if layer.type in FRAME_TYPES or layer.type == "GROUP" else []
        if inner and len(inner) == 1 and inner[0].stand_in and not own and layer.type == "GROUP":
            return inner[0]
        if inner is None or (layer is not self._top and has_effect(layer)):
            return None
        content = "\n".join(part.markup for part in inner)
        box = union([_stroked_box(layer), *(part.box for part in inner if not layer.clips)])
        if layer.clips and inner and (layer is not self._top or any(layer.radii)):
            name = self._name()
            outline = f'<path d="{_outline(layer)}"{self._transform(layer)}/>'
            content = f'<clipPath id="{name}">{outline}</clipPath><g clip-path="url(#{name})">{content}</g>'
        markup = "\n".join(filter(None, (own, content)))
        if layer is not self._top and layer.opacity < 1:
            markup = f'<g opacity="{show_number(layer.opacity)}">{markup}</g>'
        return _Part(markup, box)

    def _children(self, layer: Layer) -> list[_Part] | None:
        parts: list[_Part] = []
        for child in reversed(layer.visible_children):
            part = self.part(child)
            if part is None:
                return None
            if child.mask:
                name, kind = self._name(), "luminance" if child.mask == "LUMINANCE" else "alpha"
                masked = "".join(masked.markup for masked in reversed(parts))
                mask = f'<mask id="{name}" style="mask-type:{kind}">{part.markup}</mask>'
                parts = [_Part(f'{mask}<g mask="url(#{name})">{masked}</g>', part.box)]
            elif part.stand_in and parts and parts[-1].stand_in:
                parts[-1] = self._placeholder(union([part.box, parts[-1].box]), part.stand_in)
            else:
                parts.append(part)
        return parts[::-1]

    def _placeholder(self, box: Box, color: str) -> _Part:
        local = box._replace(x=box.x - self._top.box.x, y=box.y - self._top.box.y)
        return _Part(vector_placeholder(local, color), box, color)

    def _exported(self, layer: Layer, svg: str) -> _Part | None:
        root = _ROOT.search(svg)
        size = root and VIEW_BOX.search(root[1])
        if not root or not size or not float(size[1]) * float(size[2]):
            return None
        box, scale = _covered(layer, float(size[1]), float(size[2]))
        body, prefix = svg[root.end() : svg.rfind("</svg>")].strip(), self._name()
        body = _PATH.sub(lambda path: _NOISE.sub(lambda found: show_number(float(found[0]), 3), path[0]), body)
        body = _ID.sub(lambda found: f"{prefix}-{found[0]}", body)
        moves = []
        x, y = show_number(box.x - self._top.box.x), show_number(box.y - self._top.box.y)
        if (x, y) != ("0", "0"):
            moves.append(f"translate({x} {y})")
        if scale != 1:
            moves.append(f"scale({show_number(1 / scale, 4)})")
            # An enlarged export has its paths scaled, but not the widths of their strokes.
            weight = layer.stroke_weights.top
            body = body.replace(f'stroke-width="{weight:.6g}"', f'stroke-width="{show_number(weight * scale)}"')
        return _Part(f'<g transform="{" ".join(moves)}">\n{body}\n</g>' if moves else body, box)

    def _shape(self, layer: Layer) -> str | None:
        fills, strokes = visible_paints(layer.fills), visible_paints(layer.strokes)
        if not fills and not strokes:
            return ""
        outlines = [(escape(path.data), path.winding) for path in layer.paths] or [(_outline(layer), "NONZERO")]
        if not outlines[0][0] and not layer.stroke_paths:
            return None
        definitions: list[str] = []
        filled = [_path(*outline, self._paint(paint, layer, definitions)) for paint in fills for outline in outlines]
        stroked = []
        for paint in strokes:
            color = self._paint(paint, layer, definitions)
            stroked += [_path(escape(path.data), path.winding, color) for path in layer.stroke_paths]
            if not layer.stroke_paths:
                stroked += [f'<path d="{data}" stroke="{color}"{_stroke_attributes(layer)}/>' for data, _ in outlines]
        # Off-centre strokes are twice as wide, with one half clipped or covered.
        if stroked and layer.stroke_align == "INSIDE" and outlines[0][0] and layer.type != "LINE":
            name = self._name()
            definitions.append(f'<clipPath id="{name}"><path d="{" ".join(data for data, _ in outlines)}"/></clipPath>')
            stroked = [f'<g clip-path="url(#{name})">', *stroked, "</g>"]
        painted = "".join(definitions + (stroked + filled if layer.stroke_align == "OUTSIDE" else filled + stroked))
        transform = self._transform(layer)
        return f"<g{transform}>{painted}</g>" if transform else painted

    def _paint(self, paint: Paint, layer: Layer, definitions: list[str]) -> str:
        if not paint.stops:
            return paint.rgba.hex
        name = self._name()
        definitions.append(svg_gradient(paint, name, layer.width or 1, layer.height or 1))
        return f"url(#{name})"

    def _transform(self, layer: Layer) -> str:
        matrix = layer.absolute._replace(e=layer.absolute.e - self._top.box.x, f=layer.absolute.f - self._top.box.y)
        parts = " ".join(show_number(part, 3) for part in matrix)
        return "" if parts == "1 0 0 1 0 0" else f' transform="matrix({parts})"'

    def _name(self) -> str:
        return f"n{next(self._numbers)}"


def _covered(layer: Layer, width: float, height: float) -> tuple[Box, float]:
    """What an export of this size shows of the page, and how much enlarged. Figma rounds its size up."""
    candidates = [box for box in (layer.render_box, _stroked_box(layer), layer.box) if box and box.width * box.height]
    for factor in (1, 2, 3, 4):
        for box in candidates:
            if abs(width - box.width * factor) <= 1 and abs(height - box.height * factor) <= 1:
                return box, 1 if factor == 1 else min(width / box.width, height / box.height)
    x, y, own_width, own_height = layer.box
    scale = max(1, round(min(width / max(own_width, 1), height / max(own_height, 1)) - 0.25))
    scale = 1 if has_effect(layer) or layer.children else scale
    return Box(
        x + (own_width - width / scale) / 2, y + (own_height - height / scale) / 2, width / scale, height / scale
    ), scale


def _path(data: str, winding: str, fill: str) -> str:
    if not data or winding == "NONE":
        return ""
    return f'<path d="{data}" fill="{fill}"' + (' fill-rule="evenodd"/>' if winding == "EVENODD" else "/>")


def _stroke_attributes(layer: Layer) -> str:
    attributes = {"width": show_number(layer.stroke_weights.top * (1 if layer.stroke_align == "CENTER" else 2))}
    attributes["linecap"] = _CAPS.get(layer.stroke_cap, "")
    attributes["linejoin"] = {"ROUND": "round", "BEVEL": "bevel"}.get(layer.stroke_join, "")
    attributes["dasharray"] = " ".join(show_number(dash) for dash in layer.dashes)
    return "".join(f' stroke-{name}="{value}"' for name, value in attributes.items() if value)


def _outline(layer: Layer) -> str:
    """An SVG path for a shape that its settings describe fully; otherwise empty."""
    width, height = layer.width, layer.height
    if layer.type == "LINE":
        return f"M0 {show_number(-layer.stroke_weights.top / 2)}H{show_number(width)}"
    if layer.type == "ELLIPSE" and not is_arc(layer):
        half = f"A{show_number(width / 2)} {show_number(height / 2)} 0 0 1"
        middle = show_number(height / 2)
        return f"M0 {middle}{half} {show_number(width)} {middle}{half} 0 {middle}Z"
    if layer.type in ("POLYGON", "STAR"):
        is_star = layer.type == "STAR"
        count = min(int(layer.extra.get("pointCount", 5 if is_star else 3)), 60) * (2 if is_star else 1)
        points = []
        for index in range(count):
            reach = float(layer.extra.get("innerRadius", 0.382)) if is_star and index % 2 else 1
            x, y = math.sin(math.tau * index / count) * reach, -math.cos(math.tau * index / count) * reach
            points.append(f"{show_number((1 + x) * width / 2)} {show_number((1 + y) * height / 2)}")
        return f"M{'L'.join(points)}Z"
    if layer.type != "RECTANGLE" and layer.type not in FRAME_TYPES:
        return ""
    first, second, third, fourth = (min(radius, width / 2, height / 2) for radius in layer.radii)
    corners = (
        (first, (0, first), (first, 0)),
        (second, (width - second, 0), (width, second)),
        (third, (width, height - third), (width - third, height)),
        (fourth, (fourth, height), (0, height - fourth)),
    )
    steps = (
        f"{show_number(x)} {show_number(y)}"
        + (f"A{show_number(r)} {show_number(r)} 0 0 1 {show_number(to[0])} {show_number(to[1])}" if r else "")
        for r, (x, y), to in corners
    )
    return f"M{'L'.join(steps)}Z"
