"""The boxes that layout inference arranges, and questions about them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from figloop.design.geometry import Box, Matrix, contains, overlap_size, transformed, union
from figloop.design.infer.columns import Column, find_columns, find_lined_up
from figloop.design.layout import AXES, X_AXIS, Y_AXIS, Axis, box_in_parent
from figloop.design.model import FRAME_TYPES, NORMAL_BLENDING, Layer
from figloop.design.queries import has_effect

T = TypeVar("T")

EXACT = 0.02  # px; lengths that differ by less are equal
ADDED = "+"  # the id of an added frame, until it is given one
PATHS = frozenset({"VECTOR", "BOOLEAN_OPERATION", "STAR", "POLYGON"})
# The fields of Layer that a frame takes over from the shape that is its background.
SURFACE = ("fills", "strokes", "stroke_weights", "stroke_align", "stroke_join", "dashes", "radii", "corner_smoothing")
MOST_OVERLAP = 0.9  # of the smaller of two blocks that follow each other
SPREAD_GAP = 48  # px; a wider gap in a row is spare room, which stretches
_WIDE = 160  # px; a narrower box keeps its width when its parent is resized
_MOST_COMPARISONS = 200  # for each box, so that a heap of boxes cannot take quadratic time


class NoLayout(Exception):
    """The boxes cannot be arranged. `culprits` are the blocks in the way, if any are known."""

    def __init__(self, culprits: Sequence[Block] = ()) -> None:
        self.culprits = culprits


class Hint(NamedTuple):
    """What a web page's CSS says of a layer. It chooses among layouts that fit the measured boxes."""

    direction: str | None = None  # HORIZONTAL, VERTICAL or GRID
    wraps: bool = False
    sizing_x: str | None = None  # FILL, HUG or FIXED
    sizing_y: str | None = None
    absolute: bool = False
    justify: str | None = None
    align: str | None = None
    margins: tuple[float, float] = (0, 0)  # left and right


NO_HINT = Hint()


@dataclass(eq=False)
class Block:
    """A layer, or a frame to be added. All boxes are in the coordinates of the container that is being arranged."""

    layer: Layer
    box: Box
    texts: int = 0
    elastic: bool = False  # its width should follow its parent's
    kind: Hashable = None  # equal for blocks that play the same part
    hint: Hint = NO_HINT
    is_tile: bool = False  # a sibling with other words has the same width, so the width is not that of the words
    is_cell: bool = False  # an added frame that keeps its content centred where it is
    scales: bool = False  # it is out of any flow, and keeps its share of its parent's width
    side: str | None = None  # MIN or MAX, for a cell of a table that keeps its content to that side
    column: Column | None = None  # of a label in a table
    likely_column: Column | None = None  # the same, but two rows are enough, which may line up by chance
    is_lined_up: bool = False  # it holds a text that shares an edge with one in another row
    z: int = 0  # its place in the paint order
    loose: bool = False  # an added frame that shows nothing, so it may grow to take up an offset as padding
    axis: Axis = Y_AXIS
    flow: list[Block] = field(default_factory=list)
    over: list[Block] = field(default_factory=list)  # its absolute children
    lines: list[list[Block]] = field(default_factory=list)  # `flow` in rows, if it wraps

    def start(self, axis: Axis) -> float:
        return self.box.x if axis is X_AXIS else self.box.y

    def end(self, axis: Axis) -> float:
        return self.box.right if axis is X_AXIS else self.box.bottom

    def stretch(self, axis: Axis, start: float, end: float) -> None:
        x, y, width, height = self.box
        self.box = Box(start, y, end - start, height) if axis is X_AXIS else Box(x, start, width, end - start)

    def take(self, content: Block) -> None:
        """Makes `content` this block's flow. If it is an invisible added frame, its children are taken instead."""
        if content.loose:
            self.axis, self.flow, self.lines = content.axis, content.flow, content.lines
            self.over += content.over
        else:
            self.axis, self.flow = X_AXIS if is_label(content.layer) else Y_AXIS, [content]


Pairs = list[tuple[Block, Block]]


class Survey:
    """What is known of the tree before any of it is arranged."""

    def __init__(self, root: Layer, hints: Mapping[str, Hint], keep_layers: bool) -> None:
        self.hints, self.keep_layers = hints, keep_layers
        self.texts: dict[str, int] = {}
        self.elastic: dict[str, bool] = {}
        self.words: dict[str, int] = {}  # a hash of the texts in each layer
        self.levels: dict[str, int] = {}  # of nesting below each layer
        self.tiles: set[str] = set()  # the layers that are as wide as a sibling with other words
        self.filling = {layer.id for layer in root.walk() if layer.sizing_x == "FILL"}
        self.filling_down = {layer.id for layer in root.walk() if layer.sizing_y == "FILL"}
        self.reach: dict[str, Box] = {}  # of a layer whose children stick out: all of it, in its own coordinates
        labels = list(filter(is_label, root.walk(hidden=False)))
        self.columns, self.likely_columns = find_columns(labels), find_columns(labels, least_rows=2)
        self.lined_up = find_lined_up([layer for layer in root.walk(hidden=False) if layer.text])
        for layer in reversed(list(root.walk())):
            self.note(layer)

    def note(self, layer: Layer) -> None:
        """The layer's children must have been noted first."""
        shown = layer.visible_children
        self.texts[layer.id] = (layer.type == "TEXT") + sum(self.texts[child.id] for child in shown)
        self.elastic[layer.id] = self._is_elastic(layer, shown)
        self.levels[layer.id] = max((self.levels[child.id] + 1 for child in layer.children), default=0)
        self.words[layer.id] = hash((layer.text and layer.text.characters, *(self.words[child.id] for child in shown)))
        self.tiles.update(tiles((child.id, child.width, self.words[child.id]) for child in shown if child.children))
        if any(child.id in self.lined_up for child in shown):
            self.lined_up.add(layer.id)
        if shown and not layer.clips and layer.type != "BOOLEAN_OPERATION" and not any(child.mask for child in shown):
            held = union([self.reach_of(child) for child in shown])
            own = Box(0, 0, layer.width, layer.height)
            if not contains(own, held, 2):
                self.reach[layer.id] = union([own, held])

    def reach_of(self, layer: Layer) -> Box:
        """The layer's box in its parent, with the children that stick out."""
        return transformed(self.reach[layer.id], layer.transform) if layer.id in self.reach else box_in_parent(layer)

    def _is_elastic(self, layer: Layer, shown: list[Layer]) -> bool:
        if not layer.transform.is_upright or layer.sizing_x == "HUG" or is_label(layer):
            return False
        if sizing := self.hints.get(layer.id, NO_HINT).sizing_x:
            return sizing == "FILL"
        if layer.type == "GROUP" and (not self.texts[layer.id] or len(shown) == 1):
            return self.texts[layer.id] > 0 and self.elastic[shown[0].id]
        if _is_as_wide_as_its_words(layer, shown):
            return False
        if layer.type == "GROUP" or layer.type in FRAME_TYPES:
            is_drawing = not self.texts[layer.id] and shown and not any(self.elastic[child.id] for child in shown)
            return layer.width >= _WIDE and not (is_drawing and layer.height * 3 > layer.width)
        return layer.width >= _WIDE and (layer.type in ("TEXT", "RECTANGLE", "LINE") or layer.height <= 2)

    def block(self, layer: Layer, offset: Matrix | None = None) -> Block:
        """A block with its own copy of the layer. `offset` is that of the groups that it is taken out of."""
        box = transformed(box_in_parent(layer), offset) if offset else box_in_parent(layer)
        texts = self.texts[layer.id]
        font = layer.text.font if layer.text else None
        kind = (font.size, font.weight) if font else "box" if texts else "graphic"
        hint = self.hints.get(layer.id, NO_HINT)
        block = Block(copied(layer), box, texts, self.elastic[layer.id], kind, hint, layer.id in self.tiles)
        block.column, block.is_lined_up = self.columns.get(layer.id), layer.id in self.lined_up
        block.likely_column = self.likely_columns.get(layer.id)
        return block


def _is_as_wide_as_its_words(layer: Layer, shown: list[Layer]) -> bool:
    """Whether it only wraps labels. Several that lie far apart, or span most of their frame, were spread on purpose."""
    if not shown or not all(map(is_label, shown)):
        return False
    if layer.type != "GROUP":
        return len(shown) == 1 and layer.width - shown[0].width <= EXACT
    frame = layer
    while frame.type == "GROUP" and frame.parent:
        frame = frame.parent
    boxes = sorted(map(box_in_parent, shown))
    return layer.width < frame.width / 2 and all(b.x - a.right <= SPREAD_GAP for a, b in zip(boxes, boxes[1:]))


def tiles(siblings: Iterable[tuple[T, float, int]]) -> list[T]:
    """The siblings that share their width with one that has other words. Each comes with its width and text hash."""
    by_width = defaultdict(list)
    for thing, width, words in siblings:
        by_width[round(width)].append((thing, words))
    return [thing for same in by_width.values() if len({words for _, words in same}) > 1 for thing, _ in same]


def copied(layer: Layer) -> Layer:
    """A copy that shares the layer's children."""
    copy = Layer.__new__(Layer)
    copy.__dict__.update(layer.__dict__)
    return copy


def added(members: list[Block], axis: Axis, name: str = "") -> Block:
    """A new frame around blocks that follow each other."""
    layer = Layer(ADDED, "FRAME", name or ("Row" if axis is X_AXIS else "Column"))
    box, texts = union([member.box for member in members]), sum(member.texts for member in members)
    kind = hash(tuple(member.kind for member in members))
    elastic = any(member.elastic for member in members)
    return Block(layer, box, texts, elastic, kind, z=members[0].z, loose=True, axis=axis, flow=members)


def wrapped(block: Block) -> Block:
    """The block in an invisible frame that can take padding, unless it is such a frame already."""
    if block.loose:
        return block
    wrapper = added([block], Y_AXIS, "Box")
    wrapper.hint = wrapper.hint._replace(sizing_x="FILL" if block.hint.sizing_x == "FILL" else None)
    return wrapper


def across(axis: Axis) -> Axis:
    return Y_AXIS if axis is X_AXIS else X_AXIS


def is_label(layer: Layer) -> bool:
    """Whether it is a text as wide as its words."""
    return layer.text is not None and layer.text.auto_resize == "WIDTH_AND_HEIGHT"


def are_alike(a: Block, b: Block) -> bool:
    return a.kind == b.kind and min(abs(a.box.width - b.box.width), abs(a.box.height - b.box.height)) <= 1


def is_plain(layer: Layer) -> bool:
    """Whether nothing about the layer applies to its children as a whole."""
    is_blended = layer.opacity < 1 or layer.blend_mode not in NORMAL_BLENDING
    return layer.transform.is_upright and not (is_blended or layer.mask or layer.reactions or layer.references)


def is_box(layer: Layer) -> bool:
    """Whether it is the plain background of a card or a button, as opposed to a picture or an ornament."""
    is_shape = layer.type == "RECTANGLE" or layer.type in FRAME_TYPES
    return is_shape and layer.transform.is_upright and not is_picture(layer) and not has_effect(layer, "LAYER_BLUR")


def is_picture(layer: Layer) -> bool:
    return any(paint.type == "IMAGE" for paint in layer.fills)


def can_follow(a: Block, b: Block) -> bool:
    """Whether two blocks overlap so little that a negative gap describes it."""
    is_content = all(block.texts or is_picture(block.layer) for block in (a, b))
    # A text box that was drawn by hand is often much larger than its words.
    is_blank = a.texts and b.texts and any(block.layer.text and not is_label(block.layer) for block in (a, b))
    for axis, depth in zip(AXES, overlap_size(a.box, b.box)):
        if depth <= min(axis.size(a.box), axis.size(b.box)) * (MOST_OVERLAP if is_blank else 0.5) + EXACT and (
            depth <= 8 or is_content or are_alike(a, b)
        ):
            return True
    return False


def area(block: Block) -> float:
    return block.box.width * block.box.height


def weight(block: Block) -> tuple[int, float]:
    """Of two blocks that cannot both flow, the lighter goes absolute."""
    return block.texts, area(block)


def overlaps(blocks: Sequence[Block]) -> Pairs:
    """The pairs that overlap, the lower first. It sweeps strips about as high as a block."""
    pitch = max(sum(block.box.height for block in blocks) / max(len(blocks), 1), 1)
    strips = defaultdict(list)
    for block in sorted(blocks, key=lambda block: block.box.x):
        for strip in range(int(block.box.y // pitch), int(block.box.bottom // pitch) + 1):
            strips[strip].append(block)
    pairs, budget = [], _MOST_COMPARISONS * len(blocks)
    for strip, members in strips.items():
        for a, b in _side_by_side(members):
            if (budget := budget - 1) < 0:
                raise NoLayout
            meet = a.box.y < b.box.bottom - EXACT and b.box.y < a.box.bottom - EXACT
            if meet and int(max(a.box.y, b.box.y) // pitch) == strip:
                pairs.append((a, b) if a.z < b.z else (b, a))
    return pairs


def _side_by_side(blocks: list[Block]) -> Iterator[tuple[Block, Block]]:
    """The pairs whose spans along x overlap. `blocks` are sorted by their left edges."""
    active: list[Block] = []
    for block in blocks:
        active = [other for other in active if other.box.right - EXACT > block.box.x]
        for other in active:
            yield other, block
        active.append(block)
