"""Puts the layers of an element's children in the order in which the browser paints them."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.design.geometry import Box, intersection, overlap_size, union
from figloop.design.model import Layer
from figloop.design.overlaps import BoxIndex, SiblingOverlaps, reach, shadow_boxes
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.origins import paint_order

_SHARED_BORDER = 2  # px; neighbours that overlap by no more are not worth taking out of a flow


def stacked(context: CaptureContext, layers: list[Layer]) -> list[Layer]:
    """Back to front. Each positioned layer goes among those of the flow where it is painted."""
    if len(layers) < 2:
        return layers
    order = {layer: paint_order(context.nodes[layer]) for layer in layers}
    flow = [
        layer
        for layer in layers
        if not context.nodes[layer].style.is_positioned or (layer.text and not layer.is_absolute)
    ]
    flow, in_flow = _in_paint_order(context, flow), set(flow)
    keys = {layer: (at, 0, 0) for at, layer in enumerate(flow)}
    index = BoxIndex([layer.box for layer in flow])
    for layer in layers:
        if layer not in in_flow:
            near = sorted(index.meeting(layer.box))
            above = (at for at in near if _is_painted_over(context, flow[at], layer, order[layer]))
            is_behind = context.nodes[layer].style["z-index"].startswith("-")
            keys[layer] = (0 if is_behind else next(above, len(flow)), -1, order[layer])
    return sorted(layers, key=keys.__getitem__)


def _is_painted_over(context: CaptureContext, upper: Layer, lower: Layer, order: int) -> bool:
    """Whether all that `upper` draws where `lower` lies is painted later."""
    if min(overlap_size(upper.box, lower.box)) <= 0:
        return False
    first = next(_drawn_in(upper, lower.box), None)
    return first is not None and paint_order(context.nodes[first]) > order


def _in_paint_order(context: CaptureContext, flow: list[Layer]) -> list[Layer]:
    """The document's order, except that a layer goes under an earlier one that is painted over it."""
    boxes = [union([reach(layer), *shadow_boxes(layer)]) for layer in flow]
    overlaps = SiblingOverlaps(boxes, _SHARED_BORDER)
    ordered: list[int] = []
    for position, (layer, box) in enumerate(zip(flow, boxes)):
        near = overlaps.before(position)
        above = {at for at in near if _covers(context, flow[at], layer, intersection(box, boxes[at]))}
        place = next(place for place, at in enumerate(ordered) if at in above) if above else len(ordered)
        ordered.insert(place, position)
    return [flow[at] for at in ordered]


def _covers(context: CaptureContext, upper: Layer, lower: Layer, area: Box) -> bool:
    """Whether both draw in the area, and all that `upper` draws there is painted later."""
    over, under = ([_turn(context.nodes[one]) for one in _drawn_in(layer, area)] for layer in (upper, lower))
    over = over or [_turn(context.nodes[one]) for one in upper.walk() if one.effects and _shades(one, area)]
    return bool(over and under) and min(over) > max(under)


def _drawn_in(layer: Layer, area: Box) -> Iterator[Layer]:
    drawn = (one for one in layer.walk() if one.fills or one.type == "VECTOR")
    return (one for one in drawn if min(overlap_size(one.box, area)) > 0)


def _shades(layer: Layer, area: Box) -> bool:
    return any(min(overlap_size(box, area)) > 0 for box in shadow_boxes(layer))


def _turn(node: Node) -> tuple[bool, int]:
    """Higher is in front. The browser counts an element with a negative z-index after the content that covers it."""
    is_behind = any(one.is_stacking_context and one.style["z-index"].startswith("-") for one in node.owners())
    return not is_behind, paint_order(node)
