"""Auto layout has one gap and one alignment for a frame. This nests a line's blocks until one of each is enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from figloop.design.infer.blocks import Block, Hint, added, are_alike
from figloop.design.layout import X_AXIS, Y_AXIS, Axis

_MAX_NESTING = 5  # of groups made for uneven gaps; deeper ones become padding


def gaps(blocks: list[Block], axis: Axis) -> list[float]:
    return [b.start(axis) - a.end(axis) for a, b in zip(blocks, blocks[1:])]


def even_gap(blocks: list[Block], axis: Axis, slack: float) -> float | None:
    """The one gap that keeps the ends in place and moves no block by more than the slack."""
    found = gaps(blocks, axis)
    mean, drift = sum(found) / max(len(found), 1), 0.0
    for gap in found:
        drift += gap - mean
        if abs(drift) > slack:
            return None
    return mean


def _is_spread(blocks: list[Block], axis: Axis) -> bool:
    """Whether like blocks were spread over a row by eye. All their gaps should stretch, so they stay in one frame."""
    found = gaps(blocks, axis)
    is_plain = len(blocks) > 2 and all(block.kind == blocks[0].kind for block in blocks)
    return axis is X_AXIS and is_plain and min(found) > 16 and max(found) < 1.4 * min(found)


def runs(blocks: list[Block], continues: Callable[[list[Block], Block], bool]) -> Iterator[list[Block]]:
    run = blocks[:1]
    for block in blocks[1:]:
        if continues(run, block):
            run.append(block)
        else:
            yield run
            run = [block]
    yield run


def with_lists(blocks: list[Block], axis: Axis) -> list[Block]:
    """Three or more like blocks at even gaps, among others, become a list."""

    def continues(run: list[Block], block: Block) -> bool:
        step = block.start(axis) - run[-1].end(axis)
        return are_alike(run[0], block) and (len(run) < 2 or abs(step - gaps(run[:2], axis)[0]) <= 1)

    found = list(runs(blocks, continues))
    if len(found) == 1 or _is_spread(blocks, axis):
        return blocks
    return [block for run in found for block in ([added(run, axis, "List")] if len(run) > 2 else run)]


def as_cells(row: Block, slack: float) -> list[Block] | None:
    """Stretching cells for a row whose blocks are placed by their centres or by columns, and not by gaps."""
    if len(row.flow) < 2 or any(block.elastic and not block.layer.text for block in row.flow):
        return None
    return _tabs(row, slack) or _centred_title(row, slack) or _columns(row)


def _centre(block: Block) -> float:
    return block.box.x + block.box.width / 2


def _tabs(row: Block, slack: float) -> list[Block] | None:
    """Blocks of different widths whose centres are evenly spread over the row."""
    flow = row.flow
    pitch = (_centre(flow[-1]) - _centre(flow[0])) / (len(flow) - 1)
    start = _centre(flow[0]) - pitch / 2
    margins = start - row.box.x, row.box.right - start - pitch * len(flow)
    if even_gap(flow, X_AXIS, slack) is not None or not 0 <= min(margins) <= max(margins) <= pitch / 2:
        return None
    for at, block in enumerate(flow):
        if (
            block.kind != flow[0].kind
            or block.box.width > pitch
            or abs(start + pitch * (at + 0.5) - _centre(block)) > 2
        ):
            return None
    return [_cell(block, start + pitch * at, start + pitch * (at + 1)) for at, block in enumerate(flow)]


def _centred_title(row: Block, slack: float) -> list[Block] | None:
    """Words in the middle of a bar, with a control on one side or both; or an icon midway between two blocks."""
    flow, mirror = row.flow, row.box.x + row.box.right
    centred = (at for at, block in enumerate(flow) if abs(_centre(block) - mirror / 2) <= 2)
    titles = [at for at in centred if flow[at].texts or 0 < at < len(flow) - 1]
    if len(titles) != 1 or min(gaps(flow, X_AXIS)) < 24:
        return None
    before, title, after = flow[: titles[0]], flow[titles[0]], flow[titles[0] + 1 :]
    if max(len(before), len(after)) > 1 or (before and after and even_gap(flow, X_AXIS, slack) is not None):
        return None
    left = before[0].box.right if before else mirror - after[0].box.right
    right = after[0].box.x if after else mirror - before[0].box.x
    return [*before, _cell(title, left, right), *after]


def _columns(row: Block) -> list[Block] | None:
    """In a table's row each gap is what the words leave of their column, so no two are alike."""
    flow, found = row.flow, gaps(row.flow, X_AXIS)
    if len(flow) < 4 or min(found) < 16 or len({round(gap / 2) for gap in found}) < len(found) - len(found) // 4:
        return None
    if _is_spread(flow, X_AXIS) and not flow[0].layer.text:
        return None
    cells = [added([block], Y_AXIS, "Cell") for block in flow[:-2]]
    for cell, after in zip(cells, flow[1:]):
        cell.stretch(X_AXIS, cell.box.x, after.box.x)
    # The last column often ends at the right, so where it starts differs by row. It shares a cell with its neighbour.
    cells.append(added(flow[-2:], X_AXIS, "Cell"))
    cells[-1].hint = Hint(justify="SPACE_BETWEEN")
    for cell in cells:
        cell.is_tile = cell.elastic = True
    return cells


def _cell(block: Block, start: float, end: float) -> Block:
    cell = added([block], Y_AXIS, "Cell")
    cell.is_cell = cell.elastic = True
    cell.stretch(X_AXIS, start, end)
    return cell


def grouped(blocks: list[Block], axis: Axis, misfits: set[Block], slack: float, depth: int) -> list[Block]:
    """Fewer blocks, if nesting suits the line better than padding. `misfits` are off the line's alignment."""
    if even_gap(blocks, axis, slack) is None and depth < _MAX_NESTING and not _is_spread(blocks, axis):
        widest = max(gaps(blocks, axis))
        parts = list(runs(blocks, lambda run, block: block.start(axis) - run[-1].end(axis) < widest - min(slack, 0.5)))
        is_pattern = all(len(part) > 1 for part in parts)
        # A row's widest gap may be the one that stretches.
        prefers_groups = is_pattern or (axis is X_AXIS and widest > 24)
        if len(parts) < len(blocks) and (prefers_groups or not _can_pad(blocks, axis, misfits, slack)):
            return _framed(parts, axis)

    # Neighbours that would each need a frame for their offset share one.
    found = runs(blocks, lambda run, block: run[-1] in misfits and block in misfits)
    parts = [part for run in found for part in ([[one] for one in run] if all(one.loose for one in run) else [run])]
    return _framed(parts, axis) if 1 < len(parts) < len(blocks) and depth < _MAX_NESTING else blocks


def _framed(parts: list[list[Block]], axis: Axis) -> list[Block]:
    return [added(part, axis) if len(part) > 1 else part[0] for part in parts]


def _can_pad(blocks: list[Block], axis: Axis, misfits: set[Block], slack: float) -> bool:
    """Whether each wider gap lies beside a frame that is added anyway."""
    found = gaps(blocks, axis)
    least = min(found)
    pairs = zip(found, blocks, blocks[1:])
    return least >= 0 and all(
        gap - least <= slack or a.loose or b.loose or a in misfits or b in misfits for gap, a, b in pairs
    )
