"""--doctor names each fault, with the next step."""

import json
import ssl
import sys

import pytest

from figloop.install import doctor
from tests.support.harness import Client, free_port, require_node, wait_until
from tests.support.sandbox import Sandbox
from tests.support.standin import foreign_program, health


@pytest.fixture
def box(tmp_path):
    sandbox = Sandbox(tmp_path)
    assert sandbox.command("--setup", "--clients=cursor,codex").returncode == 0
    return sandbox


def faults(report):
    """Each with the line after it, which must give the next step."""
    lines = report.stdout.splitlines()
    found = [f"{line} {after}" for line, after in zip(lines, lines[1:]) if line.startswith("FAIL")]
    assert all("->" in fault for fault in found) and report.returncode == bool(found), report
    return found


def test_a_working_installation_has_no_fault_and_a_stale_plugin_has_one(box):
    require_node()
    from tests.rig import Rig

    with Client(box) as client, Rig(box.path, name="Shop") as rig:
        report = box.command("--doctor")
        assert faults(report) == []
        assert f"process {client.process.pid}" in report.stdout and '"Shop"' in report.stdout
        assert report.stdout.count("answers in") == 3
        client.eval("1")
        rig.panel("reserveFor([...state.agents.keys()].at(-1))")
        wait_until(lambda: "reservedFor" in client.call("figma_status").text)
        report = box.command("--doctor")
        assert faults(report) == [] and "reserved for tests" in report.stdout
        page = box.path / "plugin" / "ui.html"
        page.write_bytes(page.read_bytes().replace(b'"build": "', b'"build": "old'))
        rig.restart_plugin()
        [fault] = faults(box.command("--doctor"))
        assert "another build" in fault


def test_each_broken_entry_is_named(box):
    def entry(file, command, *arguments, **more):
        env = {name: value for name, value in box.env.items() if name.startswith("FIGLOOP_")}
        server = {"command": command, "args": arguments, "env": env, **more}
        box.write(file, json.dumps({"mcpServers": {"figloop": server}}))

    entry(".cursor/mcp.json", str(box.user / "gone"), disabled=True)
    entry(".kiro/settings/mcp.json", sys.executable, "-c", "raise SystemExit('no such module')")
    entry(".lmstudio/mcp.json", sys.executable, env={"FIGLOOP_PORT": "1"})
    box.write(".gemini/settings.json", "{")
    report = box.command("--doctor")
    assert report.stdout.rstrip().replace("'", "").endswith("server.py --setup")
    found = "\n".join(faults(report))
    for cause in ("cannot start", "switched off", "no such module", "uses port 1,", "not valid JSON", "No file is"):
        assert cause in found
    assert "Codex" not in found


def test_a_port_held_by_another_program_is_named(box):
    with foreign_program(box.port, b"hello"):
        report = box.command("--doctor")
    [fault] = faults(report)
    assert fault.startswith("FAIL  Port") and "Quit that program" in fault and not report.stderr


def test_a_server_that_has_outlived_its_token_is_to_be_restarted(box):
    with Client(box):
        wait_until(lambda: health(box))
        (box.path / "token").unlink()
        [fault] = faults(box.command("--doctor"))
    assert "Quit your MCP clients" in fault


def test_a_macos_python_without_certificates_is_told_where_to_get_them(monkeypatch):
    monkeypatch.setattr(doctor.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(*[None] * 6))
    assert "Install Certificates" in next(doctor._diagnoses(1, None)).next_step


def test_a_check_on_another_port_leaves_the_plugin_alone(box):
    manifest = box.path / "plugin" / "manifest.json"
    before = manifest.read_bytes()
    [fault] = faults(box.command("--doctor", "--port", str(free_port())))
    assert f"--port {box.port}" in fault and manifest.read_bytes() == before


def test_an_unusable_home_is_named(tmp_path):
    box = Sandbox(tmp_path)
    box.path.write_bytes(b"a file")
    [fault] = faults(box.command("--doctor"))
    assert "FIGLOOP_HOME" in fault
