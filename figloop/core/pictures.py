"""Pictures of layers: rendered by Figma, and shown within a result's budget."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from figloop.core.context import Context
from figloop.core.errors import ToolError
from figloop.core.results import PICTURE_BUDGET, PICTURE_MAX_SIDE, Result

MAX_LAYERS = 1000  # as in plugin/main/ops/export.js
MAX_SHOWN = 10
EXPORT_TIMEOUT = 120.0


class Picture(NamedTuple):
    id: str
    name: str
    data: bytes
    scale: float = 1.0
    error: str = ""  # then there is no data


def render(context: Context, node_ids: Sequence[str] | None, format: str, **options: Any) -> list[Picture]:
    """Layers, by default the selection, as png, jpg, svg or pdf. Options: scale, maxSide, wholeBounds."""
    params = {"nodeId": node_ids, "format": format, **options}
    entries, blobs = context.run("exportPictures", params, blobs=MAX_LAYERS, timeout=EXPORT_TIMEOUT)
    pictures = []
    for entry in entries:
        data = blobs[entry["blob"]] if "blob" in entry else entry.get("svg", "").encode("utf-8", "replace")
        pictures.append(Picture(entry["id"], entry["name"], data, entry.get("scale", 1.0), entry.get("error", "")))
    return pictures


def pixel_size(data: bytes) -> tuple[int, int]:
    """The width and height in the header of a PNG, GIF or JPEG."""
    if data.startswith(b"GIF8"):
        width, height = struct.unpack_from("<HH", data, 6)
        return width, height
    if data.startswith(b"\x89PNG"):
        width, height = struct.unpack_from(">II", data, 16)
        return width, height
    at = 2
    while not 0xC0 <= data[at + 1] <= 0xC2:
        at += 2 + int.from_bytes(data[at + 2 : at + 4], "big")
    height, width = struct.unpack_from(">HH", data, at + 5)
    return width, height


def add_pictures(context: Context, result: Result, node_ids: Sequence[str]) -> None:
    """Shows layers after a write. It never raises, since the write has already succeeded."""
    try:
        pictures = render(context, node_ids[:MAX_SHOWN], "png", maxSide=PICTURE_MAX_SIDE)
    except ToolError as error:
        result.add(f"No picture: {error.message}")
    else:
        show(context, result, pictures, len(node_ids))


def show(context: Context, result: Result, pictures: list[Picture], wanted: int) -> None:
    notes = [f"Only the first {len(pictures)} of {wanted} are shown."] if wanted > len(pictures) else []
    budget = PICTURE_BUDGET
    for index, picture in enumerate(pictures):
        try:
            shown = _shrunk(context, picture, budget // (len(pictures) - index))
        except ToolError as error:
            notes.append(f"No picture of {picture.id}: {error.message}")
            continue
        if shown.scale < picture.scale:
            notes.append("{} is shown smaller, at {} x {}.".format(picture.id, *pixel_size(shown.data)))
        budget -= len(shown.data)
        result.add_picture(shown.data, "image/png" if shown.data.startswith(b"\x89PNG") else "image/jpeg")
    if notes:
        result.add(" ".join(notes))


def _shrunk(context: Context, picture: Picture, budget: int) -> Picture:
    """Renders the picture again until it fits: first at the largest side allowed, then as ever smaller JPEGs."""
    for _ in range(5):
        if picture.error:
            raise ToolError("EXPORT_FAILED", picture.error)
        side, size = max(pixel_size(picture.data)), len(picture.data)
        if side <= PICTURE_MAX_SIDE and size <= budget:
            return picture
        factor = min(1.0, (PICTURE_MAX_SIDE - 1) / side)
        heavy = size * factor**2 > budget
        if heavy and not picture.data.startswith(b"\x89PNG"):
            factor = 0.9 * math.sqrt(budget / size)
        [picture] = render(context, [picture.id], "jpg" if heavy else "png", scale=picture.scale * factor)
    raise ToolError("TOO_LARGE", "It stays too large to show.")
