"""Two versions of figloop in one home folder. They share one plugin, which belongs to whichever holds the port."""

from __future__ import annotations

import contextlib
import re
import subprocess
import time
from pathlib import Path

from figloop.bridge import home
from figloop.bridge.relay import HOLD, Message, Relay
from figloop.bridge.routing import SETTLE_WAIT, Router, current_files
from figloop.core.errors import ToolError
from figloop.core.lazy import PROCESS, updated
from figloop.core.paths import home_folder

_FIRST_RELEASE = "0.1.0"
_RELOAD_WAIT = 2.0  # for Figma to restart a plugin whose files were written


def is_other_version(owner: Message) -> bool:
    """Whether the owner needs another plugin. An owner from this very folder is only waiting for its restart."""
    return bool(owner.get("build") != PROCESS["build"] and owner.get("path") != PROCESS["path"])


def version_conflict(owner: Message) -> ToolError:
    owner = {**_process_details(owner["pid"]), **owner} if "path" not in owner else owner
    message = (
        f"Two versions share {home_folder()}. The port and the plugin belong to {_described(owner)}. "
        f"This is {_described(PROCESS)}."
    )
    return ToolError("PLUGIN_OUTDATED", message, _keep_one(owner))


def _keep_one(other: Message) -> str:
    client = other.get("client") or f"the MCP client that started process {other['pid']}"
    return (
        f"Run --setup in the version to keep. Then restart {client}, and any other client that ran the other version."
    )


def matching_run(router: Router, port: int, file: Message) -> tuple[Message, str]:
    """Replaces another build's plugin with this one. Gives the restarted file, and the roster's version."""
    roster, found = router.refresh(), home.installed_plugin()
    message = f'The plugin running in "{file["name"]}" is of another build than {_described(PROCESS)}.'
    hint = "Run the figloop plugin again in Figma."
    if found.get("build") == PROCESS["build"]:
        raise ToolError("PLUGIN_OUTDATED", message, hint)
    if is_other_version(roster["owner"]):
        raise version_conflict(roster["owner"])
    if _is_busy(roster):
        raise ToolError("PLUGIN_OUTDATED", message, "It is running another version's call. Call again in a moment.")
    if not home.restore_plugin(port, PROCESS["build"]):
        raise updated()
    deadline = time.monotonic() + _RELOAD_WAIT
    while time.monotonic() < deadline:
        roster = router.refresh(deadline - time.monotonic())
        for again in current_files(roster):
            if (again["key"], again["build"]) == (file["key"], PROCESS["build"]):
                return again, roster["version"]
    if found:
        running = _running(str(found.get("version")))
        other = _described(running) if running else f"figloop {found.get('version')}"
        message += f" The plugin's files, which {other} had replaced, are now put back."
        hint += f" {_keep_one(running)}" if running else " If this recurs, --doctor names the client to change."
    raise ToolError("PLUGIN_OUTDATED", message, hint)


def roster_for_first_release(roster: Message) -> Message:
    """0.1.0 refuses a plugin of this build with a message that quotes only the file's name, so the name explains."""
    if all(file["build"] != PROCESS["build"] for file in roster["files"]):
        return roster
    asker = _running(_FIRST_RELEASE)
    other = _described(asker) if asker else f"figloop {_FIRST_RELEASE}"
    remedy = _keep_one(asker or {"client": "this client"})
    note = f" [The plugin belongs to {_described(PROCESS)}, and not to {other}. {remedy}]"
    files = [{**file, "name": file["name"] + note * (file["build"] == PROCESS["build"])} for file in roster["files"]]
    return {**roster, "files": files}


def take_over_plugin(relay: Relay) -> None:
    """Installs a new owner's plugin. That restarts it in Figma, so the calls under way must end first."""
    time.sleep(SETTLE_WAIT)
    while _is_busy(relay.ask({})[0]):
        time.sleep(HOLD)
    home.restore_plugin(relay.port, PROCESS["build"])


def _is_busy(roster: Message) -> bool:
    return any(file["busy"] for file in roster["files"])


def _described(process: Message) -> str:
    place = f" at {process['path']}" if process.get("path") else ""
    client = f" of {process['client']}" if process.get("client") else ""
    return f"figloop {process['version']}{place} (process {process['pid']}{client})"


def _running(version: str) -> Message:
    """The last listed of the user's servers of that version; empty if none is found."""
    found: list[Message] = []
    for pid, command in re.findall(r"(?m)^ *(\d+) (.*server\.py)", _ps("-x", "-o", "pid=", "-o", "args=")):
        for start in re.finditer(" /", command):  # a path may hold spaces
            with contextlib.suppress(OSError):
                folder = Path(command[start.end() - 1 :]).parent
                if f'__version__ = "{version}"'.encode() in (folder / "figloop" / "__init__.py").read_bytes():
                    found.append({"version": version, "pid": int(pid), "path": str(folder)})
    return {**_process_details(found[-1]["pid"]), **found[-1]} if found else {}


def _process_details(pid: int) -> Message:
    """A server's command and its parent's name, from ps, since 0.1.0 does not tell its path or client."""
    parent = _ps("-o", "ppid=", "-p", str(pid))
    return {"path": _ps("-o", "args=", "-p", str(pid)), "client": _ps("-o", "comm=", "-p", parent)} if parent else {}


def _ps(*flags: str) -> str:
    """Empty on Windows, which has no ps."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["/bin/ps", "-ww", *flags]
        output = subprocess.check_output(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=5)
        return output.decode("utf-8", "replace").strip()
    return ""
