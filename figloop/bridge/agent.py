"""One agent's tool calls: from arguments to a result, or to a handle when the call takes too long."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from figloop.bridge import log
from figloop.bridge.delivery import Delivery, Misrouted, new_call_id
from figloop.bridge.relay import Message, Relay
from figloop.bridge.routing import Choice, Router, current_files
from figloop.core import ids
from figloop.core.arguments import tool_arguments
from figloop.core.context import DEFAULT_TIMEOUT, Access, Arguments, Reply
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.lazy import load
from figloop.core.results import Result, compact, failure, within_budget
from figloop.tools.table import TOOLS

REPLY_WITHIN = 50.0  # many clients give up on a call after 60 s
MAX_LATE_RESULTS = 100
MAX_SHOWN_INPUT = 2000


class Agent:
    def __init__(self, relay: Relay, name: str = "agent", shared_id: str = "") -> None:
        """`shared_id` makes several processes count as one agent, for undo and reservations."""
        self.id = shared_id or os.urandom(6).hex()
        self.name = name
        self.relay = relay
        self.router = Router(relay)
        self.late_calls: dict[str, ToolCall] = {}

    def context(self) -> ToolCall:
        """A Context for running plugin ops outside any tool."""
        return ToolCall(self, "")

    def call_tool(self, name: str, arguments: Any, on_progress: Callable[[str], None] = lambda message: None) -> Result:
        """Runs the tool on this thread, for the command line."""
        call = ToolCall(self, name, on_progress)
        try:
            return call.accept(arguments)()
        except KeyboardInterrupt:
            call.cancel()
            raise

    def owner(self) -> Message:
        """The `pid` and `version` of the process that holds the port."""
        owner: Message = self.router.refresh()["owner"]
        return owner


class ToolCall:
    """The Context of one call.

    `deliver` is called once: with the result or, if the call takes too long, with a handle for fetching it later.
    """

    def __init__(
        self,
        agent: Agent,
        tool: str,
        report: Callable[[str], None] = lambda message: None,
        deliver: Callable[[Result], None] | None = None,
    ) -> None:
        self.agent = agent
        self.agent_id = agent.id
        self.result: Result | None = None
        self.finished = threading.Event()
        self.cancelled = False
        self._tool = tool
        self._report = report
        self._deliver = deliver
        self._handed_over = False
        self._began = time.monotonic()
        self._choice = agent.router.choice
        self._aimed = False
        self._has_written = False
        self._delivery: Delivery | None = None
        self._for_panel: Message = {}

    def accept(self, given: Any) -> Callable[[], Result]:
        """Settles which file the call is for, in the order that calls arrive. Gives a function that runs the tool."""
        try:
            if self._tool not in TOOLS:
                hint = did_you_mean(self._tool, TOOLS, f"The tools are {', '.join(TOOLS)}.")
                raise ToolError("UNKNOWN_TOOL", f"There is no tool {self._tool[:80]}.", hint)
            if isinstance(given, dict) and isinstance(given.get("file"), str):
                self.aim(given["file"])
            links: list[str] = []
            tool = TOOLS[self._tool]
            arguments = tool_arguments(tool.name, tool.params, given, links.append, tool.elsewhere)
            files = [arguments.get("file", ""), *links]
            if not self._aimed:
                self.aim(next(filter(None, files), ""))
        except Exception as error:
            return functools.partial(self._finish, error)
        return functools.partial(self._execute, arguments, files)

    def _execute(self, arguments: Arguments, files: list[str]) -> Result:
        try:
            self._for_panel = {"toolCall": os.urandom(6).hex(), "input": _readable(arguments)}
            for file in files:
                self.aim(file)
            result = within_budget(load(TOOLS[self._tool].handler)(self, arguments), self._tool)
        except Exception as error:
            return self._finish(error)
        return self._finish(result)

    def _finish(self, ending: Result | Exception) -> Result:
        if isinstance(ending, Result):
            result, outcome = ending, "failed" if ending.is_error else "ok"
        else:
            error = ending if isinstance(ending, ToolError) else log.fault(ending)
            if error.code == "RESTART_NEEDED" and self._has_written:
                error.hint += " This call has already changed the file: do not repeat it."
            result, outcome = within_budget(failure(error), self._tool), error.code
        self.result = result
        self.finished.set()
        if self._deliver and not self._handed_over:
            self._deliver(result)
        log.write("info", f"{self.agent.name!r} {self._tool} {outcome} {(time.monotonic() - self._began) * 1e3:.0f} ms")
        return result

    def cancel(self) -> None:
        """An op that has not started never will. This method blocks for a while if the owner hangs."""
        self.cancelled = True
        if delivery := self._delivery:
            delivery.cancel()

    def aim(self, file: str) -> None:
        file, router = file.strip(), self.agent.router
        if not file or (self._aimed and file == self._choice.name):
            return
        if not self._aimed:
            self._choice, self._aimed = router.choose(file), True
            return
        own, other = (
            ids.linked_file(choice.name) or router.route(choice)[0]["key"] for choice in (self._choice, Choice(file))
        )
        if own != other:
            message = f'This call names two files: "{self._choice.name[:200] or own}" and "{file[:200]}".'
            raise ToolError("BAD_ARGUMENT", message, "Make one call for each file.")

    def progress(self, message: str) -> None:
        if not self._handed_over:
            self._report(message)

    @contextlib.contextmanager
    def slow_work(self) -> Iterator[None]:
        # The rest of the time is for the ops that follow, which are refused if they cannot start by the reply.
        left = self._began + REPLY_WITHIN * 0.8 - time.monotonic()
        timer = threading.Timer(left, self._give_handle, [f"local.{os.urandom(6).hex()}"])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def file(self) -> Message:
        return self.agent.router.route(self._choice)[0]

    def files(self) -> list[Message]:
        return current_files(self.agent.router.settled())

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
        timeout = timeout or DEFAULT_TIMEOUT
        envelope = {"op": op, "access": access, "assets": len(assets), "blobs": blobs, "timeout": timeout}
        envelope.update(self._for_panel, tool=self._tool, agent=self.agent.id, agentName=self.agent.name)
        parts = [json.dumps(params or {}, separators=(",", ":"), allow_nan=False).encode(), *assets]
        self._aimed = True
        while True:
            file, version = self.agent.router.route(self._choice)
            try:
                return self._await(Delivery(self.agent.relay, new_call_id(file), envelope, parts), version, timeout)
            except Misrouted:
                self.agent.router.refresh()

    def late_result(self, handle: str | None) -> Result:
        late_calls = self.agent.late_calls
        handle = (next(reversed(late_calls), "") if handle is None else handle).strip()
        if not re.fullmatch(r"\w{1,64}\.[0-9a-f]{12}", handle):
            raise ToolError("BAD_ARGUMENT", "action result needs a handle.", "Pass the handle from the call's error.")
        call = late_calls.get(handle)
        if call is None:  # another process sent it, so only the plugin's raw answer is left
            probe = Delivery(self.agent.relay, handle, {"probe": True, "agent": self.agent.id, "blobs": 0}, [b""])
            return Result(self._await(probe, None, DEFAULT_TIMEOUT).value)
        if not call.finished.wait(DEFAULT_TIMEOUT / 3) or call.result is None:
            raise ToolError("TIMEOUT", "The call is still running.", "Ask again in a while.", handle=handle)
        return call.result

    def _await(self, delivery: Delivery, version: str | None, timeout: float) -> Reply:
        self._delivery = delivery
        if self.cancelled:
            raise ToolError("CANCELLED", "The client cancelled this call.")
        reply_by = self._began + REPLY_WITHIN if self._deliver and not self._handed_over else float("inf")
        text, *blobs = delivery.wait(version, timeout, reply_by, self._tell_status, lambda: self._hand_over(delivery))
        self._delivery = None
        outcome = json.loads(text)
        if "error" in outcome:
            raise ToolError(**outcome["error"])
        self._has_written |= delivery.writes
        return Reply(outcome.get("value"), blobs)

    def _tell_status(self, status: Message) -> None:
        done, total = status.get("progress") or (None, None)
        if status["state"] == "consent":
            self.progress("Waiting for the person to allow edits in the figloop panel in Figma")
        elif status["state"] == "queued":
            self.progress("Waiting for an earlier call to end")
        elif status["state"] == "running":
            self.progress(f"Running in Figma: {done} of {total}" if total else "Running in Figma")

    def _hand_over(self, delivery: Delivery) -> None:
        if self._deliver is None:  # the command line exits, so it cannot keep a late result
            error = self._timed_out(delivery.id)
            if delivery.writes:
                raise error
            raise ToolError("TIMEOUT", error.message, "It was only reading. Ask for less.")
        self._give_handle(delivery.id)

    def _give_handle(self, handle: str) -> None:
        if self._deliver is None or self._handed_over:
            return
        self._handed_over = True
        late_calls = self.agent.late_calls
        late_calls.setdefault(handle, self)
        for old in list(late_calls)[:-MAX_LATE_RESULTS]:
            late_calls.pop(old, None)
        self._deliver(failure(self._timed_out(handle)))

    def _timed_out(self, handle: str) -> ToolError:
        message = f"The call is still running after {time.monotonic() - self._began:.1f} s."
        hint = 'Do not repeat it. Get its outcome with figma_history {action: "result", handle}.'
        return ToolError("TIMEOUT", message, hint, handle=handle)


def _readable(arguments: Arguments) -> str:
    """What the person sees before allowing a call."""
    values = {name: compact(value) if isinstance(value, (dict, list)) else value for name, value in arguments.items()}
    text = "\n".join(f"{name}: {value}" for name, value in values.items())
    left_out = len(text) - MAX_SHOWN_INPUT
    return f"{text[:MAX_SHOWN_INPUT]}… ({left_out} more characters)" if left_out > 0 else text
