"""A mask layer as CSS on the box of another layer: the mask's parent, or a sibling that it masks."""

from __future__ import annotations

from figloop.codegen.fills import background
from figloop.codegen.pictures import PictureFiles
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Style
from figloop.css.gradients import svg_url
from figloop.css.numbers import px, show_sides
from figloop.design.model import Layer
from figloop.design.queries import image_paints, is_arc, visible_paints


def mask_style(mask: Layer, parent: Layer, theme: Theme, pictures: PictureFiles) -> Style:
    paints = visible_paints(mask.fills)
    into_parent = parent.absolute.inverse()
    local = into_parent.times(mask.absolute)
    x, y, width, height = local.bounds(mask.width, mask.height)
    is_opaque = mask.opacity == 1 and any(paint.type == "SOLID" and paint.opacity == 1 for paint in paints)
    if local.is_upright and (mask.mask == "VECTOR" or (mask.mask == "ALPHA" and is_opaque)) and not mask.effects:
        if mask.type == "ELLIPSE" and not is_arc(mask):
            return {
                "clip-path": f"ellipse({px(width / 2)} {px(height / 2)} at {px(x + width / 2)} {px(y + height / 2)})"
            }
        if mask.type in ("RECTANGLE", "FRAME"):
            sides = show_sides([px(side) for side in (y, parent.width - x - width, parent.height - y - height, x)])
            rounding = f" round {show_sides([px(radius) for radius in mask.radii])}" if any(mask.radii) else ""
            return {"clip-path": f"inset({sides}{rounding})"}
    mode = {"mask-mode": "luminance"} if mask.mask == "LUMINANCE" else {}
    if image_paints(mask):
        images = background(mask, image_paints(mask)[-1:], theme, pictures).get("background", "")
        image = images[: images.find(")") + 1]
    else:
        drawing = pictures.drawing(mask)
        # In the style sheet, because a browser loads no mask from a file on disk.
        image = svg_url(drawing.svg) if drawing else ""
        if drawing:
            (x, y), width, height = into_parent.apply(drawing.box.x, drawing.box.y), *drawing.box[2:]
    if not image:
        theme.notes.add("A mask that has no picture clips to its box.", mask)
        image = "linear-gradient(#000 0 0)"
    return {"mask": f"{image} {px(x)} {px(y)} / {px(width)} {px(height)} no-repeat", **mode}
