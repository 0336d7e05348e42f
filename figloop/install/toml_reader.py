"""Reads TOML and notes where each key stands. Python has no reader before 3.11, and none that gives positions."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from figloop.install.splice import KeyPath

_MAX_DEPTH = 100
_CONTROL = r"\x00-\x08\x0b-\x1f\x7f"
_COMMENT = rf"#[^\n{_CONTROL}]*"
_SPACE = re.compile(r"[ \t]*")
_BLANK = re.compile(rf"(?:[ \t]+|\r?\n|{_COMMENT})*")
_LINE_END = re.compile(rf"[ \t]*(?:{_COMMENT})?(?=\r?\n|\Z)")
BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_STRING = re.compile(rf""""((?:[^"\\\n{_CONTROL}]|\\.)*)"|'([^'\n{_CONTROL}]*)'""")
_LONG_STRING = re.compile(
    rf'"""(?:\r?\n)?((?:[^\\{_CONTROL}]|\r\n|\\[\s\S])*?"{{0,2}})"""'
    rf"|'''(?:\r?\n)?((?:[^{_CONTROL}]|\r\n)*?'{{0,2}})'''"
)
_ESCAPE = re.compile(r"\\(?:([ \t]*\r?\n[ \t\r\n]*)|(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|([\s\S]))")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "e": "\x1b", '"': '"', "\\": "\\"}
_TIME = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
_DIGITS = r"\d(?:_?\d)*"
_SCALAR = re.compile(
    rf"true|false|\d{{4}}-\d\d-\d\d(?:[Tt ]{_TIME}(?:[Zz]|[+-]\d\d:\d\d)?)?|{_TIME}"
    r"|0x[0-9a-fA-F](?:_?[0-9a-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*"
    rf"|[+-]?(?:inf|nan|(?:0|[1-9](?:_?\d)*)(?:\.{_DIGITS})?(?:[eE][+-]?{_DIGITS})?)",
    re.ASCII,
)


class Scalar(NamedTuple):
    """A number or date, as it was written."""

    text: str


class Header(NamedTuple):
    path: KeyPath
    start: int
    line_end: int


class KeyValue(NamedTuple):
    path: KeyPath
    table: KeyPath  # of the header or the braces that it stands under
    start: int
    value_start: int
    end: int
    line_end: int | None  # None inside braces
    comma: int | None = None  # inside braces, the comma to take away with it


class Document:
    """Raises ValueError, naming the line."""

    def __init__(self, text: str) -> None:
        self.data: dict[str, Any] = {}
        self.headers: list[Header] = []
        self.pairs: list[KeyValue] = []
        self._text = text
        self._position = 0
        self._origins: dict[int, str] = {}  # how each table or list, by its id, came to be
        table: dict[str, Any] = self.data
        path: KeyPath = ()
        while self._take(_BLANK) and self._position < len(text):
            start = self._position
            if text[start] == "[":
                table, path = self._header()
                self.headers.append(Header(path, start, self._line_end()))
            else:
                pair = self._pair(table, path, 0)
                self.pairs.append(pair._replace(line_end=self._line_end()))

    def _header(self) -> tuple[dict[str, Any], KeyPath]:
        brackets = 2 if self._skip("[[") else self._skip("[")
        path = self._key()
        if not self._skip("]" * brackets):
            raise self._error("expected ]")
        table = self.data
        for key in path[:-1]:
            table = self._child(table, key, "implied", ("implied", "header", "dotted", "list"))
        opened: dict[str, Any] = {}
        if brackets == 2:
            tables = table.setdefault(path[-1], fresh := list[Any]())
            if tables is not fresh and self._origins.get(id(tables)) != "list":
                raise self._error(f"{path[-1]} is defined twice")
            self._origins[id(tables)] = "list"
            tables.append(opened)
        else:
            opened = self._child(table, path[-1], "implied", ("implied",))
        self._origins[id(opened)] = "header"
        return opened, path

    def _child(self, table: dict[str, Any], key: str, origin: str, may_enter: tuple[str, ...]) -> dict[str, Any]:
        if key not in table:
            table[key] = {}
            self._origins[id(table[key])] = origin
        if self._origins.get(id(table[key])) not in may_enter:
            raise self._error(f"{key} is defined twice")
        child: dict[str, Any] = table[key][-1] if isinstance(table[key], list) else table[key]
        return child

    def _pair(self, table: dict[str, Any], table_path: KeyPath, depth: int) -> KeyValue:
        start = self._position
        keys = self._key()
        if not self._skip("="):
            raise self._error("expected =")
        for key in keys[:-1]:
            table = self._child(table, key, "dotted", ("dotted", "implied"))
            self._origins[id(table)] = "dotted"
        if keys[-1] in table:
            raise self._error(f"{keys[-1]} is defined twice")
        self._take(_SPACE)
        value_start = self._position
        table[keys[-1]] = self._value(table_path + keys, depth)
        return KeyValue(table_path + keys, table_path, start, value_start, self._position, None)

    def _key(self) -> KeyPath:
        keys: list[str] = []
        while not keys or self._skip("."):
            if len(keys) > _MAX_DEPTH:
                raise self._error("nested too deeply")
            self._take(_SPACE)
            bare = self._take(BARE_KEY)
            keys.append(bare[0] if bare else self._string(_STRING, "expected a key"))
            self._take(_SPACE)
        return tuple(keys)

    def _value(self, path: KeyPath, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise self._error("nested too deeply")
        if self._skip("["):
            items = []
            while self._take(_BLANK) and not self._skip("]"):
                items.append(self._value((*path, "[]"), depth + 1))
                self._comma("]")
            return items
        if self._skip("{"):
            table: dict[str, Any] = {}
            comma = None
            while self._take(_BLANK) and not self._skip("}"):
                pair = self._pair(table, path, depth + 1)
                comma = self._comma("}") or comma
                self.pairs.append(pair._replace(comma=comma))
            return table
        if scalar := self._take(_SCALAR):
            return {"true": True, "false": False}.get(scalar[0], Scalar(scalar[0]))
        is_long = self._text.startswith(('"""', "'''"), self._position)
        return self._string(_LONG_STRING if is_long else _STRING, "expected a value")

    def _comma(self, closing: str) -> int | None:
        self._take(_BLANK)
        if self._skip(","):
            return self._position - 1
        if not self._text.startswith(closing, self._position):
            raise self._error(f"expected a comma or {closing}")
        return None

    def _string(self, pattern: re.Pattern[str], otherwise: str) -> str:
        def unescape(escape: re.Match[str]) -> str:
            if escape[1]:
                return ""
            if escape[2] and (code := int(escape[2][1:], 16)) < 0x110000 and not 0xD800 <= code < 0xE000:
                return chr(code)
            if escape[3] not in _ESCAPED:
                raise self._error("a backslash in double quotes must be written twice")
            return _ESCAPED[escape[3]]

        string = self._take(pattern)
        if not string:
            raise self._error(otherwise)
        basic, literal = (part and part.replace("\r\n", "\n") for part in string.groups())
        return literal if basic is None else _ESCAPE.sub(unescape, basic)

    def _line_end(self) -> int:
        if not self._take(_LINE_END):
            raise self._error("expected the end of the line")
        return self._position

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _skip(self, literal: str) -> bool:
        found = self._text.startswith(literal, self._position)
        self._position += found * len(literal)
        return found

    def _error(self, cause: str) -> ValueError:
        line = self._text.count("\n", 0, self._position) + 1
        if cause.startswith("expected") and self._position < len(self._text):
            cause += f", found {self._text[self._position]!a}"  # escaped, as it may be invisible
        return ValueError(f"line {line} is not valid TOML ({cause[:100]})")
