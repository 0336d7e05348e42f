"""The records that the table of tools and commands is made of.

Handlers are named as "module:function" and imported on first use, so that start-up stays short.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from figloop.core.params import Param

# reads: changes nothing. saves: may write to disk. adds: only adds layers. edits: may change or delete.
Effect = Literal["reads", "saves", "adds", "edits"]


class Tool(NamedTuple):
    """`handler(context, arguments) -> Result` gets only the arguments that were given, validated."""

    name: str
    description: str
    params: tuple[Param, ...]
    handler: str
    effect: Effect
    details: str = ""  # for figma_help only
    reaches_web: bool = False
    elsewhere: tuple[tuple[str, str], ...] = ()  # arguments of another call, each with a hint that names the call


class Command(NamedTuple):
    """An entry of figma_batch. By default it is the plugin op of the same name, given the validated params.

    `prepare(context, params) -> Step` replaces that default. `present(context, params, value, blobs) -> value`
    turns what the op returned into what the agent sees. Neither runs for `helpers.command`.
    """

    name: str
    summary: str
    params: tuple[Param, ...] = ()
    writes: bool = True
    prepare: str = ""
    present: str = ""


class Helper(NamedTuple):
    """A member of `helpers` in scripts, which `defineHelper` registers in the plugin."""

    name: str
    signature: str
    summary: str


FILE = Param("file", "string")
NODE = Param("nodeId", "id", aliases=("id",))
NODES = Param("nodeId", "ids", "one or several", aliases=("id", "ids", "nodeIds"))
SELECTOR = Param("selector", "string", "its matches, below nodeId or on the page")
TARGETS = (NODES, SELECTOR)
PICTURE = Param("returnImage", "boolean", aliases=("picture", "screenshot"))
WAIT = Param("wait", "number", "extra seconds after loading", bounds=(0, 20), listed=False)
SNAPSHOT = Param("snapshot", "path", "saved JSON export to read instead")
OVERWRITE = Param("overwrite", "boolean")
