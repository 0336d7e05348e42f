"""Finds icons and illustrations, which a read prints as one line each: their shapes tell a reader nothing."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from figloop.design.model import GROUP_TYPES, Design, Layer, Paint
from figloop.design.queries import visible_paints
from figloop.markup.tags import SHAPES

LARGEST_BRIEF_ICON = 64  # px; a read leaves out the geometry inside an icon up to this size
_LISTED_COLORS = 4
_PARTS = SHAPES | GROUP_TYPES | {"FRAME"}
_OUTLINES = ("VECTOR", "BOOLEAN_OPERATION")
_COLOR_FIELDS = frozenset({"fills", "strokes", "fillStyleId", "strokeStyleId", "inheritFillStyleId"})


class DrawingSummary(NamedTuple):
    layers: int  # how many are in it
    has_outline: bool
    is_recolored: bool  # in an instance, a shape has another colour than in the component
    color: Paint | None = None  # the one colour of all its shapes, if its line must state that as `color`


def find_drawings(design: Design) -> dict[Layer, DrawingSummary]:
    """The outermost drawings. One that was asked for is read in full."""
    found: dict[Layer, DrawingSummary] = {}
    for root in design.roots:
        drawings = _drawings_in(root, design)
        pending = [] if root in drawings else root.visible_children
        while pending:
            layer = pending.pop()
            if layer in drawings:
                found[layer] = drawings[layer]
            else:
                pending += layer.visible_children
    return found


def distinguishing_paints(drawings: dict[Layer, DrawingSummary]) -> dict[Layer, list[Paint]]:
    """For drawings whose lines would look alike, the paints in which they differ. An instance names its component."""
    alike: dict[int, list[Layer]] = {}
    for layer, drawing in drawings.items():
        if not drawing.color and layer.type != "INSTANCE":
            alike.setdefault(drawing.layers, []).append(layer)
    found: dict[Layer, list[Paint]] = {}
    for layers in alike.values():
        for paints in itertools.zip_longest(*(_paints(layer.visible_children) for layer in layers)):
            if len({paint and _colors(paint) for paint in paints}) > 1:
                for layer, paint in zip(layers, paints):
                    listed = found.setdefault(layer, [])
                    if paint and len(listed) < _LISTED_COLORS and _colors(paint) not in map(_colors, listed):
                        listed.append(paint)
    return found


def _colors(paint: Paint) -> tuple[object, ...]:
    return paint.color, paint.opacity, paint.variable, paint.stops


def _paints(layers: Iterable[Layer]) -> Iterator[Paint]:
    for layer in layers:
        yield from (*visible_paints(layer.fills), *visible_paints(layer.strokes))
        if layer.type not in SHAPES:
            yield from _paints(layer.visible_children)


def _drawings_in(root: Layer, design: Design) -> dict[Layer, DrawingSummary]:
    parts: dict[Layer, DrawingSummary] = {}  # what can be in a drawing, each counted with its layers
    drawings = {}
    for layer in reversed(list(root.walk())):
        is_icon = max(layer.width, layer.height) <= LARGEST_BRIEF_ICON
        is_layout = layer.layout and not (is_icon and layer.type == "INSTANCE" and len(layer.children) == 1)
        if layer.omitted or is_layout or not all(child in parts for child in layer.children):
            continue
        inside = [parts[child] for child in layer.children]
        count, is_recolored = sum(part.layers for part in inside), any(part.is_recolored for part in inside)
        has_outline = layer.type in _OUTLINES or any(part.has_outline for part in inside)
        if count and has_outline and (layer.type in _PARTS or layer.type == "INSTANCE"):
            color = _sole_color(layer, design) if is_icon and (is_recolored or count == 1) else None
            if color or (count > 1 and not is_recolored):
                drawings[layer] = DrawingSummary(count, True, is_recolored, color)
        if _is_part(layer):
            parts[layer] = DrawingSummary(count + 1, has_outline, is_recolored or bool(layer.overridden))
    return drawings


def _is_part(layer: Layer) -> bool:
    """A layer needs a line of its own if it has a photo, a note, a link, or an override of more than its colour."""
    has_photo = any(paint.image for paint in layer.fills)
    is_overridden = bool(layer.overridden) and not (layer.type in SHAPES and _COLOR_FIELDS.issuperset(layer.overridden))
    return layer.type in _PARTS and not (
        has_photo or is_overridden or layer.annotations or layer.reactions or layer.references
    )


def _sole_color(icon: Layer, design: Design) -> Paint | None:
    """None if tinting the component's shapes would not give this icon. A tint cannot name a style."""
    shapes = list(_shapes(icon))
    paints = [paint for shape in shapes for paint in (*visible_paints(shape.fills), *visible_paints(shape.strokes))]
    is_styled = any(shape.styles.get(role) in design.styles for shape in shapes for role in ("fill", "stroke"))
    is_plain = all(len(shape.fills) < 2 and len(shape.strokes) < 2 and not shape.mask for shape in shapes)
    # A shape whose paint was taken away would get that of its component again.
    is_cleared = any(
        field in shape.overridden and not visible_paints(own)
        for shape in shapes
        for field, own in (("fills", shape.fills), ("strokes", shape.strokes))
    )
    if not paints or paints[0].type != "SOLID" or is_styled or is_cleared or not is_plain:
        return None
    return paints[0] if all(paint[:-1] == paints[0][:-1] for paint in paints) else None


def _shapes(layer: Layer) -> Iterator[Layer]:
    """The shapes whose paints show. Those inside a boolean operation have none that do."""
    if layer.type in SHAPES:
        yield layer
    else:
        for child in layer.visible_children:
            yield from _shapes(child)
