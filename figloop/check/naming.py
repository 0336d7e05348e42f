"""Layers that still have Figma's default names, and names that their content suggests."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from figloop.check.findings import Change, Finding
from figloop.design.model import Layer, Text
from figloop.design.queries import LARGEST_ICON, is_inherited
from figloop.design.roles import DEFAULT_NAME, has_default_name

_NAME_LENGTH = 32
_ITEMS_NAMED = 3


def default_names(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if not has_default_name(layer) or is_inherited(layer) or _is_in_drawing(layer):
            continue
        name = _suggested_name(layer)
        fix = (Change(layer, {"name": name}),) if name and not DEFAULT_NAME.fullmatch(name) else ()
        yield Finding("default-name", "note", layer, "Layers still have Figma's default names.", "", fix)


def _is_in_drawing(layer: Layer) -> bool:
    parent = layer.parent
    if parent is None or parent.type == "PAGE":
        return False
    return max(parent.width, parent.height) <= LARGEST_ICON or (parent.type == "GROUP" and not layer.children)


def _suggested_name(layer: Layer) -> str:
    items = [child for child in layer.visible_children if _heading(child)]
    if len(items) > 1 and len({_kind(item) for item in items}) == 1:  # a list, which no one item stands for
        titles = list(dict.fromkeys(_shortened(_heading(item), _NAME_LENGTH // 2) for item in items))
        more = "…" if len(titles) > _ITEMS_NAMED else ""
        return f"{titles[0]} list" if len(titles) == 1 else ", ".join(titles[:_ITEMS_NAMED]) + more
    if items:
        heading = _heading(layer)
        is_wrapper = any(item.children and _heading(item) is heading for item in items)
        return _shortened(heading, _NAME_LENGTH) + (" container" if is_wrapper else "")
    if any(paint.type == "IMAGE" for paint in layer.fills):
        return "Image"
    if layer.layout:
        return {"HORIZONTAL": "Row", "VERTICAL": "Column"}.get(layer.layout.mode, "Grid")
    if layer.children:
        return ""
    if min(layer.width, layer.height) <= 2:
        return "Divider"
    is_backmost = layer.parent is not None and layer.index == 0 and layer.width >= layer.parent.width > 0
    return "Background" if is_backmost else ""


def _heading(layer: Layer) -> Text | None:
    """The layer's first text in the largest size. Words come before figures, since a price names nothing."""
    texts = (inner.text for inner in layer.walk(hidden=False) if inner.text and inner.text.characters.strip())
    return max(texts, key=lambda text: (any(map(str.isalpha, text.characters[:100])), text.font.size), default=None)


def _kind(item: Layer) -> tuple[object, ...]:
    heading = _heading(item)
    return item.type, heading and heading.font.size, heading and heading.font.weight


def _shortened(text: Text | None, length: int) -> str:
    lines = textwrap.wrap(" ".join(text.characters.strip()[: 4 * length].split()), length) if text else []
    return lines[0] if lines else ""
