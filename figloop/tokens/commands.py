"""Prepares set_variable and set_style, whose values only Python can parse."""

from __future__ import annotations

import contextlib

from figloop.context import Arguments, Context
from figloop.errors import ToolError
from figloop.markup.properties import parse_properties
from figloop.markup.values import BadValue
from figloop.results import compact
from figloop.table.spec import Step
from figloop.tokens.color_spaces import css_color


def prepare_variable(_context: Context, params: Arguments) -> Step:
    """Only the plugin knows the variable's type, so each text is sent with the colour that it could be."""
    values = params.get("values")
    colors = {}
    for value in (params.get("value"), *(values.values() if isinstance(values, dict) else ())):
        with contextlib.suppress(BadValue):
            if isinstance(value, str):
                colors[value] = css_color(value)._asdict()
    return Step("set_variable", {**params, "colors": colors})


def prepare_style(_context: Context, params: Arguments) -> Step:
    given = params.get("set", {})
    if not isinstance(given, dict):
        raise ToolError("BAD_ARGUMENT", "set cannot be a reference to another result.", "Write it out.")
    fields = parse_properties(given)
    for other in ("textFills", "strokes"):
        if list(fields) == [other]:
            fields = {"fills": fields[other]}
    if "addEffects" in fields:
        fields = {"effects": fields.pop("addEffects"), **fields}
    rest = {name: value for name, value in params.items() if name != "set"}
    return Step("set_style", {**rest, "plan": compact(fields)})
