"""Small questions about a layer, for checks, code and comparison."""

from __future__ import annotations

import math
from collections.abc import Sequence

from figloop.design.model import FRAME_TYPES, Color, Layer, Paint

# The types that CSS can draw as a box.
BOXES = FRAME_TYPES | {"GROUP", "SECTION", "PAGE", "DOCUMENT", "SLIDE_GRID", "SLIDE_ROW", "RECTANGLE", "ELLIPSE"}
LARGEST_ICON = 48  # px, without any shape behind it
LARGEST_DRAWING = 256  # px; a larger frame of vectors is layout, unless it is a group
_LONGEST_DASH = 64  # px; a longer straight vector is a divider


def visible_paints(paints: Sequence[Paint]) -> list[Paint]:
    return [paint for paint in paints if paint.visible and paint.opacity > 0]


def is_divider(layer: Layer) -> bool:
    """A plain straight line, which CSS draws as a border."""
    if layer.type not in ("LINE", "VECTOR") or layer.stroke_cap not in ("NONE", "ROUND", "SQUARE"):
        return False
    is_long = max(layer.width, layer.height) > _LONGEST_DASH or "FILL" in (layer.sizing_x, layer.sizing_y)
    return layer.type == "LINE" or (min(layer.width, layer.height) < 0.01 and is_long)


def image_paints(layer: Layer) -> list[Paint]:
    return [paint for paint in visible_paints(layer.fills) if paint.type == "IMAGE"]


def gradient_color(paint: Paint, position: float) -> Color:
    """The colour at a position from 0 to 1 along a gradient, without the paint's own opacity."""
    stops = sorted(paint.stops, key=lambda stop: stop.position)
    for start, end in zip(stops, stops[1:]):
        if start.position < position <= end.position:
            return start.color.mixed(end.color, (position - start.position) / (end.position - start.position))
    return stops[0 if position <= stops[0].position else -1].color


def is_inherited(layer: Layer) -> bool:
    """The layer lies inside an instance, so its place and size are the main component's. Slots are exempt."""
    holders = (outer.type for outer in layer.ancestors() if outer.type in ("INSTANCE", "SLOT"))
    return next(holders, "") == "INSTANCE"


def is_painted(layer: Layer) -> bool:
    return bool(visible_paints(layer.fills + layer.strokes))


def fill_opacity(layer: Layer) -> float:
    """How much the layer's fills hide of what lies behind them."""
    strengths = (
        paint.opacity * min((stop.color.a for stop in paint.stops), default=1)
        for paint in layer.fills
        if paint.visible and paint.blend_mode == "NORMAL"
    )
    return max(strengths, default=0) * layer.opacity


def has_effect(layer: Layer, *types: str) -> bool:
    """Whether the layer has a visible effect of one of these types, or of any type if none is given."""
    return any(effect.visible and (not types or effect.type in types) for effect in layer.effects)


def holds_text(layer: Layer) -> bool:
    return any(inner.text and inner.text.characters.strip() for inner in layer.walk(hidden=False))


def is_shown(layer: Layer) -> bool:
    return layer.visible and layer.opacity > 0


def shown_layers(root: Layer) -> list[Layer]:
    """The visible layers in document order, without masks and the operands of boolean shapes."""
    layers = []
    pending = [root] if all(map(is_shown, root.ancestors())) else []
    while pending:
        layer = pending.pop()
        if is_shown(layer) and not layer.mask:
            layers.append(layer)
            if layer.type != "BOOLEAN_OPERATION":
                pending.extend(reversed(layer.children))
    return layers


def is_arc(layer: Layer) -> bool:
    arc = layer.extra.get("arcData")
    return bool(arc and (arc["innerRadius"] or abs(abs(arc["endingAngle"] - arc["startingAngle"]) - math.tau) > 0.01))


def stroke_outset(layer: Layer) -> float:
    """The share of the stroke's weight that lies outside the layer's box."""
    return {"CENTER": 0.5, "OUTSIDE": 1.0}.get(layer.stroke_align, 0)


def inherited_modes(layer: Layer) -> dict[str, str]:
    """The mode of each collection, as set on the layer or on the nearest ancestor."""
    return {key: mode for outer in reversed([layer, *layer.ancestors()]) for key, mode in outer.modes.items()}
