"""Variables, styles, token files, components and libraries."""

from __future__ import annotations

from figloop.core.params import Param
from figloop.tools.table.spec import FILE, OVERWRITE, TARGETS, Command, Helper, Tool

_OFFSET = Param("offset", "integer", "go on with a list that was too long", bounds=(0, 10_000_000), listed=False)
_RENAME = Param("rename", "string", "its new name")
_DESCRIPTION = Param("description", "string")
_DELETE = Param("delete", "boolean")
_HIDDEN = Param("hidden", "boolean", "from publishing")
_KEY_TYPE = Param("type", "string", "saves trying each", choices=("component", "set", "style", "variable"))
_TO_IMPORT = 'To import, call figma_batch with commands: [{"command": "import_by_key", "params": {"key": "..."}}].'
_STYLE_TYPES = ("paint", "text", "effect", "grid")
_VARIABLE_TYPES = ("color", "number", "string", "boolean")

TOOLS: tuple[Tool, ...] = (
    Tool(
        "figma_tokens",
        "List variables (values per mode) and styles, or write them as a token file. To change or import them: "
        "figma_help design-system.",
        (
            Param("format", "string", choices=("list", "dtcg", "css", "tailwind")),
            Param("name", "string", "words to match", aliases=("query", "filter")),
            Param("collection", "string"),
            Param("out", "path"),
            Param("type", "string", choices=("variables", "styles", *_VARIABLE_TYPES, *_STYLE_TYPES), listed=False),
            Param("details", "boolean", "list: add ids, keys, scopes and code syntax", listed=False),
            Param("legacy", "boolean", "dtcg: colours and sizes as strings, for Style Dictionary 4", listed=False),
            _OFFSET,
            OVERWRITE._replace(listed=False),
            FILE,
        ),
        "figloop.tools.tokens:tokens",
        "saves",
        details="Values are in the order of the modes; one value holds for all. {name} is an alias. A filtered token "
        "file also holds the targets of its aliases. Without out, a small token file comes back as text.",
    ),
    Tool(
        "figma_library",
        "List or search components with their variants and properties, to place as <instance of=…>. source team: "
        "library variables.",
        (
            Param("query", "string", aliases=("name",)),
            Param("source", "string", choices=("local", "used", "team")),
            Param("collection", "string", "of the team library: list its variables", listed=False),
            Param("details", "boolean", "add keys, each variant and whole descriptions", listed=False),
            _OFFSET,
            FILE,
        ),
        "figloop.tools.library:library",
        "reads",
        details="query matches names, pages, descriptions, properties and variant values; up to three matches come "
        "with details. A property's default comes first. source used lists the library components on the current "
        "page, since Figma lets no plugin list a library's components.",
        elsewhere=(("key", _TO_IMPORT), ("type", _TO_IMPORT)),
    ),
)

COMMANDS: tuple[Command, ...] = (
    Command(
        "set_collection",
        "Create, change or delete a collection of variables and its modes.",
        (
            Param("collection", "string", "name or id; a new name creates it", required=True, aliases=("name", "id")),
            Param("modes", "strings", "added if absent; in a new collection the first is the default"),
            Param("renameModes", "object", "{old: new}"),
            Param("deleteModes", "strings"),
            _RENAME,
            _HIDDEN,
            _DELETE,
        ),
    ),
    Command(
        "set_variable",
        "Create, change or delete a variable, its values and its aliases.",
        (
            Param("variable", "string", "name or id", required=True, aliases=("name", "id")),
            Param("collection", "string", "needed to create it"),
            Param(
                "value", "any", 'a CSS colour, number, boolean, text, an alias "{color/blue}", or {"text": "{as is}"}'
            ),
            Param("mode", "string", "that value is for"),
            Param("values", "object", "{mode: value}"),
            Param("type", "string", "if the value does not tell", choices=(*_VARIABLE_TYPES, "float")),
            _DESCRIPTION,
            Param("scopes", "strings", "as in the Plugin API, such as GAP or TEXT_FILL"),
            Param("codeSyntax", "object", '{WEB | ANDROID | iOS: text}; "" removes'),
            _RENAME,
            _HIDDEN,
            _DELETE,
        ),
        prepare="figloop.tokens.commands:prepare_variable",
    ),
    Command(
        "set_style",
        "Create, change, reorder or delete a paint, text, effect or grid style.",
        (
            Param("style", "string", "name or id; a new name creates it", required=True, aliases=("name", "id")),
            Param(
                "set",
                "object",
                "as in figma_edit: fill; effects; layout-grids; or font, size, weight, italic, font-style, "
                "line-height, letter-spacing, case, decoration, paragraph-spacing, indent. Each may use $variables",
            ),
            Param("type", "string", "to tell namesakes apart", choices=_STYLE_TYPES),
            _DESCRIPTION,
            Param("after", "string", 'a style of the same folder; "" puts it first'),
            _RENAME,
            _DELETE,
        ),
        prepare="figloop.tokens.commands:prepare_style",
    ),
    Command(
        "bind_matching",
        "Bind variables or styles where layers already have their values, in words of a text, gradients and shadows "
        "too. Nothing looks different. figma_check's raw-value gives these commands.",
        (
            *TARGETS,
            Param(
                "set",
                "object",
                "a variable for fill, color, stroke, effects, radius, gap or padding; a style for style, fill-style, "
                "stroke-style or effect-style",
                required=True,
            ),
            Param("deep", "boolean", "the layers inside too; default: true, unless there is a selector"),
        ),
    ),
    Command(
        "import_tokens",
        "Bring DTCG, Tokens Studio, Style Dictionary or CSS tokens into variables and styles, updating in place.",
        (
            Param("path", "path", "a file, or a folder of JSON files, such as one for each mode"),
            Param("text", "any", "the file's content, in place of path"),
            Param("format", "string", choices=("dtcg", "css")),
            Param("collection", "string", "for tokens that the file puts in none"),
            Param("mode", "string", "the mode that its plain values are for"),
            Param("dryRun", "boolean", "only show the difference"),
            Param("skipInvalid", "boolean", "list the tokens that cannot be imported, and import the rest"),
            Param("deleteMissing", "boolean", "delete what the file lacks, in its collections and types of style"),
        ),
        prepare="figloop.tokens.importing:prepare",
        present="figloop.tokens.importing:present",
    ),
    Command(
        "create_component",
        "Turn each layer into a component.",
        (*TARGETS, Param("name", "string"), _DESCRIPTION),
    ),
    Command(
        "combine_variants",
        'Combine components, named like "Size=Small, State=Hover", into a set.',
        (
            *TARGETS,
            Param("name", "string", "of the set"),
            Param("property", "string", 'that plain names become the values of; "Variant" by default'),
            Param("arrange", "boolean", "as a grid by their properties; by default, if they lie stacked or in one row"),
            _DESCRIPTION,
        ),
    ),
    Command(
        "set_component_property",
        "Add, change or delete a property of a component or set. Wire a layer to it with edit: prop or visible-prop.",
        (
            Param("component", "string", "name or id", required=True, aliases=("nodeId", "id")),
            Param("name", "string", "a new name adds it", required=True, aliases=("property",)),
            Param("type", "string", choices=("text", "boolean", "instance", "variant")),
            Param("default", "any", "text, true or false, a component, or ${variable}", aliases=("defaultValue",)),
            Param("preferred", "strings", "components to offer for an instance property"),
            _RENAME,
            _DELETE,
        ),
    ),
    Command("detach_instance", "Turn instances into plain frames, which have new ids.", TARGETS),
    Command("reset_instance", "Remove the overrides of instances.", TARGETS),
    Command(
        "import_by_key",
        "Fetch a library's component, set, style or variable. Markup also takes a key wherever it takes a name.",
        (Param("key", "string", required=True), _KEY_TYPE),
        present="figloop.tokens.library:present_import",
    ),
)

HELPERS: tuple[Helper, ...] = (
    Helper(
        "collection",
        "await collection(name, modes?)",
        "The collection of this name, created if need be, with these modes.",
    ),
    Helper(
        "token",
        "await token(name) | token(collection, name, value, type?)",
        'Find, or create or update, a variable. A value may be "#hex", "{alias}", a variable or {mode: value}.',
    ),
    Helper(
        "bind",
        "await bind(layer, field, variable)",
        "Bind a variable, or its name, to fill, stroke, gap, padding or a Plugin API field. null unbinds.",
    ),
    Helper("importComponent", "await importComponent(keyOrName)", "A component or set, from a library or this file."),
    Helper(
        "instance",
        "await instance(component, properties?, props?)",
        "Place an instance by name, id or key. props are as for set, with parent.",
    ),
)
