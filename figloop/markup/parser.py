"""Markup to a tree of elements that hold Plugin API values."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from figloop.core import ids
from figloop.core.errors import ToolError, note, on_line
from figloop.core.mistakes import parsed_without_mistakes
from figloop.design.collector import collector_paused
from figloop.markup.defaults import creation_defaults, grow_along, room_inside
from figloop.markup.expansion import STRUCTURAL, Expansion
from figloop.markup.guesses import DIRECTIONS, may_be_structural
from figloop.markup.properties.table import ON_REQUEST, parse_attributes
from figloop.markup.richtext import parse_content
from figloop.markup.shorthand import has_cut_text
from figloop.markup.syntax import QUOTED, Tag, markup_error, scan
from figloop.markup.tags import CONTAINERS, LEGEND_TAGS, STYLE_TAGS, TYPE_OF_TAG
from figloop.markup.values import Values

# In a root's `omitted`, these words say how the whole read was narrowed.
_OF_WHOLE_READ = frozenset({"properties", "bindings", "components"})
_MARKERS = {"more": "children", "drawing": "children", "hidden-children": "hidden"}  # and what each says is left out
_STYLE_KINDS = {
    "textStyle": "TEXT",
    "fillStyle": "FILL",
    "strokeStyle": "FILL",
    "effectStyle": "EFFECT",
    "gridStyle": "GRID",
}
_Styles = dict[tuple[str, str], Values]  # the values that a read gave for each style, by its type and name


@dataclass(eq=False)
class Element:
    tag: str
    type: str  # the Plugin API's, or SVG, or UNKNOWN for what cannot be built
    line: int
    attributes: dict[str, str]  # under their own names; a component's property starts with syntax.QUOTED
    values: Values  # what the markup says
    defaults: Values = field(default_factory=dict)  # what a new layer gets besides
    children: list[Element] = field(default_factory=list)
    id: str | None = None
    at: int | None = None  # its position in its parent
    steps: tuple[str, ...] = ()  # all of `at`, which may be a path or a name when written by hand
    address: str | None = None  # the id or path of the layer that it was read from
    omitted: frozenset[str] = frozenset()  # what the read left out: children, hidden, text, an attribute's name
    unread: frozenset[str] = frozenset()  # its ON_REQUEST properties; not in `omitted`, by which reads are matched
    hidden_positions: tuple[int, ...] = ()  # of the hidden children, if every shown child states its position
    svg: str | None = None
    is_garbled: bool = False  # a mistake made the parser drop attributes, so missing ones are not reported
    placed_in: tuple[float, float] | None = None  # the size of the parent in which its box was measured

    @property
    def partial(self) -> bool:
        """The layer has children that the markup does not show."""
        return "children" in self.omitted or "hidden" in self.omitted

    def error(self, message: str, hint: str) -> ToolError:
        return markup_error(self.line, message, hint)


class _Surroundings(NamedTuple):
    parent: Element | None = None
    owner: Element | None = None  # the nearest instance, unless a component is nearer
    is_inner: bool = False  # the layer comes from an instance's main component
    direction: str = "NONE"  # of the parent's layout
    column_align: str | None = None
    room: float | None = None  # the most width that a hugging column can give the layer


@collector_paused()
def parse(markup: str) -> list[Element]:
    expansion = Expansion()
    elements = to_elements([expansion.expand(tag) for tag in scan(markup) if tag.name != "about"])
    if not elements:
        raise markup_error(1, "the markup holds no layers.", 'Start with, say, <frame layout="column">.')
    return elements


def to_elements(tags: list[Tag]) -> list[Element]:
    """The elements of tags that need no expansion."""
    styles = {}
    for tag in tags:
        if tag.name in STYLE_TAGS:
            values = _values(tag, "TEXT" if tag.name == "text-style" else "FRAME")
            styles[STYLE_TAGS[tag.name], values.pop("name", "")] = values
    return [_element(tag, _Surroundings(), styles) for tag in tags if tag.name not in LEGEND_TAGS]


def _values(tag: Tag, kind: str) -> Values:
    attrs = {name: text for name, text in tag.attributes.items() if name not in STRUCTURAL and name != "type"}
    values, refused = parsed_without_mistakes(attrs, lambda attributes: parse_attributes(attributes, kind), tag.line)
    tag.is_garbled |= any(may_be_structural(name, attrs[name]) for name in refused)
    if tag.content is None or kind == "SVG" or has_cut_text(tag):
        return values
    try:
        characters, ranges = parse_content(tag.content, tag.line, kind != "CODE_BLOCK", values.get("fontSize"))
    except ToolError as error:
        note(on_line(error, tag.line))
        return values
    given = values.get("characters")
    if isinstance(given, dict):
        values["characters"] = {"value": characters, **given}
    elif given is None:
        values["characters"] = characters
    elif characters:
        note(markup_error(tag.line, "the text is given twice.", "Drop the text attribute."))
    return values | {"ranges": ranges} if ranges else values


def _element(tag: Tag, around: _Surroundings, styles: _Styles) -> Element:
    kind, parent = TYPE_OF_TAG.get(tag.name), around.parent
    if kind is None:
        note(markup_error(tag.line, f"<{tag.name}> belongs at the top, outside the layers."))
        return Element(tag.name, "UNKNOWN", tag.line, {}, {})
    _check_nesting(tag, kind, parent)
    _add_implied_attributes(tag, kind, parent)
    element = Element(tag.name, kind, tag.line, tag.attributes, _values(tag, kind))
    element.is_garbled, element.placed_in = tag.is_garbled, tag.placed_in
    element.svg = tag.content if kind == "SVG" else None
    _locate(element, tag, parent)
    _attach_styles(element.values, styles)
    _set_owner_property(element, around.owner)
    inside = _fit_surroundings(element, tag, around)
    if kind == "TABLE":
        element.children = _cells(tag, element, inside, styles)
    else:
        element.children = [_element(child, inside, styles) for child in tag.children]
    _find_hidden(element)
    return element


def _check_nesting(tag: Tag, kind: str, parent: Element | None) -> None:
    if tag.children and kind not in CONTAINERS:
        note(markup_error(tag.line, f"<{tag.name}> cannot hold layers.", "Use a <frame>, or end this tag with />."))
        tag.is_garbled = True
    if (kind == "TABLE_CELL") != (parent is not None and parent.type == "TABLE"):
        note(markup_error(tag.line, "a <table> holds rows of <cell>s, and a <cell> needs a <table>."))


def _add_implied_attributes(tag: Tag, kind: str, parent: Element | None) -> None:
    """A variant is named by its property values, and a <row> or a <column> has that layout."""
    if kind == "COMPONENT" and parent and parent.type == "COMPONENT_SET" and "name" not in tag.attributes:
        variant = [f"{name[1:]}={tag.attributes.pop(name)}" for name in list(tag.attributes) if name[0] == QUOTED]
        if variant:
            tag.attributes["name"] = ", ".join(variant)
    if tag.name in DIRECTIONS:
        tag.attributes.setdefault("layout", tag.name)


def _fit_surroundings(element: Element, tag: Tag, around: _Surroundings) -> _Surroundings:
    """Gives the element the values and defaults that depend on its parent. Returns its children's surroundings."""
    kind, values, parent = element.type, element.values, around.parent
    grow_along(values, around.direction)
    is_absolute = values.get("layoutPositioning") == "ABSOLUTE"
    if is_absolute and around.direction == "NONE" and parent and not parent.address and not around.owner:
        del values["layoutPositioning"]  # Figma refuses it without auto layout, where x and y place every layer anyway
    column_align, room = (None, None) if is_absolute else (around.column_align, around.room)
    defaults = creation_defaults(kind, values, [child.attributes for child in tag.children], column_align)
    effective = defaults | values
    # A limit makes new text wrap. Text from a read states its own limit.
    if room and kind == "TEXT" and not element.address and effective.get("layoutSizingHorizontal") == "HUG":
        defaults["maxWidth"] = room
    if not around.is_inner:
        element.defaults = defaults if kind != "INSTANCE" else {axis: 0 for axis in "xy" if axis in defaults}
    is_wide_column = effective.get("layoutMode") == "VERTICAL" and effective.get("layoutSizingHorizontal") != "HUG"
    is_new_content = kind == "SLOT" and not element.address
    return _Surroundings(
        element,
        element if kind == "INSTANCE" else None if kind == "COMPONENT" or is_new_content else around.owner,
        kind == "INSTANCE" or (around.is_inner and kind != "SLOT"),
        effective.get("layoutMode", "NONE"),
        effective.get("counterAxisAlignItems", "MIN") if is_wide_column else None,
        room_inside(effective, room),
    )


def _locate(element: Element, tag: Tag, parent: Element | None) -> None:
    given = tag.attributes
    if given.get("id"):
        element.id = element.address = ids.layer_id(given["id"])
    if given.get("at"):
        element.steps = tuple(given["at"].split("/"))
        element.at = int(given["at"]) if _is_count(given["at"]) else None
        if parent and parent.address and not element.address:
            element.address = f"{parent.address}/{given['at']}"
    omitted = set(given.get("omitted", "").split())
    element.unread = ON_REQUEST & omitted
    omitted -= ON_REQUEST
    omitted.update(word for name, word in _MARKERS.items() if name in given)
    element.omitted = frozenset(omitted | (parent.omitted & _OF_WHOLE_READ if parent else set()))


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 6


def _find_hidden(element: Element) -> None:
    count = element.attributes.get("hidden-children", "")
    shown = {child.at for child in element.children}
    if _is_count(count) and None not in shown and "children" not in element.omitted:
        missing = tuple(at for at in range(min(int(count), 1000) + len(shown)) if at not in shown)
        element.hidden_positions = missing if len(missing) == int(count) else ()


def _attach_styles(values: Values, styles: _Styles) -> None:
    for part in (values, *values.get("ranges", ())):
        for name in _STYLE_KINDS.keys() & part.keys():
            style = styles.get((_STYLE_KINDS[name], part[name]))
            if style is not None:
                style = {"strokes": style.get("fills", [])} if name == "strokeStyle" else style
                part.setdefault("styleValues", {})[name] = style


def _set_owner_property(element: Element, owner: Element | None) -> None:
    """The text or component of a layer with `prop` becomes the value of that property on the instance around it."""
    # A path may lead into a nested instance, whose properties are its own.
    references = element.values.get("references", {}) if len(element.steps) < 2 else {}
    for target, source in (("characters", "characters"), ("mainComponent", "component")):
        if owner and target in references and source in element.values:
            owner.values.setdefault("properties", {}).setdefault(references[target], element.values[source])


def _cells(tag: Tag, table: Element, inside: _Surroundings, styles: _Styles) -> list[Element]:
    """A table's cells, from rows of cells or from cells alone that fill `columns`."""
    if any(child.name == "row" for child in tag.children):
        for row in tag.children:
            if row.name == "row" and row.attributes:
                note(markup_error(row.line, "a table's <row> takes no attributes.", "Put them on its cells."))
        rows = [child.children if child.name == "row" else [child] for child in tag.children]
    else:
        width = table.values.get("numColumns") or len(tag.children) or 2
        rows = [tag.children[start : start + width] for start in range(0, len(tag.children), width)]
    cells = []
    for row_index, tags in enumerate(rows):
        for column_index, child in enumerate(tags):
            cells.append(_element(child, inside, styles))
            cells[-1].values.update(rowIndex=row_index, columnIndex=column_index)
    table.values["numRows"] = max(table.values.get("numRows", 0), len(rows)) or 2
    table.values["numColumns"] = max([table.values.get("numColumns", 0), *map(len, rows)]) or 2
    return cells
