"""The command import_tokens."""

from __future__ import annotations

import json
import stat
from pathlib import Path
from typing import Any

from figloop.context import Arguments, Context
from figloop.errors import ToolError
from figloop.results import saved_aside
from figloop.table.spec import Step
from figloop.tokens.css_read import read_css
from figloop.tokens.dtcg_read import read_dtcg
from figloop.tokens.incoming import MAX_BYTES, TokenFile, bad_file
from figloop.tokens.matching import Matching
from figloop.tokens.model import DesignSystem, load_design_system
from figloop.tokens.plan import Plan

_ROOM = 7000  # characters for each list in the report


def prepare(context: Context, params: Arguments) -> Step:
    file = read_token_file(params)
    return planned(file, load_design_system(context, origins=True), params)


def read_token_file(params: Arguments) -> TokenFile:
    if ("path" in params) == ("text" in params):
        raise ToolError("BAD_ARGUMENT", "import_tokens takes either path or text.", "Give one of the two.")
    path = params.get("path")
    data = _read(Path(path)) if path else params["text"].encode("utf-8", "replace")
    if len(data) > MAX_BYTES:
        raise bad_file(f"The token file is over {MAX_BYTES // 1_000_000} MB.", "Split it.")
    is_json = data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") or (path and Path(path).suffix.lower() == ".json")
    file = read_dtcg(data) if params.get("format", "dtcg" if is_json else "css") == "dtcg" else read_css(data)
    if not file.tokens and not file.groups:
        raise bad_file("The file holds no tokens.", 'DTCG tokens have a "$value"; CSS ones look like --name: value.')
    return file


def _read(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ToolError("BAD_PATH", f"{path} is not a file.", "Give the path of a .json or .css file.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ToolError("BAD_PATH", f"Cannot read {path}: {error.strerror}.", "Give an absolute path.") from None


def planned(file: TokenFile, system: DesignSystem, params: Arguments) -> Step:
    stem = Path(params.get("path", "")).name.partition(".")[0] or "Tokens"
    matching = Matching(file, system, params.get("collection", ""), stem, params.get("mode", ""))
    plan = Plan(matching, params.get("deleteMissing", False))
    problems = [(entry.problem, entry.token.label[:200]) for entry in matching.entries if entry.problem]
    faults = [f"{label}: {problem.reason}" for problem, label in problems if problem.is_fault]
    is_dry, skips = params.get("dryRun", False), params.get("skipInvalid", False)
    if faults and not skips:
        count = "1 token" if len(faults) == 1 else f"{len(faults)} tokens"
        message = f"{count} cannot be imported, so none was. {faults[0]}."
        hint = "Correct the file, or pass skipInvalid: true to import the rest."
        raise ToolError("BAD_TOKENS", message, hint, tokens=_bounded(faults, "invalid-tokens"))
    # After an import, what it has changed or removed matters more than each new name.
    lines = [line for action, some in plan.lines.items() if is_dry or action != "create" for line in some]
    lines += [] if is_dry else [line for line in plan.lines["create"] if line.endswith(")") or " mode " in line]
    report = {
        **({"dryRun": True} if is_dry else {}),
        **plan.counts,
        "changes": _bounded(lines, "token-changes"),
        "skipped": _bounded(faults, "skipped-tokens"),
        "unsupported": _bounded(
            [f"{label}: {problem.reason}" for problem, label in problems if not problem.is_fault], "unsupported-tokens"
        ),
    }
    if is_dry:
        return Step("reportTokenPlan", {"plan": _sealed({"report": report})})
    return Step("writeTokenPlan", {"plan": _sealed({**plan.steps, "report": report, "skipInvalid": skips})})


def _sealed(plan: Arguments) -> str:
    """As text, so that a batch does not take a value such as "$0.99" for a reference."""
    return json.dumps(plan, separators=(",", ":"))


def _bounded(lines: list[str], name: str) -> list[str]:
    size = 0
    for index, line in enumerate(lines):
        size += len(line) + 4
        if size > _ROOM:
            saved = saved_aside("\n".join(lines), name)
            return [*lines[:index], f"{len(lines) - index} more; all are in {saved.get('wholeText', 'no file')}"]
    return lines


def present(_context: Context, _params: Arguments, value: Any, _blobs: list[bytes]) -> Any:
    report = value["report"]
    late = value["skipped"]
    report["skipped"] += _bounded([f"{item['token']}: {item['reason']}" for item in late], "skipped-tokens")
    for item in late:
        for count in item["counts"]:
            report[count] = report.get(count, 1) - 1
    return {name: item for name, item in report.items() if item}
