"""Carries what a read does not print, such as hidden paints and prototype links, through edits and into copies."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from figloop.design.model import Design, Layer
from figloop.markup.effects import parse_effects, show_effects
from figloop.markup.paints import parse_paints, show_paints
from figloop.markup.parser import Element
from figloop.markup.properties.table import ON_REQUEST, PROPERTIES
from figloop.markup.values import Names, Values
from figloop.write.edit.changes import same
from figloop.write.edit.positions import has_fixed_children

_ROLES = {"fills": "fill", "strokes": "stroke", "effects": "effect"}


class Unprinted:
    def __init__(self, is_raw: bool) -> None:
        self._is_raw = is_raw
        self._names: dict[str, Names] = {}

    def learn(self, design: Design) -> None:
        self._names.update(dict.fromkeys(design.by_id, Names(design, self._is_raw, hidden_paints=True)))

    def as_known(self, live: Element, layer: Layer, given: Element, seen: Element | None) -> Element:
        """`live` with the hidden paints and effects that the agent knows of."""
        known = {
            field: [item for item in stack if not _is_unknown(item, field, given, seen)]
            for field, stack in self._stacks(layer)
        }
        return dataclasses.replace(live, values={**live.values, **known}) if known else live

    def with_hidden(self, values: Values, layer: Layer, given: Element, seen: Element | None) -> Values:
        """Puts hidden paints and effects that the agent has not seen back into `values`, unless it sets a style."""
        for field, stack in self._stacks(layer):
            if field in values and not values.get(_ROLES[field] + "Style"):
                values = {**values, field: list(values[field])}
                for at, item in enumerate(stack):
                    if _is_unknown(item, field, given, seen):
                        values[field].insert(at, item)
        return values

    def complete(self, copy: Element, original: Layer, seen: Element | None) -> None:
        """Gives an element that was pasted twice what its layer has and the read did not say."""
        is_inner = original.parent is not None and has_fixed_children(original.parent)
        for row in (PROPERTIES[name] for name in sorted(ON_REQUEST)):
            field = row.fields[0]
            if field in copy.values or (seen and field in seen.values) or original.type not in row.types:
                continue
            is_inherited = is_inner or (original.type == "INSTANCE" and field == "reactions")
            text = row.show and row.show(original, self._names[original.id])
            if text and text != row.default and (field in original.overridden or not is_inherited):
                copy.values.update(row.parse(text))
        copy.values = self.with_hidden(copy.values, original, copy, seen)

    def _stacks(self, layer: Layer) -> Iterator[tuple[str, list[Values]]]:
        """The layer's lists of paints and effects that have a hidden item and no style, with all their items."""
        names = self._names[layer.id]
        fills = layer.text.font.fills if layer.text and layer.type == "TEXT" else layer.fills
        for field, paints in (("fills", fills), ("strokes", layer.strokes)):
            if not all(paint.visible for paint in paints) and not layer.styles.get(_ROLES[field]):
                yield field, parse_paints(show_paints(paints, names))
        if not all(effect.visible for effect in layer.effects) and not layer.styles.get("effect"):
            yield "effects", parse_effects(show_effects(layer.effects, names))


def _is_unknown(item: Values, field: str, given: Element, seen: Element | None) -> bool:
    if item.get("visible", True):
        return False
    lists = (given.values.get(field), seen and seen.values.get(field))
    return not any(same(item, other) for known in lists if isinstance(known, list) for other in known)
