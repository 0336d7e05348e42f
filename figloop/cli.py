"""The command line, apart from serving."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence

from figloop import __version__
from figloop.bridge import log
from figloop.bridge.agent import Agent
from figloop.core.lazy import load
from figloop.core.port import DEFAULT_PORT, configured_port, parse_port


def parse(flags: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="figloop",
        description="Lets an AI agent read and edit the file open in Figma. With no flags, speaks MCP over stdio.",
        epilog="Settings: FIGLOOP_HOME, FIGLOOP_PORT, FIGLOOP_OUT, FIGLOOP_LOG_LEVEL, FIGLOOP_LOCAL_URLS, "
        "FIGLOOP_NO_URLS, FIGLOOP_BROWSER, FIGLOOP_ICON_API, FIGLOOP_TAILWIND_URL. "
        "`--call figma_help` lists the tools.",
        allow_abbrev=False,
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--setup", action="store_true", help="generate the plugin and register with MCP clients")
    action.add_argument("--remove", action="store_true", help="take figloop out of the clients' configuration")
    action.add_argument("--print-config", metavar="CLIENT", help="print the entry to paste into a client")
    action.add_argument("--doctor", action="store_true", help="find out why something does not work")
    action.add_argument("--selftest", action="store_true", help="exercise every tool in the open Figma file")
    action.add_argument(
        "--call", nargs="+", metavar=("TOOL", "JSON"), help="run one tool; JSON may be - for stdin; exits 1 on an error"
    )
    action.add_argument("--serve", action="store_true", help="run the bridge alone")
    parser.add_argument("--dry-run", action="store_true", help="with --setup or --remove: change nothing")
    parser.add_argument("--clients", metavar="A,B", help="with --setup or --remove: only these clients")
    parser.add_argument("--port", help=f"default: FIGLOOP_PORT, or {DEFAULT_PORT}")
    parser.add_argument("--log-level", choices=log.LEVELS, help="what is also written to stderr (default: warning)")
    parser.add_argument("--version", action="version", version=f"figloop {__version__}")
    options = parser.parse_args(flags)
    if (options.dry_run or options.clients is not None) and not (options.setup or options.remove):
        parser.error("--dry-run and --clients go with --setup or --remove")
    if options.call and len(options.call) > 2:
        parser.error("--call takes a tool and one JSON object; put the JSON in quotes")
    if options.port is not None:
        os.environ["FIGLOOP_PORT"] = str(parse_port(options.port, "--port"))
    options.port = configured_port()
    options.action = any(
        (
            options.setup,
            options.remove,
            options.print_config is not None,
            options.doctor,
            options.selftest,
            options.call,
        )
    )
    log.stderr_level = options.log_level or log.stderr_level
    return options


def run(options: argparse.Namespace, agent: Agent) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    clients = None if options.clients is None else [name.strip() for name in options.clients.split(",")]
    if options.call:
        return _call(agent, *options.call)
    if options.setup:
        status = load("figloop.install.setup:set_up")(options.port, options.dry_run, clients)
    elif options.remove:
        status = load("figloop.install.setup:remove")(options.dry_run, clients)
    elif options.doctor:
        status = load("figloop.install.doctor:examine")(options.port, agent)
    elif options.selftest:
        status = load("figloop.selftest:run")(agent)
    else:
        status = load("figloop.install.setup:print_config")(options.port, options.print_config)
    return int(status)


def _call(agent: Agent, tool: str, arguments: str = "{}") -> int:
    if arguments == "-":
        arguments = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    on_terminal = sys.stderr.isatty()

    def show(message: str) -> None:
        if on_terminal:
            print(f"\r\033[K{message}", end="", file=sys.stderr, flush=True)

    result = agent.call_tool(tool, arguments.strip() or "{}", show)
    show("")
    for block in result.blocks:
        if block["type"] == "text":
            print(block["text"])
    return int(result.is_error)
