"""Records which revs an agent has seen the text of. Only hashes are kept, and they can only cause a refusal.

An edit merges with the person's work and gives the new rev, but no text. On an older read that rev would hold,
and the older text would overwrite the work. The record is in the home folder, because each `--call` is a new process.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
from collections.abc import Iterable

from figloop.core.paths import home_folder
from figloop.design.model import Layer

_FILE_SIZE = 100_000  # bytes, or about 10,000 revs; a full file takes the place of the one before it


def note_seen(revs: Iterable[str]) -> None:
    with contextlib.suppress(OSError):  # a rev that is not noted is at worst refused
        _add("seen", revs)


def note_unseen(revs: Iterable[str]) -> None:
    """Raises OSError, and then these revs must not be given out."""
    _add("unseen", revs)


def was_seen(rev: str) -> bool:
    return _holds("seen", rev)


def is_unseen(rev: str) -> bool:
    """An edit gave it out, and no read or refusal has shown its text."""
    return _holds("unseen", rev) and not was_seen(rev)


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


def _holds(kind: str, rev: str) -> bool:
    for suffix in ("", ".old"):
        with contextlib.suppress(OSError):
            if f"{rev}\n".encode() in (home_folder() / f"revs-{kind}{suffix}").read_bytes():
                return True
    return False
