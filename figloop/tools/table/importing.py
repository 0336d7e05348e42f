"""Web pages."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, OVERWRITE, PICTURE, WAIT, Command, Helper, Tool

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_import",
        "Turn a web page or any HTML into auto-layout layers. Give url, path or html.",
        (
            Param("url", "string"),
            Param("path", "path"),
            Param("html", "string"),
            Param("width", "any", "px: 1280, or 1280,390", aliases=("widths",)),
            Param("selector", "string", "CSS"),
            Param("parentId", "id", aliases=("parent",)),
            Param("out", "path", "save JSON instead"),
            Param("scheme", "string", choices=("light", "dark"), aliases=("colorScheme", "theme"), listed=False),
            Param("components", "boolean", "repeated parts become instances", listed=False),
            Param("bind", "boolean", "default: true; use the file's variables and text styles", listed=False),
            Param("height", "integer", "of the window; default: 900", bounds=(100, 10_000), listed=False),
            WAIT,
            PICTURE._replace(listed=False),
            OVERWRITE._replace(listed=False),
            FILE._replace(listed=False),
        ),
        "figloop.tools.import_page:import_page",
        "adds",
        details="Renders the page in an installed Chrome, Edge, Brave or Chromium, and builds a frame for each width, "
        "all or nothing. html may be a fragment, and may use Tailwind classes. A file gets the web assets of "
        "its own folder. out needs no Figma: it saves a snapshot with its pictures, which path builds later. notes say "
        "what was approximated or left out.",
        reaches_web=True,
    ),
)
COMMANDS: tuple[Command, ...] = ()
HELPERS: tuple[Helper, ...] = ()
