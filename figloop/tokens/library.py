"""Lists components and the team library, a line for each entry."""

from __future__ import annotations

import math
import re
from typing import Any

from figloop.core.context import Arguments, Context
from figloop.core.results import compact
from figloop.css.numbers import show_number
from figloop.tokens.paging import summary_of, word_filter

_DESCRIPTION_SHOWN = 120
_FEW = 3  # so few matches are shown in full
_KEYS_SHOWN = 20  # a key costs more than the rest of its line, and an id does as well within the file

Listing = tuple[list[tuple[str, str]], list[str]]  # rows under their headings, and an overview for when they are many


def component_rows(context: Context, arguments: Arguments, source: str) -> Listing:
    components = context.run("listComponents" if source == "local" else "listUsedComponents").value
    names = {item["id"]: item["name"] for item in components}
    names.update((variant["id"], item["name"]) for item in components for variant in item.get("variants", ()))
    matches = word_filter(arguments.get("query", ""))
    found = [item for item in components if matches(_searched_text(item)) or item["key"] == arguments.get("query")]
    in_full = arguments.get("details", "query" in arguments and len(found) <= _FEW)
    rows = []
    groups: dict[str, list[str]] = {}
    for item in found:
        heading = f"# Page {compact(item['page'])}" if "page" in item else "# From libraries"
        groups.setdefault(heading[2:], []).append(item["name"])
        rows.append((heading, component_line(item, names, in_full, len(found) <= _KEYS_SHOWN)))
        variants = item.get("variants", ()) if in_full else ()
        rows += [(heading, f"  {compact(one['name'])} id={one['id']} key={one['key']}") for one in variants]
    return rows, [f"{title}: {summary_of(members, 'components')}" for title, members in groups.items()]


def _searched_text(item: Arguments) -> str:
    options = [f"{key} {' '.join(one.get('variantOptions', ()))}" for key, one in item.get("properties", {}).items()]
    return " ".join([item["name"], item["description"], item.get("page", ""), *options])


def component_line(item: Arguments, names: dict[str, str], in_full: bool, with_key: bool = True) -> str:
    """Properties are spelt as an <instance> takes them, each with its default first."""
    words = [compact(item["name"]), f"id={item['id']}"]
    if in_full or with_key or "page" not in item:
        words.append(f"key={item['key']}")
    words.append(f"{show_number(item['width'], 1)}x{show_number(item['height'], 1)}")
    definitions = item.get("properties", {})
    bare = [re.sub(r"#\d+:\d+$", "", key) for key in definitions]
    for name, (key, definition) in zip(bare, definitions.items()):
        spelt = name if bare.count(name) == 1 else key
        words.append(
            f"{spelt if re.fullmatch(r'[A-Z][A-Za-z0-9-]*', spelt) else compact(spelt)}={_values(definition, names)}"
        )
    options = [len(one["variantOptions"]) for one in definitions.values() if one["type"] == "VARIANT"]
    if options and math.prod(options) != len(item.get("variants", ())):
        words.append(f"({len(item.get('variants', ()))} of {math.prod(options)} combinations exist)")
    if "problem" in item:
        words.append(f"(Figma reports: {item['problem']})")
    description = " ".join(item["description"].split())
    if description:
        is_cut = not in_full and len(description) > _DESCRIPTION_SHOWN
        words.append("// " + (description[:_DESCRIPTION_SHOWN] + "… (details: true)" if is_cut else description))
    return " ".join(words)


def _values(definition: Arguments, names: dict[str, str]) -> str:
    kind, default = definition["type"], definition.get("defaultValue")
    if kind == "VARIANT":
        return "|".join(dict.fromkeys([str(default), *definition["variantOptions"]]))
    if kind == "INSTANCE_SWAP":
        return f"instance({names.get(str(default), default)})"
    return "slot" if kind == "SLOT" else compact(default)


def team_rows(context: Context, arguments: Arguments) -> Listing:
    with_variables = "collection" in arguments or "query" in arguments
    params = {"collection": arguments.get("collection"), "withVariables": with_variables}
    collections = context.run("listTeamLibrary", params).value
    if not with_variables:
        heading = "# Collections of the team library. Pass collection or query for their variables."
        return [
            (heading, f"{compact(one['name'])} of {compact(one['libraryName'])} key={one['key']}")
            for one in collections
        ], []
    matches = word_filter(arguments.get("query", ""))
    rows, overview = [], []
    for collection in collections:
        title = f"{compact(collection['name'])} of {compact(collection['libraryName'])}"
        found = [item for item in collection["variables"] if matches(f"{item['name']} {collection['name']}")]
        rows += [
            (f"# {title}. Bind one as $key.", f"{one['name']} {one['resolvedType']} key={one['key']}") for one in found
        ]
        overview += [f"{title}: {summary_of([one['name'] for one in found], 'variables')}"] if found else []
    return rows, overview


def present_import(_context: Context, _params: Arguments, value: Any, _blobs: list[bytes]) -> Any:
    summary = {name: value[name] for name in ("id", "name", "type")}
    return {**summary, "component": component_line(value, {}, True)} if "width" in value else summary
