"""The variables and styles that a raw value could have been, and which of them suits a given use."""

from __future__ import annotations

import functools
import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from figloop.design.appearance import read_effect, read_paints
from figloop.design.model import CANVAS_TYPES, Color, Design, Effect, Font, Layer, Layout, Paint, Style, Variable
from figloop.design.queries import inherited_modes, visible_paints
from figloop.design.rest import PADDING_FIELDS
from figloop.design.typography import segment_font
from figloop.design.variables import DesignSystem
from figloop.markup.values import variable_reference

# For each use: the scopes that allow it, and the words by which a name declares it.
_ROLES = {
    "fill": (("ALL_FILLS", "FRAME_FILL", "SHAPE_FILL"), "background|bg|surface|fill"),
    "text": (("ALL_FILLS", "TEXT_FILL"), "text|foreground|fg|label|content|on"),
    "stroke": (("STROKE_COLOR",), "border|stroke|outline|divider"),
    "icon": (("ALL_FILLS", "SHAPE_FILL"), "icon"),
    "shadow": (("EFFECT_COLOR",), "shadow|elevation"),
    "space": (("GAP",), "space|spacing|gap|padding|inset|margin|gutter"),
    "radius": (("CORNER_RADIUS",), "radius|radii|corner|corners|rounded"),
}
_NAMED_FOR = {role: re.compile(rf"(?<![a-z])({words})(?![a-z])") for role, (_, words) in _ROLES.items()}
_COLOR_ROLES = ("fill", "text", "stroke", "icon", "shadow")
_GLYPHS = ("VECTOR", "BOOLEAN_OPERATION")
LARGEST_BACKED_ICON = 56  # px, with the shape behind it

Modes = tuple[tuple[str, str], ...]


class TokenValue(NamedTuple):
    """A variable with its value in one set of modes."""

    rank: int  # 0 if the variable is meant for this use, 1 if it is for any
    name: str
    reference: str  # as figma_edit takes it
    value: Any


class LayerValue(NamedTuple):
    """A value on a layer, and what it is bound to, if anything."""

    property: str
    role: str  # of a variable that could supply it; empty if none can
    value: Hashable
    variable: str | None = None
    style_type: str = ""
    style_key: Hashable = None
    style: str | None = None


class Palette:
    """Draws on the file's own variables and styles, and on those that the design uses, which may be a library's."""

    def __init__(self, design: Design, system: DesignSystem) -> None:
        self._design = design
        self._system = system
        self.tokens = functools.cache(self._list_tokens)
        self._by_value = functools.cache(self._index_tokens)
        self._borrowed = functools.cache(self._index_borrowed)
        self._ranked = functools.cache(self._rank_variables)

    def variable_for(self, layer: Layer, use: LayerValue) -> str | None:
        if not use.role:
            return None
        # A large vector may be an icon still, or a piece of the background, such as a slanted edge.
        is_large_vector = use.role == "icon" and max(layer.width, layer.height) > LARGEST_BACKED_ICON
        roles = ("icon", "fill") if is_large_vector else (use.role,)
        modes = modes_of(layer)
        found = next(filter(None, (self._by_value(role, modes).get(use.value) for role in roles)), None)
        if not found and use.role in ("icon", "stroke") and _is_plain_icon(layer):
            return self._borrowed(use.role, ("text", "icon"), modes).get(use.value)
        if not found and use.role == "stroke":
            return self._borrowed(use.role, ("fill",), modes).get(use.value)
        return found

    def style_for(self, use: LayerValue) -> str | None:
        return self._styles.get((use.style_type, use.style_key))

    @functools.cached_property
    def is_empty(self) -> bool:
        return not (self._system.variables or self._styles or self._design.variables)

    @functools.cached_property
    def _bound_uses(self) -> list[tuple[Layer, LayerValue]]:
        if not self._design.variables and not self._design.styles:
            return []
        return [(layer, use) for layer in self._design.walk() for use in uses(layer) if use.variable or use.style]

    @functools.cached_property
    def _styles(self) -> dict[tuple[str, Hashable], str]:
        styles = {}
        for layer, use in self._bound_uses:
            used = self._design.styles.get(use.style or "")
            if used and not (use.style_type == "TEXT" and layer.text and layer.text.font.overrides_style):
                styles[use.style_type, use.style_key] = f"{used.name}#{used.key}" if used.has_namesake else used.name
        for style in reversed(self._system.styles):
            if style.type != "GRID":
                styles[style.type, _style_key(style)] = self._system.reference(style)
        return styles

    def _rank_variables(self, role: str) -> list[tuple[int, Variable]]:
        kind = "COLOR" if role in _COLOR_ROLES else "FLOAT"
        ranked = (
            (rank_for_role(variable, role), variable)
            for variable in self._system.variables.values()
            if variable.type == kind
        )
        return [(rank, variable) for rank, variable in ranked if rank is not None]

    def _list_tokens(self, role: str, modes: Modes) -> tuple[TokenValue, ...]:
        tokens = []
        for rank, variable in self._ranked(role):
            value = self._system.resolve(variable, dict(modes))
            if isinstance(value, (Color, int, float)):
                plain = rounded_color(value) if isinstance(value, Color) else round(value, 2)
                tokens.append(
                    TokenValue(rank, variable.name, variable_reference(self._system.reference(variable)), plain)
                )
        for layer, use in self._bound_uses:
            used = self._design.variables.get(use.variable or "")
            if used and used.id not in self._system.variables and use.role == role and modes_of(layer) == modes:
                reference = variable_reference(f"{used.name}#{used.id}" if used.has_namesake else used.name)
                tokens.append(TokenValue(0, used.name, reference, use.value))
        return tuple(dict.fromkeys(tokens))

    def _index_tokens(self, role: str, modes: Modes) -> dict[Hashable, str]:
        best_last = sorted(self.tokens(role, modes), key=lambda token: token.rank)[::-1]
        return {token.value: token.reference for token in best_last}

    def _index_borrowed(self, role: str, lenders: tuple[str, ...], modes: Modes) -> dict[Hashable, str]:
        """Icons commonly share the colour of text, and borders that of a surface. Scopes still decide."""
        allowed = {variable.name for variable in self._system.variables.values() if _is_in_scope(variable, role)}
        tokens = (token for lender in lenders for token in self.tokens(lender, modes))
        return {token.value: token.reference for token in tokens if token.name in allowed}


def _is_plain_icon(layer: Layer) -> bool:
    """A small vector that is no part of a drawing in several colours, such as a flag."""
    if layer.type not in _GLYPHS or max(layer.width, layer.height) > LARGEST_BACKED_ICON:
        return False
    parent = layer.parent
    is_part = parent and not parent.layout and parent.type not in CANVAS_TYPES
    parts = [part for part in parent.visible_children if part.type in _GLYPHS] if parent and is_part else []
    return len({paint.color for part in parts for paint in visible_paints(part.strokes or part.fills)}) <= 1


def _is_in_scope(variable: Variable, role: str) -> bool:
    return not {"ALL_SCOPES", *_ROLES[role][0]}.isdisjoint(variable.scopes)


def rank_for_role(variable: Variable, role: str) -> int | None:
    """None if the variable is meant for another role. 8 px could be anything, so a number must say what it is for."""
    is_unscoped = "ALL_SCOPES" in variable.scopes
    if not _is_in_scope(variable, role):
        return None
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", variable.name).lower()
    if role not in _COLOR_ROLES:
        return (
            0 if _NAMED_FOR[role].search(f"{variable.collection.name.lower()} {name}") else None if is_unscoped else 1
        )
    # The first word decides: text/on-surface is for text.
    named = min(
        ((found.start(), other) for other in _COLOR_ROLES if (found := _NAMED_FOR[other].search(name))), default=None
    )
    return 1 if named is None else 0 if named[1] == role else None


def modes_of(layer: Layer) -> Modes:
    return tuple(sorted(inherited_modes(layer).items()))


def uses(layer: Layer) -> Iterator[LayerValue]:
    """Each value of a layer that a variable or a style could supply."""
    if layer.type == "TEXT" and layer.text:
        fonts = [run.font for run in layer.text.runs]
        if len({_font_key(font) for font in fonts}) == 1:
            key = (*_font_key(fonts[0]), layer.text.paragraph_spacing)
            variable = next(iter(fonts[0].variables.values()), None)
            yield LayerValue("style", "", None, variable, "TEXT", key, fonts[0].text_style)
        if fonts and all(font.fills == fonts[0].fills for font in fonts):
            yield from _paint_use("color", "text", fonts[0].fills, fonts[0].fill_style)
    elif layer.type not in CANVAS_TYPES:
        is_glyph = layer.type in _GLYPHS
        yield from _paint_use("fill", "icon" if is_glyph else "fill", layer.fills, layer.styles.get("fill"))
        if layer.type != "COMPONENT_SET":  # its dashed outline is Figma's
            yield from _paint_use("stroke", "stroke", layer.strokes, layer.styles.get("stroke"))
    if layer.effects:
        variable = next((bound for effect in layer.effects for bound in effect.variables.values()), None)
        yield LayerValue(
            "effects", "", None, variable, "EFFECT", _effects_key(layer.effects), layer.styles.get("effect")
        )
    if len(set(layer.radii)) == 1 and layer.radii.top_left:
        yield LayerValue("radius", "radius", round(layer.radii.top_left, 2), layer.variables.get("topLeftRadius"))
    if layer.layout:
        yield from _spacing_uses(layer, layer.layout)


def _spacing_uses(layer: Layer, layout: Layout) -> Iterator[LayerValue]:
    # One gap stands for both directions of a grid or a wrapping row.
    is_one_gap = not (layout.wraps or layout.mode == "GRID") or layout.gap == layout.cross_gap
    if layout.gap and is_one_gap and not layout.is_spread:
        bound = layer.variables.get("gridColumnGap" if layout.mode == "GRID" else "itemSpacing")
        yield LayerValue("gap", "space", round(layout.gap, 2), bound)
    sides = [(round(size, 2), layer.variables.get(field)) for field, size in zip(PADDING_FIELDS, layout.padding)]
    names = ["padding"] if len(set(sides)) == 1 else [f"padding-{side}" for side in layout.padding._fields]
    yield from (LayerValue(name, "space", size, bound) for name, (size, bound) in zip(names, sides) if size)


def _paint_use(name: str, role: str, paints: tuple[Paint, ...], style: str | None) -> Iterator[LayerValue]:
    if any(paint.visible for paint in paints):
        top = paints[-1]
        is_plain = len(paints) == 1 and top.type == "SOLID" and top.blend_mode == "NORMAL"
        variable = next((paint.variable for paint in paints if paint.variable), None)
        color = rounded_color(top.rgba)
        yield LayerValue(
            name, role if is_plain else "", color if is_plain else None, variable, "PAINT", _paints_key(paints), style
        )


def rounded_color(color: Color) -> Color:
    return Color(round(color.r * 255) / 255, round(color.g * 255) / 255, round(color.b * 255) / 255, round(color.a, 2))


def _paints_key(paints: tuple[Paint, ...]) -> Hashable:
    return tuple(
        (
            (paint.type, paint.visible, paint.blend_mode, paint.image, paint.scale_mode, repr(paint.raw)),
            rounded_color(paint.rgba),
            tuple((round(stop.position, 2), rounded_color(stop.color)) for stop in paint.stops),
            tuple((round(x, 2), round(y, 2)) for x, y in paint.handles[:2]),
        )
        for paint in paints
    )


def _effects_key(effects: tuple[Effect, ...]) -> Hashable:
    return tuple(
        (one.type, one.visible, one.radius, one.x, one.y, one.spread, rounded_color(one.color), repr(one.raw))
        for one in effects
    )


def _font_key(font: Font) -> tuple[Hashable, ...]:
    sizes = (round(size, 2) for size in (font.size, font.line_height, font.letter_spacing))
    return font.family, font.style, font.line_height_unit, font.case, font.decoration, *sizes


def _style_key(style: Style) -> Hashable:
    fields = style.fields
    if style.type == "PAINT":
        return _paints_key(read_paints(fields["paints"]))
    if style.type == "EFFECT":
        return _effects_key(tuple(map(read_effect, fields["effects"])))
    return *_font_key(segment_font(fields)), fields.get("paragraphSpacing", 0)
