"""Open one simulated Figma file and run the plugin of FIGLOOP_HOME in it, until stdin closes."""

import argparse
import os
import sys
import threading
from pathlib import Path

from tests.rig import Rig, RigError


def announce(rig):
    try:
        rig.wait_connected(seconds=None)
    except RigError:  # closed before any server answered
        return
    print("ready", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.rig", description=__doc__)
    parser.add_argument("--open", action="append", default=[], metavar="FILE.json")
    parser.add_argument("--name", default="Untitled")
    parser.add_argument("--editor", choices=["figma", "figjam", "slides", "dev"], default="figma")
    parser.add_argument("--browser", action="store_true", help="run the panel in Chromium")
    home = os.environ.get("FIGLOOP_HOME") or Path.home() / ".figloop"
    try:
        rig = Rig(home, wait=False, **vars(parser.parse_args()))
    except RigError as error:
        sys.exit(f"rig: {error}")
    with rig:
        threading.Thread(target=announce, args=[rig], daemon=True).start()
        sys.stdin.buffer.read()


if __name__ == "__main__":
    main()
