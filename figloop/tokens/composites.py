"""Tokens of several parts, such as shadows and typography, as the markup attributes of a style."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from figloop.css.gradient_parser import has_opening, is_gradient
from figloop.css.numbers import is_number, show_number
from figloop.css.syntax import BadValue, Unsupported, call, split
from figloop.design.typography import is_italic
from figloop.markup.paints import parse_paints
from figloop.tokens import literals
from figloop.tokens.arithmetic import is_calculation
from figloop.tokens.resolver import TokenInMode

_MAX_LAYERS = 100
_GRADIENT = re.compile(r"(repeating-)?(linear|radial|conic)-gradient\(")
# The members of a typography token, with the markup attribute of each. A later member overrides an earlier one.
_FONT_ATTRIBUTES = {
    "fontFamily": "font",
    "fontSize": "size",
    "fontWeight": "weight",
    "fontStyle": "italic",
    "lineHeight": "line-height",
    "letterSpacing": "letter-spacing",
    "textTransform": "case",
    "textCase": "case",
    "textDecoration": "decoration",
    "paragraphSpacing": "paragraph-spacing",
    "paragraphIndent": "indent",
}


def style_kind(reading: TokenInMode) -> str:
    """Gives "gradient" or "shadow" if the value is one in CSS but the token's type does not say so."""
    token = reading.token
    if token.is_ours or token.kind not in ("", "color"):
        return ""
    try:
        text = reading.plain(token.written_for(reading.mode))
        if not isinstance(text, str) or " " not in text:
            return ""
        if _GRADIENT.match(text):
            return "gradient"
        return "shadow" if all(map(_is_shadow, split(text, at_commas=True) or [""])) else ""
    except BadValue:
        return ""


def _is_length(word: str) -> bool:
    return is_number(word) or is_calculation(word)


def _is_shadow(text: str) -> bool:
    words = [word for word in split(text) if word != "inset"]
    others = [word for word in words if not _is_length(word)]
    return 3 <= len(words) <= 5 and len(others) == 1 and bool(literals.color(others[0]))


class Composite:
    def __init__(self, reading: TokenInMode) -> None:
        self.reading = reading

    def attributes(self, kind: str, value: Any) -> dict[str, str]:
        if kind == "color":
            return {"fill": self._color(value)}
        value = self.reading.plain(value) if self.reading.resolver.alias(value) else value
        if kind == "typography":
            return self._typography(self._object(value))
        if isinstance(value, str):
            return {"fill": self._css_gradients(value)} if kind == "gradient" else {"effects": self._css_shadows(value)}
        if isinstance(value, list) and len(value) > _MAX_LAYERS:
            raise BadValue(f"it has over {_MAX_LAYERS} shadows or stops")
        items = [self._object(item) for item in (value if isinstance(value, list) else [value])]
        if kind == "gradient":
            return {"fill": f"linear-gradient(to right, {', '.join(map(self._stop, items))})"}
        return {"effects": ", ".join(map(self._shadow, items))}

    def _object(self, given: Any) -> dict[str, Any]:
        value = self.reading.plain(given)
        if isinstance(value, str):
            raise Unsupported("a composite token must be an object to become a style")
        if not isinstance(value, dict):
            raise BadValue(f"{literals.quoted(value)} is not an object, nor an alias of one")
        return value

    def _bound(self, value: Any, spell: Callable[[Any], str]) -> str:
        alias = self.reading.resolver.alias(self.reading.resolver.without_fallback(value, self.reading.mode))
        return f"${{{alias.spelling}}}" if alias else spell(self.reading.computed(value))

    def _color(self, value: Any) -> str:
        return self._bound(value, lambda plain: literals.color(plain).hex)

    def _length(self, value: Any) -> str:
        return self._bound(value, lambda plain: show_number(self.reading.amount(plain)))

    def _text(self, word: str) -> str:
        return self.reading.resolver.as_text(self.reading.plain(word))

    def _layers(self, text: str) -> Iterator[list[str]]:
        """The words of each shadow or stop. A reference that stands for several words is written out."""
        for layer in split(text, at_commas=True):
            words = split(layer)
            if any(len(split(self._text(word))) > 1 for word in words):
                yield from map(split, split(self._text_once(layer), at_commas=True))
            else:
                yield words

    def _css_shadows(self, text: str) -> str:
        shadows = []
        for words in self._layers(text):
            lengths = [self._length(word) for word in words if _is_length(self._text(word))]
            others = [word for word in words if not _is_length(self._text(word))]
            inset = [word for word in others if word in ("inset", "none")]
            shadows.append(" ".join([*inset, *lengths, *(self._color(word) for word in others if word not in inset)]))
            if len(shadows) > _MAX_LAYERS:
                raise BadValue(f"it has over {_MAX_LAYERS} shadows")
        return ", ".join(shadows)

    def _css_gradients(self, text: str) -> str:
        """Stops follow their variables, unless Figma needs stops in between, whose colours must be worked out."""
        layers = split(text, at_commas=True)
        if len(layers) > _MAX_LAYERS:
            raise BadValue(f"it has over {_MAX_LAYERS} gradients")
        try:
            return self._paints(layers)
        except BadValue:
            try:
                return self._paints(split(self._text_once(text), at_commas=True))
            except BadValue as error:
                raise Unsupported(f"Figma cannot hold this gradient: {error}") from None

    def _text_once(self, text: str) -> str:
        return self.reading.resolver.as_text(self.reading.computed(text))

    def _paints(self, layers: list[str]) -> str:
        def spelt(word: str) -> str:
            plain = self._text(word)
            if is_calculation(plain):
                return "{:.4f}{}".format(*literals.measure(plain))
            return self._color(word) if re.search("[#(]", plain) else plain

        paints = []
        for layer in layers:
            name, inside = call(layer)
            if not is_gradient(name):
                paints.append(self._color(layer))
                continue
            parts = [[*filter(None, map(spelt, words))] for words in self._layers(inside)]
            if "radial" in name and parts:  # markup has Figma's default extent, and not that of CSS
                parts = parts if has_opening(parts[0]) else [[], *parts]
                parts[0] += ["at", "center"] if parts[0] in ([], ["circle"], ["ellipse"]) else []
            paints.append(f"{name}({', '.join(map(' '.join, parts))})")
        parse_paints(", ".join(paints))
        return ", ".join(paints)

    def _stop(self, stop: dict[str, Any]) -> str:
        position = min(1, max(0, literals.number(self.reading.computed(stop.get("position")))))
        return f"{self._color(stop.get('color'))} {show_number(position * 100)}%"

    def _shadow(self, shadow: dict[str, Any]) -> str:
        sides = shadow.get("offsetX", shadow.get("x", 0)), shadow.get("offsetY", shadow.get("y", 0))
        lengths = map(self._length, (*sides, shadow.get("blur", 0), shadow.get("spread", 0)))
        inset = ["inset"] if shadow.get("inset") or shadow.get("type") == "innerShadow" else []
        return " ".join([*inset, *lengths, self._color(shadow.get("color"))])

    def _typography(self, font: dict[str, Any]) -> dict[str, str]:
        attributes = {}
        for member, name in _FONT_ATTRIBUTES.items():
            if member not in font or self.reading.plain(font[member]) == "inherit":
                continue
            if name == "weight":
                weight = literals.font_weight(self.reading.computed(font[member]))
                attributes["font-style" if isinstance(weight, str) else name] = f"{weight}".removesuffix(".0")
            elif not (name == "italic" and "font-style" in attributes):
                attributes[name] = self._font_attribute(name, font[member])
        for member in sorted(font.keys() - _FONT_ATTRIBUTES.keys()):
            self.reading.note(f"A text style has no {member[:40]}")
        return attributes

    def _font_attribute(self, name: str, value: Any) -> str:
        if name == "font":
            return self._bound(value, literals.font_family)
        if name in ("size", "paragraph-spacing", "indent"):
            return self._length(value)
        plain = self.reading.computed(value)
        if name in ("line-height", "letter-spacing"):
            return self._spacing(plain, name == "line-height")
        return str(is_italic(str(plain))).lower() if name == "italic" else str(plain)

    @staticmethod
    def _spacing(value: Any, is_line_height: bool) -> str:
        if isinstance(value, str) and value.lower() in ("auto", "normal"):
            return "auto" if is_line_height else "0%"
        size, unit = literals.measure(value)
        if unit == "em" or (is_line_height and not unit and size < 4):
            return show_number(size * 100) + "%"
        return show_number(literals.amount(value)) + ("%" if unit == "%" else "px")
