"""Where a table's paint does not fill the box of its element.

The browser gives a table one box with its captions, but paints only the part between them. It paints a row only where
the row's own cells are, which differs from the row's box where a cell spans rows.
"""

from __future__ import annotations

import itertools
from dataclasses import replace
from functools import partial

from figloop.design.geometry import IDENTITY
from figloop.design.model import Sides
from figloop.web.capture.dom import DECLARED, Node, inset
from figloop.web.capture.style import ComputedStyle

# The table is split into an outer box with the captions and an inner one with the rows. These are the initial values
# of the properties that apply to one of the two, for resetting them on the other.
_OF_WHOLE = {
    **dict.fromkeys(("float", "filter", "clip-path", "mask-image", "transform", "rotate", "scale"), "none"),
    "display": "table",
    "position": "static",
    "margin": "0px",
    "opacity": "1",
    "mix-blend-mode": "normal",
    "max-width": "none",
    "outline": "transparent none 0px",
}
_OF_ROWS = {
    **dict.fromkeys(("background-image", "border-image-source", "box-shadow", "backdrop-filter"), "none"),
    **dict.fromkeys(("padding", "border-width", "border-radius"), "0px"),
    "background-color": "transparent",
    "overflow-x": "visible",
    "overflow-y": "visible",
}
_UNPAINTED_ROW = {"background-color": "transparent", "background-image": "none", "border-width": "0px"}
_FULL_WIDTH = ["100%" if name == "width" else "auto" for name in DECLARED]


def separate_captions(root: Node) -> None:
    """Moves the paint and the rows of each such table into a box of their own, beside the captions."""
    for table in [node for node in root.walk() if node.style.get("display") in ("table", "inline-table")]:
        captions = [child for child in table.children if _is_caption(child)]
        if not captions or not table.style.is_decorated:
            continue
        below = [one for one in captions if one.style["caption-side"] == "bottom"]
        above = [one for one in captions if one not in below]
        placed = [child for child in table.children if child.style.is_positioned]
        rows = replace(
            table,
            parent=table,
            children=[child for child in table.children if child not in captions and child not in placed],
            box=inset(table.box, Sides(top=_height(above), bottom=_height(below))),
            style=ComputedStyle(table.style | _OF_WHOLE),
            attributes={name: value for name, value in table.attributes.items() if name != "data-node"},
            facts={"references": table.facts.get("references", ()), "declared": _FULL_WIDTH},
            turn=IDENTITY,
        )
        for child in rows.children:
            child.parent, child.owner = rows, rows if child.owner is table else child.owner
        table.style, table.children = ComputedStyle(table.style | _OF_ROWS), [*above, rows, *below, *placed]


def move_row_paint_to_cells(root: Node) -> None:
    """Gives the background and borders of rows that share a cell to their cells."""
    for group in root.walk():
        rows = [child for child in group.children if child.style.get("display") == "table-row"]
        spans = {
            cell: [row, *itertools.takewhile(partial(_reaches, cell), rows[at + 1 :])]
            for at, row in enumerate(rows)
            for cell in row.children
            if cell.style.get("display") == "table-cell"
        }
        shared = {row for spanned in spans.values() if len(spanned) > 1 for row in spanned}
        for cell, spanned in spans.items():
            if spanned[0] in shared:
                taken = _row_background(cell.style, spanned[0].style) | _row_borders(cell, spanned[0], spanned[-1])
                cell.style = ComputedStyle(cell.style | taken)
        for row in shared:
            row.style = ComputedStyle(row.style | _UNPAINTED_ROW)


def _reaches(cell: Node, row: Node) -> bool:
    return cell.box.bottom > row.box.y + row.box.height / 2


def _row_background(cell: ComputedStyle, row: ComputedStyle) -> dict[str, str]:
    """The row's background, under the cell's own."""
    own, below = cell.background, row.background
    if own.a == 1 or not row.has_background:
        return {}
    alpha = own.a + below.a * (1 - own.a)
    taken = {"background-color": below.mixed(own, own.a / (alpha or 1))._replace(a=alpha).hex}
    if not own.a:  # as it is written, by which its variable is found
        taken["background-color"] = row["background-color"]
    if cell["background-image"] == "none":
        taken |= {
            name: row[name] for name in (f"background-{part}" for part in ("image", "size", "position", "repeat"))
        }
    return taken


def _row_borders(cell: Node, first: Node, last: Node) -> dict[str, str]:
    """The borders of the cell's first and last row, on the edges where they are wider than the cell's own."""
    own = cell.style
    if not own.collapses:
        return {}
    right = first if first.box.right - cell.box.right < 1 else cell
    left = first if cell.box.x - first.box.x < 1 else cell
    winners = [
        node.style if node.style.border[side] > own.border[side] else own
        for side, node in enumerate((first, right, last, left))
    ]
    return {
        name: " ".join(style.sides(name)[side] for side, style in enumerate(winners))
        for name in ("border-width", "border-style", "border-color")
    }


def _is_caption(node: Node) -> bool:
    return node.tag != "#text" and node.style["display"] == "table-caption"


def _height(captions: list[Node]) -> float:
    return sum(one.box.height + one.style.margin.top + one.style.margin.bottom for one in captions)
