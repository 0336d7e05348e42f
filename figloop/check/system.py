"""Departures from the design system: raw values, missing fonts, unnamed layers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from figloop.check.findings import Change, Finding, excerpt, is_inherited, pixels
from figloop.check.palette import Palette, Use, uses
from figloop.design.model import Color, Layer

_DEFAULT_NAME = re.compile(r"(Frame|Group|Section|Component|Rectangle|Ellipse)( \d+)?")
_STYLE_PROPERTY = {"fill": "fill-style", "color": "fill-style", "stroke": "stroke-style", "effects": "effect-style"}
_OVERRIDDEN_AS = {"fill": "fills", "color": "fills", "stroke": "strokes", "effects": "effects"}
_ICON_SIZE = 48


def raw_values(layers: Sequence[Layer], palette: Palette) -> Iterator[Finding]:
    if palette.is_empty:
        return
    for layer in layers:
        for use in uses(layer):
            if use.variable or use.style or not _is_own(layer, use):
                continue
            variable = palette.variable_for(layer, use)
            style = None if variable else palette.style_for(use)
            if variable:
                value = use.value.hex if isinstance(use.value, Color) else pixels(float(str(use.value)))
                message, fix = f"{value} is the value of {variable}.", {use.property: variable}
            elif style:
                message = f'Raw values equal the {use.style_type.lower()} style "{style}".'
                fix = {_STYLE_PROPERTY.get(use.property, "style"): style}
            else:
                continue
            yield Finding("raw-value", "note", layer, message, use.property, (Change(layer, fix),))


def _is_own(layer: Layer, use: Use) -> bool:
    """What an instance inherits is for its main component to put right."""
    return (layer.type != "INSTANCE" and not is_inherited(layer)) or _OVERRIDDEN_AS.get(
        use.property
    ) in layer.overridden


def missing_fonts(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.text and layer.text.missing_font:
            families = sorted({run.font.family for run in layer.text.runs} - {"Inter"}) or [layer.text.font.family]
            # Figma does not say which of several is missing, and the others should stay.
            fix = (Change(layer, {"font": "Inter"}),) if len(families) == 1 else ()
            advice = "Install it, or let the fix put Inter in its place." if fix else "Install it."
            message = f"The font {' or '.join(families)} is missing on this computer. {advice}"
            yield Finding("missing-font", "warning", layer, message, "", fix)


def default_names(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if not _DEFAULT_NAME.fullmatch(layer.name) or layer.type in ("TEXT", "INSTANCE", "PAGE"):
            continue
        # "Section" and "Group" are names that people choose too, and Figma's own match the type.
        if layer.name.split()[0].upper() != layer.type and " " not in layer.name:
            continue
        if is_inherited(layer) or _is_in_drawing(layer):
            continue
        name = _suggested_name(layer)
        fix = (Change(layer, {"name": name}),) if name and not _DEFAULT_NAME.fullmatch(name) else ()
        yield Finding("default-name", "note", layer, "Layers still have Figma's default names.", "", fix)


def _is_in_drawing(layer: Layer) -> bool:
    parent = layer.parent
    if parent is None or parent.type == "PAGE":
        return False
    return max(parent.width, parent.height) <= _ICON_SIZE or (parent.type == "GROUP" and not layer.children)


def _suggested_name(layer: Layer) -> str:
    words = (inner.text.characters.split() for inner in layer.walk(hidden=False) if inner.text)
    title = next(filter(None, words), None)
    if title:
        return excerpt(" ".join(title[:4]))
    if any(paint.type == "IMAGE" for paint in layer.fills):
        return "Image"
    if layer.layout:
        return {"HORIZONTAL": "Row", "VERTICAL": "Column"}.get(layer.layout.mode, "Grid")
    if layer.children:
        return ""
    if min(layer.width, layer.height) <= 2:
        return "Divider"
    is_backmost = layer.parent is not None and layer.index == 0 and layer.width >= layer.parent.width > 0
    return "Background" if is_backmost else ""
