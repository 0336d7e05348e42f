"""What a tree of layers shows, in the same terms for a design and for a page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from figloop.design.geometry import Box, grown, intersection, overlap_size, transformed, union
from figloop.design.model import SIDES, WHITE, Color, Layer, Paint, Run
from figloop.design.queries import (
    BOXES,
    LARGEST_DRAWING,
    has_effect,
    image_paints,
    is_arc,
    is_divider,
    is_shown,
    stroke_outset,
    visible_paints,
)
from figloop.web.capture.result import Origin
from figloop.web.capture.shapes import lone_shape

TEXT, DRAWING, LINE, BOX = "text", "drawing", "line", "box"
COLOR_TOLERANCE = 2.5 / 255

_THICKEST_LINE = 4  # px
_BULLETS = ("•", "◦", "▪")  # a design's lists draw their own
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010fffd]+")  # the glyphs of icon fonts
_UNSEEN = re.compile("[\\s\xad\u200b-\u200d\u2060\ufe0f\ufeff]+")


@dataclass(eq=False, repr=False)
class Mark:
    """A text, a drawing, a line, or a box that may hold others."""

    layer: Layer
    kind: str
    box: Box  # from the root's corner
    parent: Mark | None
    origin: Origin | None = None  # on the page's side
    children: list[Mark] = field(default_factory=list)
    partner: Mark | None = None
    shows: bool = True  # False for a wrapper, and for a box in the colour of its backdrop
    is_optional: bool = False  # cut off, or part of something else: the other side need not have it
    opacity: float = 1  # with that of its ancestors
    backdrop: Color | None = WHITE  # None over a picture or a gradient
    side: str = ""  # of a line that is one side of its parent's border
    bounds: tuple[Box, ...] = ()  # other boxes that a picture of a drawing may have
    ink: Box | None = None  # of a drawing that is one shape, without the margin that its frame or SVG has
    runs: tuple[Run, ...] = ()
    key: str = ""  # a text's letters, without case and spaces
    is_joined: bool = False  # a text made of several
    stack: list[Mark] = field(default_factory=list)  # unpaired boxes in the same place, which add to its look
    order: int = 0  # in document order
    last: int = 0  # the order of its last descendant

    def __repr__(self) -> str:
        return f"<{self.kind} {self.layer.id} {self.layer.name[:20]!r}>"

    @property
    def words(self) -> str:
        return " ".join("".join(run.text for run in self.runs).split())

    @property
    def image(self) -> str:
        return next((paint.image or "?" for paint in image_paints(self.layer)), "")

    def walk(self) -> Iterator[Mark]:
        pending = [self]
        while pending:
            mark = pending.pop()
            yield mark
            pending.extend(reversed(mark.children))

    def ancestors(self) -> Iterator[Mark]:
        mark = self.parent
        while mark:
            yield mark
            mark = mark.parent


def letters(text: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFC", text))


def over(top: Color, below: Color) -> Color:
    alpha = top.a + below.a * (1 - top.a)
    channels = ((one * top.a + other * below.a * (1 - top.a)) / (alpha or 1) for one, other in zip(top[:3], below))
    return Color(*channels)._replace(a=alpha)


def flat_color(paints: list[Paint], below: Color | None = Color(0, 0, 0, 0), opacity: float = 1) -> Color | None:  # noqa: B008
    """None unless the paints come to one colour."""
    for paint in paints:
        top = paint.color._replace(a=paint.opacity * opacity)
        below = None if paint.type != "SOLID" else top if top.a > 0.995 else below and over(top, below)
    return below


def is_same_color(one: Color | None, other: Color | None) -> bool:
    if one is None or other is None:
        return False
    is_clear = max(one.a, other.a) < 0.01
    return is_clear or all(abs(a - b) <= COLOR_TOLERANCE for a, b in zip(one, other))


def border_of(layer: Layer) -> list[Paint]:
    """The stroke, if it goes all the way round. Single sides are marks of their own."""
    return visible_paints(layer.strokes) if all(layer.stroke_weights) else []


def pictured_layers(design: Layer, page: Layer) -> set[str]:
    """The ids of hand-placed layers with the size of a drawing on the page. Inference would give them padding."""
    sizes = {(round(one.width), round(one.height)) for one in page.walk() if one.type == "VECTOR"}
    return {one.id for one in design.walk() if (round(one.width), round(one.height)) in sizes and not _is_laid_out(one)}


def _is_laid_out(layer: Layer) -> bool:
    return bool(layer.layout and (len(layer.visible_children) > 1 or any(layer.layout.padding)))


def marks_of(root: Layer, origins: Mapping[str, Origin], pictured: Collection[str] = ()) -> Mark:
    """A frame of vectors whose id is in `pictured` is one drawing, whatever its size and layout."""
    reader = _MarkReader(root, origins, pictured)
    mark = reader.read(root, None, reader.placed(root.box)) or Mark(root, BOX, reader.placed(root.box), None)
    if mark.kind != BOX:
        frame = Layer(root.id, "FRAME", root.name, box=root.box, width=root.width, height=root.height)
        mark.parent = Mark(frame, BOX, mark.box, None, mark.origin, [mark])
        return mark.parent
    mark.shows = True
    return mark


def add_inks(page: Mark, svgs: Mapping[str, str]) -> None:
    for mark in page.walk():
        layer = mark.layer
        if shape := lone_shape(layer, svgs.get(layer.id, "")):
            ink = transformed(shape.ink, layer.absolute)
            mark.ink = ink._replace(x=ink.x + mark.box.x - layer.box.x, y=ink.y + mark.box.y - layer.box.y)


def number(root: Mark) -> list[Mark]:
    """Sets each mark's `order` and `last`, and returns the marks in that order."""
    marks = list(root.walk())
    for order, mark in reversed(list(enumerate(marks))):
        mark.order, mark.last = order, mark.children[-1].last if mark.children else order
    return marks


class _MarkReader:
    def __init__(self, root: Layer, origins: Mapping[str, Origin], pictured: Collection[str]) -> None:
        self._root, self._origins, self._pictured = root, origins, pictured
        self._vectors: dict[Layer, bool | None] = {}

    def placed(self, box: Box) -> Box:
        return Box(box.x - self._root.box.x, box.y - self._root.box.y, box.width, box.height)

    def read(self, layer: Layer, parent: Mark | None, view: Box) -> Mark | None:
        if parent and (not is_shown(layer) or layer.type == "SLICE"):
            return None
        mark = Mark(layer, BOX, self.placed(layer.box), parent, self._origins.get(layer.id))
        mark.opacity = layer.opacity * (parent.opacity if parent else 1)
        if parent:
            mark.backdrop = flat_color(visible_paints(parent.layer.fills), parent.backdrop, parent.opacity)
        mark.is_optional = _is_out_of(view, mark.box)
        if layer.text and layer.type == "TEXT":
            mark.kind, mark.runs, mark.key = TEXT, layer.text.runs, letters(layer.text.characters).casefold()
            mark.is_optional |= bool(
                mark.origin and (mark.origin.selector.endswith("::marker") or mark.key in _BULLETS)
            )
            if _PRIVATE_USE.fullmatch(mark.key):
                mark.kind, mark.key, mark.runs = DRAWING, "", ()
                return mark
            is_inked = layer.strokes or any(visible_paints(run.font.fills or layer.fills) for run in mark.runs)
            return mark if mark.key and is_inked else None
        if parent and is_divider(layer):
            return self._divider(mark, view)
        if (parent or layer.id in self._pictured) and self._holds_vectors(layer):
            return self._drawing(mark, view)
        return self._box(mark, view)

    def _holds_vectors(self, layer: Layer) -> bool | None:
        """False if the layer has only plain shapes; None if it has what no drawing can, such as text or layout."""
        if layer not in self._vectors:
            self._vectors[layer] = self._classify(layer)
        return self._vectors[layer]

    def _classify(self, layer: Layer) -> bool | None:
        if layer.type == "TEXT":
            return None
        if layer.type not in BOXES or is_arc(layer):
            return not is_divider(layer)
        children = layer.visible_children
        if any(child.mask for child in children) and not any(inner.text for inner in layer.walk(hidden=False)):
            return True
        if image_paints(layer):
            return None
        is_large = layer.type != "GROUP" and max(layer.width, layer.height) > LARGEST_DRAWING
        is_container = (_is_laid_out(layer) or is_large) and layer.id not in self._pictured
        if children and (is_container or layer.id in self._origins):
            return None
        kinds = [self._holds_vectors(child) for child in children]
        return None if None in kinds else any(kinds)

    def _divider(self, mark: Mark, view: Box) -> Mark | None:
        layer, (x, y, width, height) = mark.layer, mark.box
        weight = layer.stroke_weights.top
        if layer.type == "LINE" and layer.height < 0.01:
            corner = layer.absolute.apply(0, -weight)  # a line's stroke lies above it
            mark.box = self.placed(layer.absolute._replace(e=corner[0], f=corner[1]).bounds(layer.width, weight))
        else:
            mark.box = (
                Box(x, y - weight / 2, width, weight) if width > height else Box(x - weight / 2, y, weight, height)
            )
        mark.is_optional = _is_out_of(view, mark.box)
        mark.kind = LINE if min(mark.box[2:]) <= weight + 1 else DRAWING
        return mark if visible_paints(layer.strokes) and weight else None

    def _drawing(self, mark: Mark, view: Box) -> Mark | None:
        layer = mark.layer
        mark.kind = DRAWING
        parts = [part for part in layer.walk(hidden=False) if _is_inked(part)]
        if not parts:
            return None
        mark.ink = self.placed(parts[0].box) if len(parts) == 1 and not mark.origin else None
        masks = [part.box for part in layer.children if part.mask]
        inks = [_with_stroke(part) for part in parts]
        shown = [ink for part in parts if min((ink := _clipped(part, layer))[2:]) > 0] or inks
        boxes = [union(inks), union(shown), union([layer.box, *inks]), *masks, *filter(None, [layer.render_box])]
        mark.bounds = (mark.box, *map(self.placed, boxes), intersection(mark.box, view))
        return mark

    def _box(self, mark: Mark, view: Box) -> Mark | None:
        layer = mark.layer
        fills = visible_paints(layer.fills)
        is_filled = bool(fills) and not is_same_color(flat_color(fills, mark.backdrop, mark.opacity), mark.backdrop)
        is_casting = bool(fills) and has_effect(layer)
        mark.shows = is_filled or is_casting or bool(border_of(layer))
        view = intersection(view, mark.box) if layer.clips else view
        for child in layer.children:
            if child.mask and child.visible:
                view = intersection(view, self.placed(child.box))
            elif found := self.read(child, mark, view):
                mark.children.append(found)
        thickness, length = sorted(mark.box[2:])
        thickest = max(_THICKEST_LINE, *layer.stroke_weights) if layer.strokes else _THICKEST_LINE  # as in an <hr>
        is_thin = not mark.children and thickness <= thickest and length > 3 * thickness and not mark.image
        if is_thin and (fills or visible_paints(layer.strokes)) and mark.parent:
            mark.kind, mark.shows = LINE, True
        elif visible_paints(layer.strokes) and not border_of(layer):
            mark.children += _sides(mark)
        return mark if mark.children or mark.shows or fills else None


def _is_out_of(view: Box, box: Box) -> bool:
    return min(overlap_size(box, view)) < (1 if min(box[2:]) >= 1 else 0)


def _is_inked(layer: Layer) -> bool:
    """A captured SVG has no paints in the model."""
    paints = layer.fills + layer.strokes
    return bool(visible_paints(paints)) or (layer.type == "VECTOR" and not paints)


def _with_stroke(layer: Layer) -> Box:
    reach = max(layer.stroke_weights) * stroke_outset(layer) if visible_paints(layer.strokes) else 0
    return grown(layer.box, reach)


def _clipped(part: Layer, drawing: Layer) -> Box:
    """What the frames of a drawing leave of one of its parts."""
    box = _with_stroke(part)
    while part is not drawing and part.parent:
        part = part.parent
        box = intersection(box, part.box) if part.clips else box
    return box


def _sides(mark: Mark) -> Iterator[Mark]:
    """One side of a border looks just like a divider."""
    (x, y, width, height), weights = mark.box, mark.layer.stroke_weights
    strips = (
        Box(x, y, width, weights.top),
        Box(x + width - weights.right, y, weights.right, height),
        Box(x, y + height - weights.bottom, width, weights.bottom),
        Box(x, y, weights.left, height),
    )
    for side, strip, weight in zip(SIDES, strips, weights):
        if weight:
            line = Mark(mark.layer, LINE, strip, mark, mark.origin, side=side)
            line.is_optional, line.opacity, line.backdrop = mark.is_optional, mark.opacity, mark.backdrop
            yield line
