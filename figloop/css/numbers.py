"""Numbers, lengths and the shorthand for four sides, read and written."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from figloop.css.syntax import BadValue, shown

LARGEST = 10_000_000
PX_PER_REM = 16
NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(NUMBER, re.ASCII | re.IGNORECASE)
_DEGREES_IN = {"deg": 1, "turn": 360, "grad": 0.9, "rad": math.degrees(1)}


def is_number(word: str) -> bool:
    return bool(_NUMBER.match(word))


@lru_cache(maxsize=1024)
def number(word: str, least: float = -LARGEST, most: float = LARGEST, unit: str = "px") -> float:
    """Where the unit is px, a rem or an em is a browser's default font size."""
    digits, scale = word.strip().removesuffix(unit), 1
    if unit == "px" and word.strip().endswith("em"):
        digits, scale = digits[:-2].removesuffix("r"), PX_PER_REM
    if not _NUMBER.fullmatch(digits):
        raise BadValue(f"{shown(word)} is not a number")
    value = float(digits) * scale
    if not least <= value <= most:
        raise BadValue(f"{shown(word)} is " + (f"below {least:g}" if value < least else f"above {most:g}"))
    return int(value) if value.is_integer() else value


def degrees(word: str) -> float:
    unit = next((unit for unit in _DEGREES_IN if word.endswith(unit)), "deg")
    return number(word, unit=unit) * _DEGREES_IN[unit]


def whole(word: str, least: int, most: int) -> int:
    value = number(word, least, most)
    if not isinstance(value, int):
        raise BadValue(f"{shown(word)} is not a whole number")
    return value


def fraction(word: str) -> float:
    """0.5 or 50%."""
    return number(word, 0, 100, "%") / 100 if word.endswith("%") else number(word, 0, 1)


@lru_cache(maxsize=4096)
def show_number(value: float, places: int = 2) -> str:
    text = f"{value:.{places}f}"
    text = text.rstrip("0").rstrip(".") if places else text
    return "0" if text == "-0" else text


def show_numbers(values: Sequence[float], places: int = 2) -> str:
    return " ".join(show_number(value, places) for value in values)


def px(value: float) -> str:
    text = show_number(value)
    return text if text == "0" else text + "px"


def percent(fraction: float) -> str:
    return show_number(fraction * 100) + "%"


def expand_sides(parts: Sequence[Any]) -> tuple[Any, Any, Any, Any]:
    """One to four values, as in CSS."""
    if not 1 <= len(parts) <= 4:
        raise BadValue("it takes one to four values")
    top, right = parts[0], parts[min(1, len(parts) - 1)]
    return top, right, parts[2] if len(parts) > 2 else top, parts[3] if len(parts) > 3 else right


def show_sides(parts: Sequence[str]) -> str:
    top, right, bottom, left = parts
    return " ".join(parts[: 4 if left != right else 3 if bottom != top else 2 if right != top else 1])
