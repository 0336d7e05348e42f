"""--selftest: tries every tool in the open file, and probes what figloop assumes about Figma."""

from __future__ import annotations

import os
import platform
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from figloop import __version__
from figloop.bridge.agent import Agent
from figloop.core.errors import ToolError
from figloop.install.doctor import wait_for_files
from figloop.selftest.report import Mismatch, Report
from figloop.selftest.scratch import Scratch
from figloop.selftest.steps import STEPS

PLUGIN_SECONDS = 120.0
CONSENT_SECONDS = 120.0


def run(agent: Agent) -> int:
    """The report goes to standard output, and what the person must do to standard error."""
    file = _only_file(agent)
    status = agent.context().run("status").value
    report = Report([file["name"], file["key"], status.get("user"), *(page["name"] for page in status["pages"])])
    name = f"figloop-selftest-{os.urandom(4).hex()}"
    editor = file["editor"]
    begun = None if editor == "dev" else _begin(agent, file)
    print(f"figloop {__version__}, plugin {file['build']}, Python {platform.python_version()}, {platform.platform()}")
    print(f"Editor: {editor}" + (f"; {begun['host']['description']}" if begun else ""))
    abilities = {"scripts": status["scripts"], "image decoding": begun and begun["host"]["decodesImages"]}
    try:
        with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
            _try_tools(report, Scratch(agent, name, editor, Path(folder)), abilities)
        if begun:
            _probe(report, agent, name, begun["claims"])
    finally:
        if begun:
            report.section("Clean-up")
            if not report.attempt("All that the test made is removed", partial(_end, agent, name), always=True):
                _tell(f"Please delete the layers, variable collections and styles named {name}.")
    return report.finish()


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _only_file(agent: Agent) -> dict[str, Any]:
    files = agent.context().files()
    if not files:
        _tell("Waiting for Figma. Open a file, best a new one, and run Plugins > Development > figloop.")
        files = wait_for_files(agent, PLUGIN_SECONDS)
    if len(files) > 1:
        hint = "Close the plugin in all but the file to test in, and run this again."
        raise ToolError("AMBIGUOUS_FILE", "Several files are connected.", hint)
    file = agent.router.route(agent.router.choice)[0]  # with no file, its error says how to connect one
    if file.get("reservedFor"):
        hint = "Set Open to in the figloop panel to All agents, and run this again."
        raise ToolError("RESERVED", "The file is reserved for one agent.", hint)
    if file["mode"] == "read-only" and file["editor"] != "dev":
        raise ToolError("READ_ONLY", "The figloop panel is set to read only.", "Choose Allow, and run this again.")
    return file


def _begin(agent: Agent, file: dict[str, Any]) -> dict[str, Any]:
    if file["mode"] != "allow":
        _tell("The test makes scratch layers and removes them again: choose Allow in the figloop panel.")
    begun: dict[str, Any] = agent.context().run("selftestBegin", access="script", timeout=CONSENT_SECONDS).value
    _tell("Keep Figma's window in view, and leave the file alone until the test ends.\n")
    return begun


def _try_tools(report: Report, scratch: Scratch, abilities: dict[str, Any]) -> None:
    report.section("Tools")
    for step in STEPS:
        if scratch.editor not in step.editors:
            report.skip(step.title, "not in this editor")
        elif step.needs and not abilities[step.needs]:
            report.skip(step.title, f"this Figma offers no {step.needs}")
        elif step.needs_frame and not scratch.frame:
            report.skip(step.title, "the scratch frame was not built")
        else:
            report.attempt(step.title, partial(step.run, scratch))


def _probe(report: Report, agent: Agent, name: str, claims: list[tuple[str, bool]]) -> None:
    def probe(index: int) -> str | None:
        answer = agent.context().run("selftestProbe", {"name": name, "index": index}, access="script").value
        if not answer:
            raise Mismatch("not so in this Figma")
        return answer if isinstance(answer, str) else None

    report.section("Figma's behaviour")
    for index, (claim, applies) in enumerate(claims):
        if applies:
            report.attempt(claim, partial(probe, index))
        else:
            report.skip(claim, "not in this editor")


def _end(agent: Agent, name: str) -> None:
    left = agent.context().run("selftestEnd", {"name": name}, access="script").value
    if left:
        raise Mismatch(f"{left} are left")
