"""figma_find. The matching itself is the plugin's selector engine."""

from __future__ import annotations

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.results import LIST_BUDGET, Result, fitting

_DEFAULT_LIMIT = 50


def find(context: Context, arguments: Arguments) -> Result:
    # Some clients fill in every argument, the unused ones with empty values.
    query = {name: value for name, value in arguments.items() if name != "file" and value not in ("", [], False)}
    if not query.keys() & {"type", "name", "text", "selector"}:
        hint = 'Give type, name, text or selector; the selector "*" matches every layer.'
        raise ToolError("BAD_ARGUMENT", "figma_find has nothing to look for.", hint)
    scopes = [name for name in ("nodeId", "page", "allPages") if name in query]
    if len(scopes) > 1:
        raise ToolError("BAD_ARGUMENT", f"{' and '.join(scopes)} name different places to search.", "Give only one.")

    offset = query.get("offset", 0)
    found = context.run("find", {"limit": _DEFAULT_LIMIT, **query, "offset": offset}).value
    hits = fitting(found["hits"], LIST_BUDGET)
    answer = {"total": found["total"], "hits": hits}
    end = offset + len(hits)
    if end < found["total"]:
        answer["nextOffset"] = end
        answer["note"] = f"{found['total'] - end} more: call again with offset: {end}, or narrow the search."
    elif offset and not hits:
        answer["note"] = f"offset {offset} is past the last hit."
    elif not found["total"] and not scopes and found["pages"] > 1:
        answer["note"] = "Only the current page was searched; allPages: true searches the others."
    if found["lost"]:
        answer["warning"] = (
            f"Figma would not read {found['lost']} layer(s) inside instances, so matches there may be missing."
        )
    return Result(answer)
