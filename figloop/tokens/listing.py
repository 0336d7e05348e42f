"""Variables and styles as lines of text."""

from __future__ import annotations

import re
from collections import Counter

from figloop.core.results import compact
from figloop.design.model import Alias, Collection, Color, Style, Value, Variable
from figloop.design.variables import DesignSystem, Extension, by_collection, composed_parts, is_composed
from figloop.tokens.paging import summary_of
from figloop.tokens.styles import TEXT_DEFAULTS, spelling, style_attributes
from figloop.tokens.units import plain_number

Row = tuple[str, str]  # a heading, and a line under it


def token_rows(system: DesignSystem, part: DesignSystem, details: bool) -> list[Row]:
    references = {key: system.reference(variable) for key, variable in system.variables.items()}
    headings = {key: _heading(collection, details) for key, collection in part.collections.items()}
    rows = [
        (headings[variable.collection.id], _variable(variable, references, details))
        for variable in part.variables.values()
    ]
    filled = {variable.collection.id for variable in part.variables.values()}
    rows += [(heading, "(no variables)") for key, heading in headings.items() if key not in filled]
    for extension in part.extensions:
        parents: list[Collection | Extension] = [*system.collections.values(), *system.extensions]
        parent = next((_name(item.name) for item in parents if item.id == extension.parent), "a library's collection")
        heading = f"# {_name(extension.name)} extends {parent}, modes: {' | '.join(extension.modes.values())}"
        for key, values in extension.overrides.items():
            shown = [
                show_value(values[mode], references) if mode in values else "inherited" for mode in extension.modes
            ]
            rows.append((heading, f"{_name(references.get(key, key))} = {' | '.join(shown)}"))
        rows += [] if extension.overrides else [(heading, "(no overrides)")]
    names = spelling(references)
    for style in part.styles:
        attributes = style_attributes(style, names).items()
        pairs = [f"{name}={compact(text)}" for name, text in attributes if TEXT_DEFAULTS.get(name) != text]
        line = " ".join([_name(system.reference(style)), *pairs]) + _notes(style, details)
        rows.append((f"# {style.type.title()} styles", line))
    return rows


def overview(part: DesignSystem) -> list[str]:
    """The collections, groups and styles that a listing can be filtered by."""
    names = {key: [item.name for item in items] for key, items in by_collection(part.variables.values()).items()}
    lines = [
        f"{collection.name} ({' | '.join(collection.modes.values())}): {summary_of(names.get(key, []), 'variables')}"
        for key, collection in part.collections.items()
    ]
    lines += [f"{extension.name}: overrides {len(extension.overrides)} variables" for extension in part.extensions]
    styles = Counter(style.type for style in part.styles)
    return lines + [f"{kind.title()} styles: {count}" for kind, count in styles.items()]


def _heading(collection: Collection, details: bool) -> str:
    text = f"# {_name(collection.name)}{' (library)' if collection.remote else ''}"
    return f"{text}, modes: {' | '.join(collection.modes.values())}" + (f" id={collection.id}" if details else "")


def _name(name: str) -> str:
    return name if name.isprintable() and not re.search('^[#"]| = ', name) else compact(name)


def _variable(variable: Variable, references: dict[str, str], details: bool) -> str:
    values = [show_value(variable.values.get(mode), references) for mode in variable.collection.modes]
    line = f"{_name(references[variable.id])} = {' | '.join(values if len(set(values)) > 1 else values[:1])}"
    if details:
        line += f" type={variable.type} scopes={','.join(variable.scopes) or 'none'}"
        line += "".join(f" {platform}={compact(text)}" for platform, text in variable.code_syntax.items())
        line += " hidden" if variable.hidden else ""
    return line + _notes(variable, details)


def _notes(item: Variable | Style, details: bool) -> str:
    identity = f" id={item.id} key={item.key}" if details else ""
    return identity + (" // " + " ".join(item.description.split()) if item.description.strip() else "")


def show_value(value: Value | None, references: dict[str, str]) -> str:
    if isinstance(value, Alias):
        return "{" + references.get(value.id, f"missing {value.id}") + "}"
    if isinstance(value, Color):
        return value.hex
    if isinstance(value, dict) and is_composed(value):
        color, opacity = (show_value(part, references) for part in composed_parts(value))
        return f"{color} at {opacity}%"
    return compact(plain_number(value) if isinstance(value, float) else value)
