"""What can be settled only once all the children of an element are known."""

from __future__ import annotations

from figloop.codegen.tree import HtmlElement, Style
from figloop.codegen.values import kebab
from figloop.css.names import UniqueNames
from figloop.design.model import Layer
from figloop.design.overlaps import SiblingOverlaps, reach

_UNSEEN_OVERLAP = 0.99  # px
_BESIDE_MAIN = ("header", "nav", "aside", "footer")
# With any of these, CSS paints an element after those that have none.
_LIFTING = frozenset(
    {
        *("position", "transform", "rotate", "translate", "mask", "clip-path"),
        *("opacity", "filter", "backdrop-filter", "mix-blend-mode", "isolation"),
    }
)


def stack(element: HtmlElement, layer: Layer) -> None:
    """Later layers lie on top, where CSS would lift those that are positioned or hold one that is."""
    children = element.elements()
    has_absolute = has_overlap = False
    boxes = [reach(child.layer) if child.layer else layer.box for child in children]
    overlaps = SiblingOverlaps(boxes, _UNSEEN_OVERLAP)
    for position, child in enumerate(children):
        covered = [] if has_absolute else [children[at] for at in overlaps.before(position)]
        if has_absolute or any(_is_lifted(inner) for other in covered for inner in other.walk()):
            child.style.setdefault("position", "relative")
        has_absolute = has_absolute or child.style.get("position") == "absolute"
        has_overlap = has_overlap or bool(covered)
    if has_absolute:
        element.style.setdefault("position", "relative")
    if layer.layout and layer.layout.first_on_top and (has_absolute or has_overlap or layer.layout.gap < 0):
        element.style["isolation"] = "isolate"
        for index, child in enumerate(children):
            child.style["z-index"] = str(len(children) - index)


def _is_lifted(element: HtmlElement) -> bool:
    return not _LIFTING.isdisjoint(element.style)


def hoist_color(element: HtmlElement) -> None:
    """A colour that all the element's text shares is set once, on the box or control that it belongs to."""
    with_text = [
        child
        for child in element.elements()
        if child.tag != "img" and (child.children or child.tag in ("input", "textarea"))
    ]
    colors = {child.style.get("color") for child in with_text}
    if len(colors) != 1 or None in colors or "transparent" in colors:
        return
    if any(name.startswith(("--", "background")) for child in with_text for name in child.style):
        return
    for child in with_text:
        element.style["color"] = child.style.pop("color")


def mark_main(screen: HtmlElement) -> None:
    """What lies between a screen's landmarks is its `main`, if a box around it changes no layout."""
    children = screen.elements()
    places = [at for at, child in enumerate(children) if child.tag not in _BESIDE_MAIN]
    if not places or len(places) == len(children) or places[-1] - places[0] >= len(places):
        return
    start, end = places[0], places[-1] + 1
    content, outer = children[start:end], screen.style
    if len(content) == 1:
        if content[0].tag in ("section", "div") and "role" not in content[0].attributes:
            content[0].tag = "main"
        return
    is_plain_column = outer.get("flex-direction") == "column" and not outer.keys() & {"justify-content", "flex-wrap"}
    if not is_plain_column or any("flex" in child.style for child in (*children[:start], *children[end:])):
        return
    if all(child.style.get("position") in ("absolute", "fixed") for child in content):
        return
    style: Style = {name: outer[name] for name in ("display", "flex-direction", "align-items", "gap") if name in outer}
    if "align-items" in style:
        style["align-self"] = "stretch"
    if any("flex" in child.style for child in content):
        style.update({"flex": "1", "min-height": "0"})
    screen.children[start:end] = [HtmlElement("main", "main", style, list(content))]


def group_radios(element: HtmlElement, names: UniqueNames) -> list[HtmlElement]:
    """Names radio buttons after the nearest element that holds several. Returns one that is still alone."""
    if element.tag == "input" and element.attributes.get("type") == "radio":
        return [element]
    radios = [radio for child in element.elements() for radio in group_radios(child, names)]
    if len(radios) < 2:
        return radios
    if sum(bool(radio.attributes.get("checked")) for radio in radios) < 2:  # a group could show only one as checked
        name = names.claim(kebab(element.name))
        for radio in radios:
            radio.attributes["name"] = name
    return []
