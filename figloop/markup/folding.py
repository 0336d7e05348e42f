"""Prints a repeated structure once: later ones become copies that say only what differs. See shorthand.py."""

from __future__ import annotations

import re
from typing import NamedTuple

from figloop.markup.richtext import parse_content
from figloop.markup.shorthand import moved, movement, supplied_by_properties, without_values
from figloop.markup.syntax import QUOTED, Tag
from figloop.markup.tags import LEGEND_TAGS

_CANDIDATES = 6  # for each shape; a bound keeps the time linear
_LARGE = 4000  # characters of a tree
_LABEL_SIZE = 15  # characters that def= adds to an original
_LEAST_SAVING = 10  # characters; below it the plain form reads better
_PLACE = ("id", "at")


class _Measure(NamedTuple):
    shape: int  # equal for trees with the same tags in the same places
    size: int
    attrs: dict[str, str]  # without id and at


def fold(tags: list[Tag]) -> list[Tag]:
    folding = _Folding()
    return [tag if tag.name in LEGEND_TAGS else folding.fold_root(tag) for tag in tags]


def _size(tag: Tag) -> int:
    """Roughly the characters of its own line."""
    length = sum(map(len, tag.attributes)) + len(without_values("    ".join(tag.attributes.values())))
    return length + len(tag.content or "") + (len(tag.name) + 3) * (2 if tag.children or tag.content else 1)


class _Folding:
    def __init__(self) -> None:
        self._shapes: dict[object, int] = {}
        self._measures: dict[Tag, _Measure] = {}
        self._originals: dict[object, list[Tag]] = {}
        self._printed: dict[Tag, Tag] = {}
        self._labels: dict[str, int] = {}

    def fold_root(self, tag: Tag) -> Tag:
        self._measure(tag)
        return self._fold(tag)

    def _measure(self, tag: Tag) -> _Measure:
        below = [self._measure(child) for child in tag.children]
        is_drawing = "drawing" in tag.attributes
        outline = (
            tag.name,
            is_drawing,
            *((child.position, measure.shape) for child, measure in zip(tag.children, below)),
        )
        shape = self._shapes.setdefault(outline, len(self._shapes))
        attrs = {name: text for name, text in tag.attributes.items() if name not in _PLACE}
        self._measures[tag] = _Measure(shape, _size(tag) + sum(measure.size for measure in below), attrs)
        return self._measures[tag]

    def _fold(self, tag: Tag) -> Tag:
        shape, size, _ = self._measures[tag]
        # `related` share this tag's component, style or name. A copy of another may mislead, so it must save more.
        related = self._originals.setdefault((shape, _identity(tag)), [])
        same_shape = self._originals.setdefault(shape, [])
        best: tuple[Tag, Tag] | None = None
        least: float = size - _LEAST_SAVING
        # Each try costs as much as the tree is large, so large trees get fewer.
        tries = 0 if tag.name in ("cell", "table") else 2 if size > _LARGE else None
        for original in list(dict.fromkeys([*related, *same_shape]))[:tries]:
            weight = 1 if original in related else 1.5
            label_size = 0 if "def" in self._printed[original].attributes else _LABEL_SIZE
            found = self._copy_of(original, tag, (least - label_size) / weight)
            if found:
                best, least = (original, found[0]), found[1] * weight + label_size
        if best:
            original, printed = best
            printed.name = self._label(original)
            if not printed.children and printed.attributes.keys() <= {*_PLACE}:
                return printed  # as an original it would add nothing
        else:
            printed = Tag(tag.name, tag.attributes.copy(), [], tag.content, position=tag.position)
            printed.children = [self._fold(child) for child in tag.children]
        self._printed[tag] = printed
        for originals in (related, same_shape):
            # Originals that have copies stay, and the rest make way for newer ones.
            originals.insert(0, tag)
            if len(originals) > _CANDIDATES:
                unused = (old for old in reversed(originals[1:]) if "def" not in self._printed[old].attributes)
                originals.remove(next(unused, originals[-1]))
        return printed

    def _copy_of(self, original: Tag, tag: Tag, room: float) -> tuple[Tag, int] | None:
        """`tag` as changes to `original`, which has the same shape, and their size; None if they need more room."""
        supplied = _supplied_texts(original, tag)
        pending, changes, size = [(original, tag, "", (0.0, 0.0))], [], sum(map(len, supplied.values()))
        while pending:
            old, new, path, shift = pending.pop()
            attrs = _differences(moved(self._measures[old].attrs, shift), self._measures[new].attrs)
            content = new.content if new.content != old.content and new not in supplied else None
            if attrs is None or (content is not None and new.name == "cell"):
                return None
            if attrs or content is not None or not path:
                # What was not read may differ, so a copy says again that there is more.
                place = {name: new.attributes[name] for name in (*_PLACE, "more") if name in new.attributes}
                changes.append(Tag(new.name, ({"at": path[1:]} if path else place) | attrs, [], content))
                size += _size(changes[-1])
                if size >= room:
                    return None
            if new.children:
                pairs = zip(reversed(old.children), reversed(new.children))
                shift = movement(new.name, old.attributes, new.attributes)
                pending.extend((before, after, f"{path}/{after.position}", shift) for before, after in pairs)
        copy, *rest = changes
        copy.children, copy.position = rest, tag.position
        copy.attributes.update((QUOTED + below.attributes["prop"], text) for below, text in supplied.items())
        return copy, size

    def _label(self, original: Tag) -> str:
        printed = self._printed[original]
        if "def" not in printed.attributes:
            words = re.findall(r"[A-Za-z]+", _identity(original)[:60])[:2] or [original.name.replace("-", "")]
            label = "".join(word[0].upper() + word[1:] for word in words)
            self._labels[label] = self._labels.get(label, 0) + 1
            label += str(self._labels[label]) if self._labels[label] > 1 else ""
            printed.attributes = {"def": label, **printed.attributes}
            _state_positions(printed)
        return printed.attributes["def"]


def _state_positions(tag: Tag) -> None:
    """A copy's layers have no ids, so they are known by the positions of the original's."""
    for child in tag.children:
        if "at" not in child.attributes:
            child.attributes = {"at": str(child.position), **child.attributes}
            _state_positions(child)


def _identity(tag: Tag) -> str:
    of = tag.attributes.get("of", "")
    family = of.rpartition("#")[0] or (of if re.search("[A-Za-z]", of) else "")  # a bare id tells nothing
    return family or tag.attributes.get("style") or tag.attributes.get("name", "")


def _differences(old: dict[str, str], new: dict[str, str]) -> dict[str, str] | None:
    """None where `unset` cannot spell a name."""
    if old == new:
        return {}
    attrs = {name: text for name, text in new.items() if old.get(name) != text}
    unset = {name: name.removeprefix(QUOTED) for name in old if name not in new}
    for name, bare in unset.items():
        if not bare or "," in bare or bare != bare.strip() or (name != bare and bare in old):
            return None
    return attrs | {"unset": ",".join(unset.values())} if unset else attrs


def _supplied_texts(original: Tag, tag: Tag) -> dict[Tag, str]:
    """The changed texts that a property on the copy can state, which is shorter than a change to the layer."""
    if tag.name != "instance":
        return {}
    old, new = list(supplied_by_properties(original)), list(supplied_by_properties(tag))
    names = [below.attributes["prop"] for below in new]
    if [(below.attributes["prop"], below.position) for below in old] != [(n, b.position) for n, b in zip(names, new)]:
        return {}
    supplied = {}
    for before, after, name in zip(old, new, names):
        is_free = QUOTED + name not in tag.attributes and QUOTED + name not in original.attributes
        if after.content is not None and after.content != before.content and names.count(name) == 1 and is_free:
            text, ranges = parse_content(after.content, 0)
            if not ranges and "<span" not in after.content and "{" not in text:
                supplied[after] = text
    return supplied
