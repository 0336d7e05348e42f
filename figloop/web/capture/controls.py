"""What the browser draws inside form controls, which the DOM has no boxes for."""

from __future__ import annotations

import re

from figloop.design.geometry import Box
from figloop.design.model import WHITE, Color, Corners, Layer, Run, Sides, Text
from figloop.web.capture.backgrounds import solid
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.pictures import svg_file
from figloop.web.capture.style import color, length
from figloop.web.capture.text import NORMAL_LINE_HEIGHT, alignment, font_of

CONTROLS = frozenset({"input", "textarea", "select"})
_BUTTONS = {"submit": "Submit", "reset": "Reset", "button": ""}
_BLANK_DATES = {"date": "mm/dd/yyyy", "time": "--:-- --", "datetime-local": "mm/dd/yyyy, --:-- --"}
_PICKERS = (*_BLANK_DATES, "month", "week")
_ACCENT, _GREY = Color(0, 0.46, 1), Color(0.46, 0.46, 0.46)
_DISABLED_GREY = Color(0.82, 0.82, 0.82)
_ARROW_ROOM = 16


def input_type(node: Node) -> str:
    return node.attributes.get("type", "text").lower() if node.tag == "input" else ""


def needs_picture(node: Node) -> bool:
    is_list = node.tag == "select" and ("multiple" in node.attributes or node.attributes.get("size", "1") != "1")
    return is_list or node.tag in ("progress", "meter") or input_type(node) in ("range", "color", "file", "image")


def add_native_border(layer: Layer, node: Node) -> None:
    """A control that the page has not styled is drawn with a thin border, whatever its CSS says."""
    if node.style["appearance"] == "auto" and node.style["border-style"] in ("inset", "outset"):
        layer.strokes, layer.stroke_weights, layer.radii = solid(_GREY), Sides(1, 1, 1, 1), Corners(2, 2, 2, 2)


def add_control(context: CaptureContext, layer: Layer, node: Node, fits_content: bool) -> None:
    kind, is_native = input_type(node), node.style["appearance"] != "none"
    if kind in ("checkbox", "radio"):
        if is_native:
            _add_tick(context, layer, node, kind)
        return
    if kind in _PICKERS:
        context.note("The browser's icon in a date or time field is left out", node)
    room = node.content_box
    layer.clips |= node.tag == "textarea"  # the rest of its words are scrolled to
    if node.tag == "select" and is_native:
        room = room._replace(x=room.x + 4, width=max(room.width - 4 - _ARROW_ROOM, 1))
        shade = color(node.style["-webkit-text-fill-color"]).hex[:7]
        svg = svg_file(10, 6, f'<path d="M1 1L5 5L9 1" fill="none" stroke="{shade}" stroke-width="1.5"/>')
        box = Box(node.box.right - 14, node.box.centre_y - 3, 10, 6)
        arrow = context.vector("Arrow", box, node, svg)
        arrow.is_absolute, arrow.constraint_x, arrow.constraint_y = True, "MAX", "CENTER"
        layer.children.append(arrow)
    layer.children += _label(context, node, room, hugs=fits_content and kind in _BUTTONS)


def _label(context: CaptureContext, node: Node, room: Box, hugs: bool) -> list[Layer]:
    style, kind = node.style, input_type(node)
    line_height = length(style["line-height"]) or round(style.font_size * NORMAL_LINE_HEIGHT)
    font = font_of(context, node, line_height if node.tag == "textarea" else min(line_height, room.height) or 1)
    value = (
        re.sub(r"^(\d+)-(\d\d)-(\d\d)", r"\2/\3/\1", node.text).replace("T", ", ")
        if kind in _BLANK_DATES
        else node.text
    )
    words = node.facts.get("label") or value or _BUTTONS.get(kind) or _BLANK_DATES.get(kind)
    if not words:
        words = node.attributes.get("placeholder", "")
        shade, opacity = node.facts.get("placeholder", (_GREY.hex, 1))
        font = font._replace(fills=solid(color(shade)._replace(a=color(shade).a * opacity)))
    if not words.strip() or not font.fills or room.width < 1:
        return []
    text = Text(words, font, (Run(words, font),), alignment(style), auto_resize="HEIGHT")
    box = Box(room.x, room.y + (room.height - font.line_height) / 2, room.width, font.line_height)
    if node.tag == "textarea":
        text, box = text._replace(auto_resize="NONE"), room
    elif hugs:
        text = text._replace(auto_resize="WIDTH_AND_HEIGHT")
    elif kind in _BUTTONS or node.tag == "select":  # the box may be exactly as wide as the words
        slack = min(style.padding.left, style.padding.right) if text.align == "CENTER" else 0
        box = box._replace(x=box.x - slack, width=box.width + 2 * slack + 2 * (node.tag == "select"))
    if node.tag != "textarea" and not hugs:
        text = text._replace(truncates=True, max_lines=1)
    label = context.layer("TEXT", " ".join(words.split())[:60], box, node)
    label.text, label.fills = text, font.fills
    label.sizing_x, label.sizing_y = "HUG" if hugs else "FILL", "FILL" if node.tag == "textarea" else "HUG"
    context.lines[label] = 1
    return [label]


def _add_tick(context: CaptureContext, layer: Layer, node: Node, kind: str) -> None:
    """A checkbox or a radio button in the browser's own look."""
    accent = color(node.style["accent-color"]) if node.style["accent-color"] != "auto" else _ACCENT
    accent, border = (_DISABLED_GREY, _DISABLED_GREY) if node.facts.get("disabled") else (accent, _GREY)
    layer.radii = Corners(*[node.box.width / 2 if kind == "radio" else 2] * 4)
    layer.fills = solid(accent if node.is_checked and kind == "checkbox" else WHITE)
    layer.strokes = solid(accent if node.is_checked else border)
    if node.is_checked:
        tick = '<path d="M2.6 6.6L5.2 9.2L10.4 3" fill="none" stroke="#ffffff" stroke-width="2"/>'
        dot = f'<circle cx="6.5" cy="6.5" r="3.9" fill="{accent.hex[:7]}"/>'
        layer.children.append(
            context.vector("Mark", node.box, node, svg_file(13, 13, dot if kind == "radio" else tick))
        )
