"""The colour that lies behind a layer at a point: siblings, fills and opacity, from the layer out to the canvas."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from figloop.check.findings import shows_picture
from figloop.design.geometry import Box, Point, gradient_transform
from figloop.design.model import CANVAS_TYPES, FRAME_TYPES, NORMAL_BLENDING, Color, Design, Layer, Paint
from figloop.design.overlaps import BoxIndex
from figloop.design.queries import (
    fill_opacity,
    gradient_color,
    has_effect,
    is_arc,
    is_painted,
    is_shown,
    visible_paints,
)
from figloop.design.text_metrics import measure_text

_RECTANGULAR = FRAME_TYPES | {"RECTANGLE", "SECTION", "STICKY", "TABLE", "TABLE_CELL", "PAGE"}
_OPAQUE = 0.999
_DEEPEST_PILE = 100
_SAMPLES = ((0.1, 0.3), (0.5, 0.5), (0.9, 0.7))  # as fractions of a box
_LEAST_PANEL = 64


class Unmeasurable(Exception):
    """The model does not tell the colour: a picture, a blend mode, a free-form shape, or nothing at all."""


class Tint(NamedTuple):
    """A colour with its channels multiplied by its alpha."""

    r: float = 0
    g: float = 0
    b: float = 0
    a: float = 0

    def over(self, below: Tint) -> Tint:
        rest = 1 - self.a
        return Tint(self.r + below.r * rest, self.g + below.g * rest, self.b + below.b * rest, self.a + below.a * rest)

    @property
    def opaque(self) -> Color:
        return Color(*(channel / (self.a or 1) for channel in self[:3]))

    def faded(self, opacity: float) -> Tint:
        return self if opacity == 1 else Tint(self.r * opacity, self.g * opacity, self.b * opacity, self.a * opacity)


class Backdrop(NamedTuple):
    color: Color  # beside the letters
    through: Color  # what opaque black letters look like, since their ancestors may be translucent
    strength: float  # the share of the letters' own colour that reaches the eye

    def seen(self, letters: Tint) -> Color:
        r, g, b = (
            own * self.strength + through * letters.a + beside * (1 - letters.a)
            for own, through, beside in zip(letters[:3], self.through, self.color)
        )
        return Color(r, g, b)


class Backdrops:
    def __init__(self, design: Design | None = None) -> None:
        self._partly_read = {outer for root in (design.roots if design else ()) for outer in root.ancestors()}
        self._index = functools.cache(_index_children)

    def behind(self, layer: Layer, point: Point) -> Backdrop:
        """`point` is on the page."""
        beside, through, strength = Tint(), Tint(a=layer.opacity), layer.opacity
        inner, in_component = layer, False
        for outer in layer.ancestors():
            if inner.blend_mode not in NORMAL_BLENDING:
                raise Unmeasurable
            if beside.a < _OPAQUE:
                # A component may be meant for any background, so the canvas says nothing about it.
                is_unplaced = in_component and outer.type in CANVAS_TYPES
                if is_unplaced or (outer in self._partly_read and not inner.in_flow):
                    raise Unmeasurable
                point = _brought_into_view(point, outer)
                below = self._flattened(outer, point, inner.index)
                beside, through = beside.over(below), through.over(below)
            if outer.opacity < 1:
                beside, through = beside.faded(outer.opacity), through.faded(outer.opacity)
                strength *= outer.opacity
            inner, in_component = outer, in_component or outer.type == "COMPONENT"
        if beside.a < _OPAQUE:
            raise Unmeasurable
        return Backdrop(Color(*beside[:3]), Color(*through[:3]), strength)

    def is_covered(self, layer: Layer) -> bool:
        """Whether opaque layers in front hide all of it, and no scrolling can bring it out."""
        box = measure_text(layer, layer.text).ink if layer.text else Box(0, 0, layer.width, layer.height)
        return all(self._is_covered_at(layer, point) for point in sample_points(layer, box))

    def _is_covered_at(self, layer: Layer, point: Point) -> bool:
        inner = layer
        for outer in layer.ancestors():
            if outer.type in CANVAS_TYPES:
                break
            scrolls, first_on_top = outer.overflow != "NONE", bool(outer.layout and outer.layout.first_on_top)
            with contextlib.suppress(Unmeasurable):
                for child in self._children_at(outer, point, math.inf):
                    is_in_front = child is not inner and (child.index < inner.index) == first_on_top
                    stays = scrolls and (child.scroll_behavior != "SCROLLS" or child.is_absolute)
                    if is_in_front and not stays and self._hides(child, point):
                        return True
            if scrolls:
                break
            inner = outer
        return False

    def _hides(self, layer: Layer, point: Point) -> bool:
        if layer.opacity < 1 or layer.blend_mode not in NORMAL_BLENDING:
            return False
        is_solid = fill_opacity(layer) == 1 and not shows_picture(layer)  # a picture may have transparent parts
        if is_solid and (layer.type == "ELLIPSE" or _is_rectangular(layer)) and _covers(layer, point):
            return True
        return any(self._hides(child, point) for child in self._children_at(layer, point, math.inf))

    def _flattened(self, layer: Layer, point: Point, before: float = math.inf) -> Tint:
        """A layer's fills and its children up to an index, without its own opacity."""
        tint = Tint()
        for child in self._children_at(layer, point, before):
            own = self._flattened(child, point).faded(child.opacity)
            if own.a and (child.blend_mode not in NORMAL_BLENDING or has_effect(child, "LAYER_BLUR")):
                raise Unmeasurable
            tint = tint.over(own)
            if tint.a >= _OPAQUE:
                return tint
        if layer.type == "TEXT" or not layer.fills or not _covers(layer, point):
            return tint
        return tint.over(paints_at(layer.fills, layer, point))

    def _children_at(self, layer: Layer, point: Point, before: float) -> Iterator[Layer]:
        """The children under the point that lie behind the child with the index `before`, front to back."""
        if not layer.children or layer.type == "BOOLEAN_OPERATION":
            return
        children, masks, index = self._index(layer)
        spot = Box(*point, 0.001, 0.001)
        found = list(itertools.islice(index.meeting(spot), _DEEPEST_PILE))
        if len(found) == _DEEPEST_PILE:
            raise Unmeasurable
        first_on_top = bool(layer.layout and layer.layout.first_on_top)
        for at in sorted(found, reverse=not first_on_top):
            child, mask = children[at], masks[at]
            is_behind = before == math.inf or (child.index > before if first_on_top else child.index < before)
            if is_behind and (mask is None or _covers(mask, point)):
                yield child


def _brought_into_view(point: Point, frame: Layer) -> Point:
    """What lies beyond a frame that clips is seen on that frame, once it scrolls or grows."""
    if not frame.clips:
        return point
    box = frame.box
    return min(max(point[0], box.x + 0.5), box.right - 0.5), min(max(point[1], box.y + 0.5), box.bottom - 0.5)


def _index_children(layer: Layer) -> tuple[list[Layer], list[Layer | None], BoxIndex]:
    """The children that can be a background, each with its mask."""
    children, masks = [], []
    mask = None
    for child in filter(is_shown, layer.children):
        if child.mask:
            mask = child
        elif child.type != "TEXT" and (child.children or is_painted(child)):
            children.append(child)
            masks.append(mask)
    return children, masks, BoxIndex([child.box for child in children])


def sample_points(layer: Layer, box: Box) -> list[Point]:
    """Three points on the page, across a box in the layer's own coordinates."""
    return [layer.absolute.apply(box.x + box.width * across, box.y + box.height * down) for across, down in _SAMPLES]


def _is_rectangular(layer: Layer) -> bool:
    """Files that came from other tools hold their rounded panels as vectors."""
    is_panel = layer.type == "VECTOR" and min(layer.radii) > 0 and layer.width >= _LEAST_PANEL
    return layer.type in _RECTANGULAR or is_panel


def _covers(layer: Layer, point: Point) -> bool:
    if layer.type == "PAGE":
        return True
    x, y = layer.absolute.inverse().apply(*point)
    if not (0 <= x <= layer.width and 0 <= y <= layer.height and layer.width and layer.height):
        return False
    if _is_rectangular(layer):
        return True
    if layer.type == "ELLIPSE" and not is_arc(layer):
        return math.hypot(x / layer.width - 0.5, y / layer.height - 0.5) <= 0.5
    raise Unmeasurable


def paints_at(paints: Sequence[Paint], layer: Layer, point: Point) -> Tint:
    tint = Tint()
    for paint in reversed(visible_paints(paints)):
        if paint.blend_mode not in NORMAL_BLENDING:
            raise Unmeasurable
        color = paint.color if paint.type == "SOLID" else _gradient_at(paint, layer, point)
        tint = tint.over(Tint(color.r, color.g, color.b, 1).faded(color.a * paint.opacity))
        if tint.a >= _OPAQUE:
            break
    return tint


def _gradient_at(paint: Paint, layer: Layer, point: Point) -> Color:
    if not paint.stops or not layer.width or not layer.height:
        raise Unmeasurable
    x, y = layer.absolute.inverse().apply(*point)
    u, v = gradient_transform(paint.type, paint.handles).apply(x / layer.width, y / layer.height)
    position = {
        "GRADIENT_RADIAL": 2 * math.hypot(u - 0.5, v - 0.5),
        "GRADIENT_DIAMOND": 2 * (abs(u - 0.5) + abs(v - 0.5)),
        "GRADIENT_ANGULAR": math.atan2(v - 0.5, u - 0.5) / math.tau % 1,
    }.get(paint.type, u)
    return gradient_color(paint, position)
