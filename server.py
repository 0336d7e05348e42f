#!/usr/bin/env python3
"""figloop: lets an AI agent read and edit the file that is open in the Figma desktop app.

    MCP client --stdio--> server.py --HTTP long-poll--> plugin

This file moves messages and knows nothing of design. docs/bridge.md describes the wire.
"""

from __future__ import annotations

import contextlib
import errno
import json
import os
import select
import socket
import socketserver
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any, BinaryIO
from urllib.parse import parse_qsl

from figloop import __version__
from figloop.bridge import home, log
from figloop.bridge.agent import Agent, ToolCall
from figloop.bridge.relay import HOLD, LinkLost, Message, Packet
from figloop.bridge.wire import MAX_HEAD, Keys, frame, read_exactly, read_frame, same_secret
from figloop.core.arguments import parse_json
from figloop.core.context import COMMAND_LINE
from figloop.core.errors import ToolError
from figloop.core.lazy import PROCESS, UpdateGuard, load
from figloop.core.port import configured_port
from figloop.core.results import Result
from figloop.tools.table import TOOLS, prompts, schemas

# The HTTP modules load these for work that the bridge never does. Their 1.7 MB would put idle memory over the target.
_UNUSED = {"ssl": None, "shutil": ModuleType("shutil"), "html": ModuleType("html")}
_withheld = {name: stub for name, stub in _UNUSED.items() if name not in sys.modules}
sys.modules.update(_withheld)  # type: ignore[arg-type]
import http.client  # noqa: E402
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer  # noqa: E402

for _name in _withheld:
    del sys.modules[_name]

MAX_LINE = 64 << 20
MAX_BODY = 512 << 20
MAX_CALLS = 128  # calls in flight for one agent
MAX_QUEUE = 256  # calls waiting for one file
MAX_FILES = 64
MAX_CONNECTIONS = 512
MAX_STRANGERS = 64  # connections that have not shown a key

POLL_HOLD = 25.0
# A plugin that is silent this long has closed. Figma can slow a background file's timers to one tick a minute.
SILENCE = 90.0
RETURN_GRACE = 1.0  # a plugin whose connection broke is back at once, unless it was closed
PATIENCE = 3.0  # an owner whose answer is this late counts as hung
FORGET_AFTER = 30.0  # the hub drops a call this long after its sender stopped asking about it

# A browser allows six connections a host, which all open files may share. With more files, polls take turns.
UNCROWDED_FILES = 4
CROWDED_IDLE_HOLD = 1.0
CROWDED_BUSY_HOLD = 0.05


def spawn(target: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()


# ===== The hub: the owner's queue for each file =======================================================================


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Call:
    """queued -> running -> done, or running -> consent -> queued. It can also end as cancelled or gone."""

    def __init__(self, call_id: str, envelope: Message, parts: Sequence[bytes] = ()) -> None:
        self.id = call_id
        self.envelope = envelope
        self.parts = parts  # the params, then the assets
        self.state = "queued"
        self.lease = time.time()  # the call may start only before this time, which its sender keeps renewing
        self.started = 0.0
        self.maybe_ran = False
        self.progress: Any = None
        self.outcome = b""
        self.blobs: dict[int, bytes] = {}
        self.changed = threading.Event()

    def become(self, state: str) -> None:
        self.state = state
        self.changed.set()


class Poll:
    """A plugin's request, held open. Any thread may answer it, which saves waking the one that read it."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.send = send
        self.answered = threading.Event()


class Session:
    """One run of the plugin in one file."""

    def __init__(self, run: str) -> None:
        self.run = run
        self.about: Message = {}
        self.events: dict[str, int] = {}
        self.calls: dict[str, Call] = {}
        self.queue: deque[Call] = deque()
        self.running: Call | None = None
        self.withdrawn: list[str] = []  # requests for consent that the panel should drop
        self.poll: Poll | None = None
        self.requests = 0
        self.heard = time.monotonic()

    def requeue(self, call: Call) -> None:
        call.become("queued")
        self.queue.appendleft(call)


class Hub:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._born = time.monotonic()
        self._lock = threading.Condition(threading.Lock())
        self._sessions: dict[str, Session] = {}
        self._outbox: list[tuple[Poll, bytes]] = []
        self._version = 0  # counts the changes to the roster (the list of files) that can alter which file a name picks
        self._tick = 0  # counts those changes, and the plugins' events too

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        """Holds the lock, and answers polls after letting go of it, so that a slow reader stalls no one else."""
        with self._lock:
            yield
            outbox, self._outbox = self._outbox, []
        for poll, reply in outbox:
            with contextlib.suppress(OSError):  # its own thread sees the broken connection
                poll.send(reply)
            poll.answered.set()

    # The agents' side

    def ask(self, request: Message, parts: Sequence[bytes] = ()) -> Packet:
        if "call" in request:
            return self._follow(request, parts)
        with self._changing():
            self._lock.wait_for(lambda: self._stamp(self._tick) != request.get("seen"), request.get("wait", 0))
            for session in list(self._sessions.values()):
                self._sweep(session)
            return self._roster(), []

    def _follow(self, request: Message, parts: Sequence[bytes]) -> Packet:
        """Submits, renews or cancels a call. Gives its status, and its outcome and blobs once it is done."""
        with self._changing():
            session = self._sessions.get(request["run"])
            if session is None or not self._sweep(session):
                return {"state": "absent", "roster": self._roster()}, []
            if request.get("cancel"):
                # The record stays, in case the call itself is still on its way.
                unwanted = session.calls.setdefault(request["call"], Call(request["call"], {}))
                self._cancel(session, unwanted)
                return {"state": unwanted.state, "maybeRan": unwanted.maybe_ran}, []
            call = self._submit(session, request, parts)
            if isinstance(call, str):
                return {"state": call, "roster": self._roster()}, []
            call.lease = float(request["lease"])
            if call.state in ("queued", "running", request.get("state")):
                call.changed.clear()
            self._dispatch(session)
        call.changed.wait(min(request["wait"], HOLD))
        with self._lock:
            status = {"state": call.state, "maybeRan": call.maybe_ran, "progress": call.progress}
            if call.state == "running":
                status["ran"] = time.monotonic() - call.started
            if call.state != "done":
                return status, []
            session.calls.pop(call.id, None)
            return status, [call.outcome, *(call.blobs[index] for index in sorted(call.blobs))]

    def _submit(self, session: Session, request: Message, parts: Sequence[bytes]) -> Call | str:
        """The call that the request names, queued if it is new; or the state that says why it was refused."""
        call = session.calls.get(request["call"])
        probing = request.get("envelope", {}).get("probe")  # a probe asks for an earlier outcome, and starts nothing
        if probing and call and call.state == "queued":
            call.envelope = {**call.envelope, "probe": True}
        elif probing and call:
            self._cancel(session, call)
        if call and not (probing and call.state == "cancelled"):
            return call
        if refusal := self._refusal(session, request):
            return refusal
        call = session.calls[request["call"]] = Call(request["call"], request["envelope"], parts)
        session.queue.append(call)
        if session.poll is None and self._crowded():  # free a connection, so that this file can poll
            for other in self._sessions.values():
                self._answer(other)
        return call

    def _refusal(self, session: Session, request: Message) -> str:
        if "envelope" not in request:
            return "unknown"
        if request.get("version") not in (None, self._stamp(self._version)):
            return "stale"
        return "full" if len(session.queue) >= MAX_QUEUE else ""

    def _cancel(self, session: Session, call: Call) -> None:
        if call.state not in ("queued", "consent"):
            return
        if call in session.queue:
            session.queue.remove(call)
        if call.started:
            session.withdrawn.append(call.id)
        call.parts = ()
        call.become("cancelled")
        self._dispatch(session)

    def _sweep(self, session: Session) -> bool:
        """Drops the calls that nobody waits for. Closes the session if its plugin is silent, and then gives False."""
        if session.poll is None and time.monotonic() - session.heard > SILENCE:
            self._close(session)
            return False
        expired = time.time() - FORGET_AFTER
        for call in [call for call in session.calls.values() if call.lease < expired and call is not session.running]:
            self._cancel(session, call)
            del session.calls[call.id]
        return True

    def _stamp(self, count: int) -> str:
        return f"{self.keys.epoch}:{count}"

    def _roster(self) -> Message:
        return {
            "version": self._stamp(self._version),
            "tick": self._stamp(self._tick),
            "age": time.monotonic() - self._born,
            "owner": PROCESS,
            "files": [
                {**session.about, "run": session.run, "events": dict(session.events), "busy": bool(session.running)}
                for session in self._sessions.values()
            ],
        }

    def _publish(self, files_changed: bool) -> None:
        self._version += files_changed
        self._tick += 1
        self._lock.notify_all()

    # The plugins' side

    def register(self, head: Message) -> None:
        run, about = str(head["run"]), dict(head["about"])
        about.update({field: str(about[field]) for field in ("key", "name", "build")}, opened=float(about["opened"]))
        with self._changing():
            for other in list(self._sessions.values()):
                if other.run != run and other.about["key"] == about["key"] and other.poll is None:
                    spawn(self.lost, other.run, other.requests)
            if run not in self._sessions and len(self._sessions) >= MAX_FILES:
                raise Refusal(429, f"More than {MAX_FILES} files are connected.")
            session = self._sessions.setdefault(run, Session(run))
            session.about = about
            self._hear(session)
            self._resume(session, head.get("running"))
            self._publish(files_changed=True)

    def _resume(self, session: Session, running: Message | None) -> None:
        """The plugin knows what it has run, so a call that may have been lost on the way is safe to send again."""
        session.running = None
        if running:
            session.running = session.calls.setdefault(running["id"], Call(running["id"], running))
            if session.running in session.queue:
                session.queue.remove(session.running)
            session.running.started = session.running.started or time.monotonic()
            session.running.become("running")
        for call in list(session.calls.values()):
            if call.state in ("running", "consent") and call is not session.running:
                call.maybe_ran |= call.state == "running"
                session.requeue(call)

    def poll(self, head: Message, outcome: bytes, poll: Poll) -> tuple[float, int]:
        """Takes in a plugin's news and holds its poll. Gives the seconds to hold the poll, and its request number."""
        with self._changing():
            session = self._session(head["run"])
            self._hear(session)
            self._take_news(session, head, outcome)
            session.poll = poll
            if head.get("closing"):
                self._close(session)
            self._dispatch(session)
            if not self._crowded():
                return POLL_HOLD, session.requests
            busy = any(other.queue or other.running for other in self._sessions.values())
            return CROWDED_BUSY_HOLD if busy else CROWDED_IDLE_HOLD, session.requests

    def _take_news(self, session: Session, news: Message, outcome: bytes) -> None:
        # A stalled call is still running, but the plugin is free to take the next one.
        for field, state in (("finished", "done"), ("held", "consent"), ("stalled", "running")):
            call = session.calls.get(news.get(field, ""))
            if call and call.state == "running":
                call.outcome = outcome
                call.maybe_ran &= state != "consent"
                if session.running is call:
                    session.running = None
                if state != "running":
                    call.become(state)
        for call_id in reversed(news.get("decided", ())):
            call = session.calls.get(call_id)
            if call and call.state == "consent":
                session.requeue(call)
        if "progress" in news and session.running:
            session.running.progress = news["progress"]
        for topic in news.get("events", ()):
            session.events[str(topic)] = session.events.get(str(topic), 0) + 1
        session.about.update({name: str(value) for name, value in news.get("about", {}).items() if name != "opened"})
        if "about" in news or "events" in news:
            self._publish(files_changed="about" in news)

    def release(self, run: str, poll: Poll) -> bool:
        """Answers a held poll with no call. False if the poll had been answered already."""
        with self._changing():
            session = self._sessions.get(run)
            if session is None or session.poll is not poll:
                return False
            self._answer(session)
        return True

    def lost(self, run: str, request_number: int) -> None:
        """The connection of that request has ended. Unless another request follows, the plugin has closed."""
        time.sleep(RETURN_GRACE + CROWDED_IDLE_HOLD * self._crowded())
        with self._changing():
            session = self._sessions.get(run)
            if session and session.requests == request_number:
                self._close(session)

    def asset(self, run: str, call_id: str, index: int) -> bytes:
        with self._lock:
            assets = self._running_call(run, call_id).parts[1:]
        if not 0 <= index < len(assets):
            raise Refusal(404, "That call staged no such asset.")
        return assets[index]

    def expect_blob(self, run: str, call_id: str, index: int, size: int) -> Call:
        with self._lock:
            call = self._running_call(run, call_id)
            if not 0 <= index < call.envelope.get("blobs", 0):
                raise Refusal(409, "That call expects no such blob.")
            if size + sum(len(blob) for other, blob in call.blobs.items() if other != index) > MAX_BODY - MAX_HEAD:
                raise Refusal(413, f"A call's files are limited to {MAX_BODY >> 20} MB in all.")
            return call

    def _running_call(self, run: str, call_id: str) -> Call:
        call = self._session(run).calls.get(call_id)
        if call is None or call.state != "running":
            raise Refusal(409, "No such call is running.")
        return call

    def _session(self, run: str) -> Session:
        if run not in self._sessions:
            raise Refusal(410, "Register first.")
        return self._sessions[run]

    def _crowded(self) -> bool:
        return len(self._sessions) > UNCROWDED_FILES

    def _hear(self, session: Session) -> None:
        """Notes a new request from the plugin, which replaces any poll that is still held."""
        session.requests += 1
        session.heard = time.monotonic()
        self._answer(session)

    def _dispatch(self, session: Session) -> None:
        """Answers the held poll, if there is a call to start or a request for consent to withdraw."""
        if session.poll is None:
            return
        now = time.time()
        call = None if session.running else next((call for call in session.queue if call.lease > now), None)
        if call:
            session.queue.remove(call)
            session.running = call
            call.state, call.started = "running", time.monotonic()
        if call or session.withdrawn:
            self._answer(session, call)

    def _answer(self, session: Session, call: Call | None = None) -> None:
        if session.poll is None:
            return
        head = {"call": call and {**call.envelope, "id": call.id}, "withdrawn": session.withdrawn}
        self._outbox.append((session.poll, frame(head, call.parts[:1] if call else ())))
        session.poll, session.withdrawn, session.heard = None, [], time.monotonic()

    def _close(self, session: Session) -> None:
        self._answer(session)
        del self._sessions[session.run]
        session.queue.clear()
        for call in session.calls.values():
            if call.state not in ("done", "cancelled"):
                call.maybe_ran |= call.state == "running"
                call.become("gone")
        self._publish(files_changed=True)


# ===== HTTP: who gets in ==============================================================================================

_PLUGIN_ROUTES = {"POST /register", "POST /next", "POST /result", "POST /blob", "GET /asset", "POST /ask"}


class Listener(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let a second process bind the port
    request_queue_size = 128

    def __init__(self, family: socket.AddressFamily, host: str, port: int, hub: Hub) -> None:
        self.address_family = family
        self.hub = hub
        self.hosts = {f"{name}:{port}" for name in ("localhost", "127.0.0.1", "[::1]")}
        self._lock = threading.Lock()
        self._strangers: dict[socket.socket, None] = {}
        self._trusted: set[socket.socket] = set()
        super().__init__((host, port), Handler)

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # HTTPServer would look up the host's name, which can take 35 s

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """The oldest connection without a key makes room for a new one, so stalled ones cannot shut the plugin out."""
        with self._lock:
            if len(self._strangers) >= MAX_STRANGERS:
                oldest = next(iter(self._strangers))
                del self._strangers[oldest]
                with contextlib.suppress(OSError):
                    oldest.shutdown(socket.SHUT_RDWR)
            self._strangers[request] = None
            return len(self._trusted) < MAX_CONNECTIONS

    def trust(self, connection: socket.socket) -> None:
        with self._lock:
            self._strangers.pop(connection, None)
            self._trusted.add(connection)

    def close_request(self, request: Any) -> None:
        with self._lock:
            self._strangers.pop(request, None)
            self._trusted.discard(request)
        super().close_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.write("debug", f"a connection ended with {type(sys.exc_info()[1]).__name__}")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 2 * SILENCE
    server: Listener
    seal = ""
    last_poll: tuple[str, int] | None = None

    def handle(self) -> None:
        try:
            super().handle()
        finally:
            if self.last_poll:
                spawn(self.server.hub.lost, *self.last_poll)

    def do_GET(self) -> None:
        self.seal = ""
        try:
            self._route()
        except Refusal as refusal:
            self._refuse(refusal.status, str(refusal))
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, ToolError):
            self._refuse(400, "The request is malformed.")

    do_POST = do_OPTIONS = do_GET

    def _route(self) -> None:
        hub = self.server.hub
        path, _, query_text = self.path.partition("?")
        route, query = f"{self.command} {path}", dict(parse_qsl(query_text))
        origin = self.headers.get("Origin")
        if self.headers.get("Host", "").lower() not in self.server.hosts:
            raise Refusal(403, "Only localhost is served.")
        # The plugin's frame has no origin today. Should Figma give it one, the plugin signs that origin.
        if origin not in (None, "null") and not same_secret(query.get("origin"), hub.keys.vouch(origin)):
            raise Refusal(403, "Web pages are not served.")
        if self.command == "OPTIONS":
            return self._send(b"", extra="Access-Control-Allow-Private-Network: true\r\n")
        if route == "GET /health":
            health = {"app": "figloop", "epoch": hub.keys.epoch, "proof": hub.keys.proof(query.get("nonce", ""))}
            return self._send(json.dumps(health).encode())
        if not same_secret(query.get("key"), hub.keys.key):
            raise Refusal(401, "The key is missing or belongs to another owner.")
        self.seal = f"X-Figloop-Seal: {hub.keys.seal}\r\nAccess-Control-Expose-Headers: X-Figloop-Seal\r\n"
        self.server.trust(self.connection)
        length = int(self.headers.get("Content-Length", 0))
        if not 0 <= length <= MAX_BODY:
            raise Refusal(413, f"A body is limited to {MAX_BODY >> 20} MB.")
        if route == "POST /relay" and origin is None:
            answer, parts = hub.ask(*read_frame(self.rfile, length))
            if "version" not in query and "files" in answer:
                answer = load("figloop.bridge.versions:roster_for_first_release")(answer)
            return self._send(frame(answer, parts))
        if route not in _PLUGIN_ROUTES:
            raise Refusal(404, "There is no such endpoint.")
        return self._serve_plugin(path, query, length)

    def _serve_plugin(self, path: str, query: dict[str, str], length: int) -> None:
        hub = self.server.hub
        if path == "/asset":
            return self._send(hub.asset(query["run"], query["call"], int(query["index"])))
        if path == "/ask":
            return self._send(load("figloop.scripts.questions:answer")(read_exactly(self.rfile, length)))
        if path == "/blob":
            call = hub.expect_blob(query["run"], query["call"], int(query["index"]), length)
            call.blobs[int(query["index"])] = read_exactly(self.rfile, length)
            return self._send(b"")
        head, [outcome] = read_frame(self.rfile, length)
        if path == "/register":
            hub.register(head)
            return self._send(b"")
        poll = Poll(self._send)
        hold, number = hub.poll(head, outcome, poll)
        del outcome  # it may be large, and this thread is about to wait
        # Readable means that the client has hung up, or has had its answer and is asking again.
        readable = select.select([self.connection], [], [], hold)[0]
        hung_up = not poll.answered.is_set() and hub.release(head["run"], poll) and readable
        # A closed connection hints that the plugin has ended, unless this client closes after every answer.
        self.last_poll = (head["run"], number) if hung_up or not self.close_connection else None
        poll.answered.wait()
        return None

    def _send(self, body: bytes, status: int = 200, extra: str = "") -> None:
        self.connection.sendall(
            f"HTTP/1.1 {status} {self.responses[status][0]}\r\nContent-Length: {len(body)}\r\n"
            "Content-Type: application/octet-stream\r\nCache-Control: no-store\r\n"
            f"Access-Control-Allow-Origin: *\r\n{self.seal}{extra}\r\n".encode()
            + body
        )

    def _refuse(self, status: int, reason: str) -> None:
        self.close_connection = True  # its body may be unread
        self.last_poll = None
        self._send(json.dumps({"error": reason}).encode(), status, "Connection: close\r\n")

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self._refuse(code, self.responses[code][0])

    def log_message(self, format: str, *arguments: Any) -> None:
        """Logs nothing, because request lines hold the key."""


# ===== Election: own the port, or follow whoever does =================================================================


class Owner:
    """The process that holds the port, as a follower sees it once it has proved that it knows the token."""

    def __init__(self, port: int, token: str) -> None:
        self._port = port
        self._idle: list[http.client.HTTPConnection] = []
        nonce = os.urandom(16).hex()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            try:
                connection.request("GET", f"/health?nonce={nonce}")
                health = json.loads(connection.getresponse().read(MAX_HEAD))
                self._keys = Keys(token, port, health["epoch"])
                proved = same_secret(health["proof"], self._keys.proof(nonce))
            except OSError as error:
                # Windows takes seconds to refuse a connection, so only a time-out on an open one shows a holder.
                raise unanswered(port) if isinstance(error, socket.timeout) and connection.sock else LinkLost from error
            except (http.client.HTTPException, ValueError, TypeError, LookupError, RecursionError):
                raise port_busy(port, "another program") from None
        if not proved:
            raise port_busy(port, "a figloop with another token (another user's, or one with another FIGLOOP_HOME)")

    def _connection(self) -> http.client.HTTPConnection:
        """A connection that is known to be open, so a later failure means that the owner may have got the request."""
        with contextlib.suppress(IndexError):
            while connection := self._idle.pop():
                if not select.select([connection.sock], [], [], 0)[0]:
                    return connection
                connection.close()
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        connection.connect()
        return connection

    def ask(self, request: Message, parts: Sequence[bytes] = ()) -> Packet:
        try:
            connection = self._connection()
        except OSError as error:
            raise LinkLost from error
        try:
            connection.sock.settimeout(request.get("wait", 0) + PATIENCE)
            connection.request("POST", f"/relay?key={self._keys.key}&version={__version__}", frame(request, parts))
            response = connection.getresponse()
            if not same_secret(response.getheader("X-Figloop-Seal"), self._keys.seal):
                raise ConnectionError("this is not the owner that proved itself")
            if response.status != 200:
                connection.close()
                raise port_busy(self._port, "a figloop of another version")
            packet = read_frame(response, response.length or 0)
            response.read()
        except (OSError, http.client.HTTPException, ValueError) as error:
            connection.close()
            raise unanswered(self._port) if isinstance(error, socket.timeout) else LinkLost(maybe_heard=True) from error
        if len(self._idle) < 4:
            self._idle.append(connection)
        else:
            connection.close()
        return packet


def port_busy(port: int, holder: str) -> ToolError:
    hint = "Stop it, or pick another port: run figloop with `--setup --port N`, and start the plugin again."
    return ToolError("PORT_BUSY", f"Port {port} is held by {holder}.", hint)


def unanswered(port: int) -> ToolError:
    pid = home.recorded_owner(port)
    if pid is None:
        return port_busy(port, "a program that does not answer")
    message = f"Process {pid}, the figloop that holds port {port}, does not answer."
    return ToolError("OWNER_HUNG", message, f"End process {pid}. Another figloop then takes over by itself.", pid=pid)


class Bridge:
    """The way to the hub, whichever process has it."""

    def __init__(self, port: int) -> None:
        self.port = port
        self._lock = threading.Lock()
        self._link: Hub | Owner | None = None
        self._failure: tuple[float, ToolError] | None = None
        self._home: home.Home | None = None

    def build(self) -> str:
        self._connect()
        assert self._home
        return self._home.build

    def ask(self, request: Message, parts: Sequence[bytes] = ()) -> Packet:
        if sum(map(len, parts)) > MAX_BODY - MAX_HEAD:
            raise ToolError("TOO_LARGE", f"A call is limited to {MAX_BODY >> 20} MB.", "Send it in several calls.")
        link = self._link or self._connect()
        try:
            return link.ask(request, parts)
        except LinkLost:
            if self._link is link:
                self._link = None
            raise

    def watch(self, on_roster: Callable[[Message], None]) -> None:
        """Keeps a request open at the owner, so that its death is noticed at once."""
        seen = None
        while True:
            try:
                roster, _ = self.ask({"seen": seen, "wait": POLL_HOLD})
                seen = roster["tick"]
                on_roster(roster)
            except LinkLost:
                continue
            except ToolError:
                time.sleep(HOLD)

    def _connect(self) -> Hub | Owner:
        asked = time.monotonic()
        with self._lock:
            if self._failure and self._failure[0] > asked:  # the election failed while this thread waited for the lock
                raise self._failure[1].with_traceback(None)
            try:
                link = self._link = self._link or self._elect()
            except ToolError as error:
                if not self._failure or self._failure[1].message != error.message:
                    log.write("warning", error.message)
                self._failure = time.monotonic(), error
                raise
            return link

    def _elect(self) -> Hub | Owner:
        is_first = self._home is None
        self._home = self._home or home.prepare(self.port, replace=False)
        PROCESS["build"] = self._home.build
        link = self._own_or_follow(self._home.token)
        if isinstance(link, Hub) and home.installed_plugin().get("build") != self._home.build:
            if is_first:
                home.prepare(self.port)
            else:
                with contextlib.suppress(ToolError):  # this process is outdated itself, and its calls say so
                    spawn(load("figloop.bridge.versions:take_over_plugin"), self)
        return link

    def _own_or_follow(self, token: str) -> Hub | Owner:
        deadline = time.monotonic() + HOLD  # a dying owner releases its two sockets one after the other
        is_retry = False
        while True:
            try:
                return self._own(token) or Owner(self.port, token)
            except LinkLost as loss:
                if is_retry and time.monotonic() > deadline:  # one slow refusal can outlast the deadline
                    is_silent = isinstance(loss.__cause__, socket.timeout)
                    raise unanswered(self.port) if is_silent else port_busy(self.port, "another program") from None
            is_retry = True
            time.sleep(0.01)

    def _own(self, token: str) -> Hub | None:
        hub = Hub(Keys(token, self.port, os.urandom(16).hex()))
        listeners: list[Listener] = []
        # localhost may mean either loopback, so an owner must hold both.
        for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            try:
                listeners.append(Listener(family, host, self.port, hub))
            except OSError as error:
                if listeners and error.errno not in (errno.EADDRINUSE, errno.EACCES):
                    break  # this machine has no IPv6
                for listener in listeners:
                    listener.server_close()
                return None
        for listener in listeners:
            spawn(listener.serve_forever, None)
        home.record_owner(self.port)
        log.write("info", f"holds port {self.port}")
        return hub


# ===== MCP over stdio =================================================================================================

HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_VERSION = "2026-07-28"
VERSIONS = [STATELESS_VERSION, *HANDSHAKE_VERSIONS]
META = "io.modelcontextprotocol/"
SERVER_INFO = {"name": "figloop", "version": __version__}
CAPABILITIES = {"tools": {}, "prompts": {}, "resources": {"subscribe": True}}
EXIT_GRACE = 1.5  # clients send SIGTERM two seconds after closing stdin

Respond = Callable[["Message | None"], None]


class RpcError(Exception):
    def __init__(self, code: int, message: str, **data: Any) -> None:
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}


def is_request_id(value: object) -> bool:
    return type(value) in (str, int)


class Request:
    """Each message picks MCP's handshake or its stateless protocol, because some clients use both on one pipe."""

    def __init__(self, message: Message, respond: Respond) -> None:
        self.id = message["id"]
        self.method = message["method"]
        self.params = {} if message.get("params") is None else message["params"]
        meta = self.params.get("_meta") if isinstance(self.params, dict) else None
        self.meta: Message = meta if isinstance(meta, dict) else {}
        declared = META + "protocolVersion" in self.meta or self.method == "server/discover"
        self.stateless = declared and self.method != "initialize"
        self.respond = respond

    def check(self) -> None:
        if not isinstance(self.params, dict):
            raise RpcError(-32602, "params must be an object.", hint="Send them by name.")
        if not self.stateless:
            return
        version = self.meta.get(META + "protocolVersion")
        if version is not None and version not in VERSIONS:
            raise RpcError(-32022, "Unsupported protocol version.", supported=VERSIONS, requested=version)
        if version is None or META + "clientCapabilities" not in self.meta:
            raise RpcError(-32602, f"_meta needs {META}protocolVersion and {META}clientCapabilities.")

    def field(self, name: str, kind: type, default: Any = None) -> Any:
        value = default if self.params.get(name) is None else self.params[name]
        if not isinstance(value, kind):
            expected = "a string" if kind is str else "an object"
            raise RpcError(-32602, f"params.{name} must be {expected}.", hint=f"See the schema of {self.method}.")
        return value

    def succeed(self, result: Message) -> None:
        if self.stateless:
            result = {**result, "resultType": "complete", "_meta": {META + "serverInfo": SERVER_INFO}}
            if self.method.endswith(("/list", "/read", "/discover")):
                result.update(ttlMs=0, cacheScope="private")
        self.respond({"id": self.id, "result": result})

    def fail(self, error: RpcError) -> None:
        self.respond({"id": self.id, "error": error.error})


class McpServer:
    def __init__(self, agent: Agent, output: BinaryIO) -> None:
        self._agent = agent
        self._output = output
        self._writing = threading.Lock()
        self._calls: dict[Any, tuple[Request, ToolCall]] = {}
        self._calls_changed = threading.Condition()
        self._subscriptions: dict[Any, list[str]] = {}  # by the listen request's id; None for resources/subscribe
        self._events: dict[tuple[str, str], int] = {}

    def serve(self, lines: BinaryIO) -> None:
        while line := lines.readline(MAX_LINE):
            if len(line) == MAX_LINE and not line.endswith(b"\n"):
                self._reject(-32600, f"A message is limited to {MAX_LINE >> 20} MB.", "Send it in several calls.")
                while line and not line.endswith(b"\n"):
                    line = lines.readline(1 << 20)
            elif line.strip():
                self._receive(line)
        with self._calls_changed:
            self._calls_changed.wait_for(lambda: not self._calls, EXIT_GRACE)
        for _, call in list(self._calls.values()):
            call.cancel()
        self._writing.acquire(timeout=EXIT_GRACE)  # so that the process does not end halfway through a line

    def _receive(self, line: bytes) -> None:
        try:
            message = parse_json(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            hint = "Send UTF-8, a message a line."
            return self._reject(-32700, "The line is not JSON, or is nested too deeply.", hint)
        if not (message and isinstance(message, list)):
            return self._handle(message, self._send)
        replies: list[Message | None] = []
        lock = threading.Lock()

        def collect(reply: Message | None) -> None:
            with lock:
                replies.append(reply)
                if len(replies) == len(message) and any(replies):
                    self._write([{"jsonrpc": "2.0", **reply} for reply in replies if reply])

        for member in message:
            self._handle(member, collect)
        return None

    def _handle(self, message: Any, respond: Respond) -> None:
        """Calls `respond` once, with None where no reply is due."""
        invalid = RpcError(-32600, "Not a JSON-RPC request.", hint="It needs a method, and a string or integer id.")
        if not isinstance(message, dict) or not is_request_id(message.get("id", 0)):
            return respond({"error": invalid.error})
        if "id" not in message or "result" in message or "error" in message:
            if message.get("method") == "notifications/cancelled" and isinstance(message.get("params"), dict):
                self._cancel(message["params"].get("requestId"))
            return respond(None)
        if not isinstance(message.get("method"), str):
            return respond({"id": message["id"], "error": invalid.error})
        return self._guarded(Request(message, respond), self._answer)

    def _guarded(self, request: Request, answer: Callable[[Request], Message | None]) -> None:
        try:
            request.check()
            result = answer(request)
            if result is not None:
                request.succeed(result)
        except RpcError as error:
            request.fail(error)
        except ToolError as error:
            code = -32602 if request.method == "prompts/get" else -32603
            request.fail(RpcError(code, error.message, reason=error.code, hint=error.hint))
        except Exception as error:
            request.fail(RpcError(-32603, log.fault(error).message))

    def _answer(self, request: Request) -> Message | None:
        """The result, or None if it comes later."""
        method = request.method
        client = request.params.get("clientInfo") or request.meta.get(META + "clientInfo")
        if isinstance(client, dict) and isinstance(client.get("name"), str):
            self._agent.name = PROCESS["client"] = client["name"][:60]
        about = {"capabilities": CAPABILITIES, "instructions": prompts.INSTRUCTIONS}
        if method == "initialize":
            asked = request.params.get("protocolVersion")
            version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
            return {"protocolVersion": version, "serverInfo": SERVER_INFO, **about}
        if method == "server/discover":
            return {"supportedVersions": VERSIONS, **about}
        if method == "ping":
            return {}
        if method == "tools/list":
            return {"tools": [schemas.listing(tool) for tool in TOOLS.values()]}
        if method == "tools/call":
            return self._call_tool(request)
        if method == "prompts/list":
            return {"prompts": prompts.listing()}
        if method == "prompts/get":
            return prompts.render(request.field("name", str), request.field("arguments", dict, {}))
        if method.startswith("resources/") or method == "subscriptions/listen":
            return self._answer_about_resources(request)
        raise RpcError(-32601, f"There is no method {method[:80]}.", hint="Start with tools/list.")

    def _call_tool(self, request: Request) -> Message | None:
        name, token = request.field("name", str), request.meta.get("progressToken")
        if name not in TOOLS:
            raise RpcError(-32602, f"There is no tool {name[:80]}.", hint=f"The tools are {', '.join(TOOLS)}.")
        reports = 0

        def report(message: str) -> None:
            nonlocal reports
            reports += 1
            if is_request_id(token) and request.id in self._calls:
                self._notify("notifications/progress", progressToken=token, progress=reports, message=message)

        def deliver(result: Result) -> None:
            with self._calls_changed:
                if self._calls.pop(request.id, None):
                    request.succeed({"content": result.blocks, **({"isError": True} if result.is_error else {})})
                self._calls_changed.notify_all()

        if request.id in self._calls:
            raise RpcError(-32600, "A call with this id is still in flight.", hint="Give each request its own id.")
        if len(self._calls) >= MAX_CALLS:
            raise RpcError(-32603, f"{MAX_CALLS} calls are in flight.", hint="Wait for some, or use figma_batch.")
        call = ToolCall(self._agent, name, report, deliver)
        self._calls[request.id] = request, call
        spawn(call.accept(request.params.get("arguments")))
        return None

    def _cancel(self, request_id: Any) -> None:
        if not is_request_id(request_id):
            return
        self._subscriptions.pop(request_id, None)
        with self._calls_changed:
            cancelled = self._calls.pop(request_id, None)
        if cancelled:
            cancelled[1].cancelled = True
            spawn(cancelled[1].cancel)
            cancelled[0].respond(None)

    def _answer_about_resources(self, request: Request) -> Message | None:
        from figloop.bridge import resources

        known = [resource["uri"] for resource in resources.RESOURCES]
        if request.method == "resources/list":
            return {"resources": resources.RESOURCES}
        if request.method == "resources/templates/list":
            return {"resourceTemplates": []}
        if request.method == "subscriptions/listen":
            wanted = request.field("notifications", dict, {}).get("resourceSubscriptions")
            uris = [uri for uri in known if isinstance(wanted, list) and uri in wanted]
            honoured = {"resourceSubscriptions": uris} if uris else {}
            tag = {META + "subscriptionId": request.id}
            self._notify("notifications/subscriptions/acknowledged", _meta=tag, notifications=honoured)
            self._subscriptions[request.id] = uris
            return None
        if request.method not in ("resources/read", "resources/subscribe", "resources/unsubscribe"):
            raise RpcError(-32601, f"There is no method {request.method[:80]}.", hint="Start with resources/list.")
        uri = request.field("uri", str)
        if uri not in known:
            raise RpcError(-32602 if request.stateless else -32002, "There is no such resource.", uri=uri[:200])
        if request.method == "resources/read":

            def read(_: Request) -> Message:
                text = Result(resources.read(self._agent.context(), uri)).text
                return {"contents": [{"uri": uri, "mimeType": "application/json", "text": text}]}

            spawn(self._guarded, request, read)
            return None
        others = [other for other in self._subscriptions.get(None, ()) if other != uri]
        self._subscriptions[None] = [*others, uri] if request.method == "resources/subscribe" else others
        return {}

    def on_roster(self, roster: Message) -> None:
        """Passes on the events of the agent's file, or of any file while it has none."""
        files = [file for file in roster["files"] if self._agent.router.chosen_key in (None, file["key"])]
        before = self._events
        self._events = {(file["run"], topic): count for file in files for topic, count in file["events"].items()}
        changed = {f"figloop://{event[1]}" for event, count in self._events.items() if before.get(event) != count}
        for listener, uris in list(self._subscriptions.items()):
            tag = {} if listener is None else {"_meta": {META + "subscriptionId": listener}}
            for uri in changed.intersection(uris):
                self._notify("notifications/resources/updated", uri=uri, **tag)

    def _reject(self, code: int, message: str, hint: str) -> None:
        self._send({"error": RpcError(code, message, hint=hint).error})

    def _notify(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def _send(self, message: Message | None) -> None:
        if message:
            self._write({"jsonrpc": "2.0", **message})

    def _write(self, message: object) -> None:
        line = json.dumps(message, separators=(",", ":"), allow_nan=False).encode() + b"\n"
        with self._writing, contextlib.suppress(OSError):  # the client has gone, and stdin is about to end
            self._output.write(line)
            self._output.flush()


# ===== Flags ==========================================================================================================


def serve_mcp(port: int) -> int:
    bridge = Bridge(port)
    server = McpServer(Agent(bridge), sys.stdout.buffer)
    sys.stdout = sys.stderr  # a stray print must not reach the client
    spawn(bridge.watch, server.on_roster)
    server.serve(sys.stdin.buffer)
    return 0


def run_flags(flags: Sequence[str]) -> int:
    from figloop import cli

    options = cli.parse(flags)
    bridge = Bridge(options.port)
    if options.serve:
        print(f"figloop {__version__} keeps the bridge up on localhost:{options.port}. Ctrl+C ends it.", flush=True)
        spawn(bridge.watch, lambda roster: None)
        while True:
            time.sleep(3600)  # unlike a lock's wait, it lets Ctrl+C through on Windows
    return cli.run(options, Agent(bridge, "command line", COMMAND_LINE)) if options.action else serve_mcp(options.port)


def main() -> None:
    sys.meta_path.insert(0, UpdateGuard)
    try:
        status = run_flags(sys.argv[1:]) if sys.argv[1:] else serve_mcp(configured_port())
    except ToolError as error:
        print(f"figloop: {error.message} {error.hint}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 1
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # at once: the next owner is waiting for the port, and threads may be mid-poll


if __name__ == "__main__":
    main()
