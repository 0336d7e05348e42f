"""Works a rule out in advance for every layer that a write may meet.

A selector, a batch reference or a script finds its layer only as the write runs. So a rule that depends on the layer
is called here with each possible answer to its facts, and plugin/main/set/choices.js picks the outcome that applies.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from figloop.markup.properties.gaps import GAPS, gap_fields
from figloop.markup.values import Values

_LAYOUTS = ("NONE", "HORIZONTAL", "VERTICAL", "GRID")
# The answers that LAYER_FACTS in the plugin can give. Any other answer leaves the properties as they are.
_ANSWERS: dict[str, tuple[Any, ...]] = {
    "type": ("TEXT",),
    "layout": _LAYOUTS,
    "wraps": (False, True),
    "ignoresGap": (True,),
    "parentLayout": _LAYOUTS,
    "columnAlign": ("MIN", "CENTER", "MAX", "BASELINE"),
    "strokedSides": tuple(map("".join, itertools.product("01", repeat=4))),
}


def choice(rule: Callable[..., Values], *facts: str) -> Values | None:
    """`rule` takes an answer to each fact, and returns effects such as `set`, `drop` or `error`, or {} for none."""
    cases: dict[str, Values] = {}
    for answers in itertools.product(*(_ANSWERS[fact] for fact in facts)):
        if outcome := {name: member for name, member in rule(*answers).items() if member}:
            cases.setdefault(repr(outcome), {"when": [], **outcome})["when"].append(answers)
    return {"facts": facts, "cases": list(cases.values())} if cases else None


def props_diff(before: Values, after: Values) -> Values:
    """The effects that turn the properties `before` into those `after`."""
    changed = {field: value for field, value in after.items() if field not in before or before[field] != value}
    return {"set": changed, "drop": [field for field in before if field not in after]}


def with_choices(props: Values, *choices: Values | None) -> Values:
    """A copy of `props` that also has these choices; `props` itself if there are none."""
    return {**props, "choices": [*props.get("choices", ()), *filter(None, choices)]} if any(choices) else props


def with_grid_gaps(props: Values) -> Values:
    """Markup that gives a gap and no layout may stand for a grid, whose gaps have other fields."""
    gaps = {} if "layoutMode" in props else {field: props[field] for field in GAPS if field in props}
    if not gaps:
        return props
    in_grid = props_diff(gaps, gap_fields(gaps, {}, "GRID"))
    return with_choices(props, choice(lambda layout: in_grid if layout == "GRID" else {}, "layout"))
