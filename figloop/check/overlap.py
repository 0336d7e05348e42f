"""Siblings that collide. Most overlap is how designs are made, so only a few kinds count."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from figloop.check.boxes import BoxIndex, box_in_parent, contains, moved, shared
from figloop.check.findings import Change, Finding, holds_text, is_inherited, is_painted, is_shown, label, quoted
from figloop.check.lettering import lettering
from figloop.check.room import DOWN, Room
from figloop.design.geometry import Box
from figloop.design.model import FRAME_TYPES, GROUP_TYPES, Layer

_LEAST_OVERLAP = 2
_LEAST_BLOCK = 24  # smaller rectangles and frames are parts of icons, rules and badges
_NEIGHBOURS_COMPARED = 40  # keeps a pile of thousands from taking quadratic time
_NEAR_MOVES = 20
_GAP = 8


def overlaps(layers: Sequence[Layer], room: Room) -> Iterator[Finding]:
    wanted = set(layers)
    for parent in dict.fromkeys(layer.parent for layer in layers):
        if parent is None or len(parent.children) < 2:
            continue
        pairs = [pair for pair in _collisions(parent) if wanted.intersection(pair[:2])]
        fixes = _separations(parent, [(upper, lower) for upper, lower, _ in pairs], room) if pairs else {}
        for upper, lower, (width, height) in pairs:
            layer, other = (upper, lower) if upper in wanted else (lower, upper)
            measured = f"{width:.0f}×{height:.0f} px shared with {label(other)}"
            message = f"Layers overlap in {quoted(parent)}."
            yield Finding("overlap", "warning", layer, message, measured, fixes.get(upper, ()))


def _collisions(parent: Layer) -> Iterator[tuple[Layer, Layer, tuple[float, float]]]:
    """Each layer with the first one below it that it collides with."""
    layout = parent.layout
    if layout and min(layout.gap, layout.cross_gap) >= 0 and not any(child.is_absolute for child in parent.children):
        return
    texts_only = layout is not None or parent.type in GROUP_TYPES
    whole = Box(0, 0, parent.width, parent.height)
    # What lies above a scrim or a backdrop is another plane of the design.
    planes = itertools.groupby(
        filter(is_shown, parent.children),
        lambda child: parent.type in FRAME_TYPES and not holds_text(child) and contains(box_in_parent(child), whole),
    )
    for is_backdrop, children in planes:
        solid = [child for child in children if _is_text(child) or (not texts_only and _is_block(child))]
        if is_backdrop or len(solid) < 2:
            continue
        boxes = [_covered(child) for child in solid]
        index = BoxIndex(boxes)
        for at, upper in enumerate(solid):
            for other in sorted(itertools.islice(index.meeting(boxes[at]), _NEIGHBOURS_COMPARED)):
                if other < at and _collide(upper, boxes[at], solid[other], boxes[other]):
                    yield upper, solid[other], shared(boxes[at], boxes[other])
                    break


def _is_text(layer: Layer) -> bool:
    return layer.type == "TEXT" and layer.transform.is_upright and holds_text(layer)


def _is_block(layer: Layer) -> bool:
    is_boxy = layer.type in FRAME_TYPES or layer.type in ("RECTANGLE", "SECTION", "STICKY")
    side = min(layer.width, layer.height)
    is_round = min(layer.radii) * 2 >= max(layer.width, layer.height)
    is_plain = is_boxy and side >= _LEAST_BLOCK and layer.transform.is_upright and not is_round and not layer.mask
    return is_plain and (is_painted(layer) or holds_text(layer))


def _covered(layer: Layer) -> Box:
    if layer.type == "TEXT" and layer.text:
        return moved(lettering(layer, layer.text).ink, layer.transform)
    return box_in_parent(layer)


def _collide(upper: Layer, upper_box: Box, lower: Layer, lower_box: Box) -> bool:
    if min(shared(upper_box, lower_box)) <= _LEAST_OVERLAP:
        return False
    if upper.type == "TEXT":
        # Text on a block is a label, and the same words twice are a shadow or an outline.
        return lower.type == "TEXT" and bool(
            upper.text and lower.text and upper.text.characters != lower.text.characters
        )
    floats = upper.scroll_behavior != "SCROLLS" or any(e.visible and e.type == "DROP_SHADOW" for e in upper.effects)
    is_on_canvas = upper.parent is not None and upper.parent.type in ("PAGE", "SECTION")
    if is_on_canvas and upper.type in FRAME_TYPES and lower.type in FRAME_TYPES and upper_box[:2] == lower_box[:2]:
        return True
    if floats or any(paint.visible and paint.type != "SOLID" for paint in lower.fills):
        return False
    hides = upper.opacity == 1 and any(paint.visible and paint.opacity == 1 for paint in upper.fills)
    if lower.type == "TEXT":
        return hides
    if contains(lower_box, upper_box) or contains(upper_box, lower_box):
        return upper_box[:2] == lower_box[:2] and holds_text(upper) and holds_text(lower) and hides
    return hides or (holds_text(upper) and holds_text(lower))


def _separations(parent: Layer, pairs: list[tuple[Layer, Layer]], room: Room) -> dict[Layer, tuple[Change, ...]]:
    """Moves each upper layer beside or below the other if that place is free, and else below everything."""
    if parent.type in GROUP_TYPES or parent.layout or is_inherited(pairs[0][0]):
        return {}
    movers = {upper for upper, _ in pairs}
    staying = [box_in_parent(child) for child in parent.visible_children if child not in movers]
    index = BoxIndex(staying)
    bounds = Box(0, 0, parent.width, parent.height) if parent.type in FRAME_TYPES else None
    taken: list[Box] = []
    places: dict[Layer, dict[str, float]] = {}
    for upper, lower in pairs[:_NEAR_MOVES]:
        box, other = box_in_parent(upper), box_in_parent(lower)
        if upper.transform == lower.transform:  # a pile that was never laid out reads best as a column
            continue
        spots = [box._replace(y=math.ceil(other.bottom + _GAP)), box._replace(x=math.ceil(other.right + _GAP))]
        for spot in sorted(spots, key=lambda spot: spot.x + spot.y):
            is_free = all(contains(staying[at], box) and contains(staying[at], spot) for at in index.meeting(spot))
            if is_free and (not bounds or contains(bounds, spot)) and all(min(shared(spot, t)) <= 0 for t in taken):
                taken.append(spot)
                places[upper] = {"x": spot.x} if spot.x != box.x else {"y": spot.y}
                break
    fixes: dict[Layer, tuple[Change, ...]] = {upper: (Change(upper, place),) for upper, place in places.items()}
    content = [box for box in staying + taken if not bounds or not contains(box, bounds)]
    bottom = max((box.bottom for box in content), default=0)
    for upper, _ in pairs:
        if upper not in places:
            places[upper] = {"y": math.ceil(bottom + _GAP)}
            bottom = places[upper]["y"] + upper.height
    growth = room.enlarge(parent, DOWN, bottom)
    if bounds and bottom > bounds.bottom and not growth:
        return fixes
    return {upper: fixes.get(upper) or (Change(upper, place), *growth) for upper, place in places.items()}
