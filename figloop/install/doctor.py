"""--doctor: checks each link from the client to the Figma file, and gives the next step for each fault."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from figloop import __version__
from figloop.bridge import log
from figloop.bridge.agent import Agent
from figloop.bridge.home import installed_plugin, manifest_path, prepare, restore_plugin
from figloop.bridge.routing import FIRST_WAIT
from figloop.bridge.versions import is_other_version, version_conflict
from figloop.core.errors import ToolError
from figloop.core.paths import exports_folder, home_folder
from figloop.install.config import Config, cause_of
from figloop.install.launch import Launch, as_typed, copy_differences, guarded_path
from figloop.install.setup import known_locations
from figloop.web.browser import find_browser

START_SECONDS = 15.0
_SET_UP = "Run set-up, then restart the client."
_PASSED_ON = (  # all that the MCP SDKs give a server, on POSIX and on Windows
    "HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP "
    "USERNAME USERPROFILE"
)
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "doctor", "version": __version__}}


class Diagnosis(NamedTuple):
    subject: str
    fact: str
    next_step: str = ""
    is_fault: bool = False


def examine(port: int, agent: Agent) -> int:
    log.stderr_level = "error"  # its warnings are in the report
    faults, needs_set_up = 0, False
    for diagnosis in _diagnoses(port, agent):
        mark = "FAIL" if diagnosis.is_fault else "note" if diagnosis.next_step else "ok"
        print(f"{mark:<5} {diagnosis.subject:<17} {diagnosis.fact}", flush=True)
        if diagnosis.next_step:
            print(f"{'':<23} -> {diagnosis.next_step}")
        faults += diagnosis.is_fault
        needs_set_up |= "set-up" in diagnosis.next_step
    print(f"\n{faults} to put right, from the top down." if faults else "\nAll is well. --selftest tries every tool.")
    if needs_set_up:
        python = [sys.executable] if sys.argv[0].endswith(".py") else []
        print(f"Set-up is: {as_typed(*python, os.path.abspath(sys.argv[0]), '--setup')}")
    return int(faults > 0)


def _fault(subject: str, fact: str, next_step: str) -> Diagnosis:
    return Diagnosis(subject, fact, next_step, is_fault=True)


def _diagnoses(port: int, agent: Agent) -> Iterator[Diagnosis]:
    python = f"{platform.python_version()} at {sys.executable}, running figloop {__version__} on {platform.system()}"
    yield Diagnosis("Python", python, _https_advice())
    found = installed_plugin()
    if found.get("port", port) != port:
        # Going on would generate the plugin anew, and cut off the clients that use that port.
        fact = f"It is generated for port {found['port']}, and this check uses {port}."
        yield _fault("Plugin", fact, f"Run --doctor with --port {found['port']}, or set-up with --port {port}.")
        return
    try:
        prepare(port, replace=False)
    except ToolError as error:
        yield _fault("Home folder", error.message, error.hint)
        return
    yield from _folders()
    yield _browser()
    try:
        holder = agent.owner()
        yield _port(port, holder)
    except ToolError as error:
        holder = None
        yield _fault("Port", error.message, _port_advice(error))
    build = installed_plugin().get("build")
    advice = "" if found.get("build") == build else "It is new. If the plugin is open in Figma, run it again."
    yield Diagnosis("Plugin", f"build {build} is in {manifest_path()}", advice)
    yield from _clients(port)
    if installed_plugin().get("build") != build:
        restore_plugin(port, str(build))
        yield _fault("Plugin", "A client starts another copy of figloop, which replaces the plugin.", _SET_UP)
    if holder:
        yield from _files(agent)


def _https_advice() -> str:
    try:
        import ssl
    except ImportError:
        return "It has no ssl module, so figma_place_image will fail. Run set-up with another Python."
    paths = ssl.get_default_verify_paths()
    if platform.system() == "Darwin" and not (paths.cafile or paths.capath):
        return "For images from https URLs, run Install Certificates.command in this Python's Applications folder."
    return ""


def _folders() -> Iterator[Diagnosis]:
    for subject, folder, setting in (("Home folder", home_folder(), "HOME"), ("Exports", exports_folder(), "OUT")):
        nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
        try:
            tempfile.TemporaryFile(dir=nearest).close()
            yield Diagnosis(subject, str(folder))
        except OSError as error:
            advice = f"Set FIGLOOP_{setting} to a folder that you can write to, and run set-up."
            yield _fault(subject, f"Cannot write in {folder}: {cause_of(error)}.", advice)


def _browser() -> Diagnosis:
    """Only web pages need one, so its lack is no fault."""
    try:
        return Diagnosis("Browser", find_browser())
    except ToolError as error:
        return Diagnosis("Browser", error.message, error.hint)


def _port(port: int, holder: dict[str, Any]) -> Diagnosis:
    if holder["pid"] == os.getpid():
        return Diagnosis("Port", f"{port} is free, so no client is running figloop now", "Start your MCP client.")
    if is_other_version(holder):
        error = version_conflict(holder)
        return _fault("Port", error.message, error.hint)
    fact = f"{port} is held by figloop {holder['version']}, process {holder['pid']}"
    return Diagnosis("Port", fact, "" if holder["version"] == __version__ else "Restart your MCP clients to update it.")


def _port_advice(error: ToolError) -> str:
    if error.code != "PORT_BUSY":
        return error.hint
    # Deleting the home folder, or its token, locks out the figloop that a client started before.
    first = "Quit your MCP clients and start them again" if "token" in error.message else "Quit that program"
    return f"{first}, or run set-up with --port and a free number. Then run the plugin again."


def _clients(port: int) -> Iterator[Diagnosis]:
    entries = []
    for client, location, in_use in known_locations(None):
        try:
            config = Config(location)
        except (OSError, ValueError) as error:
            if in_use:
                yield _fault(client.title, f"{location.file}: {cause_of(error)}.", f"Put that right. {_SET_UP}")
            continue
        if config.entry is not None:
            entries.append((client.title, config))
        elif in_use:
            advice = f"To use it there, run set-up with --clients={client.name}."
            yield Diagnosis(client.title, f"no entry in {location.file}", advice)
    if not entries:
        yield _fault("Clients", "No client that figloop knows has an entry for it.", _SET_UP)
    copy = home_folder() / "app"
    if any(str(copy / "launch.py") in config.launch.words for _, config in entries) and copy_differences(copy):
        yield _fault("Clients", f"They start the copy in {copy}, which differs from this figloop.", _SET_UP)
    # Most entries are the same, so each command is started once.
    launches = {repr(config.launch): config.launch for _, config in entries}
    with ThreadPoolExecutor(4) as pool:
        starts = {key: pool.submit(_start, launch, port) for key, launch in launches.items()}
        for title, config in entries:
            diagnosis = starts[repr(config.launch)].result()
            yield diagnosis._replace(subject=title, fact=f"{config.file}: {diagnosis.fact}")
            if path := guarded_path(config.launch):
                # Starting the command here proves nothing, since Terminal may read folders that the client may not.
                fact = f"{config.file}: macOS may keep the client from reading {path}."
                yield Diagnosis(title, fact, _SET_UP, is_fault=title == "Claude Desktop")
            for obstacle in config.obstacles():
                yield _fault(title, f"{config.file}: the client may not use the entry.", obstacle)


def _start(launch: Launch, port: int) -> Diagnosis:
    """Start an entry's command as a client would: from the root folder, with few variables."""
    if not launch.words:
        return _fault("", "the entry has no command.", _SET_UP)
    # Started with other settings, the command would rewrite the plugin for another port, or take that port.
    if difference := _other_settings(launch, port):
        advice = "If that is meant, give --doctor the same setting. If not, run set-up with the one that you want."
        return _fault("", f"the entry uses {difference}.", advice)
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}) + "\n"
    env = {name: os.environ[name] for name in _PASSED_ON.split() if name in os.environ}
    began = time.monotonic()
    try:
        ended = subprocess.run(
            launch.words,
            input=request,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**env, **launch.env},
            cwd=os.path.abspath(os.sep),
            timeout=START_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return _fault("", f"its command did not answer and end within {START_SECONDS:g} s.", _SET_UP)
    except (OSError, ValueError) as error:
        return _fault("", f"cannot start {launch.words[0]}: {cause_of(error)}.", _SET_UP)
    try:
        server = json.loads(ended.stdout.partition("\n")[0])["result"]["serverInfo"]
        name, version = server["name"], server["version"]
    except (ValueError, LookupError, TypeError):
        said = (ended.stderr.strip() or ended.stdout.strip() or "nothing").splitlines()[-1][:300]
        return _fault("", f"its command gave no MCP answer, and said: {said}", _SET_UP)
    if (name, version) != ("figloop", __version__):
        return _fault(
            "", f"it starts {name} {version} ({as_typed(*launch.words)}), not figloop {__version__}.", _SET_UP
        )
    return Diagnosis("", f"answers in {time.monotonic() - began:.1f} s")


def _other_settings(launch: Launch, port: int) -> str:
    words = [part for word in launch.words for part in word.split("=", 1)]
    its_port = dict(zip(words, words[1:])).get("--port") or launch.env.get("FIGLOOP_PORT") or str(port)
    its_home = os.path.expanduser(launch.env.get("FIGLOOP_HOME") or "~/.figloop")
    if its_port.strip() != str(port):
        return f"port {its_port}, and this check uses {port}"
    if os.path.realpath(its_home) != os.path.realpath(home_folder()):
        return f"the home folder {its_home}, and this check uses {home_folder()}"
    return ""


def wait_for_files(agent: Agent, seconds: float) -> list[dict[str, Any]]:
    """The connected files, as soon as there is one."""
    deadline = time.monotonic() + seconds
    while not (files := agent.context().files()) and time.monotonic() < deadline:
        agent.router.refresh(min(1.0, max(0.0, deadline - time.monotonic())))
    return files


def _files(agent: Agent) -> Iterator[Diagnosis]:
    files = wait_for_files(agent, FIRST_WAIT - agent.router.refresh()["age"])
    if not files:
        advice = (
            "In the Figma desktop app, open a file that you can edit and run Plugins > Development > figloop. "
            f"If it is not in that menu, import {manifest_path()} from there first."
        )
        yield _fault("Figma", "No file is connected.", advice)
    for file in files:
        name = json.dumps(file["name"], ensure_ascii=False)
        if file.get("reservedFor"):
            advice = "To let other agents in, set Open to in the panel to All agents."
            yield Diagnosis("Figma", f"{name} is connected, and reserved for {file['reservedFor']}", advice)
            continue
        result = agent.call_tool("figma_status", {"file": file["key"]})
        status = json.loads(result.text)
        if result.is_error:
            yield _fault("Figma", f"{name}: {status['error']['message']}", status["error"]["hint"])
        elif "roundTripMs" not in status:
            yield Diagnosis("Figma", f"{name} is busy with a call", "If it stays so, run the plugin again.")
        else:
            advice = "" if file["mode"] in ("allow", "ask") else "To let agents edit it, choose Allow in the panel."
            fact = f"{name} ({file['editor']}, edits: {file['mode']}) answers in {status['roundTripMs']} ms"
            yield Diagnosis("Figma", fact, advice)
