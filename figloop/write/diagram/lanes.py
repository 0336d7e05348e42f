"""Gives each box a first lane, so that no two overlap and every group of boxes has a rectangle to itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

_SPARE_LANES = 1  # on each side of a group, for its boxes to move into; a lane that stays empty takes no room


@dataclass(eq=False)
class GridBox:
    """One cell of the grid, or with `members` a group."""

    members: list[GridBox] = field(default_factory=list)
    group: GridBox | None = None
    rank: int = 0
    lane: int = 0
    ranks: int = 1  # how many it spans
    lanes: int = 1
    breadth: float = 0  # across the lanes, in px; 0 if unknown

    def descendants(self) -> Iterator[GridBox]:
        """Each group comes before its members."""
        for member in self.members:
            yield member
            yield from member.descendants()

    def cells(self) -> list[GridBox]:
        return [box for box in self.descendants() if not box.members] if self.members else [self]

    def lineage(self) -> list[GridBox]:
        return [*(self.group.lineage() if self.group else ()), self]


def assign_lanes(root: GridBox, edges: list[tuple[GridBox, GridBox]]) -> None:
    """The cells that `edges` join have their ranks. The other cells get theirs here."""
    neighbours: dict[GridBox, list[GridBox]] = {}
    for source, target in edges:
        # An edge between groups joins the two that are siblings.
        for one, other in zip(source.lineage(), target.lineage()):
            if one is not other:
                neighbours.setdefault(one, []).append(other)
                neighbours.setdefault(other, []).append(one)
                break
    _pack(root, neighbours, {box for edge in edges for box in edge})
    for box in root.descendants():
        box.lane += box.group.lane if box.group else 0


def _pack(group: GridBox, neighbours: dict[GridBox, list[GridBox]], joined: set[GridBox]) -> None:
    """Fills shelves in the order of a depth-first walk, so a chain stays in one lane and each branch gets a new one."""
    for member in group.members:
        if member.members:
            _pack(member, neighbours, joined)
    ranked = [member for member in group.members if member.members or member in joined]
    loose = [member for member in group.members if not member.members and member not in joined]
    group.rank = min(member.rank for member in ranked)
    group.ranks = max(member.rank + member.ranks for member in ranked) - group.rank
    for at, member in enumerate(loose):
        member.rank, member.lane = group.rank + at % group.ranks, at // group.ranks
    top = bottom = (loose[-1].lane + 1 if loose else 0) + _SPARE_LANES
    shelf: set[GridBox] = set()
    taken: set[int] = set()
    for member, previous in _depth_first(ranked, neighbours):
        span = range(member.rank, member.rank + member.ranks)
        if previous not in shelf or not taken.isdisjoint(span):
            top, shelf, taken = bottom, set(), set()
        member.lane, bottom = top, max(bottom, top + member.lanes)
        shelf.add(member)
        taken.update(span)
    group.lanes = bottom + _SPARE_LANES


def _depth_first(
    boxes: list[GridBox], neighbours: dict[GridBox, list[GridBox]]
) -> Iterator[tuple[GridBox, GridBox | None]]:
    """Each box, and the one that it was reached from. Near boxes of a higher rank come first."""
    seen: set[GridBox] = set()
    pending: list[tuple[GridBox, GridBox | None]] = [(box, None) for box in reversed(boxes)]
    while pending:
        box, previous = pending.pop()
        if box not in seen:
            seen.add(box)
            yield box, previous
            rank = box.rank
            ahead = sorted(neighbours.get(box, ()), key=lambda other: (other.rank < rank, abs(other.rank - rank)))
            pending.extend((other, box) for other in reversed(ahead))
