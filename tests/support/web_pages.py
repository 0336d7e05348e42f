"""Web pages to import, and the judging of an import against what Chromium itself says of the page."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.harness import ROOT

OWN = ROOT / "tests" / "web" / "pages"
SHARED = ROOT.parent / "shared" / "pages"
INTER = ROOT / "tests/node_modules/@expo-google-fonts/inter"
RENDER_MODULES = ROOT / "tests/support/render/node_modules"
TOLERANCE = 2  # px

_HERE = Path(__file__).parent
_LAYERS = """
const root = await figma.getNodeByIdAsync(%s);
const { x, y } = root.absoluteBoundingBox;
return [root, ...(root.findAll ? root.findAll() : [])].map((node) => {
  const box = node.absoluteBoundingBox;
  const isList = node.type === "TEXT" && node.characters && node.getRangeListOptions(0, 1).type !== "NONE";
  return {
    indent: isList ? 1.5 * node.getRangeFontSize(0, 1) : 0,
    name: node.name,
    type: node.type,
    box: [box.x - x, box.y - y, box.width, box.height],
    children: node.children ? node.children.length : 0,
    isDrawing: node.type === "FRAME" && node.children.length > 0 && !node.findOne((one) => one.type === "TEXT")
      && node.children.every((one) => ["VECTOR", "GROUP", "ELLIPSE"].includes(one.type)),
    draws: node.type !== "GROUP" && (node.type !== "FRAME" || node.fills.length + node.strokes.length > 0),
    isInSvg: ["VECTOR", "GROUP"].includes(node.type),
    hasLayout: node.type === "FRAME" && node.layoutMode !== "NONE",
    hasImage: Array.isArray(node.fills) && node.fills.some((paint) => paint.type === "IMAGE"),
    words: node.type === "TEXT" ? node.characters : null,
    align: node.type === "TEXT" ? node.textAlignHorizontal : null,
    hugs: node.type === "TEXT" && node.textAutoResize === "WIDTH_AND_HEIGHT",
  };
});
"""


def page_names():
    return [path.name for path in sorted(SHARED.glob("*/")) if path.is_dir()] + [
        path.stem for path in sorted(OWN.glob("*.html"))
    ]


def prepared(name, folder, in_inter=True):
    """Copies a page into the folder, and gives its path. `in_inter` sets its text in the font that the rig measures."""
    folder = folder / name
    if (SHARED / name).is_dir():
        shutil.copytree(SHARED / name, folder, copy_function=shutil.copyfile)
        folder.chmod(0o755)
    else:
        folder.mkdir()
        shutil.copyfile(OWN / f"{name}.html", folder / "index.html")
    if name == "tailwind":
        sheet = f'@import "{(RENDER_MODULES / "tailwindcss/index.css").as_posix()}" source("{folder.as_posix()}");'
        command = ["node", RENDER_MODULES / "@tailwindcss/cli/dist/index.mjs", "-i", "-", "-o", "tailwind.css"]
        subprocess.run(command, input=sheet.encode(), cwd=folder, check=True, capture_output=True)
    return set_in_inter(folder / "index.html") if in_inter else folder / "index.html"


def set_in_inter(path):
    faces = ""
    for font in INTER.glob("Inter_*.ttf"):
        shutil.copyfile(font, path.with_name(font.name))
        faces += f"@font-face{{font-family:Inter;font-weight:{font.name[6:9]};src:url({font.name})}}"
    script = (_HERE / "set-in-inter.js").read_text(encoding="utf-8")
    with path.open("a", encoding="utf-8") as file:
        file.write(f"<style id=inter>{faces}</style><script>{script}</script>")
    return path


def seen_in_browser(path, width, picture=None):
    """The page's visible `texts` and `pictures`, found without any of the capture's code."""
    with open_page(Source.of({"path": str(path)}), width) as page:
        seen = page.evaluate((_HERE / "seen.js").read_text(encoding="utf-8"))
        if picture:
            picture.write_bytes(page.screenshot((0, 0, width, seen["height"]), scale=1))
        return seen


def layers_in_rig(live, root_id):
    return live.rig.person(_LAYERS % json.dumps(root_id))


class Score(NamedTuple):
    layers: int
    drawing_layers: int
    shapes: int  # the layers inside SVG
    containers: int
    with_layout: int
    texts: int
    lost: list
    moved: list
    pictures: int
    lost_pictures: list


def judge(seen, layers):
    containers = [layer for layer in layers if layer["children"] > 1 and not layer["isDrawing"]]
    texts = [layer for layer in layers if layer["words"]]
    lost, holders = [], {}
    for text in seen["texts"]:
        words = _letters(text["words"])
        found = [at for at, layer in enumerate(texts) if words in _letters(layer["words"])]
        if found:
            nearest = min(found, key=lambda at: _distance(text["lines"], texts[at]["box"]))
            holders.setdefault(nearest, []).append(text)
        else:
            lost.append(text["words"])
    moved = [
        (text["words"][:30], round(miss, 1))
        for at, held in holders.items()
        if (miss := _miss(held, texts[at])) > TOLERANCE
        for text in held
    ]
    drawn = [layer["box"] for layer in layers if layer["hasImage"] or layer["isDrawing"] or layer["type"] == "VECTOR"]
    missing = [picture for picture in seen["pictures"] if not any(_shows(box, picture) for box in drawn)]
    with_layout = sum(layer["hasLayout"] for layer in containers)
    drawing, shapes = (sum(layer[kind] for layer in layers) for kind in ("draws", "isInSvg"))
    counts = len(layers), drawing, shapes, len(containers), with_layout, len(seen["texts"])
    return Score(*counts, lost, moved, len(seen["pictures"]), missing)


def _letters(words):
    return "".join(words.split()).lower()


def _distance(lines, box):
    x, y, width, height = box
    left, top, right, bottom = lines[0]
    return max(x - left, right - x - width, 0) + max(y - (top + bottom) / 2, (top + bottom) / 2 - y - height, 0)


def _miss(texts, layer):
    """How far a layer is from the text nodes that it holds: by its middle, and by the edge that it is aligned to."""
    lines = [line for text in texts for line in text["lines"]]
    left, top = (min(line[at] for line in lines) for at in (0, 1))
    right, bottom = (max(line[at] for line in lines) for at in (2, 3))
    x, y, width, height = layer["box"]
    x, width = x + layer["indent"], width - layer["indent"]
    if len(_letters(layer["words"])) > sum(len(_letters(text["words"])) for text in texts):
        # It also holds words that have no text node, such as those of ::before.
        return max(x - left, right - x - width, y - (top + bottom) / 2, (top + bottom) / 2 - y - height)
    share = 0.5 if layer["hugs"] else {"CENTER": 0.5, "RIGHT": 1}.get(layer["align"], 0)
    return max(abs(x + width * share - left - (right - left) * share), abs(y + height / 2 - (top + bottom) / 2))


def _shows(box, picture):
    """Whether a layer lies where the picture is, and has about its size or less."""
    x, y, width, height = box
    left, top, right, bottom = picture["box"]
    is_there = left - 4 <= x + width / 2 <= right + 4 and top - 4 <= y + height / 2 <= bottom + 4
    return is_there and width <= 2 * (right - left) + 8
