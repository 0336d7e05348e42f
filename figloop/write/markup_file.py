"""Reads markup from a file."""

from __future__ import annotations

from pathlib import Path

from figloop.core.errors import ToolError
from figloop.markup.syntax import MAX_CHARACTERS
from figloop.write.images import read_file, utf8_text


def read_markup(path: Path) -> str:
    markup = utf8_text(read_file(path, "a markup file", MAX_CHARACTERS), str(path), "BAD_MARKUP")
    # Errors quote the markup, and must not quote a file that is something else.
    if not markup.lstrip().startswith(("<", "```")):
        raise ToolError("BAD_MARKUP", f"{path} does not start with a tag.", "Give a file that holds only markup.")
    return markup
