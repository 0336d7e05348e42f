"""What stands between <text> and </text>: characters, with tags around the ranges that differ."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from typing import Any

from figloop.core.errors import ToolError
from figloop.design.typography import utf16_length
from figloop.markup.properties.table import PROPERTIES, canonical, ems_as_px, parse_attributes
from figloop.markup.syntax import escape, markup_error, scan_tag, unescape, write_attributes
from figloop.markup.values import Values

_SHORTHANDS = {
    "b": {"weight": "700"},
    "i": {"italic": "true"},
    "u": {"decoration": "underline"},
    "s": {"decoration": "strikethrough"},
}
_INLINE = {**_SHORTHANDS, "strong": _SHORTHANDS["b"], "em": _SHORTHANDS["i"], "span": {}, "a": {}}
_OF_RANGES = {name for name, row in PROPERTIES.items() if row.show_font} | {"fill-style", "list", "list-level"}
_TAG = re.compile(r"<(?:/([A-Za-z][\w-]*)\s*>|[A-Za-z])")


def escape_text(text: str) -> str:
    return escape(text).replace("&#10;", "<br/>")


def write_runs(runs: Iterable[tuple[str, dict[str, str]]]) -> str:
    """Each run is its characters and the attributes in which it differs from its layer."""
    parts = []
    for text, attributes in runs:
        tag = next((tag for tag, meaning in _SHORTHANDS.items() if meaning == attributes), None)
        if not attributes:
            parts.append(escape_text(text))
        elif tag:
            parts.append(f"<{tag}>{escape_text(text)}</{tag}>")
        else:
            parts.append(f"<span{write_attributes(attributes)}>{escape_text(text)}</span>")
    return "".join(parts)


def parse_content(content: str, line: int, has_tags: bool = True, size: Any = None) -> tuple[str, list[Values]]:
    """The characters, and the ranges that have values of their own, counted in UTF-16 units as Figma does.

    `size` is the text's font size, which an em in a range's size refers to.
    """
    if not has_tags:
        return _code(content), []
    content = _unindented(content)
    pieces: list[str] = []
    ranges: list[Values] = []
    open_tags: list[tuple[str, dict[str, str]]] = [("", {})]
    at = length = 0
    while at < len(content):
        found = _TAG.search(content, at)
        piece = unescape(content[at : found.start() if found else None])
        attributes, at = open_tags[-1][1], found.end() if found else len(content)
        if found and found[1]:
            if found[1] != open_tags[-1][0]:
                raise markup_error(line, f"</{found[1][:40]}> in this text closes nothing that is open.")
            open_tags.pop()
        elif found:
            tag, is_closed, at = scan_tag(content, found.start(), line)
            _check_inline(tag.name, line)
            if tag.name == "br":
                piece += "\n"
            elif not is_closed:
                own = _of_range(tag.attributes)
                if "size" in own:
                    around = parse_attributes(attributes, "TEXT").get("fontSize", size)
                    own["size"] = ems_as_px(own["size"], around)
                open_tags.append((tag.name, {**attributes, **_INLINE[tag.name], **own}))
        start, length = length, length + utf16_length(piece)
        pieces.append(piece)
        if piece and attributes:
            _add_range(ranges, start, length, parse_attributes(attributes, "TEXT"))
    if len(open_tags) > 1:
        raise markup_error(line, f"<{open_tags[-1][0]}> in this text is never closed.")
    return "".join(pieces), ranges


def _code(content: str) -> str:
    # Code that starts beside its tag has no line that shows the markup's indentation.
    starts_inline = "\n" in content and content.partition("\n")[0].strip()
    content = re.sub(r"\n[ \t]*\Z", "", content) if starts_inline else _unindented(content)
    return unescape(re.sub(r"<br ?/?>(?:[ \t]*\n)?", "\n", content))


def _check_inline(name: str, line: int) -> None:
    if name not in _INLINE and name != "br":
        hint = "Text may hold <b>, <i>, <u>, <s>, <a href>, <span> and <br/>. Write &lt; for a literal <."
        raise markup_error(line, f"<{name[:40]}> cannot stand inside text.", hint)


def _add_range(ranges: list[Values], start: int, end: int, values: Values) -> None:
    """A range that continues the last one, with the same values, joins it."""
    if ranges and ranges[-1] == {**values, "start": ranges[-1]["start"], "end": start}:
        ranges[-1]["end"] = end
    elif values:
        ranges.append({"start": start, "end": end, **values})


def _of_range(given: dict[str, str]) -> dict[str, str]:
    attributes = {canonical(name, "TEXT"): value for name, value in given.items()}
    for name in attributes:
        if name not in _OF_RANGES:
            hint = f"A range takes: {', '.join(sorted(_OF_RANGES))}."
            raise ToolError("BAD_PROPERTY", f"{name[:80]} cannot be set on a part of a text.", hint)
    return attributes


def _unindented(content: str) -> str:
    """Text on lines of its own loses the markup's indentation. The lines stay lines."""
    if "\n" not in content:
        return content
    first, _, rest = re.sub(r"(<br ?/?>)[ \t]*\n[ \t]*", r"\1", content).partition("\n")
    head, _, last = rest.rpartition("\n")
    lines = textwrap.dedent(rest if last.strip() else head)
    return "\n".join(filter(None, (first if first.strip() else "", lines)))
