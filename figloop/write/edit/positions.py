"""A read names the layers in an instance or a copy by position. This finds them."""

from __future__ import annotations

from collections.abc import Mapping

from figloop.core.context import Context
from figloop.core.errors import ToolError, note, on_line
from figloop.design.model import Layer
from figloop.design.paths import follow
from figloop.markup.parser import Element
from figloop.markup.syntax import walk
from figloop.write.overrides import lookup


def inner_layers(
    context: Context, parent: Layer, children: list[Element], live: Mapping[str, Element]
) -> dict[Element, Layer]:
    """The layer below `parent` for each element. The plugin searches for those that are not where a read has them."""
    found = {child: layer for child in children if (layer := _as_read(parent, child, live))}
    sought = {child: lookup(child, position) for position, child in enumerate(children) if child not in found}
    if sought:
        answers = context.run("inner_layers", {"nodeId": parent.id, "lookups": list(sought.values())}).value
        below = {layer.id: layer for layer in parent.walk()}
        errors = []
        for child, answer in zip(sought, answers):
            if "code" in answer:
                errors.append(on_line(ToolError(**answer), child.line))
            elif answer["id"] in below:
                found[child] = below[answer["id"]]
            else:
                errors.append(child.error(f"your read left out {answer['id']}.", f"Edit {parent.id} by itself."))
        for error in errors[:-1]:
            note(error)
        if errors:
            raise errors[-1]
    first: dict[Layer, Element] = {}
    for child in children:
        if (other := first.setdefault(found[child], child)) is not child:
            message = f"this element and the one on line {other.line} both stand for {found[child].id}."
            raise child.error(message, "Only a slot takes new layers. Say which is meant with at=, name= or prop=.")
    return found


def _as_read(parent: Layer, child: Element, live: Mapping[str, Element]) -> Layer | None:
    layer = follow(parent, child.steps) if child.steps == (str(child.at),) else None
    if layer is None or child.type != live[layer.id].type:
        return None
    return layer if child.values.get("references") in (None, live[layer.id].values.get("references")) else None


def strays(roots: list[Element], printed: Mapping[str, Element]) -> dict[Element, list[str]]:
    """Elements whose `at` was their place in another parent, each with the layers that it may have been read from."""
    sources: dict[str, list[str]] = {}
    for layer_id, element in printed.items():
        if not element.id:
            sources.setdefault(_signature(element), []).append(layer_id)
    placed = (each for each in walk(roots) if each.at is not None and not each.id)
    by_address = {element.address: element for element in printed.values()}
    changed = (each for each in placed if not _is_same(each, by_address.get(each.address)))
    return {each: sources[_signature(each)] for each in changed if _signature(each) in sources}


def _signature(element: Element) -> str:
    return repr((element.at, element.type, element.values))


def has_fixed_children(layer: Layer) -> bool:
    """True for a table, and for an instance or a layer in one, unless the layer is in a slot."""
    kinds = (above.type for above in (layer, *layer.ancestors()) if above.type in ("INSTANCE", "SLOT"))
    return layer.type == "TABLE" or next(kinds, None) == "INSTANCE"


def _is_same(given: Element, printed: Element | None) -> bool:
    return printed is not None and (printed.type, printed.values) == (given.type, given.values)
