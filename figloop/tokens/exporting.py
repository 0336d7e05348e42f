"""Picks a part of the design system, and writes that part as a token file."""

from __future__ import annotations

import json
from dataclasses import replace

from figloop.core.context import Arguments
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.results import first_of
from figloop.design.collector import collector_paused
from figloop.design.model import Collection, Variable
from figloop.design.variables import DesignSystem, Extension, aliases_in, is_composed
from figloop.tokens.css_write import Stylesheet
from figloop.tokens.dtcg_write import write_dtcg
from figloop.tokens.paging import word_filter

_NAMES_SHOWN = 30
_TYPES = ("COLOR", "FLOAT", "STRING", "BOOLEAN", "EASING", "TIMING")


def chosen_part(system: DesignSystem, arguments: Arguments) -> DesignSystem:
    matches, kind, wanted = word_filter(arguments.get("name", "")), arguments.get("type"), arguments.get("collection")
    named = _collections_named(system, wanted)
    chosen = {item.id: item for item in named if isinstance(item, Collection)}
    fitting = {
        key
        for key, variable in system.variables.items()
        if kind in (None, "variables", variable.type.lower().replace("float", "number")) and matches(variable.name)
    }
    extensions = [
        replace(item, overrides={key: values for key, values in item.overrides.items() if key in fitting})
        for item in named
        if isinstance(item, Extension)
    ]
    variables = {key: item for key, item in system.variables.items() if key in fitting and item.collection.id in chosen}
    if "name" in arguments or kind not in (None, "variables"):
        chosen = {variable.collection.id: variable.collection for variable in variables.values()}
        extensions = [item for item in extensions if item.overrides]
    styles = [style for style in system.styles if kind in (None, "styles", style.type.lower()) and matches(style.name)]
    return DesignSystem(chosen, variables, [] if wanted else styles, extensions)


def _collections_named(system: DesignSystem, wanted: str | None) -> list[Collection | Extension]:
    """All local ones, if none is wanted."""
    everything: list[Collection | Extension] = [*system.collections.values(), *system.extensions]
    if not wanted:
        return [item for item in everything if not (isinstance(item, Collection) and item.remote)]
    named = [item for item in everything if wanted in (item.id, item.name)]
    named = named or [item for item in everything if item.name.lower() == wanted.lower()]
    if not named:
        names = [item.name for item in everything]
        hint = did_you_mean(wanted, names, f"Its collections: {', '.join(names) or 'none'}.")
        raise ToolError("NOT_FOUND", f'This file has no collection "{wanted}".', hint)
    return named


@collector_paused()
def token_file(system: DesignSystem, part: DesignSystem, kind: str, legacy: bool = False) -> tuple[str, Arguments]:
    """The file's text and a summary of its contents. The targets of aliases are added, so the file stands alone."""
    needed = system.with_targets([*part.variables, *(key for style in part.styles for key in system.targets_of(style))])
    broken = _broken(system)
    variables = {key: item for key, item in system.variables.items() if key in needed and key not in broken}
    used = set(part.collections) | {variable.collection.id for variable in variables.values()}
    styles = [style for style in part.styles if broken.keys().isdisjoint(system.targets_of(style))]
    kept = {style.id for style in styles}
    whole = DesignSystem({key: item for key, item in system.collections.items() if key in used}, variables, styles)
    left_out = [f"{system.variables[key].name}: {broken[key]}" for key in sorted(needed & broken.keys())]
    left_out += [f"{style.name}: it uses such a variable" for style in part.styles if style.id not in kept]
    left_out += [f"{item.name}: the overrides of an extended collection are only listed" for item in part.extensions]
    unwritten: list[str] = []
    if kind == "dtcg":
        text = json.dumps(write_dtcg(whole, legacy), ensure_ascii=False, indent=2) + "\n"
    else:
        sheet = Stylesheet(system, whole)
        text = sheet.css() if kind == "css" else sheet.tailwind()
        unwritten = sheet.left_out
    left_out += [f"{name}: CSS has no value for this style" for name in unwritten]
    report: Arguments = {"variables": len(variables), "styles": len(styles) - len(unwritten)}
    if left_out:
        report["leftOut"] = first_of(left_out, _NAMES_SHOWN)
    return text, report


def _broken(system: DesignSystem) -> dict[str, str]:
    """The variables that cannot be written, each with the reason."""
    users: dict[str, list[str]] = {}
    for key, variable in system.variables.items():
        for target in aliases_in(variable.values):
            users.setdefault(target, []).append(key)
    broken = {key: reason for key, variable in system.variables.items() if (reason := _unwritable(variable))}
    waiting = [*broken, *(target for target in users if target not in system.variables)]
    while waiting:
        target = waiting.pop()
        for key in users.get(target, ()):
            if key not in broken:
                broken[key] = "its alias leads to a variable that is deleted, out of reach or left out"
                waiting.append(key)
    return broken


def _unwritable(variable: Variable) -> str:
    if variable.type not in _TYPES:
        return f"token files have no form for the type {variable.type}"
    if variable.values.get(variable.collection.default_mode) is None:
        return "Figma gives no value for it"
    for value in variable.values.values():
        is_known = variable.type == "EASING" or is_composed(value) if isinstance(value, dict) else True
        if value is None or isinstance(value, list) or not is_known:
            return "its value has a form that is not known"
    return ""
