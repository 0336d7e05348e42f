"""The arithmetic of auto layout, written once for both axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from figloop.design.geometry import Box, share_before
from figloop.design.model import Layer, Layout
from figloop.design.text_metrics import likely_width, line_height


class Axis(NamedTuple):
    position: str
    dimension: str
    direction: str  # Figma's name for auto layout, or scrolling, along this axis
    sides: tuple[str, str]

    def size(self, item: Layer | Box) -> float:
        return item.width if self is X_AXIS else item.height

    def extent(self, layer: Layer) -> float:
        """The space that a layer takes in its parent. A rotated layer takes that of its bounding box."""
        return self.size(layer if layer.transform.is_upright else box_in_parent(layer))

    def sizing(self, layer: Layer) -> str:
        return layer.sizing_x if self is X_AXIS else layer.sizing_y

    def fills(self, layer: Layer) -> bool:
        return self.sizing(layer) == "FILL"

    def limits(self, layer: Layer) -> tuple[float | None, float | None]:
        return (layer.min_width, layer.max_width) if self is X_AXIS else (layer.min_height, layer.max_height)

    def constraint(self, layer: Layer) -> str:
        return layer.constraint_x if self is X_AXIS else layer.constraint_y

    def span(self, box: Box) -> tuple[float, float]:
        return (box.x, box.right) if self is X_AXIS else (box.y, box.bottom)

    def scrolls(self, frame: Layer) -> bool:
        return frame.overflow in (self.direction, "BOTH")

    def excess(self, box: Box, frame: Layer) -> tuple[float, float]:
        """How far a box, in the frame's coordinates, passes each edge. Nothing passes an edge that scrolls."""
        start, end = self.span(box)
        return (0, 0) if self.scrolls(frame) else (-start, end - self.size(frame))

    def is_main(self, frame: Layer) -> bool:
        """Whether the frame's auto layout runs along this axis."""
        return frame.layout is not None and frame.layout.mode == self.direction

    def padding(self, frame: Layer) -> float:
        return sum(getattr(frame.layout.padding, side) for side in self.sides) if frame.layout else 0

    def insets(self, frame: Layer) -> float:
        """The frame's padding, plus its strokes if its auto layout includes them. Only inside strokes take room."""
        has_border = frame.layout and frame.layout.includes_strokes and frame.strokes and frame.stroke_align == "INSIDE"
        return self.padding(frame) + sum(getattr(frame.stroke_weights, side) for side in self.sides if has_border)


X_AXIS = Axis("x", "width", "HORIZONTAL", ("left", "right"))
Y_AXIS = Axis("y", "height", "VERTICAL", ("top", "bottom"))
AXES = (X_AXIS, Y_AXIS)


def box_in_parent(layer: Layer) -> Box:
    return layer.transform.bounds(layer.width, layer.height)


def flow_of(frame: Layer) -> list[Layer]:
    """The visible children that the frame's auto layout places."""
    return [child for child in frame.children if child.visible and not child.is_absolute] if frame.layout else []


def wrapped_lines(flow: list[Layer]) -> list[list[Layer]]:
    """The children of a wrapping row or a grid, line by line, as their places show."""
    lines: list[list[Layer]] = []
    for child in flow:
        if not lines or child.x <= lines[-1][-1].x:
            lines.append([])
        lines[-1].append(child)
    return lines


def stacked_size(layout: Layout, sizes: Sequence[float]) -> float:
    """The length of children in one line, with their gaps. Spacing that is set to "auto" can shrink to nothing."""
    return sum(sizes) + (0 if layout.is_spread else layout.gap) * (len(sizes) - 1)


def content_size(layer: Layer, axis: Axis) -> float:
    """The size that the layer would take from its content alone. The size of text is an estimate."""
    size = 0.0
    if layer.text and layer.type == "TEXT":
        width = likely_width(layer.text)
        size = width if axis is X_AXIS else line_height(layer.text.font) * math.ceil(width / max(layer.width, 1))
    elif layer.layout:
        sizes = [contribution(child, axis) for child in flow_of(layer)]
        size = stacked_size(layer.layout, sizes) if sizes and _stacks(layer.layout, axis) else max(sizes, default=0)
        size += axis.insets(layer)
    least, most = axis.limits(layer)
    return max(least or 0, min(size, most or math.inf))


def contribution(child: Layer, axis: Axis) -> float:
    """What a child adds to its parent's content size. A child that fills has no size but that of its content."""
    return content_size(child, axis) if axis.fills(child) else axis.extent(child)


def is_spanned(frame: Layer, axis: Axis) -> bool:
    """Whether this is the frame's cross axis, and a child with a size of its own reaches from side to side."""
    if not frame.layout or _stacks(frame.layout, axis):
        return False
    inner = axis.size(frame) - axis.insets(frame)
    return any(not axis.fills(child) and axis.extent(child) > inner - 1 for child in flow_of(frame))


def _stacks(layout: Layout, axis: Axis) -> bool:
    """Whether children follow each other along the axis. A grid counts as a column."""
    return (layout.mode == "HORIZONTAL") == (axis is X_AXIS)


_ROUNDING = 0.01


def arranged(frame: Layer) -> list[Box]:
    """Where the frame's auto layout puts each child of its flow, given the sizes of those that do not fill.

    It covers what layout inference proposes: no baselines, limits or strokes, and grids of equal columns without spans.
    """
    layout, flow = frame.layout, flow_of(frame)
    if not layout or not flow:
        return []
    main, cross = (Y_AXIS, X_AXIS) if layout.mode == "VERTICAL" else (X_AXIS, Y_AXIS)
    room = main.size(frame) - main.padding(frame)
    lines = _lines(layout, flow, room)
    boxes, top = [], getattr(layout.padding, cross.sides[0])
    for line in lines:
        depth = max(map(cross.extent, line)) if len(lines) > 1 else cross.size(frame) - cross.padding(frame)
        for child, (start, length) in zip(line, _along(layout, line, main, room)):
            size = depth if cross.fills(child) else cross.extent(child)
            offset = top + (depth - size) * share_before(layout.align)
            boxes.append(Box(start, offset, length, size) if main is X_AXIS else Box(offset, start, size, length))
        top += depth + layout.cross_gap
    return boxes


def _lines(layout: Layout, flow: list[Layer], room: float) -> list[list[Layer]]:
    if layout.mode == "GRID":
        return [flow[start : start + len(layout.columns)] for start in range(0, len(flow), len(layout.columns))]
    if not layout.wraps:
        return [flow]
    lines: list[list[Layer]] = []
    used = math.inf
    for child in flow:
        used += layout.gap + X_AXIS.extent(child)
        if used > room + _ROUNDING:
            lines.append([])
            used = X_AXIS.extent(child)
        lines[-1].append(child)
    return lines


def _along(layout: Layout, line: list[Layer], axis: Axis, room: float) -> list[tuple[float, float]]:
    """The start and length of each child of one line."""
    start, gap = getattr(layout.padding, axis.sides[0]), layout.gap
    if layout.mode == "GRID":
        pitch = (room + gap) / len(layout.columns)
        return [(start + i * pitch, pitch - gap if axis.fills(one) else axis.extent(one)) for i, one in enumerate(line)]
    spare = room - stacked_size(layout, [0 if axis.fills(child) else axis.extent(child) for child in line])
    filling = sum(map(axis.fills, line))
    if layout.justify == "SPACE_BETWEEN":
        gap = 0 if filling else spare / max(len(line) - 1, 1)
    elif not filling:
        start += spare * share_before(layout.justify)
    spans = []
    for child in line:
        spans.append((start, spare / filling if axis.fills(child) else axis.extent(child)))
        start += spans[-1][1] + gap
    return spans
