"""Which texts are headings, and of what level."""

from __future__ import annotations

import re
from collections import Counter

from figloop.codegen.layout import is_screen
from figloop.codegen.values import words
from figloop.design.model import Design, Layer, Text

_LONGEST_HEADING, _LONGEST_TITLE = 160, 60  # characters
_HEADING_WORDS = frozenset({"heading", "headline", "h1", "h2", "h3", "h4", "h5", "h6"})


class Headings:
    def __init__(self, design: Design, texts: list[Layer]) -> None:
        self._design = design
        lengths: Counter[float] = Counter()
        for layer in texts:
            if layer.text:
                lengths[layer.text.font.size] += len(layer.text.characters)
        self._body_size = min(next((size for size, _ in lengths.most_common(1)), 16), 18)
        self._sizes = {
            layer: layer.text.font.size for layer in texts if layer.text and self._is_heading(layer, layer.text)
        }
        first = 1 if any(map(is_screen, design.roots)) else 2
        largest_first = sorted(set(self._sizes.values()), reverse=True)
        self._levels = {size: min(level, 6) for level, size in enumerate(largest_first, first)}
        self._has_h1 = False

    def __contains__(self, layer: Layer) -> bool:
        return layer in self._sizes

    def claim_tag(self, layer: Layer, text: Text) -> str:
        """Only the first heading of the highest level is an h1."""
        stated = re.search(r"\bh(?:eading)? ?([1-6])\b", " ".join(self._style_words(layer, text)))
        level = int(stated[1]) if stated else self._levels[self._sizes[layer]]
        if level == 1 and self._has_h1:
            return "h2"
        self._has_h1 |= level == 1
        return f"h{level}"

    def _style_words(self, layer: Layer, text: Text) -> tuple[str, ...]:
        style = self._design.styles.get(text.font.text_style or "")
        return words(style.name) if style else words(layer.name) if not text.characters.startswith(layer.name) else ()

    def _is_heading(self, layer: Layer, text: Text) -> bool:
        characters, font = text.characters, text.font
        if len(characters) > _LONGEST_HEADING or text.line_types:
            return False
        names = self._style_words(layer, text)
        is_large = font.size >= 1.2 * self._body_size
        if not _HEADING_WORDS.isdisjoint(names):
            stands_out = True
        elif any(word.startswith("sub") for word in names):
            stands_out = False
        elif len(characters) <= 2 and characters.isupper():
            stands_out = False  # the initials on an avatar or a sign
        elif is_large and (font.weight >= 600 or "title" in names or font.size >= 2 * self._body_size):
            stands_out = True
        else:
            stands_out = font.weight >= 500 and font.size >= self._body_size and _leads_smaller_text(layer, text)
        # A large figure, such as a price, heads nothing.
        return stands_out and sum(map(str.isalpha, characters)) > sum(map(str.isdigit, characters))


def _leads_smaller_text(layer: Layer, text: Text) -> bool:
    """Whether lighter, smaller text follows this one, as it follows the title of a card."""
    parent = layer.parent
    if not parent or not parent.layout or parent.layout.mode != "VERTICAL" or len(text.characters) > _LONGEST_TITLE:
        return False
    below = next(
        (sibling.text for sibling in parent.children[layer.index + 1 : layer.index + 3] if sibling.visible), None
    )
    if not below or below.font.weight >= text.font.weight:
        return False
    is_prose = len(below.characters) > _LONGEST_TITLE
    return below.font.size < text.font.size or (is_prose and below.font.size == text.font.size)
