"""Turns a picture or an SVG into the step that places it."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.core.results import compact
from figloop.write.images import picture_format, read_source, refuse_broken_svg, svg_text
from figloop.write.svg import prepare_svg

_SOURCES = ("path", "url", "svg")
_FOR_FILLING = ("nodeId", "selector")
_FOR_NEW_LAYERS = ("parentId", "name", "x", "y", "width", "height")


def prepare(_context: Context, arguments: Arguments) -> Step:
    if sum(name in arguments for name in _SOURCES) != 1:
        raise ToolError("BAD_ARGUMENT", "Placing needs exactly one of path, url and svg.", "Give one of them.")
    params = {name: value for name, value in arguments.items() if name not in (*_SOURCES, "file")}
    fills = any(name in params for name in _FOR_FILLING)
    if fills:
        _refuse(params, _FOR_NEW_LAYERS, "is for a new layer, but nodeId fills an existing one")
    data, source, name = _content(arguments)
    if picture_format(data):
        return Step("place_image", params if fills else {"name": name or "Image", **params}, (data,))
    svg = svg_text(data, source)
    _refuse(params, (*_FOR_FILLING, "scaleMode"), "is for images, but SVG becomes vector layers under parentId")
    _refuse(params, ("maxSide",), "is for images; SVG takes width or height")
    drawing = prepare_svg(svg)
    refuse_broken_svg(drawing.source)
    extras = {"plan": compact({"tints": drawing.tints})} if drawing.tints else {}
    notes = [drawing.warning] if drawing.warning else []
    return Step("place_image", {"name": name or "SVG", **params, "svg": drawing.source, "notes": notes, **extras})


def _content(arguments: Arguments) -> tuple[bytes, str, str]:
    """The bytes, what to call them in an error, and a name for the layer."""
    if "svg" in arguments:
        return arguments["svg"].encode("utf-8", "replace"), "The svg text", ""
    if "path" in arguments:
        return read_source(str(arguments["path"])), str(arguments["path"]), arguments["path"].stem
    url = arguments["url"].strip()
    if not re.match("https?://|data:", url, re.IGNORECASE):
        raise ToolError("URL_REFUSED", "url must start with http:// or https://.", "For a file, use path.")
    data = read_source(url)
    return data, url, "" if url[:5].lower() == "data:" else PurePosixPath(unquote(urlsplit(url).path)).stem


def _refuse(params: Arguments, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if name in params:
            raise ToolError("BAD_ARGUMENT", f"{name} {reason}.", f"Leave out {name}.")
