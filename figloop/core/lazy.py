"""Imports on first use, so that start-up stays short, and refuses code that was updated after the start."""

from __future__ import annotations

import importlib
import os
import re
import time
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from figloop import __version__
from figloop.core.errors import ToolError

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_STARTED = time.time()

# How this process is named to other figloops and in errors. The server adds its `client` and the plugin's `build`.
PROCESS: dict[str, Any] = {"pid": os.getpid(), "version": __version__, "path": os.path.dirname(_PACKAGE)}


def load(reference: str) -> Any:
    """`reference` is "module:name"."""
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)


class UpdateGuard:
    """An entry of `sys.meta_path` that refuses modules changed since the start: they may not fit the loaded ones."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("figloop."):
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin):
            raise updated()
        # Unpacking an archive keeps a file's old mtime. A time in the future comes from another clock.
        status = os.stat(spec.origin)
        if any(_STARTED < changed <= time.time() for changed in (status.st_mtime, status.st_ctime)):
            raise updated()
        return spec


def updated() -> ToolError:
    try:
        with open(os.path.join(_PACKAGE, "__init__.py"), encoding="utf-8") as file:
            now = "figloop " + re.findall(r'__version__ = "(.*)"', file.read())[0]
    except (OSError, IndexError):
        now = "no figloop"
    client = PROCESS.get("client", "this MCP client")
    message = (
        f"{client} still runs figloop {__version__} from {PROCESS['path']}, which has changed and now holds {now}."
    )
    return ToolError("RESTART_NEEDED", message, f"Ask the person to restart {client}, or its figloop server.")
