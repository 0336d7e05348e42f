"""What a write needs of the file, as questions that plugin/main/ops/needs.js answers before anything is written."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from figloop.core.arguments import picked
from figloop.core.context import Step
from figloop.core.ids import is_address
from figloop.markup.values import Values

_STYLE_TYPES = {"fillStyle": "PAINT", "strokeStyle": "PAINT", "effectStyle": "EFFECT", "gridStyle": "GRID"}
_STYLE_TYPES["textStyle"] = "TEXT"
_UNCHECKED = frozenset({"styleValues", "reactions", "choices", "spellings", "propertyDefinitions", "vectorPaths"})
_OWN_NEEDS = {"set_variable": ("collection",), "set_component_property": ("component",), "set_page": ("page",)}
# The types of variable that a field takes, where that is not a number alone.
_VARIABLE_TYPES = {
    "color": ["COLOR"],
    "visible": ["BOOLEAN", "STRING"],
    "fontFamily": ["STRING"],
    "fontStyle": ["STRING", "FLOAT"],
    "fontWeight": ["FLOAT", "STRING"],
    "characters": ["STRING", "FLOAT", "BOOLEAN"],
    "properties": ["STRING", "FLOAT", "BOOLEAN"],
}
_EDITOR_SPECIFIC_TYPES = ("STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "CODE_BLOCK", "TABLE", "SLIDE", "COMPONENT")
_LIBRARY_KEY = re.compile(r"(?<![0-9a-f])[0-9a-f]{40}$")
_FONT_SOURCES = ("fontFamily", "textStyle")
_NAMED_KINDS = ("variable", "style", "component", "collection")


class Need(NamedTuple):
    question: Values  # Need in plugin/main/ops/needs.js
    line: int | None = None


def needs_of(step: Step) -> list[Need]:
    params = step.params
    layers = [layer for name in ("nodeId", "parentId") for layer in _listed(params.get(name))]
    needs = [Need({"layer": layer}) for layer in layers]
    if "selector" in params:
        needs.append(Need({"selector": params["selector"], "below": _listed(params.get("nodeId")) or None}))
    needs += [Need({kind: params[kind]}) for kind in _OWN_NEEDS.get(step.op, ()) if kind in params]
    if step.op == "import_by_key" and "key" in params:
        needs.append(Need(picked(params, "key", "type")))
    # A destination given by name is sought on its layer's page, which is not known yet.
    needs += [Need(question) for question in _destinations(params.get("reactions"), ()) if "layer" in question]
    plan = json.loads(params["plan"]) if "plan" in params and step.op in ("build", "edit", "set_style") else {}
    if isinstance(plan, list):
        needs += _of_steps(plan)
    else:
        needs += map(Need, _of_props(plan))
        for layer in layers[:1] if "selector" not in params else ():
            needs += map(Need, _of_instance(plan, layer))
    return needs


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else value or []


def _of_steps(steps: list[Values]) -> Iterator[Need]:
    questions: dict[int, list[Values]] = {}  # by step, for the later steps that repeat it
    ways: dict[int, Values] = {}  # by step: how to find a new instance's layer in its main component
    for at, step in enumerate(steps):
        props, target, line = step.get("props", {}), step.get("target"), step["line"]
        if "like" in step:
            questions[at] = questions[step["like"]]
            props = steps[step["like"]]["props"]
        else:
            layer = target if isinstance(target, str) and step.keys().isdisjoint(("path", "lookup")) else None
            questions[at] = [*_of_props(props), *_of_instance(props, layer), *_of_new_layer(step.get("create"), props)]
            if "links" in step:
                questions[at] += _destinations(props, step["links"])
        for question in questions[at]:
            yield Need(question, line)
        if step.get("create") == "INSTANCE" and "component" in props:
            ways[at] = {"component": props["component"], "given": list(props.get("properties", ())), "lookups": []}
        elif target in ways and "lookup" in step:
            way = {**ways[target], "lookups": [*ways[target]["lookups"], step["lookup"]]}
            yield Need({**way, "family": step.get("family")}, line)
            # Once an instance's content has changed, its main component no longer shows which layers it has.
            if step.keys() & {"component", "family", "content"} or props.keys() & {"component", "properties", "name"}:
                del ways[target]
            else:
                ways[at] = way


def _of_new_layer(kind: str | None, props: Values) -> Iterator[Values]:
    if kind in _EDITOR_SPECIFIC_TYPES:
        yield {"create": kind}
    if kind == "TEXT" and isinstance(props.get("fontStyle"), str) and props.keys().isdisjoint(_FONT_SOURCES):
        yield {"font": {"fontStyle": props["fontStyle"]}}


def _destinations(value: Any, new_layers: Container[str]) -> Iterator[Values]:
    """The layers of the file that reactions and connectors lead to."""
    for name, member in _members(value, ""):
        if name not in ("destinationId", "endpointNodeId"):
            yield from _destinations(member, new_layers)
        elif member and isinstance(member, str) and member not in new_layers:
            is_name = name == "destinationId" and not is_address(member)
            yield {"screen" if is_name else "layer": member}


def _members(value: Any, field: str) -> Iterable[tuple[str, Any]]:
    """The items of a list go by the name of its `field`."""
    if isinstance(value, dict):
        return value.items()
    return [(field, item) for item in value] if isinstance(value, list) else ()


def _of_props(props: Values) -> Iterator[Values]:
    for field, value in props.items():
        if field in _STYLE_TYPES:
            if value and field not in props.get("styleValues", ()):
                yield {"style": value, "type": _STYLE_TYPES[field]}
        elif field == "fontFamily" and isinstance(value, str):
            style = props.get("fontStyle")
            yield {"font": {"fontFamily": value, **({"fontStyle": style} if isinstance(style, str) else {})}}
        elif field == "component":
            yield {"component": value}
        elif field == "modes":
            yield from ({"collection": name, "mode": mode} for name, mode in value.items())
        elif field == "properties":
            yield from _variables_in(list(value.values()), field)
        elif field == "ranges":
            yield from (question for styled in value for question in _of_props(styled))
        elif isinstance(value, (dict, list)) and field not in _UNCHECKED:
            yield from _variables_in(value, field)


def _variables_in(value: Any, field: str) -> Iterator[Values]:
    if isinstance(value, dict) and isinstance(value.get("variable"), str):
        if "value" not in value:  # which would stand in for a missing variable
            yield {"variable": value["variable"], "types": _VARIABLE_TYPES.get(field, ["FLOAT"])}
        return
    for name, member in _members(value, field):
        if isinstance(member, (dict, list)):
            yield from _variables_in(member, name)


def _of_instance(props: Values, layer: str | None) -> Iterator[Values]:
    owner = {"component": props["component"]} if "component" in props else {"layer": layer} if layer else None
    if owner and "properties" in props:
        plain = {name: value if isinstance(value, str) else None for name, value in props["properties"].items()}
        yield from ({**owner, "property": name, "value": value} for name, value in plain.items())
        if "component" in owner and None not in plain.values():
            yield {**owner, "variant": plain}


def answerable_without_library(questions: list[Values]) -> list[Values]:
    """The questions that involve no library key, nor a name that an item imported by its key may turn out to have."""
    named = (pair for question in questions for pair in names_in(question))
    imported = {(kind, name.rpartition("#")[0]) for kind, name in named if _LIBRARY_KEY.search(name)}

    def needs_library(question: Values) -> bool:
        may_be_imported = any((kind, name) in imported or (kind, "") in imported for kind, name in names_in(question))
        return may_be_imported or bool(keys_in(question))

    return [question for question in questions if not needs_library(question)]


def keys_in(question: Values) -> list[str]:
    names = [question.get("key", ""), *(name for _, name in names_in(question))]
    return [found[0] for found in map(_LIBRARY_KEY.search, names) if found]


def names_in(question: Values) -> list[tuple[str, str]]:
    return [(kind, question[kind]) for kind in _NAMED_KINDS if kind in question]
