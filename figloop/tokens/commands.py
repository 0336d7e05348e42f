"""Prepares set_variable and set_style, whose values only Python can parse."""

from __future__ import annotations

import contextlib
from typing import Any

from figloop.core.context import Arguments, Context, Step
from figloop.core.results import compact
from figloop.css.colors import css_color
from figloop.css.syntax import BadValue
from figloop.markup.properties.table import parse_properties
from figloop.tokens.literals import amount, is_measure

_VALUE_MEMBERS = {"r", "id", "text", "type"}  # any other object gives a value for each mode


def prepare_variable(_context: Context, params: Arguments) -> Step:
    """Only the plugin knows the variable's type, so each text is sent with the colour or number that it could be."""
    value = params.get("value")
    if isinstance(value, dict) and "values" not in params and _VALUE_MEMBERS.isdisjoint(value):
        params = {**{name: item for name, item in params.items() if name != "value"}, "values": value}
    values = params.get("values")
    given = [value, *(values.values() if isinstance(values, dict) else ())]
    return Step("set_variable", {**params, "readings": readings_of(given)})


def readings_of(values: list[Any]) -> Arguments:
    """The colour or number that each text among the values could be."""
    readings: Arguments = {}
    for text in values:
        with contextlib.suppress(BadValue):
            if isinstance(text, str):
                readings[text] = amount(text) if is_measure(text) else css_color(text)._asdict()
    return readings


def prepare_style(_context: Context, params: Arguments) -> Step:
    rest = {name: value for name, value in params.items() if name != "set"}
    return Step("set_style", {**rest, "plan": compact(style_fields(params.get("set", {})))})


def style_fields(given: Arguments) -> Arguments:
    fields = parse_properties(given)
    for other in ("textFills", "strokes"):  # a paint style has only fills, whatever it is used for
        if list(fields) == [other]:
            fields = {"fills": fields[other]}
    if "addEffects" in fields:
        fields = {"effects": fields.pop("addEffects"), **fields}
    return fields
