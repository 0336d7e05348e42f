"""Tells the lengths that the CSS declares from those that were computed, which equal a variable only by chance."""

from __future__ import annotations

from collections.abc import Iterator, Set

from figloop.design.model import Layer
from figloop.design.rest import CORNER_FIELDS, PADDING_FIELDS
from figloop.web.capture.result import Length, Origin
from figloop.web.capture.style import ComputedStyle, length

VARIABLE_GAP = "variable gap"  # a gap that the CSS takes from a custom property is listed under this too


def lengths_of(layer: Layer) -> Iterator[Length]:
    """The layer's radii, padding and gaps, by the Plugin API's fields."""
    yield from zip(CORNER_FIELDS, layer.radii)
    if layout := layer.layout:
        yield from zip(PADDING_FIELDS, layout.padding)
        gaps = ("gridColumnGap", "gridRowGap") if layout.mode == "GRID" else ("itemSpacing", "counterAxisSpacing")
        yield from zip(gaps, (layout.gap, layout.cross_gap))


def declared_in(style: ComputedStyle, has_variable_gap: bool) -> frozenset[Length]:
    found = [*zip(CORNER_FIELDS, map(length, style.radii)), *zip(PADDING_FIELDS, style.padding)]
    if style.is_flex or style.is_grid:
        kinds = ("gap", VARIABLE_GAP) if has_variable_gap else ("gap",)
        found += [(kind, length(style[name])) for kind in kinds for name in ("column-gap", "row-gap")]
    return frozenset((kind, round(size, 2)) for kind, size in found if size)


def declared_by_layer(root: Layer, origins: dict[str, Origin]) -> dict[Layer, set[Length]]:
    """A frame that inference added holds items of the frame around it, so that frame's gaps apply."""
    declared: dict[Layer, set[Length]] = {}
    for layer in root.walk():
        if layer.id in origins:
            declared[layer] = set(origins[layer.id].declared)
        for child in layer.children:
            declared[child] = {one for one in declared[layer] if one[0] in ("gap", VARIABLE_GAP)}
    return declared


def computed_fields(layer: Layer, declared: Set[Length]) -> list[str]:
    return [
        field
        for field, size in lengths_of(layer)
        if size and ("gap" if field.endswith(("Gap", "Spacing")) else field, round(size, 2)) not in declared
    ]
