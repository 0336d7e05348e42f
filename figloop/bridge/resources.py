"""The selection and the change feed as MCP resources."""

from __future__ import annotations

from figloop.core.context import Context
from figloop.core.results import compact
from figloop.tools.changes import changes

SELECTION = "figloop://selection"
CHANGES = "figloop://changes"

RESOURCES = [
    {
        "uri": SELECTION,
        "name": "selection",
        "title": "Figma selection",
        "description": "The current page and the layers selected on it: the first 100, and their total.",
        "mimeType": "application/json",
    },
    {
        "uri": CHANGES,
        "name": "changes",
        "title": "Figma changes",
        "description": "The latest changes by others, per layer, as figma_changes gives them.",
        "mimeType": "application/json",
    },
]


def read(context: Context, uri: str) -> str:
    return compact(context.run("selection").value) if uri == SELECTION else changes(context, {}).text
