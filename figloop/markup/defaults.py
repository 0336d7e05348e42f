"""What an attribute is when markup does not say: the printer leaves it out, and a new layer gets it."""

from __future__ import annotations

from functools import cache

from figloop.design.rest import usual_stroke_align
from figloop.markup.properties import PROPERTIES
from figloop.markup.tags import FRAMES, LABELLED, SHAPES
from figloop.markup.values import Values

_UNFILLED = (FRAMES - {"SLIDE", "INSTANCE"}) | (SHAPES - {"BOOLEAN_OPERATION"})


@cache
def default_texts(kind: str) -> dict[str, str | None]:
    """None where Figma's own default is kept, so that a read always states the value."""
    texts = {name: row.default for name, row in PROPERTIES.items()}
    texts["stroke-align"] = usual_stroke_align(kind).lower()
    if kind not in _UNFILLED | {"INSTANCE", "TEXT", "UNKNOWN"}:
        texts["fill"] = None
    if kind in LABELLED or kind == "SECTION":
        texts.update(dict.fromkeys(("size", "weight", "color", "stroke", "stroke-width")))
    if kind == "LINE":
        texts["stroke"] = "#000000"
    return texts


def default_sizing(kind: str, has_layout: bool, in_wide_column: bool) -> tuple[str, str] | None:
    """Text wraps in a column, unless the column takes its width from the text."""
    if kind == "TEXT":
        return "FILL" if in_wide_column else "HUG", "HUG"
    return ("HUG", "HUG") if has_layout and kind != "SLIDE" else None


def creation_defaults(kind: str, values: Values, is_wrapper: bool, in_wide_column: bool) -> Values:
    """Where a layer that Figma has just made differs from the markup's defaults."""
    defaults: Values = {}
    if kind in _UNFILLED - {"LINE"} and "fillStyle" not in values:
        defaults["fills"] = []
    if kind in ("VECTOR", "COMPONENT_SET") and "strokeStyle" not in values:
        defaults["strokes"] = []
    if kind in FRAMES - {"SLIDE", "INSTANCE"}:
        defaults["clipsContent"] = False
        if is_wrapper:
            defaults["layoutMode"] = "VERTICAL"
    sizing = default_sizing(kind, (defaults | values).get("layoutMode", "NONE") != "NONE", in_wide_column)
    if sizing and "textAutoResize" not in values:
        defaults["layoutSizingHorizontal"], defaults["layoutSizingVertical"] = sizing
    return {field: value for field, value in defaults.items() if field not in values}
