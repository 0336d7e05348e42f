"""The command import_tokens."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.core.results import fitting, saved_aside, some_of
from figloop.design.collector import collector_paused
from figloop.design.variables import DesignSystem, load_design_system
from figloop.tokens.files import read_token_file
from figloop.tokens.incoming import TokenFile
from figloop.tokens.interpreting import interpret
from figloop.tokens.matching import Matching
from figloop.tokens.plan import ImportPlan
from figloop.tokens.resolver import Resolver

_NAMES_IN_NOTE = 12
_ROOM = 6000  # characters for each list in the report


def prepare(context: Context, params: Arguments) -> Step:
    file = read_token_file(params)
    return planned(file, load_design_system(context, origins=True), params)


@collector_paused()
def planned(file: TokenFile, system: DesignSystem, params: Arguments) -> Step:
    stem = Path(params.get("path", "")).name.partition(".")[0] or "Tokens"
    resolver = Resolver(file, system)
    interpret(resolver)
    matching = Matching(resolver, params.get("collection", ""), stem, params.get("mode", ""))
    plan = ImportPlan(matching, params.get("deleteMissing", False))
    problems = [(match.problem, match.token.label[:200]) for match in matching.matches if match.problem]
    faults = [f"{label}: {problem.reason}" for problem, label in problems if problem.is_fault]
    is_dry, skips = params.get("dryRun", False), params.get("skipInvalid", False)
    if faults and not skips:
        raise _refusal(faults)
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
        "notes": _bounded(
            [f"{note}: {some_of(labels, _NAMES_IN_NOTE)}" for note, labels in plan.notes.items()], "token-notes"
        ),
    }
    if is_dry:
        return Step("reportTokenPlan", {"plan": _as_text({"report": report})})
    return Step("writeTokenPlan", {"plan": _as_text({**plan.steps, "report": report, "skipInvalid": skips})})


def _refusal(faults: list[str]) -> ToolError:
    count = "1 token" if len(faults) == 1 else f"{len(faults)} tokens"
    message = f"{count} cannot be imported, so none was. {faults[0]}."
    hint = "Correct the file, or pass skipInvalid: true to import the rest."
    if "has no target" in faults[0]:
        hint += " A target in another file must be imported by an earlier call, or with the folder of both as path."
    return ToolError("BAD_TOKENS", message, hint, tokens=_bounded(faults, "invalid-tokens"))


def _as_text(plan: Arguments) -> str:
    """The plan travels as text, so that a batch does not take a value such as "$0.99" for a reference."""
    return json.dumps(plan, separators=(",", ":"))


def _bounded(lines: list[str], name: str) -> list[str]:
    shown = fitting(lines, _ROOM, lambda line: len(line) + 4)
    if len(shown) < len(lines):
        saved = saved_aside("\n".join(lines), name)
        shown.append(f"{len(lines) - len(shown)} more; all are in {saved.get('wholeText', 'no file')}")
    return shown


def present(_context: Context, _params: Arguments, value: Any, _blobs: list[bytes]) -> Any:
    report = value["report"]
    late = value["skipped"]
    report["skipped"] += _bounded([f"{item['token']}: {item['reason']}" for item in late], "skipped-tokens")
    for item in late:
        for count in item["counts"]:
            report[count] = report.get(count, 1) - 1
    return {name: item for name, item in report.items() if item}
