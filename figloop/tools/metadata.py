"""figma_metadata: a design as markup or JSON, within the result budget."""

from __future__ import annotations

from collections.abc import Callable

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.results import Result, compact
from figloop.design.collector import collector_paused
from figloop.design.model import Design, Layer
from figloop.design.snapshot import guessed_size_notes
from figloop.design.source import load
from figloop.markup.drawings import find_drawings
from figloop.markup.json_view import to_json
from figloop.markup.printer import Printer, View, unspellable
from figloop.markup.properties.table import PROPERTIES, find_property
from figloop.markup.reading import Options, print_read, with_revs

_NAMED_IN_NOTES = 5
# Field names from Figma's APIs, with the properties that show them. In auto layout, only bounds shows x and y.
_MEANT = {
    "absoluteBoundingBox": ["bounds"],
    "x": ["x", "bounds"],
    "y": ["y", "bounds"],
    "fills": ["fill", "color"],
    "fontName": ["font", "weight", "italic", "font-style"],
    **{name: ["all"] for name in ("boundVariables", "variables")},
}


def metadata(context: Context, arguments: Arguments) -> Result:
    text, _, notes = read(context, arguments)
    return Result(text, " ".join(notes)) if notes else Result(text)


@collector_paused()
def read(context: Context, arguments: Arguments, whole: bool = False) -> tuple[str, list[Layer], list[str]]:
    """The text, the layers that it shows, and notes on what it leaves out. `whole` lifts the result budget."""
    view, offset = _view(arguments)._replace(full=arguments.get("full", whole)), arguments.get("offset", 0)
    options = Options(view, arguments.get("depth"), offset, arguments.get("css", False), whole=whole)
    design = _load(context, arguments, options)
    _refuse_offset_past_end(design, offset)
    is_json = arguments.get("format") == "json"

    def as_json(view: View) -> Callable[[list[Layer]], str]:
        printer = Printer(design, view)
        return lambda shown: compact(to_json(printer.tags(shown)))

    printout = _, shown, is_cut = print_read(design, options, as_json if is_json else None)
    text = printout.text if is_json else with_revs(printout, design, options, context.agent_id)
    notes = ['The whole is too large for one reply; figma_export format "markup" saves it.'] if is_cut else []
    if is_cut and (len(design.roots) > 1 or design.root.children) and ' omitted="' in text:
        notes.append("Where omitted names a value, read that layer alone.")
    notes += _notes_on_layers_left_out(design, shown, view, offset) + _notes_on_values(design, shown, view)
    return text, shown, notes


def _view(arguments: Arguments) -> View:
    fields = None
    if arguments.get("fields"):
        fields = frozenset(_field(name) for given in arguments["fields"] for name in _MEANT.get(given, [given]))
    is_bare = arguments.get("styles") is False
    if is_bare:
        fields = (fields or frozenset()) | {"bounds", "visible"}
    if fields is not None and arguments.get("css"):
        fields |= {"css"}
    is_json, hidden = arguments.get("format") == "json", arguments.get("hidden", False)
    return View(
        fields=fields,
        hidden=hidden,
        hidden_paints=hidden,
        expand=arguments.get("expand", False),
        raw=arguments.get("raw", False),
        repeats=arguments.get("repeats", not is_bare),
        every_id=is_json,
    )


def _field(name: str) -> str:
    if name in ("all", "id", "type", "children"):
        return name
    row = find_property(name)
    if row is None:
        hint = did_you_mean(name, PROPERTIES, 'See figma_help topic "properties".')
        raise ToolError("BAD_ARGUMENT", f'fields names "{name[:80]}", which is no property.', hint)
    # A property that is only written is read under the name of the one that shares its target.
    readable = (other for other in PROPERTIES.values() if other.show and set(row.fields) & set(other.fields))
    return row.name if row.show or row.show_font else next(readable, row).name


def _load(context: Context, arguments: Arguments, options: Options) -> Design:
    if "snapshot" not in arguments:
        return load(context, arguments, orPage=True, **options.for_plugin())
    design = load(context, arguments)
    if arguments.get("css") and not any("css" in layer.extra for layer in design.walk()):
        raise ToolError("BAD_ARGUMENT", "Only a live file gives Figma's CSS.", "Drop css, or use figma_code.")
    for root in set(design.roots):
        del root.children[: arguments.get("offset", 0)]
    return design


def _refuse_offset_past_end(design: Design, offset: int) -> None:
    """Past its last child, a layer would look empty."""
    for root in design.roots if offset else ():
        if not root.children and not root.omitted:
            message = f"offset {offset} is past the last child of {root.id[:100]}."
            raise ToolError("BAD_ARGUMENT", message, "Leave it out to read from the first.")


def _notes_on_layers_left_out(design: Design, layers: list[Layer], view: View, offset: int) -> list[str]:
    shown, notes = set(layers), []
    hidden = more = 0
    partly: list[str] = []
    drawings = find_drawings(design) if view.is_brief else {}
    for layer in (layer for layer in layers if layer not in drawings):
        left = [child for child in layer.children if child not in shown]
        unseen = 0 if view.hidden else sum(not child.visible for child in left)
        hidden += unseen
        if len(left) - unseen + layer.omitted:
            more += len(left) - unseen + layer.omitted
            last = max((child.index for child in layer.children if child in shown), default=None)
            if last is not None:
                partly.append(f"nodeId {layer.id[:100]} with offset {last + 1}")
    if more:
        notes.append(f"Left out: {more:,} children, and all below them, of the layers marked more. Read those.")
    if partly:
        notes.append("To go on among siblings: " + "; ".join(partly[:_NAMED_IN_NOTES]) + ".")
    if offset:
        notes.append(f"The first {offset} children were skipped.")
    if unread := design.unread_roots + sum(root not in shown for root in design.roots):
        notes.append(f"The last {unread:,} of the layers asked for are left out; ask for them by id.")
    if not shown.isdisjoint(drawings):
        notes.append("full: true opens drawings.")
    if hidden:
        notes.append(f"{hidden:,} hidden left out; hidden: true shows them.")
    return notes


def _notes_on_values(design: Design, layers: list[Layer], view: View) -> list[str]:
    notes = []
    if any(layer.extra.get("unreadable") for layer in layers):
        notes.append("Figma refused to describe some layers alone; read their instance without depth.")
    if any(map(unspellable, layers)) and view.fields is None:
        notes.append("Some of what is omitted has no markup; figma_export as svg shows it.")
    if not view.raw and not design.variables and any(layer.variables for layer in layers):
        notes.append("This export does not name its variables, so their values are shown.")
    return notes + guessed_size_notes(layers)
