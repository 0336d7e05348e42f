"""Which layers are buttons and form fields."""

from __future__ import annotations

import itertools
import re

from figloop.codegen.naming import names_of, parts_of, texts_in, wording
from figloop.codegen.values import words
from figloop.design.model import FRAME_TYPES, WHITE, Design, Layer, Text
from figloop.design.queries import is_painted, visible_paints
from figloop.design.roles import BUTTON_WORDS, has_generic_name, is_button_name
from figloop.design.text_metrics import LINE_BREAK, line_height

_FIELDS = {"input": "input", "search": "input", "textfield": "input", "textbox": "input", "field": "input"}
_FIELDS.update(textarea="textarea", select="select", dropdown="select")
_BESIDE_FIELDS = frozenset(
    {"result", "results", "item", "option", "header", "title", "hint", "helper", "tooltip", "tag", "chip", "badge"}
)
_ADD_ONS = ("addon", "prefix", "suffix", "prepend", "append")
_INPUT_TYPES = {"email": "email", "password": "password", "phone": "tel", "search": "search"}
_PROMPT = re.compile(r"(enter|type|search|select|choose|write|add|tell|your|e\.g)\b|.*(\.\.\.|…)$", re.IGNORECASE)
_PLAIN_SHAPES = FRAME_TYPES | {"ELLIPSE", "RECTANGLE"}
_LONGEST_CAPTION = 40  # characters
_SMALLEST_FIELD = 16  # px
_LEAST_CHROMA = 0.3  # between the strongest and the weakest channel; less is a tinted grey
_TYPED_CONTRAST = 0.65  # of the range from black to white: #555 on white is typed, and #666 is a placeholder


def is_button(design: Design, layer: Layer) -> bool:
    names = names_of(design, layer)
    if BUTTON_WORDS.isdisjoint(names):
        return _looks_like_button(layer)
    if not is_button_name(names) or layer.type in ("TEXT", "COMPONENT_SET"):
        return False
    parts = parts_of(layer)
    if parts is None or sum(part.type == "TEXT" for part in parts) > 2 or layer.height > 120:
        return False
    return sum(bool(child.children) and not BUTTON_WORDS.isdisjoint(words(child.name)) for child in layer.children) < 2


def _looks_like_button(layer: Layer) -> bool:
    """A few words in the middle of a rounded box that nobody has named. A lower one would be a badge."""
    layout = layer.layout
    if not layout or not any(layer.radii) or not 32 <= layer.height <= 64 or layer.width < 1.5 * layer.height:
        return False
    across = layout.justify if layout.mode == "HORIZONTAL" else layout.align
    is_centred = layer.sizing_x == "HUG" or across == "CENTER"
    return is_centred and has_generic_name(layer) and is_painted(layer) and 0 < len(wording(layer).split()) <= 4


def is_named_disabled(control: Layer) -> bool:
    """True of "Button/Disabled", and not of "Disabled accounts tab"."""
    return "disabled" in map(str.strip, control.name.lower().split("/"))


def field_kind(design: Design, box: Layer) -> str:
    """The element that the one text in a drawn box stands for: input, textarea, select or none."""
    names = names_of(design, box)
    kinds = _kinds_named(names)
    # An "Input title" is beside a field, and a "Title input" is one.
    is_beside = not _BESIDE_FIELDS.isdisjoint(names) and names[-1] not in _FIELDS.values()
    is_beside = is_beside or names[-1] in _ADD_ONS or names[-2:] == ("group", "text")  # Bootstrap's add-on
    if not kinds or not is_painted(box) or is_beside or not BUTTON_WORDS.isdisjoint(names):
        return ""
    texts = texts_in(box)
    if len(texts) != 1 or any(is_button(design, part) for part in parts_of(box) or ()):
        return ""
    between = itertools.takewhile(lambda outer: outer is not box, texts[0].ancestors())
    if any(map(is_painted, between)):
        return ""
    around = _kinds_named(names_of(design, box.parent)) if box.parent and kinds == {"input"} else set()
    return max(kinds | around)  # "Field / Select" is a select, and so is a "Field" in a "Select"


def empty_field_kind(design: Design, box: Layer) -> str:
    """The element that a drawn box with nothing in it stands for: input, textarea or none."""
    # Outside a flow, such a box is the background of words that lie over it.
    if box.children or box.type not in _PLAIN_SHAPES or not box.in_flow or not is_painted(box):
        return ""
    names = names_of(design, box)
    kind = "textarea" if names[-2:] == ("text", "area") else names[-1]
    return kind if kind in ("input", "textarea") and min(box.width, box.height) >= _SMALLEST_FIELD else ""


def _kinds_named(names: tuple[str, ...]) -> set[str]:
    pairs = (first + second for first, second in zip(names, names[1:]))  # "Text Area"
    return {_FIELDS[word] for word in (*names, *pairs) if word in _FIELDS}


def field_tag(kind: str, layer: Layer, text: Text) -> str:
    """An input has only one line."""
    wraps = layer.sizing_y == "HUG" and layer.height > 1.5 * line_height(text.font)
    return "textarea" if kind == "input" and (wraps or "\n" in with_newlines(text)) else kind


def is_typed(design: Design, box: Layer, layer: Layer, text: Text) -> bool:
    """Whether a field's words are its value. A placeholder is named so, asks for something, or is faint."""
    names = {*names_of(design, box), *(() if text.characters.startswith(layer.name) else words(layer.name))}
    if not text.characters or not names.isdisjoint(("placeholder", "empty")):
        return False
    inks = visible_paints(text.font.fills)
    if "filled" in names or not inks:
        return "filled" in names
    behind = (paint.rgba for outer in layer.ancestors() for paint in reversed(visible_paints(outer.fills)))
    ground, ink = next((color for color in behind if color.a > 0.5), WHITE), inks[-1].rgba
    contrast = abs(sum(ink[:3]) - sum(ground[:3])) / 3 * ink.a * layer.opacity
    return contrast >= _TYPED_CONTRAST and not _PROMPT.match(text.characters)


def with_newlines(text: Text) -> str:
    """A browser breaks no line at Figma's other separators."""
    return LINE_BREAK.sub("\n", text.characters)


def caption_of(design: Design, layer: Layer) -> Layer | None:
    """The first text, if the layer holds one field and otherwise only a few texts."""
    if not layer.layout or not 2 <= len(layer.children) <= 6:
        return None
    children = layer.visible_children
    boxes = [child for child in children if child.type != "TEXT"]
    if len(boxes) != 1 or children[0] is boxes[0] or len(children) > 4:
        return None
    return children[0] if field_kind(design, boxes[0]) or empty_field_kind(design, boxes[0]) else None


def caption_above(box: Layer) -> Layer | None:
    """The short text just above a field, or above the wrappers that hold the field and its icons."""
    while box.parent and len(texts_in(box.parent)) == 1:
        box = box.parent
    siblings = box.parent.visible_children if box.parent else [box]
    before = siblings[: siblings.index(box)]
    if not before or not before[-1].text or not 0 < len(wording(before[-1])) <= _LONGEST_CAPTION:
        return None
    caption = before[-1]
    gap = box.box.y - caption.box.bottom
    is_hint = len(before) > 1 and caption.box.y - before[-2].box.bottom < gap - 1  # of the field before
    return caption if -1 <= gap <= caption.box.height and not is_hint else None


def input_type(design: Design, box: Layer) -> str:
    """Empty for plain text."""
    caption = box.parent and caption_of(design, box.parent)
    hints = (*names_of(design, box), *(words(wording(caption)) if caption else ()))
    fallback = "email" if "@" in wording(box)[1:] and " " not in wording(box) else ""
    return next((_INPUT_TYPES[word] for word in hints if word in _INPUT_TYPES), fallback)


def choice_type(layer: Layer) -> str:
    """The type of input that a small box stands for: checkbox, radio or none."""
    if layer.width > 32 or abs(layer.width - layer.height) > 1 or layer.type == "TEXT":
        return ""
    return next((kind for kind in ("checkbox", "radio") if kind in words(layer.name) and not texts_in(layer)), "")


def is_checked(choice: Layer) -> bool:
    """Whether a checkbox or radio button has a mark on its box, or is a box filled with a colour."""
    faded = {inner for part in choice.walk() if not part.opacity for inner in part.walk()}
    parts = [part for part in choice.walk(hidden=False) if is_painted(part) and part not in faded]
    # The fill of a path may be only an outline.
    boxes = (part for part in parts if part.type in _PLAIN_SHAPES and part.width > choice.width / 2)
    fills = (paint.rgba for box in boxes for paint in visible_paints(box.fills))
    return len(parts) > 1 or any((max(fill[:3]) - min(fill[:3])) * fill.a >= _LEAST_CHROMA for fill in fills)
