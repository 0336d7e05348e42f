"""What a layer really draws, and whether anyone would see it pass the edge of an invisible box."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

from figloop.check.boxes import TOLERANCE
from figloop.design.geometry import Box, contains, intersection, overlap_size, transformed, union
from figloop.design.layout import AXES
from figloop.design.model import CANVAS_TYPES, FRAME_TYPES, Layer
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import is_painted, is_shown
from figloop.design.text_metrics import measure_text


def has_edges(layer: Layer) -> bool:
    """Whether a frame can be seen, by its paint or by what it cuts off."""
    return layer.type in FRAME_TYPES and (layer.clips or is_painted(layer))


def box_within(frame: Layer, box: Box) -> Box:
    """A box on the page, in the frame's coordinates."""
    return transformed(box, frame.absolute.inverse())


class Spills:
    """Measures each layer of one design at most once."""

    def __init__(self) -> None:
        self.drawn = functools.cache(self._drawn)
        self._index = functools.cache(_index_children)

    def _drawn(self, layer: Layer) -> Box | None:
        """The box on the page around a layer's letters and paint, without what its children spill out of it."""
        if not is_shown(layer):
            return None
        if layer.type == "TEXT" and layer.text:
            has_letters = layer.text.characters.strip()
            return transformed(measure_text(layer, layer.text).ink, layer.absolute) if has_letters else None
        if is_painted(layer) or layer.omitted:
            return layer.box
        parts, window = [], layer.box
        for child in layer.children:
            if child.mask and child.visible:
                window = intersection(child.box, layer.box)
            elif part := self.drawn(child):
                parts.append(intersection(part, window))
        parts = [part for part in parts if min(part.width, part.height) >= 0]
        return union(parts) if parts else None

    def shows(self, holder: Layer, spill: Box) -> bool | None:
        """Whether what spills out of an invisible holder hits a neighbour, or leaves the surface that it lies on.

        None if it lies on no surface. `spill` is on the page.
        """
        inner = holder
        for outer in holder.ancestors():
            if outer.type in CANVAS_TYPES:
                break
            for at in self._index(outer).neighbours(spill):
                other = None if outer.children[at] is inner else self.drawn(outer.children[at])
                if other and _is_disturbed(other, holder.box, spill):
                    return True
            if has_edges(outer):
                return any(max(axis.excess(box_within(outer, spill), outer)) > TOLERANCE for axis in AXES)
            inner = outer
        return None

    def plate_under(self, text: Layer, first_line: Box) -> Layer | None:
        """The rectangle of the same frame that a text starts on, as in a hand-placed button or card.

        `first_line` is the upright strip, in the text's coordinates, that stays in place as its words change.
        """
        drawn, start = self.drawn(text), transformed(first_line, text.absolute)
        if drawn is None or text.in_flow:
            return None
        near = itertools.takewhile(lambda one: one is not text, self.beside(text, start))
        under = [one for one in near if contains(one.box, start)][::-1]
        if not under or under[0].type != "RECTANGLE" or not any(paint.type == "SOLID" for paint in under[0].fills):
            return None
        plate = under[0]
        # The label of a progress bar lies on its filled part and on its track.
        has_track = any(abs(one.height - plate.height) <= TOLERANCE and contains(one.box, drawn) for one in under[1:])
        return None if has_track else plate

    def beside(self, layer: Layer, box: Box) -> Iterator[Layer]:
        """What shows in a box on the page, of all that the layer's frame holds, back to front. Groups are opened."""
        holders = list(layer.ancestors())
        frame = next((outer for outer in holders if outer.type != "GROUP"), holders[-1] if holders else None)

        def within(holder: Layer) -> Iterator[Layer]:
            own = {one for one in (layer, *holders) if one.parent is holder}
            near = own.union(holder.children[at] for at in self._index(holder).neighbours(box))
            for child in sorted(near, key=lambda child: child.index):
                if self.drawn(child):
                    yield from within(child) if child.type == "GROUP" else [child]

        return within(frame) if frame else iter(())


def _index_children(layer: Layer) -> BoxIndex:
    return BoxIndex([child.box for child in layer.children])


def _is_disturbed(other: Box, holder: Box, spill: Box) -> bool:
    if contains(other, holder):  # a background
        return not contains(other, spill)
    return min(overlap_size(other, spill)) > TOLERANCE >= min(overlap_size(other, holder))
