"""What stands in for a picture that the source lacks."""

from __future__ import annotations

import dataclasses
import itertools
import re

from figloop.css.numbers import show_number
from figloop.design.geometry import Box, contains
from figloop.design.model import Corners, Layer
from figloop.design.queries import visible_paints

_SMALLEST_PANEL = 48  # px
_NEARBY_LEVELS, _NEARBY_LAYERS = 3, 20
_GREY = "#8b929e"
_MARK = '<path d="M-12 9l8-11 5 7 3-4 8 8zM6 -9a3 3 0 1 0 0.1 0z" fill="#fff" fill-opacity="0.7"/>'
# Translucent, since the missing image may be too. Nested so that the mark keeps its size in any box.
_IMAGE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">
<!-- Replace this with the image {image}. -->
<rect width="100%" height="100%" fill="{grey}" fill-opacity="0.6"/>
<svg x="50%" y="50%" overflow="visible">
{mark}
</svg>
</svg>
"""


def image_placeholder(layer: Layer, image: str) -> bytes:
    width, height = (show_number(max(size, 1)) for size in (layer.width, layer.height))
    return _IMAGE.format(
        width=width, height=height, image=re.sub(r"\W", "", image)[:40], grey=_GREY, mark=_MARK
    ).encode()


def vector_placeholder(box: Box, color: str) -> str:
    """SVG markup for a tinted, outlined box."""
    x, y, width, height = box.x + 0.5, box.y + 0.5, max(box.width - 1, 0.5), max(box.height - 1, 0.5)
    sizes = zip(("x", "y", "width", "height", "rx"), (x, y, width, height, min(width / 4, height / 4, 8)))
    place = " ".join(f'{name}="{show_number(value)}"' for name, value in sizes)
    is_large = min(width, height) >= 2 * _SMALLEST_PANEL
    color = _GREY if is_large else color  # an illustration often has the colour of its ground
    mark = f'<g transform="translate({show_number(x + width / 2)} {show_number(y + height / 2)})">{_MARK}</g>'
    return f'<rect {place} fill="{color}" fill-opacity="0.3" stroke="{color}" stroke-opacity="0.6"/>' + mark * is_large


def color_of(layer: Layer) -> str:
    paints = visible_paints(layer.fills) or visible_paints(layer.strokes)
    if not paints or paints[-1].type == "IMAGE":
        return _GREY
    return (paints[-1].stops[0] if paints[-1].stops else paints[-1]).color._replace(a=1).hex


def as_plain_shape(vector: Layer, whole: Layer) -> Layer | None:
    """The rectangle or ellipse that a vector without an outline most likely is. `whole` is the drawing that it is in.

    A shape keeps its name when someone edits it. A large fill is a disc if it is as wide as high and runs over the
    edge of its drawing, and the ground of the rest if it spans that drawing.
    """
    is_large = min(vector.width, vector.height) >= _SMALLEST_PANEL and max(vector.width, vector.height) > 100
    is_fill = is_large and bool(visible_paints(vector.fills))
    is_disc = is_fill and abs(vector.width / vector.height - 1) < 0.03 and not contains(whole.box, vector.box)
    if vector.type == "VECTOR" and (is_disc or re.match("(oval|ellipse|circle)(?![a-z])", vector.name, re.IGNORECASE)):
        return dataclasses.replace(vector, type="ELLIPSE", extra={})
    is_panel = is_fill and vector.width >= 0.9 * whole.width and vector.height >= 0.9 * whole.height
    is_named = re.match(r"rectangle|(bg|background|base)\b", vector.name, re.IGNORECASE)
    if not (is_named or is_panel or (vector.mask and is_large)):
        return None
    radii = vector.radii if any(vector.radii) or not is_large else _corners_nearby(vector)
    return dataclasses.replace(vector, type="RECTANGLE", radii=radii)


def _corners_nearby(panel: Layer) -> Corners:
    """A flattened rectangle has lost its radius, but a rounded box of its size beside or around it has one."""
    for outer in itertools.islice(panel.ancestors(), _NEARBY_LEVELS):
        for box in (outer, *outer.children[:_NEARBY_LAYERS]):
            is_alike = all(0.75 < own / max(other, 1) < 1.33 for own, other in zip(panel.box[2:], box.box[2:]))
            if is_alike and any(box.radii) and box.visible and box.type != "GROUP":
                return box.radii
    return Corners()
