"""The JSON of a DTCG file, with what $extends and $ref stand for written out."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

from figloop.core.arguments import is_nested_deeper
from figloop.css.syntax import BadValue
from figloop.design.variables import Json
from figloop.tokens.dtcg_names import PIECES, alias_target
from figloop.tokens.incoming import MAX_DEPTH, bad_file
from figloop.tokens.literals import quoted

_MAX_COPIES = 200_000  # a few lines of $extends or $ref can stand for billions
_JSON5 = re.compile(r"/[/*]|'|[\w$]+\s*:|,\s*[]}]|(?<=[,\s])[]}]")


def parse(data: bytes, name: str = "The token file") -> Any:
    try:
        document = json.loads(data, object_pairs_hook=_object)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError) and _JSON5.match(error.doc, error.pos):
            message = f"{name} is not JSON: line {error.lineno} has a comment, or a name or comma as in JSON5."
            raise bad_file(message, "Convert it to JSON, as with: npx json5 FILE") from None
        raise bad_file(f"{name} is not JSON: {error}.") from None
    if is_nested_deeper(document, MAX_DEPTH):
        raise too_deep()
    return document


def too_deep() -> Exception:
    return bad_file(f"The token file nests more than {MAX_DEPTH} levels deep.")


def _object(pairs: list[tuple[str, Any]]) -> Json | str:
    members = dict(pairs)
    if len(pairs) == 1 and isinstance(members.get(PIECES), list):
        return "".join(map(str, members[PIECES]))
    if len(members) < len(pairs):
        twice = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise bad_file(f"{quoted(twice)} appears twice in one object of the token file.")
    return members


def member(data: Any, name: str, expected: type) -> Any:
    """None if it is absent or of another type."""
    value = data.get(name) if isinstance(data, dict) else None
    return value if isinstance(value, expected) else None


def value_key(node: Json) -> str:
    """The key of a token's value; empty for a group. Files from before the standard have no "$"."""
    if "$value" in node or "$ref" in node:
        return "$value" if "$value" in node else "$ref"
    value = node.get("value")
    is_group = isinstance(value, dict) and not isinstance(node.get("type"), str)
    return "value" if "value" in node and not is_group else ""


def _steps(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


class TokenJson:
    def __init__(self, root: Json) -> None:
        self.root = root
        self._copies = 0

    def count_copies(self, count: int) -> None:
        self._copies += count
        if self._copies > _MAX_COPIES:
            raise bad_file(f"$extends and $ref in the token file copy over {_MAX_COPIES:,} items.")

    def _at(self, steps: list[str], spelling: Any) -> Any:
        part: Any = self.root
        try:
            for step in steps:
                part = part[int(step)] if isinstance(part, list) else part[step]
        except (LookupError, TypeError, ValueError):
            raise BadValue(f"{quoted(spelling)} points at nothing") from None
        return part

    def pointed_at(self, pointer: str) -> Any:
        return self._at(_steps(pointer), pointer)

    def dereferenced(self, value: Any, depth: int = 0) -> Any:
        """A JSON pointer to a token becomes an alias; one to a part of a value gives that part."""
        if not isinstance(value, (dict, list)):
            return value
        if depth:
            self.count_copies(len(value))
        if isinstance(value, list):
            return [self.dereferenced(item, depth and depth + 1) for item in value]
        pointer = member(value, "$ref", str)
        if pointer is None:
            return {name: self.dereferenced(item, depth and depth + 1) for name, item in value.items()}
        if depth > MAX_DEPTH:
            raise BadValue("its aliases form a cycle")
        steps = _steps(pointer)
        if "$value" not in steps[:-1]:
            return "{" + ".".join(step for step in steps if step != "$value") + "}"
        return self.dereferenced(self.pointed_at(pointer), depth + 1)

    def extended(self, group: Json, trail: tuple[tuple[str, ...], ...]) -> Json:
        """The group with the tokens that it inherits. `trail` has the paths of the groups that wait for this one."""
        if "$extends" not in group:
            return group
        given = member(group["$extends"], "$ref", str) or str(group["$extends"])
        alias = alias_target(given)
        steps = alias.split(".") if alias else _steps(given)
        if len(trail) > MAX_DEPTH or any(path[: len(steps)] == tuple(steps) for path in trail):
            raise BadValue(f"$extends leads from {quoted(given)} back to itself")
        base = self._at(steps, given)
        if not isinstance(base, dict) or value_key(base):
            raise BadValue(f"$extends needs a group, which {quoted(given)} is not")
        own = {name: child for name, child in group.items() if name != "$extends"}
        return self.merged(self.extended(base, (*trail, tuple(steps))), own)

    def merged(self, base: Json, own: Json) -> Json:
        self.count_copies(len(base))
        merged = {**base, **own}
        for name in base.keys() & own.keys():
            if all(isinstance(child, dict) and not value_key(child) for child in (base[name], own[name])):
                merged[name] = self.merged(base[name], own[name])
        return merged
