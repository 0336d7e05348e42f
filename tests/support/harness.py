"""Real server processes, spoken to as an MCP client would. Standard library and pytest only."""

import base64
import contextlib
import itertools
import json
import os
import queue
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DESIGNS = ROOT.parent / "shared" / "designs"
DEADLINE = 60


def require(present, what):
    """Skip without a development tool, but fail in CI, which installs them all."""
    if not present:
        if os.environ.get("CI"):
            pytest.fail(f"CI needs {what}", pytrace=False)
        pytest.skip(f"needs {what}; `python -m tests` installs the development tools", allow_module_level=True)


def require_node():
    require(shutil.which("node") and (ROOT / "tests" / "node_modules").is_dir(), "Node and the npm packages")


def require_browser():
    require_node()
    require(shutil.which("chromium"), "chromium on PATH")


def require_module(name):
    """Imports an optional package, or skips: `hypothesis = require_module("hypothesis")`"""
    import importlib.util

    require(importlib.util.find_spec(name.partition(".")[0]), f"the Python package {name}")
    return importlib.import_module(name)


def recorded(name):
    """The path of a document recorded from real Figma. Recordings are other people's work, so are kept outside."""
    if not (DESIGNS / name).exists():
        pytest.skip(f"the recorded design {name} is not in ../shared/designs")
    return DESIGNS / name


def free_port():
    """A port below the range that outgoing connections draw from, so that it stays free between two servers."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2), "big") % 20_000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def wait_until(condition, what="the condition", seconds=DEADLINE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return value


class Home:
    """An isolated FIGLOOP_HOME with a port of its own."""

    def __init__(self, folder, **settings):
        self.path = Path(folder) / "figloop"
        self.port = free_port()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("FIGLOOP_")}
        self.env.update(FIGLOOP_HOME=str(self.path), FIGLOOP_PORT=str(self.port))
        # No test may reach Iconify or Tailwind's host itself.
        self.env.update({"FIGLOOP_ICON_API": "none", "FIGLOOP_TAILWIND_URL": "none", **settings})

    def command(self, *flags, root=ROOT, **options):
        """Run server.py to its end."""
        return subprocess.run(
            [sys.executable, str(root / "server.py"), *flags],
            **{"env": self.env, "capture_output": True, "encoding": "utf-8", "timeout": DEADLINE, **options},
        )


class Answer:
    """The result of a tool call."""

    def __init__(self, result):
        self.is_error = result.get("isError", False)
        self.texts = [block["text"] for block in result["content"] if block["type"] == "text"]
        self.pictures = [base64.b64decode(block["data"]) for block in result["content"] if block["type"] == "image"]
        self.text = self.texts[0]

    @property
    def json(self):
        return json.loads(self.text)


class Client:
    """One server process, and the MCP client that started it."""

    def __init__(self, home, name="tests", flags=(), handshake=True, root=ROOT, **options):
        self.home = home
        self.process = subprocess.Popen(
            [sys.executable, str(root / "server.py"), *flags],
            **{"env": home.env, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **options},
        )
        self.notifications = queue.Queue()  # and every other message that no request is waiting for
        self._replies = {}
        self._ids = itertools.count()
        self._writing = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if handshake:
            hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}}
            self.greeting = self.request("initialize", hello)["result"]
            self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def _read(self):
        for line in self.process.stdout:
            message = json.loads(line)
            waiting = self._replies.get(message.get("id")) if isinstance(message, dict) else None
            (waiting or self.notifications).put(message)
        for waiting in list(self._replies.values()):
            waiting.put(None)

    def send(self, message):
        with self._writing:
            self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
            self.process.stdin.flush()

    def start(self, method, params=None):
        """Send a request without waiting, and give its id."""
        request_id = next(self._ids)
        self._replies[request_id] = queue.Queue()
        self.send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params or {}})
        return request_id

    def finish(self, request_id, seconds=DEADLINE):
        reply = self._replies[request_id].get(timeout=seconds)
        del self._replies[request_id]
        if reply is None:
            raise BrokenPipeError("the server ended without replying")
        return reply

    def request(self, method, params=None):
        return self.finish(self.start(method, params))

    def begin(self, tool, /, **arguments):
        return self.start("tools/call", {"name": tool, "arguments": arguments})

    def answer(self, request_id):
        reply = self.finish(request_id)
        assert "result" in reply, reply
        return Answer(reply["result"])

    def has_answered(self, request_id):
        return not self._replies[request_id].empty()

    def attempt(self, tool, /, **arguments):
        """Call a tool, whether or not it succeeds."""
        return self.answer(self.begin(tool, **arguments))

    def call(self, tool, /, **arguments):
        """Call a tool that must succeed."""
        answer = self.attempt(tool, **arguments)
        assert not answer.is_error, answer.text
        return answer

    def error(self, tool, /, **arguments):
        """Call a tool that must fail, and give its code, message and hint."""
        answer = self.attempt(tool, **arguments)
        assert answer.is_error, answer.text
        return answer.json["error"]

    def eval(self, code, **arguments):
        return self.call("figma_eval", code=code, **arguments).json["result"]

    def command(self, name, /, **params):
        """Run one command through figma_batch, and give its result."""
        return self.call("figma_batch", commands=[{"command": name, "params": params}]).json["results"][0]

    def close(self):
        try:
            self.process.stdin.close()
        except BrokenPipeError:
            self.process.kill()
        try:
            self.process.wait(DEADLINE)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Live(Client):
    """A client whose server is connected to one simulated file, `rig`. Takes the arguments of Rig."""

    def __init__(self, folder, settings=None, **rig_arguments):
        from tests.rig import Rig

        require_browser() if rig_arguments.get("browser") else require_node()
        super().__init__(Home(folder, **(settings or {})))
        try:
            wait_until((self.home.path / "plugin" / "manifest.json").exists, "the plugin folder")
            self.rig = Rig(self.home.path, **rig_arguments)
        except BaseException:
            super().close()
            raise

    def attempt(self, tool, /, **arguments):
        self.rig.note_client(is_waiting=True)
        try:
            return super().attempt(tool, **arguments)
        finally:
            self.rig.note_client(is_waiting=False)

    def close(self):
        self.rig.close()
        super().close()


class Desk(contextlib.ExitStack):
    """One home, and the servers, rigs and stand-ins that a test starts in that home."""

    def __init__(self, folder):
        super().__init__()
        self.home = Home(folder)

    def client(self, **options):
        """Starts a server and its client, and waits until some server holds the port."""
        from tests.support.standin import health

        client = self.enter_context(Client(self.home, **options))
        wait_until(lambda: health(self.home), "an owner")
        return client

    def plugin(self, **options):
        from tests.support.standin import StandIn

        return self.enter_context(StandIn(self.home, **options))

    def rig(self, **options):
        from tests.rig import Rig

        require_browser() if options.get("browser") else require_node()
        return self.enter_context(Rig(self.home.path, **options))
