"""The properties that place and size a layer, and lay out its children."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from figloop.css.numbers import is_number, number, show_number, show_numbers, whole
from figloop.css.syntax import BadValue, call, choose, split
from figloop.design.extra_fields import has_locked_ratio
from figloop.design.geometry import Point
from figloop.design.model import CANVAS_TYPES, GROUP_TYPES, Layer, Layout, Track
from figloop.design.rest import PADDING_FIELDS
from figloop.markup import values as v
from figloop.markup.properties.row import Row, amount, choice, four_sided, informs, plain, switch
from figloop.markup.tags import DRAWN, EVERY, FRAMES, PLACED
from figloop.markup.values import Names, Values

_SIZED = PLACED - {"STICKY", "CONNECTOR", "CODE_BLOCK", "TABLE"}  # FigJam sizes those itself
_POSITIONED = PLACED - {"CONNECTOR"}
_CONSTRAINED = DRAWN - GROUP_TYPES - {"SLIDE"}
_EDGES = {"start": "MIN", "center": "CENTER", "end": "MAX", "flex-start": "MIN", "flex-end": "MAX"}
_SPREADS = {
    prefix + word: "SPACE_" + word.upper() for prefix in ("space-", "") for word in ("between", "around", "evenly")
}
_DISPLAYS = {"flex": "HORIZONTAL", "inline-flex": "HORIZONTAL", "grid": "GRID", "block": "VERTICAL"}
_SELF = {"auto": "AUTO", **_EDGES}
_ACROSS = {"left": "MIN", "center": "CENTER", "right": "MAX", "stretch": "STRETCH", "scale": "SCALE"}
_DOWN = {"top": "MIN", "center": "CENTER", "bottom": "MAX", "stretch": "STRETCH", "scale": "SCALE"}


def _position_of(layer: Layer) -> Point:
    """Figma measures from the nearest frame, not from a group."""
    x, y = layer.x, layer.y
    above = layer.parent
    while above is not None and above.type in GROUP_TYPES:
        x, y, above = x + above.x, y + above.y, above.parent
    return x, y


def _size(name: str, axis: str, get: Callable[[Layer], tuple[str, float]]) -> Row:
    sizing = "layoutSizing" + axis
    words = {"hug": "HUG", "auto": "HUG", "fit-content": "HUG", "fill": "FILL", "100%": "FILL", "fixed": "FIXED"}

    def parse(text: str) -> Values:
        if text in words or not (text.startswith("$") or is_number(text)):
            return {sizing: choose(text, words)}
        return {name: v.bindable(text, lambda word: number(word, 0)), sizing: "FIXED"}

    def show(layer: Layer, names: Names) -> str:
        mode, size = get(layer)
        return names.bound(layer.variables.get(name), show_number(size)) if mode == "FIXED" else mode.lower()

    help = "px | hug | fill (inside auto layout). Auto layout and text hug unless told otherwise."
    return Row(name, help, _SIZED, (name, sizing), parse, show, aliases=(name[0], sizing))


def _limit(name: str, field: str, attribute: str) -> Row:
    def parse(text: str) -> Any:
        return None if text in ("", "none") else v.bindable(text, lambda word: number(word, 0) or None)

    def show(layer: Layer, names: Names) -> str:
        limit = getattr(layer, attribute)
        return "none" if limit is None else names.bound(layer.variables.get(field), show_number(limit))

    return plain(
        name, "px | none. Needs auto layout, its own or its parent's.", DRAWN, field, parse, show, default="none"
    )


def _parse_constraints(text: str) -> Values:
    if text.startswith("{"):
        given = v.json_objects(text, "horizontal")[0]
        text = f"{given['horizontal']} {given.get('vertical')}"
    words = split(text)
    if len(words) == 1:
        words = [words[0] if words[0] not in ("top", "bottom") else "left", words[0] if words[0] in _DOWN else "top"]
    if len(words) != 2:
        raise BadValue("it takes a horizontal and a vertical constraint")
    across, down = reversed(words) if words[0] in ("top", "bottom") or words[1] in ("left", "right") else words
    return {"horizontal": choose(across, _ACROSS), "vertical": choose(down, _DOWN)}


def _show_constraints(layer: Layer, _: Names) -> str | None:
    if layer.parent is None or layer.parent.type in CANVAS_TYPES or layer.in_flow:
        return None
    across = next((word for word, constant in _ACROSS.items() if constant == layer.constraint_x), "left")
    down = next((word for word, constant in _DOWN.items() if constant == layer.constraint_y), "top")
    return across if across == down else f"{across} {down}"


def _parse_gap(text: str) -> Values:
    if text == "auto":
        return {"primaryAxisAlignItems": "SPACE_BETWEEN"}
    gaps = [v.bindable(word, number) for word in split(text)]
    if len(gaps) not in (1, 2):
        raise BadValue("it takes one or two lengths")
    return dict(zip(("itemSpacing", "counterAxisSpacing"), reversed(gaps)))


def _show_gap(layer: Layer, names: Names) -> str | None:
    layout = layer.layout
    if not layout:
        return None
    is_grid = layout.mode == "GRID"
    along, across = ("gridColumnGap", "gridRowGap") if is_grid else ("itemSpacing", "counterAxisSpacing")
    gap = names.bound(layer.variables.get(along), show_number(layout.gap))
    if not is_grid and not layout.wraps:
        return gap
    cross_gap = names.bound(layer.variables.get(across), show_number(layout.cross_gap))
    return gap if cross_gap == gap else f"{cross_gap} {gap}"


def _track(word: str) -> list[Values]:
    name, inside = call(word)
    if name == "repeat" and "(" not in inside:
        count, _, tracks = inside.partition(",")
        return [track for part in split(tracks)[:1000] for track in _track(part)] * whole(count, 1, 1000)
    if word in ("hug", "auto"):
        return [{"type": "HUG"}]
    if word.endswith("fr"):
        return [{"type": "FLEX", "value": number(word, 0, unit="fr")}]
    return [{"type": "FIXED", "value": number(word, 0)}]


def _tracks(name: str, axis: str, get: Callable[[Layout], tuple[Track, ...]]) -> Row:
    def parse(text: str) -> Values:
        words = split(f"repeat({text}, 1fr)" if text.isdigit() else text)
        sizes = [dict(track) for track in itertools.islice(itertools.chain.from_iterable(map(_track, words)), 1001)]
        if not 1 <= len(sizes) <= 1000:
            raise BadValue("a grid has 1 to 1000 tracks")
        return {f"grid{axis}Count": len(sizes), f"grid{axis}Sizes": sizes}

    def show(layer: Layer, _: Names) -> str | None:
        if layer.type == "TABLE":
            edges = {round(cell.box.x if axis == "Column" else cell.box.y) for cell in layer.children}
            return str(layer.extra.get(f"num{axis}s") or len(edges) or 1)
        if not layer.layout or layer.layout.mode != "GRID":
            return None
        units = {"FLEX": "fr", "FIXED": "px"}
        words = [show_number(size) + units[kind] if kind in units else "hug" for kind, size in get(layer.layout)]
        return str(len(words)) if set(words) == {"1fr"} else " ".join(words)

    help = 'Of a grid or a table: a count, or tracks such as "200px 1fr hug" or "repeat(3, 80px)". fr needs a size.'
    fields = (f"grid{axis}Sizes", f"grid{axis}Count")
    return Row(name, help, FRAMES | {"TABLE"}, fields, parse, show, aliases=(f"grid-template-{name}",))


def _pair(name: str, help: str, fields: tuple[str, str], base: int, **rest: Any) -> Row:
    def parse(text: str) -> Values:
        words = split(text)
        if len(words) != 2:
            raise BadValue("it takes two numbers, for the row and the column")
        return {field: whole(word, 1, 1000) - base for field, word in zip(fields, words)}

    def show(layer: Layer, _: Names) -> str | None:
        if layer.cell is None:
            return None
        row, column = layer.cell[:2] if base else layer.cell[2:4]
        return f"{row + base} {column + base}"

    return Row(name, help, PLACED, fields, parse, show, **rest)


def _flex(get: Callable[[Layout], Any]) -> Callable[[Layer], Any]:
    return lambda layer: get(layer.layout) if layer.layout and layer.layout.mode != "GRID" else None


def _fixed_children(frame: Layer) -> int:
    """An export marks each fixed child, and the Plugin API only counts them."""
    return frame.extra.get("numberOfFixedChildren") or sum(child.scroll_behavior == "FIXED" for child in frame.children)


def _padding_side(field: str) -> Row:
    name = "padding-" + field.removeprefix("padding").lower()
    return plain(name, "One side.", FRAMES, field, lambda text: v.bindable(text, lambda word: number(word, 0)))


GEOMETRY = (
    choice(
        "position",
        "absolute takes a child out of auto layout, to be placed by x and y.",
        PLACED,
        "layoutPositioning",
        {"auto": "AUTO", "absolute": "ABSOLUTE", "static": "AUTO", "relative": "AUTO"},
        lambda layer: ("ABSOLUTE" if layer.is_absolute else "AUTO") if layer.parent and layer.parent.layout else None,
        default="auto",
    ),
    amount(
        "x",
        "From the left of the nearest frame (a group does not count). Not for children that auto layout places.",
        _POSITIONED,
        "x",
        lambda layer: None if layer.in_flow else _position_of(layer)[0],
        number,
        default="0",
        aliases=("left",),
    ),
    amount(
        "y",
        "From the top, likewise.",
        _POSITIONED,
        "y",
        lambda layer: None if layer.in_flow else _position_of(layer)[1],
        number,
        default="0",
        aliases=("top",),
    ),
    _size("width", "Horizontal", lambda layer: (layer.sizing_x, layer.width)),
    _size("height", "Vertical", lambda layer: (layer.sizing_y, layer.height)),
    plain(
        "flex",
        "1 fills along the parent's direction. Figma shares the room equally.",
        _SIZED,
        "layoutGrow",
        lambda text: choose(text, {"1": 1, "0": 0, "none": 0}),
        aliases=("flex-grow", "grow"),
    ),
    _limit("min-width", "minWidth", "min_width"),
    _limit("max-width", "maxWidth", "max_width"),
    _limit("min-height", "minHeight", "min_height"),
    _limit("max-height", "maxHeight", "max_height"),
    switch(
        "lock-ratio",
        "Keeps its proportions when auto layout or a person resizes it.",
        DRAWN - {"LINE", "SLIDE"},
        "ratioLocked",
        has_locked_ratio,
    ),
    amount(
        "rotation",
        "Degrees counter-clockwise, about the top left corner. rotate turns clockwise, as in CSS.",
        DRAWN | {"SHAPE_WITH_TEXT"},
        "rotation",
        lambda layer: 180 if (degrees := layer.rotation) < -179.995 else degrees,
        lambda text: 180 - (180 - number(text, unit="deg")) % 360,
        default="0",
    ),
    switch(
        "flip", "Mirrored top to bottom, before rotation.", DRAWN, "flipped", lambda layer: layer.transform.is_mirrored
    ),
    plain(
        "constraints",
        "left | center | right | stretch | scale, then top | center | bottom | stretch | scale.",
        _CONSTRAINED,
        "constraints",
        _parse_constraints,
        _show_constraints,
        default="left top",
    ),
    _pair("cell", "In a grid: row and column, from 1.", ("gridRowAnchorIndex", "gridColumnAnchorIndex"), 1),
    _pair("span", "In a grid: how many rows and columns.", ("gridRowSpan", "gridColumnSpan"), 0, default="1 1"),
    choice(
        "justify-self",
        "Across its grid cell.",
        PLACED,
        "gridChildHorizontalAlign",
        _SELF,
        lambda layer: layer.cell.horizontal if layer.cell else None,
        default="auto",
    ),
    choice(
        "align-self",
        "Down its grid cell. To stretch a child, give it fill.",
        PLACED,
        "gridChildVerticalAlign",
        _SELF,
        lambda layer: layer.cell.vertical if layer.cell else None,
        default="auto",
    ),
    informs(
        "bounds",
        "x y width height, as measured.",
        EVERY - {"PAGE", "DOCUMENT", "TABLE_CELL"},
        show=lambda layer, _: show_numbers((*_position_of(layer), layer.width, layer.height)),
        on_request=True,
    ),
)

LAYOUT = (
    choice(
        "layout",
        "Auto layout. A bare row or column says the same.",
        FRAMES,
        "layoutMode",
        {"row": "HORIZONTAL", "column": "VERTICAL", "grid": "GRID", "none": "NONE"}
        | v.words_for("HORIZONTAL VERTICAL"),
        lambda layer: layer.layout.mode if layer.layout else "NONE",
        default="none",
        aliases=("direction", "flex-direction"),
    ),
    Row(
        "display",
        "As in CSS: flex (a row, unless layout says otherwise), grid or none.",
        FRAMES,
        ("layoutMode", "visible"),
        lambda text: {"visible": False} if text == "none" else {"layoutMode": choose(text, _DISPLAYS)},
    ),
    plain(
        "wrap",
        "Children flow onto further lines.",
        FRAMES,
        "layoutWrap",
        lambda text: text if text in ("WRAP", "NO_WRAP") else "WRAP" if text == "wrap" or v.flag(text) else "NO_WRAP",
        lambda layer, _: ("true" if layer.layout.wraps else "false") if layer.layout else None,
        default="false",
    ),
    _tracks("columns", "Column", lambda layout: layout.columns),
    _tracks("rows", "Row", lambda layout: layout.rows),
    Row(
        "gap",
        "Between children. With wrap or grid it may be two: between rows, then between columns.",
        FRAMES,
        ("itemSpacing", "counterAxisSpacing", "gridRowGap", "gridColumnGap"),
        _parse_gap,
        _show_gap,
        "0",
        ("spacing", "itemSpacing"),
    ),
    plain("row-gap", "Between rows only.", FRAMES, "counterAxisSpacing", lambda text: v.bindable(text, number)),
    Row(
        "column-gap",
        "Between columns only.",
        FRAMES,
        ("itemSpacing", "gridColumnGap"),
        lambda text: {"columnGap": v.bindable(text, number)},
    ),
    four_sided(
        "padding",
        "One to four lengths, as in CSS.",
        FRAMES,
        None,
        PADDING_FIELDS,
        lambda layer: layer.layout.padding if layer.layout else None,
        default="0",
    ),
    *map(_padding_side, PADDING_FIELDS),
    choice(
        "justify",
        "Along the direction.",
        FRAMES,
        "primaryAxisAlignItems",
        _EDGES | _SPREADS,
        _flex(lambda layout: layout.justify),
        default="start",
        aliases=("justify-content",),
    ),
    choice(
        "align",
        "Across the direction. To stretch a child, give it fill.",
        FRAMES,
        "counterAxisAlignItems",
        {**_EDGES, "baseline": "BASELINE"},
        _flex(lambda layout: layout.align),
        default="start",
        aliases=("align-items",),
    ),
    choice(
        "align-content",
        "Of wrapped lines.",
        FRAMES,
        "counterAxisAlignContent",
        v.words_for("AUTO SPACE_BETWEEN"),
        _flex(lambda layout: layout.align_content if layout.wraps else None),
        default="auto",
    ),
    switch(
        "first-on-top",
        "Earlier children cover later ones.",
        FRAMES,
        "itemReverseZIndex",
        _flex(lambda layout: layout.first_on_top),
    ),
    switch(
        "stroke-in-layout",
        "Inside strokes take room.",
        FRAMES,
        "strokesIncludedInLayout",
        lambda layer: layer.layout.includes_strokes if layer.layout else None,
    ),
    switch("clip", "Cuts off what overflows.", FRAMES, "clipsContent", lambda layer: layer.clips),
    choice(
        "overflow",
        "Scrolling in a prototype.",
        FRAMES,
        "overflowDirection",
        v.words_for("NONE HORIZONTAL VERTICAL BOTH"),
        lambda layer: layer.overflow,
        default="none",
    ),
    amount(
        "fixed-children",
        "How many of the last children stay in place while a prototype scrolls.",
        FRAMES,
        "numberOfFixedChildren",
        _fixed_children,
        lambda text: whole(text, 0, 10000),
        default="0",
    ),
)
