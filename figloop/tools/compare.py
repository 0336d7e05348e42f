"""figma_compare."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from figloop.codegen.generate import generate
from figloop.compare import Comparison, compare
from figloop.compare.differences import PROPERTIES
from figloop.compare.picture import side_by_side
from figloop.compare.report import entry
from figloop.core import outputs
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.pictures import render
from figloop.core.results import PICTURE_MAX_SIDE, TEXT_BUDGET, Result, fitting, some_of
from figloop.design.model import Design, Layer
from figloop.design.snapshot import guessed_size_notes
from figloop.design.source import load
from figloop.web.capture import capture
from figloop.web.page import DEFAULT_HEIGHT, open_page
from figloop.web.source import Source

_LISTED = 40
_WIDEST = 10_000  # px
_TALLEST_WINDOW = 1024  # px; a taller design is a page that scrolls
_CANVASES = ("DOCUMENT", "PAGE", "SECTION", "COMPONENT_SET")


def compare_with_page(context: Context, arguments: Arguments) -> Result:
    source = Source.of({**arguments, "path": arguments.get("path") and str(arguments["path"])})
    ignored = _ignored(arguments.get("ignore", ()))
    if "out" in arguments:
        _refuse_unfit_path(arguments["out"], arguments.get("overwrite", False))
    design = load(context, arguments)
    root = _only_root(design)
    width, height = _window(root, arguments)
    wants_picture = arguments.get("picture") or "out" in arguments
    scheme, wait = arguments.get("scheme", "light"), arguments.get("wait", 0)
    opening = open_page(source, width, scheme, height=height, wait=wait, is_cancelled=lambda: context.cancelled)
    with context.slow_work(), opening as page:
        captured = capture(page, arguments.get("selector"))
        area = captured.area
        shot = page.screenshot(area, min(1, PICTURE_MAX_SIDE / max(*area[2:], 1))) if wants_picture else b""
        page_notes = page.notes

    comparison = compare(root, captured)
    groups = [group for group in comparison.groups if group[0].property not in ignored]
    entries = fitting((entry(group, design) for group in groups[: arguments.get("limit", _LISTED)]), TEXT_BUDGET - 6000)
    answer: dict[str, Any] = {"paired": f"{comparison.paired} of {comparison.shown}", "differences": entries}
    if len(entries) < len(groups):
        answer["leftOut"] = len(groups) - len(entries)
    notes = [*_notes(comparison, root), *page_notes]
    picture = b""
    if wants_picture:
        entries[:] = [{"number": number, **one} for number, one in enumerate(entries, 1)]
        files = {**_drawn(context, design), "page.png": shot}
        with context.slow_work():
            picture = side_by_side(files, (root.box, area), groups[: len(entries)], lambda: context.cancelled)
        notes += ["The picture draws the snapshot with figma_code, not with Figma."] * bool(design.snapshot)
    if "out" in arguments:
        outputs.save(arguments["out"], picture, arguments.get("overwrite", False))
        answer["picture"] = str(arguments["out"])
    result = Result(
        {**answer, **({"notes": notes} if notes else {})}, is_error=bool(arguments.get("strict") and groups)
    )
    if arguments.get("picture"):
        result.add_picture(picture, "image/jpeg")
    return result


def _refuse_unfit_path(out: Path, overwrite: bool) -> None:
    if out.suffix.lower() not in (".jpg", ".jpeg"):
        raise ToolError("BAD_ARGUMENT", f"The picture is a JPEG, so {out.name} is no name for it.", "End out in .jpg.")
    outputs.refuse_existing(out, overwrite)


def _window(root: Layer, arguments: Arguments) -> tuple[int, int]:
    """The browser's width and height. A part of a page is laid out in the window of its whole screen."""
    screens = [outer for outer in root.ancestors() if outer.type not in _CANVASES and outer.width]
    screen = screens[-1] if screens and "selector" in arguments else root
    height = max(round(screen.height), 1) if screen.height <= _TALLEST_WINDOW else DEFAULT_HEIGHT
    return arguments.get("width", max(round(screen.width), 1)), arguments.get("height", height)


def _only_root(design: Design) -> Layer:
    hint = "Give the id of one frame as nodeId."
    if len(design.roots) != 1:
        raise ToolError("BAD_ARGUMENT", f"One layer is compared at a time, not {len(design.roots)}.", hint)
    root = design.root
    if root.type in ("DOCUMENT", "PAGE"):
        frames = [
            f"{layer.id} {layer.name[:40]}" for layer in root.walk() if layer.parent and layer.parent.type == "PAGE"
        ]
        raise ToolError("BAD_ARGUMENT", f"This is a whole {root.type.lower()}.", f"{hint} It has: {some_of(frames)}.")
    if root.width > _WIDEST:
        raise ToolError("TOO_LARGE", f"The layer is over {_WIDEST:,} px wide.", hint)
    return root


def _ignored(names: Iterable[str]) -> set[str]:
    """`padding` stands for `padding-top` too, but `text` only for the words."""
    ignored = set()
    for name in names:
        matching = {one for one in PROPERTIES if one == name or (one.startswith(f"{name}-") and name != "text")}
        if not matching:
            hint = did_you_mean(name, PROPERTIES, f"Use: {', '.join(PROPERTIES)}.")
            raise ToolError("BAD_ARGUMENT", f'No difference is called "{name[:80]}".', hint)
        ignored |= matching
    return ignored


def _notes(comparison: Comparison, root: Layer) -> list[str]:
    notes = [
        f"The font {family[:60]} did not load, so {count} text(s) have a fallback. What follows is not listed."
        for family, count in comparison.absent_fonts.most_common(5)
    ]
    if comparison.paired < comparison.shown / 2:
        notes.append("Under half of the design is on this page. Check the address, and that the page needs no log-in.")
    if any(layer.omitted for layer in root.walk()):
        notes.append("This export lacks some of its layers, whose elements count as extra.")
    return notes + guessed_size_notes(root.walk(hidden=False))


def _drawn(context: Context, design: Design) -> dict[str, bytes]:
    if design.snapshot:
        return generate(design, {}).files
    [picture] = render(context, [design.root.id], "png", maxSide=PICTURE_MAX_SIDE, wholeBounds=True)
    if picture.error:
        raise ToolError("EXPORT_FAILED", picture.error, "Compare without a picture.")
    return {"design.png": picture.data}
