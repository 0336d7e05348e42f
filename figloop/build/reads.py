"""What this agent was lately shown and wrote, which tells its own edits from what a read left out."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from figloop.context import Context
from figloop.errors import ToolError

if TYPE_CHECKING:
    from figloop.design.model import Design

_ID = re.compile(r'id="([^"/]+)')
_COMPARED = 8
_LARGEST_SHARED = 500_000  # characters


class Read(NamedTuple):
    file_key: str
    markup: str
    written_since: set[tuple[str, str]]  # layer id and field
    is_own: bool = True  # this process made it


_READS: deque[Read] = deque(maxlen=40)


def remember(context: Context, design: Design, markup: str) -> None:
    """The plugin keeps it too, for a process that starts later, as each --call does."""
    _READS.append(Read(design.file_key, markup, set()))
    if len(markup) <= _LARGEST_SHARED:
        with contextlib.suppress(ToolError):
            context.run("keepRead", {"markup": markup})


def note_written(layer_ids: Iterable[str], fields: Iterable[str]) -> None:
    pairs = [(layer_id, field) for field in fields for layer_id in layer_ids]
    for read in _READS.copy():
        read.written_since.update(pairs)


def recall(context: Context, design: Design, ids: set[str]) -> list[Read]:
    """The reads that printed any of these ids, newest first: this process's, or else those that the plugin kept."""
    own = (read for read in reversed(_READS.copy()) if read.file_key == design.file_key)
    found = list(itertools.islice((read for read in own if not ids.isdisjoint(_ID.findall(read.markup))), _COMPARED))
    if found:
        return found
    kept = context.run("recallReads", {"ids": [root.id for root in design.roots], "most": _COMPARED}).value
    return [Read(design.file_key, markup, set(), is_own=False) for markup in kept]
