"""Answers the plugin's questions: what a script's helpers mean by a name or value, and what a call asks consent for.

An answer depends on the question alone, so the process that holds the port answers for every agent. No question opens a
file or a URL.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from figloop.consent.effects import describe
from figloop.core.errors import ToolError
from figloop.core.results import compact
from figloop.markup.guesses import spelt_out
from figloop.markup.properties.table import find_property
from figloop.tokens.commands import readings_of, style_fields
from figloop.write.edit.setting import parse_changes
from figloop.write.plan import PAINT_FIELDS

_FIGMA_ONLY = (("counterAxisSpacing", None), ("textAutoResize", "TRUNCATE"))  # values that markup cannot spell


def answer(question: bytes) -> bytes:
    topic, given = json.loads(question)
    try:
        reply = {"value": _READERS[topic](given)}
    except ToolError as error:
        reply = {"error": error.as_json()}
    return compact(reply).encode()


def _changes(given: dict[str, Any]) -> dict[str, Any]:
    """Parses a script's properties. A name that the table lacks passes on, since it may be any of Figma's fields."""
    fields = {name: value for name, value in given.items() if not _is_in_table(name, value)}
    changes = parse_changes({name: value for name, value in given.items() if name not in fields})
    if any("src" in paint for field in PAINT_FIELDS for paint in changes.get(field, ())):
        raise ToolError("BAD_PROPERTY", "A script cannot load a picture by its path or URL.", "Use figma_edit.")
    return {**changes, **fields}


def _is_in_table(name: str, value: Any) -> bool:
    if (name, value) in _FIGMA_ONLY:
        return False
    return name[:1].isupper() or all(find_property(each) for each, _ in spelt_out({name: value}, None))


_READERS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "layer": _changes,
    "style": style_fields,
    "values": readings_of,
    "consent": describe,
}
