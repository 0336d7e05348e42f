"""How the design arranges the marks that have partners: in rows and columns, and what stretches."""

from __future__ import annotations

from dataclasses import dataclass, field

from figloop.compare.differences import X, Y, interval
from figloop.compare.marks import BOX, TEXT, Mark
from figloop.compare.texts import letter_boxes
from figloop.design.geometry import Box, union
from figloop.design.layout import AXES
from figloop.design.model import Sides

START, MIDDLE, END = range(3)
_ANCHORS = {"CENTER": MIDDLE, "MAX": END}


@dataclass(eq=False, repr=False)
class PairedBlock:
    """A mark that has a partner or holds one that has, or one line of a wrapping frame or grid."""

    mark: Mark
    box: Box  # of its layer
    in_design: Box  # the bounds of what shows of it
    on_page: Box
    is_visible: bool = False  # its own edges show on both sides
    is_line: bool = False
    main: int | None = None  # the axis along which `flow` runs
    flow: list[PairedBlock] = field(default_factory=list)
    loose: list[PairedBlock] = field(default_factory=list)  # placed by hand, over the flow
    parent: PairedBlock | None = None

    @property
    def partner(self) -> Mark | None:
        """The page's element with the same content, whose box may or may not show."""
        return None if self.is_line else self.mark.partner

    @property
    def padding(self) -> Sides:
        return self.mark.layer.layout.padding if self.mark.layer.layout and not self.is_line else Sides()

    def sizing(self, axis: int) -> str:
        return ("FILL", "HUG")[axis] if self.is_line else AXES[axis].sizing(self.mark.layer)

    def is_spread(self, axis: int) -> bool:
        layout = self.mark.layer.layout
        return bool(layout and layout.is_spread and axis == self.main and len(self.flow) > 1)

    def anchor(self, axis: int) -> int:
        """Where its content gathers."""
        layout = self.mark.layer.layout
        if not layout or layout.mode == "GRID":
            return START
        is_along = axis == (X if layout.mode == "HORIZONTAL" else Y)
        if is_along and layout.justify in ("SPACE_AROUND", "SPACE_EVENLY"):
            return MIDDLE
        is_lines = not is_along and self.flow[0].is_line
        return START if is_lines else _ANCHORS.get(layout.justify if is_along else layout.align, START)

    def touches(self, child: PairedBlock, axis: int, side: int) -> bool:
        """Whether nothing but padding lies between the child and that side."""
        (start, end), (first, last) = interval(self.box, axis), interval(child.box, axis)
        room = first - start if side == START else end - last
        return room <= padding_at(self.padding, axis, side) + max(self.mark.layer.stroke_weights) + 0.5

    def spans_parent(self, axis: int) -> bool:
        parent = self.parent
        return bool(parent and parent.touches(self, axis, START) and parent.touches(self, axis, END))

    def follows_parent(self, axis: int) -> bool:
        """Whether a page may well take its size from the room around it."""
        is_cell = self.parent is not None and self.parent.is_line and axis == X and self.mark.layer.cell is not None
        return self.sizing(axis) == "FILL" or self.spans_parent(axis) or is_cell


def padding_at(sides: Sides, axis: int, side: int) -> float:
    return ((sides.left, sides.right), (sides.top, sides.bottom))[axis][side == END]


def block_of(mark: Mark) -> PairedBlock | None:
    other = mark.partner
    if mark.side:
        return None
    if other and mark.kind == TEXT:
        return PairedBlock(mark, mark.box, *letter_boxes(mark, other), is_visible=True)
    children = list(filter(None, map(block_of, mark.children)))
    is_visible = bool(other and ((mark.shows and other.shows) or not mark.parent))
    if other and (is_visible or (mark.kind != BOX and not children)):
        block = PairedBlock(mark, mark.box, mark.box, other.box, is_visible=True)
    elif children:
        block = _around(mark, mark.box, children)
    else:
        return None
    layout = mark.layer.layout
    block.flow = [child for child in children if layout and not child.mark.layer.is_absolute]
    block.loose = [child for child in children if not layout or child.mark.layer.is_absolute]
    if layout and block.flow:
        block.main = X if layout.mode == "HORIZONTAL" else Y
        if layout.wraps or layout.mode == "GRID":
            block.main, block.flow = Y, _lines(block)
    elif not is_visible:
        block.flow, block.loose = block.loose, []
    for child in block.flow + block.loose:
        child.parent = block
    return block


def _around(mark: Mark, box: Box, children: list[PairedBlock]) -> PairedBlock:
    inside = [child for child in children if not child.mark.layer.is_absolute] or children
    return PairedBlock(
        mark, box, union([child.in_design for child in inside]), union([child.on_page for child in inside])
    )


def _lines(frame: PairedBlock) -> list[PairedBlock]:
    rows: list[list[PairedBlock]] = []
    for child in sorted(frame.flow, key=lambda child: child.box.y):
        if rows and child.box.y < min(one.box.bottom for one in rows[-1]) - 1:
            rows[-1].append(child)
        else:
            rows.append([child])
    left, width = frame.box.x + frame.padding.left, frame.box.width - frame.padding.left - frame.padding.right
    lines = []
    for row in rows:
        row.sort(key=lambda child: child.box.x)
        line = _around(frame.mark, union([child.box for child in row])._replace(x=left, width=width), row)
        line.is_line, line.main, line.flow = True, X, row
        for child in row:
            child.parent = line
        lines.append(line)
    return lines
