"""Runs the step of a build or an edit, and reports what it did."""

from __future__ import annotations

from typing import Any

from figloop.core.arguments import picked
from figloop.core.context import Arguments, Context, Step
from figloop.core.results import IDS_SHOWN, Result, capped, compact, some_of, warnings_first
from figloop.markup.values import Values
from figloop.write.preflight import Preflight

_NAMES_BUDGET = 6000  # characters
_WARNINGS_SHOWN = 20
_PICTURES = 4
_OUTCOMES = ("changed", "added", "moved", "deleted")  # of an edit by markup


def apply(context: Context, arguments: Arguments, step: Step, preflight: Preflight) -> Result:
    from figloop.check.warnings import SURROUNDINGS, layout_warnings

    is_edit = step.op == "edit" or "edited" in step.params
    params = {**step.params, "before": SURROUNDINGS} if is_edit else step.params
    value = preflight.run(step.op, params, assets=step.assets).value
    value = step.present(value) if step.present else value
    result = Result(_report(value, layout_warnings(context, [value], value.get("before"))))
    if arguments.get("returnImage"):
        from figloop.core.pictures import add_pictures

        add_pictures(context, result, value["ids"][:_PICTURES])
        if len(value["ids"]) > _PICTURES:
            result.add(f"These are the first {_PICTURES} layers; figma_export shows others.")
    return result


def present(_context: Context, _params: Arguments, value: Values, _blobs: list[bytes]) -> Values:
    return _report(value, [])


def _report(value: Values, layout: list[str]) -> Values:
    ids = value["ids"]
    report: Values = {"id": ids[0]}
    report.update(capped("ids", ids, IDS_SHOWN) if len(ids) > 1 else {})
    report.update(_names(value.get("names", {})))
    if "changed" in value:
        for key in _OUTCOMES:
            report.update(capped(key, value[key], IDS_SHOWN) if value[key] or key == "changed" else {})
    report.update(picked(value, "rev", "revs"))
    warnings = value["warnings"] + _missing(value["missing"])
    shown = [warning[:400] for warning in warnings[:_WARNINGS_SHOWN]]
    if len(warnings) > len(shown):
        shown.append(f"And {len(warnings) - len(shown)} more warnings; read the layers to see how they turned out.")
    if shown or layout:
        report["warnings"] = shown + layout
    return warnings_first(report)


def _names(names: dict[str, Any]) -> Values:
    shown: dict[str, Any] = {}
    room = _NAMES_BUDGET
    for name, ids in names.items():
        if (size := len(compact([name, ids]))) <= room:
            shown[name], room = ids, room - size
    left_out = len(names) - len(shown)
    return {
        **({"names": shown} if shown else {}),
        **({"moreNames": f"{left_out} names are not listed; figma_find gives their ids."} if left_out else {}),
    }


def _missing(names: list[str]) -> list[str]:
    if not names:
        return []
    return [f"This file lacks these variables or styles, so their plain values were used: {some_of(names)}."]
