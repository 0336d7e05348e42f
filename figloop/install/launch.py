"""The command that a client starts figloop with. It must work from any folder, with no PATH, next month."""

from __future__ import annotations

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from figloop.core.errors import ToolError
from figloop.core.outputs import save
from figloop.core.paths import exports_folder, home_folder
from figloop.core.port import DEFAULT_PORT

_PACKAGE = Path(__file__).absolute().parent.parent
_IS_CHECKOUT = not (_PACKAGE / "server.py").exists()
_GUARDED = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage")
_LAUNCHER = b"import sys\n\nfrom figloop.server import main\n\nsys.exit(main())\n"


class Launch(NamedTuple):
    words: list[str]
    env: dict[str, str]
    copy: Path | None = None  # the folder that `keep_copy` must fill for `words` to work


def current_launch(port: int) -> Launch:
    env = {name: value for name, value in sorted(os.environ.items()) if name.startswith("FIGLOOP_") and value}
    for name, folder in (("FIGLOOP_HOME", home_folder()), ("FIGLOOP_OUT", exports_folder())):
        if name in env:
            env[name] = str(folder)
    if port != DEFAULT_PORT or "FIGLOOP_PORT" in env:
        env["FIGLOOP_PORT"] = str(port)
    is_reachable = not is_guarded(_PACKAGE)
    if _IS_CHECKOUT and is_reachable:
        return Launch([_lasting_python(), str(_PACKAGE.parent / "server.py")], env)
    # Not `python -m`: that would import modules from whatever project the client is started in.
    program = None if _IS_CHECKOUT else _installed_program()
    if program and is_reachable and not _is_throwaway(_PACKAGE.parent) and not _is_throwaway(Path(sys.prefix)):
        return Launch([program], env)
    copy = home_folder() / "app"
    return Launch([_lasting_python(), str(copy / "launch.py")], env, copy)


def is_guarded(path: Path) -> bool:
    """Whether macOS keeps apps from reading it. Claude Desktop's servers are refused with no prompt."""
    if platform.system() != "Darwin":
        return False
    homes = {Path.home(), Path.home().resolve()}
    folders = [str(home / name).casefold() for home in homes for name in _GUARDED]
    if not any(home.parts[1:2] == ("Volumes",) for home in homes):
        folders.append("/volumes")
    return any(str(up).casefold() in folders for form in (path, path.resolve()) for up in (form, *form.parents))


def guarded_path(launch: Launch) -> str | None:
    """The first path that the command needs in order to start, and that macOS guards."""
    paths = [*launch.words, launch.env.get("FIGLOOP_HOME", "")]
    return next((path for path in paths if os.path.isabs(path) and is_guarded(Path(path))), None)


def as_typed(*words: str) -> str:
    """A command for the person to paste into a shell. A checkout has no `figloop` command to name."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def keep_copy(folder: Path) -> None:
    """Make `folder` hold this very package. It has no dependencies, so any Python can run it from there."""
    for path, data in copy_differences(folder).items():
        path.unlink() if data is None else save(path, data, overwrite=True)


def copy_differences(folder: Path) -> dict[Path, bytes | None]:
    """The files that keep `folder` from being a copy, laid out as in a wheel. None marks one that is left over."""

    def files(root: Path) -> list[Path]:
        return [path for path in root.rglob("*") if path.is_file() and path.suffix != ".pyc"]

    target, checkout = folder / "figloop", _PACKAGE.parent
    wanted = {target / path.relative_to(_PACKAGE): path.read_bytes() for path in files(_PACKAGE)}
    for path in [checkout / "server.py", *files(checkout / "plugin")] if _IS_CHECKOUT else []:
        wanted[target / path.relative_to(checkout)] = path.read_bytes()
    wanted[folder / "launch.py"] = _LAUNCHER
    changed = {path: data for path, data in wanted.items() if not path.exists() or path.read_bytes() != data}
    return {**changed, **{path: None for path in files(target) if path not in wanted}}


def _installed_program() -> str | None:
    from importlib import metadata

    for distribution in metadata.distributions(name="figloop", path=[str(_PACKAGE.parent)]):
        for file in distribution.files or ():
            path = os.path.abspath(file.locate())
            if file.name in ("figloop", "figloop.exe") and os.path.isfile(path):
                return path
    return None


def _lasting_python() -> str:
    prefix = Path(sys.prefix)
    if sys.prefix == sys.base_prefix or not (_is_throwaway(prefix) or is_guarded(prefix)):
        return sys.executable
    base = Path(sys.base_prefix)
    for python in (base / "python.exe", base / "bin" / f"python3.{sys.version_info.minor}", base / "bin" / "python3"):
        if python.exists():
            return str(python)
    raise ToolError(
        "THROWAWAY_ENVIRONMENT",
        f"{sys.executable} is in an environment that clients cannot rely on, and the Python behind it was not found.",
        "Install figloop for good, with `uv tool install` or `pipx install`, and run set-up again.",
    )


def _is_throwaway(folder: Path) -> bool:
    """Whether the folder is temporary or in a cache, which is where uvx and `pipx run` put their environments."""
    home = Path.home()
    caches = [tempfile.gettempdir(), str(home / ".cache"), str(home / "Library" / "Caches")]
    caches += [os.environ[name] for name in ("XDG_CACHE_HOME", "UV_CACHE_DIR") if os.environ.get(name)]
    parents = folder.resolve().parents
    if any(Path(cache).resolve() in parents for cache in caches):
        return True
    # Both tools tag their caches, but uv tags its lasting environments too.
    return any(os.path.exists(up / "CACHEDIR.TAG") and not os.path.exists(up / "pyvenv.cfg") for up in parents)
