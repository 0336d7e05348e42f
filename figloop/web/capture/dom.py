"""The browser's DOM snapshot as a tree of boxes.

A box is where the node would lie if nothing were rotated. A positioned element is a child of the box that it is
placed in, which need not be its parent in the DOM.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from figloop.design.geometry import IDENTITY, Box, Matrix, overlap_size
from figloop.design.model import NOTHING, Sides
from figloop.web.capture.style import PROPERTIES, ComputedStyle, length, rotation_of, url_in

SNAPSHOT_PARAMS = {"computedStyles": [*PROPERTIES, "width", "height"], "includePaintOrder": True}
MAX_DEPTH = 80  # deeper elements become siblings, which leaves the layout inference room to add frames
# These two are spelt the same in in_page/inspect.js.
MARK = "data-figloop"
DECLARED = ("width", "height", "top", "right", "bottom", "left", "margin-top", "margin-bottom")
_ELEMENT, _TEXT = 1, 3
_PSEUDO_ORDER = {"::marker": -3, "::before": -2, "::first-letter": -1, "::after": 1}
_REPLACED = frozenset({"img", "svg", "canvas", "video", "audio", "iframe", "embed", "object", "math"})
_CONTENT = PROPERTIES.index("content")
_QUARTER_TURN = Matrix(0, 1, -1, 0)


class Fragment(NamedTuple):
    """The part of a text node on one line."""

    box: Box
    text: str


@dataclass(eq=False)
class Node:
    tag: str  # in lower case; "#text", or "::before" and the like
    owner: Node | None  # its parent in the DOM
    backend_id: int = 0
    attributes: Mapping[str, str] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)  # from in_page/inspect.js
    position: int = 0  # for :nth-child, if a sibling has the same tag
    style: ComputedStyle = field(default_factory=ComputedStyle)  # empty if the node has no box
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    depth: int = 0
    text: str = ""  # of a text node; a field's value; an image's address
    fragments: tuple[Fragment, ...] = ()
    is_checked: bool = False
    paint_order: int = 0
    is_stacking_context: bool = False
    turn: Matrix = IDENTITY  # its own rotation about its centre
    unturn: Matrix = IDENTITY  # from the screen to the page without rotations
    skew: Matrix | None = None  # the product of the transforms from the outermost skew or 3D one down to its own
    scale: float = 1
    screen_box: Box = Box(0, 0, 0, 0)  # noqa: RUF009

    @property
    def content_box(self) -> Box:
        return inset(self.box, self.style.insets)

    @property
    def element(self) -> Node:
        """The node itself, or the element that a text or a pseudo-element belongs to."""
        return self.owner.element if self.owner and self.tag[0] in "#:" else self

    @property
    def image_url(self) -> str:
        """Of an <img>, or of a pseudo-element or a list marker that is an image."""
        if self.tag[0] != ":" or any(child.fragments for child in self.children):
            return self.text if self.tag == "img" else ""
        return url_in(self.style["content"]) or url_in(self.style["list-style-image"] if self.tag == "::marker" else "")

    @property
    def is_replaced(self) -> bool:
        """Whether the element shows something other than its children."""
        return self.tag in _REPLACED or (self.tag[0] == ":" and bool(self.image_url))

    def declared(self, name: str) -> str:
        """A size, offset or margin as the CSS gives it, such as "auto" or "50%"."""
        values = self.facts.get("declared")
        return values[DECLARED.index(name)] if values else "auto"

    def owners(self) -> Iterator[Node]:
        """This node and its ancestors in the DOM."""
        node: Node | None = self
        while node:
            yield node
            node = node.owner

    def inline_owners(self, block: Node) -> Iterator[Node]:
        """The elements around a text node that lie in the lines of `block`."""
        outer = itertools.takewhile(lambda one: one is not block, self.owners())
        return (one for one in outer if one.tag != "#text" and one.style.get("display") == "inline")

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


def inset(box: Box, by: Sides) -> Box:
    width, height = box.width - by.left - by.right, box.height - by.top - by.bottom
    return Box(box.x + by.left, box.y + by.top, max(width, 0), max(height, 0))


class Dom:
    def __init__(self, snapshot: dict[str, Any], facts: list[dict[str, Any]]) -> None:
        self._strings: list[str] = [*snapshot["strings"], ""]  # an index of -1 stands for no string
        self._documents = snapshot["documents"]
        self._facts = {str(number): fact for number, fact in enumerate(facts)}
        self._styles: dict[tuple[float, ...], ComputedStyle] = {}
        self.marked: dict[str, Node] = {}  # by the number that in_page/inspect.js gave
        self.ids: Counter[str] = Counter()
        self.is_flattened = False
        top = self._documents[0]
        self.base_url = self._strings[top["baseURL"]]
        self.width: float = top["contentWidth"]
        self.height: float = top["contentHeight"]
        self.root = Node("#document", None)
        self._read(top, self.root, (0, 0))

    @property
    def styles(self) -> list[ComputedStyle]:
        return list(self._styles.values())

    def _read(self, document: dict[str, Any], holder: Node, origin: tuple[float, float]) -> None:
        strings, nodes, layout = self._strings, document["nodes"], document["layout"]
        boxes: dict[int, list[int]] = {}
        for at, index in enumerate(layout["nodeIndex"]):
            if layout["styles"][at]:
                boxes.setdefault(index, []).append(at)
        lines: dict[int, list[int]] = {}
        for at, index in enumerate(document["textBoxes"]["layoutIndex"]):
            lines.setdefault(index, []).append(at)
        values = {
            index: strings[value]
            for name in ("currentSourceURL", "inputValue", "textValue")
            for index, value in zip(nodes[name]["index"], nodes[name]["value"])
        }
        frames = dict(zip(nodes["contentDocumentIndex"]["index"], nodes["contentDocumentIndex"]["value"]))
        checked, contexts = set(nodes["inputChecked"]["index"]), set(layout["stackingContexts"]["index"])
        made = self._nodes(nodes, holder)
        for index, node in made.items():
            if index not in boxes:
                continue
            first = boxes[index][0]
            # The image of a pseudo-element has a box of its own, after that of the pseudo-element.
            is_image = node.tag[0] == ":" and strings[layout["styles"][first][_CONTENT]].startswith("url(")
            self._place(
                node, layout["styles"][first], layout["bounds"][boxes[index][-1] if is_image else first], origin
            )
            node.paint_order, node.is_stacking_context = layout["paintOrders"][first], first in contexts
            node.is_checked = index in checked
            if index in values:
                node.text = _masked(node, values[index])
            self._attach(node)
            for at in boxes[index]:
                if layout["text"][at] >= 0 and node.tag != "br":
                    self._add_text(node, strings[layout["text"][at]], document["textBoxes"], lines.get(at, []), origin)
            if index in frames:
                inner, corner = self._documents[frames[index]], inset(node.screen_box, node.style.insets)
                self._read(inner, node, (corner.x - inner["scrollOffsetX"], corner.y - inner["scrollOffsetY"]))
        for node in {node.parent for node in made.values() if node.tag in _PSEUDO_ORDER and node.parent}:
            node.children.sort(key=lambda child: _PSEUDO_ORDER.get(child.tag, 0) if child.owner is node else 0)

    def _nodes(self, nodes: dict[str, Any], holder: Node) -> dict[int, Node]:
        """The elements and text nodes of one document, by index, linked as in the DOM."""
        strings = self._strings
        made: dict[int, Node] = {}
        siblings: dict[Node, list[Node]] = {}
        for index, kind in enumerate(nodes["nodeType"]):
            if kind not in (_ELEMENT, _TEXT):
                continue
            owner = made.get(nodes["parentIndex"][index], holder)
            node = made[index] = Node(strings[nodes["nodeName"][index]].lower(), owner, nodes["backendNodeId"][index])
            if kind == _TEXT:
                node.text = strings[nodes["nodeValue"][index]]
            elif node.tag[0] == ":":
                node.facts = owner.facts.get(node.tag, NOTHING)
            else:
                words = [strings[at] for at in nodes["attributes"][index]]
                node.attributes = {name: value for name, value in zip(words[::2], words[1::2]) if name != "value"}
                mark = node.attributes.get(MARK, "")
                node.facts = self._facts.get(mark, NOTHING)
                self.marked[mark] = node
                self.ids[node.attributes.get("id", "")] += 1
                siblings.setdefault(owner, []).append(node)
        for group in siblings.values():
            tags = Counter(node.tag for node in group)
            for position, node in enumerate(group, 1):
                node.position = position if tags[node.tag] > 1 else 0
        return made

    def _style(self, row: list[int], scale: float) -> ComputedStyle:
        key = (scale, *row[:-2])
        if key not in self._styles:
            style = ComputedStyle(zip(PROPERTIES, (self._strings[at] for at in row)))
            self._styles[key] = style if scale == 1 else style.scaled(scale)
        return self._styles[key]

    def _place(self, node: Node, row: list[int], bounds: list[float], origin: tuple[float, float]) -> None:
        outer = node.parent = next((one for one in node.owners() if one.style), self.root)
        node.scale, node.unturn = round(outer.scale * outer.facts.get("zoom", 1), 3), outer.unturn
        style = self._style(row, node.scale)
        if node.tag != "#text" and style["zoom"] != "1":
            node.scale = round(node.scale * float(style["zoom"]), 3)
            style = self._style(row, node.scale)
        node.screen_box = Box(bounds[0] + origin[0], bounds[1] + origin[1], bounds[2], bounds[3])
        node.skew = outer.skew
        if (node.tag != "#text" and style["display"] != "inline") or node.tag in ("img", "svg"):
            if style.matrix and (style.is_skewed or outer.skew):
                skew = (outer.skew or IDENTITY).times(style.matrix)
                is_undone = math.dist(skew[:4], IDENTITY[:4]) < 0.02 and not style.is_tilted
                node.skew = None if is_undone else skew
            elif style.matrix:
                node.turn = rotation_of(style.matrix)
                node.scale = round(node.scale * _height_factor(style.matrix), 3)
                style = self._style(row, node.scale)
            if style["writing-mode"][0] != outer.style.get("writing-mode", "h")[0] and outer is not self.root:
                node.turn = node.turn.times(
                    _QUARTER_TURN if style["writing-mode"][0] != "h" else _QUARTER_TURN.inverse()
                )
        elif node.tag == "g" and style.matrix:
            node.scale = round(node.scale * _height_factor(style.matrix), 3)
            style = self._style(row, node.scale)
        node.style = style
        if not node.turn.is_upright:
            x, y = outer.unturn.apply(*node.screen_box.centre)
            node.unturn = Matrix(e=x, f=y).times(node.turn.inverse()).times(Matrix(e=-x, f=-y)).times(outer.unturn)
        width, height = (length(self._strings[at]) * node.scale for at in row[-2:])
        if style["box-sizing"] == "content-box":
            width += style.insets.left + style.insets.right
            height += style.insets.top + style.insets.bottom
        node.box = _unturned(node.screen_box, node.unturn, height)
        if node.skew and not outer.skew:  # the room that it takes in the flow
            x, y = node.box.centre
            node.box = Box(x - width / 2, y - height / 2, width, height)

    def _attach(self, node: Node) -> None:
        parent = node.parent or self.root
        if node.tag != "#text" and node.style.is_positioned:
            while parent.parent and parent.tag != "html" and not _holds(parent, node):
                parent = parent.parent
        if parent.depth >= MAX_DEPTH and parent.parent and node.tag != "#text":
            parent, self.is_flattened = parent.parent, True
        node.parent, node.depth = parent, parent.depth + 1
        parent.children.append(node)

    def _add_text(
        self, node: Node, drawn: str, boxes: dict[str, Any], lines: list[int], origin: tuple[float, float]
    ) -> None:
        """`drawn` is the text after text-transform. A pseudo-element gets a text node for it."""
        if node.tag != "#text":
            node.children.append(Node("#text", node, style=node.style, parent=node, unturn=node.unturn))
            node = node.children[-1]
        if len(drawn) != len(node.text) or node.style["-webkit-text-security"] != "none":
            node.text = drawn
        units = drawn.encode("utf-16-le", "surrogatepass")
        fragments, excess = [], _scale_in_svg(node)
        for at in sorted(lines, key=boxes["start"].__getitem__):
            (x, y, width, height), start = boxes["bounds"][at], 2 * boxes["start"][at]
            bounds = Box(x + origin[0], y + origin[1], width / excess, height / excess)
            box = _unturned(bounds, node.unturn, 1.2 * node.style.font_size)
            text = units[start : start + 2 * boxes["length"][at]].decode("utf-16-le", "replace")
            fragments.append(Fragment(box, text))
        node.fragments = tuple(fragments)


def _scale_in_svg(text: Node) -> float:
    """How much its SVG enlarges an SVG text. The snapshot applies that twice to the size of each line."""
    if text.element.tag not in ("text", "tspan", "textpath", "a"):
        return 1
    if text.style["text-rendering"].lower() == "geometricprecision":  # then the browser does not scale the font
        return 1
    outer = next((one for one in text.owners() if one.tag == "foreignobject" or "zoom" in one.facts), None)
    return text.scale / outer.scale if outer and outer.tag == "svg" and text.scale else 1


def _masked(field: Node, value: str) -> str:
    """A secret becomes dots, and not as many as it has characters."""
    purpose = field.attributes.get("autocomplete", "").lower()
    is_secret = (
        field.attributes.get("type", "").lower() == "password"
        or field.style["-webkit-text-security"] != "none"
        or any(word in purpose for word in ("password", "one-time-code", "cc-number", "cc-csc"))
    )
    return "•" * 8 if value and is_secret else value


def _height_factor(matrix: Matrix) -> float:
    return abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)


def _unturned(bounds: Box, unturn: Matrix, likely_height: float) -> Box:
    """The rectangle that has these bounds on the screen. Near 45 degrees, only the sum of its sides can be told."""
    if unturn is IDENTITY:
        return bounds
    cos, sin = abs(unturn.a), abs(unturn.b)
    if abs(cos - sin) < 0.1:
        width, height = (bounds.width + bounds.height) / (cos + sin) - likely_height, likely_height
    else:
        width = (bounds.width * cos - bounds.height * sin) / (cos * cos - sin * sin)
        height = (bounds.height * cos - bounds.width * sin) / (cos * cos - sin * sin)
    x, y = unturn.apply(*bounds.centre)
    return Box(x - width / 2, y - height / 2, max(width, 0), max(height, 0))


def _holds(box: Node, positioned: Node) -> bool:
    """Whether a positioned element stays in this box, and does not rise to an outer one."""
    style = box.style
    if style["display"] == "inline" or "backdrop" in positioned.facts:  # a dialog lies over the whole page
        return False
    if style.matrix or style["opacity"] != "1" or style["filter"] != "none" or not box.turn.is_upright:
        return True
    if positioned.style["position"] == "fixed" or style["position"] == "static":
        return False
    if box.is_stacking_context or style.clips or not positioned.style["z-index"].isdigit():
        return True
    # A menu that hangs out of its box has to be drawn over the layers that follow the box.
    width, height = overlap_size(box.box, positioned.box)
    return max(width, 0) * max(height, 0) >= positioned.box.width * positioned.box.height / 5
