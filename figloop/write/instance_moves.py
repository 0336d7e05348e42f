"""Foresees where a main component's new auto layout would put the layers of instances that have their own words."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from figloop.design.geometry import Box, share_before, union
from figloop.design.infer import is_added
from figloop.design.infer.blocks import copied
from figloop.design.layout import AXES, Y_AXIS, Axis, arranged, box_in_parent, content_size, flow_of
from figloop.design.model import GROUP_TYPES, Layer
from figloop.design.queries import is_painted

_SAME = Box(0, 0, 0, 0)
_PIXEL = 1.01


class Instance(NamedTuple):
    """`offsets` are by the id of the component's layer, for each that has its own words, fonts or box in the instance.

    They say by how much its place and size differ. As in Figma, a place is measured from the nearest frame.
    """

    id: str
    offsets: Mapping[str, Box]


class Move(NamedTuple):
    distance: float  # of the edge that moves furthest
    name: str
    id: str  # of the layer in the instance


def foreseen_moves(root: Layer, proposal: Layer, instances: list[Instance], toggled: Collection[str]) -> Iterator[Move]:
    """The layers that the proposal would move or resize by more than a pixel. Hidden ones count if `toggled`."""
    old = {layer.id: layer for layer in root.walk()}
    rebuilt: set[str] = set()
    for layer in reversed(list(proposal.walk())):
        if is_added(layer) or layer.layout != old[layer.id].layout or any(one.id in rebuilt for one in layer.children):
            rebuilt.add(layer.id)
    shown = {layer.id for layer in root.walk(hidden=False)}.union(toggled)
    # A container that paints nothing is seen only through its layers, unless its size places others around it.
    seen = [layer for layer in old.values() if layer.id in shown and (layer.id not in rebuilt or is_painted(layer))]
    if root.in_flow or root.type == "COMPONENT":
        seen = list(dict.fromkeys([*seen, root]))

    def errors(offsets: Mapping[str, Box]) -> dict[str, list[float]]:
        now, then = dict(_boxes_now(root, offsets)), _Reflow(old, rebuilt, offsets).boxes(proposal)
        return {one.id: _edge_shifts(now[one.id], then[one.id]) for one in seen if one.id in then}

    # The arithmetic leaves out baselines and the like. Such an error is the same in the component, and is no move.
    known = errors({})
    for instance in instances:
        for layer_id, shifts in errors(instance.offsets).items():
            distance = max((abs(a) for a, b in zip(shifts, known[layer_id]) if abs(a - b) > 0.02), default=0)
            if distance > _PIXEL:
                inner_id = f"I{instance.id.lstrip('I')};{layer_id.lstrip('I')}"
                is_whole = old[layer_id].type == "COMPONENT"
                yield Move(distance, old[layer_id].name, instance.id if is_whole else inner_id)


def _edge_shifts(a: Box, b: Box) -> list[float]:
    return [b.x - a.x, b.y - a.y, b.right - a.right, b.bottom - a.bottom]


def _boxes_now(layer: Layer, offsets: Mapping[str, Box], x: float = 0, y: float = 0) -> Iterator[tuple[str, Box]]:
    """The boxes in an instance, measured from the corner of the outermost layer."""
    own = offsets.get(layer.id, _SAME)
    yield layer.id, Box(x, y, layer.width + own.width, layer.height + own.height)
    for child in layer.children:
        box = box_in_parent(child)
        for layer_id, inner in _boxes_now(child, offsets, x + box.x, y + box.y):
            is_carried = layer_id == child.id or child.type not in GROUP_TYPES
            shift = offsets.get(child.id, _SAME) if is_carried else _SAME
            yield layer_id, inner._replace(x=inner.x + shift.x, y=inner.y + shift.y)


class _Reflow:
    """Lays out the proposal with the sizes of one instance. A layer that is not `rebuilt` is taken as it measures."""

    def __init__(self, old: Mapping[str, Layer], rebuilt: set[str], offsets: Mapping[str, Box]) -> None:
        self._old, self._rebuilt, self._offsets = old, rebuilt, offsets

    def boxes(self, proposal: Layer) -> dict[str, Box]:
        root, old = self._sized(proposal), self._old[proposal.id]
        for axis in AXES:
            # The plugin gives an instance its size back, unless it hugged before.
            if old.type == "COMPONENT" and axis.sizing(old) != "HUG":
                setattr(root, axis.dimension, axis.size(old))
        return dict(self._placed(proposal, root, 0, 0))

    def _sized(self, model: Layer) -> Layer:
        """A copy in which each frame that hugs has the size of its content."""
        layer, own = copied(model), self._offsets.get(model.id, _SAME)
        if model.id not in self._rebuilt:
            layer.width, layer.height = layer.width + own.width, layer.height + own.height
            return layer
        layer.children = [self._sized(child) for child in model.children]
        for axis in AXES:
            if layer.type in GROUP_TYPES and layer.visible_children:
                setattr(layer, axis.dimension, axis.size(union(list(map(box_in_parent, layer.visible_children)))))
            elif _flows(layer) and axis.sizing(layer) == "HUG":
                setattr(layer, axis.dimension, _hugged(layer, axis))
        return layer

    def _placed(self, model: Layer, layer: Layer, x: float, y: float) -> Iterator[tuple[str, Box]]:
        """`layer` is the model's copy, at its final size."""
        yield layer.id, Box(x, y, layer.width, layer.height)
        if layer.id not in self._rebuilt:
            return
        flow = dict(zip(flow_of(layer), arranged(layer))) if _flows(layer) else {}
        for child_model, child in zip(model.children, layer.children):
            box = flow[child] if child in flow else self._constrained(child, model, layer)
            if child.transform.is_upright:
                child.width, child.height = box.width, box.height
            yield from self._placed(child_model, child, x + box.x, y + box.y)

    def _constrained(self, child: Layer, model: Layer, frame: Layer) -> Box:
        """The box of a child that is in no flow, once its frame has gone from the model's size to its own."""
        own = _SAME if child.id in self._rebuilt else self._offsets.get(child.id, _SAME)
        spans = []
        for axis in AXES:
            start, length = axis.span(box_in_parent(child))[0] + axis.span(own)[0], axis.extent(child)
            growth = 0 if frame.type in GROUP_TYPES else axis.size(frame) - axis.size(model)
            if frame.id in self._old and self._old[frame.id].layout:
                growth -= axis.size(self._offsets.get(frame.id, _SAME))  # the measured box has followed that much
            constraint = axis.constraint(child)
            if constraint == "SCALE":
                scale = 1 + growth / max(axis.size(model), 1)
                spans.append((start * scale, length * scale))
            else:
                spans.append((start + growth * share_before(constraint), length + growth * (constraint == "STRETCH")))
        (x, width), (y, height) = spans
        return Box(x, y, width, height)


def _flows(layer: Layer) -> bool:
    """Inference makes no grid here, and the cells of an older one stay where they are."""
    return bool(layer.layout and layer.layout.mode != "GRID" and flow_of(layer))


def _hugged(frame: Layer, axis: Axis) -> float:
    if axis is Y_AXIS and frame.layout and frame.layout.wraps:
        return union(arranged(frame)).height + axis.insets(frame)
    return content_size(frame, axis)
