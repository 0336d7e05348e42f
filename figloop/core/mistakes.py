"""Several mistakes as one error: repeats are grouped, and the list fits the budget of a reply."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from figloop.core.errors import ToolError, note, on_line
from figloop.core.results import TEXT_BUDGET, fitting, some_of

_BUDGET = TEXT_BUDGET * 2 // 3  # characters
_PLACES_SHOWN = 30
_QUOTED_LENGTH = 500  # characters of a line


def combined(mistakes: Sequence[ToolError]) -> ToolError:
    """The first mistake in the order of the input, with the rest under `others`."""
    groups: dict[tuple[str, str], dict[str, ToolError]] = {}
    for mistake in sorted(mistakes, key=lambda each: (each.details.get("index", -1), each.details.get("line", 0))):
        groups.setdefault(mistake.cause, {}).setdefault(_place(mistake), mistake)
    first, *others = map(_as_one, groups.values())
    if not others:
        return first
    shown = fitting((other.as_json() for other in others), _BUDGET)
    listed = "the others are" if len(shown) == len(others) else f"the next {len(shown)} are"
    first.message += f' This is one of {len(groups)} mistakes; {listed} under "others".'
    first.details["others"] = shown
    return first


def quoting(error: ToolError, lines: Sequence[str]) -> ToolError:
    """Adds the text of the error's line."""
    if 0 < error.details.get("line", 0) <= len(lines):
        error.details["text"] = lines[error.details["line"] - 1].strip()[:_QUOTED_LENGTH]
    return error


def _place(mistake: ToolError) -> str:
    parts = (("command", mistake.details.get("index")), ("line", mistake.details.get("line")))
    return " ".join(f"{noun} {number}" for noun, number in parts if number is not None)


def _as_one(by_place: dict[str, ToolError]) -> ToolError:
    (_, first), *rest = by_place.items()
    also = {"also": some_of([place for place, _ in rest], _PLACES_SHOWN)} if rest else {}
    return ToolError(**{**first.as_json(), **also})


def parsed_without_mistakes(
    given: Mapping[str, Any], parse: Callable[[Mapping[str, Any]], dict[str, Any]], line: int | None = None
) -> tuple[dict[str, Any], list[str]]:
    """Notes each property that `parse` refuses. Gives the other properties parsed, and the refused names."""

    def refusal(properties: Mapping[str, Any]) -> ToolError | None:
        try:
            parse(properties)
        except ToolError as error:
            return on_line(error, line)
        return None

    try:
        return parse(given), []
    except ToolError:
        alone = {name: refusal({name: value}) for name, value in given.items()}
    valid = {name: value for name, value in given.items() if not alone[name]}
    if clash := refusal(valid):  # such as two names for one property
        note(clash)
    for name, error in alone.items():
        # One property can need another, as fit needs src.
        if error and (clash or refusal({**valid, name: given[name]})):
            note(error)
    return ({}, list(given)) if clash else (parse(valid), [name for name in given if name not in valid])
