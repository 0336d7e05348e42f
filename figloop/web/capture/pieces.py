"""The parts of a paragraph, and the lines that the browser broke it into."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from figloop.design.geometry import Box, union
from figloop.web.capture.dom import Node

SPACES = " \t\n\r\f"


class InlinePiece(NamedTuple):
    """A part of a paragraph: a "text" node, a "break", a "gap" from a margin or padding, or an inline "box"."""

    kind: str
    node: Node
    width: float = 0  # of a gap; of a box with its margins

    @property
    def has_words(self) -> bool:
        return self.kind == "text" and any(fragment.text.strip(SPACES) for fragment in self.node.fragments)


def lines_of(pieces: Sequence[InlinePiece]) -> list[Box]:
    """The ink of each line that has words, from the top."""
    boxes = [
        fragment.box
        for piece in pieces
        if piece.kind == "text"
        for fragment in piece.node.fragments
        if fragment.text.strip(SPACES)
    ]
    lines: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.centre_y):
        last = lines[-1][-1] if lines else None
        if last and box.centre_y - last.centre_y < 0.55 * max(box.height, last.height):
            lines[-1].append(box)
        else:
            lines.append([box])
    inks = []
    for line in lines:
        whole, main = union(line), max(line, key=lambda box: (round(box.height), box.width))
        inks.append(Box(whole.x, main.y, whole.width, main.height))
    return inks


def wraps(pieces: Sequence[InlinePiece]) -> bool:
    """Whether a line ends for lack of room."""
    stretches = (list(group) for _, group in itertools.groupby(pieces, key=lambda piece: piece.kind == "break"))
    return any(len(lines_of(stretch)) > 1 + sum(map(_kept_breaks, stretch)) for stretch in stretches)


def _kept_breaks(piece: InlinePiece) -> int:
    keeps = piece.kind == "text" and piece.node.style["white-space-collapse"] != "collapse"
    return len(re.findall(r"\n\s*", piece.node.text.strip())) if keeps else 0
