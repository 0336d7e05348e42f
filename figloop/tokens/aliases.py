"""Points each alias at its target, and finds the tokens that cannot be written."""

from __future__ import annotations

from collections import deque
from typing import Any

from figloop.core.errors import ToolError
from figloop.css.syntax import BadValue
from figloop.design.model import Alias, Color
from figloop.design.variables import aliases_in
from figloop.markup.properties.table import parse_properties
from figloop.tokens.incoming import Problem, Ref, Token
from figloop.tokens.matching import Match, Matching

_CYCLE_SHOWN = 6


def link(matching: Matching) -> list[Match]:
    """The matches, each after the targets of its aliases, with types and problems settled."""
    linker = _Linker(matching)
    for match in matching.matches:
        linker.resolve(match)
    ordered = linker.in_order()
    for match in ordered:
        linker.check(match)
    return ordered


def setter_fields(style_type: str, attributes: dict[str, str]) -> dict[str, Any]:
    """A style's fields for the plugin's setter. Bound fields keep the variable and lose the fallback value."""
    fields: dict[str, Any] = _without_fallbacks(parse_properties(attributes, "TEXT" if style_type == "TEXT" else None))
    return fields


def _without_fallbacks(data: Any) -> Any:
    if isinstance(data, dict):
        if "variable" in data:
            return {"variable": data["variable"]}
        if "src" in data:
            raise ToolError("BAD_PROPERTY", "a token file cannot load pictures")
        return {name: _without_fallbacks(member) for name, member in data.items()}
    return [_without_fallbacks(member) for member in data] if isinstance(data, list) else data


def _bound_in(data: Any) -> list[dict[str, Any]]:
    """Each {"variable": ...} in a style's fields."""
    if isinstance(data, dict) and "variable" in data:
        return [data]
    members = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [found for member in members for found in _bound_in(member)]


class _Linker:
    def __init__(self, matching: Matching) -> None:
        self.matching = matching
        self.variables = matching.system.variables
        self.by_id = {match.id: match for match in matching.matches}
        self.ids = {match.token: match.id for match in matching.matches}
        self.targets: dict[str, list[str]] = {}

    def _target_id(self, spelling: str, match: Match) -> str:
        target = self.matching.resolver.target(spelling, match.token)
        return self.ids[target] if isinstance(target, Token) else target.id

    def _resolved(self, value: Any, match: Match) -> Any:
        if isinstance(value, Ref):
            return Alias(self._target_id(value.target, match))
        if isinstance(value, dict):
            return {name: self._resolved(member, match) for name, member in value.items()}
        return value

    def resolve(self, match: Match) -> None:
        problems = [value for value in match.values.values() if isinstance(value, Problem)]
        match.problem = match.problem or max(problems, key=lambda problem: problem.is_fault, default=None)
        if not match.is_writable:
            return
        try:
            if match.is_style:
                match.values = setter_fields(match.type, match.token.attributes)
                for bound in _bound_in(match.values):
                    bound["variable"] = self._target_id(str(bound["variable"]), match)
                self.targets[match.id] = [bound["variable"] for bound in _bound_in(match.values)]
            else:
                match.values = {mode: self._resolved(value, match) for mode, value in match.values.items()}
                self.targets[match.id] = aliases_in(
                    {**(match.variable.values if match.variable else {}), **match.values}
                )
        except (BadValue, ToolError) as error:
            match.problem = Problem(str(error).rstrip("."))

    def in_order(self) -> list[Match]:
        """Aliases of all modes count together, since Figma may refuse a cycle that no single mode has."""
        edges = {key: aliases_in(variable.values) for key, variable in self.variables.items()}
        edges.update((key, self.targets.get(key, edges.get(key, []))) for key in self.by_id)
        waiting = {key: {target for target in targets if target in edges} for key, targets in edges.items()}
        users: dict[str, list[str]] = {}
        for key, targets in waiting.items():
            for target in targets:
                users.setdefault(target, []).append(key)
        ready = deque(key for key, targets in waiting.items() if not targets)
        order = []
        while ready:
            key = ready.popleft()
            order.append(key)
            for user in users.get(key, ()):
                waiting[user].remove(key)
                if not waiting[user]:
                    ready.append(user)
        stuck = [key for key, targets in waiting.items() if targets]
        for key in stuck:
            match = self.by_id.get(key)
            if match and not match.problem:
                match.problem = Problem("its aliases form a cycle: " + self._cycle_from(key, waiting))
        return [self.by_id[key] for key in order + stuck if key in self.by_id]

    def _cycle_from(self, start: str, waiting: dict[str, set[str]]) -> str:
        trail = [start]
        while len(trail) <= _CYCLE_SHOWN and trail[-1] not in trail[:-1]:
            trail.append(min(waiting[trail[-1]]))
        return " > ".join(map(self._label, trail))

    def _label(self, key: str) -> str:
        return self.by_id[key].token.label if key in self.by_id else self.variables[key].name

    def _type_of(self, value: Any) -> str:
        if isinstance(value, Alias):
            known = self.variables.get(value.id) or self.by_id.get(value.id)
            return known.type if known else ""
        if isinstance(value, dict):
            return "COLOR" if "color" in value else "EASING"
        return {Color: "COLOR", bool: "BOOLEAN", str: "STRING"}.get(type(value), "FLOAT")

    def check(self, match: Match) -> None:
        if not match.is_writable:
            return
        for key in self.targets[match.id]:
            target = self.by_id.get(key)
            if target and target.is_style:
                match.problem = Problem(f"its target {target.token.label} is a style")
            elif target and target.problem and not target.variable:
                match.problem = Problem(f"its target {target.token.label} is left out", target.problem.is_fault)
        if match.problem or match.is_style:
            return
        types = dict.fromkeys(filter(None, map(self._type_of, match.values.values())))
        if match.variable:
            match.type = match.variable.type
        elif match.type not in ("TIMING", "COLOR", "FLOAT", "BOOLEAN"):
            match.type = next(iter(types), "STRING")
        wrong = [kind for kind in types if kind != match.type and (kind, match.type) != ("FLOAT", "TIMING")]
        if wrong and match.variable:
            match.problem = Problem(f"it holds a {wrong[0]}, and Figma cannot change this variable from {match.type}")
        elif wrong:
            match.problem = Problem(f"it is a {match.type}, and one of its values is a {wrong[0]}")
