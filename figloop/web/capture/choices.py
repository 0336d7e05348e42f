"""Checkboxes and radio buttons that a page draws itself, beside an input that it hides."""

from __future__ import annotations

from figloop.design.geometry import contains, grown
from figloop.design.model import Layer
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.controls import input_type
from figloop.web.capture.dom import Node
from figloop.web.capture.names import with_state

_SIZES = 8, 32  # px, the least and the most


def name_drawn_choices(context: CaptureContext, root: Layer) -> None:
    """The first box that is drawn for a hidden input takes the input's name, and holds the mark that lies on it."""
    settled: set[Node | None] = {None, *(context.nodes[layer] for layer in root.walk())}
    for layer, parent in _in_order(root):
        is_box = layer.type in ("FRAME", "RECTANGLE", "ELLIPSE") and (layer.fills or layer.strokes)
        node = context.nodes[layer]
        field = _input_of(context, node) if is_box else None
        if field is None or field in settled:
            continue
        settled.add(field)  # so the knob on the track of a switch is no checkbox
        width, height = layer.box[2:]
        is_square = _SIZES[0] <= width <= _SIZES[1] and abs(width - height) <= 1
        if not is_square or node.tag in ("img", "#text") or any(one.text for one in layer.walk()):
            continue
        layer.name = with_state(input_type(field).capitalize(), field)
        after = parent.children[parent.children.index(layer) + 1 :]
        for mark in (one for one in after if one.is_absolute and contains(grown(layer.box, 1), one.box)):
            parent.children.remove(mark)
            layer.children.append(mark)
            layer.type, mark.constraint_x, mark.constraint_y = "FRAME", "CENTER", "CENTER"


def _in_order(parent: Layer) -> list[tuple[Layer, Layer]]:
    return [pair for child in parent.children for pair in ((child, parent), *_in_order(child))]


def _input_of(context: CaptureContext, node: Node) -> Node | None:
    mark = next((one.facts["choice"] for one in node.owners() if "choice" in one.facts), None)
    return None if mark is None else context.dom.marked.get(str(mark))
