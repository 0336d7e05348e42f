"""Infers a layout for a main component that keeps its instances in place too, whatever their words.

A layer that is wider or narrower in an instance pushes its neighbours. In a cell of fixed width it does not.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from figloop.design.geometry import Box, Matrix, share_before, union
from figloop.design.infer import Hint, infer_layout
from figloop.design.infer.blocks import ADDED, EXACT, copied
from figloop.design.layout import box_in_parent
from figloop.design.model import GROUP_TYPES, Layer, Layout
from figloop.write.instance_moves import Instance, Move, foreseen_moves


def propose(root: Layer, instances: list[Instance], toggled: Collection[str]) -> tuple[Layer, Layer, list[Move]]:
    """The tree with the cells that it needs, the layout inferred for that, and what would move all the same."""
    # Nothing tells how tall an instance's words would make a text box that has a fixed height now.
    reworded = {layer_id for instance in instances for layer_id in instance.offsets}
    hints = {layer.id: Hint(sizing_y="FIXED") for layer in root.walk() if layer.text and layer.id in reworded}

    def attempt(cells: Mapping[str, list[Box]]) -> tuple[Layer, Layer, list[Move]]:
        tree = _with_cells(root, cells) if cells else root
        proposal = infer_layout(tree, hints, keep_layers=True)
        return tree, proposal, list(foreseen_moves(root, proposal, instances, toggled)) if instances else []

    plain = attempt({})
    cells = dict(_varying(root, instances)) if plain[2] else {}
    best = attempt(cells) if cells else plain
    for layer_id in list(cells) if not best[2] else ():
        fewer = {key: offsets for key, offsets in cells.items() if key != layer_id}
        found = attempt(fewer)
        if not found[2]:
            cells, best = fewer, found
    return best


def _varying(frame: Layer, instances: list[Instance]) -> Iterator[tuple[str, list[Box]]]:
    """The hand-placed layers whose width differs among the instances, each with its offsets in those."""
    for layer in frame.visible_children:
        offsets = [instance.offsets[layer.id] for instance in instances if layer.id in instance.offsets]
        if not layer.transform.is_upright or layer.mask or layer.type == "BOOLEAN_OPERATION":
            continue
        if layer.type != "GROUP" and not frame.layout and any(abs(offset.width) > EXACT for offset in offsets):
            yield layer.id, offsets
        if layer.type != "INSTANCE":
            yield from _varying(layer, instances)


def _with_cells(model: Layer, cells: Mapping[str, list[Box]]) -> Layer:
    """A copy in which each of those layers lies in a cell. A group takes the bounds of its new children."""
    layer = copied(model)
    layer.children = [_with_cells(child, cells) for child in model.children]
    if layer.type in GROUP_TYPES and any(inner.id in cells for inner in model.walk()):
        bounds = union([box_in_parent(child) for child in layer.visible_children])
        layer.width, layer.height = bounds.width, bounds.height
        layer.transform = layer.transform.times(Matrix(e=bounds.x, f=bounds.y))
        for child in layer.children:
            child.transform = Matrix(e=-bounds.x, f=-bounds.y).times(child.transform)
    for child in layer.children:
        child.parent = layer
    return _in_cell(layer, cells[layer.id]) if layer.id in cells else layer


def _in_cell(layer: Layer, offsets: list[Box]) -> Layer:
    """The cell has room for the widest words, and holds the layer by the edge, or the middle, that instances share."""

    def drift(align: str) -> float:
        return max(abs(offset.x + offset.width * share_before(align)) for offset in offsets)

    align = min(("MIN", "MAX", "CENTER"), key=drift)
    spare = max(0, *(offset.width for offset in offsets))
    before = spare * share_before(align)
    cell = Layer(f"{layer.id}{ADDED}cell", "FRAME", "Cell", layer.parent, [layer], layer.index)
    cell.width, cell.height, cell.sizing_y = layer.width + spare, layer.height, "HUG"
    cell.layout = Layout("HORIZONTAL", justify=align)
    cell.transform = Matrix(e=layer.x - before, f=layer.y)
    cell.absolute = layer.absolute.times(Matrix(e=-before))
    cell.box = cell.absolute.bounds(cell.width, cell.height)
    cell.constraint_x, cell.constraint_y = layer.constraint_x, layer.constraint_y
    layer.parent, layer.transform = cell, Matrix(e=before)
    return cell
