"""The one kind of failure that an agent sees."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class ToolError(Exception):
    """`code` is for programs, `message` names the cause, `hint` gives the next step."""

    def __init__(self, code: str, message: str, hint: str = "", **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.details = details

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "hint": self.hint, **self.details}


def nearest(name: str, known: Iterable[str], count: int = 1) -> list[str]:
    """The known names that look most like `name`, ignoring case."""
    import difflib

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    return [by_lower_case[match] for match in difflib.get_close_matches(name[:200].lower(), by_lower_case, count)]


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    """A hint that offers the nearest known name, if there is one."""
    matches = nearest(name, known)
    return f'Did you mean "{matches[0]}"?' if matches else otherwise
