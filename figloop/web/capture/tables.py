"""The browser gives a table one box with its captions, but paints only the part between them."""

from __future__ import annotations

from dataclasses import replace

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


def _is_caption(node: Node) -> bool:
    return node.tag != "#text" and node.style["display"] == "table-caption"


def _height(captions: list[Node]) -> float:
    return sum(one.box.height + one.style.margin.top + one.style.margin.bottom for one in captions)
