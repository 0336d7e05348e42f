"""Runs the chosen rules over a scope."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from figloop.check.accessibility import small_targets, tiny_texts
from figloop.check.backdrop import Backdrops
from figloop.check.contrast import contrast_findings
from figloop.check.findings import RULES, Finding
from figloop.check.icons import faint_icons
from figloop.check.layout import layout_findings
from figloop.check.naming import default_names
from figloop.check.palette import Palette
from figloop.check.reconcile import reconciled
from figloop.check.scope import Scope
from figloop.check.stretch import unstretched
from figloop.check.system import missing_fonts, raw_values
from figloop.design.model import Layer
from figloop.design.queries import shown_layers
from figloop.design.variables import DesignSystem


class Outcome(NamedTuple):
    layers: list[Layer]
    findings: list[Finding]
    unmeasured: list[Layer]  # texts whose contrast cannot be told


def examine(scope: Scope, system: DesignSystem, rules: Collection[str] = tuple(RULES)) -> Outcome:
    design = scope.design
    layers = list(dict.fromkeys(layer for target in scope.targets for layer in shown_layers(target)))
    guessed = {inner for layer in layers if layer.is_size_guessed for inner in layer.walk()}
    sized = [layer for layer in layers if layer not in guessed]
    palette = Palette(design, system)
    backdrops = Backdrops(design)
    unmeasured: list[Layer] = []
    checks: dict[str, Callable[[], Iterable[Finding]]] = {
        "layout": lambda: itertools.chain(layout_findings(sized), unstretched(design, sized)),
        "contrast": lambda: itertools.chain(
            contrast_findings(design, layers, palette, backdrops, unmeasured),
            faint_icons(design, layers, palette, backdrops),
        ),
        "touch-target": lambda: small_targets(design, sized, backdrops),
        "tiny-text": lambda: tiny_texts(layers, backdrops),
        "missing-font": lambda: missing_fonts(layers),
        "raw-value": lambda: raw_values(design, layers, palette),
        "default-name": lambda: default_names(layers),
    }
    wanted = {rule if rule in checks else RULES[rule] for rule in rules}
    found = [finding for name, run in checks.items() if name in wanted for finding in run() if finding.rule in rules]
    return Outcome(layers, reconciled(found), unmeasured)
