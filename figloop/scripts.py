"""figma_eval."""

from __future__ import annotations

from figloop.context import DEFAULT_TIMEOUT, Arguments, Context
from figloop.results import TEXT_BUDGET, Result, compact, saved_aside


def evaluate(context: Context, arguments: Arguments) -> Result:
    timeout = arguments.get("timeoutMs", DEFAULT_TIMEOUT * 1000) / 1000
    report = context.run("eval", {"code": arguments["code"]}, access="script", timeout=timeout).value
    text = compact(report)
    if len(text) <= TEXT_BUDGET:
        return Result(text)
    hint = "The result is over the budget. Read the file, or return less."
    return Result({"result": None, "tooLarge": saved_aside(text, "script-result"), "hint": hint})
