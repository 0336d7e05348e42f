"""The one table of properties, and how names and values given for them become Plugin API values."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from figloop.core.errors import ToolError, did_you_mean
from figloop.css.syntax import BadValue, shown
from figloop.design.model import MAIN_TYPES
from figloop.markup import values as v
from figloop.markup.guesses import PROPERTY_HINTS, spelt_out
from figloop.markup.paints import parse_paints
from figloop.markup.properties.gaps import GAPS, gap_fields
from figloop.markup.properties.layout import GEOMETRY, LAYOUT
from figloop.markup.properties.look import LOOK, SHAPE
from figloop.markup.properties.other import BOARD, IDENTITY, OTHER, as_text
from figloop.markup.properties.row import Row
from figloop.markup.properties.text import TEXT
from figloop.markup.syntax import QUOTED
from figloop.markup.tags import TAG_OF_TYPE
from figloop.markup.values import Values

GROUPS = {
    "identity": IDENTITY,
    "geometry": GEOMETRY,
    "auto-layout": LAYOUT,
    "typography": TEXT,
    "look": LOOK,
    "shapes": SHAPE,
    "other": OTHER,
    "figjam-slides": BOARD,
}
PROPERTIES = {row.name: row for rows in GROUPS.values() for row in rows}
ON_REQUEST = frozenset(row.name for row in PROPERTIES.values() if row.on_request and row.fields)
INFORMING = frozenset(row.name for row in PROPERTIES.values() if not row.fields)

_LISTED_WITH_COMMAS = {"fill", "stroke", "color", "effects", "add-effects", "layout-grids", "guides", "export"}
_OWN_EMS = ("line-height", "letter-spacing", "props")  # Figma keeps the first two relative, and props is text
_EMS = re.compile(r"(?<![^\s(,])(-?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))em(?![^\s),])")
_GENERAL = ("display", "border")
CONTENT_FIELDS = {"TEXT": "characters", "INSTANCE": "mainComponent", "SLOT": "slotContentId"}  # what `prop` drives
SIDES = {side: f"stroke{side}Weight" for side in ("Top", "Right", "Bottom", "Left")}
BACKGROUNDS = ("background", "backgroundcolor", "bg")
_HELP = 'See figma_help topic "properties".'


def folded(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()


# Our names win over aliases, and those over Plugin API fields.
_BY_SPELLING = {folded(row.fields[0]): row for row in reversed(PROPERTIES.values()) if len(row.fields) == 1}
_BY_SPELLING.update((folded(alias), row) for row in PROPERTIES.values() for alias in row.aliases)
_BY_SPELLING.update((folded(name), row) for name, row in PROPERTIES.items())
_ON_TEXT = {"align": PROPERTIES["text-align"], "fill": PROPERTIES["color"]}


def find_property(name: str) -> Row | None:
    """A property by its name, a CSS name or its Plugin API field, in kebab or camel case."""
    return PROPERTIES.get(name) or _BY_SPELLING.get(folded(name))


@lru_cache(maxsize=4096)
def canonical(name: str, kind: str | None) -> str:
    """Our name for a property of this type of layer, or QUOTED and the name of a component's own."""
    if name.startswith(QUOTED):
        return name
    has_own = kind in (None, "INSTANCE", "COMPONENT", "COMPONENT_SET")
    if has_own and name[:1].isupper():
        return QUOTED + name
    row = find_property(name)
    if row and kind == "TEXT":
        if folded(name) in BACKGROUNDS:
            raise no_background()
        row = _ON_TEXT.get(row.name, row)
    if row and (kind is None or kind in row.types):
        return row.name
    known = [row.name for row in PROPERTIES.values() if kind is None or kind in row.types]
    advice = PROPERTY_HINTS.get(re.split("[^a-z]", name)[0])
    if kind == "INSTANCE" and not advice and (row or not difflib.get_close_matches(name[:80], known, 1, 0.78)):
        return QUOTED + name
    what = f"<{TAG_OF_TYPE.get(kind, kind)}>" if kind else "A layer"
    if row:
        tags = ", ".join(sorted(TAG_OF_TYPE[taker] for taker in row.types))
        raise ToolError("BAD_PROPERTY", f"{what} does not take {row.name}.", f"It is for: {tags}.")
    own = ' A component\'s own property starts with a capital, or is "quoted".' if has_own else ""
    raise ToolError(
        "BAD_PROPERTY", f"{what} has no property {shown(name)}.", advice or did_you_mean(name, known, _HELP) + own
    )


def parse_properties(given: Mapping[str, Any], kind: str | None = None) -> Values:
    """Plugin API values from attribute text or JSON values. `kind` is the layer's type, where that is known."""
    return parse_attributes(as_attributes(given, kind), kind)


def as_attributes(given: Mapping[str, Any], kind: str | None) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, value in spelt_out(given, kind):
        key = canonical(name, kind)
        if key in attributes:
            raise given_twice(key)
        attributes[key] = _as_attribute(key, value)
    return attributes


def no_background() -> ToolError:
    hint = "Wrap it in a <frame> that has the fill. color is for the letters."
    return ToolError("BAD_PROPERTY", "Text has no background in Figma.", hint)


def only_informs(name: str) -> ToolError:
    return ToolError("BAD_PROPERTY", f"{name} only informs, and cannot be set. {PROPERTIES[name].help}", _HELP)


def given_twice(key: str) -> ToolError:
    return ToolError("BAD_PROPERTY", f"{key.lstrip(QUOTED)} is given twice, under two names.", "Keep one.")


def _as_attribute(key: str, value: Any) -> str:
    if value is None:
        default = PROPERTIES[key].default if key in PROPERTIES else None
        if default is None:
            raise ToolError("BAD_PROPERTY", f"{key.lstrip(QUOTED)} cannot be null.", "Give it a value.")
        return default
    if isinstance(value, str) and value.startswith("[") and key in PROPERTIES and not PROPERTIES[key].is_text:
        try:
            value = v.json_value(value)  # some clients send a list as a string
        except BadValue:
            return str(value)
    value = _with_variables_spelt(value)
    if isinstance(value, list) or (key == "props" and isinstance(value, dict)):
        items = map(_with_variables_spelt, value.values() if isinstance(value, dict) else value)
        value = dict(zip(value, items)) if isinstance(value, dict) else list(items)
    try:
        if isinstance(value, list) and not any(isinstance(item, (dict, list)) for item in value):
            return (", " if key in _LISTED_WITH_COMMAS else " ").join(map(as_text, value))
        return as_text(value)
    except ValueError:
        raise ToolError("BAD_PROPERTY", f"{key.lstrip(QUOTED)} is not a finite number.", _HELP) from None


def _with_variables_spelt(value: Any) -> Any:
    """${name} for {"variable": name}, or for the Plugin API's alias."""
    if not isinstance(value, dict):
        return value
    name = value.get("id") if value.get("type") == "VARIABLE_ALIAS" else value.get("variable")
    return "${" + name.removeprefix("$") + "}" if isinstance(name, str) else value


def parse_attributes(attributes: Mapping[str, str], kind: str | None) -> Values:
    """The Plugin API values of properties whose names are canonical already."""
    return settled(parse_each(attributes), kind)


def parse_each(attributes: Mapping[str, str]) -> Values:
    """What each attribute says alone. `settled` makes Plugin API values of that."""
    values: Values = {}
    for name in sorted(attributes, key=_parsing_rank):
        text = attributes[name]
        if "em" in text and name not in _OWN_EMS and name[0] != QUOTED and not PROPERTIES[name].is_text:
            text = ems_as_px(text, values.get("fontSize"))
        if name[0] == QUOTED:
            parsed: Values = {"properties": {name[1:]: v.bindable_text(text)}}
        else:
            row = PROPERTIES[name]
            try:
                parsed = row.parse(text if row.is_text else text.strip())
            except BadValue as error:
                raise ToolError("BAD_PROPERTY", f"{name}: {error}.", f"{name}: {row.help}") from None
        if "strokeSides" in parsed:
            _refuse_unlike_sides(name, parsed, values)
        for field, value in parsed.items():
            if field in ("properties", "references", "strokeSides") and field in values:
                values[field].update(value)
            elif (field == "addEffects" or name == "src") and field in values:
                values[field] += value
            else:
                values[field] = value
    return values


def ems_as_px(text: str, font_size: Any) -> str:
    """An em is the font size, where that is a known number."""
    size = font_size.get("value") if isinstance(font_size, dict) else font_size
    return _EMS.sub(lambda found: f"{float(found[1]) * size:.4f}px", text) if size else text


def _refuse_unlike_sides(name: str, side: Values, others: Values) -> None:
    has_others = others.get("strokes") or others.get("strokeSides")
    if has_others and any(others.get(field, side[field]) != side[field] for field in side.keys() - {"strokeSides"}):
        message = f"{name} differs from the other sides, and Figma gives all sides one colour and one dash."
        raise ToolError("BAD_PROPERTY", message, "Make them alike, or draw this side as a <line> or a thin <rect>.")


@lru_cache(maxsize=1024)
def _parsing_rank(name: str) -> int:
    """A general property such as padding is parsed first, so that padding-top can replace a part of it.

    The font size comes before all, since an em depends on it. The picture of src goes on top of a fill.
    """
    return (name not in _GENERAL) - 2 * (name == "size") + name.startswith(("padding-", "row-gap", "src"))


def settled(parsed: Values, kind: str | None) -> Values:
    """Decides what depends on the type of layer, or on two properties at once."""
    values = dict(parsed)
    if "addEffects" in values and "effects" in values:
        values["effects"] += values.pop("addEffects")
    if "scaleMode" in values:
        images = [paint for paint in values.get("fills", ()) if paint["type"] == "IMAGE"]
        if not images:
            raise ToolError("BAD_PROPERTY", "fit needs src beside it.", 'Or write fill="image(hash) contain".')
        images[-1]["scaleMode"] = values.pop("scaleMode")
    if "strokeSides" in values:
        _settle_borders(values)
    values.update(gap_fields({name: values.pop(name) for name in GAPS if name in values}, values))
    _settle_for_type(values, kind)
    return values


def _settle_borders(values: Values) -> None:
    others = values.pop("strokeWeight", 0)
    sides = values.pop("strokeSides")
    values.update({field: sides.get(side, values.get(field, others)) for side, field in SIDES.items()})
    if any(sides.values()) and not values.get("strokes") and "strokeStyle" not in values:
        values["strokes"] = parse_paints("#000")


def _settle_for_type(values: Values, kind: str | None) -> None:
    if kind == "TEXT" and "textFills" in values:
        values["fills"] = values.pop("textFills")
    if kind == "TABLE":
        for old, new in (("gridColumnCount", "numColumns"), ("gridRowCount", "numRows")):
            if old in values:
                values[new] = values.pop(old)
        values.pop("gridColumnSizes", None)
        values.pop("gridRowSizes", None)
    references = values.get("references", {})
    if "content" in references and kind:
        references[CONTENT_FIELDS[kind]] = references.pop("content")
    if kind in MAIN_TYPES and "properties" in values:
        values["propertyDefinitions"] = {name: _definition(value) for name, value in values.pop("properties").items()}


def _definition(value: Any) -> Values:
    """A component's property: true or false, instance:Component, or text, with text: in front if need be."""
    if value in ("true", "false"):
        return {"type": "BOOLEAN", "defaultValue": value == "true"}
    if isinstance(value, str) and value.startswith("instance:"):
        return {"type": "INSTANCE_SWAP", "defaultValue": value.removeprefix("instance:")}
    return {"type": "TEXT", "defaultValue": value.removeprefix("text:") if isinstance(value, str) else value}
