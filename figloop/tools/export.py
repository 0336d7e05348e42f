"""figma_export."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from figloop.core import outputs
from figloop.core.arguments import picked
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.paths import exports_folder, file_stem
from figloop.core.pictures import EXPORT_TIMEOUT, MAX_SHOWN, Picture, pixel_size, render, show
from figloop.core.results import TEXT_BUDGET, Result, compact
from figloop.tools.table.reading import READ_OPTIONS

_FORMATS = {".png": "png", ".jpg": "jpg", ".jpeg": "jpg", ".svg": "svg", ".pdf": "pdf", ".json": "json"}
_NOT_EXPORTED = (".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff", ".heic", ".ico", ".eps", ".fig", ".mp4")


def export(context: Context, arguments: Arguments) -> Result:
    if arguments.get("format", "").startswith("markup"):
        return _save_read(context, arguments)
    if misplaced := [option.name for option in READ_OPTIONS if option.name in arguments]:
        raise ToolError("BAD_ARGUMENT", f"{misplaced[0]} is for saving markup.", 'Drop it, or pass format "markup".')
    file, format = _file_and_format(arguments)
    if arguments.get("sheet"):
        from figloop.tools.sheet import export_sheet

        if format != "png":
            raise ToolError("BAD_ARGUMENT", f"A sheet is a PNG, not {format}.", "Change out or format.")
        return export_sheet(context, arguments, file)
    return _export_layers(context, arguments, file, format)


def _export_layers(context: Context, arguments: Arguments, file: Path | None, format: str) -> Result:
    report: dict[str, Any] = {}
    if format == "json":
        pictures, saved = _documents(context, arguments, file)
        report.update({"pictures": saved} if arguments.get("pictures") else {})
    else:
        pictures = render(context, arguments.get("nodeId"), format, **picked(arguments, "scale", "maxSide"))
    made = [picture for picture in pictures if not picture.error]
    if not made:
        message = f'Figma could not export "{pictures[0].name[:80]}": {pictures[0].error}'
        raise ToolError("EXPORT_FAILED", message, "A hidden or empty layer has no picture. Check with figma_metadata.")
    _refuse_several(file, len(pictures))

    overwrite = arguments.get("overwrite", False)
    paths = [outputs.save(file, made[0].data, overwrite)] if file else _save_all(made, format, arguments)
    report["files"] = [_entry(picture, path, format, arguments) for picture, path in zip(made, paths)]
    if len(made) < len(pictures):
        report["failed"] = [{"id": picture.id, "error": picture.error} for picture in pictures if picture.error]
    result = Result(report, is_error="failed" in report)
    if arguments.get("returnImage", True):
        if format in ("png", "jpg"):
            show(context, result, made[:MAX_SHOWN], len(made))
        elif format != "pdf":
            _quote(result, made)
    return result


def _save_read(context: Context, arguments: Arguments) -> Result:
    from figloop.tools.metadata import read

    format, suffix = ("json", ".json") if arguments["format"] == "markup-json" else ("markup", ".txt")
    out, overwrite = arguments.get("out"), arguments.get("overwrite", False)
    file = out if out and outputs.is_file_name(out) else None
    if file:
        outputs.refuse_existing(file, overwrite)
    text, shown, notes = read(context, {**arguments, "format": format}, whole=True)
    data = (text + "\n").encode("utf-8", "replace")
    path = outputs.save(file, data, overwrite) if file else outputs.save_new(shown[0].name, suffix, data, out)
    report = {"path": str(path), "layers": len(shown), "characters": len(text)}
    return Result(report, " ".join(notes)) if notes else Result(report)


def _file_and_format(arguments: Arguments) -> tuple[Path | None, str]:
    """The file is None unless `out` ends like an exported file. Any other `out` is a folder."""
    out: Path | None = arguments.get("out")
    suffix = out.suffix.lower() if out and not out.is_dir() else ""
    format = arguments.get("format", _FORMATS.get(suffix, "png"))
    if out and suffix in _NOT_EXPORTED:
        raise ToolError("BAD_ARGUMENT", f"Figma exports no {out.suffix} files.", "Use png, jpg, svg, pdf or json.")
    if not out or suffix not in _FORMATS:
        return None, format
    if _FORMATS[suffix] != format:
        raise ToolError("BAD_ARGUMENT", f"{out.name} is no name for a {format} file.", "Change out or format.")
    outputs.refuse_existing(out, arguments.get("overwrite", False))
    return out, format


def _documents(context: Context, arguments: Arguments, file: Path | None) -> tuple[list[Picture], int]:
    """The JSON exports, and the number of picture files that were saved for them."""
    exports = context.run("read", {"nodeId": arguments.get("nodeId")}, timeout=EXPORT_TIMEOUT).value
    _refuse_several(file, len(exports))
    folder = file.parent if file else arguments.get("out") or exports_folder()
    documents, saved = [], set()
    for item in exports:
        listing = {}  # saved even when empty, so that no other export's pictures are taken for this one's
        if arguments.get("pictures"):
            from figloop.codegen.pictures import save_beside
            from figloop.design.document import read_design

            listing = save_beside(context, read_design([item]), folder, arguments.get("overwrite", False))
            saved |= {name for names in listing.values() for name in names.values()}
        data = compact({**item, "pictures": listing}).encode("utf-8", "replace")
        documents.append(Picture(item["document"]["id"], item["document"]["name"], data))
    return documents, len(saved)


def _refuse_several(file: Path | None, layers: int) -> None:
    if file and layers > 1:
        raise ToolError("BAD_ARGUMENT", f"{layers} layers do not fit in {file.name}.", "Give a folder as out.")


def _save_all(pictures: list[Picture], format: str, arguments: Arguments) -> list[Path]:
    """Saves into a folder. A name that is taken gets a number, unless an earlier call's file may be overwritten."""
    folder, paths, taken = arguments.get("out"), [], set()
    for picture in pictures:
        stem = file_stem(picture.name)
        if folder and arguments.get("overwrite"):
            stem += f"-{file_stem(picture.id)}" if stem.casefold() in taken else ""
            taken.add(stem.casefold())
            paths.append(outputs.save(folder / f"{stem}.{format}", picture.data, overwrite=True))
        else:
            paths.append(outputs.save_new(stem, f".{format}", picture.data, folder))
    return paths


def _entry(picture: Picture, path: Path, format: str, arguments: Arguments) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": picture.id, "path": str(path), "bytes": len(picture.data)}
    if format in ("png", "jpg"):
        entry["width"], entry["height"] = pixel_size(picture.data)
        if picture.scale != arguments.get("scale", 1):
            entry["scale"] = round(picture.scale, 4)
    return entry


def _quote(result: Result, pictures: list[Picture]) -> None:
    if len(result.text) + sum(len(picture.data) for picture in pictures) > TEXT_BUDGET:
        return result.add("Too large to show here. The files are whole.")
    for picture in pictures:
        result.add(picture.data.decode())
    return None
