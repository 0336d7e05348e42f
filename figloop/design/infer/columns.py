"""Finds the columns of tables. Only the rows around it show whether a label keeps its left, middle or right."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from figloop.design.geometry import share_before, union
from figloop.design.model import Layer

_LEAST_ROWS = 3  # of a column that is no chance
_FURTHEST_ROW = 80  # px between two labels of a column
_FURTHEST_LIKE_ROW = 160  # px between two labels of one font, as in rows that a picture makes tall
_ALIGNS = {"LEFT": "MIN", "CENTER": "CENTER", "RIGHT": "MAX"}


class Column(NamedTuple):
    """How a label sits in its column, and how far the column reaches beyond it."""

    align: str
    before: float = 0
    after: float = 0


def find_columns(labels: list[Layer], least_rows: int = _LEAST_ROWS) -> dict[str, Column]:
    """The column of each label that has one, by id: the longest, or else that of the text's own alignment."""
    found: dict[str, Column] = {}
    best: dict[str, tuple[int, bool]] = {}
    for align in _ALIGNS.values():
        for column in _lined_up(labels, share_before(align)):
            bounds = union([label.box for label in column])
            for label in column:
                rank = len(column), label.text is not None and _ALIGNS.get(label.text.align) == align
                if rank > best.get(label.id, (least_rows - 1, True)):
                    best[label.id] = rank
                    found[label.id] = Column(align, label.box.x - bounds.x, bounds.right - label.box.right)
    return found


def find_lined_up(texts: list[Layer]) -> set[str]:
    """The ids of the texts that share their left, middle or right with one in a row nearby, if only by chance."""
    columns = (column for align in _ALIGNS.values() for column in _lined_up(texts, share_before(align)))
    return {text.id for column in columns if len(column) > 1 for text in column}


def _lined_up(labels: list[Layer], share: float) -> Iterator[list[Layer]]:
    """The runs of labels, one under another, that have this share of their width before the same x."""

    def edge(label: Layer) -> float:
        return label.box.x + label.box.width * share

    for line in _parted(sorted(labels, key=edge), lambda a, b: edge(b) - edge(a) > 1):
        line.sort(key=lambda label: label.box.y)
        yield from _parted(line, _are_far_apart)


def _are_far_apart(above: Layer, below: Layer) -> bool:
    are_alike = above.text and below.text and above.text.font == below.text.font
    return below.box.y - above.box.bottom > (_FURTHEST_LIKE_ROW if are_alike else _FURTHEST_ROW)


def _parted(labels: list[Layer], are_apart: Callable[[Layer, Layer], bool]) -> list[list[Layer]]:
    parts: list[list[Layer]] = []
    for label in labels:
        if not parts or are_apart(parts[-1][-1], label):
            parts.append([])
        parts[-1].append(label)
    return parts
