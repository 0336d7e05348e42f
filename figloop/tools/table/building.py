"""Building and editing."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, NODES, PICTURE, Command, Helper, Tool

_BUILD = (
    Param("markup", "string"),
    Param("path", "path", "or a file of it"),
    Param("parentId", "id", "default: free canvas", aliases=("parent",)),
    Param("index", "integer", bounds=(0, 1_000_000)),
)
_EDIT = (
    NODES,
    Param("replace", "objects", fields=(Param("old", "string", required=True), Param("new", "string", required=True))),
    Param("selector", "string"),
    Param("set", "object", aliases=("properties", "props")),
    Param("markup", "string"),
    Param("seen", "string", "from a fix of figma_check: refuses it if what it sets has changed since", listed=False),
)
_TEXT_ROOTS = NODES._replace(required=True, help="layers or a page")

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_build",
        "Create a screen from markup, all or nothing. Returns ids by name and warnings.\n"
        "<frame name=Card layout=column width=360 padding=24 gap=12 fill=#fff radius=12 stroke=#ddd "
        "shadow='0 2 8 #0002'><text size=20 weight=600>Plan</text><text size=14 color=#667>For <b>teams</b></text>"
        "<frame layout=row width=fill justify=space-between align=center>…</frame></frame>\n"
        "Tags: frame text rect ellipse line svg icon(name=lucide:x) img(src) instance(of, Prop=value) component. "
        "width, height: px|hug|fill. Frames hug and have no fill: give cards, rows and buttons width=fill to stretch. "
        "Text is Inter 12 and wraps in a sized column; in a row it needs width=fill. "
        "CSS-like: font line-height text-align wrap clip opacity linear-gradient(), layout=grid columns=3, "
        "position=absolute x y. $name is a variable, style= a text style. More: figma_help markup.",
        (*_BUILD, PICTURE, FILE),
        "figloop.tools.build:build",
        "adds",
        details="See topics markup and properties. Give markup or path; a file's relative picture paths start at its "
        "folder. One error lists all mistakes. Ids in the markup are ignored. index is the position among the "
        "parent's children, from 0. With returnImage a picture comes back. An instance may use a component from "
        "the same markup, and a connector's from and to may be names in it. Warnings say what did not stick, what "
        "could not be rebuilt, and what is wrong with the layout.",
    ),
    Tool(
        "figma_edit",
        "Change layers, all or nothing. Usually replace: edit nodeId's figma_metadata text like a source file; "
        "each old must match once (include the id). "
        'Or set: attributes, as {"fill":"#f00"}, for nodeId or a selector\'s matches. '
        "Or markup: a whole edited read, with its rev.",
        (*_EDIT, PICTURE, FILE),
        "figloop.tools.edit:edit",
        "edits",
        details="set: see topic properties; null resets. A selector is matched below nodeId, or on the current page. "
        "replace: the pairs apply to the text as it is now, so what the person changed elsewhere stays; a refusal "
        "shows the present text. markup: refused if the layer has changed since its rev. In both, elements with an id "
        "keep their layer, and may be reordered, moved or wrapped; one without an id is added; taking out an attribute "
        "resets it, and an element deletes it. Editing a def= layer leaves its copies. With no rev, an element such as "
        '<text id="1:2">New</text> sets only what it says.',
    ),
)
COMMANDS: tuple[Command, ...] = (
    Command(
        "build",
        "Create layers from markup, as figma_build does. Later commands can use $N.id, $N.names.Title and "
        "$N.children.0.id.",
        _BUILD,
        prepare="figloop.write.commands:prepare_build",
        present="figloop.write.apply:present",
    ),
    Command(
        "edit",
        "Replace text in a layer's markup, set properties or apply edited markup, as figma_edit does. "
        "References may stand for nodeId with set.",
        _EDIT,
        prepare="figloop.write.commands:prepare_edit",
        present="figloop.write.apply:present",
    ),
    Command(
        "auto_layout",
        "Convert a hand-placed frame, and those in it, to auto layout in place. Nothing moves by more than a pixel, "
        "and every layer keeps its id. Lists what it left absolute. "
        "A component's instances keep their own words and styles. "
        "Refuses a component whose instances differ in size or layers, or whose words would move a layer.",
        (Param("nodeId", "id", required=True, aliases=("id",)),),
        prepare="figloop.write.auto_layout:prepare",
        present="figloop.write.auto_layout:present",
    ),
    Command(
        "list_text",
        "List the distinct strings in and below layers, with their counts, for replace_text. Hidden text and "
        "component properties are included. <1>…</1> marks a part with a style of its own.",
        (_TEXT_ROOTS, Param("offset", "integer", "strings to skip", bounds=(0, 10_000_000))),
        writes=False,
        prepare="figloop.write.strings:prepare_list",
        present="figloop.write.strings:present_list",
    ),
    Command(
        "replace_text",
        "Translate or reword all text in and below layers, in instances and component properties too, keeping styled "
        "ranges. Reports what matched nothing, stayed untranslated or now overflows. nodeId may be a clone's $0.id.",
        (
            _TEXT_ROOTS,
            Param("map", "object", '{"whole old string": "new"}; keep <1>…</1> around the same words', required=True),
            Param("within", "boolean", "also replace whole words inside longer strings"),
        ),
        prepare="figloop.write.strings:prepare_replace",
    ),
)
HELPERS: tuple[Helper, ...] = (
    Helper(
        "set",
        "await set(layer, props)",
        "Set properties as figma_edit's set does, in a safe order and with fonts loaded. Also takes parent, any other "
        "Plugin API property, and a variable, style or component as a value. Logs what did not stick.",
    ),
    Helper(
        "createAutoLayout",
        'await createAutoLayout("row" | "column", props?)',
        "A frame with auto layout that hugs and has no fill; props as for set.",
    ),
    Helper("createText", "await createText(text, props?)", "A text layer with its font loaded; props as for set."),
    Helper("setText", "await setText(layer, text, props?)", "Replace the text, keeping the styles of its ranges."),
    Helper("loadFonts", 'await loadFonts("Inter:Bold", ...)', "Load fonts once, in parallel; gives their exact names."),
    Helper("loadNodeFonts", "await loadNodeFonts(layer)", "Load every font used in or below a layer."),
    Helper("rgb", 'rgb("#0d99ff") or rgb(13, 153, 255)', "A colour as {r, g, b}."),
    Helper("rgba", 'rgba("#0d99ff", alpha?)', "A colour as {r, g, b, a}."),
    Helper("hex", "hex({r, g, b, a?})", "A colour as #rrggbb, or #rrggbbaa."),
    Helper("solid", 'solid("#0d99ff", opacity?)', "A solid paint."),
)
