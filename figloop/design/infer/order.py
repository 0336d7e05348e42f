"""Orders each frame's children so that what overlaps is painted as before."""

from __future__ import annotations

import heapq
from collections import defaultdict

from figloop.design.geometry import union
from figloop.design.infer.blocks import Block, NoLayout, Pairs, Survey, overlaps, weight
from figloop.design.layout import box_in_parent
from figloop.design.overlaps import shadow_boxes


def reaching_pairs(blocks: list[Block], survey: Survey, shadows: bool) -> Pairs:
    """The pairs that overlap, the lower first, counting children that stick out and perhaps shadows."""
    owners = {}
    for block in blocks:
        own, reach = box_in_parent(block.layer), survey.reach_of(block.layer)
        boxes = [reach._replace(x=reach.x + block.box.x - own.x, y=reach.y + block.box.y - own.y)]
        for box in shadow_boxes(block.layer) if shadows else ():
            x, y = block.box.x - block.layer.box.x, block.box.y - block.layer.box.y
            boxes.append(box._replace(x=box.x + x, y=box.y + y))
        owners[Block(block.layer, union(boxes), z=block.z)] = block
    return [(owners[low], owners[high]) for low, high in overlaps(list(owners))]


def keep_paint_order(root: Block, pairs: Pairs, preferred: Pairs, *, can_reverse: bool) -> None:
    """Each pair is a lower and an upper block. `pairs` must keep their order, and `preferred` keep it where they can.

    `can_reverse` says whether the root may paint its first child on top.
    """
    paths: dict[Block, tuple[Block, ...]] = {root: (root,)}
    frames = [root]
    for frame in frames:
        for child in frame.flow + frame.over:
            paths[child] = (*paths[frame], child)
            if child.flow or child.over:
                frames.append(child)
    (rules, causes), (preferred_rules, _) = _by_frame(pairs, paths), _by_frame(preferred, paths)
    for frame in frames:
        is_free = can_reverse or frame is not root
        order = _ordered(frame, rules[frame] + preferred_rules[frame], is_free) or _ordered(
            frame, rules[frame], is_free
        )
        if order is None:
            raise NoLayout(_culprits(frame, rules[frame], causes[frame]))
        frame.layer.children = [block.layer for block in order]


def _by_frame(pairs: Pairs, paths: dict[Block, tuple[Block, ...]]) -> tuple[dict[Block, Pairs], dict[Block, Pairs]]:
    """For each frame, the pairs of its children that must keep their order, and the pair that caused each."""
    rules: dict[Block, Pairs] = defaultdict(list)
    causes: dict[Block, Pairs] = defaultdict(list)
    for low, high in pairs:
        if low in paths and high in paths and not _are_same_color_texts(low, high):
            for frame, under, above in zip(paths[low], paths[low][1:], paths[high][1:]):
                if under is not above:
                    rules[frame].append((under, above))
                    causes[frame].append((low, high))
                    break
    return rules, causes


def _ordered(frame: Block, rules: Pairs, can_reverse: bool) -> list[Block] | None:
    order, layout = _sorted(frame, rules, first_on_top=False), frame.layer.layout
    has_mask = any(block.layer.mask for block in frame.over)
    if order is None and can_reverse and layout and layout.mode != "GRID" and not has_mask:
        order = _sorted(frame, rules, first_on_top=True)
        frame.layer.layout = layout._replace(first_on_top=order is not None)
    return order


def _are_same_color_texts(a: Block, b: Block) -> bool:
    """Two texts of one colour look the same in either order."""
    return bool(a.layer.text and b.layer.text) and a.layer.fills == b.layer.fills


def _sorted(frame: Block, rules: Pairs, first_on_top: bool) -> list[Block] | None:
    """The flow in reading order, with the absolute children among it. None if no order obeys the rules."""
    if not rules and not frame.over:
        return frame.flow
    flow = frame.flow[::-1] if first_on_top else frame.flow
    blocks = flow + sorted(frame.over, key=lambda block: block.z)
    places = {block: place for place, block in enumerate(blocks)}
    waiting, after = [0] * len(blocks), defaultdict(list)
    for low, high in [*rules, *zip(flow, flow[1:])]:
        waiting[places[high]] += 1
        after[places[low]].append(places[high])
    ready = [(block.z, place) for place, block in enumerate(blocks) if not waiting[place]]
    heapq.heapify(ready)
    order = []
    while ready:
        _, place = heapq.heappop(ready)
        order.append(blocks[place])
        for later in after[place]:
            waiting[later] -= 1
            if not waiting[later]:
                heapq.heappush(ready, (blocks[later].z, later))
    if len(order) < len(blocks):
        return None
    return order[::-1] if first_on_top else order


def _culprits(frame: Block, rules: Pairs, causes: Pairs) -> list[Block]:
    """The blocks to take out of the flow, so that an order may exist."""
    places = {block: place for place, block in enumerate(frame.flow)}
    backwards = [
        min(cause, key=weight)
        for (low, high), cause in zip(rules, causes)
        if low in places and high in places and places[low] > places[high]
    ]
    if backwards:
        return backwards
    # An absolute child lies between blocks of the flow. Free the lighter side of it.
    under = [cause[0] for (low, high), cause in zip(rules, causes) if low in places and high not in places]
    above = [cause[1] for (low, high), cause in zip(rules, causes) if high in places and low not in places]
    sides = [side for side in (under, above) if side] or [[block for cause in causes for block in cause]]
    return min(sides, key=lambda side: (sum(block.texts for block in side), len(side)))
