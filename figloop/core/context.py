"""What a tool's handler may ask of the call that it serves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, Protocol

from figloop.core.results import Result

Access = Literal["read", "write", "script"]
Arguments = dict[str, Any]

DEFAULT_TIMEOUT = 30.0
COMMAND_LINE = "command-line"  # the agent id that all --call processes share


class Reply(NamedTuple):
    value: Any
    blobs: list[bytes]  # in the order that the op attached them


class Context(Protocol):
    agent_id: str
    cancelled: bool  # by the client; long work outside the plugin should look

    def run(
        self,
        op: str,
        params: Arguments | None = None,
        *,
        access: Access = "read",
        assets: Sequence[bytes] = (),
        blobs: int = 0,
        timeout: float | None = None,
    ) -> Reply:
        """Run a plugin op exactly once, in the file that this call is aimed at, or raise ToolError.

        `assets` reach the op as `call.assets`, and `blobs` is the most that it may attach. If the op
        is slow, the agent gets a handle while the handler goes on waiting, and the handler's result is kept.
        """

    def late_result(self, handle: str | None) -> Result:
        """The result of a call that answered with a handle; by default, of the latest such call."""

    def aim(self, file: str) -> None:
        """Aim this call at a file, by name or link, before its first `run`."""

    def progress(self, message: str) -> None:
        """Tell the client what is going on."""

    def slow_work(self) -> AbstractContextManager[None]:
        """Around work outside Figma. If it would outlast the client's patience, the client gets a handle."""

    def file(self) -> dict[str, Any]:
        """The file that this call is aimed at, as `files` describes it."""

    def files(self) -> list[dict[str, Any]]:
        """The connected files, each with its `name`, `key`, `editor` and `mode`."""


class Step(NamedTuple):
    """A plugin op with its input. The op finds its own assets as `call.assets`, counted from 0."""

    op: str
    params: dict[str, Any]
    assets: tuple[bytes, ...] = ()
    blobs: int = 0
    unseen_markup: str = ""  # markup that the agent did not send itself; errors quote its lines
    present: Callable[[Any], Any] | None = None  # in a batch: makes the result, with what the planning found out
