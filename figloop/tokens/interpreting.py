"""Turns what a file has written for each token into Figma's values, or into a style's attributes."""

from __future__ import annotations

import contextlib
from typing import Any

from figloop.css.syntax import BadValue
from figloop.tokens import literals
from figloop.tokens.composites import Composite, style_kind
from figloop.tokens.css_values import css_value
from figloop.tokens.dtcg_values import TYPE_OF_KIND, dtcg_value
from figloop.tokens.incoming import (
    DEFAULT,
    MAX_DEPTH,
    MAX_MODES,
    STYLE_OF_KIND,
    STYLE_TYPES,
    Problem,
    Ref,
    Token,
    problem_of,
)
from figloop.tokens.resolver import Resolver, TokenInMode
from figloop.tokens.units import KEYWORD, REM, unit_in_name

_UNIT_OF_KIND = {"duration": "ms", "fontWeight": "", "fontWeights": "", "number": "", "lineHeights": None}


def interpret(resolver: Resolver) -> None:
    tokens = [token for token in resolver.file.tokens if token.written and not (token.problem or token.attributes)]
    # Figma's exports have their scopes, and their numbers are Figma's.
    foreign = {token for token in tokens if token.scopes is None}
    for token in foreign:
        is_number = token.kind in ("", "number", "other")
        token.is_fraction = token.kind == "opacity" or (is_number and unit_in_name(token.name) == "%")
    has_lengths = any(token.kind == "dimension" for token in tokens)
    for token in tokens:
        kind = token.kind if token.type in STYLE_TYPES else style_kind(TokenInMode(resolver, token))
        if token.type in STYLE_TYPES or kind:
            _as_style(token, kind, resolver)
            continue
        token.values = {mode: _value(token, mode, resolver) for mode in token.written}
        _derive(token, resolver)
        if token in foreign:
            with contextlib.suppress(BadValue):
                token.unit = _unit(token, resolver, has_lengths)
    for token in tokens:
        if token in foreign and token.type not in STYLE_TYPES:
            _inline_wrong_aliases(token, resolver)


def _derive(token: Token, resolver: Resolver) -> None:
    """Works a formula or a fallback out in the modes that only its operands have, and joins their collection."""
    default, references = token.values.get(DEFAULT), resolver.references(token.written.get(DEFAULT))
    if not references or isinstance(default, Problem) or (isinstance(default, Ref) and references[0].fallback is None):
        return
    modes = token.group.modes if token.group else list(resolver.first_in_mode)[:MAX_MODES]
    token.derived = {mode: _value(token, mode, resolver) for mode in modes if mode not in token.written}
    changed = [mode for mode, value in token.derived.items() if value != default]
    if changed and not token.group and not token.collection_hint and len(token.written) == 1:
        other = resolver.first_in_mode[changed[0]]
        token.group, token.collection_hint = other.group, other.collection_hint


def _unit(token: Token, resolver: Resolver, has_lengths: bool) -> str | None:
    """The unit to keep with the variable. `has_lengths` if the file has the type "dimension" for its lengths."""
    is_css, values = resolver.file.is_css, token.values
    given = [resolver.plain(value, token, mode) for mode, value in token.written.items()]
    if is_css and all(isinstance(value, str) and value in given for value in values.values()):
        return KEYWORD
    numbers = [value for value in given if not isinstance(value, bool)]
    sizes, unit = list(map(literals.amount, numbers)), next(filter(None, map(literals.unit_of, numbers)), "")
    own = [value for value, mode in zip(given, token.written) if not isinstance(values[mode], Ref)]
    if not (is_css or unit or own):
        return "%" if token.is_fraction and sizes[0] <= 100 else None
    if unit == "px" and {name for size, name in map(literals.measure, own) if size} == {REM}:
        return REM
    return unit or _unit_of_bare_numbers(token, sizes, resolver, has_lengths)


def _unit_of_bare_numbers(token: Token, sizes: list[float], resolver: Resolver, has_lengths: bool) -> str | None:
    is_css = resolver.file.is_css
    if all(0 <= size <= 100 for size in sizes) and (token.is_fraction or _leads_to_fraction(token, resolver)):
        return "%"
    # A zero needs no unit, and some files type their lengths as numbers.
    is_length = unit_in_name(token.name) == "px" or "spac" in token.name.lower()
    if is_length and not (any(sizes) and (is_css or has_lengths)):
        return None
    return "" if is_css else _UNIT_OF_KIND.get(token.kind, "px" if token.kind in TYPE_OF_KIND else None)


def _leads_to_fraction(token: Token, resolver: Resolver) -> bool:
    for _ in range(MAX_DEPTH):
        alias = resolver.alias(token.written_for(DEFAULT))
        target = resolver.target(alias.spelling, token) if alias and resolver.has(alias.spelling) else None
        if not isinstance(target, Token) or not target.written:
            break
        if target.is_fraction:
            return True
        token = target
    return False


def _inline_wrong_aliases(token: Token, resolver: Resolver) -> None:
    """Gives a plain value where an alias would be wrong: an opacity of a bare 0.4, or a target that is left out."""
    for values in (token.values, token.derived):
        for mode, value in values.items():
            if not isinstance(value, Ref):
                continue
            with contextlib.suppress(BadValue):
                target, reading = resolver.target(value.target, token), TokenInMode(resolver, token, mode)
                if not isinstance(target, Token):
                    continue
                is_left_out = any(isinstance(item, Problem) and not item.is_fault for item in target.values.values())
                if token.is_fraction and target.unit != "%" and target.scopes is None:
                    plain = reading.plain(token.written_for(mode))
                    if reading.amount(plain) != literals.amount(plain):
                        values[mode] = reading.amount(reading.computed(token.written_for(mode)))
                elif is_left_out and resolver.file.is_css:
                    values[mode] = css_value(reading.computed(token.written_for(mode)), reading)


def _value(token: Token, mode: str, resolver: Resolver) -> Any:
    read = css_value if resolver.file.is_css else dtcg_value
    try:
        return read(token.written_for(mode), TokenInMode(resolver, token, mode))
    except BadValue as error:
        return problem_of(error)


def _as_style(token: Token, kind: str, resolver: Resolver) -> None:
    token.type = token.type if token.type in STYLE_TYPES else STYLE_OF_KIND[kind]
    token.group = None
    reading, value = TokenInMode(resolver, token), token.written_for(DEFAULT)
    if any(other != value for other in token.written.values()):
        reading.note("A style has no modes, so these got the value of the first")
    try:
        token.attributes = Composite(reading).attributes(kind, value)
    except BadValue as error:
        token.problem = problem_of(error)
