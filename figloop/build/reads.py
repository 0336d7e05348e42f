"""What this agent was lately shown and wrote, which tells its own edits from what a read left out."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
from collections import deque
from collections.abc import Iterable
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
UNKNOWN = object()  # a value that was written, but not by markup


class Read(NamedTuple):
    file_key: str
    markup: str
    children: dict[str, list[str]]  # the ids in each layer then, hidden ones too; empty for one that was not fetched
    written_since: dict[tuple[str, str], Any]  # by layer id and field
    is_own: bool = True  # this process made it


_READS: deque[Read] = deque(maxlen=40)
_PLANNED: dict[tuple[str, str], Any] = {}


def remember(context: Context, design: Design, markup: str) -> None:
    """The plugin keeps it too, for a process that starts later, as each --call does."""
    children = {layer.id: _child_ids(layer) for layer in design.walk() if layer.children or layer.type in _HOLDERS}
    _READS.append(Read(design.file_key, markup, children, {}))
    if len(markup) <= _LARGEST_SHARED and len(listing := compact(children)) <= _LARGEST_SHARED:
        with contextlib.suppress(ToolError):
            context.run("keepRead", {"markup": f"{markup}\n{listing}"})


def _child_ids(layer: Layer) -> list[str]:
    skipped = layer.children[0].index if layer.children else 0
    return [""] * skipped + [child.id for child in layer.children] + [""] * layer.omitted


def note_planned(values: dict[tuple[str, str], Any]) -> None:
    """Those of the latest edit by markup. They count once `note_written` tells that it went through."""
    _PLANNED.clear()
    _PLANNED.update(values)


def note_written(layer_ids: Iterable[str], fields: Iterable[str]) -> None:
    written = {pair: _PLANNED.pop(pair, UNKNOWN) for pair in itertools.product(layer_ids, fields)}
    for read in _READS.copy():
        read.written_since.update(written)


def recall(context: Context, design: Design, ids: set[str]) -> list[Read]:
    """The reads that printed any of these ids, newest first: this process's, or else those that the plugin kept."""
    own = (read for read in reversed(_READS.copy()) if read.file_key == design.file_key)
    found = list(itertools.islice((read for read in own if not ids.isdisjoint(_ID.findall(read.markup))), _COMPARED))
    if found:
        return found
    kept = context.run("recallReads", {"ids": [root.id for root in design.roots], "most": _COMPARED}).value
    parts = (text.rpartition("\n") for text in kept)
    return [Read(design.file_key, markup, json.loads(listing), {}, is_own=False) for markup, _, listing in parts]
