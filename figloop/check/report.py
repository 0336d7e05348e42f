"""Groups and ranks findings, and fits them into one result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from figloop.check.findings import RULES, SEVERITIES, Finding, excerpt
from figloop.core.results import TEXT_BUDGET, compact
from figloop.design.model import Layer
from figloop.markup.seen import hash_seen

_ROOM_FOR_NOTES = 2000
_LAYERS_FIXED = 100  # by one finding's commands
_FINDINGS_A_RULE = 12  # so that one rule cannot crowd out the others


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The most serious first."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.severity, finding.message), []).append(finding)
    order = list(RULES)

    def rank(group: list[Finding]) -> tuple[float, ...]:
        first = group[0]
        return SEVERITIES.index(first.severity), order.index(first.rule), -first.urgency, -len(group)

    return sorted(groups.values(), key=rank)


def report(findings: Iterable[Finding], layers_listed: int) -> tuple[list[dict[str, Any]], Counter[str]]:
    """The entries that fit, and how many were left out for each rule."""
    groups = grouped(findings)
    is_one_rule = len({group[0].rule for group in groups}) == 1
    entries, left_out, seen = [], Counter[str](), Counter[str]()
    room = TEXT_BUDGET - _ROOM_FOR_NOTES
    for group in groups:
        rule = group[0].rule
        seen[rule] += 1
        entry = _fitted(group, layers_listed, room) if is_one_rule or seen[rule] <= _FINDINGS_A_RULE else None
        if entry:
            entries.append(entry)
            room -= len(compact(entry)) + 1
        else:
            left_out[rule] += 1
    return entries, left_out


def _fitted(group: list[Finding], listed: int, room: int) -> dict[str, Any] | None:
    fixed = max(listed, _LAYERS_FIXED)
    while fixed and room > 0:
        entry = _entry(group, min(listed, fixed), fixed)
        if len(compact(entry)) <= room:
            return entry
        fixed = min(fixed, len(group)) // 2
    return None


def _entry(group: list[Finding], listed: int, fixed: int) -> dict[str, Any]:
    first = group[0]
    by_layer: dict[Layer, list[Finding]] = {}
    for finding in group:
        by_layer.setdefault(finding.layer, []).append(finding)
    members = list(by_layer.values())
    entry: dict[str, Any] = {"rule": first.rule, "severity": first.severity, "message": first.message}
    entry["layers"] = [_layer_entry(findings) for findings in members[:listed]]
    if len(members) > listed:
        entry["moreLayers"] = len(members) - listed
    fixable = [findings for findings in members[:fixed] if any(finding.fix for finding in findings)]
    if fixable:
        command = "bind_matching" if first.rule == "raw-value" else "edit"
        entry["fix"] = _commands(command, (finding for findings in fixable for finding in findings))
        if len(fixable) < len(members):
            entry["fixCovers"] = f"{len(fixable)} of {len(members)} layers"
    return entry


def _layer_entry(findings: list[Finding]) -> dict[str, str]:
    layer = findings[0].layer
    entry = {"id": layer.id, "name": excerpt(layer.name)}
    if layer.text and excerpt(layer.text.characters) != entry["name"]:
        entry["text"] = excerpt(layer.text.characters)
    if findings[0].measured:
        entry["measured"] = ", ".join(finding.measured for finding in findings)
    return entry


def _commands(command: str, findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """One command for all the layers that get the same properties."""
    wanted: dict[Layer, dict[str, Any]] = {}
    for finding in findings:
        for layer, properties in finding.fix:
            wanted.setdefault(layer, {}).update(properties)
    alike: dict[str, list[Layer]] = {}
    for layer, properties in wanted.items():
        alike.setdefault(compact(properties), []).append(layer)
    return [{"command": command, "params": _params(command, layers, wanted[layers[0]])} for layers in alike.values()]


def _params(command: str, layers: list[Layer], properties: dict[str, Any]) -> dict[str, Any]:
    ids = list(dict.fromkeys(layer.id for layer in layers))  # Several instances may ask for one main's layer.
    params = {"nodeId": ids, "set": properties}
    if command == "edit":
        return {**params, "seen": hash_seen(layers, properties)}
    # bind_matching compares the values itself. A layer inside may have the same value for another use.
    return {**params, "deep": False} if any(layer.children for layer in layers) else params
