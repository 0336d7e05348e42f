"""Finds items that the page has in another order, direction or number of lines."""

from __future__ import annotations

from figloop.compare.differences import Difference, X, Y, interval
from figloop.compare.flows import PairedBlock
from figloop.design.geometry import Box, overlap_size


def out_of_line(block: PairedBlock) -> tuple[PairedBlock, PairedBlock] | None:
    """The first two neighbours in the flow that do not follow each other on the page."""
    axis = block.main or X
    pairs = zip(block.flow, block.flow[1:]) if block.main is not None else ()
    broken = (
        (one, other)
        for one, other in pairs
        if _follows(one.in_design, other.in_design, axis, 0) and not _follows(one.on_page, other.on_page, axis, 0.5)
    )
    return next(broken, None)


def _follows(one: Box, other: Box, axis: int, overlap: float) -> bool:
    (start, end), (first, last) = interval(one, axis), interval(other, axis)
    return first >= end - 1 - overlap * min(end - start, last - first)


def rearrangement(block: PairedBlock) -> Difference | None:
    """None also for items that merely overlap, which is a matter of distance."""
    if block.flow and block.flow[0].is_line:
        return _rewrapping(block)
    if not (broken := out_of_line(block)) or block.is_line:
        return None
    (one, other), axis = broken, block.main or X
    if overlap_size(one.on_page, other.on_page)[1 - axis] <= 0 < overlap_size(one.in_design, other.in_design)[1 - axis]:
        ours, theirs = ("row", "column") if axis == X else ("column", "row")
        return Difference(block.mark, "direction", ours, theirs, 2, axes=(X, Y))
    return _order(one, other) if _follows(other.on_page, one.on_page, axis, 0.5) else None


def _order(one: PairedBlock, other: PairedBlock) -> Difference:
    name = f'"{one.mark.layer.name[:40]}"'
    return Difference(other.mark, "order", f"after {name}", f"before {name}", 2, axes=(X, Y))


def _rewrapping(frame: PairedBlock) -> Difference | None:
    if not any(map(out_of_line, (frame, *frame.flow))):
        return None
    items = [item for line in frame.flow for item in line.flow]
    for one, other in zip(items, items[1:]):
        is_level = overlap_size(one.on_page, other.on_page)[Y] > 0
        if _follows(other.on_page, one.on_page, X if is_level else Y, 0.5):
            return _order(one, other)
    for line in frame.flow:
        count = sum(overlap_size(item.on_page, line.flow[0].on_page)[Y] > 0 for item in items)
        if count != len(line.flow):
            return Difference(frame.mark, "items-per-row", str(len(line.flow)), str(count), 2, axes=(X, Y))
    return None
