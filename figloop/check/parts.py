"""The parts of a layer's look that a variable can supply one by one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from figloop.check.palette import LayerValue, rounded_color
from figloop.design.model import Layer, Paint

_CORNER_FIELDS = ("topLeftRadius", "topRightRadius", "bottomRightRadius", "bottomLeftRadius")


def parts_of(layer: Layer) -> Iterator[LayerValue]:
    """Each paint, gradient stop, shadow's colour and corner, with the style that it belongs to, if any."""
    if layer.type == "TEXT" and layer.text:
        for run in layer.text.runs:
            yield from _colors("color", "text", run.font.fills, run.font.fill_style)
    elif layer.type not in ("PAGE", "SECTION"):
        is_glyph = layer.type in ("VECTOR", "BOOLEAN_OPERATION")
        yield from _colors("fill", "icon" if is_glyph else "fill", layer.fills, layer.styles.get("fill"))
        if layer.type != "COMPONENT_SET":  # its dashed outline is Figma's
            yield from _colors("stroke", "stroke", layer.strokes, layer.styles.get("stroke"))
    for effect in layer.effects:
        if effect.visible and effect.type.endswith("SHADOW"):
            color, variable = rounded_color(effect.color), effect.variables.get("color")
            yield LayerValue("effects", "shadow", color, variable, style=layer.styles.get("effect"))
    for field, radius in zip(_CORNER_FIELDS, layer.radii):
        if radius:
            yield LayerValue("radius", "radius", round(radius, 2), layer.variables.get(field))


def _colors(name: str, role: str, paints: Iterable[Paint], style: str | None) -> Iterator[LayerValue]:
    for paint in paints:
        if paint.visible and paint.type == "SOLID":
            color = rounded_color(paint.rgba)
            yield LayerValue(name, role, color, paint.variable, style=style)
        elif paint.visible:
            yield from (
                LayerValue(name, role, rounded_color(stop.color), stop.variable, style=style) for stop in paint.stops
            )
