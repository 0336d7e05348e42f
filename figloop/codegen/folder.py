"""Writes generated files into a folder, replacing only the same frame's earlier files that nobody has changed."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from figloop.core import outputs
from figloop.core.errors import ToolError
from figloop.core.results import some_of
from figloop.design.model import Design

RECORD = ".figloop-code.json"  # for each entry file, the digests of the files written with it
_SOURCES = "sources"  # in the record: for each entry file, its layers' ids, then "@" and their Figma file's tag


class Changes(NamedTuple):
    """What became of the files that were there, by relative path."""

    replaced: list[str]
    removed: list[str]


def write_files(folder: Path, files: dict[str, bytes], design: Design, overwrite: bool) -> Changes:
    """The first file is the entry. Nothing is written if anything is in the way."""
    _refuse_misplaced(folder, files)
    record = _read_record(folder / RECORD)
    sources, source = record.pop(_SOURCES, {}), f"{' '.join(root.id for root in design.roots)}@{design.file_key}"
    ours = {(name, digest) for written in record.values() for name, digest in written.items()}
    found = {name: _digest_at(folder / name) for name in files}
    digests = {name: _digest(data) for name, data in files.items()}
    replaced = [name for name, seen in found.items() if seen and seen != digests[name]]
    foreign = [name for name in replaced if (name, found[name]) not in ours]
    if foreign and not overwrite:
        listed = some_of(foreign, 10)
        message = f"{folder} holds files that figma_code did not write, or that were changed since: {listed}."
        raise ToolError("FILE_EXISTS", message, "Nothing was written. Choose another folder, or pass overwrite: true.")
    others = [other for other in record if other in sources and not _is_same_source(sources[other], source)]
    taken = [other for other in others if any(record[other].get(name) == found[name] for name in replaced)]
    if taken and not overwrite:
        message = f"{folder / taken[0]} is the code of another frame, {sources[taken[0]].partition('@')[0][:80]}."
        hint = (
            "Nothing was written. Choose another folder or, for React and Vue, another name; or pass overwrite: true."
        )
        raise ToolError("FILE_EXISTS", message, hint)

    entry = next(iter(files))
    earlier = record.pop(entry, {})
    kept = {name for written in record.values() for name in written}
    written = {name: digest for name, digest in earlier.items() if name in files}
    try:
        for name, data in files.items():
            is_due = found[name] != digests[name]
            if is_due:
                outputs.save(folder / name, data, overwrite=bool(found[name]))
            if is_due or (name, digests[name]) in ours:  # someone's own file stays theirs, even if it is alike
                written[name] = digests[name]
    finally:
        if written:
            text = json.dumps({**record, entry: written, _SOURCES: {**sources, entry: source}}, indent=2) + "\n"
            outputs.save(folder / RECORD, text.encode(), overwrite=True)
    leftovers = {name: digest for name, digest in earlier.items() if name not in files and name not in kept}
    return Changes(replaced, [name for name, digest in leftovers.items() if _remove_untouched(folder, name, digest)])


def _is_same_source(recorded: str, source: str) -> bool:
    """A reply of the REST API has no tag, so there the ids decide."""
    (old_ids, _, old_tag), (ids, _, tag) = recorded.partition("@"), source.partition("@")
    return old_ids == ids and (old_tag == tag or not (old_tag and tag))


def _refuse_misplaced(folder: Path, files: dict[str, bytes]) -> None:
    """A file where a folder must go, or the reverse, would stop the writing halfway."""
    folders = {folder / parent for name in files for parent in Path(name).parents}
    misplaced = [path for path in sorted(folders) if os.path.lexists(path) and not os.path.isdir(path)]
    misplaced += [folder / name for name in (*files, RECORD) if os.path.isdir(folder / name)]
    if misplaced:
        found, wanted = ("folder", "file") if os.path.isdir(misplaced[0]) else ("file", "folder")
        message = f"{misplaced[0]} is a {found}, where the code needs a {wanted}."
        raise ToolError("BAD_PATH", message, "Nothing was written. Move it, or choose another folder.")


def _remove_untouched(folder: Path, name: str, digest: str) -> bool:
    path = folder / name
    try:
        if not path.resolve().is_relative_to(folder.resolve()) or _digest_at(path) != digest:
            return False
        path.unlink()
    except (OSError, ValueError):
        return False
    return True


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _digest_at(path: Path) -> str:
    """Empty if nothing is there."""
    try:
        return _digest(path.read_bytes())
    except OSError:
        return "unreadable" if os.path.lexists(path) else ""


def _read_record(path: Path) -> dict[str, dict[str, str]]:
    """A damaged record claims nothing."""
    try:
        return {
            entry: {name: str(digest) for name, digest in files.items()}
            for entry, files in json.loads(path.read_bytes()).items()
        }
    except (OSError, ValueError, AttributeError):
        return {}
