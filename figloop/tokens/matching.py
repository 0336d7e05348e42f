"""Decides which collection, mode, variable or style of the Figma file each token stands for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from figloop.core.errors import ToolError
from figloop.css.names import css_name, slug
from figloop.design.model import Collection, Style, Variable
from figloop.design.typography import WEIGHT_NAMES
from figloop.design.variables import by_collection
from figloop.tokens.css_write import Stylesheet, mode_slugs
from figloop.tokens.incoming import (
    DEFAULT,
    MAX_MODES,
    STYLE_TYPES,
    DeclaredCollection,
    Finder,
    Problem,
    Token,
    bad_file,
    fold_name,
    nfc,
)
from figloop.tokens.resolver import Resolver
from figloop.tokens.units import is_font_weight

MAX_MODE_NAME = 40
_PLACEHOLDER_MODES = ("Mode 1", "Default")
_STANDS_FOR_STYLE = Problem("it stands for a style that CSS cannot describe in full", False)

Known = TypeVar("Known", Collection, Variable, Style)


@dataclass(eq=False)
class Destination:
    """The collection that tokens go into, as it will be after the import."""

    id: str
    group: DeclaredCollection
    existing: Collection | None
    modes: dict[str, str] = field(default_factory=dict)  # id to name, of the modes that the file mentions
    mode_ids: dict[str, str] = field(default_factory=dict)  # by the file's name for the mode
    matches: list[Match] = field(default_factory=list)
    is_guessed: bool = False  # chosen only because it has variables named like the tokens
    names_modes: bool = False  # the file says which modes there are

    @property
    def unmatched_modes(self) -> dict[str, str]:
        """Id to name, of the existing modes that no mode of the file stands for yet."""
        existing = self.existing.modes if self.existing else {}
        return {key: name for key, name in existing.items() if key not in self.modes}

    def add_mode(self, name_in_file: str, mode_id: str, name: str) -> None:
        self.mode_ids[name_in_file], self.modes[mode_id] = mode_id, name


@dataclass(eq=False)
class Match:
    """A token, and the variable or style that it becomes."""

    token: Token
    id: str
    name: str
    type: str
    problem: Problem | None
    destination: Destination | None = None  # None for a style or a library's variable
    variable: Variable | None = None
    style: Style | None = None
    values: dict[str, Any] = field(default_factory=dict)  # by mode id; of a style, by the setter's field

    @property
    def is_style(self) -> bool:
        return self.token.type in STYLE_TYPES

    @property
    def is_writable(self) -> bool:
        return not self.problem and (self.is_style or self.destination is not None)


def pair(wanted: Sequence[tuple[str, str]], existing: Sequence[Known]) -> list[Known | None]:
    """The existing item for each wanted key and name: found by key, or else by name.

    Where two wanted items share a key, the one that also has the existing item's name gets it.
    """
    by_key = {item.origin: item for item in existing if item.origin}
    by_key.update((item.key, item) for item in existing if item.key)
    by_name: dict[str, list[Known]] = {}
    for item in reversed(existing):
        by_name.setdefault(nfc(item.name), []).append(item)
    pairs: list[Known | None] = [None] * len(wanted)
    taken = set()
    for needs_name in (True, False):
        for index, (key, name) in enumerate(wanted):
            keyed = None if pairs[index] else by_key.get(key)
            if keyed and keyed.id not in taken and (not needs_name or nfc(keyed.name) == nfc(name)):
                pairs[index] = keyed
                taken.add(keyed.id)
    for index, (_, name) in enumerate(wanted):
        namesakes = by_name.get(nfc(name), [])
        while namesakes and not pairs[index]:
            named = namesakes.pop()
            pairs[index] = None if named.id in taken else named
    return pairs


class Matching:
    def __init__(self, resolver: Resolver, collection: str, fallback: str, mode: str) -> None:
        """`collection`, or else `fallback`, names the collection for tokens that the file puts in no collection."""
        self.resolver = resolver
        self.file = file = resolver.file
        self.system = system = resolver.system
        self.mode = mode or file.default_mode
        self.matches = [
            Match(token, f"new:{index}", token.name, token.type, token.problem)
            for index, token in enumerate(file.tokens)
        ]
        self.local = [item for item in system.collections.values() if not item.remote]
        self.members = by_collection(system.local_variables)
        self.sheet = Stylesheet(system) if file.is_css else None
        self.destinations: list[Destination] = []
        self._by_name: dict[str, Destination] = {}
        self._assign_declared()
        self._assign_undeclared(collection, fallback)
        for destination in self.destinations:
            self._match_variables(destination)
            self._match_modes(destination)
            for match in destination.matches:
                self._fill_modes(match, destination)
        self._refuse_moves()
        if self.sheet:
            self._match_css_styles(self.sheet)
        else:
            self._match_styles()

    def _destination(self, group: DeclaredCollection, existing: Collection | None) -> Destination:
        destination = Destination(
            existing.id if existing else f"new:collection{len(self.destinations)}", group, existing
        )
        self.destinations.append(destination)
        self._by_name.setdefault(destination.id if existing else group.name, destination)
        return destination

    def _assign_declared(self) -> None:
        groups = [group for group in self.file.groups if not group.is_library]
        existing = pair([(group.key, group.name) for group in groups], self.local)
        destinations = {group: self._destination(group, found) for group, found in zip(groups, existing)}
        by_key = {variable.key: variable for variable in self.system.variables.values()}
        for match in self.matches:
            group = match.token.group
            if group and group.is_library:
                match.variable = by_key.get(match.token.key)
                match.id = match.variable.id if match.variable else "library:" + match.token.key
            elif group:
                self._assign(match, destinations[group])

    def _assign(self, match: Match, destination: Destination) -> None:
        match.destination = destination
        destination.matches.append(match)
        if not any(step.strip() for step in match.name.split("/")):
            match.problem = match.problem or Problem("it has no name")
        match.name = figma_name(match.name)

    def _named_destination(self, name: str) -> Destination:
        found = [item for item in self.local if name in (item.id, item.name)]
        found = found or [item for item in self.local if fold_name(item.name) == fold_name(name)]
        if self.sheet and not found:
            found = [item for item in self.local if self.sheet.attributes[item.id] == f"data-{name}"]
        if len(found) > 1:
            hint = f"Pass collection as one of: {', '.join(item.id for item in found)}."
            raise ToolError("AMBIGUOUS", f'{len(found)} collections are named "{name}".', hint)
        existing = found[0] if found else None
        known = self._by_name.get(existing.id if existing else name)
        return known or self._destination(DeclaredCollection(existing.name if existing else name, {}), existing)

    def _variables_by_name(self) -> dict[str, list[Variable]]:
        """The file's variables by their CSS names if the tokens are CSS, and otherwise by their names in Figma."""
        if self.sheet:
            exported = {name: [self.system.variables[key]] for key, name in self.sheet.names.items()}
            # The variable that is exported as --spacing-base also goes by its own name.
            own = [one for one in exported.get(css_name("spacing"), ()) if slug(one.name) == "spacing"]
            return {"--spacing": own, **exported}
        known: dict[str, list[Variable]] = {}
        for variable in self.system.local_variables:
            known.setdefault(nfc(variable.name), []).append(variable)
        return known

    def _assign_undeclared(self, collection: str, fallback: str) -> None:
        matches = [match for match in self.matches if not (match.token.group or match.is_style or match.problem)]
        if collection and not matches:
            message = "This file puts all its variables in collections of its own."
            raise ToolError("BAD_ARGUMENT", message, "Leave out collection.")
        if not matches:
            return
        known = self._variables_by_name()
        style_names = set(self.sheet.style_names.values()) if self.sheet else set()
        declared = len(self.destinations)
        chosen = self._named_destination(collection) if collection else None
        unmatched = []
        for match in matches:
            found = known.get(match.token.label if self.sheet else figma_name(match.name), [])
            if found and found[0].remote:
                match.variable, match.id = found[0], found[0].id
            elif match.token.label in style_names:
                match.problem = _STANDS_FOR_STYLE
            elif len(found) == 1 and (not chosen or chosen.id == found[0].collection.id):
                match.variable = found[0] if self.sheet else None
                key = found[0].collection.id
                self._assign(match, self._by_name.get(key) or self._named_destination(key))
            else:
                unmatched.append(match)
        for destination in self.destinations[declared:]:
            destination.is_guessed = destination is not chosen
        # New tokens join the collection that has most of the others.
        usual = Counter(match.destination for match in matches if match.destination).most_common(1)
        by_hint = {"": usual[0][0]} if usual else {}
        for match in unmatched:
            hint = match.token.collection_hint
            if not chosen and hint not in by_hint:
                by_hint[hint] = self._named_destination(hint or fallback)
            self._assign(match, chosen or by_hint[hint])

    def _match_variables(self, destination: Destination) -> None:
        claimed = {match.variable.id for match in destination.matches if match.variable}
        matches = [match for match in destination.matches if not match.variable]
        free = [variable for variable in self.members.get(destination.id, ()) if variable.id not in claimed]
        for match, found in zip(matches, pair([(match.token.key, match.name) for match in matches], free)):
            match.variable = found
            if self.sheet and not found and css_name(match.name) != match.token.label:
                match.token.code_syntax = {"WEB": f"var({match.token.label})"}
        for match in destination.matches:
            if match.variable:
                match.id = match.variable.id
                if self.sheet or figma_name(nfc(match.variable.name)) == match.name:
                    match.name = match.variable.name
        first: dict[str, Match] = {}
        for match in sorted(destination.matches, key=lambda match: not match.variable):
            twin = first.setdefault(match.name, match)
            # Variables that shared a name in the exported file are kept apart by their keys.
            if twin is not match and not match.variable and match.token.key in ("", twin.token.key):
                match.problem = match.problem or Problem(f"{twin.token.label} has the same name in Figma")

    def _mode_names(self, destination: Destination) -> tuple[list[str], bool]:
        """The file's modes, the default first, and whether the file names the default mode."""
        declared = list(destination.group.modes)
        if self.mode and len(declared) > 1:
            raise ToolError(
                "BAD_ARGUMENT", f'The file names the modes of "{destination.group.name}".', "Leave out mode."
            )
        given = [match.token.values for match in destination.matches]
        used = [mode for mode in dict.fromkeys(mode for values in given for mode in values) if mode != DEFAULT]
        if max(len(used), len(declared)) > MAX_MODES:
            raise bad_file(f'The file gives "{destination.group.name}" over {MAX_MODES} modes.')
        if self.mode:
            return list(dict.fromkeys([self.mode, *(mode for mode in used if mode not in declared)])), True
        if declared:
            return declared, True
        return self._undeclared_mode_names(destination, used)

    def _undeclared_mode_names(self, destination: Destination, used: list[str]) -> tuple[list[str], bool]:
        """The modes of a token file that declares none. A mode that repeats the default values is the default."""
        given = [match.token.values for match in destination.matches]
        has_default = any(DEFAULT in values for values in given if len(values) > 1 or len(used) == 1)
        if used and not has_default and self.sheet and (len(used) > 1 or not destination.existing):
            return sorted(used, key=lambda mode: mode not in ("light", "default")), True
        for mode in used:
            both = [values for values in given if mode in values and DEFAULT in values]
            is_everywhere = len(used) > 1 and len(both) == sum(len(values) > 1 for values in given)
            is_repeated = both and all(values[mode] == values[DEFAULT] for values in both)
            if is_repeated and (is_everywhere or mode in self.file.root_modes or (self.sheet and mode == "light")):
                return [mode, *(other for other in used if other != mode)], True
        return [DEFAULT, *used], False

    def _match_modes(self, destination: Destination) -> None:
        names, is_named = self._mode_names(destination)
        destination.names_modes = not self.mode and (is_named or len(names) > 1)
        existing = destination.existing
        # A mode's id means something only in the collection that it was exported from.
        if existing and existing.key == destination.group.key and not self.mode:
            for name in names:
                if destination.group.modes.get(name) in destination.unmatched_modes:
                    destination.add_mode(name, destination.group.modes[name], name)
        if existing and self.sheet:
            for key, word in mode_slugs(existing).items():
                if word in names:
                    destination.add_mode(word, key, existing.modes[key])
        _match_modes_by_name(destination, names)
        if existing and names[0] not in destination.mode_ids:
            default = existing.default_mode
            if not is_named:
                destination.add_mode(DEFAULT, default, existing.modes[default])
            elif len(names) > 1 and destination.unmatched_modes.get(default) in _PLACEHOLDER_MODES:
                destination.add_mode(names[0], default, names[0])
        for index, name in enumerate(names):
            if name not in destination.mode_ids:
                destination.add_mode(
                    name, f"{destination.id}/new{index}", name or ("Base" if "Default" in names else "Default")
                )
        destination.mode_ids = {name: destination.mode_ids[name] for name in names}

    def _fill_modes(self, match: Match, destination: Destination) -> None:
        token, variable = match.token, match.variable
        derived = {destination.mode_ids.get(mode): value for mode, value in token.derived.items()}
        for mode_id, mode in self._supplying_modes(match, destination).items():
            value = derived.get(mode_id, token.values[mode]) if mode == DEFAULT else token.values[mode]
            if variable:
                if variable.type == "TIMING" and type(value) is float and (self.sheet or token.kind == "duration"):
                    value /= 1000  # Figma's timings are in seconds
                if variable.type == "STRING" and type(value) in (int, float) and is_font_weight(variable):
                    value = WEIGHT_NAMES.get(value, value)
                # CSS loses precision, so text that equals the export of the present value leaves that value as it is.
                if (
                    self.sheet
                    and mode_id in variable.values
                    and self.sheet.value(variable, mode_id) == token.written[mode]
                ):
                    value = variable.values[mode_id]
            match.values[mode_id] = value

    def _supplying_modes(self, match: Match, destination: Destination) -> dict[str, str]:
        """By the id of each mode to be written, the token's mode that supplies its value."""
        values = match.token.values
        has_other_names = values.keys() - destination.mode_ids.keys() - {DEFAULT}
        finder = Finder((name, name) for name in destination.mode_ids) if has_other_names else None
        modes = dict.fromkeys(destination.mode_ids.values(), DEFAULT) if DEFAULT in values else {}
        for mode in values:
            found = [mode] if mode in destination.mode_ids else finder.find(mode) if finder and mode else []
            if len(found) == 1 and mode != DEFAULT:
                modes[destination.mode_ids[found[0]]] = mode
            elif mode != DEFAULT and not (self.mode and mode in destination.group.modes):
                match.problem = match.problem or Problem(f'its collection declares no mode "{mode}"')
        if not match.variable and values:
            for mode_id in (*destination.modes, *(destination.existing.modes if destination.existing else ())):
                modes.setdefault(mode_id, DEFAULT if DEFAULT in values else next(iter(values)))
        elif match.variable and DEFAULT in values and not self.mode and (self.sheet or not destination.names_modes):
            # A mode that the file leaves out goes on sharing the default's value, as a theme shares that of :root.
            old = match.variable.values
            for mode_id in destination.unmatched_modes:
                if old.get(mode_id) == old.get(match.variable.collection.default_mode):
                    modes[mode_id] = DEFAULT
        return modes

    def _refuse_moves(self) -> None:
        claimed = {match.id for match in self.matches}
        unclaimed = {item.key: item for item in self.system.local_variables if item.key and item.id not in claimed}
        for match in self.matches:
            left = unclaimed.get(match.token.key)
            if left and match.destination and not match.variable:
                reason = f'Figma cannot move it out of "{left.collection.name}"; remove its key to make a new variable'
                match.problem = match.problem or Problem(reason)

    def _match_styles(self) -> None:
        for style_type in STYLE_TYPES:
            matches = [match for match in self.matches if match.type == style_type]
            styles = [style for style in self.system.styles if style.type == style_type]
            for match, found in zip(matches, pair([(match.token.key, match.name) for match in matches], styles)):
                match.style = found
                if found and nfc(found.name) == match.name:
                    match.name = found.name

    def _match_css_styles(self, sheet: Stylesheet) -> None:
        styles = {sheet.style_names[style.id]: style for style in self.system.styles}
        for match in self.matches:
            style = styles.get(match.token.label)
            if not style or not match.is_style:
                continue
            is_as_written = sheet.style_value(style) == match.token.written_for(DEFAULT)
            effects = style.fields.get("effects", ())
            says_all = all(effect["visible"] and effect["type"].endswith("_SHADOW") for effect in effects)
            if style.type == match.type and (is_as_written or says_all):
                match.style, match.name = style, style.name
                if is_as_written:
                    match.problem, match.token.attributes = None, {}
            else:
                match.problem = _STANDS_FOR_STYLE


def _match_modes_by_name(destination: Destination, names: list[str]) -> None:
    for fold in (nfc, fold_name, lambda name: fold_name(slug(name)) if re.search(r"\w", name) else name):
        for name in names:
            fitting = [(key, known) for key, known in destination.unmatched_modes.items() if fold(known) == fold(name)]
            if name and name not in destination.mode_ids and len(fitting) == 1:
                destination.add_mode(name, *fitting[0])


def figma_name(name: str) -> str:
    """Replaces the characters that a variable's name cannot hold."""
    return re.sub(r"[.{}]|^\$", "_", name)
