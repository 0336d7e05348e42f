"""Joins several sets of tokens: those of a Tokens Studio file, or the files of a folder.

A group of themes becomes a collection with a mode for each theme. So do sets that hold the same tokens.
"""

from __future__ import annotations

import copy
import json
import re
from collections import Counter
from typing import Any

from figloop.design.variables import Json
from figloop.tokens.dtcg_json import member, value_key
from figloop.tokens.dtcg_read import finish_reading, read_dtcg
from figloop.tokens.incoming import (
    DEFAULT,
    MAX_MODES,
    STYLE_TYPES,
    DeclaredCollection,
    Token,
    TokenFile,
    bad_file,
    clean_name,
    fold_name,
)

MAX_SETS = 1000
_FIRST_STEP = re.compile(r'"\$?value": "[^"{$]*(?:\{|\$(?!\d))([^{}."]+)\.')

Modes = dict[str, list[str]]  # by name, the sets that fill it; a later one overrides


def read_document(document: Any) -> TokenFile:
    if not isinstance(document, dict):
        raise bad_file("A DTCG file is one JSON object of groups and tokens, and this is not.")
    if _has_sets(document):
        return read_sets(document)
    return finish_reading(read_dtcg(_wrapped(document) if _is_plain(document) else document))


def _is_plain(data: Json) -> bool:
    """The JSON has nothing but names and values, as in a palette."""
    return not value_key(data) and all(
        name[:1] != "$" and (not isinstance(child, dict) or _is_plain(child)) for name, child in data.items()
    )


def _wrapped(data: Json) -> Json:
    return {name: _wrapped(child) if isinstance(child, dict) else {"$value": child} for name, child in data.items()}


def _has_sets(document: Json) -> bool:
    """Older files of Tokens Studio show that they have sets only by aliases that leave out the top level."""
    if "$themes" in document or member(document.get("$metadata"), "tokenSetOrder", list):
        return True
    tops = [top for name, top in document.items() if name[:1] != "$"]
    if "$extensions" in document or not all(isinstance(top, dict) and not value_key(top) for top in tops):
        return False
    first_steps = set(_FIRST_STEP.findall(json.dumps(tops, ensure_ascii=False)))
    return (
        bool(first_steps) and first_steps.isdisjoint(document) and first_steps <= {name for top in tops for name in top}
    )


def read_sets(document: Json, folder: str = "") -> TokenFile:
    """`folder` names the folder whose files are the sets, if they come from one."""
    sets = _sets_in_order(document)
    collections = _themed(member(document, "$themes", list) or [], list(sets))
    themed = {name for modes in collections.values() for members in modes.values() for name in members}
    file = TokenFile(groups=[group for part in sets.values() for group in part.groups])
    for family in _families({name: part for name, part in sets.items() if name not in themed}):
        first = sets[family[0]]
        if len(family) > 1 or first.default_mode:
            title = family[0].rpartition("/")[0] or folder or "Theme"
            title = family[0] if title in collections else title
            collections[title] = {sets[name].default_mode or name.rpartition("/")[2]: [name] for name in family}
            continue
        for token in first.tokens:
            token.collection_hint, token.in_set = "" if folder else family[0], f"{family[0]}.{token.label}"
        file.tokens += first.tokens
    groups = [DeclaredCollection(clean_name(title), dict.fromkeys(modes, "")) for title, modes in collections.items()]
    for group, modes in zip(groups, collections.values()):
        file.tokens += merged_modes(group, modes, sets)
    filled = {token.group for token in finish_reading(file).tokens if token.type not in STYLE_TYPES}
    file.groups += [group for group in groups if group in filled]
    return file


def _sets_in_order(document: Json) -> dict[str, TokenFile]:
    listed = [name for name in member(document.get("$metadata"), "tokenSetOrder", list) or () if isinstance(name, str)]
    names = [name for name in dict.fromkeys([*listed, *document]) if name in document and name[:1] != "$"]
    if len(names) > MAX_SETS:
        raise bad_file(f"There are over {MAX_SETS} sets of tokens.", "Import them in parts.")
    for name in names:
        if not isinstance(document[name], dict):
            raise bad_file(f'The set "{name[:80]}" is not a JSON object of groups and tokens.')
    return {name: read_dtcg(document[name]) for name in names}


def _themed(themes: list[Any], names: list[str]) -> dict[str, Modes]:
    """By the name of each group of themes, its modes. `names` are those of all sets."""
    if len(themes) > MAX_SETS:
        raise bad_file(f"There are over {MAX_SETS} themes.", "Import them in parts.")
    collections: dict[str, Modes] = {}
    titles: dict[str, str] = {}
    for theme in themes:
        chosen = member(theme, "selectedTokenSets", dict) or {}
        title = clean_name(member(theme, "group", str) or "") or "Theme"
        modes = collections.setdefault(titles.setdefault(fold_name(title), title), {})
        mode = clean_name(member(theme, "name", str) or "") or "Default"
        absent = sorted({name for name, use in chosen.items() if use == "enabled"}.difference(names))
        if absent:
            raise bad_file(f'The theme "{mode[:80]}" needs the set "{absent[0][:80]}", which is not there.')
        modes[mode] = [name for name in names if chosen.get(name) == "enabled"]
    # A set that the themes of several groups enable is only referred to, and is not copied into each collection.
    users = Counter(name for modes in collections.values() for name in set().union(*modes.values()))
    kept = {
        title: {mode: [name for name in some if users[name] == 1] for mode, some in modes.items()}
        for title, modes in collections.items()
    }
    return {title: modes for title, modes in kept.items() if any(modes.values())}


def _families(sets: dict[str, TokenFile]) -> list[list[str]]:
    """Groups the sets that share most of their token names, such as light and dark."""
    families: list[tuple[set[str], list[str]]] = []
    for name, part in sets.items():
        labels = set() if part.groups else {token.label for token in part.tokens}
        for known, family in families:
            if name.rpartition("/")[0] == family[0].rpartition("/")[0] and 2 * len(known & labels) > len(labels):
                family.append(name)
                break
        else:
            families.append((labels, [name]))
    return [sorted(family, key=_default_first) for _, family in families]


def _default_first(name: str) -> tuple[bool, bool]:
    return "dark" in name.lower(), not re.search("(?i)light|default", name)


def merged_modes(group: DeclaredCollection, modes: Modes, sets: dict[str, TokenFile]) -> list[Token]:
    """A mode that lacks a token gets the value of the first mode."""
    if len(modes) > MAX_MODES:
        raise bad_file(f'The file gives "{group.name}" over {MAX_MODES} modes.')
    tokens: dict[str, Token] = {}
    for at, (mode, names) in enumerate(modes.items()):
        for label, source in {token.label: token for name in names for token in sets[name].tokens}.items():
            if label not in tokens:
                token = tokens[label] = copy.copy(source)
                token.group, token.in_set = group, f"{group.name}.{label}"
                token.written, token.figma_aliases = (
                    ({}, {}) if at else (dict(source.written), dict(source.figma_aliases))
                )
            token = tokens[label]
            token.problem = token.problem or source.problem
            if source.written:
                token.written[mode] = source.written[DEFAULT]
            if source.figma_aliases:
                token.figma_aliases[mode] = source.figma_aliases[DEFAULT]
    return list(tokens.values())
