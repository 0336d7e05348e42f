"""WCAG 2.2, 1.4.3: the contrast of text with what is really behind it."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence

from figloop.check.backdrop import Backdrop, Backdrops, Tint, Unmeasurable, paints_at, sample_points
from figloop.check.findings import Change, Finding, is_decoration, is_watermark
from figloop.check.palette import Modes, Palette, TokenValue, modes_of
from figloop.check.spill import box_within
from figloop.css.color_spaces import components_in
from figloop.design.geometry import uncut
from figloop.design.model import BLACK, WHITE, Color, Design, Font, Layer, Text
from figloop.design.queries import visible_paints
from figloop.design.roles import is_disabled
from figloop.design.text_metrics import measure_text

_ALWAYS_TOO_LOW = 3.0
_NEAR_MISS = 0.98  # of the required ratio: an audit would list it, but no eye sees the difference
_NEAR_ENOUGH = 0.35  # the distance in RGB within which a token may stand in for the nearest passing colour


def contrast_ratio(a: Color, b: Color) -> float:
    darker, lighter = sorted((_luminance(a), _luminance(b)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(color: Color) -> float:
    r, g, b = components_in("srgb-linear", color)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def shown_ratio(ratio: float) -> str:
    return f"{math.floor(ratio * 100) / 100:g}:1"  # WCAG forbids rounding up


def required_ratio(font: Font) -> float:
    """Large text is 18 pt, or 14 pt in bold."""
    return 3.0 if font.size >= 24 or (font.size >= 18.66 and font.weight >= 700) else 4.5


def contrast_findings(
    design: Design, layers: Sequence[Layer], palette: Palette, backdrops: Backdrops, unmeasured: list[Layer]
) -> Iterator[Finding]:
    """Texts whose colours cannot be told are added to `unmeasured`."""

    @functools.cache
    def find_color(own: Color, behind: tuple[Backdrop, ...], needed: float, group: str, modes: Modes) -> str | None:
        return better_color(own, behind, needed, group, palette.tokens("text", modes))

    for layer in layers:
        text = layer.text
        if layer.type != "TEXT" or text is None:
            continue
        # Emoji have colours of their own, and separators are decoration.
        fonts = [run.font for run in text.runs if any(map(str.isalnum, run.text)) and visible_paints(run.font.fills)]
        if not fonts or is_watermark(layer):
            continue
        try:
            ratio, needed, letters, backdrop, behind = _worst(layer, text, fonts, backdrops)
        except Unmeasurable:
            if not backdrops.is_covered(layer):
                unmeasured.append(layer)
            continue
        if ratio >= needed or is_disabled(design, layer) or is_decoration(layer) or backdrops.is_covered(layer):
            continue
        fix: tuple[Change, ...] = ()
        if all(run.font.fills == fonts[0].fills for run in text.runs):  # one colour would wipe out the others
            bound = design.variables.get(fonts[0].fills[-1].variable or "")
            group = bound.name.rpartition("/")[0] if bound else ""
            color = find_color(letters.opaque, behind, max(map(required_ratio, fonts)), group, modes_of(layer))
            fix = (Change(layer, {"color": color}),) if color else ()
        measured = shown_ratio(ratio)
        message = f"{backdrop.seen(letters).hex} on {backdrop.color.hex} is {measured}; WCAG AA asks for {needed:g}:1."
        severity = "error" if ratio < _ALWAYS_TOO_LOW else "warning" if ratio < needed * _NEAR_MISS else "note"
        yield Finding("contrast", severity, layer, message, "", fix, -ratio)


def _worst(
    layer: Layer, text: Text, fonts: list[Font], backdrops: Backdrops
) -> tuple[float, float, Tint, Backdrop, tuple[Backdrop, ...]]:
    """The worst sample's ratio, required ratio, text colour and backdrop, then all the backdrops sampled."""
    if any(paint.visible for paint in layer.strokes):  # an outline may be what makes it legible
        raise Unmeasurable
    windows = (box_within(layer, frame.box) for frame in layer.ancestors() if frame.clips and layer.absolute.is_upright)
    points = sample_points(layer, uncut(measure_text(layer, text).ink, windows, may_scroll=True))
    behind = tuple(backdrops.behind(layer, point) for point in points)
    pairs = {
        (required_ratio(font), paints_at(font.fills, layer, point), backdrop): None
        for font in fonts
        for point, backdrop in zip(points, behind)
    }
    measured = [(_ratio(letters, backdrop), needed, letters, backdrop) for needed, letters, backdrop in pairs]
    return (*min(measured, key=lambda sample: sample[0] / sample[1]), behind)


def _ratio(letters: Tint, backdrop: Backdrop) -> float:
    return contrast_ratio(_as_shown(backdrop.seen(letters)), _as_shown(backdrop.color))


def _as_shown(color: Color) -> Color:
    return Color(*(round(value * 255) / 255 for value in color))


def better_color(
    own: Color, behind: tuple[Backdrop, ...], needed: float, group: str, tokens: tuple[TokenValue, ...]
) -> str | None:
    """Starts from the least change that passes, and prefers a token: one of the same group, then any near one."""

    def passes(color: Color) -> bool:
        return all(_ratio(Tint(*color[:3], 1).faded(color.a), backdrop) >= needed for backdrop in behind)

    ladder = (own.mixed(end, step / 50) for step in range(51) for end in (BLACK, WHITE))
    nearest = next(filter(passes, map(_as_shown, ladder)), None)
    if nearest is None:
        return None
    # Black that has to turn light was not chosen for this background, and white suits it better than grey.
    opposite = {BLACK: WHITE, WHITE: BLACK}.get(_as_shown(own))
    if opposite and passes(opposite):
        nearest = opposite
    choices = []
    for token in tokens:
        distance = math.dist(token.value, nearest)
        is_in_group = bool(group) and token.name.rpartition("/")[0] == group
        if (is_in_group or distance < _NEAR_ENOUGH) and passes(token.value):
            choices.append((not is_in_group, token.rank, distance, token.reference))
    return min(choices)[-1] if choices else nearest.hex
