"""Values such as $0.id, which stand for a field of an earlier command's result, and paths such as $0.id/Title."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from figloop.core.errors import ToolError

# A reference names a field, so a price such as $5.00 is text.
_BEGINNING = re.compile(r"\$\d{1,9}(\.\d+)*\.[A-Za-z_]", re.ASCII)
_WHOLE = re.compile(r"\$(\d+)(\.\w+)+(/.+)?", re.ASCII)
_IN_MARKUP = re.compile(r"""=\s*["'](\$\d{1,9}(\.\w+)*\.id(/[^"']*)?)["']""", re.ASCII)
_LENGTH_FIELDS = (".x", ".y", ".width", ".height")
MAX_DEPTH = 50
STAND_IN = "-stand-in"  # ends the text that stands for a reference


def extract(params: Any, index: int) -> tuple[Any, list[str]]:
    """The params of command `index`, with $$0.id turned into the text $0.id, and the references among them."""
    found: dict[str, None] = {}
    escaped: set[str] = set()

    def visit(value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ToolError("BAD_ARGUMENT", f"Its params are nested over {MAX_DEPTH} deep.", "Flatten them.")
        if isinstance(value, dict):
            return {name: visit(member, depth + 1) for name, member in value.items()}
        if isinstance(value, list):
            return [visit(item, depth + 1) for item in value]
        if isinstance(value, str) and _BEGINNING.match(value):
            found[_checked(value, index)] = None
        elif isinstance(value, str) and value.startswith("$") and _BEGINNING.match(value, 1):
            escaped.add(value[1:])
            return value[1:]
        return value

    unescaped = visit(params, 0)
    for text in escaped.intersection(found):  # the plugin would fill in both
        message = f"{text[:80]} is both a reference and plain text in this command."
        raise ToolError("BAD_REFERENCE", message, "Set that text in another command, or a second call.")
    return unescaped, list(found)


def refuse_in_markup(markup: str) -> None:
    reference = _IN_MARKUP.search(markup)
    if reference:
        raise unusable(reference[1])


def refuse_lost(found: list[str], sent: Any) -> None:
    """The plugin fills in only the references that are still whole values in what is `sent` to it."""
    kept = set(leaves_of(sent)) if found else set()
    for reference in found:
        if reference not in kept:
            raise unusable(reference)


def _checked(text: str, index: int) -> str:
    reference = _WHOLE.fullmatch(text)
    if not reference:
        message = f'"{text[:80]}" starts like a reference, but a reference must be the whole value.'
        raise ToolError("BAD_REFERENCE", message, "Write it alone, as in $0.id. For plain text, double the $.")
    if int(reference[1]) >= index:
        message = f"{text[:80]} refers to a command that has not run yet."
        raise ToolError("BAD_REFERENCE", message, "Commands count from 0, and may refer only to earlier ones.")
    return text


def leaves_of(value: Any) -> Iterator[Any]:
    if isinstance(value, (dict, list, tuple)):
        for member in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(member)
    else:
        yield value


class StandIns:
    """Properties are parsed before the batch starts, so a reference among them goes through as a value of its kind."""

    def __init__(self, properties: dict[str, Any], found: list[str]) -> None:
        self._references: dict[str, str] = {}
        self._found = found
        self.properties = self._replaced(properties)

    def _replaced(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._replaced(member) for name, member in value.items()}
        if isinstance(value, list):
            return [self._replaced(item) for item in value]
        return self._stand_in(value) if value in self._found else value

    def _stand_in(self, reference: str) -> str:
        serial = len(self._references)
        # With a $, the stand-in passes for a variable's name as well as for text.
        is_length = reference.endswith(_LENGTH_FIELDS) and "/" not in reference
        text = f"{4321 + serial}.0625" if is_length else f"$reference-{serial}{STAND_IN}"
        self._references[text] = reference
        return text

    def with_references(self, message: str) -> str:
        for text, reference in self._references.items():
            message = message.replace(text, reference)
        return message

    def places_in(self, plan: str) -> list[tuple[Any, str]]:
        """Each stand-in as the parser has turned it into a value of the plan, with its reference."""
        # In a link, a layer's id would be taken for a web address.
        leaves = list(leaves_of({**json.loads(plan), "hyperlink": None}))
        places = []
        for text, reference in self._references.items():
            forms = [form for form in (text, text[1:] if text[0] == "$" else float(text)) if form in leaves]
            if not forms:
                raise unusable(reference)
            places += [(form, reference) for form in forms]
        return places


def unusable(reference: str) -> ToolError:
    message = f"{reference} cannot stand there, because that value is needed before the batch starts."
    return ToolError("BAD_REFERENCE", message, "Use a name instead, or make a second call.")
