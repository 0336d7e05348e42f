"""Learns what the agent's own writes left in the file, so that a later edit does not take it for the person's work."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from figloop.build import reads
from figloop.build.changes import UNDER_STYLE, by_key, newly_said
from figloop.build.creation import walk
from figloop.build.plan import Values
from figloop.build.positions import follow
from figloop.build.reads import UNSAID, Made, Slot
from figloop.build.seen import BY_KEY, ORDER, Seen, same, value_of
from figloop.context import Context
from figloop.design import source
from figloop.design.model import Design, Layer, property_name
from figloop.errors import ToolError
from figloop.markup.parser import Element, to_elements
from figloop.markup.printer import Printer, View, by_level

_REPLACED_WITH = {**UNDER_STYLE, "effectStyle": ("effects",), "textFills": ("fills",)}


def printed_layers(design: Design, view: View) -> Iterator[tuple[Layer, Element]]:
    pending = list(zip(design.roots, to_elements(Printer(design, view).tags(list(by_level(design, hidden=True))))))
    while pending:
        layer, element = pending.pop()
        yield layer, element
        pending.extend(zip(layer.children, element.children))


class _Loaded:
    """Layers just after a write. That stands even if they cannot be read, and later edits are then more wary."""

    def __init__(self, context: Context, layer_ids: list[str], view: View, **options: Any) -> None:
        self.file_key = ""
        self.layers: dict[str, Layer] = {}
        self._printed: dict[str, Element] = {}
        with contextlib.suppress(ToolError):
            if layer_ids:
                design = source.load(context, {"nodeId": layer_ids}, **options)
                self.file_key = design.file_key
                for layer, element in printed_layers(design, view):
                    self.layers[layer.id], self._printed[layer.id] = layer, element

    def held(self, slot: Slot, layer: Layer | None, wrote: Any) -> Iterator[tuple[Slot, Any]]:
        """The value that was written, and those that change with it."""
        address, field, key = slot
        if not layer:
            return
        element = self._printed[layer.id]
        kind = next((each.type for each in layer.properties if field == "properties" and each.name == key), None)
        # The person may have typed since, and words need no printing.
        is_words = isinstance(wrote, str) and (field == "characters" or kind == "TEXT")
        value = wrote if is_words else value_of(element, field, key)
        yield slot, value
        for other in ("component",) if kind == "VARIANT" else _REPLACED_WITH.get(field, ()):
            yield (address, other, ""), value_of(element, other)
        for below in layer.walk() if kind == "TEXT" else ():
            if _text_property(below) == key and _owner(below) is layer:
                yield (below.id, "characters", ""), value
        if field == "characters" and _text_property(layer) and (owner := _owner(layer)):
            yield (owner.id, "properties", _text_property(layer)), value


def _text_property(layer: Layer) -> str:
    return property_name(layer.references.get("characters", ""))


def _owner(layer: Layer) -> Layer | None:
    return next((above for above in layer.ancestors() if above.type == "INSTANCE"), None)


class MarkupEdit:
    """What an edit by markup says and writes. It counts once `learn` tells that it went through."""

    def __init__(self, design: Design, view: View) -> None:
        self.roots = [layer.id for layer in design.roots]
        self._file_key = design.file_key
        self._view = view
        self._values: dict[Slot, tuple[Any, tuple[Any, ...]]] = {}
        self._ways: dict[Slot, tuple[Values, Any]] = {}  # to each layer that is written, with the value

    def plan_values(self, given: Element, live: Element, seen: Seen, changes: Values, way: Values) -> None:
        address = seen.element.address or ""
        said = newly_said(given, live, seen)
        for (field, key), value in said.items():
            is_so = same(value, value_of(live, field, key))
            self._values[address, field, key] = (value, (value,) if is_so else ())
        for (field, key), value in by_key(changes).items():
            # What is only written again as it was may be the person's.
            if (field, key) in said or not same(value, value_of(live, field, key)):
                self._values[address, field, key] = (said.get((field, key), UNSAID), (value,))
                self._ways[address, field, key] = (way, value)

    def plan_orders(self, roots: list[Element], seen: Mapping[str, Seen], layers: Mapping[str, Layer]) -> None:
        given = {element.address: element for element in list(walk(roots))[::-1]}
        placed = {child.address for element in walk(roots) for child in element.children}
        for address, known in seen.items():
            layer = layers.get(address)
            before = known.order([child.id for child in layer.children] if layer else [])
            children = given[address].children if address in given else []
            listed = dict.fromkeys(
                child.address for child in children if child.address and given[child.address] is child
            )
            after = [each for each in before if each in listed or each not in placed]
            if [each for each in after if each in listed] != list(listed):
                after = [*listed, *(each for each in after if each not in listed)]
            if after != before:
                self._values[address, ORDER, ""] = (after, ())

    def learn(self, context: Context, added: list[str]) -> None:
        loaded = _Loaded(context, self.roots if self._ways or added else [], self._view)
        for written, (way, wrote) in self._ways.items():
            start = loaded.layers.get(way["target"])
            for slot, value in loaded.held(written, start and follow(start, way.get("path", ())), wrote):
                said, held = self._values.get(slot, (UNSAID, ()))
                self._values[slot] = (said, (*held, value))
        new = [layer for top in added if top in loaded.layers for layer in loaded.layers[top].walk()]
        made = {
            layer.id: Made(layer.parent.id, layer.text and layer.text.characters, [each.id for each in layer.children])
            for layer in new
            if layer.parent
        }
        reads.note_written(self._file_key, self._values, made)


def learn(context: Context, done: list[tuple[MarkupEdit | Values, Values]]) -> None:
    """Of edits that went through, each with its reply. The others than by markup come as the values that they set."""
    sets = [(props, reads.covered(_ids(reply))) for props, reply in done if isinstance(props, dict)]
    layer_ids = list(dict.fromkeys(layer_id for _, covered in sets for layer_id in covered))
    is_deep = any(covered and "properties" in props for props, covered in sets)
    options: Values = {} if is_deep else {"depth": 0}
    # How a name or a paint is printed does not depend on the layers above, which cost more than the layer itself.
    options["ancestors"] = not all(reply.get("isCosmetic") for props, reply in done if isinstance(props, dict))
    loaded = _Loaded(context, layer_ids, View(hidden=True), **options)
    for edit, reply in done:
        if isinstance(edit, MarkupEdit):
            edit.learn(context, reply["added"])
            continue
        # The plugin knows what a name meant for these layers.
        fields = {field: None for _, names in reply.get("written", ()) for field in names if field not in BY_KEY}
        held = {
            slot: (UNSAID, (value,))
            for layer_id in _ids(reply)
            for (field, key), wrote in by_key({**fields, **edit}).items()
            for slot, value in loaded.held((layer_id, field, key), loaded.layers.get(layer_id), wrote)
        }
        reads.note_written(loaded.file_key, held, {})


def _ids(reply: Values) -> list[str]:
    return reply.get("ids") or [reply["id"]]
