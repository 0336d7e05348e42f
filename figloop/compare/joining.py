"""Joins marks that read as one."""

from __future__ import annotations

from collections import Counter

from figloop.compare.marks import TEXT, Mark
from figloop.design.geometry import overlap_size, union

_MOST_PARTS = 40
_FARTHEST = 3  # font sizes between one part and the next


def join_texts(side: Mark, other: Mark) -> None:
    """Joins texts that are a single text on the other side, such as two paragraphs, or "$" and "50"."""
    texts = [mark for mark in side.walk() if mark.kind == TEXT and not mark.is_optional]
    wanted = Counter(mark.key for mark in other.walk() if mark.kind == TEXT)
    wanted.subtract(mark.key for mark in texts)
    longest = max((len(key) for key, count in wanted.items() if count > 0), default=0)
    at = 0
    while at < len(texts):
        key, end = texts[at].key, at + 1
        for last in range(at + 1, min(at + _MOST_PARTS, len(texts))):
            key += texts[last].key
            if len(key) > longest or not _are_near(texts[last - 1], texts[last]):
                break
            if wanted[key] > 0:
                wanted[key] -= 1
                end = last + 1
                _join(texts[at:end], key)
                break
        at = end


def _are_near(one: Mark, other: Mark) -> bool:
    return -min(overlap_size(one.box, other.box)) <= _FARTHEST * one.runs[0].font.size


def _join(parts: list[Mark], key: str) -> None:
    first = parts[0]
    first.box, first.key, first.is_joined = union([part.box for part in parts]), key, True
    first.runs = tuple(run for part in parts for run in part.runs)
    for part in parts[1:]:
        _remove(part)


def _remove(mark: Mark) -> None:
    while mark.parent:
        mark.parent.children.remove(mark)
        if mark.parent.children or mark.parent.shows:
            break
        mark = mark.parent


def join_lines(root: Mark) -> None:
    """Borders that continue each other, as those of a table's cells do."""
    ends: dict[tuple[object, ...], Mark] = {}
    for line in [mark for mark in root.walk() if mark.side]:
        x, y, width, height = line.box
        look = line.side, min(width, height)
        first = ends.pop((*look, round(x), round(y)), None)
        if first and first.layer.strokes == line.layer.strokes:
            first.box = union([first.box, line.box])
            _remove(line)
        else:
            first = line
        ends[(*look, *map(round, (x + width, y) if width > height else (x, y + height)))] = first
