"""Names for layers, from what an element says about itself."""

from __future__ import annotations

import functools
import re

from figloop.design.model import Layer
from figloop.design.roles import is_button_name
from figloop.web.capture.dom import Node

UNNAMED = "Frame"  # until `name_by_content`
_TAGS = {
    "a": "Link", "article": "Article", "aside": "Sidebar", "blockquote": "Quote", "button": "Button",
    "canvas": "Canvas", "code": "Code", "dd": "Definition", "details": "Details", "dialog": "Dialog", "dl": "List",
    "dt": "Term", "fieldset": "Fields", "figcaption": "Caption", "figure": "Figure", "footer": "Footer",
    "form": "Form", "header": "Header", "hr": "Divider", "iframe": "Embedded page", "img": "Image", "input": "Input",
    "kbd": "Key", "label": "Label", "li": "List item", "main": "Main", "nav": "Navigation", "ol": "List",
    "p": "Paragraph", "pre": "Code block", "progress": "Progress", "section": "Section", "select": "Select",
    "summary": "Summary", "svg": "Icon", "table": "Table", "tbody": "Table body", "td": "Cell", "body": "Body",
    "textarea": "Text area", "tfoot": "Table foot", "th": "Header cell", "thead": "Table head", "tr": "Table row",
    "ul": "List", "video": "Video", "::marker": "Marker", "::before": "Decoration", "::after": "Decoration",
    **{f"h{level}": "Heading" for level in range(1, 7)},
}  # fmt: skip
_INPUT_KINDS = {
    **dict.fromkeys(("submit", "reset", "button"), "button"),
    **dict.fromkeys(("range", "color", "file", "image"), ""),  # these become pictures
    "checkbox": "checkbox",
    "radio": "radio",
}
_SHORT_WORDS = {"btn": "button", "img": "image", "nav": "navigation"}
# Classes that say how an element looks or what state it is in, as those of Tailwind and Bootstrap do.
_UTILITY = re.compile(
    r"""-?(?:[mp][trblxyse]?|[whdzg]|g[xy]|bg|text|font|fw|fs|lh|flex|grid|col|row|gap|space|items|justify|align|self
    |place|order|offset|border|rounded|shadow|ring|outline|opacity|overflow|min|max|size|top|right|bottom|left|inset
    |start|end|object|aspect|leading|tracking|whitespace|break|line|list-(?:none|disc|decimal|inside|unstyled)|divide
    |from|via|to|transition|duration|ease|animate|transform|translate|rotate|scale|origin|cursor|select|pointer
    |float|pull|position|shrink|grow|basis|backdrop|blur|fill|stroke|decoration|is|has|js|ng|css|sc|jsx|svelte|no|not
    |fa|inline|sticky|fixed|sr|visually|mix|accent|appearance|tabular)(?:-.*)?
    |block|hidden|relative|absolute|static|isolate|contents|truncate|uppercase|lowercase|capitalize|italic|underline
    |antialiased|group|peer|active|show|open|fade|collapsed?|disabled|clearfix|small|dark|light|fa[srlb]?|bi|ti""",
    re.VERBOSE,
)
_PLAIN = re.compile(r"[A-Za-z]+(?:[-_]{1,2}[A-Za-z]+)*")
_MODULE_CLASS = re.compile(r"(?:[A-Za-z-]+_|_)([A-Za-z]+)_{1,2}[\w-]{4,}")  # Card_title__x7Fq2, _title_1abcd_3
_ICON_CLASS = re.compile(r"(?:fa|bi|ti|ri|ph|mdi|ion|icon|icon-tabler|lucide|feather|glyphicon)-([a-z][a-z-]{2,})")
_ICON_STYLES = frozenset({"solid", "regular", "brands", "light", "tabler", "inverse", "stack", "inline", "fw"})


def _as_words(identifier: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]+", " ", identifier).lower().split()
    return " ".join(_SHORT_WORDS.get(word, word) for word in words).capitalize()


@functools.lru_cache(maxsize=1024)
def _class_name(classes: str) -> str:
    for name in classes.split():
        module = _MODULE_CLASS.fullmatch(name)
        if module and (not name.islower() or any(map(str.isdigit, name))):
            return _as_words(module[1])
        if len(name) > 2 and _PLAIN.fullmatch(name) and not _UTILITY.fullmatch(name):
            return _as_words(name)
    return ""


def icon_name(node: Node) -> str:
    classes = node.element.attributes.get("class", "").split()
    names = (found[1] for found in map(_ICON_CLASS.fullmatch, classes) if found and found[1] not in _ICON_STYLES)
    ligature = node.text.strip() if node.tag == "#text" and node.text.isascii() else ""
    name = next(names, ligature or node.element.attributes.get("aria-label", ""))
    return f"Icon/{name[:40]}" if name else "Icon"


def name_of(node: Node) -> str:
    """The name of a form or a control ends in its kind, since only the name tells generated code what a layer is."""
    name, kind = _own_name(node), _control_kind(node)
    words = name.lower().split()
    is_said = words[-1] == kind if kind == "form" else "".join(words).endswith(kind)
    if not is_said and not (kind == "button" and is_button_name(words)):
        name = kind.capitalize() if name == _TAGS.get(node.tag) else f"{name} {kind}"
    return with_state(name, node)


def with_state(name: str, control: Node) -> str:
    return f"Disabled/{name}" if control.facts.get("disabled") else name


def _control_kind(node: Node) -> str:
    if node.tag != "input":
        return node.tag if node.tag in ("textarea", "select", "button", "form") else ""
    return _INPUT_KINDS.get(node.attributes.get("type", "").lower(), "input")


def _own_name(node: Node) -> str:
    attributes = node.attributes
    if node.tag == "svg" and max(node.box.width, node.box.height) <= 64:
        return icon_name(node)
    label = attributes.get("data-name") or attributes.get("aria-label") or attributes.get("alt") or ""
    if any(map(str.isalnum, label)):
        return " ".join(label.split())[:60]
    if node.tag == "i" and icon_name(node) != "Icon":
        return icon_name(node)
    identifier = attributes.get("id", "")
    kind = attributes.get("type", "") if attributes.get("type") in ("checkbox", "radio") else attributes.get("role", "")
    return (
        (_as_words(identifier) if len(identifier) > 2 and _PLAIN.fullmatch(identifier) else "")
        or (_class_name(attributes.get("class", "")) if node.tag not in ("img", "svg") else "")
        or (_as_words(kind) if _PLAIN.fullmatch(kind) and kind not in ("presentation", "none") else "")
        or ("Table head row" if node.tag == "tr" and node.parent and node.parent.tag == "thead" else "")
        or ("Drawing" if node.tag == "svg" else _TAGS.get(node.tag))
        or (_as_words(node.tag) if "-" in node.tag else UNNAMED)
    )


def name_by_content(root: Layer) -> None:
    """Names the frames that have no name yet by their shape and their first words."""
    words: dict[Layer, str] = {}
    for layer in reversed(list(root.walk())):
        words[layer] = layer.name if layer.text else next(filter(None, map(words.get, layer.children)), "")
        if layer.name == UNNAMED and not layer.text:
            layer.name = _shape(layer, bool(words[layer]))
        elif layer.name != "Section":
            continue
        if words[layer]:
            layer.name += ": " + (words[layer] if len(words[layer]) <= 28 else words[layer][:27].rstrip() + "…")


def _shape(layer: Layer, has_text: bool) -> str:
    if not layer.children:
        is_line = min(layer.width, layer.height) <= 2
        return "Divider" if is_line else "Image" if any(paint.image for paint in layer.fills) else "Shape"
    if has_text and (layer.fills or layer.strokes):
        return "Badge" if layer.height <= 36 and layer.width <= 200 else "Card" if any(layer.radii) else "Panel"
    return {"HORIZONTAL": "Row", "VERTICAL": "Column", "GRID": "Grid"}[layer.layout.mode] if layer.layout else "Stack"
