"""What the agent knows of one layer: what reads showed, what its markup has said since, and what its writes left."""

from __future__ import annotations

from typing import Any, NamedTuple

from figloop.build.reads import UNSAID, Read, Write, has_undone_since
from figloop.markup.expansion import STRUCTURAL
from figloop.markup.parser import Element

BY_KEY = ("properties", "modes", "references", "propertyDefinitions")
OF_CHILDREN = {"children", "hidden"}
# These are remembered like fields: the addresses of its children, and the attributes that markup added.
ORDER, ADDED = "children", "attributes"


class Seen(NamedTuple):
    element: Element  # as the newest read printed it, of those that are narrowed like the markup
    read: Read  # that one
    all_reads: list[Element]
    oldest: Read
    in_copy: bool = False  # the markup as a whole is a copy of a read

    def _writes(self, field: str, key: str = "", read: Read | None = None) -> list[Write]:
        return (read or self.read).written_since.get((self.element.address or "", field, key), [])

    def believed(self, field: str, key: str = "") -> Any:
        """What the agent's markup has for it, unless the agent has just changed that."""
        said = [write.said for write in self._writes(field, key) if write.said is not UNSAID]
        return said[-1] if said else value_of(self.element, field, key, with_default=False)

    def is_edited(self, value: Any, field: str, live: Element, key: str = "") -> bool:
        """Whether markup with this value asks for it: it is new there, or the edit that wrote it was undone."""
        if not same(value, self.believed(field, key)):
            return True
        writes = self._since_said(field, key)
        if not writes or not has_undone_since(writes[0].time) or self.is_outdated(field, live, key):
            return False
        return not _is_among(value_of(live, field, key), [held for write in writes for held in write.held])

    def is_as_said(self, field: str, live: Element) -> bool:
        """Whether the layer has what markup last wrote, which a read may spell in another way."""
        writes = self._since_said(field)
        return bool(writes) and _is_among(value_of(live, field), list(writes[0].held))

    def _since_said(self, field: str, key: str = "") -> list[Write]:
        writes = self._writes(field, key)
        return writes[max((at for at, write in enumerate(writes) if write.said is not UNSAID), default=len(writes)) :]

    def is_outdated(self, field: str, live: Element, key: str = "") -> bool:
        """Whether the layer has another value than the agent last read, wrote or went back to."""
        last = next((write for write in reversed(self._writes(field, key)) if write.held), None)
        known = list(last.held) if last else [value_of(self.element, field, key)]
        if field == "characters" and known == [None]:
            return False
        if has_undone_since(last.time if last else self.read.time):
            known += [value_of(each, field, key) for each in self.all_reads if each.omitted == self.element.omitted]
            known += [held for write in self._writes(field, key, self.oldest) for held in write.held]
        return not _is_among(value_of(live, field, key), known)

    def order(self, now: list[str]) -> list[str]:
        """The children as the agent last read or arranged them. `now` is how they are, which tells of an undo."""
        writes = self._writes(ORDER)
        orders = [[child.address or "" for child in self.element.children], *(write.said for write in writes)]
        if writes and has_undone_since(writes[-1].time):
            ever = set().union(*orders)
            present = [address for address in now if address in ever]
            return present if present in orders else orders[-1]
        return orders[-1]

    def arrivals(self) -> set[str]:
        """The layers that markup has moved into it."""
        ever = {address for write in self._writes(ORDER) for address in write.said}
        return ever.difference(child.address for child in self.element.children)

    def added(self) -> dict[str, str]:
        """The attributes that earlier markup has added, even if a later read shows them."""
        writes = self._writes(ADDED, read=self.oldest)
        counted = writes if writes and has_undone_since(writes[-1].time) else writes[-1:]
        return {name: text for write in counted for name, text in write.said.items()}

    def is_copied_by(self, given: Element) -> bool:
        """Markup written from memory, with an id and a few attributes, leaves things out without meaning to."""
        if is_mostly_copied([(given, self.element)]):
            return True
        says_something = "characters" in given.values or bool(stated(given))
        return self.in_copy and says_something and len(stated(self.element) - stated(given)) <= 1

    def children_shown(self, given: Element, present: set[str]) -> list[Element]:
        """Those that the agent is sure to have seen, whichever read with the `present` addresses it copied."""
        if not self.is_copied_by(given):
            return []
        present = present - self.arrivals()
        sources = [read for read in self.all_reads if present <= {child.address for child in read.children}]
        sources = [read for read in sources if read.children and set(read.omitted) == set(given.omitted)]
        return min((read.children for read in sources), key=len, default=[])

    def attributes_dropped(self, given: Element) -> dict[str, str]:
        """Those of the read, or of the markup before this one, that the agent has taken out."""
        if not self.is_copied_by(given) or "properties" in given.omitted:
            return {}
        alike = [read for read in self.all_reads if read.omitted - OF_CHILDREN == given.omitted - OF_CHILDREN]
        names = min((read.attributes.keys() - given.attributes.keys() for read in alike), key=len, default=set())
        dropped = {name: text for name, text in self.element.attributes.items() if name in names}
        dropped.update({name: text for name, text in self.added().items() if name not in given.attributes})
        return {name: text for name, text in dropped.items() if name not in STRUCTURAL and name != "name"}


def stated(element: Element) -> set[str]:
    return element.attributes.keys() - STRUCTURAL


def is_mostly_copied(pairs: list[tuple[Element, Element]]) -> bool:
    """Whether the given elements have most of the attributes that a read printed for their layers."""
    printed = sum(len(stated(shown)) for _, shown in pairs)
    return 2 * sum(len(stated(shown) & stated(given)) for given, shown in pairs) > printed


def same(one: Any, other: Any) -> bool:
    """A variable is the same whether or not its value is printed beside it."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        if "variable" in one:
            return bool(one["variable"] == other.get("variable"))
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return False


def value_of(element: Element, field: str, key: str = "", with_default: bool = True) -> Any:
    value = element.values.get(field, element.defaults.get(field) if with_default else None)
    return (value or {}).get(key) if key else value


def _is_among(value: Any, known: list[Any]) -> bool:
    return any(same(each or None, value or None) for each in known)
