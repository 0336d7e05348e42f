"""Boxes: how they meet, and which of many lie at a place."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from figloop.design.geometry import Box

TOLERANCE = 1.0  # px; less is rounding, and nobody sees it
MAX_NEIGHBOURS = 40  # keeps a pile of thousands of layers from taking quadratic time
_LEAF_SIZE = 8


def straddles(box: Box, other: Box, edge: float) -> bool:
    """Whether `box` is small and sits about half way across the edge of `other` whose y is `edge`."""
    return 0.3 <= (edge - box.y) / (box.height or 1) <= 0.7 and 4 * box.width * box.height <= other.width * other.height


class BoxIndex:
    """A tree of bounding boxes, so that thousands of siblings need not be compared in pairs."""

    def __init__(self, boxes: Sequence[Box], members: list[int] | None = None) -> None:
        members = list(range(len(boxes))) if members is None else members
        self._leaves: list[tuple[float, float, float, float, int]] = []
        self._halves: tuple[BoxIndex, ...] = ()
        if len(members) <= _LEAF_SIZE:
            self._leaves = [(boxes[at].x, boxes[at].y, boxes[at].right, boxes[at].bottom, at) for at in members]
            parts = [leaf[:4] for leaf in self._leaves] or [(0, 0, 0, 0)]
        else:
            sample = [boxes[at] for at in members[:: len(members) // _LEAF_SIZE]]
            axis = max((0, 1), key=lambda axis: max(box[axis] for box in sample) - min(box[axis] for box in sample))
            members.sort(key=lambda at: boxes[at][axis])
            middle = len(members) // 2
            self._halves = BoxIndex(boxes, members[:middle]), BoxIndex(boxes, members[middle:])
            parts = [half._edges for half in self._halves]
        lefts, tops, rights, bottoms = zip(*parts)
        self._edges: tuple[float, float, float, float] = min(lefts), min(tops), max(rights), max(bottoms)

    def neighbours(self, box: Box) -> Iterator[int]:
        return itertools.islice(self.meeting(box), MAX_NEIGHBOURS)

    def meeting(self, box: Box) -> Iterator[int]:
        """The positions of the boxes that reach into this one, in no order."""
        x, y, right, bottom = box.x, box.y, box.right, box.bottom
        pending = [self]
        while pending:
            part = pending.pop()
            x0, y0, x1, y1 = part._edges
            if x0 < right and x < x1 and y0 < bottom and y < y1:
                pending.extend(part._halves)
                for x0, y0, x1, y1, at in part._leaves:
                    if x0 < right and x < x1 and y0 < bottom and y < y1:
                        yield at
