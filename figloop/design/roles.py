"""What a layer is for, as far as its name and reactions tell: a button, another control, or nothing in particular."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from figloop.design.model import Design, Layer

_DEFAULT_NAMES = "Frame|Group|Section|Rectangle|Ellipse"
DEFAULT_NAME = re.compile(rf"({_DEFAULT_NAMES}|Component)( \d+)?")
_GENERIC_NAME = re.compile(
    rf"({_DEFAULT_NAMES}|vector|union|slot|row|column|image|img|shape|icon|block|container|wrapper)?[ \d]*",
    re.IGNORECASE,
)

_BUTTONS = frozenset({"button", "btn", "toggle"})
_GROUPS = frozenset({"group", "list", "bar", "row"})
# Code makes a <button> of a tab, but the check for touch targets goes only by words that surely mean a control.
BUTTON_WORDS = _BUTTONS | {"cta", "tab"}
_CONTROL_WORDS = _BUTTONS | {"checkbox", "radio", "switch"}
_AROUND_BUTTONS = _GROUPS | {"container", "wrapper", "section", "card", "banner"}
_GROUPS_AND_PARTS = _GROUPS | {"field", "label", "text", "icon", "bg", "background", "knob", "thumb"}
_DISABLED = re.compile(r"\bdisabled\b(?!\s*=\s*(false|no|off))|\benabled\s*=\s*(false|no|off)\b", re.IGNORECASE)
_PRESSES = ("ON_CLICK", "ON_PRESS", "MOUSE_DOWN", "MOUSE_UP")
_DIMMED = 0.6  # the opacity at or below which a control looks disabled


def has_default_name(layer: Layer) -> bool:
    """Whether the layer still has the name that Figma gave it."""
    if not DEFAULT_NAME.fullmatch(layer.name) or layer.type in ("TEXT", "INSTANCE", "PAGE"):
        return False
    # People choose "Section" and "Group" too. Figma's own names have a number, or match the layer's type.
    return " " in layer.name or layer.name.upper() == layer.type


def has_generic_name(layer: Layer) -> bool:
    """Whether the name says nothing about the layer's purpose, whoever chose it."""
    return bool(_GENERIC_NAME.fullmatch(layer.name))


def is_button_name(words: Sequence[str]) -> bool:
    """True for the words of "Primary button" and "Add card button", false for those of "Button group"."""
    return not BUTTON_WORDS.isdisjoint(words) and (words[-1] in ("button", "btn") or _AROUND_BUTTONS.isdisjoint(words))


def has_control_name(layer: Layer) -> bool:
    return _is_control_name(_spaced(layer.name))


def is_pressed(layer: Layer) -> bool:
    return any((reaction.get("trigger") or {}).get("type") in _PRESSES for reaction in layer.reactions)


def control_name(design: Design, layer: Layer) -> str:
    """The name of the layer or of its component that marks it as a control; else empty."""
    component = design.components.get(layer.component or "")
    names = map(_spaced, (layer.name, component.family if component else ""))
    return next((name for name in names if _is_control_name(name)), "")


@functools.lru_cache(maxsize=4096)
def _is_control_name(name: str) -> bool:
    words = re.split(r"\W+", name.lower())
    return not _CONTROL_WORDS.isdisjoint(words) and words[-1] not in _GROUPS_AND_PARTS


def is_target(design: Design, layer: Layer) -> bool:
    return layer.type not in ("TEXT", "PAGE", "SECTION") and (is_pressed(layer) or bool(control_name(design, layer)))


def is_disabled(design: Design, layer: Layer) -> bool:
    """WCAG exempts controls that cannot be used, and all that they hold."""
    for outer in (layer, *layer.ancestors()):
        states = [f"{prop.name}={prop.value}" for prop in outer.properties if prop.type in ("VARIANT", "BOOLEAN")]
        if outer.type not in ("PAGE", "TEXT") and any(_DISABLED.search(_spaced(one)) for one in (outer.name, *states)):
            return True
        if outer.opacity <= _DIMMED + 0.001 and control_name(design, outer) and outer.type != "TEXT":
            return True
    return False


@functools.lru_cache(maxsize=4096)
def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
