"""A transition in words, such as `push-from-right 400ms`. Figma spells those of slides and reactions differently."""

from __future__ import annotations

import re

from figloop.css.syntax import BadValue, call, choose, shown, split, word_for
from figloop.markup import values as v
from figloop.markup.values import Values

HELP = (
    "On a slide, or with on-click: none, dissolve, smart-animate, push-from-left (or right, top, bottom), move-from-, "
    "slide-from-, move-out-to-, slide-out-to-. Then perhaps 300ms, an easing, and for a slide after(5s)."
)
_OPPOSITES = {"LEFT": "RIGHT", "RIGHT": "LEFT", "TOP": "BOTTOM", "BOTTOM": "TOP"}
# A reaction's type, and the start of the same style's name for slides.
_DIRECTED = {
    "PUSH": "PUSH_FROM",
    "MOVE_IN": "MOVE_FROM",
    "SLIDE_IN": "SLIDE_FROM",
    "MOVE_OUT": "MOVE_OUT_TO",
    "SLIDE_OUT": "SLIDE_OUT_TO",
}
# By a slide's style. A reaction's direction is the way that the frame travels: Figma does not document that,
# but published plugins go forward with LEFT, and raise a bottom sheet with TOP.
_ACTIONS: dict[str, Values] = {style: {"type": style} for style in ("NONE", "DISSOLVE", "SMART_ANIMATE")} | {
    f"{start}_{side}": {"type": kind, "direction": opposite if "FROM" in start else side, "matchLayers": False}
    for kind, start in _DIRECTED.items()
    for side, opposite in _OPPOSITES.items()
}
_STYLES = v.words_for(" ".join(_ACTIONS)) | {"instant": "NONE", "fade": "DISSOLVE"}
for _style, _action in _ACTIONS.items():
    if "direction" in _action:  # push-left, as the editor says it
        _STYLES[word_for(f"{_action['type']}_{_action['direction']}")] = _style
    if _action.get("direction") == "LEFT":  # push alone means the same
        _STYLES[word_for(_action["type"])] = _style
_EASINGS = v.words_for("EASE_IN EASE_OUT EASE_IN_AND_OUT LINEAR GENTLE QUICK BOUNCY SLOW")
_EASINGS["ease-in-out"] = "EASE_IN_AND_OUT"
_LONGEST = {"duration": 10, "delay": 30}  # seconds


def parse_transition(text: str) -> Values:
    """`slide` is a SlideTransition, and `action` a reaction's Transition or None."""
    first, *words = split(text) or ["none"]
    if words and words[0].upper() in _OPPOSITES:
        first += "-" + words.pop(0)
    style = choose(first.replace("_", "-").lower(), _STYLES)
    slide: Values = {"style": style, "duration": 0.3, "curve": "EASE_OUT", "timing": {"type": "ON_CLICK"}}
    for word in words:
        name, inside = call(word)
        if name == "after":
            slide["timing"] = {"type": "AFTER_DELAY", "delay": _seconds(inside, "delay")}
        elif word[0].isalpha():
            slide["curve"] = choose(word, _EASINGS)
        else:
            slide["duration"] = _seconds(word, "duration")
    action = {**_ACTIONS[style], "easing": {"type": slide["curve"]}, "duration": slide["duration"]}
    return {"slide": slide, "action": None if style == "NONE" else action}


def show_transition(slide: Values | None) -> str | None:
    """A SlideTransition in words; None for one that words cannot say."""
    if not slide or slide["style"] not in _ACTIONS or slide["curve"] not in _EASINGS.values():
        return None
    words = [word_for(slide["style"])]
    if slide["style"] != "NONE":
        duration = _milliseconds(slide["duration"], "duration")
        words += [word for word in (duration, word_for(slide["curve"])) if word not in ("300ms", "ease-out")]
    if slide["timing"]["type"] == "AFTER_DELAY":
        words.append(f"after({_milliseconds(slide['timing'].get('delay', 0), 'delay')})")
    return " ".join(words)


def _milliseconds(seconds: float, what: str) -> str:
    return f"{round(1000 * min(_LONGEST[what], max(0.01, seconds)))}ms"


def _seconds(word: str, what: str) -> float:
    match = re.fullmatch(r"([0-9]{0,6}\.?[0-9]{1,6})(ms|s)", word.strip())
    seconds = float(match[1]) / (1000 if match[2] == "ms" else 1) if match else 0
    if not 0.01 <= seconds <= _LONGEST[what]:
        raise BadValue(f"{shown(word)} is not a {what} from 10ms to {_LONGEST[what]}s, with its unit")
    return seconds
