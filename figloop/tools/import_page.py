"""figma_import."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.outputs import is_file_name, refuse_existing
from figloop.core.results import Result, first_of
from figloop.design.variables import load_design_system
from figloop.web.binding import bind
from figloop.web.capture import arrange, capture
from figloop.web.fonts import replace_missing_fonts
from figloop.web.imported import Imported
from figloop.web.page import DEFAULT_HEIGHT, DEFAULT_WIDTH, open_page
from figloop.web.planning import plan_import
from figloop.web.saving import read_import, save_import
from figloop.web.source import Source
from figloop.write.preflight import prepared

MAX_WIDTHS = 6
_NOTES_SHOWN = 25
_BROWSER_ARGUMENTS = ("url", "html", "width", "height", "selector", "scheme", "wait", "out")
_BUILD_ARGUMENTS = ("parentId", "components", "returnImage")


def import_page(context: Context, arguments: Arguments) -> Result:
    path, out = arguments.get("path"), arguments.get("out")
    if path and path.suffix.lower() == ".json":
        _refuse_any(arguments, _BROWSER_ARGUMENTS, "a saved import", "Drop it, or import the page again.")
        return _build(context, arguments, read_import(path))
    source, widths = Source.of(arguments), _widths(arguments.get("width", DEFAULT_WIDTH))
    if not out:
        context.file()  # fails before the browser starts, if no file is connected
        with context.slow_work():
            imported = _read_page(context, arguments, source, widths)
        return _build(context, arguments, imported)
    _refuse_any(arguments, _BUILD_ARGUMENTS, "out", "Pass it later, with the saved file as path.")
    file = _file_for(out)
    refuse_existing(file, arguments.get("overwrite", False))
    with context.slow_work():
        imported = _read_page(context, arguments, source, widths)
    save_import(imported, file, arguments.get("overwrite", False))
    return Result({"id": imported.design.root.id, "path": str(file), **_summary(imported)})


def _refuse_any(arguments: Arguments, names: tuple[str, ...], what: str, hint: str) -> None:
    for name in names:
        if arguments.get(name):
            raise ToolError("BAD_ARGUMENT", f"{name} does not go with {what}.", hint)


def _file_for(out: Path) -> Path:
    if not is_file_name(out):
        return out / "page.json"
    if out.suffix.lower() != ".json":
        raise ToolError("BAD_ARGUMENT", f"{out.name} is no name for a JSON file.", "Give a .json file or a folder.")
    return out


def _widths(given: Any) -> list[int]:
    words = re.split(r"[\s,]+", (given if isinstance(given, str) else json.dumps(given)).strip("[] ").replace('"', ""))
    found = [re.fullmatch(r"([0-9]{1,4})(\.0)?(px)?", word) for word in words]
    widths = [int(width[1]) for width in found if width and 100 <= int(width[1]) <= 8000]
    if len(widths) != len(words) or len(widths) > MAX_WIDTHS:
        message = f"width must be up to {MAX_WIDTHS} whole numbers from 100 to 8000."
        raise ToolError("BAD_ARGUMENT", message, "Such as 1280, or 1280,390.")
    return list(dict.fromkeys(widths))


def _read_page(context: Context, arguments: Arguments, source: Source, widths: list[int]) -> Imported:
    imported, captures = Imported(scheme=arguments.get("scheme", "light")), []
    context.progress("Opening the page")
    with open_page(
        source,
        widths[0],
        imported.scheme,
        height=arguments.get("height", DEFAULT_HEIGHT),
        wait=arguments.get("wait", 0),
        is_cancelled=lambda: context.cancelled,
    ) as page:
        for width in widths:
            context.progress(f"Reading the page at {width} px")
            if width != page.width:
                page.load(width)
            captures.append(capture(page, arguments.get("selector")))
        imported.notes += page.notes
    context.progress("Working out the layout")
    for width, captured in zip(widths, captures):
        arrange(captured)
        captured.design.root.name += f" {width}" * (len(widths) > 1)
        imported.add(captured)
        root = captured.design.root
        if root.type == "FRAME" and not root.children and "selector" not in arguments:
            imported.notes.append("The frame has no layers. If the page's content comes late, pass wait in seconds.")
    return imported


def _build(context: Context, arguments: Arguments, imported: Imported) -> Result:
    fonts = context.run("list_fonts", {"limit": 100_000}).value["fonts"]
    replace_missing_fonts(imported, [font["family"] for font in fonts])
    if arguments.get("bind", True):
        bind(imported, load_design_system(context))
    step, preflight = prepared(context, lambda *_: plan_import(imported, arguments), arguments)
    built = preflight.run(step.op, step.params, assets=step.assets).value
    ids = built["ids"]
    imported.notes += built["warnings"]
    result = Result({"id": ids[0], **({"ids": ids} if len(ids) > 1 else {}), **_summary(imported)})
    if arguments.get("returnImage"):
        from figloop.core.pictures import add_pictures

        add_pictures(context, result, ids)
    return result


def _summary(imported: Imported) -> Arguments:
    notes = [note[:400] for note in dict.fromkeys(imported.notes)]
    return {"layers": sum(1 for _ in imported.design.walk()), "notes": first_of(notes, _NOTES_SHOWN)}
