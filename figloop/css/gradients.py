"""Figma's gradients, which live in a layer's unit square, as CSS images and as SVG."""

from __future__ import annotations

import math
from urllib.parse import quote

from figloop.css.numbers import percent, show_number
from figloop.css.references import References
from figloop.design.geometry import gradient_transform
from figloop.design.model import Paint


def css_gradient(paint: Paint, width: float, height: float, references: References) -> list[str]:
    """Layers of the `background` shorthand."""
    width, height = max(width, 0.01), max(height, 0.01)
    stops = [(references.color(stop.color, stop.variable, paint.opacity), stop.position) for stop in paint.stops]
    if paint.type == "GRADIENT_LINEAR":
        return [_linear(paint, stops, width, height)]
    (x, y), (end_x, end_y), (side_x, side_y) = paint.handles
    centre = f"at {percent(x)} {percent(y)}"
    if paint.type == "GRADIENT_ANGULAR":
        return [_conic(paint, stops, width, height, centre)]
    axes = ((end_x - x) * width, (end_y - y) * height), ((side_x - x) * width, (side_y - y) * height)
    across, down = math.hypot(axes[0][0], axes[1][0]), math.hypot(axes[0][1], axes[1][1])
    if paint.type == "GRADIENT_DIAMOND":
        return _diamond(stops, x, y, across / width, down / height)
    is_tilted = abs(axes[0][0] * axes[0][1] + axes[1][0] * axes[1][1]) > 0.02 * across * down
    if is_tilted:  # CSS has only upright ellipses
        shape = f'{svg_gradient(paint, "a", 1, 1)}<rect width="1" height="1" fill="url(#a)"/>'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" preserveAspectRatio="none">{shape}</svg>'
        return [f"{svg_url(svg)} 0 0 / 100% 100%"]
    return [f"radial-gradient({percent(across / width)} {percent(down / height)} {centre}, {_listed(stops)})"]


def svg_url(svg: str) -> str:
    return f'url("data:image/svg+xml,{quote(svg, safe="/=:, ")}")'


def svg_gradient(paint: Paint, name: str, width: float, height: float) -> str:
    """SVG has no angular or diamond gradient; those come out radial."""
    back = gradient_transform(paint.type, paint.handles).inverse()
    matrix = " ".join(show_number(part * scale, 5) for part, scale in zip(back, (width, height) * 3))
    stops = "".join(
        f'<stop offset="{show_number(position, 4)}" stop-color="{color.faded(paint.opacity).hex}"/>'
        for position, color, _ in paint.stops
    )
    is_linear = paint.type == "GRADIENT_LINEAR"
    tag, shape = ("linearGradient", 'x2="1"') if is_linear else ("radialGradient", 'cx=".5" cy=".5" r=".5"')
    placement = f'{shape} gradientUnits="userSpaceOnUse" gradientTransform="matrix({matrix})"'
    return f'<{tag} id="{name}" {placement}>{stops}</{tag}>'


def _listed(stops: list[tuple[str, float]]) -> str:
    return ", ".join(f"{color} {percent(position)}" for color, position in stops)


def _linear(paint: Paint, stops: list[tuple[str, float]], width: float, height: float) -> str:
    into = gradient_transform(paint.type, paint.handles)
    slope_x, slope_y = into.a / width, into.c / height
    angle = math.atan2(slope_x, -slope_y)
    # CSS runs from corner to corner through the centre, so the stops move to where Figma's handles put them.
    span = math.hypot(slope_x, slope_y) * (abs(width * math.sin(angle)) + abs(height * math.cos(angle))) or 1
    middle = into.apply(0.5, 0.5)[0]
    moved = [(color, 0.5 + (position - middle) / span) for color, position in stops]
    return f"linear-gradient({show_number(math.degrees(angle) % 360)}deg, {_listed(moved)})"


def _conic(paint: Paint, stops: list[tuple[str, float]], width: float, height: float, centre: str) -> str:
    back = gradient_transform(paint.type, paint.handles).inverse()._replace(e=0, f=0)

    def bearing(position: float) -> float:
        x, y = back.apply(math.cos(position * math.tau), math.sin(position * math.tau))
        return math.atan2(x * width, -y * height) / math.tau

    start, sign = bearing(0), -1 if back.is_mirrored else 1
    turned = [(color, sign * (bearing(at) - start) % 1 if 0 < at < 1 else at) for color, at in stops]
    if back.is_mirrored:
        turned = [(color, 1 - at) for color, at in reversed(turned)]
    if turned and turned[-1][1] - turned[0][1] < 1:  # the last colour blends on into the first
        turned = [(turned[-1][0], turned[-1][1] - 1), *turned, (turned[0][0], turned[0][1] + 1)]
    return f"conic-gradient(from {show_number(start * 360 % 360)}deg {centre}, {_listed(turned)})"


def _diamond(stops: list[tuple[str, float]], x: float, y: float, across: float, down: float) -> list[str]:
    """One linear gradient for each quarter, over the colour beyond the last stop."""
    halved = _listed([(color, position / 2) for color, position in stops])
    quarters = []
    for row, top in (("top", y - down), ("bottom", y)):
        for column, left in (("left", x - across), ("right", x)):
            place = f"{background_offset(left, across)} {background_offset(top, down)}"
            size = f"{percent(across)} {percent(down)}"
            quarters.append(f"linear-gradient(to {row} {column}, {halved}) {place} / {size} no-repeat")
    return [*quarters, *(f"linear-gradient({color}, {color})" for color, _ in stops[-1:])]


def background_offset(start: float, size: float) -> str:
    """The position of an image with this start and size, both as fractions of the box."""
    return "0" if abs(1 - size) < 1e-4 else percent(start / (1 - size))
