"""Sidebars: panels as tall as a page, which grow with the content beside them."""

from __future__ import annotations

from figloop.design.infer.alignment import MOST_PADDING
from figloop.design.infer.blocks import EXACT, Block, wrapped
from figloop.design.layout import Y_AXIS

_LEAST_PAGE = 400  # px; a lower row has no sidebar
_SIDEBAR_SHARE = 2 / 3  # of the content's width; a wider panel is a column of the content


def find_sidebars(row: Block) -> list[Block]:
    """The panels as tall as the row, if one is narrow, beside content that starts near its top."""
    content, height = max(row.flow, key=lambda block: block.box.width), row.box.height
    if height < _LEAST_PAGE or not content.texts or content.box.y - row.box.y > height * MOST_PADDING:
        return []
    beside = (block for block in row.flow if block.texts and block is not content)
    panels = [one for one in beside if not one.loose and not one.layer.text and one.box.height >= height - EXACT]
    return panels if any(one.box.width <= content.box.width * _SIDEBAR_SHARE for one in panels) else []


def stand_beside(row: Block, sidebars: list[Block]) -> None:
    """The content hangs from the top, with its margins as padding, and the sidebars follow it down as it grows."""
    row.layer.min_height = row.box.height
    row.hint = row.hint._replace(align="MIN")
    for at, block in enumerate(row.flow):
        lead, trail = block.box.y - row.box.y, row.box.bottom - block.box.bottom
        if lead > EXACT:
            block = row.flow[at] = wrapped(block)
            block.stretch(Y_AXIS, row.box.y, block.box.bottom + min(lead, trail))
        elif block in sidebars and block.layer.sizing_y == "FIXED" and block.layer.transform.is_upright:
            block.layer.sizing_y = "FILL"
