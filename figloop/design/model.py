"""A design as plain typed data. Markup, code and checks are all functions of it.

Enumerations are spelt as in the Plugin API. Every value is the resolved one; where a variable or a style
supplies it, its id stands beside it and is looked up in the Design, which may not know it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Union

from figloop.design.geometry import IDENTITY, Box, Matrix, Point

NOTHING: Mapping[str, Any] = MappingProxyType({})
FRAME_TYPES = frozenset({"FRAME", "COMPONENT", "COMPONENT_SET", "INSTANCE", "SLOT", "SLIDE"})
GROUP_TYPES = frozenset({"GROUP", "BOOLEAN_OPERATION"})  # they take their bounds from their children
MAIN_TYPES = frozenset({"COMPONENT", "COMPONENT_SET"})
CANVAS_TYPES = frozenset({"PAGE", "SECTION"})  # what screens and other top-level frames lie on
NORMAL_BLENDING = frozenset({"NORMAL", "PASS_THROUGH"})
MAX_DEPTH = 150  # of nesting, so that a recursive walk is safe


class Color(NamedTuple):
    """Channels from 0 to 1."""

    r: float
    g: float
    b: float
    a: float = 1.0

    @property
    def hex(self) -> str:
        """#rrggbb, or #rrggbbaa when not opaque."""
        r, g, b, a = (int(max(0, min(1, channel)) * 255 + 0.5) for channel in self)
        return f"#{r:02x}{g:02x}{b:02x}" + ("" if a == 255 else f"{a:02x}")

    def faded(self, opacity: float) -> Color:
        return self._replace(a=self.a * opacity)

    def mixed(self, other: Color, share: float) -> Color:
        return Color(*(a + (b - a) * share for a, b in zip(self, other)))


BLACK = Color(0, 0, 0)
WHITE = Color(1, 1, 1)
LAYOUT_GRID_COLOR = Color(1, 0, 0, 0.1)  # Figma's default


class Sides(NamedTuple):
    top: float = 0
    right: float = 0
    bottom: float = 0
    left: float = 0


SIDES = Sides._fields


class Corners(NamedTuple):
    top_left: float = 0
    top_right: float = 0
    bottom_right: float = 0
    bottom_left: float = 0


class Stop(NamedTuple):
    position: float
    color: Color
    variable: str | None = None


class Paint(NamedTuple):
    """`type` is SOLID, GRADIENT_LINEAR, _RADIAL, _ANGULAR, _DIAMOND, IMAGE, or one that only `raw` describes."""

    type: str
    visible: bool = True
    opacity: float = 1.0  # of a solid paint, all of its transparency: `color` is opaque
    blend_mode: str = "NORMAL"
    color: Color = BLACK
    variable: str | None = None
    handles: tuple[Point, ...] = ()  # start or centre, end, width; as fractions of the layer's box
    stops: tuple[Stop, ...] = ()
    image: str = ""  # Figma's hash of the bytes
    scale_mode: str = "FILL"  # FILL, FIT, CROP or TILE
    image_transform: Matrix = IDENTITY  # CROP: from the layer's unit square into the image's
    scaling_factor: float = 1.0  # TILE
    rotation: float = 0.0
    filters: tuple[tuple[str, float], ...] = ()
    raw: Mapping[str, Any] = NOTHING

    @property
    def rgba(self) -> Color:
        """A solid paint's colour, with the paint's opacity as its alpha."""
        return self.color._replace(a=self.opacity)


class Effect(NamedTuple):
    """`type` is DROP_SHADOW, INNER_SHADOW, LAYER_BLUR, BACKGROUND_BLUR, or another one."""

    type: str
    visible: bool = True
    radius: float = 0.0
    color: Color = BLACK
    x: float = 0.0
    y: float = 0.0
    spread: float = 0.0
    blend_mode: str = "NORMAL"
    shows_behind: bool = False
    variables: Mapping[str, str] = NOTHING  # by color, radius, spread, offsetX, offsetY
    raw: Mapping[str, Any] = NOTHING  # only for what the fields cannot hold: other types and progressive blurs


class LayoutGrid(NamedTuple):
    """Guides drawn over a frame. Auto layout's grid is a `Layout`."""

    pattern: str  # COLUMNS, ROWS or GRID
    visible: bool
    color: Color
    alignment: str
    sections: int  # -1: as many as fit
    size: float
    gutter: float
    offset: float
    variables: Mapping[str, str] = NOTHING  # by count, sectionSize, gutterSize, offset


class Font(NamedTuple):
    """How a run of characters looks."""

    family: str = "Inter"
    style: str = "Regular"
    weight: float = 400
    italic: bool = False
    size: float = 12
    line_height_unit: str = "AUTO"  # AUTO, PIXELS or PERCENT
    line_height: float = 0  # in that unit
    line_height_px: float = 0  # as Figma measured it; 0 when unknown
    letter_spacing: float = 0  # px
    letter_spacing_unit: str = "PIXELS"  # or PERCENT: how it was given, where the export tells
    case: str = "ORIGINAL"
    decoration: str = "NONE"
    position: str = "NORMAL"  # NORMAL, SUPER or SUB
    features: tuple[tuple[str, int], ...] = ()  # OpenType
    fills: tuple[Paint, ...] = ()
    link: str = ""  # a URL, or # and a layer's id
    text_style: str | None = None
    fill_style: str | None = None
    overrides_style: bool = False
    variables: Mapping[str, str] = NOTHING  # by fontFamily, fontStyle, fontWeight, fontSize, lineHeight, letterSpacing


class Run(NamedTuple):
    text: str
    font: Font


class Text(NamedTuple):
    characters: str
    font: Font  # the layer's own, which runs may depart from
    runs: tuple[Run, ...]  # together they spell `characters`
    align: str = "LEFT"
    vertical_align: str = "TOP"
    auto_resize: str = "NONE"  # NONE, HEIGHT or WIDTH_AND_HEIGHT
    truncates: bool = False
    max_lines: int | None = None
    paragraph_spacing: float = 0
    paragraph_indent: float = 0
    list_spacing: float = 0
    line_types: tuple[str, ...] = ()  # NONE, ORDERED or UNORDERED for each paragraph; empty without lists
    line_indents: tuple[int, ...] = ()
    leading_trim: str = "NONE"
    missing_font: bool = False

    @property
    def fonts(self) -> list[Font]:
        """The font of each run; for an empty text, the layer's own."""
        return [run.font for run in self.runs] or [self.font]


class Track(NamedTuple):
    type: str  # FLEX, FIXED or HUG
    value: float = 1


class Layout(NamedTuple):
    """Auto layout."""

    mode: str  # HORIZONTAL, VERTICAL or GRID
    padding: Sides = Sides()
    gap: float = 0  # along the direction; in a grid, between columns
    cross_gap: float = 0  # between wrapped lines; in a grid, between rows
    justify: str = "MIN"  # MIN, CENTER, MAX, SPACE_BETWEEN, SPACE_AROUND or SPACE_EVENLY
    align: str = "MIN"  # MIN, CENTER, MAX or BASELINE
    wraps: bool = False
    align_content: str = "AUTO"  # AUTO or SPACE_BETWEEN
    first_on_top: bool = False
    includes_strokes: bool = False
    columns: tuple[Track, ...] = ()
    rows: tuple[Track, ...] = ()

    @property
    def is_spread(self) -> bool:
        """Whether the spare room is shared out between the children, in which case Figma ignores the gap."""
        return self.justify.startswith("SPACE_")


class Cell(NamedTuple):
    """A layer's place in its parent's grid, counted from 0."""

    row: int = 0
    column: int = 0
    row_span: int = 1
    column_span: int = 1
    horizontal: str = "AUTO"  # AUTO, MIN, CENTER or MAX
    vertical: str = "AUTO"


class Outline(NamedTuple):
    data: str  # an SVG path in the layer's own coordinates
    winding: str  # NONZERO, EVENODD or NONE


class Property(NamedTuple):
    """A component property: its value on an instance, or its default on a component."""

    key: str  # with the #id suffix that Figma adds
    type: str  # VARIANT, TEXT, BOOLEAN, INSTANCE_SWAP (the value is a component's id) or SLOT
    value: str | bool
    variable: str | None = None

    @property
    def name(self) -> str:
        return self.key if self.type == "VARIANT" else property_name(self.key)


def property_name(key: str) -> str:
    return key.rpartition("#")[0] or key


@dataclass(eq=False, repr=False)
class Layer:
    id: str
    type: str  # PAGE and POLYGON, not REST's CANVAS and REGULAR_POLYGON; unknown types are kept
    name: str
    parent: Layer | None = None  # of a root too, when known; such an ancestor may lack its other children
    children: list[Layer] = field(default_factory=list)  # back to front, hidden ones included
    index: int = 0  # among all of the parent's children
    omitted: int = 0  # children after these that a shallow read left out
    visible: bool = True
    locked: bool = False

    width: float = 0  # before rotation
    height: float = 0
    is_size_guessed: bool = False  # turned by 45° in an export that gives only the upright box
    transform: Matrix = IDENTITY  # into the parent's coordinates, even if the parent is a group
    absolute: Matrix = IDENTITY  # into the page's
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009 - upright, on the page
    render_box: Box | None = None  # with shadows and strokes, after clipping

    layout: Layout | None = None
    sizing_x: str = "FIXED"  # FIXED, HUG or FILL; also set for text outside auto layout
    sizing_y: str = "FIXED"
    min_width: float | None = None
    max_width: float | None = None
    min_height: float | None = None
    max_height: float | None = None
    is_absolute: bool = False  # taken out of its parent's auto layout
    align_self: str = "INHERIT"  # MIN, CENTER or MAX in old files
    cell: Cell | None = None
    constraint_x: str = "MIN"  # MIN, CENTER, MAX, STRETCH or SCALE
    constraint_y: str = "MIN"
    clips: bool = False
    overflow: str = "NONE"  # scrolling: NONE, HORIZONTAL, VERTICAL or BOTH
    scroll_behavior: str = "SCROLLS"  # or FIXED, STICKY_SCROLLS

    opacity: float = 1.0
    blend_mode: str = "PASS_THROUGH"
    mask: str | None = None  # ALPHA, VECTOR or LUMINANCE: it masks the siblings after it
    fills: tuple[Paint, ...] = ()  # bottom first, hidden ones included; a page's background
    strokes: tuple[Paint, ...] = ()
    stroke_weights: Sides = Sides(1, 1, 1, 1)  # noqa: RUF009
    stroke_align: str = "INSIDE"
    stroke_cap: str = "NONE"
    stroke_join: str = "MITER"
    dashes: tuple[float, ...] = ()
    radii: Corners = Corners()  # noqa: RUF009
    corner_smoothing: float = 0
    effects: tuple[Effect, ...] = ()
    layout_grids: tuple[LayoutGrid, ...] = ()
    text: Text | None = None  # of stickies, shapes, connectors, cells and code blocks too
    paths: tuple[Outline, ...] = ()  # a vector's own, else the outline of its fill, if the export has either
    stroke_paths: tuple[Outline, ...] = ()  # the outline of its stroke, if the export has it

    # By Plugin API field: width, itemSpacing, paddingTop, topLeftRadius, strokeTopWeight, characters and so on.
    variables: Mapping[str, str] = field(default_factory=dict)
    modes: Mapping[str, str] = field(default_factory=dict)  # collection id to mode id
    styles: Mapping[str, str] = field(default_factory=dict)  # by fill, stroke, effect, grid, text

    component: str | None = None  # an instance's main component
    properties: tuple[Property, ...] = ()
    references: Mapping[str, str] = field(default_factory=dict)  # characters, visible, mainComponent: property key
    overridden: frozenset[str] = frozenset()  # the fields in which it departs from its main component
    description: str = ""
    annotations: tuple[str, ...] = ()
    reactions: tuple[Mapping[str, Any], ...] = ()

    # Rarer fields under their Plugin API names: arcData, pointCount, innerRadius, booleanOperation, shapeType,
    # connectorStart, exportSettings, guides, css and the others in extra_fields.SHAPES.
    extra: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.type} {self.id} {self.name!r}>"

    @property
    def x(self) -> float:
        return self.transform.e

    @property
    def y(self) -> float:
        return self.transform.f

    @property
    def rotation(self) -> float:
        return self.transform.rotation

    @property
    def in_flow(self) -> bool:
        """Whether the parent's auto layout places this layer."""
        return self.parent is not None and self.parent.layout is not None and not self.is_absolute

    @property
    def visible_children(self) -> list[Layer]:
        return [child for child in self.children if child.visible]

    def walk(self, hidden: bool = True) -> Iterator[Layer]:
        """This layer and its descendants in document order, with or without the hidden ones."""
        pending = [self]
        while pending:
            layer = pending.pop()
            yield layer
            pending.extend(reversed(layer.children if hidden else layer.visible_children))

    def ancestors(self) -> Iterator[Layer]:
        """Nearest first."""
        layer = self.parent
        while layer is not None:
            yield layer
            layer = layer.parent


class Alias(NamedTuple):
    id: str  # of the variable that supplies the value


# A dict is a value with no plainer form, such as an easing or a colour with an aliased opacity.
Value = Union[bool, float, str, Color, Alias, dict[str, Any]]


@dataclass
class Collection:
    id: str
    name: str
    modes: dict[str, str] = field(default_factory=dict)  # id to name, the default first
    default_mode: str = ""
    remote: bool = False
    hidden: bool = False
    key: str = ""
    origin: str = ""  # the key that it had in the token file that it was imported from


@dataclass
class Variable:
    id: str
    name: str
    collection: Collection  # only its id is known where an export leaves the collection out
    type: str = ""  # COLOR, FLOAT, STRING, BOOLEAN, EASING or TIMING
    values: dict[str, Value] = field(default_factory=dict)  # by mode id
    scopes: tuple[str, ...] = ()
    code_syntax: dict[str, str] = field(default_factory=dict)
    description: str = ""
    key: str = ""
    remote: bool = False
    hidden: bool = False
    origin: str = ""
    has_namesake: bool = False  # in a Design: another variable in the file has this name


@dataclass
class Style:
    id: str  # in a Design, as in the export; the Plugin API then knows the style by its key
    name: str
    type: str  # PAINT, TEXT, EFFECT or GRID
    # Plugin API values: paints, effects, layoutGrids, or fontName, fontSize and the like. Empty in a Design.
    fields: dict[str, Any] = field(default_factory=dict)
    description: str = ""
    key: str = ""
    origin: str = ""
    remote: bool = False
    has_namesake: bool = False


class Component(NamedTuple):
    id: str
    name: str  # of a variant: "Size=Large, State=Hover"
    family: str  # the name of its set, else its own: what people call it
    set_id: str | None = None
    key: str = ""
    description: str = ""
    remote: bool = False
    defaults: Mapping[str, Any] = NOTHING  # by property key, when known


@dataclass(eq=False)
class Design:
    roots: list[Layer]
    variables: dict[str, Variable] = field(default_factory=dict)
    collections: dict[str, Collection] = field(default_factory=dict)
    styles: dict[str, Style] = field(default_factory=dict)
    components: dict[str, Component] = field(default_factory=dict)
    file_key: str = ""  # the same for all reads of one file
    unread_roots: int = 0  # selected layers that a read with a limit left out
    snapshot: Path | None = None  # None for a live file
    vectors: dict[str, Path] = field(default_factory=dict)  # a snapshot's SVGs of whole layers, by layer id
    images: dict[str, Path] = field(default_factory=dict)  # its bitmaps of whole layers, by layer id
    has_shared_pictures: bool = False  # `vectors` and `images` come from mapping.json, so may be another export's
    image_fills: dict[str, Path] = field(default_factory=dict)  # its original images, by Paint.image

    @property
    def root(self) -> Layer:
        return self.roots[0]

    def walk(self, hidden: bool = True) -> Iterator[Layer]:
        for root in self.roots:
            yield from root.walk(hidden)

    @cached_property
    def by_id(self) -> dict[str, Layer]:
        return {layer.id: layer for layer in self.walk()}
