"""Reads a file in the format of the Design Tokens Community Group, of version 2025.10 or older."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any, NamedTuple

from figloop.markup.values import BadValue
from figloop.tokens import literals
from figloop.tokens.dtcg_names import EXTENSION, PIECES, ROOT, checksum, unescape_name, unescape_text
from figloop.tokens.dtcg_styles import ALIAS, STYLE_OF_KIND, Composites
from figloop.tokens.incoming import (
    DEFAULT,
    MAX_DEPTH,
    MAX_NAME,
    STYLE_TYPES,
    Finder,
    Group,
    Problem,
    Ref,
    Token,
    TokenFile,
    bad_file,
    composed,
    tidy,
)
from figloop.tokens.model import Json

_TYPE_OF_KIND = {"color": "COLOR", "dimension": "FLOAT", "number": "FLOAT", "duration": "FLOAT", "boolean": "BOOLEAN"}
_WITHOUT_COUNTERPART = {"border", "transition", "strokeStyle", "cubicBezier"}


class _Scope(NamedTuple):
    """What a group hands down."""

    path: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    kind: str = ""
    group: Group | None = None
    style_type: str = ""
    is_ours: bool = False


def read_dtcg(data: bytes) -> TokenFile:
    try:
        document = json.loads(data, object_pairs_hook=_object)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise bad_file(f"The token file is not JSON: {error}.") from None
    if not isinstance(document, dict):
        raise bad_file("A DTCG file is one JSON object of groups and tokens, and this is not.")
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        members = (member for item in level for member in (item.values() if isinstance(item, dict) else item))
        level = [member for member in members if isinstance(member, (dict, list))]
    if level:
        raise _too_deep()
    return _Reader(document).read()


def _too_deep() -> Exception:
    return bad_file(f"The token file nests more than {MAX_DEPTH} levels deep.")


def _object(pairs: list[tuple[str, Any]]) -> Json | str:
    members = dict(pairs)
    if len(pairs) == 1 and isinstance(members.get(PIECES), list):
        return "".join(map(str, members[PIECES]))
    if len(members) < len(pairs):
        twice = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise bad_file(f"{literals.quoted(twice)} appears twice in one object of the token file.")
    return members


def _member(data: Any, name: str, expected: type) -> Any:
    """None if it is absent or of another type."""
    value = data.get(name) if isinstance(data, dict) else None
    return value if isinstance(value, expected) else None


def _any_extension(node: Json, name: str, expected: type) -> Any:
    """Tools keep modes directly under $extensions, or under their own name there."""
    extensions = _member(node, "$extensions", dict) or {}
    found = (_member(holder, name, expected) for holder in (extensions, *extensions.values()))
    return next((value for value in found if value is not None), None)


def _our_extension(node: Json) -> Json:
    return _member(node.get("$extensions"), EXTENSION, dict) or {}


def _value_key(node: Json) -> str:
    """Files from before the standard have no "$"."""
    if "$value" in node or "$ref" in node:
        return "$value" if "$value" in node else "$ref"
    is_old = "value" in node and (not isinstance(node["value"], dict) or isinstance(node.get("type"), str))
    return "value" if is_old else ""


def _raw_value(node: Json) -> Any:
    key = _value_key(node)
    return {"$ref": node[key]} if key == "$ref" else node[key]


class _Reader:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.file = TokenFile(default_mode=tidy(_any_extension(document, "com.figma.modeName", str) or ""))
        self.found: list[tuple[_Scope, Json]] = []
        self._walk(document, _Scope())
        self.nodes = Finder((".".join(scope.path), (scope, node)) for scope, node in self.found)

    def read(self) -> TokenFile:
        self.file.tokens += [self._token(scope, node) for scope, node in self.found]
        return self.file

    def _walk(self, node: Json, scope: _Scope) -> None:
        ours, key = _our_extension(node), _value_key(node)
        kind = _member(node, "type" if key == "value" else "$type", str) or scope.kind
        scope = scope._replace(kind=kind, is_ours=scope.is_ours or bool(ours))
        if key and scope.path:
            self.found.append((scope, node))
        elif ours.get("styles") in STYLE_TYPES:
            scope = scope._replace(names=(), style_type=ours["styles"])
            self.file.tokens += [self._untyped(scope, item) for item in _member(ours, "untyped", list) or ()]
        elif len(scope.path) == 1 and _any_extension(node, "modes", list):
            scope = scope._replace(names=(), group=self._group(node, scope))
        if "$extends" in node:
            self._refuse(scope.path, "$extends is not supported; write out the group's tokens")
        for name, child in node.items():
            if len(name) > MAX_NAME:
                raise bad_file(f"The name {literals.quoted(name)} is over {MAX_NAME} characters long.")
            if name.startswith("$") and name != ROOT and not (isinstance(child, dict) and "$value" in child):
                continue
            if isinstance(child, dict) and not (key == "value" and not _value_key(child)) and name != key:
                step = unescape_name(name) if scope.is_ours else tidy(name)
                names = scope.names if name == ROOT else (*scope.names, step)
                self._walk(child, scope._replace(path=(*scope.path, name), names=names))
            elif not key and name not in ("type", "description"):
                self._refuse((*scope.path, name), "it is neither a group nor a token with $value")

    def _refuse(self, path: tuple[str, ...], reason: str) -> None:
        self.file.tokens.append(Token(".".join(path), "/".join(path), problem=Problem(reason)))

    def _group(self, node: Json, scope: _Scope) -> Group:
        ours = _our_extension(node)
        modes = {}
        for mode in _any_extension(node, "modes", list):
            name = mode if isinstance(mode, str) else _member(mode, "name", str)
            if not name or not name.strip():
                raise bad_file(f"A mode of {literals.quoted(scope.path[0])} has no name.")
            modes[name.strip()] = _member(mode, "id", str) or ""
        hidden = bool(ours.get("hidden")) if ours else None
        group = Group("/".join(scope.names), modes, _member(ours, "key", str) or "", hidden, bool(ours.get("library")))
        self.file.groups.append(group)
        return group

    def _untyped(self, scope: _Scope, item: Any) -> Token:
        name = _member(item, "name", str) or ""
        token = Token(".".join((*scope.path, name)), name, type=scope.style_type, key=_member(item, "key", str) or "")
        token.description = _member(item, "description", str)
        token.attributes = {name: str(text) for name, text in (_member(item, "set", dict) or {}).items()}
        return token

    def _token(self, scope: _Scope, node: Json) -> Token:
        ours, value = _our_extension(node), _raw_value(node)
        token = Token(".".join(scope.path), composed("/".join(scope.names)), group=scope.group)
        token.key = _member(ours, "key", str) or ""
        token.description = _member(node, "$description", str) or _member(node, "description", str)
        if ours:
            token.description = unescape_text(token.description or "")
        elif token.description:
            token.description = composed(token.description)
        is_as_written = "checksum" in ours and ours["checksum"] == checksum(value)
        kind = scope.kind or self._kind_of_target(value)
        if scope.style_type or kind in STYLE_OF_KIND:
            token.type = scope.style_type or STYLE_OF_KIND[kind]
            token.group = None
            try:
                exact = _member(ours, "set", dict) if is_as_written else None
                attributes = exact or Composites(self._follow).attributes(kind, value)
                token.attributes = {name: str(text) for name, text in attributes.items()}
            except BadValue as error:
                token.problem = _problem(error)
            return token

        token.type = _member(ours, "type", str) or _TYPE_OF_KIND.get(kind, "")
        modes = _any_extension(node, "modes", dict) or _any_extension(node, "mode", dict) or {}
        default = {"exact": ours.get("exact")} if is_as_written else value
        for mode, item in ((DEFAULT, default), *modes.items()):
            try:
                token.values[mode.strip()] = self._value(item, kind, scope.is_ours)
            except BadValue as error:
                token.values[mode.strip()] = _problem(error)
        scopes = _member(ours, "scopes", list) if ours else _any_extension(node, "com.figma.scopes", list)
        syntax = _member(ours, "codeSyntax", dict) if ours else _any_extension(node, "com.figma.codeSyntax", dict)
        if scopes is not None or ours:
            token.scopes = ["ALL_SCOPES"] if scopes is None else list(map(str, scopes))
        if syntax is not None or ours:
            token.code_syntax = {name: str(text) for name, text in (syntax or {}).items()}
        token.hidden = bool(ours.get("hidden")) if ours else None
        return token

    def _value(self, value: Any, kind: str, is_ours: bool) -> Any:
        value = self._unpointed(value)
        alias = ALIAS.fullmatch(value) if isinstance(value, str) else None
        if alias:
            return Ref(alias[1])
        if is_ours and _member(value, "exact", dict):
            return _with_refs(value["exact"])
        if kind in _WITHOUT_COUNTERPART:
            raise literals.Unsupported(f"Figma has no variable or style for a {kind}")
        if kind in ("string", "text") or (is_ours and kind == "fontFamily" and isinstance(value, str)):
            if not isinstance(value, str):
                raise BadValue(f"{literals.quoted(value)} is not text")
            return unescape_text(value) if is_ours else composed(value)
        if isinstance(value, str) and re.search(r"\{[^{}]+\}", value):
            raise BadValue(f"{literals.quoted(value)} computes with an alias, which a variable cannot")
        if isinstance(value, str):
            value = composed(value)
        elif isinstance(value, dict):
            value = {name: self._follow_all(member) for name, member in value.items()}
        if kind == "color":
            return literals.color(value)
        if kind == "boolean":
            return (
                {"true": True, "false": False}.get(value, value) if isinstance(value, str) else literals.guessed(value)
            )
        if kind in _TYPE_OF_KIND:
            return literals.amount(value)
        if kind in ("fontFamily", "fontFamilies"):
            return literals.font_family(value)
        return literals.font_weight(value) if kind == "fontWeight" else literals.guessed(value)

    def _unpointed(self, value: Any) -> Any:
        """A JSON pointer to a token is an alias; one to a part of a value gives that part."""
        pointer = _member(value, "$ref", str)
        if pointer is None:
            return value
        steps = [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
        if "$value" not in steps[:-1]:
            return "{" + ".".join(step for step in steps if step != "$value") + "}"
        part: Any = self.document
        try:
            for step in steps:
                part = part[int(step)] if isinstance(part, list) else part[step]
        except (LookupError, TypeError, ValueError):
            raise BadValue(f"{literals.quoted(pointer)} points at nothing") from None
        return part

    def _target(self, value: Any) -> tuple[_Scope, Json] | None:
        alias = ALIAS.fullmatch(value) if isinstance(value, str) else None
        found = self.nodes.find(alias[1]) if alias else []
        return found[0] if len(found) == 1 else None

    def _kind_of_target(self, value: Any) -> str:
        for _ in range(MAX_DEPTH):
            target = self._target(value)
            if not target or target[0].kind:
                return target[0].kind if target else ""
            value = _raw_value(target[1])
        return ""

    def _follow(self, value: Any) -> Any:
        for _ in range(MAX_DEPTH):
            value = self._unpointed(value)
            target = self._target(value)
            if target:
                value = _raw_value(target[1])
            elif isinstance(value, str) and ALIAS.fullmatch(value):
                raise BadValue(f"the alias {value.strip()[:200]} has no single target in this file")
            elif _member(value, "$ref", str) is None:
                return value
        raise BadValue("its aliases form a cycle")

    def _follow_all(self, value: Any) -> Any:
        return [self._follow(item) for item in value] if isinstance(value, list) else self._follow(value)


def _with_refs(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _with_refs(member) for name, member in data.items()}
    alias = ALIAS.fullmatch(data) if isinstance(data, str) else None
    return Ref(alias[1]) if alias else data if isinstance(data, str) else literals.number(data)


def _problem(error: BadValue) -> Problem:
    return Problem(str(error), not isinstance(error, literals.Unsupported))
