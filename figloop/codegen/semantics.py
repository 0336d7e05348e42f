"""Which HTML element a layer is. Figma does not say, so names and structure decide, and doubt gives a div."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

from figloop.codegen.layout import is_screen
from figloop.codegen.measure import flow_of, line_height
from figloop.codegen.tree import Notes
from figloop.codegen.values import words
from figloop.design.model import Design, Layer, Text

_LANDMARKS = {"header": "header", "footer": "footer", "sidebar": "aside", "aside": "aside", "article": "article"}
_NAVIGATION = {"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "pagination"}
_BUTTONS = {"button", "btn", "cta", "toggle", "tab"}
_GROUPS = {"group", "list", "bar", "row", "container", "wrapper", "section", "card", "banner"}
_FIELDS = {"input": "input", "search": "input", "textfield": "input", "textbox": "input", "field": "input"}
_FIELDS.update(textarea="textarea", select="select", dropdown="select")
_CHOICES = ("checkbox", "radio")
_CONTROLS = frozenset({"a", "button", "label"})
_SAFE_LINK = re.compile(r"https?://|mailto:|tel:|#|/(?![/\\])", re.IGNORECASE)
_BARE_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+(/|$)")
_LARGEST_CONTROL = 24  # layers


class Setting(NamedTuple):
    """What surrounds a layer."""

    parent: str = ""  # its tag
    within: frozenset[str] = frozenset()  # the tags of all ancestors
    field: str = ""  # the tag that the text of the form field around it takes
    on_screen: bool = False  # it is a direct child of a screen

    @property
    def in_control(self) -> bool:
        return not self.within.isdisjoint(_CONTROLS)


def link_target(url: str, layer: Layer, notes: Notes) -> str:
    """Empty for a link that could run code."""
    url = url.strip()
    url = "https://" + url if _BARE_DOMAIN.match(url) else url
    if not _SAFE_LINK.match(url):
        notes.add("A link that is not http, https, mailto or tel is left out.", layer)
        return ""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")


def opened_url(layer: Layer) -> str:
    """The address that a click opens in the prototype."""
    actions = (action for reaction in layer.reactions for action in reaction.get("actions") or () if action)
    return next((str(action.get("url", "")) for action in actions if action.get("type") == "URL"), "")


def _inside(layer: Layer) -> list[Layer] | None:
    """Its visible descendants; None if they are too many for one control."""
    found = list(itertools.islice(layer.walk(hidden=False), 1, _LARGEST_CONTROL + 2))
    return found if len(found) <= _LARGEST_CONTROL else None


def texts_in(layer: Layer) -> list[Layer]:
    return [inner for inner in _inside(layer) or () if inner.type == "TEXT"]


def submits(button: Layer) -> bool:
    labels = [words(inner.text.characters)[0] for inner in texts_in(button) if inner.text]
    return bool(labels) and labels[0] not in ("cancel", "reset", "clear", "back", "close")


def choice_type(layer: Layer) -> str:
    """The type of input that a small box stands for: checkbox, radio or none."""
    if max(layer.width, layer.height) > 32 or abs(layer.width - layer.height) > 1 or layer.type == "TEXT":
        return ""
    return next((kind for kind in _CHOICES if kind in words(layer.name) and not texts_in(layer)), "")


class Semantics:
    def __init__(self, design: Design, texts: list[Layer]) -> None:
        self._design = design
        sizes: Counter[float] = Counter()
        for layer in texts:
            sizes.update({layer.text.font.size: len(layer.text.characters)} if layer.text else {})
        self._body_size = min(next((size for size, _ in sizes.most_common(1)), 16), 18)
        headings = {layer.text.font.size for layer in texts if layer.text and self._is_heading(layer, layer.text)}
        first = 1 if any(map(is_screen, design.roots)) else 2
        self._levels = {size: min(level, 6) for level, size in enumerate(sorted(headings, reverse=True), first)}
        self._has_h1 = False

    def family(self, layer: Layer) -> str:
        """The name of its component, else its own."""
        component = self._design.components.get(layer.component or layer.id)
        if component and "=" not in component.family:
            return component.family
        return layer.parent.name if layer.parent and layer.parent.type == "COMPONENT_SET" else layer.name

    def _words(self, layer: Layer) -> tuple[str, ...]:
        family = self.family(layer)
        return words(layer.name) if family == layer.name else (*words(family), *words(layer.name))

    def text_tag(self, layer: Layer, text: Text, setting: Setting) -> str:
        if setting.field:
            wraps = layer.sizing_y == "HUG" and layer.height > 1.5 * line_height(text.font)
            return "textarea" if setting.field == "input" and wraps else setting.field
        if setting.in_control:
            return "span"
        if setting.parent == "ul":
            return "li"
        is_link_item = setting.parent == "li" and layer.parent and "link" in self._words(layer.parent)
        if opened_url(layer) or is_link_item or words(layer.name)[-1] == "link" or setting.parent == "nav":
            return "a"
        if not self._is_heading(layer, text):
            return "p"
        stated = re.search(r"\bh(?:eading)? ?([1-6])\b", " ".join(self._style_words(layer, text)))
        level = int(stated[1]) if stated else self._levels.get(text.font.size, 2)
        if level == 1 and self._has_h1:
            return "h2"
        self._has_h1 |= level == 1
        return f"h{level}"

    def _style_words(self, layer: Layer, text: Text) -> tuple[str, ...]:
        style = self._design.styles.get(text.font.text_style or "")
        return words(style.name) if style else words(layer.name) if layer.name != text.characters else ()

    def _is_heading(self, layer: Layer, text: Text) -> bool:
        if len(text.characters) > 160 or text.line_types or not any(map(str.isalpha, text.characters)):
            return False
        names = self._style_words(layer, text)
        if any(re.fullmatch("h[1-6]|heading|headline", word) for word in names):
            return True
        is_large = text.font.size >= 1.2 * self._body_size and not any(word.startswith("sub") for word in names)
        return is_large and (text.font.weight >= 600 or "title" in names or text.font.size >= 2 * self._body_size)

    def field(self, layer: Layer) -> str:
        """The form control that a drawn box around one text stands for."""
        kind = next((_FIELDS[word] for word in self._words(layer) if word in _FIELDS), "")
        if not kind or not any(paint.visible for paint in (*layer.fills, *layer.strokes)):
            return ""
        texts = texts_in(layer)
        is_box = len(texts) == 1 and texts[0].parent is layer and _BUTTONS.isdisjoint(self._words(layer))
        return kind if is_box and not any(self._is_button(child) for child in layer.visible_children) else ""

    def box_tag(self, layer: Layer, setting: Setting) -> str:
        if setting.in_control:
            return "span"
        if setting.parent == "ul":
            return "li"
        if not layer.children:
            return "a" if opened_url(layer) else "div"
        names = self._words(layer)
        if opened_url(layer) or self._is_link(layer, names, setting):
            return "a"
        if self.field(layer) or (any(map(choice_type, layer.visible_children)) and 0 < len(texts_in(layer)) < 3):
            return "label"
        if self._is_button(layer):
            return "button"
        last = next((word for word in reversed(names) if not word.isdigit()), "")
        landmark = _LANDMARKS.get(last) or (setting.on_screen and _LANDMARKS.get(names[0]))
        if landmark and landmark not in setting.within and (setting.on_screen or len(names) == 1 or not setting.parent):
            return landmark
        if not _NAVIGATION.isdisjoint(names) and "nav" not in setting.within and len(texts_in(layer)) != 1:
            return "nav"
        if "form" in names and "form" not in setting.within:
            return "form"
        if self._is_list(layer, names):
            return "ul"
        return "section" if setting.on_screen and layer.layout else "div"

    def _is_button(self, layer: Layer) -> bool:
        names = self._words(layer)
        if _BUTTONS.isdisjoint(names) or not _GROUPS.isdisjoint(names) or layer.type in ("TEXT", "COMPONENT_SET"):
            return False
        inside = _inside(layer)
        if inside is None or sum(inner.type == "TEXT" for inner in inside) > 2 or layer.height > 120:
            return False
        return sum(bool(child.children) and not _BUTTONS.isdisjoint(words(child.name)) for child in layer.children) < 2

    def _is_link(self, layer: Layer, names: tuple[str, ...], setting: Setting) -> bool:
        is_named = names[-1] == "link" or ("nav" in setting.within and layer.type == "INSTANCE")
        return is_named and _BUTTONS.isdisjoint(names) and len(texts_in(layer)) == 1 and not self.field(layer)

    def _is_list(self, layer: Layer, names: tuple[str, ...]) -> bool:
        items = flow_of(layer)
        if len(items) < 2 or len(items) != len(layer.visible_children):
            return False
        kinds = {tuple(word for word in words(self.family(item)) if not word.isdigit()) for item in items}
        if len(kinds) > 1 or any(self._is_button(item) or opened_url(item) or item.mask for item in items):
            return False
        is_plain = all(item.type == "TEXT" or (texts_in(item) and not self.field(item)) for item in items)
        return is_plain and ("item" in kinds.pop() or "list" in names)
