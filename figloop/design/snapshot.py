"""Reads a saved export, and finds the pictures beside it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from figloop.core.arguments import finite_number
from figloop.core.errors import ToolError
from figloop.core.results import some_of
from figloop.design.document import read_design
from figloop.design.model import Design, Layer

MAX_BYTES = 500_000_000
_HINT = 'Give a file from figma_export with format "json", or a reply of Figma\'s REST API.'


def read_snapshot(path: Path) -> Design:
    export = _read_json(path)
    if isinstance(export, dict) and (what := _other_content(export)):
        raise ToolError("BAD_SNAPSHOT", f"{path} holds {what}.", _HINT)
    try:
        design = read_design(export)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        raise ToolError("BAD_SNAPSHOT", f"{path} is not an export of Figma layers: {cause}.", _HINT) from error
    if not design.roots:
        raise ToolError("BAD_SNAPSHOT", f"{path} holds no layers.", _HINT)
    if not any(layer.width or layer.height or layer.type in ("DOCUMENT", "PAGE") for layer in design.walk()):
        raise ToolError("BAD_SNAPSHOT", f"{path} gives no layer an absoluteBoundingBox, so all sizes are 0.", _HINT)
    design.snapshot = path
    _find_pictures(design, path, export.get("pictures") if isinstance(export, dict) else None)
    return design


def guessed_size_notes(layers: Iterable[Layer]) -> list[str]:
    """The note that a reply must carry if it rests on any of these layers' sizes."""
    ids = [layer.id[:100] for layer in layers if layer.is_size_guessed]
    note = (
        f"This export lacks the size of layers turned by 45°, so these were taken as squares: {some_of(ids)}. "
        "Fetch it with geometry=paths, or use figma_export."
    )
    return [note] if ids else []


def _find_pictures(design: Design, path: Path, listing: Any) -> None:
    """An export lists its own pictures. Any other snapshot, such as one of 0.1.0, goes by the folders' mapping.json."""
    vectors, images = path.parent / "vectors", path.parent / "images"
    if listing is None:
        design.vectors, design.images = _mapped(vectors), _mapped(images)
        design.has_shared_pictures = True
        design.image_fills = {file.stem: file for file in images.glob("*") if _is_inside(file, images)}
    elif isinstance(listing, dict):
        design.vectors = _files(listing.get("vectors", {}), vectors, path)
        design.image_fills = _files(listing.get("images", {}), images, path)
    else:
        raise ToolError("BAD_SNAPSHOT", f"In {path}, pictures is not an object.", "Export it again.")


def _other_content(export: dict[str, Any]) -> str:
    """What people save by mistake."""
    if export.keys() & {"document", "nodes"} or export.keys() >= {"id", "type"}:
        return ""
    if "status" in export and (said := export.get("err") or export.get("message")):
        return f"an error from Figma's API ({str(said)[:200]}), not layers"
    if "layers" in export:
        return "figma_metadata's JSON, which leaves out too much to be read back"
    if "meta" in export or "variables" in export:
        return "a list of variables, styles or components, not layers"
    return "no document, nodes or layer"


def _read_json(path: Path) -> Any:
    try:
        if not path.is_file():
            raise ToolError("BAD_PATH", f"{path} is a folder." if path.is_dir() else f"There is no file {path}.", _HINT)
        if path.stat().st_size > MAX_BYTES:
            raise ToolError("TOO_LARGE", f"{path} is over {MAX_BYTES // 10**6} MB.", "Export a page or a frame.")
        if path.suffix.lower() in (".fig", ".jam", ".deck"):
            raise ToolError("BAD_SNAPSHOT", f"{path} is in Figma's own format, which only Figma reads.", _HINT)
        return json.loads(path.read_bytes(), parse_constant=finite_number, parse_float=finite_number)
    except OSError as error:
        raise ToolError("BAD_PATH", f"Cannot read {path}: {error.strerror}.", _HINT) from error
    except RecursionError as error:
        raise ToolError("BAD_SNAPSHOT", f"{path} is nested too deeply.", _HINT) from error
    except ValueError as error:
        raise ToolError("BAD_SNAPSHOT", f"{path} is not JSON in UTF-8: {error}.", _HINT) from error


def _is_inside(file: Path, folder: Path) -> bool:
    """Someone else's snapshot must not pull other files of this machine into generated code."""
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _mapped(folder: Path) -> dict[str, Path]:
    listing = folder / "mapping.json"
    return _files(_read_json(listing), folder, listing) if listing.is_file() else {}


def _files(mapping: Any, folder: Path, listing: Path) -> dict[str, Path]:
    if not isinstance(mapping, dict) or not all(isinstance(name, str) for name in mapping.values()):
        raise ToolError("BAD_SNAPSHOT", f"{listing} does not map ids to file names.", "Export it again.")
    return {layer: folder / name for layer, name in mapping.items() if _is_inside(folder / name, folder)}
