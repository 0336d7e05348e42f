"""One way in which the page departs from the design."""

from __future__ import annotations

import math
from typing import NamedTuple

from figloop.compare.marks import Mark
from figloop.design.geometry import Box
from figloop.design.model import SIDES

X, Y = 0, 1
TOLERANCE = 2.05  # px; borders, rounding and the measuring of text account for this much

_NAMES = """missing extra text text-transform lines font-family font-size font-weight font-style line-height
letter-spacing text-align text-decoration color background shadow blur opacity thickness border border-color
border-width border-style border-radius width height padding gap row-gap space-above space-before x y align-items
justify-content order direction items-per-row z-index overflow"""
PROPERTIES = (
    *_NAMES.split(),
    *(f"{name}-{side}" for name in ("padding", "margin") for side in SIDES),
    *(f"border-{side}{part}" for side in SIDES for part in ("", "-color", "-width")),
)


class Difference(NamedTuple):
    mark: Mark  # of the design; for extra content, what holds it
    property: str
    design: str
    page: str
    strength: float = 1  # how much it shows, for the mark's size
    variable: str | None = None  # its id
    element: Mark | None = None  # of the page, unless it is the mark's partner
    axes: tuple[int, ...] = ()  # along which it may move or resize other things

    def weight(self) -> float:
        box = (self.element if self.element and self.property == "extra" else self.mark).box
        return self.strength * min(math.sqrt(max(box.width, 2) * max(box.height, 2)), 200)


def interval(box: Box, axis: int) -> tuple[float, float]:
    return box[axis], box[axis] + box[axis + 2]
