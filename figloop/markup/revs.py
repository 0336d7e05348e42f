"""Records which revs an agent has seen the text of. Only hashes are kept, and they can only cause a refusal.

An edit merges with the person's work and returns the new rev, but no text. If an agent put that rev on an older read,
it would match the file, and the older text would overwrite the person's work. The record is in the home folder,
because each `--call` is a new process.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
from collections.abc import Iterable

from figloop.core.context import COMMAND_LINE
from figloop.core.paths import home_folder
from figloop.design.model import Layer

_FILE_SIZE = 100_000  # bytes, or some thousands of revs; a full file takes the place of the one before it


def note_seen(revs: Iterable[str], agent_id: str) -> None:
    with contextlib.suppress(OSError):  # a rev that is not noted is at worst refused
        _add("seen", (f"{rev} {agent_id}" for rev in revs))


def note_unseen(revs: Iterable[str]) -> None:
    """Raises OSError, and then these revs must not be given out."""
    _add("unseen", revs)


def was_seen(rev: str, agent_id: str) -> bool:
    """Each MCP client has its own record. A `--call` may come from any of them, so it shares all records."""
    if agent_id == COMMAND_LINE:
        return _holds("seen", f"{rev} ")
    return _holds("seen", f"{rev} {agent_id}") or _holds("seen", f"{rev} {COMMAND_LINE}")


def is_unseen(rev: str, agent_id: str) -> bool:
    """An edit gave it out, and no read or refusal has shown its text to this agent."""
    return _holds("unseen", f"{rev}\n") and not was_seen(rev, agent_id)


def note_drawings(drawings: Iterable[Layer]) -> None:
    """A drawing prints as one line, which still matches after the person has worked inside it."""
    with contextlib.suppress(OSError):
        _add("drawings", (each for drawing in drawings for each in (_hash(drawing.id), _hash_inside(drawing))))


def has_changed_since_read(drawing: Layer) -> bool:
    return _holds("drawings", _hash(drawing.id)) and not _holds("drawings", _hash_inside(drawing))


def _hash_inside(drawing: Layer) -> str:
    parts: list[object] = [drawing.id]
    for layer in itertools.islice(drawing.walk(), 1, None):
        geometry = [round(number * 10) for number in (layer.width, layer.height, *layer.transform)]
        parts += [layer.id, layer.name, layer.opacity, layer.fills, layer.strokes, layer.effects, geometry]
    return _hash(repr(parts))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def _add(kind: str, revs: Iterable[str]) -> None:
    path = home_folder() / f"revs-{kind}"
    with open(path, "ab") as file:
        file.write("".join(f"{rev}\n" for rev in revs).encode())
        is_full = file.tell() > _FILE_SIZE
    if is_full:
        os.replace(path, path.with_suffix(".old"))


def _holds(kind: str, text: str) -> bool:
    for suffix in ("", ".old"):
        with contextlib.suppress(OSError):
            if text.encode() in (home_folder() / f"revs-{kind}{suffix}").read_bytes():
                return True
    return False
