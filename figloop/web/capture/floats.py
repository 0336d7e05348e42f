"""Divides text that flows around a floated box, or on into another column: a text layer in Figma can do neither."""

from __future__ import annotations

import bisect
import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator

from figloop.design.geometry import Box, overlap_size
from figloop.web.capture.dom import Fragment, Node
from figloop.web.capture.pieces import InlinePiece, lines_of
from figloop.web.capture.style import length

_STRIP = 256  # px; floats are looked up by the strips of the page that they reach into


class Floats:
    def __init__(self, root: Node) -> None:
        self._strips: dict[int, list[Box]] = defaultdict(list)
        for node in root.walk():
            if node.tag != "#text" and node.style.get("float", "none") != "none":
                box, margin = node.box, node.style.margin
                taken = box._replace(x=box.x - margin.left, width=box.width + margin.left + margin.right)
                taken = taken._replace(height=min(box.height + max(margin.bottom, 0), 100 * _STRIP))
                for strip in range(int(taken.y // _STRIP), int(taken.bottom // _STRIP) + 1):
                    self._strips[strip].append(taken)

    def divided(self, pieces: list[InlinePiece], room: Box) -> Iterator[tuple[list[InlinePiece], Box]]:
        """The text in stretches of lines that have the same room."""
        lines = lines_of(pieces) if self._strips else []
        groups = [
            (left, list(group))
            for left, group in itertools.groupby(lines, lambda line: self._room_beside_floats(line, room))
        ]
        if len(groups) < 2:
            yield pieces, groups[0][0] if groups else room
            return
        cuts = [(above[-1].bottom + below[0].y) / 2 for (_, above), (_, below) in zip(groups, groups[1:])]
        for at, part in _split(pieces, lambda box: bisect.bisect(cuts, box.centre_y)).items():
            yield part, groups[at][0]

    def _room_beside_floats(self, line: Box, room: Box) -> Box:
        """What the floats beside a line leave of the room."""
        start, end = room.x, room.right
        for box in self._strips.get(int((line.centre_y) // _STRIP), ()):
            across, down = overlap_size(box, line)
            if down > 1 and across < 1:
                start, end = (max(start, box.right), end) if box.x < line.x else (start, min(end, box.x))
        return room._replace(x=start, width=end - start)


def in_columns(pieces: list[InlinePiece], block: Node) -> list[list[InlinePiece]]:
    """The text in each column. The snapshot places all of a block's lines as if each column were the first."""
    boxes = [fragment.box for piece in pieces if piece.kind == "text" for fragment in piece.node.fragments]
    breaks = (box.bottom <= last.y or (box[:2] == last[:2] and last.width > 1) for last, box in zip(boxes, boxes[1:]))
    columns = list(itertools.accumulate(breaks, initial=0))
    holder = columns[-1] and next((one for one in block.owners() if one.style.get("columns", "auto") != "auto"), None)
    if not holder:
        return [pieces]
    gap = length(holder.style["column-gap"].replace("normal", holder.style["font-size"]))
    pitch = (block.box.width + gap) / (columns[-1] + 1)
    top = block.box.y + (length(block.style["line-height"]) or boxes[0].height) / 2 - boxes[0].height / 2
    rise = top - boxes[columns.index(1)].y
    numbers = iter(columns)
    for piece in (one for one in pieces if one.kind == "text"):
        piece.node.fragments = tuple(
            Fragment(box._replace(x=box.x + at * pitch, y=box.y + rise * bool(at)), text)
            for (box, text), at in zip(piece.node.fragments, numbers)
        )
    return list(_split(pieces, lambda box: int((box.x + box.width / 2 - block.box.x) // pitch)).values())


def _split(pieces: list[InlinePiece], place: Callable[[Box], int]) -> dict[int, list[InlinePiece]]:
    """`place` gives the number of the part that a box belongs to."""
    parts: dict[int, list[InlinePiece]] = defaultdict(list)
    at = 0
    for piece in pieces:
        node = piece.node
        if piece.kind != "text":
            parts[max(place(node.box), at)].append(piece)
            continue
        for at, group in itertools.groupby(node.fragments, key=lambda fragment: place(fragment.box)):
            fragments = tuple(group)
            words = " ".join(fragment.text for fragment in fragments)
            words += " " * (fragments[-1] is node.fragments[-1] and node.text[-1:].isspace())
            parts[at].append(InlinePiece("text", dataclasses.replace(node, fragments=fragments, text=words)))
    return parts
