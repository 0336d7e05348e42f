"""Finds the diagram among sibling elements, and plans where its layers go."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from figloop.design.model import Font, Run, Text
from figloop.design.text_metrics import likely_width, line_height
from figloop.markup.parser import Element
from figloop.markup.syntax import walk
from figloop.markup.values import Values
from figloop.write.diagram.lanes import GridBox, assign_lanes
from figloop.write.diagram.ranks import assign_ranks
from figloop.write.diagram.routes import Arrow, route

_MOST_RANKS_ACROSS = 6  # a longer diagram runs downwards
_GAP = 100
_SECTION_MARGIN = 60
_SHAPE_SIZE = (240, 120)
_STICKY_SIDE, _WIDE_STICKY = 240, 416
_LABEL_FONT = Font(weight=500, size=16)
_LABEL_CLEARANCE = 60
_WIDEST_LABEL = 300
# The share of each side that is left for text.
_TEXT_SHARES = {"SQUARE": 0.8, "ROUNDED_RECTANGLE": 0.8, "DIAMOND": 0.5, "TRIANGLE_UP": 0.45, "TRIANGLE_DOWN": 0.45}
_USUAL_TEXT_SHARE = 0.65
_TURNED = {"RIGHT": "BOTTOM", "BOTTOM": "RIGHT", "LEFT": "TOP", "TOP": "LEFT"}


class Link(NamedTuple):
    """A connector between two new layers."""

    connector: Element
    source: Element
    target: Element
    sides: tuple[str, str]  # the magnets that the markup gives


def connections(
    connectors: list[Element], end_of: Callable[[Element, str], tuple[Element, str] | None]
) -> dict[Element, list[Link]]:
    """The links that leave each layer. `end_of` gives the new layer at an end of a connector, and the magnet."""
    links: dict[Element, list[Link]] = {}
    for connector in connectors:
        start, end = end_of(connector, "connectorStart"), end_of(connector, "connectorEnd")
        if start and end:
            links.setdefault(start[0], []).append(Link(connector, start[0], end[0], (start[1], end[1])))
    return links


class Diagram:
    """The unplaced layers among `siblings` that `links` join."""

    def __init__(self, siblings: list[Element], links: Mapping[Element, list[Link]]) -> None:
        unplaced = [element for element in siblings if _is_unplaced(element)]
        self._links = _links_between(unplaced, links)
        self._ends = {end for link in self._links for end in (link.source, link.target)}
        self._root = GridBox()
        self._box_of: dict[Element, GridBox] = {}  # a layer inside a cell has that cell
        self._elements: dict[GridBox, Element] = {}
        for element in unplaced:
            if not self._ends.isdisjoint(walk([element])):
                self._add(element, self._root)
        self.members = set(self._elements.values())
        self.sections = [element for box, element in self._elements.items() if box.members]
        self.sides: dict[Element, tuple[str, str]] = {}  # by connector
        self._runs_down = False
        if self._links:
            self._lay_out()

    def _add(self, element: Element, group: GridBox) -> None:
        box = GridBox(group=group)
        group.members.append(box)
        self._elements[box] = element
        self._box_of.update(dict.fromkeys(walk([element]), box))
        children = _free_contents(element)
        if any(not self._ends.isdisjoint(walk([child])) for child in children):
            for child in children:
                self._add(child, box)
        elif element.type == "SHAPE_WITH_TEXT":
            element.defaults.update(_shape_size(element))

    def _lay_out(self) -> None:
        # An arrow to a group counts as one to its first cell, and an arrow from a group as one from its last.
        edges = [(self._box_of[link.source].cells()[-1], self._box_of[link.target].cells()[0]) for link in self._links]
        edges += [(box, box) for end in self._box_of if end in self._ends for box in self._box_of[end].cells()[:1]]
        joined = {box for edge in edges for box in edge}
        ranks = assign_ranks([box for box in self._root.cells() if box in joined], edges)
        for box, rank in ranks.items():
            box.rank = rank
        leaving = [link.sides[0] for link in self._links]
        vote = leaving.count("BOTTOM") - leaving.count("RIGHT")
        is_directed = 2 * abs(vote) >= len(leaving)
        self._runs_down = vote > 0 if is_directed else max(ranks.values()) >= _MOST_RANKS_ACROSS
        for box in self._root.cells():
            box.breadth = _known_size(self._elements[box], "width" if self._runs_down else "height")
        assign_lanes(self._root, edges)
        arrows = [
            Arrow(*edge, (self._turned(link.sides[0]), self._turned(link.sides[1])), bool(_words(link.connector)))
            for link, edge in zip(self._links, edges)
        ]
        route(self._root, arrows)
        for link, arrow in zip(self._links, arrows):
            is_direct = (self._elements[arrow.source], self._elements[arrow.target]) == (link.source, link.target)
            if is_direct and link.connector.values.get("connectorLineType") != "STRAIGHT":
                start, end = (self._turned(side) or side for side in arrow.sides)
                self.sides[link.connector] = start, end

    def _turned(self, side: str) -> str | None:
        """Turns a side from the canvas to the lattice, or back. None for a magnet that is no side."""
        return _TURNED.get(side) if self._runs_down or side not in _TURNED else side

    def grid(self, steps: Mapping[Element, int]) -> Values:
        """DiagramGrid in plugin/main/ops/build/diagram.js. `steps` make the members."""
        cells = self._root.cells()
        ranks, lanes = (_numbered(used) for used in ({box.rank for box in cells}, {box.lane for box in cells}))
        labels = [0.0] * len(ranks)
        for link in self._links:
            after = min(ranks[self._box_of[end].cells()[0].rank] for end in (link.source, link.target))
            room = 2 * _LABEL_FONT.size if self._runs_down else min(_text_width(link.connector), _WIDEST_LABEL)
            labels[after] = max(labels[after], room + 2 * _LABEL_CLEARANCE if _words(link.connector) else 0)
        before, beyond = ([[0] * len(ranks), [0] * len(lanes)] for _ in range(2))  # the margins of each track
        members = []
        for box in self._root.descendants():
            held, margin = box.cells(), _SECTION_MARGIN * _depth(box)
            tracks = [ranks[cell.rank] for cell in held], [lanes[cell.lane] for cell in held]
            spans = [[min(track), max(track)] for track in tracks]
            for axis, (first, last) in enumerate(spans):
                before[axis][first] = max(before[axis][first], margin)
                beyond[axis][last] = max(beyond[axis][last], margin)
            members.append({"step": steps[self._elements[box]], "spans": self._by_axis(spans), "margin": margin})
        spaces = [[max(_GAP, math.ceil(label)) for label in labels], [_GAP] * len(lanes)]
        gaps = [
            [before[axis][0], *(sum(parts) for parts in zip(beyond[axis], spaces[axis], before[axis][1:]))]
            for axis in (0, 1)
        ]
        return {"members": members, "gaps": self._by_axis(gaps)}

    def _by_axis(self, pair: list[list[int]]) -> list[list[int]]:
        """Reorders a pair of ranks and lanes as x and y."""
        return pair[::-1] if self._runs_down else pair


def _links_between(elements: list[Element], links: Mapping[Element, list[Link]]) -> list[Link]:
    """Links within one cell, such as a section of fixed size, are left for that cell's own diagram."""
    inside = dict.fromkeys(walk(elements))
    cell_of = {layer: cell for element in elements for cell in _cells(element) for layer in walk([cell])}
    joining = (link for layer in inside for link in links.get(layer, ()) if link.target in inside)
    return [
        link
        for link in joining
        if link.source is link.target or cell_of.get(link.source, link.source) is not cell_of.get(link.target)
    ]


def _is_unplaced(element: Element) -> bool:
    is_loose = element.type not in ("CONNECTOR", "UNKNOWN", "PAGE", "SLIDE", "DOCUMENT", "SLIDE_GRID", "SLIDE_ROW")
    return is_loose and not element.address and element.values.keys().isdisjoint("xy")


def _free_contents(element: Element) -> list[Element]:
    """The layers of a section that a diagram may arrange and size."""
    children = [child for child in element.children if child.type not in ("CONNECTOR", "UNKNOWN")]
    is_open = element.type == "SECTION" and element.values.keys().isdisjoint(("width", "height"))
    return children if is_open and all(map(_is_unplaced, children)) else []


def _cells(element: Element) -> list[Element]:
    return [cell for child in _free_contents(element) for cell in _cells(child)] or [element]


def _numbered(used: set[int]) -> dict[int, int]:
    return {track: at for at, track in enumerate(sorted(used))}


def _depth(box: GridBox) -> int:
    return 1 + max(map(_depth, box.members)) if box.members else 0


def _words(element: Element) -> str:
    characters = element.values.get("characters")
    return characters if isinstance(characters, str) else ""


def _font(element: Element) -> Font:
    size = element.values.get("fontSize")
    return _LABEL_FONT._replace(size=size) if isinstance(size, (int, float)) else _LABEL_FONT


def _text_width(element: Element, words: str | None = None) -> float:
    font, words = _font(element), _words(element) if words is None else words
    return likely_width(Text(words, font, (Run(words, font),)))


def _shape_size(shape: Element) -> Values:
    """One size for all shapes, or a larger one where the text needs it, since Figma cuts off what does not fit."""
    share = _TEXT_SHARES.get(shape.values.get("shapeType", ""), _USUAL_TEXT_SHARE)
    paragraphs = [_text_width(shape, paragraph) for paragraph in _words(shape).split("\n")]
    longest = max((_text_width(shape, word) for word in _words(shape).split()), default=0)
    width, height = _SHAPE_SIZE
    while width < 8 * _SHAPE_SIZE[0]:
        room = width * share
        lines = sum(1 if length <= room else math.ceil(1.2 * length / room) for length in paragraphs)
        if longest <= room and lines * line_height(_font(shape)) <= height * share:
            break
        width, height = width + 40, height + 20
    return {"width": width, "height": height}


def _known_size(element: Element, side: str) -> float:
    if element.type == "STICKY":
        return _WIDE_STICKY if side == "width" and element.values.get("isWideWidth") else _STICKY_SIDE
    size = element.values.get(side, element.defaults.get(side))
    return size if isinstance(size, (int, float)) else 0
