"""Finds the siblings that are alike without being instances, and turns runs of one component into lists of data."""

from __future__ import annotations

import itertools
from collections import Counter

from figloop.codegen.tree import Child, CodeComponent, Expression, HtmlElement, InstanceOf
from figloop.codegen.values import words
from figloop.design.infer import is_added
from figloop.design.roles import has_generic_name

_SHORTEST_LIST = 3
_NAMES_BY_TAG = {"button": "Button", "a": "Link", "label": "Field", "li": "Item"}


class _Shapes:
    """Numbers the elements of a tree so that like elements have the same number."""

    def __init__(self, root: HtmlElement) -> None:
        self.exact: dict[HtmlElement, int] = {}
        self.rough: dict[HtmlElement, int] = {}  # ignores what the parts without text consist of
        self.sizes: dict[HtmlElement, int] = {}  # in elements
        self.worded: set[HtmlElement] = set()  # the elements that hold text or a control
        numbers: dict[object, int] = {}
        for element in reversed(list(root.walk())):
            inner = [] if element.is_inline else element.elements()
            font = element.layer.text.font.size if element.layer and element.layer.text else 0
            kind = element.origin.family if element.origin else element.tag
            outline = kind, font, element.style.get("flex-direction") if len(inner) > 1 else None
            self.exact[element] = numbers.setdefault((outline, *(self.exact[child] for child in inner)), len(numbers))
            self.sizes[element] = 1 + sum(self.sizes[child] for child in inner)
            if element.is_inline or element.tag in _NAMES_BY_TAG or not self.worded.isdisjoint(inner):
                self.worded.add(element)
            rough = (outline, *map(self.rough.get, inner)) if element in self.worded else (kind, bool(inner))
            self.rough[element] = numbers.setdefault(("like", rough), len(numbers))

    def may_be_component(self, element: HtmlElement) -> bool:
        inner = element.elements()
        if element.origin or element.calls or element.is_inline or element not in self.worded or not inner:
            return False
        is_list = len(inner) > 1 and self.sizes[inner[0]] > 1 and len({self.rough[child] for child in inner}) == 1
        return not is_list and not (len(inner) == 1 and inner[0].origin)


def mark_like_siblings(root: HtmlElement) -> None:
    """Gives like siblings an origin, as if they were instances of one component."""
    shapes = _Shapes(root)
    instances = Counter(element.origin.family for element in root.walk() if element.origin)
    members: dict[int, list[HtmlElement]] = {}
    pending = [root]
    while pending:
        children = pending.pop().elements()
        counts = Counter(shapes.rough[child] for child in children)
        for child in reversed(children):
            shape = shapes.rough[child]
            is_worth_it = counts[shape] >= (2 if shapes.sizes[child] > 2 or child.tag in _NAMES_BY_TAG else 3)
            if (is_worth_it or shape in members) and shapes.may_be_component(child):
                members.setdefault(shape, []).append(child)
            elif not child.is_inline and not (child.origin and instances[child.origin.family] > 1):
                pending.append(child)
    for alike in members.values():
        _make_family(alike[::-1], shapes)


def _make_family(alike: list[HtmlElement], shapes: _Shapes) -> None:
    """All parts take the names of the first element's parts, since a component matches its parts by name."""
    origin = InstanceOf(_family_name(alike), {}, shapes.rough[alike[0]])
    for element in alike:
        element.origin = origin
    rows = [alike]
    for row in rows:
        first = row[0]
        is_slot = first not in shapes.worded and not first.origin and len({shapes.exact[part] for part in row}) > 1
        for part in row:
            part.name, part.is_slot = first.name, part.is_slot or is_slot
        if not first.is_inline and not is_slot:
            rows += map(list, zip(*(part.elements() for part in row)))


def _family_name(alike: list[HtmlElement]) -> str:
    """The words that all their names have, unless Figma chose them; else what they look like."""
    first = alike[0]
    shared = [word for word in words(first.name) if word.isalpha() and all(word in words(e.name) for e in alike)]
    is_named = first.layer and not (has_generic_name(first.layer) or is_added(first.layer))
    if is_named and shared not in ([], ["unnamed"]):
        return " ".join(shared)
    is_painted = any(name.startswith(("background", "border", "box-shadow")) for name in first.style)
    around = itertools.islice(first.layer.ancestors(), 3) if first.layer else ()
    named = (outer.name for outer in around if outer.parent and not is_added(outer) and not has_generic_name(outer))
    kind = _NAMES_BY_TAG.get(first.tag, "Card" if is_painted else "Item")
    return " ".join(
        [*[word for word in words(next(named, "")) if word.isalpha() and word not in ("unnamed", "list")][:2], kind]
    )


def fold_lists(root: HtmlElement) -> None:
    """A run of calls to one component becomes its first call, with all of them as `items`."""
    for element in list(root.walk()):
        element.children = _folded(element.children)
        element.slots = {name: _folded(content) for name, content in element.slots.items()}


def _folded(children: list[Child]) -> list[Child]:
    folded: list[Child] = []
    for component, run in itertools.groupby(children, _listable):
        calls = list(run)
        if component and len(calls) >= _SHORTEST_LIST and isinstance(calls[0], HtmlElement):
            calls[0].items = [call for call in calls if isinstance(call, HtmlElement)]
            del calls[1:]
        folded += calls
    return folded


def _listable(child: Child) -> CodeComponent | None:
    """The component that the child calls, if with nothing but data."""
    if not isinstance(child, HtmlElement) or not isinstance(child.calls, CodeComponent) or child.slots:
        return None
    return None if any(isinstance(value, Expression) for value in child.attributes.values()) else child.calls
