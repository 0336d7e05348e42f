"""A CSS gradient's stops as those of Figma, which blends straight in sRGB and repeats nothing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from figloop.css.color_spaces import mix
from figloop.css.numbers import is_number
from figloop.css.syntax import BadValue, Unsupported, shown, split
from figloop.design.model import Color

_STEPS = 8  # straight pieces that stand for one curved blend
_MAX_REPEATED = 256  # stops


class CssStop(NamedTuple):
    position: float
    color: Any  # None for a hint, which marks where a blend is halfway


def placed_stops(parts: list[str], read_color: Callable[[str], Any], position: Callable[[str], float]) -> list[CssStop]:
    """Each stop with a position, none before the one that precedes it."""
    colors: list[Any] = []
    placed = {0: 0.0}
    for part in parts:
        words = split(part)
        color = None if len(words) == 1 and is_number(part) else read_color(words.pop(0))
        if len(words) > 2:
            raise BadValue(f"{shown(part)} is not a colour and a percentage")
        for word in words or [""]:
            if word:
                placed[len(colors)] = position(word)
            colors.append(color)
    if not colors or None in (colors[0], colors[-1]) or (None, None) in zip(colors, colors[1:]):
        raise BadValue("a gradient needs colours")
    placed.setdefault(len(colors) - 1, 1)
    positions = [placed[0]]
    for first, last in zip(placed, list(placed)[1:]):
        start, end = positions[-1], max(positions[-1], placed[last])
        positions += [start + (end - start) * step / (last - first) for step in range(1, last - first)] + [end]
    return list(map(CssStop, positions, colors))


def _is_plain(stop: CssStop) -> bool:
    return isinstance(stop.color, dict) and "r" in stop.color


def _between(first: CssStop, second: CssStop, share: float, method: str = "srgb") -> Any:
    if not (_is_plain(first) and _is_plain(second)):
        raise Unsupported("this gradient needs stops between its own, which cannot follow variables")
    start, end = (Color(*(stop.color.get(channel, 1) for channel in "rgba")) for stop in (first, second))
    return mix(start, end, share, method)._asdict()


def blended(stops: list[CssStop], method: str) -> list[CssStop]:
    """Adds stops where a hint or another colour space bends the blend."""
    result, hint = stops[:1], None
    for stop in stops[1:]:
        if stop.color is None:
            hint = stop.position
            continue
        last = result[-1]
        span = stop.position - last.position
        if (span and last.color != stop.color and (hint is not None or method != "srgb")) or "longer" in method:
            halfway = 0.5 if hint is None or not span else min(0.999, max(0.001, (hint - last.position) / span))
            for share in (step / _STEPS for step in range(1, _STEPS)):
                at = last.position + span * share ** math.log(halfway, 0.5)
                result.append(CssStop(at, _between(last, stop, share, method)))
        result.append(stop)
        hint = None
    return result


def repeated(stops: list[CssStop], reach: float) -> list[CssStop]:
    """Enough copies to cover the positions from 0 to `reach`."""
    start, period = stops[0].position, stops[-1].position - stops[0].position
    if period * _MAX_REPEATED < reach * len(stops):
        raise Unsupported(f"it repeats to over {_MAX_REPEATED} stops")
    copies = range(math.floor(-start / period), math.ceil((reach - start) / period))
    # Rounding may put the start of a copy before the end of the last, and sorting would then blur their sharp edge.
    positions = itertools.accumulate((stop.position + copy * period for copy in copies for stop in stops), max)
    return [CssStop(position, stop.color) for position, stop in zip(positions, itertools.cycle(stops))]


def clipped(stops: list[CssStop], low: float, high: float) -> list[CssStop]:
    """Stops beyond either end give way to one with the colour at that end."""

    def at(position: float) -> CssStop:
        for first, second in zip(stops, stops[1:]):
            if first.position <= position < second.position:
                share = (position - first.position) / (second.position - first.position)
                return CssStop(position, _between(first, second, share) if share else first.color)
        return CssStop(position, stops[0 if position < stops[0].position else -1].color)

    inside = [stop for stop in stops if low <= stop.position <= high]
    before = [at(low)] if stops[0].position < low or not inside else []
    return [*before, *inside, *([at(high)] if stops[-1].position > high or not inside else [])]
