"""Sums with units, as in CSS's calc() and in the values of Tokens Studio."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from figloop.css.numbers import PX_PER_REM
from figloop.css.syntax import BadValue, Unsupported, shown
from figloop.tokens.incoming import MAX_DEPTH

Measure = tuple[float, str]  # a size and its unit

_BASE_UNITS: dict[str, Measure] = {
    **{unit: (1, unit) for unit in ("", "%", "deg", "ms")},
    **dict.fromkeys(("px", "dp", "sp"), (1, "px")),
    **dict.fromkeys(("rem", "em"), (PX_PER_REM, "px")),
    "pt": (4 / 3, "px"),
    "turn": (360, "deg"),
    "rad": (math.degrees(1), "deg"),
    "in": (96, "px"),
    "s": (1000, "ms"),
}
_PIECE = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)([a-z]*|%)(?!%)|[a-z]*\(|\S", re.ASCII)


def _half_up(size: float, places: float = 0) -> float:
    scale = math.pow(10, places)
    return math.floor(size * scale + 0.5) / scale


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "(": float,
    "calc(": float,
    "min(": lambda *sizes: min(sizes),
    "max(": lambda *sizes: max(sizes),
    "clamp(": lambda least, size, most: max(least, min(size, most)),
    "round(": lambda size, step=1: _half_up(size / step) * step,
    "roundto(": _half_up,
    "floor(": math.floor,
    "ceil(": math.ceil,
    "abs(": abs,
    "sqrt(": math.sqrt,
    "pow(": math.pow,
}


def in_base_unit(measure: Measure) -> Measure:
    size, unit = measure
    if unit not in _BASE_UNITS:
        raise Unsupported(f"a variable cannot hold a number in {shown(unit)}")
    factor, base = _BASE_UNITS[unit]
    return size * factor, base


def is_calculation(text: str) -> bool:
    name, bracket, _ = text.lower().partition("(")
    return bool(name) and name + bracket in _FUNCTIONS


def evaluate(text: str) -> Measure:
    # "4 -2" is two values, and "4 - 2" is one.
    if re.search(r"[\w%)]\s+-?[\d.]", text):
        raise Unsupported(f"a variable holds one number, not {shown(text)}")
    parser = _Parser(text)
    try:
        result = parser.sum(0)
    except BadValue:
        raise
    except (ArithmeticError, TypeError, ValueError):
        raise parser.fault() from None
    if parser.pieces:
        raise parser.fault()
    return result


def _in_common_unit(measures: list[Measure]) -> tuple[list[float], str]:
    """The sizes in one unit, and that unit. A bare number takes the unit of the others."""
    if len({unit for _, unit in measures}) > 1:
        measures = list(map(in_base_unit, measures))
    units = sorted({unit for _, unit in measures if unit})
    if len(units) > 1:
        raise Unsupported(f"a variable cannot hold a sum of {' and '.join(units)}")
    return [size for size, _ in measures], "".join(units)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces = list(_PIECE.finditer(text.lower()))[::-1]

    def fault(self) -> BadValue:
        return BadValue(f"{shown(self.text)} is not a number or a sum that can be worked out")

    def take(self, *wanted: str) -> str:
        return self.pieces.pop()[0] if self.pieces and self.pieces[-1][0] in wanted else ""

    def sum(self, depth: int) -> Measure:
        total = self.product(depth)
        while sign := self.take("+", "-"):
            (left, right), unit = _in_common_unit([total, self.product(depth)])
            total = left + right if sign == "+" else left - right, unit
        return total

    def product(self, depth: int) -> Measure:
        size, unit = self.power(depth)
        while sign := self.take("*", "/"):
            other, other_unit = self.power(depth)
            is_ratio = sign == "/" and unit and other_unit
            if unit and other_unit:
                (size, other), unit = _in_common_unit([(size, unit), (other, other_unit)])
            size, unit = size * other if sign == "*" else size / other, "" if is_ratio else unit or other_unit
        return size, unit

    def power(self, depth: int) -> Measure:
        if depth > MAX_DEPTH or not self.pieces:
            raise self.fault()
        if sign := self.take("+", "-"):
            size, unit = self.power(depth + 1)
            return -size if sign == "-" else size, unit
        size, unit = self.operand(depth)
        return math.pow(size, self.power(depth + 1)[0]) if self.take("^") else size, unit

    def operand(self, depth: int) -> Measure:
        piece = self.pieces.pop()
        if piece[1]:
            return float(piece[1]), piece[2]
        if piece[0] not in _FUNCTIONS:
            raise self.fault()
        arguments = [self.sum(depth + 1)]
        while self.take(","):
            arguments.append(self.sum(depth + 1))
        if not self.take(")"):
            raise self.fault()
        sizes, unit = _in_common_unit(arguments)
        return _FUNCTIONS[piece[0]](*sizes), unit
