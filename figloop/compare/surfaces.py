"""Differences in how two partners are painted: fill, border, radius, shadow and opacity."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

from figloop.compare.differences import Difference, X, Y
from figloop.compare.marks import BOX, COLOR_TOLERANCE, DRAWING, LINE, Mark, border_of, flat_color, is_same_color
from figloop.css.colors import css_color
from figloop.css.gradients import css_gradient
from figloop.css.numbers import px, show_number, show_sides
from figloop.css.references import References
from figloop.design.geometry import fitted_radii
from figloop.design.model import Effect, Layer, Paint
from figloop.design.queries import BOXES, gradient_color, is_painted, shown_layers, visible_paints
from figloop.design.rest import CORNER_FIELDS

_STOPS_SHOWN = 6
_SVG_MASK = re.compile(r"<(mask|clipPath)\b[^>]*(?<!/)>.*?</\1>", re.DOTALL)
_SVG_COLOR = re.compile(
    r"""\b(?:fill|stroke|stop-color)\s*[=:]\s*["']?(#(?:[\da-f]{3}){1,2}\b|rgb\(\d+(?:(?:, ?| )\d+){2}\))""",
    re.I,
)


class _Literals(References):
    def refer(self, variable: str | None, value: str) -> str:
        return value


def surface_differences(mark: Mark, other: Mark, svgs: Mapping[str, str]) -> Iterator[Difference]:
    if mark.kind == other.kind == LINE:
        yield from _line(mark, other)
    elif mark.kind == other.kind == BOX:
        ours, theirs = (sorted([one, *one.stack], key=lambda part: part.order) for one in (mark, other))
        yield from _fill(ours, theirs, mark, other)
        yield from _border(ours, theirs, mark)
        yield from _effects(ours, theirs, mark)
        if mark.parent and all(any(map(_has_corners, side)) for side in (ours, theirs)):
            yield from _radius(mark, other)
    elif mark.kind == DRAWING:
        yield from _icon_background(mark, other)
        yield from _icon_color(mark, svgs.get(other.layer.id, ""))
    if mark.kind == DRAWING or mark.image:
        yield from _opacity(mark, other) if mark.kind == BOX or mark.layer.opacity == 1 else ()


def color_difference(
    mark: Mark, other: Mark, name: str, ours: list[Paint], theirs: list[Paint]
) -> Iterator[Difference]:
    """Paints differ only if they also look different over what lies behind them."""
    colors = flat_color(ours), flat_color(theirs)
    variable = next((paint.variable for paint in reversed(ours) if paint.variable), None)
    if colors[0] is None or colors[1] is None:
        if unlike := _unlike_paints(ours, theirs):
            yield Difference(mark, name, *_shown_apart(*unlike, mark.layer), 1, variable)
        return
    faded = flat_color(ours, opacity=mark.opacity), flat_color(theirs, opacity=other.opacity)
    seen = flat_color(ours, mark.backdrop, mark.opacity), flat_color(theirs, other.backdrop, other.opacity)
    if is_same_color(*faded) or is_same_color(*seen):
        return
    if is_same_color(*colors):
        yield from _opacity(mark, other)
    else:
        distance = math.dist(*(seen if seen[0] and seen[1] else colors))  # type: ignore[arg-type]
        yield Difference(mark, name, _shown(ours), _shown(theirs), 0.3 + 2 * distance, variable)


def _opacity(mark: Mark, other: Mark) -> Iterator[Difference]:
    """Names the outermost layer that is as much too faint or too strong."""
    if abs(mark.opacity - other.opacity) > 0.02:
        ratio = mark.opacity / (other.opacity or 1e-6)
        for outer in list(mark.ancestors()):
            if outer.partner and abs(outer.opacity / (outer.partner.opacity or 1e-6) - ratio) < 0.01:
                mark, other = outer, outer.partner
        values = show_number(mark.opacity), show_number(other.opacity)
        yield Difference(mark, "opacity", *values, 1, mark.layer.variables.get("opacity"))


def _unlike_paints(ours: list[Paint], theirs: list[Paint]) -> tuple[list[Paint], list[Paint]] | None:
    """The part of two lists with pictures or gradients that looks different, if any."""
    pictures = [[at for at, paint in enumerate(side) if paint.type == "IMAGE"] for side in (ours, theirs)]
    if pictures[0] and len(pictures[0]) == len(pictures[1]):
        ours, theirs = ours[pictures[0][-1] + 1 :], theirs[pictures[1][-1] + 1 :]
        if flat_color(ours) and flat_color(theirs):
            return None if is_same_color(flat_color(ours), flat_color(theirs)) else (ours, theirs)
    elif any(pictures):  # A picture may stand for any paint that CSS lacks.
        return None if pictures[1] and flat_color(ours) is None else (ours, theirs)
    gradients = [[paint for paint in reversed(side) if paint.stops] for side in (ours, theirs)]
    if not all(gradients):
        return None if any(paint.type != "SOLID" and not paint.stops for paint in ours) else (ours, theirs)
    # CSS needs several gradients for some of Figma's, and then only the top ones correspond.
    pairs = list(zip(*gradients))[: None if len(gradients[0]) == len(gradients[1]) else 1]
    return next((([one], [other]) for one, other in pairs if not _are_alike(one, other)), None)


def _are_alike(ours: Paint, theirs: Paint) -> bool:
    """Whether two gradients look alike."""
    is_recolored = _is_recolored(ours, theirs)
    if ours.type != "GRADIENT_LINEAR" or theirs.type != "GRADIENT_LINEAR":
        return ours.type in (theirs.type, "GRADIENT_DIAMOND") and not is_recolored
    # The same colours may run at a slightly different angle. Other colours must come to the same picture.
    tolerance = 2 * COLOR_TOLERANCE if is_recolored else 0.12
    # A point on the edge of a stripe may fall to either side of it, so each is also tried just beside its place.
    return all(
        any(math.dist(_sampled(ours, at, shift), _sampled(theirs, at, shift)) < tolerance for shift in (0, -1e-3, 1e-3))
        for at in ((0.5, 0.15), (0.5, 0.85), (0.15, 0.5), (0.85, 0.5))
    )


def _is_recolored(ours: Paint, theirs: Paint) -> bool:
    """Whether the gradients have as many stops, but not the same colours in either direction."""
    one, other = (
        [
            stop.color._replace(a=stop.color.a * paint.opacity)
            for stop in sorted(paint.stops, key=lambda at: at.position)
        ]
        for paint in (ours, theirs)
    )
    return len(one) == len(other) and not any(all(map(is_same_color, one, order)) for order in (other, other[::-1]))


def _sampled(paint: Paint, point: tuple[float, float], shift: float) -> list[float]:
    """A linear gradient's colour at a point of the unit square and `shift` further along, multiplied by its alpha."""
    (x0, y0), (x1, y1), (x2, y2) = paint.handles
    share = ((point[0] - x0) * (y2 - y0) - (point[1] - y0) * (x2 - x0)) / (
        (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0) or 1
    )
    *channels, alpha = gradient_color(paint, share + shift)
    return [channel * alpha * paint.opacity for channel in (*channels, 1)]


def _shown(paints: list[Paint]) -> str:
    color = flat_color(paints)
    if color:
        return color.hex if color.a else "none"
    top = next(paint for paint in reversed(paints) if paint.type != "SOLID")
    stops = ", ".join(stop.color.hex for stop in top.stops[:_STOPS_SHOWN])
    return f"{top.type.removeprefix('GRADIENT_').lower()}-gradient({stops})" if stops else top.type.lower()


def _shown_apart(ours: list[Paint], theirs: list[Paint], layer: Layer) -> tuple[str, str]:
    """Gradients that begin with the same colours get their direction, and the positions of stops that differ."""
    if _shown(ours) != _shown(theirs) or not (ours[-1].stops and theirs[-1].stops):
        return _shown(ours), _shown(theirs)
    differing = (
        at
        for at, (one, other) in enumerate(zip(ours[-1].stops, theirs[-1].stops))
        if abs(one.position - other.position) > 1e-3 or not is_same_color(one.color, other.color)
    )
    start = max(next(differing, 0) - _STOPS_SHOWN + 2, 0)
    design, page = (
        css_gradient(top._replace(stops=top.stops[start:][:_STOPS_SHOWN]), layer.width, layer.height, _Literals())[0]
        for top in (ours[-1], theirs[-1])
    )
    return design, page


def _fill(ours: list[Mark], theirs: list[Mark], mark: Mark, other: Mark) -> Iterator[Difference]:
    fills = [[paint for part in side for paint in visible_paints(part.layer.fills)] for side in (ours, theirs)]
    is_drawn = any(part.kind == DRAWING for part in ours + theirs)
    if any(part.shows for part in ours + theirs) and (fills[0] or mark.parent) and not is_drawn:
        yield from color_difference(mark, other, "background", *fills)


def _line(mark: Mark, other: Mark) -> Iterator[Difference]:
    (body, edge), (other_body, other_edge) = _line_paints(mark), _line_paints(other)
    name = f"border-{mark.side}-" if mark.side else ""
    yield from color_difference(mark, other, f"{name}color", body, other_body)
    if edge and other_edge:
        yield from color_difference(mark, other, "border-color", edge, other_edge)
    widths = min(mark.box[2:]), min(other.box[2:])
    if _is_other_width(*widths):
        yield Difference(mark, f"{name}width" if name else "thickness", px(widths[0]), px(widths[1]), axes=(X, Y))


def _line_paints(line: Mark) -> tuple[list[Paint], list[Paint]]:
    """The paints of a line's body, and of a border that leaves some of a thin box's fill to be seen."""
    layer, weights = line.layer, line.layer.stroke_weights
    fills, strokes = visible_paints(layer.fills), visible_paints(layer.strokes)
    if line.side or layer.type not in BOXES or not fills:
        return strokes or fills, []
    across = weights.top + weights.bottom if line.box.width > line.box.height else weights.left + weights.right
    return (fills + strokes, []) if across > min(line.box[2:]) - 0.5 else (fills, strokes)


def _is_other_width(ours: float, theirs: float) -> bool:
    """A browser draws a border in whole pixels."""
    return abs(ours - theirs) > 0.3 and max(math.floor(ours), 1) != theirs and round(ours) != theirs


def _border(ours: list[Mark], theirs: list[Mark], mark: Mark) -> Iterator[Difference]:
    one, other = (next((part for part in side if border_of(part.layer)), None) for side in (ours, theirs))
    if one and other:
        paints = border_of(one.layer), border_of(other.layer)
        if flat_color(paints[0]):
            for found in color_difference(one, other, "border-color", *paints):
                yield found._replace(mark=mark, strength=found.strength / 3) if found.mark is one else found
        if any(map(_is_other_width, one.layer.stroke_weights, other.layer.stroke_weights)):
            widths = (show_sides([px(width) for width in part.layer.stroke_weights]) for part in (one, other))
            variable = one.layer.variables.get("strokeTopWeight")
            yield Difference(mark, "border-width", next(widths), next(widths), 0.4, variable, axes=(X, Y))
        if bool(one.layer.dashes) != bool(other.layer.dashes):
            yield Difference(
                mark, "border-style", *(("dashed", "solid") if one.layer.dashes else ("solid", "dashed")), 0.3
            )
    elif (part := one or other) and _border_shows(part):
        shown = f"{px(max(part.layer.stroke_weights))} {_shown(border_of(part.layer))}"
        variable = border_of(part.layer)[-1].variable
        yield Difference(mark, "border", shown if one else "none", "none" if one else shown, 0.6, variable, axes=(X, Y))


def _border_shows(mark: Mark) -> bool:
    fill = flat_color(visible_paints(mark.layer.fills), mark.backdrop)
    return bool(flat_color(border_of(mark.layer))) and not is_same_color(flat_color(border_of(mark.layer), fill), fill)


def _has_corners(mark: Mark) -> bool:
    return mark.shows or bool(visible_paints(mark.layer.strokes))


def _radii(mark: Mark) -> list[float]:
    """The corner radii that show: the box's own, those of a box in the same place, or of one that clips it."""
    half = min(mark.layer.width, mark.layer.height) / 2
    parts = [part.layer for part in (mark, *mark.stack) if math.dist(part.box, mark.box) < 6]
    corners = [[half] * 4 if part.type == "ELLIPSE" else list(part.radii) for part in parts]
    outer = mark.parent
    if outer and outer.layer.clips and math.dist(outer.box, mark.box) < 3:
        corners.append(list(outer.layer.radii))
    return fitted_radii([max(corner) for corner in zip(*corners)], mark.layer.width, mark.layer.height)


def _radius(mark: Mark, other: Mark) -> Iterator[Difference]:
    ours, theirs = _radii(mark), _radii(other)
    if not mark.layer.absolute.is_upright:
        ours, theirs = sorted(ours), sorted(theirs)
    halves = [min(one.layer.width, one.layer.height) / 2 for one in (mark, other)]
    declared = [math.inf if mark.layer.type == "ELLIPSE" else radius for radius in mark.layer.radii]
    # A pill stays a pill when its size changes.
    if any(
        abs(a - b) > 1 and abs(min(wanted, halves[1]) - b) > 1 and not (a > halves[0] - 0.5 and b > halves[1] - 0.5)
        for a, b, wanted in zip(ours, theirs, declared)
    ):
        values = (show_sides([px(round(radius, 1)) for radius in side]) for side in (ours, theirs))
        variable = next(filter(None, map(mark.layer.variables.get, CORNER_FIELDS)), None)
        yield Difference(mark, "border-radius", next(values), next(values), 0.4, variable)


def _effects(ours: list[Mark], theirs: list[Mark], mark: Mark) -> Iterator[Difference]:
    if any(is_painted(part.layer) for part in ours + theirs):
        yield from effect_differences(mark, _effects_of_stack(ours), _effects_of_stack(theirs))


def _effects_of_stack(stack: list[Mark]) -> list[Effect]:
    """The effects of boxes on one another. An unpainted frame around them casts their shadow."""
    layers = [part.layer for part in stack]
    covers = (child for child in stack[0].children if is_painted(child.layer) and child.partner)
    if not any(map(is_painted, layers)) and any(math.dist(child.box, stack[0].box) <= 3 for child in covers):
        return []
    for outer in stack[0].ancestors():
        if is_painted(outer.layer) or math.dist(outer.box, stack[0].box) > 3:
            break
        layers += [outer.layer] * (outer.layer not in layers)
    return [effect for layer in layers for effect in layer.effects]


def effect_differences(mark: Mark, ours: list[Effect], theirs: list[Effect]) -> Iterator[Difference]:
    for name, kind in (("shadow", "SHADOW"), ("blur", "BLUR")):
        one, other = (sorted(_visible_effects(side, kind), key=_lengths) for side in (ours, theirs))
        if len(one) != len(other) or not all(map(_is_same_effect, one, other)):
            variable = next((found for effect in one for found in effect.variables.values()), None)
            yield Difference(mark, name, _shown_effects(one), _shown_effects(other), 0.4, variable)


def _visible_effects(effects: list[Effect], kind: str) -> Iterator[Effect]:
    """A shadow that is only a spread counts as a border."""
    for effect in effects:
        if effect.visible and effect.type.endswith(kind) and effect.color.a > 0.004 and any(_lengths(effect)):
            yield effect


def _lengths(effect: Effect) -> tuple[float, float, float]:
    return round(effect.radius, 1), round(effect.y, 1), round(effect.x, 1)


def _is_same_effect(one: Effect, other: Effect) -> bool:
    # A capture drops the spread where Figma could not draw it.
    is_spread_alike = not other.spread or abs(one.spread - other.spread) <= 0.6
    is_placed_alike = all(abs(a - b) <= 0.6 for a, b in zip(_lengths(one), _lengths(other)))
    return one.type == other.type and is_spread_alike and is_placed_alike and is_same_color(one.color, other.color)


def _shown_effects(effects: list[Effect]) -> str:
    def shown(effect: Effect) -> str:
        if effect.type.endswith("BLUR"):
            return f"{'backdrop ' * (effect.type == 'BACKGROUND_BLUR')}blur({px(effect.radius / 2)})"
        lengths = " ".join(map(px, (effect.x, effect.y, effect.radius, effect.spread)))
        return f"{'inset ' * (effect.type == 'INNER_SHADOW')}{lengths} {effect.color.hex}"

    return ", ".join(map(shown, effects[:4])) or "none"


def _icon_background(mark: Mark, other: Mark) -> Iterator[Difference]:
    """The box behind an icon. What the page's CSS leaves out may be in its picture."""
    outer = other.parent
    shell = outer if other.kind == DRAWING and outer and outer.is_optional and not outer.partner else other
    if shell.kind != BOX or shell.image or not shell.shows:
        return
    plates = (
        layer
        for layer in shown_layers(mark.layer)
        if layer.type in BOXES and is_painted(layer) and math.dist(layer.box, mark.layer.box) < 3
    )
    layer = next(plates, mark.layer if mark.layer.type in BOXES else Layer(mark.layer.id, "FRAME", ""))
    plate = Mark(layer, BOX, mark.box, mark.parent, opacity=mark.opacity, backdrop=mark.backdrop)
    for found in surface_differences(plate, shell, {}):
        if found.page != "none" and (found.property != "border-radius" or is_painted(layer)):
            yield found._replace(mark=mark, element=shell)


def _icon_color(mark: Mark, svg: str) -> Iterator[Difference]:
    """Only where each side has a colour that the other lacks, since either may hold just a part of the drawing."""
    paints = [paint for part in shown_layers(mark.layer) for paint in visible_paints(part.fills + part.strokes)]
    if any(paint.type != "SOLID" for paint in paints):
        return
    colors = [css_color(found, True) for found in dict.fromkeys(_SVG_COLOR.findall(_SVG_MASK.sub("", svg)))]
    own = {paint.color: paint for paint in paints}
    ours = (paint for color, paint in own.items() if not any(is_same_color(color, other) for other in colors))
    theirs = (other for other in colors if not any(is_same_color(color, other) for color in own))
    for paint, other in zip(ours, theirs):
        yield Difference(mark, "color", paint.color.hex, other.hex, 1, paint.variable)
