"""Tells a stylesheet's themes from its components, by what their rules redefine."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from figloop.css.syntax import BadValue, split, unescaped

_ROOT = re.compile(r":root|:host|(?<![\w.#=\"'-])(?:html|body)(?![\w-])", re.IGNORECASE)
_CONDITION = re.compile(r"""\.((?:[\w-]|\\.)+)|\[\s*([\w-]+)\s*(?:[~*^|$]?=\s*["']?([^"'\]]*?)["']?(?: i)?\s*)?\]""")
_NEGATION = re.compile(r":not\((?:[^()]|\([^()]*\))*\)")
_WRAPPER = re.compile(r":(?:where|is)\(([^()]*)\)")
_THEME_WORD = re.compile(r"\b(dark|light|theme|mode|contrast)\b")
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

    @property
    def is_data(self) -> bool:
        return self.is_attribute and self.source.startswith("data-")

    @property
    def is_named_as_theme(self) -> bool:
        return bool(_THEME_WORD.search(self.source.replace("_", "-")))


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
    words = [_mode_word(*item) for item in [item for item in conditions if item[0] or item[2]] or conditions]
    words = [word for word in words if word not in _FOLLOWS_SYSTEM] or ([] if scheme else words)
    if scheme and not re.search("dark|light", " ".join(words)):
        words.append(scheme)
    # [data-mode=dark][data-theme=dark_dimmed] is one theme, named twice.
    distinct = [word for word in dict.fromkeys(words) if sum(word in other for other in set(words)) == 1]
    name, attribute, _ = conditions[-1]
    return Switch(
        tuple(distinct), name or attribute, not name, bool(re.search("R\0|\0[ >]*R", shape)), tuple(conditions)
    )


def _mode_word(class_name: str, attribute: str, value: str) -> str:
    if class_name:
        return re.sub(r"^(.*-)?(theme|mode)-+(?=.)|^.*--(?=.)|-(theme|mode)$", "", unescaped(class_name))
    return value.strip() if value else attribute.removeprefix("data-")


@dataclass
class ThemeCandidate:
    """What the rules of one switch declare."""

    properties: set[str] = field(default_factory=set)
    is_certain: bool = False  # it is on the root element, or shares a rule with the root
    has_box: bool = False  # it also lays out an element, or shares a rule with a selector of elements


def themes(candidates: dict[Switch, ThemeCandidate], root: set[str], of_components: set[str]) -> list[Switch]:
    """`root` has the properties of the root element, and `of_components` those of rules that are no switch."""
    evidence = _Evidence(candidates, root, of_components)
    verdicts = {switch: evidence.verdict(switch, item) for switch, item in candidates.items() if item.properties}
    # Beside sure themes, classes that redefine nothing of the root are a component's variants.
    wanted = True if True in verdicts.values() else None
    return [switch for switch, verdict in verdicts.items() if verdict is wanted]


class _Evidence:
    """What the whole stylesheet says about the properties that a switch sets."""

    def __init__(self, candidates: dict[Switch, ThemeCandidate], root: set[str], of_components: set[str]) -> None:
        boxed = {switch: item for switch, item in candidates.items() if item.has_box}
        self._root = root
        self._owned = of_components.union(*(item.properties for item in boxed.values()))
        self._boxes = {switch.conditions[0] for switch in boxed if not switch.conditions[1:]}
        uses = Counter(name for item in candidates.values() for name in item.properties)
        self._shared = {name for name, count in uses.items() if count > 1}
        self._root_words = Counter(word for name in root for word in set(name.split("-")))

    def verdict(self, switch: Switch, candidate: ThemeCandidate) -> bool | None:
        """Whether the switch is a theme. None if that is only a guess."""
        names, root, is_named, is_data = candidate.properties, self._root, switch.is_named_as_theme, switch.is_data
        if candidate.is_certain or (candidate.has_box and not is_named):
            return candidate.is_certain
        redefines, has_siblings = _are_mostly_in(names, root), _are_mostly_in(names, self._shared)
        if self._is_compound_variant(switch, redefines):
            return False
        if has_siblings and len(names) >= max(len(root), _MANY):
            return True
        is_part = self._is_part_of_component(switch, names)
        if redefines:
            return 4 * len(names) >= len(root) or (not is_part and (is_named or is_data or len(names) > 2))
        if is_part or (_are_mostly_in(names, self._owned) and not (is_named and (is_data or not root))):
            return False
        if not root or (is_named and (is_data or switch.mode in ("dark", "light"))) or (has_siblings and is_data):
            return True
        return None if is_named or (has_siblings and len(names) > 1) else False

    def _is_compound_variant(self, switch: Switch, redefines: bool) -> bool:
        """Such as .btn.is-dark: several conditions, of which one picks out a component."""
        is_variant = bool(self._root) and not redefines and any(name for name, _, _ in switch.conditions)
        return len(switch.conditions) > 1 and (is_variant or not self._boxes.isdisjoint(switch.conditions))

    def _is_part_of_component(self, switch: Switch, names: set[str]) -> bool:
        """.btn-dark sets --btn-bg, and .sidebar-dark is a variant of .sidebar whatever it sets."""
        first = switch.source.split("-")[0]
        is_common_prefix = 2 * self._root_words[first] > len(self._root)  # which says nothing
        if not self._root or switch.is_data or _THEME_WORD.fullmatch(first) or is_common_prefix:
            return False
        stems = ((switch.source[: dash.start()], "", "") for dash in re.finditer("-", switch.source))
        prefixed = {name for name in names if first in name.split("-")}
        return not self._boxes.isdisjoint(stems) or _are_mostly_in(names, prefixed)


def _are_mostly_in(names: set[str], others: set[str]) -> bool:
    return 2 * len(names & others) >= len(names)
