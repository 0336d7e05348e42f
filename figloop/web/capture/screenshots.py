"""Elements that no layers can show, kept as the browser draws them."""

from __future__ import annotations

from figloop.design.geometry import Box, grown, intersection, union
from figloop.design.model import Layer
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.controls import needs_picture
from figloop.web.capture.dom import Node
from figloop.web.capture.pictures import is_plain_svg
from figloop.web.capture.surface import beyond_figma, shadows


def picture_cause(context: CaptureContext, node: Node) -> str:
    """Why only a picture can show the element; else empty."""
    if node.tag in ("video", "audio", "embed", "object", "math") or needs_picture(node):
        return f"<{node.tag}>"
    if node.tag == "iframe" and not node.children:
        return "a frame from another site"
    if node.tag == "svg" and not is_plain_svg(node.facts.get("svg", "")):
        return "an SVG that Figma cannot draw"
    if node.tag == "canvas" and not context.pictures.canvas(node):
        return "<canvas>"
    if node.skew:
        return "a skew or a 3D transform"
    # A photo takes the filter, mask or clip-path of the boxes around it.
    causes = (beyond_figma(one.style) for one in (node.owners() if node.tag == "img" else [node]) if one.style)
    return next(filter(None, causes), "")


def has_upright_text(node: Node) -> bool:
    """Whether the element holds words that can stay text."""
    return (
        not node.is_replaced and not needs_picture(node) and any(one.fragments and not one.skew for one in node.walk())
    )


def add_picture(context: CaptureContext, layer: Layer, node: Node, cause: str) -> bool:
    is_added = _add_screenshot(context, layer, node, with_content=True)
    if is_added:
        note_picture(context, node, cause)
    else:
        context.note(f"Left out, as Figma has nothing like it: {cause}", node)
    return is_added


def note_picture(context: CaptureContext, node: Node, cause: str) -> None:
    context.note(f"Kept as a picture, for {cause}", node)


def add_surface_picture(context: CaptureContext, layer: Layer, node: Node, cause: str) -> bool:
    """The element's background and border, to lie behind the layers of its content."""
    has_surface = node.style.is_decorated or cause == "border-image"
    is_added = has_surface and node.unturn.is_upright and _add_screenshot(context, layer, node, with_content=False)
    if is_added:
        context.note(f"A background was kept as a picture, for {cause}", node)
    if not node.skew and cause != "border-image":
        context.note(f"Text stays text, and so is drawn without its {cause}", node)
    return is_added


def _add_screenshot(context: CaptureContext, layer: Layer, node: Node, with_content: bool) -> bool:
    box = _reach(context, node) if node.skew else node.screen_box
    paint = context.pictures.screenshot(node, box, with_content)
    if paint and node.skew:  # the picture is larger than the room that the element takes
        picture = context.layer("RECTANGLE", "Picture", box, node)
        picture.fills, picture.is_absolute = (paint,), True
        picture.constraint_x = picture.constraint_y = "STRETCH"
        layer.children.append(picture)
    elif paint:
        layer.fills, layer.box = (paint,), node.box if node.turn.is_upright else box
    return paint is not None


def _reach(context: CaptureContext, node: Node) -> Box:
    """The part of the page that the element, its content and its shadow cover."""
    cast = (one.radius + one.spread + max(abs(one.x), abs(one.y)) for one in shadows(node.style["box-shadow"]))
    inner = union(
        [node.screen_box, *(one.screen_box for one in node.walk() if one.style and min(one.screen_box[2:]) > 0)]
    )
    whole = grown(node.screen_box if node.style.clips else inner, max([0.0, *cast]))
    return intersection(whole, Box(0, 0, context.dom.width, context.dom.height))
