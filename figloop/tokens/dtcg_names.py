"""How names and texts are escaped in our DTCG files, and what marks a file as ours."""

from __future__ import annotations

import json
import re
import zlib
from typing import Any

EXTENSION = "figloop"
ROOT = "$root"  # a token whose name is a group's too
PIECES = "figloop.pieces"
_ALIAS = re.compile(r"\s*\{([^{}]+)\}\s*")
_CODES = "(?:2E|7B|7D|24|25|7E|5F)"
_IN_NAME = re.compile(rf"[.{{}}~]|^\$|^_(?=_)|%(?={_CODES}|\Z)")
_IN_TEXT = re.compile(rf"[{{}}]|%(?={_CODES})")


def alias_target(value: Any) -> str | None:
    """The path in a value such as "{color.red}"; None for any other value."""
    found = _ALIAS.fullmatch(value) if isinstance(value, str) else None
    return found[1] if found else None


def _code(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"


def escape_name(name: str) -> str:
    """One step of a path. "%" alone stands for an empty step, and "~2" tells namesakes apart."""
    return _IN_NAME.sub(_code, name) or "%"


def unescape_name(key: str) -> str:
    bare = re.sub(r"~\d+\Z", "", key)
    return "" if bare == "%" else unescape_text(bare)


def escape_text(text: str) -> str:
    """Escapes braces, which would make the text an alias."""
    return _IN_TEXT.sub(_code, text)


def unescape_text(text: str) -> str:
    return re.sub(f"%({_CODES})", lambda found: chr(int(found[1], 16)), text)


def split_at_braces(data: Any) -> Any:
    """Style Dictionary takes {…} for an alias even in extensions, so such a text is kept there in pieces."""
    if isinstance(data, str):
        return {PIECES: re.split(r"(?<={)", data)} if "{" in data else data
    if isinstance(data, dict):
        return {name: split_at_braces(member) for name, member in data.items()}
    return [split_at_braces(member) for member in data] if isinstance(data, list) else data


def checksum(value: Any) -> str:
    """Kept beside an exact value, to tell whether someone has edited the plainer `$value` since."""
    # Tools that rewrite JSON may spell 24 as 24.0 or "24".
    text = re.sub(r'"|(?<=\d)\.0\b', "", json.dumps(value, sort_keys=True))
    return f"crc-{zlib.crc32(text.encode()):08x}"
