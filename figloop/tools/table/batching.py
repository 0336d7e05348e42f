"""Batches, images, and the commands for structure and view."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, NODES, SELECTOR, TARGETS, Command, Helper, Tool

ENTRY = (Param("command", "string", required=True), Param("params", "object", aliases=("args",)))

_PARENT = Param("parentId", "id", required=True)
_INDEX = Param("index", "integer", "0 is the bottom layer, or the first in auto layout", bounds=(0, 1_000_000))
_KEEP_POSITION = Param("keepPosition", "boolean", "stay put on the canvas, instead of keeping x and y")
_NAME = Param("name", "string")
_SIDE = (0.01, 100_000)

_PLACING = (
    Param("path", "path"),
    Param("url", "string"),
    Param("svg", "string", "SVG source"),
    NODES._replace(help="fill these instead of adding a layer"),
    Param("parentId", "id"),
    Param("scaleMode", "string", choices=("FILL", "FIT", "CROP", "TILE")),
    Param("maxSide", "integer", bounds=(1, 4096)),
    SELECTOR._replace(listed=False),
    _NAME._replace(listed=False),
    Param("x", "number", listed=False),
    Param("y", "number", listed=False),
    Param("width", "number", "alone, it keeps the proportions", bounds=_SIDE, listed=False),
    Param("height", "number", bounds=_SIDE, listed=False),
)

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_batch",
        "Run commands in order, all or nothing: build, edit, delete, clone, list_text, replace_text, variables, "
        'components and more (figma_help commands). A value "$0.id" is the id of result 0.',
        (
            Param("commands", "objects", required=True, fields=ENTRY),
            Param("stopOnError", "boolean", "false: keep partial work"),
            FILE,
        ),
        "figloop.tools.batch:batch",
        "edits",
        details="A whole value $N.path takes a field of result N, as in $0.id or $0.children.1.id; a result that is a "
        "layer also offers children, parent, name, type, x, y, width and height. $$0.id is the text $0.id. Deletions "
        "wait until the end, so a later read in the same batch may still show the layer. With stopOnError false each "
        "failed command is rolled back alone and leaves null in results; errors says why; executed counts the rest.",
    ),
    Tool(
        "figma_place_image",
        "Place an image (PNG, JPEG, GIF, WebP, BMP, AVIF) as a layer or a fill, or SVG as vectors.",
        (*_PLACING, FILE),
        "figloop.tools.place_image:place_image",
        "edits",
        details="Give one of path, url and svg. An image is scaled down to maxSide px (4096 at most) and converted "
        "where Figma needs it; the reply says which. A new layer goes on free canvas, or into parentId, no wider than "
        "that. nodeId replaces those layers' fills. A URL must be public, unless the setting FIGLOOP_LOCAL_URLS is 1; "
        "FIGLOOP_NO_URLS=1 forbids all.",
        reaches_web=True,
    ),
)

COMMANDS: tuple[Command, ...] = (
    Command("append", "Move layers to the end of a parent.", (*TARGETS, _PARENT, _KEEP_POSITION)),
    Command(
        "insert",
        "Move layers into a parent at an index.",
        (*TARGETS, _PARENT, _INDEX._replace(required=True), _KEEP_POSITION),
    ),
    Command(
        "reorder",
        "Move layers or pages among their siblings. Give index or to.",
        (*TARGETS, _INDEX, Param("to", "string", choices=("front", "back", "forward", "backward"))),
    ),
    Command(
        "clone",
        "Copy layers or pages. Without an offset or a parent, a copy goes to the right of its original.",
        (*TARGETS, Param("offsetX", "number"), Param("offsetY", "number"), Param("parentId", "id"), _NAME),
    ),
    Command(
        "rename",
        "Rename many layers by a template, or by find and replace.",
        (
            *TARGETS,
            Param("name", "string", "{n} counts, {name} is the old name, {text} the first 60 characters of its text"),
            Param("start", "integer", "of {n}; default 1"),
            Param("find", "string", "plain text, in exact case"),
            Param("replace", "string"),
        ),
    ),
    Command("delete", "Delete layers or pages, once all other commands have succeeded.", TARGETS),
    Command("group", "Group layers, at the place of the top one.", (*TARGETS, _NAME)),
    Command("ungroup", "Dissolve groups or frames, keeping their children.", TARGETS),
    Command("flatten", "Merge layers into one vector.", (*TARGETS, _NAME)),
    Command("union", "Join shapes in a boolean group.", (*TARGETS, _NAME)),
    Command("subtract", "Cut the upper shapes out of the bottom one.", (*TARGETS, _NAME)),
    Command("intersect", "Keep where the shapes overlap.", (*TARGETS, _NAME)),
    Command("exclude", "Keep where the shapes do not overlap.", (*TARGETS, _NAME)),
    Command(
        "create_page",
        "Add a page.",
        (_NAME._replace(required=True), _INDEX._replace(help="0 is first"), Param("open", "boolean", "go to it")),
    ),
    Command("place_image", "What figma_place_image does.", _PLACING, prepare="figloop.write.place_image:prepare"),
    Command(
        "set_reactions",
        "Replace layers' prototype reactions; an empty list clears them.",
        (
            *TARGETS,
            Param(
                "reactions",
                "objects",
                "each {trigger?: click|hover|press|drag, destinationId | url | back: true, navigation?, transition?}, "
                "or the Plugin API's {trigger, actions}. A transition may be words: see topic transition",
                required=True,
            ),
            Param("add", "boolean", "keep those that are there"),
        ),
        prepare="figloop.write.reactions:prepare",
    ),
    Command(
        "set_page",
        "Open a page.",
        (Param("page", "string", "its name or id", required=True, aliases=("pageId", "name", "nodeId", "id")),),
        writes=False,
    ),
    Command(
        "set_selection",
        "Select layers, opening their page.",
        (*TARGETS, Param("clear", "boolean", "select nothing")),
        writes=False,
    ),
    Command(
        "set_viewport",
        "Centre the view on x and y, and zoom.",
        (Param("x", "number"), Param("y", "number"), Param("zoom", "number", "1 is 100%", bounds=(0.02, 256))),
        writes=False,
    ),
    Command(
        "scroll_to",
        "Bring layers into view, opening their page.",
        (*TARGETS, Param("select", "boolean", "select them too")),
        writes=False,
    ),
    Command(
        "notify",
        "Show the person a toast.",
        (
            Param("message", "string", "up to 100 characters", required=True, aliases=("text",)),
            Param("error", "boolean"),
            Param("timeoutMs", "integer", bounds=(100, 60_000)),
        ),
        writes=False,
    ),
)

HELPERS: tuple[Helper, ...] = (
    Helper(
        "command",
        "await command(name, params)",
        "Run a batch command, unchecked; nodeId and parentId may be layers. Markup, paths and URLs need their tools.",
    ),
    Helper("reveal", "await reveal(layers)", "Select layers or ids, and scroll to them."),
    Helper("notify", "notify(message, {error?, timeoutMs?})", "Show the person a toast."),
)
