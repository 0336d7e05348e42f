"""Makes the findings of separate rules agree, so that all their fixes can run as one batch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from figloop.check.findings import Change, Finding
from figloop.design.model import Layer
from figloop.markup.properties.table import PROPERTIES

_NEEDS_NO_FONT = ("font", "color", "fill-style", "x", "y")


def reconciled(findings: list[Finding]) -> list[Finding]:
    return _with_largest_sizes(
        [finding if _can_apply(finding) else finding._replace(fix=()) for finding in _without_inherited(findings)]
    )


def _without_inherited(findings: list[Finding]) -> list[Finding]:
    """A fault that instances have from a main component is reported there alone, so that no fix makes overrides."""
    faults: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for finding in findings:
        faults.setdefault((finding.layer.id, finding.rule), set()).add((finding.message, finding.measured))

    def is_repeat(finding: Finding) -> bool:
        # I1:2;3:4;5:6 mirrors I3:4;5:6, which mirrors 5:6.
        parts = finding.layer.id.split(";")[1:]
        sources = [f"I{';'.join(parts[at:])}" for at in range(len(parts) - 1)] + parts[-1:]
        nearest = next((faults[key, finding.rule] for key in sources if (key, finding.rule) in faults), ())
        return not finding.layer.overridden and (finding.message, finding.measured) in nearest

    return [finding for finding in findings if not is_repeat(finding)]


def _can_apply(finding: Finding) -> bool:
    """One property that a layer refuses would fail the whole batch of fixes."""
    return all(
        layer.type in PROPERTIES[name].types
        and (name in _NEEDS_NO_FONT or not (layer.text and layer.text.missing_font))
        for layer, properties in finding.fix
        for name in properties
    )


def _with_largest_sizes(findings: list[Finding]) -> list[Finding]:
    """Where several fixes enlarge one frame, the last must not shrink it again."""
    largest: dict[tuple[Layer, str], float] = {}
    for layer, properties in (change for finding in findings for change in finding.fix):
        for name in ("width", "height"):
            if isinstance(properties.get(name), (int, float)):
                largest[layer, name] = max(properties[name], largest.get((layer, name), 0))

    def enlarged(layer: Layer, properties: Mapping[str, Any]) -> Change:
        numbers = (
            name for name, value in properties.items() if (layer, name) in largest and not isinstance(value, str)
        )
        return Change(layer, {**properties, **{name: largest[layer, name] for name in numbers}})

    return [finding._replace(fix=tuple(enlarged(*change) for change in finding.fix)) for finding in findings]
