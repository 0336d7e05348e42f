"""The names and attributes that a brief read leaves out, because they tell nothing of how a layer looks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from figloop.design.layout import AXES
from figloop.design.model import Layer
from figloop.design.roles import has_default_name, has_generic_name
from figloop.markup.describe import property_label
from figloop.markup.drawings import LARGEST_BRIEF_ICON
from figloop.markup.syntax import QUOTED
from figloop.markup.tags import SHAPES

# As Figma names new layers, and as Sketch and the importers of SVG and HTML do.
_SHAPE_NAME = re.compile(
    r"(Vector|Line|Star|Polygon|Union|Subtract|Intersect|Exclude|Oval|Path|Shape)( \d+)?|image \d+"
)
_BOX_NAME = re.compile(r"Mask [Gg]roup|Clip path group|Container|SVG|Auto Layout (Horizontal|Vertical)")
_LONGEST_NAME = 60  # characters; a longer one is a text's former words, or the address of an image
_LONGEST_INNER_NAME = 2  # words, for a text; a longer one is what the text says in its component
_SIZING_FIELDS = {"primaryAxisSizingMode", "counterAxisSizingMode", "layoutSizingHorizontal", "layoutSizingVertical"}


def has_redundant_name(layer: Layer, is_inner: bool) -> bool:
    """A tool gave the name, as with "Frame 12", or it repeats other words. `is_inner` if a component holds it."""
    name = layer.name
    if len(name) > _LONGEST_NAME or (is_inner and has_generic_name(layer)):
        return True
    if layer.type == "TEXT" and layer.text:
        is_former = is_inner and len(re.findall(r"\w+", name)) > _LONGEST_INNER_NAME
        return is_former or name == "Text" or name.split() == layer.text.characters.split()
    if layer.type in SHAPES:
        return has_default_name(layer) or bool(_SHAPE_NAME.fullmatch(name))
    return has_default_name(layer) or (layer.type in ("FRAME", "GROUP") and bool(_BOX_NAME.fullmatch(name)))


def redundant_attributes(layer: Layer, owner: Layer | None, is_inner: bool) -> Iterator[str]:
    """`owner` is the nearest instance or component. A copy of an instance gets these from the main component."""
    if is_inner:
        yield from ("constraints", "lock-ratio")
        is_in_icon = owner is not None and max(owner.width, owner.height) <= LARGEST_BRIEF_ICON
        if is_in_icon and layer.type in ("VECTOR", "BOOLEAN_OPERATION", "GROUP") and not layer.in_flow:
            yield from ("x", "y", "width", "height")  # they tell nothing without the path
    if is_inner or layer.type == "INSTANCE":
        for name, field in _without_effect(layer):
            if field not in layer.overridden and field not in layer.variables:
                yield name
    layout = layer.layout
    if layout and layout.is_spread and not layout.wraps and "itemSpacing" not in layer.variables:
        is_hugging = (layer.sizing_x if layout.mode == "HORIZONTAL" else layer.sizing_y) == "HUG"
        if not is_hugging and layout.mode != "GRID":
            yield "gap"  # the free space decides the gap
    if layer.type == "INSTANCE":
        yield from _redundant_on_instance(layer)


def _redundant_on_instance(instance: Layer) -> Iterator[str]:
    if instance.layout and _SIZING_FIELDS.isdisjoint(instance.overridden):
        yield from (axis.dimension for axis in AXES if axis.sizing(instance) == "HUG")  # as any row or column does
    if instance.properties:
        # What a property puts in a hidden layer is left out with that layer.
        shown, every = (
            {key for below in instance.walk(hidden) for key in below.references.values()} for hidden in (False, True)
        )
        unseen = (prop for prop in instance.properties if prop.type != "BOOLEAN" and prop.key in every - shown)
        yield from (QUOTED + property_label(instance, prop.key) for prop in unseen)


def _without_effect(layer: Layer) -> Iterator[tuple[str, str]]:
    """Attributes, with their fields, that would show only with other content or another size."""
    layout, text = layer.layout, layer.text
    is_lone = len(layer.visible_children) == 1 and not layer.omitted
    if is_lone:
        yield "gap", "itemSpacing"
    if layout and layout.mode != "GRID" and not layout.wraps:
        for axis in AXES:
            if axis.sizing(layer) == "HUG" and not any(axis.limits(layer)):
                if axis.is_main(layer):
                    yield "justify", "primaryAxisAlignItems"
                elif is_lone:
                    yield "align", "counterAxisAlignItems"
    if text and len(text.characters.splitlines()) == 1:
        yield "paragraph-spacing", "paragraphSpacing"


def is_hidden_by_component(layer: Layer) -> bool:
    """Whether an instance's hidden layer is hidden by its main component or a property, and not by an override."""
    return "visible" in layer.references or "visible" not in layer.overridden
