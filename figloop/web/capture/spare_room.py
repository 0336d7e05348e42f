"""Keeps the spare room in a stretched column elastic, where measuring alone would make it a gap or a padding.

Before layout inference, what lies above the room gets a frame that reaches to the room's end. Afterwards that frame
fills its column, and a column that is stretched has only the bottom padding that its CSS gives.
"""

from __future__ import annotations

from figloop.design.geometry import Matrix, union
from figloop.design.layout import Y_AXIS, content_size, flow_of
from figloop.design.model import Layer
from figloop.web.capture.names import UNNAMED
from figloop.web.capture.result import Origin
from figloop.web.capture.wrappers import move

_LEAST = 1.5  # px; less room is rounding
_SPACER = 48  # px; an empty element leaves no layer, and a taller one is taken to grow


def note_room(root: Layer, origins: dict[str, Origin]) -> None:
    """Finds where an auto margin or a growing item ends, while the wrappers that may have them are still there."""
    for column in root.walk():
        origin, flow = origins[column.id], [child for child in column.children if not child.is_absolute]
        if origin.direction == "VERTICAL" and not origin.wraps and not column.min_height:
            for above, below in zip(flow, flow[1:]):
                before, after = origins[above.id], origins[below.id]
                end = below.box.y - origin.gap[1] - (0 if after.takes_room_above else after.margin.top)
                has_spacer = end - above.box.bottom - before.margin.bottom > _SPACER and not origin.justify
                if above.sizing_y == "FILL" or before.takes_room_below or after.takes_room_above or has_spacer:
                    origins[column.id] = origin._replace(room_end=end)
                    break


def frame_room(root: Layer, origins: dict[str, Origin]) -> set[str]:
    """Returns the ids of the frames that have spare room among their own children, or after them."""
    roomy = set()
    for column in list(root.walk()):
        origin, flow = origins[column.id], [child for child in column.children if not child.is_absolute]
        if origin.direction != "VERTICAL" or len(flow) < 2 or not column.absolute.is_upright:
            continue
        end = origin.room_end
        upper = [child for child in flow if end is not None and child.box.y < end]
        if origin.justify == "SPACE_BETWEEN" and _least_gap(flow) > origin.gap[1] + _LEAST:
            roomy.add(column.id)
        elif end is not None and upper and end - max(child.box.bottom for child in upper) > _LEAST:
            if len(flow) == 2:
                origins[column.id] = origin._replace(justify="SPACE_BETWEEN")
                roomy.add(column.id)
            elif column.children[column.children.index(upper[0]) :][: len(upper)] == upper:
                roomy.add(_frame_around(upper, column, end, origins).id)
    return roomy


def _least_gap(flow: list[Layer]) -> float:
    return min(below.box.y - above.box.bottom for above, below in zip(flow, flow[1:]))


def _frame_around(upper: list[Layer], column: Layer, end: float, origins: dict[str, Origin]) -> Layer:
    origin, content = origins[column.id], union([child.box for child in upper])
    whole = union([child.box for child in column.children if not child.is_absolute])
    frame = Layer(f"{column.id} room", "FRAME", UNNAMED)
    frame.box = whole._replace(y=content.y, height=end - content.y)
    frame.width, frame.height = frame.box.width, frame.box.height
    frame.transform = Matrix(e=frame.box.x - column.box.x, f=frame.box.y - column.box.y)
    frame.absolute = column.absolute.times(frame.transform)
    frame.sizing_x, frame.sizing_y = "FILL" if any(one.sizing_x == "FILL" for one in upper) else "FIXED", "FILL"
    frame.parent, frame.children = column, upper
    for child in upper:
        move(child, -frame.x, -frame.y)
        child.parent = frame
    at = column.children.index(upper[0])
    column.children[at : at + len(upper)] = [frame]
    names = {"custom_properties": origin.custom_properties, "gap": origin.gap, "align": origin.align}
    origins[frame.id] = Origin(origin.selector, "div", direction="VERTICAL", declared=origin.declared, **names)  # type: ignore[arg-type]
    return frame


def has_room(frame: Layer, roomy: set[str]) -> bool:
    """Whether the frame has spare room, or is a column that hugs such a frame. `roomy` is from `frame_room`."""
    if frame.id in roomy:
        return True
    is_column = frame.layout is not None and frame.layout.mode == "VERTICAL"
    return is_column and any(_passes_room(child, roomy) for child in flow_of(frame))


def _passes_room(child: Layer, roomy: set[str]) -> bool:
    return child.sizing_y == "HUG" and has_room(child, roomy)


def free_room(root: Layer, origins: dict[str, Origin], roomy: set[str]) -> None:
    for column in root.walk():
        layout, origin, flow = column.layout, origins.get(column.id), flow_of(column)
        if not layout or layout.mode != "VERTICAL" or column.sizing_y == "HUG" or not flow:
            continue
        if abs(content_size(column, Y_AXIS) - column.height) > 1 or any(map(Y_AXIS.fills, flow)):
            continue
        if origin and origin.justify == "SPACE_BETWEEN" and column.id in roomy and len(flow) > 1:
            column.layout = layout._replace(gap=0, justify="SPACE_BETWEEN")
        elif inner := next((child for child in flow if _passes_room(child, roomy)), None):
            inner.sizing_y, inner.min_height = "FILL", None
        elif origin and column.sizing_y == "FILL" and layout.justify == "MIN":
            last = origins.get(flow[-1].id)
            margin = max(last.margin.bottom, 0) if last and not last.takes_room_below else 0
            declared = origin.padding.bottom + margin + (column.stroke_weights.bottom if column.strokes else 0)
            if layout.padding.bottom > declared + _LEAST:
                column.layout = layout._replace(padding=layout.padding._replace(bottom=declared))
