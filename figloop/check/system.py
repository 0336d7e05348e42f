"""Departures from the design system: raw values and missing fonts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from figloop.check.findings import Change, Finding, excerpt, pixels
from figloop.check.palette import LayerValue, Palette, uses
from figloop.check.parts import parts_of
from figloop.design.model import BLACK, WHITE, Color, Design, Layer
from figloop.design.queries import is_inherited

_STYLE_PROPERTY = {"fill": "fill-style", "color": "fill-style", "stroke": "stroke-style", "effects": "effect-style"}
# By the first word of a property: how the fields that override it begin.
_OVERRIDDEN_AS = {
    "fill": ("fills",),
    "color": ("fills", "styledTextSegments", "characterStyleOverrides", "styleOverrideTable"),
    "stroke": ("strokes",),
    "effects": ("effects",),
    "gap": ("itemSpacing",),
    "padding": ("padding",),
    "radius": ("cornerRadius", "rectangleCornerRadii", "topLeft", "topRight", "bottomLeft", "bottomRight"),
    "style": ("font", "lineHeight", "letterSpacing", "textStyleId"),
}


def raw_values(design: Design, layers: Sequence[Layer], palette: Palette) -> Iterator[Finding]:
    if palette.is_empty:
        return
    checked = {layer.id for layer in layers}
    for layer in layers:
        for use in dict.fromkeys(_unbound(layer, palette)):
            variable = palette.variable_for(layer, use)
            style = None if variable else palette.style_for(use)
            tinted = None if variable or style else _tinted_variable(layer, use, palette)
            measured = use.property
            if variable:
                value = use.value.hex if isinstance(use.value, Color) else pixels(float(str(use.value)))
                message, fix = f"{value} is the value of {variable}.", {use.property.partition("-")[0]: variable}
            elif style:
                message = f'Raw values equal the {use.style_type.lower()} style "{style}".'
                fix = {_STYLE_PROPERTY.get(use.property, "style"): style}
            elif tinted and isinstance(use.value, Color):
                message, fix, measured = _tint_advice(tinted), {}, f"{use.property} at {use.value.a:g}"
            else:
                continue
            instance = _inherits_through(layer, use)
            if instance is None:
                # Figma recolours part of a text only once its fonts are loaded.
                text = layer.text
                lacks_font = text and text.missing_font and any(run.font.fills != text.font.fills for run in text.runs)
                changes = () if not fix or (lacks_font and use.property == "color") else (Change(layer, fix),)
                yield Finding("raw-value", "note", layer, message, measured, changes)
            elif instance.component not in checked:
                # No fix, since binding the value here would make an override in every instance.
                measured += f" equals {variable or style or tinted}"
                yield Finding("raw-value", "note", layer, _inherited_from(design, instance), measured, (), -1)


def _tinted_variable(layer: Layer, use: LayerValue, palette: Palette) -> str | None:
    """The variable of whose colour the value is a translucent copy."""
    opaque = use.value._replace(a=1) if isinstance(use.value, Color) else None
    # Shadows and veils are black or white whatever the brand is.
    return None if opaque in (None, BLACK, WHITE) else palette.variable_for(layer, use._replace(value=opaque))


def _tint_advice(variable: str) -> str:
    """A variable brings its own opacity, so a translucent copy can be bound only to a token of its own."""
    path = variable.strip("${}").rpartition("::")[2].replace("/", ".")
    return (
        f"Translucent copies of {variable} will not follow it. "
        f"Import a token for each opacity, such as rgba({{{path}}}, 0.1), and check again for the fixes."
    )


def _unbound(layer: Layer, palette: Palette) -> Iterator[LayerValue]:
    """The whole values that a token matches, and the parts of the others."""
    matched = set()
    for use in uses(layer):
        if not (use.variable or use.style) and (palette.variable_for(layer, use) or palette.style_for(use)):
            matched.add(use.property)
            yield use
    yield from (part for part in parts_of(layer) if not (part.variable or part.style or part.property in matched))


def _inherits_through(layer: Layer, use: LayerValue) -> Layer | None:
    """The instance whose main component supplies the value, unless the value is the layer's own."""
    fields = _OVERRIDDEN_AS[use.property.partition("-")[0]]
    if (layer.type != "INSTANCE" and not is_inherited(layer)) or any(
        one.startswith(fields) for one in layer.overridden
    ):
        return None
    return next(outer for outer in (layer, *layer.ancestors()) if outer.type == "INSTANCE")


def _inherited_from(design: Design, instance: Layer) -> str:
    main = design.components.get(instance.component or "")
    name = f'"{excerpt(main.family if main else instance.name)}"'
    if main and main.remote:
        return f"Raw values come from the main component {name}. Bind them in its library's file."
    known_id = f" ({instance.component})" if instance.component else ""
    return f"Raw values come from the main component {name}{known_id}. Check that for the fixes."


def missing_fonts(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.text and layer.text.missing_font:
            families = sorted({run.font.family for run in layer.text.runs} - {"Inter"}) or [layer.text.font.family]
            # Figma does not say which of several is missing, and the others should stay.
            fix = (Change(layer, {"font": "Inter"}),) if len(families) == 1 else ()
            advice = (
                "Install it, or let the fix put Inter in its place, which may take more room." if fix else "Install it."
            )
            message = f"The font {' or '.join(families)} is missing on this computer. {advice}"
            yield Finding("missing-font", "warning", layer, message, "", fix)
