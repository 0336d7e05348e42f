"""Reads the text, file or folder that import_tokens is given."""

from __future__ import annotations

import json
import os
import re
import stat
from pathlib import Path
from typing import Any

from figloop.core.context import Arguments
from figloop.core.errors import ToolError
from figloop.design.collector import collector_paused
from figloop.tokens.css_read import imports_of, read_css
from figloop.tokens.dtcg_json import parse
from figloop.tokens.dtcg_resolver import read_resolver
from figloop.tokens.incoming import MAX_BYTES, MAX_DEPTH, TokenFile, bad_file
from figloop.tokens.token_sets import MAX_SETS, read_document, read_sets

_OPENS_AS_JSON = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*\{")
_STYLE_OR_OTHER = re.compile(rb"(?is)<!--.*?(?:-->|\Z)|<style\b[^<>]*>(.*?)(?:</style\s*>|\Z)|.[^<]*")
_JSON_SUFFIXES = (".json", ".json5", ".jsonc")


@collector_paused()
def read_token_file(params: Arguments) -> TokenFile:
    if ("path" in params) == ("text" in params):
        raise ToolError("BAD_ARGUMENT", "import_tokens takes either path or text.", "Give one of the two.")
    path = Path(params["path"]) if "path" in params else None
    if path and os.path.isdir(path):
        file = _read_folder(path)
    else:
        data = _read(path, MAX_BYTES) if path else _within(_encoded(params["text"]), MAX_BYTES)
        if path and path.suffix.lower() in (".html", ".htm"):
            data = _style_elements(data)
        is_json = _OPENS_AS_JSON.match(data[:100_000]) or (path and path.suffix.lower() in _JSON_SUFFIXES)
        is_dtcg = params.get("format", "dtcg" if is_json else "css") == "dtcg"
        file = _read_json(parse(data), path) if is_dtcg else read_css(_with_imports(data, path))
    if not file.tokens and not file.groups:
        raise bad_file("The file holds no tokens.", 'DTCG tokens have a "$value"; CSS ones look like --name: value.')
    return file


def _style_elements(page: bytes) -> bytes:
    """The CSS in a page. The rest leaves only its line breaks, so that errors name the page's lines."""
    return _STYLE_OR_OTHER.sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), page)


def _with_imports(data: bytes, path: Path | None) -> dict[str, bytes]:
    """The stylesheet, after those that it imports. One that is not there may be a package's, and is passed over."""
    sheets: dict[str, bytes] = {}
    seen, room = {os.path.realpath(path)} if path else set(), MAX_BYTES - len(data)

    def add_imports(data: bytes, path: Path, depth: int) -> None:
        nonlocal room
        for name in imports_of(data):
            target = os.path.realpath(path.parent / name)
            if target not in seen and target.endswith(".css") and os.path.isfile(target):
                seen.add(target)
                if depth > MAX_DEPTH or len(seen) > MAX_SETS:
                    raise bad_file(f"The CSS file imports over {MAX_SETS} files, or {MAX_DEPTH} levels of them.")
                imported = _read(Path(target), room)
                room -= len(imported)
                add_imports(imported, Path(target), depth + 1)
                sheets[target] = imported

    if path:
        add_imports(data, path, 0)
    return {**sheets, "the CSS file": data}


def _read_json(document: Any, path: Path | None) -> TokenFile:
    if not isinstance(document, dict) or "resolutionOrder" not in document:
        return read_document(document)
    room = MAX_BYTES

    def load(name: str) -> Any:
        nonlocal room
        target = Path(os.path.realpath(path.parent / name)) if path and name.isprintable() else None
        if not (path and target and target.is_relative_to(os.path.realpath(path.parent))) or "://" in name:
            hint = "Import the resolver by its path, with its token files in its folder or below."
            raise bad_file(f'The resolver needs the file "{name[:200]}".', hint)
        data = _read(target, room)
        room -= len(data)
        return parse(data, name)

    return read_resolver(document, load)


def _encoded(text: object) -> bytes:
    return (text if isinstance(text, str) else json.dumps(text)).encode("utf-8", "replace")


def _within(data: bytes, room: int) -> bytes:
    if len(data) > room:
        raise bad_file(f"The tokens take over {MAX_BYTES // 1_000_000} MB.", "Import them in parts.")
    return data


def _read(path: Path, room: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ToolError(
                "BAD_PATH", f"{path} is not a file.", "Give a .json or .css file, or a folder of .json files."
            )
        with path.open("rb") as file:
            return _within(file.read(room + 1), room)
    except OSError as error:
        raise ToolError("BAD_PATH", f"Cannot read {path}: {error.strerror}.", "Give an absolute path.") from None


def _read_folder(folder: Path) -> TokenFile:
    """Each JSON file is a set, named by its path."""
    paths: list[Path] = []
    for count, (parent, folders, files) in enumerate(os.walk(folder)):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        paths += [
            Path(parent, name) for name in sorted(files) if name[0] != "." and name.lower().endswith(_JSON_SUFFIXES)
        ]
        if max(count, len(paths)) > MAX_SETS:
            raise bad_file(f"{folder} holds over {MAX_SETS} folders or JSON files.", "Give the one with the tokens.")
    if not paths:
        raise bad_file(f"{folder} holds no JSON files.", "Give the path of a .json or .css file.")
    resolvers = [path for path in paths if path.name.lower().endswith("resolver.json")]
    if len(resolvers) == 1:
        return _read_json(parse(_read(resolvers[0], MAX_BYTES), resolvers[0].name), resolvers[0])
    sets, room = {}, MAX_BYTES
    for path in paths:
        data, relative = _read(path, room), path.relative_to(folder).as_posix()
        room -= len(data)
        name = re.sub(r"(?i)(\.tokens)?\.json$", "", relative)
        sets[relative if name in sets else name] = parse(data, relative)
    return read_sets(sets, folder.name)
