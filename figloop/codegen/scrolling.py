"""What scrolls, and the bars that stay in view meanwhile."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from figloop.codegen.layout import DOCKED, PINNED, WIDEST_KEPT, is_screen
from figloop.design.geometry import IDENTITY, contains
from figloop.design.infer import is_added
from figloop.design.infer.blocks import ADDED
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, content_size, flow_of
from figloop.design.model import FRAME_TYPES, Layer, Layout
from figloop.design.queries import holds_text

_SLIVER = 4  # px of a text that may be clipped without loss
_FOOT = 200  # px; farther up, the distance to the end of a long page says nothing about a place in the window
_LOWEST_PANE = 480  # px; a lower frame is a card, whose caption lies on its picture


def arrange_scrolling(root: Layer, given: Mapping[str, Layer], is_page: bool) -> None:
    """`given` has the layers as they were before inference. `is_page` if the root is all that the window shows."""
    for bar in [layer for layer in root.walk(hidden=False) if layer.scroll_behavior == "FIXED" and layer is not root]:
        home = _home_of(bar, root, given)
        if home is root or home.clips or home.overflow != "NONE":
            _lift_bar(bar, home)
            bar.scroll_behavior = PINNED if home is root and is_page else "FIXED"
    # A bar at the top is read first.
    root.children.sort(key=lambda child: not (child.scroll_behavior == PINNED and child.constraint_y == "MIN"))
    for layer in list(root.walk(hidden=False)):
        if layer.clips and layer.overflow == "NONE":
            _scroll_to_clipped_text(layer)
        _dock_bottom_bar(layer)
    for layer in list(root.walk(hidden=False)):
        if layer.overflow != "NONE":
            _scroll_beneath_bars(layer)


def _home_of(bar: Layer, root: Layer, given: Mapping[str, Layer]) -> Layer:
    """The frame in which Figma holds the bar still. One that covers the whole root stands for the root."""
    frames = (outer for outer in bar.ancestors() if outer.id in given and given[outer.id].type in FRAME_TYPES)
    home = next((outer for outer in frames if any(above is root for above in outer.ancestors())), root)
    return root if contains(home.box, root.box) else home


def _lift_bar(bar: Layer, home: Layer) -> None:
    """Makes the bar a direct child of `home`, held by the bottom if near it. An empty box keeps its room."""
    if bar.in_flow and bar.parent:
        room = _box_like(bar, "Spacer")
        room.sizing_x, room.cell = "FILL" if bar.sizing_x == "FILL" else "FIXED", bar.cell
        bar.parent.children.insert(bar.parent.children.index(bar), room)
        bar.cell = None
    _move_into(home, bar)
    bar.is_absolute = home.layout is not None
    room_below = home.box.bottom - bar.box.bottom
    if _spans_height(bar, home):
        bar.constraint_y, bar.sizing_y = "STRETCH", "FIXED"
        _scroll_in_a_low_window(bar, home.box.y + _LOWEST_PANE)
    elif -1 < room_below < _FOOT and bar.box.y - home.box.y > max(room_below, 0):
        bar.constraint_y = "MAX"
    elif bar.constraint_y == "SCALE":
        bar.constraint_y = "MIN"
    if abs(bar.width - home.width) < 1:
        bar.constraint_x = "STRETCH"


def _spans_height(bar: Layer, home: Layer) -> bool:
    """Whether the bar runs from head to foot, as a sidebar does. At its drawn height, one end would be out of reach."""
    is_near_both_ends = bar.box.y - home.box.y < _FOOT and -1 < home.box.bottom - bar.box.bottom < _FOOT
    is_sidebar = bar.width < home.width / 2 and bar.constraint_y != "CENTER" and holds_text(bar)
    return is_near_both_ends and bar.height > home.height / 2 and (is_sidebar or bar.constraint_y == "STRETCH")


def _scroll_in_a_low_window(frame: Layer, fold: float) -> None:
    """Lets the frame, or the parts of it that give way, scroll to what lies below `fold`."""
    filling = [child for child in flow_of(frame) if Y_AXIS.fills(child)]
    for child in filling:
        _scroll_in_a_low_window(child, fold)
    parts = [part for part in frame.walk(hidden=False) if part is not frame]
    is_long = any(part.text and part.box.bottom > fold for part in parts)
    # A box that scrolls also clips, which would cut a toggle that sits on its edge.
    overhangs = any(part.box.x < frame.box.x - 1 or part.box.right > frame.box.right + 1 for part in parts)
    if is_long and not filling and (frame.clips or not overhangs):
        _let_scroll(frame, Y_AXIS)


def _scroll_beneath_bars(frame: Layer) -> None:
    """In CSS an absolute layer scrolls with the rest, so the rest goes into a box that scrolls in the frame's place."""
    bars = [child for child in frame.visible_children if child.scroll_behavior == "FIXED" and not child.in_flow]
    if not bars:
        return
    pane = _box_like(frame, "Pane")
    pane.parent, pane.transform, pane.sizing_x, pane.sizing_y = frame, IDENTITY, "FILL", "FILL"
    pane.layout, pane.overflow, pane.variables = frame.layout, frame.overflow, frame.variables
    pane.children = [child for child in frame.children if child.scroll_behavior != "FIXED" or child.in_flow]
    for child in pane.children:
        child.parent = pane
    for bar in bars:
        bar.is_absolute = True
    frame.layout, frame.overflow, frame.clips, frame.children = Layout("VERTICAL"), "NONE", True, [pane, *bars]


def _box_like(layer: Layer, name: str) -> Layer:
    """An empty frame in the layer's place."""
    box = Layer(f"{layer.id}{ADDED}{name.lower()}", "FRAME", name, layer.parent, width=layer.width, height=layer.height)
    box.transform, box.absolute, box.box = layer.transform, layer.absolute, layer.box
    return box


def _move_into(frame: Layer, layer: Layer) -> None:
    if layer.parent and layer.parent is not frame:
        layer.parent.children = [child for child in layer.parent.children if child is not layer]
        frame.children.append(layer)
        layer.parent, layer.transform = frame, frame.absolute.inverse().times(layer.absolute)


def _overlays_at_the_end(frame: Layer) -> list[Layer]:
    """The absolute layers after the flow, also those that inference put into the last box of it."""
    flow, shown = flow_of(frame), frame.visible_children
    if not flow:
        return []
    return shown[shown.index(flow[-1]) + 1 :] + (_overlays_at_the_end(flow[-1]) if is_added(flow[-1]) else [])


def _dock_bottom_bar(frame: Layer) -> None:
    """A bar that lies over the end of a column joins it, and the column scrolls beneath the bar."""
    layout = frame.layout
    if not (layout and frame.clips and Y_AXIS.is_main(frame) and layout.justify == "MIN"):
        return
    flow = flow_of(frame)
    has_wide_padding = max(layout.padding.left, layout.padding.right) > WIDEST_KEPT
    if frame.height < _LOWEST_PANE or has_wide_padding or not flow or any(map(Y_AXIS.fills, flow)):
        return
    for bar in _overlays_at_the_end(frame):
        is_at_foot = abs(bar.box.bottom - frame.box.bottom) < 1 and bar.height < frame.height / 3
        spans = abs(bar.box.x - frame.box.x) < 1 and abs(bar.width - frame.width) < 1
        covers = flow[-1].box.bottom + layout.gap > bar.box.y and holds_text(flow[-1])
        if is_at_foot and spans and covers and bar.scroll_behavior == "SCROLLS" and holds_text(bar):
            _move_into(frame, bar)
            bar.is_absolute, bar.scroll_behavior, bar.sizing_x = False, DOCKED, "FILL"
            frame.layout, frame.sizing_y = layout._replace(padding=layout.padding._replace(bottom=0)), "FIXED"
            _let_scroll(frame, Y_AXIS)
            return


def _scroll_to_clipped_text(frame: Layer) -> None:
    """Designers cut off a list to say that it goes on, so there the page scrolls."""
    pending = frame.visible_children
    while pending:
        layer = pending.pop()
        if layer.text or (layer.clips and holds_text(layer)):
            ink = layer.render_box if layer.text else None
            is_whole = ink and ink.right < frame.box.right - 1  # Figma gives only the ink that shows
            if layer.box.right > frame.box.right + _SLIVER and not is_whole:
                _let_scroll(_sideways_scroller(layer, frame), X_AXIS)
            if layer.box.centre_y > frame.box.bottom:
                _let_scroll(frame, Y_AXIS)
        elif not layer.clips:
            pending += layer.visible_children
    if is_screen(frame) and Y_AXIS.is_main(frame) and content_size(frame, Y_AXIS) > frame.height + _SLIVER:
        _let_scroll(frame, Y_AXIS)


def _sideways_scroller(text: Layer, frame: Layer) -> Layer:
    """The row that runs out of the frame, where it can scroll by itself; else the frame."""
    for row in itertools.takewhile(lambda outer: outer is not frame, text.ancestors()):
        parent, items = row.parent, flow_of(row)
        if not (parent and row.layout and X_AXIS.is_main(row)) or row.layout.justify != "MIN":
            continue
        if any(
            X_AXIS.fills(item) or item.box.y < row.box.y - 1 or item.box.bottom > row.box.bottom + 1 for item in items
        ):
            continue
        if row.box.right <= frame.box.right + 1:
            return row
        is_at_start = parent.layout and abs(row.box.x - parent.box.x - parent.layout.padding.left) < 1
        if is_at_start and row.in_flow and Y_AXIS.is_main(parent) and parent.box.right <= frame.box.right + 1:
            row.sizing_x = "FILL"
            return row
    return frame


def _let_scroll(layer: Layer, axis: Axis) -> None:
    layer.overflow = axis.direction if layer.overflow in ("NONE", axis.direction) else "BOTH"
