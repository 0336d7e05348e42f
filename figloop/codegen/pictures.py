"""Which layers are icons and images, where their pictures come from, and the files that they become."""

from __future__ import annotations

import functools
import hashlib
import struct
from collections.abc import Iterator
from pathlib import Path

from figloop.codegen.drawing import IconSvg, draw
from figloop.codegen.placeholders import image_placeholder
from figloop.codegen.tree import Notes
from figloop.codegen.values import kebab
from figloop.core import outputs
from figloop.core.context import Context
from figloop.core.errors import ToolError
from figloop.core.paths import file_stem
from figloop.core.pictures import EXPORT_TIMEOUT, MAX_LAYERS, pixel_size, render
from figloop.css.names import UniqueNames
from figloop.design.layout import flow_of
from figloop.design.model import Design, Layer, Paint
from figloop.design.queries import BOXES, LARGEST_DRAWING, image_paints, is_arc, is_divider, is_painted, visible_paints
from figloop.design.shared_pictures import foreign_pictures

_SUFFIXES = {b"\x89P": ".png", b"\xff\xd8": ".jpg", b"GI": ".gif", b"RI": ".webp"}
_REMEDY = "A snapshot needs figma_export's pictures: true."
_OWN_PICTURES = "Export it again with pictures: true, or give it a folder with its own pictures."
_NOT_DRAWN, _SHAPES, _VECTORS = range(3)


class PictureFiles:
    """Without a context, only what lies beside a snapshot is used.

    `design` is as the source has it. The layers that are asked about may be copies whose layout was inferred.
    """

    def __init__(self, design: Design, context: Context | None, notes: Notes) -> None:
        self.files: dict[str, bytes] = {}
        self._design = design
        self._context = context
        self._notes = notes
        self._kinds: dict[Layer, int] = {}
        self._file_names: dict[bytes, str] = {}
        self._stems = UniqueNames()
        self._originals: dict[str, bytes] = {}
        self._foreign = foreign_pictures(design)
        for layer, cause in self._foreign.items():
            notes.add(f"Pictures beside the snapshot are left out: they {cause}. {_OWN_PICTURES}", design.by_id[layer])
        own = {layer: file for layer, file in design.vectors.items() if layer not in self._foreign}
        self.exports = (
            self._export(context)
            if context
            else {layer: file.read_text("utf-8", "replace") for layer, file in own.items()}
        )

    def is_icon(self, layer: Layer) -> bool:
        """Whether the layer holds vectors, and nothing that should stay text, an image or layout."""
        given = self._design.by_id.get(layer.id)
        return given is not None and self._kind(given) == _VECTORS

    def _kind(self, layer: Layer) -> int:
        if layer not in self._kinds:
            self._kinds[layer] = self._classify(layer)
        return self._kinds[layer]

    def _classify(self, layer: Layer) -> int:
        if layer.type in ("TEXT", "SLICE"):
            return _NOT_DRAWN
        if is_divider(layer):
            return _SHAPES
        if layer.type not in BOXES or is_arc(layer):
            return _VECTORS
        if image_paints(layer) or any(effect.type == "BACKGROUND_BLUR" for effect in layer.effects):
            return _NOT_DRAWN
        children = layer.visible_children
        if not children:
            return _SHAPES
        if layer.type != "GROUP":
            is_layout = layer.layout and (len(flow_of(layer)) > 1 or any(layer.layout.padding))
            is_large = max(layer.width, layer.height) > LARGEST_DRAWING or "FILL" in (layer.sizing_x, layer.sizing_y)
            if is_layout or is_large or layer.type not in ("FRAME", "INSTANCE", "COMPONENT"):
                return _NOT_DRAWN
            if _is_plate_of_token_icon(layer) and layer.id not in self._design.vectors:
                return _NOT_DRAWN
        if sum(child.type in ("INSTANCE", "COMPONENT") for child in children) > 1:
            return _NOT_DRAWN
        kinds = [self._kind(child) for child in children]
        return max(kinds) if all(kinds) else _NOT_DRAWN

    def _outermost(self) -> Iterator[Layer]:
        """The visible layers that are not part of an icon."""
        pending = self._design.roots[::-1]
        while pending:
            layer = pending.pop()
            yield layer
            if not self.is_icon(layer):
                pending.extend(reversed(layer.visible_children))

    def _export(self, context: Context) -> dict[str, str]:
        icons = [layer.id for layer in self._outermost() if self.is_icon(layer)]
        exports = {}
        for start in range(0, len(icons), MAX_LAYERS):
            pictures = render(context, icons[start : start + MAX_LAYERS], "svg")
            exports.update({picture.id: picture.data.decode() for picture in pictures if not picture.error})
        return exports

    def drawing(self, layer: Layer) -> IconSvg | None:
        drawing = draw(layer, self.exports)
        if drawing and not drawing.is_whole:
            self._notes.add(f"Placeholders stand for vectors that could not be exported. {_REMEDY}", layer)
        return drawing

    def add(self, name: str, suffix: str, data: bytes) -> str:
        """The name of the one file with these bytes."""
        if data not in self._file_names:
            self._file_names[data] = self._stems.claim(file_stem(kebab(name))) + suffix
            self.files[self._file_names[data]] = data
        return self._file_names[data]

    @functools.cached_property
    def _image_holders(self) -> dict[str, Layer]:
        return {paint.image: layer for layer in self._design.walk(hidden=False) for paint in image_paints(layer)}

    def _holder(self, layer: Layer) -> Layer:
        """The layer that has this one's images in the source: a frame may have taken them from a rectangle."""
        given, paints = self._design.by_id.get(layer.id), image_paints(layer)
        if not paints or (given and image_paints(given)):
            return given or layer
        inside = (inner for inner in (given.walk(hidden=False) if given else ()) if inner.fills == layer.fills)
        return next(inside, None) or self._image_holders.get(paints[0].image, layer)

    def original(self, layer: Layer, paint: Paint) -> bytes:
        """The bytes of an image fill; empty if they cannot be had."""
        if paint.image not in self._originals:
            file = self._design.image_fills.get(paint.image)
            self._originals[paint.image] = file.read_bytes() if file else self._fetch(self._holder(layer), paint)
        return self._originals[paint.image]

    def _fetch(self, layer: Layer, paint: Paint) -> bytes:
        images = [fill.image for fill in layer.fills if fill.type == "IMAGE"]
        if not self._context or paint.image not in images:
            return b""
        params = {"nodeId": layer.id, "index": images.index(paint.image)}
        try:
            return self._context.run("get_image", params, blobs=1, timeout=EXPORT_TIMEOUT).blobs[0]
        except ToolError as error:
            if error.code not in ("NOT_FOUND", "FIGMA_ERROR"):
                raise
            return b""

    def is_rendered(self, layer: Layer) -> bool:
        """Whether the snapshot has only a picture of the whole layer, and not the original image."""
        holder = self._holder(layer).id
        has_picture = holder in self._design.images and holder not in self._foreign
        return has_picture and not all(self.original(layer, each) for each in image_paints(layer))

    def image(self, layer: Layer, paint: Paint) -> str:
        """The name of an image fill's file, or of its placeholder."""
        if self.is_rendered(layer):
            holder = self._holder(layer)
            data = self._design.images[holder.id].read_bytes()
            if holder.visible_children:
                self._notes.add("The snapshot's picture of a layer shows its children too; replace it.", layer)
        else:
            data = self.original(layer, paint)
        if not data:
            self._notes.add(f"Placeholders stand for images that could not be exported. {_REMEDY}", layer)
            return self.add(f"{layer.name[:40]} placeholder", ".svg", image_placeholder(layer, paint.image))
        return self.add(layer.name, _suffix(data), data)

    def width_of(self, file: str) -> int:
        try:
            return pixel_size(self.files[file])[0]
        except (IndexError, struct.error):
            raise ToolError("BAD_IMAGE", f"The image {file} is damaged.", "Export it again.") from None


def _is_plate_of_token_icon(frame: Layer) -> bool:
    """As one picture of two colours, such a frame and its icon could not follow their tokens."""
    icon, *others = frame.visible_children
    paints = (paint for part in icon.walk(hidden=False) for paint in visible_paints((*part.fills, *part.strokes)))
    return not others and is_painted(frame) and any(paint.variable for paint in paints)


def _suffix(data: bytes) -> str:
    return _SUFFIXES.get(data[:2], ".png")


def save_beside(context: Context, design: Design, folder: Path, overwrite: bool) -> dict[str, dict[str, str]]:
    """Writes `vectors/` and `images/` for a JSON export in `folder`, and gives that export's `pictures` member.

    A file's name holds the hash of its content, so exports that share the folder never claim the same name.
    """
    pictures = PictureFiles(design, context, Notes())
    listing: dict[str, dict[str, str]] = {"vectors": {}, "images": {}}
    files: dict[str, bytes] = {}
    names: dict[bytes, str] = {}
    for layer_id, svg in pictures.exports.items():
        data, stem = svg.encode(), file_stem(kebab(design.by_id[layer_id].name))
        names[data] = names.get(data) or f"{stem}-{hashlib.sha256(data).hexdigest()[:12]}.svg"
        listing["vectors"][layer_id] = names[data]
        files[f"vectors/{names[data]}"] = data
    for layer in design.walk(hidden=False):
        for paint in image_paints(layer):
            if data := pictures.original(layer, paint):
                name = listing["images"][paint.image] = file_stem(paint.image) + _suffix(data)
                files[f"images/{name}"] = data
    changed = {name: data for name, data in files.items() if not _holds(folder / name, data)}
    for name in changed:
        outputs.refuse_existing(folder / name, overwrite)
    for name, data in changed.items():
        outputs.save(folder / name, data, overwrite)
    return listing


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data
