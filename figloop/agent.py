"""One agent's tool calls: from arguments to a result, or to a handle when Figma takes too long."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from figloop import ids, log
from figloop.arguments import tool_arguments
from figloop.context import DEFAULT_TIMEOUT, Access, Arguments, Reply
from figloop.delivery import Delivery, Misrouted, new_call_id
from figloop.errors import ToolError, did_you_mean
from figloop.relay import Message, Relay
from figloop.results import Result, compact, failure, within_budget
from figloop.routing import Router, current_files
from figloop.table import TOOLS
from figloop.table.spec import load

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
        """For running plugin ops outside a tool."""
        return ToolCall(self, "", None, lambda message: None)

    def call_tool(self, name: str, arguments: Any, on_progress: Callable[[str], None] = lambda message: None) -> Result:
        import queue

        results: queue.SimpleQueue[Result] = queue.SimpleQueue()
        call = ToolCall(self, name, results.put, on_progress)
        threading.Thread(target=call.execute, args=(arguments,), daemon=True).start()
        try:
            return results.get()
        except KeyboardInterrupt:
            call.cancel()
            raise

    def owner(self) -> Message:
        """The `pid` and `version` of the process that holds the port."""
        owner: Message = self.router.refresh()["owner"]
        return owner


class ToolCall:
    """The Context of one call. `deliver` hears once: the result, or a handle under which the result is kept."""

    def __init__(
        self, agent: Agent, tool: str, deliver: Callable[[Result], None] | None, report: Callable[[str], None]
    ) -> None:
        self.agent = agent
        self.result: Result | None = None
        self.finished = threading.Event()
        self._tool = tool
        self._deliver = deliver
        self._report = report
        self._began = time.monotonic()
        self._reply_by = self._began + REPLY_WITHIN if deliver else float("inf")
        self._wanted: str | None = None
        self._key: str | None = None  # once set, every op of this call goes to that file
        self._delivery: Delivery | None = None
        self._cancelled = False
        self._for_panel: Message = {}

    def execute(self, given: Any) -> None:
        outcome = "ok"
        try:
            if self._tool not in TOOLS:
                hint = did_you_mean(self._tool, TOOLS, f"The tools are {', '.join(TOOLS)}.")
                raise ToolError("UNKNOWN_TOOL", f"There is no tool {self._tool[:80]}.", hint)
            tool = TOOLS[self._tool]
            links: list[str] = []
            arguments = tool_arguments(tool, given, links.append)
            self._for_panel = {"toolCall": os.urandom(6).hex(), "input": _readable(arguments)}
            for file in (arguments.get("file", ""), *links):
                self.aim(file)
            result = load(tool.handler)(self, arguments)
        except Exception as error:
            problem = error if isinstance(error, ToolError) else log.fault(error)
            result, outcome = failure(problem), problem.code
        self.result = within_budget(result, self._tool)
        self.finished.set()
        self._answer(self.result)
        outcome = "failed" if result.is_error and outcome == "ok" else outcome
        log.write("info", f"{self.agent.name!r} {self._tool} {outcome} {(time.monotonic() - self._began) * 1e3:.0f} ms")

    def cancel(self) -> None:
        self._cancelled = True
        if self._delivery:
            threading.Thread(target=self._delivery.cancel, daemon=True).start()

    def _answer(self, result: Result) -> None:
        deliver, self._deliver = self._deliver, None
        if deliver:
            deliver(result)

    def aim(self, file: str) -> None:
        file = file.strip()
        if not file or file == self._wanted:
            return
        earlier = self._key or self._wanted
        if earlier:
            first, second = (
                ids.linked_file(name) or self.agent.router.route(name)[0]["key"] for name in (earlier, file)
            )
            if first != second:
                message = f'This call names two files: "{earlier[:200]}" and "{file[:200]}".'
                raise ToolError("BAD_ARGUMENT", message, "Make one call for each file.")
        self._wanted = file

    def progress(self, message: str) -> None:
        if self._deliver:
            self._report(message)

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
        router = self.agent.router
        while True:
            file, version = router.route(self._key or self._wanted, moves_agent=self._key is None)
            try:
                reply = self._await(Delivery(self.agent.relay, new_call_id(file), envelope, parts), version, timeout)
            except Misrouted:
                router.refresh()
                continue
            self._key = file["key"]
            return reply

    def probe(self, handle: str) -> Reply:
        """What the plugin remembers of a call."""
        envelope = {"probe": True, "agent": self.agent.id, "blobs": 0}
        return self._await(Delivery(self.agent.relay, handle, envelope, [b""]), None, DEFAULT_TIMEOUT)

    def _await(self, delivery: Delivery, version: str | None, timeout: float) -> Reply:
        self._delivery = delivery
        if self._cancelled:
            raise ToolError("CANCELLED", "The client cancelled this call.")
        reply_by = self._reply_by if self._deliver else float("inf")
        text, *blobs = delivery.wait(
            version, timeout, reply_by, self._tell_status, lambda: self._hand_over(delivery.id)
        )
        self._delivery = None
        outcome = json.loads(text)
        if "error" in outcome:
            report = outcome["error"]
            error = ToolError(report.pop("code"), report.pop("message"), report.pop("hint", ""))
            error.details = report
            raise error
        return Reply(outcome.get("value"), blobs)

    def _tell_status(self, status: Message) -> None:
        done, total = status.get("progress") or (None, None)
        if status["state"] == "consent":
            self.progress("Waiting for the person to allow edits in the figloop panel in Figma")
        elif status["state"] == "queued":
            self.progress("Waiting for an earlier call to end")
        elif status["state"] == "running":
            self.progress(f"Running in Figma: {done} of {total}" if total else "Running in Figma")

    def _hand_over(self, handle: str) -> None:
        message = (
            f"The call is still running in Figma after {time.monotonic() - self._began:.1f} s, and may yet finish."
        )
        hint = 'Do not repeat it. Get its outcome with figma_history {action: "result", handle}.'
        error = ToolError("TIMEOUT", message, hint, handle=handle)
        if self._reply_by == float("inf"):
            raise error
        if self._deliver:
            late_calls = self.agent.late_calls
            late_calls.setdefault(handle, self)
            for old in list(late_calls)[:-MAX_LATE_RESULTS]:
                late_calls.pop(old, None)
            self._answer(failure(error))


def _readable(arguments: Arguments) -> str:
    """What the person sees before allowing a call."""
    values = {name: compact(value) if isinstance(value, (dict, list)) else value for name, value in arguments.items()}
    text = "\n".join(f"{name}: {value}" for name, value in values.items())
    left_out = len(text) - MAX_SHOWN_INPUT
    return f"{text[:MAX_SHOWN_INPUT]}… ({left_out} more characters)" if left_out > 0 else text
