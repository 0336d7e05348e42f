"""Differences as the entries of a reply."""

from __future__ import annotations

from typing import Any

from figloop.check.findings import excerpt
from figloop.compare.differences import Difference
from figloop.compare.marks import Mark
from figloop.design.infer.blocks import ADDED
from figloop.design.model import Design

_OTHERS_LISTED = 12
_STYLES = {"background": "fill", "color": "fill", "border-color": "stroke", "shadow": "effect", "blur": "effect"}
_TYPOGRAPHY = ("font-", "line-height", "letter-spacing")


def layer_id(mark: Mark) -> str:
    """A row or column that only inference sees goes by its first layer."""
    return mark.layer.id.partition(ADDED)[0]


def element_of(difference: Difference) -> Mark:
    """The page's mark; where a wrapper has none, that of its content, or else of what holds it."""
    found = (one.partner for one in (*difference.mark.walk(), *difference.mark.ancestors()))
    return difference.element or next(filter(None, found))


def entry(group: list[Difference], design: Design) -> dict[str, Any]:
    first = group[0]
    layer, origin = design.by_id.get(layer_id(first.mark), first.mark.layer), element_of(first).origin
    found: dict[str, Any] = {
        "layer": layer.id,
        "name": excerpt(layer.name),
        "element": origin.selector if origin else "html",
        "property": first.property,
        "design": first.design,
        "page": first.page,
    }
    if first.variable:
        variable = design.variables.get(first.variable)
        found["variable"] = variable.name if variable else first.variable
    kind = "text" if first.property.startswith(_TYPOGRAPHY) else _STYLES.get(first.property, "")
    if style := design.styles.get(layer.styles.get(kind, "")):
        found["style"] = style.name
    if len(group) > 1:
        found["count"] = len(group)
        others = dict.fromkeys(layer_id(one.mark) for one in group)
        found.update({"alsoOn": list(others)[1 : _OTHERS_LISTED + 1]} if len(others) > 1 else {})
    return found
