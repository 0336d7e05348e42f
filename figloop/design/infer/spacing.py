"""Gives a frame its padding, gap, alignment and sizing, and checks by laying it out that every box stays in place."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.design.geometry import Box, contains, share_before
from figloop.design.infer.alignment import BY_EYE, MOST_PADDING, Fit, common_fit, flow_fit, is_snug, margins
from figloop.design.infer.blocks import (
    ADDED,
    EXACT,
    SPREAD_GAP,
    Block,
    NoLayout,
    across,
    added,
    are_alike,
    is_label,
    weight,
    wrapped,
)
from figloop.design.infer.grouping import as_cells, even_gap, gaps, grouped, head_and_foot, runs, with_lists
from figloop.design.infer.sidebars import find_sidebars, stand_beside
from figloop.design.layout import AXES, X_AXIS, Y_AXIS, Axis, arranged, stacked_size
from figloop.design.model import Cell, Layout, Sides, Track
from figloop.design.queries import is_painted

_BAR_SHARE = 2 / 3  # of a frame's width; a narrower fixed layer is a button or a panel
_MARGIN = 32  # px by which the room under a column's content may exceed that above it, and still be padding
_ROUNDING = 0.04  # px that a frame may be off even when no slack is left


def settle(frame: Block, slack: float, grids: bool, depth: int = 0) -> Iterator[tuple[Block, float]]:
    """Lays out the frame and those added in it. Yields the other blocks, each with how far its contents may move."""
    if frame.flow and not frame.lines and frame.axis is Y_AXIS:
        _find_wraps(frame, slack)
    if frame.lines and not _wrap(frame, slack, grids):
        frame.flow = [added(line, X_AXIS) if len(line) > 1 else line[0] for line in frame.lines]
        frame.axis, frame.lines = Y_AXIS, []
    if frame.flow and not frame.lines:
        _line(frame, slack, depth)
    errors = _errors(frame)
    # Figma lets no frame be smaller than its padding.
    is_cramped = any(axis.padding(frame.layer) > axis.size(frame.box) + EXACT for axis in AXES)
    if is_cramped or max(errors, default=0) > slack + _ROUNDING:
        raise NoLayout([min(_leaves(frame), key=lambda block: (contains(frame.box, block.box), weight(block)))])
    for child in frame.over:
        _anchor(child, frame)
    for child, error in zip(frame.flow + frame.over, errors + [0.0] * len(frame.over)):
        left = max(slack - error, 0)
        if child.flow or child.over:
            yield from settle(child, left, grids, depth + 1 if child.loose and child.axis is frame.axis else 0)
        else:
            yield child, left


def _leaves(frame: Block) -> Iterator[Block]:
    for block in frame.flow:
        yield from _leaves(block) if block.layer.id == ADDED else [block]


def _place(child: Block, frame: Block) -> None:
    layer = child.layer
    if child.flow or child.over:
        layer.width, layer.height = child.box.width, child.box.height
    corner = layer.transform._replace(e=0, f=0).bounds(layer.width, layer.height)
    x, y = child.box.x - frame.box.x - corner.x, child.box.y - frame.box.y - corner.y
    layer.transform = layer.transform._replace(e=x, f=y)


def _errors(frame: Block) -> list[float]:
    """How far the layout would move each block of the flow."""
    frame.layer.width, frame.layer.height = frame.box.width, frame.box.height
    frame.layer.children = [child.layer for child in frame.flow]
    for child in frame.flow:
        child.layer.is_absolute = False
        _place(child, frame)
    return [_distance(box, child.box, frame.box) for box, child in zip(arranged(frame.layer), frame.flow)]


def _distance(placed: Box, wanted: Box, origin: Box) -> float:
    x, y = placed.x + origin.x - wanted.x, placed.y + origin.y - wanted.y
    return max(abs(x), abs(y), abs(x + placed.width - wanted.width), abs(y + placed.height - wanted.height))


def _anchor(child: Block, frame: Block) -> None:
    """Makes a child absolute, held by the edges that it is near, unless the designer chose others."""
    _place(child, frame)
    layer = child.layer
    layer.is_absolute = bool(frame.flow)
    if child.scales:
        layer.constraint_x, layer.constraint_y = "SCALE", "MIN"
        return
    is_bar = layer.scroll_behavior == "FIXED" and child.elastic and child.box.width >= frame.box.width * _BAR_SHARE
    for axis in AXES:
        if axis.constraint(layer) in ("MIN", "SCALE"):
            lead, trail = child.start(axis) - frame.start(axis), frame.end(axis) - child.end(axis)
            spans = max(lead, trail) <= 1 or (is_bar and axis is X_AXIS)
            if spans and layer.transform.is_upright and not is_label(layer):
                constraint = "STRETCH"
            elif abs(lead - trail) <= 1:
                constraint = "CENTER"
            else:
                constraint = "MAX" if trail < lead / (1 if axis is X_AXIS else 4) else "MIN"
            setattr(layer, f"constraint_{axis.position}", constraint)


def _hugs(frame: Block, axis: Axis) -> bool:
    layer, (lead, trail) = frame.layer, margins(frame, axis)
    if axis.fills(layer) or min(lead, trail) < -EXACT or axis.scrolls(layer) or axis.dimension in layer.variables:
        return False
    if hinted := (frame.hint.sizing_x if axis is X_AXIS else frame.hint.sizing_y):
        return hinted == "HUG" or (hinted == "FILL" and axis is Y_AXIS)
    has_shape = is_painted(layer) or (not frame.loose and bool(frame.over))
    if has_shape and (not frame.texts or abs(frame.box.width - frame.box.height) < 1):
        return axis is Y_AXIS and frame.texts > 1
    return axis is Y_AXIS or _hugs_width(frame, has_shape)


def _hugs_width(frame: Block, has_shape: bool) -> bool:
    """`has_shape` if the frame shows a surface of its own, whose size the designer drew."""
    layer, (lead, trail) = frame.layer, margins(frame, X_AXIS)
    if frame.is_tile and (has_shape or layer.type != "GROUP"):
        return False
    if layer.is_absolute and layer.constraint_x == "STRETCH":
        return False
    if any(block.elastic or block.is_cell for block in frame.flow) or (frame.elastic and frame.loose):
        return False
    is_spread = frame.axis is X_AXIS and max(gaps(frame.flow, X_AXIS), default=0) > SPREAD_GAP
    if frame.elastic and (has_shape or is_spread):
        return False
    return frame.loose or (abs(lead - trail) <= BY_EYE and lead <= 40)


def _line(frame: Block, slack: float, depth: int) -> None:
    """Gives the frame the layout of one row or column."""
    main, cross = frame.axis, across(frame.axis)
    hugs = {axis: _hugs(frame, axis) for axis in AXES}
    sidebars = find_sidebars(frame) if main is X_AXIS and hugs[cross] and not frame.hint.direction else []
    follows_page = main is Y_AXIS and main.fills(frame.layer) and not frame.hint.direction
    ends = head_and_foot(frame) if follows_page and is_snug(frame, main) else None
    if sidebars:
        stand_beside(frame, sidebars)
    elif ends:
        frame.flow = ends
    elif main is X_AXIS and not hugs[main] and not frame.hint.direction and (cells := as_cells(frame, slack)):
        frame.flow = cells
    elif not frame.hint.direction or _is_uneven(frame, slack):
        frame.flow = with_lists(frame.flow, main)
    fit = _group(frame, hugs[cross], slack, depth)
    stretches = cross is X_AXIS and not hugs[cross]
    if len(frame.flow) > 1 or frame.flow[0].loose:
        frame.flow = [_aligned(block, cross, fit, stretches, slack) for block in frame.flow]
    gap = even_gap(frame.flow, main, slack)
    if gap is None:
        gap = _pad_gaps(frame)
    if hugs[cross]:
        spare = fit.end - fit.start - max(cross.size(block.box) for block in frame.flow)
        before = spare * share_before(fit.align)
        fit = Fit(fit.start + before, fit.end - spare + before, fit.align)
    along = flow_fit(frame, main, hugs[main], slack)
    for axis in AXES:
        if not axis.fills(frame.layer):
            setattr(frame.layer, f"sizing_{axis.position}", "HUG" if hugs[axis] else "FIXED")
    if stretches:
        _fill_width(frame, fit)
    justify = _share_row(frame, along, gap) if main is X_AXIS and not hugs[main] else along.align
    if ends:
        justify = "SPACE_BETWEEN"
    if main is Y_AXIS and hugs[main]:
        along = _with_least_height(frame, along)
    x, y = (along, fit) if main is X_AXIS else (fit, along)
    gap = 0 if justify == "SPACE_BETWEEN" else _tidy(gap)
    frame.layer.layout = Layout(main.direction, _padding(frame.box, x, y), gap, 0, justify, fit.align)


def _fill_width(column: Block, fit: Fit) -> None:
    """Blocks that reach from one padding to the other fill the column."""
    for block in column.flow:
        if abs(block.box.width - fit.end + fit.start) <= EXACT and (block.loose or block.elastic) and _can_fill(block):
            _set_fill(block)


def _is_uneven(frame: Block, slack: float) -> bool:
    return even_gap(frame.flow, frame.axis, slack) is None


def _group(frame: Block, hugs: bool, slack: float, depth: int) -> Fit:
    """Nests the frame's blocks, and returns how they are aligned across it."""
    cross = across(frame.axis)
    while True:
        fit = common_fit(frame, cross, hugs, slack)
        if len(frame.flow) == 1:
            return fit
        lead, trail = margins(frame, cross)
        is_centred = cross is X_AXIS and abs(lead - trail) <= 2 * slack and lead > 0
        if is_centred and not hugs and fit.align != "CENTER" and not is_snug(frame, cross):
            # A column of its own width stays in the middle of a wide frame.
            column = added(frame.flow, Y_AXIS, "Content")
            column.loose, frame.flow = False, [column]
            continue
        stretches = cross is X_AXIS and not hugs
        misfits = {block for block in frame.flow if _is_misfit(block, cross, fit, stretches, slack)}
        blocks = grouped(frame.flow, frame.axis, misfits, slack, depth)
        if len(blocks) == len(frame.flow):
            return fit
        frame.flow, depth = blocks, depth + 1


def _is_misfit(block: Block, axis: Axis, fit: Fit, stretches: bool, slack: float) -> bool:
    """Whether the block needs padding of its own: it is off the alignment, or should stretch between even margins."""
    lead, trail = block.start(axis) - fit.start, fit.end - block.end(axis)
    is_even = abs(lead - trail) <= BY_EYE and min(lead, trail) >= -EXACT
    is_inset = is_even and 0.5 < max(lead, trail) <= (fit.end - fit.start) * MOST_PADDING
    return fit.miss(block, axis) > slack + EXACT or (stretches and is_inset and block.elastic and _can_fill(block))


def _aligned(block: Block, axis: Axis, fit: Fit, stretches: bool, slack: float) -> Block:
    """The block, or a frame around it whose padding makes up for its offset."""
    if not _is_misfit(block, axis, fit, stretches, slack) and not (block.loose and stretches):
        return block
    block = wrapped(block)
    lead, trail = max(block.start(axis) - fit.start, 0), max(fit.end - block.end(axis), 0)
    if stretches:
        lead = trail = 0
    elif fit.align == "CENTER":
        lead = trail = min(lead, trail)
    block.stretch(axis, fit.start + lead * (fit.align != "MIN"), fit.end - trail * (fit.align != "MAX"))
    return block


def _pad_gaps(frame: Block) -> float:
    """Takes the smallest gap for the line, and turns the rest of each other gap into padding."""
    axis, flow = frame.axis, frame.flow
    found = gaps(flow, axis)
    least, owed = min(found), 0.0
    for index, gap in enumerate(found):
        owed += gap - least
        if owed > EXACT:
            if flow[index].loose and not flow[index + 1].loose:
                flow[index].stretch(axis, flow[index].start(axis), flow[index].end(axis) + owed)
            else:
                after = flow[index + 1] = wrapped(flow[index + 1])
                after.stretch(axis, after.start(axis) - owed, after.end(axis))
            owed = 0
    return least


def _can_fill(block: Block) -> bool:
    layer = block.layer
    is_set = layer.min_width or layer.max_width or "width" in layer.variables
    is_frozen = layer.text is not None and layer.text.missing_font
    return layer.transform.is_upright and not (is_label(layer) or is_set or is_frozen)


def _set_fill(block: Block) -> None:
    block.layer.sizing_x = "FILL"
    block.elastic = True


def _share_row(frame: Block, fit: Fit, gap: float) -> str:
    """Decides what takes up a change in the row's width: its widest blocks or its gaps. Returns how it is justified."""
    flow = frame.flow
    used = stacked_size(Layout("HORIZONTAL", gap=gap), [block.box.width for block in flow])
    if abs(fit.end - fit.start - used) > EXACT:
        return fit.align
    elastic = [block for block in flow if block.elastic and _can_fill(block)]
    is_tiled = len(flow) > 1 and all(block.kind == "box" and block.hint.sizing_x is None for block in flow)
    if is_tiled and all(abs(block.box.width - flow[0].box.width) <= EXACT and _can_fill(block) for block in flow):
        elastic = flow if gap < flow[0].box.width / 2 else elastic
    is_spread = gap > frame.box.width * 0.15 or (gap > 16 and not elastic)
    is_between = frame.hint.justify == "SPACE_BETWEEN" or (is_spread and not frame.hint.justify)
    if len(flow) > 1 and gap >= -EXACT and is_between:
        return "SPACE_BETWEEN"
    widest = max((block.box.width for block in elastic), default=0)
    for block in elastic:
        if block.box.width >= widest - EXACT:
            _set_fill(block)
    return frame.hint.justify if frame.hint.justify in ("MIN", "CENTER", "MAX") else fit.align


def _with_least_height(frame: Block, fit: Fit) -> Fit:
    """Spare room under a column's content, down to any fixed bar, is for the content to grow into.

    What stays of it as padding is the margin above the content, or that beside its last block, as under a top bar.
    """
    lead, trail = margins(frame, Y_AXIS)
    if frame.loose or trail <= lead + _MARGIN or frame.hint.sizing_y == "HUG":
        return fit
    frame.layer.min_height = frame.box.height
    last = frame.flow[-1]
    beside = min((block.box.x for block in _leaves(last)), default=last.box.x) - frame.box.x
    margin = max(lead, min(beside, _MARGIN))
    bars = (block.box.y for block in frame.over if block.layer.scroll_behavior == "FIXED")
    return Fit(fit.start, min([frame.box.bottom - margin, *(top for top in bars if top >= fit.end)]), "MIN")


def _tidy(length: float) -> float:
    """Without the noise of 32-bit floats."""
    return round(length) if abs(length - round(length)) < 0.0005 else round(length, 4)


def _padding(box: Box, x: Fit, y: Fit) -> Sides:
    sides = (y.start - box.y, box.right - x.end, box.bottom - y.end, x.start - box.x)
    return Sides(*(max(_tidy(side), 0) for side in sides))


def _find_wraps(column: Block, slack: float) -> None:
    """Joins rows of like blocks that one wrapping row would place the same."""
    is_hinted = column.hint.wraps or column.hint.direction == "GRID"

    def cells(block: Block) -> list[Block]:
        return block.flow if block.loose and block.axis is X_AXIS and not block.over and not block.lines else [block]

    def continues(run: list[Block], block: Block) -> bool:
        first, last = cells(run[0]), cells(run[-1])
        if len(first) < 2 or (len(run) > 1 and abs(gaps([run[-1], block], Y_AXIS)[0] - gaps(run[:2], Y_AXIS)[0]) > 1):
            return False
        both = last + cells(block)
        return is_hinted or (not first[0].layer.text and all(are_alike(first[0], cell) for cell in both))

    flow = []
    for run in runs(column.flow, continues):
        if len(run) > 1:
            lines = [cells(row) for row in run]
            wrap = added([cell for line in lines for cell in line], X_AXIS, "List")
            wrap.lines, wrap.hint = lines, column.hint._replace(sizing_x=None, sizing_y=None, absolute=False)
            if _wrap(wrap, slack, grids=False):
                flow.append(wrap)
                continue
        flow += run
    if len(flow) == 1 and flow[0].lines and flow[0].loose:
        column.take(flow[0])
    else:
        column.flow = flow


def _wrap(frame: Block, slack: float, grids: bool) -> bool:
    """Sets the first wrapping layout that keeps the blocks in place, if there is one."""
    layer, lines = frame.layer, frame.lines
    rows = [added(line, X_AXIS) for line in lines]
    gap = sum(gaps(lines[0], X_AXIS)) / (len(lines[0]) - 1)
    cross_gap = sum(gaps(rows, Y_AXIS)) / (len(rows) - 1)
    (lead, trail), (top, bottom) = margins(frame, X_AXIS), margins(frame, Y_AXIS)
    if min(gap, cross_gap, lead, trail, top) < -EXACT:
        return False
    if layer.sizing_y != "FILL":
        layer.sizing_y = "HUG" if bottom >= -EXACT and not Y_AXIS.scrolls(layer) else "FIXED"
    layer.sizing_x = "FILL" if layer.sizing_x == "FILL" else "FIXED"
    y = Fit(frame.box.y + top, frame.box.bottom - bottom, "MIN")
    # Sums of fractions may round either way, so a line that fits exactly is given a little room.
    for right in (min(lead, trail), trail - 0.1 * (trail >= 0.1 and bool(gap % 1 or rows[0].box.width % 1)), trail):
        padding = _padding(frame.box, Fit(frame.box.x + lead, frame.box.right - right, "MIN"), y)
        for justify, align in (("MIN", "MIN"), ("MIN", "CENTER"), ("CENTER", "MIN"), ("CENTER", "CENTER")):
            layer.layout = Layout("HORIZONTAL", padding, _tidy(gap), _tidy(cross_gap), justify, align, wraps=True)
            if max(_errors(frame)) <= slack + EXACT:
                if grids and justify == align == "MIN" and _is_grid(frame):
                    _as_grid(frame, layer.layout._replace(padding=padding._replace(right=max(_tidy(trail), 0))))
                return True
    layer.layout = None
    return False


def _is_grid(frame: Block) -> bool:
    """Whether equal cells fill the frame from side to side. Cells with a ragged last row wrap, unless CSS says grid."""
    first = frame.flow[0]
    if any(abs(cell.box.width - first.box.width) > EXACT or not _can_fill(cell) for cell in frame.flow):
        return False
    if frame.hint.direction:
        return frame.hint.direction == "GRID"
    return first.kind == "box" and len(frame.lines[-1]) == len(frame.lines[0]) and is_snug(frame, X_AXIS)


def _as_grid(frame: Block, wrap: Layout) -> None:
    columns, rows = (Track("FLEX"),) * len(frame.lines[0]), (Track("HUG"),) * len(frame.lines)
    frame.layer.layout = wrap._replace(mode="GRID", wraps=False, columns=columns, rows=rows)
    if frame.loose:
        frame.layer.name = "Grid"
    for row, line in enumerate(frame.lines):
        for column, cell in enumerate(line):
            cell.layer.cell = Cell(row, column)
            _set_fill(cell)
