"""Turns the measured layers into auto layout that resizes as the CSS meant, and that Figma lays out the same."""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple

from figloop.design.collector import collector_paused
from figloop.design.infer import Hint, infer_layout
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, content_size, flow_of, wrapped_lines
from figloop.design.model import Design, Font, Layer, Layout, Sides
from figloop.web.capture.lengths import VARIABLE_GAP, computed_fields, declared_by_layer
from figloop.web.capture.lists import join_lists
from figloop.web.capture.merging import merge_frames
from figloop.web.capture.names import name_by_content
from figloop.web.capture.result import Capture, Length, Origin
from figloop.web.capture.shapes import unframe_shapes
from figloop.web.capture.spare_room import frame_room, free_room, has_room, note_room
from figloop.web.capture.stacking import raise_fixed
from figloop.web.capture.text import with_fonts
from figloop.web.capture.wrappers import drop_wrappers

_SLACK = 1.1  # px that inference may move a layer, to save a frame
_DRIFT = 1.2  # px that a row's last layer may move before the gap makes up for it


class _Sizing(NamedTuple):
    """What the CSS says of a layer's size."""

    across: str = ""
    down: str = ""
    max_width: float | None = None
    min_height: float | None = None
    is_absolute: bool = False


_UNKNOWN = _Sizing()


@collector_paused()
def arrange(capture: Capture) -> None:
    """Replaces `capture.design`. The frames that are added have no origin."""
    root, origins = capture.design.root, capture.origins
    join_lists(root, origins)
    note_room(root, origins)
    drop_wrappers(root, origins)
    unframe_shapes(capture)
    roomy = frame_room(root, origins)
    intended = {layer.id: _take_sizing(layer) for layer in root.walk()}
    root = infer_layout(
        root, {layer.id: _hint(layer, intended, origins[layer.id]) for layer in root.walk()}, slack=_SLACK
    )
    for layer in reversed(list(root.walk())):
        if layer.text:
            _hold_height(layer)
        if layer.layout:
            _keep_min_height(layer, intended.get(layer.id, _UNKNOWN))
            flow = {child: intended.get(child.id, _UNKNOWN) for child in flow_of(layer)}
            _stretch(layer, flow, roomy)
            for child, sizing in flow.items():
                if sizing.max_width:
                    _apply_max_width(child, layer, sizing.max_width, origins.get(layer.id))
    free_room(root, origins, roomy)
    declared = declared_by_layer(root, origins)
    merge_frames(root, origins, declared)
    excess: dict[Layer, float] = {}
    for layer in reversed(list(root.walk())):
        layer.layout = layer.layout and _with_plain_lengths(layer, layer.layout)
        raise_fixed(capture, layer)
        excess[layer] = _absorb_rounding(layer, excess, declared[layer])
        capture.computed[layer.id] = computed_fields(layer, declared[layer])
    name_by_content(root)
    capture.design = Design([root])


def _take_sizing(layer: Layer) -> _Sizing:
    """Leaves the layer with its measured size alone, since the measured boxes decide the layout."""
    sizing = _Sizing(layer.sizing_x, layer.sizing_y, layer.max_width, layer.min_height, layer.is_absolute)
    layer.max_width, layer.min_height, layer.is_absolute = None, None, False
    if not layer.text:
        layer.sizing_x = layer.sizing_y = "FIXED"
    elif layer.sizing_x == "FILL":
        layer.sizing_x = "FIXED"
    return sizing


def _hint(layer: Layer, intended: dict[str, _Sizing], origin: Origin) -> Hint:
    """A layer that a limit holds at its size counts as fixed, so that the room around it does not become padding."""
    sizing = intended[layer.id]
    across = "FIXED" if _is_at(layer.width, sizing.max_width) else sizing.across
    down = "FIXED" if _is_at(layer.height, sizing.min_height) else sizing.down
    direction, flow = origin.direction, [child for child in layer.children if not intended[child.id].is_absolute]
    has_several_lines = flow and max(child.y for child in flow) >= min(child.y + child.height for child in flow)
    if origin.wraps and has_several_lines:
        direction = "GRID" if all(intended[child.id].across == "FILL" for child in flow) else "VERTICAL"
    elif direction == "GRID" and flow and max(one.width for one in flow) - min(one.width for one in flow) > 1:
        direction = None  # unequal columns keep their places as rows, and would not if they wrapped
    margins = (origin.margin.left, origin.margin.right)
    return Hint(direction, origin.wraps, across, down, sizing.is_absolute, origin.justify, origin.align, margins)


def _is_at(size: float, limit: float | None) -> bool:
    return limit is not None and abs(size - limit) < 0.5


def _keep_min_height(frame: Layer, sizing: _Sizing) -> None:
    is_held = _is_at(frame.height, sizing.min_height) and frame.sizing_y == "FIXED"
    if is_held and content_size(frame, Y_AXIS) <= frame.height + 0.5:
        frame.sizing_y, frame.min_height = "HUG", frame.height


def _hold_height(layer: Layer) -> None:
    """Figma gives each line whole pixels. So that the fractions do not add up down the page, they are kept as room."""
    text = layer.text
    if not text or text.auto_resize == "NONE" or abs(text.font.line_height - round(text.font.line_height)) < 0.02:
        return

    def floored(font: Font) -> Font:
        height = math.floor(font.line_height) if font.line_height % 1 >= 0.5 else font.line_height
        return font._replace(line_height=height, line_height_px=height)

    if layer.in_flow:
        layer.text = with_fonts(text, floored)
        layer.min_height = round(layer.height, 2)


def _stretch(frame: Layer, flow: dict[Layer, _Sizing], roomy: set[str]) -> None:
    """The children that CSS stretches across the frame fill it. If the frame hugs, the fullest one gives its size."""
    if not frame.layout or frame.layout.wraps:
        return
    if frame.layout.mode == "GRID":
        for _, cells in itertools.groupby(flow, lambda child: round(child.y)):
            row = list(cells)
            _stretch_line(frame, {child: flow[child] for child in row}, Y_AXIS, max(one.height for one in row), roomy)
    else:
        axis = Y_AXIS if X_AXIS.is_main(frame) else X_AXIS
        _stretch_line(frame, flow, axis, axis.size(frame) - axis.insets(frame), roomy)


def _stretch_line(frame: Layer, flow: dict[Layer, _Sizing], axis: Axis, inner: float, roomy: set[str]) -> None:
    full = [child for child in flow if abs(axis.size(child) - inner) < 0.1 and child.transform.is_upright]
    intended = {child: (flow[child].across if axis is X_AXIS else flow[child].down) == "FILL" for child in full}

    def emptiness(one: Layer) -> tuple[bool, bool, bool, bool, float]:
        is_roomy = axis is Y_AXIS and has_room(one, roomy)
        return intended[one], axis.sizing(one) != "HUG", is_roomy, one.min_height is not None, axis.padding(one)

    full.sort(key=emptiness)
    if axis is Y_AXIS and frame.sizing_y == "HUG" and any(intended[child] and _scrolls(child) for child in full):
        frame.sizing_y, frame.min_height = "FIXED", None  # or it would grow to what the child cuts off
    hugs = axis.sizing(frame) == "HUG" or (frame.layout is not None and frame.layout.mode == "GRID")
    for child in full[hugs:]:
        if intended[child] and axis is X_AXIS:
            child.sizing_x = "FILL"
        elif intended[child] and not child.text:
            child.sizing_y, child.min_height = "FILL", None


def _scrolls(layer: Layer) -> bool:
    """Whether the layer, or one that fills it, cuts off content below."""
    if layer.clips and layer.layout and content_size(layer, Y_AXIS) > layer.height + 1:
        return True
    return any(child.sizing_y == "FILL" and _scrolls(child) for child in layer.children)


def _apply_max_width(child: Layer, frame: Layer, max_width: float, origin: Origin | None) -> None:
    """A child with a max-width fills its frame up to that width."""
    layout, is_alone = frame.layout, len(flow_of(frame)) == 1
    if not layout or frame.sizing_x == "HUG" or layout.mode == "GRID" or layout.wraps:
        return
    if child.sizing_x == "FILL":
        child.max_width = max_width
    if _is_at(child.width, max_width) and (is_alone or layout.mode == "VERTICAL") and child.transform.is_upright:
        if is_alone and abs(2 * child.x + child.width - frame.width) < 1:
            side = min(child.x, origin.padding.left if origin else 0)
            centring = {"align" if layout.mode == "VERTICAL" else "justify": "CENTER"}
            frame.layout = layout._replace(padding=layout.padding._replace(left=side, right=side), **centring)  # type: ignore[arg-type]
        if frame.width - X_AXIS.insets(frame) >= child.width - 0.1:
            child.sizing_x, child.max_width = "FILL", child.width


def _with_plain_lengths(frame: Layer, layout: Layout) -> Layout:
    """The padding without the border, as in CSS, and lengths without the noise of measuring."""

    def plain(length: float) -> float:
        return round(length) if abs(length - round(length)) < 0.04 else round(length, 2)

    inner = [max(side - border, 0) for side, border in zip(layout.padding, frame.stroke_weights)]
    has_room = sum(inner) + sum(frame.stroke_weights) < sum(layout.padding) + 0.04
    if frame.strokes and frame.stroke_align == "INSIDE" and has_room:
        layout = layout._replace(includes_strokes=True, padding=Sides(*inner))
    if layout.wraps:  # a line that fits exactly must go on fitting
        return layout
    return layout._replace(padding=Sides(*map(plain, layout.padding)), gap=plain(layout.gap))


def _absorb_rounding(layer: Layer, excess: dict[Layer, float], declared: set[Length]) -> float:
    """Figma rounds the width of hugging text up. Returns by how much the layer will be wider than it was measured."""
    if layer.text:
        return math.ceil(layer.width - 0.01) - layer.width if layer.sizing_x == "HUG" else 0
    flow, layout = flow_of(layer), layer.layout
    if not layout or not flow or layout.mode == "GRID":
        return 0
    extra = [excess[child] for child in flow]
    total = sum(extra) if layout.mode == "HORIZONTAL" else max(extra)
    drifts = layout.mode == "HORIZONTAL" and total - extra[-1] > _DRIFT and layout.justify != "SPACE_BETWEEN"
    if layout.wraps:
        _keep_lines(layer, layout, excess)
    elif drifts and (VARIABLE_GAP, layout.gap) not in declared:  # any other value could not be bound
        layer.layout, total = layout._replace(gap=round(layout.gap - total / len(flow), 2)), total / len(flow)
    return total if layer.sizing_x == "HUG" else 0


def _keep_lines(frame: Layer, layout: Layout, excess: dict[Layer, float]) -> None:
    """Narrows the gap of a wrapping row by as much as its fullest line needs to go on fitting."""
    lines = wrapped_lines(flow_of(frame))
    room = frame.width - X_AXIS.insets(frame)
    widest = (
        (room - sum(one.width + excess[one] for one in line)) / (len(line) - 1) for line in lines if len(line) > 1
    )
    gap = min(widest, default=layout.gap)
    if gap < layout.gap - 0.01:
        frame.layout = layout._replace(gap=math.floor(gap * 100) / 100)
