"""The one kind of failure that an agent sees, and the gathering of several for one reply."""

from __future__ import annotations

import contextlib
import re
import threading
from collections.abc import Iterable, Iterator
from typing import Any

MAX_DIFFERENT_MISTAKES = 200
_LOCATION = re.compile(r"(Command \d+ \(.{0,80}?\): )?(Line \d+: )?")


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

    @property
    def cause(self) -> tuple[str, str]:
        """The code and the message without its line or command, by which repeats of one mistake are grouped."""
        return self.code, _LOCATION.sub("", self.message, count=1)


class _Gathering(threading.local):
    mistakes: list[ToolError] | None = None
    causes: set[tuple[str, str]]


_gathering = _Gathering()


@contextlib.contextmanager
def gathering() -> Iterator[list[ToolError]]:
    """Gives the list of the mistakes noted in its block. A raised ToolError ends the block, and is listed last."""
    outer = vars(_gathering).copy()
    mistakes: list[ToolError] = []
    _gathering.mistakes, _gathering.causes = mistakes, set()
    try:
        yield mistakes
    except ToolError as error:
        mistakes.append(error)
    finally:
        vars(_gathering).update({"mistakes": None, **outer})


def note(error: ToolError) -> None:
    """Records a mistake, so that the caller can go on and find more. Outside `gathering`, the error is raised."""
    if _gathering.mistakes is None:
        raise error from None
    _gathering.causes.add(error.cause)
    if len(_gathering.causes) > MAX_DIFFERENT_MISTAKES:
        message = f"Checking stopped after {MAX_DIFFERENT_MISTAKES} different mistakes."
        raise ToolError("TOO_MANY_MISTAKES", message, "Mend these, and send it again.")
    _gathering.mistakes.append(error.with_traceback(None))


def on_line(error: ToolError, line: int | None) -> ToolError:
    """The error with its line of the markup. With no line, as in a plan that has no markup, it stays as it is."""
    if not line or "line" in error.details:
        return error
    return ToolError(error.code, f"Line {line}: {error.message}", error.hint, line=line)


def nearest(name: str, known: Iterable[str], count: int = 1) -> list[str]:
    """The known names that look most like `name`, ignoring case."""
    import difflib

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    return [by_lower_case[match] for match in difflib.get_close_matches(name[:200].lower(), by_lower_case, count)]


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    """A hint that offers the nearest known name, if there is one."""
    matches = nearest(name, known)
    return f'Did you mean "{matches[0]}"?' if matches else otherwise
