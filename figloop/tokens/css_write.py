"""Writes variables and styles as CSS custom properties, and as a Tailwind theme over them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from figloop.css.effects import css_effects
from figloop.css.gradients import css_gradient
from figloop.css.names import UniqueNames, css_names, slug
from figloop.css.numbers import PX_PER_REM, show_number
from figloop.css.references import References
from figloop.css.syntax import css_string
from figloop.design.appearance import bound_variables, read_effect, read_paints
from figloop.design.model import Alias, Collection, Color, Style, Value, Variable
from figloop.design.typography import is_italic, style_weight
from figloop.design.variables import DesignSystem, Json, aliases_in, by_collection, composed_parts, is_composed
from figloop.tokens.units import (
    REM,
    alias_chain,
    css_unit,
    fits_unit,
    is_font_family,
    is_font_weight,
    is_in_rem,
    is_keyword,
    plain_number,
    weight_in,
)

# Tailwind's namespaces, with the scope and the words of a name that point to each.
_NAMESPACES = (
    ("radius", "CORNER_RADIUS", "(border-|corner-)?(radius|radii)|rounded"),
    ("tracking", "LETTER_SPACING", "letter-spacing|tracking"),
    ("leading", "LINE_HEIGHT", "line-height|leading"),
    ("font-weight", "FONT_WEIGHT", "font-weight|(?<!stroke-)(?<!border-)weight"),
    ("text", "FONT_SIZE", "(font|text)-size"),
    ("opacity", "OPACITY", "opacity"),
    ("blur", "EFFECT_FLOAT", "blur"),
    ("breakpoint", "", "breakpoints?"),
)


def _comment(text: str) -> str:
    return "/* " + re.sub(r"[*<\s]+", " ", text).strip() + " */"


def _block(selector: str, declarations: Mapping[str, str]) -> str:
    return "".join([selector, " {\n", *(f"  {name}: {value};\n" for name, value in declarations.items()), "}\n"])


def mode_attributes(system: DesignSystem) -> dict[str, str]:
    """By collection id, the HTML attribute that chooses its mode."""
    free = UniqueNames()
    return {key: free.claim("data-" + slug(collection.name)) for key, collection in system.collections.items()}


def mode_slugs(collection: Collection) -> dict[str, str]:
    free = UniqueNames()
    return {key: free.claim(slug(name)) for key, name in collection.modes.items()}


class _StyleReferences(References):
    """Within one style, a variable stands for the first value that it is bound to, if their units agree."""

    def __init__(self, names: Mapping[str, str], units: Mapping[str, str]) -> None:
        self._names, self._units = names, units
        self._values: dict[str, str] = {}

    def refer(self, variable: str | None, value: str) -> str:
        if not variable or variable not in self._names or not fits_unit(self._units.get(variable), value):
            return value
        return f"var({self._names[variable]})" if self._values.setdefault(variable, value) == value else value


class Stylesheet:
    """`part` is what to write. Names and units come from the whole `system`, so that a filter changes none."""

    def __init__(self, system: DesignSystem, part: DesignSystem | None = None) -> None:
        self.system = system
        self.part = part or system
        self.names = css_names(system)
        self.units = {key: css_unit(system, item) for key, item in system.variables.items() if item.type == "FLOAT"}
        self.units.update((key, "s") for key, item in system.variables.items() if item.type == "TIMING")
        self.attributes = mode_attributes(system)
        self.left_out: list[str] = []
        free = UniqueNames(self.names.values())
        self.style_names = {style.id: free.claim("--" + slug(style.name)) for style in system.styles}

    def css(self) -> str:
        members = by_collection(self.part.variables.values())
        blocks = [block for variables in members.values() for block in self._collection(variables)]
        styles = {self.style_names[style.id]: value for style, value in self._style_values()}
        if styles:
            with_modes = [key for key in members if len(self.system.collections[key].modes) > 1]
            selector = ", ".join([":root", *(f"[{self.attributes[key]}]" for key in with_modes)])
            blocks.append("/* Styles */\n" + _block(selector, styles))
        return "\n".join(blocks)

    def _collection(self, variables: list[Variable]) -> Iterator[str]:
        collection = variables[0].collection
        own = self.attributes[collection.id]
        # var() is resolved where it is declared, so an alias is declared again wherever its target's mode changes.
        others = [
            f"[{self.attributes[key]}]"
            for key in self._target_collections_with_modes(variables)
            if key != collection.id
        ]
        for mode, word in mode_slugs(collection).items():
            chosen = [f'[{own}="{word}"]'] if len(collection.modes) > 1 else []
            if mode == collection.default_mode:
                selectors = [":root", *chosen, *others]
            else:
                selectors = [*chosen, *(f"{chosen[0]} {other}:not([{own}])" for other in others)]
            values = {self.names[item.id]: self.value(item, mode) for item in variables if mode in item.values}
            title = f"{collection.name}: {collection.modes[mode]}" if chosen else collection.name
            yield _comment(title) + "\n" + _block(", ".join(selectors), values)

    def _target_collections_with_modes(self, variables: list[Variable]) -> list[str]:
        reached = self.system.with_targets(variable.id for variable in variables)
        collections = (self.system.variables[key].collection for key in reached)
        return sorted({collection.id for collection in collections if len(collection.modes) > 1})

    def value(self, variable: Variable, mode: str) -> str:
        value: Value | None = variable.values[mode]
        if any(target not in self.system.variables for target in aliases_in(value)):
            return "initial"
        unit = self.units.get(variable.id, "")
        if isinstance(value, Alias) and self.units.get(value.id, "") != unit:
            value = self.system.resolve(variable, {variable.collection.id: mode})
        if isinstance(value, Alias) and variable.type == "STRING" and is_font_weight(variable):
            is_number = is_font_weight(self.system.variables[value.id])
            value = value if is_number else self.system.resolve(variable, {variable.collection.id: mode})
        if isinstance(value, str) and is_keyword(variable) and re.fullmatch(r"[\w-]+", value):
            return value
        return self._own_literal(variable, weight_in(variable, value) or value)

    def _own_literal(self, variable: Variable, value: Value | None) -> str:
        if isinstance(value, (int, float)) and is_in_rem(variable):
            return self._literal(value / PX_PER_REM, REM)
        return self._literal(value, self.units.get(variable.id, ""))

    def _literal(self, value: Value | None, unit: str) -> str:
        if isinstance(value, Alias):
            return f"var({self.names[value.id]})"
        if isinstance(value, Color):
            return value.hex
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, (int, float)):
            return f"{plain_number(value)}{unit}"
        if isinstance(value, dict):
            return self._composed(value)
        return "initial" if value is None else css_string(value)

    def _composed(self, value: Json) -> str:
        if is_composed(value):
            color, opacity = composed_parts(value)
            if isinstance(opacity, Alias) and self.units.get(opacity.id) != "%":
                opacity = self.system.resolve(self.system.variables[opacity.id]) or 0
            return f"color-mix(in srgb, {self._literal(color, '')} {self._literal(opacity, '%')}, transparent)"
        curve = value.get("easingFunctionCubicBezier")
        if curve:
            return f"cubic-bezier({', '.join(show_number(curve[name], 4) for name in ('x1', 'y1', 'x2', 'y2'))})"
        keyword = slug(str(value.get("type"))).replace("_", "-").replace("-and-", "-")
        return keyword if keyword in ("linear", "ease-in", "ease-out", "ease-in-out") else css_string(keyword)

    def _style_values(self) -> Iterator[tuple[Style, str]]:
        self.left_out = []
        for style in self.part.styles:
            value = self.style_value(style)
            if value:
                yield style, value
            else:
                self.left_out.append(style.name)

    def style_value(self, style: Style) -> str:
        references = _StyleReferences(self.names, self.units)
        if style.type == "TEXT":
            font = self._font(style.fields)
            slant = "italic " if is_italic(style.fields["fontName"]["style"]) else ""
            return f"{slant}{font['font-weight']} {font['font-size']}/{font['line-height']} {font['font-family']}"
        if style.type == "EFFECT":
            declarations = css_effects([read_effect(raw) for raw in style.fields["effects"]], references, "box")
            return declarations.get("box-shadow") or next(iter(declarations.values()), "")
        paints = [paint for paint in reversed(read_paints(style.fields.get("paints"))) if paint.visible]
        layers = []
        for paint in paints:
            if paint.type == "SOLID":
                color = references.color(paint.color, paint.variable, paint.opacity)
                layers.append(f"linear-gradient({color}, {color})" if len(paints) > 1 else color)
            elif paint.stops:
                layers += css_gradient(paint, 1, 1, references)
            else:
                return ""
        return ", ".join(layers)

    def _font(self, fields: Json) -> dict[str, str]:
        bound = bound_variables(fields)

        def bound_or(field: str, unit: str, text: str) -> str:
            key = bound.get(field, "")
            return f"var({self.names[key]})" if key in self.names and self.units.get(key, "") == unit else text

        def measure(field: str, relative_unit: str) -> str:
            given = fields[field]
            if given["unit"] == "PIXELS":
                return bound_or(field, "px", show_number(given["value"]) + "px")
            return "normal" if given["unit"] == "AUTO" else show_number(given["value"] / 100, 4) + relative_unit

        return {
            "font-family": bound_or("fontFamily", "", css_string(fields["fontName"]["family"])),
            "font-size": bound_or("fontSize", "px", show_number(fields["fontSize"]) + "px"),
            "font-weight": bound_or("fontWeight", "", str(style_weight(fields["fontName"]["style"]))),
            "line-height": measure("lineHeight", ""),
            "letter-spacing": measure("letterSpacing", "em"),
        }

    def tailwind(self) -> str:
        """`inline` makes utilities follow modes; `reference` keeps Tailwind from declaring the names again."""
        free = UniqueNames()
        theme: dict[str, str] = {}
        for variable in self.part.variables.values():
            namespace, words = self._namespace(variable)
            if namespace:
                value = f"var({self.names[variable.id]})"
                if namespace == "breakpoint":  # a media query cannot hold var()
                    end, size = alias_chain(self.system, variable)[-1], self.system.resolve(variable)
                    value = self._own_literal(end, size) if is_in_rem(end) else self._literal(size, "px")
                theme[free.claim(_theme_name(namespace, words, self.names[variable.id]))] = value
        for style, value in self._style_values():
            name = self.style_names[style.id]
            if style.type == "TEXT":
                font, key = self._font(style.fields), free.claim(_theme_name("text", "text|typography", name))
                theme[key] = font["font-size"]
                theme.update(
                    {f"{key}--{part}": font[part] for part in ("line-height", "letter-spacing", "font-weight")}
                )
                theme[free.claim(_theme_name("font", "text|typography|font", name))] = font["font-family"]
            elif style.type == "EFFECT" and not value.startswith("blur("):
                theme[free.claim(_theme_name("shadow", "shadows?", name))] = value
            elif style.type == "PAINT":
                namespace = "color" if re.match("#|var|color-mix", value) else "background-image"
                theme[free.claim(_theme_name(namespace, "colou?rs?", name))] = f"var({name})"
        return _block("@theme inline reference", theme) + "\n" + self.css()

    def _namespace(self, variable: Variable) -> tuple[str, str]:
        if variable.type == "COLOR":
            return "color", "colou?rs?"
        if variable.type == "STRING" and weight_in(variable, self.system.resolve(variable)):
            return "font-weight", "font-(weight|style)|weight"
        if variable.type == "STRING":
            return ("font", "(font-)?family|font") if is_font_family(variable) else ("", "")
        if variable.type != "FLOAT":
            return "", ""
        name = slug(variable.name)
        fitting = [row for row in _NAMESPACES if variable.scopes == (row[1],)]
        fitting += [row for row in _NAMESPACES if re.search(rf"\b({row[2]})\b", name)]
        if self.units[variable.id] == "ms":
            return "transition-duration", "(transition-)?duration"
        if fitting:
            return fitting[0][0], fitting[0][2]
        return ("spacing", "spacing|space") if self.units[variable.id] == "px" else ("", "")


def _theme_name(namespace: str, words: str, name: str) -> str:
    """`--space-4` gives `--spacing-4`. Tailwind reads "--" within a name as the start of a sub-property."""
    rest = re.sub(rf"^({words})-(?=.)", "", re.sub("-+", "-", name[2:]))
    return f"--{namespace}-{rest}"
