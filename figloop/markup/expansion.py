"""Turns tags as they were written into plain ones: copies made whole, and attributes under their own names."""

from __future__ import annotations

import re

from figloop.core.errors import ToolError, did_you_mean, note, on_line
from figloop.css.syntax import shown
from figloop.design.model import MAX_DEPTH
from figloop.markup import values as v
from figloop.markup.guesses import TAG_HINTS, may_be_structural, meant_tag, spelt_out
from figloop.markup.properties.table import canonical, given_twice
from figloop.markup.richtext import escape_text
from figloop.markup.shorthand import VariableValues, has_cut_text, moved, movement, supplied_by_properties
from figloop.markup.syntax import HELP, MAX_LAYERS, QUOTED, Tag, markup_error, too_deep, too_many_layers, walk
from figloop.markup.tags import CONTAINERS, STYLE_TAGS, TAG_OF_TYPE, TYPE_OF_TAG

STRUCTURAL = frozenset({"id", "at", "def", "unset", "more", "drawing", "hidden-children", "omitted", "rev"})
_SAFE_GUESSES = ("frame", "row", "column", "component", "instance", "rect", "rectangle", "ellipse", "img", "image")
OF_SVG = frozenset(
    {"id", "at", "def", "name", "size", "x", "y", "position", "rotation", "constraints", "cell", "span", "src", "color"}
)


class Expansion:
    def __init__(self) -> None:
        self._originals: dict[str, Tag] = {}
        self._places: dict[str, str] = {}  # by label: the id or path of the layer that an original was read from
        self._variables = VariableValues()
        self._count = 0
        self._unknown: dict[str, tuple[str, str | None]] = {}  # by tag: its hint, and the tag that was meant

    def expand(self, tag: Tag, depth: int = 0, outer: str = "") -> Tag:
        place = tag.place_in(outer)
        label = tag.attributes.pop("def", None)
        original = self._originals.get(tag.name)
        if original:
            result = self._copy(original, tag.line, depth, self._places[tag.name])
            result.attributes.pop("at", None)
            # Only once all the changes are made is it known which texts the properties supply.
            for changed in dict.fromkeys(self._change(result, tag, depth)):
                _supply_texts(changed)
        else:
            self._check_limits(tag.line, depth)
            if tag.name not in TYPE_OF_TAG and tag.name not in STYLE_TAGS:
                tag = self._stand_in(tag)
            attributes = self._attributes(tag, tag.name)
            result = Tag(tag.name, attributes, [], tag.content, tag.line, is_garbled=tag.is_garbled)
            result.children = [self.expand(child, depth + 1, place) for child in tag.children]
            _supply_texts(result)
        if label is not None:
            if not re.fullmatch(r"[A-Z][\w-]*", label):
                note(markup_error(tag.line, f"def={shown(label)} is not a word that starts with a capital."))
            self._originals[label], self._places[label] = result, place
        return result

    def _check_limits(self, line: int, depth: int) -> None:
        self._count += 1
        if self._count > MAX_LAYERS:
            raise too_many_layers()
        if depth > MAX_DEPTH:
            raise too_deep(line)

    def _copy(self, tag: Tag, line: int, depth: int, place: str) -> Tag:
        self._check_limits(line, depth)
        attributes = tag.attributes.copy()
        attributes.pop("id", None)
        if place and "drawing" in attributes:  # a new copy gets its layers from that place
            attributes["drawing"] = f"{attributes['drawing'].partition(' ')[0]} {place}"
        children = [self._copy(child, line, depth + 1, child.place_in(place)) for child in tag.children]
        return Tag(tag.name, attributes, children, tag.content, line, is_garbled=tag.is_garbled)

    def _stand_in(self, tag: Tag) -> Tag:
        """Notes an unknown tag, and gives a known one under which the rest of it can be checked."""
        name = tag.name[:40]
        if name not in self._unknown:
            hint = did_you_mean(name, [*TYPE_OF_TAG, *self._originals], f"Tags: {', '.join(TAG_OF_TYPE.values())}.")
            if name[0].isupper():
                hint += f' For a component, write <instance of="{name}">.'
            self._unknown[name] = (TAG_HINTS.get(name, hint), meant_tag(name))
        hint, meant = self._unknown[name]
        note(markup_error(tag.line, f"there is no tag <{name}>.", hint))
        if meant == "text":
            return Tag(meant, tag.attributes, [], "", tag.line, is_garbled=True)
        # A guess that could fail for other reasons, such as a cell outside a table, would only add mistakes.
        if meant in _SAFE_GUESSES and (TYPE_OF_TAG[meant] in CONTAINERS or not tag.children):
            return Tag(meant, tag.attributes, tag.children, None, tag.line, is_garbled=True)
        return Tag("frame", {}, tag.children, None, tag.line, is_garbled=True)

    def _attributes(self, tag: Tag, name: str) -> dict[str, str]:
        kind = TYPE_OF_TAG.get(name) or ("TEXT" if name == "text-style" else "FRAME")
        attributes: dict[str, str] = {}
        # The other attributes of an <svg> belong to the drawing.
        given_attributes = {key: text for key, text in tag.attributes.items() if name != "svg" or key in OF_SVG}
        for given, text in spelt_out(given_attributes, kind):
            try:
                key = given if given in STRUCTURAL or (name, given) == ("layer", "type") else canonical(given, kind)
                if key in attributes:
                    raise given_twice(key)
                attributes[key] = text
            except ToolError as error:
                note(on_line(error, tag.line))
                tag.is_garbled |= may_be_structural(given, text)
        self._variables.restore(attributes)
        return attributes

    def _change(self, target: Tag, change: Tag, depth: int) -> list[Tag]:
        """Applies what a copy's tag says to the copied layers. Returns the layers that it changed."""
        before = target.attributes.copy()
        for name in filter(None, map(str.strip, change.attributes.pop("unset", "").split(","))):
            if target.attributes.pop(name, None) is None and target.attributes.pop(QUOTED + name, None) is None:
                note(markup_error(change.line, f"there is no {shown(name)} to unset."))
        target.attributes.update(self._attributes(change, target.name))
        _move_children(target, before)
        target.line = change.line
        target.is_garbled |= change.is_garbled
        if change.content is not None:
            target.content = change.content
        changed = [target]
        places: dict[Tag, dict[str, Tag]] = {}
        for child in change.children:
            if "at" not in child.attributes:
                target.children.append(self.expand(child, depth + 1))
                continue
            found, levels = target, 0
            try:
                for step in child.attributes.pop("at").split("/"):
                    found, levels = _follow(found, step, child.line, places), levels + 1
            except ToolError as error:
                note(error)
                continue
            if TYPE_OF_TAG.get(child.name) == TYPE_OF_TAG[found.name]:
                changed += self._change(found, child, depth + levels)
            else:
                note(markup_error(child.line, f"the layer at this place is a <{found.name}>, not <{child.name[:40]}>."))
        return changed


def _move_children(tag: Tag, before: dict[str, str]) -> None:
    shift = movement(tag.name, before, tag.attributes)
    if not any(shift):
        return
    for child in tag.children:
        was, child.attributes = child.attributes, moved(child.attributes, shift)
        _move_children(child, was)


def _follow(tag: Tag, step: str, line: int, places: dict[Tag, dict[str, Tag]]) -> Tag:
    """The tag at a position or with a unique name. `places` caches these, so that many changes take linear time."""
    if tag not in places:
        steps = places[tag] = {}
        taken = set()
        for below in walk(tag.children):
            name = below.attributes.get("name", "0")
            if name in taken:
                steps.pop(name, None)
            elif not name.isdigit():
                steps[name] = below
            taken.add(name)
        is_read = any("at" in child.attributes for child in tag.children)
        for count, child in enumerate(tag.children):
            steps[child.attributes.get("at", "") if is_read else str(count)] = child
    if not step or step not in places[tag]:
        raise markup_error(line, f"at: the copy has no one layer {shown(step)}.", "Give a position or a name. " + HELP)
    return places[tag][step]


def _supply_texts(tag: Tag) -> None:
    """A text property's value lives in the text that shows it, so that there is one place to edit."""
    if tag.name != "instance" or not tag.children:
        return
    supplied = set()
    for below in supplied_by_properties(tag):
        key = QUOTED + below.attributes["prop"]
        if below.name == "text" and key in tag.attributes and not has_cut_text(below):
            value = v.bindable_text(tag.attributes[key])
            if isinstance(value, str):
                below.content = escape_text(value)
                supplied.add(key)
    for key in supplied:
        del tag.attributes[key]
