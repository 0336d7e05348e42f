"""Validates and prepares each command of a batch, before any of them runs."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from figloop.core.arguments import validate
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError, gathering
from figloop.core.lazy import load
from figloop.core.mistakes import combined
from figloop.tools.batch import references
from figloop.tools.batch.conversions import Conversions
from figloop.tools.batch.copies import PLANNED_FROM_A_READ, planned_on_originals
from figloop.tools.batch.names import command_named
from figloop.tools.batch.scope import EarlierCommands
from figloop.tools.table.batching import ENTRY
from figloop.tools.table.spec import Command
from figloop.write.needs import Need, needs_of
from figloop.write.preflight import Locator, Preflight, line_quoter

_PLANNED_IN_PYTHON = ("set", "replace", "map")  # params that become a plan, so no reference can stand for a whole one


class PreparedCommand(NamedTuple):
    command: Command
    params: Arguments
    step: Step
    references: list[str]
    in_plan: list[tuple[Any, str]]  # the stand-in values within an edit's plan, each with its reference


def prepare_all(context: Context, commands: list[Arguments], preflight: Preflight) -> list[PreparedCommand | None]:
    """Adds the mistakes and the needs of each command to `preflight`."""
    entries: list[PreparedCommand | None] = []
    earlier, conversions = EarlierCommands(), Conversions()
    clones: list[Arguments | None] = []
    for index, given in enumerate(commands):
        entry, name = None, given.get("command", "unnamed")
        with gathering() as mistakes:
            entry = _prepare(context, given, clones, mistakes)
            if entry and entry.command.name == "auto_layout" and not mistakes:
                conversions.add(index, entry.step)
        needs = list(earlier.answerable(_needs(entry))) if entry else []
        preflight.add(mistakes, needs, _locator(index, name, entry.step if entry else None))
        if any(mistake.code == "TOO_LARGE" for mistake in mistakes):
            given = {}  # collecting its words would be the work that the limit prevents
        earlier.add(given, entry.command if entry else None, entry.step if entry else None)
        entries.append(entry)
        clones.append(entry.params if entry and entry.command.name == "clone" else None)
    return entries


def _locator(index: int, name: Any, step: Step | None) -> Locator:
    quote = line_quoter(step)
    return lambda error: at_command(quote(error), index, name)


def _needs(entry: PreparedCommand) -> list[Need]:
    """The command's needs, apart from those that depend on an earlier command's result."""
    unknown = [*entry.references, references.STAND_IN] if entry.references else []
    return [need for need in needs_of(entry.step) if not any(text in repr(need.question) for text in unknown)]


def drop_mistaken(entries: list[PreparedCommand | None], preflight: Preflight) -> list[Arguments]:
    """Takes the commands that cannot run out of `entries`, and gives an error for each."""
    preflight.ask_file()
    by_index: dict[int, list[ToolError]] = {}
    for mistake in preflight.mistakes:
        by_index.setdefault(mistake.details["index"], []).append(mistake)
        entries[mistake.details["index"]] = None
    preflight.mistakes.clear()
    return [combined(by_index[index]).as_json() for index in sorted(by_index)]


def _prepare(
    context: Context, given: Arguments, clones: list[Arguments | None], mistakes: list[ToolError]
) -> PreparedCommand | None:
    """`clones` has the params of each earlier command, or None if it is no clone. `mistakes` grows as this runs."""
    index = len(clones)
    envelope = validate("figma_batch", ENTRY, _with_params_gathered(given), context.aim)
    if mistakes:
        return None
    command = command_named(envelope["command"])
    params, found = _validated(context, command, envelope.get("params", {}), index)
    # Without the argument that was refused, most commands would only add a second error about its absence.
    if mistakes and not (command.name in ("build", "edit") and params.keys() & {"markup", "path", "set"}):
        return PreparedCommand(command, params, Step("", params), found, [])
    references.refuse_in_markup(params.get("markup", "") if index else "")
    stand_ins = references.StandIns(params.get("set", {}), found) if found and command.name == "edit" else None
    prepared = {**params, "set": stand_ins.properties} if stand_ins and "set" in params else params
    prepare = partial(load(command.prepare), context) if command.prepare else partial(Step, command.name)
    if command.name in PLANNED_FROM_A_READ and any(leaf in found for leaf in references.leaves_of(params["nodeId"])):
        step = planned_on_originals(command.name, params, clones, prepare)
    else:
        step = prepare(prepared)
    if mistakes:
        for mistake in mistakes:
            mistake.message = stand_ins.with_references(mistake.message) if stand_ins else mistake.message
        return PreparedCommand(command, params, step, found, [])
    in_plan = stand_ins.places_in(step.params["plan"]) if stand_ins else []
    references.refuse_lost(found, [step.params, in_plan])
    return PreparedCommand(command, params, step, found, in_plan)


def _validated(context: Context, command: Command, given: Arguments, index: int) -> tuple[Arguments, list[str]]:
    """The params of command `index`, and the references among them."""
    raw, found = references.extract(given, index)
    params = validate(command.name, command.params, raw, context.aim, lambda value: value in found)
    for param in command.params:
        if params.get(param.name) not in found:
            continue
        if param.kind == "path" or (command.prepare and param.name in _PLANNED_IN_PYTHON):
            raise references.unusable(params[param.name])
        if param.kind in ("ids", "strings"):
            params[param.name] = [params[param.name]]
    if command.name == "edit" and params.keys() & {"replace", "markup"}:  # these read their layers first
        for reference in filter(found.__contains__, params.get("nodeId", ())):
            raise references.unusable(reference)
    return params, found


def _with_params_gathered(given: Arguments) -> Arguments:
    """Agents often write a command's params beside its name."""
    if "command" not in given or {"params", "args"} & given.keys():
        return given
    return {"command": given["command"], "params": {name: given[name] for name in given if name != "command"}}


def at_command(error: ToolError, index: int, name: Any) -> ToolError:
    label = str(name)[:80]
    message = f"Command {index} ({label}): {error.message}"
    return ToolError(**{**error.as_json(), "message": message, "index": index, "command": label})
