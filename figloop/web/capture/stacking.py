"""Puts the layers of an element's children in the order in which the browser paints them."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.design.geometry import Box, grown, intersection, overlap_size, union
from figloop.design.infer.blocks import SURFACE
from figloop.design.model import Layer
from figloop.design.overlaps import BoxIndex, SiblingOverlaps, reach, shadow_boxes
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.origins import paint_order
from figloop.web.capture.result import Capture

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
    backgrounds = _lowered_backgrounds(context, flow)
    flow, in_flow = _in_paint_order(context, flow), set(flow)
    keys = {layer: (at, 0, 0) for at, layer in enumerate(flow)}
    index = BoxIndex([layer.box for layer in flow])
    for layer in layers:
        if layer not in in_flow:
            near = sorted(index.meeting(layer.box))
            above = (at for at in near if _is_painted_over(context, flow[at], layer, order[layer]))
            is_behind = context.nodes[layer].style["z-index"].startswith("-")
            keys[layer] = (0 if is_behind else next(above, len(flow)), -1, order[layer])
    for background, pair in backgrounds:
        keys[background] = (min(keys[layer][0] for layer in pair), -1, paint_order(context.nodes[background]))
    return sorted(keys, key=keys.__getitem__)


def raise_fixed(capture: Capture, frame: Layer) -> None:
    """Figma can fix only a frame's last children. A fixed layer goes there, unless one that scrolls covers it."""
    scrolling: list[Layer] = []
    fixed: list[Layer] = []
    for child in reversed(frame.children):
        if child.scroll_behavior == "FIXED":
            area = grown(reach(child), -_SHARED_BORDER)
            if any(any(_drawn_in(upper, area)) for upper in scrolling):
                child.scroll_behavior = "SCROLLS"
                capture.note("A fixed layer scrolls, since Figma fixes only those in front", child.name)
        (fixed if child.scroll_behavior == "FIXED" else scrolling).append(child)
    frame.children = (fixed + scrolling)[::-1]


def _lowered_backgrounds(context: CaptureContext, flow: list[Layer]) -> list[tuple[Layer, tuple[Layer, Layer]]]:
    """A browser can paint a box between its neighbour's background and content, as where cards reach into a hero.

    Figma cannot, so such a background becomes a layer of its own. Returns each with the two layers that it goes under.
    """
    boxes = [reach(layer) for layer in flow]
    overlaps = SiblingOverlaps(boxes, _SHARED_BORDER)
    found = []
    for later in range(len(flow)):
        for earlier in sorted(overlaps.before(later)):
            area = intersection(boxes[earlier], boxes[later])
            for own, other in ((later, earlier), (earlier, later)):
                # Of what the browser paints in one turn, the later in the document is in front.
                turns = {one: (_turn(context.nodes[one]), own) for one in _drawn_in(flow[own], area)}
                between = [(_turn(context.nodes[one]), other) for one in _drawn_in(flow[other], area)]
                if between and turns and max(turns.values()) > max(between):
                    lowest = min(between)
                    frames = [one for one, turn in turns.items() if turn < lowest and one.children]
                    found += [(_take_background(context, one, area), (flow[own], flow[other])) for one in frames]
    return found


def _take_background(context: CaptureContext, frame: Layer, area: Box) -> Layer:
    """Of a plain colour, only the strip that meets the area. The rest stays in the frame, and grows with it."""
    node, box = context.nodes[frame], frame.box
    taken, bare = context.layer("RECTANGLE", "Background", box, node), Layer("", "FRAME", "")
    taken.is_absolute, taken.constraint_x = True, "STRETCH"
    is_plain = all(paint.type == "SOLID" for paint in frame.fills) and not (frame.effects or any(frame.radii))
    if is_plain and (area.y <= box.y) != (area.bottom >= box.bottom):
        cut = area.bottom if area.y <= box.y else area.y
        upper, lower = box._replace(height=cut - box.y), box._replace(y=cut, height=box.bottom - cut)
        taken.box, kept = (upper, lower) if area.y <= box.y else (lower, upper)
        rest = context.layer("RECTANGLE", "Background", kept, node)
        rest.is_absolute, rest.constraint_x, rest.constraint_y = True, "STRETCH", "STRETCH"
        taken.fills, rest.fills, frame.fills = frame.fills, frame.fills, ()
        frame.children.insert(0, rest)
    else:
        for name in (*SURFACE, "effects"):
            setattr(taken, name, getattr(frame, name))
            setattr(frame, name, getattr(bare, name))
        frame.radii = taken.radii  # for what it clips
    return taken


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
