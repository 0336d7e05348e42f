"""Finds each mark's partner on the other side.

Tags, and words and pictures that occur once, give the first pairs. Each pair then predicts where its neighbours lie,
nearest relatives first, so that a shift or a missing item misleads nothing beyond itself. Boxes pair by what they hold.
"""

from __future__ import annotations

import bisect
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from figloop.compare.joining import join_fills, join_lines, join_texts
from figloop.compare.marks import BOX, DRAWING, LINE, TEXT, Mark, flat_color, is_same_color, letters, number
from figloop.design.geometry import Box, union
from figloop.design.queries import visible_paints

_NEIGHBOURS = 3  # on either side, in document order and from top to bottom
_MOST_CANDIDATES = 200
_LARGEST_ITEM = 24  # marks
_WORST = 12  # the highest cost of a pair
_PairCost = Callable[[Mark, Mark], float]


def counterpart(design: Mark, page: Mark) -> Mark:
    """The page, or the element in it that holds everything and is tagged as, or more like, the design's root."""
    chain = [page]
    while len(chain[-1].children) == 1 and chain[-1].children[0].children:
        chain += chain[-1].children
    color = flat_color(visible_paints(design.layer.fills))

    def misfit(mark: Mark) -> float:
        is_window = bool(mark.origin and mark.origin.tag in ("html", "body"))
        heights = math.log2(1 + abs(mark.box.height - design.box.height))
        is_like = is_same_color(color, flat_color(visible_paints(mark.layer.fills)))
        return abs(mark.box.width - design.box.width) + heights + mark.box.y / 4 + is_window - 2 * is_like

    # A painted element may have its look from a child that the capture merged into it.
    tagged = [mark for mark in chain if mark.origin and mark.origin.node == design.layer.id and not mark.shows]
    best = min(tagged or chain, key=misfit)
    best.stack = [mark for mark in chain[: chain.index(best)] if mark.layer.fills]
    for at, mark in enumerate(best.stack):
        mark.order = at - len(best.stack)
    best.parent, best.shows = None, True
    return best


def pair(design: Mark, page: Mark) -> None:
    join_texts(design, page)
    join_texts(page, design)
    join_fills(design, page)
    join_fills(page, design)
    join_lines(design)
    join_lines(page)
    ours, theirs = number(design)[1:], number(page)[1:]
    _link(design, page)
    _pair_by_key(ours, theirs, _tag)
    leaves = [mark for mark in ours if not mark.children], [mark for mark in theirs if not mark.children]
    _pair_by_key(*leaves, lambda mark: mark.key or mark.image)
    known = {outer for mark in ours if mark.partner for outer in mark.ancestors()}
    _pair_within_items(design, page)
    texts = [mark for mark in ours if mark.kind == TEXT], [mark for mark in theirs if mark.kind == TEXT]
    for some in (texts, leaves):  # words tell more than shapes do
        for reach in (2, 48, 400):
            _pair_nearby(design, *some, reach, _cost_if_alike)
        _pair_by_key(*texts, lambda mark: mark.key, math.inf)
        _restore_order(some[0], known)
        _pair_by_key(*leaves, _words_on_background)
    _pair_nearby(design, *texts, 400, _cost_if_named_after)
    _pair_holders(design, page, lambda one, other: one.shows and other.shows)
    shown = list(filter(_is_landmark, ours)), list(filter(_is_landmark, theirs))
    for reach in (2, 64):
        _pair_nearby(design, *shown, reach, _pair_cost)
    _pair_holders(design, page, lambda one, other: True)
    _pair_only_children(ours)
    _pair_nearby(design, ours, theirs, 2, _cost_if_same_box)
    if not design.layer.clips:  # what lies outside such a frame shows, so the page may have it too
        outside = [mark for mark in leaves[0] if mark.is_optional and mark.kind != TEXT]
        _pair_by_key(outside, [mark for mark in leaves[1] if mark.kind != TEXT], _size)
    for mark in reversed(ours):
        if mark.partner:
            _finish_pair(mark, mark.partner)


def _finish_pair(mark: Mark, partner: Mark) -> None:
    """Unpairs two wrappers that hold no pair, and narrows a picture's box to what the page's picture covers."""
    is_wrapper = mark.children and not (mark.shows or partner.shows)
    if is_wrapper and not any(inner.partner for child in mark.children for inner in child.walk()):
        mark.partner = partner.partner = None
        return
    if any(paint.scale_mode == "FIT" for paint in mark.layer.fills):
        mark.bounds = (mark.box, _letterboxed(mark.box, partner.box))
    if mark.bounds:
        mark.box = min(mark.bounds, key=lambda box: round(_size_difference(box, partner.box)))
    if mark.ink and partner.ink and _size_difference(mark.box, partner.box) > 1:
        is_bare = mark.layer.type == "VECTOR"  # so it has no frame to compare with the SVG's box
        if _size_difference(mark.ink, partner.ink) < (_size_difference(mark.box, partner.box) if is_bare else 1):
            mark.box, partner.box = mark.ink, partner.ink


def _is_landmark(mark: Mark) -> bool:
    return mark.shows or bool(mark.partner) or not mark.children


def _letterboxed(box: Box, picture: Box) -> Box:
    """What an image covers that is fitted into the box, if it has the proportions of the page's picture."""
    scale = min(box.width / (picture.width or 1), box.height / (picture.height or 1))
    width, height = picture.width * scale, picture.height * scale
    return Box(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height)


def _link(one: Mark, other: Mark) -> None:
    one.partner, other.partner = other, one


def _tag(mark: Mark) -> Hashable:
    node = mark.origin.node if mark.origin else mark.layer.id
    return node and (node, mark.kind == TEXT, mark.side)


def _words_on_background(mark: Mark) -> Hashable:
    """The paired texts on a shape that covers its parent. Its size follows theirs, so it tells little."""
    holder = mark.parent
    if not holder or mark.kind != BOX or mark is not holder.children[0] or _size_difference(mark.box, holder.box) > 1:
        return None
    texts = (one for one in holder.walk() if one.kind == TEXT)
    return frozenset(frozenset((one, one.partner)) for one in texts if one.partner)


def _by_key(marks: Iterable[Mark], key: Callable[[Mark], Hashable]) -> dict[Hashable, list[Mark]]:
    groups = defaultdict(list)
    for mark in marks:
        if not mark.partner and (found := key(mark)):
            groups[found].append(mark)
    return groups


def _pair_by_key(ours: list[Mark], theirs: list[Mark], key: Callable[[Mark], Hashable], most: float = 1) -> None:
    """Pairs in order the marks with one key, if both sides have equally many and no more than `most`."""
    others = _by_key(theirs, key)
    for found, marks in _by_key(ours, key).items():
        if len(marks) == len(others[found]) <= most:
            for one, other in zip(marks, others[found]):
                _link(one, other)


def _look(mark: Mark) -> Hashable:
    return mark.key or (mark.kind, mark.image, _color(mark), round(mark.box.width), round(mark.box.height))


def _pair_within_items(design: Mark, page: Mark) -> None:
    """Pairs like leaves in two small boxes that hold the same pairs. Places mislead once such a card has moved."""
    theirs = _holders(page, False)
    items = [(chain[0][0], theirs[key][0][0]) for key, chain in _holders(design, True).items() if key in theirs]
    for item in sorted(items, key=lambda item: item[0].last - item[0].order):
        if all(box.last - box.order <= _LARGEST_ITEM for box in item):
            ours, others = ([mark for mark in box.walk() if not mark.children] for box in item)
            _pair_by_key(ours, others, _look, math.inf)


def _restore_order(marks: list[Mark], known: set[Mark]) -> None:
    """Marks that look the same and lie in one row or column on both sides keep their order.

    `known` are the boxes that hold something unique. A mark stays with such a box, since the box may have moved.
    """
    for axis in (0, 1):
        lines = defaultdict(list)
        for mark in marks:
            if (other := mark.partner) and not (other.origin and other.origin.node):
                holder = next((outer for outer in mark.ancestors() if outer in known), None)
                lines[_look(mark), holder, round(mark.box[1 - axis]), round(other.box[1 - axis])].append((mark, other))
        for line in lines.values():
            ours, theirs = (sorted(side, key=lambda one: one.box[axis]) for side in zip(*line))
            for mark, other in zip(ours, theirs):
                _link(mark, other)


def _pair_only_children(ours: list[Mark]) -> None:
    """Pairs by position the leaves left over in two partners. They have changed too much to be known by their look."""
    for mark in ours:
        if mark.partner:
            left = [[one for one in side.children if not one.partner] for side in (mark, mark.partner)]
            if len(left[0]) == len(left[1]):
                for one, other in zip(*left):
                    if one.kind == other.kind and not (one.children or other.children or one.side != other.side):
                        _link(one, other)


def _size(mark: Mark) -> Hashable:
    return mark.shows and (round(mark.box.width), round(mark.box.height))


def _size_difference(one: Box, other: Box) -> float:
    return abs(one.width - other.width) + abs(one.height - other.height)


def _least_size_difference(one: Mark, other: Mark) -> float:
    gap = (
        min(_size_difference(box, other.box) for box in one.bounds)
        if one.bounds
        else _size_difference(one.box, other.box)
    )
    return min(gap, _size_difference(one.ink, other.ink)) if one.ink and other.ink else gap


def _cost_if_alike(one: Mark, other: Mark) -> float:
    if TEXT in (one.kind, other.kind):
        return abs(one.runs[0].font.size - other.runs[0].font.size) / 4 if one.key == other.key else math.inf
    is_like = one.kind == other.kind or (one.kind == DRAWING and other.image)
    # A line often takes the room that words leave, so its length varies with theirs.
    slack = max(3, one.box.width / 8) if one.kind == LINE else 3
    return _pair_cost(one, other) if is_like and _least_size_difference(one, other) <= slack else math.inf


def _cost_if_named_after(one: Mark, other: Mark) -> float:
    """A text that was reworded often keeps its earlier words as its layer's name."""
    return _pair_cost(one, other) if letters(one.layer.name).casefold() == other.key else math.inf


def _cost_if_same_box(one: Mark, other: Mark) -> float:
    return 0 if one.kind == other.kind == BOX and _size_difference(one.box, other.box) <= 2 else math.inf


def _pair_cost(one: Mark, other: Mark) -> float:
    if (one.kind == TEXT) != (other.kind == TEXT):
        return math.inf
    if one.kind == TEXT:
        words = [set(mark.words.casefold().split()) for mark in (one, other)]
        fonts = one.runs[0].font, other.runs[0].font
        shared = len(words[0] & words[1]) / max(len(words[0] | words[1]), 1)
        return 4 * (1 - shared) + min(abs(fonts[0].size - fonts[1].size) / 2, 4) + (fonts[0].weight != fonts[1].weight)
    scale = max(one.box.width + one.box.height, other.box.width + other.box.height, 1)
    cost = 14 * _least_size_difference(one, other) / scale + (one.shows != other.shows) + (one.side != other.side) / 2
    if one.kind != other.kind:
        return cost + (6 if LINE in (one.kind, other.kind) else 2)
    if one.kind == LINE and (one.box.width > one.box.height) != (other.box.width > other.box.height):
        return math.inf
    cost += _color(one) != _color(other)
    return cost + 3 * (bool(one.image) != bool(other.image)) + 2 * (bool(one.children) != bool(other.children))


def _color(mark: Mark) -> str:
    fills = mark.layer.fills
    return fills[-1].color.hex if fills and mark.kind == BOX else ""


def _across(one: Box, other: Box, shift: float = 0) -> float:
    """How far the other box lies to the right, by the edge or centre that agrees best, since widths may differ."""
    left, growth = other.x - one.x - shift, other.width - one.width
    return min(left, left + growth / 2, left + growth, key=abs)


def _pair_nearby(root: Mark, ours: list[Mark], theirs: list[Mark], reach: float, pair_cost: _PairCost) -> None:
    """Pairs the marks that lie within `reach` of where a paired neighbour puts them."""
    free = sorted((mark for mark in theirs if not mark.partner), key=lambda mark: mark.box.centre_y)
    if not free or all(mark.partner for mark in ours):
        return
    middles = [mark.box.centre_y for mark in free]
    neighbours = _neighbours(root, ours)
    queue: list[tuple[float, int, int, Mark, Mark]] = []
    found: dict[tuple[Mark, int, int], list[tuple[float, Mark]]] = {}
    ties = itertools.count()

    def candidates(mark: Mark, dx: float, dy: float) -> Iterator[tuple[float, Mark]]:
        middle = mark.box.centre_y + dy
        slack = reach if reach <= 2 else reach + mark.box.height / 2
        nearest = bisect.bisect(middles, middle)
        first = max(bisect.bisect_left(middles, middle - slack), nearest - _MOST_CANDIDATES)
        for other in free[first : min(bisect.bisect(middles, middle + slack), nearest + _MOST_CANDIDATES)]:
            if not other.partner and (cost := pair_cost(mark, other)) < _WORST:
                top, growth = other.box.y - mark.box.y - dy, other.box.height - mark.box.height
                distance = abs(_across(mark.box, other.box, dx)) + min(abs(top), abs(top + growth / 2))
                cost += 6 * distance / max(reach, 16)
                if distance <= 2 * reach and cost < _WORST:
                    yield cost, other

    def propose(anchor: Mark, partner: Mark) -> None:
        for mark in neighbours[anchor]:
            if not mark.partner:
                is_below = mark.box.y >= anchor.box.bottom and anchor.parent
                dx = _across(anchor.box, partner.box)
                dy = partner.box.bottom - anchor.box.bottom if is_below else partner.box.y - anchor.box.y
                place = mark, round(dx), round(dy)
                if place not in found:
                    found[place] = heapq.nsmallest(3, candidates(mark, dx, dy), key=lambda one: one[0])
                for cost, other in found[place]:
                    remoteness = _remoteness(anchor, mark)
                    rank = cost + remoteness + max(_remoteness(partner, other) - remoteness, 0)
                    heapq.heappush(queue, (rank, mark.order, next(ties), mark, other))

    for anchor in (root, *ours):
        if anchor.partner:
            propose(anchor, anchor.partner)
    while queue:
        *_, mark, other = heapq.heappop(queue)
        if not mark.partner and not other.partner:
            _link(mark, other)
            propose(mark, other)


def _neighbours(root: Mark, marks: list[Mark]) -> dict[Mark, dict[Mark, None]]:
    near: dict[Mark, dict[Mark, None]] = {mark: {} for mark in (root, *marks)}
    for line in ([root, *marks], [root, *sorted(marks, key=lambda mark: (mark.box.y, mark.box.x))]):
        for at, mark in enumerate(line):
            near[mark].update(dict.fromkeys(line[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]))
    near[root].update(dict.fromkeys(marks))
    return near


def _remoteness(one: Mark, other: Mark) -> float:
    """Grows with the size of the smallest part of the design that holds both."""
    while one.parent and not one.order <= other.order <= one.last:
        one = one.parent
    return math.log2(one.last - one.order + 1)


def _holders(root: Mark, is_design: bool) -> dict[Hashable, list[tuple[Mark, Box]]]:
    """The unpaired boxes, outermost first and each with its content's bounds, by the paired leaves that they hold."""
    content: dict[Mark, tuple[int, Box]] = {}
    chains = defaultdict(list)
    for mark in reversed(list(root.walk())):
        held = [content[child] for child in mark.children if child in content]
        if held:
            content[mark] = sum(key for key, _ in held), union([box for _, box in held])
            if not mark.partner and not _is_background_of_drawing(mark):
                chains[content[mark][0]].append((mark, content[mark][1]))
        elif mark.partner and not mark.side:
            # A hash that both partners share, so that a sum of such hashes identifies a set of leaves.
            content[mark] = hash((0.5, (mark if is_design else mark.partner).order)) ** 2, mark.box
    return {key: chain[::-1] for key, chain in chains.items()}


def _is_background_of_drawing(mark: Mark) -> bool:
    """Whether the other side has this box and the drawing in it as one filled drawing."""
    whole = mark.children[0].partner if len(mark.children) == 1 and mark.shows else None
    return bool(whole and whole.kind == DRAWING and whole.layer.fills and _size_difference(whole.box, mark.box) <= 2)


def _pair_holders(design: Mark, page: Mark, may_pair: Callable[[Mark, Mark], bool]) -> None:
    theirs = _holders(page, False)
    for key, chain in _holders(design, True).items():
        others = theirs.get(key, [])
        options = []
        for (depth, (one, inner)), (level, (other, held)) in itertools.product(enumerate(chain), enumerate(others)):
            if may_pair(one, other):
                padding = abs(one.box.height - inner.height - other.box.height + held.height)
                misfit = (
                    padding + abs(one.box.y - inner.y - other.box.y + held.y) + abs(one.box.width - other.box.width)
                )
                is_level = len(chain) == len(others) and depth == level
                cost = math.log2(1 + misfit) - 5 * is_level + 2 * (one.shows != other.shows)
                options.append((cost, depth, level, one, other))
        for *_, one, other in sorted(options, key=lambda option: option[:3]):
            if not one.partner and not other.partner:
                _link(one, other)
