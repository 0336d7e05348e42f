"""Makes a drawing of one plain shape a vector layer. Figma's import of SVG would put a frame around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from figloop.css.numbers import show_numbers
from figloop.css.syntax import BadValue
from figloop.design.geometry import Box, Matrix, contains
from figloop.design.model import Layer, Outline, Sides
from figloop.markup.outlines import path_segments
from figloop.web.capture.backgrounds import solid
from figloop.web.capture.result import Capture
from figloop.web.capture.style import color

_ONE_PATH = re.compile(r'<svg[^>]* viewBox="([-\d.e ]+)"[^>]*><path ([^>]*)/></svg>')
_PLAIN = re.compile(r"d|(fill|stroke)(-opacity)?|(fill|clip)-rule|stroke-(width|linecap|linejoin)|opacity")
_SHARES = [(1 - step / 24, step / 24) for step in range(25)]  # where a curve is sampled for its bounds
_MARGIN = 0.5  # px around a shape that count as none

Segments = Sequence[tuple[str, list[complex]]]


class Shape(NamedTuple):
    segments: Segments  # in the layer's pixels
    ink: Box  # without the stroke
    look: dict[str, str]  # the path's attributes
    stroke_width: float | None  # the width of its stroke; None if it is filled


def lone_shape(layer: Layer, svg: str) -> Shape | None:
    found = _ONE_PATH.fullmatch(svg)
    look = dict(re.findall(r'(\S+)="([^"]*)"', found[2])) if found else {}
    paints = [role for role in ("fill", "stroke") if look.get(role, "none") != "none"]
    if not found or len(paints) != 1 or look[paints[0]][0] != "#" or not all(map(_PLAIN.fullmatch, look)):
        return None
    try:
        x, y, width, height = map(float, found[1].split())
        scale, segments = layer.width / width, list(path_segments(look["d"].strip()))
        stroke_width = scale * float(look.get("stroke-width", 1)) if paints == ["stroke"] else None
    except (BadValue, ValueError, ZeroDivisionError):  # Figma's importer may make more of it
        return None
    segments = [(command, [(one - complex(x, y)) * scale for one in points]) for command, points in segments]
    return Shape(segments, _bounds(segments), look, stroke_width) if abs(height * scale - layer.height) < 0.1 else None


def unframe_shapes(capture: Capture) -> None:
    for layer in capture.design.root.walk():
        shape = lone_shape(layer, capture.svgs.get(layer.id, ""))
        if shape and _needs_no_frame(layer, shape.ink):
            _draw(layer, *shape)
            del capture.svgs[layer.id]
            origin, role = capture.origins[layer.id], "fill" if shape.stroke_width is None else "stroke"
            name = origin.custom_properties.get(f"color {shape.look[role]}")
            capture.origins[layer.id] = origin._replace(custom_properties={f"{role}s": name} if name else {})


def _needs_no_frame(layer: Layer, ink: Box) -> bool:
    """An icon with a margin keeps its frame in a row, where the frame lines the labels up and makes the gap round."""
    parent, whole = layer.parent, Box(0, 0, layer.width, layer.height)
    if not parent or min(ink.width, ink.height) < _MARGIN or not contains(whole, ink, _MARGIN):
        return False
    is_in_a_box = parent.sizing_x == parent.sizing_y == "FIXED" and all(
        other is layer or other.is_absolute for other in parent.children
    )
    return layer.is_absolute or is_in_a_box or contains(ink, whole, _MARGIN)


def _bounds(segments: Segments) -> Box:
    points = list(_trace(segments))
    across, down = [one.real for one in points], [one.imag for one in points]
    return Box(min(across), min(down), max(across) - min(across), max(down) - min(down)) if points else Box(0, 0, 0, 0)


def _trace(segments: Segments) -> Iterator[complex]:
    here = 0j
    for command, points in segments:
        if command == "L":
            yield from (here, points[0])
        elif command in "CQ":
            a, b, end = (
                points if command == "C" else (*((one + 2 * points[0]) / 3 for one in (here, points[1])), points[1])
            )
            yield from (s**3 * here + 3 * s * t * (s * a + t * b) + t**3 * end for s, t in _SHARES)
        here = points[-1] if points else here


def _draw(layer: Layer, segments: Segments, ink: Box, look: dict[str, str], stroke_width: float | None) -> None:
    data = "".join(
        command + " ".join(show_numbers((one.real - ink.x, one.imag - ink.y), 3) for one in points)
        for command, points in segments
    )
    parts = [f"M{part}" for part in data.split("M") if re.search("[LCQ]", part)]
    role = "fill" if stroke_width is None else "stroke"
    paints = solid(color(look[role])._replace(a=float(look.get(f"{role}-opacity", 1))))
    if stroke_width is not None:
        layer.paths = (Outline("".join(parts), "NONE"),)
        layer.strokes, layer.stroke_weights, layer.stroke_align = paints, Sides(*[round(stroke_width, 2)] * 4), "CENTER"
        layer.stroke_cap = {"round": "ROUND", "square": "SQUARE"}.get(look.get("stroke-linecap", ""), "NONE")
        layer.stroke_join = {"round": "ROUND", "bevel": "BEVEL"}.get(look.get("stroke-linejoin", ""), "MITER")
    else:  # SVG fills an open path too, and Figma only a closed one
        closed = "".join(part.removesuffix("Z") + "Z" for part in parts)
        layer.paths, layer.fills = (Outline(closed, look.get("fill-rule", "nonzero").upper()),), paints
    layer.opacity *= float(look.get("opacity", 1))
    layer.width, layer.height, corner = ink.width, ink.height, Matrix(e=ink.x, f=ink.y)
    layer.transform, layer.absolute = layer.transform.times(corner), layer.absolute.times(corner)
    layer.box = layer.absolute.bounds(ink.width, ink.height)
