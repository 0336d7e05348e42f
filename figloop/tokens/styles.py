"""A style as markup attributes, which is how it is listed, kept in token files and compared."""

from __future__ import annotations

from collections.abc import Mapping

from figloop.css.numbers import show_number
from figloop.css.syntax import word_for
from figloop.design.appearance import bound_variables, read_effect, read_layout_grid, read_paints
from figloop.design.model import Collection, Design, Style, Variable
from figloop.design.typography import style_weight
from figloop.markup.effects import show_effects, show_layout_grids
from figloop.markup.paints import show_paints
from figloop.markup.values import Names

TEXT_DEFAULTS = {
    "line-height": "auto",
    "letter-spacing": "0%",
    "case": "none",
    "decoration": "none",
    "paragraph-spacing": "0",
    "indent": "0",
}


def spelling(variable_names: Mapping[str, str]) -> Names:
    """Makes the markup printers spell each variable id as the given text."""
    variables = {key: Variable(key, name, Collection("", "")) for key, name in variable_names.items()}
    return Names(Design([], variables), hidden_paints=True)


def style_attributes(style: Style, names: Names) -> dict[str, str]:
    fields = style.fields
    if style.type == "PAINT":
        return {"fill": show_paints(read_paints(fields["paints"]), names)}
    if style.type == "EFFECT":
        return {"effects": show_effects([read_effect(effect) for effect in fields["effects"]], names)}
    if style.type == "GRID":
        return {"layout-grids": show_layout_grids([read_layout_grid(grid) for grid in fields["layoutGrids"]], names)}
    bound, font = bound_variables(fields), fields["fontName"]
    attributes = {
        "font": names.bound(bound.get("fontFamily"), font["family"]),
        "font-style": names.bound(bound.get("fontStyle"), font["style"]),
        "size": names.bound(bound.get("fontSize"), show_number(fields["fontSize"])),
        "line-height": names.bound(bound.get("lineHeight"), _measure(fields["lineHeight"])),
        "letter-spacing": names.bound(bound.get("letterSpacing"), _measure(fields["letterSpacing"])),
        "case": word_for(fields["textCase"]).replace("original", "none"),
        "decoration": word_for(fields["textDecoration"]),
        "paragraph-spacing": names.bound(bound.get("paragraphSpacing"), show_number(fields["paragraphSpacing"])),
        "indent": names.bound(bound.get("paragraphIndent"), show_number(fields["paragraphIndent"])),
    }
    if "fontWeight" in bound:
        attributes["weight"] = names.bound(bound["fontWeight"], str(style_weight(font["style"])))
    return attributes


def _measure(measure: Mapping[str, float | str]) -> str:
    if measure["unit"] == "AUTO":
        return "auto"
    return show_number(float(measure["value"])) + ("%" if measure["unit"] == "PERCENT" else "px")
