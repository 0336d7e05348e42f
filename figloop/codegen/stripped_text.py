"""Finds text settings that a tool has stripped from an export, by the size of the text."""

from __future__ import annotations

import itertools

from figloop.codegen.values import words
from figloop.design.model import Layer, Text
from figloop.design.text_metrics import LIST_INDENT, likely_width, line_height

_WIDEST_SURE_ESTIMATE = 15  # em; the error of a longer one could pass for an indent


def lacks_its_bullet(layer: Layer, text: Text) -> bool:
    """Some tools strip list settings from an export. Text that hugs is then too wide by just a list's indent."""
    font = text.font
    if layer.render_box:  # Figma always gives render bounds, so this export is whole
        return False
    if layer.sizing_x != "HUG" or layer.min_width or text.line_types or text.paragraph_indent or font.size <= 0:
        return False
    if font.family != "Inter" or len(text.runs) != 1 or not text.characters.isascii() or font.case != "ORIGINAL":
        return False
    width = likely_width(text) / font.size
    is_in_list = any("list" in words(outer.name) for outer in itertools.islice(layer.ancestors(), 3))
    if width > _WIDEST_SURE_ESTIMATE and not is_in_list:
        return False
    return abs(layer.width / font.size - width - LIST_INDENT) < (0.75 if is_in_list else 0.3)


def has_unexplained_height(layer: Layer, text: Text) -> bool:
    """The text's height is no whole number of lines, so the export has lost some of its settings."""
    if layer.sizing_y != "HUG" or len(text.runs) != 1 or layer.min_height or layer.max_height:
        return False
    if not text.font.line_height_px or text.leading_trim != "NONE" or text.line_types:
        return False
    height = layer.height - text.paragraph_spacing * text.characters.count("\n")
    pitches = [pitch for pitch in (line_height(text.font), text.font.line_height_px) if pitch]
    return all(abs(height - pitch * round(height / pitch)) > 1 for pitch in pitches)
