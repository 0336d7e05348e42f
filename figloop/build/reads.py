"""What this agent was lately shown and wrote, which tells its own edits from what a read left out."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from figloop.design.model import Design


class Read(NamedTuple):
    file_key: str
    markup: str
    written_since: set[tuple[str, str]]  # layer id and field


_READS: deque[Read] = deque(maxlen=40)


def remember(design: Design, markup: str) -> None:
    _READS.append(Read(design.file_key, markup, set()))


def note_written(layer_ids: Iterable[str], fields: Iterable[str]) -> None:
    pairs = [(layer_id, field) for field in fields for layer_id in layer_ids]
    for read in _READS.copy():
        read.written_since.update(pairs)


def recall(design: Design) -> Iterator[Read]:
    """The reads of that design's file, newest first."""
    return (read for read in reversed(_READS.copy()) if read.file_key == design.file_key)
