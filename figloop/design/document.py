"""Makes a Design from a whole export: the plugin's, a REST `file` or `nodes` reply, or a bare node."""

from __future__ import annotations

from collections import Counter
from typing import Any

from figloop.core.errors import ToolError
from figloop.design.appearance import Json
from figloop.design.model import Component, Design, Layer, Style
from figloop.design.rest import read_tree
from figloop.design.variables import read_collection, read_variable

FORMAT_VERSION = 1  # the `figloop` member of an export; plugin/main/read/read.js writes it


def read_design(export: Any) -> Design:
    """The design in one export, or in the list of exports that the plugin's `readLayers` returns."""
    design = Design([])
    for entry in _entries(export):
        if int(entry.get("figloop", 0)) > FORMAT_VERSION:
            raise ToolError("BAD_SNAPSHOT", "This export was made by a newer figloop.", "Update figloop.")
        design.unread_roots += int(entry.get("unreadRoots", 0))
        design.file_key = str(entry.get("fileTag", ""))
        parent = None
        for ancestor in entry.get("ancestors", ()):
            parent = _adopt(parent, ancestor)
        design.roots.append(_adopt(parent, entry["document"]))
        _read_variables(design, entry)
        _read_styles(design, entry)
        _read_components(design, entry)
    _mark_namesakes(design)
    _name_families(design)
    return design


def _entries(export: Any) -> list[Json]:
    if isinstance(export, list):
        return [entry for item in export for entry in _entries(item)]
    if "document" in export:
        return [export]
    if "nodes" in export:
        return [entry for entry in export["nodes"].values() if entry]
    return [{"document": export}]


def _adopt(parent: Layer | None, node: Json) -> Layer:
    layer = read_tree(node, parent)
    if parent:
        parent.children.append(layer)
    return layer


def _read_variables(design: Design, entry: Json) -> None:
    for key, raw in (entry.get("variableCollections") or {}).items():
        design.collections[key] = read_collection(key, raw)
    for key, raw in (entry.get("variables") or {}).items():
        design.variables[key] = read_variable(key, raw, design.collections)


def _read_styles(design: Design, entry: Json) -> None:
    for key, raw in (entry.get("styles") or {}).items():
        design.styles[key] = Style(
            key,
            str(raw["name"]),
            str(raw.get("styleType", "")).replace("FILL", "PAINT"),  # REST's word, and the Plugin API's
            key=str(raw.get("key", "")),
            description=str(raw.get("description") or ""),
            remote=bool(raw.get("remote")),
            has_namesake=bool(raw.get("hasNamesake")),
        )


def _read_components(design: Design, entry: Json) -> None:
    sets = entry.get("componentSets") or {}
    mains = entry.get("componentDefinitions") or {}
    for key, raw in (entry.get("components") or {}).items():
        family = sets.get(raw.get("componentSetId"), {})
        definitions = (family or raw).get("componentPropertyDefinitions")
        definitions = definitions or mains.get(key, {}).get("componentPropertyDefinitions") or {}
        design.components[key] = Component(
            key,
            str(raw["name"]),
            str(family.get("name") or raw["name"]),
            str(raw["componentSetId"]) if family else None,
            str(raw.get("key", "")),
            str(raw.get("description") or family.get("description") or ""),
            bool(raw.get("remote")),
            {name: definition.get("defaultValue") for name, definition in definitions.items()},
        )


def _mark_namesakes(design: Design) -> None:
    names = Counter(variable.name for variable in design.variables.values())
    for variable in design.variables.values():
        variable.has_namesake |= names[variable.name] > 1
    # One style may be listed twice, under the export's id and the Plugin API's.
    distinct = {(style.type, style.name, style.key or style.id) for style in design.styles.values()}
    kinds = Counter(style[:2] for style in distinct)
    for style in design.styles.values():
        style.has_namesake |= kinds[style.type, style.name] > 1


def _name_families(design: Design) -> None:
    """Where an export lacks a variant's set, its instances tell the name: Figma names them after the set."""
    orphans: dict[str | None, Counter[str]] = {
        key: Counter() for key, component in design.components.items() if "=" in component.name and not component.set_id
    }
    if not orphans:
        return
    for layer in design.walk():
        if layer.component in orphans:
            orphans[layer.component][layer.name] += 1
    for key, names in orphans.items():
        if key and names:
            design.components[key] = design.components[key]._replace(family=names.most_common(1)[0][0])
