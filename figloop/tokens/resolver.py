"""What the references in a token's value point at: another token of the file, or a variable that Figma has."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, NamedTuple

from figloop.css.names import css_names
from figloop.css.syntax import STRING, BadValue, Unsupported, unescaped
from figloop.design.model import Color, Variable
from figloop.design.variables import DesignSystem
from figloop.tokens import literals
from figloop.tokens.incoming import DEFAULT, MAX_DEPTH, Finder, Token, TokenFile, fold_name
from figloop.tokens.units import css_unit

_MAX_FORMULA = 4000  # characters; references can double a text at each step
CSS_WIDE_KEYWORDS = ("initial", "inherit", "unset", "revert", "revert-layer")  # on the root, each leaves no value
_IN_BRACES = re.compile(r"\{([^{}]+)\}")
_BRACKET = re.compile(rf"{STRING}|\\.|var\(|[()]", re.DOTALL | re.IGNORECASE)
_INSIDE_VAR = re.compile(r"\s*(--(?:[^\s,()\\]|\\.)+)\s*(?:,(.*))?", re.DOTALL)


class Reference(NamedTuple):
    start: int
    end: int
    spelling: str
    fallback: str | None = None


class NoTarget(BadValue):
    pass


def _in_css(text: str) -> list[Reference]:
    """The var() references, except those inside the fallback of another."""
    found, depth, start = [], 0, 0
    for mark in _BRACKET.finditer(text):
        if mark[0].lower() == "var(" and not depth:
            depth, start = 1, mark.start()
        elif depth and mark[0].lower() in ("var(", "(", ")"):
            depth += -1 if mark[0] == ")" else 1
            inside = None if depth else _INSIDE_VAR.fullmatch(text, start + len("var("), mark.start())
            if inside:
                found.append(Reference(start, mark.end(), unescaped(inside[1]), inside[2] and inside[2].strip()))
    return found


class Resolver:
    def __init__(self, file: TokenFile, system: DesignSystem) -> None:
        self.file = file
        self.system = system
        self._in_file = Finder((name, token) for token in file.tokens for name in (token.label, token.in_set) if name)
        self.variables_used: set[str] = set()
        self._validity: dict[tuple[Token, str], bool] = {}
        self._followed: dict[tuple[Token, str], Any] = {}

    @cached_property
    def _in_figma(self) -> Finder[Variable]:
        variables = self.system.variables
        if self.file.is_css:
            return Finder((name, variables[key]) for key, name in css_names(self.system).items())
        paths = [(variable.name.replace("/", "."), variable) for variable in variables.values()]
        return Finder([*paths, *((f"{variable.collection.name}.{path}", variable) for path, variable in paths)])

    def references(self, value: Any) -> list[Reference]:
        if not isinstance(value, str):
            return []
        if self.file.is_css:
            return _in_css(value)
        return [Reference(*found.span(), found[1]) for found in _IN_BRACES.finditer(value)]

    def alias(self, value: Any) -> Reference | None:
        """The reference, if the value is one reference and nothing else."""
        found = self.references(value)
        return found[0] if found and found[0].end - found[0].start == len(value.strip()) else None

    def target(self, spelling: str, user: Token) -> Token | Variable:
        is_elsewhere = spelling not in self._in_file.exact and spelling in self._in_figma.exact
        tokens = [] if is_elsewhere else self._in_file.find(spelling)
        if len(tokens) > 1 and tokens[0].in_set and len({token.label for token in tokens}) == 1:
            # Where several sets have the token, the one in the user's collection is meant, or else the last.
            return next((token for token in tokens if token.group is user.group and token is not user), tokens[-1])
        found: list[Token] | list[Variable] = tokens or self._in_figma.find(spelling)
        if len(found) == 1:
            self.variables_used.update(item.id for item in found if isinstance(item, Variable))
            return found[0]
        if not found and spelling.endswith(".value") and self.has(spelling.removesuffix(".value")):
            return self.target(spelling.removesuffix(".value"), user)  # as Style Dictionary 3 spells it
        shown = f"var({spelling[:200]})" if self.file.is_css else f"{{{spelling[:200]}}}"
        if not found:
            raise NoTarget(f"the alias {shown} has no target")
        names = [item.label if isinstance(item, Token) else f"{item.collection.name}.{item.name}" for item in found[:3]]
        raise BadValue(f"the alias {shown} could mean {' or '.join(names)}")

    def has(self, spelling: str) -> bool:
        return bool(self._in_file.find(spelling) or self._in_figma.find(spelling))

    def without_fallback(self, value: Any, mode: str) -> Any:
        """A lone var() gives way to its fallback where a browser would use that."""
        for _ in range(MAX_DEPTH):
            alias = self.alias(value)
            if not alias or alias.fallback is None or self._is_valid(alias.spelling, mode):
                break
            value = alias.fallback
        return value

    def _is_valid(self, spelling: str, mode: str, depth: int = 0) -> bool:
        """Whether a custom property has a value: it is set in this mode, and so is all that it needs."""
        if spelling not in self._in_file.exact:
            return spelling in self._in_figma.exact
        token = self._in_file.exact[spelling][0]
        if (token, mode) not in self._validity:
            self._validity[token, mode] = False  # for a cycle that leads back here
            text = token.written_for(mode) if token.written else "initial"
            # A theme of another collection says nothing about this token.
            first = self.first_in_mode.get(mode)
            is_own_theme = not first or first.collection_hint == token.collection_hint
            if mode not in token.written and DEFAULT not in token.written and is_own_theme:
                self._validity[token, mode] = spelling in self._in_figma.exact
            else:
                self._validity[token, mode] = text.lower() not in CSS_WIDE_KEYWORDS and self._resolves(
                    text, token, mode, depth
                )
        return self._validity[token, mode]

    def _resolves(self, text: str, user: Token, mode: str, depth: int) -> bool:
        return depth <= MAX_DEPTH and all(
            self._is_valid(item.spelling, mode, depth + 1)
            or (
                item.fallback is not None
                and item.spelling != user.label
                and self._resolves(item.fallback, user, mode, depth + 1)
            )
            for item in self.references(text)
        )

    @cached_property
    def first_in_mode(self) -> dict[str, Token]:
        """The first token that has each mode. Its collection is taken for the mode's."""
        first: dict[str, Token] = {}
        for token in self.file.tokens:
            first.update({mode: token for mode in token.written if mode and mode not in first})
        return first

    def plain(self, value: Any, user: Token, mode: str = DEFAULT, depth: int = 0) -> Any:
        """The value with each reference replaced by what it stands for."""
        references = self.references(value)
        if not references:
            return value
        if depth > MAX_DEPTH:
            raise BadValue(f"its aliases form a cycle, or a chain of over {MAX_DEPTH}")
        if self.alias(value):
            return self._referred(references[0], user, mode, depth + 1)
        text, end = "", 0
        for reference in references:
            text += value[end : reference.start] + self.as_text(self._referred(reference, user, mode, depth + 1))
            end = reference.end
            if len(text) > _MAX_FORMULA:
                raise Unsupported(f"it comes to over {_MAX_FORMULA} characters")
        return text + value[end:]

    def as_text(self, value: Any) -> str:
        """The value as it is spelt inside a longer one."""
        if isinstance(value, str):
            if self.file.is_css or not re.search(r"[\w%)]\s*[-+*/^]", value):
                return value
            try:
                size, unit = literals.measure(value)  # as if in brackets
            except BadValue:
                return value
            return f"{size}".removesuffix(".0") + unit
        plain = value if isinstance(value, Color) else literals.guessed(value)
        if isinstance(plain, Color):
            return plain.hex
        return f"{plain}{literals.unit_of(value)}" if isinstance(value, dict) else f"{plain}".removesuffix(".0")

    def _referred(self, reference: Reference, user: Token, mode: str, depth: int) -> Any:
        if reference.fallback is not None and not self._is_valid(reference.spelling, mode):
            return self.plain(reference.fallback, user, mode, depth)
        target = self.target(reference.spelling, user)
        if isinstance(target, Variable):
            collection = target.collection
            namesakes = (key for key, name in collection.modes.items() if fold_name(name) == fold_name(mode))
            value = self.system.resolve(target, {collection.id: next(namesakes, collection.default_mode)})
            if self.file.is_css and target.type == "FLOAT":
                return self.as_text(value) + css_unit(self.system, target)
            return self.as_text(value) if isinstance(value, Color) or self.file.is_css else value
        if not target.written:
            raise BadValue(f"its target {target.label} is left out")
        if (target, mode) not in self._followed:
            try:
                self._followed[target, mode] = self.plain(target.written_for(mode), target, mode, depth)
            except BadValue as error:
                self._followed[target, mode] = error
        followed = self._followed[target, mode]
        if isinstance(followed, BadValue):
            raise type(followed)(str(followed))
        return followed


class TokenInMode(NamedTuple):
    """Reads the values of one token in one mode, and notes on the token what Figma cannot keep of them."""

    resolver: Resolver
    token: Token
    mode: str = DEFAULT

    def plain(self, value: Any) -> Any:
        return self.resolver.plain(value, self.token, self.mode)

    def note(self, text: str) -> None:
        self.token.notes[text] = None

    def computed(self, value: Any) -> Any:
        if self.resolver.references(value):
            self.note("Worked out once, so they do not follow the tokens that they refer to")
        return self.plain(value)

    def font_family(self, value: Any) -> str:
        if "," in (",".join(map(str, value)) if isinstance(value, list) else str(value)):
            self.note("Figma has no fallback fonts, so these hold one family of their stack")
        return literals.font_family(value)

    def color(self, value: Any, clamps: bool = False) -> Color:
        color = literals.color(value, clamps)
        if literals.is_clipped(value, color):
            self.note("Colours at or beyond the edge of sRGB were clipped to it")
        return color

    def amount(self, value: Any) -> float:
        """The number in px or ms, with a note where Figma will not understand it as the file does."""
        size, (_, unit) = literals.amount(value), literals.measure(value)
        words = f"{self.token.name} {self.token.kind}".lower()
        if unit == "em" and re.search("tracking|letter.?spacing|leading|line.?height", words):
            raise Unsupported("it depends on the size of the text, and Figma binds such a variable as px")
        if unit == "em":
            self.note("An em was taken as 16 px")
        elif unit == "%" and not self.token.is_fraction:
            self.note("Percentages became bare numbers, which Figma binds as px except to opacity")
        is_share = self.token.is_fraction and not unit and (self.token.is_ours or 0 <= size <= 1)
        return round(size * 100, 6) if is_share else size
