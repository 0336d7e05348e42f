"""What to open: a URL, or a document that is served from a made-up origin with the web assets of its folder."""

from __future__ import annotations

import codecs
import ipaddress
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from figloop.core.context import Arguments
from figloop.core.errors import ToolError
from figloop.core.inputs import read_file
from figloop.core.paths import user_path

# A name under localhost is a secure context, which scripts expect. No request to it leaves the browser.
OWN_HOST = "figloop.localhost"
MAX_DOCUMENT_BYTES = 20_000_000
MAX_ASSET_BYTES = 50_000_000

_PAGES = (".html", ".htm", ".xhtml", ".svg")
# A page can send whatever it reads to a public server, so data such as JSON and text is not served.
_TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "text/html"),
    **dict.fromkeys((".js", ".mjs"), "text/javascript"),
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
    **{f".{kind}": f"image/{kind}" for kind in ("png", "gif", "webp", "avif", "bmp", "ico")},
    **{f".{kind}": f"font/{kind}" for kind in ("woff", "woff2", "ttf", "otf")},
    **{f".{kind}": f"video/{kind}" for kind in ("mp4", "webm")},
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
_WHOLE_PAGE = re.compile(rb"<(!doctype|html|body|frameset)[\s>]", re.IGNORECASE)
_BEFORE_FRAGMENT = b"<!doctype html><style data-figloop>@layer{body{margin:0}}</style>"


class Source(NamedTuple):
    url: str
    label: str  # for messages
    document: bytes | None = None
    folder: Path | None = None
    is_fragment: bool = False

    @staticmethod
    def of(arguments: Arguments) -> Source:
        given = [name for name in ("url", "path", "html") if arguments.get(name) is not None]
        if len(given) != 1:
            message = f"The call gives {' and '.join(given) or 'no page'}."
            raise ToolError("BAD_ARGUMENT", message, "Give one of url, path and html.")
        return {"url": _from_url, "path": _from_path, "html": _from_html}[given[0]](arguments[given[0]])

    def serve(self, url: str) -> tuple[bytes, str] | None:
        """The body and the content type for a URL of the made-up origin, if the page may have it."""
        name = unquote(urlsplit(url).path)
        if self.document is not None and name == unquote(urlsplit(self.url).path):
            return self.document, _with_charset("text/html", self.document)
        if self.folder is None or re.search(r"[\0\\:]", name):  # a drive or share must not even be looked up
            return None
        try:
            path = Path(os.path.realpath(self.folder / name.lstrip("/")))
            is_hidden = any(part.startswith(".") for part in path.relative_to(self.folder).parts)
            if is_hidden or path.suffix.lower() not in _TYPES:
                return None
            body = read_file(path, "a web asset", MAX_ASSET_BYTES)
        except (ValueError, OSError, ToolError):
            return None
        return body, _with_charset(_TYPES[path.suffix.lower()], body)


def is_loopback(url: str) -> bool:
    """By the URL's own words, since anyone can point a public name at this machine."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")


def _from_url(url: str) -> Source:
    # Dev servers print this address to say that they listen everywhere.
    url = re.sub(r"^(https?://)?0\.0\.0\.0(?=[:/]|$)", r"\g<1>127.0.0.1", url.strip())
    try:
        if re.match(r"([\w.-]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)", url):
            url = f"http://{url}" if is_loopback(f"//{url}") else f"https://{url}"
        # The browser reads a backslash as a slash, and would then see another host than Python does.
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        is_web = is_web and not re.search(r"[@\\]", parts.netloc)
    except ValueError:
        is_web = False
    if not is_web:
        hint = "Give a URL such as http://localhost:3000, or a file as path."
        raise ToolError("URL_REFUSED", "Only http and https URLs without a user name are opened.", hint)
    return Source(url, url[:200])


def _from_path(given: str | Path) -> Source:
    path = user_path(str(given))
    path = Path(os.path.realpath(path / "index.html" if os.path.isdir(path) else path))
    if path.suffix.lower() not in _PAGES:
        hint = "Give an .html file. For a component or template, run its dev server and give the url."
        raise ToolError("BAD_PATH", f"{path} is not an HTML file.", hint)
    data = read_file(path, "an HTML file", MAX_DOCUMENT_BYTES)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if b"\0" in data[:1000]:
        raise ToolError("BAD_PATH", f"{path} is not text in an encoding that browsers read.", "Save it as UTF-8.")
    return _from_document(data, str(path), path.name)._replace(folder=path.parent)


def _from_html(html: str) -> Source:
    if fenced := re.fullmatch(r"```\w*\r?\n(.*)```", html.strip(), re.DOTALL):
        html = fenced[1]
    if len(html) > MAX_DOCUMENT_BYTES:
        raise ToolError("TOO_LARGE", f"The html is over {MAX_DOCUMENT_BYTES / 1e6:g} MB.", "Import it in parts.")
    return _from_document(html.encode(errors="replace"), "The html", "")


def _from_document(data: bytes, label: str, name: str) -> Source:
    data = data.removeprefix(codecs.BOM_UTF8)
    if not data.strip():
        raise ToolError("BAD_ARGUMENT", f"{label} is empty.", "Give a page, or a fragment such as <p>Hello</p>.")
    is_fragment = not _WHOLE_PAGE.search(data)
    url = f"http://{OWN_HOST}/{quote(name, errors='replace')}"
    return Source(url, label, _BEFORE_FRAGMENT * is_fragment + data, None, is_fragment)


def _with_charset(kind: str, body: bytes) -> str:
    """Text that is not UTF-8 is left to the browser, which goes by what the file declares."""
    try:
        body.decode()
    except UnicodeDecodeError:
        return kind
    return f"{kind}; charset=utf-8"
