"""The values of single tokens, as Figma's variables hold them."""

from __future__ import annotations

import json
import re
from typing import Any

from figloop.css.color_spaces import components_in, is_known_space, to_srgb
from figloop.css.colors import css_color, is_color
from figloop.css.numbers import NUMBER
from figloop.css.syntax import BadValue, Unsupported, call, shown, split
from figloop.design.model import Color, Value
from figloop.design.typography import WEIGHTS
from figloop.tokens.arithmetic import evaluate, in_base_unit, is_calculation

_LARGEST = 1e30  # within Figma's 32-bit numbers
_MEASURE = re.compile(rf"({NUMBER})\s*([a-z]*|%)", re.ASCII | re.IGNORECASE)
_MAX_BRACKETS = 40  # in one colour
_WIDE_SPACE = re.compile(r"^\s*(ok)?l(ab|ch)\b|display-p3|rec2020|a98-rgb|prophoto-rgb|xyz", re.IGNORECASE)
_GENERIC_FONTS = ("serif", "sans-serif", "monospace")
_SYSTEM_FONT = re.compile("ui-|system-ui|-apple-system|BlinkMacSystemFont")


def quoted(value: Any) -> str:
    return shown(value) if isinstance(value, str) else json.dumps(value)[:60]


def number(value: Any) -> float:
    found = _MEASURE.fullmatch(value.strip()) if isinstance(value, str) else None
    value = float(found[1]) if found and not found[2] else value
    if type(value) not in (int, float) or not abs(value) <= _LARGEST:
        raise BadValue(f"{quoted(value)} is not a number that Figma can hold")
    return float(value)


def is_measure(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_MEASURE.fullmatch(value.strip()))
    return isinstance(value, dict) and "unit" in value


def is_sum(text: str) -> bool:
    try:
        evaluate(text)
    except BadValue:
        return False
    return True


def measure(value: Any) -> tuple[float, str]:
    """A number, "1.5rem", "4px * 2" or {"value": 1.5, "unit": "rem"}."""
    if isinstance(value, dict) and isinstance(value.get("unit"), str):
        return number(value.get("value")), value["unit"].lower()
    if not isinstance(value, str):
        return number(value), ""
    found = _MEASURE.fullmatch(value.strip())
    size, unit = (float(found[1]), found[2].lower()) if found else evaluate(value)
    return number(size), unit


def amount(value: Any) -> float:
    """The value's size in px or ms."""
    return in_base_unit(measure(value))[0]


def unit_of(value: Any) -> str:
    return in_base_unit(measure(value))[1]


def _worked_out(text: str) -> str:
    """A colour with plain numbers in place of its sums, and of the channels that it takes from another colour."""
    name, inside = call(text)
    if is_calculation(text):
        size, unit = measure(text)
        return f"{size:.6f}{unit}"
    if not is_color(text) or not name:
        return text
    if inside.startswith("from "):
        _, origin, *words = (*split(inside), "")
        base, space = color(origin), name.removesuffix("a").replace("rgb", "srgb")
        opening = space = words.pop(0) if name == "color" else space
        letters = space[-3:] if name != "color" else "rgb"
        scale = 255 if name.startswith("rgb") else 1
        channels = {"alpha": base.a, **{key: part * scale for key, part in zip(letters, components_in(space, base))}}
        inside = " ".join(words) + ("" if "/" in words else " / alpha")
        inside = re.sub(r"(?<![\w.])(alpha|[a-z])\b", lambda found: f"{channels.get(found[0], 0):.6f}", inside)
        inside = f"{opening} {inside}" if name == "color" else inside
    parts = (" ".join(map(_worked_out, split(part))) for part in split(inside, at_commas=True))
    return f"{name}({', '.join(parts)})"


def color(value: Any, clamps: bool = False) -> Color:
    if isinstance(value, str):
        is_nested = 1 < value.count("(") <= _MAX_BRACKETS or ("(from " in value[:20] and value.count("(") == 1)
        return css_color(_worked_out(value.strip().lower()), True) if is_nested else css_color(value, clamps)
    if not isinstance(value, dict):
        raise BadValue(f"{quoted(value)} is not a colour")
    alpha, components = number(value.get("alpha", 1)), value.get("components")
    if not 0 <= alpha <= 1:
        raise BadValue(f"the alpha {alpha:g} is not from 0 to 1")
    space = str(value.get("colorSpace"))
    if "hex" in value and not (is_known_space(space) and components):
        return css_color(str(value["hex"]))._replace(a=alpha)
    if not isinstance(components, list):
        raise BadValue("a colour needs colorSpace and components")
    parts = [0 if part == "none" else number(part) for part in components]
    if max(map(abs, parts), default=0) > (1.001 if space == "srgb" else 1000):
        raise BadValue(f"the components {quoted(components)} are out of range for {space}")
    *channels, _ = to_srgb(space, parts)
    # Six decimals stand for the 8-bit channel that they were written from.
    r, g, b = (round(part * 255) / 255 if abs(round(part * 255) / 255 - part) < 1e-6 else part for part in channels)
    return Color(r, g, b, alpha)


def is_clipped(value: Any, color: Color) -> bool:
    """Whether a colour of a wider space has come to lie on the edge of sRGB. Black and white lie there in all."""
    is_wide = bool(_WIDE_SPACE.search(str(value.get("colorSpace") if isinstance(value, dict) else value)))
    return is_wide and not {0, 1}.isdisjoint(color[:3]) and max(color[:3]) - min(color[:3]) > 0.01


def font_family(value: Any) -> str:
    """Figma has no fallback fonts, so a stack gives the first that names a font and not the system's."""
    stack = value if isinstance(value, list) else [value]
    if not stack or not all(isinstance(item, str) for item in stack):
        raise BadValue(f"{quoted(value)} is not a font's name")
    names = [name.strip().strip("\"'") for name in ",".join(stack).split(",")]
    first = next((name for name in names if not _SYSTEM_FONT.match(name)), names[0])
    return names[0] if first in _GENERIC_FONTS else first


def font_weight(value: Any) -> Value:
    """Text such as "Bold Italic" stays text, which Figma binds as the font's style."""
    if isinstance(value, str) and not _MEASURE.fullmatch(value.strip()):
        return WEIGHTS.get(re.sub(r"[\s_-]", "", value.lower()), value)
    return amount(value)


def guessed(value: Any) -> Value:
    """Guesses the type of a value whose token has no known type."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        text = value.strip()
        return color(text) if is_color(text) else amount(text) if _MEASURE.fullmatch(text) else value
    if isinstance(value, dict) and "colorSpace" in value:
        return color(value)
    if isinstance(value, list) or (isinstance(value, dict) and "unit" not in value):
        raise Unsupported("no variable or style can hold this kind of value")
    return amount(value)
