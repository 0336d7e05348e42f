"""The layout faults that a write has left, in a few lines."""

from __future__ import annotations

from collections.abc import Container, Sequence

from figloop.check.findings import label
from figloop.check.new_faults import layout_faults, new_faults
from figloop.check.report import grouped
from figloop.check.scope import read_scope
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.design.collector import collector_paused
from figloop.design.document import read_design
from figloop.design.model import Layer
from figloop.design.queries import shown_layers

_LAYERS_CHECKED = 50
# The options of the read. Given to an op as `before`, they make it return such a read from before its first write.
SURROUNDINGS = {"around": 200, "limit": 3000, "skipGone": True, "lean": True, "most": _LAYERS_CHECKED}
_SHOWN = 5


def layout_warnings(
    context: Context, outcomes: Sequence[Arguments], before: Arguments | None = None, told: Container[str] = ()
) -> list[str]:
    """Checks the layers in the ops' outcomes. Never raises: the write has landed, and must not seem to have failed.

    `before` is the read from before the write. `told` are the layers whose faults the reply lists elsewhere.
    """
    node_ids = list(dict.fromkeys(layer for outcome in outcomes for layer in _reshaped(outcome)))
    lines = _faults_around(context, node_ids[:_LAYERS_CHECKED], told, before) if node_ids else []
    if len(node_ids) > _LAYERS_CHECKED:
        lines.append(f"The layout of the first {_LAYERS_CHECKED} layers was checked; figma_check does the rest.")
    return lines


def _reshaped(outcome: Arguments) -> list[str]:
    """The layers to check. Faults in the rest of edited markup were there before."""
    if "changed" in outcome and not outcome["deleted"]:
        touched = list(dict.fromkeys(layer for key in ("changed", "added", "moved") for layer in outcome[key]))
        if len(touched) <= _LAYERS_CHECKED:
            return touched
    return [] if outcome.get("isCosmetic") else outcome.get("ids") or [outcome["id"]]


@collector_paused()
def _faults_around(context: Context, node_ids: list[str], told: Container[str], before: Arguments | None) -> list[str]:
    try:
        design, targets = read_scope(context, node_ids, **SURROUNDINGS)
    except ToolError as error:
        return [f"The layout was not checked: {error.message}"]
    affected = _affected_by(targets)
    layers = [layer for root in design.roots for layer in shown_layers(root)]
    checked = [layer for layer in layers if layer in affected]
    faults = [fault for fault in layout_faults(design, checked) if fault.layer.id not in told]
    if faults and before:
        earlier, ids = read_design(before["exports"]), {layer.id for layer in checked}
        shown = [layer for root in earlier.roots for layer in shown_layers(root) if layer.id in ids]
        faults = new_faults(faults, layout_faults(earlier, shown))
    groups = grouped(faults)
    lines = []
    for first, *others in groups[:_SHOWN]:
        alike = f" Also {len(others)} more." if others else ""
        lines.append(f"{label(first.layer)}, {first.measured}: {first.message}{alike}")
    if len(groups) > _SHOWN:
        lines.append(f"{len(groups) - _SHOWN} more layout faults: figma_check lists them, with fixes.")
    if any(layer.omitted for layer in layers):
        lines.append("Only the upper levels were checked for layout faults; figma_check reads them all.")
    return lines


def _affected_by(targets: list[Layer]) -> set[Layer]:
    """Faults elsewhere in the frame were there before, unless auto layout passes the change on to them."""
    affected = {inner for target in targets for inner in target.walk()}
    for outer in dict.fromkeys(map(_flow_around, targets)):
        while outer is not None:
            affected.update(outer.children, [outer])
            filling = (child for child in outer.children if "FILL" in (child.sizing_x, child.sizing_y))
            affected.update(inner for child in filling for inner in child.walk())
            outer = _flow_around(outer) if "HUG" in (outer.sizing_x, outer.sizing_y) else None
    return affected


def _flow_around(layer: Layer) -> Layer | None:
    """The frame whose layout feels the layer's size. A group passes that size on."""
    while layer.parent and layer.parent.type == "GROUP":
        layer = layer.parent
    return layer.parent if layer.in_flow else None
