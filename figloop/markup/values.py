"""The small values that properties are made of: words, numbers, colours and references."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from figloop.core.arguments import parse_json
from figloop.css.colors import parse_color
from figloop.css.syntax import BadValue, choose, shown, word_for
from figloop.design.model import Color, Design

Values = dict[str, Any]  # by Plugin API field

PLAIN_NAME = r"[\w/.#:-]+"
_VARIABLE = re.compile(r"\$(?:\{([^{}]+)\}|([^{}()]+))(?:\((.*)\))?", re.DOTALL)


def flag(word: str) -> bool:
    return bool(choose(word, {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}))


def words_for(constants: str) -> dict[str, str]:
    return {word_for(constant): constant for constant in constants.split()}


def color(word: str) -> Values:
    return parse_color(word)._asdict()


def bindable(word: str, parse: Callable[[str], Any]) -> Any:
    """A value, or `$variable` with perhaps the value that it had in brackets."""
    if not word.startswith("$"):
        return parse(word)
    found = _VARIABLE.fullmatch(word)
    if not found:
        raise BadValue(f"{shown(word)} is not a variable such as $space/400 or ${{Space/Extra large}}")
    reference = {"variable": found[1] or found[2].strip()}
    return reference if found[3] is None else {**reference, "value": parse(found[3])}


def bindable_text(text: str) -> Any:
    """Free text is a variable only as ${name}, since "$5" is a price. A further $ in front makes that text too."""
    if text.startswith("${") and _VARIABLE.fullmatch(text):
        return bindable(text, str)
    return text[1:] if re.match(r"\$\$+\{", text) else text


def json_value(text: str) -> Any:
    try:
        return parse_json(text)
    except (ValueError, RecursionError) as error:
        raise BadValue(f"{shown(text)} is not JSON ({error})") from None


def json_objects(text: str, member: str) -> list[Values]:
    """One or several objects as the Plugin API spells them. Figma checks the rest."""
    value = json_value(text)
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, dict) and member in item for item in items):
        raise BadValue(f'each object needs "{member}"')
    return items


def variable_reference(name: str) -> str:
    """`name` may be name#id. Figma allows no braces in one."""
    return "$" + name if re.fullmatch(PLAIN_NAME, name) else "${" + re.sub("[{}]", "", name) + "}"


class Names:
    """Spells the references of one design."""

    def __init__(self, design: Design, raw: bool = False, hidden_paints: bool = False) -> None:
        self.design = design
        self.raw = raw  # values only, with no variables or styles
        self.hidden_paints = hidden_paints
        owners = {(component.family, component.set_id or key) for key, component in design.components.items()}
        self._families = Counter(family for family, _ in owners)
        self._variables = {
            key: variable_reference(f"{known.name}#{key}" if known.has_namesake else known.name)
            for key, known in design.variables.items()
            if not raw
        }

    def bound(self, variable: str | None, value: str) -> str:
        name = self._variables.get(variable) if variable else None
        return f"{name}({value})" if name else value

    def bound_text(self, variable: str | None, text: str) -> str:
        name = self._variables.get(variable) if variable else None
        if name:
            return f"${{{name.strip('${}')}}}({text})"
        return "$" + text if re.match(r"\$+\{", text) else text

    def color(self, variable: str | None, value: Color) -> str:
        return self.bound(variable, value.hex)

    def style(self, key: str | None) -> str | None:
        style = self.design.styles.get(key) if key and not self.raw else None
        if style is None:
            return None
        is_unclear = style.has_namesake or style.name in ("", "none")
        return f"{style.name}#{style.key or style.id}" if is_unclear else style.name

    def component(self, key: str, exact: bool) -> str:
        """Only the id tells it from a namesake on a page that was not read."""
        component = self.design.components.get(key)
        if component is None:
            return key
        return f"{component.family}#{key}" if exact or self._families[component.family] > 1 else component.family
