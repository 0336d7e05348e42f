"""figma_batch: checks every command, then has the plugin run them as one call."""

from __future__ import annotations

from typing import Any

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.lazy import load
from figloop.core.mistakes import combined
from figloop.core.results import CALLS_FOR_ACTION, IDS_SHOWN, Result, some_of, warnings_first
from figloop.tools.batch.commands import PreparedCommand, at_command, drop_mistaken, prepare_all
from figloop.write.preflight import Preflight

MAX_COMMANDS = 10_000
_PLACING = ("build", "edit", "place_image", "append", "insert", "clone")  # these can leave a layout fault


def batch(context: Context, arguments: Arguments) -> Result:
    stop_on_error = arguments.get("stopOnError", True)
    if not 1 <= len(arguments["commands"]) <= MAX_COMMANDS:
        message = f"A batch takes 1 to {MAX_COMMANDS} commands, not {len(arguments['commands'])}."
        raise ToolError("BAD_ARGUMENT", message, "See figma_help topic commands.")
    preflight = Preflight(context)
    entries = prepare_all(context, arguments["commands"], preflight)
    errors: list[Arguments] = []
    if not stop_on_error:
        errors = drop_mistaken(entries, preflight)
    elif not any(entries):
        raise combined(preflight.mistakes)
    results: list[Any] = [None] * len(entries)
    warnings: list[str] = []
    if any(entries):
        results, failures, warnings = _run(context, entries, stop_on_error, preflight)
        errors = sorted(errors + failures, key=lambda error: int(error["index"]))
    # The first result's warnings are at the top of the reply already.
    warned = [str(index) for index, result in enumerate(results) if index and _calls_for_action(result)]
    if warned:
        warnings.insert(0, f"See the warnings or notes in the results of commands {some_of(warned, 30)}.")
    report: Arguments = {"results": results, **({"warnings": warnings} if warnings else {})}
    if not stop_on_error or errors:
        report.update(errors=errors, executed=sum(result is not None for result in results))
    if not errors:
        return Result(warnings_first(report))
    message = f"{len(errors)} of {len(results)} commands failed, and the work of the others was kept."
    summary = ToolError("BATCH_INCOMPLETE", message, 'Send again only the commands under "errors".')
    return Result(warnings_first({"error": summary.as_json(), **report}), is_error=True)


def _calls_for_action(result: Any) -> bool:
    return isinstance(result, dict) and any(result.get(name) for name in CALLS_FOR_ACTION)


def _for_plugin(entries: list[PreparedCommand | None]) -> tuple[list[Arguments], list[bytes]]:
    """The steps, as BatchStep in plugin/main/ops/batch.js, and the assets of them all."""
    steps: list[Arguments] = []
    assets: list[bytes] = []
    for entry in entries:
        if entry is None:
            steps.append({})
            continue
        share = [len(assets), len(assets) + len(entry.step.assets)]
        assets += entry.step.assets
        step: Arguments = {"command": entry.command.name, "op": entry.step.op, "params": entry.step.params}
        if entry.command.name in _PLACING:
            step["isChecked"] = True
        steps.append({**step, "references": entry.references, "inPlan": entry.in_plan, "assets": share})
    return steps, assets


def _run(
    context: Context, entries: list[PreparedCommand | None], stop_on_error: bool, preflight: Preflight
) -> tuple[list[Any], list[Arguments], list[str]]:
    """Gives the results, the errors, and the layout faults that the whole batch has left."""
    steps, assets = _for_plugin(entries)
    is_checked = any(step.get("isChecked") for step in steps)
    surroundings = {"before": load("figloop.check.warnings:SURROUNDINGS")} if is_checked else {}
    reply = preflight.run(
        "batch",
        {"steps": steps, "stopOnError": stop_on_error, **surroundings},
        access="write" if any(entry and entry.command.writes for entry in entries) else "read",
        assets=assets,
        blobs=sum(entry.step.blobs for entry in entries if entry),
    )
    results, errors = reply.value["results"], reply.value["errors"]
    placed = [result for entry, result in zip(entries, results) if result and entry and entry.command.name in _PLACING]
    for index, entry in enumerate(entries):
        if entry is None or results[index] is None:
            continue
        if entry.step.present:
            results[index] = entry.step.present(results[index])
        if entry.command.present:
            try:
                results[index] = load(entry.command.present)(context, entry.params, results[index], reply.blobs)
            except ToolError as error:  # too late to roll back, as when a file cannot be saved
                results[index] = None
                errors.append(at_command(error, index, entry.command.name).as_json())
    reports = (result for entry, result in zip(entries, results) if entry and entry.command.name == "replace_text")
    reported = {fault["id"] for report in reports if report for fault in report.get("overflows", ())}
    before = reply.value.get("before")
    warnings = load("figloop.check.warnings:layout_warnings")(context, placed, before, reported) if placed else []
    return [_shortened(result) for result in results], errors, warnings


def _shortened(result: Any) -> Any:
    """Cuts long lists of ids, since a selector can match thousands of layers. References have had the whole lists."""
    for name in ("ids", "deleted") if isinstance(result, dict) else ():
        ids = result.get(name)
        if isinstance(ids, list) and len(ids) > IDS_SHOWN:
            result = {**result, name: ids[:IDS_SHOWN], "moreIds": len(ids) - IDS_SHOWN}
    return warnings_first(result) if isinstance(result, dict) else result
