"""Drops the differences of size and distance that follow from other differences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from figloop.compare.causes import is_close
from figloop.compare.differences import TOLERANCE, Difference, X, Y
from figloop.compare.flows import PairedBlock
from figloop.compare.marks import TEXT, Mark
from figloop.compare.spacing import AxisSurvey, Deviation
from figloop.compare.texts import absent_font, line_counts, line_height_difference, main_font
from figloop.css.numbers import px
from figloop.design.geometry import Box, overlap_size
from figloop.design.text_metrics import line_height


def layout_differences(
    root: PairedBlock, known: list[Difference], missing: list[Mark], extra: list[Mark]
) -> list[Difference]:
    """`known` are the differences of look and content, which may move things too."""
    surveys = _survey(root, X), _survey(root, Y)
    causes = _KnownCauses(surveys)
    for difference in known:
        causes.accept(difference)
    deviations = [*surveys[X].deviations, *surveys[Y].deviations, *_wrapping(surveys[X])]
    holes = [[mark.box for mark in side if not mark.side] for side in (missing, extra)]
    borders = {
        one.mark.parent if one.mark.side else one.mark
        for one in known
        if one.property.startswith("border") and one.axes
    }
    kept = []
    for deviation in sorted(deviations, key=lambda one: _precedence(one, surveys[one.axis])):
        if deviation.strips and any(map(_is_crossed, deviation.strips, holes)):
            continue
        if abs(deviation.amount) <= TOLERANCE + _measuring_error(deviation) and deviation.amount:
            continue
        if deviation.difference.mark in borders and deviation.difference.property.startswith("padding"):
            continue
        if deviation.is_sure or not causes.explains(deviation):
            kept.append(_line_height_behind(deviation) or deviation.difference)
            causes.accept(kept[-1])
    return kept


def _survey(root: PairedBlock, axis: int) -> AxisSurvey:
    """Twice if need be: the first pass learns which wrappers differ from the design without harm."""
    first = AxisSurvey(root, axis)
    return AxisSurvey(root, axis, first.harmless) if first.deviations and first.harmless else first


def _measuring_error(deviation: Deviation) -> float:
    """How much the texts at hand have changed for lack of their font. An icon font's glyphs are not measured alike."""
    scope, axis = deviation.scope, deviation.axis
    if deviation.difference.property == "gap" and _is_in_css(deviation.difference):
        return 0
    if axis == Y and scope.mark.layer.layout and scope.mark.layer.layout.align == "BASELINE":
        return TOLERANCE  # each side rounds the place of each baseline
    return max(
        (
            abs(one.on_page[axis + 2] - one.in_design[axis + 2])
            for one in (scope, *scope.flow[:20])
            if one.partner and one.mark.layer.text and (one.mark.kind != TEXT or absent_font(one.mark, one.partner))
        ),
        default=0,
    )


def _precedence(deviation: Deviation, survey: AxisSurvey) -> tuple[object, ...]:
    """Widths decide heights. Widths pass from the outside in, and heights from the inside out."""
    mark = deviation.scope.mark
    place = (mark.order, 0) if deviation.axis == X else (mark.last, -mark.order)
    return not deviation.is_sure, deviation.axis, not _is_own_size(deviation, survey), place


def _line_height_behind(deviation: Deviation) -> Difference | None:
    """A taller line can move what lies beside it, and stay in place itself."""
    difference, amount = deviation.difference, abs(deviation.amount)
    if deviation.axis == X or not difference.property.startswith(("padding", "y", "space")) or _is_in_css(difference):
        return None
    frame = difference.mark if difference.property.startswith("padding") else deviation.scope.mark
    is_row = frame.layer.layout and frame.layer.layout.mode == "HORIZONTAL"
    growth = frame.partner.box.height - frame.box.height if frame.partner else 0
    for mark in frame.walk() if is_row or frame.last - frame.order < 16 else ():
        if mark.kind == TEXT and mark.partner and (found := next(line_height_difference(mark, mark.partner), None)):
            change = abs(main_font(mark.partner).line_height_px - line_height(main_font(mark)))
            is_tallest = is_row and TOLERANCE < growth <= change + TOLERANCE
            if is_tallest or is_close(amount, change) or is_close(amount, change / 2):
                return found
    return None


def _is_in_css(difference: Difference) -> bool:
    origin = difference.mark.partner and difference.mark.partner.origin
    if origin and difference.property == "gap":
        return difference.page in map(px, filter(None, origin.gap))
    return bool(origin and difference.property.startswith("padding") and difference.page in map(px, origin.padding))


def _is_own_size(deviation: Deviation, survey: AxisSurvey) -> bool:
    """Whether a box has another size although nothing around it gives it one."""
    block = deviation.scope
    follows_parent = block.parent and block.follows_parent(deviation.axis) and _has_grown(block.parent, survey)
    is_size = deviation.difference.property in ("width", "height", "lines") and not deviation.strips
    is_shared = deviation.axis == X and block.sizing(X) == "FILL" and block.parent and block.parent.main == X
    return is_size and not follows_parent and not is_shared


def _has_grown(block: PairedBlock, survey: AxisSurvey) -> bool:
    while survey.growth[block] is None and block.parent:
        block = block.parent
    return abs(survey.growth[block] or 0) > 1


def _is_crossed(strip: Box, holes: Sequence[Box]) -> bool:
    return any(min(overlap_size(strip, hole)) > 0 for hole in holes)


def _wrapping(survey: AxisSurvey) -> Iterator[Deviation]:
    for block in survey.growth:
        mark, other = block.mark, block.partner
        if mark.kind == TEXT and other and not absent_font(mark, other):
            ours, theirs = line_counts(mark, other)
            if ours != theirs:
                growth = other.box.width - mark.box.width
                found = Difference(mark, "lines", str(ours), str(theirs), axes=(Y,))
                yield Deviation(found, False, block, X, abs(growth) + survey.noise[block] + 2 * TOLERANCE)


class _KnownCauses:
    """The differences that are reported so far, by the blocks whose content each may have moved."""

    def __init__(self, surveys: tuple[AxisSurvey, AxisSurvey]) -> None:
        self._surveys = surveys
        self._blocks = {block.mark: block for block in surveys[X].growth if not block.is_line}
        # For each axis and block, the differences inside it that may have moved its content.
        self._inside: tuple[dict[PairedBlock, dict[tuple[str, ...], Difference]], ...] = ({}, {})

    def accept(self, difference: Difference) -> None:
        marks = (difference.mark, *difference.mark.ancestors())
        start = next((self._blocks[mark] for mark in marks if mark in self._blocks), None)
        for axis in difference.axes:
            block = start
            while block:
                self._inside[axis].setdefault(block, {})[_values(difference)] = difference
                if block is not start and block.is_visible and self._keeps_size(block, axis):
                    break
                block = block.parent

    def _keeps_size(self, block: PairedBlock, axis: int) -> bool:
        growth = self._surveys[axis].growth[block]
        return growth is not None and abs(growth) <= 1

    def explains(self, deviation: Deviation) -> bool:
        """Looks in the deviation's scope, and further out as long as the size there comes from outside."""
        axis, own = deviation.axis, deviation.difference
        block: PairedBlock | None = deviation.scope
        while block:
            if not all(_have_one_cause(own, other) for other in self._inside[axis].get(block, {}).values()):
                return True
            is_pushed = block is deviation.scope or block.main == axis or block.sizing(axis) == "HUG"
            if is_pushed and abs(deviation.amount) <= TOLERANCE + self._surveys[axis].noise[block]:
                return True
            if self._keeps_size(block, axis) or (axis == Y and not block.follows_parent(Y) and not block.is_line):
                return False
            block = block.parent
        return False


def _values(difference: Difference) -> tuple[str, ...]:
    return difference.property, difference.design, difference.page


def _have_one_cause(one: Difference, other: Difference) -> bool:
    """Like differences have one cause, as have the sides of a padding. They do not explain each other."""
    if one.property.startswith("padding") and other.property.startswith("padding"):
        return one.mark is other.mark or _values(one)[1:] == _values(other)[1:]
    return _values(one) == _values(other)
