"""Builds generated code with React, Tailwind and Vue themselves, and measures it in Chromium."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from figloop.codegen.folder import write_files
from figloop.codegen.generate import generate
from figloop.design.document import read_design
from tests.support.harness import ROOT, require, require_browser

HERE = Path(__file__).resolve().parent
TARGETS = ("html", "react", "vue")
TOLERANCE = 2  # px


def require_renderer():
    require_browser()
    require((HERE / "node_modules").is_dir(), "the npm packages of tests/support/render")


def files_of(export, target="html", **arguments):
    files = generate(read_design(export), {"format": target, **arguments}).files
    return {name: data.decode() for name, data in files.items()}


def write(design, target, folder, **arguments):
    """Generates code with layer ids, and gives the path of its entry."""
    files = generate(design, {"format": target, "ids": True, **arguments}).files
    write_files(folder, files, design, False)
    return folder / next(iter(files))


def view(width, scale=1, picture=None, evaluate=None, height=100, fonts=()):
    """`fonts` names the families to load beside Inter."""
    sheets = [str(sheet) for family in fonts for sheet in font_sheets(family)]
    window = {"width": round(width), "height": round(height), "scale": scale}
    return {**window, "picture": picture and str(picture), "evaluate": evaluate, "fonts": sheets}


def font_sheets(family):
    """The style sheets of a family's @fontsource package, one for each weight; none if it is not installed."""
    return sorted((HERE / "node_modules/@fontsource" / family.lower().replace(" ", "-")).glob("[1-9]00.css"))


def measure(jobs):
    """`jobs` maps a name to an entry and its views. Gives, for each view, `layers` by id, `errors`, and `value`."""
    listed = [{"entry": str(entry), "views": views} for entry, views in jobs.values()]
    request = json.dumps({"chromium": shutil.which("chromium"), "jobs": listed})
    done = subprocess.run(
        ["node", HERE / "render.mjs"], input=request, capture_output=True, encoding="utf-8", timeout=900
    )
    assert done.returncode == 0, done.stderr
    return dict(zip(jobs, json.loads(done.stdout)))


def type_errors(folder):
    """The errors that strict TypeScript finds in the TSX below a folder."""
    options = {"strict": True, "noEmit": True, "noUnusedLocals": True, "noUnusedParameters": True, "skipLibCheck": True}
    options.update(jsx="react-jsx", module="preserve", target="es2022", types=[], noUncheckedSideEffectImports=True)
    options["paths"] = {
        "react": [str(HERE / "node_modules/@types/react")],
        "react/*": [str(HERE / "node_modules/@types/react/*")],
    }
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}), encoding="utf-8")
    command = ["node", ROOT / "tests/node_modules/typescript/bin/tsc", "--project", folder]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    return done.stdout + done.stderr


class Miss(NamedTuple):
    id: str
    name: str
    wanted: list
    found: list


def texts_and_ancestors(root):
    found = {}
    for layer in root.walk(hidden=False):
        while layer and layer.id not in found and (layer.type == "TEXT" or any(c.id in found for c in layer.children)):
            found[layer.id] = layer
            layer = None if layer is root else layer.parent
    return list(found.values())


def misses(root, layers, measured, tolerance=TOLERANCE):
    """The layers whose element is missing, or is not where Figma has the layer."""
    left, top = measured[root.id]["box"][:2]
    missed = []
    for layer in layers:
        wanted = [layer.box.x - root.box.x + left, layer.box.y - root.box.y + top, layer.box.width, layer.box.height]
        found = measured.get(layer.id, {}).get("box")
        if not found or any(abs(a - b) > tolerance for a, b in zip(wanted, found)):
            missed.append(Miss(layer.id, layer.name, wanted, found))
    return missed
