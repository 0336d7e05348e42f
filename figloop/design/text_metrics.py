"""The size of text, estimated from the glyph widths of Inter, Figma's default font."""

from __future__ import annotations

import functools
import math
import re
import unicodedata
from typing import NamedTuple

from figloop.design.geometry import Box, share_before
from figloop.design.model import Font, Layer, Run, Text

LIST_INDENT = 1.5  # em, for each level
# Inter's advances from the space to the tilde, in hundredths of an em.
_REGULAR = (
    "28 28 40 63 64 81 64 22 36 36 50 66 28 46 28 36 62 46 61 64 64 61 62 57 62 62 28 28 66 66 66 51 94 "
    "68 65 73 72 60 59 74 74 26 54 65 56 89 75 76 63 76 64 64 64 74 68 95 64 66 62 36 36 36 47 45 50 56 "
    "62 56 62 58 36 61 59 24 24 54 24 87 59 60 61 61 37 52 36 58 56 81 54 56 54 36 33 36 66 "
)
_BOLD = (
    "23 32 39 65 65 86 67 21 41 41 56 68 30 47 30 39 69 49 63 66 68 64 66 59 66 66 30 30 68 68 68 56 103 "
    "75 66 75 73 61 58 76 75 28 57 69 57 91 74 78 65 78 66 65 67 73 75 104 71 72 67 41 39 41 49 48 50 58 "
    "64 59 64 60 39 63 62 27 27 58 27 91 62 61 63 63 41 56 39 62 59 85 57 59 57 41 37 41 68 "
)
_ADVANCES = {
    chr(code): (int(regular) / 100, int(bold) / 100)
    for code, (regular, bold) in enumerate(zip(_REGULAR.split(), _BOLD.split()), ord(" "))
}
_KERNING = {**dict.fromkeys("ATVWYL17", 0.06), **dict.fromkeys("FKP,.", 0.03)}  # em that neighbours may move in

_INTER_SHARE = 0.985
_LEAST_MARGIN = 1.15
# The least width of other fonts, as a share of Inter's.
_SHARES = (
    (re.compile(".*(icon|symbol|awesome)", re.IGNORECASE), 0.05),  # a whole word may become one glyph
    (re.compile(".*(condensed|narrow|compressed|gothic|bebas|oswald|anton|script|hand)", re.IGNORECASE), 0.55),
    (re.compile("(Roboto|Helvetica|Helvetica Neue|Arial|Open Sans|Noto Sans|Montserrat|Poppins)/"), 0.88),
    (re.compile("Inter/"), _INTER_SHARE),
)
_OTHER_SHARE = 0.78
_AUTO_LINE_HEIGHT = 1.21  # em
_WIDENING_PER_WEIGHT = 0.05 / 300

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
_WORD = re.compile(r"[^\s/\u2010-\u2014\u2e80-\ud7ff-]+[\s/\u2010-\u2014-]*|.\s*")
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Za-zÀ-ɏ]{2,24}(?=[,.:;!?]?(?!\S))")
_SLACK = 1  # px: the estimate knows no kerning, and a label is often exactly as wide as its letters

_Word = tuple[float, float]  # its width with and without the spaces after it, which may hang over the edge


class TextMetrics(NamedTuple):
    """Lengths are lower bounds, so that a fault found with them is a real one."""

    lines: int  # how many lines the text needs
    capacity: int  # how many lines its box holds, or its limit allows
    line_height: float
    natural_width: float  # the width of the longest paragraph without wrapping
    longest_word: float  # the width of the longest ordinary word; addresses and codes do not count
    ink: Box  # the area that letters surely cover, in the layer's own coordinates


def line_height(font: Font) -> float:
    """Figma sets each line on whole pixels."""
    return math.floor(_unrounded_line_height(font) + 0.5)


def _unrounded_line_height(font: Font) -> float:
    return font.line_height_px or font.size * _AUTO_LINE_HEIGHT


def cased(run: Run) -> str:
    """The run's characters as they are drawn."""
    if run.font.case == "TITLE":
        return re.sub(r"(?<![\w'\u2019])\w", lambda found: found[0].upper(), run.text)
    return {"UPPER": run.text.upper(), "LOWER": run.text.lower()}.get(run.font.case, run.text)


def width_margin(text: Text) -> float:
    """The factor that turns a width from `measure_text` into one that is enough for the real letters."""
    sizes = [max(font.size, 1) for font in text.fonts]
    return _LEAST_MARGIN * (_INTER_SHARE / min(map(_width_share, text.fonts))) * (max(sizes) / min(sizes))


def likely_width(text: Text) -> float:
    """The best guess at the width of the longest line, if nothing wraps."""
    lines = [0.0]
    for run in text.runs:
        font = run.font
        em = font.size * (1 + (font.weight - 400) * _WIDENING_PER_WEIGHT)
        for index, line in enumerate(cased(run).replace("\u2028", "\n").split("\n")):
            if index:
                lines.append(0)
            advances = (_ADVANCES[letter][0] if letter in _ADVANCES else _unknown_advance(letter) for letter in line)
            lines[-1] += em * sum(advances) + font.letter_spacing * len(line)
    return max(lines)


def _unknown_advance(letter: str) -> float:
    """The width in em of a letter outside the table. Chinese, Japanese and Korean letters are square."""
    return 1 if unicodedata.east_asian_width(letter) in "WF" else 0.6


def measure_text(layer: Layer, text: Text, width: float | None = None) -> TextMetrics:
    """Lays the text out at the layer's own width, or at `width`."""
    hugs_width = width is None and text.auto_resize == "WIDTH_AND_HEIGHT" and not layer.max_width
    width = layer.width if width is None else width
    font = min(text.fonts, key=lambda font: font.size)
    pitch = max(_unrounded_line_height(font), 1)
    paragraphs, longest = _word_widths("".join(map(cased, text.runs)).rstrip(), font, text.fonts)
    if hugs_width or longest <= width + _SLACK:
        longest = min(longest, width)
    natural = max(sum(full for full, _ in words) for words in paragraphs)
    lines, widest = (len(paragraphs), width) if hugs_width else _wrap_all(paragraphs, width + _SLACK)

    capacity = max(1, int(layer.height / pitch + 0.5))
    if text.truncates and text.max_lines:
        capacity = min(capacity, text.max_lines)
    if (
        text.auto_resize == "HEIGHT"
        and capacity == 1
        and not (text.truncates or layer.max_height or layer.sizing_y == "FILL")
    ):
        longest = min(longest, width)  # Figma has set the text on one line, so its font is narrower than estimated
    ink_width = min(width, widest)
    drawn = max(lines, capacity) if text.auto_resize == "HEIGHT" else lines
    # The real lines may break earlier, but the widest is no less than their mean.
    if drawn > len(paragraphs) and not (
        drawn == lines and font.family == "Inter" and _breaks_surely(paragraphs, width)
    ):
        ink_width = min(ink_width, natural / (drawn - len(paragraphs) + 1))
    height = pitch * (min(lines, capacity) if text.truncates else lines)
    ink = _ink_box(layer, text, font, width, (ink_width, height), pitch)
    return TextMetrics(lines, capacity, pitch, natural, longest, ink)


def _word_widths(characters: str, smallest: Font, fonts: list[Font]) -> tuple[list[list[_Word]], float]:
    """The words of each paragraph, and the width of the longest ordinary word."""
    scale = smallest.size * min(map(_width_share, fonts))
    weight, spacing = min(font.weight for font in fonts), min(font.letter_spacing for font in fonts)

    def measure(word: str) -> float:
        return max(0, _width_in_ems(word, weight) * scale + len(word) * spacing)

    lines = map(_WORD.findall, LINE_BREAK.split(characters))
    paragraphs = [[(measure(word), measure(word.rstrip())) for word in line] for line in lines]
    return paragraphs, max(map(measure, _PLAIN_WORD.findall(characters)), default=0)


def _ink_box(layer: Layer, text: Text, font: Font, width: float, block: tuple[float, float], pitch: float) -> Box:
    """Aligns a block of lines in the text's box, and trims the blank space around the letters."""
    ink_width, height = block
    if text.auto_resize != "NONE" and not text.characters[-1:].isspace():
        height = layer.height
    # Line boxes have room above the capitals and below the baseline, where a cut goes unseen.
    leading = 0 if text.leading_trim != "NONE" else max(0, min(pitch, height) - font.size * 0.75) / 2
    x = (width - ink_width) * share_before(text.align)
    y = (layer.height - height) * share_before(text.vertical_align)
    bearing = min(font.size * 0.08, ink_width / 4)
    return Box(x + bearing, y + leading, ink_width - 2 * bearing, height - 2 * leading)


def _breaks_surely(paragraphs: list[list[_Word]], width: float) -> bool:
    """Whether the lines stay the same if the estimate is 5% too low."""
    return all(_wrap(words, width + _SLACK) == _wrap(words, max(width * 0.95, 1)) for words in paragraphs)


def _wrap_all(paragraphs: list[list[_Word]], width: float) -> tuple[int, float]:
    counts, widths = zip(*(_wrap(words, width) for words in paragraphs))
    return sum(counts), max(widths)


def _wrap(words: list[_Word], width: float) -> tuple[int, float]:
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


def _width_share(font: Font) -> float:
    name = f"{font.family}/{font.style}"
    return next((share for pattern, share in _SHARES if pattern.match(name)), _OTHER_SHARE)


@functools.lru_cache(maxsize=8192)
def _width_in_ems(word: str, weight: float) -> float:
    return sum(_advance(character, weight) for character in word)


@functools.lru_cache(maxsize=4096)
def _advance(character: str, weight: float) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    letter = unicodedata.normalize("NFKD", character)[0]
    regular, bold = _ADVANCES.get(letter) or ((0.45, 0.45) if letter.isalpha() else (0.2, 0.2))
    return regular + (bold - regular) * (weight - 400) / 300 - _KERNING.get(letter, 0)
