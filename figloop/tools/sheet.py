"""One picture of a deck's slides or a page's screens, joined here so that the file is not touched."""

from __future__ import annotations

from itertools import accumulate
from pathlib import Path
from typing import Any

from figloop.core import outputs, png
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.paths import file_stem
from figloop.core.pictures import Picture, pixel_size, render
from figloop.core.results import PICTURE_BUDGET, PICTURE_MAX_SIDE, Result

_Screen = dict[str, Any]  # from listScreens in plugin/main/ops/export.js

_MOST_SCREENS = 200
_SIDE = 1600
_LARGEST_SIDE = 4096
_GAP_SHARE = 0.01  # of the sheet's side
_BACKGROUND = b"\xb4\xb4\xb4"


def export_sheet(context: Context, arguments: Arguments, file: Path | None) -> Result:
    side = arguments.get("maxSide", _SIDE)
    if "scale" in arguments or not 200 <= side <= _LARGEST_SIDE:
        raise ToolError("BAD_ARGUMENT", f"A sheet takes no scale, and a maxSide of 200 to {_LARGEST_SIDE}.", "Drop it.")
    name, screens = _screens(context, arguments.get("nodeId"))
    data, rows = _sheet(context, screens, side)
    overwrite, folder = arguments.get("overwrite", False), arguments.get("out")
    file = file or (folder / f"{file_stem(name)}.png" if folder and overwrite else None)
    path = outputs.save(file, data, overwrite) if file else outputs.save_new(name, ".png", data, folder)
    width, height = pixel_size(data)
    report: dict[str, Any] = {"files": [{"path": str(path), "bytes": len(data), "width": width, "height": height}]}
    report["rows"] = [[f"{picture.id} {picture.name[:40]}" for picture in row] for row in rows]
    if failed := [{"id": picture.id, "error": picture.error} for row in rows for picture in row if picture.error]:
        report["leftBlank"] = failed
    result = Result(report)
    if arguments.get("returnImage", True):
        while len(data) > PICTURE_BUDGET or max(pixel_size(data)) > PICTURE_MAX_SIDE:
            factor = min(1.0, 0.9 * (PICTURE_BUDGET / len(data)) ** 0.5)
            data, _ = _sheet(context, screens, min(PICTURE_MAX_SIDE, int(max(pixel_size(data)) * factor)))
        result.add_picture(data, "image/png")
        if pixel_size(data) != (width, height):
            result.add("The sheet is shown smaller, at {} x {}.".format(*pixel_size(data)))
    return result


def _screens(context: Context, node_ids: list[str] | None) -> tuple[str, list[_Screen]]:
    """The name of the first layer or of the page, and the screens in reading order."""
    listing = context.run("listScreens", {"nodeId": node_ids}).value
    screens = [screen for siblings in listing["screens"] for screen in _in_reading_order(siblings)]
    if not screens:
        message = f'"{listing["name"][:80]}" has no visible slides or frames.'
        raise ToolError("EXPORT_FAILED", message, "Give a page, a section or the layers as nodeId.")
    if len(screens) > _MOST_SCREENS:
        message = f"A sheet shows at most {_MOST_SCREENS} layers, and here are {len(screens)}."
        raise ToolError("TOO_LARGE", message, "Give a section, a row of slides or some of the layers as nodeId.")
    return listing["name"], screens


def _in_reading_order(siblings: list[_Screen]) -> list[_Screen]:
    """A screen that starts above the middle of a row's first is in that row."""
    rows: list[list[_Screen]] = []
    for screen in sorted(siblings, key=lambda screen: screen["y"]):
        if not rows or screen["y"] > rows[-1][0]["y"] + rows[-1][0]["height"] / 2:
            rows.append([])
        rows[-1].append(screen)
    return [screen for row in rows for screen in sorted(row, key=lambda screen: screen["x"])]


def _wrapped(screens: list[_Screen], width: float) -> list[list[_Screen]]:
    rows: list[list[_Screen]] = [[]]
    used = 0.0
    for screen in screens:
        if rows[-1] and used + screen["width"] > width + 0.01:
            rows.append([])
            used = 0
        rows[-1].append(screen)
        used += screen["width"]
    return rows


def _scale(rows: list[list[_Screen]], side: int, gap: int) -> float:
    """The largest at which the rows fit. Figma may round each picture up by a pixel."""
    lines = [[screen["width"] for screen in row] for row in rows]
    lines.append([max(screen["height"] for screen in row) for row in rows])
    return float(min((side - gap - len(line) * (gap + 1)) / max(sum(line), 1) for line in lines))


def _sheet(context: Context, screens: list[_Screen], side: int) -> tuple[bytes, list[list[Picture]]]:
    """All screens have one scale, and the rows are as long as makes that scale the largest."""
    gap = max(1, round(side * _GAP_SHARE))
    widths = accumulate(screen["width"] for screen in screens)
    rows = max((_wrapped(screens, width) for width in widths), key=lambda rows: _scale(rows, side, gap))
    scale = min(1.0, _scale(rows, side, gap))
    pictures = iter(render(context, [screen["id"] for screen in screens], "png", scale=scale, wholeBounds=True))
    shown = [[next(pictures) for _ in row] for row in rows]
    lines = [bytearray() for _ in range(gap)]
    for row, row_pictures in zip(rows, shown):
        tiles = [_tile(screen, picture, scale) for screen, picture in zip(row, row_pictures)]
        for y in range(max(map(len, tiles)) + gap):
            parts = [tile[y] if y < len(tile) else _BACKGROUND * (len(tile[0]) // 3) for tile in tiles]
            lines.append(bytearray(_BACKGROUND * gap).join([b"", *parts, b""]))
    longest = max(map(len, lines))
    return png.encode([line + _BACKGROUND * ((longest - len(line)) // 3) for line in lines]), shown


def _tile(screen: _Screen, picture: Picture, scale: float) -> list[bytes]:
    if picture.error:
        return [_BACKGROUND * int(screen["width"] * scale)]
    return png.decode(picture.data, _BACKGROUND)
