"""Turns the arguments of a build or an edit into a step for the plugin."""

from __future__ import annotations

from pathlib import Path

from figloop.core.arguments import picked
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.core.inputs import read_file, utf8_text
from figloop.core.mistakes import parsed_without_mistakes
from figloop.core.results import some_of
from figloop.design.collector import collector_paused
from figloop.design.document import read_design
from figloop.markup.parser import parse
from figloop.markup.seen import hash_seen
from figloop.markup.syntax import MAX_CHARACTERS
from figloop.write.create.layers import Creator
from figloop.write.create.repeats import with_repeats
from figloop.write.edit.setting import parse_changes
from figloop.write.plan import Plan, written_fields


@collector_paused()
def prepare_build(_context: Context, arguments: Arguments) -> Step:
    if ("markup" in arguments) == ("path" in arguments):
        raise ToolError("BAD_ARGUMENT", "A build needs markup or path, and not both.", "See figma_help topic markup.")
    path = arguments.get("path")
    elements = parse(_read_markup(path) if path else arguments["markup"])
    plan = Plan(path and path.parent)
    creator = Creator(plan, elements)
    creator.create_all_on_canvas(elements, None)
    creator.finish()
    if not plan.steps:
        raise ToolError("BAD_MARKUP", "The markup has no layer that can be built.", "See figma_help topic markup.")
    return plan.as_step("build", with_repeats(plan.steps), picked(arguments, "parentId", "index"))


def _read_markup(path: Path) -> str:
    markup = utf8_text(read_file(path, "a markup file", MAX_CHARACTERS), str(path), "BAD_MARKUP")
    # Errors quote the markup, and must not quote a file that is something else.
    if not markup.lstrip().startswith(("<", "```")):
        raise ToolError("BAD_MARKUP", f"{path} does not start with a tag.", "Give a file that holds only markup.")
    return markup


@collector_paused()
def prepare_edit(context: Context, arguments: Arguments) -> Step:
    if sum(name in arguments for name in ("replace", "set", "markup")) != 1:
        hint = 'Such as replace: [{"old": "gap=8", "new": "gap=12"}], or set: {"fill": "#0d99ff"}.'
        raise ToolError("BAD_ARGUMENT", "An edit needs one of replace, set and markup.", hint)
    if "seen" in arguments and ("selector" in arguments or not {"nodeId", "set"} <= arguments.keys()):
        raise ToolError("BAD_ARGUMENT", "seen goes with nodeId and set.", "Pass the fix as figma_check gave it.")
    if "set" not in arguments:
        from figloop.write.edit.forms import plan_edit

        if "selector" in arguments:
            raise ToolError("BAD_ARGUMENT", "Only set takes a selector.", "Use set, or give nodeId instead.")
        return plan_edit(context, arguments)
    plan = Plan()
    if not arguments["set"]:
        raise ToolError("BAD_ARGUMENT", "set is empty.", "See figma_help topic properties.")
    props = plan.with_images(parsed_without_mistakes(arguments["set"], parse_changes)[0])
    guard = {"expected": [_as_seen(context, arguments, written_fields(props))]} if "seen" in arguments else {}
    return plan.as_step("edit", props, {**picked(arguments, "nodeId", "selector"), **guard})


def _as_seen(context: Context, arguments: Arguments, fields: list[str]) -> Arguments:
    """Refuses an outdated fix. Gives an Expectation for edit-guard.js, since the write may yet wait for consent."""
    read = {"nodeId": arguments["nodeId"], "depth": 0}
    value = context.run("readWithStates", read).value
    layers = read_design(value["entries"]).roots
    if hash_seen(layers, arguments["set"]) != arguments["seen"]:
        what = f"{', '.join(arguments['set'])} of {some_of(arguments['nodeId'])}"
        message = f"Since the check, something that this fix sets has changed: {what}."
        raise ToolError("CHANGED", message, "Run figma_check again, and use its new fixes.")
    writes = {layer.id: fields for layer in layers}
    return {"read": read, "states": value["states"], "writes": writes, "isForStart": True}
