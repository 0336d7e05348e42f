"""Reads images and SVG from a path, a URL or a data: URI."""

from __future__ import annotations

import base64
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes

from figloop.core.errors import ToolError
from figloop.core.inputs import read_file, utf8_text
from figloop.core.paths import user_path
from figloop.markup.syntax import refuse_large_svg

MAX_BYTES = 50_000_000

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF.{4}WEBP",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "AVIF": rb".{4}ftyp(.{4}){0,8}avi[fs]",
}
_FORMATS_HINT = f"Use {', '.join(_SIGNATURES)} or SVG."


def picture_format(data: bytes) -> str | None:
    """Goes by the content, since names and headers are often wrong."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)


def load_picture(source: str, folder: Path | None) -> bytes:
    data = read_source(source, folder)
    if picture_format(data) is None:
        raise ToolError("BAD_IMAGE", f"{source[:200]} is not a {', '.join(_SIGNATURES)} image.", "Convert it to PNG.")
    return data


def refuse_broken_svg(svg: str) -> None:
    """Figma would find out only in the middle of a write, and not say why."""
    from xml.parsers import expat

    try:  # without its entities, which could expand without end
        expat.ParserCreate().Parse(re.sub(r"&#?[\w.-]+;", "", svg).encode("utf-8", "replace").decode(), True)
    except expat.ExpatError as error:
        message = f"The SVG is not well-formed XML: {expat.ErrorString(error.code)}, on its line {error.lineno}."
        raise ToolError("BAD_IMAGE", message, "Close each tag, and write & as &amp; and < as &lt;.") from None


def svg_text(data: bytes, source: str) -> str:
    if not data.strip():
        raise ToolError("BAD_IMAGE", f"{source[:200]} is empty.", _FORMATS_HINT)
    if not re.search(rb"<\0?s\0?v\0?g", data) or re.match(rb"\W*(!doctype )?html", data[:200], re.IGNORECASE):
        raise ToolError("BAD_IMAGE", f"{source[:200]} is not an image that figloop can place.", _FORMATS_HINT)
    refuse_large_svg(data)
    return utf8_text(data, source[:200], "BAD_IMAGE").strip()


def read_source(source: str, folder: Path | None = None) -> bytes:
    """A relative path starts at `folder`, or else at the working directory."""
    if source[:5].lower() == "data:":
        return _inline(source)
    if re.match(r"\s*[A-Za-z][\w+.-]+://", source):
        from figloop.core.download import download

        return download(source, MAX_BYTES)
    return read_file(user_path(source, folder), "an image", MAX_BYTES)


def _inline(uri: str) -> bytes:
    header, _, payload = uri.partition(",")
    data = unquote_to_bytes(payload)
    try:
        return base64.b64decode(data) if header.lower().endswith(";base64") else data
    except ValueError:
        raise ToolError("BAD_IMAGE", "The data: URI is not valid base64.", "Pass the path of a file.") from None
