"""A tool's answer: MCP content blocks, within the sizes that clients accept."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from figloop.core.errors import ToolError
from figloop.core.paths import file_stem

TEXT_BUDGET = 30_000  # characters in one result; some clients cut longer ones without saying so
PICTURE_BUDGET = 700_000  # bytes in one result, which keeps its base64 under Claude Desktop's 1 MB
PICTURE_MAX_SIDE = 2000  # one larger picture can break every later turn of a conversation
LIST_BUDGET = TEXT_BUDGET - 1000  # for the main list of a result; the rest is for notes
IDS_SHOWN = 200
CALLS_FOR_ACTION = ("error", "errors", "warnings", "notes")  # the members of a reply that the agent must not miss

Item = TypeVar("Item")


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def first_of(lines: Sequence[str], count: int) -> list[str]:
    """The first `count` lines, then "and N more" if there are others."""
    return [*lines[:count], f"and {len(lines) - count} more"] if len(lines) > count else list(lines)


def some_of(names: Sequence[str], count: int = 8) -> str:
    """Such as "a, b and 3 more"."""
    shown = first_of(names, count)
    return " ".join([", ".join(shown[:count]), *shown[count:]])


def capped(name: str, items: Sequence[Any], count: int) -> dict[str, Any]:
    """The first `count` items under `name`, and the number of the others under "moreName"."""
    more = {f"more{name[0].upper()}{name[1:]}": len(items) - count} if len(items) > count else {}
    return {name: items[:count], **more}


def fitting(
    items: Iterable[Item], room: int, size: Callable[[Item], int] = lambda item: len(compact(item)) + 1
) -> list[Item]:
    """The leading items that fit into `room` characters; by default, as the members of a JSON list."""
    shown = []
    for item in items:
        room -= size(item)
        if room < 0:
            break
        shown.append(item)
    return shown


def warnings_first(report: dict[str, Any]) -> dict[str, Any]:
    """Moves errors and warnings before the lists of ids, where no reader skips them and no client cuts them off."""
    return {**{name: report[name] for name in CALLS_FOR_ACTION if name in report}, **report}


class Result:
    """Each part becomes one text block: a string as it is, anything else as compact JSON."""

    def __init__(self, *parts: Any, is_error: bool = False) -> None:
        self.blocks: list[dict[str, str]] = []
        self.is_error = is_error
        for part in parts:
            self.add(part)

    def add(self, part: Any) -> None:
        text = part if isinstance(part, str) else compact(part)
        # Half an emoji, cut in JavaScript, makes some clients drop the whole reply.
        self.blocks.append({"type": "text", "text": text.encode("utf-8", "replace").decode("utf-8")})

    def add_picture(self, data: bytes, mime_type: str) -> None:
        import base64

        self.blocks.append({"type": "image", "data": base64.b64encode(data).decode("ascii"), "mimeType": mime_type})

    @property
    def text(self) -> str:
        """The first block."""
        return self.blocks[0]["text"]


def failure(error: ToolError) -> Result:
    report = json.dumps({"error": error.as_json()}, ensure_ascii=False, separators=(",", ":"), default=str)
    return Result(report, is_error=True)


def within_budget(result: Result, name: str) -> Result:
    """The last guard: a text that a client would cut goes to a file, and the result says so."""
    for index, block in enumerate(result.blocks):
        if len(block.get("text", "")) > TEXT_BUDGET * 1.2:
            result.blocks[index] = Result(_too_large(block["text"], name, result.is_error and index == 0)).blocks[0]
    return result


def saved_aside(text: str, name: str) -> dict[str, Any]:
    """Saves a text that is over the budget to a file. Gives the notice that takes its place in the result."""
    notice: dict[str, Any] = {"characters": len(text), "start": text[:2000]}
    try:
        from figloop.core.overflow import save_overflow  # this fails too, once figloop has been updated

        file = file_stem(name) + (".json" if text.startswith(("{", "[")) else ".txt")
        notice["wholeText"] = str(save_overflow({file: text.encode("utf-8", "replace")}) / file)
    except ToolError as error:
        notice["notSaved"] = error.message
    return notice


def _too_large(text: str, name: str, is_error: bool) -> dict[str, Any]:
    notice = {"tooLarge": saved_aside(text, name)}
    if not (is_error and text.startswith('{"error":')):
        return notice
    error = json.loads(text)["error"]
    return {"error": {field: str(error.get(field, ""))[:2000] for field in ("code", "message", "hint")}, **notice}
