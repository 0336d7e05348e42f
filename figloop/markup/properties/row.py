"""A row of the table of properties, and makers for the usual kinds of row."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from figloop.css.numbers import expand_sides, number, show_number, show_sides
from figloop.css.syntax import choose, split, word_for
from figloop.design.model import Font, Layer
from figloop.markup import values as v
from figloop.markup.values import Names, Values


class Row(NamedTuple):
    name: str
    help: str
    types: frozenset[str]  # of the layers that take it
    fields: tuple[str, ...]  # its Plugin API targets; none if it only informs
    parse: Callable[[str], Values]
    show: Callable[[Layer, Names], str | None] | None = None  # gives None where it has no bearing
    default: str | None = None  # left out of a read, and what resets it
    aliases: tuple[str, ...] = ()
    show_font: Callable[[Font, Names], str | None] | None = None  # in place of `show`, for what a range can have
    is_text: bool = False  # taken letter for letter
    on_request: bool = False  # read only when `fields` names it


def plain(
    name: str,
    help: str,
    types: frozenset[str],
    field: str,
    parse: Callable[[str], Any],
    show: Callable[[Layer, Names], str | None] | None = None,
    **rest: Any,
) -> Row:
    """One property for one field."""
    return Row(name, help, types, (field,), lambda text: {field: parse(text)}, show, **rest)


def choice(
    name: str,
    about: str,
    types: frozenset[str],
    field: str,
    words: Mapping[str, str],
    get: Callable[[Layer], str | None] | None = None,
    **rest: Any,
) -> Row:
    """Of two words for one constant, the first is printed and listed."""
    spelling = {constant: word for word, constant in reversed(list(words.items()))}

    def show(layer: Layer, _: Names) -> str | None:
        constant = get(layer) if get else None
        return None if constant is None else spelling.get(constant) or word_for(str(constant))

    listed = " | ".join(word for word, constant in words.items() if spelling[constant] == word)
    help = f"{listed}. {about}".strip()
    return plain(name, help, types, field, lambda text: choose(text, words), show=get and show, **rest)


def switch(name: str, help: str, types: frozenset[str], field: str, get: Callable[[Layer], Any], **rest: Any) -> Row:
    def show(layer: Layer, _: Names) -> str | None:
        is_on = get(layer)
        return None if is_on is None else "true" if is_on else "false"

    return plain(name, help, types, field, v.flag, show=show, **{"default": "false", **rest})


def amount(
    name: str,
    help: str,
    types: frozenset[str],
    field: str,
    get: Callable[[Layer], float | None],
    parse: Callable[[str], Any] = lambda text: number(text, 0),
    binds: bool = False,
    **rest: Any,
) -> Row:
    def show(layer: Layer, names: Names) -> str | None:
        value = get(layer)
        return None if value is None else names.bound(layer.variables.get(field), show_number(value))

    return plain(
        name, help, types, field, (lambda text: v.bindable(text, parse)) if binds else parse, show=show, **rest
    )


def four_sided(
    name: str,
    help: str,
    types: frozenset[str],
    whole: str | None,
    fields: tuple[str, str, str, str],
    get: Callable[[Layer], tuple[float, float, float, float] | None],
    length: Callable[[str], float] = lambda word: number(word, 0),
    **rest: Any,
) -> Row:
    """`whole` is the field that sets all four at once, if Figma has one."""

    def parse(text: str) -> Values:
        sides = expand_sides([v.bindable(word, length) for word in split(text)])
        return {whole: sides[0]} if whole and sides.count(sides[0]) == 4 else dict(zip(fields, sides))

    def show(layer: Layer, names: Names) -> str | None:
        sides = get(layer)
        if sides is None:
            return None
        bound = layer.variables
        if not bound and sides.count(sides[0]) == 4:
            return show_number(sides[0])
        return show_sides([names.bound(bound.get(field), show_number(side)) for field, side in zip(fields, sides)])

    return Row(name, help, types, (whole, *fields) if whole else fields, parse, show, **rest)


def style(name: str, help: str, types: frozenset[str], role: str, **rest: Any) -> Row:
    def show(layer: Layer, names: Names) -> str | None:
        return names.style(layer.styles.get(role)) or "none"

    def parse(text: str) -> str:
        return "" if text == "none" else text

    rest = {"show": show, "default": "none", "is_text": True, **rest}
    return plain(name, help, types, role + "Style", parse, **rest)


def informs(name: str, help: str, types: frozenset[str], **rest: Any) -> Row:
    """Printed, and accepted back without effect."""
    return Row(name, help, types, (), lambda _: {}, is_text=True, **rest)
