"""What a rule reports, and the rules there are."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from figloop.design.model import CANVAS_TYPES, Layer
from figloop.design.queries import fill_opacity, visible_paints

SEVERITIES = ("error", "warning", "note")
LEAST_FONT_SIZE = 11  # the smallest in Apple's and Google's guidelines

# In the order in which findings of one severity are listed.
RULES = {
    "clipped-text": "layout",
    "collapsed": "layout",
    "truncated-text": "layout",
    "overflow": "layout",
    "overlap": "layout",
    "contrast": "accessibility",
    "touch-target": "accessibility",
    "tiny-text": "accessibility",
    "missing-font": "system",
    "raw-value": "system",
    "default-name": "system",
}

_LOGO = re.compile(r"(?<![a-z])(logo|logotype|wordmark)(?![a-z])", re.IGNORECASE)
_LARGEST_LOGO = 240  # a larger layer is a section that has a logo in it
_NOT_DESIGN = re.compile(r"redline|annotation|status ?bar", re.IGNORECASE)


class Change(NamedTuple):
    """What figma_edit should set on a layer, in the markup's property names."""

    layer: Layer
    properties: Mapping[str, Any]


class Finding(NamedTuple):
    """Findings with the same rule, severity and message are shown as one."""

    rule: str
    severity: str
    layer: Layer
    message: str
    measured: str = ""  # what differs from layer to layer
    fix: tuple[Change, ...] = ()
    urgency: float = 0  # within its rule


def excerpt(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(layer: Layer) -> str:
    """The layer's name without its id, so that the same fault in repeated frames makes one finding."""
    return f'"{excerpt(layer.name)}"'


def label(layer: Layer) -> str:
    return f"{quoted(layer)} ({layer.id})"


def pixels(value: float) -> str:
    return f"{round(value, 1):g}"


def shows_picture(layer: Layer) -> bool:
    return any(paint.type in ("IMAGE", "VIDEO") for paint in visible_paints(layer.fills))


def is_decoration(layer: Layer) -> bool:
    """Part of a logo, the system's status bar or notes on the design, going by the names of its holders."""
    holders = (one for one in (layer, *layer.ancestors()) if one.parent and one.parent.type not in CANVAS_TYPES)
    return any(
        _NOT_DESIGN.search(one.name) or (_LOGO.search(one.name) and max(one.box[2:]) <= _LARGEST_LOGO)
        for one in holders
        if one.type != "TEXT"
    )


def is_watermark(layer: Layer) -> bool:
    """Huge letters that are all but transparent are decoration."""
    return layer.text is not None and layer.text.font.size >= 48 and fill_opacity(layer) <= 0.15 and not layer.strokes
