"""Where a layer came from: its element's selector and CSS, and the custom properties behind its values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from figloop.design.model import SIDES, Layer
from figloop.design.rest import CORNER_FIELDS
from figloop.web.capture.dom import Dom, Node
from figloop.web.capture.lengths import declared_in
from figloop.web.capture.result import Origin
from figloop.web.capture.style import ComputedStyle, color, families, length

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|rem)")
_ALIGNMENTS = {"center": "CENTER", "end": "MAX", "flex-end": "MAX", "space-between": "SPACE_BETWEEN"}
# By the first word of a CSS property. A box-shadow without blur becomes a stroke.
_PAINTED = {
    "background": ("fills",),
    "accent": ("fills", "strokes"),
    **dict.fromkeys(("border", "outline", "box"), ("strokes",)),
}


def direction_of(style: ComputedStyle) -> str | None:
    if style.is_flex:
        return "HORIZONTAL" if style["flex-direction"].startswith("row") else "VERTICAL"
    return "GRID" if style.is_grid else "HORIZONTAL" if style["display"] == "table-row" else None


def paint_order(node: Node) -> int:
    """The words of a pseudo-element are no node of the page, so the browser gives them no order of their own."""
    return (node.owner if node.owner and node.tag == "#text" and node.owner.tag[0] == ":" else node).paint_order


class Origins:
    def __init__(self, dom: Dom) -> None:
        self._dom = dom
        self._selectors: dict[Node, str] = {}
        self._rem = next((node.style.font_size for node in dom.root.children), 16)

    def selector(self, node: Node) -> str:
        """A path from the nearest id. Inside a shadow root or a frame, it runs on through the host."""
        pending = []
        for one in node.owners():
            if one in self._selectors:
                break
            pending.append(one)
        for one in reversed(pending):
            self._selectors[one] = self._extended(self._selectors[one.owner] if one.owner else "", one)
        return self._selectors[node]

    def _extended(self, outer: str, node: Node) -> str:
        if node.tag[0] in "#:":
            return outer + node.tag * (node.tag[0] == ":")
        name = node.attributes.get("id", "")
        if _IDENTIFIER.fullmatch(name) and self._dom.ids[name] == 1:
            return f"#{name}"
        classes = node.attributes.get("class", "").split()
        step = node.tag.replace(":", "\\:") + next((f".{one}" for one in classes if _IDENTIFIER.fullmatch(one)), "")
        step += f":nth-child({node.position})" if node.position else ""
        return f"{outer} > {step}" if outer and outer.partition(".")[0] != "html" else step

    def of(self, layer: Layer, node: Node, holder: Node | None, runs: Sequence[Node]) -> Origin:
        """`node` gives the layer its look. A text layer's `holder` is the element whose whole box it is."""
        own = holder or (node.owner if node.tag == "#text" and node.owner else node)
        names = dict(self._custom_properties(layer, node))
        for run in (run for run in runs if run.owner is not node.owner):
            values = {"color": color(run.style["-webkit-text-fill-color"]).hex, "fontSize": f"{run.style.font_size:g}"}
            found = self._custom_properties(layer, run)
            names.update((f"{field} {values[field]}", name) for field, name in found if field in values)
        style = own.style or node.style
        is_part = holder is None and (node.tag == "#text" or layer.text is not None)
        origin = Origin(
            self.selector(own), own.element.tag, "" if is_part else own.attributes.get("data-node", ""), names
        )
        # The browser counts an element with a negative z-index after the content that covers it.
        if not any(one.style.get("z-index", "").startswith("-") for one in node.owners()):
            origin = origin._replace(paint_order=paint_order(node))
        if layer.text:
            origin = origin._replace(font_stack=families(node.style["font-family"]))
        if is_part:
            return origin
        is_container = style.is_flex or style.is_grid
        return origin._replace(
            display=style["display"],
            floats=style["float"] != "none",
            declared=declared_in(style, "itemSpacing" in names) if own.scale == 1 else frozenset(),
            padding=style.padding,
            margin=style.margin,
            takes_room_above=style.margin.top > 0 and own.tag[0] != ":" and own.declared("margin-top") == "auto",
            takes_room_below=style.margin.bottom > 0 and own.tag[0] != ":" and own.declared("margin-bottom") == "auto",
            gap=(length(style["column-gap"]), length(style["row-gap"])) if is_container else (0, 0),
            direction=direction_of(style),
            wraps=style.is_flex and style["flex-wrap"] != "nowrap",
            justify=_ALIGNMENTS.get(style["justify-content"]) if style.is_flex else None,
            align=_ALIGNMENTS.get(style["align-items"]) if style.is_flex else None,
        )

    def _custom_properties(self, layer: Layer, node: Node) -> Iterator[tuple[str, str]]:
        """Of the custom properties that matching rules name, those whose value the layer has. The last one wins.

        Yields the entries of Origin.custom_properties.
        """
        style = node.style
        inherits = layer.text or layer.type == "VECTOR" or node.tag == "input"
        holders = reversed(list(node.owners())) if inherits else [node]
        references = [(one, found) for one in holders for found in one.facts.get("references", ())]
        for holder, (field, name, value) in references:
            size = _LENGTH.fullmatch(value.strip())
            pixels = float(size[1]) * (self._rem if size[2] == "rem" else 1) if size else None
            if name.startswith("--tw-"):  # Tailwind's plumbing
                continue
            if field == "mixed":
                if holder is node.element and color(value).a:
                    yield f"mixed {name}", name
            elif layer.text:
                if field == "color" and color(value).hex == color(style["-webkit-text-fill-color"]).hex:
                    yield "color", name
                elif field in ("font", "font-size") and pixels == style.font_size:
                    yield from (("fontSize", name), (name, f"{round(style.font_size, 2):g}"))
                elif field in ("font", "font-family") and families(style["font-family"])[0] in value:
                    yield "fontFamily", name
            elif layer.type == "VECTOR":
                if field in ("color", "fill", "stroke", "stop-color", "accent-color"):
                    yield f"color {color(value).hex}", name
            elif holder is not node and field != "accent-color":
                continue
            elif pixels:
                for found, amount in _lengths(field, style):
                    if abs(amount - pixels) < 0.01:
                        yield from ((found, name), (name, f"{round(pixels, 2):g}"))
            else:
                yield from ((found, name) for found in _colored(layer, field, color(value).hex))


def _colored(layer: Layer, field: str, shade: str) -> Iterator[str]:
    """The layer's fields to which a CSS property may have given this colour."""
    for key in _PAINTED.get(field.partition("-")[0], ()):
        paints = getattr(layer, key)
        if any(paint.type == "SOLID" and paint.rgba.hex == shade for paint in paints):
            yield key
        if any(stop.color.hex == shade for paint in paints for stop in paint.stops):
            yield f"stop {shade}"
    if field == "box-shadow" and any(effect.color.hex == shade for effect in layer.effects):
        yield f"shadow {shade}"


def _lengths(field: str, style: ComputedStyle) -> Iterator[tuple[str, float]]:
    """The Plugin API's fields that a CSS property may set, with their values."""
    if field.startswith("padding"):
        named = field.removeprefix("padding").replace("inline", "left right").replace("block", "top bottom")
        for side, amount in zip(SIDES, style.padding):
            if not named or side in named:
                yield f"padding{side.title()}", amount
    elif field.endswith("gap"):
        yield "itemSpacing", length(style["row-gap" if direction_of(style) == "VERTICAL" else "column-gap"])
    elif field.endswith("radius"):
        yield from zip(CORNER_FIELDS, map(length, style.radii))
