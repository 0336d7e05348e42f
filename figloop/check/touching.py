"""Labels that do not overlap, but stand so close that they read as one word."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from figloop.check.backdrop import Backdrops
from figloop.check.findings import Change, Finding, is_decoration, label, quoted
from figloop.check.fix_overflow import Resizer
from figloop.check.overlap import LEAST_OVERLAP
from figloop.design.geometry import Box, grown, overlap_size, share_before, transformed
from figloop.design.layout import X_AXIS, Y_AXIS, Axis, flow_of
from figloop.design.model import CANVAS_TYPES, Layer, Text
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import is_inherited, is_shown, shown_layers
from figloop.design.text_metrics import TextMetrics, likely_width, measure_text

_LEAST_SPACE = 0.3  # em between letters: half a space, plus the blank that letters have at their sides
_MOST_STAGGER = 0.5  # of the shorter label; two that share more of their width are lines of one block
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


def touching_labels(
    layers: Sequence[Layer], inks: Mapping[Layer, Box], resizer: Resizer, backdrops: Backdrops
) -> Iterator[Finding]:
    """`inks` has the box on the page of the letters of each text among the layers."""
    for first, second, axis in _touching({**inks, **_inks_beside(layers)}):
        branches = _branches(first, second) if first in inks or second in inks else None
        if not branches or any(backdrops.is_covered(one) or is_decoration(one) for one in (first, second)):
            continue
        parent, before, after = branches
        if axis:
            fix = _moved_apart(parent, before, after, axis, resizer)
        else:
            is_tight_row = parent.layout and parent.layout.is_spread and X_AXIS.is_main(parent)
            fix = resizer.fit_row(parent) if is_tight_row and before.in_flow and after.in_flow else ()
        layer, measured = (second, f"after {label(first)}") if second in inks else (first, f"before {label(second)}")
        yield Finding("overlap", "warning", layer, f"Labels touch in {quoted(parent)}.", measured, fix)


def _inks_beside(layers: Sequence[Layer]) -> dict[Layer, Box]:
    """The letters in the layers' siblings, which a changed label may have come to touch."""
    wanted = set(layers)
    parents = dict.fromkeys(layer.parent for layer in layers)
    frames = (parent for parent in parents if parent and parent.type not in CANVAS_TYPES)
    siblings = (child for frame in frames for child in frame.children if child not in wanted and is_shown(child))
    return {
        layer: likely_ink(layer, layer.text, measure_text(layer, layer.text))
        for sibling in siblings
        for layer in shown_layers(sibling)
        if layer.text and layer.text.characters.strip() and layer.absolute.is_upright and layer not in wanted
    }


def _touching(inks: Mapping[Layer, Box]) -> Iterator[tuple[Layer, Layer, Axis | None]]:
    """The pairs that touch, and the axis along which they follow each other. Staggered labels have none."""
    layers = list(inks)
    index = BoxIndex(list(inks.values()))
    for first, ink in inks.items():
        reach = _LEAST_SPACE * first.text.font.size if first.text else 0
        near = Box(ink.x, ink.y, ink.width + reach, ink.height + 1)
        for at in index.neighbours(grown(ink, reach)):
            second = layers[at]
            other = inks[second]
            if second is first or _is_staggered(second, first, other, ink):
                continue
            if _is_staggered(first, second, ink, other):
                yield first, second, None
            elif min(overlap_size(near, other)) > 0 and (axis := _touching_axis(first, second, ink, other)):
                yield first, second, axis


def _is_staggered(first: Layer, second: Layer, ink: Box, other: Box) -> bool:
    """Whether the end of one label passes just over or under the start of the next, which is half a line off."""
    width, height = overlap_size(ink, other)
    if not first.text or not second.text or ink.x >= other.x:
        return False
    space = _LEAST_SPACE * min(first.text.font.size, second.text.font.size)
    is_at_ends = LEAST_OVERLAP < width < min(ink.width, other.width) * _MOST_STAGGER
    return is_at_ends and -space < height <= LEAST_OVERLAP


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
