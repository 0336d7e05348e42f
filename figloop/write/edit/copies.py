"""Parses edited markup so that a change to a `def=` layer stays on that layer.

A read prints look-alikes as copies only to save room. So a copy that stands for a layer of the file goes on copying
its original as that was read, and only a new copy takes after the edited one.
"""

from __future__ import annotations

from collections.abc import Iterator

from figloop.core.errors import gathering
from figloop.core.results import some_of
from figloop.markup.expansion import Expansion
from figloop.markup.parser import Element, to_elements
from figloop.markup.syntax import Tag, scan, write
from figloop.write.plan import Plan

_AS_READ = "-as-read"


def parse_edited(text: str, markup: str, plan: Plan) -> tuple[list[Element], list[Element]]:
    """The elements of the `text` of a read, and those of the `markup` that was made of it."""
    read, tags = scan(text), scan(markup)
    printed, copies = _copies(read), _copies(tags)
    known = [place for place, tag in copies.items() if place in printed and printed[place].name == tag.name]
    has_changed_original = _warn_of_unchanged(tags, read, {place: copies[place].name for place in known}, plan)
    for _, tag in placed(read):
        tag.name += _AS_READ if _is_copy(tag) else ""
        if "def" in tag.attributes:
            tag.attributes["def"] += _AS_READ
    for place in known:
        copies[place].name += _AS_READ
    expansion = Expansion()
    before, after = _expanded(read, expansion), _expanded(tags, expansion)
    if has_changed_original:
        with gathering() as mistakes:  # not reported: the markup may lack an original that it copies
            literal = _expanded(scan(markup), Expansion())
            if not mistakes:
                _follow_where_edited(before, after, literal)
    return to_elements(before), to_elements(after)


def _expanded(tags: list[Tag], expansion: Expansion) -> list[Tag]:
    return [expansion.expand(tag) for tag in tags if tag.name != "about"]


def _follow_where_edited(before: list[Tag], after: list[Tag], literal: list[Tag]) -> None:
    """A copy from which the agent took a difference out is meant to be like the original as it now stands."""
    olds, news = (dict(reversed(list(placed(tags)))) for tags in (before, literal))
    for place, tag in placed(after):
        old, new = olds.pop(place, None), news.get(place)
        if not (place and old and new and new.name == tag.name):
            continue
        for name in old.attributes.keys() | tag.attributes.keys():
            if tag.attributes.get(name) != old.attributes.get(name):
                tag.attributes.pop(name, None)
                tag.attributes.update({name: new.attributes[name]} if name in new.attributes else {})
        tag.content = new.content if tag.content != old.content else tag.content


def _is_copy(tag: Tag) -> bool:
    return tag.name[0].isupper()


def placed(tags: list[Tag]) -> Iterator[tuple[str, Tag]]:
    """Each tag with its id or path, which is empty for a new layer."""
    pending = [("", tag) for tag in reversed(tags)]
    while pending:
        outer, tag = pending.pop()
        place = tag.place_in(outer)
        yield place, tag
        pending.extend((place, child) for child in reversed(tag.children))


def _copies(tags: list[Tag]) -> dict[str, Tag]:
    copies: dict[str, Tag] = {}
    for place, tag in placed(tags):
        if place and _is_copy(tag):
            copies.setdefault(place, tag)
    return copies


def _warn_of_unchanged(tags: list[Tag], read: list[Tag], labels: dict[str, str], plan: Plan) -> bool:
    """Gives whether an original that has such copies was changed."""
    count = len(plan.warnings)
    before = {tag.attributes["def"]: tag for _, tag in placed(read) if "def" in tag.attributes}
    places: dict[str, list[str]] = {}
    for place, label in labels.items():
        places.setdefault(label, []).append(place)
    for _, tag in placed(tags):
        label = tag.attributes.get("def", "")
        if label in places and write([tag]) != write([before[label]]):
            plan.warn(
                tag.line, f"def={label} was edited alone; the edit does not reach its copies {some_of(places[label])}."
            )
    return len(plan.warnings) > count
