"""An imported page on disk: a JSON export with its pictures, and under `page` what a later build needs besides."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from figloop.core import outputs
from figloop.core.errors import ToolError
from figloop.core.results import compact
from figloop.design.document import FORMAT_VERSION
from figloop.design.rest_writer import write_tree
from figloop.design.snapshot import read_snapshot
from figloop.web.imported import Imported
from figloop.write.images import picture_format


def save_import(imported: Imported, path: Path, overwrite: bool) -> None:
    def stored(folder: str, data: bytes, suffix: str) -> str:
        name = f"{hashlib.sha256(data).hexdigest()[:16]}.{suffix}"  # so a file of this name is the same picture
        if not (path.parent / folder / name).is_file():
            outputs.save(path.parent / folder / name, data)
        return name

    images = {key: stored("images", data, str(picture_format(data)).lower()) for key, data in imported.images.items()}
    vectors = {key: stored("vectors", svg.encode(errors="replace"), "svg") for key, svg in imported.svgs.items()}
    nodes = {root.id: {"figloop": FORMAT_VERSION, "document": write_tree(root)} for root in imported.design.roots}
    page = {
        "customProperties": {key: dict(names) for key, names in imported.custom_properties.items()},
        "fontStacks": imported.font_stacks,
        "tracking": imported.tracking,
        "scheme": imported.scheme,
        "askedFonts": imported.asked_fonts,
        "computedLengths": imported.computed,
    }
    layers = {"nodes": nodes} if len(nodes) > 1 else nodes[imported.design.root.id]
    export = {**layers, "pictures": {"images": images, "vectors": vectors}, "page": page}
    outputs.save(path, compact(export).encode(errors="replace"), overwrite)


def read_import(path: Path) -> Imported:
    design = read_snapshot(path)
    try:
        export = json.loads(path.read_bytes())
        page, listed = export["page"], export["pictures"]
        imported = Imported(
            design,
            {key: design.image_fills[key].read_bytes() for key in listed["images"]},
            {key: design.vectors[key].read_text(encoding="utf-8") for key in listed["vectors"]},
            {
                key: {field: str(name) for field, name in names.items()}
                for key, names in page["customProperties"].items()
            },
            {family: list(map(str, stack)) for family, stack in page["fontStacks"].items()},
            {key: float(em) for key, em in page["tracking"].items()},
            str(page["scheme"]),
            {key: str(family) for key, family in page.get("askedFonts", {}).items()},
            {key: list(map(str, fields)) for key, fields in page.get("computedLengths", {}).items()},
        )
    except (KeyError, TypeError, AttributeError, ValueError, OSError):
        hint = "Give a file that figma_import saved with out, beside its images and vectors folders."
        raise ToolError("BAD_SNAPSHOT", f"{path} is not a saved import, or lacks pictures.", hint) from None
    return imported
