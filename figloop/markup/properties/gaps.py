"""Which of Figma's fields gap, row-gap and column-gap mean. That depends on the frame's layout, as it does in CSS."""

from __future__ import annotations

from figloop.markup.values import Values

GAPS = ("itemSpacing", "counterAxisSpacing", "columnGap")  # what gap, row-gap and column-gap are parsed to
_IN_GRID = {"itemSpacing": "gridColumnGap", "counterAxisSpacing": "gridRowGap"}


def gap_fields(gaps: Values, values: Values, mode: str = "NONE", wraps: bool = False) -> Values:
    """`mode` and `wraps` describe the frame as it is, and count only where its new `values` do not say."""
    if not gaps:
        return {}
    has_tracks = "gridColumnCount" in values or "gridRowCount" in values
    mode = values.get("layoutMode", "GRID" if has_tracks else mode)
    wraps = values["layoutWrap"] == "WRAP" if "layoutWrap" in values else wraps
    fields = dict(gaps)
    if "itemSpacing" in fields and (mode == "GRID" or wraps or (mode == "VERTICAL" and "columnGap" in fields)):
        fields.setdefault("counterAxisSpacing", fields["itemSpacing"])
    if "columnGap" in fields:
        fields["itemSpacing"] = fields.pop("columnGap")
    if "counterAxisSpacing" in fields and mode == "VERTICAL" and not wraps:
        fields["itemSpacing"] = fields.pop("counterAxisSpacing")  # a column's children are its rows
    return {_IN_GRID[field]: gap for field, gap in fields.items()} if mode == "GRID" else fields
