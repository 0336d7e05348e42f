"""Turns tags as they were written into plain ones: copies made whole, and attributes under their own names."""

from __future__ import annotations

import re

from figloop.design.model import MAX_DEPTH
from figloop.errors import ToolError, did_you_mean
from figloop.markup import values as v
from figloop.markup.guesses import TAG_HINTS, spelt_out
from figloop.markup.properties import canonical, given_twice
from figloop.markup.richtext import escape_text
from figloop.markup.shorthand import VariableValues, has_cut_text, supplied_by_properties
from figloop.markup.syntax import HELP, QUOTED, Tag, markup_error, too_deep
from figloop.markup.tags import STYLE_TAGS, TAG_OF_TYPE, TYPE_OF_TAG

MAX_LAYERS = 100_000
STRUCTURAL = frozenset({"id", "at", "def", "unset", "more", "hidden-children", "omitted"})
_OF_SVG = frozenset(
    {"id", "at", "def", "name", "size", "x", "y", "position", "rotation", "constraints", "cell", "span"}
)


def on_line(error: ToolError, line: int) -> ToolError:
    if "line" in error.details:
        return error
    return ToolError(error.code, f"Line {line}: {error.message}", error.hint, line=line)


class Expansion:
    def __init__(self) -> None:
        self._originals: dict[str, Tag] = {}
        self._variables = VariableValues()
        self._count = 0

    def expand(self, tag: Tag, depth: int = 0) -> Tag:
        label = tag.attributes.pop("def", None)
        original = self._originals.get(tag.name)
        if original:
            result = self._copy(original, tag.line, depth)
            result.attributes.pop("at", None)
            # Only once all the changes are made is it known which texts the properties supply.
            for changed in dict.fromkeys(self._change(result, tag, depth)):
                _supply_texts(changed)
        else:
            self._admit(tag.line, depth)
            result = Tag(tag.name, self._attributes(tag, tag.name), [], tag.content, tag.line)
            result.children = [self.expand(child, depth + 1) for child in tag.children]
            _supply_texts(result)
        if label is not None:
            if not re.fullmatch(r"[A-Z][\w-]*", label):
                raise markup_error(tag.line, f"def={v.shown(label)} is not a word that starts with a capital.")
            self._originals[label] = result
        return result

    def _admit(self, line: int, depth: int) -> None:
        self._count += 1
        if self._count > MAX_LAYERS:
            raise ToolError("TOO_LARGE", f"The markup makes more than {MAX_LAYERS:,} layers.", "Send it in parts.")
        if depth > MAX_DEPTH:
            raise too_deep(line)

    def _copy(self, tag: Tag, line: int, depth: int) -> Tag:
        self._admit(line, depth)
        attributes = tag.attributes.copy()
        attributes.pop("id", None)
        children = [self._copy(child, line, depth + 1) for child in tag.children]
        return Tag(tag.name, attributes, children, tag.content, line)

    def _attributes(self, tag: Tag, name: str) -> dict[str, str]:
        kind = TYPE_OF_TAG.get(name) or {"TEXT": "TEXT"}.get(STYLE_TAGS.get(name, ""), "FRAME")
        if name not in TYPE_OF_TAG and name not in STYLE_TAGS:
            hint = did_you_mean(name, [*TYPE_OF_TAG, *self._originals], f"Tags: {', '.join(TAG_OF_TYPE.values())}.")
            if name[0].isupper():
                hint += f' For a component, write <instance of="{name[:40]}">.'
            raise markup_error(tag.line, f"there is no tag <{name[:40]}>.", TAG_HINTS.get(name, hint))
        attributes: dict[str, str] = {}
        # The other attributes of an <svg> belong to the drawing.
        given_attributes = {key: text for key, text in tag.attributes.items() if name != "svg" or key in _OF_SVG}
        try:
            for given, text in spelt_out(given_attributes, kind):
                key = given if given in STRUCTURAL or (name, given) == ("layer", "type") else canonical(given, kind)
                if key in attributes:
                    raise given_twice(key)
                attributes[key] = text
        except ToolError as error:
            raise on_line(error, tag.line) from None
        self._variables.restore(attributes)
        return attributes

    def _change(self, target: Tag, change: Tag, depth: int) -> list[Tag]:
        """Gives the layers that it changed."""
        for name in filter(None, map(str.strip, change.attributes.pop("unset", "").split(","))):
            if target.attributes.pop(name, None) is None and target.attributes.pop(QUOTED + name, None) is None:
                raise markup_error(change.line, f"there is no {v.shown(name)} to unset.")
        target.attributes.update(self._attributes(change, target.name))
        target.line = change.line
        if change.content is not None:
            target.content = change.content
        changed = [target]
        places: dict[Tag, dict[str, Tag]] = {}
        for child in change.children:
            if "at" not in child.attributes:
                target.children.append(self.expand(child, depth + 1))
                continue
            found, levels = target, 0
            for step in child.attributes.pop("at").split("/"):
                found, levels = _follow(found, step, child.line, places), levels + 1
            if TYPE_OF_TAG.get(child.name) != TYPE_OF_TAG[found.name]:
                raise markup_error(child.line, f"the layer at this place is a <{found.name}>, not <{child.name[:40]}>.")
            changed += self._change(found, child, depth + levels)
        return changed


def _follow(tag: Tag, step: str, line: int, places: dict[Tag, dict[str, Tag]]) -> Tag:
    """`places` keeps each layer's steps, so that many changes to one copy take linear time."""
    if tag not in places:
        steps = places[tag] = {}
        pending, taken = list(tag.children), set()
        while pending:
            below = pending.pop()
            pending.extend(below.children)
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
        raise markup_error(
            line, f"at: the copy has no one layer {v.shown(step)}.", "Give a position or a name. " + HELP
        )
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
