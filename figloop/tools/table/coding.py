"""Design to code."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, NODE, NODES, OVERWRITE, SNAPSHOT, WAIT, Command, Helper, Tool

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_code",
        "Layers as HTML+CSS, React+Tailwind or Vue, with their icons and images.",
        (
            NODES._replace(help="", aliases=("id", "nodeIds")),
            Param("format", "string", choices=("html", "react", "vue")),
            Param("out", "path", "folder"),
            Param("ids", "boolean", "add data-node"),
            Param("components", "object", "map to yours; see help"),
            Param("name", "string", "of the React or Vue page component; by default the layer's", listed=False),
            OVERWRITE._replace(listed=False),
            SNAPSHOT,
            FILE,
        ),
        "figloop.tools.code:code",
        "saves",
        details="The default format is html. With out, the reply lists the files; this frame's earlier output "
        "is replaced if unchanged, anything else only with overwrite. Without out, each block is one file, and the "
        "last names them. The reply gives the fonts to load and notes on what could not be expressed. React needs "
        "Tailwind 4, Vue 3.5.\n"
        "components, for react and vue, is keyed by a component's name, id or key: "
        '{"Button": {"import": "@/ui/button", "name": "Button", "default": false, "props": {"Label": "children", '
        '"Variant": {"name": "tone", "values": {"Primary": "brand"}}}}}. The keys of props are component properties '
        "or names of text layers. Without props, a lone text becomes the children.",
    ),
    Tool(
        "figma_compare",
        "List where a page (url, path or html) differs from a frame.",
        (
            NODE,
            Param("url", "string"),
            Param("path", "path"),
            Param("html", "string"),
            Param("selector", "string"),
            Param("picture", "boolean", aliases=("returnImage",)),
            SNAPSHOT._replace(listed=False),
            Param("strict", "boolean", "a difference is an error, so --call exits with 1", listed=False),
            Param("ignore", "strings", "properties to leave out, such as text or padding", listed=False),
            Param("out", "path", "save the picture, a JPEG", listed=False),
            Param("limit", "integer", "default: 40", bounds=(1, 1000), listed=False),
            Param("width", "integer", "of the window; by default the frame's", bounds=(1, 10_000), listed=False),
            Param("height", "integer", "of the window", bounds=(1, 10_000), listed=False),
            Param("scheme", "string", choices=("light", "dark"), listed=False),
            WAIT,
            OVERWRITE._replace(listed=False),
            FILE._replace(listed=False),
        ),
        "figloop.tools.compare:compare_with_page",
        "saves",
        details="Opens the page in an installed Chrome, Edge, Brave or Chromium, at the frame's width. Elements need "
        "no tags, and only what shows counts. selector is CSS, for the element that is the layer. Each difference is a "
        "cause, with its layer, element, property and both values; like ones are one entry, with count and alsoOn. "
        "Fix them and compare again. picture shows both sides with the differences numbered.",
        reaches_web=True,
    ),
)
COMMANDS: tuple[Command, ...] = ()
HELPERS: tuple[Helper, ...] = ()
