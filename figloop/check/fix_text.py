"""Fixes for cut text and broken words, also in instances, whose hand-placed layers can be neither moved nor resized."""

from __future__ import annotations

import math
from itertools import takewhile

from figloop.check.findings import LEAST_FONT_SIZE, Change
from figloop.check.fix_overflow import Resizer, side_margin
from figloop.check.spill import Spills, box_within
from figloop.design.geometry import Box, contains, overlap_size
from figloop.design.layout import X_AXIS, Axis
from figloop.design.model import Layer, Text
from figloop.design.queries import is_inherited
from figloop.design.text_metrics import TextMetrics, width_margin

_LEAST_SHRINK = 0.7
_MARGIN = 4  # px between the letters and the edge


def unbroken(layer: Layer, text: Text, metrics: TextMetrics, resizer: Resizer) -> tuple[Change, ...]:
    needed = math.ceil(metrics.longest_word * width_margin(text))
    if is_inherited(layer):
        wider = _through_instance(layer, X_AXIS, needed - layer.width, resizer)
        return wider or _smaller(layer, layer.width / needed) or (Change(layer, {"width": "hug"}),)
    # Instances of a component may hold longer text, which must go on wrapping.
    is_shared = any(outer.type == "COMPONENT" for outer in layer.ancestors())
    width = "hug" if metrics.natural_width <= needed and not is_shared else needed
    return Change(layer, {"width": width}), *resizer.allow_growth(layer, X_AXIS, needed - layer.width)


def uncut(layer: Layer, frame: Layer, ink: Box, axis: Axis, resizer: Resizer, spills: Spills) -> tuple[Change, ...]:
    """A fix for cut text that cannot be given room. `ink` is in the coordinates of the frame that cuts it."""
    before, after = axis.excess(ink, frame)
    if before <= 0 and axis.constraint(layer) == "MIN":
        growth = after + max(_MARGIN, min(axis.span(ink)[0], 4 * _MARGIN))
        larger = _through_instance(frame, axis, growth, resizer)
        if larger:
            return larger
    shift = before + _MARGIN if before > 0 else -after - _MARGIN
    movable = [one for one in (layer, *layer.ancestors()) if one.parent is frame and not one.in_flow]
    if movable and not is_inherited(movable[0]) and axis.size(ink) + 2 * _MARGIN <= axis.size(frame):
        if movable[0].type == "GROUP" and axis.size(movable[0].box) + _MARGIN > axis.size(frame):
            return moved_onto(layer, frame, spills) if axis is X_AXIS else ()
        return (Change(movable[0], {axis.position: round(getattr(movable[0], axis.position) + shift)}),)
    if axis is X_AXIS and movable == [layer] and not is_inherited(layer):
        width = math.floor(frame.width - 2 * _MARGIN)
        return Change(layer, {"x": _MARGIN}), *resizer.narrow(layer, width, width)
    share = 1 - (max(before, 0) + max(after, 0) + _MARGIN) / (axis.size(ink) or 1)
    smaller = _smaller(layer, share) if axis is X_AXIS else ()
    return smaller or (Change(frame, {"clip": False}),)


def moved_onto(layer: Layer, surface: Layer, spills: Spills) -> tuple[Change, ...]:
    """Moves a hand-placed text sideways until it lies within the surface, if that place is free."""
    box, bounds = layer.box, surface.box
    if not (frame := _placing_frame(layer)):
        return ()
    others = [one.box for one in spills.beside(layer, bounds) if one is not layer and not contains(one.box, bounds)]
    margin = side_margin(bounds, others, box.width)
    place = box._replace(x=bounds.x + margin if box.x < bounds.x else bounds.right - margin - box.width)
    met = (one for one in spills.beside(layer, place) if one is not layer)
    if box.width + 2 * _MARGIN > bounds.width or not all(contains(one.box, bounds) for one in met):
        return ()
    return (Change(layer, {"x": round(box_within(frame, place).x)}),)


def wider_plate(label: Layer, plate: Layer, spills: Spills) -> tuple[Change, ...]:
    """Widens the shape of a hand-placed button to a side that is free."""
    box, old, frame = label.box, plate.box, _placing_frame(label)

    def is_free(place: Box) -> bool:
        met = (one for one in spills.beside(label, place) if one not in (label, plate))
        return all(contains(one.box, place) or min(overlap_size(one.box, place)) <= 0 for one in met)

    if not (frame and _placing_frame(plate) and label.sizing_x == "HUG" and old.height <= 4 * box.height):
        return ()
    if not is_free(old):
        return ()
    margin = min(max(box.x - old.x, 2 * _MARGIN), 4 * _MARGIN)
    width = math.ceil(box.width + 2 * margin)
    for x in (old.x, old.right - width):
        place = old._replace(x=x, width=width)
        if contains(frame.box, place) and is_free(place._replace(x=x - _MARGIN, width=width + 2 * _MARGIN)):
            left = round(box_within(frame, place).x, 2)
            return Change(plate, {"x": left, "width": width}), Change(label, {"x": round(left + margin, 2)})
    return ()


def _placing_frame(layer: Layer) -> Layer | None:
    """The frame in which the layer's x counts, if the layer can be moved by it."""
    frame = next((outer for outer in layer.ancestors() if outer.type != "GROUP"), None)
    is_loose = not any(one.in_flow for one in takewhile(lambda one: one is not frame, (layer, *layer.ancestors())))
    is_upright = frame is not None and frame.absolute.is_upright and layer.absolute.is_upright
    return frame if is_loose and is_upright and not is_inherited(layer) else None


def _through_instance(layer: Layer, axis: Axis, growth: float, resizer: Resizer) -> tuple[Change, ...]:
    """Enlarges the layer, or else the instance whose size it follows."""
    while layer.parent and is_inherited(layer):
        if not (axis.fills(layer) if layer.in_flow else axis.constraint(layer) in ("STRETCH", "SCALE")):
            return ()
        if layer.in_flow and axis.is_main(layer.parent):
            growth *= sum(map(axis.fills, layer.parent.visible_children))
        layer = layer.parent
    if layer.type != "INSTANCE":
        return resizer.enlarge(layer, axis, axis.size(layer) + growth, hug=False)
    size = math.ceil(axis.size(layer) + growth)
    return Change(layer, {axis.dimension: size}), *resizer.allow_growth(layer, axis, growth)


def _smaller(layer: Layer, share: float) -> tuple[Change, ...]:
    sizes = {run.font.size for run in layer.text.runs} if layer.text else set()
    size = math.floor(max(sizes, default=0) * share)
    return (
        (Change(layer, {"size": size}),)
        if len(sizes) == 1 and share >= _LEAST_SHRINK and size >= LEAST_FONT_SIZE
        else ()
    )
