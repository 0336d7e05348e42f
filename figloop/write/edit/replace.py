"""Applies `replace` pairs to the text of a read, and shows the present text where a pair does not fit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from figloop.core.errors import ToolError
from figloop.markup.reading import REV
from figloop.markup.values import PLAIN_NAME

_SHOWN = 4000  # characters of the present text in a refusal
_SHOWN_WHOLE = 1500
_LINES_SOUGHT = 20
_REV_ATTRIBUTE = re.compile(rf' ?\brev="?({REV})\b"?')
_VALUE = r"(?:\([\w .#%-]+\))?"
# What differs between two reads of the same layer: the indentation, and which use of a variable gives its value.
_LOOSE = re.compile(rf"(?P<gap>\s*\n\s*)|(?P<indent>\A +(?=<))|(?P<variable>\$(?:\{{[^{{}}]*\}}|{PLAIN_NAME})){_VALUE}")
_ID = re.compile(r'\bid="?(I?\d+:[\d:;]+)')
_WORD = re.compile(r"\w+")


class Pair(NamedTuple):
    old: str
    new: str
    rev: str  # of the read that `old` was copied from, if it has the top line

    @property
    def ids(self) -> list[str]:
        return _ID.findall(self.old)


class Miss(NamedTuple):
    """A pair whose `old` is not in the text exactly once."""

    number: int
    pair: Pair
    text: str
    starts: list[int]


def read_pairs(given: list[dict[str, Any]]) -> list[Pair]:
    hint = 'Such as replace: [{"old": "gap=8", "new": "gap=12"}]. An empty new deletes.'
    if not given:
        raise ToolError("BAD_ARGUMENT", "replace is empty.", hint)
    pairs = []
    for number, item in enumerate(given):
        if item.keys() != {"old", "new"} or not all(isinstance(text, str) for text in item.values()):
            raise ToolError("BAD_ARGUMENT", f"replace[{number}] must have just old and new, both text.", hint)
        rev = _REV_ATTRIBUTE.search(item["old"])
        old, new = (_REV_ATTRIBUTE.sub("", item[name]) if rev else item[name] for name in ("old", "new"))
        if not old.strip():
            raise ToolError(
                "BAD_ARGUMENT", f"old of replace[{number}] is empty.", "To add, repeat a neighbour in both."
            )
        pairs.append(Pair(old, new, rev[1] if rev else ""))
    return pairs


def apply_pairs(text: str, pairs: list[Pair]) -> tuple[str, list[Miss]]:
    """All at once if each has a place of its own, so that two can swap; else each to the result of the one before."""
    patterns = [_pattern(pair.old) for pair in pairs]
    found = [[match.span() for match in pattern.finditer(text)] for pattern in patterns]
    places = sorted((*spans[0], pair.new) for spans, pair in zip(found, pairs) if len(spans) == 1)
    if len(places) == len(pairs) and all(one[1] <= other[0] for one, other in zip(places, places[1:])):
        starts = [0, *(end for _, end, _ in places)]
        return "".join(text[at:start] + new for at, (start, _, new) in zip(starts, places)) + text[starts[-1] :], []
    edited, misses = text, []
    for number, (pair, pattern) in enumerate(zip(pairs, patterns)):
        matches = list(pattern.finditer(edited))
        if len(matches) == 1:
            edited = edited[: matches[0].start()] + pair.new + edited[matches[0].end() :]
        else:
            misses.append(Miss(number, pair, edited if matches else text, [match.start() for match in matches]))
    return edited, misses


def _pattern(old: str) -> re.Pattern[str]:
    """gap=4 must not match in row-gap=4, nor in the gap=48 that the person has made of it."""
    parts, at = [r"(?<![\w-])" if re.match(r"[\w-]+=|\d", old) else ""], 0
    for loose in _LOOSE.finditer(old):
        parts.append(re.escape(old[at : loose.start()]))
        at = loose.end()
        if loose["variable"]:
            in_tag = rf"{re.escape(loose['variable'])}(?!\w|[/-]\w){_VALUE}(?=[^<>]*>)"
            parts.append(f"(?:{in_tag}|{re.escape(loose[0])}(?![^<>]*>))")
        elif loose["indent"]:
            parts.append(f"(?:^ *|{loose['indent']})")
        else:  # at either end it takes no more than the line break, which leaves the next line to another pair
            parts.append(r"\n?" if at == len(old) else r"\s*" if loose.start() else r"(?:^ *|(?=<))")
    ends_in_value = re.search(r"(?:=[\w.%-]+|#[\da-fA-F]+|\d)\Z", old[at:][-200:])
    parts += [re.escape(old[at:]), r"(?![\w%]|[.-]\w)" if ends_in_value else ""]
    return re.compile("".join(parts), re.MULTILINE)


def refusal_of(misses: list[Miss]) -> ToolError:
    faults = []
    for miss in misses[:10]:
        count = f"matches {len(miss.starts)} places" if miss.starts else "is not in the layer's present text"
        faults.append(f"old of replace[{miss.number}] {count}")
    message = "; ".join(faults) + (f"; {len(misses) - 10} more do not fit" if len(misses) > 10 else "")
    now = "\n…\n".join(dict.fromkeys(_near(miss, _SHOWN // min(len(misses), 5)) for miss in misses[:10]))
    if all(miss.starts for miss in misses):
        hint = 'Lengthen old from "now" until it is unique, as with the id; or narrow nodeId.'
        return ToolError("AMBIGUOUS", f"{message}. Nothing was changed.", hint, now=now)
    hint = 'It may have changed since your read, or print otherwise in a read of nodeId. Copy old from "now".'
    return ToolError("NO_MATCH", f"{message}. Nothing was changed.", hint, now=now)


def _near(miss: Miss, room: int) -> str:
    if len(miss.text) <= _SHOWN_WHOLE:
        return miss.text
    lines = miss.text.split("\n")
    matching = [miss.text.count("\n", 0, start) for start in miss.starts[:_LINES_SOUGHT]]
    best = matching or _closest_lines(lines, miss.pair.old)
    return excerpt(lines, [*best, *(at + step for step in (-1, 1, 2, -2) for at in best)], room)


def _closest_lines(lines: list[str], old: str) -> list[int]:
    """For each line of `old`, the line with its id, or else the three that share the most of its rare words."""
    words = [set(_WORD.findall(line)) for line in lines]
    counts = Counter(word for each in words for word in each)
    by_id = {layer_id: at for at, line in enumerate(lines) for layer_id in _ID.findall(line)}
    rankings = []
    for sought in old.strip().split("\n")[:_LINES_SOUGHT]:
        wanted = set(_WORD.findall(sought))
        scores = [sum(1 / counts[word] for word in each & wanted) for each in words]
        named = [by_id[layer_id] for layer_id in _ID.findall(sought) if layer_id in by_id]
        rankings.append(named or sorted(range(len(lines)), key=scores.__getitem__, reverse=True)[:3])
    return [ranking[rank] for rank in range(3) for ranking in rankings if rank < len(ranking)]


def excerpt(lines: list[str], wanted: Iterable[int], room: int) -> str:
    """As many of the wanted lines as fit, the first ones first, in the order of the text."""
    shown: dict[int, str] = {}
    for at in wanted:
        if 0 <= at < len(lines) and at not in shown and (len(lines[at]) <= room or not shown):
            shown[at] = lines[at] if len(lines[at]) <= room else lines[at][:room] + "…"
            room -= len(shown[at])
    return "\n".join(("…\n" if at and at - 1 not in shown else "") + shown[at] for at in sorted(shown))
