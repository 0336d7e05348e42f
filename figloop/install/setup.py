"""--setup, --remove and --print-config."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from figloop.bridge.home import manifest_path, prepare
from figloop.core.outputs import save
from figloop.core.paths import home_folder
from figloop.install.clients import PLAIN, Client, Location, chosen_clients, client_named
from figloop.install.config import NAME, Config, cause_of, snippet
from figloop.install.launch import Launch, as_typed, current_launch, guarded_path, is_guarded, keep_copy

_STEPS_LEFT = """
Steps left:
  1. In the Figma desktop app, open a file that you can edit. Choose
     Plugins > Development > Import plugin from manifest..., and pick
       {manifest}
     The folder may be hidden: paste the path (on macOS, press Cmd+Shift+G first). This is needed only once.
  2. Restart your MCP client, so that it starts figloop.
  3. In Figma, run Plugins > Development > figloop and leave its panel open. It turns green when connected.
  4. Ask your agent: "What is selected in Figma?"
If something does not work, run:
  {doctor}"""


def set_up(port: int, dry_run: bool, clients: Sequence[str] | None) -> int:
    targets = list(known_locations(clients))
    launch = current_launch(port)
    if not dry_run:
        prepare(port)
        save(home_folder() / "port", str(port).encode(), overwrite=True)  # for the commands that give no port
        if launch.copy:
            keep_copy(launch.copy)
    if launch.copy:
        reason = "macOS keeps apps out of this folder" if is_guarded(Path(__file__)) else "This environment may vanish"
        print(f"{reason}, so clients will start a copy of figloop in {launch.copy}.")
        print("After an update, run set-up again.\n")
    outcomes = [_register(client, location, wanted, launch, dry_run) for client, location, wanted in targets]
    if all(outcome is None for outcome in outcomes):
        print("No MCP client was found. Name yours with --clients=, or add this to its configuration:\n")
        print(textwrap.indent(snippet(PLAIN, launch), "  "))
    if dry_run:
        print("\nThis was a dry run: nothing was written.")
    else:
        print(_STEPS_LEFT.format(manifest=manifest_path(), doctor=as_typed(*launch.words, "--doctor")))
    return int(False in outcomes)


def remove(dry_run: bool, clients: Sequence[str] | None) -> int:
    outcomes = [_unregister(client, location, dry_run) for client, location, _ in known_locations(clients)]
    if all(outcome is None for outcome in outcomes):
        print("No client has an entry for figloop.")
    if dry_run:
        print("\nThis was a dry run: nothing was written.")
    elif clients is None:
        print("\nTo remove the rest, take figloop out of Plugins > Development > Manage plugins in development,")
        print(f"and delete {home_folder()}, which also holds your exports.")
    return int(False in outcomes)


def print_config(port: int, client: str) -> int:
    """Standard output gets the configuration alone, so that it can be piped."""
    launch = current_launch(port)
    shape = PLAIN
    if client.lower() != "other":
        named = client_named(client)
        file, _, shape = (named.locations_in_use() or named.locations())[0]
        print(f"Merge this into {file}:", file=sys.stderr)
    if launch.copy:
        keep_copy(launch.copy)
    print(snippet(shape, launch))
    return 0


def known_locations(names: Sequence[str] | None) -> Iterator[tuple[Client, Location, bool]]:
    """Each file of these clients once, and whether it should have an entry. A named client counts as installed."""
    locations: dict[tuple[str, str], tuple[Client, Location, bool]] = {}
    for client in chosen_clients(names):
        in_use = client.locations_in_use() or (client.usual_locations() if names else [])
        for location in client.locations():
            key = (os.path.realpath(location.file), location.shape.key)
            # A file is listed under the client that owns it: VS Code only borrows Copilot's.
            is_own = location in in_use and location.marker in location.file.parents
            if key not in locations or is_own or (location in in_use and not locations[key][2]):
                locations[key] = (client, location, location in in_use)
    return iter(locations.values())


def _register(client: Client, location: Location, wanted: bool, launch: Launch, dry_run: bool) -> bool | None:
    """Whether the entry is now right; None if the file has no entry and needs none."""
    config = None
    try:
        config = Config(location)
        is_new = config.entry is None
        if is_new and not wanted:
            return None
        if client.name == "claude-desktop" and (path := guarded_path(launch)):
            raise ValueError(f"macOS would keep it from reading {path}, which must be in another folder")
        text = config.with_entry(launch)
        if text.encode("utf-8") == config.saved:
            _report(client, "up to date", location.file, *_notes(config, launch))
            return True
        config.refuse_read_only()
        if dry_run:
            _report(client, "would add" if is_new else "would update", location.file)
            return True
        backup = config.back_up()
        if is_new and client.name == "claude-code":
            settings = [word for name, value in launch.env.items() for word in ("--env", f"{name}={value}")]
            _ask_claude_code("add", *settings, "--scope", "user", NAME, "--", *launch.words)
            config = Config(location)
            text = config.with_entry(launch)
        if text.encode("utf-8") != config.saved:
            config.save(text)
        notes = [_backup_note(backup), client.advice, *_notes(Config(location), launch)]
        _report(client, "added" if is_new else "updated", location.file, *notes)
        return True
    except (OSError, ValueError) as error:
        if not wanted and config is None:
            return None
        advice = f"Left alone, because {cause_of(error)}. Put that right and run set-up again, or merge this into it:"
        _report(client, "FAILED", location.file, advice, snippet(location.shape, launch))
        return False


def _unregister(client: Client, location: Location, dry_run: bool) -> bool | None:
    try:
        config = Config(location)
        if config.entry is None:
            return None
        text = config.without_entry()
        config.refuse_read_only()
        if dry_run:
            _report(client, "would remove", location.file)
            return True
        backup = config.back_up()
        if client.name == "claude-code":
            _ask_claude_code("remove", "--scope", "user", NAME)
            config = Config(location)
            text = config.without_entry()
        if config.entry is not None:
            config.save(text)
        _report(client, "removed", location.file, _backup_note(backup))
        _unregister(client, location, dry_run)  # opencode can hold the entry in two forms
        return True
    except (OSError, ValueError) as error:
        advice = f'Left alone, because {cause_of(error)}. If it has a "{NAME}" entry, take that out by hand.'
        _report(client, "FAILED", location.file, advice)
        return False


def _ask_claude_code(*words: str) -> None:
    """Running sessions keep writing Claude Code's file, so its own command is safer. The caller checks the file."""
    program = shutil.which("claude")
    if program and not program.lower().endswith((".cmd", ".bat")):  # cmd.exe would interpret the paths
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            quiet = subprocess.DEVNULL
            subprocess.run([program, "mcp", *words], stdin=quiet, stdout=quiet, stderr=quiet, timeout=30, check=False)


def _notes(config: Config, launch: Launch) -> list[str]:
    env = config.launch.env
    kept = [f"{name}={env[name]}" for name in ("FIGLOOP_HOME", "FIGLOOP_PORT") if name in env.keys() - launch.env]
    note = f"The entry keeps {' and '.join(kept)}. All clients must agree on this: set it when you run set-up."
    return config.obstacles() + [note] * bool(kept)


def _backup_note(backup: Path | None) -> str:
    return f"Backup: {backup.name}" if backup else ""


def _report(client: Client, outcome: str, file: Path, *notes: str) -> None:
    print(f"{client.title:<17} {outcome:<12} {file}")
    for note in filter(None, notes):
        print(textwrap.indent(note, "    "))
