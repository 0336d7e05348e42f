"""A short hash of some properties of some layers, by which a later edit can tell that they are still as they were."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Collection, Iterable

from figloop.design.model import Design, Layer
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.properties.text import FONT
from figloop.markup.values import Names

# Setting one of these properties detaches that style.
_STYLE_OF = {"color": "fill-style", "fill": "fill-style", "stroke": "stroke-style"}
_STYLE_OF.update({row.name: "style" for row in FONT})


class _Ids(Names):
    """Spells variables and styles by id, which does not depend on what else a read took in."""

    def bound(self, variable: str | None, value: str) -> str:
        return f"{variable}({value})"

    def style(self, key: str | None) -> str | None:
        return key


_IDS = _Ids(Design([]), hidden_paints=True)


def hash_seen(layers: Iterable[Layer], properties: Collection[str]) -> str:
    names = sorted(PROPERTIES.keys() & {*properties, *(_STYLE_OF.get(name, name) for name in properties)})
    values = {layer.id: [_printed(layer, name) for name in names] for layer in layers}
    return hashlib.sha256(repr(sorted(values.items())).encode()).hexdigest()[:8]


def _printed(layer: Layer, name: str) -> list[str | None]:
    """The layer's value, and those of its styled ranges."""
    row = PROPERTIES[name]
    values = [row.show(layer, _IDS)] if row.show else []
    for run in layer.text.runs if layer.text else ():
        values += [row.show_font(run.font, _IDS)] if row.show_font else []
    return [value for value, _ in itertools.groupby(values)]
