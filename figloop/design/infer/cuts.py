"""Cuts blocks into rows and columns along the clear lanes between them."""

from __future__ import annotations

from figloop.design.geometry import Box, union
from figloop.design.infer.blocks import EXACT, MOST_OVERLAP, Block, NoLayout, added, weight
from figloop.design.layout import X_AXIS, Y_AXIS, Axis
from figloop.design.queries import LARGEST_ICON

Bands = list[list[Block]]

# Where no lane is clear, the smallest negative gap is used. Each limit is in pixels, and as a share of a block.
_OVERLAPS = ((1, 0.5), (4, 0.5), (16, 0.5), (64, 0.5), (256, 0.5), (256, MOST_OVERLAP))
_MAX_DEPTH = 24
_LEAST_SIDEBAR = 200  # px in height
_MAX_LINKS = 12  # in a column of a footer
_MAX_COLUMNS = 12  # in a run of rows that may really be columns


def cut(blocks: list[Block], direction: str | None = None, depth: int = 0) -> Block:
    """One block that holds them all."""
    if len(blocks) == 1:
        return blocks[0]
    if depth > _MAX_DEPTH:
        raise NoLayout
    for overlap, share in _OVERLAPS:
        for axis in (X_AXIS, Y_AXIS) if direction == "HORIZONTAL" else (Y_AXIS, X_AXIS):
            found = bands(blocks, axis, overlap, share)
            if len(found) > 1:
                parts = _each(found, depth) if direction else (_rows if axis is Y_AXIS else _columns)(found, depth)
                return parts[0] if len(parts) == 1 else added(parts, axis)
    ranked = sorted(blocks, key=weight)
    dropped = len(ranked) // 5 or 1
    rest = cut(ranked[dropped:], direction, depth + 1)
    holder = rest if rest.loose else added([rest], Y_AXIS, "Stack")
    holder.over += ranked[:dropped]
    return holder


def bands(blocks: list[Block], axis: Axis, overlap: float = 1, share: float = 0.5) -> Bands:
    """The blocks in groups that follow each other along the axis."""
    found: Bands = []
    start = end = 0.0
    for block in sorted(blocks, key=lambda block: axis.span(block.box)):
        low, high = axis.span(block.box)
        if not found or end - low <= min(overlap, (high - low) * share, (end - start) * share) + EXACT:
            found.append([])
            start, end = low, high
        found[-1].append(block)
        end = max(end, high)
    return found


def _each(found: Bands, depth: int) -> list[Block]:
    return [cut(band, None, depth + 1) for band in found]


def _columns(columns: Bands, depth: int) -> list[Block]:
    """The widest lane divides first: beyond a sidebar, the narrower ones may only run between the cells of rows."""
    boxes = [union([block.box for block in column]) for column in columns]
    lanes = [after.x - before.right for before, after in zip(boxes, boxes[1:])]
    widest, sides = max(lanes), [[columns[0]]]
    for lane, column in zip(lanes, columns[1:]):
        if lane >= min(widest * 0.75, widest - 2):
            sides.append([])
        sides[-1].append(column)
    found: Bands = []
    for side in sides:
        blocks = [block for column in side for block in column]
        has_boxes = not all(block.layer.text for block in blocks)
        found += [blocks] if has_boxes and len(bands(blocks, Y_AXIS)) > 1 else side
    return _each(found, depth)


def _rows(rows: Bands, depth: int) -> list[Block]:
    """A lane may cross several columns by chance, or because they are alike. Such rows are cut into columns."""
    parts, index, judged = [], 0, 0
    while index < len(rows):
        if beside := _beside_sidebar(rows, index):
            sides, index = beside
            parts.append(added(_each(sides, depth), X_AXIS))
            continue
        end = _end_of_like_columns(rows, index)
        if end == index + 1 and index >= judged:
            judged = _end_of_lane(rows, index)
            end = judged if _are_ragged(rows[index:judged]) or _are_link_lists(rows[index:judged]) else end
        blocks = [block for row in rows[index:end] for block in row]
        if end == index + 1:
            parts.append(cut(blocks, None, depth + 1))
        else:
            parts.append(added(_columns(bands(blocks, X_AXIS), depth), X_AXIS))
        index = end
    return parts


def _beside_sidebar(rows: Bands, first: int) -> tuple[Bands, int] | None:
    """A column and the content beside it, from left to right, if that goes on below the column; and where it ends.

    The content goes on as far as rows keep to its edge of the lane. Its outer edge is a margin, which all rows share.
    Beside a short column that may be chance, so each row must also be nearer to the last than the lane is wide.
    """
    columns = bands(rows[first], X_AXIS)
    boxes = [union([block.box for block in column]) for column in columns]
    for at, beside in ((0, 1), (-1, -2)) if len(columns) > 1 else ():
        side = boxes[at]
        content = [block for column in columns if column is not columns[at] for block in column]
        # The first of a row of cards is no sidebar.
        is_card = any(max(abs(one.box.width - side.width), abs(one.box.height - side.height)) <= 2 for one in content)
        is_short = side.height < _LEAST_SIDEBAR
        if is_card or (is_short and (at or _is_in_table(rows, first, boxes))):
            continue
        end, edge = first + 1, _distance(boxes[beside], side)
        for index in range(first + 1, len(rows)):
            above, row = (union([block.box for block in one]) for one in rows[index - 1 : index + 1])
            distance = _distance(row, side)
            if distance < edge - 2 or (is_short and (row.y - above.bottom >= edge or distance > edge + 2)):
                break
            end = index + 1 if distance <= edge + 2 else end
        if end > first + 1:
            content += [block for row in rows[first + 1 : end] for block in row]
            return [columns[at], content] if at == 0 else [content, columns[at]], end
    return None


def _is_in_table(rows: Bands, index: int, cells: list[Box]) -> bool:
    """Whether the row's first lane is one among equals, or the row above has the same columns."""
    lanes = [after.x - before.right for before, after in zip(cells, cells[1:])]
    repeats = index > 0 and len(bands(rows[index - 1] + rows[index], X_AXIS)) == len(cells)
    return repeats or 2 * max(lanes[1:], default=0) > lanes[0]


def _distance(a: Box, b: Box) -> float:
    return max(a.x - b.right, b.x - a.right)


def _kind(row: list[Block]) -> object:
    """What all blocks of a row are, if they are several of one kind."""
    return (len(row), row[0].kind) if len(row) > 1 and all(block.kind == row[0].kind for block in row) else None


def _end_of_like_columns(rows: Bands, first: int) -> int:
    """A row of pictures above a row of captions is a row of cards. Rows that repeat are a table's."""
    kinds, blocks, end = [_kind(rows[first])], rows[first], first + 1
    if first and _kind(rows[first - 1]) == kinds[0]:
        return end
    while kinds[0] and end < len(rows) and len(rows[end]) == len(rows[first]):
        kind = _kind(rows[end])
        repeats = kind in kinds or (end + 1 < len(rows) and _kind(rows[end + 1]) == kind)
        blocks = blocks + rows[end]
        if not kind or repeats or rows[end][0].kind == "box":
            break
        if [len(column) for column in bands(blocks, X_AXIS)] != [len(kinds) + 1] * len(rows[first]):
            break
        kinds.append(kind)
        end += 1
    return end


def _end_of_lane(rows: Bands, first: int) -> int:
    """How far down an upright lane through the first row stays clear."""
    columns: list[Block] = []
    for end in range(first, len(rows)):
        found = bands(columns + rows[end], X_AXIS)
        if not 1 < len(found) <= _MAX_COLUMNS:
            return max(end, first + 1)
        columns = [added(column, X_AXIS) for column in found]
    return len(rows)


def _are_link_lists(rows: Bands) -> bool:
    """Whether they are close lines of like words in columns, as in a footer. A table's rows are further apart."""
    if (
        not 3 <= len(rows) <= _MAX_LINKS
        or len(rows[0]) < 3
        or not all(block.layer.text for row in rows for block in row)
    ):
        return False
    is_plain = all(block.kind == row[0].kind for row in rows for block in row)
    return is_plain and all(b[0].box.y - a[0].box.bottom < a[0].box.height for a, b in zip(rows[1:], rows[2:]))


def _is_icon(block: Block) -> bool:
    return not block.texts and max(block.box.width, block.box.height) <= LARGEST_ICON


def _are_ragged(rows: Bands) -> bool:
    """Whether what stands side by side mostly shares no top, middle or bottom. Icons between are placed by eye."""
    if len(rows) < 2:
        return False
    votes = []
    for row in rows:
        columns = bands(row, X_AXIS)
        columns[1:-1] = [column for column in columns[1:-1] if not all(map(_is_icon, column))]
        boxes = [union([block.box for block in column]) for column in columns]
        if len(boxes) > 1:
            tallest = max(boxes, key=lambda box: box.height)
            offsets = (
                min(abs(box.y + box.height * at - tallest.y - tallest.height * at) for at in (0, 0.5, 1))
                for box in boxes
            )
            votes.append(max(offsets) > 6)
    return sum(votes) * 2 >= len(votes) > 0
