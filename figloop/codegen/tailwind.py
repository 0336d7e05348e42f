"""CSS declarations as Tailwind 4 utilities."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from figloop.codegen.narrow import BREAKPOINTS
from figloop.codegen.tree import AFTER, BELOW, Style
from figloop.css.numbers import expand_sides, show_number
from figloop.design.model import SIDES
from figloop.design.typography import WEIGHT_NAMES

_ALIGNING = {
    "justify-content": "justify",
    "align-items": "items",
    "align-self": "self",
    "align-content": "content",
    "justify-self": "justify-self",
}
_NAMED_BY_VALUE = {
    "position": "",
    "text-align": "text-",
    "vertical-align": "align-",
    "object-fit": "object-",
    "white-space": "whitespace-",
    "appearance": "appearance-",
    "mix-blend-mode": "mix-blend-",
    "z-index": "z-",
    "-webkit-line-clamp": "line-clamp-",
}
_EXACT = {
    **{f"display: {value}": value for value in ("flex", "grid", "block", "list-item")},
    **{f"text-transform: {value}": value for value in ("uppercase", "lowercase", "capitalize")},
    **{f"overflow: {value}": f"overflow-{value}" for value in ("hidden", "clip", "auto")},
    "overflow: auto hidden": "overflow-x-auto overflow-y-hidden",
    "overflow: hidden auto": "overflow-x-hidden overflow-y-auto",
    "flex-direction: column": "flex-col",
    "flex-wrap: wrap": "flex-wrap",
    "flex: 1": "flex-1",
    "flex-shrink: 0": "shrink-0",
    "isolation: isolate": "isolate",
    "visibility: hidden": "invisible",
    "font-style: italic": "italic",
    "font-style: normal": "not-italic",
    "text-transform: none": "normal-case",
    "text-decoration: underline": "underline",
    "text-decoration: line-through": "line-through",
    "text-overflow: ellipsis": "text-ellipsis",
    "line-height: 1": "leading-none",
    "list-style-type: disc": "list-disc",
    "list-style-type: decimal": "list-decimal",
    "color: transparent": "text-transparent",
    "border-radius: 9999px": "rounded-full",
    "contain: size": "contain-size",
    "contain: inline-size": "contain-inline-size",
    "translate: -50% -50%": "-translate-1/2",
    "translate: -50% 0": "-translate-x-1/2",
    "translate: 0 -50%": "-translate-y-1/2",
    "grid-template-columns: minmax(0, 1fr)": "grid-cols-1",
    "grid-template-rows: minmax(0, 1fr)": "grid-rows-1",
    "grid-template-rows: none": "grid-rows-none",
    "grid-column: auto": "col-auto",
    "grid-row: auto": "row-auto",
    "height: auto": "h-auto",
    "right: auto": "right-auto",
    "border-top: 0": "border-t-0",
    "border-left: 0": "border-l-0",
}
_SPACED = {
    **{name: name for name in ("gap", "top", "right", "bottom", "left", "size")},
    "row-gap": "gap-y",
    "column-gap": "gap-x",
    "margin-top": "mt",
    "margin-bottom": "mb",
    "padding-left": "pl",
    "padding-right": "pr",
    "margin-left": "ml",
    "margin-right": "mr",
    "text-indent": "indent",
    "width": "w",
    "height": "h",
    "min-width": "min-w",
    "max-width": "max-w",
    "min-height": "min-h",
    "max-height": "max-h",
}
_KEYWORDS = {"0": "0", "1px": "px", "100%": "full", "50%": "1/2", "fit-content": "fit", "max-content": "max"}
# All sides, then each axis with its two sides.
_SIDED = {
    "padding": ("p", ("px", "pl", "pr"), ("py", "pt", "pb")),
    "margin": ("m", ("mx", "ml", "mr"), ("my", "mt", "mb")),
    "inset": ("inset", ("inset-x", "left", "right"), ("inset-y", "top", "bottom")),
}
_PREFIXED = {
    "flex": "flex",
    "letter-spacing": "tracking",
    "opacity": "opacity",
    "grid-template-columns": "grid-cols",
    "grid-template-rows": "grid-rows",
}
_LINES = {
    "border": "border",
    "outline": "outline",
    **{f"border-{side}": f"border-{side[0]}" for side in SIDES},
}
# Tailwind's default theme: by namespace, the name of each value.
_THEME = {
    "color": {"#ffffff": "white", "#000000": "black"},
    "radius": dict(zip("2px 4px 6px 8px 12px 16px 24px 32px".split(), "xs sm md lg xl 2xl 3xl 4xl".split())),  # noqa: SIM905
    "text": {
        **{"12px": "xs", "14px": "sm", "16px": "base", "18px": "lg", "20px": "xl"},  # noqa: PIE800
        **{f"{size}px": f"{step}xl" for step, size in enumerate((24, 30, 36, 48, 60, 72, 96, 128), 2)},
    },
    "font-weight": {str(weight): name.lower().replace(" ", "") for weight, name in WEIGHT_NAMES.items()}
    | {"400": "normal"},
}
# The usual order: place, size, layout, border, background, padding, text; then the rest.
_ORDER = (
    "position|inset|top|right|bottom|left|z-index|grid-(column|row)|margin.*",
    "display",
    "size|(m..-)?(width|height)",
    "flex|flex-shrink",
    "flex-.*|grid-.*|align-.*|justify-.*|.*gap|overflow",
    "border.*",
    "background.*|object-fit",
    "padding.*",
    "text-align|font|font-size|line-height",
    "font-.*|letter-spacing|white-space",
    "color",
)
_VARIABLE = re.compile(r"var\((--[\w-]+)\)")
_RING = re.compile(r"(inset )?0 0 0 (\S+) (\S+)")
_BLUR = re.compile(r"blur\(([\d.]+px)\)")
_ONE_GRADIENT = re.compile(r"(linear|radial|conic)-gradient\([^()]*\)")
_LARGEST_STEP = 512  # px; beyond it a number of steps says less than the pixels


def needs_rule(name: str, value: str) -> bool:
    """A utility cannot hold a file's address, and Tailwind may print a shorthand after the parts that refine it."""
    return "url(" in value or name in ("background-clip", "background-blend-mode", "mask-mode")


class Tailwind:
    """A token with the name of one of Tailwind's own variables replaces it, so that step of its scale is not used."""

    def __init__(self, token_names: frozenset[str]) -> None:
        self._tokens = token_names
        self._known: dict[tuple[tuple[str, str], ...], list[str]] = {}

    def utilities(self, style: Style) -> list[str]:
        key = tuple(style.items())
        if key not in self._known:
            declarations = sorted(_combined(style).items(), key=lambda declaration: _rank(declaration[0]))
            self._known[key] = [utility for name, value in declarations for utility in self._declare(name, value)]
        return self._known[key]

    def _declare(self, name: str, value: str) -> list[str]:
        if name.startswith(AFTER):
            return [f"after:{utility}" for utility in self._declare(name.removeprefix(AFTER), value)]
        if name.startswith(BELOW):
            width, _, name = name[1:].partition(" ")
            step = BREAKPOINTS.get(int(width))
            variant = f"max-{step}" if step and f"--breakpoint-{step}" not in self._tokens else f"max-[{width}px]"
            return [f"{variant}:{utility}" for utility in self._declare(name, value)]
        found = _EXACT.get(f"{name}: {value}") or self._from_theme(name, value) or _plain(name, value)
        return (found or f"[{name}:{_joined(value)}]").split()

    def _from_theme(self, name: str, value: str) -> str:
        if name in _SPACED:
            return self._spaced(_SPACED[name], value)
        if name in _SIDED:
            return self._sided(name, expand_sides(value.split()))
        if name in ("color", "background-color"):
            return self._named("text" if name == "color" else "bg", "color", value)
        if name == "font":
            return self._text(*value.split("/"))
        if name == "font-size":  # a size of the scale would bring its own line height
            return _arbitrary("text", value, "length:")
        if name == "line-height":
            return self._spaced("leading", value) if self._steps(value) else _arbitrary("leading", value)
        if name == "font-weight":
            return self._named("font", "font-weight", value)
        if name == "border-radius":
            return self._rounded(expand_sides(value.split()))
        if name in _LINES:
            width, line, color = value.split(" ", 2)
            pattern = "" if line == "solid" else f"{name.partition('-')[0]}-{line}"
            return f"{_width(_LINES[name], width)} {pattern} {self._named(_LINES[name], 'color', color)}"
        ring = _RING.fullmatch(value) if name == "box-shadow" else None
        if ring:
            prefix = "inset-ring" if ring[1] else "ring"
            return f"{_width(prefix, ring[2])} {self._named(prefix, 'color', ring[3])}"
        return ""

    def _step(self, namespace: str, value: str) -> str:
        step = _THEME[namespace].get(value, "")
        return "" if f"--{namespace}-{step}" in self._tokens else step

    def _named(self, prefix: str, namespace: str, value: str) -> str:
        step = self._step(namespace, value)
        return f"{prefix}-{step}" if step else _arbitrary(prefix, value)

    def _steps(self, value: str) -> str:
        """The value in steps of the spacing scale, without its sign; else empty."""
        whole = re.fullmatch(r"-?(\d+)px", value)
        is_step = whole and int(whole[1]) % 2 == 0 and int(whole[1]) <= _LARGEST_STEP
        return show_number(int(whole[1]) / 4) if whole and is_step and "--spacing" not in self._tokens else ""

    def _spaced(self, prefix: str, value: str) -> str:
        sign = "-" if value.startswith("-") else ""
        step = _KEYWORDS.get(value.removeprefix("-")) or self._steps(value)
        return f"{sign}{prefix}-{step}" if step else _arbitrary(prefix, value)

    def _sided(self, name: str, sides: Sequence[str]) -> str:
        (top, right, bottom, left), (whole, *axes) = sides, _SIDED[name]
        if len(set(sides)) == 1:
            return self._spaced(whole, top)
        pairs = []
        for (both, start, end), first, second in zip(axes, (left, top), (right, bottom)):
            pairs += [(both, first)] if first == second else [(start, first), (end, second)]
        return " ".join(self._spaced(prefix, value) for prefix, value in pairs if value != "0" or name == "inset")

    def _text(self, size: str, line_height: str) -> str:
        step, leading = self._step("text", size), self._steps(line_height)
        if step and leading:
            return f"text-{step}/{leading}"
        sized = f"text-{step}" if step else _arbitrary("text", size, "length:")
        return " ".join([sized, *self._declare("line-height", line_height)])

    def _rounded(self, corners: Sequence[str]) -> str:
        top_left, top_right, bottom_right, bottom_left = corners
        if len(set(corners)) == 1:
            parts = {"rounded": top_left}
        elif (top_left, bottom_left) == (top_right, bottom_right):
            parts = {"rounded-t": top_left, "rounded-b": bottom_left}
        elif (top_left, top_right) == (bottom_left, bottom_right):
            parts = {"rounded-l": top_left, "rounded-r": top_right}
        else:
            parts = dict(zip(("rounded-tl", "rounded-tr", "rounded-br", "rounded-bl"), corners))
        return " ".join(self._named(prefix, "radius", value) for prefix, value in parts.items() if value != "0")


def _combined(style: Style) -> Style:
    """Declarations that one utility expresses together."""
    style = {name: value for name, value in style.items() if name[0] != "@"}
    if "width" in style and style["width"] == style.get("height"):
        style["size"] = style.pop("width")
        del style["height"]
        stays_square = style["size"].endswith("px") and not any(name.startswith(("min-", "max-")) for name in style)
        if style.get("border-radius") == "50%" and stays_square:
            style["border-radius"] = "9999px"
    if "font-size" in style and "line-height" in style:
        style["font"] = f"{style.pop('font-size')}/{style.pop('line-height')}"
    if all(side in style and " " not in style[side] for side in SIDES):
        style["inset"] = " ".join(style.pop(side) for side in SIDES)
    if "-webkit-line-clamp" in style:
        for name in ("display", "-webkit-box-orient", "overflow"):
            style.pop(name, None)
    return style


@functools.lru_cache(maxsize=256)
def _rank(name: str) -> int:
    return next((rank for rank, names in enumerate(_ORDER) if re.fullmatch(names, name)), len(_ORDER))


def _plain(name: str, value: str) -> str:
    """The utilities that do not depend on the theme; empty if there is none."""
    if name in _ALIGNING:
        return f"{_ALIGNING[name]}-{value.removeprefix('flex-').removeprefix('space-')}"
    if name in _NAMED_BY_VALUE:
        return _NAMED_BY_VALUE[name] + value
    if name in ("grid-column", "grid-row"):
        # A span's utility sets both lines, so with a start the end is given as a line too.
        axis, (start, _, span) = "row" if name == "grid-row" else "col", value.partition("span ")
        start = start.strip(" /")
        end = f"{axis}-end-{int(start) + int(span)}" if start and span else ""
        return f"{axis}-start-{start} {end}" if start else f"{axis}-span-{span}"
    if name == "opacity" and not value.startswith("var"):
        return f"opacity-{show_number(float(value) * 100)}"
    whole = re.fullmatch(r"(-?)(\d+)(deg|px)", value)
    if name in ("rotate", "outline-offset"):
        return f"{whole[1]}{name}-{whole[2]}" if whole else _arbitrary(name, value)
    if name in _PREFIXED:
        equal_tracks = re.fullmatch(r"repeat\((\d+), minmax\(0, 1fr\)\)", value)
        return f"{_PREFIXED[name]}-{equal_tracks[1]}" if equal_tracks else _arbitrary(_PREFIXED[name], value)
    if name == "background" and _ONE_GRADIENT.fullmatch(value):
        return _arbitrary("bg", value)
    blur = _BLUR.fullmatch(value)
    if blur:
        return f"{name.removesuffix('filter')}blur-[{blur[1]}]"
    return f"shadow-[{_joined(value)}]" if name == "box-shadow" and "var(" not in value else ""


def _width(prefix: str, width: str) -> str:
    if re.fullmatch(r"\d+px", width):
        return prefix if width == "1px" else f"{prefix}-{width[:-2]}"
    return _arbitrary(prefix, width, "length:")


def _arbitrary(prefix: str, value: str, hint: str = "") -> str:
    """`hint` tells Tailwind what a variable holds."""
    variable = _VARIABLE.fullmatch(value)
    return f"{prefix}-({hint}{variable[1]})" if variable else f"{prefix}-[{_joined(value)}]"


def _joined(value: str) -> str:
    return value.replace(", ", ",").replace(" ", "_")
