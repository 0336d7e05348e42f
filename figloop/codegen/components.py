"""Writes each repeated component once. Its instances are laid over each other, and what differs becomes a prop."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from figloop.codegen.repeats import fold_lists, mark_like_siblings
from figloop.codegen.tree import (
    AFTER,
    Child,
    CodeComponent,
    CodePage,
    Expression,
    HtmlElement,
    Import,
    Prop,
    Slot,
    Style,
    Value,
    is_picture,
)
from figloop.codegen.values import camel, js_string, pascal, words
from figloop.css.names import UniqueNames

# These say where an instance is, not what it is, so they are set where the component is used.
_PLACEMENT = frozenset(
    {
        *("position", "top", "right", "bottom", "left", "translate", "rotate", "transform", "z-index", "margin"),
        *("flex", "align-self", "justify-self", "grid-column", "grid-row", "contain"),
        *("margin-top", "margin-bottom", "margin-left"),
    }
)
_SIZES = frozenset({"width", "height", "min-width", "max-width", "min-height", "max-height", "flex-shrink"})
_BUILT_IN = ("Transition", "Teleport", "Suspense", "KeepAlive", "Component", "Slot", "Template", "ReactNode", "Props")
_NO_FILE_NAMES = ("Con", "Prn", "Aux", "Nul")  # on Windows
_TEXT_ROLES = {
    "date": re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}|(\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8} \d\d?),? \d{4}"),
    "time": re.compile(r"\d\d?:\d\d( ?[AaPp][Mm])?"),
    "price": re.compile(r"[-+ ]*([$€£¥₹₽] ?\d[\d., ]*|\d[\d., ]*[$€£¥₹₽])"),
    "value": re.compile(r"[-+]?\d[\d.,]*\W?"),
}
_MOST_SHAPES = 8  # components made from one Figma component; further variants stay plain elements

Members = dict[int, HtmlElement]  # one element of a component, in each instance that has it
Family = tuple[str, int]


def extract_components(page: CodePage, taken: Iterable[str]) -> list[CodeComponent]:
    """Turns repeated instances into calls, in place. Inner components come first."""
    mark_like_siblings(page.root)
    extractor = _Extractor(page, taken)
    for family in extractor.instances:
        extractor.define(family)
    fold_lists(page.root)
    return extractor.components


def _nested(element: HtmlElement) -> Iterator[HtmlElement]:
    """The instances that belong to the element's own structure. What is in a slot belongs to whoever fills it."""
    pending = [] if element.is_slot else element.elements()
    while pending:
        inner = pending.pop()
        if inner.origin:
            yield inner
        if not inner.is_slot:
            pending.extend(inner.elements())


class _Extractor:
    def __init__(self, page: CodePage, taken: Iterable[str]) -> None:
        self.components: list[CodeComponent] = []
        self.instances: dict[Family, list[HtmlElement]] = {}
        self._names = UniqueNames([page.name, *taken], "")
        self._file_names: set[str] = set()
        self._is_being_defined: dict[Family, bool] = {}
        for element in page.root.walk():
            if element.origin:
                self.instances.setdefault(element.origin.key, []).append(element)

    def define(self, family: Family) -> None:
        if family in self._is_being_defined:
            return
        self._is_being_defined[family] = True
        for instance in self.instances[family]:
            for inner in _nested(instance):
                if inner.origin and self._is_being_defined.get(inner.origin.key):
                    inner.origin = None  # a component cannot hold itself
                elif inner.origin:
                    self.define(inner.origin.key)
        self._is_being_defined[family] = False
        for alike in _shapes([instance for instance in self.instances[family] if instance.origin]):
            if len(alike) > 1:
                self.components.append(_Merger(self._name(family[0]), alike).component)

    def _name(self, family: str) -> str:
        wanted = pascal(family) + "View" * (pascal(family) in _BUILT_IN + _NO_FILE_NAMES)
        name = self._names.claim(wanted)
        while name.lower() in self._file_names:  # most disks ignore case
            name = self._names.claim(wanted)
        self._file_names.add(name.lower())
        return name


def _key(element: HtmlElement) -> tuple[str, str, bool, bool, bool]:
    """Elements with the same key can be one element of a component."""
    is_named = not element.is_inline and not is_picture(element)
    return element.tag, element.name if is_named else "", element.is_slot, element.is_inline, element.is_mask


def _shapes(instances: list[HtmlElement]) -> list[list[HtmlElement]]:
    """Variants that have nothing in common are better off as separate components."""
    shapes: list[tuple[str, set[object], list[HtmlElement]]] = []
    for instance in instances:
        keys: set[object] = {_key(child) for child in instance.elements()} or {None}
        alike = next((known for tag, seen, known in shapes if tag == instance.tag and keys & seen), None)
        if alike:
            alike.append(instance)
        elif len(shapes) < _MOST_SHAPES:
            shapes.append((instance.tag, keys, [instance]))
    return [alike for _, _, alike in shapes]


def _aligned(members: Members) -> list[Members]:
    """The children of all members in one order, which keeps the order of each."""
    rows: list[tuple[object, Members]] = []
    for index, member in members.items():
        merged: list[tuple[object, Members]] = []
        places: dict[object, list[int]] = {}
        for place in reversed(range(len(rows))):
            places.setdefault(rows[place][0], []).append(place)
        passed = 0
        for child in member.elements():
            key = _key(child)
            open_places = places.get(key, [])
            while open_places and open_places[-1] < passed:
                open_places.pop()
            if open_places:
                place = open_places.pop()
                merged += rows[passed : place + 1]
                passed = place + 1
            else:
                merged.append((key, {}))
            merged[-1][1][index] = child
        rows = merged + rows[passed:]
    return [row for _, row in rows]


class _Merger:
    def __init__(self, name: str, instances: list[HtmlElement]) -> None:
        self._instances = instances
        self._arguments: list[dict[str, Value]] = [{} for _ in instances]
        self._slots: list[dict[str, list[Child]]] = [{} for _ in instances]
        self._nodes: list[list[str]] = [[] for _ in instances]
        self._text_count = sum(element.is_inline for element in instances[0].walk())
        self._prop_names = UniqueNames(separator="")
        self._varying: list[tuple[HtmlElement, dict[int, Style]]] = []
        self.component = CodeComponent(name, instances[0])
        self._placements = _take_placements(instances)
        self.component.root = self._merge(dict(enumerate(instances)))
        self.component.root.name = name
        self._split_styles()
        for index, instance in enumerate(instances):
            instance.tag, instance.calls, instance.children, instance.is_slot = name, self.component, [], False
            instance.attributes, instance.slots = self._arguments[index], self._slots[index]
            instance.style, instance.nodes = self._placements[index], self._nodes[index]

    def _merge(self, members: Members) -> HtmlElement:
        first = next(iter(members.values()))
        merged = HtmlElement(first.tag, first.name, node=first.node, owner=self.component.name, calls=first.calls)
        merged.is_inline, merged.node_index = first.is_inline, len(self._nodes[0])
        merged.nodes, merged.is_mask = first.nodes, first.is_mask
        for index, nodes in enumerate(self._nodes):
            member = members.get(index)
            nodes += (member.nodes or [member.node]) if member else [""] * (len(first.nodes) or 1)

        if first.is_inline and not first.calls:
            _breaks_to_newlines(list(members.values()))
        self._merge_styles(merged, first, members)
        self._merge_attributes(merged, first, members)
        for name in dict.fromkeys(name for member in members.values() for name in member.slots):
            contents = {index: member.slots[name] for index, member in members.items() if name in member.slots}
            merged.slots[name] = self._content(first, contents)
        if first.is_slot or first.is_inline or first.tag == "option":
            if any(member.children for member in members.values()):
                merged.children = self._content(first, {index: member.children for index, member in members.items()})
        elif not first.calls:
            for row in _aligned(members):
                child = self._merge(row)
                if len(row) < len(members):
                    child.condition = self._condition(child, row)
                merged.children.append(child)
        return merged

    def _merge_styles(self, merged: HtmlElement, first: HtmlElement, members: Members) -> None:
        styles = [member.style for member in members.values()]
        is_icon = first.tag == "img" and not first.is_mask and all(map(_has_size_of_its_file, members.values()))
        if is_icon and len({(style["width"], style["height"]) for style in styles}) > 1:
            for style in styles:  # each icon takes the size of its file, so the sizes make no variants
                del style["width"], style["height"]
        merged.style = {key: value for key, value in first.style.items() if all(s.get(key) == value for s in styles)}
        if any(len(style) > len(merged.style) for style in styles):
            rest = {i: {k: v for k, v in m.style.items() if k not in merged.style} for i, m in members.items()}
            self._varying.append((merged, rest))

    def _merge_attributes(self, merged: HtmlElement, first: HtmlElement, members: Members) -> None:
        for name in dict.fromkeys(name for member in members.values() for name in member.attributes):
            values = {i: member.attributes[name] for i, member in members.items() if name in member.attributes}
            value = self._value(values, len(members), *self._attribute_prop(first, name, values))
            if isinstance(value, Expression) and first.calls and len(members) == len(values) < len(self._instances):
                value = _with_fallback(value, first.calls, name, next(iter(values.values())))
            merged.attributes[name] = value

    def _condition(self, element: HtmlElement, members: Members) -> str:
        """The prop that shows an optional element: its own text or picture where that differs anyway, else a flag."""
        shown = list(element.walk())[-1] if is_picture(element) else element
        for value in (*shown.children[:1], shown.attributes.get("src")):
            if isinstance(value, Expression) and all(self._arguments[index].get(value.code) for index in members):
                return value.code
        return self._prop("show " + _subject(element), Prop("boolean", True), dict.fromkeys(members, True))

    def _attribute_prop(self, element: HtmlElement, name: str, values: dict[int, Value]) -> tuple[str, str]:
        """The name and type of the prop for an attribute, should it differ."""
        kind = "boolean" if isinstance(next(iter(values.values())), bool) else "string"
        if isinstance(element.calls, CodeComponent):
            inner = element.calls.props.get(name)
            is_plain = name in ("text", "variant") or name in self.component.props
            subject = element.name if name == "text" else f"{element.name} {name}"
            return subject if is_plain else name, inner.type if inner else kind
        if kind == "string" and (element.calls or name in ("type", "role")):
            kind = " | ".join(js_string(str(value)) for value in dict.fromkeys(values.values()))  # fits a union too
        return {"src": _subject(element), "aria-label": "label"}.get(name, name), kind

    def _value(self, values: dict[int, Value], count: int, name: str, kind: str) -> Value:
        if len(values) == count and len(set(values.values())) == 1:
            return next(iter(values.values()))
        return Expression(self._prop(name, Prop(kind, len(values) < len(self._instances)), values))

    def _prop(self, name: str, prop: Prop, values: dict[int, Value]) -> str:
        name = self._prop_names.claim(camel(name))
        self.component.props[name] = prop
        for index, value in values.items():
            self._arguments[index][name] = value
        return name

    def _content(self, element: HtmlElement, contents: dict[int, list[Child]]) -> list[Child]:
        texts: dict[int, Value] = {
            index: content[0]
            for index, content in contents.items()
            if len(content) == 1 and isinstance(content[0], str)
        }
        if len(texts) < len(contents):
            name = self._prop_names.claim(camel(element.name)) if self.component.slots else "children"
            self.component.slots.append(name)
            for index, content in contents.items():
                self._slots[index][name] = content
                self._instances[index].is_inline |= element.is_inline and name == "children"
            return [Slot(name)]
        name = element.text_property or element.name
        # A text layer is named by its content until someone renames it, and that is no name for a prop.
        is_unnamed = name in texts.values() and name.lower() not in ("title", "label", "description")
        is_unnamed = is_unnamed or any(pattern.fullmatch(name) for pattern in _TEXT_ROLES.values())
        if not element.text_property and (is_unnamed or name in ("text", "heading") or len(words(name)) > 3):
            name = _text_role(element.tag, list(map(str, texts.values())), self._text_count)
        if element.text_property or self._text_count == 1:  # meant to differ, even if it does not here
            return [Expression(self._prop(name, Prop("string", len(texts) < len(self._instances)), texts))]
        value = self._value(texts, len(contents), name, "string")
        return [value if isinstance(value, Expression) else str(value)]

    def _split_styles(self) -> None:
        """Differences in looks become variants. A size or colour that differs joins the instance's placement."""
        placements = self._placements
        on_root = next((rest for element, rest in self._varying if element is self.component.root), {})
        for index, style in on_root.items():
            placements[index].update(
                {key: style.pop(key) for key in list(style) if _css_property(key) in (*_SIZES, "color")}
            )
        groups = self._look_alikes()
        if len(groups) > 1 and all(len({placements[i].get("color") for i in group}) == 1 for group in groups):
            for index, style in on_root.items():
                style.update({"color": placements[index].pop("color")} if "color" in placements[index] else {})
        self.component.takes_class = any(placements)
        self._define_variants(groups)

    def _define_variants(self, groups: list[list[int]]) -> None:
        names = _variant_names([[self._instances[index] for index in group] for group in groups])
        for element, rest in self._varying:
            if len(groups) == 1:
                element.style.update(next(iter(rest.values())))
            elif any(rest.values()):
                element.variants = {
                    name: next((rest[index] for index in group if index in rest), {})
                    for name, group in zip(names, groups)
                }
        if len(groups) > 1:
            self.component.variants = names
            self.component.props = {"variant": Prop(" | ".join(map(js_string, names)), True), **self.component.props}
            for name, group in zip(names[1:], groups[1:]):
                for index in group:
                    self._arguments[index] = {"variant": name, **self._arguments[index]}

    def _look_alikes(self) -> list[list[int]]:
        """The instances in groups of one look, the default or the largest first."""
        groups: dict[object, list[int]] = {}
        for index in range(len(self._instances)):
            look = tuple(frozenset(rest.get(index, {}).items()) for _, rest in self._varying)
            groups.setdefault(look, []).append(index)

        def precedence(group: list[int]) -> tuple[int, int]:
            origin = self._instances[group[0]].origin
            return sum(value.lower() == "default" for value in origin.variant.values()) if origin else 0, len(group)

        return sorted(groups.values(), key=precedence, reverse=True)


def _css_property(key: str) -> str:
    """The property that a key of a style sets on the element itself, at whatever width."""
    return "" if key.startswith(AFTER) else key.rpartition(" ")[2]


def _take_placements(instances: list[HtmlElement]) -> list[Style]:
    """Removes what ties each instance to its parent. `position: relative` on all only serves what is inside."""
    stays = {"position"} if all(each.style.get("position") == "relative" for each in instances) else set()

    def is_placement(name: str, value: str) -> bool:
        return name in _PLACEMENT - stays or (name in _SIZES and "%" in value) or (name, value) == ("min-width", "0")

    return [
        {key: each.style.pop(key) for key, value in list(each.style.items()) if is_placement(_css_property(key), value)}
        for each in instances
    ]


def _breaks_to_newlines(texts: list[HtmlElement]) -> None:
    """Text with nothing but line breaks in it can be a string, where `br` would need a slot."""
    breaks = [child for text in texts for child in text.elements()]
    ends_in_break = any(text.children[-1:] == text.elements()[-1:] for text in texts)
    if {child.tag for child in breaks} != {"br"} or ends_in_break:
        return
    aligned = next(({"text-align": text.style["text-align"]} for text in texts if "text-align" in text.style), {})
    for text in texts:
        if "@hug" in text.style and not text.elements():  # one line shows no alignment, so it needs no variant
            text.style.update(aligned)
        text.children = ["".join(child if isinstance(child, str) else "\n" for child in text.children)]
        spaces = text.style.get("white-space", "nowrap" if "@hug" in text.style else "normal")
        text.style["white-space"] = {"nowrap": "pre", "normal": "pre-line"}.get(spaces, spaces)


def _has_size_of_its_file(icon: HtmlElement) -> bool:
    is_in_pixels = all(icon.style.get(name, "").endswith("px") for name in ("width", "height"))
    return is_in_pixels and "object-fit" not in icon.style and "align-self" not in icon.style


def _with_fallback(prop: Expression, called: CodeComponent | Import, name: str, example: Value) -> Expression:
    """A prop is optional if its layer is, while the component that it is handed to may require it."""
    wanted = called.props[name] if isinstance(called, CodeComponent) else Prop("")
    if wanted.is_optional:
        return prop
    fallback = "false" if isinstance(example, bool) else js_string("" if wanted.type == "string" else str(example))
    return Expression(f"{prop.code} ?? {fallback}")


def _subject(element: HtmlElement) -> str:
    if element.tag != "img":
        return _subject(element.elements()[0]) if is_picture(element) else element.name
    return "image" if "object-fit" in element.style else "icon"


def _text_role(tag: str, texts: list[str], count: int) -> str:
    """A name for the prop of a text that nobody named. `count` is the number of texts in the component."""
    role = next((role for role, pattern in _TEXT_ROLES.items() if all(map(pattern.fullmatch, texts))), "")
    if role or count == 1:
        return role or "text"
    return "title" if tag[0] == "h" else "description" if max(map(len, texts)) > 40 else "label"


def _variant_names(groups: Sequence[list[HtmlElement]]) -> list[str]:
    """Figma's own variant values where they tell the groups apart, else where each is used."""
    settings = [group[0].origin.variant if group[0].origin else {} for group in groups]
    distinguishing: list[str] = []
    for name in settings[0]:
        before = {tuple(values.get(key) for key in distinguishing) for values in settings}
        if len({tuple(values.get(key) for key in (*distinguishing, name)) for values in settings}) > len(before):
            distinguishing.append(name)
    wanted = [" ".join(values.get(key, "") for key in distinguishing) for values in settings]
    seen: Counter[str] = Counter()
    names = UniqueNames(separator="")
    chosen = []
    for name, group in zip(wanted, groups):
        seen[name] += 1
        is_elsewhere = group[0].owner not in ("", groups[0][0].owner)
        place = "" if seen[name] == 1 else f" in {group[0].owner}" if is_elsewhere else " alt"
        chosen.append(names.claim(camel(name + place or "default").removesuffix("Value")))
    return chosen
