"""The pieces of a CSS value: words, keywords, function calls, strings and escapes."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from figloop.core.errors import nearest

STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_CALL = re.compile(r"([A-Za-z-]+)\((.*)\)", re.DOTALL)
_STRUCTURE = re.compile(r'\$\{[^{}]*\}|"(?:[^"\\]|\\.)*"?|[()\[\]{},]|\s+')


class BadValue(ValueError):
    """Says what is wrong with a value; the caller adds which property it was given to."""


class Unsupported(BadValue):
    """A valid value that no variable or style can hold."""


def shown(text: str) -> str:
    """Quoted and shortened for an error message."""
    return json.dumps(text if len(text) < 60 else text[:60] + "…", ensure_ascii=False)


def split(text: str, at_commas: bool = False) -> list[str]:
    """Splits at spaces or at commas, but not inside brackets or quotes."""
    if not _STRUCTURE.search(text):
        return [text] if text else []
    parts, start, depth = [], 0, 0
    for mark in _STRUCTURE.finditer(text):
        first = mark[0][0]
        if first in "([{":
            depth += 1
        elif first in ")]}":
            depth -= 1
        elif not depth and (first == "," if at_commas else first.isspace()):
            parts.append(text[start : mark.start()])
            start = mark.end()
    if depth:
        raise BadValue(f"the brackets in {shown(text)} do not match")
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def call(word: str) -> tuple[str, str]:
    """The name and the inside of `name(inside)`; no name for any other word."""
    found = _CALL.fullmatch(word)
    return (found[1].lower(), found[2].strip()) if found else ("", word)


def word_for(constant: str) -> str:
    return constant.lower().replace("_", "-")


def choose(word: str, choices: Mapping[str, Any]) -> Any:
    """What a keyword stands for. The Plugin API's constant is taken too."""
    key = word_for(word.strip())
    if key in choices:
        return choices[key]
    if word in choices.values():
        return word
    close = nearest(key, choices)
    advice = f'did you mean "{close[0]}"' if close else "use " + ", ".join(choices)
    raise BadValue(f"{shown(word)} is not known; {advice}")


def css_string(text: str) -> str:
    """A quoted CSS string. "<" is escaped too, so that the text cannot end a style element."""
    return '"' + re.sub(r'["\\<\x00-\x1f\x7f]', lambda found: f"\\{ord(found[0]):x} ", text) + '"'


def unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if not found[1]:
            return found[2].replace("\n", "")
        code = int(found[1], 16)
        return chr(code) if 0 < code <= 0x10FFFF else "\ufffd"

    return re.sub(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", character, text, flags=re.DOTALL)
