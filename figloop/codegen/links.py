"""Where a layer leads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from figloop.codegen.tree import Notes
from figloop.design.model import Layer

_SAFE_LINK = re.compile(r"https?://|mailto:|tel:|#|/(?![/\\])", re.IGNORECASE)
_BARE_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+(/|$)")


def link_target(url: str, layer: Layer, notes: Notes) -> str:
    """Empty for a link that could run code."""
    url = url.strip()
    url = "https://" + url if _BARE_DOMAIN.match(url) else url
    if not _SAFE_LINK.match(url):
        notes.add("A link that is not http, https, mailto or tel is left out.", layer)
        return ""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")


def actions_of(layer: Layer) -> Iterator[Mapping[str, Any]]:
    return (action for reaction in layer.reactions for action in reaction.get("actions") or () if action)


def opened_url(layer: Layer) -> str:
    """The address that a click opens in the prototype."""
    if not layer.reactions:
        return ""
    return next((str(action.get("url", "")) for action in actions_of(layer) if action.get("type") == "URL"), "")


def href(layer: Layer, notes: Notes) -> str:
    url = opened_url(layer) or (layer.text.font.link if layer.text else "")
    if not url:
        notes.add('Links that have no address in the design point to "#".')
    return (url and link_target(url, layer, notes)) or "#"
