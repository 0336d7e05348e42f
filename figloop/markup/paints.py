"""Fills and strokes, written like CSS backgrounds: separated by commas, the top one first."""

from __future__ import annotations

from collections.abc import Sequence

from figloop.core.results import compact
from figloop.css.gradient_parser import (
    CONIC_HANDLES,
    EDGES,
    GRADIENT_TYPES,
    handles_towards,
    is_gradient,
    parse_gradient,
)
from figloop.css.numbers import fraction, number, percent, show_number, show_numbers
from figloop.css.syntax import BadValue, call, choose, split, word_for
from figloop.design.geometry import RADIAL_HANDLES, Matrix, Point
from figloop.design.model import Paint
from figloop.markup import values as v
from figloop.markup.values import Names, Values

BLEND_MODES = v.words_for(
    "PASS_THROUGH NORMAL DARKEN MULTIPLY LINEAR_BURN COLOR_BURN LIGHTEN SCREEN LINEAR_DODGE COLOR_DODGE OVERLAY "
    "SOFT_LIGHT HARD_LIGHT DIFFERENCE EXCLUSION HUE SATURATION COLOR LUMINOSITY"
)
SCALE_MODES = {"cover": "FILL", "contain": "FIT", "tile": "TILE", "crop": "CROP", "fill": "FILL", "fit": "FIT"}
_GRADIENT_NAMES = {kind: name for name, kind in GRADIENT_TYPES.items()}
_FILTERS = ("exposure", "contrast", "saturation", "temperature", "tint", "highlights", "shadows")


def parse_paints(text: str) -> list[Values]:
    if text.lower() in ("", "none"):
        return []
    if text.startswith("["):
        return [_json_paint(paint) for paint in _json_list(text)]
    return [_paint(item) for item in reversed(split(text, at_commas=True))]


def _json_list(text: str) -> list[Values]:
    items = v.json_value(text)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise BadValue("each paint must be an object")
    return items


def _json_paint(paint: Values) -> Values:
    if paint.keys() >= {"r", "g", "b"}:
        r, g, b, a = (fraction(str(paint.get(channel, 1))) for channel in "rgba")
        return {"type": "SOLID", "color": {"r": r, "g": g, "b": b}, "opacity": a}
    if not isinstance(paint.get("type"), str):
        raise BadValue('a paint needs "type"')
    if paint["type"] == "SOLID" and isinstance(paint.get("color"), str):
        return paint | _solid(paint["color"])
    return paint


def _solid(word: str) -> Values:
    color = v.bindable(word, v.color)
    alpha = color.get("value", {}).get("a", 1) if "variable" in color else color.pop("a")
    return {"type": "SOLID", "color": color} | ({} if alpha == 1 else {"opacity": alpha})


def _paint(item: str) -> Values:
    if item.startswith("{"):
        return _json_paint(_json_list(f"[{item}]")[0])
    first, *modifiers = split(item)
    if first.startswith("$") and not first.endswith(("}", ")")) and not all(map(_is_modifier, modifiers)):
        first, modifiers = item, []  # a name with spaces and no braces
    name, inside = call(first)
    if is_gradient(name):
        paint = parse_gradient(name, inside, lambda word: v.bindable(word, v.color))
    elif name == "url" and inside:
        paint = {"type": "IMAGE", "scaleMode": "FILL", "src": inside.strip("\"'")}
    elif name == "image":
        paint = {"type": "IMAGE", "scaleMode": "FILL", "imageHash": inside or None}
    else:
        paint = _solid(first)
    for word in modifiers:
        _modify(paint, word)
    return paint


def _is_modifier(word: str) -> bool:
    return word == "hidden" or word in BLEND_MODES or word.endswith("%")


def _modify(paint: Values, word: str) -> None:
    name, inside = call(word)
    if word == "hidden":
        paint["visible"] = False
    elif word.endswith("%"):
        paint["opacity"] = fraction(word)
    elif word in BLEND_MODES or paint["type"] != "IMAGE":
        paint["blendMode"] = choose(word, BLEND_MODES)
    elif name == "crop":
        matrix = [number(part) for part in split(inside)]
        if len(matrix) == 4:
            matrix = [matrix[2], 0, 0, matrix[3], matrix[0], matrix[1]]
        if len(matrix) != 6:
            raise BadValue("crop() takes x y width height, as fractions of the image")
        paint.update(scaleMode="CROP", imageTransform=Matrix(*matrix).rows())
    elif name == "tile":
        paint.update(scaleMode="TILE", scalingFactor=number(inside, 0.0001))
    elif name == "rotate":
        paint["rotation"] = number(inside, unit="deg")
    elif name in _FILTERS:
        paint.setdefault("filters", {})[name] = number(inside, -1, 1)
    else:
        paint["scaleMode"] = choose(word, SCALE_MODES)


def show_paints(paints: Sequence[Paint], names: Names) -> str:
    items = [_show(paint, names) for paint in reversed(paints) if paint.visible or names.hidden_paints]
    return ", ".join(items) or "none"


def _show(paint: Paint, names: Names) -> str:
    if paint.raw:
        return compact(dict(paint.raw))
    if paint.type == "SOLID":
        words = [names.color(paint.variable, paint.rgba)]
    else:
        words = _show_image(paint) if paint.type == "IMAGE" else [_show_gradient(paint, names)]
        if paint.opacity < 1:
            words.append(percent(paint.opacity))
    if paint.blend_mode != "NORMAL":
        words.append(word_for(paint.blend_mode))
    return " ".join(words) + ("" if paint.visible else " hidden")


def _show_image(paint: Paint) -> list[str]:
    words = [f"image({paint.image})"]
    if paint.scale_mode == "CROP":
        a, b, c, d, e, f = paint.image_transform
        words.append(f"crop({show_numbers(paint.image_transform if b or c else (e, f, a, d), 4)})")
    elif paint.scale_mode == "TILE":
        words.append(f"tile({show_number(paint.scaling_factor, 4)})")
    elif paint.scale_mode == "FIT":
        words.append("contain")
    if paint.rotation:
        words.append(f"rotate({show_number(paint.rotation)})")
    return words + [f"{name}({show_number(amount)})" for name, amount in paint.filters]


def _is_near(points: Sequence[Point], others: Sequence[Point]) -> bool:
    return all(abs(a[0] - b[0]) + abs(a[1] - b[1]) < 2e-4 for a, b in zip(points, others))


def _show_gradient(paint: Paint, names: Names) -> str:
    start, end, third = handles = paint.handles
    place = f"from {show_numbers(start, 4)} to {show_numbers(end, 4)}"
    if paint.type == "GRADIENT_LINEAR":
        # Only the direction of the third handle matters.
        skew = (end[0] - start[0]) * (third[0] - start[0]) + (end[1] - start[1]) * (third[1] - start[1])
        is_square = abs(skew) < 2e-4
        sides = [side for side in EDGES if is_square and _is_near(handles[:2], handles_towards(side))]
        place = f"to {sides[0]}" if sides else place if is_square else f"{place} across {show_numbers(third, 4)}"
    elif _is_near(handles, CONIC_HANDLES if paint.type == "GRADIENT_ANGULAR" else RADIAL_HANDLES):
        place = ""
    else:
        place += f" across {show_numbers(third, 4)}"
    stops = [names.color(stop.variable, stop.color) for stop in paint.stops]
    if any(abs(stop.position - at / max(1, len(stops) - 1)) > 5e-5 for at, stop in enumerate(paint.stops)):
        stops = [f"{text} {percent(stop.position)}" for text, stop in zip(stops, paint.stops)]
    return f"{_GRADIENT_NAMES[paint.type]}({', '.join(filter(None, [place, *stops]))})"
