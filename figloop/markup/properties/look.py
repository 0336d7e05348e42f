"""The properties that paint and shape a layer."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from figloop.css.numbers import fraction, is_number, number, show_number, show_numbers, whole
from figloop.css.syntax import BadValue, choose, split
from figloop.design.model import Layer
from figloop.design.rest import CORNER_FIELDS, STROKE_FIELDS
from figloop.markup import values as v
from figloop.markup.effects import blur, parse_effects, show_effects
from figloop.markup.outlines import parse_outlines, show_outlines
from figloop.markup.paints import BLEND_MODES, SCALE_MODES, parse_paints, show_paints
from figloop.markup.properties.row import Row, amount, choice, four_sided, informs, plain, style, switch
from figloop.markup.tags import DRAWN, EVERY, FRAMES, LABELLED, SHAPES
from figloop.markup.values import Names, Values

FILLED = FRAMES | SHAPES | (LABELLED - {"CONNECTOR"}) | {"TEXT", "SECTION", "PAGE", "TABLE", "UNKNOWN"}
_STROKED = FRAMES | SHAPES | {"TEXT", "SECTION", "SHAPE_WITH_TEXT", "CONNECTOR", "UNKNOWN"}
_BLENDED = DRAWN | {"STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "CODE_BLOCK", "TABLE"}
_LARGEST_RADIUS = 3.41e38  # a pill can hold any 32-bit float
_ROUNDED = (FRAMES | SHAPES | {"SECTION", "UNKNOWN"}) - {"LINE"}
_CAPS = v.words_for("NONE ROUND SQUARE ARROW_LINES ARROW_EQUILATERAL DIAMOND_FILLED TRIANGLE_FILLED CIRCLE_FILLED")
_BORDER_STYLES = {"solid": (), "dashed": (4, 4), "dotted": (1, 2)}
REST_CAPS = {"LINE_ARROW": "ARROW_LINES", "TRIANGLE_ARROW": "ARROW_EQUILATERAL"}


def _of_stroke(get: Callable[[Layer], Any]) -> Callable[[Layer], Any]:
    return lambda layer: get(layer) if layer.strokes and any(paint.visible for paint in layer.strokes) else None


def _parse_dashes(text: str) -> list[float]:
    return [] if text == "none" else [number(word, 0) for word in text.replace(",", " ").split()]


def _show_dashes(layer: Layer, _: Names) -> str | None:
    return (show_numbers(layer.dashes) or "none") if layer.strokes else None


def _parse_arc(text: str) -> Values:
    words = split(text)
    if len(words) not in (2, 3):
        raise BadValue("it takes two angles and perhaps an inner radius")
    start, end = (math.radians(number(word, unit="deg")) for word in words[:2])
    return {"startingAngle": start, "endingAngle": end, "innerRadius": fraction(words[2]) if words[2:] else 0}


def _show_arc(layer: Layer, _: Names) -> str | None:
    arc = layer.extra.get("arcData")
    if not arc:
        return None
    angles = show_numbers([math.degrees(arc["startingAngle"]), math.degrees(arc["endingAngle"])])
    return f"{angles} {show_number(arc['innerRadius'], 4)}" if arc["innerRadius"] else angles


def _parse_mask(text: str) -> Values:
    kind = choose(text, {**v.words_for("ALPHA VECTOR LUMINANCE"), "true": "ALPHA", "false": None, "none": None})
    return {"isMask": True, "maskType": kind} if kind else {"isMask": False}


def _border(side: str) -> Row:
    def parse(text: str) -> Values:
        if text == "0" or "none" in text.split():
            return {"strokeSides": {side: 0}} if side else {"strokes": [], "strokeWeight": 0}
        values: Values = {} if side else {"strokes": parse_paints("#000")}
        weight: float = 1
        for word in split(text):
            if word in _BORDER_STYLES:
                values["dashPattern"] = list(_BORDER_STYLES[word])
            elif is_number(word):
                weight = number(word, 0)
            else:
                values["strokes"] = parse_paints(word)
        if side and not weight:
            values.clear()  # the other sides keep their look
        return values | ({"strokeSides": {side: weight}} if side else {"strokeWeight": weight})

    help = (
        "Likewise, on this side alone. All sides share one colour."
        if side
        else 'As in CSS, "1px solid #eee": stroke, stroke-width and dash.'
    )
    fields = ("strokes", f"stroke{side}Weight", "dashPattern")
    return Row(f"border-{side.lower()}".rstrip("-"), help, FRAMES | {"RECTANGLE"} if side else _STROKED, fields, parse)


def _blur(name: str, help: str, kind: str) -> Row:
    return plain(name, help, DRAWN, "addEffects", lambda text: [blur(kind, text)])


LOOK = (
    style("fill-style", "A paint style's name, or none.", FILLED - {"PAGE"}, "fill", aliases=("color-style",)),
    plain(
        "fill",
        "none, or paints with commas between, top first: #rrggbb(aa), rgb(), hsl(), $variable, "
        "linear-gradient(135deg | to right | from X Y to X Y, #000, #fff 80%), radial-, conic- or diamond-gradient(), "
        "url(path or URL), image(hash). After an image: cover, contain, tile(scale), crop(x y w h), rotate(90), "
        "exposure(0.2) and other filters. After any: 50%, a blend mode, hidden. X, Y and crops are fractions.",
        FILLED,
        "fills",
        parse_paints,
        lambda layer, names: None if layer.type == "TEXT" else show_paints(layer.fills, names),
        default="none",
        aliases=("background", "background-color", "bg", "backgrounds"),
    ),
    Row(
        "src",
        "The path or URL of an image to fill it with. On <svg>, of its drawing; on <icon>, the icon's name.",
        FRAMES | SHAPES | {"SVG"},
        ("fills",),
        lambda text: {"fills": [{"type": "IMAGE", "scaleMode": "FILL", "src": text}]},
        is_text=True,
    ),
    choice("fit", "With src.", FRAMES | SHAPES, "scaleMode", SCALE_MODES, aliases=("object-fit",)),
    informs(
        "colors",
        "Of a drawing: up to four in which it differs from others in the read. To change them, read it alone.",
        EVERY,
    ),
    style("stroke-style", "A paint style's name, or none.", _STROKED, "stroke"),
    plain(
        "stroke",
        "Paints, as for fill.",
        _STROKED,
        "strokes",
        parse_paints,
        lambda layer, names: show_paints(layer.strokes, names) if layer.strokes else "none",
        default="none",
        aliases=("border-color", "stroke-color"),
    ),
    four_sided(
        "stroke-width",
        "One length, or up to four for the sides of a frame or rectangle.",
        _STROKED,
        "strokeWeight",
        STROKE_FIELDS,
        _of_stroke(lambda layer: layer.stroke_weights),
        default="1",
        aliases=("border-width", "strokeWeight"),
    ),
    choice(
        "stroke-align",
        "By default inside; center on lines and vectors, outside on text.",
        _STROKED,
        "strokeAlign",
        v.words_for("INSIDE CENTER OUTSIDE"),
        _of_stroke(lambda layer: layer.stroke_align),
        default="inside",
    ),
    choice(
        "stroke-cap",
        "",
        FRAMES | SHAPES,
        "strokeCap",
        _CAPS,
        _of_stroke(lambda layer: REST_CAPS.get(layer.stroke_cap, layer.stroke_cap)),
        default="none",
    ),
    choice(
        "stroke-join",
        "",
        _STROKED,
        "strokeJoin",
        v.words_for("MITER BEVEL ROUND"),
        _of_stroke(lambda layer: layer.stroke_join),
        default="miter",
    ),
    plain(
        "dash",
        "Lengths of dashes and gaps, or none.",
        _STROKED,
        "dashPattern",
        _parse_dashes,
        _show_dashes,
        default="none",
        aliases=("dashes", "stroke-dasharray"),
    ),
    *map(_border, ("", "Top", "Right", "Bottom", "Left")),
    four_sided(
        "radius",
        "One length, or up to four, clockwise from the top left. 50% is fully round.",
        _ROUNDED,
        "cornerRadius",
        CORNER_FIELDS,
        lambda layer: layer.radii,
        lambda word: 9999 if word in ("50%", "100%", "full") else number(word, 0, _LARGEST_RADIUS),
        default="0",
        aliases=("border-radius", "cornerRadius"),
    ),
    amount(
        "smoothing",
        "Of corners, 0 to 1.",
        _ROUNDED,
        "cornerSmoothing",
        lambda layer: layer.corner_smoothing,
        fraction,
        default="0",
    ),
    style("effect-style", "An effect style's name, or none.", DRAWN, "effect"),
    plain(
        "effects",
        "none, or with commas between: [inset] x y blur [spread] colour [behind], blur(n), background-blur(n).",
        DRAWN,
        "effects",
        parse_effects,
        lambda layer, names: show_effects(layer.effects, names) if layer.effects else "none",
        default="none",
        aliases=("shadow", "box-shadow", "effect"),
    ),
    plain("add-effects", "As effects, but keeps those that are there.", DRAWN, "addEffects", parse_effects),
    _blur("blur", "Adds a layer blur of this radius.", "LAYER_BLUR"),
    _blur("background-blur", "Adds a background blur of this radius.", "BACKGROUND_BLUR"),
    amount(
        "opacity",
        "0 to 1, or a percentage.",
        _BLENDED,
        "opacity",
        lambda layer: layer.opacity,
        fraction,
        binds=True,
        default="1",
    ),
    choice(
        "blend",
        "",
        _BLENDED,
        "blendMode",
        BLEND_MODES,
        # The two differ only for a layer with children.
        lambda layer: "PASS_THROUGH" if layer.blend_mode == "NORMAL" and not layer.children else layer.blend_mode,
        default="pass-through",
        aliases=("mix-blend-mode",),
    ),
    Row(
        "mask",
        "alpha | vector | luminance | none. It masks the siblings after it.",
        DRAWN,
        ("isMask", "maskType"),
        _parse_mask,
        lambda layer, _: (layer.mask or "none").lower(),
        "none",
        ("isMask",),
    ),
)

SHAPE = (
    plain(
        "path",
        'SVG path data, after evenodd or open if need be; several with ";" between.',
        frozenset({"VECTOR"}),
        "vectorPaths",
        parse_outlines,
        lambda layer, _: show_outlines(layer.paths) or None,
        aliases=("d",),
    ),
    amount(
        "points",
        "How many corners.",
        frozenset({"POLYGON", "STAR"}),
        "pointCount",
        lambda layer: layer.extra.get("pointCount"),
        lambda text: whole(text, 3, 1000),
    ),
    plain(
        "inner-radius",
        "0 to 1.",
        frozenset({"STAR"}),
        "innerRadius",
        fraction,
        lambda layer, _: show_number(layer.extra["innerRadius"], 4) if "innerRadius" in layer.extra else None,
    ),
    plain(
        "arc",
        "Start and end in degrees, then an inner radius of 0 to 1.",
        frozenset({"ELLIPSE"}),
        "arcData",
        _parse_arc,
        _show_arc,
        default="0 360",
    ),
    choice(
        "operation",
        "",
        frozenset({"BOOLEAN_OPERATION"}),
        "booleanOperation",
        v.words_for("UNION SUBTRACT INTERSECT EXCLUDE"),
        lambda layer: layer.extra.get("booleanOperation"),
    ),
    switch(
        "collapsed",
        "Hides a FigJam section's contents.",
        frozenset({"SECTION"}),
        "sectionContentsHidden",
        lambda layer: layer.extra.get("sectionContentsHidden"),
    ),
)
