"""Tells the layout faults that a write caused from those that were there before."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from figloop.check.findings import Finding
from figloop.check.layout import layout_findings
from figloop.check.stretch import unstretched
from figloop.design.model import NOTHING, Design, Layer
from figloop.design.queries import shown_layers

_QUOTED_NAME = re.compile(r'"[^"]*"')


def layout_faults(design: Design, layers: list[Layer] | None = None) -> list[Finding]:
    """By default, of all the layers that show."""
    if layers is None:
        layers = [layer for root in design.roots for layer in shown_layers(root)]
    return [*layout_findings(layers), *unstretched(design, layers)]


def new_faults(faults: Iterable[Finding], old: Iterable[Finding], copies: Mapping[str, str] = NOTHING) -> list[Finding]:
    """If the old faults were found in an original, `copies` gives the id that each of its layers has in the copy."""
    known = {_identity(fault, copies.get(fault.layer.id, fault.layer.id)) for fault in old}
    return [fault for fault in faults if _identity(fault, fault.layer.id) not in known]


def _identity(fault: Finding, layer_id: str) -> tuple[str, str, str]:
    """A fault that has grown or shrunk is another one. One in a renamed frame is not."""
    return layer_id, _QUOTED_NAME.sub("", fault.message), fault.measured
