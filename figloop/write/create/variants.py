"""Checks and arranges a new set's variants. Figma accepts any name, and then refuses to read the set's properties."""

from __future__ import annotations

from figloop.design.rest import PADDING_FIELDS
from figloop.markup.parser import Element
from figloop.markup.properties.gaps import GAPS, gap_fields
from figloop.markup.values import Values
from figloop.write.create.grid import ANCHOR
from figloop.write.plan import SIZING

_SPACE = 16
_OWN_LAYOUT_FIELDS = ("layoutWrap", "gridColumnCount", "gridRowCount", "primaryAxisAlignItems", "counterAxisAlignItems")
_HUGGING = dict.fromkeys(SIZING.values(), "HUG")
_PADDING = dict.fromkeys(PADDING_FIELDS, _SPACE)


def with_default_layout(family: Element, values: Values) -> Values:
    """A column for each value of the last property that varies, and a row for each combination of the others.

    Also gives each variant its cell. layOutVariants in plugin/main/ops/components.js arranges older components alike.
    """
    named = [values_in(variant.values.get("name", "")) for variant in family.children]
    varying = [name for name in named[0] if len({each.get(name) for each in named}) > 1]
    values = {**_HUGGING, **values, "layoutMode": "HORIZONTAL", "itemSpacing": _SPACE, **_PADDING, **family.values}
    if len(varying) < 2 or first_fault(family.children) or not family.values.keys().isdisjoint(_OWN_LAYOUT_FIELDS):
        return values
    order: dict[str, dict[str, int]] = {name: {} for name in varying}
    keys = [tuple(order[name].setdefault(each[name], len(order[name])) for name in varying) for each in named]
    rows = {key: at for at, key in enumerate(sorted({key[:-1] for key in keys}))}
    for variant, key in zip(family.children, keys):
        variant.values.update(zip(ANCHOR, (rows[key[:-1]], key[-1])))
    gaps = gap_fields({name: values.pop(name) for name in GAPS if name in values}, {}, "GRID")
    return {**values, **gaps, "layoutMode": "GRID", "gridColumnSizes": [{"type": "HUG"}] * len(order[varying[-1]])}


def first_fault(variants: list[Element]) -> tuple[Element, str, str] | None:
    """The variant, what is wrong with it, and what to do."""
    lines: dict[frozenset[tuple[str, str]], int] = {}
    expected: dict[str, str] = {}
    for variant in variants:
        values = values_in(variant.values.get("name", ""))
        if not values:
            hint = 'Write <component name="Size=Large, State=Hover">, with no comma or = inside a value.'
            return variant, "a set holds only components that are named by their values.", hint
        expected = expected or values
        if values.keys() != expected.keys():
            message = f"this variant has {', '.join(values)}, but the first has {', '.join(expected)}."
            return variant, message, "Give each variant a value for every property of the set."
        combination = frozenset(values.items())
        if combination in lines:
            message = f"this variant has the same values as the one on line {lines[combination]}."
            return variant, message, "Give each variant its own combination of values."
        lines[combination] = variant.line
    return None


def values_in(name: str) -> dict[str, str]:
    """The property values in a variant's name; empty if the name is malformed."""
    pairs = [[side.strip() for side in part.split("=")] for part in name.split(",")]
    values = {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and all(pair)}
    return values if len(values) == len(pairs) else {}
