"""Gives each child of a new grid its cell, as CSS would: Figma needs the rows to exist first."""

from __future__ import annotations

import itertools
from typing import Any

from figloop.errors import ToolError
from figloop.markup.parser import Element

Cell = tuple[int, int]


def assign_cells(grid: dict[str, Any], children: list[Element]) -> list[Cell | None]:
    """A cell for each child, or None where Figma places it. Adds the rows that they need to `grid`."""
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
    if grid.get("gridAutoTracks") != "ROWS":
        sizes = grid.get("gridRowSizes", [])
        rows = max(grid.get("gridRowCount", 1), len(sizes), *(row + 1 for row, _ in taken))
        spare = {"type": "HUG"} if grid.get("layoutSizingVertical") == "HUG" else {"type": "FLEX", "value": 1}
        grid.update(gridRowCount=rows, gridRowSizes=sizes + [spare] * (rows - len(sizes)))
    if grid.get("gridItemsPositioning") == "ROW_AUTO_FLOW":
        return [None] * len(children)
    return cells


def _anchor(child: Element) -> tuple[int | None, int | None]:
    return child.values.get("gridRowAnchorIndex"), child.values.get("gridColumnAnchorIndex")


def _no_room(child: Element, reason: str) -> ToolError:
    message = f"Line {child.line}: this <{child.tag}> {reason}."
    return ToolError("BAD_MARKUP", message, "Change its cell or span, or add columns.", line=child.line)
