"""Reads CSS colours."""

from __future__ import annotations

import re

from figloop.css.color_names import NAMED_COLORS
from figloop.css.color_spaces import mix, to_srgb
from figloop.css.numbers import degrees, fraction, is_number, number
from figloop.css.syntax import BadValue, Unsupported, call, shown, split
from figloop.design.model import Color

_HEX = re.compile(r"[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8}", re.ASCII)
_COLOR = re.compile(r"#|(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color(-mix)?)\(", re.IGNORECASE)
_MAX_FUNCTIONS = 40  # inside one colour
# What 100% means in each component; 0 marks a hue.
_FULL = {
    "hwb": (0, 100, 100),
    "lab": (100, 125, 125),
    "lch": (100, 150, 0),
    "oklab": (1, 0.4, 0.4),
    "oklch": (1, 0.4, 0),
}


def is_color(text: str) -> bool:
    return bool(_COLOR.match(text))


def parse_color(word: str, clamps: bool = False) -> Color:
    """A name, a hex colour, or one colour function with plain numbers. Unless it `clamps`, they must be in range."""
    text = word.strip().lower()
    name, inside = call(text)
    if name in ("rgb", "rgba", "hsl", "hsla"):
        return _legacy_function(name, re.split(r"[\s,/]+", inside.replace("none", "0")), clamps)
    if name in ("color", "hwb", "lab", "lch", "oklab", "oklch"):
        return _space_function(name, inside, clamps)
    digits = NAMED_COLORS.get(text) or (text[1:] if text[:1] == "#" else "")
    if not _HEX.fullmatch(digits):
        raise BadValue(f"{shown(word)} is not a colour such as #1e90ff, #1e90ff80, rgb(30 144 255) or $variable")
    if len(digits) < 6:
        digits = "".join(digit * 2 for digit in digits)
    r, g, b, a = bytes.fromhex(digits.ljust(8, "f"))
    percent = round(a / 255, 2)  # people set whole percentages, which a byte only comes near
    return Color(r / 255, g / 255, b / 255, percent if int(percent * 255 + 0.5) == a else a / 255)


def _share(word: str, full: float, clamps: bool) -> float:
    """A percentage, or a number out of `full`."""
    full, unit = (100, "%") if word.endswith("%") else (full, "")
    return min(1, max(0, number(word, unit=unit) / full)) if clamps else number(word, 0, full, unit) / full


def _legacy_function(name: str, parts: list[str], clamps: bool) -> Color:
    """Reads rgb() or hsl(), which may have commas."""
    if len(parts) not in (3, 4):
        raise BadValue(f"{name}() takes three values and perhaps an alpha")
    if name.startswith("rgb"):
        r, g, b = (_share(part, 255, clamps) for part in parts[:3])
    else:
        saturation, lightness = (_share(part, 100, clamps) * 100 for part in parts[1:3])
        r, g, b, _ = to_srgb("hsl", (degrees(parts[0]), saturation, lightness))
    return Color(r, g, b, _share(parts[3], 1, clamps) if len(parts) == 4 else 1)


def _space_function(name: str, inside: str, clamps: bool) -> Color:
    """Reads color(), hwb(), lab(), lch(), oklab() or oklch()."""
    amounts, _, alpha = inside.partition("/")
    words = re.sub(r"\bnone\b", "0", amounts).split()
    space = words.pop(0) if name == "color" and words else name
    if len(words) != 3:
        raise BadValue(f"{name}() takes three values and perhaps an alpha")
    components = [
        number(word, unit="%") * full / 100 if full and word.endswith("%") else degrees(word)
        for word, full in zip(words, _FULL.get(space, (1, 1, 1)))
    ]
    return to_srgb(space, components, _share(alpha.strip(), 1, clamps) if alpha else 1)


def css_color(text: str, clamps: bool = False) -> Color:
    """Any colour that `parse_color` reads, or a mix of such colours."""
    name, inside = call(text.strip().lower())
    if inside.count("(") > _MAX_FUNCTIONS:
        raise Unsupported(f"{shown(text)} nests too deeply")
    parts = split(inside, at_commas=True) if name else []
    if name == "color-mix":
        return _mixed(parts)
    if name in ("rgb", "rgba") and len(parts) == 2:  # as Tokens Studio gives a colour an alpha
        return css_color(parts[0])._replace(a=fraction(parts[1]))
    if text.strip().lower() == "currentcolor" or (name and ("(" in inside or inside.startswith("from "))):
        raise Unsupported(f"a variable cannot hold {shown(text)}")
    return parse_color(text, clamps)


def _mixed(parts: list[str]) -> Color:
    method = " ".join(parts.pop(0).split()[1:]) if parts and parts[0].startswith("in ") else "oklab"
    if len(parts) != 2:
        raise BadValue("color-mix() takes a space and two colours")
    words = [sorted(split(part), key=is_number) for part in parts]
    colors = [css_color(part[0], True) for part in words]
    first, second = (fraction(part[1]) if part[1:] else None for part in words)
    first = first if first is not None else 0.5 if second is None else 1 - second
    second = 1 - first if second is None else second
    mixed = mix(colors[0], colors[1], second / (first + second or 1), method)
    return mixed.faded(min(1, first + second))
