"""Plants one difference at a time in an open page, and judges what figma_compare then reports."""

import io
import json
import random
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from figloop.compare.report import layer_id
from figloop.design.queries import holds_text, is_painted, visible_paints
from figloop.web.capture import arrange, capture
from tests.support import render
from tests.support.harness import ROOT
from tests.support.render import flow, font_sheets

SCREENS = ROOT / "tests" / "compare" / "screens"
_INTER = ROOT / "tests/node_modules/@expo-google-fonts/inter"
_SCRIPT = Path(__file__).with_name("plants.js").read_text(encoding="utf-8")
_FOR_TEXT = ("words", "font-size", "font-weight", "font-family", "line-height", "color", "wrap", "text-align")
_FOR_LAYOUT = [
    "line-height",
    "wrap",
    "text-align",
    "padding",
    "padding-top",
    "padding-left",
    "gap",
    "align",
    "margin",
    "size",
]
_UNTAG = """window.tagged = {};
for (const element of document.querySelectorAll("[data-node]")) {
  tagged[element.dataset.node] = element;
  element.removeAttribute("data-node");
}"""


class Plant(NamedTuple):
    kind: str
    layer: str
    call: str  # the script that plants it


def _inter_faces(folder):
    """Copies Inter into the folder, since a fresh machine has none. Gives the CSS that loads it."""
    faces = ""
    for font in _INTER.glob("Inter_[1-9]00*.ttf"):
        shutil.copyfile(font, folder / font.name)
        faces += f"@font-face{{font-family:Inter;font-weight:{font.name[6:9]};src:url({font.name})}}"
    return faces


def generated(design, folder, target="html"):
    """figloop's code for a design as a page, with the fonts that the tests have. Gives its path."""
    path = render.write(design, target, folder)
    if target != "html":
        render.measure({target: (path, [])})
        path = folder.with_name(f"{folder.name}-site") / "index.html"
    faces = _inter_faces(path.parent)
    for sheet in (sheet for family in flow.families_of(design.root) for sheet in font_sheets(family)):
        for face in re.findall(r"@font-face \{[^}]*\}", sheet.read_text(encoding="utf-8")):
            name = re.search(r"files/([^)]*woff2)", face)[1]
            shutil.copyfile(sheet.parent / "files" / name, path.parent / name)
            faces += re.sub(r"src:[^;]*", f"src:url({name})", face)
    path.write_text(path.read_text(encoding="utf-8").replace("<link", f"<style>{faces}</style><link", 1), "utf-8")
    return path


def untag(page):
    """Takes the ids out of the page. Gives the function that finds a layer's element all the same."""
    page.evaluate(_UNTAG)
    known = set(page.evaluate("Object.keys(tagged)"))
    return lambda layer: f"tagged[{json.dumps(layer.id)}]" if layer.id in known else None


def imported(page):
    """The page as figma_import makes it, and the function that finds a layer's element."""
    made = capture(page)
    arrange(made)
    for layer in made.design.walk():
        layer.id = layer.id.replace("+", "-")  # in a file, the frames that inference added are like any other

    def find(layer):
        origin = made.origins.get(layer.id)
        is_element = origin and "::" not in origin.selector and (origin.display or layer.text)
        return f"document.querySelector({json.dumps(origin.selector)})" if is_element else None

    return made.design, find


def _suits(kind, layer):
    if kind in _FOR_TEXT or kind == "extra":
        return layer.type == "TEXT" and (kind != "wrap" or len(layer.text.characters.split()) > 3)
    if kind in ("background", "radius", "border", "shadow"):
        is_box = layer.type in ("FRAME", "INSTANCE", "RECTANGLE") and min(layer.width, layer.height) > 16
        return is_box and any(paint.type == "SOLID" for paint in visible_paints(layer.fills))
    if kind == "size":
        return layer.type != "TEXT" and not layer.children and min(layer.width, layer.height) > 16 and layer.fills
    if kind in ("missing", "margin"):
        return holds_text(layer) and sum(1 for _ in layer.walk()) < 20
    return layer.layout and holds_text(layer) and (kind.startswith("padding") or len(layer.visible_children) > 1)


def trials(page, root, element_of, seed):
    """One plant of each kind alone, then the same four at a time. One that does not show is tried on another layer."""
    chance = random.Random(seed)
    layers = [layer for layer in root.walk(hidden=False) if layer is not root and element_of(layer)]
    page.evaluate(_SCRIPT)
    chosen = []
    for kind in page.evaluate("Object.keys(plants)"):
        suited = [layer for layer in layers if _suits(kind, layer)]
        for layer in chance.sample(suited, min(len(suited), 4)):
            page._pipe.restart_clock()
            call = f"plant({element_of(layer)}, '{kind}', {chance.choice((8, 12, 16))}, {int(kind in _FOR_TEXT)})"
            if _shows(page, call, kind):
                chosen.append(Plant(kind, layer.id, call))
                break
    yield from (_planted(page, [plant]) for plant in chosen)
    chance.shuffle(chosen)
    while len(chosen) >= 4:
        together = [chosen.pop()]
        for plant in chosen[::-1]:
            if len(together) < 4 and not any(_are_nested(root, plant, other) for other in together):
                together.append(chosen.pop(chosen.index(plant)))
        if len(together) > 1:
            yield _planted(page, together)


def _are_nested(root, *plants):
    one, other = (next(layer for layer in root.walk() if layer.id == plant.layer) for plant in plants)
    return one is other or one in other.ancestors() or other in one.ancestors()


def _planted(page, plants):
    page._pipe.restart_clock()
    for plant in sorted(plants, key=lambda plant: plant.kind == "extra"):  # which changes what selectors match
        page.evaluate(plant.call)
    found = capture(page)
    page.evaluate("unplant()")
    found.images.clear()
    return plants, found


def _shows(page, call, kind):
    """Whether 12 pixels near the element change clearly. What changes layout must also move something by 3 px."""
    from PIL import Image, ImageChops

    planted = page.evaluate(call)
    if not planted or (planted["moved"] < 3 and kind in _FOR_LAYOUT):
        page.evaluate("unplant()")
        return False
    after = page.screenshot(planted["area"], 1)
    page.evaluate("unplant()")
    pictures = (Image.open(io.BytesIO(data)).convert("RGB") for data in (after, page.screenshot(planted["area"], 1)))
    return sum(ImageChops.difference(*pictures).convert("L").histogram()[12:]) >= 12


def _as_one(layer):
    """A layer with the unpainted wrappers that hold nothing else, which a page may have as one element."""

    def is_wrapper(one):
        return len(one.visible_children) == 1 and not is_painted(one)

    while layer.parent and is_wrapper(layer.parent):
        layer = layer.parent
    ids = {layer.id}
    while is_wrapper(layer):
        [layer] = layer.visible_children
        ids.add(layer.id)
    return ids


def judge(plants, design, groups, before=frozenset()):
    """The plants that were not found on their layer, and the other findings. `before` were there without them."""
    missed, strays = list(plants), []
    for group in groups:
        fresh = [one for one in group if identity(one) not in before]
        found = [plant for plant in plants if any(_is_found(plant, design, one) for one in fresh)]
        missed = [plant for plant in missed if plant not in found]
        strays += fresh[:1] * (not found)
    return missed, strays


def _is_found(plant, design, difference):
    if plant.kind == "extra":
        return "Limited offer" in difference.page
    layer = design.by_id[plant.layer]
    right = _as_one(layer)
    if plant.kind == "missing":  # its element may hold more than the layer, such as an icon
        right.update(one.id for one in (*layer.walk(), layer.parent))
    return layer_id(difference.mark) in right


def identity(difference):
    return layer_id(difference.mark), difference.property, difference.design, difference.page


def built(live, name, folder):
    """One of the project's own screens, built in the rig. Gives its id and its snapshot."""
    root = live.call("figma_build", markup=(SCREENS / f"{name}.txt").read_text(encoding="utf-8")).json["id"]
    live.call("figma_export", nodeId=root, format="json", out=str(folder / f"{name}.json"))
    return root, folder / f"{name}.json"


def hand_written(name, folder, *edits):
    """The screen's hand-written page, with Inter beside it and each edit's old text replaced by its new."""
    html = (SCREENS / f"{name}.html").read_text(encoding="utf-8")
    for old, new in edits:
        assert old in html, old
        html = html.replace(old, new, 1)
    html += f"<style>{_inter_faces(folder)}</style>"
    (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder / f"{name}.html"
