"""Vector paths: any SVG path in, and out the absolute M, L, Q, C and Z that Figma takes."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Iterator, Sequence

from figloop.css.numbers import number, show_number, show_numbers
from figloop.css.syntax import BadValue, shown
from figloop.design.model import Outline
from figloop.markup.values import Values

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NEXT_NUMBER = re.compile(rf"[\s,]*({_NUMBER})", re.ASCII)
_NEXT_FLAG = re.compile(r"[\s,]*([01])")  # an arc's flags need nothing after them
_NEXT_COMMAND = re.compile(r"[\s,]*([MLHVCSQTAZ])", re.ASCII | re.IGNORECASE)
_ARITY = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_WINDINGS = {"evenodd": "EVENODD", "nonzero": "NONZERO", "open": "NONE"}


def parse_outlines(text: str) -> list[Values]:
    outlines = []
    for part in filter(None, map(str.strip, text.split(";"))):
        first, _, rest = part.partition(" ")
        segments = path_segments(rest.strip() if first in _WINDINGS else part)
        data = " ".join(
            " ".join([command, *(show_numbers((point.real, point.imag), 4) for point in points)])
            for command, points in segments
        )
        outlines.append({"windingRule": _WINDINGS.get(first, "NONZERO"), "data": data})
    return outlines


def show_outlines(outlines: Sequence[Outline]) -> str:
    parts = []
    for data, winding in outlines:
        rounded = re.sub(_NUMBER, lambda found: f" {show_number(float(found[0]), 3)} ", data)
        tight = re.sub(r" ?([A-Za-z]) ?", r"\1", " ".join(rounded.split()))
        parts.append({"EVENODD": "evenodd ", "NONE": "open "}.get(winding, "") + tight)
    return "; ".join(parts)


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    at, command = 0, ""
    while at < len(data):
        if found := _NEXT_COMMAND.match(data, at):
            command, at = found[1], found.end()
        elif command in ("", "Z", "z"):
            raise BadValue(f"the path has no command at {shown(data[at:])}")
        numbers = []
        for index in range(_ARITY[command.upper()]):
            found = (_NEXT_FLAG if command in "Aa" and index in (3, 4) else _NEXT_NUMBER).match(data, at)
            if not found:
                raise BadValue(f"{command} in the path lacks a number at {shown(data[at : at + 80])}")
            numbers.append(number(found[1]))
            at = found.end()
        yield command, numbers
        command = {"M": "L", "m": "l"}.get(command, command)


def path_segments(data: str) -> Iterator[tuple[str, list[complex]]]:
    if not data.startswith(("M", "m")):
        raise BadValue("a path starts with M")
    here = start = control = 0j
    previous = ""
    for letter, numbers in _commands(data):
        command, origin = letter.upper(), here if letter.islower() else 0j
        pairs = numbers[5:] if command == "A" else numbers
        points = [origin + complex(x, y) for x, y in zip(pairs[::2], pairs[1::2])]
        if command == "H":
            command, points = "L", [complex(origin.real + numbers[0], here.imag)]
        elif command == "V":
            command, points = "L", [complex(here.real, origin.imag + numbers[0])]
        elif command in "ST":
            command = "C" if command == "S" else "Q"
            points.insert(0, 2 * here - control if previous == command else here)
        if previous == "Z" and command not in "MZ":
            yield "M", [start]
        if command == "A":
            yield from _arc(here, points[0], numbers)
        else:
            yield command, points
        start = points[0] if command == "M" else start
        control = points[-2] if len(points) > 1 else here
        here, previous = points[-1] if points else start, command


def _arc(start: complex, end: complex, numbers: list[float]) -> Iterator[tuple[str, list[complex]]]:
    """Worked out on the unit circle, then drawn as cubic curves of at most a quarter turn."""
    rx, ry, tilt = abs(numbers[0]), abs(numbers[1]), cmath.rect(1, math.radians(numbers[2]))
    if min(rx, ry, abs(end - start)) < 1e-6:
        yield "L", [end]
        return
    chord = (end - start) / tilt / 2
    half = complex(chord.real / rx, chord.imag / ry)
    growth = max(1.0, abs(half))
    rx, ry, half = rx * growth, ry * growth, half / growth
    is_large, is_clockwise = bool(numbers[3]), bool(numbers[4])
    centre = half * 1j * math.sqrt(max(0, 1 / abs(half) ** 2 - 1)) * (1 if is_large != is_clockwise else -1)
    sweep = cmath.phase((half - centre) / (-half - centre)) % math.tau
    sweep = sweep if is_clockwise else sweep - math.tau
    steps = max(1, math.ceil(abs(sweep) / (math.pi / 2) - 1e-9))
    reach, turn = 4j / 3 * math.tan(sweep / steps / 4), cmath.rect(1, sweep / steps)
    spoke = -half - centre
    for _ in range(steps):
        points = (centre + spoke * (1 + reach), centre + spoke * turn * (1 - reach), centre + spoke * turn)
        yield "C", [(start + end) / 2 + complex(point.real * rx, point.imag * ry) * tilt for point in points]
        spoke *= turn
