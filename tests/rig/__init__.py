"""A strict stand-in for Figma: one simulated file, running the plugin generated in a figloop home.

    with Rig(home, name="Shop", options={"font_delay": 300}) as rig:
        frame_id = rig.person("return figma.createFrame().id")
        before = rig.dump()
        ...  # call tools through a server that uses the same home
        rig.undo()
        assert rig.dump() == before

The options, with their defaults, are in `options.js`. docs/testing.md lists what is not modelled.
"""

import contextlib
import json
import os
import queue
import subprocess
import threading
from pathlib import Path

MAIN = Path(__file__).with_name("main.js")
REPLY_SECONDS = 120
OPPOSITE = json.loads(MAIN.with_name("opposite.json").read_text(encoding="utf-8"))
ANSWERS = OPPOSITE if os.environ.get("RIG_ANSWERS") == "opposite" else {}
WINDOW = {"background": os.environ.get("RIG_WINDOW") == "background"}


class RigError(Exception):
    """The rig refused a request, or a script given to it threw."""


class Rig:
    """Drives one Node process, over JSON lines.

    `open` lists recorded documents or variable files. `key` is `figma.fileKey` (random by default).
    `allow` makes the simulated person grant edits when asked. `wait` blocks until the plugin has
    registered. With `home=None` no plugin runs, and `person` and `plugin` still work.
    """

    def __init__(
        self,
        home,
        *,
        open=(),
        name="Untitled",
        key=None,
        editor="figma",
        browser=False,
        allow=True,
        wait=True,
        options=None,
    ):
        # A deep script must hit the sandbox's stack limit before it hits Node's.
        self.process = subprocess.Popen(
            ["node", "--stack-size=4000", str(MAIN)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self._replies = queue.Queue()
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._reader = threading.Thread(target=self._read_replies, daemon=True)
        self._reader.start()
        try:
            self.key = self._ask(
                "start",
                home=home and str(Path(home).resolve()),
                open=[str(Path(path).resolve()) for path in open],
                name=name,
                key=key,
                editor=editor,
                browser=browser,
                options={"allow": allow, **ANSWERS, **WINDOW, **(options or {})},
            )
            if home and wait:
                self.wait_connected()
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Close the file, as quitting Figma would."""
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        try:
            self.process.wait(3)
        except subprocess.TimeoutExpired:  # a script that loops for ever
            self.process.kill()
            self.process.wait()
        self._reader.join()
        self.process.stdout.close()

    def person(self, js, *, remote=False):
        """Run the body of an async function with `figma`, as the person's own edit.

        It is one undo step and raises events. Fonts and pages need no loading. With `remote` it is a
        collaborator's edit, which is on no undo stack.
        """
        return self._ask("person", js=js, remote=remote)

    def plugin(self, js):
        """Run the body of an async function in the sandbox, under every rule that binds a plugin."""
        return self._ask("plugin", js=js)

    def publish(self, js, library="Team library"):
        """Like `person`, but in a team library: what it creates can only be imported, by `.key`."""
        return self._ask("publish", js=js, library=library)

    def dump(self):
        """The whole file, ids included: `document`, `collections`, `variables` and `styles`."""
        return self._ask("dump")

    def undo(self):
        """Press Ctrl+Z."""
        self._ask("undo")

    def undo_depth(self):
        """The steps on the undo stack, counting uncommitted edits as one."""
        return self._ask("undoDepth")

    def configure(self, **options):
        """Change options of `options.js`. An unknown name is an error."""
        self._ask("configure", options=options)

    def flush_events(self):
        """Deliver the change events that are waiting or held."""
        self._ask("flushEvents")

    def pass_time(self, seconds):
        """Skip ahead: late events and the sandbox's timers and `Date.now()`, but not the panel or the server."""
        self._ask("passTime", time=seconds * 1000)

    def note_client(self, is_waiting):
        """Say whether a tool call is under way, so that a slow server does not give events the time to overtake it."""
        with contextlib.suppress(OSError, ValueError):  # the test has closed the file
            self._send(client_waits=is_waiting)

    def fail_at(self, n):
        """Make the plugin's nth document write from now (1 is the next) throw, once. None clears."""
        self._ask("failAt", n=n)

    def stats(self, reset=False):
        """What the plugin has done since the last reset.

        Counts: `calls`, `writes`, `font_loads`, `exports`, `exported_layers`, `yields` (messages from
        the UI to the sandbox), `failures` (thrown by `fail_at`), and `members`, the calls by member name.
        `ticks` counts the sandbox's own work, in units of 10,000 function calls and jumps.
        Lists: `toasts`, `versions`, `logs`, `errors` (uncaught, in the sandbox or the UI).
        `freeze` is the longest time for which the sandbox kept the editor busy, in ms. `window` is the panel's size.
        """
        return self._ask("stats", reset=reset)

    def wait_connected(self, seconds=30):
        """Block until the panel shows that the plugin has registered. None waits for ever."""
        self._ask("waitConnected", seconds=seconds, patience=seconds and seconds + REPLY_SECONDS)

    def restart_plugin(self, wait=True):
        """Run the plugin again from the files now on disk. The document and clientStorage stay."""
        self._ask("restartPlugin")
        if wait:
            self.wait_connected()

    def close_plugin(self):
        self._ask("closePlugin")

    def click(self, selector):
        """Click an element of the panel. It is an error if the element is not shown within 5 s."""
        self._ask("click", selector=selector)

    def panel(self, js):
        """The value of a JavaScript expression in the panel's frame; a promise is awaited."""
        return self._ask("panel", js=js)

    def screenshot(self, path):
        """Save the panel as a PNG. Needs `browser=True`."""
        self._ask("screenshot", path=str(Path(path).resolve()))

    def keys(self, key):
        """Press a key in the panel, such as "Tab" or "Shift+Tab". Needs `browser=True`."""
        self._ask("keys", key=key)

    def drag(self, selector, dx, dy):
        """Drag an element of the panel with the mouse. Needs `browser=True`."""
        self._ask("drag", selector=selector, dx=dx, dy=dy)

    def theme(self, name):
        """Switch Figma to the "light" or "dark" theme."""
        self._ask("theme", name=name)

    def _read_replies(self):
        for line in self.process.stdout:
            self._replies.put(json.loads(line))
        self._replies.put({"error": "the rig's process ended"})

    def _send(self, **message):
        with self._writing:
            self.process.stdin.write(json.dumps(message) + "\n")
            self.process.stdin.flush()

    def _ask(self, request, patience=REPLY_SECONDS, **arguments):
        with self._lock:
            self._send(request=request, **arguments)
            try:
                reply = self._replies.get(timeout=patience)
            except queue.Empty:
                self.process.kill()
                raise RigError(f"no reply to {request} in {patience} s") from None
        if "error" in reply:
            raise RigError(reply["error"])
        return reply.get("value")
