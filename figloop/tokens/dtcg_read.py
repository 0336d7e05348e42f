"""Finds the tokens of a DTCG file, of version 2025.10 or older, and of the dialects that tools write."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from figloop.css.syntax import BadValue, Unsupported
from figloop.design.variables import Json
from figloop.tokens.dtcg_json import TokenJson, member, too_deep, value_key
from figloop.tokens.dtcg_names import EXTENSION, ROOT, alias_target, checksum, unescape_name, unescape_text
from figloop.tokens.dtcg_values import TYPE_OF_KIND
from figloop.tokens.incoming import (
    DEFAULT,
    MAX_DEPTH,
    MAX_NAME,
    STYLE_OF_KIND,
    STYLE_TYPES,
    DeclaredCollection,
    Finder,
    Problem,
    Token,
    TokenFile,
    bad_file,
    clean_name,
    nfc,
    problem_of,
)
from figloop.tokens.literals import quoted
from figloop.tokens.units import with_unit

# Figma has no style for these, so each part becomes a variable of this kind.
_PARTS_OF_KIND = {
    "border": {"color": "color", "width": "dimension", "style": "strokeStyle"},
    "transition": {"duration": "duration", "delay": "duration", "timingFunction": "cubicBezier"},
}
# Figma's export names some scopes otherwise than its Plugin API, by the variable's type.
_EXPORTED_SCOPES = {("COLOR", "STROKE"): "STROKE_COLOR", ("FLOAT", "FONT_STYLE"): "FONT_WEIGHT"}
_OLD_ALIAS = re.compile(r"(?<![\w.{])\$(\w+(?:[.-]+\w+)*)(?![\w.-]*\})")
_VAR = re.compile(r"var\((--[\w-]+)\)")
_GROUP_KEYS = {"$type", "$description", "$extensions", "$extends", "$deprecated"}


class _GroupScope(NamedTuple):
    """What a DTCG group hands down to its members."""

    path: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    kind: str = ""
    group: DeclaredCollection | None = None
    style_type: str = ""
    is_ours: bool = False
    is_inherited: bool = False


def read_dtcg(document: Json) -> TokenFile:
    return _DtcgReader(document).file


def finish_reading(file: TokenFile) -> TokenFile:
    """Once all tokens are read: gives each alias the kind of its target, and splits borders and transitions."""
    finder = Finder((token.label, token) for token in file.tokens)
    for token in file.tokens:
        if not token.is_ours:
            token.written = _with_braces(token.written, finder, token.kind in ("", "string", "text"))
    tokens = []
    for token in file.tokens:
        token.kind = _follow_aliases(token, finder, lambda link: link.kind).kind
        token.type = token.type or STYLE_OF_KIND.get(token.kind) or TYPE_OF_KIND.get(token.kind, "")
        token.group = None if token.type in STYLE_TYPES else token.group
        has_parts = token.kind in _PARTS_OF_KIND and token.written and not token.type
        tokens += _parts(token, finder) if has_parts else [token]
    file.tokens = tokens
    return file


def _with_braces(value: Any, finder: Finder[Token], may_be_text: bool) -> Any:
    """Tokens Studio once wrote {a.b} as $a.b. Files made from CSS have var(--a).

    What may be text, such as "$9.99", is an alias only if it has a target.
    """
    if isinstance(value, dict):
        return {name: _with_braces(item, finder, may_be_text) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_braces(item, finder, may_be_text) for item in value]
    if not isinstance(value, str) or not ("$" in value or "var(" in value):
        return value
    value = _VAR.sub(lambda found: f"{{{found[1]}}}" if found[1] in finder.exact else found[0], value)
    return _OLD_ALIAS.sub(
        lambda found: found[0] if may_be_text and found[1] not in finder.exact else f"{{{found[1]}}}", value
    )


def _follow_aliases(token: Token, finder: Finder[Token], is_enough: Callable[[Token], object]) -> Token:
    """The first token on the chain of aliases that `is_enough`, or else the last token of the chain."""
    for _ in range(MAX_DEPTH):
        value = token.written_for(DEFAULT) if token.written and not is_enough(token) else None
        alias = alias_target(value)
        found = finder.find(alias) if alias else []
        if not found:
            break
        token = found[-1]
    return token


def _parts(token: Token, finder: Finder[Token]) -> list[Token]:
    end = _follow_aliases(token, finder, lambda _: False)
    given = end.written_for(DEFAULT) if end.written else None
    parts = []
    for name, kind in _PARTS_OF_KIND[token.kind].items():
        if isinstance(given, dict) and name not in given:
            continue
        part = copy.copy(token)
        part.label, part.name, part.in_set = f"{token.label}.{name}", f"{token.name}/{name}", ""
        part.kind, part.type, part.key, part.notes, part.written = kind, TYPE_OF_KIND.get(kind, ""), "", {}, {}
        for mode, value in token.written.items():
            alias = alias_target(value)
            if alias or (isinstance(value, dict) and name in value):
                part.written[mode] = f"{{{alias}.{name}}}" if alias else value[name]
        if part.written:
            parts.append(part)
    if not parts:
        token.problem = Problem(f"a {token.kind} must be an object to become variables", False)
    return parts or [token]


def _is_misspelt(group: Json) -> bool:
    """The group has no members, but a key such as $values."""
    has_members = any(name[:1] != "$" or _is_dollar_token(name, child) for name, child in group.items())
    return not has_members and bool(group.keys() - _GROUP_KEYS)


def _is_dollar_token(name: str, child: Any) -> bool:
    return name == ROOT or (isinstance(child, dict) and "$value" in child)


def _any_extension(node: Json, name: str, expected: type) -> Any:
    """Tools keep modes directly under $extensions, or under their own name there."""
    extensions = member(node, "$extensions", dict) or {}
    for holder in (extensions, *extensions.values()):
        if isinstance(holder, dict) and isinstance(holder.get(name), expected):
            return holder[name]
    return None


def _our_extension(node: Json) -> Json:
    return member(node.get("$extensions"), EXTENSION, dict) or {}


def _as_texts(members: Json | None) -> dict[str, str]:
    return {name: str(text) for name, text in (members or {}).items()}


def _modified(color: Any, change: Json) -> str:
    """What Tokens Studio does to a colour, as a CSS colour."""
    kind, amount = change.get("type"), change.get("value")
    if kind == "alpha":
        return f"rgba({color}, {amount})"
    space = str(change.get("space", "lch")).replace("p3", "display-p3")
    if kind == "mix":
        return f"color-mix(in {space}, {color}, {change.get('color')} calc(({amount}) * 100%))"
    if kind not in ("lighten", "darken") or space not in ("hsl", "lch", "srgb", "display-p3"):
        raise Unsupported(f"there is no colour modifier {quoted(kind)} in {quoted(space)}")

    def moved(channel: str, full: int) -> str:
        return f"calc({channel} + ({full if kind == 'lighten' else 0} - {channel}) * ({amount}))"

    if space == "hsl":
        return f"hsl(from {color} h s {moved('l', 100)})"
    if space == "lch":
        return f"lch(from {color} {moved('l', 100)} {moved('c', 0)} h)"
    return f"color(from {color} {space} {' '.join(moved(channel, 1) for channel in 'rgb')})"


class _DtcgReader:
    def __init__(self, root: Json) -> None:
        self.document = TokenJson(root)
        self.file = TokenFile(default_mode=clean_name(_any_extension(root, "com.figma.modeName", str) or ""))
        self._walk(root, _GroupScope())

    def _walk(self, node: Json, scope: _GroupScope) -> None:
        if len(scope.path) > MAX_DEPTH:
            raise too_deep()
        if scope.is_inherited:
            self.document.count_copies(len(node))
        if "$extends" in node:
            try:
                node, scope = self.document.extended(node, (scope.path,)), scope._replace(is_inherited=True)
            except BadValue as error:
                self._refuse(scope, str(error))
        key = value_key(node) if scope.path else ""
        scope = self._read_node(node, key, scope)
        for name, child in node.items():
            if len(name) > MAX_NAME:
                raise bad_file(f"The name {quoted(name)} is over {MAX_NAME} characters long.")
            # Style Dictionary's output keeps each token's source under "original".
            if name == key or (key and name == "original") or (name[:1] == "$" and not _is_dollar_token(name, child)):
                continue
            step = unescape_name(name) if scope.is_ours else clean_name(name)
            inner = scope._replace(
                path=(*scope.path, name), names=scope.names if name == ROOT else (*scope.names, step)
            )
            if isinstance(child, dict) and not (key == "value" and not value_key(child)):
                self._walk(child, inner)
            elif not key and name not in ("type", "description", "comment"):
                self._refuse(inner, "it is neither a group nor a token with $value")

    def _read_node(self, node: Json, key: str, scope: _GroupScope) -> _GroupScope:
        """Records the token or collection that the node is, and returns the scope of its children."""
        ours = _our_extension(node)
        kind = member(node, "type" if key == "value" else "$type", str) or member(node, "$type", str) or scope.kind
        scope = scope._replace(kind=kind, is_ours=scope.is_ours or bool(ours))
        if key:
            self.file.tokens.append(self._token(scope, node))
        elif ours.get("styles") in STYLE_TYPES:
            scope = scope._replace(names=(), style_type=ours["styles"])
            self.file.tokens += [self._untyped(scope, item) for item in member(ours, "untyped", list) or ()]
        elif len(scope.path) == 1 and _any_extension(node, "modes", list):
            scope = scope._replace(names=(), group=self._group(node, scope))
        elif member(node, "type", str):  # Tokens Studio's older form of $type
            scope = scope._replace(kind=node["type"])
        if scope.path and not key and _is_misspelt(node):
            self._refuse(scope, "it has no $value")
        return scope

    def _refuse(self, scope: _GroupScope, reason: str) -> None:
        self.file.tokens.append(
            Token(".".join(scope.path), "/".join(scope.names or scope.path), problem=Problem(reason))
        )

    def _group(self, node: Json, scope: _GroupScope) -> DeclaredCollection:
        ours = _our_extension(node)
        modes = {}
        for mode in _any_extension(node, "modes", list):
            name = mode if isinstance(mode, str) else member(mode, "name", str)
            if not name or not name.strip():
                raise bad_file(f"A mode of {quoted(scope.path[0])} has no name.")
            modes[name.strip()] = member(mode, "id", str) or ""
        hidden = bool(ours.get("hidden")) if ours else None
        group = DeclaredCollection(
            "/".join(scope.names), modes, member(ours, "key", str) or "", hidden, bool(ours.get("library"))
        )
        self.file.groups.append(group)
        return group

    def _untyped(self, scope: _GroupScope, item: Any) -> Token:
        name = member(item, "name", str) or ""
        token = Token(".".join((*scope.path, name)), name, type=scope.style_type, key=member(item, "key", str) or "")
        token.description = member(item, "description", str)
        token.attributes = _as_texts(member(item, "set", dict))
        return token

    def _token(self, scope: _GroupScope, node: Json) -> Token:
        token = Token(".".join(scope.path), nfc("/".join(scope.names)), kind=scope.kind, is_ours=scope.is_ours)
        token.type, token.group = scope.style_type, scope.group
        ours, key = _our_extension(node), value_key(node)
        value = {"$ref": node[key]} if key == "$ref" else node[key]
        token.written = {DEFAULT: value, **({"dark": node["darkValue"]} if "darkValue" in node else {})}
        if isinstance(value, dict) and "default" in value:  # the value of each mode
            token.written = {DEFAULT if mode == "default" else mode: item for mode, item in value.items()}
        modes = _any_extension(node, "modes", dict) or _any_extension(node, "mode", dict) or {}
        token.written.update((mode.strip(), item) for mode, item in modes.items())
        described = (member(node, name, str) for name in ("$description", "description", "comment"))
        description = next(filter(None, described), None)
        try:
            if ours:
                token.description = unescape_text(description or "")
                _add_our_details(token, ours, "checksum" in ours and ours["checksum"] == checksum(value))
            else:
                token.description = description and nfc(description)
                _add_details_of_other_tools(token, node)
            token.written = {mode: self.document.dereferenced(item) for mode, item in token.written.items()}
        except BadValue as error:
            token.problem, token.written = problem_of(error), {}
        return token


def _add_our_details(token: Token, ours: Json, is_as_written: bool) -> None:
    token.key, token.hidden = member(ours, "key", str) or "", bool(ours.get("hidden"))
    if token.type or token.kind in STYLE_OF_KIND:
        token.attributes = _as_texts(member(ours, "set", dict)) if is_as_written else {}
        return
    if is_as_written:
        token.written[DEFAULT] = {"exact": ours.get("exact")}
    token.type, token.is_fraction = member(ours, "type", str) or "", bool(ours.get("fraction"))
    token.description = with_unit(token.description or "", member(ours, "unit", str))
    scopes = member(ours, "scopes", list)
    token.scopes = ["ALL_SCOPES"] if scopes is None else list(map(str, scopes))
    token.code_syntax = _as_texts(member(ours, "codeSyntax", dict))


def _add_details_of_other_tools(token: Token, node: Json) -> None:
    if "$extensions" not in node:
        return
    change = _any_extension(node, "modify", dict)
    if change:
        token.written = {mode: _modified(color, change) for mode, color in token.written.items()}
    if _any_extension(node, "com.figma.type", str) in ("boolean", "string"):
        token.kind = _any_extension(node, "com.figma.type", str)
    token.hidden = _any_extension(node, "com.figma.hiddenFromPublishing", bool)
    scopes, syntax = _any_extension(node, "com.figma.scopes", list), _any_extension(node, "com.figma.codeSyntax", dict)
    if scopes is not None:
        token.scopes = [
            _EXPORTED_SCOPES.get((TYPE_OF_KIND.get(token.kind, ""), name), name) for name in map(str, scopes)
        ]
    if syntax is not None:
        token.code_syntax = _as_texts(syntax)
    alias = _any_extension(node, "com.figma.aliasData", dict)
    if alias:
        path = str(alias.get("targetVariableName")).replace("/", ".")
        token.figma_aliases[DEFAULT] = f"{alias.get('targetVariableSetName')}.{path}"
