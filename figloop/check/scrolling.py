"""Carousels, feeds and long pages, which designers draw past an edge without switching scrolling on."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterator

from figloop.check.boxes import TOLERANCE
from figloop.check.findings import Change, Finding, quoted, shows_picture
from figloop.check.spill import box_within
from figloop.design.geometry import union
from figloop.design.layout import X_AXIS, Y_AXIS, Axis
from figloop.design.model import CANVAS_TYPES, FRAME_TYPES, Layer
from figloop.design.queries import is_inherited
from figloop.design.roles import has_generic_name

_LEAST_SCREEN = (320, 480)
_LEAST_CARD = 64  # two smaller items are a pair of buttons, not a list
_ALIGNED = 2  # px, since lists are often placed by hand
_LONG_PAGE = 1.1  # times the screen's height


class Scrolling:
    def __init__(self) -> None:
        self._list_items = functools.cache(_list_items)
        self._is_long_page = functools.cache(_is_long_page)

    def note(self, layer: Layer, frame: Layer, axis: Axis) -> Finding | None:
        """A note in place of a fault, if the layer passes the edge of this clipping frame as scrolling content does."""
        items = (one for one in _around_edge(layer, frame, axis) if one.parent)
        item = next((one for one in items if one in self._list_items(one.parent, frame, axis)), None)
        is_below = axis is Y_AXIS and layer.box.bottom > frame.box.bottom
        if item is None and not (is_below and self._is_long_page(frame)):
            return None
        direction = axis.direction.lower()
        # A screen should not scroll sideways as a whole for the sake of one row.
        if axis is Y_AXIS or not is_screen(frame) or axis.is_main(frame):
            advice = f'set overflow="{direction}" on it'
            can_set = frame.overflow == "NONE" and not is_inherited(frame)
            fix = (Change(frame, {"overflow": direction}),) if can_set else ()
        else:
            advice, fix = f'give the row a frame with overflow="{direction}"', ()
        message = f"Content runs on past the edge of {quoted(frame)}. If it is meant to scroll, {advice}."
        return Finding("overflow", "note", frame, message, f"{axis.dimension} {axis.size(frame):.0f} px", fix)


def _passes(layer: Layer, frame: Layer, axis: Axis) -> float:
    return max(axis.excess(box_within(frame, layer.box), frame))


def _around_edge(layer: Layer, frame: Layer, axis: Axis) -> Iterator[Layer]:
    """The layers that pass the frame's edge, among this layer's ancestors, itself and its descendants."""
    for outer in layer.ancestors():
        if outer is frame:
            break
        if _passes(outer, frame, axis) > TOLERANCE:
            yield outer
    pending = [layer]
    while pending:
        inner = pending.pop()
        if _passes(inner, frame, axis) > TOLERANCE:
            yield inner
            pending.extend(inner.visible_children)


def _list_items(parent: Layer, frame: Layer, axis: Axis) -> set[Layer]:
    """The children that follow others of their kind along the axis, from within the frame to well past its edge."""
    across = Y_AXIS if axis is X_AXIS else X_AXIS
    lines: list[list[Layer]] = []
    candidates = (child for child in parent.visible_children if child.children or shows_picture(child))
    for child in sorted(candidates, key=lambda child: (round(across.size(child.box) / 8), across.span(child.box))):
        edges = zip(across.span(child.box), across.span(lines[-1][0].box)) if lines else ()
        if lines and all(abs(own - first) <= _ALIGNED for own, first in edges):
            lines[-1].append(child)
        else:
            lines.append([child])
    return {item for line in lines if _runs_on(line, frame, axis, across) for item in line}


def _runs_on(line: list[Layer], frame: Layer, axis: Axis, across: Axis) -> bool:
    sizes = [axis.size(item.box) for item in line]
    are_cards = across.size(line[0].box) > _LEAST_CARD and min(sizes) > _LEAST_CARD and max(sizes) - min(sizes) <= 2
    if len({round(axis.span(item.box)[0]) for item in line}) < (2 if are_cards else 3):
        return False
    # All that a column holds is equally wide, so there only like heights or names make a list.
    kinds = Counter([*map(round, sizes), *(item.name for item in line if not has_generic_name(item))])
    if axis is Y_AXIS and not are_cards and max(kinds.values()) < 3:
        return False
    excesses = [_passes(item, frame, axis) for item in line]
    screen = next(filter(is_screen, (frame, *frame.ancestors())), None)
    at_screen_edge = screen is not None and axis.span(frame.box)[1] >= axis.span(screen.box)[1] - TOLERANCE
    # A row that misses by a few pixels was meant to fit.
    return min(excesses) <= TOLERANCE and (at_screen_edge or max(excesses) >= min(sizes) / 4)


def is_screen(frame: Layer) -> bool:
    is_top = frame.parent is None or frame.parent.type in CANVAS_TYPES
    return is_top and frame.type in FRAME_TYPES and frame.width >= _LEAST_SCREEN[0] and frame.height >= _LEAST_SCREEN[1]


def _is_long_page(frame: Layer) -> bool:
    if not is_screen(frame):
        return False
    boxes = [inner.box for inner in frame.walk(hidden=False) if inner.text]
    return bool(boxes) and union(boxes).bottom - frame.box.y > _LONG_PAGE * frame.height
