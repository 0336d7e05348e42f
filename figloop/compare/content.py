"""What one side shows and the other does not."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.check.findings import excerpt
from figloop.compare.differences import Difference, X, Y
from figloop.compare.marks import BOX, DRAWING, LINE, TEXT, Mark
from figloop.css.numbers import px, show_number
from figloop.design.geometry import Box, overlap_size

_SAME_PLACE = 2.5  # px


def excuse_parts(root: Mark) -> None:
    """Excuses the unpaired marks that are part of a paired one: the pieces of a picture, and boxes on one another."""
    marks = list(root.walk())
    for mark in marks:
        if not mark.partner and mark.kind != TEXT and (mark.shows or mark.layer.fills):
            for near in _relatives(mark):
                is_stacked = near.partner and mark.kind == near.kind == BOX and _coincide(mark, near)
                if near.partner and not is_stacked and _is_part(mark, near, near.partner):
                    mark.is_optional = True
                    break
                is_its_picture = near is mark.parent and near.partner and near.partner.image and not near.image
                is_its_picture = is_its_picture and (mark.kind == DRAWING or mark.image) and mark.layer.is_absolute
                if is_its_picture or is_stacked:
                    mark.is_optional = True
                    near.stack.append(mark)
                    break


def _relatives(mark: Mark) -> Iterator[Mark]:
    """The marks next to it in the tree, nearest first."""
    yield from mark.children[:8]
    for _, outer in zip(range(4), mark.ancestors()):
        yield outer
        if len(outer.children) <= 40:
            for sibling in outer.children:
                yield sibling
                yield from sibling.children[:4]


def _is_part(mark: Mark, whole: Mark, partner: Mark) -> bool:
    """Whether the other side draws in one picture what this side has in pieces."""
    if partner.kind != DRAWING and not (partner.image and not partner.children and not whole.image):
        return False
    if whole.order < mark.order <= whole.last or mark.children == [whole]:
        return True
    # The picture may be larger than the piece that it was paired with.
    x, y = (max(partner.box[at] - whole.box[at], 0) + _SAME_PLACE for at in (2, 3))
    area = Box(whole.box.x - x, whole.box.y - y, whole.box.width + 2 * x, whole.box.height + 2 * y)
    across, down = overlap_size(mark.box, area)
    return across >= mark.box.width - 0.01 and down >= mark.box.height - 0.01


def _coincide(one: Mark, other: Mark) -> bool:
    if not one.parent or not other.parent:  # the page's canvas is as tall as the window
        return abs(one.box.width - other.box.width) + abs(one.box.y - other.box.y) <= _SAME_PLACE and (
            one.box.height >= 0.9 * other.box.height or one.last - one.order + 1 >= other.last
        )
    a, b = one.box, other.box
    return max(abs(a.x - b.x), abs(a.y - b.y), abs(a.right - b.right), abs(a.bottom - b.bottom)) <= _SAME_PLACE


def unpaired(root: Mark) -> list[Mark]:
    """The outermost marks of which something shows and nothing has a partner."""
    is_paired: dict[Mark, bool] = {}
    is_wanted: dict[Mark, bool] = {}
    for mark in reversed(list(root.walk())):
        is_paired[mark] = bool(mark.partner) or any(is_paired[child] for child in mark.children)
        is_wanted[mark] = (mark.shows and not mark.is_optional) or any(is_wanted[child] for child in mark.children)
    found, pending = [], [root]
    while pending:
        mark = pending.pop()
        if is_paired[mark]:
            pending.extend(reversed(mark.children))
        if not mark.partner and ((mark.shows and not mark.is_optional) if is_paired[mark] else is_wanted[mark]):
            found.append(mark)
    return found


def content_differences(missing: list[Mark], extra: list[Mark]) -> Iterator[Difference]:
    for mark in missing:
        holder = next(outer.partner for outer in mark.ancestors() if outer.partner)
        if mark.side:
            yield Difference(mark, f"border-{mark.side}", px(min(mark.box[2:])), "none", element=holder)
        else:
            yield Difference(mark, "missing", _described(mark), "nothing", 4, element=holder, axes=(X, Y))
    for mark in extra:
        holder = next(outer.partner for outer in mark.ancestors() if outer.partner)
        if mark.side:
            yield Difference(holder, f"border-{mark.side}", "none", px(min(mark.box[2:])), 0.3, element=mark)
        else:
            yield Difference(holder, "extra", "nothing", _described(mark), 3, element=mark, axes=(X, Y))


def _described(mark: Mark) -> str:
    inside = list(mark.walk())
    words = " ".join(one.words for one in inside if one.kind == TEXT and not one.partner)
    if words:
        return f'"{excerpt(words, 80)}"'
    first = next((one for one in inside if one.shows), mark)
    kind = "image" if first.image else {DRAWING: "icon", LINE: "line"}.get(first.kind, "box")
    return f"{kind} {show_number(first.box.width, 0)}x{show_number(first.box.height, 0)}"
