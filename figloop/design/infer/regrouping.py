"""Groups say little about layout. This finds the blocks that a container really holds."""

from __future__ import annotations

from collections import defaultdict

from figloop.design.geometry import IDENTITY, Box, contains, overlap_size, union
from figloop.design.infer.blocks import (
    ADDED,
    NO_HINT,
    PATHS,
    Block,
    Survey,
    area,
    can_follow,
    copied,
    is_box,
    is_plain,
    overlaps,
)
from figloop.design.layout import box_in_parent
from figloop.design.model import Layer
from figloop.design.queries import fill_opacity, is_painted
from figloop.design.roles import has_control_name


def members(container: Layer, survey: Survey) -> list[Block]:
    """The visible children, back to front, after moving strays into groups and opening groups that cut across."""
    layers = _with_drawings(_with_masked_apart(container, survey), container, survey)
    blocks = _numbered([survey.block(layer) for layer in layers])
    while len(blocks) > 1 and any(map(_can_adopt, blocks)):
        blocks = _numbered(_after_adoption(blocks, survey))
        crossed = set() if survey.keep_layers else _crossed_groups(blocks, survey)
        if not crossed:
            break
        opened = (_opened(block, survey) if block in crossed else [block] for block in blocks)
        blocks = _numbered([block for some in opened for block in some])
    return blocks


def _numbered(blocks: list[Block]) -> list[Block]:
    for z, block in enumerate(blocks):
        block.z = z
    return blocks


def _moved(layer: Layer, box: Box, into: Box) -> Layer:
    """A copy of the layer that is at `box`, in the coordinates of `into`."""
    copy, own = copied(layer), box_in_parent(layer)
    copy.transform = IDENTITY._replace(e=box.x - own.x - into.x, f=box.y - own.y - into.y).times(layer.transform)
    return copy


def _with_masked_apart(container: Layer, survey: Survey) -> list[Layer]:
    """A mask applies to the siblings after it, so unless it comes first, they get a frame of their own."""
    shown = container.visible_children
    starts = [index for index, child in enumerate(shown) if child.mask]
    if starts in ([], [0]):
        return shown
    parts = shown[: starts[0]]
    for start, end in zip(starts, [*starts[1:], len(shown)]):
        parts.append(_framed(shown[start:end], box_in_parent(shown[start]), "Masked", container, survey))
    return parts


def _with_drawings(layers: list[Layer], container: Layer, survey: Survey) -> list[Layer]:
    """Loose paths that follow each other and touch are one drawing."""
    runs: list[tuple[list[Layer], Box | None]] = []
    for layer in layers:
        is_path = layer.type in PATHS and not layer.mask and layer.id not in survey.hints
        box, last = box_in_parent(layer), runs[-1][1] if runs else None
        if is_path and last and min(overlap_size(last, box)) > -1:
            runs[-1][0].append(layer)
            runs[-1] = runs[-1][0], union([last, box])
        else:
            runs.append(([layer], box if is_path else None))
    parts = []
    for run, bounds in runs:
        is_drawing = 2 < len(run) < len(layers)
        parts += [_framed(run, bounds, "Drawing", container, survey)] if bounds and is_drawing else run
    return parts


def _framed(layers: list[Layer], box: Box, name: str, container: Layer, survey: Survey) -> Layer:
    frame = Layer(f"{layers[0].id}{ADDED}0", "FRAME", name, width=box.width, height=box.height)
    frame.transform = IDENTITY._replace(e=box.x, f=box.y)
    frame.absolute = container.absolute.times(frame.transform)
    frame.box = frame.absolute.bounds(box.width, box.height)
    frame.children = [_moved(child, box_in_parent(child), box) for child in layers]
    survey.note(frame)
    survey.elastic[frame.id] = False
    return frame


def _can_adopt(block: Block) -> bool:
    """Whether it is a hand-placed container in which a further child would look as it does outside."""
    layer = block.layer
    if not block.texts or layer.type not in ("GROUP", "FRAME") or layer.layout or layer.modes or not is_plain(layer):
        return False
    if layer.scroll_behavior != "SCROLLS" or layer.overflow != "NONE" or block.hint.absolute:
        return False
    has_effects = layer.effects and (fill_opacity(layer) < 1 or any(one.type == "LAYER_BLUR" for one in layer.effects))
    return not has_effects and not any(child.mask for child in layer.children)


def _after_adoption(blocks: list[Block], survey: Survey) -> list[Block]:
    """A block that lies wholly within a container becomes its child, unless something else lies between the two."""
    below = defaultdict(list)
    for low, high in overlaps(blocks):
        below[high].append(low)
    homes: dict[Block, Block] = {}
    adopted = defaultdict(list)
    can_adopt = set(filter(_can_adopt, blocks))
    for block in blocks:
        top = max(below[block], key=lambda low: low.z, default=block)
        home = homes.get(top, top)
        if home is block or home not in can_adopt or block.layer.id in survey.hints:
            continue
        if block.layer.scroll_behavior != "SCROLLS" or not contains(home.box, block.box, 0.01):
            continue
        if all(low.z <= home.z or homes.get(low) is home for low in below[block]):
            homes[block] = home
            adopted[home].append(_moved(block.layer, block.box, home.box))
            home.texts += block.texts
    for home, children in adopted.items():
        home.layer.children = home.layer.children + children
    return [block for block in blocks if block not in homes]


def _can_open(block: Block) -> bool:
    """Whether it is a container that does nothing but hold its children."""
    layer = block.layer
    if not _can_adopt(block) or is_painted(layer) or layer.effects or block.hint is not NO_HINT:
        return False
    if has_control_name(layer):  # its parts are one thing
        return False
    inside = Box(0, 0, layer.width, layer.height)
    return not layer.clips or all(contains(inside, box_in_parent(child)) for child in layer.visible_children)


def _opened(group: Block, survey: Survey) -> list[Block]:
    offset = IDENTITY._replace(e=group.box.x, f=group.box.y)
    return [survey.block(child, offset) for child in group.layer.visible_children]


def _lies_on(low: Block, high: Block) -> bool:
    return not low.texts and contains(low.box, high.box)


def _crossed_groups(blocks: list[Block], survey: Survey) -> set[Block]:
    """The groups whose boxes overlap a sibling although their contents get along with it."""
    pairs = [pair for pair in overlaps(blocks) if any(map(_can_open, pair)) and not _lies_on(*pair)]
    owners: dict[Block, Block] = {}
    for owner in sorted({block for pair in pairs for block in pair}, key=lambda block: block.z):
        pending = [owner]
        while pending:
            block = pending.pop()
            if _can_open(block):
                pending += reversed(_opened(block, survey))
            else:
                owners[Block(block.layer, block.box, block.texts, kind=block.kind, z=len(owners))] = owner
    clashes: set[tuple[Block, Block]] = set()
    touches: set[tuple[Block, Block]] = set()
    met = overlaps(list(owners))
    boxes = {low for low, high in met if high.texts and _lies_on(low, high) and is_box(low.layer)}
    for low, high in met:
        pair = owners[low], owners[high]
        # Between two holders of text, decoration is no obstacle: it can go absolute.
        gives_way = all(owner.texts for owner in pair) and not all(one.texts or one in boxes for one in (low, high))
        if can_follow(low, high):
            touches.add(pair)
        elif not _lies_on(low, high) and not gives_way:
            clashes.add(pair)
    crossing = (pair for pair in pairs if pair not in clashes and not (pair in touches and can_follow(*pair)))
    return {max(filter(_can_open, pair), key=area) for pair in crossing}
