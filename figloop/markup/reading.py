"""The text of one read, and its `rev`, from which an edit can print the same read again without remembering it.

A rev is eight hex digits of a hash, and then the options of the read, if they are not the usual ones.
"""

from __future__ import annotations

import dataclasses
import hashlib
import itertools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from figloop.core.results import TEXT_BUDGET
from figloop.design.model import Design, Layer
from figloop.markup.drawings import find_drawings
from figloop.markup.printer import Printer, View, by_level
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.revs import note_drawings, note_seen
from figloop.markup.syntax import unescape

# More layers than this hardly fit the budget, however much they repeat.
MOST_LAYERS = 3000
ROOM = TEXT_BUDGET - 1500  # the notes take the rest
REV = r"[\da-f]{8}(h?)(x?)(r?)(u?)(w?)(c?)(l?)(?:d(\d{1,4}))?(?:o(\d{1,8}))?(?:f((?:[\da-f]{2})+))?"

_FIELDS = sorted({"all", "id", "type", "children", "css", *PROPERTIES})
_TOP_TAG = re.compile(r'^<[\w-]+ (?:def=\S+ )?id="([^"]+)"[^>]*?(?=/?>)', re.MULTILINE)

Renderer = Callable[[View], Callable[[list[Layer]], str]]


class Options(NamedTuple):
    """All that decides the text of a read."""

    view: View = View()
    depth: int | None = None
    offset: int = 0
    css: bool = False
    whole: bool = False  # not cut to the budget

    def for_plugin(self) -> dict[str, Any]:
        """See ReadOptions in read.js."""
        given = {"offset": self.offset, "css": self.css, "limit": 0 if self.whole else MOST_LAYERS}
        depth = {} if self.depth is None else {"depth": self.depth}
        return {name: value for name, value in given.items() if value} | depth

    def spelled(self) -> str:
        view = self.view
        flags = (view.hidden, view.expand, view.raw, not view.repeats, self.whole, self.css, view.full)
        fields = "".join(f"{_FIELDS.index(name):02x}" for name in sorted(view.fields or ()))
        parts = [letter for letter, is_set in zip("hxruwcl", flags) if is_set]
        parts += [f"d{self.depth}" * (self.depth is not None), f"o{self.offset}" * bool(self.offset)]
        return "".join(parts) + (fields and f"f{fields}")


def options_of(rev: str) -> Options:
    """A malformed rev gives the usual options, and then matches no read."""
    found = re.fullmatch(REV, rev)
    if not found:
        return Options()
    hidden, expand, raw, unfolded, whole, css, full = map(bool, found.groups()[:7])
    depth, offset, places = found.groups()[7:]
    fields = frozenset(name for at, name in enumerate(_FIELDS) if at in bytes.fromhex(places)) if places else None
    view = View(fields, hidden=hidden, hidden_paints=hidden, expand=expand, raw=raw, repeats=not unfolded, full=full)
    return Options(view, int(depth) if depth else None, int(offset or 0), css, whole)


class Printout(NamedTuple):
    text: str
    layers: list[Layer]  # those that it shows
    is_cut: bool = False


def print_read(design: Design, options: Options, renderer: Renderer | None = None) -> Printout:
    """Prints as many upper layers as fit, in markup unless `renderer` is given."""
    renderer = renderer or (lambda view: Printer(design, view).text)
    view = options.view
    layers = list(by_level(design, view.hidden, options.depth, find_drawings(design) if view.is_brief else ()))
    if options.whole:
        return Printout(renderer(view)(layers), layers)
    room = max(ROOM - len(design.roots) * len(f" rev=12345678{options.spelled()}"), ROOM // 2)
    longest = max((len(layer.text.characters) for layer in layers if layer.text), default=0)
    if len(layers) <= MOST_LAYERS and longest <= room and len(text := renderer(view)(layers)) <= room:
        return Printout(text, layers)
    render, shown = renderer(view._replace(tight=True)), layers[:MOST_LAYERS]
    while len(text := render(shown)) > room and len(shown) > 1:
        shown = shown[: max(1, int(len(shown) * min(0.95, room / len(text))))]
    if len(text) > room:
        text = renderer(view._replace(tight=True, fields=frozenset({"bounds"})))(shown)
    return Printout(text, shown, is_cut=True)


def revs_of(printout: Printout, design: Design, options: Options) -> dict[str, str]:
    """The rev of each top layer, by its id."""
    text, revs, roots = printout.text, {}, {root.id: root for root in design.roots}
    tops = list(_TOP_TAG.finditer(text))
    is_narrow = printout.is_cut or options.view.fields is not None or " drawing=" in text
    for top, end in zip(tops, [*(top.start() for top in tops[1:]), len(text)]):
        root = roots[unescape(top[1])]
        # Deleting a layer also deletes what the text leaves out of it, so a change to that counts too.
        hidden = (child for layer in root.walk(hidden=False) for child in layer.children if not child.visible)
        rest = dataclasses.replace(design, roots=[root] if is_narrow else list(hidden))
        layers = list(itertools.islice(by_level(rest, hidden=True), MOST_LAYERS))
        whole = text[top.start() : end].strip() + Printer(rest, View(hidden=True, repeats=False)).text(layers)
        revs[top[1]] = hashlib.sha256(whole.encode("utf-8", "replace")).hexdigest()[:8] + options.spelled()
    return revs


def with_revs(printout: Printout, design: Design, options: Options, agent_id: str) -> str:
    """The printed text with its revs, which are recorded as seen by this agent."""
    revs = revs_of(printout, design, options)
    note_seen(revs.values(), agent_id)
    if " drawing=" in printout.text:
        note_drawings(find_drawings(design).keys() & set(printout.layers))
    return _TOP_TAG.sub(lambda top: f"{top[0]} rev={revs[top[1]]}", printout.text)
