"""Paints as CSS backgrounds."""

from __future__ import annotations

from collections.abc import Sequence

from figloop.codegen.pictures import PictureFiles
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Style
from figloop.css.gradients import background_offset, css_gradient
from figloop.css.numbers import percent, px
from figloop.design.model import Layer, Paint
from figloop.design.queries import visible_paints

ASSETS = "./assets/"
FITS = {"FILL": "cover", "FIT": "contain"}
_BLENDS = {"LINEAR_DODGE": "plus-lighter", "LINEAR_BURN": "color-burn", "PASS_THROUGH": "normal"}
_CSS_BLENDS = frozenset(
    {
        *("DARKEN", "MULTIPLY", "COLOR_BURN", "LIGHTEN", "SCREEN", "COLOR_DODGE", "OVERLAY", "SOFT_LIGHT"),
        *("HARD_LIGHT", "DIFFERENCE", "EXCLUSION", "HUE", "SATURATION", "COLOR", "LUMINOSITY"),
    }
)


def blend(mode: str, layer: Layer, theme: Theme) -> str:
    if mode == "LINEAR_BURN":
        theme.notes.add("CSS has no linear burn; colour burn stands in.", layer)
    return mode.lower().replace("_", "-") if mode in _CSS_BLENDS else _BLENDS.get(mode, "normal")


def styled(paints: Sequence[Paint], style: str | None) -> list[Paint]:
    """The visible paints. A paint style of one paint is referred to as a variable is."""
    shown = visible_paints(paints)
    return [shown[0]._replace(variable=style)] if style and len(shown) == 1 and not shown[0].variable else shown


def solid(paint: Paint, theme: Theme) -> str:
    return theme.color(paint.color, paint.variable, paint.opacity)


def background(layer: Layer, paints: Sequence[Paint], theme: Theme, pictures: PictureFiles) -> Style:
    if not paints:
        return {}
    if len(paints) == 1 and paints[0].type == "SOLID":
        return {"background-color": solid(paints[0], theme)}
    layers: list[tuple[str, str]] = []  # from the top, each with its blend mode
    for index, paint in enumerate(paints):
        if paint.type == "SOLID":
            color = solid(paint, theme)
            images = [f"linear-gradient({color}, {color})" if index else color]
        elif paint.stops:
            images = css_gradient(paint, layer.width, layer.height, theme)
            images = (
                [theme.refer(paint.variable, images[0])] if len(images) == 1 and "var(" not in images[0] else images
            )
        elif paint.type == "IMAGE":
            images = _image(layer, paint, theme, pictures)
        else:
            theme.notes.add("Video, pattern and shader paints are left out.", layer)
            images = []
        layers[:0] = [(image, blend(paint.blend_mode, layer, theme)) for image in images]
        if paint.type == "IMAGE" and pictures.is_rendered(layer):
            break  # the picture holds the paints above it too
    style = {"background": ", ".join(image for image, _ in layers)} if layers else {}
    if len(paints) > 1 and any(mode != "normal" for _, mode in layers):
        style["background-blend-mode"] = ", ".join(mode.replace("plus-lighter", "screen") for _, mode in layers)
    return style


def _image(layer: Layer, paint: Paint, theme: Theme, pictures: PictureFiles) -> list[str]:
    file = pictures.image(layer, paint)
    url = f'url("{ASSETS}{file}")'
    fitted = f"{url} center / {FITS.get(paint.scale_mode, 'cover')} no-repeat"
    if pictures.is_rendered(layer) or file.endswith(".svg"):  # a placeholder has the layer's size
        return [fitted]
    across, skew_y, skew_x, down, left, top = paint.image_transform
    if paint.rotation or paint.filters or abs(skew_x) + abs(skew_y) > 1e-3:
        theme.notes.add("The rotation and colour adjustments of an image fill are left out.", layer)
    if paint.scale_mode == "TILE":
        fitted = f"{url} 0 0 / {px(pictures.width_of(file) * paint.scaling_factor)}"
    elif paint.scale_mode == "CROP" and across > 0 and down > 0:
        place = f"{background_offset(-left / across, 1 / across)} {background_offset(-top / down, 1 / down)}"
        fitted = f"{url} {place} / {percent(1 / across)} {percent(1 / down)} no-repeat"
    if paint.opacity < 1:
        theme.notes.add("A translucent image in text or a stroke is opaque.", layer)
    return [fitted]
