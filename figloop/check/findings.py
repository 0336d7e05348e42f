"""What a rule reports, and the rules there are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from figloop.design.model import Layer

SEVERITIES = ("error", "warning", "note")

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
    """Its name alone, so that the same fault in repeated frames makes one finding."""
    return f'"{excerpt(layer.name)}"'


def label(layer: Layer) -> str:
    return f"{quoted(layer)} ({layer.id})"


def pixels(value: float) -> str:
    return f"{round(value, 1):g}"


def is_inherited(layer: Layer) -> bool:
    """It lies inside an instance, so its place and size are the main component's. A slot's content is its own."""
    holders = (outer.type for outer in layer.ancestors() if outer.type in ("INSTANCE", "SLOT"))
    return next(holders, "") == "INSTANCE"


def is_painted(layer: Layer) -> bool:
    return any(paint.visible and paint.opacity for paint in layer.fills + layer.strokes)


def fill_opacity(layer: Layer) -> float:
    """How much its fills hide of what lies behind them."""
    strengths = (
        paint.opacity * min((stop.color.a for stop in paint.stops), default=1)
        for paint in layer.fills
        if paint.visible and paint.blend_mode == "NORMAL"
    )
    return max(strengths, default=0) * layer.opacity


def is_watermark(layer: Layer) -> bool:
    """Huge letters that are all but transparent are decoration."""
    return layer.text is not None and layer.text.font.size >= 48 and fill_opacity(layer) <= 0.15 and not layer.strokes


def has_effect(layer: Layer, *types: str) -> bool:
    return any(effect.visible and effect.type in types for effect in layer.effects)


def holds_text(layer: Layer) -> bool:
    return any(inner.text and inner.text.characters.strip() for inner in layer.walk(hidden=False))


def is_shown(layer: Layer) -> bool:
    return layer.visible and layer.opacity > 0


def shown_layers(root: Layer) -> list[Layer]:
    """In document order, without masks and the operands of boolean shapes, which are not drawn as such."""
    layers = []
    pending = [root] if all(map(is_shown, root.ancestors())) else []
    while pending:
        layer = pending.pop()
        if is_shown(layer) and not layer.mask:
            layers.append(layer)
            if layer.type != "BOOLEAN_OPERATION":
                pending.extend(reversed(layer.children))
    return layers
