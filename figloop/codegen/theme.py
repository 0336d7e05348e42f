"""Variables and paint styles as custom properties, and the classes that elements share."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping

from figloop.codegen.tree import HtmlElement, Notes, Style
from figloop.codegen.values import kebab
from figloop.core.context import Context
from figloop.css.names import UniqueNames, css_name, css_names, slug
from figloop.css.numbers import percent, px
from figloop.css.references import References
from figloop.design.model import Color, Design, Layer
from figloop.design.variables import DesignSystem, load_design_system
from figloop.tokens.units import css_unit, fits_unit


class Theme(References):
    """Names variables as figma_tokens does, which depends on all variables of the file. A snapshot has only its own."""

    def __init__(self, design: Design, context: Context | None, notes: Notes) -> None:
        if context and design.variables:
            system = load_design_system(context)
        else:
            system = DesignSystem.of(design.collections, design.variables.values())
        used = [system.variables[key] for key in design.variables if key in system.variables]
        self._units = {variable.id: css_unit(system, variable) for variable in used if variable.type == "FLOAT"}
        self.design = design
        self.notes = notes
        self.variables: Style = {}
        self.classes: dict[str, Style] = {}
        self._names = css_names(system)
        self._free_names = UniqueNames(self._names.values())
        self._class_names: dict[tuple[str, tuple[tuple[str, str], ...]], str] = {}
        self._free_class_names = UniqueNames()
        self._inherited: Style = {}  # where an outer element departs from `variables`
        self._used: Style = {}
        self._declared: Style = {}
        self._mode_setters: dict[str, Style] = {}  # by collection, the declarations of the element that sets its mode

    @contextlib.contextmanager
    def element(self, modes: Mapping[str, str]) -> Iterator[Style]:
        """Gives the custom properties that this element must set, because it is in another mode than its parent."""
        outer = self._inherited, self._used, self._declared, self._mode_setters
        if self._declared:
            self._inherited = {**self._inherited, **self._declared}
        self._used, self._declared = {}, {}
        for key, mode in modes.items():
            collection = self.design.collections.get(key)
            if collection and (mode != collection.default_mode or key in self._mode_setters):
                self._mode_setters = {**self._mode_setters, key: self._declared}
        yield self._declared
        self._inherited, self._used, self._declared, self._mode_setters = outer

    def refer(self, variable: str | None, value: str) -> str:
        name = variable and self._name(variable)
        if variable and not fits_unit(self._units.get(variable), value):
            self.notes.add(f"The token {name} has another unit than its use here needs, so its value is written out.")
            return value
        if not name or self._used.setdefault(name, value) != value:
            return value
        known = self.design.variables.get(variable or "")
        setter = self._mode_setters.get(known.collection.id) if known else None
        if setter is not None:
            return f"var({name})" if setter.setdefault(name, value) == value else value
        if self._inherited.get(name, self.variables.setdefault(name, value)) != value:
            self._declared[name] = value
        return f"var({name})"

    def length(self, layer: Layer, field: str, value: float) -> str:
        variable = layer.variables.get(field)
        return self.refer(variable, px(value)) if variable and value else px(value)

    def color(self, color: Color, variable: str | None, opacity: float = 1) -> str:
        known = self.design.variables.get(variable or "")
        if known and opacity < 1 and known.values and all(map(_is_opaque, known.values.values())):
            return f"color-mix(in srgb, {self.refer(variable, color.hex)} {percent(opacity)}, transparent)"
        return super().color(color, variable, opacity)

    def shared_class(self, name: str, style: Style) -> str:
        key = name, tuple(style.items())
        if key not in self._class_names:
            self._class_names[key] = self._free_class_names.claim(kebab(name))
            self.classes[self._class_names[key]] = style
        return self._class_names[key]

    def variables_in(self, root: HtmlElement) -> Style:
        """The custom properties that the finished code refers to."""
        styles = (*(element.style for element in root.walk()), *self.classes.values())
        values = " ".join({value for style in styles for value in style.values()})
        used = set(re.findall(r"var\((--[\w-]+)\)", values))
        return {name: value for name, value in self.variables.items() if name in used}

    def token_names(self) -> frozenset[str]:
        return frozenset(self._names.values())

    def _name(self, variable: str) -> str:
        if variable not in self._names:
            known = self.design.variables.get(variable)
            if known:
                self._names[variable] = self._free_names.claim(css_name(known.name, known.code_syntax.get("WEB", "")))
            elif variable in self.design.styles:
                self._names[variable] = self._free_names.claim("--" + slug(self.design.styles[variable].name))
            else:
                self._names[variable] = ""
                self.notes.add("Some variables or styles have no name in this source, so their values are written out.")
        return self._names[variable]


def _is_opaque(value: object) -> bool:
    return isinstance(value, Color) and value.a == 1
