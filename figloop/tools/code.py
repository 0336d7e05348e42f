"""figma_code."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from figloop.codegen.folder import write_files
from figloop.codegen.generate import Code, generate
from figloop.core.context import Arguments, Context
from figloop.core.overflow import save_overflow
from figloop.core.results import LIST_BUDGET, Result, compact, first_of
from figloop.design.source import load

_MOST_LISTED = 60  # paths, fonts or notes in a reply
_BITMAPS = (".png", ".jpg", ".gif", ".webp")


def code(context: Context, arguments: Arguments) -> Result:
    design = load(context, arguments)
    made = generate(design, arguments, None if design.snapshot else context)
    report: dict[str, Any] = {"fonts": _some(made.fonts), "notes": _some(made.notes)}
    if "out" in arguments:
        out = arguments["out"]
        changes = write_files(out, made.files, design, arguments.get("overwrite", False))
        report.update({fate: _some(names) for fate, names in changes._asdict().items() if names})
        return Result({**_listing(out, made), **report})
    return _inline(made, report)


def _listing(out: Path, made: Code) -> dict[str, Any]:
    """The code names each picture that it needs, so the reply only counts them."""
    assets = [out / name for name in made.files if name.endswith((*_BITMAPS, ".svg"))]
    files = _some([str(out / name) for name in made.files if out / name not in assets])
    return {"files": files, **({"assets": {"folder": str(assets[0].parent), "count": len(assets)}} if assets else {})}


def _some(items: list[str]) -> list[str]:
    return [item[:400] for item in first_of(items, _MOST_LISTED)]


def _inline(made: Code, report: dict[str, Any]) -> Result:
    """One block for each file that fits, then the report. If any does not, all of them are saved."""
    room = LIST_BUDGET - len(compact(report))
    blocks, shown = [], []
    for name, data in made.files.items():
        text = "" if name.endswith(_BITMAPS) else data.decode()
        if text and len(text) + len(name) + 3 <= room:
            room -= len(text) + len(name) + 3
            blocks.append(text)
            shown.append(name)
    report = {"blocks": shown, **report}
    if len(shown) < len(made.files):
        folder = save_overflow(made.files)
        report["leftOut"] = (
            f"{len(made.files) - len(shown)} files are pictures or too long to show. All are in {folder}"
        )
    return Result(*blocks, report)
