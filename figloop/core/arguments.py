"""Checks arguments against the table, forgiving the ways in which clients garble them."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

from figloop.core import ids
from figloop.core.context import Arguments
from figloop.core.errors import ToolError, did_you_mean, gathering, nearest, note
from figloop.core.params import Param
from figloop.core.paths import user_path

MAX_NESTING = 100

_ADDED_BY_CLIENTS = {"wait_for_previous"}  # Gemini CLI puts it in every tool's schema

_EXPECTED = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "object": "a JSON object",
    "objects": "a list of JSON objects",
    "strings": "a list of names",
    "id": "one layer id, such as 12:34, or a link to a layer",
    "ids": "layer ids, such as 12:34, or links to layers",
    "path": "a path",
}


def tool_arguments(
    tool: str,
    params: Sequence[Param],
    given: Any,
    on_link: Callable[[str], None],
    elsewhere: Sequence[tuple[str, str]],
) -> Arguments:
    """`elsewhere` has the arguments that belong to another call, each with a hint that names that call."""
    whole = _checked(tool, Param("arguments", "object"), {} if given is None else given, on_link)
    for name, hint in elsewhere:
        if whole.get(name) is not None:
            raise ToolError("BAD_ARGUMENT", f'{tool} has no argument "{name}".', hint)
    with gathering() as mistakes:
        arguments = validate(tool, params, whole, on_link)
    if mistakes:
        from figloop.core.mistakes import combined

        raise combined(mistakes)
    if is_nested_deeper(arguments, MAX_NESTING):
        raise ToolError("TOO_DEEP", f"The arguments are nested over {MAX_NESTING} levels deep.", "Flatten them.")
    return arguments


def picked(arguments: Arguments, *names: str) -> Arguments:
    """Those of the named arguments that were given."""
    return {name: arguments[name] for name in names if name in arguments}


def is_nested_deeper(data: Any, limit: int) -> bool:
    """Whether JSON has more than `limit` levels of objects and lists. It does not recurse, so any depth is safe."""
    level: list[Any] = [data] if type(data) in (dict, list) else []
    for _ in range(limit):
        members = (member for value in level for member in (value.values() if type(value) is dict else value))
        level = [member for member in members if type(member) in (dict, list)]
    return bool(level)


def validate(
    owner: str,
    params: Sequence[Param],
    given: Arguments,
    on_link: Callable[[str], None],
    is_deferred: Callable[[Any], bool] = lambda value: False,
) -> Arguments:
    """The arguments of the tool or command `owner`, under their own names and types. Null counts as absent.

    `on_link` is called with each pasted link, since a link picks the file too. A value that `is_deferred` accepts,
    such as a batch's $0.id, passes unchecked. A wrong argument goes to `errors.note` and is left out.
    """
    by_name = {name: param for param in params for name in (*param.aliases, param.name)}
    by_name.update((param.name, param) for param in params)
    arguments: Arguments = {}
    attempted: set[str] = set()  # so that a wrong argument is not called missing too
    for name, value in given.items():
        if value is None or name in _ADDED_BY_CLIENTS:
            continue
        param = by_name.get(name)
        if param is None:
            names = [known.name for known in params]
            attempted.update(nearest(name, names))
            hint = did_you_mean(name, names, f"It takes: {', '.join(names) or 'nothing'}.")
            note(ToolError("BAD_ARGUMENT", f'{owner} has no argument "{name[:80]}".', hint))
            continue
        attempted.add(param.name)
        if param.name in arguments:
            note(ToolError("BAD_ARGUMENT", f"{owner} was given {param.name} under two names.", "Give it once."))
        try:
            arguments[param.name] = value if is_deferred(value) else _checked(owner, param, value, on_link)
        except ToolError as error:
            note(error)
    for param in params:
        if param.required and param.name not in attempted:
            note(ToolError("BAD_ARGUMENT", f"{owner} needs {param.name}.", f'See figma_help topic "{owner}".'))
    if "nodeId" in by_name or "command" in by_name:
        ids.refuse_null_target(owner, given, attempted)
    return arguments


def _checked(owner: str, param: Param, given: Any, on_link: Callable[[str], None]) -> Any:
    def refuse(expected: str) -> ToolError:
        message = f"{param.name} of {owner} must be {expected}, not {json.dumps(given)[:80]}."
        return ToolError("BAD_ARGUMENT", message, f'See figma_help topic "{owner}".')

    try:
        value = _converted(param.kind, given, on_link)
    except json.JSONDecodeError as error:
        if not param.kind.startswith("object"):
            raise refuse(_EXPECTED[param.kind]) from None
        hint = "Fix the JSON. If a shell strips its quotes, give `-` in its place and send it on stdin."
        raise ToolError("BAD_ARGUMENT", f"{param.name} of {owner} is not JSON: {error}.", hint) from None
    except (ValueError, OverflowError, RecursionError):
        raise refuse(_EXPECTED[param.kind]) from None
    if param.choices:
        spelling = {choice.lower(): choice for choice in param.choices}
        chosen = [spelling.get(item.lower()) for item in (value if param.kind == "strings" else [value])]
        if None in chosen:
            raise refuse("one of " + ", ".join(param.choices))
        return chosen if param.kind == "strings" else chosen[0]
    if param.bounds and not param.bounds[0] <= value <= param.bounds[1]:
        raise refuse(f"from {param.bounds[0]:g} to {param.bounds[1]:g}")
    return value


def _converted(kind: str, value: Any, on_link: Callable[[str], None]) -> Any:
    if kind == "any":
        return value
    if kind == "string":
        return str(value) if type(value) in (int, float) else _of_type(value, str)
    if kind == "path":
        return user_path(_of_type(value, str))
    if kind == "strings":
        return _names(value)
    if kind in ("id", "ids"):
        layers = [_layer(text, on_link) for text in _names(value, ids.split_ids)]
        # An empty list must not fall back to the selection: a delete would hit the wrong layers.
        if not layers or (kind == "id" and len(layers) > 1):
            raise ValueError
        return layers if kind == "ids" else layers[0]
    if isinstance(value, str):
        value = parse_json(value.lower() if kind == "boolean" else value)
    return _json_value(kind, value, on_link)


def _json_value(kind: str, value: Any, on_link: Callable[[str], None]) -> Any:
    if kind == "boolean":
        return _of_type(value, bool)
    if kind == "object":
        return _of_type(value, dict)
    if kind == "objects":
        return [_converted("object", item, on_link) for item in _of_type(value, list)]
    if type(value) not in (int, float) or not math.isfinite(value) or (kind == "integer" and value != int(value)):
        raise ValueError
    return int(value) if kind == "integer" else value


def finite_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a finite number")
    return number


# json.loads would let in NaN and 1e999, which cannot be written out again.
parse_json = json.JSONDecoder(parse_float=finite_number, parse_constant=finite_number).decode


def _of_type(value: Any, expected: type) -> Any:
    if not isinstance(value, expected):
        raise ValueError
    return value


def _names(value: Any, split: Callable[[str], list[str]] = lambda text: text.split(",")) -> list[str]:
    if isinstance(value, str):
        if value.lstrip().startswith("["):
            value = json.loads(value)
        else:
            value = [value] if ids.linked_file(value) and value.count("figma.com/") == 1 else split(value)
    names = [_of_type(name, str).strip() for name in _of_type(value, list)]
    return [name for name in names if name]


def _layer(text: str, on_link: Callable[[str], None]) -> str:
    if ids.linked_file(text):
        on_link(text)
    layer = ids.layer_id(text)
    if not layer:
        raise ValueError
    return layer
