"""Gives each child of a grid its cell, as CSS would: Figma needs the rows to exist first, and the cell to be free."""

from __future__ import annotations

import dataclasses
import itertools
from typing import Any

from figloop.core.errors import ToolError
from figloop.markup.parser import Element
from figloop.markup.values import Values
from figloop.write.plan import Plan

Cell = tuple[int, int]

ANCHOR = ("gridRowAnchorIndex", "gridColumnAnchorIndex")
_ONE_CELL = {"gridRowSpan": 1, "gridColumnSpan": 1}
_ROWS, _COLUMNS = ("gridRowCount", "gridRowSizes"), ("gridColumnCount", "gridColumnSizes")
AREA = (*ANCHOR, *_ONE_CELL)
TRACKS = (*_ROWS, *_COLUMNS)


def assign_cells(grid: dict[str, Any], children: list[Element]) -> list[Cell | None]:
    """A cell for each child, or None for an absolute one. Adds the rows that they need to `grid`."""
    columns = grid.get("gridColumnCount") or len(grid.get("gridColumnSizes", ())) or 1
    grid["gridColumnCount"] = columns
    taken: set[Cell] = set()
    cells: list[Cell | None] = [None] * len(children)
    in_flow = [(at, child) for at, child in enumerate(children) if child.values.get("layoutPositioning") != "ABSOLUTE"]
    cursor = 0
    for at, child in sorted(in_flow, key=lambda pair: None in _anchor(pair[1])):
        row, column = _anchor(child)
        height, width = child.values.get("gridRowSpan", 1), child.values.get("gridColumnSpan", 1)
        if (column or 0) + width > columns:
            raise _no_room(child, f"reaches past the grid's {columns} columns")
        numbers = itertools.count(cursor) if row is None else range(row * columns, (row + 1) * columns)
        for number in numbers:
            top, left = divmod(number, columns)
            if column not in (None, left) or left + width > columns:
                continue
            area = set(itertools.product(range(top, top + height), range(left, left + width)))
            if taken.isdisjoint(area):
                break
        else:
            raise _no_room(child, "overlaps another layer of the grid")
        taken |= area
        cells[at] = (top, left)
        cursor = number if row is None else cursor
    sizes = grid.get("gridRowSizes", [])
    rows = max(grid.get("gridRowCount", 1), len(sizes), *(row + 1 for row, _ in taken))
    spare = {"type": "HUG"} if grid.get("layoutSizingVertical") == "HUG" else {"type": "FLEX", "value": 1}
    grid.update(gridRowCount=rows, gridRowSizes=sizes + [spare] * (rows - len(sizes)))
    return cells


def rearrange(plan: Plan, grid: Element, changes: Values, children: list[tuple[Element, Values]]) -> None:
    """Plans new tracks and cells for a live grid. The children that move wait in spare rows meanwhile."""
    final = {"gridRowCount": 1, **grid.defaults, **grid.values, **changes}
    wanted = [dataclasses.replace(child, values={**child.values, **own}) for child, own in children]
    columns = final.get("gridColumnCount", 1)
    if any((_anchor(child)[1] or 0) >= columns for child in wanted):  # its column is gone, so all are placed anew
        wanted.sort(key=lambda child: [at or 0 for at in _anchor(child)])
        for child in wanted:
            child.values.update(dict.fromkeys(ANCHOR))
    areas = {child.id: _area(child.values) for child, _ in children}
    movers = []
    for child, cell in zip(wanted, assign_cells(final, wanted)):
        area = _area({**child.values, **dict(zip(ANCHOR, cell or ()))})
        if cell and area != areas[child.id]:
            movers.append((child, area))
    rows = max(final["gridRowCount"], grid.values.get("gridRowCount", 1))
    plan.add(grid.line, {"gridRowCount": rows + len(movers)}, target=grid.id, passing=True)
    for at, (child, _) in enumerate(movers):
        plan.add(child.line, _ONE_CELL, target=child.id, passing=True)
        plan.add(child.line, dict(zip(ANCHOR, (rows + at, 0))), target=child.id, passing=True)
    plan.add(grid.line, {field: changes[field] for field in _COLUMNS if field in changes}, target=grid.id)
    for child, area in movers:
        plan.add(child.line, area, target=child.id)
    plan.add(grid.line, {field: final[field] for field in _ROWS}, target=grid.id)


def _area(values: Values) -> Values:
    return {field: values.get(field, _ONE_CELL.get(field)) for field in AREA}


def _anchor(child: Element) -> tuple[int | None, int | None]:
    return child.values.get("gridRowAnchorIndex"), child.values.get("gridColumnAnchorIndex")


def _no_room(child: Element, reason: str) -> ToolError:
    return child.error(f"this <{child.tag}> {reason}.", "Change its cell or span, or add columns.")
