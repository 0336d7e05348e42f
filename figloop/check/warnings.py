"""The layout faults that a write has left, in a few lines."""

from __future__ import annotations

from collections.abc import Sequence

from figloop.check.findings import label, shown_layers
from figloop.check.layout import layout_findings
from figloop.check.report import grouped
from figloop.check.scope import read_scope
from figloop.context import Context
from figloop.design.collector import collector_paused
from figloop.errors import ToolError

_SURROUNDINGS = 200  # layers
_LARGEST = 3000
_SHOWN = 5


@collector_paused()
def layout_warnings(context: Context, node_ids: Sequence[str]) -> list[str]:
    """Never raises: the write has landed, and must not look as if it had failed."""
    if not node_ids:
        return []
    try:
        design, targets = read_scope(
            context, list(node_ids), around=_SURROUNDINGS, limit=_LARGEST, skipGone=True, lean=True
        )
    except ToolError as error:
        return [f"The layout was not checked: {error.message}"]
    # Faults elsewhere in the frame were there before, unless auto layout passes the change on to them.
    affected = {inner for target in targets for inner in target.walk()}
    for outer in dict.fromkeys(target.parent for target in targets if target.in_flow):
        while outer is not None:
            affected.update(outer.children, [outer])
            filling = (child for child in outer.children if "FILL" in (child.sizing_x, child.sizing_y))
            affected.update(inner for child in filling for inner in child.walk())
            outer = outer.parent if outer.in_flow and "HUG" in (outer.sizing_x, outer.sizing_y) else None
    layers = [layer for root in design.roots for layer in shown_layers(root)]
    groups = grouped(layout_findings([layer for layer in layers if layer in affected]))
    lines = []
    for first, *others in groups[:_SHOWN]:
        alike = f" Also {len(others)} more." if others else ""
        lines.append(f"{label(first.layer)}, {first.measured}: {first.message}{alike}")
    if len(groups) > _SHOWN:
        lines.append(f"{len(groups) - _SHOWN} more layout faults: figma_check lists them, with fixes.")
    if any(layer.omitted for layer in layers):
        lines.append("Only the upper levels were checked for layout faults; figma_check reads them all.")
    return lines
