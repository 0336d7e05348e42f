"""Finds the distances that differ between edges that show, along one axis.

Each block tells its parent how far its edges have shifted. A wrapper has no edges of its own and passes on those of
its content, so it does not matter which element holds a padding or a margin. On the way, each wrapper whose element
has other room around the content becomes a suspect. Only when a distance that shows has changed is a suspect blamed.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from figloop.compare import causes
from figloop.compare.arrangement import rearrangement
from figloop.compare.causes import Cause, is_close
from figloop.compare.differences import TOLERANCE, Difference, X, Y, interval
from figloop.compare.flows import END, MIDDLE, START, PairedBlock
from figloop.compare.marks import LINE, TEXT
from figloop.compare.texts import line_counts, text_of
from figloop.design.geometry import Box, overlap_size, share_before, union

_MOST_SUSPECTS = 200
_BOXES = ("in_design", "on_page")  # the fields of a PairedBlock


class Suspect(NamedTuple):
    """A wrapper whose element has other room around its content than the design has."""

    block: PairedBlock
    side: int
    amount: float  # how much further on its content lies, seen from that side of its element

    @property
    def signature(self) -> Hashable:
        """Equal for wrappers of one tag and class that differ from the design in the same way."""
        origin = self.block.partner and self.block.partner.origin
        step = origin.selector.rpartition(" ")[2].partition(":")[0] if origin else ""
        return step, self.side, round(abs(self.amount))


class Edge(NamedTuple):
    shift: float  # from the design to the page
    is_firm: bool  # False where spare room lies before it, which takes up any change
    outer: float  # the shift of the outermost element that ends here
    suspects: tuple[Suspect, ...] = ()


class Span(NamedTuple):
    block: PairedBlock
    edges: tuple[Edge, Edge, Edge]  # by START, MIDDLE and END

    @property
    def growth(self) -> float:
        return self.edges[END].shift - self.edges[START].shift

    @property
    def has_no_own_middle(self) -> bool:
        """Whether the middle shifts as the two sides imply. A centred text can shift within a box that stays."""
        start, middle, end = self.edges
        return start.is_firm and end.is_firm and is_close(middle.shift, (start.shift + end.shift) / 2)


class Deviation(NamedTuple):
    difference: Difference
    is_sure: bool  # False if another difference may have caused this one
    scope: PairedBlock  # where that other difference would lie
    axis: int
    amount: float
    strips: tuple[Box, Box] | None = None  # the stretch that was measured, in the design and on the page


def _span(block: PairedBlock, start: Edge, end: Edge, middle: Edge | None = None) -> Span:
    halves = tuple(
        Suspect(one, MIDDLE, amount / 2) for one, _, amount in start.suspects + end.suspects if abs(amount) > TOLERANCE
    )
    mean = Edge((start.shift + end.shift) / 2, start.is_firm and end.is_firm, (start.outer + end.outer) / 2, halves)
    return Span(block, (start, middle or mean, end))


def _shifts(ours: Box, theirs: Box, axis: int) -> tuple[float, float, float]:
    start, growth = theirs[axis] - ours[axis], theirs[axis + 2] - ours[axis + 2]
    return start, start + growth / 2, start + growth


def _soft(edge: Edge) -> Edge:
    return Edge(edge.shift, False, edge.shift)


class AxisSurvey:
    """Measures all blocks along one axis, and collects the distances that differ in `deviations`."""

    def __init__(self, root: PairedBlock, axis: int, harmless: Collection[Hashable] = ()) -> None:
        self.axis = axis
        self.deviations: list[Deviation] = []
        self.growth: dict[PairedBlock, float | None] = {}  # of its box, where the page has one
        self.noise: dict[PairedBlock, float] = {}  # how much its texts have grown or shrunk
        self.harmless: set[Hashable] = set(harmless)  # the signatures of suspects met in distances that match
        self._rearranged: dict[PairedBlock, Difference | None] = {}
        self._measure(root)

    def _measure(self, block: PairedBlock) -> Span:
        axis, partner = self.axis, block.partner
        self.growth[block] = partner.box[axis + 2] - block.box[axis + 2] if partner else None
        if block.mark.kind == TEXT:
            is_wrapped = axis == X and partner and max(line_counts(block.mark, partner)) > 1
            self.noise[block] = 0 if is_wrapped else abs(block.on_page[axis + 2] - block.in_design[axis + 2])
            return self._as_wrapper_edges(self._text(block))
        flow, loose = ([self._measure(child) for child in some] for some in (block.flow, block.loose))
        noises = [self.noise[child] for child in block.flow]
        self.noise[block] = sum(noises) if block.main == axis else max(noises, default=0)
        content = self._content(block, flow) if flow else None
        if content and not block.is_visible:
            span = self._as_wrapper_edges(content)
        else:
            span = _span(
                block, *(Edge(shift, True, shift) for shift in _shifts(block.in_design, block.on_page, axis)[::2])
            )
            self._check_box(span, content)
        for child in loose:
            self._check_loose(child, span, flow + loose)
        return span

    def _content(self, block: PairedBlock, flow: list[Span]) -> Span:
        frame = block.parent if block.is_line and block.parent else block
        if frame not in self._rearranged:
            self._rearranged[frame] = found = rearrangement(frame)
            if found and self.axis == X:
                self.deviations.append(Deviation(found, found.property == "order", frame, X, math.inf))
        if not self._rearranged[frame]:
            return self._along(block, flow) if block.main == self.axis else self._across(block, flow)
        start, _, end = _shifts(
            union([one.in_design for one in block.flow]), union([one.on_page for one in block.flow]), self.axis
        )
        return _span(block, Edge(start, False, start), Edge(end, False, end))

    def _text(self, block: PairedBlock) -> Span:
        assert block.partner
        axis, text = self.axis, text_of(block.mark)
        edges = [Edge(shift, True, shift) for shift in _shifts(block.in_design, block.on_page, axis)]
        is_wrapped = max(line_counts(block.mark, block.partner)) > 1
        is_joined = block.mark.is_joined or block.partner.is_joined
        has_room = not is_close(block.in_design[axis + 2], block.box[axis + 2])
        is_boxed = axis == X and (is_joined or text.auto_resize != "WIDTH_AND_HEIGHT" or is_wrapped)
        if not has_room and not is_boxed:
            return _span(block, edges[START], edges[END])
        anchor = int(2 * share_before((text.align, text.vertical_align)[axis]))
        start, middle, end = (edges[anchor] if side == anchor else _soft(edges[anchor]) for side in range(3))
        return Span(block, (start, middle, end))

    def _as_wrapper_edges(self, content: Span) -> Span:
        """The content's edges as those of its wrapper, which may have become a suspect."""
        block, partner = content.block, content.block.partner
        if not partner or block.mark.is_joined or partner.is_joined:
            return content
        edges = []
        is_same_size = abs(self.growth[block] or 0) <= 1
        for side, (edge, shift) in enumerate(zip(content.edges, _shifts(block.box, partner.box, self.axis))):
            if not edge.is_firm and is_same_size:
                edges.append(Edge(shift, True, shift))
            else:
                suspects = (Suspect(block, side, edge.outer - shift),) * (abs(edge.outer - shift) > 0.9)
                edges.append(edge._replace(outer=shift, suspects=(edge.suspects + suspects)[-_MOST_SUSPECTS:]))
        return Span(block, (edges[START], edges[MIDDLE], edges[END]))

    def _along(self, block: PairedBlock, flow: list[Span]) -> Span:
        axis, anchor = self.axis, block.anchor(self.axis)
        first, last = flow[0], flow[-1]
        self._check_gaps(block, flow)
        content = _span(block, first.edges[START], last.edges[END], first.edges[MIDDLE] if first is last else None)
        is_elastic = block.is_spread(axis) or any(child.sizing(axis) == "FILL" for child in block.flow)
        is_tight = block.touches(first.block, axis, START) and block.touches(last.block, axis, END)
        if is_tight and (is_elastic or block.sizing(axis) == "HUG"):
            return content
        return self._anchored(content, anchor, is_tight)

    def _anchored(self, content: Span, anchor: int, is_tight: bool) -> Span:
        """Only the side at which the content gathers says where its box lies."""
        start, middle, end = (
            edge if side == anchor else edge._replace(is_firm=False) if is_tight else _soft(content.edges[anchor])
            for side, edge in enumerate(content.edges)
        )
        return Span(content.block, (start, middle, end))

    def _check_gaps(self, block: PairedBlock, flow: list[Span]) -> None:
        axis = self.axis
        pairs = list(zip(flow, flow[1:]))
        amounts = [after.edges[START].shift - before.edges[END].shift for before, after in pairs]
        is_even = max(amounts, default=0) - min(amounts, default=0) <= TOLERANCE
        for (before, after), amount in zip(pairs, amounts):
            if is_close(amount, 0):
                self.harmless.update(one.signature for one in before.edges[END].suspects + after.edges[START].suspects)
                continue
            found = self._gap_causes(block, before, after, amount, is_even)
            in_design, on_page = (
                self._strip(block, box, interval(getattr(before.block, box), axis)[1], getattr(after.block, box)[axis])
                for box in _BOXES
            )
            self._add(found, block, amount, (in_design, on_page))

    def _gap_causes(self, block: PairedBlock, before: Span, after: Span, amount: float, is_even: bool) -> list[Cause]:
        """Why the gap between two neighbours differs by `amount`. `is_even` if all of the block's gaps differ alike."""
        axis, layout, has_more_gaps = self.axis, block.mark.layer.layout, len(block.flow) > 2
        end, start = before.edges[END], after.edges[START]
        distance = after.block.box[axis] - interval(before.block.box, axis)[1]
        is_slack = block.is_spread(axis) or bool(layout and distance > max(layout.gap, layout.cross_gap) + 1)
        if declared := causes.declared_gap(block, axis, distance, amount):
            return [Cause(declared, True)]
        if is_slack and (declared := causes.alignment(block, axis)):
            return [Cause(declared, False)]
        suspects = [*start.suspects, *(one._replace(amount=-one.amount) for one in end.suspects)]
        if blamed := self._blamed(suspects, amount, is_gap=True):
            return blamed
        odd = causes.space_between(before.block, after.block, axis, amount)
        if is_slack:
            return [Cause(odd, False)]
        # In a frame or cell of a set size, a gap may only take up what something else has gained.
        gains = [one.growth / share for one in (before, after) if one.block.sizing(axis) != "FILL" for share in (1, 2)]
        is_set = block.partner and is_close(self.growth[block] or 0, 0) and not (is_even and has_more_gaps)
        is_firm = end.is_firm and start.is_firm and not is_set and not any(is_close(gain, -amount) for gain in gains)
        if is_even and (has_more_gaps or odd.property.startswith("space")):
            return [Cause(causes.gap(block, axis, distance, amount), is_firm)]
        return [Cause(odd, is_firm or odd.element is not None)]

    def _across(self, block: PairedBlock, flow: list[Span]) -> Span:
        axis, anchor = self.axis, block.anchor(self.axis)
        stretched = [one for one in flow if one.block.sizing(axis) == "FILL" and one.block.spans_parent(axis)]
        is_hugging = block.sizing(axis) == "HUG" or not block.main
        edges = []
        for side in (START, MIDDLE, END):
            tied = flow if side == anchor else stretched
            agreed = self._shared_edge(block, [one for one in tied if one.edges[side].is_firm], side)
            if not agreed and side != MIDDLE and (side == anchor or is_hugging):
                agreed = self._outermost_edge(block, flow, side)
            edges.append(agreed)
        if not edges[MIDDLE] and (first := edges[START]) and (last := edges[END]):
            edges[MIDDLE] = _span(block, first, last).edges[MIDDLE]
        known = next(filter(None, (edges[anchor], *edges)), flow[0].edges[MIDDLE])
        start, middle, end = (edge or _soft(known) for edge in edges)
        return Span(block, (start, middle, end))

    def _outermost_edge(self, block: PairedBlock, flow: list[Span], side: int) -> Edge:
        """The edge of the child that reaches furthest on the page."""
        sign = 1 if side == END else -1
        reaches = [sign * interval(one.block.box, self.axis)[side == END] for one in flow]
        at = max(range(len(flow)), key=lambda at: reaches[at] + sign * flow[at].edges[side].shift)
        edge, short = flow[at].edges[side], sign * (max(reaches) - reaches[at])
        is_firm = edge.is_firm and any(block.touches(one.block, self.axis, side) for one in flow)
        return Edge(edge.shift - short, is_firm, edge.outer - short, edge.suspects)

    def _shared_edge(self, block: PairedBlock, flow: list[Span], side: int) -> Edge | None:
        """The edge that the children share. Those that depart from it are reported."""
        if not flow:
            return None
        axis, best = self.axis, self._likeliest_edge(block, flow[:30], side)
        agreeing = [one for one in flow if is_close(one.edges[side].shift, best.shift)]
        is_anchor = side == block.anchor(axis)
        for one in flow:
            edge = one.edges[side]
            amount = edge.shift - best.shift
            if is_close(amount, 0) or (side == MIDDLE and not is_anchor and one.has_no_own_middle):
                continue
            found = self._blamed(edge.suspects, amount)
            # A child of another size keeps one of its sides in line, whichever the page aligns it by.
            is_resized = not all(is_close(each.growth, 0) for each in (one, agreeing[0]))
            if not found and (declared := causes.alignment(block, axis)):
                found = [Cause(declared, is_anchor and not is_resized and is_close(self.growth[one.block] or 0, 0))]
            elif not found and not is_anchor:
                moved = causes.margin(one.block, axis, side, amount)
                found = [Cause(moved or causes.size_difference(one.block, axis, amount * (side - 1 or 2)), False)]
            found = found or [Cause(causes.offset(one.block, axis, side, amount), not is_resized)]
            self._add(found, block, amount, self._strips_to_side(block, one.block, side))
        suspects = tuple(itertools.islice((s for one in agreeing for s in one.edges[side].suspects), _MOST_SUSPECTS))
        return best._replace(suspects=suspects)

    def _likeliest_edge(self, block: PairedBlock, flow: list[Span], side: int) -> Edge:
        """Prefers an edge from which the CSS explains the others, then one in line with the frame, then the usual."""
        holder = next(one for one in _with_ancestors(block) if one.partner)
        assert holder.partner
        own = _shifts(holder.box, holder.partner.box, self.axis)[side]

        def support(edge: Edge) -> tuple[bool, bool, int]:
            odd = [(one, amount) for one in flow if not is_close(amount := one.edges[side].shift - edge.shift, 0)]
            is_explained = all(
                any(cause.is_sure for cause in self._blamed(one.edges[side].suspects, amount))
                or causes.margin(one.block, self.axis, side, amount)
                for one, amount in odd
            )
            return is_explained, is_close(edge.shift, own), -len(odd)

        options = list({round(one.edges[side].shift): one.edges[side] for one in flow}.values())
        return max(options, key=support) if len(options) > 1 else flow[0].edges[side]

    def _check_box(self, span: Span, content: Span | None) -> None:
        """Compares a box that shows with its content, and its size with the design's."""
        reported = len(self.deviations)
        if content:
            self._check_padding(span, content)
        if len(self.deviations) == reported and not is_close(span.growth, 0):
            self._check_size(span, content)

    def _check_padding(self, span: Span, content: Span) -> None:
        block, axis = span.block, self.axis
        for side, edge in enumerate(content.edges):
            amount = edge.shift - span.edges[side].shift
            is_implied = side == MIDDLE and content.has_no_own_middle
            # A page is at least as tall as its window, and may be no taller.
            is_window = not block.parent and side == END and axis == Y and is_close(span.growth, 0)
            if edge.is_firm and not is_close(amount, 0) and not is_implied and not is_window:
                own = causes.inside(block, axis, side, amount)
                found = [own] if own and own.is_sure else self._blamed(edge.suspects, amount)
                if not found and own:
                    is_alone = all(
                        is_close(self.growth[one] or 0, 0) for one in block.flow[:1] if one.mark.kind != TEXT
                    )
                    found = [own._replace(is_sure=side == START == block.anchor(axis) and is_alone)]
                ends = [interval(one.in_design, axis)[side == END] for one in block.flow]
                child = block.flow[ends.index(max(ends) if side == END else min(ends))]
                self._add(found, block, amount, self._strips_to_side(block, child, side))

    def _check_size(self, span: Span, content: Span | None) -> None:
        block, axis, drawn, seen = span.block, self.axis, span.block.in_design, span.block.on_page
        is_thickness = block.mark.kind == LINE and drawn[axis + 2] < drawn[3 - axis]
        is_hugging = content and block.sizing(axis) == "HUG" and is_close(content.growth, span.growth)
        if is_thickness or is_hugging or (not block.parent and axis == Y):
            return
        is_free = not (content or block.follows_parent(axis) or block.mark.children or block.mark.kind == LINE)
        is_scaled = abs(seen.width * drawn.height - seen.height * drawn.width) <= seen.width + drawn.width
        if axis == Y and is_scaled and not content and (block.follows_parent(X) or not is_free):
            return  # a picture keeps its proportions
        self.deviations.append(
            Deviation(causes.size_difference(block, axis, span.growth), is_free, block, axis, span.growth)
        )

    def _check_loose(self, child: Span, parent: Span, siblings: list[Span]) -> None:
        """A layer placed by hand is in place if it keeps to any side of its parent, or to a layer that it lies on."""
        near = [
            one for one in siblings[:200] if one is not child and min(overlap_size(one.block.box, child.block.box)) > 0
        ]
        under = [one for one in near if one.block in parent.block.flow or one.block.mark.order < child.block.mark.order]
        sides = [side for side in (START, MIDDLE, END) if child.edges[side].is_firm] or [START]
        marks = [(at, one.edges[at]) for one in (parent, *under) for at in sides]
        if any(is_close(child.edges[at].shift, shift) for at, edge in marks for shift in (edge.shift, edge.outer)):
            return
        amount = child.edges[sides[0]].shift - parent.edges[sides[0]].shift
        found = self._blamed(child.edges[sides[0]].suspects, amount)
        # What is pinned over a layout moves no further than the things around it do.
        reach = abs(parent.growth) + abs(child.growth)
        reach += max((abs(edge.shift - parent.edges[START].shift) for one in under for edge in one.edges), default=0)
        is_pinned = child.block.mark.layer.is_absolute and parent.block.flow and parent.block.partner
        is_sure = bool(is_pinned) and abs(amount) > reach + TOLERANCE
        found = found or [Cause(causes.offset(child.block, self.axis, sides[0], amount), is_sure)]
        self._add(found, parent.block, amount, None)

    def _blamed(self, suspects: Sequence[Suspect], amount: float, is_gap: bool = False) -> list[Cause]:
        """The suspects that account for the amount, alone or two together."""
        suspects = [one for one in suspects if one.signature not in self.harmless]
        matching = [one for one in suspects if is_close(one.amount, amount)]
        if not matching:
            pairs = itertools.combinations(suspects[:24], 2)
            matching = list(next((two for two in pairs if is_close(two[0].amount + two[1].amount, amount)), ()))
        signed = ((one, -one.amount if is_gap and one.side == END else one.amount) for one in matching)
        found = [cause for one, own in signed if (cause := causes.inside(one.block, self.axis, one.side, own))]
        return [cause for cause in found if cause.is_sure] or found

    def _strip(self, block: PairedBlock, box: str, start: float, end: float) -> Box:
        """The band across the block from `start` to `end`. `box` is one of _BOXES."""
        holder = next((one for one in _with_ancestors(block) if one.is_visible or one.main == 1 - self.axis), block)
        across: Box = getattr(holder if holder.is_visible else block, box)
        start, size = min(start, end), abs(end - start)
        return across._replace(x=start, width=size) if self.axis == X else across._replace(y=start, height=size)

    def _strips_to_side(self, block: PairedBlock, child: PairedBlock, side: int) -> tuple[Box, Box]:
        """The stretch between a child and that side of its parent."""
        strips = []
        for name in _BOXES:
            outer, inner = interval(getattr(block, name), self.axis), interval(getattr(child, name), self.axis)
            ends = ((outer[0], inner[0]), outer, (inner[1], outer[1]))[side]
            strips.append(self._strip(block, name, *ends))
        return strips[0], strips[1]

    def _add(self, found: list[Cause], scope: PairedBlock, amount: float, strips: tuple[Box, Box] | None) -> None:
        self.deviations += (Deviation(*cause, scope, self.axis, amount, strips) for cause in found)


def _with_ancestors(block: PairedBlock | None) -> list[PairedBlock]:
    chain = []
    while block:
        chain.append(block)
        block = block.parent
    return chain
