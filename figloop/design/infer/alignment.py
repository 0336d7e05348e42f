"""Reads the room around a frame's content as padding and alignment: at the start, centred, or at the end."""

from __future__ import annotations

from typing import NamedTuple

from figloop.design.geometry import share_before, union
from figloop.design.infer.blocks import EXACT, Block, is_label
from figloop.design.layout import X_AXIS, Y_AXIS, Axis

MOST_PADDING = 0.13  # of a frame's size: more room than this beside its content is not padding
BY_EYE = 4  # px by which two margins that are meant to be equal may differ


class Fit(NamedTuple):
    """How content sits in a frame along one axis: the span inside the padding, and the alignment in that span."""

    start: float
    end: float
    align: str

    def miss(self, block: Block, axis: Axis) -> float:
        spare = self.end - self.start - axis.size(block.box)
        return abs(self.start + spare * share_before(self.align) - block.start(axis))


def margins(frame: Block, axis: Axis) -> tuple[float, float]:
    """The room before and after the flow; negative where it overflows."""
    start, end = axis.span(union([block.box for block in frame.flow]))
    return start - frame.start(axis), frame.end(axis) - end


def is_snug(frame: Block, axis: Axis) -> bool:
    """Whether the room on both sides is padding, and not space that the content leaves over."""
    lead, trail = margins(frame, axis)
    if axis is X_AXIS and frame.loose and frame.is_tile:
        return False
    if axis is X_AXIS and any(block.hint.sizing_x == "FILL" or block.is_cell for block in frame.flow):
        return True
    is_ragged = frame.loose and frame.axis is Y_AXIS and all(is_label(block.layer) for block in frame.flow)
    if axis is X_AXIS and is_ragged and trail > lead + BY_EYE:
        return False
    return max(lead, trail) <= max(32, axis.size(frame.box) * MOST_PADDING)


def _is_nearly_centred(frame: Block, slack: float) -> bool:
    """Whether a lone label is a pixel off the middle of its box: meant to be centred, but too far off to be moved."""
    lead, trail = margins(frame, X_AXIS)
    is_lone = not frame.loose and len(frame.flow) == 1 and is_label(frame.flow[0].layer)
    return is_lone and min(lead, trail) > 0 and 2 * slack + EXACT < abs(lead - trail) <= 2


def _is_centred_with_margins(frame: Block, slack: float) -> bool:
    """Whether only its own unequal margins keep the content off the middle, since CSS centres them along with it."""
    lead, trail = margins(frame, X_AXIS)
    left = min(frame.flow, key=lambda block: block.box.x).hint.margins[0]
    right = max(frame.flow, key=lambda block: block.box.right).hint.margins[1]
    if abs(left - right) <= 2 * slack or any(block.elastic for block in frame.flow):
        return False
    # Auto margins leave no room beside them, and margins that fill a snug frame do not centre anything.
    has_room = lead - left > max(left, right) and not is_snug(frame, X_AXIS)
    return has_room and abs((lead - left) - (trail - right)) <= 2 * slack + EXACT


def _is_centred_beside(frame: Block) -> bool:
    """Whether a lone button is so far from both edges that it must be centred in the room beside a sidebar."""
    (lead, trail), only = margins(frame, X_AXIS), frame.flow[0]
    is_lone = frame.loose and len(frame.flow) == 1 and only.kind == "box" and only.hint.sizing_x is None
    return is_lone and lead > trail > max(only.box.width, frame.box.width * MOST_PADDING)


def _is_indented(block: Block, frame: Block) -> bool:
    """Whether it is a paragraph whose lines start at its left edge, so that the room before it is an indent."""
    text = block.layer.text
    return bool(text and text.align == "LEFT") and block.elastic and 0 < block.box.x - frame.box.x < block.box.width


def flow_fit(frame: Block, axis: Axis, hugs: bool, slack: float) -> Fit:
    """How the flow, as one piece, sits in the frame."""
    (start, end), (lead, trail) = axis.span(frame.box), margins(frame, axis)
    if frame.side and axis is X_AXIS:
        is_pair = len(frame.flow) > 1
        return Fit(start + lead * (is_pair or frame.side == "MIN"), end - trail * (frame.side == "MAX"), frame.side)
    needs_centring = frame.is_cell and axis is X_AXIS and (abs(lead - trail) > 2 * slack or lead <= EXACT)
    if (
        needs_centring
        or (
            axis is X_AXIS and not hugs and (_is_nearly_centred(frame, slack) or _is_centred_with_margins(frame, slack))
        )
        or (lead < -EXACT and trail < 0)
    ):
        return Fit(start + max(lead - trail, 0), end - max(trail - lead, 0), "CENTER")
    if lead < -EXACT:
        return Fit(start, end - trail, "MAX")
    if trail < -EXACT:
        return Fit(start + lead, end, "MIN")
    is_centred = abs(lead - trail) <= 2 * slack + EXACT and lead > EXACT
    if is_centred and not hugs and len(frame.flow) == 1 and not (axis is X_AXIS and frame.flow[0].elastic):
        return Fit(start, end, "CENTER")
    if hugs or (is_snug(frame, axis) and (frame.texts or frame.elastic or not is_centred)):
        is_label_box = axis is X_AXIS and not frame.loose and not any(block.elastic for block in frame.flow)
        is_level = axis is Y_AXIS and frame.axis is X_AXIS
        return Fit(start + lead, end - trail, "CENTER" if is_centred and (is_label_box or is_level) else "MIN")
    if is_centred:
        return Fit(start, end, "CENTER")
    if axis is X_AXIS and _is_centred_beside(frame):
        return Fit(start + lead - trail, end, "CENTER")
    if lead > 2 * trail and axis is X_AXIS and not any(_is_indented(block, frame) for block in frame.flow):
        return Fit(start + (lead if _has_two_ends(frame, lead) else trail), end - trail, "MAX")
    return Fit(start + lead, end - min(lead, trail), "MIN")


def _has_two_ends(frame: Block, lead: float) -> bool:
    """Whether a row is spread out, so that the room before it is padding, as where a bar passes under a sidebar."""
    if frame.axis is not X_AXIS or len(frame.flow) < 2 or frame.hint.justify == "MAX":
        return False
    first, second = frame.flow[:2]
    return frame.hint.justify == "SPACE_BETWEEN" or second.box.x - first.box.right > lead


def _rewraps(block: Block) -> bool:
    """Whether it holds a text whose number of lines depends on its width."""
    if block.flow:
        return any(map(_rewraps, block.flow))
    texts = (layer.text for layer in block.layer.walk(hidden=False) if layer.text and not is_label(layer))
    return any(not text.truncates for text in texts)


def common_fit(frame: Block, axis: Axis, hugs: bool, slack: float) -> Fit:
    """The alignment across the line that the most blocks have."""
    whole = flow_fit(frame, axis, hugs, slack)
    if len(frame.flow) == 1:
        return whole
    start, end = axis.span(frame.box)
    low = max(start, min(block.start(axis) for block in frame.flow))
    inside = [block.end(axis) for block in frame.flow if block.end(axis) <= end + EXACT]
    high = max(inside) if len(inside) == len(frame.flow) else max([*inside, end - (low - start)])
    high = max(low, min(high, end))
    margin = min(low - start, end - high)
    is_tight = hugs or is_snug(frame, axis)
    fits = [
        Fit(low, high if is_tight else end - margin, "MIN"),
        Fit(low, high, "CENTER") if is_tight else Fit(start, end, "CENTER"),
        Fit(low if is_tight else start + margin, high, "MAX"),
        Fit(start + margin, end - margin, "CENTER") if not hugs else Fit(low, high, "CENTER"),
    ]
    has_centred_text = any(block.layer.text and block.layer.text.align == "CENTER" for block in frame.flow)
    if axis is X_AXIS and not hugs and not any(block.elastic or block.loose for block in frame.flow):
        fits.insert(0, Fit(start, end, "CENTER"))
    usual = frame.hint.align or ("CENTER" if (high - low <= 64 if axis is Y_AXIS else has_centred_text) else "MIN")
    free = () if frame.hint.align else frame.flow
    growing = {block for block in free if axis is Y_AXIS and block.texts > 1 and _rewraps(block)}
    indented = {block for block in free if axis is X_AXIS and not hugs and _is_indented(block, frame)}

    def price(block: Block, fit: Fit) -> float:
        is_adrift = block in indented and fit.align == "MAX" and block.start(axis) > fit.start + slack + EXACT
        is_missed = is_adrift or fit.miss(block, axis) > slack + EXACT
        if block not in growing:
            return (0.1 if block.loose else 1) * is_missed
        # Texts that rewrap are held by their top, wherever that lies, so that the first of them stays put.
        return 0 if fit.align == "MIN" else 0.5 + 0.1 * is_missed

    def cost(fit: Fit) -> tuple[float, bool, bool]:
        missed = (price(block, fit) for block in frame.flow)
        # An icon that is a pixel off the middle of its caption was still meant to be centred.
        is_far_off = axis is X_AXIS and any(fit.miss(block, axis) > BY_EYE / 2 for block in frame.flow)
        return round(sum(missed), 1), is_far_off, fit.align != usual

    return min(fits, key=cost)
