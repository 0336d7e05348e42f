"""Makes a desktop design fit a narrow window. Figma has only the one width, so all of this is our own choice.

Whatever is wider than its room in a 768 px window may shrink. Below a breakpoint, rows and grids also wrap,
wide padding and gaps close up, and fixed heights give way to the content. At and near the design's width nothing moves.
"""

from __future__ import annotations

from figloop.codegen.layout import WIDEST_KEPT
from figloop.codegen.tree import HtmlElement, Style, below
from figloop.css.numbers import percent, px
from figloop.design.layout import X_AXIS, Y_AXIS, flow_of, stacked_size, wrapped_lines
from figloop.design.model import FRAME_TYPES, Layer, Layout
from figloop.design.queries import holds_text

_NARROWEST = 768
_PHONE = 320  # px, between the margins of a phone's page
BREAKPOINTS = {1536: "2xl", 1280: "xl", 1024: "lg"}  # Tailwind's
_UNWRAPPED = ("nowrap", "pre")
_MARGIN = 24  # px, in place of wider padding and gaps
_SLACK = 24  # px; a window that is so little narrower than the design keeps its layout
_COLUMN = 240, 400  # px; the least and the most that a column asks for before it takes a line of its own
_HIGHEST_ROW = 120  # px, in a table
_ROWS_COMPARED = 12  # the rows below a row in which to look for the same columns
_TIGHTEST_TABLE = 0.4  # of its width; a table that would have to shrink further wraps


def fit_narrow_windows(root: HtmlElement) -> None:
    layer = root.layer
    if layer and layer.width > _NARROWEST and layer.type in FRAME_TYPES and holds_text(layer):
        fitter = _Fitter(int(layer.width), _table_rows(layer))
        fitter.fit(root, _NARROWEST)
        for element in root.walk():
            fitter.let_bar_wrap(element)


class _Fitter:
    def __init__(self, width: int, table_rows: set[Layer]) -> None:
        self._width, self._table_rows = width, table_rows
        self._breakpoint = min(next((step for step in BREAKPOINTS if step <= width), width), width - _SLACK)

    def _when_narrow(self, element: HtmlElement, style: Style, spare: float = 0) -> None:
        """`spare` is how much width the window can lose before the style is needed."""
        breakpoint_ = min(self._breakpoint, max(round(self._width - spare), _NARROWEST))
        element.style.update({below(breakpoint_, name): value for name, value in style.items()})

    def fit(self, element: HtmlElement, room: float) -> None:
        """`room` is the least width that the element may be left with."""
        layer, style = element.layer, element.style
        if layer is None:
            for child in element.elements():
                self.fit(child, room)
            return
        if layer.width <= room:
            return
        self._limit_width(element, layer, room)
        self._free_height(element, layer)
        if not layer.text and not element.calls:
            self._fit_children(element, layer, room)
        elif layer.text and not layer.text.truncates and ("@hug" in style or style.get("white-space") in _UNWRAPPED):
            self._when_narrow(element, {"white-space": "pre-wrap" if style.get("white-space") == "pre" else "normal"})

    def let_bar_wrap(self, element: HtmlElement) -> None:
        """A row of labels, such as a header's, has nothing that can shrink. In a phone's window it has to wrap."""
        layer = element.layer
        if not layer or not layer.layout or not X_AXIS.is_main(layer) or layer.layout.wraps or element.calls:
            return
        flow = flow_of(layer)
        needed = stacked_size(layer.layout, [child.width for child in flow]) + X_AXIS.insets(layer)
        is_rigid = sum(map(holds_text, flow)) > 1 and not any(map(X_AXIS.fills, flow))
        if is_rigid and _PHONE < needed <= layer.width + 1 and layer not in self._table_rows:
            self._wrap(element, layer.layout)
            self._when_narrow(element, {} if "max-width" in element.style else {"max-width": "100%"})
            self._free_height(element, layer)

    def _wrap(self, row: HtmlElement, layout: Layout) -> None:
        self._when_narrow(row, {} if layout.wraps else {"flex-wrap": "wrap"})
        if layout.is_spread and not row.style.keys() & {"gap", "row-gap"}:
            self._when_narrow(row, {"gap": px(_MARGIN)})
        elif layout.gap < 0 and not layout.is_spread:
            self._keep_overlap_inside(row, layout)

    def _keep_overlap_inside(self, row: HtmlElement, layout: Layout) -> None:
        """Items overlap by a negative margin, which would pull the first of a new line out of the row.

        So the row's first item gets that margin too, and the row as much more padding.
        """
        first = next((child for child in _placed_children(row) if child.layer and child.layer.in_flow), None)
        if first:
            padding = _MARGIN if layout.padding.left > WIDEST_KEPT else layout.padding.left
            self._when_narrow(row, {"padding-left": px(padding - layout.gap)})
            self._when_narrow(first, {"margin-left": px(layout.gap)})

    def _limit_width(self, element: HtmlElement, layer: Layer, room: float) -> None:
        style = element.style
        if style.get("width") != "100%" and not (layer.in_flow and X_AXIS.fills(layer) and "width" not in style):
            limit = {"max-width": f"min({style['max-width']}, 100%)" if "max-width" in style else "100%"}
            if _juts_out(layer):
                self._when_narrow(element, limit)
            else:
                style.update(limit)
        if style.get("min-width", "0") != "0" and (layer.min_width or layer.width) > room:
            least = {"min-width": f"min({style['min-width']}, 100%)"}
            # A percentage counts as nothing when a browser works out the width of a parent that hugs.
            if not layer.parent or layer.parent.sizing_x != "HUG":
                style.update(least)
            elif layer.text and not layer.min_width:
                style.update({"width": style["min-width"], "min-width": "min-content"})
            else:
                self._when_narrow(element, least)

    def _free_height(self, element: HtmlElement, layer: Layer) -> None:
        """Text that wraps needs more height, and a picture that shrinks needs less."""
        style, is_bounded = element.style, Y_AXIS.scrolls(layer) or (layer.text and layer.text.truncates)
        if "height" in style and holds_text(layer) and (layer.layout or layer.text) and not is_bounded:
            self._when_narrow(element, {"height": "auto", "min-height": style["height"]})
            self._keep_overhang(element, layer)
        is_sized = all(style.get(name, "").endswith("px") for name in ("width", "height"))
        if is_sized and (element.tag == "img" or layer.type == "ELLIPSE") and layer.height:
            self._when_narrow(
                element, {"height": "auto", "aspect-ratio": f"{style['width'][:-2]} / {style['height'][:-2]}"}
            )

    def _keep_overhang(self, element: HtmlElement, layer: Layer) -> None:
        """What already runs over a fixed height in the design must not add to it."""
        layout = layer.layout
        flow = [(child, child.layer) for child in _placed_children(element) if child.layer and child.layer.in_flow]
        if not layout or layout.mode == "GRID" or layout.wraps:
            return
        ends = (flow, flow) if layout.mode == "HORIZONTAL" else (flow[:1], flow[-1:])
        top, bottom = layer.box.y + layout.padding.top, layer.box.bottom - layout.padding.bottom
        for side, children in zip(("top", "bottom"), ends):
            for child, inner in children:
                overhang = top - inner.box.y if side == "top" else inner.box.bottom - bottom
                if overhang > 0.5 and "margin" not in child.style:
                    self._when_narrow(child, {f"margin-{side}": px(-overhang)})

    def _fit_children(self, element: HtmlElement, layer: Layer, room: float) -> None:
        flow = []
        for child in _placed_children(element):
            if child.layer and child.style.get("position") in ("absolute", "fixed"):
                self._keep_inside(child, child.layer, layer, room)
            elif child.layer:
                flow.append((child, child.layer))
        layout = layer.layout
        if not layout or not flow:
            return
        for side in ("left", "right"):
            padding = getattr(layout.padding, side)
            if padding > WIDEST_KEPT:
                self._when_narrow(element, {f"padding-{side}": px(_MARGIN)})
            room -= _MARGIN if padding > WIDEST_KEPT else padding
        if layout.mode == "VERTICAL" or (len(flow) == 1 and layout.mode != "GRID"):
            least, most = sorted((layout.padding.left, layout.padding.right))
            is_loose = len(flow) == 1 and not X_AXIS.fills(flow[0][1])
            if is_loose and least > max(WIDEST_KEPT, 0.85 * most):  # its padding was all that centred it
                self._when_narrow(
                    element, {"align-items" if layout.mode == "VERTICAL" else "justify-content": "center"}
                )
            for child, _ in flow:
                self.fit(child, room)
            return
        if layout.gap > WIDEST_KEPT and layout.justify != "SPACE_BETWEEN":
            self._when_narrow(element, {"gap" if "gap" in element.style else "column-gap": px(_MARGIN)})
            layout = layout._replace(gap=_MARGIN)
        if layout.mode == "GRID":
            self._fit_grid(element, layer, layout, flow, room)
        else:
            self._fit_row(element, layer, layout, flow, room)

    def _fit_row(
        self, row: HtmlElement, layer: Layer, layout: Layout, flow: list[tuple[HtmlElement, Layer]], room: float
    ) -> None:
        widths = [inner.width for _, inner in flow]
        needed = stacked_size(layout, widths)
        if needed <= room:
            return
        spare = layer.width - X_AXIS.insets(layer) - needed
        overflows = spare < -1
        share = (room - needed + sum(widths)) / (sum(widths) or 1)
        is_table_row = not overflows and layer in self._table_rows
        if not is_table_row or share < _TIGHTEST_TABLE:
            self._wrap(row, layout)
        lines = wrapped_lines([inner for _, inner in flow]) if layout.wraps else []
        is_even = max(widths) - min(widths) < 1
        for child, inner in flow:
            is_column = inner.width > _COLUMN[0] and inner.sizing_x != "HUG"
            if (is_column or (is_table_row and holds_text(inner))) and not overflows:
                child.style.pop("flex-shrink", None)
                child.style.setdefault("min-width", "0")
            if is_table_row:
                self._fit_cell(child, inner, max(share, _TIGHTEST_TABLE), room)
            elif is_column or (X_AXIS.fills(inner) and holds_text(inner)):
                basis = min(inner.width, _basis(inner.width))
                start = px(round(basis))
                if len(lines) > 1 and is_even:
                    start = f"max({start}, {_share(lines, layout.gap)})"
                # Each grows by what it gave up, which restores the design's proportions.
                growth = 1 if is_even else max(round(inner.width - basis), 1)
                self._when_narrow(child, {"flex": f"{growth} 1 {start}"}, spare - _MARGIN * len(flow))
                self.fit(child, min(max(basis, inner.min_width or 0), room))
            else:
                self.fit(child, room)

    def _fit_cell(self, cell: HtmlElement, layer: Layer, share: float, room: float) -> None:
        """Columns of text keep their proportions, down to `share` of their width."""
        if holds_text(layer):
            room = layer.width * share
            if layer.sizing_x != "HUG":
                self._when_narrow(cell, {"flex": f"{round(layer.width)} 1 {px(round(room))}"})
                if cell.style.get("min-width", "0") != "0" and not layer.min_width:  # a label's width
                    self._when_narrow(cell, {"min-width": "0"})
        self.fit(cell, room)

    def _fit_grid(
        self, grid: HtmlElement, layer: Layer, layout: Layout, cells: list[tuple[HtmlElement, Layer]], room: float
    ) -> None:
        widths = sorted(inner.width for _, inner in cells)
        usual = widths[len(widths) // 2]
        least = min(usual, _basis(usual), room)
        # The design's own tracks stay for as long as the flexible ones can give way.
        flexible = sum(track.type == "FLEX" for track in layout.columns) / (len(layout.columns) or 1)
        spare = layer.width * flexible * (1 - least / (usual or 1))
        share = _share(wrapped_lines([inner for _, inner in cells]), layout.gap)
        tracks = {"grid-template-columns": f"repeat(auto-fit, minmax(clamp({share}, {px(round(least))}, 100%), 1fr))"}
        tracks.update({"grid-template-rows": "none"} if "grid-template-rows" in grid.style else {})
        self._when_narrow(grid, tracks, spare)
        for child, inner in cells:
            freed: Style = {name: "auto" for name in ("grid-column", "grid-row") if name in child.style}
            if "grid-template-rows" in tracks and Y_AXIS.fills(inner):  # its row gave it its height
                freed["min-height"] = px(inner.height)
            self._when_narrow(child, freed, spare)
            self.fit(child, least)

    def _keep_inside(self, element: HtmlElement, layer: Layer, parent: Layer, room: float) -> None:
        """An absolute layer keeps its share of the room beside it."""
        style, left = element.style, layer.box.x - parent.box.x
        spare = parent.width - layer.width
        if "left" in style and "right" in style:
            self.fit(element, room - spare)
            return
        reach = left + layer.width if "left" in style else parent.width - left
        if reach > room and style.get("left") != "50%":
            share = min(max(left / spare, 0), 1) if spare > 1 else 0
            place = percent(round(share, 2)) if round(share, 2) else "0"
            rise = style.get("translate", "0 0").split()[1]
            moved = {"left": place, "translate": f"{'-' * (place != '0')}{place} {rise}"}
            moved.update({"right": "auto"} if "right" in style else {})
            self._when_narrow(
                element, {name: value for name, value in moved.items() if value != style.get(name, "0 0")}
            )
        self.fit(element, room)


def _basis(width: float) -> float:
    return min(max(0.6 * width, _COLUMN[0]), _COLUMN[1])


def _share(lines: list[list[Layer]], gap: float) -> str:
    """A width of which a line holds as many as the longest of `lines`, and no more."""
    return f"{percent(1 / max(map(len, lines)))} - {px(max(gap, 1))}"


def _placed_children(element: HtmlElement) -> list[HtmlElement]:
    """The children, looking through boxes that stand for no layer, such as `main`."""
    return [inner for child in element.elements() for inner in ([child] if child.layer else _placed_children(child))]


def _juts_out(layer: Layer) -> bool:
    """Whether the layer is wider than its room already at the design's own width."""
    parent = layer.parent
    if not parent:
        return False
    room = parent.width - (X_AXIS.insets(parent) if layer.in_flow else 0)
    return layer.width > room + 0.5


def _table_rows(root: Layer) -> set[Layer]:
    """Low rows whose cells line up with those of a row nearby, however each is wrapped. They must not wrap apart."""
    low = (layer for layer in root.walk(hidden=False) if X_AXIS.is_main(layer) and layer.height <= _HIGHEST_ROW)
    rows = sorted((layer for layer in low if len(flow_of(layer)) >= 3), key=lambda row: row.box.y)
    found: set[Layer] = set()
    for at, row in enumerate(rows):
        cells = flow_of(row)
        for other in rows[at + 1 : at + _ROWS_COMPARED]:
            theirs, is_next = flow_of(other), -1 <= other.box.y - row.box.bottom <= _HIGHEST_ROW
            if is_next and len(theirs) == len(cells) and all(abs(a.box.x - b.box.x) < 2 for a, b in zip(cells, theirs)):
                found.update((row, other))
    return found
