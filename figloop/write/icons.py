"""Iconify's icons as SVG: from a package in the project, else from the cache or Iconify's API."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from figloop.core.errors import ToolError, nearest
from figloop.core.inputs import read_file
from figloop.core.outputs import replace_file
from figloop.core.paths import home_folder
from figloop.css.numbers import show_numbers
from figloop.design.queries import LARGEST_ICON

API = "https://api.iconify.design"

_NAME = re.compile(r"([a-z\d]+(?:-[a-z\d]+)*):([a-z\d]+(?:-+[a-z\d]+)*)", re.ASCII)
_LONGEST_NAME = 120
_NAMES_IN_A_REQUEST = 200  # servers refuse a much longer URL
_LARGEST_ANSWER = 20_000_000
_LARGEST_PACKAGE = 200_000_000
_MOST_ALIASES = 32  # in a chain, which may be a cycle
_BOX = {"left": 0, "top": 0, "width": 16, "height": 16}  # where neither an icon nor its set says
# A grid such as 512 or 1792 is no size that anyone wants.
_USUAL_SIZE = 24
_EXAMPLE = 'Write set:name, as in <icon name="lucide:settings"/>. For a component, <instance of="Name">.'

IconSet = dict[str, Any]  # the format IconifyJSON


def find_icons(names: Iterable[str], folder: Path | None = None) -> dict[str, str | ToolError]:
    """The SVG of each name, or why there is none. Packages are sought from `folder` and the working directory."""
    found: dict[str, str | ToolError] = {}
    by_set: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        parts = _NAME.fullmatch(name) if len(name) <= _LONGEST_NAME else None
        if parts:
            by_set.setdefault(parts[1], []).append(parts[2])
        else:
            found[name] = _malformed(name[:_LONGEST_NAME])
    for prefix, wanted in by_set.items():
        try:
            icons: dict[str, str | ToolError] = dict(_of_set(prefix, wanted, folder))
        except ToolError as error:
            icons = dict.fromkeys(wanted, error)
        found.update({f"{prefix}:{name}": icon for name, icon in icons.items()})
    return found


def _malformed(name: str) -> ToolError:
    plain = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[ _]", "-", name.strip()).lower().replace("/", ":")
    hint = f'Did you mean "{plain}"?' if _NAME.fullmatch(plain) and plain != name else _EXAMPLE
    return ToolError("BAD_MARKUP", f'"{name}" is not the name of an icon.', hint)


def _of_set(prefix: str, names: list[str], folder: Path | None) -> Iterator[tuple[str, str | ToolError]]:
    package = _package(prefix, folder)
    if package:
        icon_set = _parsed(read_file(package, "an icon set", _LARGEST_PACKAGE), str(package))
        icons = {name: _svg(icon_set, name, str(package)) for name in names}
        known = [*icon_set.get("icons", ()), *icon_set.get("aliases", ())]
    else:
        icons = _fetched(prefix, names)
        known = [] if all(icons.values()) else _names_in_api(prefix)
    for name, svg in icons.items():
        yield name, svg or _unknown(prefix, name, known, package)


def _package(prefix: str, folder: Path | None) -> Path | None:
    """The icon set's file in the nearest node_modules that has it, which is how Node finds a package."""
    for start in filter(None, (folder, Path(os.path.abspath("")))):
        for place in (start, *start.parents):
            for inside in (f"@iconify-json/{prefix}/icons.json", f"@iconify/json/json/{prefix}.json"):
                if os.path.isfile(place / "node_modules" / inside):
                    return place / "node_modules" / inside
    return None


def _fetched(prefix: str, names: list[str]) -> dict[str, str | None]:
    paths = {name: home_folder() / "icons" / f"{prefix}.{name}.svg" for name in names}
    icons = {name: _cached(path) for name, path in paths.items()}
    missing = sorted(name for name in names if not icons[name])
    for start in range(0, len(missing), _NAMES_IN_A_REQUEST):
        asked = missing[start : start + _NAMES_IN_A_REQUEST]
        icon_set = _ask(f"{prefix}.json?icons={','.join(asked)}", prefix)
        if icon_set is None:
            near = nearest(prefix, _listing("collections", prefix), 3)
            hint = f"Did you mean {_quoted(near)}?" if near else "Sets include lucide, mdi, tabler and ph."
            raise ToolError("NOT_FOUND", f'Iconify has no icon set "{prefix}".', hint)
        for name in asked:
            icons[name] = svg = _svg(icon_set, name, "Iconify's answer")
            if svg:
                with contextlib.suppress(OSError, ToolError):  # a build does not need the cache
                    paths[name].parent.mkdir(parents=True, exist_ok=True)
                    replace_file(paths[name], svg.encode("utf-8", "replace"))
    return icons


def _cached(path: Path) -> str | None:
    try:
        svg = path.read_text("utf-8")
    except (OSError, ValueError):
        return None
    return svg if svg.endswith("</svg>") else None


def _ask(query: str, prefix: str) -> IconSet | None:
    """None for a set that the API does not have."""
    from figloop.core.download import download

    url = f"{(os.environ.get('FIGLOOP_ICON_API') or API).rstrip('/')}/{query}"
    try:
        answer = download(url, _LARGEST_ANSWER)
    except ToolError as error:
        if error.details.get("status") == 404:
            return None
        hint = f"Install the package @iconify-json/{prefix} in the project, or use an inline <svg>."
        raise ToolError(error.code, f'The icons of "{prefix}" could not be fetched. {error.message}', hint) from None
    return None if answer.strip() == b"404" else _parsed(answer, "Iconify's answer")


def _listing(query: str, prefix: str) -> IconSet:
    """A list of names from the API, for suggestions. Failing to get it must not hide the agent's mistake."""
    with contextlib.suppress(ToolError):
        return _ask(query, prefix) or {}
    return {}


def _names_in_api(prefix: str) -> list[str]:
    listing = _listing(f"collection?prefix={prefix}", prefix)
    with contextlib.suppress(AttributeError, TypeError):
        lists = [listing.get("uncategorized", ()), *listing.get("categories", {}).values(), listing.get("aliases", ())]
        return [str(name) for names in lists for name in names]
    return []


def _parsed(data: bytes, source: str) -> IconSet:
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(data)
        if isinstance(value, dict) and all(isinstance(value.get(key, {}), dict) for key in ("icons", "aliases")):
            return value
    raise _damaged(source)


def _damaged(source: str) -> ToolError:
    hint = "Install its package again, or use an inline <svg>."
    return ToolError("BAD_IMAGE", f"{source} is not an icon set in Iconify's format.", hint)


def _unknown(prefix: str, name: str, known: list[str], package: Path | None) -> ToolError:
    words = set(name.split("-"))
    with_the_words = sorted((other for other in known if words <= set(other.split("-"))), key=len)
    near = [f"{prefix}:{other}" for other in dict.fromkeys([*with_the_words[:3], *nearest(name, known, 3)])]
    hint = f"Did you mean {_quoted(near)}?" if near else "Try another word, or another set."
    where = f" in {package}" if package else ""
    return ToolError("NOT_FOUND", f'There is no icon "{prefix}:{name}"{where}.', hint)


def _quoted(names: list[str]) -> str:
    return " or ".join(f'"{name[:_LONGEST_NAME]}"' for name in names)


def _svg(icon_set: IconSet, name: str, source: str) -> str | None:
    try:
        chain = _with_parents(icon_set, name)
        return _drawn(icon_set, chain) if chain else None
    except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError):
        raise _damaged(source) from None


def _with_parents(icon_set: IconSet, name: str) -> list[IconSet]:
    """An alias, each alias that it leads through, and the icon at their end."""
    chain: list[IconSet] = []
    icons, aliases = icon_set.get("icons", {}), icon_set.get("aliases", {})
    while name not in icons and name in aliases and len(chain) < _MOST_ALIASES:
        chain.append(aliases[name])
        name = aliases[name]["parent"]
    return [*chain, icons[name]] if name in icons else []


def _drawn(icon_set: IconSet, chain: list[IconSet]) -> str:
    """The nearest size counts, while flips and quarter turns add up. The flips come first."""
    left, top, width, height = (
        float(next(each[side] for each in (*chain, icon_set, _BOX) if side in each)) for side in _BOX
    )
    across, down = ((-1) ** sum(bool(each.get(flip)) for each in chain) for flip in ("hFlip", "vFlip"))
    turns = sum(each.get("rotate", 0) for each in chain) % 4
    body = "" + chain[-1]["body"]  # raises TypeError unless it is text
    if turns or across < 0 or down < 0:
        centre = show_numbers((-left - width / 2, -top - height / 2), 4)
        left, top, width, height = (0, 0, height, width) if turns % 2 else (0, 0, width, height)
        back = show_numbers((width / 2, height / 2), 4)
        steps = f"translate({back}) rotate({90 * turns}) scale({across} {down}) translate({centre})"
        body = f'<g transform="{steps}">{body}</g>'
    scale = _USUAL_SIZE / height if height > LARGEST_ICON else 1
    box = show_numbers((left, top, width, height), 4)
    return f'<svg width="{width * scale:g}" height="{height * scale:g}" viewBox="{box}">{body}</svg>'
