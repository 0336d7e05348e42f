"""Text that runs out of its box on one side only. Box and first letters are in place, so no distance differs."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.compare.differences import TOLERANCE, Difference, X, Y, interval
from figloop.compare.marks import TEXT, Mark
from figloop.compare.texts import absent_font, main_font, text_of
from figloop.css.numbers import px
from figloop.design.geometry import Box, share_before
from figloop.design.text_metrics import likely_width, line_height, measure_text

_FALLBACK_SHARE = 0.2  # of a line's width; another font may add this much


def spill_differences(root: Mark, known: list[Difference]) -> Iterator[Difference]:
    """`known` are the other differences. One that resizes a text or its box is the cause of the spill."""
    resized = {one.mark for one in known if one.axes}
    for mark in root.walk():
        other = mark.partner
        if mark.kind != TEXT or not other or mark.is_joined or other.is_joined or not mark.layer.absolute.is_upright:
            continue
        box = next((one for one in mark.ancestors() if one.shows and one.partner), None)
        if not box or not box.partner or box.partner not in other.ancestors() or resized & {mark, *mark.ancestors()}:
            continue
        for axis in (X, Y):
            spills = _spill(mark, box, axis), _spill(other, box.partner, axis)
            if min(spills) <= TOLERANCE and max(spills) > _doubt(mark, other, axis):
                design, page = (
                    f"{px(round(one))} out of its box" if one > TOLERANCE else "inside it" for one in spills
                )
                yield Difference(mark, "overflow", design, page, 2)
                break


def _doubt(mark: Mark, other: Mark, axis: int) -> float:
    """How far a text may reach out for its blank edge, or because its letters are not measured alike."""
    pitch = line_height(main_font(mark))
    is_guessed = bool(absent_font(mark, other)) or text_of(mark).auto_resize == "NONE"
    return pitch / 2 + is_guessed * (other.box.width * _FALLBACK_SHARE, pitch / 2)[axis]


def _spill(text: Mark, box: Mark, axis: int) -> float:
    """How far the lines show beyond the box."""
    start, end = interval(_lines(text), axis)
    for outer in text.ancestors():
        if outer.layer.clips:
            first, last = interval(outer.box, axis)
            start, end = max(start, first), min(end, last)
    first, last = interval(box.box, axis)
    return max(first - start, end - last, 0) if start < end else 0


def _lines(mark: Mark) -> Box:
    """A text's box may be wider than its lines, and lower if it has a size of its own."""
    text, (x, y, width, height) = text_of(mark), mark.box
    if text.auto_resize != "WIDTH_AND_HEIGHT":
        width = min(width, likely_width(text))
    if text.auto_resize == "NONE" and not text.truncates:
        metrics = measure_text(mark.layer, text)
        height = metrics.lines * metrics.line_height
    x += (mark.box.width - width) * share_before(text.align)
    y += (mark.box.height - height) * share_before(text.vertical_align)
    return Box(x, y, width, height)
