"""Fixes that move colliding siblings apart."""

from __future__ import annotations

import math

from figloop.check.findings import Change
from figloop.check.fix_overflow import Resizer
from figloop.design.geometry import Box, contains, overlap_size
from figloop.design.layout import Y_AXIS, box_in_parent
from figloop.design.model import FRAME_TYPES, GROUP_TYPES, Layer
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import is_inherited

_NEAR_MOVES = 20
_GAP = 8


def separations(parent: Layer, pairs: list[tuple[Layer, Layer]], resizer: Resizer) -> dict[Layer, tuple[Change, ...]]:
    """Moves each upper layer beside or below the other if that place is free, and else below everything."""
    if parent.type in GROUP_TYPES or is_inherited(pairs[0][0]):
        return {}
    if parent.layout:
        is_tight_row = parent.layout.mode == "HORIZONTAL" and parent.layout.is_spread
        return {
            upper: resizer.fit_row(parent) for upper, lower in pairs if is_tight_row and upper.in_flow and lower.in_flow
        }
    movers = {upper for upper, _ in pairs}
    staying = [box_in_parent(child) for child in parent.visible_children if child not in movers]
    bounds = Box(0, 0, parent.width, parent.height) if parent.type in FRAME_TYPES else None
    places, taken = _free_places_nearby(pairs, staying, bounds)
    fixes: dict[Layer, tuple[Change, ...]] = {upper: (Change(upper, place),) for upper, place in places.items()}
    content = [box for box in staying + taken if not bounds or not contains(box, bounds)]
    bottom = max((box.bottom for box in content), default=0)
    for upper, _ in pairs:
        if upper not in places:
            places[upper] = {"y": math.ceil(bottom + _GAP)}
            bottom = places[upper]["y"] + upper.height
    growth = resizer.enlarge(parent, Y_AXIS, bottom)
    if bounds and bottom > bounds.bottom and not growth:
        return fixes
    return {upper: fixes.get(upper) or (Change(upper, place), *growth) for upper, place in places.items()}


def _free_places_nearby(
    pairs: list[tuple[Layer, Layer]], staying: list[Box], bounds: Box | None
) -> tuple[dict[Layer, dict[str, float]], list[Box]]:
    """The new x or y of each upper layer that fits beside or below the lower one, and the boxes that they take."""
    index = BoxIndex(staying)
    taken: list[Box] = []
    places: dict[Layer, dict[str, float]] = {}
    for upper, lower in pairs[:_NEAR_MOVES]:
        box, other = box_in_parent(upper), box_in_parent(lower)
        if upper.transform == lower.transform:  # a pile that was never laid out reads best as a column
            continue
        spots = [box._replace(y=math.ceil(other.bottom + _GAP)), box._replace(x=math.ceil(other.right + _GAP))]
        for spot in sorted(spots, key=lambda spot: spot.x + spot.y):
            is_free = all(contains(staying[at], box) and contains(staying[at], spot) for at in index.meeting(spot))
            if (
                is_free
                and (not bounds or contains(bounds, spot))
                and all(min(overlap_size(spot, t)) <= 0 for t in taken)
            ):
                taken.append(spot)
                places[upper] = {"x": spot.x} if spot.x != box.x else {"y": spot.y}
                break
    return places, taken
