"""What each writing op does. An op that is not listed here is named as it is, with a warning."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable

from figloop.consent.summary import Json, Rank, Summary, counted, quoted

_ON_LAYERS = {
    "delete": (Rank.DELETES, "Deletes {}"),
    "flatten": (Rank.DESTROYS, "Flattens {} into one vector"),
    "ungroup": (Rank.DESTROYS, "Ungroups {}"),
    "detach_instance": (Rank.DESTROYS, "Detaches {}"),
    "reset_instance": (Rank.DESTROYS, "Removes all overrides of {}"),
    "create_component": (Rank.CHANGES, "Makes a component of {}"),
    "combine_variants": (Rank.CHANGES, "Makes a set of variants of {}"),
    "bind_matching": (Rank.CHANGES, "Binds variables or styles to the equal values of {}"),
    "reorder": (Rank.CHANGES, "Reorders {}"),
    "group": (Rank.CHANGES, "Groups {}"),
    "union": (Rank.CHANGES, "Makes a union of {}"),
    "subtract": (Rank.CHANGES, "Makes a subtraction of {}"),
    "intersect": (Rank.CHANGES, "Makes an intersection of {}"),
    "exclude": (Rank.CHANGES, "Makes an exclusion of {}"),
    "clone": (Rank.ADDS, "Duplicates {}"),
}
_FIELD_WORDS = {
    "characters": "text",
    "ranges": "text styling",
    "fills|textFills": "fill",
    "stroke.*": "stroke",
    "x|y|relativeTransform|layoutPositioning": "position",
    "width|height|layoutSizing.*|(min|max)(Width|Height)": "size",
    "itemSpacing|counterAxisSpacing|gap|grid.*Gap": "gap",
    "padding.*": "padding",
    ".*Radius": "corner radius",
    "layout(Mode|Wrap)|.*Axis.*|grid.*": "layout",
    "font(Name|Family|Style|Weight)": "font",
    "visible": "visibility",
    "reactions|onClick": "prototype links",
}
_NO_FIELDS = ("spellings", "choices")  # these say how the fields are written


def describe(given: Json) -> Json:
    """`given` has a call's `op` and `params`, and then the `answers` to the questions that this gave before."""
    summary = Summary(given.get("answers", {}))
    _read(summary, given["op"], given["op"], given["params"], given["writingOps"])
    lines = summary.lines() or [{"text": "Changes nothing.", "warns": False}]
    return {"lines": lines, "questions": summary.questions, "canChange": summary.can_change}


def _read(summary: Summary, command: str, op: str, params: Json, writing_ops: list[str]) -> None:
    if op == "batch":
        for step in params["steps"]:
            summary.commands.append(step.get("command", ""))
            _read(summary, summary.commands[-1], step.get("op", ""), step.get("params", {}), writing_ops)
    elif op in _ON_LAYERS:
        summary.layers(*_ON_LAYERS[op], params)
    elif op in _READERS:
        if command == "auto_layout" and json.loads(params["plan"]):
            summary.layers(Rank.CHANGES, "Converts {} to auto layout", {"nodeId": params["edited"]})
        _READERS[op](summary, params)
    elif op in writing_ops:
        rest = "which can change or delete anything: see the details"
        if params.keys() & {"nodeId", "selector"}:
            summary.layers(Rank.UNKNOWN, f"Runs the command {quoted(command)}, {rest}. It is aimed at {{}}", params)
        else:
            summary.say(Rank.UNKNOWN, f"Runs the command {quoted(command)}, {rest}")


def _words(fields: Iterable[str]) -> Iterable[str]:
    for field in fields:
        known = (word for pattern, word in _FIELD_WORDS.items() if re.fullmatch(pattern, field))
        yield next(known, re.sub("(?=[A-Z])", " ", field.removesuffix("Id")).lower())


def _set_properties(summary: Summary, target: Json, props: Json) -> None:
    if "oldWords" in props:  # from replace_text, which may reach a text through a component property
        props = {"characters": None}
    if props.get("visible") is False:
        summary.layers(Rank.CHANGES, "Hides {}", target)
    fields = [field for field in props if field not in _NO_FIELDS and (field, props[field]) != ("visible", False)]
    if fields or "visible" not in props:
        summary.layers(Rank.CHANGES, "Changes the {fields} of {}", target, _words(fields))


def _build(summary: Summary, params: Json) -> None:
    steps = json.loads(params["plan"])
    existing = [step for step in steps if isinstance(step.get("target"), str)]
    moved = [step["target"] for step in existing if "parent" in step]
    removed = [step["target"] for step in existing if step.get("remove")]
    if removed:
        summary.layers(Rank.DELETES, "Deletes {}", {"nodeId": removed, "kept": moved})
    if moved:
        summary.layers(Rank.CHANGES, "Moves {}", {"nodeId": moved})
    for step in existing:
        if step.get("props") or not (step.get("remove") or "parent" in step):
            target = {"nodeId": "/".join([step["target"], *step.get("path", ())])}
            _set_properties(summary, target, step.get("props") or {"layoutMode": None})
    _additions(summary, params, steps)


def _additions(summary: Summary, params: Json, steps: list[Json]) -> None:
    # The layers of a group or a set are made in a temporary frame, its holder.
    holders = {_source(step).get("holder") for step in steps}
    made = [at for at, step in enumerate(steps) if "create" in step and at not in holders]
    tops = [at for at in made if not _is_in_new_layer(steps, at)]
    inside = len(made) - len(tops)
    template = "Adds {}" + (f" to {summary.place(params['parentId'])}" if "parentId" in params else "")
    for at in tops:
        step = steps[at]
        props = {**steps[step.get("like", at)].get("props", {}), **step.get("props", {})}
        names = [props.get(field) for field in ("name", "characters", "component")]
        name = next((name for name in names if name and isinstance(name, str)), step["create"].capitalize())
        summary.things(Rank.ADDS, template, "layer", name, (len(summary.commands), at), inside)
        inside = 0


def _source(step: Json) -> Json:
    source = step.get("source")
    return source if isinstance(source, dict) else {}


def _is_in_new_layer(steps: list[Json], at: int) -> bool:
    parent = steps[at].get("parent")
    while isinstance(parent, int) and "create" not in steps[parent]:
        parent = steps[parent].get("target")
    return isinstance(parent, int)


def _move(summary: Summary, params: Json) -> None:
    summary.layers(Rank.CHANGES, f"Moves {{}} into {summary.place(params['parentId'])}", params)


def _rename(summary: Summary, params: Json) -> None:
    to = f" to {quoted(params['name'])}" if "name" in params else ""
    by = f" with {quoted(params.get('replace', ''))} for {quoted(params['find'])}" if "find" in params else ""
    summary.layers(Rank.CHANGES, "Renames {}" + to + by, params)


def _place_image(summary: Summary, params: Json) -> None:
    if params.keys() & {"nodeId", "selector"}:
        return summary.layers(Rank.CHANGES, "Fills {} with an image", params)
    where = f" to {summary.place(params['parentId'])}" if "parentId" in params else ""
    noun = "drawing" if "svg" in params else "image"
    return summary.things(Rank.ADDS, "Adds {}" + where, noun, params["name"], len(summary.commands))


def _set_reactions(summary: Summary, params: Json) -> None:
    if params.get("add"):
        summary.layers(Rank.ADDS, "Adds prototype links to {}", params)
    else:
        verb = "Replaces" if params["reactions"] else "Removes"
        summary.layers(Rank.DESTROYS, verb + " the prototype links of {}", params)


def _token(summary: Summary, noun: str, params: Json) -> None:
    """A variable, style or collection, which is created if the file lacks it."""
    reference = params[noun]
    if noun == "variable" and "collection" in params and "::" not in reference:
        found = summary.ask(about=noun, reference=f"{params['collection']}::{reference}")
        found = found or (reference.startswith("VariableID:") and summary.ask(about=noun, reference=reference))
    else:
        found = summary.ask(about=noun, reference=reference, type=params.get("type", "").upper())
    name, key = (found["name"], found["id"]) if found else (reference, (params.get("collection"), reference))
    if params.get("delete"):
        size = f" and its {counted(found['size'], 'variable')}" if found and found.get("size") else ""
        summary.things(Rank.DELETES, "Deletes {}" + size, noun, name, key)
    elif found or params.keys() & {"rename", "renameModes", "deleteModes"}:
        summary.things(Rank.CHANGES, "Changes {}", noun, name, key)
    else:
        summary.things(Rank.ADDS, "Adds {}", noun, name, key)
    _delete_modes(summary, name, found, params.get("deleteModes", ()))


def _delete_modes(summary: Summary, collection: str, found: Json | None, modes: Iterable[str]) -> None:
    names = {mode["modeId"]: mode["name"] for mode in (found or {}).get("modes", ())}
    for mode in modes:
        summary.things(Rank.DELETES, f"Deletes {{}} of {quoted(collection)}", "mode", names.get(mode, mode))


def _token_plan(summary: Summary, params: Json) -> None:
    plan = json.loads(params["plan"])
    for noun, ids in (("variable", plan["deleteVariables"]), ("style", plan["deleteStyles"])):
        for each in ids:
            _token(summary, noun, {noun: each, "delete": True})
    for step in plan["collections"]:
        found = summary.ask(about="collection", reference=step["id"]) if step["deleteModes"] else None
        _delete_modes(summary, step["name"], found, step["deleteModes"])
        if step["id"].startswith("new:"):
            summary.things(Rank.ADDS, "Adds {}", "collection", step["name"])
            continue
        for mode in step["addModes"]:
            summary.things(Rank.ADDS, f"Adds {{}} to {quoted(step['name'])}", "mode", mode["name"])
        for mode in step["renameModes"]:
            summary.say(Rank.CHANGES, f"Renames a mode of {quoted(step['name'])} to {quoted(mode['name'])}")
        if "hidden" in step:
            summary.things(Rank.CHANGES, "Sets the publishing of {}", "collection", step["name"])
    for step in plan["create"]:
        summary.things(Rank.ADDS, "Adds {}", "variable", step["name"], step["id"])
    for step in plan["variables"]:
        if not step["id"].startswith("new:"):
            found = summary.ask(about="variable", reference=step["id"])
            summary.things(Rank.CHANGES, "Changes {}", "variable", (found or {}).get("name", step["token"]), step["id"])
    for step in plan["styles"]:
        rank, template = (Rank.CHANGES, "Changes {}") if "id" in step else (Rank.ADDS, "Adds {}")
        summary.things(rank, template, "style", step["name"], (step["type"], step["name"]))


def _component_property(summary: Summary, params: Json) -> None:
    found = summary.ask(about="component", reference=params["component"])
    owner = quoted(found["name"]) if found else summary.place(params["component"])
    rank, verb = (Rank.DELETES, "Deletes") if params.get("delete") else (Rank.CHANGES, "Sets up")
    summary.things(rank, f"{verb} {{}} of {owner}", "property", params["name"])


def _undo(summary: Summary, params: Json) -> None:
    """The panel answers with what its activity list says of those calls."""
    deeds = summary.ask(about="undo", params=params)
    summary.can_change = True
    for at, deed in enumerate(deeds or ()):
        summary.say(Rank.DESTROYS, f"Undoes {f'call {at + 1} of {len(deeds)}' if len(deeds) > 1 else 'a call'}: {deed}")
    if not deeds:
        summary.say(Rank.CHANGES, "Tries to undo, but no such call is remembered")


_READERS: dict[str, Callable[[Summary, Json], None]] = {
    "build": _build,
    "edit": lambda summary, params: _set_properties(summary, params, json.loads(params["plan"])),
    "rename": _rename,
    "append": _move,
    "insert": _move,
    "place_image": _place_image,
    "set_reactions": _set_reactions,
    "set_variable": lambda summary, params: _token(summary, "variable", params),
    "set_style": lambda summary, params: _token(summary, "style", params),
    "set_collection": lambda summary, params: _token(summary, "collection", params),
    "writeTokenPlan": _token_plan,
    "set_component_property": _component_property,
    "create_page": lambda summary, params: summary.things(
        Rank.ADDS, "Adds {}", "page", params["name"], len(summary.commands)
    ),
    "import_by_key": lambda summary, params: summary.things(
        Rank.ADDS, "Fetches {} from a library", "key", params["key"]
    ),
    "undo": _undo,
    "saveVersion": lambda summary, params: summary.say(
        Rank.ADDS, f"Saves the version {quoted(params['title'])} in the file's history"
    ),
}
