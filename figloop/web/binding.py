"""Binds an imported page to the file's variables and styles, without changing how it looks."""

from __future__ import annotations

import functools
import re
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import replace

from figloop.check.palette import rank_for_role
from figloop.design.appearance import read_effect
from figloop.design.model import Color, Effect, Font, Layer, Paint, Stop, Style, Variable
from figloop.design.rest import CORNER_FIELDS
from figloop.design.typography import segment_font
from figloop.design.variables import DesignSystem
from figloop.web.capture.lengths import lengths_of
from figloop.web.capture.text import with_fonts
from figloop.web.imported import Imported


def bind(imported: Imported, system: DesignSystem) -> None:
    if imported.custom_properties and not system.variables:
        imported.notes.append("To bind the page's custom properties, run import_tokens on its CSS before importing.")
    if not system.variables and not system.styles:
        return
    binder, design = _Binder(system, imported.scheme), imported.design
    for layer in design.walk():
        names = imported.custom_properties.get(layer.id, {})
        binder.bind(layer, names, imported.computed.get(layer.id, ()))
        if names and layer.id in imported.svgs:
            imported.svgs[layer.id] = binder.drawing(imported.svgs[layer.id], names)
    for key, variable in binder.variables.items():
        design.variables[key] = replace(variable, has_namesake=system.reference(variable) != variable.name)
    for key, style in binder.styles.items():
        design.styles[key] = replace(style, has_namesake=system.reference(style) != style.name)
    used = {system.variables[key].collection.id for key in system.with_targets(binder.variables)}
    design.collections.update(system.collections)
    for root in design.roots:
        root.modes = {key: mode for key, mode in binder.modes.items() if key in used}
    if binder.variables or binder.styles:
        imported.notes.append(f"Bound to {len(binder.variables)} variables and {len(binder.styles)} styles.")
    if mismatched := sorted(binder.mismatched):
        imported.notes.append(f"Not bound, since the file's variable has another value: {', '.join(mismatched[:10])}.")
    if mixed := sorted(binder.mixed):
        imported.notes.append(f"Colours mixed from these are plain, and will not follow them: {', '.join(mixed[:10])}.")


class _Binder:
    def __init__(self, system: DesignSystem, scheme: str) -> None:
        self.variables: dict[str, Variable] = {}  # those that were used
        self.styles: dict[str, Style] = {}
        self.mismatched: set[str] = set()
        self.mixed: set[str] = set()
        self.modes = {
            collection.id: mode
            for collection in system.collections.values()
            for mode, name in reversed(collection.modes.items())
            if scheme in name.lower() and scheme not in collection.modes[collection.default_mode].lower()
        }
        self._system = system
        self._values: dict[str, Hashable] = {}
        self._by_value: dict[Hashable, list[Variable]] = {}
        self._by_syntax: dict[str, list[Variable]] = {}
        self._by_name: dict[str, list[Variable]] = {}
        for variable in system.variables.values():
            value = system.resolve(variable, self.modes)
            value = system.flatten(value) if isinstance(value, dict) else value
            if isinstance(value, (Color, int, float, str)) and not isinstance(value, bool):
                plain = self._values[variable.id] = _plain(value)
                self._by_value.setdefault(plain, []).append(variable)
                for name in re.findall(r"--[\w-]+", variable.code_syntax.get("WEB", ""))[:1]:
                    self._by_syntax.setdefault(name, []).append(variable)
                for name in {_name_key(variable.name), _name_key(variable.collection.name + variable.name)}:
                    self._by_name.setdefault(name, []).append(variable)
        self._text_styles: dict[Hashable, list[Style]] = {}
        self._effect_styles: dict[Hashable, list[Style]] = {}
        for style in system.styles:
            if style.type == "TEXT" and not style.fields.get("paragraphIndent"):
                key = _font_key(segment_font(style.fields)), style.fields.get("paragraphSpacing", 0)
                self._text_styles.setdefault(key, []).append(style)
            elif style.type == "EFFECT":
                self._effect_styles.setdefault(_effects_key(map(read_effect, style.fields["effects"])), []).append(
                    style
                )
        self._variable = functools.cache(self._find_variable)

    def bind(self, layer: Layer, names: Mapping[str, str], computed: Container[str]) -> None:
        self.mixed.update(name for field, name in names.items() if field.startswith("mixed ") and self._named(name))
        if text := layer.text:
            layer.text = with_fonts(text, lambda font: self._font(font, text.paragraph_spacing, names))
            layer.fills = layer.fills and layer.text.font.fills
            if layer.text.font.text_style:
                layer.styles = {**layer.styles, "text": layer.text.font.text_style}
            return
        layer.fills = self._stops(self._paints(layer.fills, "fill", names.get("fills")), names)
        layer.strokes = self._stops(self._paints(layer.strokes, "stroke", names.get("strokes")), names)
        if layer.effects and len(styles := self._effect_styles.get(_effects_key(layer.effects), [])) == 1:
            self.styles[styles[0].id] = styles[0]
            layer.styles = {**layer.styles, "effect": styles[0].id}
        else:
            layer.effects = tuple(self._shadow(effect, names) for effect in layer.effects)
        found = {}
        for field, size in lengths_of(layer):
            role = "" if field in computed else "radius" if field in CORNER_FIELDS else "space"
            if size:
                found[field] = self._variable(role, round(size, 2), _name_of_length(names, field, size))
        layer.variables = {field: key for field, key in found.items() if key}

    def drawing(self, svg: str, names: Mapping[str, str]) -> str:
        """The SVG with variables for the colours that have a custom property."""

        def bound(paint: re.Match[str]) -> str:
            key = self._variable("", paint[2], names.get(f"color {paint[2]}"))
            return f'{paint[1]}="${{{key}}}"' if key else paint[0]

        return re.sub(r'\b(fill|stroke|stop-color)="(#[0-9a-f]{6})"', bound, svg)

    def _font(self, font: Font, paragraph_spacing: float, names: Mapping[str, str]) -> Font:
        of_run = next((names.get(f"color {paint.rgba.hex}") for paint in font.fills if paint.type == "SOLID"), None)
        font = font._replace(fills=self._paints(font.fills, "text", of_run or names.get("color")))
        styles = self._text_styles.get((_font_key(font), paragraph_spacing), ())
        if len(styles) == 1:
            self.styles[styles[0].id] = styles[0]
            return font._replace(text_style=styles[0].id)
        name = names.get(f"fontSize {font.size:g}") or _name_of_length(names, "fontSize", font.size)
        found = {
            "fontSize": self._variable("", round(font.size, 2), name),
            "fontFamily": self._variable("", _plain(font.family), names.get("fontFamily")),
        }
        return font._replace(variables={field: key for field, key in found.items() if key})

    def _paints(self, paints: tuple[Paint, ...], role: str, name: str | None) -> tuple[Paint, ...]:
        return tuple(
            paint._replace(variable=self._variable(role, paint.rgba.hex, name)) if paint.type == "SOLID" else paint
            for paint in paints
        )

    def _stops(self, paints: tuple[Paint, ...], names: Mapping[str, str]) -> tuple[Paint, ...]:
        def bound(stop: Stop) -> Stop:
            return stop._replace(variable=self._variable("", stop.color.hex, names.get(f"stop {stop.color.hex}")))

        return tuple(paint._replace(stops=tuple(map(bound, paint.stops))) for paint in paints)

    def _shadow(self, effect: Effect, names: Mapping[str, str]) -> Effect:
        key = self._variable("", effect.color.hex, names.get(f"shadow {effect.color.hex}"))
        return effect._replace(variables={"color": key}) if key else effect

    def _named(self, name: str) -> list[Variable]:
        return [*self._by_syntax.get(name, ()), *self._by_name.get(_name_key(name), ())]

    def _find_variable(self, role: str, value: Hashable, name: str | None) -> str | None:
        """Looks by code syntax, then by name, then among the variables of this value for one that best suits `role`."""
        named = self._named(name) if name else []
        found: list[Variable] = [variable for variable in named if self._values[variable.id] == value][:1]
        if name and named and not found and role != "text":  # a text's runs have colours of their own
            self.mismatched.add(name)
        elif role and not found:
            ranks = [(rank_for_role(variable, role), variable) for variable in self._by_value.get(value, ())]
            best = min((rank for rank, _ in ranks if rank is not None), default=-1)
            found = [variable for rank, variable in ranks if rank == best]
        if len(found) != 1:
            return None
        self.variables[found[0].id] = found[0]
        return found[0].id


def _name_of_length(names: Mapping[str, str], field: str, size: float) -> str | None:
    """None if the layer's length is no longer the custom property's, as when a border has joined its padding."""
    name, pixels = names.get(re.sub("grid.*|counter.*", "itemSpacing", field)), f"{round(size, 2):g}"
    return name if name and names.get(name, pixels) == pixels else None


def _plain(value: Color | float | str) -> Hashable:
    """Words are quoted, so that they cannot pass for a colour."""
    return value.hex if isinstance(value, Color) else repr(value) if isinstance(value, str) else round(value, 2)


def _effects_key(effects: Iterable[Effect]) -> Hashable:
    return tuple(
        (one.type, one.visible, one.radius, one.x, one.y, one.spread, one.color.hex, one.blend_mode, one.shows_behind)
        for one in effects
    )


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _font_key(font: Font) -> Hashable:
    """A line height counts in whole pixels, rounded down as the capture does."""
    height = int(font.line_height_px + 0.02)
    sizes = round(font.size, 1), round(font.letter_spacing, 1)
    return _name_key(font.family), _name_key(font.style), height, *sizes, font.case, font.decoration
