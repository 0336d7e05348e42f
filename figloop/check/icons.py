"""WCAG 2.2, 1.4.11: the contrast of icons with what is behind them."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from figloop.check.backdrop import Backdrop, Backdrops, Tint, Unmeasurable, paints_at
from figloop.check.contrast import better_color, contrast_ratio, shown_ratio
from figloop.check.findings import Change, Finding, is_decoration
from figloop.check.palette import LARGEST_BACKED_ICON, Palette, modes_of
from figloop.design.model import CANVAS_TYPES, FRAME_TYPES, Design, Layer
from figloop.design.queries import holds_text, is_painted, shown_layers, visible_paints
from figloop.design.roles import is_disabled, is_target

_NEEDED = 3.0
_BARELY_SEEN = 1.5
_SIZES = (10, LARGEST_BACKED_ICON)  # of an icon's longer side
_MOST_PARTS = 24  # more make an illustration
_LABELLED_ITEM = 4  # times the icon's size: a parent whose shorter side is no larger holds the icon's own label
_GLYPHS = frozenset({"VECTOR", "BOOLEAN_OPERATION", "STAR", "POLYGON"})
_NAMED_ICON = re.compile(r"icon|\bic[_/-]", re.IGNORECASE)


def faint_icons(design: Design, layers: Sequence[Layer], palette: Palette, backdrops: Backdrops) -> Iterator[Finding]:
    has_text, find_color = functools.cache(holds_text), functools.cache(better_color)
    for icon in _icons(design, layers, has_text):
        painted = list(filter(is_painted, shown_layers(icon)))
        parts = list(itertools.dropwhile(lambda part: not _is_glyph(part), painted))  # the others lie behind
        try:
            backdrop, tints = _colors(parts, backdrops)
        except Unmeasurable:
            continue
        # One part that stands out, from the background or from another part, makes the icon recognisable.
        best = max(map(backdrop.seen, tints), key=lambda color: contrast_ratio(color, backdrop.color))
        pairs = itertools.combinations({backdrop.color, *map(backdrop.seen, tints)}, 2)
        ratio = contrast_ratio(best, backdrop.color)
        if any(contrast_ratio(*pair) >= _NEEDED for pair in pairs) or len(tints) > 2 or backdrops.is_covered(parts[0]):
            continue
        fix: tuple[Change, ...] = ()
        if len(tints) == 1:
            color = find_color(tints[0].opaque, (backdrop,), _NEEDED, "", palette.tokens("icon", modes_of(icon)))
            fix = tuple(_recolored(part, color) for part in parts) if color else ()
        is_surely_icon = len(parts) < len(painted) or _is_marked_as_icon(design, icon)
        # WCAG lets an icon be faint if its label says the same.
        severity = "warning" if is_surely_icon and (ratio < _BARELY_SEEN or not _has_label(icon, has_text)) else "note"
        message = f"An icon in {best.hex} on {backdrop.color.hex} is {shown_ratio(ratio)}; WCAG AA asks for 3:1."
        yield Finding("contrast", severity, icon, message, "", fix, -_NEEDED - ratio)


def _icons(design: Design, layers: Sequence[Layer], has_text: Callable[[Layer], bool]) -> Iterator[Layer]:
    is_drawing = functools.cache(_is_drawing)
    for icon in dict.fromkeys(_outermost(layer, has_text) for layer in layers if _is_glyph(layer) and _fits(layer)):
        if max(icon.box[2:]) < _SIZES[0] or min(icon.box[2:]) < _SIZES[0] / 2 or is_decoration(icon):
            continue
        if not any(map(is_drawing, (icon, *icon.ancestors()))) and not is_disabled(design, icon):
            yield icon


def _is_marked_as_icon(design: Design, icon: Layer) -> bool:
    is_named = any(_NAMED_ICON.search(inner.name) for inner in icon.walk())
    return icon.type in FRAME_TYPES or is_named or is_target(design, icon)


def _has_label(icon: Layer, has_text: Callable[[Layer], bool]) -> bool:
    holder = icon.parent
    return holder is not None and min(holder.box[2:]) <= _LABELLED_ITEM * max(icon.box[2:]) and has_text(holder)


def _is_glyph(layer: Layer) -> bool:
    """A free-form shape, or the block of colour that such a shape masks."""
    before = layer.parent.children[layer.index - 1 : layer.index] if layer.parent and layer.type == "RECTANGLE" else []
    return layer.type in _GLYPHS or any(one.mask and one.type in _GLYPHS for one in before)


def _fits(layer: Layer) -> bool:
    return max(layer.box[2:]) <= _SIZES[1] and layer.type not in CANVAS_TYPES


def _outermost(glyph: Layer, has_text: Callable[[Layer], bool]) -> Layer:
    while glyph.parent and _fits(glyph.parent) and not has_text(glyph.parent):
        glyph = glyph.parent
    return glyph


def _is_drawing(layer: Layer) -> bool:
    """Many loose shapes with no words. A toolbar's icons each have a frame of their own."""
    if layer.layout or layer.type in CANVAS_TYPES or holds_text(layer):
        return False
    pending, count = list(layer.children), 0
    while pending and count <= _MOST_PARTS:
        inner = pending.pop()
        count += inner.type in _GLYPHS
        pending.extend(inner.children if inner.type == "GROUP" else ())
    return count > _MOST_PARTS


def _colors(parts: list[Layer], backdrops: Backdrops) -> tuple[Backdrop, list[Tint]]:
    """What lies behind the first part, and the colours of all the parts."""
    if not parts:
        raise Unmeasurable
    point = parts[0].absolute.apply(parts[0].width / 2, parts[0].height / 2)
    paints = ((part, one) for part in parts for one in (part.fills, part.strokes) if visible_paints(one))
    tints = [paints_at(one, part, point).faded(min(1, part.opacity / parts[0].opacity)) for part, one in paints]
    return backdrops.behind(parts[0], point), list(dict.fromkeys(tints))


def _recolored(part: Layer, color: str) -> Change:
    paints = {"fill": part.fills, "stroke": part.strokes}
    return Change(part, {name: color for name in paints if visible_paints(paints[name])})
