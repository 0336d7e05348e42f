"""Calls the functions of in_page.js."""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any

from figloop.core.errors import ToolError
from figloop.web.page import Page


@functools.cache
def _source() -> str:
    return Path(__file__).with_name("in_page.js").read_text(encoding="utf-8").replace("\nexport ", "\n")


def run(page: Page, function: str, *arguments: Any) -> Any:
    return page.evaluate(f"(() => {{{_source()}\nreturn {function}(...{json.dumps(arguments)});}})()")


def run_on(page: Page, backend_id: int, function: str, *arguments: Any) -> Any:
    """The function's first argument is the element with this id, which may lie in a closed shadow root."""
    element = page.send("DOM.resolveNode", {"backendNodeId": backend_id, "executionContextId": page.world()})
    declaration = f"function () {{{_source()}\nreturn {function}(this, ...{json.dumps(arguments)});}}"
    params = {"objectId": element["object"]["objectId"], "functionDeclaration": declaration, "returnByValue": True}
    reply = page.send("Runtime.callFunctionOn", params)
    if "exceptionDetails" in reply:
        raise ToolError("PAGE_FAILED", f"The page did not let {function} run.")
    return reply["result"].get("value")
