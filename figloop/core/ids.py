"""Layer ids and file links, as people paste them."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import parse_qs, unquote

from figloop.core.errors import ToolError, note

_LINK = re.compile(r"(?:https?://)?(?:[\w-]+\.)*figma\.com/\w+/(\w+)(?:/branch/(\w+))?", re.IGNORECASE)
_ADDRESS = re.compile(r"[IT]?\d+[:-]\d+(;[^/\s]+)?(/|$)")  # as LAYER_ADDRESS in the plugin's destinations.js
_TARGET = re.compile(r"((node|layer|target)_?)?ids?|(node|layer|target)s?|selector", re.IGNORECASE)
_NEVER_ON_SELECTION = ("figma_find", "figma_place_image")
# A name in a path may hold commas, as a variant's does.
_BEFORE_NEXT_ID = re.compile(r",(?=\s*(?:I?\d+(?:[:-]|%3A)\d|https?:|(?:[\w-]+\.)?figma\.com/|,|$))", re.IGNORECASE)


def is_address(text: str) -> bool:
    """Whether the text is an id, perhaps with a path after it. A name such as "1-2 Login" is not."""
    return bool(_ADDRESS.match(text))


def layer_id_or_name(text: str) -> str:
    """Figma's spelling of an id or a link. A layer's name is returned as it is."""
    address = layer_id(text)
    return address if linked_file(text) or is_address(address) else text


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


def split_ids(text: str) -> list[str]:
    """Ids, paths and links with commas between them."""
    return _BEFORE_NEXT_ID.split(text) if "/" in text else text.split(",")


def refuse_null_target(owner: str, given: dict[str, Any], others: set[str]) -> None:
    """Some clients send null for each argument that is left out, so null passes if another argument names layers.

    Otherwise the null is from an agent's lookup that found nothing, and must not mean the selection or the whole page.
    `others` are the names of the arguments that are not null.
    """
    nulls = [name for name, value in given.items() if value is None and _TARGET.fullmatch(name)]
    if not nulls or owner in _NEVER_ON_SELECTION or others & {"nodeId", "markup", "snapshot", "clear"}:
        return
    if "selector" not in others or not owner.startswith("figma_"):  # no client fills in a command's params
        hint = "Give a layer's id. Only a target that is left out means the selection; figma_status lists that."
        note(ToolError("BAD_ARGUMENT", f"{nulls[0]} of {owner} is null, which names no layer.", hint))
