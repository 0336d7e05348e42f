"""Reads the files that an agent names, with errors that say what is wrong with them."""

from __future__ import annotations

import contextlib
from pathlib import Path

from figloop.core.errors import ToolError


def read_file(path: Path, kind: str, most_bytes: int) -> bytes:
    try:
        if not path.is_file():  # a pipe or a device would never end
            problem = "is not a file" if path.exists() else "does not exist"
            raise ToolError("BAD_PATH", f"{path} {problem}.", f"Give the absolute path of {kind}.")
        if path.stat().st_size > most_bytes:
            raise ToolError("TOO_LARGE", f"{path} is over {most_bytes / 1e6:g} MB.", f"Use {kind} that is smaller.")
        return path.read_bytes()
    except OSError as error:
        raise ToolError("BAD_PATH", f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def utf8_text(data: bytes, source: str, error_code: str) -> str:
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in data:  # as UTF-16 has
            return data.decode("utf-8-sig")
    raise ToolError(error_code, f"{source} is not UTF-8 text.", "Save it as UTF-8, not as UTF-16 or ANSI.")
