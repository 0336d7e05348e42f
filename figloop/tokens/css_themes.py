"""Tells a stylesheet's themes from its components, by what their rules redefine."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from figloop.css.syntax import BadValue, split, unescaped

_ROOT = re.compile(r":root|:host|(?<![\w.#=\"'-])(?:html|body)(?![\w-])", re.IGNORECASE)
_CONDITION = re.compile(r"""\.((?:[\w-]|\\.)+)|\[\s*([\w-]+)\s*(?:[~*^|$]?=\s*["']?([^"'\]]*?)["']?(?: i)?\s*)?\]""")
_NEGATION = re.compile(r":not\((?:[^()]|\([^()]*\))*\)")
_WRAPPER = re.compile(r":(?:where|is)\(([^()]*)\)")
_TELLING = re.compile(r"\b(dark|light|theme|mode|contrast)\b")
_MAX_SELECTOR = 2000  # characters
_MANY = 40  # properties; more than a component's variants set
_FOLLOWS_SYSTEM = ("auto", "system")


class Switch(NamedTuple):
    """A selector that one element's classes and attributes can satisfy. With no words, it is the root."""

    words: tuple[str, ...] = ()  # of its mode's name
    source: str = ""  # the class or attribute that chooses it
    is_attribute: bool = False
    is_on_root: bool = False
    conditions: tuple[tuple[str, ...], ...] = ()  # each a class, or an attribute and its value

    @property
    def mode(self) -> str:
        return " ".join(self.words)


def switches(selectors: str, scheme: str) -> list[Switch | None]:
    """One for each selector in the list; None where it picks out certain elements. `scheme` is a media query's."""
    try:
        parts = split(selectors, at_commas=True)
    except BadValue:
        return [None]
    found: list[Switch | None] = []
    for part in parts:
        text = _NEGATION.sub("", part) if len(part) <= _MAX_SELECTOR else "?"
        text = re.sub(r":host(-context)?(?=\()", ":host:is", text)
        wrapped = _WRAPPER.search(text)
        for choice in wrapped[1].split(",") if wrapped else [""]:
            plain = _WRAPPER.sub(
                r"\1", text[: wrapped.start()] + choice.strip() + text[wrapped.end() :] if wrapped else text
            )
            found.append(_switch(plain, scheme))
    return found or [None]


def _switch(selector: str, scheme: str) -> Switch | None:
    # What is left when the root is written R and each condition NUL.
    shape = _ROOT.sub("R", _CONDITION.sub("\0", selector))
    if shape.strip(" >*R").strip("\0"):
        return None
    conditions = _CONDITION.findall(selector)
    if not conditions:
        return Switch((scheme,) if scheme else (), is_on_root=True) if "R" in shape or shape == "*" else None
    words = [
        re.sub(r"^(.*-)?(theme|mode)-+(?=.)|^.*--(?=.)|-(theme|mode)$", "", unescaped(name))
        if name
        else value.strip()
        if value
        else attribute.removeprefix("data-")
        for name, attribute, value in [item for item in conditions if item[0] or item[2]] or conditions
    ]
    words = [word for word in words if word not in _FOLLOWS_SYSTEM] or ([] if scheme else words)
    if scheme and not re.search("dark|light", " ".join(words)):
        words.append(scheme)
    # [data-mode=dark][data-theme=dark_dimmed] is one theme, named twice.
    distinct = [word for word in dict.fromkeys(words) if sum(word in other for other in set(words)) == 1]
    name, attribute, _ = conditions[-1]
    return Switch(
        tuple(distinct), name or attribute, not name, bool(re.search("R\0|\0[ >]*R", shape)), tuple(conditions)
    )


@dataclass
class Candidate:
    """What the rules of one switch declare."""

    properties: set[str] = field(default_factory=set)
    is_certain: bool = False  # it is on the root element, or shares a rule with the root
    has_box: bool = False  # it also lays out an element, or shares a rule with a selector of elements


def themes(candidates: dict[Switch, Candidate], root: set[str], of_components: set[str]) -> list[Switch]:
    """`root` has the properties of the root element, and `of_components` those of rules that are no switch."""
    owned = of_components.union(*(item.properties for item in candidates.values() if item.has_box))
    boxes = {switch.conditions[0] for switch, item in candidates.items() if item.has_box and not switch.conditions[1:]}
    uses = Counter(name for item in candidates.values() for name in item.properties)
    root_words = Counter(word for name in root for word in set(name.split("-")))

    def is_theme(switch: Switch, candidate: Candidate, takes_guesses: bool) -> bool:
        names = candidate.properties

        def mostly(verdicts: Iterable[bool]) -> bool:
            return 2 * sum(verdicts) >= len(names)

        is_told = bool(_TELLING.search(switch.source.replace("_", "-")))
        is_data = switch.is_attribute and switch.source.startswith("data-")
        if candidate.is_certain or (candidate.has_box and not is_told):
            return candidate.is_certain
        redefines, has_siblings = mostly(name in root for name in names), mostly(uses[name] > 1 for name in names)
        is_variant = bool(root) and not redefines and any(name for name, _, _ in switch.conditions)
        if switch.conditions[1:] and (is_variant or not boxes.isdisjoint(switch.conditions)):
            return False
        if has_siblings and len(names) >= max(len(root), _MANY):
            return True
        # .btn-dark sets --btn-bg, but a prefix that all properties share says nothing.
        first = switch.source.split("-")[0]
        is_own = not (is_data or _TELLING.fullmatch(first)) and 2 * root_words[first] <= len(root)
        # .sidebar-dark is a variant of .sidebar, whatever it sets.
        is_box_variant = any(
            (switch.source[: dash.start()], "", "") in boxes for dash in re.finditer("-", switch.source)
        )
        is_part = bool(root) and is_own and (is_box_variant or mostly(first in name.split("-") for name in names))
        if redefines:
            return 4 * len(names) >= len(root) or (not is_part and (is_told or is_data or len(names) > 2))
        if is_part or (mostly(name in owned for name in names) and not (is_told and (is_data or not root))):
            return False
        if not root or (is_told and (is_data or switch.mode in ("dark", "light"))) or (has_siblings and is_data):
            return True
        return takes_guesses and (is_told or (has_siblings and len(names) > 1))

    def found(takes_guesses: bool) -> list[Switch]:
        return [key for key, item in candidates.items() if item.properties and is_theme(key, item, takes_guesses)]

    # Beside plainer themes, classes that redefine nothing of the root are a component's variants.
    return found(False) or found(True)
