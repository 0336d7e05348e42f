"""Differences between two texts, and where their letters lie."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from figloop.check.findings import excerpt
from figloop.codegen.stripped_text import lacks_its_bullet
from figloop.compare.differences import Difference, X, Y
from figloop.compare.marks import Mark, letters
from figloop.compare.surfaces import color_difference, effect_differences
from figloop.css.numbers import px, show_number
from figloop.design.geometry import Box, share_before
from figloop.design.model import Font, Paint, Text
from figloop.design.queries import visible_paints
from figloop.design.text_metrics import LIST_INDENT, cased, likely_width, line_height
from figloop.design.typography import weight_named
from figloop.web.capture.backgrounds import refitted

_SPACE = 0.27  # em
_STYLES = ("normal", "italic")
_FIELDS = ("input", "select", "textarea")


def text_of(mark: Mark) -> Text:
    assert mark.layer.text
    return mark.layer.text


def main_font(mark: Mark) -> Font:
    return max(mark.runs, key=lambda run: len(run.text)).font


@functools.lru_cache(maxsize=256)
def _family(name: str) -> str:
    return re.sub(r"[\W_]|variable$|\bvar$", "", name.casefold())


def absent_font(mark: Mark, other: Mark) -> str:
    """The design's family, if the page asks for it and draws another."""
    asked = [_family(name) for name in other.origin.font_stack[:1]] if other.origin else []
    used = {_family(run.font.family) for run in other.runs}
    families = (run.font.family for run in mark.runs)
    return next((family for family in families if _family(family) in asked and _family(family) not in used), "")


def text_differences(mark: Mark, other: Mark) -> Iterator[Difference]:
    ours, theirs = (" ".join("".join(map(cased, one.runs)).split()) for one in (mark, other))
    if letters(ours) != letters(theirs):
        same = next((at for at, (a, b) in enumerate(zip(ours, theirs)) if a != b), min(len(ours), len(theirs)))
        start = max(same - 30, 0)
        values = ["…" * bool(start) + excerpt(words[start:], 80) for words in (ours, theirs)]
        name = "text-transform" if letters(mark.words) == letters(other.words) else "text"
        yield Difference(mark, name, values[0], values[1], 3, mark.layer.variables.get("characters"), axes=(X, Y))
    is_absent = bool(absent_font(mark, other))
    for one, another in _font_pairs(mark, other):
        yield from _font(mark, one, another, is_absent)
        wanted, found = (
            visible_paints(font.fills or side.layer.fills) for font, side in ((one, mark), (another, other))
        )
        yield from color_difference(
            mark, other, "color", wanted, [_in_design_box(paint, mark, other) for paint in found]
        )
    yield from effect_differences(mark, list(mark.layer.effects), list(other.layer.effects))
    if min(line_counts(mark, other)) > 1 and not (mark.is_joined or other.is_joined):
        yield from line_height_difference(mark, other)
        if text_of(mark).align != text_of(other).align:
            yield alignment_difference(mark, other)


def _in_design_box(paint: Paint, mark: Mark, other: Mark) -> Paint:
    """A gradient is relative to its text's box, and the same letters may lie in a wider box on one side."""
    if not paint.stops:
        return paint
    ours, theirs = letter_boxes(mark, other)
    return refitted(refitted(paint, other.box, theirs), ours, mark.box)


def alignment_difference(mark: Mark, other: Mark) -> Difference:
    values = (text_of(one).align.lower().replace("justified", "justify") for one in (mark, other))
    return Difference(mark, "text-align", next(values), next(values), axes=(X,))


def line_height_difference(mark: Mark, other: Mark) -> Iterator[Difference]:
    ours, theirs = main_font(mark), main_font(other)
    wanted, found = line_height(ours), theirs.line_height_px
    is_in_proportion = abs(wanted / ours.size - found / theirs.size) * theirs.size <= 1
    is_the_fonts_own = ours.line_height_unit == "AUTO" and (absent_font(mark, other) or ours.family != theirs.family)
    is_mixed = len({line_height(run.font) for run in mark.runs}) > 1
    if abs(wanted - found) > 1.05 and not (is_in_proportion or is_the_fonts_own or is_mixed):
        yield Difference(mark, "line-height", px(wanted), px(found), 0.6, ours.variables.get("lineHeight"), axes=(Y,))


def _font_pairs(mark: Mark, other: Mark) -> list[tuple[Font, Font]]:
    """The fonts that the same letters have on either side."""
    if mark.key != other.key or len(mark.runs) == len(other.runs) == 1:
        return [(main_font(mark), main_font(other))]
    ours, theirs = ([run.font for run in one.runs for _ in letters(run.text)] for one in (mark, other))
    return list({(id(one), id(another)): (one, another) for one, another in zip(ours, theirs)}.values())


def _font(mark: Mark, ours: Font, theirs: Font, is_absent: bool) -> Iterator[Difference]:
    def differs(name: str, one: str, other: str, field: str, strength: float = 1) -> Difference:
        return Difference(mark, name, one, other, strength, ours.variables.get(field), axes=(X, Y))

    is_same_family = _family(ours.family) == _family(theirs.family)
    if not is_same_family and not is_absent:
        yield differs("font-family", ours.family, theirs.family, "fontFamily")
    if abs(ours.size - theirs.size) > 0.3 and ours.position == "NORMAL":
        yield differs("font-size", px(ours.size), px(theirs.size), "fontSize", 1.5)
    # Some font files give a weight that their style's name contradicts, and either is right.
    if all(abs(weight - theirs.weight) >= 50 for weight in (ours.weight, weight_named(ours.style) or ours.weight)):
        yield differs("font-weight", show_number(ours.weight), show_number(theirs.weight), "fontWeight")
    if ours.italic != theirs.italic:
        yield differs("font-style", _STYLES[ours.italic], _STYLES[theirs.italic], "fontStyle")
    in_proportion = ours.letter_spacing * theirs.size / ours.size
    is_spaced_alike = min(abs(theirs.letter_spacing - one) for one in (ours.letter_spacing, in_proportion)) <= 0.11
    # Another family takes another spacing, and a capture turns the margins of runs into spacing.
    if not is_spaced_alike and (is_same_family or is_absent) and mark.partner and len(mark.partner.runs) == 1:
        yield differs("letter-spacing", px(ours.letter_spacing), px(theirs.letter_spacing), "letterSpacing", 0.5)
    if ours.decoration != theirs.decoration:
        values = (font.decoration.lower().replace("strikethrough", "line-through") for font in (ours, theirs))
        yield Difference(mark, "text-decoration", next(values), next(values), 0.6)


def line_counts(mark: Mark, other: Mark) -> tuple[int, int]:
    """Where the design's box has a height of its own, the page's count holds if it fits."""
    text, found = text_of(mark), max(other.origin.lines if other.origin else 1, 1)
    pitch = max(max(line_height(run.font) for run in mark.runs), 1)
    spacing = text.paragraph_spacing * text.characters.strip().count("\n")
    room = max(round((mark.layer.height - spacing) / pitch), 1)
    is_exact = text.auto_resize != "NONE" and not mark.layer.min_height and text.characters == text.characters.strip()
    is_field = other.origin and other.origin.tag in _FIELDS
    if is_field or mark.is_joined or other.is_joined or text.leading_trim != "NONE" or text.line_types:
        return found, found
    return (room if is_exact else min(room, found)), found


def letter_boxes(mark: Mark, other: Mark) -> tuple[Box, Box]:
    """Where the lines lie on either side, whether or not their boxes are larger."""
    counts = line_counts(mark, other)
    if not mark.layer.absolute.is_upright:
        return mark.box, other.box
    sides = (mark, other)
    hugging = [one.box.width for one in sides if text_of(one).auto_resize == "WIDTH_AND_HEIGHT"]
    is_joined = mark.is_joined or other.is_joined
    boxes = []
    for one, count in zip(sides, counts):
        text, (x, y, width, height) = text_of(one), one.box
        if text.auto_resize != "WIDTH_AND_HEIGHT" and max(counts) == 1:
            guess = likely_width(text)
            rival = text_of(sides[one is mark])
            width = min(
                hugging[0] * (1 if is_joined else guess / (likely_width(rival) or 1)) if hugging else guess, width
            )
        if text.leading_trim == "NONE" and not (text.paragraph_spacing or text.line_types or is_joined):
            height = count * max(line_height(run.font) if one is mark else run.font.line_height_px for run in one.runs)
        x += (one.box.width - width) * share_before(text.align)
        y += (one.box.height - height) * share_before(text.vertical_align) if text.auto_resize == "NONE" else 0
        if one is mark and max(counts) == 1:  # a capture leaves out a bullet, and spaces at the start
            start = _SPACE * text.font.size * (len(text.characters) - len(text.characters.lstrip(" ")))
            is_listed = set(text.line_types) - {"NONE"} or lacks_its_bullet(mark.layer, text)
            start += LIST_INDENT * text.font.size * bool(is_listed)
            x, width = x + start, max(width - start * (text.auto_resize == "WIDTH_AND_HEIGHT"), 1)
        boxes.append(Box(x, y, width, height))
    ours, theirs = boxes
    if max(counts) == 1 and not is_joined and abs(main_font(mark).size - main_font(other).size) <= 0.3:
        # One line looks the same whatever its line height, about the same middle.
        theirs = theirs._replace(y=theirs.y + (theirs.height - ours.height) / 2, height=ours.height)
    return ours, theirs
