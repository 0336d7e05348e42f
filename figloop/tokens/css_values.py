"""What the value of a CSS custom property is in Figma."""

from __future__ import annotations

import re
from typing import Any

from figloop.css.colors import css_color, is_color
from figloop.css.syntax import STRING, BadValue, Unsupported, call, shown, split, unescaped
from figloop.tokens import literals
from figloop.tokens.arithmetic import is_calculation
from figloop.tokens.incoming import Ref
from figloop.tokens.resolver import CSS_WIDE_KEYWORDS, NoTarget, TokenInMode

_FONT_STACK = re.compile(rf"(?:(?:{STRING})\s*|[^\W\d][\w -]*|-[a-z-]+),[^()]*")
_RATIO = re.compile(r"[\d.]+\s*/\s*[\d.]+")
# Left bare so that a rule can add an alpha, as in hsl(var(--ink) / 50%).
_CHANNELS = {
    "hsl": re.compile(r"[\d.]+(deg)?([\s,]+[\d.]+%){2}(\s*/\s*[\d.]+%?)?"),
    "rgb": re.compile(r"\d{1,3}(\.\d+)?(\s*,\s*\d{1,3}(\.\d+)?|\s+\d{1,3}){2}(\s*/\s*[\d.]+%?)?"),
}
_NO_VALUES = {"", "currentcolor", *CSS_WIDE_KEYWORDS}


def css_value(text: str, reading: TokenInMode) -> Any:
    if re.fullmatch(STRING, text, re.DOTALL):
        return unescaped(text[1:-1])
    if re.search(r"\s--[\w-]+\s*:", text):
        raise BadValue("a semicolon is missing after it")
    if any(item.spelling == reading.token.label and item.fallback for item in reading.resolver.references(text)):
        raise Unsupported("it refers to itself, so a browser gives it no value")
    text = reading.resolver.without_fallback(text, reading.mode)
    function, inside = call(text)
    alias = reading.resolver.alias(inside if function in _CHANNELS else text)
    if alias and (alias.fallback is None or function not in _CHANNELS):
        return Ref(alias.spelling)
    try:
        plain = reading.computed(text)
    except NoTarget as error:  # scripts and other rules supply such parts
        raise Unsupported(str(error)) from None
    try:
        return _plain_value(plain, reading)
    except BadValue as error:
        # A malformed colour is a fault, but CSS allows more than is read here, such as env() in a sum.
        if isinstance(error, Unsupported) or (plain == text and is_color(text) and len(split(text)) == 1):
            raise
        raise _unsupported(text) from None


def _plain_value(text: str, reading: TokenInMode) -> Any:
    if re.fullmatch(STRING, text, re.DOTALL):
        return unescaped(text[1:-1])
    if _FONT_STACK.fullmatch(text) or ("family" in reading.token.name and re.fullmatch(r"\w+( \w+)+", text)):
        return reading.font_family(text)
    for function, pattern in _CHANNELS.items():
        if pattern.fullmatch(text) and "flex" not in reading.token.name:
            reading.note(f"Bare channels were read as {function}() colours")
            return css_color(f"{function}({text})")
    if is_calculation(text) or _RATIO.fullmatch(text) or literals.is_measure(text):
        return reading.amount(text)
    if is_color(text) and len(split(text)) == 1:
        return reading.color(text, clamps=True)
    if text.lower() in _NO_VALUES or len(split(text)) > 1:
        raise _unsupported(text)
    value = {"true": True, "false": False}.get(text, literals.guessed(text))
    if not isinstance(value, str):
        return value
    if "(" in value:
        raise _unsupported(text)
    try:
        return css_color(value)
    except BadValue:
        return value  # a keyword


def _unsupported(text: str) -> Unsupported:
    return Unsupported(f"a variable cannot hold {shown(text)}")
