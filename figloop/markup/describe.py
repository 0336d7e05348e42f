"""One layer's attributes and text, without those that equal a default or come from a style."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from figloop.design.model import Font, Layer, Property, Text, property_name
from figloop.markup.defaults import default_sizing, default_text_align, default_texts
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.properties.text import FONT, LIST_TYPES
from figloop.markup.richtext import write_runs
from figloop.markup.shorthand import without_values
from figloop.markup.syntax import QUOTED
from figloop.markup.values import Names

Attributes = dict[str, str]
StyleKey = tuple[str, str]  # its tag and its name

_FONT_ROWS = [row for row in PROPERTIES.values() if row.show_font]
_FILLS = Font._fields.index("fills")
_LIST_WORDS = {constant: word for word, constant in LIST_TYPES.items()}
# For each attribute that names a style: the style's tag, and each attribute that it sets with its name on that tag.
_STYLES = {
    "style": ("text-style", {row.name: row.name for row in FONT}),
    "fill-style": ("paint-style", {"fill": "fill", "color": "fill"}),
    "stroke-style": ("paint-style", {"stroke": "fill"}),
    "effect-style": ("effect-style", {"effects": "effects"}),
    "grid-style": ("grid-style", {"layout-grids": "layout-grids"}),
}
_SIZING_FIELDS = {"primaryAxisSizingMode", "counterAxisSizingMode", "layoutGrow", "layoutAlign", "textAutoResize"}
_OVERRIDE_NAMES = {
    **{field: (row.name,) for row in PROPERTIES.values() if row.show or row.show_font for field in row.fields},
    **dict.fromkeys((*_SIZING_FIELDS, "size"), ("width", "height")),
    "fills": ("fill", "color"),
    "stokeTopWeight": ("stroke-width",),  # as Figma spells it
    "fontName": ("font", "weight", "italic"),
    **{f"{role}StyleId": (f"{role}-style",) for role in ("fill", "stroke", "effect", "grid")},
    "textStyleId": ("style",),
}


@cache
def _printers(kind: str, requested: frozenset[str]) -> list[tuple[str, Callable[[Layer, Names], str | None] | None]]:
    rows = (row for row in PROPERTIES.values() if kind in row.types and (row.show or row.show_font))
    return [(row.name, row.show) for row in rows if not row.on_request or row.name in requested]


class Describer:
    def __init__(self, names: Names, requested: frozenset[str]) -> None:
        self.names = names
        self.styles: dict[StyleKey, Attributes] = {}
        self._requested = requested
        self._fonts: dict[object, Attributes] = {}

    def learn_styles(self, layers: Iterable[Layer]) -> None:
        """An export has only a style's name, so what it holds is taken from the first layer that obeys it."""
        seen: set[object] = set()
        for layer in layers:
            for font in (layer.text.font, *(run.font for run in layer.text.runs)) if layer.text else ():
                if (font.text_style, font.fill_style, font.overrides_style) not in seen:
                    seen.add((font.text_style, font.fill_style, font.overrides_style))
                    attrs = self._of_font(font)
                    self._learn(attrs | {"style": "none"} if font.overrides_style else attrs)
            if not seen.issuperset(used := [item for item in layer.styles.items() if item[0] != "text"]):
                seen.update(used)
                self._learn(
                    self._all_attributes(layer, "TEXT" if layer.type == "TEXT" else "FRAME") | {"style": "none"}
                )

    def _learn(self, attrs: Attributes) -> None:
        for name, (tag, members) in _STYLES.items():
            if attrs.get(name, "none") != "none":
                style = {there: attrs[here] for here, there in reversed(members.items()) if here in attrs}
                self.styles.setdefault((tag, attrs[name]), dict(reversed(style.items())))

    def _of_font(self, font: Font) -> Attributes:
        # The cache key must be hashable, so it replaces the last member of a font and of a paint, which is a mapping.
        fills = tuple((paint[:-1], id(paint.raw)) for paint in font.fills)
        key = (font[:_FILLS], font[_FILLS + 1 : -1], fills, *font.variables.items())
        if key not in self._fonts:
            texts = ((row.name, row.show_font and row.show_font(font, self.names)) for row in _FONT_ROWS)
            attrs = {name: text for name, text in texts if text is not None}
            self._fonts[key] = attrs | {"fill-style": self.names.style(font.fill_style) or "none"}
        return self._fonts[key]

    def _all_attributes(self, layer: Layer, kind: str) -> Attributes:
        font = self._of_font(layer.text.font) if layer.text else {}
        names, attrs = self.names, {}
        for name, show in _printers(kind, self._requested):
            text = show(layer, names) if show else font.get(name)
            if text is not None:
                attrs[name] = text
        if kind == "TEXT" and font:
            attrs["fill-style"] = font["fill-style"]
        return attrs

    def _unexpected(self, attrs: Attributes, expected: dict[str, str | None], used: set[StyleKey]) -> Attributes:
        """The attributes that neither `expected` nor a newly named style accounts for."""
        differing = {name: text for name, text in attrs.items() if text != expected.get(name)}
        for name in _STYLES.keys() & differing.keys():
            tag, members = _STYLES[name]
            style = self.styles.get((tag, attrs[name]))
            if style is None:
                continue
            used.add((tag, attrs[name]))
            for here, there in members.items():
                if here in attrs and ("color" not in attrs or "fill" not in attrs or here != "color"):
                    differing[here] = attrs[here]
                    if without_values(attrs[here]) == without_values(style.get(there, "")):
                        del differing[here]
        return differing

    def attributes(self, layer: Layer, kind: str, column_align: str | None, used: set[StyleKey]) -> Attributes:
        """`kind` is the type that it is printed as. Adds the styles that it names to `used`."""
        attrs = self._all_attributes(layer, kind)
        expected = default_texts(kind)
        if kind == "TEXT" and (align := default_text_align(layer.sizing_x, column_align)) != "LEFT":
            expected = expected | {"text-align": align.lower()}
        differing = self._unexpected(attrs, expected, used)
        sizing = default_sizing(kind, layer.layout is not None, column_align)
        for name, usual in zip(("width", "height"), sizing or ()):
            if differing.get(name) == usual.lower():
                del differing[name]
        if layer.text and kind == "TEXT" and layer.name == layer.text.characters:
            del differing["name"]
        if layer.text and "characters" in layer.variables:
            bound = self.names.bound_text(layer.variables["characters"], "")
            if bound:
                differing["text"] = bound.removesuffix("()")
        return differing

    def overrides(self, layer: Layer, kind: str, is_outermost: bool, attrs: Attributes) -> Attributes:
        """In an instance, a missing attribute means the component's value, so an override to a default is printed."""
        wanted = {name for field in layer.overridden for name in _OVERRIDE_NAMES.get(field, ())}
        wanted.update(("width", "height") if is_outermost else ())
        for name in _STYLES.keys() & attrs.keys():
            wanted.difference_update(_STYLES[name][1])
        wanted.difference_update(attrs, ["name"])
        return (
            {name: text for name, text in self._all_attributes(layer, kind).items() if name in wanted} if wanted else {}
        )

    def content(self, text: Text, is_rich: bool, used: set[StyleKey]) -> str:
        if not is_rich or (not text.line_types and all(run.font is text.font for run in text.runs)):
            return write_runs([(text.characters, {})])
        own: dict[str, str | None] = dict(self._of_font(text.font))
        runs = ((part, self._of_run(font, own, used) | listing) for part, font, listing in _pieces(text))
        groups = itertools.groupby(runs, lambda run: run[1])
        return write_runs(("".join(part for part, _ in group), attributes) for attributes, group in groups)

    def _of_run(self, font: Font, own: dict[str, str | None], used: set[StyleKey]) -> Attributes:
        attrs = self._of_font(font)
        if own.get("font-style") and "font-style" not in attrs:
            attrs = attrs | {"font-style": font.style}
        return self._unexpected(attrs, own, used)

    def properties(self, layer: Layer) -> Attributes:
        """An instance's, where they are not the component's defaults; or a component's definitions."""
        main = self.names.design.components.get(layer.component or "")
        attrs = {}
        for prop in layer.properties:
            if prop.type == "SLOT" or (prop.type == "VARIANT" and layer.type != "INSTANCE"):
                continue
            is_default = main is not None and prop.type != "VARIANT" and main.defaults.get(prop.key) == prop.value
            if prop.variable or not is_default:
                attrs[QUOTED + property_label(layer, prop.key)] = self._property_text(prop, layer.type != "INSTANCE")
        return attrs

    def _property_text(self, prop: Property, is_definition: bool) -> str:
        if isinstance(prop.value, bool):
            text = "true" if prop.value else "false"
        elif prop.type == "INSTANCE_SWAP":
            text = ("instance:" if is_definition else "") + self.names.component(prop.value, exact=True)
        else:
            is_ambiguous = is_definition and re.match("true$|false$|instance:|text:", prop.value)
            text = "text:" + prop.value if is_ambiguous else prop.value
        return self.names.bound_text(None if is_definition else prop.variable, text)


def property_label(owner: Layer | None, key: str) -> str:
    """A property's name without Figma's #id suffix, unless only the suffix tells two properties apart."""
    names = {prop.key: prop.name for prop in owner.properties} if owner else {}
    name = names.get(key) or property_name(key)
    return key if list(names.values()).count(name) > 1 else name


def _pieces(text: Text) -> Iterator[tuple[str, Font, Attributes]]:
    """The text's runs, cut where paragraphs end, each with its place in a list."""
    paragraph = 0
    for run in text.runs:
        for part in re.findall(r"[^\n]*\n|[^\n]+", run.text) if text.line_types else [run.text]:
            listing = {}
            if paragraph < len(text.line_types) and text.line_types[paragraph] != "NONE":
                listing["list"] = _LIST_WORDS.get(text.line_types[paragraph], "bullet")
                if paragraph < len(text.line_indents) and text.line_indents[paragraph] > 1:
                    listing["list-level"] = str(text.line_indents[paragraph])
            yield part, run.font, listing
            paragraph += part.endswith("\n")
