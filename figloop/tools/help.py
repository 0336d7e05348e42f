"""figma_help, written from the tables that validate calls."""

from __future__ import annotations

from collections.abc import Iterable

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.lazy import load
from figloop.core.params import Param
from figloop.core.results import Result
from figloop.tools.table import COMMANDS, HELPERS, TOOLS
from figloop.tools.table.spec import Command, Helper, Tool

# Each gives a dict from topic to text.
_TOPIC_SOURCES = (
    "figloop.markup.guides:topics",
    "figloop.markup.help:topics",
    "figloop.tools.table.selector_help:topics",
    "figloop.tokens.help:topics",
)

_SYNONYMS = {
    **dict.fromkeys(("diagram", "diagrams", "flowchart", "board"), "figjam"),
    **dict.fromkeys(("deck", "presentation"), "slides"),
    **dict.fromkeys(("prototypes", "prototyping", "interactions"), "prototype"),
    **dict.fromkeys(("variant", "variants"), "component-set"),
    "sheet": "figma_export",
}

_SHARED_ARGUMENTS = (
    "nodeId takes 12:34, 12-34, a path such as 12:34/0/2, or a Figma link, and defaults to the selection. "
    "file picks a connected file by name, part of a name, key or link, and is remembered."
)


def explain(context: Context, arguments: Arguments) -> Result:
    topics = all_topics()
    topic = arguments.get("topic", "").strip().strip("</>").removeprefix("helpers.")
    if not topic:
        return Result(_overview())
    by_plain_name = _SYNONYMS | {_plain(name): name for name in reversed(topics)}
    # A word may be both a topic and short for a tool, as "code" is a tag and figma_code.
    names = [
        topic if topic in topics else by_plain_name.get(_plain(topic)),
        by_plain_name.get(_plain(f"figma_{topic}")),
    ]
    if not any(names):
        hint = did_you_mean(topic, topics, "Call figma_help with no topic for the list.")
        raise ToolError("UNKNOWN_TOPIC", f'There is no topic "{topic[:80]}".', hint)
    return Result("\n\n".join(topics[name] for name in names if name))


def all_topics() -> dict[str, str]:
    """A name that means several things, such as a command and a helper, gets all of them."""
    lists = {
        "tools": _overview(),
        "commands": 'For figma_batch, as {"command": name, "params": {...}}. * is required.\n'
        + "\n".join(f"{command.name}({_names(command.params)}) {command.summary}" for command in COMMANDS.values()),
        "helpers": "In figma_eval, as helpers.NAME or utils.NAME.\n" + "\n".join(map(_helper, HELPERS.values())),
    }
    topics: dict[str, str] = {}
    for source in (
        lists,
        *(load(reference)() for reference in _TOPIC_SOURCES),
        {name: _tool(tool) for name, tool in TOOLS.items()},
        {name: _command(command) for name, command in COMMANDS.items()},
        {name: "Script helper: " + _helper(helper) for name, helper in HELPERS.items()},
    ):
        for name, text in source.items():
            topics[name] = f"{topics[name]}\n\n{text}" if name in topics else text
    return topics


def describe_kind(param: Param) -> str:
    kind = "|".join(param.choices) or param.kind
    if param.bounds:
        kind += " {:g} to {:g}".format(*param.bounds)
    return kind + (", required" if param.required else "")


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _overview() -> str:
    tools = "\n".join(f"{tool.name}({_names(tool.params)})" for tool in TOOLS.values())
    topics = (
        "Topics: markup, tags, properties, commands, helpers, selectors, figjam, slides, prototype, "
        "or any tool, command, helper, tag or property."
    )
    return f"{topics}\n{_SHARED_ARGUMENTS}\n{tools}"


def _names(params: Iterable[Param]) -> str:
    return ", ".join(param.name + "*" * param.required for param in params)


def _params(params: Iterable[Param]) -> list[str]:
    return [f"- {param.name} ({describe_kind(param)}){': ' * bool(param.help)}{param.help}" for param in params]


def _tool(tool: Tool) -> str:
    return "\n".join(filter(None, [f"{tool.name}: {tool.description}", tool.details, *_params(tool.params)]))


def _command(command: Command) -> str:
    return "\n".join([f"Command {command.name} of figma_batch: {command.summary}", *_params(command.params)])


def _helper(helper: Helper) -> str:
    return f"{helper.signature} {helper.summary}"
