"""Makes SVG ready for Figma's importer, which knows neither variables nor markup's unquoted attributes.

A colour that the importer cannot take is replaced by a marker colour, and the plugin gives each paint of that
colour the wanted one afterwards.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from figloop.core.errors import ToolError
from figloop.css.numbers import number, show_number, show_numbers
from figloop.css.syntax import BadValue
from figloop.markup.paints import parse_paints
from figloop.markup.values import Values

# Each alternative also ends at the end of the text, so that nothing unclosed is scanned twice.
_PART = re.compile(
    r"""<!--.*?(?:-->|\Z)|(?P<sheet><style\b[^<>]*(?<!/)>.*?(?:</style\s*>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)"""
    r"""|<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]*)(?P<inside>(?:"[^"<]*"|'[^'<]*'|[^<>"'])*)(?P<end>>?)""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s"'=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?""")
_PAINTED = ("fill", "stroke", "stop-color")
_DECLARATION = re.compile(r"""(?<![\w-])(fill|stroke|stop-color|color)\s*:\s*((?:\$\{[^{}]*\}|[^;}"<])*)""")
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
# Figma's help article "Copy assets between design tools" says that marker and pattern are left out. Its users report
# lost foreignObject, filters, animation and style sheets, and text that moves.
_DROPPED = re.compile(r"foreignObject|script|marker|pattern|filter|text|textPath|animate\w*|set")
_FIRST_MARKER = 0xFD0301
_SIDES = ("width", "height")


class Drawing(NamedTuple):
    source: str
    tints: list[Values]  # Tint in plugin/main/set/tint.js
    warning: str


def stated_size(svg: str) -> dict[str, float]:
    return _size_in(next((_attributes(part["inside"]) for part in _PART.finditer(svg) if part["name"]), {}))


def prepare_svg(
    svg: str,
    color: list[Values] | None = None,
    size: Mapping[str, float] | None = None,
    not_of_drawing: Collection[str] = (),
) -> Drawing:
    """`color` is what currentColor means, or else the colour of everything. `not_of_drawing` are root attributes."""
    rewriter = _Rewriter(svg, color, size or {}, not_of_drawing)
    source = _PART.sub(rewriter.rewritten, svg)
    tints = [{"marker": parse_paints(marker)[0]["color"], "fills": fills} for marker, fills in rewriter.tints.values()]
    if color is not None and not rewriter.uses_color:
        tints.append({"fills": color})
    lost = ", ".join(sorted(rewriter.dropped))
    return Drawing(source, tints, lost and f"Figma may drop or change these parts of an SVG, so look at it: {lost}")


def _attributes(inside: str) -> dict[str, str]:
    found = _ATTRIBUTE.finditer(inside.removesuffix("/"))
    return {each[1]: each[2] or each[3] or each[4] or "" for each in found}


class _Rewriter:
    def __init__(
        self, svg: str, color: list[Values] | None, size: Mapping[str, float], not_of_drawing: Collection[str]
    ) -> None:
        self.tints: dict[str, tuple[str, list[Values]]] = {}  # each marker with its paints
        self.dropped: set[str] = set()
        self.uses_color = False
        self._color, self._size, self._not_of_drawing = color, size, not_of_drawing
        self._has_links = "xlink:" in svg
        self._markers = _unused_colors(svg)
        self._colors: list[str] = []  # the `color` in force in each open element

    def rewritten(self, part: re.Match[str]) -> str:
        if part["sheet"]:
            self.dropped.add("<style>")
            return self._declarations(part["sheet"], self._colors[0] if self._colors else "")
        if part["closes"]:
            del self._colors[-1:]
        if not part["end"] or part["closes"]:
            return part[0]
        given = _attributes(part["inside"])
        if not self._colors:
            given = self._root(given)
        declared = dict(_DECLARATION.findall(given.get("style", "")))
        own = declared.get("color", given.get("color", "")).strip()
        is_inherited = own.lower() in ("", "inherit", "currentcolor")
        current = "".join(self._colors[-1:]) if is_inherited else own
        given.pop("color", None)
        given.update({name: self._paint(given[name], current) for name in _PAINTED if name in given})
        if "style" in given:
            given["style"] = self._declarations(given["style"], current)
        self._note_losses(part["name"], given)
        is_closed = part["inside"].endswith("/")
        self._colors += [] if is_closed else [current]
        written = "".join(' {}="{}"'.format(name, text.replace('"', "&quot;")) for name, text in given.items())
        return f"<{part['name']}{written}{'/' * is_closed}>"

    def _root(self, given: dict[str, str]) -> dict[str, str]:
        own = {name: text for name, text in given.items() if name not in self._not_of_drawing}
        if self._color is not None:
            own.pop("color", None)
            own.update({"style": re.sub(r"(?<![\w-])color\s*:[^;]*;?", "", own["style"])} if "style" in own else {})
        namespaces = _NAMESPACES if self._has_links else {"xmlns": _NAMESPACES["xmlns"]}
        return {**namespaces, **own, **_sized(own, self._size)}

    def _declarations(self, css: str, current: str) -> str:
        def rewritten(found: re.Match[str]) -> str:
            return found[0] if found[1] == "color" else f"{found[1]}:{self._paint(found[2], current)}"

        return _DECLARATION.sub(rewritten, css)

    def _paint(self, text: str, current: str) -> str:
        word = text.strip()
        if word.lower() == "currentcolor":
            if not current and self._color is not None:
                self.uses_color = True
                return self._marker(self._color)
            word = current or "#000000"
        if word.startswith("var("):
            self.dropped.add("var() colours")
        if not word.startswith("$"):
            return word
        try:
            return self._marker(parse_paints(word))
        except BadValue as error:
            raise ToolError("BAD_PROPERTY", f"A colour of the SVG: {error}.", "Write $name or ${a name}.") from None

    def _marker(self, paints: list[Values]) -> str:
        if repr(paints) not in self.tints:
            self.tints[repr(paints)] = (next(self._markers), paints)
        return self.tints[repr(paints)][0]

    def _note_losses(self, tag: str, given: dict[str, str]) -> None:
        link = given.get("href") or given.get("xlink:href") or "#"
        if _DROPPED.fullmatch(tag):
            self.dropped.add(f"<{tag[:40]}>")
        elif tag in ("image", "use") and not link.startswith(("#", "data:")):
            self.dropped.add(f"<{tag}> of another file")
        for name, text in given.items():
            if text.startswith("$") and name != "id":
                self.dropped.add(f"the variable in {name[:40]}")


def _unused_colors(svg: str) -> Iterator[str]:
    used = set(re.findall(r"#[\da-f]{6}", svg.lower()))
    return (color for color in map("#{:06x}".format, itertools.count(_FIRST_MARKER)) if color not in used)


def _size_in(root: Mapping[str, str]) -> dict[str, float]:
    size = {}
    for side in _SIDES:
        with contextlib.suppress(BadValue):  # such as 100%
            size[side] = number(root.get(side, ""), 0.0001)
    return size


def _sized(root: Mapping[str, str], wanted: Mapping[str, float]) -> dict[str, str]:
    """The root's size and viewBox. Unlike a resize of the layer, these scale the strokes and keep the proportions."""
    own = _size_in(root)
    try:
        x, y, width, height = map(number, root["viewBox"].replace(",", " ").split())
    except (KeyError, ValueError, BadValue):
        x, y, width, height = 0, 0, own.get("width", 0), own.get("height", 0)
    size = dict(wanted or own)
    if min(width, height) <= 0 or not size:
        return {side: show_number(length, 4) for side, length in size.items()}
    scale = min(size[side] / length for side, length in zip(_SIDES, (width, height)) if side in size)
    size = {"width": width * scale, "height": height * scale, **size}
    sides = {side: show_number(length, 4) for side, length in size.items()}
    if "preserveAspectRatio" not in root:
        wide, high = size["width"] / scale, size["height"] / scale
        x, y, width, height = x - (wide - width) / 2, y - (high - height) / 2, wide, high
    return {**sides, "viewBox": show_numbers((x, y, width, height), 6)}
