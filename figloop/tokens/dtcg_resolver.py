"""Reads a DTCG resolver. Each modifier becomes a collection, with a mode for each of its contexts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from figloop.css.syntax import BadValue
from figloop.design.variables import Json
from figloop.tokens.dtcg_json import TokenJson, member
from figloop.tokens.dtcg_read import finish_reading, read_dtcg
from figloop.tokens.incoming import MAX_DEPTH, MAX_MODES, DeclaredCollection, TokenFile, bad_file, clean_name
from figloop.tokens.literals import quoted
from figloop.tokens.token_sets import MAX_SETS, merged_modes


def read_resolver(root: Json, load: Callable[[str], Any]) -> TokenFile:
    """`load` gives the JSON of a file that the resolver names."""
    resolver = _Resolver(root, load)
    base = resolver.tokens()
    variants = {
        name: {mode: resolver.tokens(name, mode) if at else base for at, mode in enumerate(contexts)}
        for name, contexts in resolver.modifiers.items()
    }
    # A token belongs to the last modifier that changes it, or else to one that sets it.
    owners = {
        token.label: name
        for name, contexts in resolver.modifiers.items()
        for part in contexts.values()
        for token in read_dtcg(part).tokens
    }
    usual = {token.label: token for token in base.tokens}
    changers: dict[str, dict[str, None]] = {}
    for name, modes in variants.items():
        for token in (token for part in modes.values() for token in part.tokens):
            if token.label not in usual or token.written != usual[token.label].written:
                changers.setdefault(token.label, {})[name] = None
                owners[token.label] = name
    file = TokenFile([token for token in base.tokens if token.label not in owners], list(base.groups))
    for name, modes in variants.items():
        group = DeclaredCollection(name, dict.fromkeys(modes, ""))
        sets = {
            mode: TokenFile([t for t in part.tokens if owners.get(t.label) == name]) for mode, part in modes.items()
        }
        tokens = merged_modes(group, {mode: [mode] for mode in modes}, sets)
        for token in tokens:
            if len(changers.get(token.label, ())) > 1:
                token.notes["Several modifiers change these, and they follow only the last"] = None
        file.tokens += tokens
        file.groups += [group] if tokens else []
    return finish_reading(file)


class _Resolver:
    def __init__(self, root: Json, load: Callable[[str], Any]) -> None:
        self.document, self.load = TokenJson(root), load
        self.sources_read = 0
        self.order: list[Json | str] = []  # a set's tokens, or a modifier's name
        self.modifiers: dict[str, dict[str, Json]] = {}  # the tokens of each context, the default first
        for given in member(root, "resolutionOrder", list) or ():
            item = self._followed(given)
            contexts = member(item, "contexts", dict)
            if not contexts:
                self.order.append(self._joined([item]))
                continue
            name = clean_name(member(item, "name", str) or str(given.get("$ref", "Theme")).rpartition("/")[2])
            default = member(item, "default", str) or next(iter(contexts))
            if default not in contexts:
                raise bad_file(f"The modifier {quoted(name)} has no context {quoted(default)}, its default.")
            self.modifiers[name] = {mode: self._joined(contexts[mode]) for mode in dict.fromkeys([default, *contexts])}
            self.order.append(name)
            if sum(map(len, self.modifiers.values())) > MAX_MODES:
                raise bad_file(f"The resolver has over {MAX_MODES} contexts.")

    def tokens(self, modifier: str = "", context: str = "") -> TokenFile:
        """The tokens that apply in this context of one modifier, with every other modifier at its default."""
        whole: Json = {}
        for item in self.order:
            contexts = self.modifiers[item] if isinstance(item, str) else {"": item}
            whole = TokenJson(whole).merged(whole, contexts[context if item == modifier else next(iter(contexts))])
        return read_dtcg(whole)

    def _followed(self, given: Any) -> Json:
        pointer = member(given, "$ref", str)
        found = given
        if pointer is not None:
            path, _, inside = pointer.partition("#")
            try:
                found = (TokenJson(self.load(path)) if path else self.document).pointed_at(inside)
            except BadValue:
                raise bad_file(f"{quoted(pointer)} in the resolver points at nothing.") from None
        if not isinstance(found, dict):
            raise bad_file(f"{quoted(given)} in the resolver is no set, modifier or group of tokens.")
        return found if pointer is None else {**found, **{key: given[key] for key in given if key != "$ref"}}

    def _joined(self, sources: Any, depth: int = 0) -> Json:
        whole: Json = {}
        for source in sources if isinstance(sources, list) else [sources]:
            self.sources_read += 1
            if depth > MAX_DEPTH or self.sources_read > MAX_SETS:
                raise bad_file(f"The resolver's sets refer to themselves, or to over {MAX_SETS} sources.")
            part = self._followed(source)
            inner = member(part, "sources", list)
            whole = TokenJson(whole).merged(whole, part if inner is None else self._joined(inner, depth + 1))
        return whole
