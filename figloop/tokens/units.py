"""What a variable's number or text stands for. Figma keeps no unit, so descriptions, scopes and names must tell."""

from __future__ import annotations

import re

from figloop.css.names import slug
from figloop.design.model import Alias, Variable
from figloop.design.typography import weight_named
from figloop.design.variables import DesignSystem

KEYWORD = "keyword"  # the unit of text that CSS must not quote
REM = "rem"  # the unit of a length that Figma holds in px, and that a token file gives in rem
_STATED_UNIT = re.compile(r"(?:\A|\n)Unit: (px|rem|ms|deg|%|none|keyword)\Z")
_UNIT_OF_SCOPE = {"OPACITY": "%", "COLOR_OPACITY": "%", "FONT_WEIGHT": ""}
_SCOPES_WITHOUT_UNIT = {"ALL_SCOPES", "TEXT_CONTENT"}
_UNIT_OF_WORD = {
    **dict.fromkeys(("opacity", "opacities", "alpha"), "%"),
    **dict.fromkeys(("duration", "durations", "delay"), "ms"),
    **dict.fromkeys(("weight", "weights", "index", "ratio", "count", "columns", "multiplier"), ""),
    **dict.fromkeys(("size", "width", "height", "radius", "gap", "padding", "margin", "gutter", "offset"), "px"),
}


def css_unit(system: DesignSystem, variable: Variable) -> str:
    """A FLOAT's unit: "px", "%", "ms", "deg" or none. Where the variable does not tell, its alias's target does."""
    for link in alias_chain(system, variable):
        unit = own_unit(link)
        if unit is not None:
            return unit
    return "px"


def alias_chain(system: DesignSystem, variable: Variable) -> list[Variable]:
    """The variable, then each target in the default mode."""
    chain = {variable.id: variable}
    while True:
        value = variable.values.get(variable.collection.default_mode)
        if not isinstance(value, Alias) or value.id in chain or value.id not in system.variables:
            return list(chain.values())
        variable = chain[value.id] = system.variables[value.id]


def stated_unit(description: str) -> tuple[str, str | None]:
    """The description without a last line such as "Unit: ms", and that unit."""
    found = _STATED_UNIT.search(description)
    return (description[: found.start()], found[1].replace("none", "")) if found else (description, None)


def with_unit(description: str, unit: str | None) -> str:
    return description if unit is None else "\n".join(filter(None, [description, f"Unit: {unit or 'none'}"]))


def unit_in_name(name: str) -> str | None:
    """The unit that the name's last telling word implies, such as "ms" for "duration"."""
    words = re.sub("(stroke|border)-weight", "width", slug(name)).replace("_", "-").split("-")
    return next((_UNIT_OF_WORD[word] for word in reversed(words) if word in _UNIT_OF_WORD), None)


def own_unit(variable: Variable) -> str | None:
    """The unit that the variable's description, scopes or name give it; None if they do not tell."""
    stated = stated_unit(variable.description)[1]
    if stated is not None and (stated == KEYWORD) == (variable.type == "STRING"):
        return "px" if stated == REM else stated
    units = {_UNIT_OF_SCOPE.get(scope, "px") for scope in variable.scopes if scope not in _SCOPES_WITHOUT_UNIT}
    if len(units) == 1:
        return units.pop()
    name, unit = slug(variable.name), unit_in_name(variable.name)
    numbers = [value for value in variable.values.values() if isinstance(value, (int, float))]
    # Token files bring 0.5 for an opacity and 1.5 for a line height.
    limit = 1 if unit == "%" else 3 if re.search("line-?height|leading", name) else 0
    return "" if numbers and all(0 < number <= limit for number in numbers) else unit


def is_font_family(variable: Variable) -> bool:
    return variable.scopes == ("FONT_FAMILY",) or bool(re.search(r"(family|typeface)\b", slug(variable.name)))


def is_opacity(variable: Variable) -> bool:
    return bool({"OPACITY", "COLOR_OPACITY"} & set(variable.scopes)) or unit_in_name(variable.name) == "%"


def is_font_weight(variable: Variable) -> bool:
    """True also for a variable of text such as "Semi Bold", which Figma binds as a font's style."""
    if variable.scopes in (("FONT_WEIGHT",), ("FONT_STYLE",)):
        return True
    words = "weights?|font-styles?" if variable.type == "STRING" else "weights?"
    return bool(re.search(rf"(?<!stroke-)(?<!border-)\b({words})\b", slug(variable.name)))


def weight_in(variable: Variable, value: object) -> int | None:
    """The number for a font style's name."""
    if not isinstance(value, str) or is_keyword(variable) or not is_font_weight(variable):
        return None
    return weight_named(value)


def is_keyword(variable: Variable) -> bool:
    return stated_unit(variable.description)[1] == KEYWORD


def is_in_rem(variable: Variable) -> bool:
    return stated_unit(variable.description)[1] == REM


def plain_number(value: float) -> float:
    """The number without the noise of Figma's 32-bit numbers."""
    short = value if value == int(value) else float(f"{value:.7g}")
    return int(short) if short == int(short) else short


def fits_unit(unit: str | None, value: str) -> bool:
    """Whether a token can stand for a CSS value. `unit` is None for a token that is no number."""
    return unit is None or unit == value.lstrip("-.0123456789")
