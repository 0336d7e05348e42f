"""A read names the layers in an instance or a copy by position. This finds those it meant, wherever they are now."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from figloop.build.creation import walk
from figloop.build.reads import Read
from figloop.design.model import Layer
from figloop.markup.parser import Element, parse


def pin(roots: list[Element], reads: list[Read]) -> list[list[Element]]:
    """Turns each address that a read printed as a path into its layer's id. Gives the elements of each read."""
    given = {element.address: element for element in list(walk(roots))[::-1] if element.address}
    printed = [list(walk(parse(read.markup))) for read in reads]
    likeness = [sum(_is_same(each, given.get(each.address or "")) for each in elements) for elements in printed]
    meant: dict[str | None, str | None] = {}
    # Reads may differ on what is at a position. The one most like the markup decides, or else the newest.
    for at in sorted(range(len(reads)), key=lambda at: -likeness[at]):
        for element in printed[at]:
            path = element.address
            if not element.id and element.at is not None:
                element.address = _id_at(path or "", reads[at])
                meant.setdefault(path, element.address)
    for element in walk(roots):
        element.address = meant.get(element.address) or element.address
    return printed


def strays(roots: list[Element], printed: Mapping[str, Element]) -> dict[Element, list[str]]:
    """Elements whose `at` was their place in another parent, each with the layers that it may have been read from."""
    sources: dict[str, list[str]] = {}
    for layer_id, element in printed.items():
        if not element.id:
            sources.setdefault(_outline(element), []).append(layer_id)
    placed = (each for each in walk(roots) if each.at is not None and not each.id)
    changed = (each for each in placed if not _is_same(each, printed.get(each.address or "")))
    return {each: sources[_outline(each)] for each in changed if _outline(each) in sources}


def _outline(element: Element) -> str:
    return repr((element.at, element.type, element.values))


def has_fixed_children(layer: Layer) -> bool:
    """In an instance, unless a slot comes first."""
    kinds = (above.type for above in (layer, *layer.ancestors()) if above.type in ("INSTANCE", "SLOT"))
    return layer.type == "TABLE" or next(kinds, None) == "INSTANCE"


def follow(layer: Layer, steps: Sequence[str]) -> Layer | None:
    for step in steps:
        if step.isdecimal():
            found = layer.children[int(step) : int(step) + 1]
        else:
            found = [below for below in layer.walk() if below.name == step and below is not layer]
        if len(found) != 1:
            return None
        layer = found[0]
    return layer


def _is_same(printed: Element, given: Element | None) -> bool:
    return given is not None and (printed.type, printed.values) == (given.type, given.values)


def _id_at(path: str, read: Read) -> str | None:
    layer_id, *steps = path.split("/")
    for step in steps:
        children = read.children.get(layer_id, [])
        if int(step) >= len(children):
            return None
        layer_id = children[int(step)]
    return layer_id
