"""Gets one call run exactly once, even if the process that holds the port (the owner) dies.

The plugin remembers what it has run, so after any doubt the same id is simply sent again.
"""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Sequence

from figloop.bridge.relay import HOLD, LinkLost, Message, Relay
from figloop.bridge.routing import TAKEOVER_WAIT
from figloop.core.errors import ToolError

LEASE = 3 * HOLD  # a call starts only this soon after its sender last asked for it
GIVE_UP_AFTER = 15 * 60.0  # seconds to wait for a call that runs and never ends


class Misrouted(Exception):
    """The call has not run and never will, so it is safe to pick its file again and send it anew."""


def new_call_id(file: Message) -> str:
    """The id names the plugin's run, so any process can ask about the call later."""
    return f"{file['run']}.{os.urandom(6).hex()}"


class Delivery:
    def __init__(self, relay: Relay, call_id: str, envelope: Message, parts: Sequence[bytes]) -> None:
        self.id = call_id
        self._relay = relay
        self._address = {"call": call_id, "run": call_id.partition(".")[0]}
        self._envelope = envelope
        self._parts = parts
        self._maybe_ran = bool(envelope.get("probe"))
        self.cancelled = False

    def cancel(self) -> None:
        """A call that has not started never will."""
        self.cancelled = True
        with contextlib.suppress(LinkLost, ToolError):  # then its lease runs out
            self._relay.ask({**self._address, "cancel": True})

    def wait(
        self,
        version: str | None,
        timeout: float,
        reply_by: float,
        on_status: Callable[[Message], None],
        on_late: Callable[[], None],
    ) -> list[bytes]:
        """The outcome, then the blobs. `timeout` holds for the wait in the queue, and again for the run."""
        began = time.monotonic()
        deadline = start_by = min(began + timeout, reply_by)
        state, sent = "unknown", False
        busy_until = 0.0  # a plugin that was running this call may be too busy to register with the next owner
        while True:
            now = time.monotonic()
            if state == "unknown" and sent and now >= start_by and not self._envelope.get("probe"):
                # It is too late to start the call, but it may have run already: only ask for its outcome.
                self._envelope, start_by = {**self._envelope, "probe": True}, now + TAKEOVER_WAIT
            request = self._request(state, version, deadline - now, is_overdue=sent and now >= start_by)
            try:
                status, parts = self._relay.ask(request, self._parts if "envelope" in request else ())
            except LinkLost as loss:
                busy_until = deadline if state == "running" else busy_until
                sent |= loss.maybe_heard
                self._maybe_ran, state = self._maybe_ran or sent, "unknown"
                continue
            except ToolError as error:
                raise (self._in_doubt(**error.as_json()) if self.writes else error) from None
            waited_for, state = state, status["state"]
            self._maybe_ran |= status.get("maybeRan", False) or (state in ("absent", "unknown") and sent)
            sent = True
            if parts:
                return parts
            if state == "consent":  # the plugin asks only about a call that it has not run
                self._maybe_ran = False
            elif state == "absent" and self._may_return(status["roster"], now < busy_until):
                with contextlib.suppress(LinkLost):
                    self._relay.ask({"seen": status["roster"]["tick"], "wait": HOLD})
                state = "unknown"
            elif state in ("absent", "gone", "stale", "full", "cancelled"):
                raise self._ending(state, waited_for)
            elif state == "running":
                deadline = min(time.monotonic() - status.get("ran", 0) + timeout, reply_by)
                if time.monotonic() >= deadline:
                    on_late()
                if time.monotonic() - began > GIVE_UP_AFTER:
                    raise self._in_doubt("OUTCOME_UNKNOWN", "The call has still not ended.")
            on_status(status)

    @property
    def writes(self) -> bool:
        return self._envelope.get("access") != "read"

    def _request(self, state: str, version: str | None, time_left: float, is_overdue: bool) -> Message:
        """Renews the call's lease. It also cancels a call that must not start, or submits one that the hub lacks."""
        request = {**self._address, "state": state, "lease": time.time() + LEASE}
        request["wait"] = min(HOLD, time_left) if time_left > 0 else HOLD
        if state in ("queued", "consent", "unknown") and (self.cancelled or is_overdue):
            request["cancel"] = True
        elif state == "unknown":
            request.update(envelope=self._envelope, version=None if self._maybe_ran else version)
        return request

    def _may_return(self, roster: Message, was_busy: bool) -> bool:
        """Whether to wait for a plugin that may have run the call, and has not yet registered with a new owner."""
        return self._maybe_ran and (roster["age"] < TAKEOVER_WAIT or was_busy)

    def _ending(self, state: str, waited_for: str) -> Exception:
        if self.writes and self._maybe_ran:
            cause = "The file was busy" if state in ("cancelled", "full") else "The plugin closed"
            return self._in_doubt("OUTCOME_UNKNOWN", f"{cause} before the call's result came back.")
        if state == "full":
            return ToolError("QUEUE_FULL", "Too many calls are waiting for this file.", "Wait, or use figma_batch.")
        if state != "cancelled":
            return Misrouted()
        if waited_for == "consent":
            hint = "Ask the person to allow it in the figloop panel in Figma, then call again."
            return ToolError("CONSENT_REQUIRED", "Nobody has allowed this edit yet. Nothing was changed.", hint)
        message = "The file was busy until the time-out, so this call never ran and never will."
        return ToolError("NOT_STARTED", message, "Call again. figma_status shows whether the file is still busy.")

    def _in_doubt(self, code: str, message: str, hint: str = "", **details: object) -> ToolError:
        look = 'Do not repeat it blindly: try figma_history {action: "result", handle}, or look with figma_metadata.'
        return ToolError(
            code, f"{message} Its outcome is unknown.", f"{hint} {look}".strip(), handle=self.id, **details
        )
