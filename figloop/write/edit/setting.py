"""Plans `set`, from figma_edit or from a script, whose properties can mean different fields on different layers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from figloop.markup.defaults import default_sizing
from figloop.markup.guesses import spelt_out
from figloop.markup.properties import table
from figloop.markup.properties.gaps import GAPS, gap_fields
from figloop.markup.properties.table import PROPERTIES, SIDES
from figloop.markup.values import Values
from figloop.write.choices import choice, props_diff, with_choices

_TEXT_ALIGNS = {"MIN": "LEFT", "MAX": "RIGHT"}
_ONE_BORDER = {
    "code": "BAD_VALUE",
    "message": "This border differs from its other sides, and Figma gives all sides one colour and one dash.",
    "hint": "Give only a width, or change all sides with stroke or dash.",
}
_IDLE_GAP = {
    "code": "BAD_VALUE",
    "message": "This frame spreads its layers over its spare room, so a gap would do nothing.",
    "hint": 'Give it justify="start", "center" or "end" as well, or change its size or padding.',
}


def parse_changes(given: Mapping[str, Any]) -> Values:
    """Plugin API values, with their `choices`, and the `spellings` by which an error names each field."""
    keys = {name: table.canonical(name, None) for name, _ in spelt_out(given, None)}
    for name in sorted(table.INFORMING.intersection(keys.values())):
        raise table.only_informs(name)
    names = set(map(table.folded, keys))
    reset = [name for name in keys if keys[name] in ("width", "height") and given.get(name, "") is None]
    attributes = table.as_attributes({**given, **dict.fromkeys(reset, "hug")}, None)
    parsed = table.parse_each(attributes)
    values = table.settled(parsed, None)
    gaps = {name: parsed[name] for name in GAPS if name in parsed}
    is_by_side = "strokeSides" in parsed and attributes.keys().isdisjoint(("stroke-width", "border"))
    resets_width = any(keys[name] == "width" for name in reset)
    resets_gap = any(keys[name].endswith("gap") and given.get(name, "") is None for name in keys)
    spellings = {field: key for key in attributes if key in PROPERTIES for field in _written_by(key)}
    return with_choices(
        {**values, "spellings": spellings},
        choice(lambda _: _on_text(values, names), "type"),
        choice(_reset_width, "type", "columnAlign") if resets_width else None,
        choice(partial(_gaps, gaps, values, "itemspacing" in names), "layout", "wraps") if gaps else None,
        choice(partial(_idle_gap, gaps, values), "layout", "ignoresGap") if gaps and not resets_gap else None,
        choice(partial(_borders, parsed, attributes), "strokedSides") if is_by_side else None,
    )


def _written_by(name: str) -> tuple[str, ...]:
    return (*PROPERTIES[name].fields, *(SIDES.values() if name.startswith("border-") else ()))


def _on_text(values: Values, names: set[str]) -> Values:
    if not names.isdisjoint(table.BACKGROUNDS):
        return {"error": table.no_background().as_json()}
    if align := values.get("counterAxisAlignItems"):
        return {"drop": ["counterAxisAlignItems"], "set": {"textAlignHorizontal": _TEXT_ALIGNS.get(align, align)}}
    return {}


def _reset_width(kind: str, column_align: str) -> Values:
    sizing = default_sizing(kind, False, column_align)
    return {"set": sizing and {"layoutSizingHorizontal": sizing[0]}}


def _gaps(gaps: Values, values: Values, is_figma_name: bool, layout: str, wraps: bool) -> Values:
    """Figma's own name itemSpacing, unlike gap, does not reach the gap between wrapped lines."""
    fields = gap_fields(gaps, values, layout, wraps and not is_figma_name)
    # The gap between wrapped lines may be following the other gap, and column-gap must not move it.
    is_wrapped = values.get("layoutWrap", "WRAP" if wraps else "") == "WRAP"
    holds_lines = is_wrapped and list(gaps) == ["columnGap"] and "itemSpacing" in fields
    return {**props_diff(gap_fields(gaps, values), fields), "pin": ["counterAxisSpacing"] * holds_lines}


def _idle_gap(gaps: Values, values: Values, layout: str, _ignores_gap: bool) -> Values:
    """Refuses a gap that a spread row or column would still ignore with its new `values`."""
    along = "layoutSizingVertical" if values.get("layoutMode", layout) == "VERTICAL" else "layoutSizingHorizontal"
    is_meant = "primaryAxisAlignItems" in values or values.get("layoutWrap") == "WRAP" or values.get(along) == "HUG"
    return {} if is_meant or "itemSpacing" not in gap_fields(gaps, values, layout) else {"error": _IDLE_GAP}


def _borders(parsed: Values, attributes: Mapping[str, str], stroked_sides: str) -> Values:
    """A layer that has a stroke keeps it on the sides that were not named."""
    others = {side: bit == "1" for side, bit in zip(SIDES, stroked_sides) if side not in parsed["strokeSides"]}
    drop = [SIDES[side] for side in others] + ["strokes"] * ("strokes" not in parsed)
    looks = (("strokes", "stroke"), ("dashPattern", "dash")) if any(others.values()) else ()
    shared = [field for field, for_all_sides in looks if field in parsed and for_all_sides not in attributes]
    # Not writing the look that the sides share keeps its style or variable.
    return {"drop": drop + shared, "error": shared and _ONE_BORDER, "unlessHeld": shared}
