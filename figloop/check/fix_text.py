"""Fixes for cut text and broken words, also in instances, whose layers can be neither moved nor resized."""

from __future__ import annotations

import math

from figloop.check.findings import LEAST_FONT_SIZE, Change
from figloop.check.fix_overflow import Resizer
from figloop.design.geometry import Box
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


def uncut(layer: Layer, frame: Layer, ink: Box, axis: Axis, resizer: Resizer) -> tuple[Change, ...]:
    """For text that cannot be given room where it overflows. `ink` is in the coordinates of the frame that cuts it."""
    before, after = axis.excess(ink, frame)
    if before <= 0 and axis.constraint(layer) == "MIN":
        growth = after + max(_MARGIN, min(axis.span(ink)[0], 4 * _MARGIN))
        larger = _through_instance(frame, axis, growth, resizer)
        if larger:
            return larger
    shift = before + _MARGIN if before > 0 else -after - _MARGIN
    movable = [one for one in (layer, *layer.ancestors()) if one.parent is frame and not one.in_flow]
    if movable and not is_inherited(movable[0]) and axis.size(ink) + 2 * _MARGIN <= axis.size(frame):
        return (Change(movable[0], {axis.position: round(getattr(movable[0], axis.position) + shift)}),)
    if axis is X_AXIS and movable == [layer] and not is_inherited(layer):
        width = math.floor(frame.width - 2 * _MARGIN)
        return Change(layer, {"x": _MARGIN}), *resizer.narrow(layer, width, width)
    share = 1 - (max(before, 0) + max(after, 0) + _MARGIN) / (axis.size(ink) or 1)
    smaller = _smaller(layer, share) if axis is X_AXIS else ()
    return smaller or (Change(frame, {"clip": False}),)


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
