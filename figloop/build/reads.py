"""What this agent was lately shown and wrote, which tells its own edits from what a read left out."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

from figloop.context import Context
from figloop.errors import ToolError
from figloop.results import compact

if TYPE_CHECKING:
    from figloop.design.model import Design, Layer

_ID = re.compile(r'id="([^"/]+)')
_HOLDERS = ("FRAME", "COMPONENT", "SLOT", "SECTION", "SLIDE", "PAGE")  # which can be empty
_COMPARED = 8
_LARGEST_SHARED = 500_000  # characters
UNSAID = object()
_CLOCK = itertools.count(1)

Slot = tuple[str, str, str]  # a layer's address, a field, and a key if the field is written by key


class Write(NamedTuple):
    time: int
    said: Any  # what markup asked for: None if it took the value out, UNSAID if this was no markup's asking
    held: tuple[Any, ...]  # the ways to spell what it left in the file, if that is known


class Made(NamedTuple):
    """A layer as an edit by markup added it."""

    parent: str
    words: str | None
    children: list[str]


class Read(NamedTuple):
    file_key: str
    markup: str
    children: dict[str, list[str]]  # the ids in each layer then, hidden ones too; empty for one that was not fetched
    written_since: dict[Slot, list[Write]]
    made_since: dict[str, Made]
    ids: frozenset[str] = frozenset()
    time: int = 0
    is_own: bool = True  # this process made it


_READS: deque[Read] = deque(maxlen=40)
_LAST_UNDO = [0]


def remember(context: Context, design: Design, markup: str) -> None:
    """The plugin keeps it too, for a process that starts later, as each --call does."""
    children = {layer.id: _child_ids(layer) for layer in design.walk() if layer.children or layer.type in _HOLDERS}
    _READS.append(Read(design.file_key, markup, children, {}, {}, frozenset(design.by_id), next(_CLOCK)))
    if len(markup) <= _LARGEST_SHARED and len(listing := compact(children)) <= _LARGEST_SHARED:
        with contextlib.suppress(ToolError):
            context.run("keepRead", {"markup": f"{markup}\n{listing}"})


def _child_ids(layer: Layer) -> list[str]:
    skipped = layer.children[0].index if layer.children else 0
    return [""] * skipped + [child.id for child in layer.children] + [""] * layer.omitted


def covered(layer_ids: list[str]) -> list[str]:
    reads = _READS.copy()
    return [layer_id for layer_id in layer_ids if any(layer_id in read.ids for read in reads)]


def note_written(file_key: str, values: dict[Slot, tuple[Any, tuple[Any, ...]]], made: dict[str, Made]) -> None:
    """`values` has what was said and held."""
    time = next(_CLOCK)
    for read in _READS.copy():
        if read.file_key == file_key:
            read.made_since.update(made)
            for slot, (said, held) in values.items():
                if slot[0] in read.ids:
                    read.written_since.setdefault(slot, []).append(Write(time, said, held))


def note_undo() -> None:
    _LAST_UNDO[0] = next(_CLOCK)


def has_undone_since(time: int) -> bool:
    return _LAST_UNDO[0] > time


def recall(context: Context, design: Design, ids: set[str]) -> list[Read]:
    """The reads that printed any of these ids, newest first: this process's, or else those that the plugin kept."""
    own = (read for read in reversed(_READS.copy()) if read.file_key == design.file_key)
    found = list(itertools.islice((read for read in own if not ids.isdisjoint(_ID.findall(read.markup))), _COMPARED))
    if found:
        return found
    kept = context.run("recallReads", {"ids": [root.id for root in design.roots], "most": _COMPARED}).value
    parts = (text.rpartition("\n") for text in kept)
    return [Read(design.file_key, markup, json.loads(listing), {}, {}, is_own=False) for markup, _, listing in parts]
