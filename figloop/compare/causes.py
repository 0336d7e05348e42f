"""Names the property behind a distance that differs, by what the design and the page's CSS declare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from figloop.compare.differences import TOLERANCE, Difference, X, Y, interval
from figloop.compare.flows import END, MIDDLE, START, PairedBlock, padding_at
from figloop.compare.marks import TEXT, Mark
from figloop.compare.texts import alignment_difference, line_height_difference, text_of
from figloop.css.numbers import px, show_sides
from figloop.design.infer import is_added
from figloop.design.model import Sides

_SIDES = (("left", "", "right"), ("top", "", "bottom"))
_WORDS = {"MIN": "start", "MAX": "end"}


class Cause(NamedTuple):
    difference: Difference
    is_sure: bool  # the CSS declares the difference, so no other difference can have caused it


def is_close(one: float, other: float) -> bool:
    return abs(one - other) <= TOLERANCE


def _length(block: PairedBlock, name: str, design: float, change: float, axis: int, field: str = "") -> Difference:
    values = px(round(design, 1)), px(round(design + change, 1))
    variable = block.mark.layer.variables.get(field)
    return Difference(block.mark, name, *values, min(0.2 + abs(change) / 16, 2), variable, axes=(axis,))


def _padding_length(block: PairedBlock, axis: int, side: int, design: float, change: float) -> Difference:
    name = _SIDES[axis][side]
    return _length(block, f"padding-{name}", design, change, axis, f"padding{name.title()}")


def size_difference(block: PairedBlock, axis: int, change: float) -> Difference:
    name = ("width", "height")[axis]
    return _length(block, name, block.box[axis + 2], change, axis, name)


def _moves(sides: list[float], side: int) -> float:
    """How far room added before and after the content moves it from that side."""
    return (sides[0], (sides[0] - sides[1]) / 2, -sides[1])[side]


def _insets(element: Mark, axis: int) -> Iterator[list[float]]:
    """The element's padding at both ends, then with the room of each wrapper inside that only the page has."""
    total, names = [0.0, 0.0], ["padding"]
    while element.origin:
        for name in names:
            total = [
                room + padding_at(getattr(element.origin, name), axis, at) for room, at in zip(total, (START, END))
            ]
        yield total
        inner = [child for child in element.children if not child.side]
        if len(inner) != 1 or inner[0].partner or inner[0].shows:
            return
        element, names = inner[0], ["margin", "padding"]


def _padding(block: PairedBlock, axis: int, side: int, amount: float) -> Difference | None:
    if not block.partner or not block.mark.layer.layout:
        return None
    options = (
        [room - padding_at(block.padding, axis, at) for room, at in zip(rooms, (START, END))]
        for rooms in _insets(block.partner, axis)
    )
    changes = next((one for one in options if is_close(_moves(one, side), amount)), [0.0, 0.0])
    if is_close(_moves(changes, side), 0):
        return None
    at = side if side != MIDDLE else START if abs(changes[0]) >= abs(changes[1]) else END
    return _padding_length(block, axis, at, padding_at(block.padding, axis, at), changes[at == END])


def alignment(block: PairedBlock, axis: int) -> Difference | None:
    other, layout = block.mark.partner, block.mark.layer.layout
    if not other or not other.origin or not layout:
        return None
    if other.origin.direction != layout.mode or "flex" not in other.origin.display:
        return None
    is_along = axis == (X if layout.mode == "HORIZONTAL" else Y)
    ours, theirs = (layout.justify, other.origin.justify) if is_along else (layout.align, other.origin.align)
    if ours == (theirs or "MIN") or (not theirs and ours in ("BASELINE", "SPACE_AROUND", "SPACE_EVENLY")):
        return None
    start = other.box[axis] + padding_at(other.origin.padding, axis, START)
    firsts = block.flow[:1] if is_along else block.flow
    if not theirs and not all(
        is_close((one.partner.box if one.partner else one.on_page)[axis], start) for one in firsts
    ):
        return None  # the CSS says nothing, and something else places the children
    words = (_WORDS.get(one, one.lower().replace("_", "-")) for one in (ours, theirs or "MIN"))
    name = "justify-content" if is_along else "align-items"
    return Difference(block.mark, name, next(words), next(words), axes=(axis,))


def inside(block: PairedBlock, axis: int, side: int, amount: float) -> Cause | None:
    """Why the block's content lies `amount` further on than in the design, seen from one side of its box."""
    mark, partner = block.mark, block.partner
    growth = partner.box[axis + 2] - block.box[axis + 2] if partner else 0
    if mark.kind == TEXT and partner:
        if axis == Y and (found := next(line_height_difference(mark, partner), None)):
            return Cause(found, True)
        has_room = any(text_of(one).auto_resize != "WIDTH_AND_HEIGHT" for one in (mark, partner))
        if has_room and (found := _text_align(block, axis)):
            return Cause(found, True)
        return None if is_close(growth, 0) else Cause(size_difference(block, axis, growth), False)
    if found := _padding(block, axis, side, amount):
        return Cause(found, True)
    is_resized = is_close(abs(amount), abs(growth) / (2 if side == MIDDLE else 1)) and not is_close(growth, 0)
    if not is_resized and (found := alignment(block, axis)):
        return Cause(found, True)
    if found := _from_content(block, axis, side, amount):
        return Cause(found, False)
    if is_resized and (block.sizing(axis) != "HUG" or side != START):
        return Cause(size_difference(block, axis, growth), False)
    if not block.flow:
        return None
    at = END if side == END else START
    ours, inner = interval(block.box, axis), [interval(child.box, axis) for child in block.flow]
    room = ours[1] - max(end for _, end in inner) if at == END else min(start for start, _ in inner) - ours[0]
    return Cause(_padding_length(block, axis, at, room, -amount if at == END else amount), False)


def _from_content(block: PairedBlock, axis: int, side: int, amount: float) -> Difference | None:
    """The margin or text alignment of a child at that side."""
    is_along = block.main == axis and len(block.flow) > 1
    if is_along and side == MIDDLE:
        return margin(block.flow[0], axis, START, 2 * amount) or margin(block.flow[-1], axis, END, 2 * amount)
    children = [block.flow[-(side == END)]] if is_along else block.flow[:30]
    moved = [found for one in children if (found := margin(one, axis, side, amount) or _text_align(one, axis))]
    if not moved and block.anchor(axis) == MIDDLE:
        moved = [found for one in children if (found := margin(one, axis, START, 2 * amount))]
    if not moved and is_along and side == START:  # it moves an icon before the words too
        return _text_align(block.flow[-1], axis)
    return moved[0] if len(moved) == 1 else None


def _text_align(block: PairedBlock, axis: int) -> Difference | None:
    mark, partner = block.mark, block.partner
    is_other = axis == X and mark.kind == TEXT and partner and text_of(mark).align != text_of(partner).align
    return alignment_difference(mark, partner) if partner and is_other else None


def margin(block: PairedBlock, axis: int, side: int, amount: float) -> Difference | None:
    """The margin or wrapper that accounts for `amount`, around the block's element or its child at that side."""
    for element, name in _surroundings(block):
        assert element.origin
        room = [padding_at(getattr(element.origin, name), axis, at) for at in (START, END)]
        if is_close(_moves(room, side), amount) and not is_close(_moves(room, side), 0):
            at = side if side != MIDDLE else START if abs(room[0]) >= abs(room[1]) else END
            return _length(block, f"{name}-{_SIDES[axis][at]}", 0, room[at == END], axis)._replace(element=element)
    if block.is_visible or not (len(block.flow) == 1 or (block.main == axis and side != MIDDLE)):
        return None
    return margin(block.flow[-(side == END)], axis, side, amount)


def _surroundings(block: PairedBlock) -> Iterator[tuple[Mark, str]]:
    """The block's element with its margin, and the wrappers that only the page has around it."""
    element = block.partner
    if element:
        yield element, "margin"
        for outer in element.ancestors():
            if outer.partner or len(outer.children) > 1:
                break
            yield from ((outer, "padding"), (outer, "margin"))


def offset(block: PairedBlock, axis: int, side: int, amount: float) -> Difference:
    """A block that is out of place in its parent, or among its siblings."""
    assert block.parent
    place = block.box[axis] - block.parent.box[axis]
    return margin(block, axis, side, amount) or _length(block, "xy"[axis], place, amount, axis)


def declared_gap(frame: PairedBlock, axis: int, design: float, amount: float) -> Difference | None:
    origin = frame.mark.partner and frame.mark.partner.origin
    if not origin or not origin.display.endswith(("flex", "grid")) or not is_close(origin.gap[axis] - design, amount):
        return None
    return gap(frame, axis, design, origin.gap[axis] - design)


def gap(frame: PairedBlock, axis: int, design: float, amount: float) -> Difference:
    is_between_lines = frame.flow[0].is_line
    name, field = ("row-gap", "counterAxisSpacing") if is_between_lines else ("gap", "itemSpacing")
    found = _length(frame, name, design, amount, axis, field)
    # The file has no such frame, so the second item stands for it.
    is_named_by_item = is_added(frame.mark.layer) and not is_between_lines
    return found._replace(mark=frame.flow[1].mark, element=frame.mark.partner) if is_named_by_item else found


def space_between(before: PairedBlock, after: PairedBlock, axis: int, amount: float) -> Difference:
    if found := margin(after, axis, START, amount) or margin(before, axis, END, -amount):
        return found
    design = after.box[axis] - interval(before.box, axis)[1]
    # The largest part of the distance in the design is the likeliest to have been misread.
    parts = [(after, START), (before, END)]
    block, side = max(parts, key=lambda part: 0 if part[0].is_visible else padding_at(part[0].padding, axis, part[1]))
    if not block.is_visible and (room := padding_at(block.padding, axis, side)) > design:
        return _padding_length(block, axis, side, room, amount)
    return _length(
        after.flow[0] if after.is_line else after, f"space-{('before', 'above')[axis]}", design, amount, axis
    )


def merged_padding(sides: list[Difference]) -> Difference:
    """Several sides of one layer's padding, as the shorthand."""
    layout = sides[0].mark.layer.layout
    design = dict(zip(Sides._fields, map(px, layout.padding if layout else Sides())))
    design.update((one.property.removeprefix("padding-"), one.design) for one in sides)
    seen = {one.property.removeprefix("padding-"): one.page for one in sides}
    # A side with spare room beside it shows no difference, so the CSS says what it is, if it explains the others.
    origin = sides[0].mark.partner and sides[0].mark.partner.origin
    declared = dict(zip(Sides._fields, map(px, origin.padding))) if origin else {}
    page = declared if seen.items() <= declared.items() else {**design, **seen}
    values = (show_sides(list(one.values())) for one in (design, page))
    return max(sides, key=lambda one: one.strength)._replace(property="padding", design=next(values), page=next(values))
