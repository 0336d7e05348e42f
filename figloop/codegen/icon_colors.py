"""An image cannot use the page's custom properties, so an icon in a token's colour is a mask over that colour."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from figloop.codegen.fills import solid, styled
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Asset, CodePage, Expression, HtmlElement, Mask, Style
from figloop.css.gradients import svg_url
from figloop.design.model import Layer, Paint
from figloop.design.queries import has_effect

# A browser leaves backgrounds out of a print, unless it is told otherwise.
_MASKED = {"display": "block", "mask-size": "100% 100%", "mask-repeat": "no-repeat", "print-color-adjust": "exact"}
_ALPHA = re.compile(r' (?:fill|stroke)-opacity="[^"]*"|(?:(?<=fill="#\w{6})|(?<=stroke="#\w{6}))\w\w')


def token_color(icon: Layer, svg: str, theme: Theme) -> tuple[Style, str]:
    """The style that paints a mask of the icon, or none if it must stay an image; and the SVG to use."""
    paints = list(_paints(icon))
    if not any(paint.variable for paint in paints):
        return {}, svg
    strongest = max(paints, key=lambda paint: paint.rgba.a)
    is_one_color = len({(paint.type, paint.variable, paint.color[:3]) for paint in paints}) == 1
    is_even = strongest.rgba.a == 1 or len({paint.rgba.a for paint in paints}) == 1
    if not (is_one_color and is_even) or any(map(has_effect, icon.walk(hidden=False))):
        theme.notes.add("Icons with several colours or with effects are images, and do not follow their tokens.", icon)
        return {}, svg
    color = solid(strongest, theme)
    if "var(" not in color:
        return {}, svg
    style = {"@mask": theme.shared_class("icon-mask", _MASKED), "background-color": color}
    return style, svg if strongest.rgba.a == 1 else _ALPHA.sub("", svg)  # the colour has the alpha


def _paints(layer: Layer) -> Iterator[Paint]:
    if not layer.mask:
        yield from styled(layer.fills, layer.styles.get("fill"))
        yield from styled(layer.strokes, layer.styles.get("stroke"))
    for child in layer.visible_children if layer.type != "BOOLEAN_OPERATION" else ():
        yield from _paints(child)


def masks_as_spans(roots: Iterable[HtmlElement]) -> None:
    """Until now a mask has been an `img`, so that its file could become a prop like any picture."""
    for element in (element for root in roots for element in root.walk() if element.is_mask):
        source, label = element.attributes.pop("src"), element.attributes.pop("alt")
        element.tag = "span"
        element.attributes.update({"role": "img", "aria-label": label} if label else {})
        if isinstance(source, (Asset, Expression)):
            element.attributes["style"] = Mask(source)


def embed_masks(page: CodePage) -> None:
    """Puts the masks into the style sheet, because a browser loads none from a file on disk."""
    files = set()
    for element in page.root.walk():
        mask = element.attributes.get("style")
        if isinstance(mask, Mask) and isinstance(mask.source, Asset):
            del element.attributes["style"]
            element.style["mask-image"] = svg_url(page.assets[mask.source.file].decode())
            files.add(mask.source.file)
    for element in page.root.walk() if files else ():
        used = repr((element.attributes, element.style))
        files = {file for file in files if file not in used}
    for file in files:
        del page.assets[file]
