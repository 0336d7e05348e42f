"""Python's part of a read, as the design grows: `python -m tests.bench.reading`."""

import json
import os
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from figloop.markup.parser import parse
from figloop.tools.export import export
from figloop.tools.metadata import metadata
from tests.support.made_up import cards


def seconds(work, *arguments):
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def main():
    print("| Layers | Default read | Whole, to a file | Whole, as JSON | Parsing the whole |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FIGLOOP_HOME"], context = folder, SimpleNamespace(agent_id="bench")
        path, out = Path(folder, "design.json"), Path(folder, "design.txt")
        for count in (1000, 10_000, 50_000):
            path.write_text(json.dumps(cards(count, distinct=True)), encoding="utf-8")
            whole = {"snapshot": path, "format": "markup", "out": out, "overwrite": True}
            as_json = seconds(export, context, whole | {"format": "markup-json"})
            times = [seconds(metadata, context, {"snapshot": path}), seconds(export, context, whole), as_json]
            times.append(seconds(parse, out.read_text(encoding="utf-8")))
            print(f"| {count:,} | " + " | ".join(f"{taken:.2f} s" for taken in times) + " |")


if __name__ == "__main__":
    main()
