"""Writes generated files into a folder, replacing only what an earlier call wrote and nobody has changed since."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path

from figloop import outputs
from figloop.errors import ToolError

RECORD = ".figloop-code.json"  # for each entry file, the digests of the files written with it


def write_files(folder: Path, files: dict[str, bytes], overwrite: bool) -> list[Path]:
    """The first file is the entry. Nothing is written if anything is in the way."""
    record = _read_record(folder / RECORD)
    ours = {(name, digest) for written in record.values() for name, digest in written.items()}
    found = {name: _digest_at(folder / name) for name in files}
    digests = {name: _digest(data) for name, data in files.items()}
    foreign = [name for name, seen in found.items() if seen and seen != digests[name] and (name, seen) not in ours]
    if foreign and not overwrite:
        listed = ", ".join(foreign[:10]) + (f" and {len(foreign) - 10} more" if len(foreign) > 10 else "")
        message = f"{folder} holds files that figma_code did not write, or that were changed since: {listed}."
        raise ToolError("FILE_EXISTS", message, "Nothing was written. Choose another folder, or pass overwrite: true.")

    earlier = record.pop(next(iter(files)), {})
    kept = {name for written in record.values() for name in written}
    written = {name: digest for name, digest in earlier.items() if name in files}
    try:
        for name, data in files.items():
            if found[name] != digests[name]:
                outputs.save(folder / name, data, overwrite=bool(found[name]))
            written[name] = digests[name]
    finally:
        if written:
            record[next(iter(files))] = written
            outputs.save(folder / RECORD, json.dumps(record, indent=2).encode() + b"\n", overwrite=True)
    for name, digest in earlier.items():
        path = folder / name
        is_inside = path.resolve().is_relative_to(folder.resolve())
        if name not in files and name not in kept and is_inside and _digest_at(path) == digest:
            path.unlink()
    return [folder / name for name in files]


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
