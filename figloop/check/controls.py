"""Which layers are controls, as far as their reactions and names tell."""

from __future__ import annotations

import functools
import re

from figloop.design.model import Design, Layer

_CONTROL = re.compile(r"\b(button|btn|checkbox|radio|switch|toggle)\b", re.IGNORECASE)
_PART_OR_GROUP = re.compile(r"\b(group|list|bar|row|field|label|text|icon|bg|background|knob|thumb)$", re.IGNORECASE)
_DISABLED = re.compile(r"\bdisabled\b(?!\s*=\s*(false|no|off))|\benabled\s*=\s*(false|no|off)\b", re.IGNORECASE)
_PRESSES = ("ON_CLICK", "ON_PRESS", "MOUSE_DOWN", "MOUSE_UP")
_DIMMED = 0.6  # the opacity at or below which a control looks disabled


def is_pressed(layer: Layer) -> bool:
    return any((reaction.get("trigger") or {}).get("type") in _PRESSES for reaction in layer.reactions)


def control_name(design: Design, layer: Layer) -> str:
    """Empty unless it or its component is named as a control."""
    component = design.components.get(layer.component or "")
    names = map(_spaced, (layer.name, component.family if component else ""))
    return next((name for name in names if _CONTROL.search(name) and not _PART_OR_GROUP.search(name)), "")


def is_target(design: Design, layer: Layer) -> bool:
    return layer.type not in ("TEXT", "PAGE", "SECTION") and (is_pressed(layer) or bool(control_name(design, layer)))


def is_disabled(design: Design, layer: Layer) -> bool:
    """WCAG exempts controls that cannot be used, and all that they hold."""
    for outer in (layer, *layer.ancestors()):
        states = [f"{held.name}={held.value}" for held in outer.properties if held.type in ("VARIANT", "BOOLEAN")]
        if outer.type not in ("PAGE", "TEXT") and any(_DISABLED.search(_spaced(one)) for one in (outer.name, *states)):
            return True
        if outer.opacity <= _DIMMED + 0.001 and control_name(design, outer) and outer.type != "TEXT":
            return True
    return False


@functools.lru_cache(maxsize=4096)
def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
