"""Writes generated files into a folder, replacing only the same frame's earlier files that nobody has changed."""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from figloop.core import outputs
from figloop.core.errors import ToolError
from figloop.core.results import some_of
from figloop.design.model import Design

RECORD = ".figloop-code.json"  # for each entry file, the digests of the files written with it
_SOURCES = "sources"  # in the record: for each entry file, its layers' ids, then "@" and their Figma file's tag

_NODE_ID = re.compile(rb'data-node="([^"]+)"')

Digests = dict[str, str]  # by relative path


class Changes(NamedTuple):
    """What became of the files that were there, by relative path."""

    replaced: list[str]
    removed: list[str]
    backup: list[str]  # an archive of replaced code whose frame is not known


def write_files(folder: Path, files: dict[str, bytes], design: Design, overwrite: bool) -> Changes:
    """The first file is the entry. Nothing is written if anything is in the way."""
    _refuse_misplaced(folder, files)
    record = _read_record(folder / RECORD)
    sources = record.pop(_SOURCES, {})
    ours = {(name, digest) for written in record.values() for name, digest in written.items()}
    found = {name: _digest_at(folder / name) for name in files}
    digests = {name: _digest(data) for name, data in files.items()}
    replaced = [name for name, seen in found.items() if seen and seen != digests[name]]
    backup = [] if overwrite else _protect(folder, {name: found[name] for name in replaced}, record, sources, design)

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
            sources[entry] = _source(design)
            text = json.dumps({**record, entry: written, _SOURCES: sources}, indent=2) + "\n"
            outputs.save(folder / RECORD, text.encode(), overwrite=True)
    leftovers = _untouched(folder, {name: earlier[name] for name in earlier if name not in files and name not in kept})
    return Changes(replaced, [name for name in leftovers if _remove(folder / name)], backup)


def _source(design: Design) -> str:
    return f"{' '.join(root.id for root in design.roots)}@{design.file_key}"


def _protect(
    folder: Path, replaced: Digests, record: dict[str, Digests], sources: dict[str, str], design: Design
) -> list[str]:
    """Refuses to replace a person's or another frame's files, and returns archives of those whose frame is unknown."""
    foreign = [name for name in replaced if all(written.get(name) != replaced[name] for written in record.values())]
    if foreign:
        listed = some_of(foreign, 10)
        message = f"{folder} holds files that figma_code did not write, or that were changed since: {listed}."
        raise ToolError("FILE_EXISTS", message, "Nothing was written. Choose another folder, or pass overwrite: true.")
    affected = [entry for entry, written in record.items() if written.items() & replaced.items()]
    for entry in affected:
        _refuse_other_frame(folder / entry, sources.get(entry), design)
    return [_back_up(folder, entry, record[entry]) for entry in affected if entry not in sources]


def _refuse_other_frame(entry: Path, recorded: str | None, design: Design) -> None:
    """A record of 0.1.0 names no frame. Its entry file does, if it was generated with `ids`."""
    if recorded is None:
        ids = [found.decode("utf-8", "replace") for found in _NODE_ID.findall(_read(entry) or b"")]
        other = ids[0] if ids and design.by_id.keys().isdisjoint(ids) else ""
    else:
        other = "" if _is_same_source(recorded, _source(design)) else recorded.partition("@")[0]
    if other:
        hint = "Choose another folder or, for React and Vue, another name; or pass overwrite: true."
        message = f"{entry} is the code of another frame, {other[:80]}."
        raise ToolError("FILE_EXISTS", message, f"Nothing was written. {hint}")


def _back_up(folder: Path, entry: str, written: Digests) -> str:
    """Saves the files of an entry as an archive, which no compiler or bundler picks up. Returns the archive's name."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in _untouched(folder, written):
            archive.writestr(name, _read(folder / name) or b"")
    return outputs.save_new(f"{Path(entry).stem}-before", ".zip", data.getvalue(), folder).name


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


def _untouched(folder: Path, written: Digests) -> list[str]:
    """The recorded files that are still as they were written. A record cannot claim a file outside its folder."""
    names = [name for name, digest in written.items() if (data := _read(folder / name)) and _digest(data) == digest]
    return [name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())]


def _remove(path: Path) -> bool:
    try:
        path.unlink()
    except OSError:
        return False
    return True


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except (OSError, ValueError):
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _digest_at(path: Path) -> str:
    """Empty if nothing is there."""
    data = _read(path)
    return _digest(data) if data is not None else "unreadable" if os.path.lexists(path) else ""


def _read_record(path: Path) -> dict[str, dict[str, str]]:
    """A damaged record claims nothing."""
    try:
        return {
            entry: {name: str(digest) for name, digest in files.items()}
            for entry, files in json.loads(path.read_bytes()).items()
        }
    except (OSError, ValueError, AttributeError):
        return {}
