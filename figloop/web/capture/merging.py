"""Merges frames that show nothing into a neighbour, once they have auto layout, where the layout stays the same."""

from __future__ import annotations

from figloop.design.infer import is_added
from figloop.design.layout import AXES, X_AXIS, Y_AXIS, Axis, flow_of
from figloop.design.model import Layer, Run, Sides
from figloop.web.capture.names import UNNAMED
from figloop.web.capture.result import Length, Origin
from figloop.web.capture.wrappers import is_wrapper, move

_LANDMARKS = frozenset({"header", "nav", "main", "section", "article", "aside", "footer", "form", "li", "tr"})
_MOST_PADDED = 2  # neighbours that get padding to save one frame; more would turn a list's even gap into paddings
_SHORT_LINE = 24  # children; a longer row or column is not padded, since each try goes through all its children


def merge_frames(root: Layer, origins: dict[str, Origin], declared: dict[Layer, set[Length]]) -> None:
    """A frame takes the `declared` lengths of those that merge into it."""
    for frame in reversed(list(root.walk())):
        before = set(frame.children)
        _let_label_fill(frame, origins)
        frame.children = [_as_text(child, frame, origins) or child for child in frame.children]
        children = []
        for child in frame.children:
            continues = _is_nested_line(child, frame, origins.get(child.id)) and _has_same_gaps(child, frame)
            children += _spliced(child) if continues else [child]
        frame.children = children
        for child in children[:] if len(children) <= _SHORT_LINE else ():
            is_spare = _is_anonymous(child) or len(child.children) == 1
            if is_spare and _is_nested_line(child, frame, origins.get(child.id)):
                _pad_in_place_of(child, frame)
        _merge_only_child(frame, origins)
        declared[frame].update(*(declared[gone] for gone in before.difference(frame.children)))
        for index, child in enumerate(frame.children):
            child.parent, child.index = frame, index


def _is_plain(layer: Layer) -> bool:
    """Whether the frame does nothing but lay out its children."""
    has_limit = layer.max_width or layer.min_height
    return is_wrapper(layer) and not has_limit and len(flow_of(layer)) == len(layer.children)


def _is_anonymous(frame: Layer) -> bool:
    """Whether the page gave the frame no name, so that a designer would not look for it."""
    return is_added(frame) or frame.name == UNNAMED


def _as_text(box: Layer, frame: Layer, origins: dict[str, Origin]) -> Layer | None:
    """The text that can stand for a frame which holds nothing but a line of words."""
    layout, origin = box.layout, origins.get(box.id)
    if not layout or not box.in_flow or not _is_plain(box) or (origin and origin.node):
        return None
    align = layout.justify if layout.mode == "HORIZONTAL" else layout.align
    is_spare = box.sizing_x == "FIXED" and align == "MIN" and not (origin and origin.padding.right)
    if any(layout.padding._replace(right=0) if is_spare else layout.padding):
        return None
    is_one_line = all(_is_label(child) and abs(child.height - box.height) < 0.1 for child in box.children)
    if not is_one_line or len(box.children) > 2 or layout.wraps or layout.is_spread or layout.mode == "GRID":
        return None
    label = box.children[-1]
    if len(box.children) == 2:
        is_joined = (
            box.sizing_x == "HUG" and layout.mode == "HORIZONTAL" and _join_separator(box.children[0], label, origins)
        )
        if not is_joined:
            return None
    elif label.text and box.sizing_x != "HUG" and _has_room(label, box.width):
        label.text = label.text._replace(auto_resize="HEIGHT", align={"MIN": "LEFT", "MAX": "RIGHT"}.get(align, align))
        label.sizing_x = box.sizing_x
    else:
        return None
    label.width, label.transform, label.cell, label.parent = box.width, box.transform, box.cell, frame
    label.absolute, label.box = box.absolute, box.box
    return label


def _is_label(layer: Layer) -> bool:
    is_plain = layer.sizing_x == "HUG" and layer.transform.is_upright
    return layer.text is not None and is_plain and "\n" not in layer.text.characters


def _has_room(label: Layer, width: float) -> bool:
    """Whether the label would stay on one line where Figma measures it wider."""
    return width >= 1.1 * label.width + 8


def _join_separator(separator: Layer, label: Layer, origins: dict[str, Origin]) -> bool:
    """Puts a separator that the CSS made, such as the slash of a breadcrumb, before the label's words."""
    if not separator.text or not label.text or not origins[separator.id].selector.endswith("::before"):
        return False
    font, looks = separator.text.font, [(one.opacity, one.effects, one.blend_mode) for one in (separator, label)]
    if len(separator.text.characters) > 1 or font.line_height != label.text.font.line_height or looks[0] != looks[1]:
        return False
    spacing = round(font.letter_spacing + label.x - separator.x - separator.width, 2)
    run = Run(separator.text.characters, font._replace(letter_spacing=spacing))
    label.text = label.text._replace(characters=run.text + label.text.characters, runs=(run, *label.text.runs))
    name, origin = origins[separator.id].custom_properties.get("color"), origins[label.id]
    if name and font.fills != label.text.font.fills:
        names = {f"color {paint.rgba.hex}": name for paint in font.fills}
        origins[label.id] = origin._replace(custom_properties={**names, **origin.custom_properties})
    return True


def _merge_only_child(frame: Layer, origins: dict[str, Origin]) -> None:
    """A frame whose flow is one invisible frame of its inner size takes over that frame's layout and children."""
    flow = flow_of(frame)
    inner = flow[0] if len(flow) == 1 else None
    if not inner or not inner.layout or not frame.layout or not _is_plain(inner):
        return
    if not is_added(frame) and inner.id in origins and origins[inner.id].tag == "form":
        return
    if len(frame.children) > 1 and inner.layout.first_on_top != frame.layout.first_on_top:
        return  # the absolute children would change sides
    if any(abs(axis.size(frame) - axis.padding(frame) - axis.size(inner)) > 0.1 for axis in AXES):
        return
    frame.layout = inner.layout._replace(padding=Sides(*map(sum, zip(inner.layout.padding, frame.layout.padding))))
    frame.sizing_x = "FIXED" if (frame.sizing_x, inner.sizing_x) == ("HUG", "FIXED") else frame.sizing_x
    frame.sizing_y = "FIXED" if (frame.sizing_y, inner.sizing_y) == ("HUG", "FIXED") else frame.sizing_y
    at = frame.children.index(inner)
    frame.children[at : at + 1] = _spliced(inner)
    if is_added(frame) and not is_added(inner):
        frame.id, frame.name = inner.id, inner.name
    elif frame.name == UNNAMED and not is_added(inner):
        frame.name = inner.name


def _let_label_fill(frame: Layer, origins: dict[str, Origin]) -> None:
    """A row of an icon and a label, with something at its far end, needs no inner row if the label fills."""
    outer, flow = frame.layout, flow_of(frame)
    if not outer or not outer.is_spread or outer.mode != "HORIZONTAL" or len(flow) != 2 or frame.sizing_x == "HUG":
        return
    line, end = flow
    if not line.layout or any(line.layout.padding) or not _is_anonymous(line):
        return
    label, gap = line.children[-1], line.layout.gap
    room = end.x - gap - line.x - label.x
    if not label.text or not _is_label(label) or not _has_room(label, room):
        return
    frame.layout = outer._replace(justify="MIN", gap=gap)
    if _is_nested_line(line, frame, origins.get(line.id)):
        label.text = label.text._replace(auto_resize="HEIGHT", align="LEFT")
        label.sizing_x, label.width = "FILL", room
    else:
        frame.layout = outer


def _is_nested_line(line: Layer, frame: Layer, origin: Origin | None) -> bool:
    """Whether the frame would align and size the line's children as the line does."""
    inner, outer = line.layout, frame.layout
    if not inner or not outer or line.is_absolute or not _is_plain(line):
        return False
    if inner.wraps or outer.wraps or "GRID" in (inner.mode, outer.mode):
        return False
    if len(line.children) > 1 and inner.first_on_top != outer.first_on_top:
        return False
    if origin and (origin.tag in _LANDMARKS or origin.node):
        return False
    main, cross = (X_AXIS, Y_AXIS) if outer.mode == "HORIZONTAL" else (Y_AXIS, X_AXIS)
    spans = abs(cross.size(line) + cross.insets(frame) - cross.size(frame)) < 0.1
    is_level = all(abs(cross.size(child) - cross.size(line)) < 0.1 for child in line.children)
    keeps_sizing = not any(cross.fills(child) for child in line.children) or (spans and cross.fills(line))
    is_same = inner.mode == outer.mode and not (outer.is_spread or inner.is_spread)
    align = inner.align if inner.mode == outer.mode else inner.justify
    is_aligned = (align == outer.align or is_level) and not cross.padding(line)
    return (is_same or len(line.children) == 1) and main.sizing(line) == "HUG" and keeps_sizing and is_aligned


def _has_same_gaps(line: Layer, frame: Layer) -> bool:
    inner, outer = line.layout, frame.layout
    if not inner or not outer or any(inner.padding):
        return False
    return len(line.children) == 1 or abs(inner.gap - outer.gap) < 0.05


def _pad_in_place_of(line: Layer, frame: Layer) -> None:
    """Splices the line, if the gaps that are then too narrow can be made up by the padding of a neighbour or two."""
    inner, outer, flow = line.layout, frame.layout, flow_of(frame)
    if not inner or not outer or outer.is_spread or len(flow) < 2:
        return
    axis, at = X_AXIS if outer.mode == "HORIZONTAL" else Y_AXIS, flow.index(line)
    items = flow[:at] + line.children + flow[at + 1 :]
    # The room before each item, and after the last.
    rooms = [0, *[outer.gap] * (len(flow) - 1), 0]
    lead, trail = (getattr(inner.padding, side) for side in axis.sides)
    rooms[at : at + 2] = rooms[at] + lead, *[inner.gap] * (len(line.children) - 1), rooms[at + 1] + trail
    gap = min(rooms[1:-1])
    padded = []
    for before, after, room in zip(items, items[1:], rooms[1:]):
        if room - gap > 0.05:
            if not (_can_pad(before, axis) or _can_pad(after, axis)):
                return
            padded.append((before, 0, room - gap) if _can_pad(before, axis) else (after, room - gap, 0))
    if gap < 0 or len(padded) > _MOST_PADDED:
        return
    frame.layout = outer._replace(gap=gap, padding=_widened(outer.padding, axis, rooms[0], rooms[-1]))
    place = frame.children.index(line)
    frame.children[place : place + 1] = _spliced(line)
    for item, lead, trail in padded:
        _pad(item, axis, lead, trail)


def _can_pad(layer: Layer, axis: Axis) -> bool:
    return bool(layer.layout) and _is_plain(layer) and axis.sizing(layer) == "HUG"


def _pad(frame: Layer, axis: Axis, lead: float, trail: float) -> None:
    frame.layout = frame.layout and frame.layout._replace(padding=_widened(frame.layout.padding, axis, lead, trail))
    setattr(frame, axis.dimension, axis.size(frame) + lead + trail)
    x, y = (lead, 0.0) if axis is X_AXIS else (0.0, lead)
    move(frame, -x, -y)
    for child in frame.children:
        move(child, x, y)


def _widened(padding: Sides, axis: Axis, lead: float, trail: float) -> Sides:
    return padding._replace(**{side: getattr(padding, side) + more for side, more in zip(axis.sides, (lead, trail))})


def _spliced(line: Layer) -> list[Layer]:
    for child in line.children:
        move(child, line.x, line.y)
    return line.children
