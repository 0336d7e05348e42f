"""How two boxes meet."""

from __future__ import annotations

from figloop.design.geometry import Box

TOLERANCE = 1.0  # px; less is rounding, and nobody sees it


def straddles(box: Box, other: Box, edge: float) -> bool:
    """Whether `box` is small and sits about half way across the edge of `other` whose y is `edge`."""
    return 0.3 <= (edge - box.y) / (box.height or 1) <= 0.7 and 4 * box.width * box.height <= other.width * other.height
