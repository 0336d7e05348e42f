"""The command get_image: an image fill's original bytes, saved to disk."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from figloop.core import outputs
from figloop.core.arguments import picked
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.write.images import picture_format


def prepare(_context: Context, params: Arguments) -> Step:
    out: Path | None = params.get("out")
    if out and outputs.is_file_name(out):
        outputs.refuse_existing(out, params.get("overwrite", False))
    return Step("get_image", picked(params, "nodeId", "index"), blobs=1)


def present(_context: Context, params: Arguments, value: dict[str, Any], blobs: list[bytes]) -> dict[str, Any]:
    data = blobs[value.pop("blob")]
    kind = (picture_format(data) or "bin").lower()
    suffixes = (".jpg", ".jpeg") if kind == "jpeg" else (f".{kind}",)
    out: Path | None = params.get("out")
    if not out or not outputs.is_file_name(out):
        path = outputs.save_new(value["name"], suffixes[0], data, out)
    elif out.suffix.lower() in suffixes:
        path = outputs.save(out, data, params.get("overwrite", False))
    else:
        message = f"The image is a {suffixes[0]} file, so {out.name} is no name for it."
        raise ToolError("BAD_ARGUMENT", message, f"End out in {suffixes[0]}, or give a folder.")
    return {**value, "path": str(path), "bytes": len(data)}
