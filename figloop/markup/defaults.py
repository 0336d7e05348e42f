"""What an attribute is when markup does not say: the printer leaves it out, and a new layer gets it."""

from __future__ import annotations

from functools import cache

from figloop.design.rest import PADDING_FIELDS, usual_stroke_align
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.tags import FRAMES, LABELLED, SHAPES
from figloop.markup.values import Values

_PLAIN_FRAMES = FRAMES - {"SLIDE", "INSTANCE"}
_UNFILLED = _PLAIN_FRAMES | (SHAPES - {"BOOLEAN_OPERATION"})
_TEXT_ALIGNS = {"CENTER": "CENTER", "MAX": "RIGHT"}
_NEED_LAYOUT = frozenset({"itemSpacing", "primaryAxisAlignItems", "counterAxisAlignItems", *PADDING_FIELDS})


@cache
def default_texts(kind: str) -> dict[str, str | None]:
    """Each attribute's default. None where Figma's own default is kept, so that a read always states the value."""
    texts = {name: row.default for name, row in PROPERTIES.items()}
    texts["stroke-align"] = usual_stroke_align(kind).lower()
    if kind not in _UNFILLED | {"INSTANCE", "TEXT", "UNKNOWN"}:
        texts["fill"] = None
    if kind in LABELLED or kind == "SECTION":
        texts.update(dict.fromkeys(("size", "weight", "color", "stroke", "stroke-width")))
    if kind == "LINE":
        texts["stroke"] = "#000000"
    return texts


def default_sizing(kind: str, has_layout: bool, column_align: str | None) -> tuple[str, str] | None:
    """Text fills the width of a column. `column_align` is None outside a column, and in a column that hugs."""
    if kind == "TEXT":
        return "FILL" if column_align else "HUG", "HUG"
    return ("HUG", "HUG") if has_layout and kind != "SLIDE" else None


def default_text_align(sizing: str | None, column_align: str | None) -> str:
    """Text that fills a column is aligned as the column's other children are."""
    return _TEXT_ALIGNS.get(column_align or "", "LEFT") if sizing == "FILL" else "LEFT"


def grow_along(values: Values, direction: str) -> None:
    """In a row or a column, flex means filling the side that runs along it."""
    if direction in ("HORIZONTAL", "VERTICAL") and values.pop("layoutGrow", 0):
        values["layoutSizing" + direction.title()] = "FILL"


def room_inside(values: Values, outer: float | None) -> float | None:
    """The most width that a hugging column can give a child, by its own max-width or the `outer` room."""
    if values.get("layoutMode") != "VERTICAL" or values.get("layoutSizingHorizontal") != "HUG":
        return None
    lengths = (values.get("maxWidth") or outer, values.get("paddingLeft", 0), values.get("paddingRight", 0))
    width, left, right = (length.get("value") if isinstance(length, dict) else length for length in lengths)
    return None if width is None or left is None or right is None else max(width - left - right, 1)


def implied_layout(values: Values, children: list[dict[str, str]]) -> str | None:
    """The layout of a frame that names none, given its children's attributes."""
    if values.keys() & {"gridColumnCount", "gridRowCount"}:
        return "GRID"
    if values.get("layoutWrap") == "WRAP":
        return "HORIZONTAL"
    fills = any("flex" in child or "fill" in (child.get("width"), child.get("height")) for child in children)
    # With no size, and no places for its children, a frame only wraps them.
    has_size = "HUG" not in (values.get("layoutSizingHorizontal", "HUG"), values.get("layoutSizingVertical", "HUG"))
    wraps = bool(children) and not has_size and not any(child.keys() & {"x", "y"} for child in children)
    return "VERTICAL" if fills or wraps or not _NEED_LAYOUT.isdisjoint(values) else None


def creation_defaults(kind: str, values: Values, children: list[dict[str, str]], column_align: str | None) -> Values:
    """The values that a new layer must be given, because Figma's defaults differ from the markup's."""
    # An absolute layer would stay where auto layout first put it.
    defaults: Values = {"x": 0, "y": 0} if values.get("layoutPositioning") == "ABSOLUTE" else {}
    if kind in _UNFILLED and kind != "LINE" and "fillStyle" not in values:
        defaults["fills"] = []
    if kind in ("VECTOR", "COMPONENT_SET") and "strokeStyle" not in values:
        defaults["strokes"] = []
    if kind in _PLAIN_FRAMES:
        defaults["clipsContent"] = False
    can_flow = kind in _PLAIN_FRAMES or (kind == "SLIDE" and not _NEED_LAYOUT.isdisjoint(values))
    if can_flow and "layoutMode" not in values and (layout := implied_layout(values, children)):
        defaults["layoutMode"] = layout
    if can_flow and values.get("layoutWrap") == "WRAP" and "itemSpacing" in values:
        defaults["counterAxisSpacing"] = 0  # or it would follow column-gap
    sizing = default_sizing(kind, (defaults | values).get("layoutMode", "NONE") != "NONE", column_align)
    if sizing and "textAutoResize" not in values:
        defaults["layoutSizingHorizontal"], defaults["layoutSizingVertical"] = sizing
    align = default_text_align((defaults | values).get("layoutSizingHorizontal"), column_align)
    if kind == "TEXT" and align != "LEFT":
        defaults["textAlignHorizontal"] = align
    return {field: value for field, value in defaults.items() if field not in values}
