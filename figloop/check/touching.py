"""Labels that do not overlap, but stand so close that they read as one word."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

from figloop.check.backdrop import Backdrops
from figloop.check.findings import Change, Finding, is_decoration, label, quoted
from figloop.check.fix_overflow import Resizer
from figloop.check.overlap import LEAST_OVERLAP
from figloop.design.geometry import Box, overlap_size, share_before, transformed
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, flow_of
from figloop.design.model import CANVAS_TYPES, Layer, Text
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import is_inherited
from figloop.design.text_metrics import TextMetrics, likely_width

_LEAST_SPACE = 0.3  # em between letters: half a space, plus the blank that letters have at their sides
_GAP = 8
# The end of one label and the start of the next, with a bar between them. "$" and "12", or "12" and "kg", are one.
_TWO_WORDS = re.compile(r".*(\S[^\W\d]|\S[:.!?)])\|([$€£¥]|\w\S).*|.*\d\|[\w$€£¥].{3,}", re.DOTALL)


def likely_ink(layer: Layer, text: Text, metrics: TextMetrics) -> Box:
    """The letters' box on the page. The low estimate would miss a touch, so a line of Inter gets its likely width."""
    ink = metrics.ink
    if metrics.lines == 1 and text.font.family == "Inter" and text.auto_resize != "WIDTH_AND_HEIGHT":
        extra = max(0, min(likely_width(text), layer.width) - metrics.natural_width)
        ink = ink._replace(x=ink.x - extra * share_before(text.align), width=ink.width + extra)
    return transformed(ink, layer.absolute)


def touching_labels(inks: Mapping[Layer, Box], resizer: Resizer, backdrops: Backdrops) -> Iterator[Finding]:
    """`inks` has the box of each text's letters on the page."""
    layers = list(inks)
    index = BoxIndex(list(inks.values()))
    for first, ink in inks.items():
        reach = _LEAST_SPACE * first.text.font.size if first.text else 0
        for at in index.neighbours(Box(ink.x, ink.y, ink.width + reach, ink.height + 1)):
            second = layers[at]
            axis = None if second is first else _touching_axis(first, second, ink, inks[second])
            branches = _branches(first, second) if axis else None
            if (
                axis
                and branches
                and not any(backdrops.is_covered(one) or is_decoration(one) for one in (first, second))
            ):
                parent, before, after = branches
                fix = _moved_apart(parent, before, after, axis, resizer)
                yield Finding(
                    "overlap", "warning", second, f"Labels touch in {quoted(parent)}.", f"after {label(first)}", fix
                )


def _touching_axis(first: Layer, second: Layer, ink: Box, other: Box) -> Axis | None:
    width, height = overlap_size(ink, other)
    if not first.text or not second.text or min(width, height) > LEAST_OVERLAP:
        return None
    if height > min(ink.height, other.height) / 2 and other.x > ink.x:
        seam = f"{first.text.characters[-2:]}|{second.text.characters[:4]}"
        return X_AXIS if _TWO_WORDS.fullmatch(seam) else None
    return Y_AXIS if width > first.text.font.size and other.y > ink.y else None


def _branches(first: Layer, second: Layer) -> tuple[Layer, Layer, Layer] | None:
    """The nearest ancestor of both, and its two children that hold them.

    None if either is cut off on the way, or if one scrolls past the other.
    """
    path = [first, *first.ancestors()]
    inner = second
    for outer in second.ancestors():
        if outer.type in CANVAS_TYPES:
            break
        if outer in path:
            frames = ((text, frame) for text in (first, second) for frame in text.ancestors() if frame.clips)
            is_seen = all(min(overlap_size(text.box, frame.box)) > 0 for text, frame in frames)
            before = path[path.index(outer) - 1]
            return (outer, before, inner) if is_seen and before.scroll_behavior == inner.scroll_behavior else None
        inner = outer
    return None


def _moved_apart(parent: Layer, before: Layer, after: Layer, axis: Axis, resizer: Resizer) -> tuple[Change, ...]:
    if not after.in_flow:
        place = math.ceil(getattr(after, axis.position) + _GAP)
        can_move = not is_inherited(after) and parent.type != "GROUP"
        return (Change(after, {axis.position: place}), *resizer.allow_growth(after, axis, _GAP)) if can_move else ()
    if not parent.layout or not axis.is_main(parent):
        return ()
    growth = _GAP * (len(flow_of(parent)) - 1)
    wider = () if parent.layout.is_spread else (Change(parent, {"gap": max(parent.layout.gap, 0) + _GAP}),)
    if parent.layout.is_spread or axis.fills(before) or axis.fills(after):
        room = resizer.enlarge(parent, axis, axis.size(parent) + growth, hug=False)
        return (*wider, *room) if room else ()
    return (*wider, *resizer.allow_growth(after, axis, growth))
