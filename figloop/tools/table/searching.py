"""Searching, following changes and checking."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, NODE, NODES, OVERWRITE, SNAPSHOT, Command, Helper, Tool

_OFFSET = Param("offset", "integer", bounds=(0, 10**9))
_LIMIT = Param("limit", "integer", bounds=(1, 1000))
_PAGE = Param("page", "string", "a page's name or id; by default the current one", aliases=("pageId",))
_SELECTOR = Param("selector", "string", "the matches below nodeId or on the page that have any")

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_find",
        "Find layers on the page, below nodeId or on allPages. name, text: substring or regex. "
        "selector: FRAME[name^=Card] > TEXT.",
        (
            Param("type", "strings", aliases=("types",)),
            Param("name", "string"),
            Param("text", "string"),
            Param("selector", "string"),
            NODES._replace(help=""),
            Param("allPages", "boolean"),
            _PAGE._replace(listed=False),
            _OFFSET,
            _LIMIT._replace(listed=False, help="hits a result, 50 by default"),
            FILE,
        ),
        "figloop.tools.find:find",
        "reads",
        details="A layer must meet every condition given. name and text ignore case, and match where they stand as "
        "written, with * as a wildcard, or as a regular expression; /slashes/ make one mind case. text also reads "
        "stickies, shapes, connectors, tables and code blocks. Hidden layers are found, and marked. Hits come in "
        "document order, each with the names of the layers around it; … marks a cut. The selection does not narrow "
        "a search.",
    ),
    Tool(
        "figma_changes",
        "What the person changed, per layer, since the seq of an earlier answer.",
        (
            Param("since", "integer", bounds=(0, 2**53)),
            Param("includeOwn", "boolean", "your edits too", aliases=("own",)),
            _LIMIT._replace(listed=False, help="layers a result: 50 by default, or 5 without since"),
            FILE,
        ),
        "figloop.tools.changes:changes",
        "reads",
        details="Without since it gives the latest few changes and counts the rest; since: 0 gives all that are kept. "
        "`by` is person, collaborator, you or another agent. Figma reports changes late and without their author, "
        "so yours are told apart by what your calls touched; in doubt, a change counts as the person's. "
        "It covers layers, styles, variables and the list of pages since the plugin started. "
        "Collaborators' edits may be missing on pages that were not opened since then. "
        "A layer's modes, annotations and status are followed only on top layers and on those reported as selected. "
        "Figma does not report instances that follow their component.",
    ),
    Tool(
        "figma_check",
        "Ranked faults: overflow, cut text, overlap, contrast, small targets, raw values that have a token. "
        "Fixes are figma_batch commands.",
        (
            NODES._replace(help=""),
            SNAPSHOT._replace(help=""),
            Param("rules", "strings", "e.g. layout", aliases=("only",)),
            _LIMIT._replace(listed=False, help="layers listed for each finding, 8 by default"),
            FILE,
        ),
        "figloop.tools.check:check",
        "reads",
        details="Categories and their rules. layout: clipped-text, truncated-text, overflow, collapsed, overlap. "
        "accessibility: contrast, touch-target, tiny-text. system: raw-value, missing-font, default-name. Layers with "
        "the same fault form one finding. Join the `fix` lists that you want, pass them to figma_batch as commands, "
        "and check again. With nothing selected it checks the current page.",
    ),
)
COMMANDS: tuple[Command, ...] = (
    Command("get_page_layers", "A page's top-level layers with their bounds.", (_PAGE, _OFFSET, _LIMIT), writes=False),
    Command("get_top_frame", "The outermost frame, component or slide around a layer.", (NODE,), writes=False),
    Command(
        "list_fonts",
        "Available font families with their styles.",
        (Param("family", "string", "part of a name", aliases=("filter", "query", "name")), _OFFSET, _LIMIT),
        writes=False,
    ),
    Command("get_selection_colors", "The colours, variables and paint styles in the selection.", writes=False),
    Command(
        "get_image",
        "Save the original bytes of a layer's image fill.",
        (
            NODE,
            Param("index", "integer", "among its image fills, from 0; by default the top one", bounds=(0, 1000)),
            Param("out", "path", "file or folder; by default the exports folder"),
            OVERWRITE,
        ),
        writes=False,
        prepare="figloop.tools.batch.get_image:prepare",
        present="figloop.tools.batch.get_image:present",
    ),
    Command("get_reactions", "Layers' prototype reactions.", (NODES, _SELECTOR), writes=False),
    Command("get_export_settings", "Layers' export settings.", (NODES, _SELECTOR), writes=False),
)
HELPERS: tuple[Helper, ...] = (
    Helper(
        "query",
        "await query(selector, root?)",
        "The layers that match, below a layer, an id or a list of them; by default on the current page.",
    ),
    Helper("page", "await page(nameOrId?)", "A page, loaded and ready to read; by default the current one."),
)
