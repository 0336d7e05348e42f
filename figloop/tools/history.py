"""figma_history."""

from __future__ import annotations

from figloop.core.arguments import picked
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.results import Result


def history(context: Context, arguments: Arguments) -> Result:
    if arguments["action"] == "result":
        return context.late_result(arguments.get("handle"))
    return (_undo if arguments["action"] == "undo" else _save_version)(context, arguments)


def _undo(context: Context, arguments: Arguments) -> Result:
    if "call" in arguments and arguments.get("count", 1) != 1:
        hint = "count undoes the last calls; call undoes one of them alone, where 1 is the last."
        raise ToolError("BAD_ARGUMENT", "Pass either count or call.", hint)
    count = arguments.get("count", 1)
    report = context.run("undo", {"count": count, "nth": arguments.get("call")}, access="write").value
    undone = report["undone"]
    progress = f"Undid {len(undone)} of {count} calls, then stopped" if undone else "Nothing was undone"
    hint = "Put things right with another edit, or ask the person to press Ctrl+Z (Cmd+Z on a Mac)."
    if "remains" in report:
        message = f'{report["tool"]} was undone only in part. See "remains" for what is left of it.'
        raise ToolError("UNDO_UNCERTAIN", message, hint, undone=undone, remains=report["remains"])
    if "refusal" in report:
        message = f"{progress}: undoing {report['tool']} could remove other work, because {report['refusal']}."
        if "first" in report:
            hint = f"Undo in steps: count {report['first']} first, then the rest, which is checked again."
        named = {"layers": report["layers"]} if "layers" in report else {}
        raise ToolError("UNDO_REFUSED", message, hint, undone=undone, **named)
    if "known" in report:
        message = f"{progress}: no earlier call of this plugin run is known."
        raise ToolError("NOTHING_TO_UNDO", message, hint, undone=undone)
    if all(call["changed"] == "nothing" for call in undone):
        note = "That changed nothing, so the file is as it was. Undo again to reach the call before."
        return Result({"undone": undone, "note": note})
    if any("spared" in call for call in undone):
        return Result({"undone": undone, "note": 'Someone changed what is in "spared" meanwhile, so that stays.'})
    if any("overridden" in call for call in undone):
        note = 'In "overridden", old values are back as overrides, so they will not follow the main component.'
        return Result({"undone": undone, "note": note})
    return Result({"undone": undone})


def _save_version(context: Context, arguments: Arguments) -> Result:
    title = arguments.get("title", "").strip()
    if not title:
        raise ToolError("BAD_ARGUMENT", "action snapshot needs a title.", "Pass the name that the version should have.")
    params = {"title": title, **picked(arguments, "description")}
    version = context.run("saveVersion", params, access="write").value
    if version["id"] is None:
        message = "Figma did not confirm the version, so it may not have been saved."
        raise ToolError("VERSION_UNCONFIRMED", message, "Ask the person to look in File > Show version history.")
    return Result({"id": version["id"], "title": title})
