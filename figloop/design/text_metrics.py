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
_LETTERS = "".join(map(chr, range(ord(" "), ord("~") + 1))) + (
    "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмнопрстуфхцчшщъыьэюя"
    "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψω"
    "ЄІєіЈјЉљЊњЋћЂђЏџҐґßÆæØøŒœŁłĐđı–—…‘’“”„«»€£¥•×°©®→"
)
# Inter's advances for those letters, in hundredths of an em.
_REGULAR = (
    "28 28 40 63 64 81 64 22 36 36 50 66 28 46 28 36 62 46 61 64 64 61 62 57 62 62 28 28 66 66 66 51 94 68 65 73 72 "
    "60 59 74 74 26 54 65 56 89 75 76 63 76 64 64 64 74 68 95 64 66 62 36 36 36 47 45 50 56 62 56 62 58 36 61 59 24 "
    "24 54 24 87 59 60 61 61 37 52 36 58 56 81 54 56 54 36 33 36 66 68 66 65 58 75 60 95 64 75 75 65 71 89 74 76 72 "
    "63 73 64 62 79 64 75 71 95 98 81 85 65 67 101 67 56 59 56 46 62 58 83 49 60 60 54 59 75 58 60 58 61 56 53 56 68 "
    "54 63 57 82 87 65 75 55 54 81 56 68 65 58 68 60 63 74 76 26 65 68 89 75 54 76 72 63 63 64 66 75 64 78 76 64 59 "
    "53 54 54 52 59 54 27 63 59 62 58 54 60 63 57 54 63 47 59 73 60 75 81 66 26 54 24 54 24 108 92 113 90 90 59 81 59 "
    "72 58 58 46 61 99 92 76 60 95 99 56 24 72 62 24 50 100 82 20 18 38 38 38 54 54 66 63 55 56 66 45 91 67 95 "
)
_BOLD = (
    "23 32 39 65 65 86 67 21 41 41 56 68 30 47 30 39 69 49 63 66 68 64 66 59 66 66 30 30 68 68 68 56 103 75 66 75 73 "
    "61 58 76 75 28 57 69 57 91 74 78 65 78 66 65 67 73 75 104 71 72 67 41 39 41 49 48 50 58 64 59 64 60 39 63 62 27 "
    "27 58 27 91 62 61 63 63 41 56 39 62 59 85 57 59 57 41 37 41 68 75 65 66 58 79 61 109 66 74 74 71 73 91 75 78 76 "
    "65 75 67 67 86 71 79 76 105 107 82 89 68 70 106 69 58 61 58 47 67 60 88 53 61 61 59 60 77 59 61 60 63 59 56 59 "
    "79 57 66 59 86 95 71 82 59 55 83 58 75 66 58 75 61 67 75 78 28 69 75 91 74 65 78 76 65 67 67 72 85 71 83 78 65 "
    "61 55 65 57 55 62 66 32 67 61 67 63 57 61 75 59 57 67 56 59 84 62 80 94 70 28 58 27 57 27 113 95 112 92 91 62 85 "
    "63 73 60 58 48 66 103 91 78 61 102 98 59 27 73 64 27 50 100 80 24 23 42 42 42 63 63 69 67 57 46 68 46 91 66 95 "
)
_ADVANCES = {
    letter: (int(regular) / 100, int(bold) / 100)
    for letter, regular, bold in zip(_LETTERS, _REGULAR.split(), _BOLD.split())
}
# How far a letter's neighbours may move in, in em.
_KERNING = {**dict.fromkeys("ATVWYL17АГТУΑΓΔΛΤΥ", 0.06), **dict.fromkeys("FKP,.КРгтΚΡ’”", 0.03)}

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
_WIDE_SMALL_LETTERS = ("Montserrat", "Poppins")  # no narrower than Inter's, although capitals and figures can be
_NOT_SMALL_LETTER = re.compile("[^a-z]+")
_AUTO_LINE_HEIGHT = 1.21  # em
_WIDENING_PER_WEIGHT = 0.05 / 300

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
_WORD = re.compile(r"[^\s/\u2010-\u2014\u2e80-\ud7ff-]+[\s/\u2010-\u2014-]*|.\s*")
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Za-zÀ-ɏΆ-ԯ]{2,24}(?=[,.:;!?]?(?!\S))")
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
            lines[-1] += em * sum(map(_likely_advance, line)) + font.letter_spacing * len(line)
    return max(lines)


@functools.lru_cache(maxsize=4096)
def _likely_advance(character: str) -> float:
    known = _known_advances(character)
    return known[0] if known else 0.6


def _known_advances(character: str) -> tuple[float, float] | None:
    """A character's width in em, regular and bold. Chinese, Japanese and Korean letters are square."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0, 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1, 1
    return _ADVANCES.get(character) or _ADVANCES.get(_without_accent(character))


def _without_accent(character: str) -> str:
    return unicodedata.normalize("NFKD", character)[0]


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
    share = min(map(_width_share, fonts))
    small_share = min(_INTER_SHARE if font.family in _WIDE_SMALL_LETTERS else _width_share(font) for font in fonts)
    weight, spacing = min(font.weight for font in fonts), min(font.letter_spacing for font in fonts)

    def measure(word: str) -> float:
        ems = _width_in_ems(word, weight) * share
        if small_share > share:
            ems += _width_in_ems(_NOT_SMALL_LETTER.sub("", word), weight) * (small_share - share)
        return max(0, ems * smallest.size + len(word) * spacing)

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
    regular, bold = _known_advances(character) or ((0.45, 0.45) if character.isalpha() else (0.2, 0.2))
    return regular + (bold - regular) * (weight - 400) / 300 - _KERNING.get(_without_accent(character), 0)
