"""Generates the token and the plugin in the home folder, readable by the user alone."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from figloop import __version__
from figloop.bridge.bundle import bundle
from figloop.core.errors import ToolError
from figloop.core.outputs import replace_file
from figloop.core.paths import home_folder

_PIECE = 32 << 10  # bytes
_PACKAGE = Path(__file__).resolve().parents[1]
_SOURCES = _PACKAGE / "plugin" if (_PACKAGE / "plugin").is_dir() else _PACKAGE.parent / "plugin"  # wheel or checkout


class Home(NamedTuple):
    token: str
    build: str


def prepare(port: int, replace: bool = True) -> Home:
    """Without `replace`, a plugin of another build stays, since a running figloop may need it."""
    folder = home_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        token = _token(folder / "token")
        build, files = _plugin_files(token, port)
        if replace or installed_plugin().get("build", build) == build:
            _write_plugin(port, files)
    except OSError as error:
        hint = "Set FIGLOOP_HOME to a folder that you can write to."
        raise ToolError("BAD_HOME", f"Cannot prepare {error.filename or folder}: {error.strerror}.", hint) from error
    return Home(token, build)


def manifest_path() -> Path:
    """The file that the person imports in Figma."""
    return home_folder() / "plugin" / "manifest.json"


def restore_plugin(port: int, build: str) -> bool:
    """Writes the plugin of this build. False if the sources have changed or gone, and no longer give that build."""
    try:
        current, files = _plugin_files(_token(home_folder() / "token"), port)
        if current == build:
            _write_plugin(port, files)
    except OSError:
        return False
    return current == build


def installed_plugin() -> dict[str, Any]:
    """The `port`, `build` and `version` of the plugin in the home folder, if there is one."""
    with contextlib.suppress(OSError, ValueError), open(home_folder() / "plugin" / "ui.html", "rb") as page:
        for line in page:
            if settings := line.partition(b'type="application/json">')[2]:
                return dict(json.loads(settings.partition(b"</script>")[0]))
    return {}


def record_owner(port: int) -> None:
    """Saves this process's id, so that another figloop can name the owner if it hangs."""
    with contextlib.suppress(OSError):
        replace_file(home_folder() / f"owner-{port}.pid", str(os.getpid()).encode(), 0o600)


def recorded_owner(port: int) -> int | None:
    try:
        pid = int((home_folder() / f"owner-{port}.pid").read_bytes())
        if os.name != "nt":  # on Windows, signal 0 is not a mere check
            os.kill(pid, 0)
    except (OSError, ValueError):
        return None
    return pid


def _token(path: Path) -> str:
    if not path.exists():
        # A link appears whole and never replaces a file, so processes that start together agree.
        draft = path.with_name(f".token-{os.urandom(6).hex()}")
        replace_file(draft, os.urandom(32).hex().encode(), 0o600)
        try:
            with contextlib.suppress(FileExistsError):
                os.rename(draft, path) if os.name == "nt" else os.link(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    _make_private(path)
    token = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[0-9a-f]{64}", token):
        raise ToolError("BAD_HOME", f"{path} does not hold a token.", "Delete it, and figloop makes a new one.")
    return token


def _make_private(path: Path) -> None:
    if os.name != "nt" and path.stat().st_mode & 0o077:
        path.chmod(0o600)


def _write_plugin(port: int, files: dict[str, bytes]) -> None:
    folder = home_folder() / "plugin"
    folder.mkdir(mode=0o700, exist_ok=True)
    for plugin, manifest in zip((folder / "dev", folder), _manifests(port)):
        plugin.mkdir(mode=0o700, exist_ok=True)
        for name, data in {**files, "manifest.json": json.dumps(manifest, indent=2).encode()}.items():
            _update(plugin / name, data)


def _update(path: Path, data: bytes) -> None:
    """Figma restarts a running plugin whenever one of its files is written."""
    with contextlib.suppress(FileNotFoundError):
        _make_private(path)
        if _holds(path, data):
            return
    replace_file(path, data, 0o600)


def _holds(path: Path, data: bytes) -> bool:
    """Compares in pieces, since the process would keep the memory of a second copy of the plugin."""
    with open(path, "rb") as file:
        starts = range(0, len(data) + 1, _PIECE)
        return all(file.read(_PIECE) == data[start : start + _PIECE] for start in starts)


def _plugin_files(token: str, port: int) -> tuple[str, dict[str, bytes]]:
    code, page = bundle(_SOURCES / "main"), (_SOURCES / "ui" / "panel.html").read_bytes()
    parts = {b"style": (_SOURCES / "ui" / "panel.css").read_bytes(), b"script": bundle(_SOURCES / "ui")}
    digest = hashlib.sha256(code)
    for part in (page, *parts.values()):
        digest.update(part)
    build = digest.hexdigest()[:12]
    parts[b"settings"] = json.dumps({"token": token, "port": port, "build": build, "version": __version__}).encode()
    return build, {"code.js": code, "ui.html": re.sub(rb"/\* figloop:(\w+) \*/", lambda slot: parts[slot[1]], page)}


def _manifests(port: int) -> list[dict[str, object]]:
    """Dev Mode's manifest, then the usual one. Figma refuses a manifest that lists both FigJam and Dev Mode."""
    manifest = json.loads((_SOURCES / "manifest.json").read_text(encoding="utf-8"))
    domains = [f"http://localhost:{port}"]
    manifest["networkAccess"].update(allowedDomains=domains, devAllowedDomains=domains)
    dev = {"name": "figloop (Dev Mode)", "id": "figloop-dev", "editorType": ["dev"], "capabilities": ["inspect"]}
    return [{**manifest, **dev}, manifest]
