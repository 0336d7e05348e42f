"""figma_eval."""

from __future__ import annotations

from figloop.core.context import DEFAULT_TIMEOUT, Arguments, Context
from figloop.core.results import TEXT_BUDGET, Result, compact, saved_aside
from figloop.scripts.source import with_watched_functions


def evaluate(context: Context, arguments: Arguments) -> Result:
    timeout = arguments.get("timeoutMs", DEFAULT_TIMEOUT * 1000) / 1000
    params = {"code": arguments["code"]}
    if "async" in params["code"]:
        params["watchedCode"] = with_watched_functions(params["code"])
    report = context.run("eval", params, access="script", timeout=timeout).value
    text = compact(report)
    if len(text) <= TEXT_BUDGET:
        return Result(text)
    hint = "The result is over the budget. Read the file, or return less."
    return Result({"result": None, "tooLarge": saved_aside(text, "script-result"), "hint": hint})
