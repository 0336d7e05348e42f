"""Auto layout as flexbox or grid, and constraints as absolute positions.

Where Figma's rules differ from those of CSS, a comment gives Figma's.
"""

from __future__ import annotations

from figloop.codegen.surface import border_widths
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Style
from figloop.css.numbers import percent, px, show_number, show_sides
from figloop.design.extra_fields import has_locked_ratio
from figloop.design.geometry import Box, Matrix
from figloop.design.layout import (
    AXES,
    X_AXIS,
    Y_AXIS,
    Axis,
    content_size,
    contribution,
    flow_of,
    is_spanned,
    wrapped_lines,
)
from figloop.design.model import Cell, Layer, Layout, Track
from figloop.design.queries import has_effect, is_painted
from figloop.design.rest import PADDING_FIELDS

# Values of Layer.scroll_behavior that Figma does not have; scrolling.py sets them.
DOCKED = "DOCKED"  # the last child of a column, which sticks to its bottom edge
PINNED = "PINNED"  # fixed to the window
_FLEX = {"MIN": "flex-start", "CENTER": "center", "MAX": "flex-end", "BASELINE": "baseline"}
_JUSTIFY = {"CENTER": "center", "MAX": "flex-end", "SPACE_EVENLY": "space-evenly", "SPACE_AROUND": "space-around"}
_GRID = {"CENTER": "center", "MAX": "end"}
_NARROWEST_SCREEN, _LOWEST_SCREEN = 320, 400
_WIDEST_CARD, _HIGHEST_CARD = 760, 640
WIDEST_KEPT = 48  # px; wider spacing shrinks in a narrow window
_LINE_RESERVE = 6  # px of extra width for a wrapping row with a line that is exactly full
_ESTIMATE_ERROR = 0.06  # of the width of text


def is_screen(layer: Layer) -> bool:
    """A screen is large, and no card or dialog: those lie in a frame, cast a shadow or have round corners."""
    if layer.width < _NARROWEST_SCREEN or layer.height < _LOWEST_SCREEN or not layer.children:
        return False
    if any(child.scroll_behavior in ("FIXED", PINNED) for child in layer.visible_children):
        return True
    is_nested = layer.parent is not None and layer.parent.type in ("FRAME", "INSTANCE", "COMPONENT", "SLOT")
    is_raised = has_effect(layer) or (any(layer.radii) and layer.height < _HIGHEST_CARD)
    return layer.width > _WIDEST_CARD or not (is_nested or is_raised)


def hugs(layer: Layer, axis: Axis) -> bool:
    """Whether content decides the layer's size. A hugging frame with nothing to go by keeps its last size."""
    if axis.sizing(layer) != "HUG":
        return False
    if layer.type == "TEXT":
        return bool(layer.text and layer.text.characters)
    layout, flow = layer.layout, flow_of(layer)
    if not layout or not flow:
        return False
    if layout.mode == "GRID" or (axis is Y_AXIS and (layout.wraps or layout.align == "BASELINE")):
        return True
    size = axis.size(layer)
    if not any(axis.fills(child) for child in flow):
        return abs(content_size(layer, axis) - size) <= 1
    tolerance = size * _ESTIMATE_ERROR if axis is X_AXIS else 1
    return is_spanned(layer, axis) or abs(content_size(layer, axis) - size) <= tolerance


class Container:
    """One layer as the parent of others."""

    def __init__(self, layer: Layer, theme: Theme) -> None:
        self.layer = layer
        self._theme = theme
        self._flow = flow_of(layer)
        self._inverse = layer.absolute.inverse()
        self._is_row = bool(layer.layout and layer.layout.mode == "HORIZONTAL")
        self._main, self._cross = AXES if self._is_row else AXES[::-1]
        self._all_stretch = bool(self._flow) and all(self._stretches(child) for child in self._flow)
        self._basis = self._common_basis()
        self._lines = wrapped_lines(self._flow) if layer.layout and layer.layout.wraps and self._is_row else []
        self._line_bases = self._bases_that_wrap()
        self._overlap = self._overlap_of_neighbours()
        self._held_open = self._children_holding_lines_open()
        self._cells_are_in_order = bool(layer.layout and _in_reading_order(self._flow, len(layer.layout.columns)))
        self._grows_with_content = hugs(layer, Y_AXIS) and not layer.max_height
        self._has_width_of_a_child = layer.sizing_x == "HUG" and is_spanned(layer, X_AXIS)

    def style(self) -> Style:
        layout = self.layer.layout
        if not layout or not self._flow:
            return {}
        style = self._grid(layout) if layout.mode == "GRID" else self._flexbox(layout)
        if any(layout.padding):
            sides = [self._theme.length(self.layer, *side) for side in zip(PADDING_FIELDS, layout.padding)]
            style["padding"] = show_sides(sides)
        return style

    def _flexbox(self, layout: Layout) -> Style:
        style = {"display": "flex"} if self._is_row else {"display": "flex", "flex-direction": "column"}
        if layout.wraps:
            style["flex-wrap"] = "wrap"
            if layout.align_content == "SPACE_BETWEEN":
                style["align-content"] = "space-between"
            elif not self._all_stretch:  # lines share the spare room only if every child stretches
                style["align-content"] = _FLEX.get(layout.align.replace("BASELINE", "MIN"), "flex-start")
        if layout.justify == "SPACE_BETWEEN":
            style["justify-content"] = "center" if self._centres_a_lone_child() else "space-between"
        elif layout.justify in _JUSTIFY:
            style["justify-content"] = _JUSTIFY[layout.justify]
        if not self._all_stretch:
            style["align-items"] = _FLEX.get(layout.align, "flex-start")
        # Spacing that is set to "auto" ignores the gap, which in CSS would be a minimum.
        gap = 0 if layout.is_spread else max(layout.gap, 0)
        along = self._theme.length(self.layer, "itemSpacing", gap)
        across = self._theme.length(self.layer, "counterAxisSpacing", layout.cross_gap) if layout.wraps else along
        return {**style, **(_gaps(across, along) if self._is_row else _gaps(along, across))}

    def _centres_a_lone_child(self) -> bool:
        """Versions of Figma differ on a child that has a line to itself, so its place decides."""
        if len(self._flow) > max(len(self._lines), 1) or not self.layer.layout:
            return False
        box, padding = self._slot(self._flow[0]), self.layer.layout.padding
        top, _, _, left = border_widths(self.layer)
        return (box.x - padding.left - left if self._is_row else box.y - padding.top - top) > 1.5

    def _overlap_of_neighbours(self) -> float:
        """A gap can be negative. So can "auto" spacing, where CSS would let the children run over the end."""
        layout = self.layer.layout
        if not layout or layout.mode == "GRID" or len(self._flow) < 2:
            return 0
        if not layout.is_spread:
            return max(-layout.gap, 0)
        first, second = map(self._slot, self._flow[:2])
        overlap = first.right - second.x if self._is_row else first.bottom - second.y
        return overlap if overlap > 0.5 and not layout.wraps else 0

    def _grid(self, layout: Layout) -> Style:
        rows = self._theme.length(self.layer, "gridRowGap", layout.cross_gap)
        columns = self._theme.length(self.layer, "gridColumnGap", layout.gap)
        style = {"display": "grid", "grid-template-columns": _tracks(layout.columns)}
        if not self._rows_follow_content(layout):
            style["grid-template-rows"] = _tracks(layout.rows)
        return {**style, **_gaps(rows, columns)}

    def _rows_follow_content(self, layout: Layout) -> bool:
        """Whether the grid's rows behave like the implicit rows of CSS, and so need no template."""
        used = max((child.cell.row + child.cell.row_span for child in self._flow if child.cell), default=0)
        is_free = self.layer.sizing_y == "HUG" and not self.layer.min_height
        return is_free and used >= len(layout.rows) and all(row.type == "HUG" for row in layout.rows)

    def _stretches(self, child: Layer) -> bool:
        """A child that a limit holds back is aligned like the others, where `stretch` would put it at the start."""
        is_at_start = bool(self.layer.layout and self.layer.layout.align == "MIN")
        is_limited = bool(self._cross.limits(child)[1])
        return self._cross.fills(child) and (is_at_start or not is_limited)

    def _common_basis(self) -> float:
        """Filling children can come out equal whatever their padding. In CSS they must then start equal."""
        growing = [child for child in self._flow if self._main.fills(child)]
        paddings = {self._main.insets(child) for child in growing}
        if len(paddings) < 2:
            return 0
        sizes = [self._main.extent(child) for child in growing]
        return max(paddings) if max(sizes) - min(sizes) < 1 else 0

    def _bases_that_wrap(self) -> dict[Layer, str]:
        """A flex-basis for filling children that Figma wraps, but CSS would squeeze into one line."""
        layout = self.layer.layout
        if not layout or len(self._lines) < 2:
            return {}
        room = self.layer.width - X_AXIS.insets(self.layer)
        bases = {}
        for line, following in zip(self._lines, self._lines[1:]):
            rivals = [*line, following[0]]
            least = [
                child.min_width or X_AXIS.insets(child) if X_AXIS.fills(child) else child.width for child in rivals
            ]
            if sum(least) + layout.gap * len(line) <= room:
                for row in (line, following):
                    bases.update({child: "100%" if len(row) == 1 else px(int(child.width)) for child in row})
        return bases

    def _children_holding_lines_open(self) -> set[Layer]:
        """In CSS, a wrapped line is only as high as its content. In Figma, a child that fills it can keep it open."""
        if self._all_stretch and self.layer.sizing_y != "HUG":
            return set()
        found: set[Layer] = set()
        for line in self._lines:
            highest = max(contribution(child, Y_AXIS) for child in line)
            found.update(child for child in line if Y_AXIS.fills(child) and child.height > highest + 1)
        return found

    def _slot(self, child: Layer) -> Box:
        return self._inverse.times(child.absolute).bounds(child.width, child.height)

    def place(self, child: Layer, drawn: Layer) -> Style:
        """`drawn` is the child as its element shows it: a picture, for one, also covers the strokes around it."""
        local = self._inverse.times(drawn.absolute)
        x, y = local.apply(drawn.width / 2, drawn.height / 2)
        box = Box(x - drawn.width / 2, y - drawn.height / 2, drawn.width, drawn.height)
        layout = self.layer.layout
        if not layout or child.is_absolute:
            style = self._absolute(drawn, box)
        else:
            style = self._grid_item(drawn, child.cell) if child.cell else self._flex_item(drawn, layout)
            margins = [0.0] * 4
            if drawn is not child or not local.is_upright:
                slot = self._slot(child)
                margins = [box.y - slot.y, slot.right - box.right, slot.bottom - box.bottom, box.x - slot.x]
            if self._overlap and child is not self._flow[0]:
                margins[3 if self._is_row else 0] -= self._overlap
            if child.scroll_behavior == DOCKED:
                margins[1], margins[3] = -layout.padding.right, -layout.padding.left
                style.update({"position": "sticky", "bottom": "0"})
            if X_AXIS.scrolls(child) and not child.clips and not self._is_row and X_AXIS.fills(child):
                margins[1] -= _margin_of_screen(self.layer)  # in the design, its items run off the screen
            if _has_a_full_line(drawn):
                margins[1] -= _LINE_RESERVE
                style.update({"width": px(drawn.width + _LINE_RESERVE)} if "width" in style else {})
            if any(abs(margin) > 0.005 for margin in margins):
                style["margin"] = show_sides([px(margin) for margin in margins])
            if child.scroll_behavior == "STICKY_SCROLLS":
                style.update({"position": "sticky", "top": "0", "z-index": "1"})
        return {**style, **_limits(drawn, self._theme), **_rotation(local)}

    def _flex_item(self, child: Layer, layout: Layout) -> Style:
        style = _own_size(child, self._theme)
        if self._main.fills(child):
            basis = self._line_bases.get(child, px(self._basis))
            style["flex"] = "1" if basis == "0" else f"1 1 {basis}"
            style[f"min-{self._main.dimension}"] = "0"  # content never holds a filling layer open
        elif self._may_be_squeezed(child):
            style["flex-shrink"] = "0"  # nothing shrinks to fit
        if self._stretches(child):
            if not self._all_stretch:
                style["align-self"] = "stretch"
        elif self._cross.fills(child):
            has_no_height = self._is_row and self.layer.sizing_y == "HUG"  # 100% of which would be nothing
            style.update({"align-self": "stretch"} if has_no_height else {self._cross.dimension: "100%"})
        elif child.align_self in _FLEX and child.align_self != layout.align:
            style["align-self"] = _FLEX[child.align_self]
        if child in self._held_open:
            style["min-height"] = px(child.height)
        if self._has_width_of_a_child and X_AXIS.fills(child) and content_size(child, X_AXIS) > child.width:
            style["contain"] = "inline-size"  # it wraps at its sibling's width, and does not widen the parent
        if not self._is_row and child.layout and "width" not in style and child.sizing_x == "HUG":
            overflows = child.width > self.layer.width - X_AXIS.insets(self.layer) + 1
            style.update({"width": "max-content"} if overflows else {})
        return style

    def _may_be_squeezed(self, child: Layer) -> bool:
        return (self._is_row or not self._grows_with_content) and not _is_rigid(child, self._main)

    def _grid_item(self, child: Layer, cell: Cell) -> Style:
        style = _own_size(child, self._theme)
        for name, start, span in (
            ("grid-column", cell.column, cell.column_span),
            ("grid-row", cell.row, cell.row_span),
        ):
            parts = [str(start + 1)] * (not self._cells_are_in_order) + [f"span {span}"] * (span > 1)
            style.update({name: " / ".join(parts)} if parts else {})
        if not X_AXIS.fills(child):
            style["justify-self"] = _GRID.get(cell.horizontal, "start")
        if not Y_AXIS.fills(child):
            style["align-self"] = _GRID.get(cell.vertical, "start")
        return style

    def _absolute(self, child: Layer, box: Box) -> Style:
        top, right, bottom, left = border_widths(self.layer)
        style = {"position": "absolute", **_own_size(child, self._theme, may_fill=False)}
        if child.layout and "width" not in style:
            style["width"] = "max-content"
        axes = (
            (child.constraint_x, "left", "right", "width", box.x - left, box.width, self.layer.width - left - right),
            (child.constraint_y, "top", "bottom", "height", box.y - top, box.height, self.layer.height - top - bottom),
        )
        shifts = []
        for constraint, start, end, size, offset, length, room in axes:
            if constraint == "MAX":
                style[end] = px(room - offset - length)
            elif constraint == "STRETCH":
                style.pop(size, None)
                style[start], style[end] = px(offset), px(room - offset - length)
            elif constraint == "SCALE" and room > 0:
                style[start] = percent(offset / room) if offset else "0"
                style.update({size: percent(length / room)} if style.get(size, "max-content") != "max-content" else {})
            elif constraint == "CENTER":
                away = round(offset + length / 2 - room / 2, 2)
                style[start] = f"calc(50% {'+' if away > 0 else '-'} {px(abs(away))})" if away else "50%"
            else:
                style[start] = px(offset)
            shifts.append("-50%" if constraint == "CENTER" else "0")
        if "-50%" in shifts:
            style["translate"] = " ".join(shifts)
        return style


def _has_a_full_line(row: Layer) -> bool:
    """Whether labels fill a line of a wrapping row so exactly that one more pixel in each would break it earlier."""
    layout = row.layout
    if not layout or not layout.wraps or layout.justify != "MIN" or row.sizing_x == "HUG" or is_painted(row):
        return False
    end = row.box.right - layout.padding.right
    full = (line for line in wrapped_lines(flow_of(row)) if len(line) > 1 and abs(end - line[-1].box.right) < 1.5)
    return any(all(child.sizing_x == "HUG" for child in line) for line in full)


def _margin_of_screen(column: Layer) -> float:
    """The padding between a column's content and the right edge of the box that shows or clips it."""
    margin = 0.0
    for outer in (column, *column.ancestors()):
        if not (outer.layout and Y_AXIS.is_main(outer)) or outer.layout.padding.right > WIDEST_KEPT:
            break
        margin += outer.layout.padding.right
        if outer.clips or is_painted(outer) or outer.sizing_x != "FILL":
            break
    return margin


def _is_rigid(layer: Layer, axis: Axis) -> bool:
    """Flexbox shrinks nothing below its content, so a layer whose content cannot give way needs no `flex-shrink`."""
    if any(axis.limits(layer)) or layer.overflow != "NONE" or not hugs(layer, axis):
        return False
    if layer.text:
        return axis is X_AXIS or not layer.text.truncates
    if axis is Y_AXIS:
        return True
    if not layer.layout or layer.layout.wraps or layer.layout.mode == "GRID":
        return False
    return all(child.sizing_x == "FIXED" or _is_rigid(child, X_AXIS) for child in flow_of(layer))


def place_root(layer: Layer, theme: Theme) -> Style:
    """A screen follows the window if its content can; anything else keeps its size."""
    style = _own_size(layer, theme, may_fill=False)
    adapts = layer.layout or any(child.constraint_x in ("MAX", "STRETCH", "CENTER") for child in layer.children)
    if "width" not in style:
        style.update({} if layer.type == "TEXT" else {"width": "fit-content"})
    elif layer.sizing_x == "FILL" or (adapts and is_screen(layer)):
        style["width"] = "100%"
    elif layer.layout:
        style["max-width"] = "100%"
    is_page = is_screen(layer) and Y_AXIS.is_main(layer) and not Y_AXIS.scrolls(layer)
    is_page = is_page and (layer.clips or content_size(layer, Y_AXIS) <= layer.height + 1)  # else it would grow at once
    if is_page and "height" in style and not any(Y_AXIS.fills(child) for child in flow_of(layer)):
        style["min-height"] = style.pop("height")  # longer content makes a longer page
    return {**style, **_limits(layer, theme)}


def _own_size(layer: Layer, theme: Theme, may_fill: bool = True) -> Style:
    style = {}
    for axis in AXES:
        if not (may_fill and axis.fills(layer)) and not hugs(layer, axis):
            style[axis.dimension] = theme.length(layer, axis.dimension, axis.size(layer))
    if may_fill and X_AXIS.fills(layer) and "height" in style and layer.height and has_locked_ratio(layer):
        del style["height"]
        style["aspect-ratio"] = f"{show_number(layer.width)} / {show_number(layer.height)}"
    return style


def _limits(layer: Layer, theme: Theme) -> Style:
    limits = ((end, axis.dimension, value) for axis in AXES for end, value in zip(("min", "max"), axis.limits(layer)))
    return {f"{end}-{size}": theme.length(layer, end + size.title(), value) for end, size, value in limits if value}


def _rotation(local: Matrix) -> Style:
    if local.is_upright:
        return {}
    if abs(local.a - local.d) + abs(local.b + local.c) < 1e-3:
        return {"rotate": show_number(-local.rotation) + "deg"}
    return {"transform": f"matrix({', '.join(show_number(part, 4) for part in local[:4])}, 0, 0)"}


def _gaps(rows: str, columns: str) -> Style:
    if rows == columns:
        return {} if rows == "0" else {"gap": rows}
    return {name: gap for name, gap in (("row-gap", rows), ("column-gap", columns)) if gap != "0"}


def _in_reading_order(flow: list[Layer], columns: int) -> bool:
    """Whether CSS would put a grid's children in their cells by itself. Also true if an export lacks the cells."""
    cells = [child.cell for child in flow if child.cell]
    if len({cell[:2] for cell in cells}) <= 1 < len(cells):
        return True
    place = 0
    for cell in cells:
        if cell.row_span > 1 or cell.row * columns + cell.column != place:
            return False
        place += cell.column_span
    return True


def _tracks(tracks: tuple[Track, ...]) -> str:
    sizes = [
        {"FLEX": f"minmax(0, {show_number(value)}fr)", "FIXED": px(value)}.get(kind, "fit-content(100%)")
        for kind, value in tracks
    ]
    return f"repeat({len(sizes)}, {sizes[0]})" if len(sizes) > 1 and len(set(sizes)) == 1 else " ".join(sizes) or "none"
