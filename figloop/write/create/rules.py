"""What Figma would refuse half-way through a build, noted beforehand. A read shows what Figma has already accepted."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.core.errors import note
from figloop.design.model import MAIN_TYPES
from figloop.markup.parser import Element

_LIMITS = {"minWidth": "min-width", "maxWidth": "max-width", "minHeight": "min-height", "maxHeight": "max-height"}
_FRAMES = ("FRAME", "COMPONENT")


def check_rules(element: Element, parent: Element | None = None, is_in_component: bool = False) -> None:
    """Checks the element and all the layers inside it."""
    if not element.address:
        for message, hint in _breaches(element, parent, is_in_component):
            note(element.error(message, hint))
    # The children of an instance are its main component's layers, about which the markup says little.
    for child in element.children if element.type != "INSTANCE" else ():
        check_rules(child, element, is_in_component or element.type == "COMPONENT")


def _breaches(element: Element, parent: Element | None, is_in_component: bool) -> Iterator[tuple[str, str]]:
    if is_in_component and element.type in MAIN_TYPES:
        yield "a component cannot hold a component.", "Move it out, and put an <instance> of it here."
    if "textFills" in element.values and element.type in (*_FRAMES, "GROUP", "BOOLEAN_OPERATION"):
        yield f"a new <{element.tag}> does not take color.", "Use fill, or put color on the <text> or <icon> inside."
    if element.type == "SECTION" and parent and parent.type in _FRAMES and not parent.is_garbled:
        yield "a <section> can only be on a page or in a section.", "Use a <frame>."
    if element.values.get("counterAxisAlignItems") == "BASELINE" and _layout(element) == "VERTICAL":
        yield "align=baseline is for rows.", "Use start, center or end in a column."
    if parent and parent.type in _FRAMES and _layout(parent) == _layout(element) == "NONE":
        for field in _LIMITS.keys() & element.values.keys():
            if element.values[field] is not None:
                yield f"{_LIMITS[field]} needs auto layout on this layer or its parent.", "Give a size instead."


def _layout(element: Element) -> str | None:
    """The element's layout mode, or None where the markup does not tell."""
    if element.is_garbled or element.address or element.type == "INSTANCE":
        return None
    layout: str = (element.defaults | element.values).get("layoutMode", "NONE")
    return layout
