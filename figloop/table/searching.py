"""Searching, following changes and checking."""

from __future__ import annotations

from figloop.table.spec import Command, Helper, Tool

TOOLS: tuple[Tool, ...] = ()
COMMANDS: tuple[Command, ...] = ()
HELPERS: tuple[Helper, ...] = ()
