"""Fill, hug and constraints as the CSS meant them."""

from __future__ import annotations

from figloop.design.model import Layer
from figloop.web.capture.controls import CONTROLS
from figloop.web.capture.dom import Node
from figloop.web.capture.origins import direction_of
from figloop.web.capture.style import length

_SMALL_PICTURE = 96  # px; such a picture fills only a box that was made for it
_STRETCHING = ("normal", "stretch", "legacy")


def add_sizing(layer: Layer, node: Node) -> None:
    style = node.style
    flowing = [child for child in layer.children if not child.is_absolute]
    # A field's size does not depend on its words, but a button's may.
    has_content = not node.is_replaced and any(node.tag not in CONTROLS or one.sizing_x == "HUG" for one in flowing)
    # The browser does not tell a pseudo-element's declared size, but content alone seldom makes a square.
    is_square_decoration = node.tag in ("::before", "::after") and node.box.width == node.box.height
    natural = "HUG" if has_content and not is_square_decoration else "FIXED"
    if style.is_positioned:
        layer.is_absolute = True
        layer.scroll_behavior = "FIXED" if style["position"] == "fixed" else "SCROLLS"
        layer.constraint_x = _constraint(node, "left", "right", "width")
        layer.constraint_y = _constraint(node, "top", "bottom", "height")
        if style["position"] == "fixed":  # the frame is taller than the window
            layer.constraint_y = "STRETCH" if node.facts.get("spansFrame") else "MIN"
        layer.sizing_x = natural if node.declared("width") == "auto" and layer.constraint_x != "STRETCH" else "FIXED"
        layer.sizing_y = natural if node.declared("height") == "auto" and layer.constraint_y != "STRETCH" else "FIXED"
        return
    layer.sizing_x, layer.sizing_y = _across(node, natural), _down(node, natural)
    if layer.type == "VECTOR" or (node.is_replaced and layer.box.width <= _SMALL_PICTURE):
        layer.sizing_x = "FIXED"
    if layer.type == "VECTOR" or node.is_replaced:
        layer.sizing_y = "FIXED"
    if node.tag == "img" and layer.sizing_x == "FILL" and node.declared("height") == "auto":
        layer.extra = {"targetAspectRatio": {"x": layer.box.width, "y": layer.box.height}}
    outside = style["box-sizing"] == "content-box"
    if style["max-width"].endswith("px") and layer.sizing_x == "FILL":
        layer.max_width = max(
            layer.box.width, length(style["max-width"]) + outside * (style.insets.left + style.insets.right)
        )
    if length(style["min-height"]) and layer.sizing_y == "HUG":
        layer.min_height = min(
            layer.box.height, length(style["min-height"]) + outside * (style.insets.top + style.insets.bottom)
        )


def fits_content(node: Node) -> bool:
    """Whether only its content decides how wide an element is."""
    is_free = node.declared("width") == "auto" and node.style["min-width"] in ("auto", "0px")
    if node.style.is_positioned:
        return is_free and _constraint(node, "left", "right", "width") != "STRETCH"
    return is_free and _across(node, "HUG") == "HUG"


def _constraint(node: Node, start: str, end: str, size: str) -> str:
    has_start, has_end = node.declared(start) != "auto", node.declared(end) != "auto"
    if node.declared(size) == "100%" or (has_start and has_end and node.declared(size) == "auto"):
        return "STRETCH"
    if node.declared(start) == "50%":
        return "CENTER"
    return "MAX" if (has_end and not has_start) or node.declared(start) == "100%" else "MIN"


def _stretches(node: Node, axis: str) -> bool:
    """`axis` is "align" or "justify"."""
    own = node.style[f"{axis}-self"]
    return (node.parent.style[f"{axis}-items"] if own == "auto" and node.parent else own) in _STRETCHING


def _across(node: Node, natural: str) -> str:
    style, width = node.style, node.declared("width")
    direction = direction_of(node.parent.style) if node.parent and node.parent.style else None
    if style["display"] == "table-cell":
        return "FILL"
    if (direction == "HORIZONTAL" and style["flex-grow"] != "0") or "%" in width or width == "stretch":
        return "FILL"
    if width != "auto":
        is_capped = "%" in style["max-width"] and node.parent and node.box.width >= node.parent.content_box.width - 1
        return "FILL" if is_capped else "FIXED" if width[-1:] == "x" else natural
    if direction:
        return (
            "FILL"
            if direction != "HORIZONTAL" and _stretches(node, "justify" if direction == "GRID" else "align")
            else natural
        )
    is_block = not style["display"].startswith("inline") and style["display"] != "table" and style["float"] == "none"
    return (
        "FILL" if is_block and not node.is_replaced and node.tag not in CONTROLS | {"button", "::marker"} else natural
    )


def _down(node: Node, natural: str) -> str:
    height = node.declared("height")
    direction = direction_of(node.parent.style) if node.parent and node.parent.style else None
    if node.style["display"] == "table-cell" or (direction == "VERTICAL" and node.style["flex-grow"] != "0"):
        return "FILL"
    if height == "auto":
        return "FILL" if direction in ("HORIZONTAL", "GRID") and _stretches(node, "align") else natural
    return "FILL" if height == "100%" else "FIXED" if height[-1:] == "x" else natural
