"""The table of MCP clients: where each keeps its servers, and what an entry looks like there."""

from __future__ import annotations

import os
import platform
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from figloop.core.errors import ToolError, did_you_mean


class Shape(NamedTuple):
    key: str  # of the object that holds the servers
    starts_with: tuple[tuple[str, Any], ...] = ()  # further members of a new entry
    syntax: str = "json"  # json, jsonc or toml
    env_key: str = "env"
    joins_arguments: bool = False  # `command` is a list that holds the arguments too


PLAIN = Shape("mcpServers")
_TYPED = Shape("mcpServers", (("type", "stdio"),))
_COPILOT = Shape("mcpServers", (("type", "stdio"), ("tools", ["*"])))
_VSCODE = Shape("servers", (("type", "stdio"),), "jsonc")
_OPENCODE = Shape("mcp", (("type", "local"), ("enabled", True)), "jsonc", "environment", joins_arguments=True)


class Location(NamedTuple):
    """A config file that a client may read."""

    file: Path
    marker: Path | None  # a path that exists if the client reads the file; with None, the file gets no new entry
    shape: Shape = PLAIN


class Client(NamedTuple):
    name: str
    title: str
    locations: Callable[[], list[Location]]  # the usual one first
    program: str = ""  # if this program is on PATH, the client is installed, even if it has never run
    advice: str = ""

    def locations_in_use(self) -> list[Location]:
        found = [
            location
            for location in self.locations()
            if location.marker and (_exists(location.marker) or _exists(location.file))
        ]
        return found or (self.usual_locations() if self.program and shutil.which(self.program) else [])

    def usual_locations(self) -> list[Location]:
        locations = self.locations()
        return [location for location in locations if location.marker == locations[0].marker]


_exists = os.path.exists  # Path.exists raises in a folder that may not be read


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _home(*parts: str) -> Path:
    return Path.home().joinpath(*parts)


def _xdg_config() -> Path:
    return _folder("XDG_CONFIG_HOME", _home(".config"))


def _app_data() -> Path:
    if platform.system() == "Darwin":
        return _home("Library", "Application Support")
    return _folder("APPDATA", _home("AppData", "Roaming")) if platform.system() == "Windows" else _xdg_config()


def _inside(folder: Path, name: str, shape: Shape = PLAIN) -> list[Location]:
    return [Location(folder / name, folder, shape)]


def _claude_code() -> list[Location]:
    file = _folder("CLAUDE_CONFIG_DIR", _home()) / ".claude.json"
    return [Location(file, _folder("CLAUDE_CONFIG_DIR", _home(".claude")), _TYPED)]


def _claude_desktop() -> list[Location]:
    name = "claude_desktop_config.json"
    locations = _inside(_app_data() / "Claude", name)
    if platform.system() == "Windows":
        # The Store-style install has its own copy of AppData.
        packages = _folder("LOCALAPPDATA", _home("AppData", "Local")) / "Packages"
        for package in sorted(packages.glob("Claude_*")):
            locations += _inside(package, f"LocalCache/Roaming/Claude/{name}")
    return locations


def _windsurf() -> list[Location]:
    devin = (_app_data() if platform.system() == "Windows" else _home(".config")) / "devin"
    return _inside(_home(".codeium", "windsurf"), "mcp_config.json") + _inside(devin, "mcp_config.json")


def _vscode_data(edition: str = "Code") -> Path:
    if os.environ.get("VSCODE_PORTABLE"):
        return _folder("VSCODE_PORTABLE", _home()) / "user-data"
    return _folder("VSCODE_APPDATA", _app_data()) / edition


def _vscode(edition: str) -> list[Location]:
    # Newer builds read Copilot's file, and call their own deprecated.
    data = _vscode_data(edition)
    return [*_inside(data, "User/mcp.json", _VSCODE), _copilot()[0]._replace(marker=data)]


def _copilot() -> list[Location]:
    return _inside(_folder("COPILOT_HOME", _home(".copilot")), "mcp-config.json", _COPILOT)


def _extension(identifier: str, name: str) -> list[Location]:
    folders = (_vscode_data(edition) / "User" / "globalStorage" / identifier for edition in ("Code", "Code - Insiders"))
    return [Location(folder / "settings" / name, folder) for folder in folders]


def _cline() -> list[Location]:
    name = "cline_mcp_settings.json"
    root = _folder("CLINE_DIR", _home(".cline"))
    data = _folder("CLINE_DATA_DIR", root / "data")
    file = _folder("CLINE_MCP_SETTINGS_PATH", data / "settings" / name)
    marker = root if root in file.parents else data if data in file.parents else file.parent
    return [Location(file, marker), *_extension("saoudrizwan.claude-dev", name)]


def _gemini() -> list[Location]:
    folder = _folder("GEMINI_CLI_HOME", _home()) / ".gemini"
    file = folder / "settings.json"
    shared = _exists(folder / "config") or any(folder.glob("antigravity*"))  # Antigravity uses this folder too
    return [Location(file, file if shared else folder, Shape("mcpServers", syntax="jsonc"))]


def _antigravity() -> list[Location]:
    return [
        location
        for part in ("config", "antigravity")
        for location in _inside(_home(".gemini", part), "mcp_config.json")
    ]


def _codex() -> list[Location]:
    return _inside(_folder("CODEX_HOME", _home(".codex")), "config.toml", Shape("mcp_servers", syntax="toml"))


def _like_opencode(folder: Path, usual: str, other: str) -> list[Location]:
    if _exists(folder / other) and not _exists(folder / usual):
        usual, other = other, usual
    return [Location(folder / usual, folder, _OPENCODE), Location(folder / other, None, _OPENCODE)]


def _opencode() -> list[Location]:
    return _like_opencode(_xdg_config() / "opencode", "opencode.json", "opencode.jsonc")


def _kilo() -> list[Location]:
    return _like_opencode(_xdg_config() / "kilo", "kilo.jsonc", "kilo.json")


def _zed() -> list[Location]:
    folders = {"Darwin": _home(".config", "zed"), "Windows": _app_data() / "Zed"}
    folder = folders.get(platform.system(), _folder("FLATPAK_XDG_CONFIG_HOME", _xdg_config()) / "zed")
    return _inside(folder, "settings.json", Shape("context_servers", syntax="jsonc"))


def _lm_studio() -> list[Location]:
    try:
        pointed = _home(".lmstudio-home-pointer").read_text(encoding="utf-8-sig").strip()
    except (OSError, ValueError):
        pointed = ""
    older = _home(".cache", "lm-studio")
    folder = Path(pointed) if pointed else older if _exists(older) else _home(".lmstudio")
    return _inside(_folder("LMSTUDIO_HOME", folder), "mcp.json")


CLIENTS = (
    Client("claude-code", "Claude Code", _claude_code, "claude"),
    Client(
        "claude-desktop",
        "Claude Desktop",
        _claude_desktop,
        advice="While it runs, Claude Desktop can overwrite this file: if it is open, quit it and run set-up again.",
    ),
    Client("cursor", "Cursor", lambda: _inside(_home(".cursor"), "mcp.json")),
    Client("windsurf", "Windsurf / Devin", _windsurf),
    Client("vscode", "VS Code", lambda: _vscode("Code")),
    Client("vscode-insiders", "VS Code Insiders", lambda: _vscode("Code - Insiders")),
    Client("copilot", "Copilot CLI", _copilot),
    Client("cline", "Cline", _cline, "cline"),
    Client("gemini", "Gemini CLI", _gemini, "gemini", "Gemini CLI starts servers only in folders that you trust."),
    Client("codex", "Codex", _codex, "codex"),
    Client("opencode", "opencode", _opencode, "opencode"),
    Client("zed", "Zed", _zed),
    Client("lmstudio", "LM Studio", _lm_studio),
    Client("kiro", "Kiro", lambda: _inside(_home(".kiro"), "settings/mcp.json")),
    Client("antigravity", "Antigravity", _antigravity, "agy"),
    Client("roo", "Roo Code", lambda: _extension("rooveterinaryinc.roo-cline", "mcp_settings.json")),
    Client("kilo", "Kilo", _kilo, "kilo"),
)


def client_named(name: str) -> Client:
    """Finds a client by its name or title, whatever the case and punctuation."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    for client in CLIENTS:
        if letters(name) in map(letters, (client.name, *client.title.split("/"))):
            return client
    names = [client.name for client in CLIENTS]
    hint = f"{did_you_mean(name, names, '')} The clients are: {', '.join(names)}.".strip()
    raise ToolError("UNKNOWN_CLIENT", f'There is no client "{name[:80]}".', hint)


def chosen_clients(names: Sequence[str] | None) -> list[Client]:
    if names is None:
        return list(CLIENTS)
    return [client_named(name) for name in [name for name in names if name.strip()] or [""]]
