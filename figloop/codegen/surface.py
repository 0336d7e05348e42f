"""How a box looks: fills, strokes, corners, shadows, blurs and clipping."""

from __future__ import annotations

import dataclasses

from figloop.codegen.fills import background, blend, solid, styled
from figloop.codegen.pictures import PictureFiles
from figloop.codegen.theme import Theme
from figloop.codegen.tree import AFTER, Style
from figloop.css.effects import BLUR_PROPERTIES, css_effects, is_css_shadow
from figloop.css.numbers import px, show_number, show_sides
from figloop.design.model import NORMAL_BLENDING, SIDES, Layer, Paint, Sides
from figloop.design.queries import stroke_outset, visible_paints
from figloop.design.rest import CORNER_FIELDS, STROKE_FIELDS

_SCROLLING = {"HORIZONTAL": "auto hidden", "VERTICAL": "hidden auto", "BOTH": "auto"}
_OVERLAY = {"content": '""', "position": "absolute", "inset": "0", "border-radius": "inherit", "pointer-events": "none"}


def border_widths(layer: Layer) -> Sides:
    """A stroke takes no room in Figma unless the layout includes it, and only then is it a CSS border."""
    takes_room = layer.layout and layer.layout.includes_strokes and layer.stroke_align == "INSIDE"
    return layer.stroke_weights if takes_room and visible_paints(layer.strokes) else Sides()


def strokes_of(layer: Layer) -> list[Paint]:
    return styled(layer.strokes, layer.styles.get("stroke"))


def box_style(layer: Layer, theme: Theme, pictures: PictureFiles, is_image: bool = False) -> Style:
    """An image element shows its fill by itself, and hides inner shadows."""
    paints = styled(layer.fills, layer.styles.get("fill"))
    is_bare = len(paints) == 1 and not (layer.visible_children or visible_paints(layer.strokes) or layer.effects)
    if is_bare and paints[0].type == "IMAGE" and paints[0].opacity < 1 and not pictures.is_rendered(layer):
        # A background has no opacity, but here the element can take it.
        layer = dataclasses.replace(layer, opacity=layer.opacity * paints[0].opacity)
        paints = [paints[0]._replace(opacity=1)]
    style = background(layer, paints[:-1] if is_image else paints, theme, pictures)
    if layer.type == "ELLIPSE" or any(layer.radii):
        style["border-radius"] = _radius(layer, theme)
    if layer.strokes:
        style.update(_stroke(layer, theme, pictures, is_image))
    if layer.overflow in _SCROLLING:
        style["overflow"] = _SCROLLING[layer.overflow]
    elif layer.clips and layer.children:
        style["overflow"] = "clip"  # unlike hidden, it leaves sticky children working
    if layer.effects:
        ring = style.get("box-shadow")
        style.update(effects(layer, theme, "box" if paints else "content"))
        if ring and style["box-shadow"] != ring:
            style["box-shadow"] = f"{ring}, {style['box-shadow']}"
    return {**style, **compositing(layer, theme)}


def _radius(layer: Layer, theme: Theme) -> str:
    if layer.corner_smoothing:
        theme.notes.add("Corner smoothing is left out.", layer)
    radius = show_sides([theme.length(layer, *corner) for corner in zip(CORNER_FIELDS, layer.radii)])
    is_round = "var(" not in radius and " " not in radius and layer.radii[0] * 2 >= min(layer.width, layer.height)
    is_square = layer.width == layer.height and layer.sizing_x == layer.sizing_y == "FIXED"
    if layer.type == "ELLIPSE" or (is_round and is_square and layer.in_flow):
        return "50%"
    return "9999px" if is_round and layer.radii[0] >= 99 else radius


def compositing(layer: Layer, theme: Theme) -> Style:
    style = {}
    if layer.opacity < 1:
        variable = layer.variables.get("opacity")
        share = theme.refer(variable, show_number(layer.opacity * 100) + "%")
        style["opacity"] = share if share.startswith("var") else show_number(layer.opacity)
    mode = layer.blend_mode
    if mode in NORMAL_BLENDING and len(layer.fills) == 1 and not layer.children:
        mode = layer.fills[0].blend_mode
    if mode not in NORMAL_BLENDING:
        style["mix-blend-mode"] = blend(mode, layer, theme)
    return style


def effects(layer: Layer, theme: Theme, caster: str) -> Style:
    """Shadows and blurs, with a note for what CSS cannot draw. `caster` is what casts them: box, content or text."""
    for effect in reversed(layer.effects):
        if not effect.visible:
            continue
        if effect.type in BLUR_PROPERTIES:
            if effect.raw:
                theme.notes.add("A progressive blur is drawn evenly.", layer)
        elif not is_css_shadow(effect, caster):
            theme.notes.add("Noise, texture, glass, and inner shadows without a filled box are left out.", layer)
        elif effect.blend_mode != "NORMAL":
            theme.notes.add("The blend mode of a shadow is left out.", layer)
    return css_effects(layer.effects, theme, caster)


def line_style(layer: Layer, theme: Theme) -> str:
    if not layer.dashes:
        return "solid"
    theme.notes.add("Dashes have the browser's own lengths.", layer)
    return "dotted" if layer.dashes[0] <= max(layer.stroke_weights) else "dashed"


def stroke_color(layer: Layer, paints: list[Paint], theme: Theme) -> str:
    """One colour for the paints, where CSS takes no more."""
    top = paints[-1]
    if top.type != "SOLID" or len(paints) > 1:
        theme.notes.add("A stroke or text decoration that is not one colour is drawn in one.", layer)
    return theme.color(top.stops[0].color, None, top.opacity) if top.stops else solid(top, theme)


def _stroke(layer: Layer, theme: Theme, pictures: PictureFiles, is_image: bool) -> Style:
    """The simplest CSS that draws the stroke: a border, an outline, a box shadow, or else an overlay."""
    paints, weights = strokes_of(layer), layer.stroke_weights
    if not paints or not any(weights):
        return {}
    widths = [theme.length(layer, *side) for side in zip(STROKE_FIELDS, weights)]
    is_even, is_plain = len(set(weights)) == 1, len(paints) == 1 and paints[0].type == "SOLID"
    outside = stroke_outset(layer)
    if any(border_widths(layer)):
        return _border(widths, line_style(layer, theme), stroke_color(layer, paints, theme))
    if is_image or (
        is_even and is_plain and (layer.dashes or outside == 0.5 or (outside and not visible_paints(layer.fills)))
    ):
        outline = f"{widths[0]} {line_style(layer, theme)} {stroke_color(layer, paints, theme)}"
        return {"outline": outline, **({"outline-offset": px((outside - 1) * weights.top)} if outside < 1 else {})}
    if is_plain and not layer.dashes and (is_even or not outside) and (outside == 1 or not _is_edge_covered(layer)):
        return {"box-shadow": _stroke_as_shadow(layer, widths[0], solid(paints[0], theme))}
    return _stroke_as_overlay(layer, widths, is_plain, theme, pictures)


def _stroke_as_shadow(layer: Layer, width: str, color: str) -> str:
    weights = layer.stroke_weights
    if len(set(weights)) == 1:
        return f"{'' if stroke_outset(layer) else 'inset '}0 0 0 {width} {color}"
    offsets = (0, weights.top), (-weights.right, 0), (0, -weights.bottom), (weights.left, 0)
    return ", ".join(f"inset {px(x)} {px(y)} {color}" for x, y in offsets if x or y)


def _stroke_as_overlay(layer: Layer, widths: list[str], is_plain: bool, theme: Theme, pictures: PictureFiles) -> Style:
    paints, weights, outside = strokes_of(layer), layer.stroke_weights, stroke_outset(layer)
    overlay = {"inset": show_sides([px(-outside * side) for side in weights])} if outside else {}
    if outside and any(layer.radii) and layer.type != "ELLIPSE":
        overlay["border-radius"] = show_sides(
            [px(radius and radius + outside * max(weights)) for radius in layer.radii]
        )
    if is_plain:
        overlay.update(_border(widths, line_style(layer, theme), solid(paints[0], theme)))
    else:
        overlay.update(background(layer, paints, theme, pictures), padding=show_sides(widths))
        overlay["mask"] = "linear-gradient(#000 0 0) content-box exclude, linear-gradient(#000 0 0)"
    if outside and layer.clips and layer.children:
        theme.notes.add("The outer part of an uneven or gradient stroke is clipped with the frame's content.", layer)
    shared = theme.shared_class("edge-overlay", {AFTER + name: value for name, value in _OVERLAY.items()})
    return {"position": "relative", "@stroke": shared, **{AFTER + name: value for name, value in overlay.items()}}


def _border(widths: list[str], line: str, color: str) -> Style:
    if len(set(widths)) == 1:
        return {"border": f"{widths[0]} {line} {color}"}
    return {f"border-{side}": f"{width} {line} {color}" for side, width in zip(SIDES, widths) if width != "0"}


def _is_edge_covered(layer: Layer) -> bool:
    """A frame that clips draws its stroke over its children, while an inset shadow lies under them."""
    if not layer.clips:
        return False
    box, (top, right, bottom, left) = layer.box, layer.stroke_weights
    return any(
        (top and child.box.y < box.y + top)
        or (right and child.box.right > box.right - right)
        or (bottom and child.box.bottom > box.bottom - bottom)
        or (left and child.box.x < box.x + left)
        for child in layer.visible_children
        if child.type != "TEXT"
    )
