"""The form between a design and its code: elements with CSS declarations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Union

from figloop.core.results import some_of
from figloop.design.model import Layer

# CSS declarations. A key that starts with "@" holds the name of a shared class instead, one that starts
# with AFTER belongs to that pseudo-element, and one that `below` made applies in narrow windows.
Style = dict[str, str]
AFTER = "::after "
BELOW = "<"


def below(width: int, name: str) -> str:
    return f"{BELOW}{width} {name}"


class Asset(NamedTuple):
    """A file in the assets folder, as the value of an attribute."""

    file: str


class Expression(NamedTuple):
    """JavaScript that we wrote, such as the name of a prop."""

    code: str


class Slot(NamedTuple):
    """Where a component puts the elements that it is given."""

    name: str


class Mask(NamedTuple):
    """The inline style that cuts an element to the shape of a picture."""

    source: Asset | Expression


Value = Union[str, bool, Asset, Expression, Mask]
Child = Union["HtmlElement", str, Expression, Slot]


class InstanceOf(NamedTuple):
    """The Figma component that an element is an instance of."""

    family: str
    variant: dict[str, str]  # by property; True and False are spelt with its name
    shape: int = -1  # for like siblings, which are no instances: tells apart families of one name

    @property
    def key(self) -> tuple[str, int]:
        return self.family, self.shape


class Import(NamedTuple):
    """A component of the user's own project."""

    module: str
    name: str
    is_default: bool


@dataclass(eq=False)
class HtmlElement:
    tag: str
    name: str = ""  # the layer's name
    style: Style = field(default_factory=dict)
    children: list[Child] = field(default_factory=list)
    attributes: dict[str, Value] = field(default_factory=dict)  # a component's props, when it calls one
    node: str = ""  # its layer's id
    layer: Layer | None = None
    owner: str = ""  # the name of the nearest instance around it
    origin: InstanceOf | None = None
    text_property: str = ""  # the component property that supplies its text
    is_slot: bool = False
    is_inline: bool = False  # white space between its children would show
    is_mask: bool = False  # an `img` that gives only its shape to its background colour

    calls: CodeComponent | Import | None = None
    slots: dict[str, list[Child]] = field(default_factory=dict)
    nodes: list[str] = field(default_factory=list)  # on a use of a component: the ids of the layers that it draws
    items: list[HtmlElement] = field(default_factory=list)  # on the first of a run of uses: all of them

    # Only inside a component.
    condition: str = ""  # the prop that decides whether the element is shown
    variants: dict[str, Style] = field(default_factory=dict)
    node_index: int = 0  # its first place in the `nodes` of a call

    def elements(self) -> list[HtmlElement]:
        """The child elements, with those that this element hands to a component."""
        given = (child for content in self.slots.values() for child in content)
        return [child for child in (*self.children, *given) if isinstance(child, HtmlElement)]

    def walk(self) -> Iterator[HtmlElement]:
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending.extend(reversed(element.elements()))


def is_picture(element: HtmlElement) -> bool:
    """An image, or boxes around nothing but one."""
    inner = element.elements()
    return element.tag == "img" or (len(inner) == 1 and not element.calls and is_picture(inner[0]))


class Prop(NamedTuple):
    type: str  # in TypeScript
    is_optional: bool = False


@dataclass(eq=False)
class CodeComponent:
    name: str
    root: HtmlElement
    props: dict[str, Prop] = field(default_factory=dict)
    slots: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)  # the first is the default
    takes_class: bool = False


class Notes:
    """What could not be expressed or exported, with the layers concerned."""

    def __init__(self) -> None:
        self._layers: dict[str, dict[str, None]] = {}

    def add(self, message: str, layer: Layer | None = None) -> None:
        layers = self._layers.setdefault(message, {})
        if layer:
            layers[layer.id] = None

    def lines(self) -> list[str]:
        return [f"{text} Layers: {some_of(list(ids), 3)}." if ids else text for text, ids in self._layers.items()]


@dataclass(eq=False)
class CodePage:
    name: str
    root: HtmlElement
    inherited: Style  # what all of its text starts from
    variables: Style  # custom properties and their values
    token_names: frozenset[str]  # the CSS names of all the file's variables, used here or not
    classes: dict[str, Style]  # shared ones, such as text styles
    assets: dict[str, bytes]
    fonts: list[str]
    notes: Notes
