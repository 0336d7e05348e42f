"""Layer ids and file links, as people paste them."""

from __future__ import annotations

import re
from urllib.parse import parse_qs, unquote

_LINK = re.compile(r"(?:https?://)?(?:[\w-]+\.)*figma\.com/\w+/(\w+)(?:/branch/(\w+))?", re.IGNORECASE)


def linked_file(text: str) -> str | None:
    """The key of the file or branch that a Figma link opens; None if the text is no link."""
    link = _LINK.match(text.strip())
    return (link[2] or link[1]) if link else None


def layer_id(text: str) -> str:
    """Figma's spelling of an id, given as 12:34, 12-34, 12%3A34 or a link. Empty for a link to no layer.

    A path may follow the id, as in 12:34/0/Title. Each step is a child's position or a descendant's name.
    """
    text = text.strip()
    if linked_file(text):
        text = parse_qs(text.partition("?")[2].partition("#")[0]).get("node-id", [""])[0]
    start, slash, steps = text.partition("/")
    return re.sub(r"(?<=\d)-(?=\d)", ":", unquote(start)) + slash + steps
