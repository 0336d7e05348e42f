"""Estimates the size of content, to tell apart cases that an export records alike. No estimate reaches the code."""

from __future__ import annotations

import itertools
import math

from figloop.codegen.values import words
from figloop.design.model import Font, Layer, Text

LIST_INDENT = 1.5  # em, for each level

# The advances of Inter, Figma's default font, from space to tilde, in hundredths of an em.
_REGULAR = (
    "28 28 40 63 64 81 64 22 36 36 50 66 28 46 28 36 63 46 61 64 64 61 62 57 62 62 28 28 66 66 66 51 94 68 65 73 72 60 "
    "59 74 74 26 54 65 56 89 75 76 64 76 64 64 64 74 68 95 64 66 63 36 36 36 47 45 50 56 62 56 62 58 36 61 59 24 24 54 "
    "24 87 59 60 61 61 37 52 36 58 56 81 54 56 54 36 33 36 66"
)
_ADVANCES = {chr(32 + index): int(advance) / 100 for index, advance in enumerate(_REGULAR.split())}
_WIDENING_PER_WEIGHT = 0.05 / 300
_WIDEST_SURE_ESTIMATE = 15  # em; the error of a longer one could pass for an indent


def line_height(font: Font) -> float:
    """Figma sets each line on whole pixels."""
    return math.floor((font.line_height_px or font.size * 1.21) + 0.5)


def text_width(text: Text) -> float:
    """Of the longest line, if nothing wraps."""
    lines = [0.0]
    for run in text.runs:
        font = run.font
        em = font.size * (1 + (font.weight - 400) * _WIDENING_PER_WEIGHT)
        characters = run.text.upper() if font.case == "UPPER" else run.text
        for index, line in enumerate(characters.replace("\u2028", "\n").split("\n")):
            if index:
                lines.append(0)
            lines[-1] += em * sum(_ADVANCES.get(letter, 0.6) for letter in line) + font.letter_spacing * len(line)
    return max(lines)


def lacks_its_bullet(layer: Layer, text: Text) -> bool:
    """Some tools strip list settings from an export. Text that hugs is then too wide by just a list's indent."""
    font = text.font
    if layer.render_box:  # Figma gives it, so this export is whole
        return False
    if layer.sizing_x != "HUG" or layer.min_width or text.line_types or text.paragraph_indent or font.size <= 0:
        return False
    if font.family != "Inter" or len(text.runs) != 1 or not text.characters.isascii() or font.case != "ORIGINAL":
        return False
    width = text_width(text) / font.size
    is_in_list = any("list" in words(outer.name) for outer in itertools.islice(layer.ancestors(), 3))
    if width > _WIDEST_SURE_ESTIMATE and not is_in_list:
        return False
    return abs(layer.width / font.size - width - LIST_INDENT) < (0.75 if is_in_list else 0.3)


def has_unexplained_height(layer: Layer, text: Text) -> bool:
    """Its height is no whole number of lines, so the export has lost some of its settings."""
    if layer.sizing_y != "HUG" or len(text.runs) != 1 or layer.min_height or layer.max_height:
        return False
    if not text.font.line_height_px or text.leading_trim != "NONE" or text.line_types:
        return False
    height = layer.height - text.paragraph_spacing * text.characters.count("\n")
    pitches = [pitch for pitch in (line_height(text.font), text.font.line_height_px) if pitch]
    return all(abs(height - pitch * round(height / pitch)) > 1 for pitch in pitches)


def flow_of(layer: Layer) -> list[Layer]:
    """The children that its auto layout places."""
    return [child for child in layer.children if child.visible and not child.is_absolute] if layer.layout else []


def extent(layer: Layer, horizontal: bool) -> float:
    """The room that it takes in its parent, which for a turned layer is its upright box."""
    if layer.transform.is_upright:
        return layer.width if horizontal else layer.height
    box = layer.transform.bounds(layer.width, layer.height)
    return box.width if horizontal else box.height


def fills(layer: Layer, horizontal: bool) -> bool:
    return (layer.sizing_x if horizontal else layer.sizing_y) == "FILL"


def insets(layer: Layer, horizontal: bool) -> float:
    if not layer.layout:
        return 0
    sides = [layer.layout.padding, *([layer.stroke_weights] if layer.layout.includes_strokes and layer.strokes else [])]
    return sum(side.left + side.right if horizontal else side.top + side.bottom for side in sides)


def content_size(layer: Layer, horizontal: bool) -> float:
    """The size that CSS would give it from its content."""
    layout, size = layer.layout, 0.0
    if layer.text and layer.type == "TEXT":
        width = text_width(layer.text)
        size = width if horizontal else line_height(layer.text.font) * math.ceil(width / max(layer.width, 1))
    elif layout:
        sizes = [
            content_size(child, horizontal) if fills(child, horizontal) else extent(child, horizontal)
            for child in flow_of(layer)
        ]
        if sizes and (layout.mode == "HORIZONTAL") == horizontal:
            size = sum(sizes) + (0 if layout.justify == "SPACE_BETWEEN" else layout.gap) * (len(sizes) - 1)
        else:
            size = max(sizes, default=0)
        size += insets(layer, horizontal)
    least, most = (layer.min_width, layer.max_width) if horizontal else (layer.min_height, layer.max_height)
    return max(least or 0, min(size, most or math.inf))
