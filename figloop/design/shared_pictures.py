"""Which pictures of a folder's mapping.json belong to a snapshot. Exports of figloop 0.1.0 share one such file.

It lists only layer ids, and ids repeat from one Figma file to the next. So each picture is compared with its layer,
and with the layers that have the same id in the other snapshots of the folder.
"""

from __future__ import annotations

import bisect
import contextlib
import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path

from figloop.core.errors import ToolError
from figloop.design.geometry import union
from figloop.design.model import Design, Layer
from figloop.design.queries import has_effect, holds_text, visible_paints
from figloop.design.snapshot import MAX_BYTES, read_snapshot

_DIFFERS, _MAY_FIT, _FITS = range(3)
VIEW_BOX = re.compile(r'viewBox="[\d.]+ [\d.]+ (\d+(?:\.\d+)?) (\d+(?:\.\d+)?)"')
_COLOR = re.compile(r'(?:fill|stroke|stop-color)="(#[\da-f]{6}|black|white)"', re.IGNORECASE)
_BLACK_AND_WHITE = {"black": "#000000", "white": "#ffffff"}  # Figma also draws masks and clips in these
_PATH = re.compile(r' d="([^"]*)"')
_COMMAND = re.compile(r"([MLHVCQ])([^MLHVCQZ]*)")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_IMAGE_HASH = re.compile(r"[\da-f]{40}")
_TOLERANCE = 0.05  # px


def foreign_pictures(design: Design) -> dict[str, str]:
    """By layer id, why its picture in `design.vectors` or `design.images` is not to be used."""
    if not design.has_shared_pictures or design.snapshot is None:
        return {}
    own, causes = _Claim(design), {}
    verdicts = {layer: own.verdict(layer) for layer in own.layers}
    differing, fitting = (list(verdicts.values()).count(verdict) for verdict in (_DIFFERS, _FITS))
    # One export wrote the whole list, so the pictures that can be judged speak for those that cannot.
    if differing > fitting and 4 * differing >= len(verdicts):
        verdicts = {layer: _FITS if verdict == _FITS else _DIFFERS for layer, verdict in verdicts.items()}
    unsure = [layer for layer, verdict in verdicts.items() if verdict == _MAY_FIT]
    for name, rival in _rivals(design.snapshot, unsure):
        for layer in rival.layers.keys() & unsure:
            if rival.strength(layer) > own.strength(layer):
                causes[layer] = f"belong to {name}, which has the same layer ids"
            elif rival.strength(layer) == own.strength(layer) and rival.look(layer) != own.look(layer):
                causes[layer] = f"may belong to {name}, which has the same layer ids"
    cause = "show other layers with the same ids, so another export saved them"
    return causes | {layer: cause for layer, verdict in verdicts.items() if verdict == _DIFFERS}


def _rivals(snapshot: Path, layers: list[str]) -> Iterator[tuple[str, _Claim]]:
    wanted = {json.dumps(layer).encode() for layer in layers}
    for path in sorted(snapshot.parent.glob("*.json")) if wanted else ():
        with contextlib.suppress(OSError, ToolError):
            if path.samefile(snapshot) or not path.is_file() or path.stat().st_size > MAX_BYTES:
                continue
            ids = set(re.findall(rb'"I?\d+:[\d:;]+"', path.read_bytes().replace(b"\0", b"")))  # UTF-16 too
            if ids & wanted and (design := read_snapshot(path)).has_shared_pictures:
                yield path.name, _Claim(design)


class _Claim:
    """A snapshot's claim to the pictures of its folder."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._files = design.images | design.vectors
        self.layers = {layer: design.by_id[layer] for layer in self._files if layer in design.by_id}
        self.verdict = functools.cache(self._judge)

    def _judge(self, layer_id: str) -> int:
        layer, file = self.layers[layer_id], self._files[layer_id]
        if layer_id not in self._design.vectors:
            hashes = {paint.image for paint in layer.fills if paint.type == "IMAGE"}
            return _FITS if file.stem in hashes else _DIFFERS if _IMAGE_HASH.fullmatch(file.stem) else _MAY_FIT
        svg = file.read_text("utf-8", "replace")
        # figloop saved its SVGs at their own size. The REST API can enlarge them.
        scales = (1,) if self._design.file_key else (1, 2, 3, 4)
        if not (_has_size(layer, svg, scales) and _has_colors(layer, svg)):
            return _DIFFERS
        verdict = _outline_verdict(layer, svg)
        # A list made by hand for a REST reply may have any names, but then it has no ids that the reply lacks.
        names_count = self._design.file_key or len(self.layers) < len(self._files)
        return _DIFFERS if verdict == _MAY_FIT and names_count and file not in self._well_named else verdict

    @functools.cached_property
    def _well_named(self) -> set[Path]:
        """A picture is named after the first layer with that drawing, perhaps one in another snapshot."""
        named = {
            self._files[layer.id] for layer in self.layers.values() if _is_named_after(self._files[layer.id], layer)
        }
        return named | {file for layer, file in self._files.items() if layer not in self.layers}

    def strength(self, layer_id: str) -> tuple[int, bool, bool, int]:
        """Of two snapshots, the stronger owns the picture. One without a file key is a REST reply, which saved none."""
        verdict, is_named = self.verdict(layer_id), _is_named_after(self._files[layer_id], self.layers[layer_id])
        return verdict, is_named, bool(self._design.file_key), len(self.layers)

    def look(self, layer_id: str) -> list[object]:
        """Equal for two snapshots of one layer. Without a tag for the file, the layers above tell files apart."""
        layer = self.layers[layer_id]
        place = self._design.file_key or [(above.id, above.name) for above in layer.ancestors()]
        return [place, *((at.name, at.width, at.height, at.fills, at.strokes, at.paths) for at in layer.walk(False))]


def _is_named_after(file: Path, layer: Layer) -> bool:
    stem, name, layer_id = (re.sub(r"[\W_]", "", text.lower()) for text in (file.stem, layer.name, layer.id))
    # A file name has up to five words of the layer's name, "n" before a leading digit, and a number if it was taken.
    words = re.findall(r"[^\W_]+", re.sub(r"^n(?=\d)|-\d{1,3}$", "", file.stem.lower()))
    return name in stem or layer_id in stem or not name.isascii() or all(word in name for word in words)


def _has_size(layer: Layer, svg: str, scales: tuple[int, ...]) -> bool:
    parts, size = list(layer.walk(hidden=False)), VIEW_BOX.search(svg)
    if not size or any(map(has_effect, parts)):
        return True
    boxes = [layer.box, layer.render_box or layer.box, layer.box if layer.clips else union([at.box for at in parts])]
    stroke = max((max(part.stroke_weights) for part in parts if visible_paints(part.strokes)), default=0)
    slack = 1 + 8 * stroke  # a mitred corner or an arrowhead reaches far past the line
    sides = list(zip(map(float, size.groups()), ([box.width for box in boxes], [box.height for box in boxes])))
    return any(all(min(own) - 1 <= side / scale <= max(own) + slack for side, own in sides) for scale in scales)


def _has_colors(layer: Layer, svg: str) -> bool:
    paints = [paint for part in layer.walk(hidden=False) for paint in visible_paints((*part.fills, *part.strokes))]
    colors = [color for paint in paints for color in [stop.color for stop in paint.stops] or [paint.color]]
    own = [bytes.fromhex(color.hex[1:7]) for color in colors]
    drawn = {_BLACK_AND_WHITE.get(name.lower(), name.lower()) for name in _COLOR.findall(svg)}
    if not own or not drawn or holds_text(layer) or any(paint.type == "IMAGE" for paint in paints):
        return True
    known = {
        name
        for name in drawn
        if any(all(abs(a - b) <= 1 for a, b in zip(bytes.fromhex(name[1:]), color)) for color in set(own))
    }
    return bool(known) and drawn - known <= set(_BLACK_AND_WHITE.values())


def _outline_verdict(layer: Layer, svg: str) -> int:
    """Goes by the vectors that Figma draws as they are: upright, and neither merged nor an outlined stroke."""
    drawn = _PATH.findall(svg)
    outlines = [outline.data for part in _plain_vectors(layer) for outline in part.paths]
    if not outlines or not drawn or any(re.search("[AaSsTtmlhvcq]", data) for data in drawn + outlines):
        return _MAY_FIT
    shapes = [_corners(data) for data in drawn]
    found = [any(_is_near(own, shape) and _is_near(shape, own) for shape in shapes) for own in map(_corners, outlines)]
    if all(found):
        return _FITS
    if any(found) and len(drawn) < len(outlines):  # Figma leaves out what is clipped away
        return _MAY_FIT
    # A radius on single corners is in no export's JSON. It adds curves, and moves the corners.
    return _MAY_FIT if "".join(drawn).count("C") > "".join(outlines).count("C") else _DIFFERS


def _plain_vectors(layer: Layer) -> Iterator[Layer]:
    pending = [layer]
    while pending:
        part = pending.pop()
        if part.type != "BOOLEAN_OPERATION":
            pending += part.visible_children
        is_upright = max(abs(a - b) for a, b in zip(part.absolute[:4], (1, 0, 0, 1))) < 1e-4
        is_drawn = visible_paints(part.fills) or (visible_paints(part.strokes) and part.stroke_align == "CENTER")
        is_plain = part.stroke_cap in ("NONE", "ROUND", "SQUARE") and not any(part.radii)
        if part.type == "VECTOR" and is_upright and is_drawn and is_plain:
            yield part


def _corners(data: str) -> list[float]:
    """Where a path's segments end, from its top left, with each point as one number so that they can be sorted."""
    points = [(0.0, 0.0)]
    for command, text in _COMMAND.findall(data):
        numbers, (x, y) = [float(number) for number in _NUMBER.findall(text)], points[-1]
        if numbers and command in "HV":
            points.append((numbers[-1], y) if command == "H" else (x, numbers[-1]))
        elif len(numbers) > 1:
            points.append((numbers[-2], numbers[-1]))
    left, top = (min(values[1:], default=0) for values in zip(*points))
    return sorted(x - left + 1.618 * (y - top) for x, y in points[1:])


def _is_near(values: list[float], others: list[float]) -> bool:
    return all(
        bisect.bisect(others, value + _TOLERANCE) > bisect.bisect(others, value - _TOLERANCE) for value in values
    )
