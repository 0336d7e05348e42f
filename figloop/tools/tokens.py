"""figma_tokens."""

from __future__ import annotations

from figloop.core import outputs
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.overflow import save_overflow
from figloop.core.results import TEXT_BUDGET, Result
from figloop.design.variables import DesignSystem, load_design_system
from figloop.tokens.exporting import chosen_part, token_file
from figloop.tokens.listing import overview, token_rows
from figloop.tokens.paging import page

_NAMES_SHOWN = 30
_STYLESHEETS = (".css", ".scss", ".less", ".pcss")


def tokens(context: Context, arguments: Arguments) -> Result:
    out = arguments.get("out")
    implied = "list" if out is None else "css" if out.suffix.lower() in _STYLESHEETS else "dtcg"
    kind = arguments.get("format") or implied
    if out and kind == "list":
        raise ToolError("BAD_ARGUMENT", "A list is not written to a file.", "Give format dtcg, css or tailwind.")
    if "offset" in arguments and kind != "list":
        raise ToolError("BAD_ARGUMENT", "offset is for lists.", "Leave it out; a token file is always whole.")
    system = load_design_system(context)
    part = chosen_part(system, arguments)
    if not (part.collections or part.styles or part.extensions):
        return _nothing_found(system, kind)
    if kind == "list":
        rows = token_rows(system, part, arguments.get("details", False))
        return Result(page(rows, arguments.get("offset", 0), "name, collection or type", overview(part)))
    text, report = token_file(system, part, kind, arguments.get("legacy", False))
    data = text.encode("utf-8", "replace")
    stem, suffix = ("design", ".tokens.json") if kind == "dtcg" else ("tokens", ".css")
    if out and not out.is_dir():
        path = outputs.save(out, data, arguments.get("overwrite", False))
    elif out:
        path = outputs.save_new(stem, suffix, data, out)
    elif len(text) > TEXT_BUDGET * 0.8:
        path = save_overflow({stem + suffix: data}) / (stem + suffix)
    else:
        return Result(text, report)
    return Result({"path": str(path), **report})


def _nothing_found(system: DesignSystem, kind: str) -> Result:
    message = "Nothing matches." if system.collections or system.styles else "This file has no variables or styles."
    if kind != "list":
        raise ToolError("NOT_FOUND", message, "No token file was written. See the list that figma_tokens gives.")
    present = overview(chosen_part(system, {}))[:_NAMES_SHOWN]
    return Result("\n".join([message + ' figma_library with source "team" lists those of libraries.', *present]))
