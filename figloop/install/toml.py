"""Edits TOML text, leaving the rest of it as it was."""

from __future__ import annotations

import json
import re
from typing import Any

from figloop.install.splice import KeyPath, cut_member, indent_at, line_start, newline_of
from figloop.install.toml_reader import BARE_KEY, Document, Header, KeyValue, Scalar


def loads(text: str) -> dict[str, Any]:
    return Document(text).data


def put(text: str, path: KeyPath, value: Any) -> str:
    """Set a value, in the manner of its neighbours: in braces, by dotted keys or under a header."""
    document = Document(text)
    newline = newline_of(text)
    known, found = _known_part(document.data, path)
    holder = next((pair for pair in document.pairs if pair.path == known), None)
    if known == path or not isinstance(found, dict):
        if not holder:
            return put(delete(text, known), path, value)
        for key in reversed(path[len(known) :]):
            value = {key: value}
        return text[: holder.value_start] + _printed(value) + text[holder.end :]

    neighbours = [pair for pair in document.pairs if _within(pair.path, known) and _within(known, pair.table)]
    if holder and not found:
        return f"{text[: holder.value_start + 1]} {_line(path[len(known) :], value)} {text[holder.value_start + 1 :]}"
    if known and neighbours:
        # The pair that opens braces comes after those inside them, and is no neighbour of theirs.
        last = next(pair for pair in reversed(neighbours) if pair is not holder)
        line = _line(path[len(last.table) :], value)
        if last.line_end is None:
            return f"{text[: last.end]}, {line}{text[last.end :]}"
        return text[: last.line_end] + newline + indent_at(text, last.start) + line + text[last.line_end :]

    table, members = (path, value) if isinstance(value, dict) else (path[:-1], {path[-1]: value})
    lines = "".join(newline + _line((key,), member) for key, member in members.items())
    header = next((header for header in document.headers if header.path == table), None)
    if header:
        return text[: header.line_end] + lines + text[header.line_end :]
    gap = "" if not text else newline if text.endswith("\n") else newline * 2
    return f"{text}{gap}[{_dotted(table)}]{lines}{newline}"


def delete(text: str, path: KeyPath) -> str:
    """Remove a key or a table, with the tables below it. Comments on lines of their own stay."""
    document = Document(text)
    removed = [pair for pair in document.pairs if _within(pair.path, path)]
    for pair in removed:
        if pair.line_end is None and not _within(pair.table, path):
            return delete(cut_member(text, pair.start, pair.end, pair.comma), path)
    lines: list[Header | KeyValue] = [*removed, *(header for header in document.headers if _within(header.path, path))]
    kept = []
    position = 0
    for line in sorted(lines, key=lambda line: line.start):
        if line.line_end is not None:
            before = text[position : position + line_start(text[position : line.start], line.start)]
            kept.append(re.sub(r"(\A|(?<=\n))\r?\n\Z", "", before) if isinstance(line, Header) else before)
            position = text.find("\n", line.line_end) + 1 or len(text)
    return "".join(kept) + text[position:]


def _known_part(data: Any, path: KeyPath) -> tuple[KeyPath, Any]:
    for depth, key in enumerate(path):
        if not isinstance(data, dict) or key not in data:
            return path[:depth], data
        data = data[key]
    return path, data


def _within(path: KeyPath, table: KeyPath) -> bool:
    return path[: len(table)] == table


def _line(keys: KeyPath, value: Any) -> str:
    return f"{_dotted(keys)} = {_printed(value)}"


def _dotted(keys: KeyPath) -> str:
    return ".".join(key if BARE_KEY.fullmatch(key) else _printed(key) for key in keys)


def _printed(value: Any) -> str:
    if isinstance(value, Scalar):
        return value.text
    if isinstance(value, dict):
        return "{ " + ", ".join(_line((key,), member) for key, member in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_printed, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
