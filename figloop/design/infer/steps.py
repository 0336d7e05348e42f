"""Steps on a line, as in a checkout: markers with captions under them, which spread together with the line."""

from __future__ import annotations

from collections.abc import Iterator

from figloop.design.geometry import Box, overlap_size, union
from figloop.design.infer.blocks import EXACT, Block, Hint, added
from figloop.design.infer.grouping import centred_cell, runs
from figloop.design.layout import X_AXIS, Y_AXIS
from figloop.design.queries import LARGEST_ICON

_THICKEST_LINE = 8  # px
_BY_EYE = 2  # px by which two centres that are meant to be level may differ
_FURTHEST_CAPTION = 32  # px under its marker, or under the caption before it
_LEAST_STEPS = 3


def find_steps(blocks: list[Block], bounds: Box) -> Iterator[tuple[Block, list[Block]]]:
    """A frame for each row of steps among the blocks, with the blocks that it takes. It overlaps no other block."""
    by_height = sorted(blocks, key=lambda block: block.box.centre_y)
    for level in runs(by_height, lambda run, block: block.box.centre_y - run[-1].box.centre_y <= _BY_EYE):
        lines = list(filter(_is_line, level))
        markers = sorted(filter(_is_marker, level), key=lambda block: block.box.centre_x)
        if not lines or len(markers) < _LEAST_STEPS or not _are_joined(markers, lines):
            continue
        first, last = markers[0].box.centre_x, markers[-1].box.centre_x
        pitch = (last - first) / (len(markers) - 1)
        if any(abs(first + pitch * at - one.box.centre_x) > 2 * _BY_EYE for at, one in enumerate(markers)):
            continue
        steps = [_with_captions(marker, by_height, pitch) for marker in markers]
        taken = lines + [block for step in steps for block in step]
        tight = union([block.box for block in taken])
        left = min(max(first - pitch / 2, bounds.x), tight.x)
        right = max(min(last + pitch / 2, bounds.right), tight.right)
        for box in (tight._replace(x=left, width=right - left), tight):
            if all(block in taken or min(overlap_size(block.box, box)) <= EXACT for block in blocks):
                yield _row(steps, lines, box), taken
                break


def _is_line(block: Block) -> bool:
    return not block.texts and block.box.height <= _THICKEST_LINE < block.box.width / 2


def _is_marker(block: Block) -> bool:
    return _THICKEST_LINE < block.box.height <= LARGEST_ICON and abs(block.box.width - block.box.height) <= _BY_EYE


def _are_joined(markers: list[Block], lines: list[Block]) -> bool:
    """Whether a line runs between each marker and the next, and none beyond them."""
    span = union([line.box for line in lines])
    if span.x < markers[0].box.x - EXACT or span.right > markers[-1].box.right + EXACT:
        return False
    return all(any(line.box.x < x < line.box.right for line in lines) for x in _halfway(markers))


def _halfway(markers: list[Block]) -> list[float]:
    return [(a.box.centre_x + b.box.centre_x) / 2 for a, b in zip(markers, markers[1:])]


def _with_captions(marker: Block, by_height: list[Block], pitch: float) -> list[Block]:
    step = [marker]
    for block in by_height:
        is_under = -EXACT <= block.box.y - step[-1].box.bottom <= _FURTHEST_CAPTION
        is_centred = abs(block.box.centre_x - marker.box.centre_x) <= _BY_EYE
        if block.texts and is_under and is_centred and block.box.width <= pitch:
            step.append(block)
    return step


def _row(steps: list[list[Block]], lines: list[Block], box: Box) -> Block:
    """The cells keep their widths and move apart, so the first and last markers stay at the ends of the line."""
    markers = [step[0] for step in steps]
    edges = [box.x, *_halfway(markers), box.right]
    cells = []
    for step, start, end in zip(steps, edges, edges[1:]):
        column = added(step, Y_AXIS, "Step")
        column.loose, column.hint = False, Hint("VERTICAL", sizing_x="HUG", align="CENTER")
        cells.append(centred_cell(column if len(step) > 1 else step[0], start, end))
    row = added(cells, X_AXIS, "Steps")
    row.loose, row.hint = False, Hint("HORIZONTAL", justify="SPACE_BETWEEN", align="MIN")
    track = added(sorted(lines, key=lambda line: line.z), Y_AXIS, "Track")
    track.stretch(X_AXIS, min(track.box.x, markers[0].box.centre_x), max(track.box.right, markers[-1].box.centre_x))
    track.stretch(Y_AXIS, *Y_AXIS.span(union([marker.box for marker in markers])))
    track.loose, track.layer.constraint_x = False, "STRETCH"
    _scale_contents(track)
    row.over = [track]
    return row


def _scale_contents(frame: Block) -> None:
    """Each line keeps its share of the width, and so does a bar of progress that lies on it."""
    frame.flow, frame.over = [], frame.over + frame.flow
    for block in frame.over:
        block.scales = True
        _scale_contents(block)
