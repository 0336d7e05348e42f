"""Which HTML element a layer is. Figma does not say, so names and structure decide, and doubt gives a div."""

from __future__ import annotations

from typing import NamedTuple

from figloop.codegen.controls import caption_above, caption_of, choice_type, field_kind, field_tag, is_button
from figloop.codegen.headings import Headings
from figloop.codegen.links import opened_url
from figloop.codegen.naming import family, names_of, names_only_role, texts_in, wording
from figloop.codegen.values import words
from figloop.design.infer import is_added
from figloop.design.layout import flow_of
from figloop.design.model import Design, Layer, Text
from figloop.design.queries import holds_text, visible_paints
from figloop.design.roles import BUTTON_WORDS

_LANDMARKS = {"header": "header", "footer": "footer", "sidebar": "aside", "aside": "aside", "article": "article"}
_NAVIGATION = frozenset({"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "pagination"})
_CONTROLS = frozenset({"a", "button", "label"})
_MOST_ITEM_TEXTS = 3  # a label, a description and a badge
_LISTED_LINK_WORDS = 6  # a list has room for longer labels than a bar
_SMALLEST_REGION = 100  # px
_NARROWEST_PAGE = 768  # px
_BLOCKS = ("div", "section")
_ROW_HOLDERS = ("table", "rowgroup")


class Ancestry(NamedTuple):
    """What surrounds a layer."""

    parent: str = ""  # the parent's tag
    within: frozenset[str] = frozenset()  # the tags of all ancestors
    field: str = ""  # the tag that the text of the form field around it takes
    role: str = ""  # the parent's ARIA role
    on_screen: bool = False  # the layer is a direct child of a screen
    is_link: bool = False  # the layer is one of a row or a list of links, or the text of such an item
    title: Layer | None = None  # the sibling that heads a footer's column, and so is no link

    @property
    def in_control(self) -> bool:
        return not self.within.isdisjoint(_CONTROLS)


class Semantics:
    def __init__(self, design: Design, texts: list[Layer]) -> None:
        self._design = design
        self._headings = Headings(design, texts)

    def inside(self, layer: Layer, tag: str, role: str, ancestry: Ancestry) -> Ancestry:
        """The ancestry of a box's children."""
        may_be_field = tag == "label" or (ancestry.parent == "label" and self._is_labelled(layer.parent))
        return Ancestry(
            tag,
            ancestry.within if tag in ancestry.within else ancestry.within | {tag},
            field_kind(self._design, layer) if may_be_field and not ancestry.field else ancestry.field,
            role,
            is_link=self._are_children_links(layer, tag, ancestry),
            title=_column_title(layer, ancestry),
        )

    def field_label(self, box: Layer) -> str:
        """What a screen reader calls a field that lies in no label with its caption."""
        caption = caption_above(box)
        if caption and caption not in self._headings:
            return wording(caption)
        return wording(box) if len(words(box.name)) == 1 or names_only_role(box) else box.name

    def text_tag(self, layer: Layer, text: Text, ancestry: Ancestry) -> str:
        if ancestry.field:
            return field_tag(ancestry.field, layer, text)
        if ancestry.in_control:
            return "span"
        if ancestry.parent == "ul":
            return "li"
        if self._is_link_text(layer, text, ancestry):
            return "a"
        if layer in self._headings and ancestry.role not in ("row", "cell", "columnheader"):
            return self._headings.claim_tag(layer, text)
        is_in_nav = ancestry.parent == "nav" and layer is not ancestry.title and any(map(str.isalnum, text.characters))
        return "a" if is_in_nav or _is_underlined_label(text) else "p"

    def is_linked_item(self, layer: Layer, text: Text, ancestry: Ancestry) -> bool:
        """Whether a text that is a list's item needs a link around its words. A hyperlink brings its own."""
        is_link = self._is_link_text(layer, text, ancestry) or _is_underlined_label(text)
        return is_link and not text.font.link and not any(run.font.link for run in text.runs)

    def _is_link_text(self, layer: Layer, text: Text, ancestry: Ancestry) -> bool:
        is_link_item = ancestry.parent == "li" and layer.parent and "link" in names_of(self._design, layer.parent)
        name = words(layer.name)
        is_named_link = name[-1] == "link" and (len(name) == 1 or not text.characters.startswith(layer.name))
        is_among_links = ancestry.is_link and layer is not ancestry.title
        return bool(opened_url(layer) or is_among_links or is_link_item or is_named_link)

    def _are_children_links(self, layer: Layer, tag: str, ancestry: Ancestry) -> bool:
        if tag == "li" or ("li" in ancestry.within and ancestry.is_link):
            return ancestry.is_link and layer is not ancestry.title and len(texts_in(layer)) == 1
        if tag == "ul":
            is_named = not {"link", "links"}.isdisjoint(names_of(self._design, layer))
            return is_named or "nav" in ancestry.within or self._holds_link_labels(layer, ancestry, _LISTED_LINK_WORDS)
        return tag in ("nav", "div") and self._holds_links(layer, ancestry)

    def box_tag(self, layer: Layer, ancestry: Ancestry) -> str:
        if ancestry.in_control:
            return "span"
        if ancestry.parent == "ul":
            return "li"
        if not layer.children:
            return "a" if opened_url(layer) else "div"
        names = names_of(self._design, layer)
        if opened_url(layer) or self._is_link(layer, names, ancestry):
            return "a"
        is_choice = any(map(choice_type, layer.visible_children)) and 0 < len(texts_in(layer)) < 3
        is_field = is_choice or field_kind(self._design, layer) or self._is_labelled(layer)
        if is_field and ancestry.role not in _ROW_HOLDERS:
            return "label"
        if is_button(self._design, layer):
            return "button"
        return "div" if ancestry.role in (*_ROW_HOLDERS, "row") else self._region(layer, names, ancestry)

    def role(self, layer: Layer, tag: str, ancestry: Ancestry) -> str:
        """An ARIA role, for tables and dialogs, whose HTML elements would be laid out unlike Figma's layers."""
        if ancestry.role in _ROW_HOLDERS:
            return "rowgroup" if _is_column(layer) else "row"
        if ancestry.role == "row" and tag in ("div", "p") and layer.parent:
            return "columnheader" if _is_head(layer.parent) else "cell"
        if tag not in _BLOCKS or not layer.children:
            return ""
        names = names_of(self._design, layer)
        if "table" in names and _is_table(layer):
            return "table"
        return "dialog" if names[-1] in ("dialog", "modal") else ""

    def _region(self, layer: Layer, names: tuple[str, ...], ancestry: Ancestry) -> str:
        if not holds_text(layer) and (layer.width < _SMALLEST_REGION or "form" in names):
            return "div"  # an icon may be named after anything
        last = next((word for word in reversed(names) if not word.isdigit()), "")
        landmark = _LANDMARKS.get(last) or (ancestry.on_screen and _LANDMARKS.get(names[0]))
        may_be_landmark = ancestry.on_screen or len(names) == 1 or not ancestry.parent
        if landmark and may_be_landmark and landmark not in ancestry.within:
            return landmark
        if "nav" not in ancestry.within and last != "form":
            is_named = not _NAVIGATION.isdisjoint(names) and len(texts_in(layer)) != 1
            if is_named or self._holds_links(layer, ancestry):
                return "nav"
        is_page = not ancestry.parent and layer.width >= _NARROWEST_PAGE  # whose title may only mention forms
        is_form = last == "form" if is_page else "form" in names
        is_form = is_form and "form" not in ancestry.within and last not in ("field", "row", "group", "item")
        if is_form and not self._only_holds_forms(layer):
            return "form"
        if self._is_list(layer, names):
            return "ul"
        is_part = ancestry.on_screen and layer.layout and layer.in_flow and not is_added(layer)
        return "section" if is_part and ancestry.parent != "form" else "div"

    def _only_holds_forms(self, layer: Layer) -> bool:
        """Whether all its fields lie in inner forms. Those are mere sections of one form if none has a button."""
        design, parts = self._design, list(layer.walk(hidden=False))[1:]
        forms = (part for part in parts if part.children and names_of(design, part)[-1] == "form")
        held = {part for form in forms for part in form.walk(hidden=False)}
        has_own_field = any(field_kind(design, part) for part in parts if part not in held)
        return not has_own_field and any(is_button(design, part) for part in held)

    def _is_labelled(self, layer: Layer | None) -> bool:
        caption = layer and caption_of(self._design, layer)
        return caption is not None and caption not in self._headings

    def _is_link(self, layer: Layer, names: tuple[str, ...], ancestry: Ancestry) -> bool:
        is_item = names[-1] == "item" and not _NAVIGATION.isdisjoint(names)
        is_in_nav = ancestry.is_link or ("nav" in ancestry.within and layer.type == "INSTANCE")
        is_in_nav = is_in_nav and layer is not ancestry.title
        if not (names[-1] == "link" or is_item or is_in_nav) or not BUTTON_WORDS.isdisjoint(names):
            return False
        count = len(texts_in(layer))
        is_one_label = count == 1 or (is_item and 1 < count <= _MOST_ITEM_TEXTS and not self._holds_controls(layer))
        return is_one_label and not field_kind(self._design, layer)

    def _holds_controls(self, layer: Layer) -> bool:
        """HTML allows no link or button in a link."""
        inner = list(layer.walk(hidden=False))[1:]
        named = (names_of(self._design, one) for one in inner if one.children)
        is_named = any(names[-1] in ("item", "link") or not BUTTON_WORDS.isdisjoint(names) for names in named)
        return is_named or any(map(opened_url, inner))

    def _holds_links(self, layer: Layer, ancestry: Ancestry) -> bool:
        return self._holds_link_labels(layer, ancestry) and not self._is_list(layer, names_of(self._design, layer))

    def _holds_link_labels(self, layer: Layer, ancestry: Ancestry, most_words: int = 3) -> bool:
        """Two or more short labels in one font, where a page has its navigation."""
        is_placed = not ancestry.within.isdisjoint(("header", "footer", "nav"))
        if not layer.layout or not (is_placed or names_of(self._design, layer)[-1] == "links"):
            return False
        items = layer.visible_children[1 if _column_title(layer, ancestry) else 0 :]
        if len(items) < 2 or not all(_is_link_label(wording(item), most_words) for item in items):
            return False
        if any(is_button(self._design, item) or field_kind(self._design, item) for item in items):
            return False
        texts = [text for item in items for text in (texts_in(item) or [item])]
        is_one_size = len({text.text.font.size for text in texts if text.text}) == 1
        return is_one_size and _are_alike(items)

    def _is_list(self, layer: Layer, names: tuple[str, ...]) -> bool:
        items = flow_of(layer)
        if len(items) < 2 or len(items) != len(layer.visible_children):
            return False
        kind = self._kind(items[0])
        if ("item" not in kind and "list" not in names) or not _NAVIGATION.isdisjoint(kind):
            return False
        if any(self._kind(item) != kind or opened_url(item) or item.mask for item in items):
            return False
        if any(is_button(self._design, item) or field_kind(self._design, item) for item in items):
            return False
        return all(item.type == "TEXT" or texts_in(item) for item in items)

    def _kind(self, item: Layer) -> tuple[str, ...]:
        """A text is named by its content, which says nothing of its kind."""
        if item.text and item.text.characters.startswith(item.name):
            return ()
        return tuple(word for word in words(family(self._design, item)) if not word.isdigit())


def _is_underlined_label(text: Text) -> bool:
    is_underlined = text.font.decoration == "UNDERLINE" and len(text.runs) == 1 and not text.font.link
    return is_underlined and len(text.characters) <= 40


def _is_link_label(characters: str, most_words: int) -> bool:
    return 0 < len(characters.split()) <= most_words and characters[0].isalpha() and not characters.endswith((".", ":"))


def _column_title(layer: Layer, ancestry: Ancestry) -> Layer | None:
    """The first child of a column in a footer, if its one text looks unlike all the texts below it."""
    items = layer.visible_children
    if "footer" not in ancestry.within or len(items) < 2 or not wording(items[0]):
        return None
    first, *rest = (
        (font.size, font.weight, font.case, [paint.rgba for paint in visible_paints(font.fills)])
        for item in items
        for font in (one.text.font for one in item.walk(hidden=False) if one.text)
    )
    is_column = items[1].box.y >= items[0].box.bottom
    return items[0] if is_column and len(rest) > 1 and first not in rest else None


def _are_alike(items: list[Layer]) -> bool:
    """Texts only, or boxes only. In a column, a bolder first one is a title."""
    first, second = items[0].text, items[1].text
    is_column = items[1].box.y >= items[0].box.bottom
    has_title = is_column and first and second and first.font.weight > second.font.weight
    return len({item.type for item in items}) == 1 and not has_title


def _is_table(layer: Layer) -> bool:
    """Rows of equally many cells. Some may lie in groups, such as a head and a body."""
    rows = [row for part in layer.visible_children for row in (part.visible_children if _is_column(part) else [part])]
    if len(rows) < 2 or not all(row.layout and row.layout.mode == "HORIZONTAL" for row in rows):
        return False
    counts = {len(row.visible_children) for row in rows}
    return _is_column(layer) and len(counts) == 1 and counts.pop() > 1


def _is_column(layer: Layer) -> bool:
    return bool(layer.layout and layer.layout.mode == "VERTICAL" and layer.visible_children)


def _is_head(row: Layer) -> bool:
    """By its own name, or by that of its group of rows."""
    group = row.parent
    names = [*words(row.name)]
    if group and group.parent and len(group.parent.visible_children) > 1 and _is_table(group.parent):
        names += words(group.name)
    return not {"head", "header", "heading", "thead"}.isdisjoint(names)
