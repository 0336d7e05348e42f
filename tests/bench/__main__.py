"""figloop beside two other bridges, in the same rounds: `python -m tests.bench`. Linux only."""

import base64
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.__main__ import install
from tests.bench import screen
from tests.bench.stress import process_status
from tests.support.chromium import open_page
from tests.support.harness import ROOT, Desk, Live, free_port, wait_until
from tests.support.standin import png

PEERS = Path(__file__).resolve().parent / "peers"
COMMANDS = {
    "figloop": [sys.executable, ROOT / "server.py"],
    "talk": ["node", PEERS / "node_modules/cursor-talk-to-figma-mcp/dist/server.js"],
    "hopp": ["node", PEERS / "node_modules/@gethopp/figma-mcp-bridge/dist/index.js"],
    "bare": [sys.executable, PEERS / "bare.py"],
}


class Server:
    """The thinnest client, so that it adds the same little to each."""

    def __init__(self, name, env, folder):
        began = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(COMMANDS[name], env=env, cwd=folder, **pipes)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        instructions = self.request("initialize", hello).get("instructions", "")
        self.process.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        tools = self.request("tools/list", {})["tools"]
        self.launch = time.perf_counter() - began
        self.listing = len(compact(tools)) + len(instructions.encode())

    def request(self, method, params):
        self.process.stdin.write(compact({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def attempt(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return not (result.get("isError") or result["content"][0]["text"].startswith("Error"))

    def seconds(self, tool, **arguments):
        began = time.perf_counter()
        assert self.attempt(tool, **arguments), tool
        return time.perf_counter() - began

    def close(self):
        self.process.kill()
        self.process.wait()


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def medians(rounds, **measures):
    samples = {name: [] for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            samples[name].append(measure())
    return {name: statistics.median(values) * 1000 for name, values in samples.items()}


def cpu_seconds(group_or_pid):
    """Of a process, and of the group that it leads."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        fields = path.read_text(encoding="utf-8").rpartition(")")[2].split() if path.exists() else [0] * 13
        if group_or_pid in (int(path.parent.name), int(fields[2])):
            ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def show(measure, unit, figures, target, digits=0):
    best = min(figures[name] for name in ("talk", "hopp") if name in figures)
    cells = [f"{figures[name]:,.{digits}f} {unit}" if name in figures else "" for name in COMMANDS]
    print(f"| {measure} | {' | '.join(cells)} | {figures['figloop'] / best:.2f} | {target} |", flush=True)


def compare(desk, folder):
    ports = {"barePort": free_port(), "hoppPort": free_port()}
    env = {**desk.home.env, "BARE_PORT": str(ports["barePort"]), "FIGMA_BRIDGE_PORT": str(ports["hoppPort"])}
    relay = subprocess.Popen(["node", PEERS / "relay.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert desk.enter_context(relay).stdout.readline(), "cursor-talk-to-figma-mcp needs port 3055, which is taken"

    def start(name):
        server = Server(name, env, folder)
        desk.callback(server.close)
        return server

    def launch(name):
        server = start(name)
        server.close()
        return server.launch

    print(
        "| Measure | figloop | cursor-talk-to-figma-mcp | figma-mcp-bridge | bare Python | to the best peer | target |"
    )
    print("|---|---|---|---|---|---|---|")
    show("Launch to `tools/list`", "ms", medians(21, **{name: lambda n=name: launch(n) for name in COMMANDS}), "0.5")
    servers = {name: start(name) for name in COMMANDS}
    ours, talk, hopp, bare = servers.values()
    wait_until((desk.home.path / "plugin" / "manifest.json").exists)
    time.sleep(1)  # for the peers to listen
    picture = base64.b64encode(png(1, 1, padding=20 << 20)).decode()
    browser = open_page(desk, folder, (PEERS / "page.js").read_text(encoding="utf-8"), ports=ports, picture=picture)
    follower = start("figloop")
    wait_until(lambda: ours.attempt("figma_eval", code="1") and hopp.attempt("get_selection"), "the page")
    talk.seconds("join_channel", channel="bench")
    time.sleep(10)  # for the browser to finish starting, and garbage collectors to settle
    before = cpu_seconds(ours.process.pid), cpu_seconds(browser)
    time.sleep(10)
    idle = cpu_seconds(ours.process.pid) - before[0], cpu_seconds(browser) - before[1]
    memory = {name: process_status(server.process.pid, "VmRSS") / 1024 for name, server in servers.items()}
    show("Idle memory", "MB", memory, "0.4", 1)
    show("Tool list and instructions", "B", {name: servers[name].listing for name in list(COMMANDS)[:3]}, "11,000 B")

    trivial = medians(
        1000,
        figloop=lambda: ours.seconds("figma_eval", code="1"),
        follower=lambda: follower.seconds("figma_eval", code="1"),
        talk=lambda: talk.seconds("get_selection"),
        hopp=lambda: hopp.seconds("get_selection"),
        bare=lambda: bare.seconds("sandbox"),
        direct=lambda: bare.seconds("direct"),
    )
    show("A trivial call", "ms", trivial, "1.3 of bare", 2)

    names = (f"export-{number}.png" for number in itertools.count())
    exports = medians(
        9,
        figloop=lambda: ours.seconds("figma_export", nodeId="1:2", out=next(names), returnImage=False),
        hopp=lambda: hopp.seconds("save_screenshots", items=[{"nodeId": "1:2", "outputPath": next(names)}]),
    )
    assert [path.stat().st_size >> 20 for path in folder.glob("export-*.png")] == [20] * 18
    show("A 20 MB export to disk", "ms", exports, "")

    calls = list(screen.calls_a_layer())
    assert all(talk.attempt(tool, **arguments) for tool, arguments in calls)
    with Live(folder / "screen") as live:
        live.call("figma_build", markup=screen.markup())
        assert live.eval("figma.currentPage.findAll().length") == len(calls) == 100
    sizes = {"figloop": len(compact({"markup": screen.markup()})), "talk": sum(len(compact(call[1])) for call in calls)}
    show("Arguments for 100 layers (1 call, 100 calls)", "B", sizes, "0.5")

    print(f"\nA trivial call takes {trivial['figloop'] / trivial['bare']:.2f} times the bare long-poll's time,")
    print(f"or {trivial['figloop'] / trivial['direct']:.2f} times where that skips the hop to the sandbox.")
    print(f"A follower adds {trivial['follower'] - trivial['figloop']:.2f} ms.")
    print(f"CPU in 10 idle seconds: server {idle[0] * 1000:.0f} ms, the whole browser {idle[1] * 1000:.0f} ms.")


def main():
    install(PEERS / "package-lock.json", PEERS / "node_modules", shutil.which("npm"), "ci")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, Desk(folder) as desk:
        compare(desk, Path(folder))


if __name__ == "__main__":
    main()
