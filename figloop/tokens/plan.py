"""The difference between a token file and the Figma file, as steps for the plugin and lines for the agent."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from figloop.core.errors import ToolError
from figloop.core.results import some_of
from figloop.design.model import Alias, Collection, Color, Variable
from figloop.design.typography import is_italic, style_weight
from figloop.design.variables import Json, plugin_value
from figloop.tokens.aliases import link, setter_fields
from figloop.tokens.incoming import Problem, Token, nfc
from figloop.tokens.listing import show_value
from figloop.tokens.matching import MAX_MODE_NAME, Destination, Match, Matching, figma_name
from figloop.tokens.styles import spelling, style_attributes
from figloop.tokens.units import KEYWORD, REM, css_unit, own_unit, stated_unit, with_unit

_TOKENS_NAMED = 3
# The scope that keeps a token's type, by its kind and Figma's type.
_SCOPE_OF_KIND = {
    ("opacity", "FLOAT"): "OPACITY",
    **{(kind, "FLOAT"): "FONT_WEIGHT" for kind in ("fontWeight", "fontWeights")},
    **{(kind, "STRING"): "FONT_STYLE" for kind in ("fontWeight", "fontWeights")},
    **{(kind, "STRING"): "FONT_FAMILY" for kind in ("fontFamily", "fontFamilies")},
}


def is_same(old: Any, new: Any) -> bool:
    """Equal within the precision of Figma's numbers. A new hex colour equals every colour that rounds to it."""
    if isinstance(old, Color) and isinstance(new, Color):
        is_hex = all(abs(part * 255 - round(part * 255)) < 1e-9 for part in new[:3])
        return old.hex == new.hex if is_hex and abs(old.a - new.a) < 0.002 else all(map(is_same, old, new))
    if isinstance(old, dict) and isinstance(new, Alias):
        return old.get("id") == new.id
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(is_same(old[name], new[name]) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_same, old, new))
    if type(old) in (int, float) and type(new) in (int, float):
        return math.isclose(old, new, rel_tol=6e-7, abs_tol=1e-6)
    if isinstance(old, str) and isinstance(new, str):
        return nfc(old) == nfc(new)
    return type(old) is type(new) and bool(old == new)


def _for_plugin(value: Any) -> Any:
    return {name: _for_plugin(part) for name, part in value.items()} if isinstance(value, dict) else plugin_value(value)


class ImportPlan:
    def __init__(self, matching: Matching, delete_missing: bool) -> None:
        self.matching = matching
        self.system = matching.system
        self.delete_missing = delete_missing
        self.counts: Counter[str] = Counter()
        self.lines: dict[str, list[str]] = {"delete": [], "rename": [], "update": [], "create": []}
        self.notes: dict[str, list[str]] = {}  # each note with the labels of its tokens
        self.steps: Json = {name: [] for name in ("library", "collections", "setAside", "variables", "styles")}
        self.steps.update(deleteVariables=[], deleteStyles=[])
        self.names = {key: variable.name for key, variable in self.system.variables.items()}
        self.names.update((match.id, match.name) for match in matching.matches)
        self._units: dict[str, str] = {}  # by id, as an export would give them after the import
        self._ids = spelling({key: key for key in self.system.variables if self.system.styles})

        for destination in matching.destinations:
            self._check_names(destination)
        ordered = link(matching)
        self._unread = {figma_name(match.name) for match in matching.matches if match.problem}
        for destination in matching.destinations:
            self._collection(destination)
        self._variables([match for match in ordered if match.is_writable and not match.is_style])
        for match in matching.matches:
            if match.is_writable and match.is_style:
                self._style(match)
            elif match.id.startswith("library:"):
                self.steps["library"].append({"id": match.id, "key": match.token.key, "token": match.token.label})
        if delete_missing and not matching.file.is_css:  # CSS cannot hold every style
            self._delete_styles()
        self._add_preconditions()

    def _add_preconditions(self) -> None:
        """Tells the plugin what the plan relies on, so that it refuses the plan if the Figma file has changed there."""
        matching = self.matching
        filled = [destination.id for destination in matching.destinations if destination.existing]
        self.steps["sizes"] = {key: len(matching.members.get(key, ())) for key in filled}
        styles = [match.style.id for match in matching.matches if match.style]
        self.steps["read"] = [*sorted(self.system.with_targets(matching.resolver.variables_used)), *styles]

    def _record(self, action: str, kind: str, text: str) -> None:
        self.counts[f"{kind}s {action}d"] += 1
        self.lines[action].append(f"{action} {kind} {text}")

    def _keep_notes(self, token: Token) -> None:
        for note in token.notes:
            self.notes.setdefault(note, []).append(token.label[:200])

    def _unclaimed(self, destination: Destination) -> list[Variable]:
        claimed = {match.id for match in destination.matches}
        return [variable for variable in self.matching.members.get(destination.id, ()) if variable.id not in claimed]

    def _is_unread(self, name: str) -> bool:
        """A token or group that could not be read may be the very one that seems to be missing."""
        steps = nfc(name).split("/")
        return any(figma_name("/".join(steps[: at + 1])) in self._unread for at in range(len(steps)))

    def _missing(self, destination: Destination) -> list[Variable]:
        title = destination.group.name
        missing = [
            item
            for item in self._unclaimed(destination)
            if not (self._is_unread(item.name) or self._is_unread(f"{title}/{item.name}"))
        ]
        if destination.is_guessed and len(missing) > sum(bool(match.variable) for match in destination.matches):
            message = f'deleteMissing would delete most of "{title}", which the file does not name.'
            raise ToolError("BAD_ARGUMENT", message, "If that is meant, pass it as collection.")
        return missing

    def _check_names(self, destination: Destination) -> None:
        staying = set() if self.delete_missing else {variable.name for variable in self._unclaimed(destination)}
        long_modes = [name for name in destination.modes.values() if len(name) > MAX_MODE_NAME]
        for match in destination.matches:
            if long_modes:
                match.problem = match.problem or Problem(
                    f'the mode "{long_modes[0][:80]}" is over {MAX_MODE_NAME} characters'
                )
            if match.name in staying and (not match.variable or match.variable.name != match.name):
                match.problem = match.problem or Problem(f'another variable is already named "{match.name}"')

    def _collection(self, destination: Destination) -> None:
        existing, group = destination.existing, destination.group
        writable = [match for match in destination.matches if match.is_writable]
        if destination.matches and not writable:
            return
        old_modes = existing.modes if existing else {}
        tokens = some_of([match.token.label for match in writable], _TOKENS_NAMED)
        modes = [{"id": key, "name": destination.modes[key]} for key in dict.fromkeys(destination.mode_ids.values())]
        drops_modes = self.delete_missing and destination.names_modes
        step: Json = {
            "id": destination.id,
            "name": group.name,
            "addModes": [{**mode, "tokens": tokens or group.name} for mode in modes if mode["id"] not in old_modes],
            "renameModes": [mode for mode in modes if old_modes.get(mode["id"], mode["name"]) != mode["name"]],
            "deleteModes": [key for key in old_modes if drops_modes and key not in destination.modes],
        }
        if group.hidden is not None:
            step["hidden"] = group.hidden
        if not existing:
            step["origin"] = group.key
            self._record("create", "collection", f"{group.name} ({' | '.join(mode['name'] for mode in modes)})")
        else:
            self._record_collection_changes(existing, step)
        self.steps["collections"].append(step)
        self._free_names(destination, writable)

    def _record_collection_changes(self, old: Collection, step: Json) -> None:
        title = step["name"]
        if old.name != title:
            self._record("rename", "collection", f"{old.name} -> {title}")
        if step.get("hidden", old.hidden) != old.hidden:
            self._record("update", "collection", f"{title}: hidden")
        for mode in step["addModes"]:
            self._record("create", "mode", f"{title}: {mode['name']}")
        for mode in step["renameModes"]:
            self._record("rename", "mode", f"{title}: {old.modes[mode['id']]} -> {mode['name']}")
        for key in step["deleteModes"]:
            self._record("delete", "mode", f"{title}: {old.modes[key]}")

    def _free_names(self, destination: Destination, writable: list[Match]) -> None:
        """Deletes the missing variables. A deleted or renamed one is set aside first if a token needs its name."""
        leaving = self._missing(destination) if self.delete_missing else []
        for variable in leaving:
            self._record("delete", "variable", f"{destination.group.name}::{variable.name}")
            self.steps["deleteVariables"].append(variable.id)
        leaving += [match.variable for match in writable if match.variable and match.variable.name != match.name]
        wanted = {match.name for match in writable}
        self.steps["setAside"] += [variable.id for variable in leaving if variable.name in wanted]

    def _variables(self, matches: list[Match]) -> None:
        """Figma lists variables in the order of their creation, so they are created in the file's order.

        Values are set in the order of `matches`, where an alias comes after its target."""
        steps = {match.id: self._variable(match) for match in matches}
        self.steps["variables"] = [step for step in steps.values() if step]
        self.steps["create"] = [
            {"id": match.id, "name": match.name, "type": match.type, "collection": match.destination.id}
            for match in self.matching.matches
            if match.destination and match.id in steps and not match.variable
        ]

    def _description(self, match: Match, scopes: list[str]) -> str:
        """The variable's description. Its last line states the unit, if name, scopes and alias suggest another."""
        token, old = match.token, match.variable
        text, stated = stated_unit(old.description if old else "")
        if token.description is not None:
            text, given = stated_unit(token.description)
            stated = given if given is not None or token.is_ours else stated
        values = {**(old.values if old else {}), **match.values}
        future = Variable(match.id, match.name, Collection("", ""), match.type, values, tuple(scopes))
        if match.type == "STRING":
            return with_unit(text, KEYWORD if token.unit == KEYWORD else stated)
        if match.type != "FLOAT":
            return with_unit(text, stated)
        implied, first = own_unit(future), next(iter(values.values()), None)
        if implied is None and isinstance(first, Alias):
            target = self.system.variables.get(first.id)
            implied = self._units.get(first.id, css_unit(self.system, target) if target else "px")
        implied = "px" if implied is None else implied
        if token.unit not in (None, stated, KEYWORD):
            stated = None if token.unit == implied else token.unit
        self._units[match.id] = implied if stated is None else "px" if stated == REM else stated
        return with_unit(text, stated)

    def _variable(self, match: Match) -> Json:
        assert match.destination
        token, old, destination = match.token, match.variable, match.destination
        title = f"{destination.group.name}::{match.name}"
        values = {mode: new for mode, new in match.values.items() if not (old and is_same(old.values.get(mode), new))}
        syntax = token.code_syntax
        old_syntax = old.code_syntax if old else {}
        usual_scopes = list(old.scopes) if old else [_SCOPE_OF_KIND.get((token.kind, match.type), "ALL_SCOPES")]
        scopes = usual_scopes if token.scopes is None else token.scopes
        details = {
            "description": (self._description(match, scopes), old.description if old else ""),
            "scopes": (scopes, list(old.scopes) if old else ["ALL_SCOPES"]),
            "hidden": (token.hidden, old.hidden if old else False),
            "codeSyntax": (syntax, old_syntax),
        }
        step: Json = {name: new for name, (new, present) in details.items() if new is not None and new != present}
        if "codeSyntax" in step:
            step["codeSyntax"] = {**dict.fromkeys(old_syntax, ""), **step["codeSyntax"]}
        if not old:
            self._record("create", "variable", title + (f" (for {token.label})" if match.name != token.name else ""))
            step["origin"] = token.key
        else:
            modes = {**old.collection.modes, **destination.modes}
            changes = [
                f"{modes[mode]} {show_value(old.values[mode], self.names) if mode in old.values else 'new'}"
                f" -> {show_value(new, self.names)}"
                for mode, new in values.items()
            ]
            if changes or step:
                self._record("update", "variable", f"{title}: {'; '.join([*changes, *step])}")
            if old.name != match.name:
                self._record("rename", "variable", f"{destination.group.name}::{old.name} -> {match.name}")
                step["name"] = match.name
            if not step and not values:
                self.counts["unchanged"] += 1
                return {}
        self._keep_notes(token)
        return {**step, "id": match.id, "token": token.label, "values": _for_plugin(values)}

    def _style(self, match: Match) -> None:
        old, token = match.style, match.token
        step: Json = {"token": token.label, "type": match.type, "name": match.name, "fields": match.values}
        if token.description is not None:
            step["description"] = token.description
        if not old:
            self._record("create", "style", match.name)
            self._keep_notes(token)
            self.steps["styles"].append({**step, "origin": token.key})
            return
        attributes = style_attributes(old, self._ids)
        present = setter_fields(old.type, attributes)
        if old.type == "TEXT":
            face = old.fields["fontName"]["style"]
            present = {"fontWeight": style_weight(face), "italic": is_italic(face), **present}
        is_changed = not all(is_same(present.get(name), value) for name, value in match.values.items())
        is_described = token.description not in (None, old.description)
        if is_changed or is_described:
            self._record("update", "style", match.name)
            self._keep_notes(token)
        if old.name != match.name:
            self._record("rename", "style", f"{old.name} -> {match.name}")
        if is_changed or is_described or old.name != match.name:
            self.steps["styles"].append({**step, "id": old.id, "fields": match.values if is_changed else {}})
        else:
            self.counts["unchanged"] += 1

    def _delete_styles(self) -> None:
        types = {match.type for match in self.matching.matches if match.is_style}
        claimed = {match.style.id for match in self.matching.matches if match.style}
        for style in self.system.styles:
            if style.type in types and style.id not in claimed and not self._is_unread(style.name):
                self._record("delete", "style", style.name)
                self.steps["deleteStyles"].append(style.id)
