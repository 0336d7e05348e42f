"""Siblings that collide. Most overlap is how designs are made, so only a few kinds count."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from figloop.check.backdrop import Backdrops
from figloop.check.boxes import straddles
from figloop.check.findings import Finding, is_watermark, label, quoted
from figloop.check.fix_overflow import Resizer
from figloop.check.fix_overlap import separations
from figloop.design.geometry import Box, contains, intersection, overlap_size, transformed, union
from figloop.design.model import CANVAS_TYPES, FRAME_TYPES, GROUP_TYPES, Layer
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import LARGEST_ICON, fill_opacity, has_effect, holds_text, is_painted, is_shown
from figloop.design.text_metrics import measure_text

LABEL_HEIGHT = 40  # at most, of a ribbon or a tooltip
LEAST_OVERLAP = 2
_LEAST_COVER = 12  # thinner shapes are carets, rules and scroll bars
_LEAST_BLOCK = 24  # smaller rectangles and frames are parts of icons and badges
_BOXY = FRAME_TYPES | {"RECTANGLE", "SECTION", "STICKY"}

Size = tuple[float, float]
_Parts = list[tuple[Layer, Box]]


class _Drawn:
    """The letters and painted boxes of a layer and its descendants, on the page and as far as they are not clipped."""

    def __init__(self, root: Layer) -> None:
        self.parts: _Parts = []
        self.opaque: list[Box] = []  # of shapes of any kind and size
        # The children of a spread line meet only for want of room, so even a graze is a fault.
        is_spread = root.in_flow and root.parent and root.parent.layout and root.parent.layout.is_spread
        self._least_overlap = 0 if is_spread else LEAST_OVERLAP
        pending = [(root, root.box)]
        while pending:
            layer, window = pending.pop()
            if not is_shown(layer) or layer.mask or is_watermark(layer) or not layer.absolute.is_upright:
                continue
            if layer.type == "TEXT" and layer.text and layer.text.characters.strip():
                box = transformed(measure_text(layer, layer.text).ink, layer.absolute)
                self.parts.append((layer, box if layer is root else intersection(box, window)))
            elif layer.type in _BOXY and is_painted(layer) and min(layer.width, layer.height) >= _LEAST_COVER:
                self.parts.append((layer, intersection(layer.box, window)))
            if layer.type != "TEXT" and fill_opacity(layer) == 1:
                self.opaque.append(intersection(layer.box, window))
            if layer.type != "BOOLEAN_OPERATION":
                inner = intersection(layer.box, window) if layer.clips else window
                pending.extend((child, inner) for child in layer.children)
        self._index = BoxIndex([box for _, box in self.parts])

    def within(self, area: Box) -> _Parts:
        found = (self.parts[at] for at in self._index.neighbours(area))
        return [(layer, box) for layer, box in found if min(overlap_size(box, area)) > self._least_overlap]


def overlaps(layers: Sequence[Layer], resizer: Resizer, backdrops: Backdrops) -> Iterator[Finding]:
    wanted = set(layers)
    for parent in dict.fromkeys(layer.parent for layer in layers):
        if parent is None or len(parent.children) < 2:
            continue
        pairs = [pair for pair in _collisions(parent, backdrops) if wanted.intersection(pair[:2])]
        # A hand-placed icon belongs in its line, so moving it away from the words is no fix.
        movable = [pair[:2] for pair in pairs if parent.layout or not _squeezed_icon(parent, pair[0], pair[1], _Drawn)]
        fixes = separations(parent, movable, resizer) if movable else {}
        for upper, lower, (width, height) in pairs:
            layer, other = (upper, lower) if upper in wanted else (lower, upper)
            measured = f"{width:.0f}×{height:.0f} px shared with {label(other)}"
            message = f"Layers overlap in {quoted(parent)}."
            yield Finding("overlap", "warning", layer, message, measured, fixes.get(upper, ()))


def _collisions(parent: Layer, backdrops: Backdrops) -> Iterator[tuple[Layer, Layer, Size]]:
    """Each child that collides, with the first sibling below it that it hits, and the size of the overlap."""
    layout = parent.layout
    keeps_apart = layout and layout.mode != "GRID" and not layout.is_spread
    if layout and keeps_apart and layout.gap >= 0 and not any(child.is_absolute for child in parent.children):
        return
    drawn = functools.cache(_Drawn)
    back_to_front = parent.children[:: -1 if layout and layout.first_on_top else 1]
    for is_backdrop, children in itertools.groupby(filter(is_shown, back_to_front), _is_backdrop):
        plane = list(children)
        if is_backdrop or len(plane) < 2:
            continue
        index = BoxIndex([child.box for child in plane])
        for at, upper in enumerate(plane):
            for other in sorted(index.neighbours(upper.box)):
                size = _collision(parent, upper, plane[other], drawn, backdrops) if other < at else None
                if size:
                    yield upper, plane[other], size
                    break


def _is_backdrop(layer: Layer) -> bool:
    """What lies above a scrim or a backdrop is another plane of the design."""
    frame = layer.parent
    if frame is None or frame.type not in FRAME_TYPES or not contains(layer.box, frame.box):
        return False
    return 0 < fill_opacity(layer) < 1 or not holds_text(layer)


def _collision(
    parent: Layer, upper: Layer, lower: Layer, drawn: Callable[[Layer], _Drawn], backdrops: Backdrops
) -> Size | None:
    """The size of the overlap between two siblings, if it looks like a mistake."""
    area = intersection(upper.box, lower.box)
    if min(area.width, area.height) <= LEAST_OVERLAP or _is_docked(upper, parent):
        return None
    if _are_piled_on_canvas(parent, upper, lower):
        return area[2:]
    if _are_states(upper, lower):
        return None
    below = drawn(lower).within(area)
    covered = [
        ink for text, ink in below if text.type == "TEXT" and _is_covered(text, drawn(upper).within(ink), backdrops)
    ]
    if covered:
        letters = [ink for text, ink in drawn(upper).parts if text.type == "TEXT"]
        return _shared_size(covered, letters + drawn(upper).opaque)
    size = _squeezed_icon(parent, upper, lower, drawn)
    if size or not _should_be_apart(parent, upper, lower):
        return size
    return area[2:] if _blocks_collide(upper, lower, drawn(upper).within(area), below) else None


def _shared_size(inks: list[Box], others: list[Box]) -> Size:
    """From the first place to the last at which letters meet the other boxes."""
    return union([intersection(ink, box) for ink in inks for box in others if min(overlap_size(ink, box)) > 0])[2:]


def _squeezed_icon(parent: Layer, upper: Layer, lower: Layer, drawn: Callable[[Layer], _Drawn]) -> Size | None:
    """How far words run into a drawing: in a spread line for want of room, or where both were placed by hand."""
    if parent.layout and not (parent.layout.is_spread and upper.in_flow and lower.in_flow):
        return None
    for icon, words in ((upper, lower), (lower, upper)):
        if not holds_text(icon) and any(map(is_painted, icon.walk(hidden=False))):
            letters = (ink for part, ink in drawn(words).within(icon.box) if part.type == "TEXT")
            if inks := [ink for ink in letters if parent.layout or _has_grown_into(ink, icon.box)]:
                return _shared_size(inks, [icon.box])
    return None


def _has_grown_into(ink: Box, icon: Box) -> bool:
    """Whether words start well before an icon and reach it. An ornament lies under their start or middle."""
    is_icon = min(icon.width, icon.height) >= _LEAST_COVER and max(icon.width, icon.height) <= LARGEST_ICON
    is_level = overlap_size(ink, icon)[1] >= ink.height / 3 and ink.height <= icon.height * 1.5
    return is_icon and is_level and icon.x - ink.x >= icon.width and icon.right > ink.x + ink.width / 2 + icon.width


def _are_piled_on_canvas(parent: Layer, upper: Layer, lower: Layer) -> bool:
    are_frames = upper.type in FRAME_TYPES and lower.type in FRAME_TYPES
    return parent.type in CANVAS_TYPES and are_frames and upper.box[:2] == lower.box[:2]


def _are_states(upper: Layer, lower: Layer) -> bool:
    """A component's states are often drawn one over the other."""
    is_twin = upper.type != "TEXT" and contains(upper.box, lower.box) and contains(lower.box, upper.box)
    return is_twin and any(outer.type in ("COMPONENT", "INSTANCE") for outer in upper.ancestors())


def _should_be_apart(parent: Layer, upper: Layer, lower: Layer) -> bool:
    """Boxes overlap on purpose in a group, and where auto layout was told to let them."""
    is_allowed = parent.layout and (parent.layout.gap < 0 or upper.is_absolute or lower.is_absolute)
    return parent.type not in GROUP_TYPES and not is_allowed and _is_block(upper) and _is_block(lower)


def _blocks_collide(upper: Layer, lower: Layer, upper_parts: _Parts, lower_parts: _Parts) -> bool:
    above, below = ([layer for layer, _ in parts if _is_block(layer)] for parts in (upper_parts, lower_parts))
    is_on_picture = any(paint.visible and paint.type != "SOLID" for layer in below for paint in layer.fills)
    if not above or not below or is_on_picture or any(map(_floats, above)):
        return False
    hides, both_have_text = any(fill_opacity(layer) == 1 for layer in above), holds_text(upper) and holds_text(lower)
    if contains(lower.box, upper.box) or contains(upper.box, lower.box):
        return upper.box[:2] == lower.box[:2] and both_have_text and hides
    return (hides or both_have_text) and not _is_arranged(upper, lower)


def _is_covered(text: Layer, above: _Parts, backdrops: Backdrops) -> bool:
    """Whether a text is under other text or under a box."""
    covers = [layer for layer, _ in above if layer.type != "TEXT"]
    if any(_floats(layer) or _is_round(layer) for layer in covers):
        return False
    has_words = any(layer.type == "TEXT" and not _is_shadow(text, layer) for layer, _ in above)
    if has_words and (covers or not backdrops.is_covered(text)):
        return True
    return any(fill_opacity(layer) == 1 for layer in covers)


def _is_shadow(lower: Layer, upper: Layer) -> bool:
    """The same words at nearly the same place make a shadow or an outline."""
    if not lower.text or not upper.text or lower.text.characters != upper.text.characters:
        return False
    return math.dist(lower.box[:2], upper.box[:2]) <= lower.text.font.size / 2


def _floats(layer: Layer) -> bool:
    return has_effect(layer, "DROP_SHADOW", "BACKGROUND_BLUR")


def _is_docked(layer: Layer, frame: Layer) -> bool:
    """A bar or a sheet that content scrolls beneath."""
    if layer.scroll_behavior != "SCROLLS":
        return True
    box, whole = layer.box, frame.box
    is_header = frame.overflow != "NONE" and contains(box, whole._replace(height=4))
    is_footer = box.y > whole.y and contains(box, whole._replace(y=whole.bottom - 4, height=4))
    has_surface = (is_painted(one) and contains(one.box, box) for one in (layer, *layer.visible_children))
    return frame.clips and (is_header or is_footer) and any(has_surface)


def _is_round(layer: Layer) -> bool:
    return min(layer.radii) * 2 >= max(layer.width, layer.height)


def _is_block(layer: Layer) -> bool:
    return layer.type in _BOXY and min(layer.width, layer.height) >= _LEAST_BLOCK and not _is_round(layer)


def _is_arranged(upper: Layer, lower: Layer) -> bool:
    """A ribbon or a portrait across an edge, or a deck whose lower cards peep out."""
    box, other = upper.box, lower.box
    is_ornament = box.width == box.height or (box.height <= LABEL_HEIGHT and holds_text(upper))
    if is_ornament and (straddles(box, other, other.y) or straddles(box, other, other.bottom)):
        return True
    is_centred = abs(box.x + box.right - other.x - other.right) <= 2
    peeps = 0.75 * box.width <= other.width < box.width and overlap_size(box, other)[1] >= 0.75 * other.height
    return is_centred and peeps and not holds_text(lower)
