"""How much room a text's letters take. Figma does not say, so this estimates, and errs on the small side."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import NamedTuple

from figloop.design.geometry import Box
from figloop.design.model import Font, Layer, Text

# Advances in Inter Regular, in em.
_ADVANCES = {
    0.22: "'",
    0.24: "ijl",
    0.26: "I",
    0.28: " !,.:;",
    0.32: "|",
    0.36: "()/[\\]ft{}",
    0.38: "r",
    0.4: '"',
    0.46: "-1^_",
    0.5: "*?`",
    0.52: "s",
    0.54: "Jkxz",
    0.56: "Lacvy",
    0.58: "7Fenu",
    0.6: "25Eghopq",
    0.62: "0689Zbd",
    0.64: "#$&34PRSTX",
    0.66: "+<=>BKY~",
    0.68: "AV",
    0.72: "CD",
    0.74: "GHU",
    0.76: "NOQ",
    0.82: "%w",
    0.86: "m",
    0.88: "M",
    0.94: "@W",
}
_ADVANCE_OF = {character: advance for advance, characters in _ADVANCES.items() for character in characters}
_NARROW_FAMILY = re.compile("condensed|narrow|compressed|gothic|bebas|oswald|anton|script|hand", re.IGNORECASE)
_ICON_FAMILY = re.compile("icon|symbol|awesome", re.IGNORECASE)  # a whole word may become one glyph
_LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
_WORD = re.compile(r"[^\s/\u2010-\u2014\u2e80-\ud7ff-]+[\s/\u2010-\u2014-]*|.\s*")
_ALIGNMENT = {"CENTER": 0.5, "RIGHT": 1.0, "BOTTOM": 1.0}


class Lettering(NamedTuple):
    lines: int  # that it needs at the least
    room: int  # the lines that its box holds, or that it is limited to
    line_height: float
    natural_width: float  # of its longest line, were it not wrapped
    ink: Box  # surely covered by letters, in the layer's own coordinates


def lettering(layer: Layer, text: Text, width: float | None = None) -> Lettering:
    """At the layer's own width, or at another."""
    hugs_width = width is None and text.auto_resize == "WIDTH_AND_HEIGHT" and not layer.max_width
    width = layer.width if width is None else width
    font = min((run.font for run in text.runs), key=lambda font: font.size, default=text.font)
    line_height = max(font.line_height_px or font.size * 1.2, 1)
    characters = text.characters.rstrip()
    paragraphs = _LINE_BREAK.split(characters.upper() if font.case == "UPPER" else characters)
    scale = font.size * _width_factor(font)
    words = [[_word_widths(word, scale, font.letter_spacing) for word in _WORD.findall(line)] for line in paragraphs]
    natural = max(sum(full for full, _ in line) for line in words)
    wrapped = [(1, natural)] * len(words) if hugs_width else [_wrap(line, max(width, 1)) for line in words]
    lines = sum(count for count, _ in wrapped)

    room = max(1, int(layer.height / line_height + 0.5))
    if text.truncates and text.max_lines:
        room = min(room, text.max_lines)
    ink_width = width if hugs_width else min(width, max(widest for _, widest in wrapped))
    drawn = max(lines, room) if text.auto_resize == "HEIGHT" else lines
    if drawn > len(paragraphs):  # the real lines may break earlier, but the widest is no less than their mean
        ink_width = min(ink_width, natural / (drawn - len(paragraphs) + 1))
    block = line_height * (min(lines, room) if text.truncates else lines)
    if text.auto_resize != "NONE" and characters == text.characters:
        block = layer.height
    # Line boxes have room above the capitals and below the baseline, where a cut goes unseen.
    leading = 0 if text.leading_trim != "NONE" else max(0, min(line_height, block) - font.size * 0.75) / 2
    x = (width - ink_width) * _ALIGNMENT.get(text.align, 0)
    y = (layer.height - block) * _ALIGNMENT.get(text.vertical_align, 0)
    bearing = min(font.size * 0.08, ink_width / 4)
    ink = Box(x + bearing, y + leading, ink_width - 2 * bearing, block - 2 * leading)
    return Lettering(lines, room, line_height, natural, ink)


@functools.lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return _ADVANCE_OF.get(unicodedata.normalize("NFD", character)[0], 0.4)


def _word_widths(word: str, scale: float, spacing: float) -> tuple[float, float]:
    """With and without the spaces after it, which may hang over the edge."""
    bare = word.rstrip()
    width = max(0, sum(map(_advance, bare)) * scale + len(bare) * spacing)
    return width + (len(word) - len(bare)) * (_ADVANCE_OF[" "] * scale + spacing), width


def _width_factor(font: Font) -> float:
    if font.family == "Inter":
        return 0.93 + (font.weight - 400) / 10_000
    if _ICON_FAMILY.search(font.family):
        return 0.05
    return 0.55 if _NARROW_FAMILY.search(f"{font.family} {font.style}") else 0.78


def _wrap(words: list[tuple[float, float]], width: float) -> tuple[int, float]:
    """The number of lines, and the width of the widest."""
    lines, used, widest = 1, 0.0, 0.0
    for full, bare in words:
        if used and used + bare > width:
            lines, used = lines + 1, 0.0
        widest = max(widest, used + bare)
        broken = int(bare / width) if bare > width else 0  # a word longer than the line is broken anywhere
        lines += broken
        used += full - broken * width
    return lines, widest
