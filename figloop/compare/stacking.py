"""Content that lies above a box on one side and below it on the other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from figloop.check.findings import excerpt
from figloop.compare.differences import Difference
from figloop.compare.marks import BOX, DRAWING, TEXT, Mark
from figloop.design.geometry import Box, uncut
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import visible_paints

_COVERING = 0.5  # opacity; under a fainter box, content looks much as it does above it


class _Placed(NamedTuple):
    """A pair of marks, with its turn in the painting and the part of it that is not cut off, on each side."""

    mark: Mark
    design_turn: int
    page_turn: int  # shared by all that the browser paints in one layer, whose order is thus unknown
    in_design: Box
    on_page: Box


def stacking_differences(root: Mark) -> Iterator[Difference]:
    placed = [
        _Placed(mark, turn, other.origin.paint_order, _shown_box(mark), _shown_box(other))
        for turn, mark in enumerate(_back_to_front(root))
        if (other := mark.partner) and other.origin and other.origin.paint_order is not None and mark.parent
    ]
    covers = [one for one in placed if _covers(one.mark) and one.mark.partner and _covers(one.mark.partner)]
    index = BoxIndex([cover.in_design for cover in covers])
    for content in placed:
        if content.mark.kind not in (TEXT, DRAWING) and not content.mark.image:
            continue
        for at in sorted(index.meeting(Box(*content.in_design.centre, 0, 0)), reverse=True):
            cover = covers[at]
            is_swapped = (content.design_turn - cover.design_turn) * (content.page_turn - cover.page_turn) < 0
            if is_swapped and _lies_in(content.in_design, cover.in_design) and _lies_in(content.on_page, cover.on_page):
                ours, theirs = ("above", "below") if content.design_turn > cover.design_turn else ("below", "above")
                name = excerpt(cover.mark.layer.name)
                yield Difference(content.mark, "z-index", f'{ours} "{name}"', f"{theirs} it", 4)
                break


def _back_to_front(mark: Mark) -> Iterator[Mark]:
    yield mark
    layout = mark.layer.layout
    for child in mark.children[:: -1 if layout and layout.first_on_top else 1]:
        yield from _back_to_front(child)


def _covers(mark: Mark) -> bool:
    paints = visible_paints(mark.layer.fills)
    return mark.kind == BOX and any(paint.opacity * mark.opacity >= _COVERING for paint in paints)


def _shown_box(mark: Mark) -> Box:
    return uncut(mark.box, (outer.box for outer in mark.ancestors() if outer.layer.clips))


def _lies_in(inner: Box, outer: Box) -> bool:
    """Whether the middle of `inner` does."""
    x, y = inner.centre
    return min(inner[2:]) > 0 and outer.x < x < outer.right and outer.y < y < outer.bottom
