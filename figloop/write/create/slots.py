"""Describes the content that markup gives to a slot of a new instance."""

from __future__ import annotations

from typing import Any

from figloop.markup.parser import Element
from figloop.markup.values import Values


def outline(element: Element) -> Values:
    """Enough of a slot's content for the plugin to tell whether the slot still holds what the component put there."""
    hidden = element.attributes.get("hidden-children", "0")
    is_counted = "children" not in element.omitted and hidden.isdecimal()
    return {
        "count": len(element.children) + int(hidden) if is_counted else None,
        "children": [
            {"at": child.at, "type": child.type, "name": _printed_name(child)}
            | (outline(child) if child.type in ("FRAME", "SLOT") else {})
            for child in element.children
        ],
    }


def _printed_name(element: Element) -> Any:
    """A read leaves out the name of a text that is named after its characters."""
    return element.values.get("name", None if "references" in element.values else element.values.get("characters"))
