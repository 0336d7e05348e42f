"""A design as code should see it: in a flow, without needless boxes, and with all of its text within reach."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping

from figloop.codegen.layout import is_screen
from figloop.codegen.pictures import PictureFiles
from figloop.codegen.scrolling import arrange_scrolling
from figloop.codegen.values import words
from figloop.design.collector import collector_paused
from figloop.design.infer import infer_layout
from figloop.design.infer.blocks import ADDED, SURFACE, copied
from figloop.design.layout import AXES, X_AXIS, flow_of
from figloop.design.model import FRAME_TYPES, NORMAL_BLENDING, Corners, Design, Layer
from figloop.design.queries import fill_opacity, image_paints, is_arc, is_painted, visible_paints
from figloop.design.roles import has_generic_name, is_button_name

_OFF_CENTRE = 3  # px by which two paddings may differ; centring moves the content by half of it
_BOX_PADDING = 8  # px that are kept at the sides of centred words
_PLACE = ("is_absolute", "constraint_x", "constraint_y", "cell", "align_self", "index", "parent")


@collector_paused()
def prepare(design: Design, pictures: PictureFiles) -> Design:
    """A copy; the given design is not changed. An icon stays as it is, since its picture goes by its id."""
    given, is_icon = design.by_id, pictures.is_icon
    roots = [infer_layout(_with_icons_as_vectors(root, is_icon), inside_instances=True) for root in design.roots]
    for root in roots:
        for layer in reversed(list(root.walk(hidden=False))):
            before = given.get(layer.id)
            if before and is_icon(before):
                layer.type, layer.layout, layer.children = before.type, before.layout, before.children
                continue
            if layer.layout and not (before and before.layout):
                if _is_bare(layer):
                    layer.radii = Corners()  # a group reports the radius of its parts
                _take_backdrop(layer)
                _keep_drawn_width(layer)
            layer.children = [_unwrapped(child, given) if child.visible else child for child in layer.children]
        arrange_scrolling(root, given, len(roots) == 1 and is_screen(root))
        for layer in [layer for layer in root.walk(hidden=False) if image_paints(layer)]:
            if not (is_icon(layer) or pictures.is_rendered(layer)):
                _lift_translucent_image(layer)
    return dataclasses.replace(design, roots=roots)


def _with_icons_as_vectors(layer: Layer, is_icon: Callable[[Layer], bool]) -> Layer:
    """A copy in which each icon is one leaf, so that layout inference leaves its parts alone."""
    copy = copied(layer)
    if is_icon(layer):
        copy.type, copy.layout, copy.children = "VECTOR", None, []
    copy.children = [_with_icons_as_vectors(child, is_icon) for child in copy.children]
    for child in copy.children:
        child.parent = copy
    if copy.type == "GROUP":
        _take_constraints(copy)
    return copy


def _take_constraints(group: Layer) -> None:
    """In Figma a group has no constraints: it follows its layers, which are held by the nearest frame."""
    for axis in AXES:
        held = {axis.constraint(child) for child in group.visible_children}
        if axis.constraint(group) == "MIN" and held in ({"MAX"}, {"CENTER"}, {"STRETCH"}):
            setattr(group, f"constraint_{axis.position}", held.pop())


def _is_bare(frame: Layer) -> bool:
    return not (is_painted(frame) or frame.effects or frame.clips)


def _have_one_box(first: Layer, second: Layer, shift: float = 0.5) -> bool:
    limits = shift, shift, 0.5, 0.5
    return all(abs(one - other) < limit for one, other, limit in zip(first.box, second.box, limits))


def _is_plain_backdrop(shape: Layer) -> bool:
    """Whether a frame with the shape's paint and corners would look the same."""
    is_circle = shape.type == "ELLIPSE" and not is_arc(shape) and abs(shape.width - shape.height) < 0.5
    if not (shape.type == "RECTANGLE" or is_circle) or shape.mask or shape.opacity < 1 or shape.reactions:
        return False
    is_even = len(set(shape.radii)) == 1 and all(paint.type == "SOLID" for paint in visible_paints(shape.fills))
    is_square_turn = abs(shape.transform.a * shape.transform.b) < 1e-4
    is_aligned = shape.transform.is_upright or (is_even and is_square_turn)
    return is_aligned and shape.blend_mode in NORMAL_BLENDING


def _take_backdrop(frame: Layer) -> None:
    """A rectangle or circle behind all of a bare frame becomes the frame's own paint."""
    shape = next(iter(frame.visible_children), None)
    if not shape or not shape.is_absolute or is_painted(frame) or not _have_one_box(shape, frame):
        return
    if frame.effects and (shape.effects or fill_opacity(shape) < 1):
        return
    if not _is_plain_backdrop(shape) or (frame.clips and (shape.effects or any(frame.radii))):
        return
    for name in SURFACE:
        setattr(frame, name, getattr(shape, name))
    frame.effects = frame.effects or shape.effects
    frame.radii = Corners(*[9999] * 4) if shape.type == "ELLIPSE" else frame.radii
    frame.styles, frame.variables = {**frame.styles, **shape.styles}, {**shape.variables, **frame.variables}
    frame.children = [child for child in frame.children if child is not shape]


def _keep_drawn_width(frame: Layer) -> None:
    """A box that was drawn around centred words keeps its width in another font, and grows with longer words."""
    layout = frame.layout
    if not layout or layout.mode == "GRID" or layout.wraps or not is_painted(frame):
        return
    if frame.sizing_x == "FILL" and not frame.cell:  # its padding may be what holds a hugging parent open
        return
    _, right, _, left = layout.padding
    is_row = X_AXIS.is_main(frame)
    is_centred = (layout.justify if is_row else layout.align) == "CENTER"
    is_snug = frame.sizing_x == "HUG" and (len(flow_of(frame)) == 1 or is_row) and layout.justify != "SPACE_BETWEEN"
    if not (is_centred or is_snug) or abs(left - right) > _OFF_CENTRE or any(map(X_AXIS.fills, flow_of(frame))):
        return
    side = min(left, right, _BOX_PADDING) // 4 * 4
    padding = layout.padding._replace(left=side, right=side)
    centred = layout._replace(justify="CENTER") if is_row else layout._replace(align="CENTER")
    frame.layout = centred._replace(padding=padding)
    if frame.sizing_x == "HUG":
        frame.min_width = frame.width


def _unwrapped(layer: Layer, given: Mapping[str, Layer]) -> Layer:
    """The only child of a hand-placed group or frame that adds nothing to it; else the layer itself."""
    inner, before = flow_of(layer), given.get(layer.id)
    if len(inner) != 1 or len(layer.visible_children) != 1 or is_painted(layer) or layer.effects:
        return layer
    only = inner[0]
    if before and (before.layout or before.type not in (("GROUP", "FRAME") if only.text else ("GROUP",))):
        return layer
    is_special = layer.opacity < 1 or layer.reactions or layer.modes or layer.mask or layer.scroll_behavior != "SCROLLS"
    if is_special or not (only.text or only.layout) or not _have_one_box(layer, only, 1 if only.text else 0.5):
        return layer
    if layer.blend_mode not in NORMAL_BLENDING or not layer.transform.is_upright:
        return layer
    if only.layout and before and not has_generic_name(layer) and only.type == "FRAME":
        if is_button_name(words(only.name)):
            return layer
        only.name = layer.name
    for name in _PLACE:
        setattr(only, name, getattr(layer, name))
    only.transform = layer.transform.times(only.transform)
    only.sizing_x = layer.sizing_x if "FILL" in (only.sizing_x, layer.sizing_x) else only.sizing_x
    only.sizing_y = layer.sizing_y if "FILL" in (only.sizing_y, layer.sizing_y) else only.sizing_y
    return only


def _lift_translucent_image(box: Layer) -> None:
    """A CSS background has no opacity, so the image, and any paint above it, gets a box behind the children."""
    paints = visible_paints(box.fills)
    first = next((at for at, paint in enumerate(paints) if paint.type == "IMAGE" and paint.opacity < 1), None)
    if first is None or box.type not in (*FRAME_TYPES, "RECTANGLE", "ELLIPSE") or box.mask:
        return
    if len(paints) == 1 and not (box.visible_children or visible_paints(box.strokes) or box.effects):
        return  # its own element takes the opacity
    backdrops = []
    for count, paint in enumerate(paints[first:]):
        kind = "ELLIPSE" if box.type == "ELLIPSE" else "RECTANGLE"
        backdrop = Layer(f"{box.id}{ADDED}fill{count}", kind, box.name, box, width=box.width, height=box.height)
        backdrop.absolute, backdrop.box, backdrop.radii, backdrop.fills = box.absolute, box.box, box.radii, (paint,)
        backdrop.is_absolute = box.layout is not None
        backdrop.constraint_x = backdrop.constraint_y = "STRETCH"
        backdrops.append(backdrop)
    box.fills, box.children = tuple(paints[:first]), [*backdrops, *box.children]
    box.styles = {role: style for role, style in box.styles.items() if role != "fill"}
