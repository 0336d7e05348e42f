"""Takes out the frames that show nothing and do no work, which HTML is full of."""

from __future__ import annotations

from figloop.design.geometry import Box, Matrix, contains, overlap_size, union
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, box_in_parent
from figloop.design.model import Layer, Sides
from figloop.web.capture.dom import inset
from figloop.web.capture.names import UNNAMED
from figloop.web.capture.result import Origin

_ICON_BOX = 32  # px; a smaller wrapper of one picture is only a margin
_TEXT_NUDGE, _ICON_NUDGE = 1.0, 2.6  # px that a layer may move, if that saves a frame


def drop_wrappers(root: Layer, origins: dict[str, Origin]) -> None:
    """Every layer that stays keeps its place on the page. A frame that takes over a wrapper's work takes its CSS."""
    for frame in reversed(list(root.walk())):
        if frame.children:
            _tidy(frame, origins)


def _flow(frame: Layer) -> list[Layer]:
    """Unlike `flow_of`, for a frame that has no auto layout yet."""
    return [child for child in frame.children if not child.is_absolute]


def is_wrapper(layer: Layer) -> bool:
    shows = layer.fills or layer.strokes or layer.effects or layer.opacity < 1 or layer.blend_mode != "PASS_THROUGH"
    shows = shows or any(
        child.is_absolute and child.name in ("Border", "Surface", "Picture") for child in layer.children
    )
    return bool(layer.children) and not shows and not layer.clips and layer.transform.is_upright


def _tidy(frame: Layer, origins: dict[str, Origin]) -> None:
    if len(frame.children) == 1 and _is_covered_by(frame, frame.children[0]):
        [cover] = frame.children
        cover.is_absolute, cover.sizing_x = False, cover.sizing_x if cover.type in ("TEXT", "VECTOR") else "FILL"
    flow = _flow(frame)
    _drop_hidden_fills(frame, flow)
    is_row = _are_side_by_side(flow)
    if is_row and len(flow) == len(frame.children):
        _lift_paint(frame, flow, origins)
    # Columns of a grid, cells and links make their gaps from equal paddings.
    unshared = {"top": 0, "bottom": 0} if is_row else {}
    paddings = {origins[child.id].padding._replace(**unshared) if is_wrapper(child) else None for child in flow}
    is_gutter = len(paddings) == 1 and len(flow) > 1 and (is_row or all(len(one.children) == 1 for one in flow))
    has_floats = any(origins[child.id].floats for child in flow)
    for child in flow:
        if is_wrapper(child) and _flow(child):
            _fit(child, origins, is_gutter, has_floats and not origins[child.id].floats)
    children = []
    for child in frame.children:
        is_needless = is_wrapper(child) and _is_needless(child, frame, len(flow) == 1, is_row, origins[child.id])
        children += _dissolved(child, frame, len(flow) == 1, origins) if is_needless else [child]
    frame.children = children
    _centre_row(_flow(frame))
    if frame.clips and not any(frame.radii) and frame.sizing_y == "HUG" and frame.parent and _holds_all(frame):
        frame.clips = any(effect.spread for effect in frame.effects)


def _drop_hidden_fills(frame: Layer, flow: list[Layer]) -> None:
    """An only child that repeats the frame's colour, as a body does the page's, shows nothing of its own."""
    is_plain = len(frame.fills) == 1 and frame.fills[0].type == "SOLID" and frame.fills[0].opacity == 1
    if not is_plain or len(flow) != 1 or flow[0] is not frame.children[0]:
        return
    [child] = flow
    is_inside = contains(inset(frame.box, frame.stroke_weights) if frame.strokes else frame.box, child.box, 0.1)
    is_bare = child.children and not (child.strokes or child.effects or any(child.radii) or any(frame.radii))
    if child.fills == frame.fills and is_inside and is_bare and child.blend_mode == "PASS_THROUGH":
        child.fills = ()


def _lift_paint(row: Layer, cells: list[Layer], origins: dict[str, Origin]) -> None:
    """The background and the rules that all cells of a row share become the row's, so the cells may be wrappers."""
    first = cells[0]
    look = (first.fills, first.strokes, first.stroke_weights, first.dashes)
    has_sides = first.strokes and (first.stroke_weights.left or first.stroke_weights.right)
    if row.strokes or any(row.radii) or has_sides or any(paint.type != "SOLID" for paint in first.fills):
        return
    is_tiled = abs(sum(cell.width for cell in cells) - row.width) < 1 and all(_spans(one, row, Y_AXIS) for one in cells)
    is_plain = all(cell.children and cell.opacity == 1 and not any(cell.radii) and not cell.effects for cell in cells)
    if is_tiled and is_plain and all((one.fills, one.strokes, one.stroke_weights, one.dashes) == look for one in cells):
        row.fills, row.strokes, row.stroke_weights, row.dashes = row.fills + first.fills, *look[1:]
        origin, theirs = origins[row.id], origins[first.id].custom_properties
        names = {field: theirs[field] for field in ("fills", "strokes") if field in theirs}
        origins[row.id] = origin._replace(custom_properties={**origin.custom_properties, **names})
        for cell in cells:
            cell.fills = cell.strokes = ()


def _centre_row(flow: list[Layer]) -> None:
    """Centres the items of a row that miss its middle by a pixel or so, as icons on a baseline do."""
    boxes = [box_in_parent(child) for child in flow]
    if len(flow) < 2 or max(box.y for box in boxes) >= min(box.bottom for box in boxes):
        return
    if all(abs(box.y - boxes[0].y) < 0.1 for box in boxes) or all(
        abs(box.bottom - boxes[0].bottom) < 0.1 for box in boxes
    ):
        return
    tallest = max(boxes, key=lambda box: box.height)
    for child, box in zip(flow, boxes):
        offset = tallest.centre_y - box.centre_y
        if abs(offset) <= (_TEXT_NUDGE if any(inner.text for inner in child.walk()) else _ICON_NUDGE):
            move(child, 0, offset)


def _is_covered_by(frame: Layer, child: Layer) -> bool:
    """Whether an absolute child has the frame's box, so that the flow can place it as well."""
    is_there = abs(child.x) + abs(child.y) <= 1 and child.scroll_behavior == "SCROLLS"
    return child.is_absolute and is_there and _spans(child, frame, X_AXIS) and _spans(child, frame, Y_AXIS)


def _are_side_by_side(flow: list[Layer]) -> bool:
    boxes = [box_in_parent(child) for child in flow]
    return any(overlap_size(a, b)[1] > 1 >= overlap_size(a, b)[0] for a, b in zip(boxes, boxes[1:]))


def _holds_all(frame: Layer) -> bool:
    whole = union([layer.box for layer in frame.walk()])
    return whole.width <= frame.box.width + 1 and whole.height <= frame.box.height + 1


def _fit(wrapper: Layer, origins: dict[str, Origin], is_gutter: bool, is_beside_float: bool) -> None:
    """Fits a wrapper to its content: floats that hang out of it come in, and negative margins and gutters go."""
    origin = origins[wrapper.id]
    content = union([box_in_parent(child) for child in _flow(wrapper)])
    left, right, top, bottom = 0.0, wrapper.width, 0.0, wrapper.height
    if is_gutter:
        left, right = origin.padding.left, right - origin.padding.right
        origin = origins[wrapper.id] = origin._replace(padding=Sides())
    padding = origin.padding
    if wrapper.sizing_x == "HUG" or min(origin.margin.left, origin.margin.right) < 0:
        is_short = wrapper.sizing_x != "HUG" and right - content.right > content.x + 1  # a last row that is not full
        left, right = content.x - padding.left, right - content.x if is_short else content.right + padding.right
    if is_beside_float:  # its box reaches under the float
        left, right = content.x, content.right
    if (wrapper.sizing_y != "FIXED" and not wrapper.min_height) or content.bottom > bottom + 1:
        top, bottom = content.y - padding.top, content.bottom + padding.bottom
        wrapper.sizing_y = "HUG"
    _reframe(wrapper, Box(min(left, content.x), top, max(right, content.right) - min(left, content.x), bottom - top))


def _reframe(frame: Layer, box: Box) -> None:
    """`box` is in the frame's own coordinates."""
    frame.width, frame.height = box.width, box.height
    move(frame, box.x, box.y)
    for child in frame.children:
        move(child, -box.x, -box.y)
    frame.absolute = frame.absolute.times(Matrix(e=box.x, f=box.y))
    frame.box = frame.absolute.bounds(box.width, box.height)


def move(layer: Layer, x: float, y: float) -> None:
    layer.transform = layer.transform._replace(e=layer.x + x, f=layer.y + y)


def _spans(child: Layer, frame: Layer, axis: Axis) -> bool:
    return abs(axis.extent(child) - axis.size(frame)) <= 1


def _is_needless(wrapper: Layer, parent: Layer, is_alone: bool, is_row: bool, origin: Origin) -> bool:
    flow = _flow(wrapper)
    if not flow:
        return not min(wrapper.width, wrapper.height) or (wrapper.is_absolute and len(wrapper.children) == 1)
    if origin.tag == "form":  # nothing else says which fields a button submits
        return False
    if wrapper.is_absolute:
        is_rigid = wrapper.constraint_x != "STRETCH" and flow[0].sizing_x != "FILL"
        return len(wrapper.children) == 1 and (
            is_rigid or wrapper.sizing_x == "HUG" or _spans(flow[0], wrapper, X_AXIS)
        )
    has_own_width = wrapper.sizing_x == "FIXED" or wrapper.max_width or _is_grid_column(wrapper, parent)
    if is_alone and (not has_own_width or parent.sizing_x != "FILL" or _spans(wrapper, parent, X_AXIS)):
        return len(wrapper.children) == len(flow) or _spans(wrapper, parent, Y_AXIS) or len(flow) == 1
    if len(wrapper.children) == 1 and not flow[0].text and max(wrapper.width, wrapper.height) <= _ICON_BOX:
        return True
    if len(wrapper.children) > 1:
        return False
    if any(origin.padding):
        return abs(flow[0].width + origin.padding.left + origin.padding.right - wrapper.width) <= 1 and is_row
    is_in_column = wrapper.sizing_x == "FILL" and not has_own_width and not is_row
    return _spans(flow[0], wrapper, X_AXIS) or is_in_column


def _is_grid_column(wrapper: Layer, parent: Layer) -> bool:
    """Whether the wrapper is a column of a grid, which leaves much of its row empty."""
    return wrapper.sizing_x == "FILL" and wrapper.width < 0.7 * parent.width and wrapper.width + 128 < parent.width


def _is_fitted_picture(layer: Layer, wrapper: Layer) -> bool:
    """Whether the layer would look the same at its wrapper's width, as an icon in a box of fixed width does."""
    is_centred = abs(2 * layer.x + layer.width - wrapper.width) < 1 and layer.transform.is_upright
    is_bare = not (layer.strokes or layer.effects or layer.children) and wrapper.sizing_x == "FIXED"
    is_fitted = [paint.scale_mode for paint in layer.fills] == ["FIT"]
    return is_centred and is_bare and is_fitted and not wrapper.is_absolute


def _dissolved(wrapper: Layer, parent: Layer, is_alone: bool, origins: dict[str, Origin]) -> list[Layer]:
    flow, origin = _flow(wrapper), origins[wrapper.id]
    if len(flow) == 1 and _is_fitted_picture(flow[0], wrapper):
        flow[0].width, flow[0].transform = wrapper.width, flow[0].transform._replace(e=0)
    for child in wrapper.children:
        move(child, wrapper.x, wrapper.y)
        child.parent = parent
        if wrapper.is_absolute:
            child.is_absolute, child.scroll_behavior = True, wrapper.scroll_behavior
            child.constraint_x, child.constraint_y = wrapper.constraint_x, wrapper.constraint_y
            if child.constraint_y == "STRETCH" and not _spans(child, wrapper, Y_AXIS):
                child.constraint_y = "MIN"
        if wrapper.sizing_x == "HUG" and child.sizing_x == "FILL":
            child.sizing_x = "HUG" if child.children else "FIXED"
    if len(flow) == 1:
        [child] = flow
        if child.sizing_x == "FILL":
            child.sizing_x = wrapper.sizing_x
            child.max_width = child.max_width or (wrapper.max_width and wrapper.max_width - wrapper.width + child.width)
        if child.name == UNNAMED:
            child.name = wrapper.name
    if is_alone and flow and not wrapper.is_absolute:
        outer = origins[parent.id]
        origins[parent.id] = origin._replace(
            selector=outer.selector,
            tag=outer.tag,
            node=outer.node,
            margin=outer.margin,
            declared=outer.declared | origin.declared,
            padding=Sides(*(a + b for a, b in zip(outer.padding, origin.padding))),
            custom_properties={**origin.custom_properties, **outer.custom_properties},
        )
        if parent.name == UNNAMED:
            parent.name = wrapper.name
    return wrapper.children
