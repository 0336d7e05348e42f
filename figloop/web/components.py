"""Turns repeated parts into one component, where the first stands, and its instances."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator

from figloop.markup.syntax import Tag

# The attributes that each instance sets for itself, whatever its component has.
_PLACEMENT = frozenset({"name", "position", "x", "y", "width", "height", "constraints", "cell", "span", "rotation"})
_PLACEMENT |= {"flip", "justify-self", "align-self"}
_PICTURE = re.compile(r"image\(\w+\)")


def make_components(roots: list[Tag]) -> str:
    """Parts are alike if they differ only in place, size, names, words and pictures. Returns a note."""
    numbers: dict[Hashable, int] = {}
    shapes: dict[int, int] = {}  # by the id() of a tag
    counts: Counter[int] = Counter()

    def measure(tag: Tag) -> Hashable:
        attributes = {name: _PICTURE.sub("image", text) for name, text in tag.attributes.items() if name != "name"}
        content = "".join(re.findall("<(?!br)[^>]*>", tag.content or "")) if tag.name == "text" else tag.content
        inside = (tag.name, content, *map(measure, tag.children))
        look = frozenset(item for item in attributes.items() if item[0] not in _PLACEMENT)
        # Without auto layout, the layers in a resized instance would move by their constraints.
        size = None if "layout" in attributes else (attributes.get("width"), attributes.get("height"))
        shape = shapes[id(tag)] = numbers.setdefault((inside, look, size), len(numbers))
        counts[shape] += 1
        return shape, frozenset(attributes.items())

    def outermost(tags: list[Tag]) -> Iterator[Tag]:
        for tag in tags:
            is_part = len(tag.children) > 1 or (tag.children and tag.attributes.keys() & {"fill", "stroke"})
            if tag.name == "frame" and is_part and counts[shapes[id(tag)]] > 1:
                yield tag
            else:
                yield from outermost(tag.children)

    groups: dict[int, list[Tag]] = {}
    for root in roots:
        measure(root)
    for tag in outermost([child for root in roots for child in root.children]):
        groups.setdefault(shapes[id(tag)], []).append(tag)
    names: Counter[str] = Counter()
    repeated = [group for group in groups.values() if len(group) > 1]
    for main, *copies in repeated:
        # Other characters have a meaning in a reference, and digits are left to tell namesakes apart.
        name = " ".join(re.findall(r"[^\W\d]+", main.attributes.get("name", ""))) or "Part"
        names[name.lower()] += 1
        name += f" {names[name.lower()]}" * (names[name.lower()] > 1)
        for copy in copies:
            overrides = list(_overrides(main, copy, ""))
            own = {key: text for key, text in copy.attributes.items() if key in _PLACEMENT}
            sizes = {"width": "hug", "height": "hug"} if "layout" in copy.attributes else {}
            copy.attributes = {"of": name, **sizes, **own, **_differences(main, copy)}
            copy.name, copy.children = "instance", overrides
        main.name, main.attributes["name"] = "component", name
    return f"Made {len(repeated)} components, with {sum(len(group) - 1 for group in repeated)} instances."


def _differences(main: Tag, copy: Tag) -> dict[str, str]:
    return {name: text for name, text in copy.attributes.items() if main.attributes.get(name) != text}


def _overrides(main: Tag, copy: Tag, path: str) -> Iterator[Tag]:
    for at, (original, child) in enumerate(zip(main.children, copy.children)):
        attributes = {name: text for name, text in _differences(original, child).items() if name != "name"}
        if attributes or child.content != original.content:
            yield Tag(child.name, {"at": f"{path}{at}", **attributes}, content=child.content)
        yield from _overrides(original, child, f"{path}{at}/")
