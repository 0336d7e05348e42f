"""The names of CSS custom properties, which token files and generated code must agree on."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from figloop.design.model import Variable
from figloop.design.variables import DesignSystem

_CODE_SYNTAX = re.compile(r"\s*(?:var\(\s*(--[\w-]+)\s*(?:,.*)?\)|(--[\w-]+)|\$?([^\W\d][\w.-]*))\s*;?\s*")


def slug(name: str) -> str:
    """`Color/Brand Blue` and `color/brandBlue` give `color-brand-blue`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", unicodedata.normalize("NFC", name)).lower()
    return re.sub(r"\W+", "-", words).strip("-") or "unnamed"


def css_name(name: str, web_syntax: str = "") -> str:
    """One variable's custom property, with the `--`. Unlike `css_names`, this does not keep names apart."""
    own = "--" + slug(re.sub(r"(?<![^/\s])-(?=\d)", "minus-", name))
    # Tailwind multiplies --spacing for every padding, gap and size of a project.
    return _from_code_syntax(web_syntax) or ("--spacing-base" if own == "--spacing" else own)


def css_names(system: DesignSystem) -> dict[str, str]:
    """By variable id, a unique custom property, with the `--`.

    Code syntax is honoured first. Names that would collide get their collection in front, and then a number.
    """
    by_name: dict[str, list[Variable]] = {}
    for variable in system.variables.values():
        by_name.setdefault(css_name(variable.name, variable.code_syntax.get("WEB", "")), []).append(variable)
    names = {}
    taken = UniqueNames(by_name)
    for name, namesakes in by_name.items():
        explicit = [variable for variable in namesakes if _from_code_syntax(variable.code_syntax.get("WEB", ""))]
        is_one_collection = len({variable.collection.id for variable in namesakes}) == 1
        keeper = explicit[0] if explicit else namesakes[0] if is_one_collection else None
        for variable in namesakes:
            prefixed = name if is_one_collection else f"--{slug(variable.collection.name)}-{name[2:]}"
            names[variable.id] = name if variable is keeper else taken.claim(prefixed)
    return names


class UniqueNames:
    """Hands out each name once, numbering the repeats."""

    def __init__(self, taken: Iterable[str] = (), separator: str = "-") -> None:
        self._last_number = dict.fromkeys(taken, 1)
        self._separator = separator

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._last_number:
            self._last_number[wanted] += 1
            name = f"{wanted}{self._separator}{self._last_number[wanted]}"
        self._last_number[name] = 1
        return name


def _from_code_syntax(syntax: str) -> str:
    match = _CODE_SYNTAX.fullmatch(syntax)
    return (match[1] or match[2] or "--" + match[3].replace(".", "-")) if match else ""
