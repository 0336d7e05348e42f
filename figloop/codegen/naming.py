"""What layers are called, which is most of what says what they are for."""

from __future__ import annotations

import itertools

from figloop.codegen.values import words
from figloop.design.model import Design, Layer
from figloop.design.roles import has_generic_name

_LARGEST_CONTROL = 24  # layers
_ROLE_WORDS = frozenset(
    {
        *("button", "btn", "link", "icon", "image", "img", "form", "control", "group", "item", "wrapper", "default"),
        *(
            "input",
            "field",
            "text",
            "area",
            "box",
            "textarea",
            "textfield",
            "textbox",
            "select",
            "dropdown",
            "disabled",
        ),
    }
)


def family(design: Design, layer: Layer) -> str:
    """The name of the layer's component, else the layer's own name."""
    component = design.components.get(layer.component or layer.id)
    if component and "=" not in component.family:
        return component.family
    return layer.parent.name if layer.parent and layer.parent.type == "COMPONENT_SET" else layer.name


def names_of(design: Design, layer: Layer) -> tuple[str, ...]:
    """The words of the component's name, then those of the layer's name."""
    known_as = family(design, layer)
    return words(layer.name) if known_as == layer.name else (*words(known_as), *words(layer.name))


def picture_name(layer: Layer) -> str:
    """The first name that someone chose, down a line of only children; else empty."""
    if not has_generic_name(layer) and "=" not in layer.name:
        return layer.name
    children = layer.visible_children
    return picture_name(children[0]) if len(children) == 1 else ""


def names_only_role(layer: Layer) -> bool:
    """Whether the name, like "Icon button" or "Form control", tells no more than a screen reader says anyway."""
    return all(word in _ROLE_WORDS or word.isdigit() for word in words(layer.name))


def alt_text(layer: Layer) -> str:
    """The first name that says what a picture shows, down a line of only children; else empty."""
    if picture_name(layer) == layer.name and not names_only_role(layer):
        return layer.name
    children = layer.visible_children
    return alt_text(children[0]) if len(children) == 1 else ""


def parts_of(layer: Layer) -> list[Layer] | None:
    """The layer's visible descendants; None if they are too many for one control."""
    found = list(itertools.islice(layer.walk(hidden=False), 1, _LARGEST_CONTROL + 2))
    return found if len(found) <= _LARGEST_CONTROL else None


def texts_in(layer: Layer) -> list[Layer]:
    """The text layers in a layer that is small enough to be a control."""
    return [inner for inner in parts_of(layer) or () if inner.type == "TEXT"]


def wording(layer: Layer) -> str:
    """What a text says, or a box with one text; else empty."""
    texts = [layer] if layer.type == "TEXT" else texts_in(layer)
    return texts[0].text.characters if len(texts) == 1 and texts[0].text else ""
