"""Joins marks that read as one."""

from __future__ import annotations

import copy
from collections import Counter

from figloop.compare.marks import BOX, TEXT, Mark, border_of, flat_color
from figloop.design.geometry import Box, overlap_size, union
from figloop.design.model import Layer, Paint

_MOST_PARTS = 40
_ROW_SLACK = 0.2  # of its size, by which a row may differ from its like on the other side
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


def join_fills(side: Mark, other: Mark) -> None:
    """Cells of one colour that fill a row give it that colour, if the other side paints such a row as a whole."""
    painted = {
        mark.box._replace(x=0, y=0) for mark in other.walk() if mark.kind == BOX and mark.shows and mark.layer.fills
    }
    for row in side.walk():
        cells = [child for child in row.children if not child.side]
        if len(cells) < 2 or row.shows or not all(_is_plain_cell(cell, cells[0], row) for cell in cells):
            continue
        is_full = abs(sum(cell.box.width for cell in cells) - row.box.width) <= 1
        if is_full and any(_is_about(row.box, box) for box in painted):
            row.layer, row.shows = _with_fills(row.layer, cells[0].layer.fills), True
            for cell in cells:
                cell.layer, cell.shows = _with_fills(cell.layer, ()), False


def _is_plain_cell(cell: Mark, first: Mark, row: Mark) -> bool:
    layer = cell.layer
    is_bare = not (border_of(layer) or layer.effects or any(layer.radii)) and layer.opacity == 1
    is_alike = layer.fills == first.layer.fills and flat_color(list(layer.fills)) is not None
    return cell.kind == BOX and cell.shows and is_bare and is_alike and abs(cell.box.height - row.box.height) <= 1


def _is_about(one: Box, other: Box) -> bool:
    return all(abs(a - b) <= _ROW_SLACK * max(a, b) for a, b in zip(one[2:], other[2:]))


def _with_fills(layer: Layer, fills: tuple[Paint, ...]) -> Layer:
    changed = copy.copy(layer)
    changed.fills = fills
    return changed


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
