"""DTCG's composite tokens as the markup attributes of a style."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from figloop.markup.values import BadValue, show_number
from figloop.tokens import literals
from figloop.tokens.styles import is_italic

STYLE_OF_KIND = {"typography": "TEXT", "shadow": "EFFECT", "boxShadow": "EFFECT", "gradient": "PAINT"}
_MAX_LAYERS = 100
ALIAS = re.compile(r"\s*\{([^{}]+)\}\s*")


class Composites:
    """`follow` gives the value at the end of an alias, and any other value as it is."""

    def __init__(self, follow: Callable[[Any], Any]) -> None:
        self.follow = follow

    def attributes(self, kind: str, value: Any) -> dict[str, str]:
        if kind == "color":
            return {"fill": self._color(value)}
        value = self.follow(value)
        if kind == "typography":
            return self._typography(self._object(value))
        if isinstance(value, list) and len(value) > _MAX_LAYERS:
            raise BadValue(f"it has over {_MAX_LAYERS} shadows or stops")
        items = [self._object(item) for item in (value if isinstance(value, list) else [value])]
        if kind == "gradient":
            return {"fill": f"linear-gradient(to right, {', '.join(map(self._stop, items))})"}
        return {"effects": ", ".join(map(self._shadow, items))}

    def _object(self, given: Any) -> dict[str, Any]:
        value = self.follow(given)
        if isinstance(value, str) and not ALIAS.fullmatch(value):
            raise literals.Unsupported("a composite token must be an object to become a style")
        if not isinstance(value, dict):
            raise BadValue(f"{literals.quoted(value)} is not an object, nor an alias of one")
        return value

    def _bound(self, value: Any, spell: Callable[[Any], str]) -> str:
        alias = ALIAS.fullmatch(value) if isinstance(value, str) else None
        return f"${{{alias[1]}}}" if alias else spell(self.follow(value))

    def _color(self, value: Any) -> str:
        return self._bound(value, lambda plain: literals.color(plain).hex)

    def _length(self, value: Any) -> str:
        return self._bound(value, lambda plain: show_number(literals.amount(plain)))

    def _stop(self, stop: dict[str, Any]) -> str:
        position = min(1, max(0, literals.number(self.follow(stop.get("position")))))
        return f"{self._color(stop.get('color'))} {show_number(position * 100)}%"

    def _shadow(self, shadow: dict[str, Any]) -> str:
        sides = shadow.get("offsetX", shadow.get("x", 0)), shadow.get("offsetY", shadow.get("y", 0))
        lengths = map(self._length, (*sides, shadow.get("blur", 0), shadow.get("spread", 0)))
        inset = ["inset"] if shadow.get("inset") or shadow.get("type") == "innerShadow" else []
        return " ".join([*inset, *lengths, self._color(shadow.get("color"))])

    def _typography(self, font: dict[str, Any]) -> dict[str, str]:
        attributes = {}
        if "fontFamily" in font:
            attributes["font"] = self._bound(font["fontFamily"], literals.font_family)
        if "fontSize" in font:
            attributes["size"] = self._length(font["fontSize"])
        if "fontWeight" in font:
            weight = literals.font_weight(self.follow(font["fontWeight"]))
            attributes["font-style" if isinstance(weight, str) else "weight"] = f"{weight}".removesuffix(".0")
        if "fontStyle" in font and "font-style" not in attributes:
            attributes["italic"] = str(is_italic(str(self.follow(font["fontStyle"])))).lower()
        for member, name in (("lineHeight", "line-height"), ("letterSpacing", "letter-spacing")):
            if member in font:
                attributes[name] = self._spacing(self.follow(font[member]), name == "line-height")
        for member, name in (("textCase", "case"), ("textDecoration", "decoration")):
            if member in font:
                attributes[name] = str(self.follow(font[member]))
        if "paragraphSpacing" in font:
            attributes["paragraph-spacing"] = self._length(font["paragraphSpacing"])
        return attributes

    @staticmethod
    def _spacing(value: Any, is_line_height: bool) -> str:
        if isinstance(value, str) and value.lower() in ("auto", "normal"):
            return "auto" if is_line_height else "0%"
        size, unit = literals.measure(value)
        if unit == "em" or (is_line_height and not unit and size < 4):
            return show_number(size * 100) + "%"
        return show_number(literals.amount(value)) + ("%" if unit == "%" else "px")
