"""How well figma_import keeps a web page, as built in the rig and judged against Chromium.

python -m tests.bench.capture [FOLDER [PAGE...]]    FOLDER keeps pictures, with Chromium's on the left
"""

import statistics
import sys
import tempfile
from pathlib import Path

from tests.support import web_pages
from tests.support.harness import Live
from tests.support.render import pixels

WIDTH = 1440


def imported(live, name, work, pictures):
    path = web_pages.prepared(name, work)
    theirs = pictures and work / f"{name}-chromium.png"
    seen = web_pages.seen_in_browser(path, WIDTH, theirs)
    root_id = live.call("figma_import", path=str(path), width=WIDTH).json["id"]
    score = web_pages.judge(seen, web_pages.layers_in_rig(live, root_id))
    if pictures:
        ours = work / f"{name}-rig.png"
        live.call("figma_export", nodeId=root_id, out=str(ours), returnImage=False)
        pixels.side_by_side(pixels.opened(ours), pixels.opened(theirs), pictures / f"{name}.png")
    return score


def row(name, scores):
    def total(field):
        return sum(value if isinstance(value, int) else len(value) for value in (getattr(one, field) for one in scores))

    texts, pictures = total("texts"), total("pictures")
    cells = (
        name,
        f"{total('with_layout') / total('containers'):.0%}",
        texts,
        f"{1 - total('lost') / texts:.1%}",
        f"{1 - (total('lost') + total('moved')) / texts:.1%}",
        f"{statistics.median(score.layers / score.texts for score in scores):.2f}",
        f"{statistics.median((score.layers - score.shapes) / score.texts for score in scores):.2f}",
        f"{statistics.median(score.drawing_layers / score.texts for score in scores):.2f}",
        f"{pictures - total('lost_pictures')} of {pictures}",
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(folder=None, *names):
    pictures = folder and Path(folder)
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
    counts = "Layers for each | With an SVG as one | Those that draw"
    print(f"| Page | Auto layout | Text nodes | Kept | In place | {counts} | Pictures and glyphs kept |")
    print("|---" * 9 + "|")
    scores = {}
    with tempfile.TemporaryDirectory() as work, Live(Path(work) / "home") as live:
        for name in names or web_pages.page_names():
            scores[name] = imported(live, name, Path(work), pictures)
            row(name, [scores[name]])
    row("All", list(scores.values()))
    for name, score in scores.items():
        for field in ("lost", "moved", "lost_pictures"):
            if getattr(score, field):
                print(f"{name}, {field}: {getattr(score, field)[:12]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
