"""Restores fields that some tools strip from an export, where the remaining fields leave no doubt."""

from __future__ import annotations

from figloop.design.geometry import union
from figloop.design.layout import flow_of
from figloop.design.model import Layer


def infer_strokes_in_layout(layer: Layer) -> None:
    """Sets `includes_strokes` if the children are inset by the stroke as well as by the padding."""
    layout = layer.layout
    if not layout or not layer.strokes or layout.includes_strokes:
        return
    flow = [child.box for child in flow_of(layer)]
    if not flow:
        return
    box, content = layer.box, union(flow)
    insets = content.y - box.y, box.right - content.right, box.bottom - content.bottom, content.x - box.x
    spare = [
        (inset - pad, weight) for inset, pad, weight in zip(insets, layout.padding, layer.stroke_weights) if weight
    ]
    if any(abs(room - weight) < 0.01 for room, weight in spare) and not any(abs(room) < 0.01 for room, _ in spare):
        layer.layout = layout._replace(includes_strokes=True)


def infer_references(instance: Layer) -> None:
    """Links a component property to a layer if they have the same value, and no other property or layer has it."""
    keys_by_value: dict[tuple[str, str | bool], list[str]] = {}
    for prop in instance.properties:
        if prop.type in ("TEXT", "INSTANCE_SWAP"):
            keys_by_value.setdefault((prop.type, prop.value), []).append(prop.key)
    if not keys_by_value or instance.type != "INSTANCE":
        return
    layers_by_value: dict[tuple[str, str | bool], list[Layer]] = {}
    pending = list(instance.children)
    while pending:
        layer = pending.pop()
        if layer.references:
            return
        if layer.component:
            layers_by_value.setdefault(("INSTANCE_SWAP", layer.component), []).append(layer)
        elif layer.text:
            layers_by_value.setdefault(("TEXT", layer.text.characters), []).append(layer)
        else:
            pending.extend(layer.children)
    for value, keys in keys_by_value.items():
        if len(keys) == 1 and len(layers_by_value.get(value, ())) == 1:
            layers_by_value[value][0].references = {"characters" if value[0] == "TEXT" else "mainComponent": keys[0]}
