"""Variables as custom properties, and the classes that elements share."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping

from figloop.codegen.tree import Notes, Style
from figloop.codegen.values import kebab, percent, px
from figloop.design.model import Color, Design, Layer
from figloop.tokens.css_names import Names, css_name


class Theme:
    def __init__(self, design: Design, variable_names: Mapping[str, str], notes: Notes) -> None:
        self.design = design
        self.notes = notes
        self.variables: Style = {}
        self.classes: dict[str, Style] = {}
        self._names = dict(variable_names)
        self._free_names = Names(variable_names.values())
        self._class_names: dict[tuple[str, tuple[tuple[str, str], ...]], str] = {}
        self._free_class_names = Names()
        self._inherited: Style = {}  # where an outer element departs from `variables`
        self._used: Style = {}
        self._declared: Style = {}

    @contextlib.contextmanager
    def element(self) -> Iterator[Style]:
        """Gives the custom properties that this element must set, because it is in another mode than its parent."""
        outer = self._inherited, self._used, self._declared
        if self._declared:
            self._inherited = {**self._inherited, **self._declared}
        self._used, self._declared = {}, {}
        yield self._declared
        self._inherited, self._used, self._declared = outer

    def refer(self, variable: str | None, value: str) -> str:
        """`var(--name)` where a variable supplies the value."""
        name = variable and self._name(variable)
        if not name or self._used.setdefault(name, value) != value:
            return value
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
        return self.refer(variable, (color if opacity == 1 else color._replace(a=color.a * opacity)).hex)

    def shared_class(self, name: str, style: Style) -> str:
        key = name, tuple(style.items())
        if key not in self._class_names:
            self._class_names[key] = self._free_class_names.claim(kebab(name))
            self.classes[self._class_names[key]] = style
        return self._class_names[key]

    def _name(self, variable: str) -> str:
        if variable not in self._names:
            known = self.design.variables.get(variable)
            if known:
                self._names[variable] = self._free_names.claim(css_name(known.name, known.code_syntax.get("WEB", "")))
            else:
                self._names[variable] = ""
                self.notes.add("Some bound variables have no name in this source, so their values are written out.")
        return self._names[variable]


def _is_opaque(value: object) -> bool:
    return isinstance(value, dict) and "r" in value and value.get("a", 1) == 1
