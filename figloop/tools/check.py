"""figma_check."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from figloop.check.examine import examine
from figloop.check.findings import RULES, label
from figloop.check.report import report
from figloop.check.scope import load_scope
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.results import Result
from figloop.design.snapshot import guessed_size_notes
from figloop.design.variables import DesignSystem, load_design_system

_LAYERS_LISTED = 8
_EXAMPLES = 3


def check(context: Context, arguments: Arguments) -> Result:
    rules = _rules(arguments.get("rules") or RULES)
    scope = load_scope(context, arguments)
    uses_tokens = "snapshot" not in arguments and not rules.isdisjoint(("raw-value", "contrast"))
    outcome = examine(scope, load_design_system(context) if uses_tokens else DesignSystem(), rules)
    entries, left_out = report(outcome.findings, arguments.get("limit", _LAYERS_LISTED))

    answer: dict[str, Any] = {"checked": len(outcome.layers), "findings": entries}
    notes = []
    if left_out:
        answer["leftOut"] = dict(left_out)
        notes.append("For the findings left out, name one rule in `rules`, check a smaller part, or fix these first.")
    if outcome.unmeasured:
        examples = ", ".join(map(label, outcome.unmeasured[:_EXAMPLES]))
        notes.append(
            f"Contrast is unknown for {len(outcome.unmeasured)} text(s) on a picture, a free-form shape or no "
            f"background, or with a blend mode or an outline. Look with figma_export, starting at {examples}."
        )
    if not outcome.layers:
        notes.append("Nothing here is visible, and hidden layers are not checked.")
    if any(layer.omitted for layer in outcome.layers):
        notes.append("This export lacks some of its layers, which were not checked.")
    notes += [f"{note} Their layout was not checked." for note in guessed_size_notes(outcome.layers)]
    if notes:
        answer["notes"] = notes
    return Result(answer)


def _rules(names: Iterable[str]) -> set[str]:
    rules = set()
    for name in names:
        wanted = name.lower().replace("a11y", "accessibility")
        matching = {rule for rule, category in RULES.items() if wanted in (rule, category)}
        if not matching:
            known = [*dict.fromkeys(RULES.values()), *RULES]
            hint = did_you_mean(name, known, f"Use: {', '.join(known)}.")
            raise ToolError("BAD_ARGUMENT", f'There is no rule "{name[:80]}".', hint)
        rules |= matching
    return rules
