"""An element and all that it holds, as layers in their measured places."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator

from figloop.design.geometry import Box, intersection, overlap_size
from figloop.design.model import Corners, Layer, Sides
from figloop.web.capture.backgrounds import PLACEHOLDER, add_content_image, add_masked_icon, solid
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.controls import CONTROLS, add_control, add_native_border
from figloop.web.capture.dom import Node, inset
from figloop.web.capture.inline import inline_layers, is_inline, is_out_of_line
from figloop.web.capture.losses import note_box_losses
from figloop.web.capture.names import UNNAMED, name_of
from figloop.web.capture.pictures import SVG_SHAPE
from figloop.web.capture.screenshots import (
    add_picture,
    add_surface_picture,
    has_upright_text,
    note_picture,
    picture_cause,
)
from figloop.web.capture.sizing import add_sizing, fits_content
from figloop.web.capture.stacking import stacked
from figloop.web.capture.surface import (
    add_compositing,
    add_surface,
    backdrop,
    lower_stroke,
    settle_spread,
    triangles,
)

_CUT_AWAY = re.compile(r"inset\((50|100)%\)|rect\(([01]px),? \2,? \2,? \2\)|circle\(0")
_SCROLLING = ("auto", "scroll")
EVERYWHERE = Box(-1e7, -1e7, math.inf, math.inf)


def convert(context: CaptureContext, node: Node, view: Box) -> list[Layer]:
    """No layer if nothing of the element shows. `view` is what the boxes around it do not cut off."""
    style = node.style
    is_out_of_view = min(overlap_size(node.box, view)) <= 0
    if _is_hidden(node) or (is_out_of_view and style.clips and node not in context.window_nodes):
        return []
    layer = _frame_for(context, node)
    has_size = min(node.box.width, node.box.height) > 0
    shows = style["visibility"] == "visible" and has_size and not is_out_of_view
    cause = picture_cause(context, node) if shows else ""
    keeps_text = bool(cause) and has_upright_text(node)
    if shows and (
        add_masked_icon(context, layer, node) or (cause and not keeps_text and add_picture(context, layer, node, cause))
    ):
        layer.opacity *= float(style["opacity"])
    else:
        if shows and not (keeps_text and add_surface_picture(context, layer, node, cause)):
            _add_own_content(context, layer, node)
        if node.tag not in CONTROLS and style["content-visibility"] != "hidden":
            add_children(context, layer, node, view)
        if not (layer.children or layer.fills or layer.strokes or layer.type == "VECTOR" or _blurs(node, shows)):
            return []
        layer = _simplified(context, layer, node)
        add_compositing(layer, style)
        if not node.turn.is_upright:
            context.turns[layer] = node.turn
    if layer.type == "FRAME" and not layer.children:
        is_oval = style["border-radius"] == "50%" and abs(layer.box.width - layer.box.height) > 1
        layer.type, layer.radii = ("ELLIPSE", Corners()) if is_oval else ("RECTANGLE", layer.radii)
    lower_stroke(context, layer, node)
    settle_spread(context, layer, node)
    _size(layer, node)
    return [layer]


def _frame_for(context: CaptureContext, node: Node) -> Layer:
    """A fieldset's border runs through the middle of its legend, which hides that part of the border."""
    legend = _legend_of(node)
    blank = Sides(top=(legend.box.height - node.style.border.top) / 2) if legend else node.style.blank_border
    box = inset(node.box, blank) if any(blank) else node.box
    layer = context.layer("FRAME", name_of(node), box, node)
    if node.parent and _legend_of(node.parent) is node:
        layer.fills, layer.is_absolute = solid(backdrop(node)), True
    return layer


def _legend_of(node: Node) -> Node | None:
    if node.tag != "fieldset" or not node.style.border.top:
        return None
    legends = (child for child in node.children if child.tag == "legend" and not is_out_of_line(child))
    return next((legend for legend in legends if abs(legend.box.y - node.box.y) < 1), None)


def _size(layer: Layer, node: Node) -> None:
    add_sizing(layer, node)
    if layer.type == "RECTANGLE" and layer.name.startswith("Icon"):
        layer.sizing_x = layer.sizing_y = "FIXED"
    elif layer.text:
        hugs = layer.text.auto_resize == "WIDTH_AND_HEIGHT"
        layer.sizing_x = "HUG" if hugs else "FIXED" if layer.sizing_x == "FIXED" and not node.style.is_flex else "FILL"
        layer.sizing_y, layer.min_height = "HUG", None


def _blurs(node: Node, shows: bool) -> bool:
    return shows and "blur" in node.style["backdrop-filter"]


def _is_hidden(node: Node) -> bool:
    style = node.style
    is_pinhole = style.clips and node.tag not in ("body", "html") and min(node.box.width, node.box.height) <= 1
    is_cut = _CUT_AWAY.match(style["clip-path"]) or (style.is_positioned and _CUT_AWAY.match(style["clip"]))
    is_unseen = is_pinhole and (not style.is_decorated or max(node.box.width, node.box.height) <= 1)
    return style["opacity"] == "0" or not node.scale or is_unseen or bool(is_cut) or _is_turned_away(node)


def _is_turned_away(node: Node) -> bool:
    """As the back of a card that flips is."""
    hides_back = node.style["backface-visibility"] == "hidden" and node.unturn.is_mirrored
    return hides_back and any("3d" in one.style.get("transform", "") for one in node.owners())


def _add_own_content(context: CaptureContext, layer: Layer, node: Node) -> None:
    arrow = triangles(node)
    if arrow:
        layer.type, context.capture.svgs[layer.id] = "VECTOR", arrow
        return
    note_box_losses(context, node)
    if node not in context.canvas_nodes:
        add_surface(context, layer, node)
        add_native_border(layer, node)
    if node.tag in CONTROLS:
        add_control(context, layer, node, fits_content(node))
    elif node.tag == "iframe":  # the body's colour fills the whole frame
        bodies = (inner for html in node.children for inner in html.children if inner.tag == "body")
        layer.fills += tuple(paint for body in bodies for paint in solid(body.style.background))
    elif node.tag == "svg" and SVG_SHAPE.search(node.facts.get("svg", "")):
        layer.children.append(context.vector(layer.name, node.content_box, node, node.facts["svg"]))
    elif node.tag in ("img", "canvas") or node.image_url:
        image = context.pictures.canvas(node) if node.tag == "canvas" else context.pictures.image(node.image_url)
        if image:
            add_content_image(context, layer, node, image)
            if node.tag == "canvas":
                note_picture(context, node, "<canvas>")
        else:
            layer.fills += solid(PLACEHOLDER)
            context.note("An image did not load, and has a grey box in its place", node)


def _view_inside(context: CaptureContext, node: Node, view: Box) -> Box:
    """What an element that clips leaves of the view. What a person can scroll to is kept."""
    if node.backend_id in context.scrolled_by_script:
        return EVERYWHERE
    scrolls_x, scrolls_y = (node.style[name] in _SCROLLING for name in ("overflow-x", "overflow-y"))
    across, down = EVERYWHERE if scrolls_x else node.box, EVERYWHERE if scrolls_y else node.box
    reach = Box(across.x, down.y, across.width, down.height)
    return reach if scrolls_x or scrolls_y else intersection(view, reach)


def add_children(context: CaptureContext, layer: Layer, node: Node, view: Box) -> None:
    if node.style.clips and node not in context.window_nodes and (node.tag == "iframe" or not node.is_replaced):
        layer.clips, view = not node.skew, _view_inside(context, node, view)
    if not node.turn.is_upright or node.skew:
        view = EVERYWHERE

    def converted(child: Node) -> list[Layer]:
        return convert(context, child, view)

    nodes = node.children
    if node.tag == "svg":
        nodes = list(_svg_texts(node))
    elif node.tag == "details" and "open" not in node.attributes:  # a script may have had the rest laid out
        nodes = [inner for inner in nodes if inner.tag == "summary"]
    found: list[Layer] = []
    for in_lines, group in itertools.groupby(nodes, key=lambda child: is_inline(child) or is_out_of_line(child)):
        if in_lines:
            found += inline_layers(context, node, list(group), converted)
        else:
            found += (one for child in group for one in converted(child))
    found = [child for child in found if child.children or min(overlap_size(child.box, view)) > 0]
    for child in found:
        child.is_absolute |= node.tag == "svg"
    layer.children += stacked(context, found)


def _svg_texts(node: Node) -> Iterator[Node]:
    """The browser lays out the text of a definition too, but draws it only where it is used."""
    for inner in node.walk():
        if inner.tag in ("text", "foreignobject") and not any("definition" in one.facts for one in inner.owners()):
            yield inner


def _is_photo_of(child: Layer, frame: Layer, context: CaptureContext) -> bool:
    """Whether the child is an image that the frame could have as a fill."""
    is_bare = not (child.strokes or child.effects or child.children or child in context.turns) and child.opacity == 1
    is_cut_alike = child.radii == frame.radii or (frame.clips and not any(child.radii))
    is_same_size = all(abs(a - b) <= 1 for a, b in zip(child.box, frame.box))
    return (
        context.nodes[child].tag == "img"
        and child.type == "RECTANGLE"
        and is_bare
        and is_cut_alike
        and is_same_size
        and bool(frame.fills or frame.clips)
    )


def _simplified(context: CaptureContext, frame: Layer, node: Node) -> Layer:
    """An element that is only its text, or only its drawing, is that one layer."""
    if len(frame.children) == 1 and _is_photo_of(frame.children[0], frame, context):
        [photo] = frame.children
        frame.fills, frame.children = frame.fills + photo.fills, []
        frame.radii = frame.radii if frame.clips and any(frame.radii) else photo.radii
        frame.name = photo.name if frame.name == UNNAMED else frame.name
    if len(frame.children) != 1 or frame.fills or frame.strokes or frame.effects:
        return frame
    [child] = frame.children
    inner = context.nodes[child]
    is_own = inner is node or (inner.tag == "#text" and not child.is_absolute and not any(node.style.insets))
    is_same_size = node.tag in ("text", "::marker") or all(abs(a - b) <= 1 for a, b in zip(child.box, frame.box))
    if (
        not (is_own and is_same_size)
        or node.tag in CONTROLS
        or child in context.turns
        or (frame.clips and any(frame.radii))
    ):
        return frame
    child.is_absolute = False
    if inner is node and not child.text:
        child.name = frame.name
    context.holders.setdefault(child, node)
    return child
