"""Fetches a page's pictures from the browser, in formats that Figma takes."""

from __future__ import annotations

import base64
import hashlib
import re
import struct
import time
from typing import Any, NamedTuple

from figloop.core.errors import ToolError
from figloop.core.pictures import pixel_size
from figloop.design.geometry import Box
from figloop.design.model import Layer, Paint
from figloop.web.capture.dom import Node
from figloop.web.capture.result import Capture
from figloop.web.capture.style import color
from figloop.web.page import Page

MAX_SIDE = 4096  # Figma's limit
MAX_SCREENSHOTS = 150  # each takes a frame or two
SCREENSHOT_SECONDS = 20  # for all of them, so that a slow machine stays within the page's time
MAX_SVG_SHAPES = 1000  # each becomes a layer
_GLYPH_SCALE = 4
_UNITS = {"em": 16, "rem": 16, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}  # in px
_SVG_TAG = re.compile(rb"<svg\b[^>]*>")
SVG_SHAPE = re.compile(r"<(?:path|rect|circle|ellipse|line|poly)")
# What Figma's import of SVG drops or draws otherwise.
_SVG_BEYOND_FIGMA = re.compile(r"<(?:image|pattern|foreignObject|marker|text|filter)\b| filter=| clip-path=.(?!url)")


class Image(NamedTuple):
    width: float
    height: float
    key: str = ""  # in Capture.images
    svg: str = ""  # in place of a key
    auto_size: str = "auto"  # what that background-size comes to: an SVG without a size takes the room that it gets


def is_plain_svg(svg: str) -> bool:
    """Whether the SVG can stay vectors."""
    return bool(svg) and not _SVG_BEYOND_FIGMA.search(svg) and len(SVG_SHAPE.findall(svg)) <= MAX_SVG_SHAPES


def svg_file(width: float, height: float, shapes: str) -> str:
    size = f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{shapes}</svg>'


class Pictures:
    def __init__(self, page: Page, capture: Capture) -> None:
        self._page = page
        self._capture = capture
        self._images: dict[str, Image | None] = {}
        self._rasters: dict[tuple[str, int, int], Image | None] = {}
        self._glyphs: dict[tuple[Any, ...], list[Layer]] = {}
        self._vectors: dict[str, str] = {}
        self._screenshots: dict[tuple[float, ...], Paint] = {}
        self._end = time.monotonic() + SCREENSHOT_SECONDS

    def image(self, url: str) -> Image | None:
        """None if the image did not load."""
        if url not in self._images:
            self._images[url] = self._read(self._page.resource(url) or b"") if url else None
        return self._images[url]

    def raster(self, image: Image, width: float, height: float) -> Image | None:
        """A bitmap as it is; an SVG drawn at twice this size."""
        if not image.svg:
            return image
        key = image.svg, round(width * 2), round(height * 2)
        if key not in self._rasters:
            self._rasters[key] = self._converted(image.svg.encode(), "image/svg+xml", key[1:])
        return self._rasters[key]

    def vectors(self, image: Image) -> str:
        """An SVG file without its styles and scripts; empty if it cannot stay vectors."""
        if image.svg not in self._vectors:
            is_plain = is_plain_svg(image.svg)
            self._vectors[image.svg] = self._page.run("plainSvg", image.svg, image[:2]) if is_plain else ""
        return self._vectors[image.svg]

    def canvas(self, node: Node) -> Image | None:
        key = f"canvas {node.backend_id}"
        if key not in self._images:
            self._images[key] = self._read(_decoded(self._page.run_on(node.backend_id, "readCanvas")))
        return self._images[key]

    def screenshot(self, node: Node, box: Box, with_content: bool = True) -> Paint | None:
        """The element as the browser draws it in this box of the page, with nothing before or behind it."""
        is_only_style = not (node.children or node.is_replaced or node.tag in ("input", "progress", "meter"))
        key = (id(node.style), *box[2:]) if is_only_style and not node.skew else (node.backend_id, *box)
        if key in self._screenshots:
            return self._screenshots[key]
        if len(self._screenshots) >= MAX_SCREENSHOTS or time.monotonic() > self._end or min(box.width, box.height) < 1:
            return None
        pseudo = node.tag if node.tag[0] == ":" else None
        try:
            self._page.run_on(node.element.backend_id, "isolate", pseudo, with_content)
        except ToolError:  # the page has removed the element
            return None
        data = self._page.screenshot(box, scale=min(2, (MAX_SIDE - 1) / max(box[2:])), transparent=True)
        self._page.run("release")
        self._screenshots[key] = Paint("IMAGE", image=self._keep(data))
        return self._screenshots[key]

    def want_glyph(self, layer: Layer, node: Node) -> None:
        """`draw_glyphs` will make the layer this text node's outline, or else fill it with its picture."""
        style = node.style
        font = " ".join(style[name] for name in ("font-style", "font-weight", "font-size", "font-family"))
        key = node.text.strip(), font, style["-webkit-text-fill-color"], layer.box.width, layer.box.height
        self._glyphs.setdefault(key, []).append(layer)

    def draw_glyphs(self) -> None:
        glyphs = [dict(zip(("text", "font", "color", "width", "height"), key)) for key in self._glyphs]
        drawings = self._page.run("drawGlyphs", glyphs, _GLYPH_SCALE) if glyphs else []
        for glyph, drawn, layers in zip(glyphs, drawings, self._glyphs.values()):
            shade = color(glyph["color"])
            look = f'fill="{shade.hex[:7]}"' + f' fill-opacity="{shade.a:.2g}"' * (shade.a < 1)
            for layer in layers:
                if "path" in drawn:
                    shape = f'<path d="{drawn["path"]}" {look} fill-rule="evenodd"/>'
                    layer.type, self._capture.svgs[layer.id] = "VECTOR", svg_file(*layer.box[2:], shape)
                else:
                    layer.fills = (Paint("IMAGE", image=self._keep(_decoded(drawn["url"])), scale_mode="FIT"),)

    def _keep(self, data: bytes) -> str:
        key = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        self._capture.images[key] = data
        return key

    def _read(self, data: bytes) -> Image | None:
        size = _bitmap_size(data)
        if size and max(size) <= MAX_SIDE:
            return Image(*size, self._keep(data))
        tag = None if size else _SVG_TAG.search(data, 0, 4096)
        if tag:
            return _svg_image(tag[0].decode("utf-8", "replace"), data[tag.start() :].decode("utf-8", "replace"))
        return self._converted(data, "image/png", None) if data else None  # browsers go by the bytes, not the type

    def _converted(self, data: bytes, kind: str, size: tuple[int, int] | None) -> Image | None:
        url = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        found = self._page.run("convertImage", url, MAX_SIDE, size)
        return found and Image(found["width"], found["height"], self._keep(_decoded(found["url"])))


def _decoded(data_url: str) -> bytes:
    return base64.b64decode(data_url.partition(",")[2])


def _bitmap_size(data: bytes) -> tuple[int, int] | None:
    """Of a PNG, JPEG or GIF."""
    if not data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8")):
        return None
    try:
        width, height = pixel_size(data)
    except (struct.error, IndexError):
        return None
    return (width, height) if width and height else None


def _svg_image(tag: str, svg: str) -> Image:
    """A side that the <svg> tag does not give follows from the other by the viewBox."""
    sides = (re.search(rf"""\s{side}=["'](\d*\.?\d+)([a-z]*)["']""", tag) for side in ("width", "height"))
    width, height = (float(side[1]) * _UNITS.get(side[2], 1) if side else 0 for side in sides)
    view = re.search(r"""viewBox=["']\s*\S+?[\s,]+\S+?[\s,]+(\d*\.?\d+)[\s,]+(\d*\.?\d+)""", tag)
    across, down = (float(view[1]) or 1, float(view[2]) or 1) if view else (300, 150)
    scale = (width / across or height / down or 1) if view else 1
    auto_size = "auto" if width or height else "contain" if view else "100% 100%"
    return Image(width or across * scale, height or down * scale, svg=svg, auto_size=auto_size)
