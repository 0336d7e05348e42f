"""Fixes that make room for what does not fit."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator

from figloop.check.boxes import TOLERANCE
from figloop.check.findings import Change
from figloop.design.geometry import Box, contains, overlap_size
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, box_in_parent, flow_of, stacked_size
from figloop.design.model import FRAME_TYPES, GROUP_TYPES, Layer
from figloop.design.overlaps import MAX_NEIGHBOURS, BoxIndex
from figloop.design.queries import holds_text, is_inherited
from figloop.design.text_metrics import measure_text

_LEAST_MARGIN, _WIDEST_MARGIN = 4, 48  # px
_GAP = 8
_TEXT_ALIGNS = {"CENTER": "center", "MAX": "right"}
_LEAST_COLUMN = 64  # px; narrower text would break its words


class Resizer:
    """Works out fixes for one design, measuring each frame's content once."""

    def __init__(self) -> None:
        self._needed_size = functools.cache(_needed_size)
        self._can_grow = functools.cache(_can_grow)
        self._siblings = functools.cache(_index_children)
        self._taken: dict[Layer, list[Box]] = {}
        self._place_inside = functools.cache(self._free_place_inside)
        self.fit_row = functools.cache(self._fit_row)

    def fit(self, child: Layer, frame: Layer, axis: Axis) -> tuple[Change, ...]:
        """Bring a child back within its frame."""
        if child.in_flow and axis is X_AXIS:
            if frame.layout and frame.layout.mode == "VERTICAL":
                room = frame.width - axis.padding(frame)
                widening = (
                    () if _keeps_words(child, room) else self.enlarge(frame, axis, self._needed_size(frame, axis))
                )
                return widening or self.narrow(child, "fill", room)
            return self.fit_row(frame)
        if is_inherited(child):
            is_resizable = frame.type == "INSTANCE" and frame.layout is not None and axis.sizing(frame) == "FIXED"
            return self.enlarge(frame, axis, self._needed_size(frame, axis)) if is_resizable else ()
        box = box_in_parent(child)
        start, end = axis.span(box)
        if child.in_flow or (start >= 0 and axis is Y_AXIS and not child.is_absolute and self._can_grow(frame, axis)):
            return self.enlarge(frame, axis, self._needed_size(frame, axis))
        place = self._place_inside(child, frame) if end - start <= axis.size(frame) else None
        if place:
            shift = axis.span(place)[0] - start
            return (Change(child, {axis.position: round(getattr(child, axis.position) + shift, 2)}),)
        if child.text and axis is X_AXIS and child.transform.is_upright and 0 <= start < frame.width / 3:
            width = math.floor(frame.width - 2 * start)
            return self.narrow(child, width, width)
        return self.enlarge(frame, axis, self._needed_size(frame, axis)) if start >= 0 and not child.is_absolute else ()

    def enlarge(self, frame: Layer, axis: Axis, size: float, hug: bool = True) -> tuple[Change, ...]:
        """Give a frame this size, by hugging where it can, and its ancestors the room for that."""
        growth = size - axis.size(frame)
        if frame.type not in FRAME_TYPES - {"SLIDE"} or growth <= 0 or not self._can_grow(frame, axis):
            return ()
        if is_inherited(frame):
            return self.allow_growth(frame, axis, growth) if axis.sizing(frame) == "HUG" else ()
        _, limit = axis.limits(frame)
        properties: dict[str, object] = {f"max-{axis.dimension}": "none"} if limit and limit < size else {}
        if axis.sizing(frame) != "HUG":
            properties[axis.dimension] = (
                "hug" if hug and frame.layout and frame.layout.mode != "GRID" else math.ceil(size)
            )
        return (*([Change(frame, properties)] if properties else ()), *self.allow_growth(frame, axis, growth))

    def allow_growth(self, layer: Layer, axis: Axis, growth: float) -> tuple[Change, ...]:
        """The changes to a layer's ancestors that let the layer grow by `growth`."""
        frame = layer.parent
        if frame is None or layer.is_absolute or axis.scrolls(frame):
            return ()
        if frame.type == "GROUP":
            beyond = axis.span(layer.box)[1] + growth - axis.span(frame.box)[1]
            return self.allow_growth(frame, axis, beyond) if beyond > TOLERANCE else ()
        if layer.in_flow and axis.is_main(frame):
            wraps = frame.layout is not None and frame.layout.wraps
            needed = 0 if wraps else self._needed_size(frame, axis) + growth
        elif layer.in_flow:
            needed = axis.size(layer) + growth + axis.padding(frame)
        else:
            needed = axis.span(box_in_parent(layer))[1] + growth
        return self.enlarge(frame, axis, needed) if needed > axis.size(frame) + TOLERANCE else ()

    def _free_place_inside(self, child: Layer, frame: Layer) -> Box | None:
        """The child's nearest place within the frame. None if a sibling, or a child moved earlier, is there."""
        box = box_in_parent(child)
        x, y = (
            min(max(start, 0), spare) if spare >= 0 and max(axis.excess(box, frame)) > TOLERANCE else start
            for axis, start, spare in (
                (X_AXIS, box.x, frame.width - box.width),
                (Y_AXIS, box.y, frame.height - box.height),
            )
        )
        boxes, index = self._siblings(frame)
        if x != box.x and holds_text(child):
            margin = side_margin(Box(0, 0, frame.width, frame.height), boxes[:MAX_NEIGHBOURS], box.width)
            x += math.copysign(margin, x - box.x)
        place = box._replace(x=x, y=y)
        met = (boxes[at] for at in index.neighbours(place))
        taken = self._taken.setdefault(frame, [])
        if any(
            other != box and min(overlap_size(other, box)) <= 0 and not contains(other, place) for other in met
        ) or any(min(overlap_size(other, place)) > 0 for other in taken[-MAX_NEIGHBOURS:]):
            return None
        taken.append(place)
        return place

    def narrow(self, layer: Layer, width: str | float, becomes: float) -> tuple[Change, ...]:
        if not _keeps_words(layer, becomes):
            return ()
        if layer.type == "GROUP":
            # A group is as wide as its layers. It can resize a lone frame that does not hug, but would distort others.
            inner, *others = layer.visible_children or [layer]
            is_wrapper = inner.layout and not others and not is_inherited(inner)
            return (
                (*self.narrow(inner, math.floor(becomes), becomes), Change(layer, {"width": width}))
                if is_wrapper
                else ()
            )
        if layer.type != "TEXT" or layer.text is None:
            return (Change(layer, {"width": width}), *self._narrow_content(layer, becomes))
        wrapped = measure_text(layer, layer.text, becomes * 0.85)  # the estimate is low, and here it should be high
        growth = wrapped.lines * wrapped.line_height - layer.height
        properties: dict[str, object] = {"width": width, "height": "hug"}
        if layer.sizing_x == "HUG" and (align := _TEXT_ALIGNS.get(_alignment(layer))):
            properties["text-align"] = align  # the frame no longer aligns what fills it
        return (Change(layer, properties), *self.allow_growth(layer, Y_AXIS, growth))

    def _narrow_content(self, frame: Layer, width: float) -> Iterator[Change]:
        """What hugs inside a frame that becomes narrower has to follow it."""
        flow = [child for child in flow_of(frame) if holds_text(child)]
        room = width - X_AXIS.padding(frame)
        if flow and X_AXIS.is_main(frame):
            flow = [max(flow, key=lambda child: child.width)]
            room = flow[0].width - (self._needed_size(frame, X_AXIS) - width)
        for child in flow:
            if _LEAST_COLUMN <= room < child.width - TOLERANCE:
                yield from self.narrow(child, "fill", room)

    def _fit_row(self, row: Layer) -> tuple[Change, ...]:
        """Wrap the longest text if that is enough; else widen the row, or wrap a list that has no room to grow."""
        needed = self._needed_size(row, X_AXIS)
        flow = flow_of(row)
        widest = max(flow, key=lambda child: child.width)
        is_spread = bool(row.layout and row.layout.is_spread)
        left = widest.width - (needed - row.width) - is_spread * _GAP * (len(flow) - 1)
        # A hugging frame, such as that of an icon and its label, narrows only if the label wraps.
        if (widest.text and left >= 4 * widest.text.font.size and _keeps_words(widest, left)) or (
            widest.sizing_x == "HUG" and any(self._narrow_content(widest, left))
        ):
            return (*self.narrow(widest, "fill", left), *(_kept_apart(row, widest) if is_spread else ()))
        widening = self.enlarge(row, X_AXIS, needed)
        inner = row.width - X_AXIS.padding(row)
        has_room = len(widening) == 1 and row.sizing_x == "FIXED" and row.in_flow
        is_list = len(flow) >= 3 and X_AXIS.is_main(row) and not is_spread and not is_inherited(widest)
        if has_room or not is_list or widest.width > inner:
            return widening
        return (Change(row, {"wrap": True, "height": "hug"}), *self.allow_growth(row, Y_AXIS, row.height))


def _alignment(layer: Layer) -> str:
    """The side at which its frame's layout holds a layer that has its line to itself."""
    frame = layer.parent
    if not (frame and frame.layout and layer.in_flow):
        return "MIN"
    if frame.layout.mode == "VERTICAL":
        return frame.layout.align
    return frame.layout.justify if len(flow_of(frame)) == 1 else "MIN"


def _keeps_words(layer: Layer, width: float) -> bool:
    """False for a text that would break a word at this width."""
    return layer.text is None or layer.text.truncates or measure_text(layer, layer.text).longest_word <= width


def _kept_apart(row: Layer, filling: Layer) -> Iterator[Change]:
    """A child that fills takes all the room that a spread row had between its children."""
    yield Change(row, {"justify": "start", "gap": _GAP})
    if filling.text and filling is flow_of(row)[-1]:
        yield Change(filling, {"text-align": "right"})


def side_margin(bounds: Box, contents: list[Box], width: float) -> float:
    """The margin that the contents keep at the left, as far as something of this width leaves room for it."""
    margins = [box.x - bounds.x for box in contents if TOLERANCE < box.x - bounds.x <= _WIDEST_MARGIN]
    return min(min(margins, default=_LEAST_MARGIN), (bounds.width - width) / 2)


def _index_children(frame: Layer) -> tuple[list[Box], BoxIndex]:
    boxes = [box_in_parent(child) for child in frame.visible_children]
    return boxes, BoxIndex(boxes)


def _can_grow(frame: Layer, axis: Axis) -> bool:
    """False if the children's constraints would distort them, or carry the overflow along with the edge."""
    if frame.layout:
        return True
    for child in frame.visible_children:
        pins = {axis.constraint(inner) for inner in (child.walk() if child.type in GROUP_TYPES else [child])}
        if "SCALE" in pins or (pins != {"MIN"} and axis.excess(box_in_parent(child), frame)[1] > TOLERANCE):
            return False
    return True


def _needed_size(frame: Layer, axis: Axis) -> float:
    """The size that the frame needs for its children as they are now."""
    children = flow_of(frame) if frame.layout else [child for child in frame.visible_children if not child.is_absolute]
    if frame.layout and axis.is_main(frame) and not frame.layout.wraps:
        # A child that fills a row can give up half of its width.
        sizes = [axis.size(child) / (2 if axis is X_AXIS and axis.fills(child) else 1) for child in children]
        return stacked_size(frame.layout, sizes) + axis.padding(frame)
    spans = [axis.span(box_in_parent(child)) for child in children] or [(0, 0)]
    start = min(start for start, _ in spans) if frame.layout else 0
    return max(end for _, end in spans) - start + axis.padding(frame)
