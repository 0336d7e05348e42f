"""What lies on what: backgrounds become boxes, and overlays go absolute."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from figloop.design.geometry import Box, contains, intersection, overlap_size
from figloop.design.infer.blocks import (
    EXACT,
    NO_HINT,
    SURFACE,
    Block,
    Pairs,
    added,
    area,
    can_follow,
    is_box,
    is_picture,
    is_plain,
    tiles,
    weight,
)
from figloop.design.infer.cuts import cut
from figloop.design.infer.steps import find_steps
from figloop.design.layout import Y_AXIS, box_in_parent
from figloop.design.model import Corners, Layer
from figloop.design.queries import LARGEST_ICON, fill_opacity, has_effect, is_arc, is_painted

_MAX_NESTING = 8  # of backgrounds on backgrounds
_TRACK = 24  # px, the height of the thickest progress bar
_BADGE = 24  # px, the height of the largest badge


def build(root: Block, blocks: list[Block], pairs: Pairs, pinned: set[int], keep_layers: bool) -> None:
    """Gives the root its tree of blocks. Those whose z is in `pinned` stay absolute in the root."""
    free: list[Block] = []
    for block in blocks:
        layer = block.layer
        stays = block.z in pinned or block.hint.absolute or layer.mask or layer.scroll_behavior == "FIXED"
        if not block.texts and len(blocks) > 1 and not stays and contains(block.box, root.box):
            if block.z or keep_layers or not _move_paint(block, root):
                root.over.append(block)
        else:
            (root.over if stays else free).append(block)
    overlapping = defaultdict(list)  # of each block, the blocks that it overlaps
    for low, high in pairs:
        overlapping[low].append(high)
        overlapping[high].append(low)
    guests = _guests(free, pairs, root.box)
    if ornaments := _ornaments(guests, overlapping, root):
        guests = _guests(free, [pair for pair in pairs if pair[0] not in ornaments], root.box)
    boxes: dict[Block, Block] = {}
    for host in reversed(free):
        if host in guests:
            boxes[host] = _box(host, keep_layers)
            # A knob on the bar would not keep up with it.
            is_bare = all(other.z < host.z or other in guests[host] for other in overlapping[host])
            if keep_layers and is_bare and is_progress(host.layer, [guest.layer for guest in guests[host]]):
                boxes[host].over += guests[host]
                for block in boxes[host].over:
                    block.scales = True
            else:
                _fill(boxes[host], guests[host], boxes, overlapping)
    _fill(root, guests[None], boxes, overlapping)
    backgrounds = [block for block in root.over if contains(block.box, root.box) and contains(root.box, block.box)]
    if not root.flow and backgrounds and not backgrounds[0].layer.mask:
        root.over.remove(backgrounds[0])
        root.take(backgrounds[0])


def is_progress(track: Layer, parts: list[Layer]) -> bool:
    """Whether they are bars on a thin track, whose lengths show a share of it."""
    is_thin = track.height <= _TRACK and track.width >= 8 * track.height
    are_bars = all(part.type == "RECTANGLE" and is_box(part) and abs(part.height - track.height) <= 1 for part in parts)
    return is_thin and are_bars and is_box(track) and is_painted(track)


def _can_be_frame(layer: Layer) -> bool:
    """Whether a frame with this shape's paint would look the same, and leave its children as they look."""
    is_circle = layer.type == "ELLIPSE" and abs(layer.width - layer.height) < EXACT and not is_arc(layer)
    is_rectangle = layer.type == "RECTANGLE" or (layer.type == "FRAME" and not layer.children and not layer.layout)
    shadows_children = has_effect(layer, "DROP_SHADOW", "INNER_SHADOW") and fill_opacity(layer) < 1
    return (
        (is_circle or is_rectangle) and is_plain(layer) and not shadows_children and not has_effect(layer, "LAYER_BLUR")
    )


def _as_frame(layer: Layer) -> None:
    if layer.type == "ELLIPSE":
        layer.radii = Corners(*[layer.width / 2] * 4)
    layer.type, layer.paths, layer.stroke_paths, layer.extra, layer.clips = "FRAME", (), (), {}, False


def _move_paint(background: Block, root: Block) -> bool:
    """Moves the paint of a background to a container of the same size that has none. Returns whether it could."""
    shape, frame = background.layer, root.layer
    has_own = is_painted(frame) or frame.effects or frame.clips or frame.type not in ("GROUP", "FRAME")
    # An export finds a picture by the id of its layer.
    if has_own or is_picture(shape) or not _can_be_frame(shape) or not contains(root.box, background.box, EXACT):
        return False
    if not contains(background.box, root.box, EXACT):
        return False
    _as_frame(shape)
    for name in (*SURFACE, "effects"):
        setattr(frame, name, getattr(shape, name))
    frame.styles, frame.variables = {**frame.styles, **shape.styles}, {**frame.variables, **shape.variables}
    return True


def _guests(blocks: list[Block], pairs: Pairs, bounds: Box) -> dict[Block | None, list[Block]]:
    """The blocks that lie on each background. Those on none are under None."""
    below = defaultdict(list)
    for low, high in pairs:
        below[high].append(low)
    hosts: dict[Block, list[Block]] = {}  # of each block: its background, and those under that
    guests: dict[Block | None, list[Block]] = {None: []}
    for block in blocks:
        lower = sorted((low for low in below[block] if low in hosts), key=lambda low: -low.z)
        host = next(_hosts(block, lower, hosts, bounds), None)
        hosts[block] = [host, *hosts[host]] if host else []
        guests.setdefault(host, []).append(block)
    return guests


def _ornaments(
    guests: dict[Block | None, list[Block]], overlapping: dict[Block, list[Block]], root: Block
) -> set[Block]:
    """The pictures and shapes that lie behind some text, and partly behind other text which could not flow then."""

    def holds_text(block: Block) -> bool:
        return block.texts > 0 or any(map(holds_text, guests.get(block, ())))

    found = set()
    for level in guests.values():
        content = {block for block in level if holds_text(block) and not _is_bar(block, root)}
        for host in content:
            others = (other for other in overlapping[host] if other in content)
            if host in guests and not is_box(host.layer) and not all(_could_follow(host, other) for other in others):
                found.add(host)
    return found


def _could_follow(a: Block, b: Block) -> bool:
    """Whether two backgrounds could follow each other in a flow, once the texts on them have become their children."""
    return can_follow(Block(a.layer, a.box, texts=1), Block(b.layer, b.box, texts=1))


def _hosts(block: Block, lower: list[Block], hosts: dict[Block, list[Block]], bounds: Box) -> Iterator[Block]:
    """The backgrounds that the block can join, topmost first. Whatever lies between the two must have joined too."""
    seen = intersection(block.box, bounds)
    for index, low in enumerate(lower):
        if low.texts or len(hosts[low]) >= _MAX_NESTING or area(low) < area(block):
            continue
        width, height = overlap_size(low.box, seen)
        is_mostly_on = width * height > seen.width * seen.height * (0.8 if block.texts else 0.5)
        if (is_mostly_on or contains(low.box, seen)) and all(low in hosts[other] for other in lower[:index]):
            yield low


def _box(host: Block, keep_layers: bool) -> Block:
    """The frame for a background and what lies on it."""
    if not keep_layers and _can_be_frame(host.layer):
        _as_frame(host.layer)
        return host
    box = added([host], Y_AXIS, "Box")
    box.loose, box.flow, box.over, box.hint = False, [], [host], host.hint
    return box


def _fill(parent: Block, level: list[Block], boxes: dict[Block, Block], overlapping: dict[Block, list[Block]]) -> None:
    """Arranges the blocks that lie directly on the parent."""
    shown = {block: boxes.get(block, block) for block in level}
    for box in tiles((box, box.box.width, _words(box)) for block, box in shown.items() if block in boxes):
        box.is_tile = True
    texts = sum(block.texts for block in shown.values())
    if texts and not parent.texts:
        parent.texts, parent.kind = texts, "box"
    steps = list(find_steps(list(shown.values()), parent.box)) if parent.hint is NO_HINT else []
    taken = {block for _, blocks in steps for block in blocks}
    level = [block for block in level if shown[block] not in taken]
    sizes = Counter((round(block.box.width), round(block.box.height)) for block in level)
    flowing: dict[Block, list[Block]] = {}  # with the overlays that hang on each
    neighbours = {block: [shown[other] for other in overlapping[block] if other in shown] for block in level}
    for block in sorted(level, key=lambda block: _rank(shown[block], parent, neighbours[block]), reverse=True):
        own = shown[block]
        near = [other for other in overlapping[block] if other in flowing]
        is_repeated = sizes[round(block.box.width), round(block.box.height)] > 1
        follows = all(can_follow(own, shown[other]) and not _is_badge(own, shown[other]) for other in near)
        if follows and not _is_astray(own, parent, is_repeated):
            flowing[block] = []
        elif len(near) == 1 and area(block) <= area(near[0]) and not _is_bar(own, parent):
            flowing[near[0]].append(own)
        else:
            parent.over.append(own)
    if flow := [_stack(shown[block], over) for block, over in flowing.items()] + [row for row, _ in steps]:
        parent.take(cut(flow, parent.hint.direction))


def _words(block: Block) -> int:
    return hash((block.layer.text and block.layer.text.characters, *map(_words, block.flow)))


def _rank(block: Block, parent: Block, near: list[Block]) -> tuple[bool, bool, bool, tuple[int, float], int]:
    is_badge = any(_is_badge(block, other) for other in near)
    return not is_badge, block.texts > 0, not _is_bar(block, parent), weight(block), -block.z


def _is_badge(block: Block, base: Block) -> bool:
    """Whether it is a dot or a count that was put over the top edge of a larger block."""
    box = block.box
    is_small = box.height <= _BADGE and box.width <= 2 * box.height and box.height < base.box.height
    is_on_edge = box.y < base.box.y and min(overlap_size(box, base.box)) > 2
    return is_small and is_on_edge and block.z > base.z and not block.layer.text


def _is_bar(block: Block, parent: Block) -> bool:
    """Whether it is a strip along the parent's top or bottom, which content scrolls under."""
    box, outer = block.box, parent.box
    at_edge = min(abs(box.y - outer.y), abs(box.bottom - outer.bottom)) <= 1
    return at_edge and box.width >= outer.width - 2 and box.height < outer.height / 4


def _is_astray(block: Block, parent: Block, is_repeated: bool) -> bool:
    """Whether it is decoration that reaches out of the parent, or content that was put aside."""
    if contains(parent.box, block.box) or is_repeated:
        return False
    if block.texts:
        return block.box.right <= parent.box.x or block.box.bottom <= parent.box.y or block.box.x >= parent.box.right
    return block.hint.sizing_x is None


def _is_on_centred_part(badge: Block, base: Block) -> bool:
    """Whether it lies on a layer in the middle of the base, as on the icon of a tab whose caption may grow."""
    seen = badge.box._replace(x=badge.box.x - base.box.x, y=badge.box.y - base.box.y)
    return any(
        part.width <= LARGEST_ICON
        and abs(part.x + part.right - base.box.width) <= 2
        and min(overlap_size(part, seen)) > 0
        for part in map(box_in_parent, base.layer.visible_children)
    )


def _stack(base: Block, overlays: list[Block]) -> Block:
    """A frame in which overlays move with the block that they lie on."""
    if not overlays:
        return base
    for overlay in overlays:
        if overlay.layer.constraint_x == "MIN" and _is_badge(overlay, base) and _is_on_centred_part(overlay, base):
            overlay.layer.constraint_x = "CENTER"
    stack = added([base], Y_AXIS, "Stack")
    stack.loose, stack.over, stack.kind, stack.hint = False, overlays, base.kind, base.hint._replace(direction=None)
    return stack
