"""Tokens as a file gives them, whatever its format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from figloop.core.errors import ToolError
from figloop.css.syntax import BadValue, Unsupported

MAX_BYTES = 40_000_000
MAX_DEPTH = 40
MAX_NAME = 1000
MAX_MODES = 100
DEFAULT = ""  # the key of a token's value in its default mode
STYLE_TYPES = ("PAINT", "TEXT", "EFFECT", "GRID")
STYLE_OF_KIND = {"typography": "TEXT", "shadow": "EFFECT", "boxShadow": "EFFECT", "gradient": "PAINT"}

Item = TypeVar("Item")


class Ref(NamedTuple):
    """An alias, as the file spells its target."""

    target: str


class Problem(NamedTuple):
    """Why a token is left out. A fault stops the import; a value that Figma cannot hold is only listed."""

    reason: str
    is_fault: bool = True


def problem_of(error: BadValue) -> Problem:
    return Problem(str(error), not isinstance(error, Unsupported))


@dataclass(eq=False)
class DeclaredCollection:
    """A collection that the file declares."""

    name: str
    modes: dict[str, str]  # name to id, if the file has one; the default first
    key: str = ""
    hidden: bool | None = None
    is_library: bool = False


@dataclass(eq=False)
class Token:
    """Details that are None are left as they are in Figma."""

    label: str  # how the file's aliases spell the token
    name: str
    written: dict[str, Any] = field(default_factory=dict)  # by mode name, the value as the file has it
    values: dict[str, Any] = field(default_factory=dict)  # by mode name: a Value, a Ref or a Problem
    derived: dict[str, Any] = field(default_factory=dict)  # a formula's values in modes that only its operands have
    kind: str = ""  # the file's word for the token's type
    unit: str | None = None  # as in units.py; None if the file does not tell
    is_fraction: bool = False  # its numbers run from 0 to 1, where Figma's run to 100
    is_ours: bool = False  # figloop exported the token
    in_set: str = ""  # its label after the name of its collection, in a file of several sets
    figma_aliases: dict[str, str] = field(default_factory=dict)  # by mode; Figma exports these beside plain values
    type: str = ""  # Figma's type of variable or style; empty if the values must tell
    group: DeclaredCollection | None = None
    collection_hint: str = ""  # a name for its collection, should it need a new one
    key: str = ""
    description: str | None = None
    scopes: list[str] | None = None
    code_syntax: dict[str, str] | None = None
    hidden: bool | None = None
    attributes: dict[str, str] = field(default_factory=dict)  # of a style: its markup
    notes: dict[str, None] = field(default_factory=dict)  # where Figma's form says less than the file's
    problem: Problem | None = None

    def written_for(self, mode: str) -> Any:
        return self.written[
            mode if mode in self.written else DEFAULT if DEFAULT in self.written else next(iter(self.written))
        ]


@dataclass
class TokenFile:
    tokens: list[Token] = field(default_factory=list)
    groups: list[DeclaredCollection] = field(default_factory=list)
    default_mode: str = ""
    is_css: bool = False
    root_modes: set[str] = field(default_factory=set)  # of CSS: those that share a rule with the root


def bad_file(message: str, hint: str = "Correct the file and import it again.") -> ToolError:
    return ToolError("BAD_TOKENS", message, hint)


def nfc(text: str) -> str:
    """The text in Unicode's composed form, since editors differ in how they store accents."""
    return unicodedata.normalize("NFC", text)


def clean_name(name: str) -> str:
    return " ".join(nfc(name).split())


def fold_name(name: str) -> str:
    """The name without case or separators; but 1.5 is not 15, nor -4 the same as 4."""
    marked = re.sub(r"(?<=\d)[\s./_-]+(?=\d)", lambda gap: "\0" + "\1" * gap[0][1:].endswith("-"), nfc(name))
    return re.sub(r"[\s./_-]+", "", re.sub(r"(?<=[./-])-(?=\d)", "\1", marked)).casefold()


class Finder(Generic[Item]):
    """Finds items by their exact spelling, or else loosely."""

    def __init__(self, spellings: Iterable[tuple[str, Item]]) -> None:
        self.exact: dict[str, list[Item]] = {}
        self._loose: dict[str, dict[int, Item]] = {}
        for spelling, item in spellings:
            self.exact.setdefault(nfc(spelling), []).append(item)

    def find(self, spelling: str) -> list[Item]:
        found = self.exact.get(nfc(spelling))
        if found:
            return found
        if not self._loose:
            for known, items in self.exact.items():
                self._loose.setdefault(fold_name(known), {}).update((id(item), item) for item in items)
        return list(self._loose.get(fold_name(spelling), {}).values())
