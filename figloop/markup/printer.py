"""A design as a tree of tags."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from figloop.design.model import Design, Layer, Run, Text
from figloop.markup.defaults import default_texts
from figloop.markup.describe import Attributes, Describer, StyleKey, property_label
from figloop.markup.drawings import distinguishing_paints, find_drawings
from figloop.markup.folding import fold
from figloop.markup.paints import show_paints
from figloop.markup.properties.table import ON_REQUEST, PROPERTIES
from figloop.markup.redundant import has_redundant_name, is_hidden_by_component, redundant_attributes
from figloop.markup.richtext import escape_text
from figloop.markup.shorthand import VariableValues, has_cut_text, supplied_by_properties
from figloop.markup.syntax import QUOTED, Tag, walk, write
from figloop.markup.tags import TAG_OF_TYPE, TEXT_TAGS
from figloop.markup.values import Names

_TIGHT_CHARACTERS = 1000
_TIGHT_RUNS = 20
_PATH_IN_SLOT = 120
_MIXED_WORDS = {"fills": "region-fills", "strokeCap": "end-caps"}


class View(NamedTuple):
    """What a read shows."""

    fields: frozenset[str] | None = None  # besides ids and names; None for all that are not on request
    hidden: bool = False  # hidden layers
    hidden_paints: bool = False
    expand: bool = False  # instances as plain frames
    raw: bool = False  # values in place of variables and styles
    repeats: bool = True  # repeated structure only once
    every_id: bool = False  # inside instances too
    tight: bool = False  # no paths, and long values cut
    full: bool = False  # with what a brief read leaves out

    @property
    def is_brief(self) -> bool:
        """The usual read: a drawing is one line, and names and constraints that tell nothing are left out."""
        return self.fields is None and self.repeats and not (self.full or self.hidden or self.expand or self.every_id)


class _Nesting(NamedTuple):
    owner: Layer | None = None  # the component or instance whose properties the layer refers to
    in_instance: bool = False
    is_inner: bool = False  # the main component of a printed instance made the layer, unlike a slot's content
    is_root: bool = True


class _Line(NamedTuple):
    name: str
    attributes: Attributes
    content: str | None
    styles: set[StyleKey]


def by_level(design: Design, hidden: bool, depth: int | None = None, closed: Collection[Layer] = ()) -> Iterator[Layer]:
    """The upper levels first, so that the first layers, however many, form a tree. Nothing inside the `closed` ones."""
    level = design.roots
    for _ in itertools.count() if depth is None else range(depth + 1):
        if not level:
            return
        yield from level
        below = (child for layer in level if layer not in closed for child in layer.children)
        level = [child for child in below if hidden or child.visible]


class Printer:
    def __init__(self, design: Design, view: View) -> None:
        self.design = design
        self.view = view
        self.names = Names(design, view.raw, view.hidden_paints)
        self._describer = Describer(self.names, view.fields or frozenset())
        self._drawings = find_drawings(design) if view.is_brief else {}
        self._drawing_paints = distinguishing_paints(self._drawings)
        self._lines: dict[tuple[Layer, bool], _Line] = {}

    def text(self, layers: Collection[Layer]) -> str:
        tags = self.tags(layers)
        tags = fold(tags) if self.view.repeats else tags
        variables = VariableValues()
        for tag in walk(tags):
            variables.shorten(tag.attributes)
        return write(tags)

    def tags(self, layers: Collection[Layer]) -> list[Tag]:
        """The tags of these layers, after the descriptions of the styles and components that they use."""
        if self._wants("all"):
            self._describer.learn_styles(layers)
        shown, used = set(layers), set[StyleKey]()
        roots = [self._tag(root, _Nesting(), shown, used) for root in self.design.roots if root in shown]
        return [*self._style_tags(used), *self._about_tags(layers), *roots]

    def _style_tags(self, used: set[StyleKey]) -> Iterator[Tag]:
        defaults = default_texts("TEXT")
        for (tag_name, style_name), style in self._describer.styles.items():
            if (tag_name, style_name) in used:
                attrs = {name: text for name, text in style.items() if text != defaults[name]}
                yield Tag(tag_name, {"name": style_name, **attrs})

    def _about_tags(self, layers: Collection[Layer]) -> Iterator[Tag]:
        if self.view.expand or not self._wants("description"):
            return
        mains = (self.design.components.get(layer.component) for layer in layers if layer.component)
        for family, text in dict.fromkeys((main.family, main.description) for main in mains if main):
            is_cut = self.view.tight and len(text) > _TIGHT_CHARACTERS
            if text:
                attributes = {"of": family, "omitted": "text"} if is_cut else {"of": family}
                yield Tag("about", attributes, content=escape_text(text[:_TIGHT_CHARACTERS] + "…" if is_cut else text))

    def _wants(self, name: str) -> bool:
        return self.view.fields is None or name in self.view.fields or "all" in self.view.fields

    def _tag(self, layer: Layer, nesting: _Nesting, shown: set[Layer], used: set[StyleKey]) -> Tag:
        key = (layer, nesting.is_root)
        line = self._lines.get(key) or self._lines.setdefault(key, self._line(layer, nesting))
        used.update(line.styles)
        tag = Tag(line.name, line.attributes.copy(), [], line.content, position=layer.index)
        if not layer.children and not layer.omitted:
            return tag
        if drawing := self._drawings.get(layer):
            if drawing.color:
                tag.attributes["color"] = show_paints([drawing.color], self.names)
            elif layer in self._drawing_paints:
                tag.attributes["colors"] = show_paints(self._drawing_paints[layer][::-1], self.names)
            tag.attributes["drawing"] = str(drawing.layers)
            return tag
        is_owner = layer.type in ("INSTANCE", "COMPONENT_SET") or (layer.type == "COMPONENT" and not nesting.owner)
        inside = _Nesting(
            owner=layer if is_owner else nesting.owner,
            in_instance=nesting.in_instance or layer.type == "INSTANCE" or layer.id.startswith("I"),
            is_inner=tag.name == "instance" or (nesting.is_inner and tag.name != "slot"),
            is_root=False,
        )
        tag.children = [self._tag(child, inside, shown, used) for child in layer.children if child in shown]
        hidden = [] if self.view.hidden else [child for child in layer.children if not child.visible]
        more = layer.omitted + len(layer.children) - len(tag.children) - len(hidden)
        if hidden and not (self.view.is_brief and inside.is_inner and all(map(is_hidden_by_component, hidden))):
            tag.attributes["hidden-children"] = str(len(hidden))
        if more:
            tag.attributes["more"] = str(more)
        if self.view.is_brief and layer.type == "GROUP" and not more and not nesting.is_root:
            _drop_size(tag)
        if tag.name in ("instance", "component", "component-set"):
            _drop_supplied_properties(tag)
        return tag

    def _line(self, layer: Layer, nesting: _Nesting) -> _Line:
        view, kind, used = self.view, self._kind(layer, nesting), set[StyleKey]()
        attrs, text = self._attributes(layer, kind, nesting, used), layer.text
        omitted = self._drop_path(attrs, nesting) if kind == "VECTOR" else []
        if not nesting.is_inner and self._wants("all"):
            omitted += unspellable(layer)
        if self._wants("all") and (layer.reactions or layer.extra):
            omitted += self._unrequested(layer, kind, nesting)
        if layer.extra.get("unreadable"):
            attrs = {name: value for name, value in attrs.items() if name == "name"}
            omitted += ["properties", "children", "text"]
        if kind == "UNKNOWN":
            attrs, text = {"type": layer.type, **attrs, **({"text": text.characters} if text else {})}, None
        if view.tight:
            omitted += _drop_long(attrs)
            if text and (len(text.characters) > _TIGHT_CHARACTERS or len(text.runs) > _TIGHT_RUNS):
                text, omitted = _cut(text), [*omitted, "text"]
        name, content = TAG_OF_TYPE[kind], None
        if text and name in TEXT_TAGS:
            content = self._describer.content(text, kind != "CODE_BLOCK" and self._wants("style"), used)
        if nesting.is_root:
            omitted += self._narrowing(layer)
        return _Line(name, {**self._address(layer, nesting), **attrs, **_omitting(omitted)}, content, used)

    def _drop_path(self, attrs: Attributes, nesting: _Nesting) -> list[str]:
        """Takes out a vector's path where it costs too much. Returns what the read must then mark as omitted."""
        if nesting.is_inner:
            attrs.pop("path", None)  # the component holds it
            return []
        # A slot's content is mostly its component's too, and a logo's path costs as much as a page.
        is_in_slot = nesting.in_instance and not self.view.expand
        longest = 0 if self.view.tight else _PATH_IN_SLOT if is_in_slot else math.inf
        if not self._wants("path") or 0 < len(attrs.get("path", "")) <= longest:
            return []
        attrs.pop("path", None)
        return ["path"]

    def _unrequested(self, layer: Layer, kind: str, nesting: _Nesting) -> Iterator[str]:
        """The layer's properties that are printed only on request, were not requested, and no component supplies."""
        for name in sorted(ON_REQUEST.difference(self.view.fields or ())):
            field = PROPERTIES[name].fields[0]
            is_held = _has_links(layer, kind) if name == "reactions" else layer.extra.get(field)
            is_supplied = nesting.is_inner or (kind == "INSTANCE" and name == "reactions")
            if is_held and kind in PROPERTIES[name].types and (not is_supplied or field in layer.overridden):
                yield name

    def _kind(self, layer: Layer, nesting: _Nesting) -> str:
        """The type that the layer is printed as."""
        if self.view.expand and (layer.type == "INSTANCE" or (layer.type == "SLOT" and nesting.in_instance)):
            return "FRAME"
        return layer.type if layer.type in TAG_OF_TYPE and layer.type != "SVG" else "UNKNOWN"

    def _attributes(self, layer: Layer, kind: str, nesting: _Nesting, used: set[StyleKey]) -> Attributes:
        view = self.view
        above = layer.parent if layer.in_flow and not nesting.is_root else None
        column = above.layout if above and above.sizing_x != "HUG" else None
        column_align = column.align if column and column.mode == "VERTICAL" else None
        attrs = self._describer.attributes(layer, kind, column_align, used)
        if kind == "INSTANCE" or (nesting.in_instance and not view.expand):
            attrs.update(self._describer.overrides(layer, kind, not nesting.in_instance, attrs))
        refs = {} if view.expand else self._component_attributes(layer, nesting)
        name = attrs.pop("name", None)
        if view.every_id or view.fields is not None:
            name = layer.name or name
        elif "of" in refs and name == refs["of"].removesuffix(f"#{layer.component}"):
            name = None
        elif "prop" in refs and kind == "TEXT" and nesting.is_inner:
            name = None  # its property says what it is
        elif view.is_brief and not nesting.is_root and has_redundant_name(layer, nesting.is_inner):
            name = None
        attrs = ({} if name is None else {"name": name}) | refs | attrs
        if view.is_brief:
            for key in redundant_attributes(layer, nesting.owner, nesting.is_inner):
                attrs.pop(key, None)
        return attrs if view.fields is None else {key: text for key, text in attrs.items() if self._is_asked_for(key)}

    def _is_asked_for(self, name: str) -> bool:
        return name in ("name", "of") or self._wants("props" if name[0] == QUOTED else name)

    def _address(self, layer: Layer, nesting: _Nesting) -> Attributes:
        has_path = nesting.in_instance or layer.type == "TABLE_CELL"
        return {"at": str(layer.index)} if has_path and not self.view.every_id else {"id": layer.id}

    def _narrowing(self, root: Layer) -> list[str]:
        """The words for `omitted` that say how the read was narrowed, so that an edit leaves the rest alone."""
        view = self.view
        reasons = {
            "properties": view.fields is not None and "all" not in view.fields,
            "bindings": view.raw,
            "components": view.expand,
            "children": bool(root.children and root.children[0].index),
        }
        return [word for word, applies in reasons.items() if applies]

    def _component_attributes(self, layer: Layer, nesting: _Nesting) -> Attributes:
        """The attributes that name a layer's component, its properties, and the owner's properties that drive it."""
        refs = {}
        if layer.component and layer.type == "INSTANCE":
            is_swapped = "mainComponent" in layer.references or "mainComponent" in layer.overridden
            is_placed = not nesting.in_instance or (layer.parent is not None and layer.parent.type == "SLOT")
            if is_placed or is_swapped or layer.component in self.design.components or not self.view.is_brief:
                refs["of"] = self.names.component(layer.component, is_placed or is_swapped)
        for field, key in layer.references.items() if nesting.owner else ():
            if field in ("characters", "mainComponent") or (field == "slotContentId" and not nesting.in_instance):
                refs["prop"] = property_label(nesting.owner, key)
            elif field == "visible" and not nesting.in_instance:
                refs["visible-prop"] = property_label(nesting.owner, key)
        return refs | self._describer.properties(layer) if layer.properties else refs


def _drop_size(group: Tag) -> None:
    """A group's layers give its size, as they do for a frame that hugs."""
    for side in ("width", "height"):
        if group.attributes.get(side) != "fill":
            group.attributes.pop(side, None)


def _drop_supplied_properties(owner: Tag) -> None:
    """A property's value is printed once, on the layer that shows it."""
    for below in supplied_by_properties(owner):
        name = QUOTED + below.attributes["prop"]
        is_bound = owner.attributes.get(name, "").startswith("${")
        if not has_cut_text(below) and not is_bound:
            owner.attributes.pop(name, None)


def unspellable(layer: Layer) -> list[str]:
    """The words for `omitted` that name what affects the layer's look but cannot be written in markup."""
    words = [_MIXED_WORDS.get(field, "parts") for field in layer.extra.get("mixedFields", ())]
    if layer.strokes and layer.extra.get("complexStrokeProperties", {}).get("strokeType", "BASIC") != "BASIC":
        words.append("brush")
    profile = layer.extra.get("variableWidthStrokeProperties", {}).get("widthProfile", "UNIFORM")
    if layer.strokes and profile != "UNIFORM":
        words.append("stroke-profile")
    if layer.extra.get("hasStyledUnderline"):
        words.append("underline-style")
    if layer.extra.get("gridAutoTracks") == "ROWS" or layer.extra.get("gridItemsPositioning") == "ROW_AUTO_FLOW":
        words.append("auto-flow")
    if layer.scroll_behavior == "STICKY_SCROLLS":
        words.append("sticky")
    above = layer.parent.layout if layer.parent and layer.in_flow else None
    return [*words, "align-self"] if above and layer.align_self not in ("INHERIT", above.align) else words


def _has_links(layer: Layer, kind: str) -> bool:
    """An instance that is expanded gives up its variants, and so the reactions that only switch between them."""
    if layer.type != "INSTANCE" or kind == "INSTANCE":
        return bool(layer.reactions)
    lists = (reaction.get("actions") for reaction in layer.reactions)
    actions = (action for held in lists if isinstance(held, list) for action in held if isinstance(action, dict))
    return any(action.get("navigation") != "CHANGE_TO" for action in actions)


def _omitting(names: list[str]) -> Attributes:
    return {"omitted": " ".join(dict.fromkeys(names))} if names else {}


def _drop_long(attrs: Attributes) -> list[str]:
    long = [name for name, text in attrs.items() if len(text) > _TIGHT_CHARACTERS]
    for name in long:
        del attrs[name]
    return ["component-property" if name[0] == QUOTED else name for name in long]


def _cut(text: Text) -> Text:
    runs, room = [], _TIGHT_CHARACTERS
    for run in text.runs[:_TIGHT_RUNS]:
        runs.append(Run(run.text[:room], run.font))
        room -= len(runs[-1].text)
    runs = [*(run for run in runs if run.text), Run("…", text.font)]
    return text._replace(characters="".join(run.text for run in runs), runs=tuple(runs), line_types=())
