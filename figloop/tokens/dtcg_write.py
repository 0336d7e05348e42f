"""Writes variables and styles in the format of the Design Tokens Community Group."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from figloop.css.names import UniqueNames
from figloop.css.numbers import PX_PER_REM
from figloop.design.appearance import bound_variables, read_effect, read_paints
from figloop.design.model import Alias, Color, Style, Value, Variable
from figloop.design.typography import style_weight, weight_named
from figloop.design.variables import DesignSystem, Json, by_collection, read_value
from figloop.tokens.dtcg_names import EXTENSION, ROOT, checksum, escape_name, escape_text, split_at_braces
from figloop.tokens.styles import spelling, style_attributes
from figloop.tokens.units import (
    REM,
    alias_chain,
    css_unit,
    is_font_family,
    is_font_weight,
    is_opacity,
    plain_number,
    stated_unit,
    weight_in,
)

Path = tuple[str, ...]
_KIND_OF_UNIT = {"px": "dimension", "ms": "duration"}


def write_dtcg(system: DesignSystem, legacy: bool = False) -> Json:
    """`legacy` writes colours and dimensions as strings, as before version 2025.10."""
    return _DtcgWriter(system, legacy).document()


def _paths(group: str, items: Sequence[Variable] | Sequence[Style]) -> dict[str, Path]:
    steps = {item.id: (group, *map(escape_name, item.name.split("/"))) for item in items}
    groups = {path[:length] for path in steps.values() for length in range(1, len(path))}
    free = UniqueNames(separator="~")
    paths = {key: tuple(free.claim(".".join(path)).split(".")) for key, path in steps.items()}
    return {key: (*path, ROOT) if path in groups else path for key, path in paths.items()}


def _token(kind: str, value: Any, description: str, extension: Json) -> Json:
    described = {"$description": escape_text(description)} if description else {}
    return {"$type": kind, "$value": value, **described, "$extensions": {EXTENSION: extension}}


class _DtcgWriter:
    def __init__(self, system: DesignSystem, legacy: bool) -> None:
        self.system = system
        self.legacy = legacy
        self.root: Json = {"$extensions": {EXTENSION: {"version": 1}}}
        self.paths: dict[str, Path] = {}
        self.kinds: dict[str, str] = {}
        self.group_names = UniqueNames(separator="~")

    def document(self) -> Json:
        members = by_collection(self.system.variables.values())
        for collection in self.system.collections.values():
            about = {
                "collection": collection.name,
                "key": collection.key,
                "modes": [{"id": key, "name": name} for key, name in collection.modes.items()],
                **({"hidden": True} if collection.hidden else {}),
                **({"library": True} if collection.remote else {}),
            }
            group = self._group(collection.name, split_at_braces(about))
            self.paths.update(_paths(group, members.get(collection.id, [])))
        for variable in self.system.variables.values():
            self._place(self.paths[variable.id], self._variable(variable))
        self._styles()
        return self.root

    def _group(self, name: str, about: Json) -> str:
        key = self.group_names.claim(escape_name(name))
        self.root[key] = {"$extensions": {EXTENSION: about}}
        return key

    def _place(self, path: Path, token: Json) -> None:
        group = self.root
        for step in path[:-1]:
            group = group.setdefault(step, {})
        group[path[-1]] = token

    def _alias(self, variable_id: str) -> str:
        return "{" + ".".join(self.paths[variable_id]) + "}"

    def _kind(self, variable: Variable) -> str:
        """An alias must have the type of its target."""
        if variable.id not in self.kinds:
            end = alias_chain(self.system, variable)[-1]
            if end.type == "FLOAT":
                kind = _KIND_OF_UNIT.get(css_unit(self.system, end), "number")
                is_weight = all(isinstance(item, (int, float)) and 1 <= item <= 1000 for item in end.values.values())
                kind = "fontWeight" if kind == "number" and is_weight and is_font_weight(end) else kind
            elif all(weight_in(end, item) for item in end.values.values()):
                kind = "fontWeight"
            elif end.type == "STRING":
                kind = "fontFamily" if is_font_family(end) else "string"
            else:
                kind = {"COLOR": "color", "BOOLEAN": "boolean", "TIMING": "number"}.get(end.type, "string")
            self.kinds[variable.id] = kind
        return self.kinds[variable.id]

    def _variable(self, variable: Variable) -> Json:
        kind, collection = self._kind(variable), variable.collection
        values = {name: variable.values[mode] for mode, name in collection.modes.items() if mode in variable.values}
        default, *others = values
        description, unit = stated_unit(variable.description)
        extension: Json = {"key": variable.key, **({} if unit is None else {"unit": unit})}
        if kind == "number" and is_opacity(variable) and css_unit(self.system, variable) == "%":
            extension["fraction"] = True  # as other tools expect an opacity
            values = {name: item / 100 if isinstance(item, (int, float)) else item for name, item in values.items()}
        value = self._value(values[default], kind, unit)

        def is_inexact(item: Value) -> bool:
            """Whether `$value` can only approximate it, so that the extension must keep the exact value."""
            return isinstance(item, dict) or (isinstance(item, str) and kind == "fontWeight")

        if "/".join(self.paths[variable.id][1:]) != variable.name:
            extension["name"] = split_at_braces(variable.name)
        if kind in ("string", "boolean") or variable.type == "TIMING":
            extension["type"] = variable.type
        if isinstance(value, str) and isinstance(values[default], str) and value != values[default]:
            extension["text"] = split_at_braces(values[default])
        if is_inexact(values[default]):
            extension.update(exact=self._with_paths(values[default]), checksum=checksum(value))
        if others:
            extension["modes"] = {
                name: {"exact": self._with_paths(item)} if is_inexact(item) else self._value(item, kind, unit)
                for name, item in ((name, values[name]) for name in others)
            }
        if variable.scopes != ("ALL_SCOPES",):
            extension["scopes"] = list(variable.scopes)
        if variable.code_syntax:
            extension["codeSyntax"] = split_at_braces(variable.code_syntax)
        if variable.hidden:
            extension["hidden"] = True
        return _token(kind, value, description, extension)

    def _value(self, value: Value, kind: str, stated: str | None = None) -> Any:
        if isinstance(value, Alias):
            return self._alias(value.id)
        if isinstance(value, Color):
            return self._color(value)
        if isinstance(value, dict):
            flat = self.system.flatten(value)
            return self._color(flat) if flat else str(value.get("type", ""))
        if isinstance(value, str):
            return weight_named(value) if kind == "fontWeight" else escape_text(value)
        if isinstance(value, bool):
            return value
        if stated == REM and kind == "dimension":
            return self._dimension(value / PX_PER_REM, REM)
        units = {kind: unit for unit, kind in _KIND_OF_UNIT.items()}
        return self._dimension(value, units[kind]) if kind in units else plain_number(value)

    def _with_paths(self, data: Any) -> Any:
        value = read_value(data)
        if isinstance(value, Alias):
            return self._alias(value.id)
        return {name: self._with_paths(member) for name, member in data.items()} if isinstance(data, dict) else data

    def _color(self, color: Color) -> Any:
        if self.legacy:
            return color.hex
        *components, alpha = (plain_number(round(channel, 6)) for channel in color)
        opacity = {} if alpha == 1 else {"alpha": alpha}
        return {"colorSpace": "srgb", "components": components, **opacity, "hex": color.hex[:7]}

    def _dimension(self, value: float, unit: str = "px") -> Any:
        return f"{plain_number(value)}{unit}" if self.legacy else {"value": plain_number(value), "unit": unit}

    def _member(self, variable_id: str | None, kind: str, value: Value) -> Any:
        variable = self.system.variables.get(variable_id or "")
        return self._value(Alias(variable.id) if variable and self._kind(variable) == kind else value, kind)

    def _styles(self) -> None:
        names = spelling({key: ".".join(path) for key, path in self.paths.items()})
        for style_type in ("PAINT", "TEXT", "EFFECT", "GRID"):
            styles = [style for style in self.system.styles if style.type == style_type]
            if not styles:
                continue
            # A style that DTCG has no type for cannot be a token, and stays in the group's extension.
            about: Json = {"styles": style_type, "untyped": []}
            paths = _paths(self._group(f"{style_type.title()} styles", about), styles)
            for style in styles:
                extension = split_at_braces(
                    {"key": style.key, "name": style.name, "set": style_attributes(style, names)}
                )
                kind, value = self._style_value(style)
                if kind:
                    token = _token(kind, value, style.description, {**extension, "checksum": checksum(value)})
                    self._place(paths[style.id], token)
                else:
                    about["untyped"].append({**extension, "description": split_at_braces(style.description)})

    def _style_value(self, style: Style) -> tuple[str, Any]:
        if style.type == "TEXT":
            return "typography", self._typography(style.fields)
        shadows = [
            {
                "color": self._member(effect.variables.get("color"), "color", effect.color),
                "offsetX": self._member(effect.variables.get("offsetX"), "dimension", effect.x),
                "offsetY": self._member(effect.variables.get("offsetY"), "dimension", effect.y),
                "blur": self._member(effect.variables.get("radius"), "dimension", effect.radius),
                "spread": self._member(effect.variables.get("spread"), "dimension", effect.spread),
                **({"inset": True} if effect.type == "INNER_SHADOW" else {}),
            }
            for effect in map(read_effect, reversed(style.fields.get("effects", [])))
            if effect.visible and effect.type.endswith("_SHADOW")
        ]
        if shadows:
            return "shadow", shadows if len(shadows) > 1 else shadows[0]
        paints = [paint for paint in read_paints(style.fields.get("paints")) if paint.visible]
        if len(paints) == 1 and paints[0].type == "SOLID":
            return "color", self._member(paints[0].variable, "color", paints[0].color._replace(a=paints[0].opacity))
        if len(paints) == 1 and paints[0].stops:
            return "gradient", [
                {"color": self._member(stop.variable, "color", stop.color), "position": plain_number(stop.position)}
                for stop in paints[0].stops
            ]
        return "", None

    def _typography(self, fields: Json) -> Json:
        bound, size = bound_variables(fields), fields["fontSize"]
        height, spacing = fields["lineHeight"], fields["letterSpacing"]
        # DTCG has no automatic line height; fonts are mostly near 1.2.
        multiple = height.get("value", 120) / (size if height["unit"] == "PIXELS" else 100)
        return {
            "fontFamily": self._member(bound.get("fontFamily"), "fontFamily", fields["fontName"]["family"]),
            "fontSize": self._member(bound.get("fontSize"), "dimension", size),
            "fontWeight": style_weight(fields["fontName"]["style"]),
            "letterSpacing": self._dimension(spacing["value"] * (size / 100 if spacing["unit"] == "PERCENT" else 1)),
            "lineHeight": plain_number(round(multiple, 4)),
        }
