"""The DevTools protocol over a pair of pipes: JSON messages, each ended by NUL."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

from figloop.core.errors import ToolError

Message = dict[str, Any]

MAX_SECONDS = 45.0
MAX_MESSAGE_BYTES = 200 << 20


class Pipe:
    """For one thread. Events reach `on_event` while that thread waits."""

    def __init__(self, incoming: int, outgoing: int, is_cancelled: Callable[[], bool]) -> None:
        self.on_event: Callable[[Message], None] = lambda event: None
        self._outgoing = outgoing
        self._is_cancelled = is_cancelled
        self._numbers = itertools.count(1)
        self._answers: dict[int, Message | None] = {}
        self._messages: queue.Queue[bytes | None] = queue.Queue(64)  # bounded, so a flood of events waits in the pipe
        self._is_closed = False
        self.restart_clock()
        threading.Thread(target=self._read, args=[incoming], daemon=True).start()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + MAX_SECONDS

    def post(self, method: str, params: Message | None = None, session: str = "") -> int:
        """Sends a command, and does not wait for its answer."""
        number = next(self._numbers)
        message = {
            "id": number,
            "method": method,
            "params": params or {},
            **({"sessionId": session} if session else {}),
        }
        data = memoryview(json.dumps(message).encode() + b"\0")
        with contextlib.suppress(OSError):  # the reader reports a browser that has ended
            while data:
                data = data[os.write(self._outgoing, data) :]
        return number

    def send(self, method: str, params: Message | None = None, session: str = "") -> Message:
        number = self.post(method, params, session)
        self._answers[number] = None
        while (answer := self._answers[number]) is None:
            self._receive(0.1)
        del self._answers[number]
        if "error" in answer:
            message = f"The browser refused {method}: {str(answer['error'].get('message'))[:200]}."
            raise ToolError("BROWSER_REFUSED", message, "The page may have changed while it was read. Try again.")
        result: Message = answer["result"]
        return result

    def wait(self, is_done: Callable[[], object], seconds: float) -> None:
        end = time.monotonic() + seconds
        while not is_done() and (left := end - time.monotonic()) > 0:
            self._receive(min(left, 0.1))

    def close(self) -> None:
        self._is_closed = True
        os.close(self._outgoing)
        with contextlib.suppress(queue.Empty):
            while True:
                self._messages.get_nowait()  # frees a reader that waits for room

    def _receive(self, seconds: float) -> None:
        if self._is_cancelled():
            raise ToolError("CANCELLED", "The client cancelled this call.")
        if time.monotonic() > self._deadline:
            hint = "A script may be running without end. Mend the page, or give a smaller one."
            raise ToolError("PAGE_FAILED", f"The page was not read within {MAX_SECONDS:g} s.", hint)
        try:
            data = self._messages.get(timeout=seconds)
        except queue.Empty:
            return
        if data is None:
            raise ToolError("PAGE_FAILED", "The browser ended, or sent too much.", "Give a smaller page.")
        message = json.loads(data.decode(errors="replace"))
        if "method" in message:
            self.on_event(message)
        elif message.get("id") in self._answers:
            self._answers[message["id"]] = message

    def _read(self, incoming: int) -> None:
        partial = bytearray()
        with contextlib.suppress(OSError), open(incoming, "rb", buffering=0) as stream:
            while len(partial) < MAX_MESSAGE_BYTES and not self._is_closed and (data := stream.read(1 << 16)):
                *ends, rest = data.split(b"\0")
                for end in ends:
                    if not self._is_closed:
                        self._messages.put(bytes(partial + end))
                    partial.clear()
                partial += rest
        self._messages.put(None)
