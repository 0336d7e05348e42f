"""Whether figma_code writes exact, flowing code for screens as designers really make them.

python -m tests.bench.wild [--keep FOLDER] [--target html] [--font CSS] [PATTERN...]

CSS is a style sheet with other versions of the fonts.
FOLDER keeps the code and pictures, with Figma's on the left. The ids of the texts at fault go to standard error.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from figloop.design.snapshot import read_snapshot
from tests.support import render
from tests.support.harness import DESIGNS
from tests.support.render import flow, pixels

NARROW = 768
COLUMNS = (
    "Within 2 px",
    "Whole box too",
    "Under an absolute box",
    "One-line texts that wrap",
    "Leave 768 px",
    "Cut off",
)


def views_of(root, stem, sheets):
    common = {"evaluate": flow.PROBE, "height": root.height, "fonts": flow.families_of(root)}
    views = [render.view(root.width, picture=f"{stem}.png", **common)]
    if root.width > NARROW:
        views.append(render.view(NARROW, picture=f"{stem}-narrow.png", **common))
    return [view | {"fonts": [*view["fonts"], *sheets]} for view in views]


def score(name, root, results):
    """For each column, a count and what it is out of."""
    texts = flow.texts_of(root)
    single = [layer for layer in texts if flow.is_one_line(layer)]
    desktop = texts if len(results) > 1 else []
    misses = flow.misplaced(root, texts, results[0])
    with_fonts = [layer for layer in texts if flow.has_its_fonts(layer)]
    whole = len(with_fonts) - len(render.misses(root, with_fonts, results[0]["layers"])), len(with_fonts)
    faults = [
        (flow.having(results[0], texts, "absolute"), texts),
        (flow.having(results[0], single, "wraps"), single),
        (flow.having(results[-1], desktop, "outside"), desktop),
        (flow.having(results[-1], texts, "cut"), texts),
    ]
    for miss in misses:
        off = miss.found and [round(found - wanted, 1) for found, wanted in zip(miss.found, miss.wanted)]
        print(f"{name}: {miss.id} {miss.name[:20]!r} is off by {off}", file=sys.stderr)
    for column, (found, _) in zip(COLUMNS[2:], faults):
        if found:
            print(f"{name}: {column}: {' '.join(layer.id for layer in found[:8])}", file=sys.stderr)
    return [(len(texts) - len(misses), len(texts)), whole, *((len(found), len(among)) for found, among in faults)]


def report(folder, patterns, targets, sheets=()):
    paths = sorted(path for pattern in patterns for path in DESIGNS.glob(f"{pattern}/data.json"))
    designs = {path.parent.name: read_snapshot(path) for path in paths}
    jobs = {}
    for name, design in designs.items():
        for target in targets:
            stem = folder / f"{name}-{target}"
            jobs[name, target] = render.write(design, target, stem), views_of(design.root, stem, sheets)
    counts, totals, rows = Counter(), Counter(), []
    for (name, target), results in render.measure(jobs).items():
        scores = score(f"{name} {target}", designs[name].root, results)
        rows.append([name, target, *(f"{count} / {total}" if total else "" for count, total in scores)])
        for column, (count, total) in enumerate(scores):
            counts[target, column] += count
            totals[target, column] += total
        if (DESIGNS / name / "screenshot.png").exists():
            theirs = pixels.opened(DESIGNS / name / "screenshot.png").reduce(2)
            ours = pixels.opened(folder / f"{name}-{target}.png")
            pixels.side_by_side(ours, theirs, folder / f"compare-{name}-{target}.png")
    for target in targets:
        sums = [(counts[target, column], totals[target, column]) for column in range(len(COLUMNS))]
        rows.append(["all", target, *(f"{count} / {total} ({count / (total or 1):.1%})" for count, total in sums)])
    for row in (["Design", "Target", *COLUMNS], ["---"] * (2 + len(COLUMNS)), *rows):
        print(f"| {' | '.join(row)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["wild-*"])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--target", choices=render.TARGETS, action="append")
    parser.add_argument("--font", type=lambda path: str(Path(path).resolve()), action="append", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report(
            Path(options.keep or scratch).resolve(), options.patterns, options.target or render.TARGETS, options.font
        )


if __name__ == "__main__":
    main()
