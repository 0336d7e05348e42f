"""Writes files whole or not at all, and never over someone's work unasked."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from figloop.core.errors import ToolError
from figloop.core.paths import exports_folder, file_stem


def replace_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Atomic. Follows a symlink, and keeps the mode of a file that is there."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".figloop-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(draft, path.stat().st_mode)
            file.write(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def is_file_name(out: Path) -> bool:
    """Whether `out` means a file and not a folder. A new name with no suffix is a folder."""
    return os.path.isfile(out) or (bool(out.suffix) and not os.path.isdir(out))


def refuse_existing(path: Path, overwrite: bool) -> None:
    if not overwrite and os.path.lexists(path):
        raise _exists(path)


def save(path: Path, data: bytes, overwrite: bool = False) -> Path:
    """Write to a path that the agent chose."""
    with _explaining(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if overwrite:
            replace_file(path, data)
        elif not _create(path, data):
            raise _exists(path)
    return path


def save_new(name: str, suffix: str, data: bytes, folder: Path | None = None) -> Path:
    """Write under the first free name like `name`, by default in the exports folder."""
    folder = folder or exports_folder()
    stem = file_stem(name)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in itertools.count(1))
    with _explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
        return next(path for path in paths if _create(path, data))


def _create(path: Path, data: bytes) -> bool:
    try:
        path.touch(exist_ok=False)  # claims the name against other processes
    except FileExistsError:
        return False
    try:
        replace_file(path, data)
    except OSError:
        path.unlink()
        raise
    return True


def _exists(path: Path) -> ToolError:
    return ToolError("FILE_EXISTS", f"{path} already exists.", "Choose another path, or pass overwrite: true.")


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Give an absolute path in a folder that you can write to."
        raise ToolError("BAD_PATH", f"Cannot write {path}: {error.strerror}.", hint) from error
