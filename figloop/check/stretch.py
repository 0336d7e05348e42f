"""Instances that fill their row or column while the hand-placed layers in them keep their size."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence

from figloop.check.boxes import TOLERANCE
from figloop.check.findings import Change, Finding, excerpt, pixels
from figloop.design.geometry import Box, overlap_size
from figloop.design.layout import box_in_parent
from figloop.design.model import Design, Layer
from figloop.design.queries import is_inherited, is_painted

_LEAST_SPARE = 8  # px
_OFF_CENTRE = 2  # px
_NEAR = 32  # px between parts that belong together


def unstretched(design: Design, layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.type != "INSTANCE" or layer.layout or not layer.in_flow or layer.sizing_x != "FILL":
            continue
        parts = layer.visible_children
        if is_inherited(layer) or any(part.constraint_x != "MIN" for part in parts):
            continue
        # Words that run over the edge do not show how wide the component was drawn.
        width = max((box.right for box in map(box_in_parent, parts) if box.x <= TOLERANCE), default=0)
        if any(_shows_width(part, layer, width) for part in parts) and _LEAST_SPARE < layer.width - width < width:
            main = design.components.get(layer.component or "")
            name = excerpt(main.family if main else layer.name)
            message = f'The layers of the component "{name}" do not stretch with an instance that fills.'
            measured = f"{pixels(width)} px wide in {pixels(layer.width)}"
            fix = tuple(_refitted(layer, width)) if main and not main.remote else ()
            yield Finding("collapsed", "warning", layer, message, measured, fix)


def _shows_width(part: Layer, instance: Layer, width: float) -> bool:
    """Whether the part was drawn from side to side, as a background, as a card's picture or to centre its words."""
    is_plate = part.type == "RECTANGLE" and (not is_painted(instance) or _heads_card(part, instance))
    is_centred = part.text is not None and part.text.align == "CENTER" and part.text.auto_resize != "WIDTH_AND_HEIGHT"
    return (is_plate or is_centred) and box_in_parent(part).x <= TOLERANCE and _pin(part, width) == "stretch"


def _heads_card(part: Layer, instance: Layer) -> bool:
    """Whether other parts lie above or below it and none beside it, as they would beside a thumbnail."""
    box = box_in_parent(part)
    others = [box_in_parent(other) for other in instance.visible_children if other is not part]
    is_stacked = any(other.y >= box.bottom or other.bottom <= box.y for other in others)
    return is_stacked and all(other.x < box.right for other in others)


def _pin(part: Layer, width: float) -> str:
    """The constraint that keeps a part in its place on a plate of this width."""
    box = box_in_parent(part)
    lead, trail = box.x, width - box.right
    if max(lead, trail) <= TOLERANCE:
        return "stretch"
    if abs(lead - trail) <= _OFF_CENTRE:
        return "center" if part.sizing_x == "HUG" or box.width < width / 2 else "stretch"
    if part.text and width / 4 < lead < width / 2:
        return "center"  # it may have been centred by hand, with other words
    return "right" if trail < lead / 4 and lead > width / 4 else "left"


def _pins(parts: Sequence[Layer], width: float) -> dict[Layer, str]:
    """Each part's constraint. Its place alone does not tell a centred label from a title beside a photo."""
    pins = {part: _pin(part, width) for part in parts}
    boxes = {part: box_in_parent(part) for part in parts}
    unsure = [part for part in parts if pins[part] != "stretch" and width / 4 < boxes[part].x < width / 2]
    # What hangs on the left side stays there, and what hangs on a centred part goes along with it.
    for pin in ("left", "center"):
        held = [part for part in parts if pins[part] == pin and (pin == "center" or boxes[part].x <= width / 4)]
        while held:
            box = boxes[held.pop()]
            attached = {part for part in unsure if _belong_together(box, boxes[part])}
            unsure = [part for part in unsure if part not in attached]
            pins.update(dict.fromkeys(attached, pin))
            held += attached
    # A paragraph of fixed width would run into what follows the right edge.
    for part in parts:
        if pins[part] == "left" and part.text and part.text.auto_resize == "HEIGHT" and part.width > width / 3:
            pins[part] = "stretch"
    return pins


def _belong_together(one: Box, other: Box) -> bool:
    """Whether they are neighbours on a line, or start at the same edge."""
    across, down = overlap_size(one, other)
    return (down > 0 and across >= -_NEAR) or abs(one.x - other.x) <= _OFF_CENTRE


def _ungrouped(layer: Layer) -> list[Layer]:
    return [inner for child in layer.children for inner in _ungrouped(child)] if layer.type == "GROUP" else [layer]


def _refitted(instance: Layer, width: float) -> Iterator[Change]:
    """An instance cannot override constraints, so its main component gets them. They act as it grows again."""
    yield Change(instance, {"width": round(width, 2)})
    for part, pin in _pins(instance.visible_children, width).items():
        # A group has no constraints. Its layers move together if they share one, but would not stretch together.
        if pin == "left" or (pin == "stretch" and part.type == "GROUP"):
            continue
        for layer in _ungrouped(part):
            source = copy.copy(layer)
            source.id = layer.id.rpartition(";")[2]
            down = {"MIN": "top", "MAX": "bottom"}.get(layer.constraint_y, layer.constraint_y.lower())
            yield Change(source, {"constraints": f"{pin} {down}"})
    yield Change(copy.copy(instance), {"width": "fill"})  # a copy, since the changes to one layer become one edit
