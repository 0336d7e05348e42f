"""Some commands plan from a read, before the batch runs. For a copy that the batch makes, they read its original."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from figloop.core.context import Arguments, Step
from figloop.core.errors import ToolError

PLANNED_FROM_A_READ = ("replace_text", "auto_layout")
_RESULT = re.compile(r"\$(\d+)\.ids?(/.*)?")


def planned_on_originals(
    name: str, params: Arguments, clones: Sequence[Arguments | None], prepare: Callable[[Arguments], Step]
) -> Step:
    """`clones` has the params of each earlier command, or None where that is no clone."""
    is_list = isinstance(params["nodeId"], list)
    copies = params["nodeId"] if is_list else [params["nodeId"]]
    originals = [_original(name, address, clones) for address in copies]
    if len(set(originals)) < len(originals):
        raise ToolError("BAD_REFERENCE", "Two of these layers are copies of one.", f"Give each its own {name}.")
    step = prepare({**params, "nodeId": originals if is_list else originals[0], "isCopy": True})
    return step._replace(params={**step.params, "originals": originals, "edited": copies})


def _original(name: str, address: str, clones: Sequence[Arguments | None]) -> str:
    found = _RESULT.fullmatch(address)
    clone = clones[int(found[1])] if found else None
    if found and clone and "selector" not in clone and len(clone.get("nodeId", ())) == 1:
        # Another command or another parent may change the sizes that auto_layout has measured.
        keeps_sizes = int(found[1]) == len(clones) - 1 and "parentId" not in clone
        if not clone["nodeId"][0].startswith("$") and (keeps_sizes or name != "auto_layout"):
            return f"{clone['nodeId'][0]}{found[2] or ''}"
    message = f"{name} reads its layers before the batch runs, so {address} cannot stand there."
    which = "the command just before it, with no parentId" if name == "auto_layout" else "an earlier command"
    hint = f"Give ids in a second call. A reference works only for a clone of one id by {which}."
    raise ToolError("BAD_REFERENCE", message, hint)
