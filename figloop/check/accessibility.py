"""Targets that are too small to hit, and text that is too small to read."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterator, Sequence

from figloop.check.backdrop import Backdrops
from figloop.check.boxes import TOLERANCE
from figloop.check.findings import LEAST_FONT_SIZE, Change, Finding, is_decoration, pixels
from figloop.check.fix_overflow import Resizer
from figloop.design.geometry import Box
from figloop.design.layout import AXES, Y_AXIS, box_in_parent
from figloop.design.model import FRAME_TYPES, Design, Layer
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import holds_text, is_inherited, shown_layers
from figloop.design.roles import control_name, is_pressed, is_target
from figloop.design.text_metrics import measure_text

LEAST_TARGET = 24  # WCAG 2.2, 2.5.8
_READABLE_FONT_SIZE = 12
_LEAST_COUNTER_SIZE = 9
_LARGEST_ICON_BUTTON = 64
_LARGEST_MINIATURE = 8  # px of font size
_COUNTER = re.compile(r"\+?\d{1,2}\+?")
_TAKES_LABEL = re.compile(r"\b(checkbox|radio|switch|toggle)\b", re.IGNORECASE)


def small_targets(design: Design, layers: Sequence[Layer], backdrops: Backdrops) -> Iterator[Finding]:
    has_label = functools.cache(holds_text)

    def stands_alone(layer: Layer) -> bool:
        """False for a layer that is named like a control, but is only a part or a picture of one."""
        if is_pressed(layer):
            return True
        is_drawing = layer.type in ("VECTOR", "BOOLEAN_OPERATION", "LINE", "COMPONENT")
        is_labelled = _TAKES_LABEL.search(control_name(design, layer)) and layer.parent and has_label(layer.parent)
        return not (is_drawing or is_labelled or any(is_target(design, outer) for outer in layer.ancestors()))

    small = [layer for layer in layers if _is_small(layer) and is_target(design, layer) and stands_alone(layer)]
    small = [layer for layer in small if not _is_in_button(design, layer) and not backdrops.is_covered(layer)]
    if not small:
        return
    shown = (layer for root in design.roots for layer in shown_layers(root))
    targets = [layer for layer in shown if is_target(design, layer) and stands_alone(layer)]
    index = BoxIndex([layer.box for layer in targets])
    resizer = Resizer()
    for layer in small:
        x, y = layer.box.centre
        around = Box(x - LEAST_TARGET, y - LEAST_TARGET, 2 * LEAST_TARGET, 2 * LEAST_TARGET)
        near = (targets[at] for at in index.neighbours(around))
        message = f"A touch target is smaller than {LEAST_TARGET}×{LEAST_TARGET} px"
        if any(other is not layer and _crowds(other, x, y) for other in near):
            severity, message = "warning", f"{message} and too close to another, which fails WCAG AA."
        else:
            severity, message = "note", f"{message}. The space around it meets WCAG AA, but it is hard to hit."
        measured = f"{pixels(layer.width)}×{pixels(layer.height)} px"
        yield Finding("touch-target", severity, layer, message, measured, tuple(_enlarged(layer, resizer)))


def _is_in_button(design: Design, layer: Layer) -> bool:
    """Whether the reaction sits on the icon of a larger button, which is what people will press."""
    for outer in layer.ancestors():
        if not _is_small(outer):
            is_named = is_target(design, outer) and not is_pressed(outer) and outer.height <= _LARGEST_ICON_BUTTON
            if not is_named and max(outer.width, outer.height) > _LARGEST_ICON_BUTTON:
                return False
            own = set(layer.walk()).union(layer.ancestors())
            return outer.type != "PAGE" and not any(is_pressed(one) for one in outer.walk(False) if one not in own)
    return False


def _is_small(layer: Layer) -> bool:
    return min(layer.width, layer.height) < LEAST_TARGET - 0.01


def _crowds(other: Layer, x: float, y: float) -> bool:
    """WCAG's spacing test: a circle of the least size on this point meets the other target, or its own circle."""
    box = other.box
    distance = math.hypot(max(box.x - x, 0, x - box.right), max(box.y - y, 0, y - box.bottom))
    circles_meet = _is_small(other) and math.dist(box.centre, (x, y)) < LEAST_TARGET - 0.01
    return circles_meet or distance < LEAST_TARGET / 2 - 0.01


def _enlarged(layer: Layer, resizer: Resizer) -> Iterator[Change]:
    for axis in AXES:
        if axis.size(layer) < LEAST_TARGET and not is_inherited(layer) and layer.type != "GROUP":
            name = axis.dimension if axis.sizing(layer) == "FIXED" else f"min-{axis.dimension}"
            yield Change(layer, {name: LEAST_TARGET})
            yield from resizer.allow_growth(layer, axis, LEAST_TARGET - axis.size(layer))


def tiny_texts(layers: Sequence[Layer], backdrops: Backdrops) -> Iterator[Finding]:
    resizer = Resizer()
    for layer in layers:
        if layer.type != "TEXT" or layer.text is None:
            continue
        sizes = {run.font.size for run in layer.text.runs if run.text.strip()}
        least = _LEAST_COUNTER_SIZE if _COUNTER.fullmatch(layer.text.characters.strip()) else LEAST_FONT_SIZE
        if sizes and min(sizes) < least and not is_decoration(layer) and not backdrops.is_covered(layer):
            fix = _made_readable(layer, min(sizes), resizer) if max(sizes) <= _READABLE_FONT_SIZE else ()
            message = f"Text is smaller than {LEAST_FONT_SIZE} px."
            # Nobody types 5.37: such text was scaled down with a mock-up, and is not for reading.
            is_miniature = max(sizes) < _LARGEST_MINIATURE and round(max(sizes) * 2, 2) % 1 != 0
            yield Finding(
                "tiny-text", "note" if is_miniature else "warning", layer, message, f"{pixels(min(sizes))} px", fix
            )


def _made_readable(layer: Layer, size: float, resizer: Resizer) -> tuple[Change, ...]:
    """Enlarges the text. No fix if the larger text would stick out of a frame that cannot grow."""
    text, growth = layer.text, _READABLE_FONT_SIZE / max(size, 1) - 1
    properties: dict[str, object] = {"size": _READABLE_FONT_SIZE}
    if text and text.auto_resize == "NONE" and not text.truncates:
        properties["height"] = "hug"
    is_snug = text and measure_text(layer, text).longest_word * (1 + growth) > 0.8 * layer.width
    if is_snug and layer.sizing_x == "FIXED" and not is_inherited(layer):
        properties["width"] = math.ceil(layer.width * (1 + growth))
    changes = [Change(layer, properties)]
    frame = layer.parent
    for axis in AXES if layer.sizing_x == "HUG" or "width" in properties else (Y_AXIS,):
        extra = axis.size(layer) * growth
        widening = resizer.allow_growth(layer, axis, extra)
        is_loose = frame is not None and frame.type in FRAME_TYPES and frame.layout is None
        if frame and is_loose and not widening and axis.excess(box_in_parent(layer), frame)[1] + extra > TOLERANCE:
            return ()
        changes += widening
    return tuple(changes)
