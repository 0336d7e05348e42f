"""What the printer says once, and the parser fills in again: repeated structure and the values of variables.

`def="Card"` on a layer makes `<Card>` a copy of it. The copy's attributes replace the original's, and its
children name by `at` the descendants that differ. A group's layers move with it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from figloop.css.numbers import number, show_number
from figloop.css.syntax import BadValue
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.syntax import Tag
from figloop.markup.values import PLAIN_NAME

_VARIABLE = re.compile(rf"(\$(?:\{{[^{{}}]*\}}|{PLAIN_NAME}))(\([\w .#%-]+\)|(?=\())?")


def without_values(text: str) -> str:
    return _VARIABLE.sub(r"\1", text) if "$" in text else text


class VariableValues:
    """Goes through attributes in the order that they are written."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def shorten(self, attributes: dict[str, str]) -> None:
        def drop(found: re.Match[str]) -> str:
            if self._first.get(found[1], "?") == found[2]:
                return found[1]
            return self._note(found)

        for name in self._bindable(attributes):
            attributes[name] = _VARIABLE.sub(drop, attributes[name])

    def restore(self, attributes: dict[str, str]) -> None:
        def add(found: re.Match[str]) -> str:
            return found[1] + self._first.get(found[1], "") if found[2] is None else self._note(found)

        for name in self._bindable(attributes):
            attributes[name] = _VARIABLE.sub(add, attributes[name])

    def _note(self, found: re.Match[str]) -> str:
        if found[2]:
            self._first.setdefault(found[1], found[2])
        return found[0]

    @staticmethod
    def _bindable(attributes: dict[str, str]) -> list[str]:
        names = (name for name, text in attributes.items() if "$" in text and name in PROPERTIES)
        return [name for name in names if not PROPERTIES[name].is_text and name not in ("props", "reactions")]


def movement(tag_name: str, before: dict[str, str], after: dict[str, str]) -> tuple[float, float]:
    """How far a copy's children move: a group has no coordinates of its own, so theirs change with its place."""
    if tag_name not in ("group", "boolean"):
        return 0, 0
    return _coordinate(after, "x") - _coordinate(before, "x"), _coordinate(after, "y") - _coordinate(before, "y")


def moved(attributes: dict[str, str], by: tuple[float, float]) -> dict[str, str]:
    if not any(by):
        return attributes
    places = {axis: show_number(_coordinate(attributes, axis) + step) for axis, step in zip("xy", by) if step}
    return {name: text for name, text in (attributes | places).items() if name not in places or text != "0"}


def _coordinate(attributes: dict[str, str], axis: str) -> float:
    try:
        return number(attributes.get(axis, "0"))
    except BadValue:
        return 0  # the parser reports it


def has_cut_text(tag: Tag) -> bool:
    return "text" in tag.attributes.get("omitted", "").split()


def supplied_by_properties(instance: Tag) -> Iterator[Tag]:
    """The layers that say `prop` and belong to this instance, not to one inside it."""
    pending = instance.children[::-1]
    while pending:
        tag = pending.pop()
        if "prop" in tag.attributes:
            yield tag
        if tag.name != "instance":
            pending.extend(reversed(tag.children))
