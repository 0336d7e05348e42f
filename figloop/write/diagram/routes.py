"""Chooses the sides that arrows attach to, and moves boxes to the lanes where arrows have the clearest way.

Figma draws an elbowed line itself, so the sides are all that can be chosen. Each pair of sides implies a route,
which is traced on a lattice: cells lie at even points, and the gaps between them at odd ones. Sides are named as if the
ranks ran from left to right.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from figloop.write.diagram.lanes import GridBox

Point = tuple[int, int]

# What a route costs, in steps of the lattice.
_THROUGH_BOX = 1000
_ALONG_OTHER = 35  # for each step on an unrelated arrow, where the two cannot be told apart
_SHARED_LABEL = 8  # for each step that a labelled arrow shares with another from or to the same box
_CROSSING = 30
_BEND = 2
_SIDEWAYS = 1.5  # for an end that does not face along the ranks
_DETOUR_CLEARANCE = 20  # px that a line is trusted to keep from its own boxes
_WORK = 2_000_000  # steps traced while improving, which bounds the time
_TRIES_PER_BOX = 300
_TOLERANCE = 25  # the harm that the first moves may do; it falls to none
_SHIFTS = (-2, -1, -1, 0, 0, 1, 1, 2)  # from a box's own lane, or a neighbour's
_CORNERS = (("RIGHT", "TOP"), ("TOP", "LEFT"), ("RIGHT", "BOTTOM"), ("BOTTOM", "LEFT"))  # that a loop goes around


class Route(NamedTuple):
    sides: tuple[str, str]
    corners: list[Point]
    penalty: float = 0


@dataclass(eq=False)
class Arrow:
    source: GridBox
    target: GridBox
    wanted: tuple[str | None, str | None] = (None, None)  # sides that the markup gives
    has_label: bool = False
    sides: tuple[str, str] = ("AUTO", "AUTO")
    steps: tuple[tuple[Point, bool], ...] = ()  # each point, and whether the line is horizontal there
    penalty: float = 0


def route(root: GridBox, arrows: list[Arrow]) -> None:
    """Sets the arrows' sides, and changes the lanes of boxes."""
    lattice = _Lattice(root, [arrow for arrow in arrows if arrow.source is not arrow.target])
    lattice.improve()
    used = {(box, side) for arrow in arrows for box, side in zip((arrow.source, arrow.target), arrow.sides)}
    for loop in (arrow for arrow in arrows if arrow.source is arrow.target):
        loop.sides = min(_CORNERS, key=lambda sides: sum((loop.source, side) in used for side in sides))


class _Lattice:
    def __init__(self, root: GridBox, arrows: list[Arrow]) -> None:
        self._boxes = {_point(box): box for box in root.cells()}
        self._lines: dict[Point, dict[Arrow, bool]] = {}
        self._arrows: dict[GridBox, list[Arrow]] = {}
        self._work = 0
        for arrow in arrows:
            self._arrows.setdefault(arrow.source, []).append(arrow)
            self._arrows.setdefault(arrow.target, []).append(arrow)
        self._draw_best(arrows)
        self._work = 0

    def improve(self) -> None:
        """Simulated annealing, with a fixed seed."""
        chance, boxes = random.Random(0), list(self._arrows)
        tries = _TRIES_PER_BOX * len(boxes)
        for done in range(tries):
            progress = max(done / tries, self._work / _WORK)
            if progress >= 1:
                return
            box = chance.choice(boxes)
            arrow = chance.choice(self._arrows[box])
            lane = chance.choice((arrow.source, arrow.target)).lane + chance.choice(_SHIFTS)
            self._try_lane(box, lane, _TOLERANCE * max(0, 1 - 1.5 * progress) * chance.expovariate(1))

    def _try_lane(self, box: GridBox, lane: int, tolerance: float) -> None:
        """Swaps with the box that is there. Trying its own lane only routes its arrows again."""
        here, there = _point(box), (2 * box.rank, 2 * lane)
        other = self._boxes.get(there)
        if not self._may_enter(box, lane) or (other and other not in self._arrows):
            return
        moved = [*self._arrows[box], *(self._arrows[other] if other else ())]
        arrows = list(dict.fromkeys([*moved, *self._lines.get(here, ()), *self._lines.get(there, ())]))
        before = [(arrow, arrow.sides, arrow.steps, arrow.penalty) for arrow in arrows]
        saved = sum(map(self._erase, arrows))
        # Arrows that are clear already only get shorter, which keeps the markup's order where it does no harm.
        if saved - sum(len(arrow.steps) + arrow.penalty for arrow in arrows) < _CROSSING:
            tolerance = 0
        self._swap(here, there)
        cost = self._draw_best(arrows)
        if cost < saved + tolerance or (cost == saved and not other):
            return
        for arrow in arrows:
            self._erase(arrow)
        self._swap(here, there)
        for arrow, arrow.sides, arrow.steps, arrow.penalty in before:
            self._draw(arrow)

    def _may_enter(self, box: GridBox, lane: int) -> bool:
        """A box stays within its own group, and outside the groups beside it."""
        group = box.group
        if group is None or (group.group and not group.lane <= lane < group.lane + group.lanes):
            return False
        self._work += len(group.members) // 10
        return not any(
            other.members and 0 <= box.rank - other.rank < other.ranks and 0 <= lane - other.lane < other.lanes
            for other in group.members
        )

    def _swap(self, one: Point, other: Point) -> None:
        for point, box in [(other, self._boxes.pop(one, None)), (one, self._boxes.pop(other, None))]:
            if box:
                self._boxes[point], box.lane = box, point[1] // 2

    def _draw_best(self, arrows: list[Arrow]) -> float:
        """Short arrows choose first. Gives the cost that they add."""
        total = 0.0
        for arrow in sorted(arrows, key=_length):
            routes = list(self._routes(arrow))
            allowed = [each for each in routes if all(w in (None, side) for w, side in zip(arrow.wanted, each.sides))]
            best = float("inf")
            for each in allowed or routes:
                steps = tuple(_trace(each.corners))
                penalty = each.penalty + _BEND * (len(each.corners) - 2)
                cost = penalty + self._cost(arrow, steps, best - penalty)
                if cost < best:
                    best, arrow.sides, arrow.steps, arrow.penalty = cost, each.sides, steps, penalty
            self._draw(arrow)
            total += best
        return total

    def _draw(self, arrow: Arrow) -> None:
        for point, is_horizontal in arrow.steps:
            self._lines.setdefault(point, {})[arrow] = is_horizontal

    def _erase(self, arrow: Arrow) -> float:
        """Gives the cost that goes with it."""
        for point, _ in arrow.steps:
            del self._lines[point][arrow]
        return arrow.penalty + self._cost(arrow, arrow.steps, float("inf"))

    def _cost(self, arrow: Arrow, steps: tuple[tuple[Point, bool], ...], limit: float) -> float:
        """Stops counting at `limit`."""
        cost = float(len(steps))
        self._work += len(steps)
        for point, is_horizontal in steps:
            if cost >= limit:
                break
            if point in self._boxes:
                cost += _THROUGH_BOX
            others = self._lines.get(point)
            if others:
                self._work += len(others)
                for other, is_also_horizontal in others.items():
                    # Arrows may fork from one box, or merge into one.
                    if (other.source is arrow.source) == (other.target is arrow.target):
                        cost += _ALONG_OTHER if is_horizontal == is_also_horizontal else _CROSSING
                    elif arrow.has_label or other.has_label:
                        cost += _SHARED_LABEL
        return cost

    def _routes(self, arrow: Arrow) -> Iterator[Route]:
        start, end = (x0, y0), (x1, y1) = _point(arrow.source), _point(arrow.target)
        out, into = ("RIGHT", "LEFT") if x1 > x0 else ("LEFT", "RIGHT")
        leaving, arriving = ("BOTTOM", "TOP") if y1 > y0 else ("TOP", "BOTTOM")
        if y0 == y1:
            yield Route((out, into), [start, end])
        else:
            x = (x0 + x1) // 2
            # Figma turns half way. Between distant ranks of unequal width, that may be in a rank beside the middle.
            beside = [x + step for step in (-1, 1) if x % 2 and abs(x1 - x0) > 2]
            risks = sum((near, y) in self._boxes for near in beside for y in range(min(y0, y1), max(y0, y1) + 1, 2))
            yield Route((out, into), [start, (x, y0), (x, y1), end], _CROSSING * risks)
            yield Route((leaving, into), [start, (x0, y1), end], _SIDEWAYS + _BEND)
            yield Route((out, arriving), [start, (x1, y0), end], _SIDEWAYS + _BEND)
        if abs(y1 - y0) == 2:
            y = (y0 + y1) // 2
            yield Route((leaving, arriving), [start, (x0, y), (x1, y), end], 2 * _SIDEWAYS)
        for side, lane, step in (("BOTTOM", max(y0, y1), 1), ("TOP", min(y0, y1), -1)):
            # A detour keeps close to its own boxes, so a broader box in their lane is in its way.
            own = max(box.breadth for box in (arrow.source, arrow.target) if 2 * box.lane == lane)
            passed = (self._boxes.get((x, lane)) for x in range(min(x0, x1), max(x0, x1) + 1, 2))
            hits = sum(box.breadth > own + 2 * _DETOUR_CLEARANCE for box in passed if box)
            corners = [start, (x0, lane + step), (x1, lane + step), end]
            yield Route((side, side), corners, 2 * _SIDEWAYS + _THROUGH_BOX * hits)


def _point(box: GridBox) -> Point:
    return 2 * box.rank, 2 * box.lane


def _length(arrow: Arrow) -> int:
    return abs(arrow.source.rank - arrow.target.rank) + abs(arrow.source.lane - arrow.target.lane)


def _trace(corners: list[Point]) -> Iterator[tuple[Point, bool]]:
    """The points between the first corner and the last."""
    for (x0, y0), (x1, y1) in zip(corners, corners[1:]):
        last = (x1, y1) != corners[-1]
        if y0 == y1:
            step = 1 if x1 > x0 else -1
            yield from (((x, y0), True) for x in range(x0 + step, x1 + step * last, step))
        else:
            step = 1 if y1 > y0 else -1
            yield from (((x0, y), False) for y in range(y0 + step, y1 + step * last, step))
