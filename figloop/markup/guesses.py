"""What someone who knows HTML and CSS writes first: made to work where it can, and answered with our spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from figloop.core.errors import nearest
from figloop.css.syntax import BadValue
from figloop.markup.paints import parse_paints
from figloop.markup.tags import LABELLED, TEXTS, TYPE_OF_TAG

DIRECTIONS = ("row", "column")
_LENGTH = r"[\d.]+(px|r?em)?"
_BARE_WORDS = {**dict.fromkeys((*DIRECTIONS, "grid"), "layout"), "absolute": "position"}

_STRUCTURAL = ("layout", "display", "direction", "columns", "rows", "position", "of", "component", "prop", "name")

_USE_TEXT = "Use <text>, with size and weight or a style."
_USE_FRAME = "Use <frame>, <row> or <column>, with a <text> inside for any words."
TAG_HINTS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "span", "label", "a", "b", "heading"), _USE_TEXT),
    **dict.fromkeys(("div", "header", "footer", "nav", "main", "ul", "ol", "li", "form", "box", "view"), _USE_FRAME),
    **dict.fromkeys(("button", "input", "card"), f'{_USE_FRAME} For a component, <instance of="Name">.'),
    "circle": "Use <ellipse>.",
    "hr": "Use <line width=fill/>.",
    "spacer": "Use gap on the parent, justify=space-between, or <frame width=fill height=1/>.",
}
PROPERTY_HINTS = {
    "margin": "Figma has no margins. Use gap or padding on the parent.",
    "z": "Later siblings are on top. Reorder them, or use first-on-top on the parent.",
    "transform": "Use rotation, flip, x and y.",
    "right": 'Use x, with constraints="right top".',
    "bottom": 'Use y, with constraints="left bottom".',
}


def meant_tag(name: str) -> str | None:
    """The tag whose attributes an unknown one most likely has."""
    if name in TAG_HINTS:
        return {_USE_TEXT: "text", _USE_FRAME: "frame"}.get(TAG_HINTS[name])
    return next(iter(nearest(name, TYPE_OF_TAG)), None) if name.islower() else None


def may_be_structural(name: str, value: str) -> bool:
    """Whether a refused attribute may have been meant as one that other elements depend on."""
    is_bare_word = value == "true"
    return is_bare_word or name[:1].isupper() or bool(nearest(name, _STRUCTURAL))


def spelt_out(given: Mapping[str, Any], kind: str | None) -> Iterator[tuple[str, Any]]:
    """Attributes, with each shorthand replaced by those that it stands for."""
    size_pattern = _LENGTH + r"|\$.+" * (kind == "SVG")
    for name, value in given.items():
        if name in _BARE_WORDS and value in ("true", True):
            yield _BARE_WORDS[name], name
        elif name == "rotate":  # CSS turns clockwise, and Figma the other way
            angle = str(value or 0).strip().removeprefix("+")
            yield "rotation", angle[1:] if angle.startswith("-") else "-" + angle
        elif name == "label" and kind in LABELLED:
            yield "text", value
        elif name == "size" and kind and kind not in TEXTS and re.fullmatch(size_pattern, str(value)):
            yield from ((side, value) for side in ("width", "height"))
        elif name in ("fill", "stroke") and kind == "SVG":  # of an <icon>, since an <svg> keeps these for its drawing
            yield "color", value
        elif name == "color" and kind == "INSTANCE" and not _is_paint(str(value)):
            yield '"color', value  # quoted, so the component's own, as in color=primary
        elif name == "style" and isinstance(value, str) and _is_css(value, kind):
            for declaration in filter(str.strip, value.split(";")):
                css_name, _, css_value = declaration.partition(":")
                yield css_name.strip(), css_value.strip()
        else:
            yield name, value


def _is_paint(text: str) -> bool:
    try:
        return bool(parse_paints(text))
    except BadValue:
        return text.startswith("#")


def _is_css(text: str, kind: str | None) -> bool:
    """On text, `style` names a text style, and a name may hold a colon too."""
    start = r"[a-z-]+" if kind and kind not in TEXTS else r"color|(font|text|line|letter|background|border)-[a-z]+"
    return bool(re.match(rf"\s*({start})\s*:", text))
