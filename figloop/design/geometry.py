"""Boxes and affine transforms. The y axis points down."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.centre_x, self.centre_y

    @property
    def centre_x(self) -> float:
        return self.x + self.width / 2

    @property
    def centre_y(self) -> float:
        return self.y + self.height / 2


class Matrix(NamedTuple):
    """In the order of CSS's matrix(): a point goes to (a x + c y + e, b x + d y + f)."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @staticmethod
    def from_rows(rows: Sequence[Sequence[float]]) -> Matrix:
        """From Figma's two rows of three."""
        (a, c, e), (b, d, f) = rows[:2]
        return Matrix(*(float(entry or 0) for entry in (a, b, c, d, e, f)))

    @staticmethod
    def turn(degrees: float) -> Matrix:
        """Counter-clockwise, as in Figma."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return Matrix(cos, -sin, sin, cos)

    def rows(self) -> list[list[float]]:
        return [[self.a, self.c, self.e], [self.b, self.d, self.f]]

    def apply(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def times(self, inner: Matrix) -> Matrix:
        """The transform that applies `inner` first."""
        a, b, c, d, _, _ = self
        return Matrix(
            a * inner.a + c * inner.b,
            b * inner.a + d * inner.b,
            a * inner.c + c * inner.d,
            b * inner.c + d * inner.d,
            *self.apply(inner.e, inner.f),
        )

    def inverse(self) -> Matrix:
        """The identity, for a transform that collapses the plane."""
        a, b, c, d, e, f = self
        det = a * d - b * c
        if abs(det) < 1e-12:
            return IDENTITY
        return Matrix(d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)

    def bounds(self, width: float, height: float) -> Box:
        """The upright box around a transformed rectangle."""
        a, b, c, d, e, f = self
        left = e + min(a * width, 0) + min(c * height, 0)
        top = f + min(b * width, 0) + min(d * height, 0)
        return Box(left, top, abs(a * width) + abs(c * height), abs(b * width) + abs(d * height))

    @property
    def is_upright(self) -> bool:
        """Whether the transform is only a translation."""
        return abs(self.a - 1) + abs(self.b) + abs(self.c) + abs(self.d - 1) < 1e-5

    @property
    def rotation(self) -> float:
        """Degrees counter-clockwise, as Figma shows them."""
        return math.degrees(math.atan2(-self.b, self.a))

    @property
    def is_mirrored(self) -> bool:
        return self.a * self.d < self.b * self.c


IDENTITY = Matrix()


def transformed(box: Box, transform: Matrix) -> Box:
    return transform.times(Matrix(e=box.x, f=box.y)).bounds(box.width, box.height)


def overlap_size(a: Box, b: Box) -> tuple[float, float]:
    """The width and height that two boxes have in common; negative where they are apart."""
    return min(a.right, b.right) - max(a.x, b.x), min(a.bottom, b.bottom) - max(a.y, b.y)


def intersection(a: Box, b: Box) -> Box:
    return Box(max(a.x, b.x), max(a.y, b.y), *overlap_size(a, b))


def uncut(box: Box, windows: Iterable[Box], *, may_scroll: bool = False) -> Box:
    """The part of the box that no window cuts off. With `may_scroll`, a window that hides all of it is passed over."""
    for window in windows:
        part = intersection(box, window)
        box = box if may_scroll and min(part.width, part.height) <= 0 else part
    return box


def contains(outer: Box, inner: Box, margin: float = 1) -> bool:
    """`inner` may stick out by `margin` on each side."""
    return max(outer.x - inner.x, outer.y - inner.y, inner.right - outer.right, inner.bottom - outer.bottom) <= margin


def grown(box: Box, reach: float) -> Box:
    return Box(box.x - reach, box.y - reach, box.width + 2 * reach, box.height + 2 * reach)


def fitted_radii(radii: Sequence[float], width: float, height: float) -> list[float]:
    """Corner radii, clockwise from the top left, scaled down together until no two overlap on a side, as in CSS."""
    sides = zip(radii, [*radii[1:], radii[0]], (width, height) * 2)
    scale = min([1.0, *(side / (one + other) for one, other, side in sides if one + other)])
    return [radius * scale for radius in radii]


def share_before(align: str) -> float:
    """The share of the spare room that lies before content with this alignment, in auto layout or in a text box."""
    return 0.5 if align == "CENTER" else 1.0 if align in ("MAX", "RIGHT", "BOTTOM") else 0.0


def union(boxes: list[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)


# Where a gradient's three handles lie in the space that Figma's gradientTransform maps a layer into.
_LINEAR_HANDLES = ((0.0, 0.5), (1.0, 0.5), (0.0, 1.0))
RADIAL_HANDLES = ((0.5, 0.5), (1.0, 0.5), (0.5, 1.0))


def gradient_handles(kind: str, transform: Matrix) -> tuple[Point, ...]:
    back = transform.inverse()
    return tuple(back.apply(*point) for point in (_LINEAR_HANDLES if kind == "GRADIENT_LINEAR" else RADIAL_HANDLES))


def gradient_transform(kind: str, handles: Sequence[Point]) -> Matrix:
    def frame(points: Sequence[Point]) -> Matrix:
        (x0, y0), (x1, y1), (x2, y2) = points
        return Matrix(x1 - x0, y1 - y0, x2 - x0, y2 - y0, x0, y0)

    return frame(_LINEAR_HANDLES if kind == "GRADIENT_LINEAR" else RADIAL_HANDLES).times(frame(handles).inverse())
