"""Filters by name, and fits a long list into a result."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from figloop.core.errors import ToolError
from figloop.core.results import TEXT_BUDGET, compact, fitting, saved_aside, some_of

_ROOM_FOR_NOTES = 400
_GROUPS_SHOWN = 12


def word_filter(query: str) -> Callable[[str], bool]:
    """Matches a text that holds each word, in any case and with any separators: --color-bg finds color/bg."""
    words = [_folded(word.removeprefix("--")) for word in re.findall(r"[^\s*${}]+", query)]
    return lambda text: all(word in _folded(text) for word in words)


def _folded(text: str) -> str:
    return re.sub("[./_-]", "/", text.casefold())


def summary_of(names: Sequence[str], what: str) -> str:
    """Such as "40 variables; groups: color 30, space 10"."""
    counts = Counter(name.partition("/")[0].strip() for name in names if "/" in name)
    groups = some_of([f"{name} {count}" for name, count in counts.most_common()], _GROUPS_SHOWN)
    return f"{len(names)} {what}" + (f"; groups: {groups}" if groups else "")


def page(rows: Sequence[tuple[str, str]], offset: int, filters: str, overview: Sequence[str] = ()) -> str:
    """Each row is a heading and a line. `overview` opens a list that does not fit, in place of most of its rows."""
    if offset >= len(rows):
        raise ToolError("BAD_ARGUMENT", f"offset is {offset}, and there are {len(rows)} entries.", "Use a smaller one.")
    lines, end = _lines_from(rows, offset, TEXT_BUDGET - _ROOM_FOR_NOTES)
    if end < len(rows) and not offset and overview:
        summary, count = _lines_from([("# Overview", line) for line in overview], 0, TEXT_BUDGET // 3)
        summary += [f"({len(overview) - count} more)"] if count < len(overview) else []
        lines, end = _lines_from(rows, 0, TEXT_BUDGET // 4)
        lines = summary + lines
    if end < len(rows):
        lines.append(f"{len(rows) - end} of {len(rows)} left out. Narrow with {filters}, or go on with offset: {end}.")
    return "\n".join(lines)


def _lines_from(rows: Sequence[tuple[str, str]], start: int, room: int) -> tuple[list[str], int]:
    """The lines that fit, each heading once, and the index of the next row."""
    texts = (
        line if index > start and rows[index - 1][0] == heading else f"{heading}\n{line}"
        for index, (heading, line) in enumerate(rows[start:], start)
    )
    lines = fitting(texts, room, lambda text: len(text) + 1)
    lines = lines or [compact({"tooLong": saved_aside("\n".join(rows[start]), "entry")})]
    return lines, start + len(lines)
