"""Finds which of many boxes overlap, without comparing every pair."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from figloop.design.geometry import Box, grown, overlap_size, union
from figloop.design.model import Layer

MAX_NEIGHBOURS = 40  # keeps a pile of thousands of layers from taking quadratic time
_LEAF_SIZE = 8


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


def reach(layer: Layer) -> Box:
    """The layer's box, with what sticks out of it."""
    return layer.box if layer.clips or not layer.children else union([layer.box, *map(reach, layer.visible_children)])


def shadow_boxes(layer: Layer) -> Iterator[Box]:
    """Where the shadows of the layer, and of what it does not clip, are strong enough to see."""
    for effect in layer.effects:
        if effect.visible and effect.type == "DROP_SHADOW":
            box = grown(layer.box, max(effect.radius / 2 + effect.spread, 0))
            yield box._replace(x=box.x + effect.x, y=box.y + effect.y)
    for child in () if layer.clips else layer.visible_children:
        yield from shadow_boxes(child)


class SiblingOverlaps:
    """Boxes in document order. Two overlap if they share more than `tolerance` px in both directions."""

    def __init__(self, boxes: Sequence[Box], tolerance: float) -> None:
        self._boxes, self._tolerance, self._index = boxes, tolerance, BoxIndex(boxes)

    def before(self, position: int) -> list[int]:
        """The positions of the earlier boxes that this one overlaps, in no order."""
        box = self._boxes[position]
        earlier = (at for at in self._index.meeting(box) if at < position)
        return [at for at in earlier if min(overlap_size(box, self._boxes[at])) > self._tolerance]
