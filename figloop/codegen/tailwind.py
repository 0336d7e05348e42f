"""CSS declarations as Tailwind 4 utilities."""

from __future__ import annotations

import functools
import re

from figloop.codegen.tree import AFTER, Style
from figloop.codegen.values import number

_ALIGNMENTS = {"flex-start": "start", "flex-end": "end", "space-between": "between"}
_ALIGNING = {
    "justify-content": "justify",
    "align-items": "items",
    "align-self": "self",
    "align-content": "content",
    "justify-self": "justify-self",
}
_NAMED_BY_VALUE = {"position": "", "text-align": "text-", "object-fit": "object-", "white-space": "whitespace-"}
_NAMED_BY_VALUE.update(
    {"appearance": "appearance-", "mix-blend-mode": "mix-blend-", "pointer-events": "pointer-events-"}
)
_WEIGHTS = ("thin", "extralight", "light", "normal", "medium", "semibold", "bold", "extrabold", "black")
_EXACT = {
    **{f"display: {value}": value for value in ("flex", "grid", "block", "contents", "list-item")},
    **{f"font-weight: {index}00": f"font-{name}" for index, name in enumerate(_WEIGHTS, 1)},
    **{f"text-transform: {value}": value for value in ("uppercase", "lowercase", "capitalize")},
    **{f"overflow: {value}": f"overflow-{value}" for value in ("hidden", "clip", "auto")},
    "overflow: auto hidden": "overflow-x-auto overflow-y-hidden",
    "overflow: hidden auto": "overflow-x-hidden overflow-y-auto",
    "flex-direction: column": "flex-col",
    "flex-wrap: wrap": "flex-wrap",
    "overflow-wrap: break-word": "wrap-break-word",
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
    "color: #ffffff": "text-white",
    "color: #000000": "text-black",
    "background-color: #ffffff": "bg-white",
    "background-color: #000000": "bg-black",
    "border-radius: 9999px": "rounded-full",
    "contain: size": "contain-size",
    "contain: inline-size": "contain-inline-size",
    "translate: -50% -50%": "-translate-1/2",
    "translate: -50% 0": "-translate-x-1/2",
    "translate: 0 -50%": "-translate-y-1/2",
    'content: ""': "",  # the after: variant sets it
    "border-top: 0": "border-t-0",
}
_SPACED = {
    **{name: name for name in ("gap", "top", "right", "bottom", "left")},
    "row-gap": "gap-y",
    "column-gap": "gap-x",
    "margin-top": "mt",
    "padding-left": "pl",
    "padding-right": "pr",
    "margin-right": "mr",
    "text-indent": "indent",
    "width": "w",
    "height": "h",
    "min-width": "min-w",
    "max-width": "max-w",
    "size": "size",
    "min-height": "min-h",
    "max-height": "max-h",
}
_KEYWORDS = {"0": "0", "1px": "px", "100%": "full", "50%": "1/2", "fit-content": "fit", "max-content": "max"}
_SIDED = {
    "padding": ("p", "py", "px", "pt", "pr", "pb", "pl"),
    "margin": ("m", "my", "mx", "mt", "mr", "mb", "ml"),
    "inset": ("inset", "inset-y", "inset-x", "top", "right", "bottom", "left"),
}
# A prefix, and the hint that tells Tailwind what a variable holds.
_PREFIXED = {
    "background-color": ("bg", ""),
    "color": ("text", ""),
    "font-size": ("text", "length:"),
    "font-weight": ("font", ""),
    "line-height": ("leading", ""),
    "letter-spacing": ("tracking", ""),
    "border-radius": ("rounded", ""),
    "opacity": ("opacity", ""),
    "rotate": ("rotate", ""),
    "grid-template-columns": ("grid-cols", ""),
    "grid-template-rows": ("grid-rows", ""),
}
_BORDERS = {
    "border": "border",
    **{f"border-{side}": f"border-{side[0]}" for side in ("top", "right", "bottom", "left")},
}
_VARIABLE = re.compile(r"var\((--[\w-]+)\)")
_RING = re.compile(r"(inset )?0 0 0 (\S+) (\S+)")
_LARGEST_STEP = 512  # px; beyond it a number of steps says less than the pixels


def needs_rule(name: str, value: str) -> bool:
    """A utility cannot hold a file's address, and Tailwind may print a shorthand after the parts that refine it."""
    return "url(" in value or name in ("background-clip", "background-blend-mode", "mask-mode")


def utilities(style: Style) -> list[str]:
    if "width" in style and style["width"] == style.get("height"):
        style = {"size" if name == "width" else name: value for name, value in style.items() if name != "height"}
    if "-webkit-line-clamp" in style:
        style = {
            name: value for name, value in style.items() if name not in ("display", "-webkit-box-orient", "overflow")
        }
    return [utility for name, value in style.items() if name[0] != "@" for utility in _utilities(name, value)]


@functools.lru_cache(maxsize=8192)
def _utilities(name: str, value: str) -> tuple[str, ...]:
    if name.startswith(AFTER):
        return tuple(f"after:{utility}" for utility in _utilities(name.removeprefix(AFTER), value))
    exact = _EXACT.get(f"{name}: {value}")
    return tuple((exact if exact is not None else _utility(name, value) or f"[{name}:{_joined(value)}]").split())


def _utility(name: str, value: str) -> str:
    if name in _ALIGNING:
        return f"{_ALIGNING[name]}-{_ALIGNMENTS.get(value, value)}"
    if name in _NAMED_BY_VALUE:
        return _NAMED_BY_VALUE[name] + value
    if name in _SPACED:
        return _spaced(_SPACED[name], value)
    if name in _SIDED:
        return _sided(_SIDED[name], value.split())
    if name in ("z-index", "-webkit-line-clamp"):
        return f"{'z' if name == 'z-index' else 'line-clamp'}-{value}"
    if name in ("grid-column", "grid-row"):
        # A span's utility sets both lines, so with a start the end is given as a line too.
        axis, (start, _, span) = name[5:8], value.partition("span ")
        start = start.strip(" /")
        end = f"{axis}-end-{int(start) + int(span)}" if start and span else ""
        return f"{axis}-start-{start} {end}" if start else f"{axis}-span-{span}"
    equal_tracks = re.fullmatch(r"repeat\((\d+), minmax\(0, 1fr\)\)", value)
    if name in _PREFIXED:
        prefix, hint = _PREFIXED[name]
        return f"{prefix}-{equal_tracks[1]}" if equal_tracks else _arbitrary(prefix, value, hint)
    if name in _BORDERS:
        width, line, color = value.split(" ", 2)
        pattern = "" if line == "solid" else f"border-{line}"
        return f"{_width(_BORDERS[name], width)} {pattern} {_arbitrary(_BORDERS[name], color)}"
    ring = _RING.fullmatch(value) if name == "box-shadow" else None
    if ring:
        prefix = "inset-ring" if ring[1] else "ring"
        return f"{_width(prefix, ring[2])} {_arbitrary(prefix, ring[3])}"
    return f"shadow-[{_joined(value)}]" if name == "box-shadow" and "var(" not in value else ""


def _sided(prefixes: tuple[str, ...], values: list[str]) -> str:
    if len(values) == 1:
        return _spaced(prefixes[0], values[0])
    pairs = zip(prefixes[1:3], values) if len(values) == 2 else zip(prefixes[3:], [*values, values[1]])
    return " ".join(_spaced(prefix, value) for prefix, value in pairs if value != "0" or prefixes[0] == "inset")


def _spaced(prefix: str, value: str) -> str:
    if value in _KEYWORDS:
        return f"{prefix}-{_KEYWORDS[value]}"
    whole = re.fullmatch(r"(-?)(\d+)px", value)
    if whole and int(whole[2]) % 2 == 0 and int(whole[2]) <= _LARGEST_STEP:
        return f"{whole[1]}{prefix}-{number(int(whole[2]) / 4)}"
    return _arbitrary(prefix, value)


def _width(prefix: str, width: str) -> str:
    if re.fullmatch(r"\d+px", width):
        return prefix if width == "1px" else f"{prefix}-{width[:-2]}"
    return _arbitrary(prefix, width, "length:")


def _arbitrary(prefix: str, value: str, hint: str = "") -> str:
    variable = _VARIABLE.fullmatch(value)
    return f"{prefix}-({hint}{variable[1]})" if variable else f"{prefix}-[{_joined(value)}]"


def _joined(value: str) -> str:
    return value.replace(", ", ",").replace(" ", "_")
