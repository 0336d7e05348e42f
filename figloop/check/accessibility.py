"""Targets that are too small to hit, and text that is too small to read."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from figloop.check.findings import Change, Finding, holds_text, is_inherited, pixels
from figloop.check.room import AXES, Room
from figloop.design.model import Design, Layer

LEAST_TARGET = 24  # WCAG 2.2, 2.5.8
LEAST_FONT_SIZE = 11  # the smallest in Apple's and Google's guidelines
_READABLE_FONT_SIZE = 12
_CONTROL = re.compile(r"\b(button|btn|checkbox|radio|switch|toggle)\b", re.IGNORECASE)
_TAKES_LABEL = re.compile(r"\b(checkbox|radio|switch|toggle)\b", re.IGNORECASE)
_PART_OR_GROUP = re.compile(r"\b(group|list|bar|row|field|label|text|icon|bg|background|knob|thumb)$", re.IGNORECASE)
_PRESSES = ("ON_CLICK", "ON_PRESS", "MOUSE_DOWN", "MOUSE_UP")


def small_targets(design: Design, layers: Sequence[Layer]) -> Iterator[Finding]:
    room = Room()
    has_label = functools.cache(holds_text)

    def control_name(layer: Layer) -> str:
        """Empty unless it or its component is named as a control."""
        component = design.components.get(layer.component or "")
        names = (layer.name, component.family if component else "")
        spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name) for name in names)
        return next((name for name in spaced if _CONTROL.search(name) and not _PART_OR_GROUP.search(name)), "")

    def is_target(layer: Layer) -> bool:
        return layer.type not in ("TEXT", "PAGE", "SECTION") and (_is_pressed(layer) or bool(control_name(layer)))

    for layer in layers:
        if min(layer.width, layer.height) >= LEAST_TARGET - 0.01 or not is_target(layer):
            continue
        if not _is_pressed(layer):
            is_drawing = layer.type in ("VECTOR", "BOOLEAN_OPERATION", "LINE", "COMPONENT")  # an icon of that name
            is_labelled = _TAKES_LABEL.search(control_name(layer)) and layer.parent and has_label(layer.parent)
            if is_drawing or is_labelled or any(map(is_target, layer.ancestors())):
                continue
        fix: list[Change] = []
        for axis in AXES:
            if axis.size(layer) < LEAST_TARGET and not is_inherited(layer) and layer.type != "GROUP":
                name = axis.extent if axis.sizing(layer) == "FIXED" else f"min-{axis.extent}"
                fix += (
                    Change(layer, {name: LEAST_TARGET}),
                    *room.allow_growth(layer, axis, LEAST_TARGET - axis.size(layer)),
                )
        message = f"A touch target is smaller than {LEAST_TARGET}×{LEAST_TARGET} px."
        yield Finding(
            "touch-target", "warning", layer, message, f"{pixels(layer.width)}×{pixels(layer.height)} px", tuple(fix)
        )


def _is_pressed(layer: Layer) -> bool:
    return any((reaction.get("trigger") or {}).get("type") in _PRESSES for reaction in layer.reactions)


def tiny_texts(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.type != "TEXT" or layer.text is None:
            continue
        sizes = {run.font.size for run in layer.text.runs if run.text.strip()}
        if sizes and min(sizes) < LEAST_FONT_SIZE:
            fix = (Change(layer, {"size": _READABLE_FONT_SIZE}),) if max(sizes) <= _READABLE_FONT_SIZE else ()
            message = f"Text is smaller than {LEAST_FONT_SIZE} px."
            yield Finding("tiny-text", "warning", layer, message, f"{pixels(min(sizes))} px", fix)
