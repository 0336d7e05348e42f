"""Auto layout has one gap and one alignment for a frame. This nests a line's blocks until one of each is enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from figloop.design.infer.blocks import EXACT, Block, Hint, added, are_alike
from figloop.design.infer.columns import Column
from figloop.design.layout import X_AXIS, Y_AXIS, Axis
from figloop.design.text_metrics import line_height

_MAX_NESTING = 5  # of groups made for uneven gaps; deeper ones become padding
_LIST_SAMPLE = 12  # items whose gaps the next one is compared with; all would take quadratic time
_FOOT_GAP = 0.2  # of a column's height
_MOST_OFF_CENTRE = 8  # px, for a title that was centred by eye
_LEAST_LANE = 16  # px between the columns of a table
_WIDE_LANE = 32  # px; a narrower lane may be a plain gap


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


def _are_peers(a: Block, b: Block, axis: Axis) -> bool:
    """Whether they are items of one list. In a row the current link may be bolder; in a column that is a heading."""
    if axis is X_AXIS and a.layer.text and b.layer.text:
        return a.layer.text.font.size == b.layer.text.font.size and abs(a.box.height - b.box.height) <= 1
    return are_alike(a, b)


def _is_even_by_eye(blocks: list[Block], axis: Axis) -> bool:
    """Whether like blocks follow at gaps that differ too little to mark groups."""
    is_list = len(blocks) > 2 and all(_are_peers(blocks[0], block, axis) for block in blocks)
    return is_list and _look_equal(gaps(blocks, axis))


def _look_equal(lengths: list[float]) -> bool:
    return max(lengths) - min(lengths) <= max(2, min(lengths) / 8)


def _has_slips(blocks: list[Block], axis: Axis) -> bool:
    """Whether a few gaps are wider than the rest by a slip of the hand, which marks no groups."""
    found = sorted(gaps(blocks, axis))
    are_few = found[-1] - found[0] <= min(2, found[0] / 4) and found[len(found) * 2 // 3] - found[0] <= EXACT
    return are_few or _is_even_by_eye(blocks, axis)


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
        is_even = len(run) < 2 or abs(step - gaps(run[:2], axis)[0]) <= 1
        return _are_peers(run[0], block, axis) and (is_even or _look_equal([*gaps(run[:_LIST_SAMPLE], axis), step]))

    found: list[list[Block]] = []
    for block in blocks:
        # Two like blocks make no list, so the second is free to start one at another gap.
        if found and len(found[-1]) == 2 and not continues(found[-1], block):
            found.append([found[-1].pop()])
        if found and continues(found[-1], block):
            found[-1].append(block)
        else:
            found.append([block])
    if len(found) == 1 or _is_spread(blocks, axis):
        return blocks
    return [block for run in found for block in ([_list(run, axis)] if len(run) > 2 else run)]


def _list(items: list[Block], axis: Axis) -> Block:
    """The name "List" makes list items in code, but words in a row are usually links, and texts that wrap are prose."""
    is_prose = any(item.layer.text and item.box.height > 1.5 * line_height(item.layer.text.font) for item in items)
    return added(items, axis, "" if is_prose or (axis is X_AXIS and items[0].layer.text) else "List")


def head_and_foot(column: Block) -> list[Block] | None:
    """The blocks above and below a gap so large that the lower ones must belong to the column's bottom."""
    least = column.box.height * _FOOT_GAP
    parts = list(runs(column.flow, lambda run, block: block.box.y - run[-1].box.bottom < least))
    return _framed(parts, Y_AXIS) if len(parts) == 2 else None


def as_cells(row: Block, slack: float) -> list[Block] | None:
    """Stretching cells for a row whose blocks are placed by their centres or by columns, and not by gaps."""
    if len(row.flow) < 2:
        return None
    if any(block.elastic and not block.layer.text for block in row.flow):
        return _equal_cells(row.flow, slack)
    return _tabs(row, slack) or _centred_title(row, slack) or _columns(row) or _pitched(row, slack)


def _equal_cells(flow: list[Block], slack: float) -> list[Block] | None:
    """Cards of one width at slightly uneven gaps. Only equal cells can all fill, so the slips become their padding."""
    first, last = flow[0].box, len(flow) - 1
    if not (_is_even_by_eye(flow, X_AXIS) or _is_spread(flow, X_AXIS)) or even_gap(flow, X_AXIS, slack) is not None:
        return None
    if not all(block.elastic and not block.loose and abs(block.box.width - first.width) <= EXACT for block in flow):
        return None
    pitch = (flow[-1].box.x - first.x) / last
    slips = [(at, flow[at].box.x - first.x - pitch * at) for at in range(1, last)]
    padding = max(max(slip * last / (last - at), -slip * last / at) for at, slip in slips)
    cells = [added([block], Y_AXIS, "Cell") for block in flow]
    for at, cell in enumerate(cells):
        start = first.x + (pitch - padding / last) * at
        cell.stretch(X_AXIS, start, start + first.width + padding)
    return cells


def _tabs(row: Block, slack: float) -> list[Block] | None:
    """Blocks of different widths whose centres are evenly spread over the row."""
    flow = row.flow
    pitch = (flow[-1].box.centre_x - flow[0].box.centre_x) / (len(flow) - 1)
    start = flow[0].box.centre_x - pitch / 2
    end = start + pitch * len(flow)
    margins = start - row.box.x, row.box.right - end
    # A step that was rounded up to whole pixels takes the outer cells a little past the row.
    if even_gap(flow, X_AXIS, slack) is not None or not -len(flow) <= min(margins) <= max(margins) <= pitch / 2:
        return None
    for at, block in enumerate(flow):
        is_off_centre = abs(start + pitch * (at + 0.5) - block.box.centre_x) > 2
        if block.kind != flow[0].kind or block.box.width > pitch or is_off_centre:
            return None
    start = max(start, row.box.x)
    width = (min(end, row.box.right) - start) / len(flow)
    return [centred_cell(block, start + width * at, start + width * (at + 1)) for at, block in enumerate(flow)]


def _centred_title(row: Block, slack: float) -> list[Block] | None:
    """Words in the middle of a bar, with a control on one side or both; or an icon midway between two blocks."""
    flow, mirror = row.flow, row.box.x + row.box.right
    # The more room there is around a title, the less exactly the eye centres it.
    is_title = len(flow) == 3 and flow[1].layer.text and flow[1].column is None and not _all_line_up(flow)
    tolerance = min(max(min(gaps(flow, X_AXIS)) / 12, 2), _MOST_OFF_CENTRE) if is_title else 2
    centred = (at for at, block in enumerate(flow) if abs(block.box.centre_x - mirror / 2) <= tolerance)
    titles = [at for at in centred if flow[at].texts or 0 < at < len(flow) - 1]
    if len(titles) != 1 or min(gaps(flow, X_AXIS)) < 24:
        return None
    before, title, after = flow[: titles[0]], flow[titles[0]], flow[titles[0] + 1 :]
    if max(len(before), len(after)) > 1:
        return None
    if before and after and (before[0].texts or after[0].texts) and not title.elastic:
        return _between_equal_cells(before[0], title, after[0])
    if before and after and even_gap(flow, X_AXIS, slack) is not None:
        return None
    left = before[0].box.right if before else mirror - after[0].box.right
    right = after[0].box.x if after else mirror - before[0].box.x
    return [*before, centred_cell(title, left, right), *after]


def _between_equal_cells(before: Block, middle: Block, after: Block) -> list[Block]:
    """The outer cells share the spare room equally, so the middle stays put however long their words become."""
    start, end = before.box.x, after.box.right
    width = min(middle.box.x - start, end - middle.box.right)
    cell = added([middle], Y_AXIS, "Cell")
    cell.stretch(X_AXIS, start + width, end - width)
    return [_table_cell([before], "MIN", start, start + width), cell, _table_cell([after], "MAX", end - width, end)]


def _columns(row: Block) -> list[Block] | None:
    """The cells of a table's row. They part only at edges that all rows share, so each row gets the same."""
    close = list(runs(row.flow, lambda run, block: block.box.x - run[-1].box.right < _LEAST_LANE))
    in_columns = sum(any(map(_is_in_column, part)) for part in close)
    is_table = in_columns >= max(3, len(close) / 2) or _has_lone_column(close) or _has_ragged_gaps(row.flow)
    if not is_table and not (len(close) >= 3 and _all_line_up(row.flow)):
        return None
    blocks = _framed(close, X_AXIS)
    # The last column often ends at the right.
    columns = [block.likely_column or Column("MAX" if block is blocks[-1] else "MIN") for block in blocks]
    cells: list[Block] = []
    start, held = max(blocks[0].box.x - columns[0].before * (columns[0].align != "MIN"), row.box.x), []
    for at, (block, column) in enumerate(zip(blocks, columns)):
        held.append(block)
        end = block.box.right + column.after * (column.align != "MAX")
        if block is blocks[-1]:
            # Reaching the row's margin lets a heading stretch as the rows do, which may end in an icon.
            margin = row.box.right - (blocks[0].box.x - row.box.x)
            end = min(max(end, margin) if column.align == "MIN" else end, row.box.right)
        elif columns[at + 1].align == "MIN":
            end = blocks[at + 1].box.x
        elif column.align != "MIN":
            end = min(end, blocks[at + 1].box.x)
        elif columns[at + 1].align == "CENTER":
            end = max(blocks[at + 1].box.x - columns[at + 1].before, block.box.right)
        else:
            continue  # No edge lies between words that start at the left and words that end at the right.
        cells.append(_table_cell(held, column.align, start, end))
        start, held = end, []
    return cells


def _pitched(row: Block, slack: float) -> list[Block] | None:
    """Like blocks of different widths that start at even steps, as a row of captioned figures does."""
    flow, left = row.flow, row.flow[0].box.x
    pitch = (flow[-1].box.x - left) / (len(flow) - 1)
    if len(flow) < 3 or min(gaps(flow, X_AXIS)) < _LEAST_LANE or even_gap(flow, X_AXIS, slack) is not None:
        return None
    if any(block.kind != flow[0].kind or abs(left + pitch * at - block.box.x) > slack for at, block in enumerate(flow)):
        return None
    edges = [left + pitch * at for at in range(len(flow))]
    edges.append(max(min(edges[-1] + pitch, row.box.right), flow[-1].box.right))
    return [_table_cell([block], "MIN", start, end) for block, start, end in zip(flow, edges, edges[1:])]


def _is_in_column(block: Block) -> bool:
    return block.column is not None or (block.loose and block.texts <= 2 and any(map(_is_in_column, block.flow)))


def _all_line_up(blocks: list[Block]) -> bool:
    """One label may line up with another row's by chance, but not every one."""
    return all(block.likely_column for block in blocks)


def _is_lined_up(block: Block) -> bool:
    return block.is_lined_up or any(map(_is_lined_up, block.flow))


def _has_lone_column(parts: list[list[Block]]) -> bool:
    """Whether a label of a column lies so far from both its neighbours that only the column explains its place."""
    return any(
        any(map(_is_in_column, part))
        and min(part[0].box.x - before[-1].box.right, after[0].box.x - part[-1].box.right) > _WIDE_LANE
        for before, part, after in zip(parts, parts[1:], parts[2:])
    )


def _has_ragged_gaps(blocks: list[Block]) -> bool:
    """In a table's row each gap is what the words leave of their column, so no two are alike.

    Links that were placed by eye have such gaps too, but no other row lines up with them between the margins.
    """
    inner = blocks[1:-1]
    if len(inner) < 2 or 2 * sum(map(_is_lined_up, inner)) < len(inner):
        return False
    found = gaps(blocks, X_AXIS)
    are_unlike = len({round(gap / 2) for gap in found}) >= len(found) - len(found) // 4
    is_spread = _is_spread(blocks, X_AXIS) and not blocks[0].layer.text
    has_list = any(_is_even_by_eye(blocks[at : at + 4], X_AXIS) for at in range(len(blocks) - 3))
    return min(found) >= _LEAST_LANE and are_unlike and not is_spread and not has_list


def _table_cell(blocks: list[Block], align: str, start: float, end: float) -> Block:
    if align == "CENTER":
        return centred_cell(blocks[0], start, end)
    cell = added(blocks, X_AXIS if len(blocks) > 1 else Y_AXIS, "Cell")
    cell.is_tile = cell.elastic = True
    cell.side = align
    cell.hint = Hint(justify="SPACE_BETWEEN") if len(blocks) > 1 else cell.hint
    cell.stretch(X_AXIS, start, end)
    return cell


def centred_cell(block: Block, start: float, end: float) -> Block:
    cell = added([block], Y_AXIS, "Cell")
    cell.is_cell = cell.elastic = True
    cell.stretch(X_AXIS, start, end)
    return cell


def grouped(blocks: list[Block], axis: Axis, misfits: set[Block], slack: float, depth: int) -> list[Block]:
    """Fewer blocks, if nesting suits the line better than padding. `misfits` are off the line's alignment."""
    is_even = even_gap(blocks, axis, slack) is not None or _is_spread(blocks, axis) or _has_slips(blocks, axis)
    if not is_even and depth < _MAX_NESTING:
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
