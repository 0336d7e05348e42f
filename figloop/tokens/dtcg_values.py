"""What the value of a DTCG token is in Figma."""

from __future__ import annotations

from typing import Any

from figloop.css.syntax import BadValue, Unsupported
from figloop.tokens import literals
from figloop.tokens.dtcg_names import alias_target, unescape_text
from figloop.tokens.incoming import Ref, nfc
from figloop.tokens.resolver import TokenInMode

# The standard's types, and then those of Tokens Studio.
_NUMBER_KINDS = (
    *("dimension", "number", "duration", "spacing", "sizing", "borderRadius", "borderWidth", "opacity"),
    *("fontSizes", "lineHeights", "letterSpacing", "paragraphSpacing", "paragraphIndent"),
)
TYPE_OF_KIND = {"color": "COLOR", "boolean": "BOOLEAN", **dict.fromkeys(_NUMBER_KINDS, "FLOAT")}


def dtcg_value(value: Any, reading: TokenInMode) -> Any:
    token, kind = reading.token, reading.token.kind
    if alias := alias_target(value):
        return Ref(alias)
    if reading.mode in token.figma_aliases:
        spelling = token.figma_aliases[reading.mode]
        if reading.resolver.has(spelling) and reading.resolver.target(spelling, token) is not token:
            return Ref(spelling)
        reading.note("Their aliases lead to a collection that is not here, so they got plain values")
    if token.is_ours and isinstance(value, dict) and isinstance(value.get("exact"), (dict, str)):
        return _with_refs(value["exact"])
    if kind in ("cubicBezier", "composition") or (kind == "strokeStyle" and not isinstance(value, str)):
        raise Unsupported(f"Figma has no variable or style for this {kind}")
    if kind in ("string", "text") or (token.is_ours and kind == "fontFamily" and isinstance(value, str)):
        if not isinstance(value, str):
            raise BadValue(f"{literals.quoted(value)} is not text")
        return unescape_text(value) if token.is_ours else nfc(value)
    if isinstance(value, str) and "var(--" in value:
        raise Unsupported(f"{literals.quoted(value)} refers to CSS that is not in the file")
    if isinstance(value, dict):
        return _plain_value({name: _computed(member, reading) for name, member in value.items()}, reading)
    plain = _computed(value, reading)
    if isinstance(plain, str) and plain != value and kind not in TYPE_OF_KIND and literals.is_sum(plain):
        return reading.amount(plain)
    return _plain_value(nfc(plain) if isinstance(plain, str) else plain, reading)


def _computed(value: Any, reading: TokenInMode) -> Any:
    return list(map(reading.computed, value)) if isinstance(value, list) else reading.computed(value)


def _plain_value(value: Any, reading: TokenInMode) -> Any:
    kind = reading.token.kind
    if kind == "color":
        return reading.color(value)
    if kind == "boolean":
        return {"true": True, "false": False, "1": True, "0": False}.get(str(value).lower(), literals.guessed(value))
    if kind in TYPE_OF_KIND and str(value).lower() in ("auto", "normal", "none", "inherit", "initial", "unset"):
        raise Unsupported(f"a variable cannot hold {literals.quoted(value)} as a number")
    if kind in ("fontFamily", "fontFamilies"):
        return reading.font_family(value)
    if kind == "fontWeight":
        return literals.font_weight(value)
    is_number = kind in TYPE_OF_KIND or literals.is_measure(value) or type(value) in (int, float)
    return reading.amount(value) if is_number else literals.guessed(value)


def _with_refs(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _with_refs(member) for name, member in data.items()}
    alias = alias_target(data)
    return Ref(alias) if alias else data if isinstance(data, str) else literals.number(data)
