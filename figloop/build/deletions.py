"""Refuses to delete a layer when that would take along what the agent never chose to lose."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from figloop.build.changes import READ_AGAIN
from figloop.build.creation import refusal
from figloop.build.positions import has_fixed_children
from figloop.build.reads import Made, Read
from figloop.build.seen import Seen
from figloop.design.model import Layer
from figloop.markup.parser import Element
from figloop.results import some_of


class Deletions(NamedTuple):
    reads: list[Read]
    seen: Mapping[str, Seen]
    live: Mapping[str, Element]
    matched: Collection[str]  # the layers that the markup still has
    pasted: Collection[str]  # those that it makes anew, with their links
    strayed: Collection[str]  # those that it has in another parent with no id, and so makes from the markup alone

    def check(self, given: Element, doomed: Layer) -> None:
        """`given` is the element that it was taken out of."""
        start = f"taking {doomed.id} out would also delete"
        is_rebuilt = any(below.id in self.pasted or below.id in self.strayed for below in doomed.walk())
        pending = [doomed]
        while pending:
            layer = pending.pop()
            if added := self._added_to(layer):
                raise refusal(given, f"{start} {some_of(added)}, put in it since your read.", READ_AGAIN)
            if self._is_retyped(layer):
                raise refusal(given, f"{start} the text of {layer.id}, changed since your read.", READ_AGAIN)
            if unshown := self._left_behind(layer, is_rebuilt):
                hint = "Read with hidden: true and enough depth, and give them a place too; or delete them first."
                raise refusal(given, f"{start} {some_of(unshown)}, which your read left out.", hint)
            if layer.id in self.strayed and (layer.reactions or layer.extra.get("exportSettings")):
                hint = "A layer with no id is made anew in another parent. Use the command append or insert."
                raise refusal(given, f"{start} the prototype links or export settings of {layer.id}.", hint)
            pending += [child for child in layer.children if child.id not in self.matched]

    def _added_to(self, layer: Layer) -> list[str]:
        """Where a read stopped short, only the number of children is known."""
        listings = [read.children[layer.id] for read in self.reads if layer.id in read.children]
        listings += [made.children for made in self._made(layer)]
        if not listings or has_fixed_children(layer):
            return []
        known = next((ids for ids in listings if all(ids)), listings[0])
        seen = self.seen.get(layer.id)
        named = {*known, *(address for address in (seen.arrivals() if seen else ()) if address in self.seen)}
        named.update(child.id for child in layer.children for made in self._made(child) if made.parent == layer.id)
        others = [child.id for child in layer.children if child.id not in named]
        return others if len(others) > known.count("") else []

    def _is_retyped(self, layer: Layer) -> bool:
        seen = self.seen.get(layer.id)
        if seen:
            return seen.is_outdated("characters", self.live[layer.id])
        return any(made.words != (layer.text and layer.text.characters) for made in self._made(layer))

    def _made(self, layer: Layer) -> list[Made]:
        return [read.made_since[layer.id] for read in self.reads if layer.id in read.made_since]

    def _left_behind(self, layer: Layer, is_rebuilt: bool) -> list[str]:
        """The children that a read left out, of a wrapper whose other layers live on."""
        seen = self.seen.get(layer.id)
        if not seen or has_fixed_children(layer) or not any(read.partial for read in seen.all_reads):
            return []
        if not is_rebuilt and not any(below.id in self.matched for below in layer.walk()):
            return []
        shown = [{child.address for child in read.children} for read in seen.all_reads if read.children]
        surely = set.intersection(*shown) if shown else set()
        return [child.id for child in layer.children if child.id not in surely and child.id not in self.matched]
