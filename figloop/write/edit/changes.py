"""What one element of edited markup asks to change on its layer."""

from __future__ import annotations

import functools
from typing import Any

from figloop.core.errors import note, on_line
from figloop.design.model import Layer
from figloop.markup.defaults import default_texts
from figloop.markup.expansion import STRUCTURAL
from figloop.markup.parser import Element
from figloop.markup.properties.table import INFORMING, PROPERTIES, only_informs, parse_properties
from figloop.markup.syntax import QUOTED
from figloop.markup.values import Values
from figloop.write.create.grid import ANCHOR, AREA, TRACKS
from figloop.write.edit.positions import has_fixed_children
from figloop.write.plan import SIZING

_BY_KEY = ("properties", "modes", "references", "propertyDefinitions")  # a write of some keys leaves the others
_FONT = ("fontFamily", "fontStyle", "fontWeight", "italic")
_TEXT_LOOK = (*_FONT, "fontSize", "lineHeight", "letterSpacing", "textCase", "textDecoration", "paragraphSpacing")
# A style sets these fields, so values that the markup gives beside a style are written again after it.
_UNDER_STYLE = {"textStyle": _TEXT_LOOK, "fillStyle": ("fills",), "strokeStyle": ("strokes",)}
_NOT_WRITABLE = ("styleValues", "rowIndex", "columnIndex", "numRows", "numColumns")
# A main component does not supply these, so on an instance they return to their defaults as on any layer.
_OF_PLACE = {"position", "x", "y", "rotation", "flip", "constraints", "cell", "span", "justify-self", "align-self"}
_NOT_SUPPLIED = {*_OF_PLACE, "hidden", "visible", "locked"}
_PLAIN_RUN = {"hyperlink": None, "listOptions": {"type": "NONE"}, "indentation": 0, "textDecoration": "NONE"}


def same(one: Any, other: Any) -> bool:
    """A variable is the same whether or not its value is printed beside it."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        if "variable" in one:
            return bool(one["variable"] == other.get("variable"))
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return False


def sizing_in(parent: Values, given: Element, live: Element, layer: Layer, changes: Values) -> Values:
    """Figma keeps a fill by the parent's axes, so from a column to a row it would go from the width to the height."""
    now = dict(zip(SIZING, ((layer.sizing_x, layer.width), (layer.sizing_y, layer.height))))
    if all(sizing != "FILL" for sizing, _ in now.values()):
        return {}
    mode = parent.get("layoutMode", "NONE")
    wraps_text = mode == "VERTICAL" and parent.get("layoutSizingHorizontal") != "HUG"
    values: Values = {}
    for side, (sizing, length) in now.items():
        field = SIZING[side]
        is_implied = field not in live.values and field not in given.values
        can_fill = wraps_text if is_implied else mode != "NONE"
        if field not in changes:
            values[field] = sizing if sizing != "FILL" or can_fill else "HUG" if is_implied else "FIXED"
            values.update({side: live.values.get(side, length)} if sizing == "FIXED" else {})
    return values


def changed_values(
    given: Element, live: Element, seen: Element | None, layer: Layer, parent: Values | None, is_swapped: bool
) -> Values:
    """`live` describes the layer in full. `seen` is its element before the edit, or None if `given` only sets values.

    `parent` has the values that the layer's parent will have, or is None at the top of the markup.
    `is_swapped` if an instance around the layer gets another component or variant.
    """
    _note_edits_of_read_only(given, seen or live)
    changes = _new_values(given, live, seen)
    if seen and (resets := _resets(given, live, seen, layer, is_swapped or swaps(given, changes))):
        obsolete = _obsolete_fields({**live.values, **resets, **changes}, parent)
        changes = {**{field: value for field, value in resets.items() if field not in obsolete}, **changes}
    said = given.values
    for style, fields in _UNDER_STYLE.items():
        if changes.get(style):
            changes.update({field: said[field] for field in (*fields, "styleValues") if field in said})
    for side, field in SIZING.items():
        if changes.get(field) == "FIXED" and side in said:
            changes[side] = said[side]
    return _with_content(changes, given, live, seen)


def swaps(given: Element, changes: Values) -> bool:
    """Whether the changes can give an instance other layers."""
    return "component" in changes or any(QUOTED + name in given.attributes for name in changes.get("properties", ()))


def _note_edits_of_read_only(given: Element, before: Element) -> None:
    for name in sorted(INFORMING.intersection(given.attributes)):
        # bounds and css are in a read only on request, so without one there is nothing to hold them against.
        if before.attributes.get(name, PROPERTIES[name].default) not in (None, given.attributes[name]):
            note(on_line(only_informs(name), given.line))


def _new_values(given: Element, live: Element, seen: Element | None) -> Values:
    """The values of `given` that the layer does not have, and that the read did not show."""
    changes: Values = {}
    for field, value in given.values.items():
        known = [live.values.get(field, live.defaults.get(field))]
        known += [seen.values[field]] if seen and field in seen.values else []
        if field in _BY_KEY:
            olds = [old or {} for old in known]
            if new := {key: item for key, item in value.items() if not any(same(item, old.get(key)) for old in olds)}:
                changes[field] = new
        elif field not in _NOT_WRITABLE and not any(same(value, old) for old in known):
            changes[field] = value
    return changes


def _obsolete_fields(own: Values, parent: Values | None) -> set[str]:
    """The fields that belong to a layout which the layer or its parent no longer has."""
    mode, outer = own.get("layoutMode", "NONE"), (parent or {}).get("layoutMode", "NONE")
    obsolete = {*ANCHOR, *(TRACKS if mode != "GRID" else ())}
    obsolete.update(AREA if parent and outer != "GRID" else ())
    obsolete.update(("layoutWrap",) if mode in ("NONE", "GRID") else ())
    obsolete.update(("x", "y") if outer != "NONE" and own.get("layoutPositioning") != "ABSOLUTE" else ())
    return obsolete


def _resets(given: Element, live: Element, seen: Element, layer: Layer, is_swapped: bool) -> Values:
    """The defaults of the attributes that the agent took out."""
    resets: Values = {}
    taken_out = seen.attributes.keys() - given.attributes.keys() - STRUCTURAL - INFORMING - {"name"}
    is_inner = layer.parent is not None and has_fixed_children(layer.parent) and layer.type != "TABLE_CELL"
    supplied = taken_out - (_NOT_SUPPLIED if is_inner or layer.type == "INSTANCE" else set(PROPERTIES))
    # In an instance, prop only says which layer is meant. After a swap, the new component supplies the rest.
    unclear = set() if is_swapped else supplied - {"prop", "visible-prop"}
    if names := ", ".join(sorted(name.lstrip(QUOTED) for name in unclear if not _is_replaced(name, given, seen))):
        hint = "Put it back, or give the value that you want, such as fill=none. reset_instance removes all overrides."
        note(given.error(f"{names} of {layer.id} cannot be taken out: a component decides its default.", hint))
    for name in sorted(taken_out - supplied):
        shown = parse_properties({name: seen.attributes[name]}, live.type)
        default = default_texts(live.type).get(name)
        values = parse_properties({name: default}, live.type) if default else {}
        values.update({field: given.defaults[field] for field in shown if field in given.defaults})
        for held in live.values.get("styleValues", {}).values():
            values.update({field: held[field] for field in shown if field in held})
        values.update({field: dict.fromkeys(shown[field]) for field in ("modes", "references") if field in shown})
        resets.update({field: value for field, value in values.items() if field not in given.values})
    return resets


def _is_replaced(name: str, given: Element, seen: Element) -> bool:
    """Whether another attribute takes this one's place, as fill does that of fill-style."""
    fields = set(parse_properties({name: seen.attributes[name]}, seen.type) if name in PROPERTIES else ())
    for style, under in {**_UNDER_STYLE, "effectStyle": ("effects",), "gridStyle": ("layoutGrids",)}.items():
        fields.update(under if style in fields else [style] if fields.intersection(under) else [])
    return any(not same(given.values[field], seen.values.get(field)) for field in fields & given.values.keys())


def _with_content(changes: Values, given: Element, live: Element, seen: Element | None) -> Values:
    """Styled ranges are written as a whole: the content, then the look of the whole text, then each range."""
    if "text" in given.omitted:
        return changes
    ranges, live_ranges = given.values.get("ranges", []), live.values.get("ranges", [])
    unstyled = seen is not None and "ranges" in seen.values and "characters" in given.values and not ranges
    restyled = "ranges" in changes or unstyled
    touches_ranges = any(field in changes for styled in live_ranges for field in styled) or "textStyle" in changes
    if not restyled and not (ranges and ("characters" in changes or touches_ranges)):
        return changes
    if not restyled and "characters" not in changes:
        given, ranges = live, live_ranges
    look = _look_under_ranges(live)
    if "fills" in changes:
        look.pop("fillStyle", None)
    return {**look, **changes, "characters": given.values["characters"], "ranges": ranges}


def _look_under_ranges(live: Element) -> Values:
    """The whole text's styles, and its values of the fields that its ranges vary. Writing these clears the ranges."""
    varied = {field for styled in live.values.get("ranges", ()) for field in styled} - {"start", "end"}
    varied |= set(_FONT) if varied & set(_FONT) else set()
    whole = {**({} if "textStyle" in live.values else _text_defaults()), **_PLAIN_RUN, **live.values}
    styles = live.values.keys() & {"textStyle", "fillStyle"}
    return {field: whole[field] for field in varied | styles if field in whole}


@functools.cache
def _text_defaults() -> Values:
    defaults = {name: row.default for name, row in PROPERTIES.items() if row.default and row.show_font}
    return parse_properties(defaults, "TEXT")
