"""Reads a CSS gradient as a Plugin API paint. Besides sides and angles, "from X Y to X Y" places its handles."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from figloop.css.gradient_stops import CssStop, blended, clipped, placed_stops, repeated
from figloop.css.numbers import degrees, is_number, number
from figloop.css.syntax import BadValue, Unsupported, choose, shown, split
from figloop.design.geometry import Point, gradient_transform

GRADIENT_TYPES = {
    "linear-gradient": "GRADIENT_LINEAR",
    "radial-gradient": "GRADIENT_RADIAL",
    "conic-gradient": "GRADIENT_ANGULAR",
    "diamond-gradient": "GRADIENT_DIAMOND",
}
_EXTENTS = ("closest-side", "closest-corner", "farthest-side", "farthest-corner")
_OPENING_WORDS = ("from", "to", "at", "in", "circle", "ellipse", *_EXTENTS)
_METHOD = re.compile(r"\bin ([\w-]+(?: \w+ hue)?)")
_PLACES = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}
EDGES = {"top": (0.5, 0.0), "right": (1.0, 0.5), "bottom": (0.5, 1.0), "left": (0.0, 0.5)}
_SIDE_OF_ANGLE = {0: "top", 90: "right", 180: "bottom", 270: "left"}
CONIC_HANDLES = ((0.5, 0.5), (0.5, 0.0), (1.0, 0.5))  # a conic gradient starts at the top


def _across(start: Point, end: Point) -> Point:
    """The third handle, where nothing skews the gradient."""
    return start[0] - (end[1] - start[1]) / 2, start[1] + (end[0] - start[0]) / 2


def handles_towards(side: str) -> tuple[Point, ...]:
    x, y = end = EDGES[side]
    return (1 - x, 1 - y), end, _across((1 - x, 1 - y), end)


def is_gradient(function: str) -> bool:
    return function.removeprefix("repeating-") in GRADIENT_TYPES


def has_opening(words: list[str]) -> bool:
    """Whether a gradient's first argument says where it lies, and is not its first stop."""
    return bool(words) and (words[0] in _OPENING_WORDS or is_number(words[0]))


def parse_gradient(
    function: str, inside: str, read_color: Callable[[str], Any], size: Point | None = None
) -> dict[str, Any]:
    """`function` is a name such as "repeating-linear-gradient", and `inside` is the text between its brackets.

    `read_color` gives a dict with r, g, b and a, or else anything that stands for a variable.
    Without the `size` of the box, lengths in px are Unsupported, a circle is one in a square, a slanted linear
    gradient keeps its `angle`, and a radial one that says nothing of its extent touches the sides, as in Figma.
    """
    kind = GRADIENT_TYPES[function.removeprefix("repeating-")]
    parts = split(inside, at_commas=True)
    opening = " ".join(split(parts.pop(0))) if parts and has_opening(split(parts[0])) else ""
    method = _METHOD.search(opening)
    words = split(_METHOD.sub("", opening))
    width, height = _box(size)
    handles, angle, reach = _placement(kind, words, size)
    (x0, y0), (x1, y1), _ = handles
    length = size and math.hypot((x1 - x0) * width, (y1 - y0) * height)

    def position(word: str) -> float:
        if kind == "GRADIENT_ANGULAR" and word[-1:].isalpha():
            return degrees(word) / 360
        return _share(word, length or None) if word[-1:] in "%)" or word[-1:].isalpha() else number(word, 0, 1)

    stops = blended(placed_stops(parts, read_color, position), method[1] if method else "srgb")
    if function.startswith("repeating-"):
        stops = repeated(stops, reach)
    if angle % 90 and not size:  # where it ends depends on the layer's size
        return {"type": kind, "gradientStops": _for_figma(clipped(stops, 0, 1)), "angle": angle}
    # Figma's stops lie from 0 to 1, so the handles move out to those that lie beyond.
    low = min(0, stops[0].position) if kind == "GRADIENT_LINEAR" else 0
    high = 1 if kind == "GRADIENT_ANGULAR" else max(1, stops[-1].position)
    if (low, high) != (0, 1):
        x, y = x0 + (x1 - x0) * low, y0 + (y1 - y0) * low
        handles = tuple((x + (px - x0) * (high - low), y + (py - y0) * (high - low)) for px, py in handles)
    return {
        "type": kind,
        "gradientStops": _for_figma(clipped(stops, low, high), low, high),
        "gradientTransform": gradient_transform(kind, handles).rows(),
    }


def _box(size: Point | None) -> Point:
    return (max(size[0], 0.01), max(size[1], 0.01)) if size else (1, 1)


def _placement(kind: str, words: list[str], size: Point | None) -> tuple[tuple[Point, ...], float, float]:
    """The handles, the angle of a linear gradient, and the position along the gradient of the box's farthest point."""
    if words[:1] == ["from"] and "at" not in words and len(words) > 2:
        return _handles(words, kind == "GRADIENT_LINEAR"), 0, 1
    if kind == "GRADIENT_LINEAR":
        angle = _angle(words, _box(size))
        return _linear_handles(angle, _box(size)), angle, 1
    at = words.index("at") if "at" in words else len(words)
    x, y = centre = _centre(words[at + 1 :], size)
    if kind == "GRADIENT_ANGULAR":
        return _conic_handles(words[:at], centre, _box(size)), 0, 1
    touches_sides = not size and words in ([], ["circle"], ["ellipse"])
    across, down = _radii(["closest-side"] if touches_sides else words[:at], centre, size)
    return (centre, (x + across, y), (x, y + down)), 0, math.hypot(max(x, 1 - x) / across, max(y, 1 - y) / down)


def _for_figma(stops: list[CssStop], low: float = 0, high: float = 1) -> list[dict[str, Any]]:
    return [{"color": stop.color, "position": (stop.position - low) / (high - low)} for stop in stops]


def _share(word: str, whole: float | None) -> float:
    """A percentage, a length, or a browser's calc(50% + 4px), as a fraction of `whole`."""
    if word.startswith("calc(") and word.count("(") == 1:
        return sum(_share(term, whole) for term in word[5:-1].replace("+ ", "").replace("- ", "-").split())
    if word.endswith("%"):
        return number(word, unit="%") / 100
    length = number(word)
    if length and not whole:
        raise Unsupported(f"{shown(word)} depends on the layer's size; use a percentage")
    return length / (whole or 1)


def _angle(words: list[str], box: Point) -> float:
    if words[:1] != ["to"]:
        return degrees(" ".join(words) or "180") % 360
    sides = [choose(word, EDGES) for word in words[1:]]
    x, y = (sum(side[axis] - 0.5 for side in sides) for axis in (0, 1))
    if not sides or abs(x) + abs(y) != len(sides) / 2 or max(abs(x), abs(y)) > 0.5:
        raise BadValue(f"{shown(' '.join(words))} is not a side or a corner")
    return round(math.degrees(math.atan2(x * box[1], -y * box[0])), 9) % 360


def _linear_handles(angle: float, box: Point) -> tuple[Point, ...]:
    if not angle % 90:
        return handles_towards(_SIDE_OF_ANGLE[int(angle) % 360])
    (width, height), sin, cos = box, math.sin(math.radians(angle)), math.cos(math.radians(angle))
    half = (abs(width * sin) + abs(height * cos)) / 2
    x, y = 0.5 - sin * half / width, 0.5 + cos * half / height
    return (x, y), (1 - x, 1 - y), (x + cos * half / width, y + sin * half / height)


def _centre(words: list[str], size: Point | None) -> Point:
    """Reads what follows "at": one or two places, or two sides with an offset each."""
    if len(words) not in (0, 1, 2, 4):
        raise BadValue(f"{shown(' '.join(words))} is not a position")
    pairs = [words[:2], words[2:]] if len(words) == 4 else [[word] for word in (*words, "center", "center")[:2]]
    if pairs[0][0] in ("top", "bottom") or pairs[1][0] in ("left", "right"):
        pairs.reverse()

    def place(pair: list[str], whole: float | None) -> float:
        start = _PLACES[pair[0]] if pair[0] in _PLACES else _share(pair[0], whole)
        return start + sum(_share(offset, whole) for offset in pair[1:]) * (-1 if start else 1)

    return place(pairs[0], size[0] if size else None), place(pairs[1], size[1] if size else None)


def _radii(words: list[str], centre: Point, size: Point | None) -> Point:
    """A radial gradient's radii, as fractions of the box's width and height."""
    width, height = _box(size)
    given = [word for word in words if word not in ("circle", "ellipse")] or ["farthest-corner"]
    if given[0] in _EXTENTS:
        pick = min if given[0].startswith("closest") else max
        across, down = (pick(abs(part), abs(1 - part)) for part in centre)
        is_corner = given[0].endswith("corner")
        if "circle" in words:
            radius = math.hypot(across * width, down * height) if is_corner else pick(across * width, down * height)
            across, down = radius / width, radius / height
        elif is_corner:
            across, down = across * math.sqrt(2), down * math.sqrt(2)
    else:
        across, down = _share(given[0], size and width), _share(given[-1], size and height)
    return max(across, 1e-4), max(down, 1e-4)


def _conic_handles(words: list[str], centre: Point, box: Point) -> tuple[Point, ...]:
    if words and (words[0] != "from" or len(words) != 2):
        raise BadValue(f'{shown(" ".join(words))} is not "from" and an angle')
    turn = math.radians(degrees(words[1])) if words else 0
    (x, y), sin, cos, wide = centre, math.sin(turn) / 2, math.cos(turn) / 2, box[0] / box[1]
    return centre, (x + sin / wide, y - cos), (x + cos / wide, y + sin)


def _handles(words: list[str], is_linear: bool) -> tuple[Point, ...]:
    if len(words) not in (6, 9) or words[::3] != ["from", "to", "across"][: len(words) // 3]:
        raise BadValue('place a gradient with "from X Y to X Y", in fractions of the layer')
    points = [(number(words[at + 1]), number(words[at + 2])) for at in range(0, len(words), 3)]
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        points.append(_across(points[0], points[1]) if is_linear else (x0 - (y1 - y0), y0 + (x1 - x0)))
    return tuple(points)
