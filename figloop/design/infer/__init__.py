"""Layout inference: turns placed boxes into auto layout that keeps every box in place.

Each container goes through these steps, outermost first:

1. `regrouping` finds the blocks that it holds, and `stacking` decides what lies on what, and what stays absolute.
   `steps` takes out markers on a line, which have a layout of their own.
2. `cuts` divides the rest into rows and columns.
3. `spacing` finds gaps, padding, alignment and sizing, and checks the result. It uses `alignment`, `sidebars`,
   `grouping` and `columns`.
4. `order` restores the paint order. Where it cannot, the layers in the way go absolute and the steps run again.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from types import MappingProxyType

from figloop.design.collector import collector_paused
from figloop.design.geometry import Box, contains
from figloop.design.infer.blocks import ADDED, PATHS, Block, Hint, NoLayout, Survey, copied, overlaps
from figloop.design.infer.order import keep_paint_order, reaching_pairs
from figloop.design.infer.regrouping import members
from figloop.design.infer.spacing import settle
from figloop.design.infer.stacking import build, is_progress
from figloop.design.model import FRAME_TYPES, MAIN_TYPES, MAX_DEPTH, Layer
from figloop.design.overlaps import shadow_boxes
from figloop.design.queries import LARGEST_ICON
from figloop.design.text_metrics import likely_width, line_height

__all__ = ["Hint", "infer_layout", "is_added", "left_absolute"]

_SLACK = 0.75  # px that a layer may move in all, which leaves room for rounding below one pixel
_ATTEMPTS = 8
_ADDED_LEVELS = 30  # of nesting, kept free for the frames that one container may need


@collector_paused()
def infer_layout(
    root: Layer,
    hints: Mapping[str, Hint] = MappingProxyType({}),
    *,
    inside_instances: bool = False,
    keep_layers: bool = False,
    slack: float = _SLACK,
) -> Layer:
    """A copy of the tree in which hand-placed containers have auto layout. `hints` are by layer id.

    `keep_layers` is for converting a file in place: every layer stays, and no grid is made.
    `slack` is how many pixels a layer may move for the sake of an even gap or a shared alignment.
    """
    survey = Survey(root, hints, keep_layers)
    result = copied(root)
    pending = [(result, slack, 0, False)]
    while pending:
        layer, slack, depth, is_closed = pending.pop()
        is_closed = is_closed or layer.type == "BOOLEAN_OPERATION" or not layer.visible
        is_closed = is_closed or (layer.type == "INSTANCE" and not inside_instances)
        is_closed = is_closed or (keep_layers and _is_out_of_reach(layer, layer is result))
        placed = None
        if not is_closed and not layer.layout and layer.visible_children:
            if _is_drawing(layer, survey) and not (keep_layers and layer is result):
                is_closed = True
            elif depth + survey.levels[layer.id] < MAX_DEPTH - _ADDED_LEVELS:
                placed = _convert(layer, survey, slack, layer is result)
        if placed is None:
            if layer.type == "GROUP" and len(layer.children) > 1 and layer.id not in survey.filling:
                layer.sizing_x = "FIXED"  # Filling would scale what it holds.
            if layer.type == "GROUP" and layer.id not in survey.filling_down:
                layer.sizing_y = "FIXED"
            layer.children = [copied(child) for child in layer.children]
            placed = [(child, slack) for child in layer.children]
        depths = _link(layer, {child for child, _ in placed})
        pending += [(child, left, depth + depths[child], is_closed) for child, left in placed if child.children]
    _name_added(result)
    return result


def is_added(layer: Layer) -> bool:
    """Whether inference made this frame."""
    return ADDED in layer.id


def left_absolute(root: Layer) -> list[Layer]:
    """The visible layers that are taken out of a flow, without their descendants."""
    found, pending = [], root.visible_children[::-1]
    while pending:
        layer = pending.pop()
        if layer.is_absolute:
            found.append(layer)
        else:
            pending += layer.visible_children[::-1]
    return found


def _is_out_of_reach(layer: Layer, is_root: bool) -> bool:
    """A change to a main component would move its resized instances. A turned group has no coordinates of its own."""
    is_main = layer.type in MAIN_TYPES and not is_root
    return is_main or (layer.type == "GROUP" and not layer.transform.is_upright)


def _is_drawing(layer: Layer, survey: Survey) -> bool:
    if survey.texts[layer.id] or layer.id in survey.hints or layer.type not in ("GROUP", *FRAME_TYPES):
        return False
    shown = layer.visible_children
    if max(layer.width, layer.height) <= LARGEST_ICON or any(child.type in PATHS or child.mask for child in shown):
        return True
    return layer.type == "GROUP" and any(child.type == "GROUP" for child in shown)


def _convert(layer: Layer, survey: Survey, slack: float, is_root: bool) -> list[tuple[Layer, float]] | None:
    """Gives the layer auto layout if it can. Returns the layers that were placed, with the slack left for each."""
    if layer.type not in ("GROUP", *FRAME_TYPES) or layer.type == "COMPONENT_SET":
        return None
    if survey.keep_layers and not is_root and is_progress(layer, layer.visible_children):
        layer.children = [copied(child) for child in layer.children]
        for bar in layer.children:
            bar.constraint_x = "SCALE" if bar.constraint_x == "MIN" else bar.constraint_x
        return [(bar, slack) for bar in layer.children]
    pinned: set[int] = set()
    for _ in range(_ATTEMPTS):
        root = survey.block(layer)
        root.box = Box(0, 0, layer.width, layer.height)
        root.elastic = root.elastic or layer.sizing_x == "FILL"
        root.is_tile = root.is_tile or (is_root and root.elastic)
        try:
            placed = _arrange(root, survey, slack, pinned)
        except NoLayout as failure:
            if pinned >= {block.z for block in failure.culprits}:
                return None
            pinned.update(block.z for block in failure.culprits)
            continue
        hidden = [copied(child) for child in layer.children if not child.visible]
        for child in hidden:
            child.is_absolute = root.layer.layout is not None
        root.layer.children = _with_hidden(root.layer, hidden, layer.children)
        root.layer.type = "FRAME" if layer.type == "GROUP" else layer.type
        layer.__dict__.update(root.layer.__dict__)
        return placed + [(child, slack) for child in hidden]
    return None


def _with_hidden(frame: Layer, hidden: list[Layer], old: list[Layer]) -> list[Layer]:
    """Puts each hidden layer back just above the layers that were under it, so that fixed layers stay on top."""
    if not hidden:
        return frame.children
    heights = {inner.id: height for height, child in enumerate(old) for inner in child.walk()}
    is_reversed = bool(frame.layout and frame.layout.first_on_top)
    pending, stacked = hidden[:], []
    for child in frame.children if is_reversed else frame.children[::-1]:
        lowest = min(heights.get(inner.id, len(old)) for inner in child.walk())
        while pending and heights[pending[-1].id] > lowest:
            stacked.append(pending.pop())
        stacked.append(child)
    stacked += pending[::-1]
    return stacked if is_reversed else stacked[::-1]


def _arrange(root: Block, survey: Survey, slack: float, pinned: set[int]) -> list[tuple[Layer, float]]:
    # Figma's fixed children are always a frame's last ones, so a frame that has some cannot reverse its paint order.
    is_for_figma = survey.keep_layers or bool(survey.hints)  # a conversion or an import, and not code
    has_fixed = is_for_figma and any(child.scroll_behavior == "FIXED" for child in root.layer.children)
    blocks = members(root.layer, survey)
    pairs = overlaps(blocks)
    for block in blocks:
        if block.layer.sizing_x == "FILL":
            block.layer.sizing_x = "FIXED"
        if block.layer.sizing_y == "FILL":
            block.layer.sizing_y = "FIXED"
    ordered = reaching_pairs(blocks, survey, False) if any(one.layer.id in survey.reach for one in blocks) else pairs
    if blocks[0].layer.mask:
        ordered = ordered + [(blocks[0], block) for block in blocks[1:]]
    has_shadows = any(any(shadow_boxes(block.layer)) for block in blocks)
    shadowed = reaching_pairs(blocks, survey, True) if has_shadows else []
    build(root, blocks, pairs, pinned, survey.keep_layers)
    if not root.flow or _is_pointless(root, survey):
        raise NoLayout
    placed = list(settle(root, slack, grids=not survey.keep_layers))
    keep_paint_order(root, ordered, shadowed, can_reverse=not has_fixed)
    for block, _ in placed:
        if not block.layer.is_absolute and block.hint.sizing_y != "FIXED":
            _let_text_grow(block.layer)
    return [(block.layer, left) for block, left in placed]


def _is_pointless(root: Block, survey: Survey) -> bool:
    """Whether a layout would only hold one layer still, with nothing to push and nothing to stretch."""
    only = root.flow[0]
    if len(root.flow) > 1 or only.flow or root.layer.id in survey.hints:
        return False
    if not root.over:
        return survey.keep_layers and root.layer.type == "GROUP"
    return not root.texts or (survey.keep_layers and not only.layer.text and contains(only.box, root.box))


def _let_text_grow(layer: Layer) -> None:
    """A text box of fixed height takes the height of its lines, if its words surely fit in it now."""
    text = layer.text
    if not text or layer.type != "TEXT" or text.auto_resize != "NONE" or text.truncates or text.missing_font:
        return
    pitch = max(map(line_height, text.fonts))
    paragraphs = len((text.characters + " ").splitlines())
    lines = paragraphs * math.ceil((likely_width(text) + 1) / (max(layer.width, 1) * 0.85))
    most = lines * pitch + (paragraphs - 1) * text.paragraph_spacing
    is_exact = lines == 1 and abs(layer.height - pitch) <= 0.01
    if text.leading_trim != "NONE" or most > layer.height + 0.01 or not (is_exact or text.vertical_align == "TOP"):
        return
    if not is_exact:
        layer.min_height = layer.height
    layer.text, layer.sizing_y = text._replace(auto_resize="HEIGHT"), "HUG"


def _link(container: Layer, placed: set[Layer]) -> dict[Layer, int]:
    """Sets the parent and page position of each layer down to the placed ones. Returns how deep each lies."""
    depths, frames = {container: 0}, [container]
    for frame in frames:
        for index, child in enumerate(frame.children):
            depths[child] = depths[frame] + 1
            child.parent = frame
            if frame.layout and not frame.omitted:
                child.index = index
            if child not in placed:
                frames.append(child)
            if child.id == ADDED:
                child.absolute = frame.absolute.times(child.transform)
                child.box = child.absolute.bounds(child.width, child.height)
    return depths


def _name_added(root: Layer) -> None:
    """Gives each added frame an id that follows from its first layer, so that it is the same on every run."""
    counts: Counter[str] = Counter()
    for layer in reversed(list(root.walk())):
        if layer.id == ADDED:
            first = layer.children[0].id.partition(ADDED)[0]
            counts[first] += 1
            layer.id = f"{first}{ADDED}{counts[first]}"
