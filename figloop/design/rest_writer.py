"""Writes layers as the JSON that rest.py reads. It covers what a web page can hold: no components or variables."""

from __future__ import annotations

from typing import Any

from figloop.design.model import Effect, Font, Layer, Layout, Paint, Text
from figloop.design.rest import PADDING_FIELDS
from figloop.design.typography import utf16_length

Node = dict[str, Any]

_CELL = ("gridRowAnchorIndex", "gridColumnAnchorIndex", "gridRowSpan", "gridColumnSpan")
_CELL_ALIGN = ("gridChildHorizontalAlign", "gridChildVerticalAlign")
_LINE_HEIGHT_UNITS = {"PIXELS": "PIXELS", "PERCENT": "FONT_SIZE_%", "AUTO": "INTRINSIC_%"}


def write_tree(layer: Layer) -> Node:
    node: Node = {
        "id": layer.id,
        "type": layer.type,
        "name": layer.name,
        "absoluteBoundingBox": layer.box._asdict(),
        "absoluteTransform": layer.absolute.rows(),
        "size": {"x": layer.width, "y": layer.height},
        "layoutSizingHorizontal": layer.sizing_x,
        "layoutSizingVertical": layer.sizing_y,
        "layoutPositioning": "ABSOLUTE" if layer.is_absolute else None,
        "minWidth": layer.min_width,
        "maxWidth": layer.max_width,
        "minHeight": layer.min_height,
        "maxHeight": layer.max_height,
        "constraints": {"horizontal": layer.constraint_x, "vertical": layer.constraint_y},
        "clipsContent": layer.clips,
        "overflowDirection": layer.overflow,
        "scrollBehavior": layer.scroll_behavior,
        "opacity": layer.opacity,
        "blendMode": layer.blend_mode,
        "isMask": bool(layer.mask) or None,
        "maskType": layer.mask,
        "fills": list(map(_paint, layer.text.font.fills if layer.text else layer.fills)),
        "strokes": list(map(_paint, layer.strokes)),
        "strokeWeight": max(layer.stroke_weights),
        "individualStrokeWeights": layer.stroke_weights._asdict() if len(set(layer.stroke_weights)) > 1 else None,
        "strokeAlign": layer.stroke_align,
        "strokeCap": layer.stroke_cap,
        "strokeJoin": layer.stroke_join if layer.paths else None,
        "vectorPaths": [{"data": data, "windingRule": winding} for data, winding in layer.paths] or None,
        "strokeDashes": layer.dashes or None,
        "rectangleCornerRadii": layer.radii if any(layer.radii) else None,
        "effects": list(map(_effect, layer.effects)),
        **dict(zip(_CELL + _CELL_ALIGN, layer.cell or ())),
        **(_layout(layer.layout) if layer.layout else {}),
        **(_text(layer.text) if layer.text else {}),
        "children": list(map(write_tree, layer.children)) or None,
    }
    return {name: value for name, value in node.items() if value is not None}


def _layout(layout: Layout) -> Node:
    gaps = ("gridColumnGap", "gridRowGap") if layout.mode == "GRID" else ("itemSpacing", "counterAxisSpacing")
    return {
        "layoutMode": layout.mode,
        **dict(zip(PADDING_FIELDS, layout.padding)),
        **dict(zip(gaps, (layout.gap, layout.cross_gap))),
        "primaryAxisAlignItems": layout.justify,
        "counterAxisAlignItems": layout.align,
        "layoutWrap": "WRAP" if layout.wraps else None,
        "counterAxisAlignContent": layout.align_content,
        "itemReverseZIndex": layout.first_on_top,
        "strokesIncludedInLayout": layout.includes_strokes,
        "gridColumnSizes": [track._asdict() for track in layout.columns] or None,
        "gridRowSizes": [track._asdict() for track in layout.rows] or None,
    }


def _text(text: Text) -> Node:
    keys: list[int] = []
    table: dict[str, Node] = {}
    for number, (words, font) in enumerate(text.runs, 1):
        keys += [number * (font != text.font)] * utf16_length(words)
        if font != text.font:
            table[str(number)] = {**_font(font), "fills": list(map(_paint, font.fills))}
    style = {
        **_font(text.font),
        "textAlignHorizontal": text.align,
        "textAlignVertical": text.vertical_align,
        "textAutoResize": text.auto_resize,
        "textTruncation": "ENDING" if text.truncates else "DISABLED",
        "maxLines": text.max_lines,
        "paragraphSpacing": text.paragraph_spacing,
        "paragraphIndent": text.paragraph_indent,
        "listSpacing": text.list_spacing,
    }
    if table and style.pop("hyperlink", None):  # the other runs would inherit the link
        table[str(len(text.runs) + 1)] = _font(text.font)
        keys = [key or len(text.runs) + 1 for key in keys]
    return {
        "characters": text.characters,
        "style": style,
        "characterStyleOverrides": keys if table else None,
        "styleOverrideTable": table or None,
        "lineTypes": text.line_types or None,
        "lineIndentations": text.line_indents or None,
    }


def _font(font: Font) -> Node:
    return {
        "fontFamily": font.family,
        "fontStyle": font.style,
        "fontWeight": font.weight,
        "italic": font.italic,
        "fontSize": font.size,
        "lineHeightUnit": _LINE_HEIGHT_UNITS[font.line_height_unit],
        "lineHeightPx": font.line_height_px,
        "letterSpacing": font.letter_spacing,
        "textCase": font.case,
        "textDecoration": font.decoration,
        "fontVariantPosition": font.position,
        **({"hyperlink": {"type": "URL", "url": font.link}} if font.link else {}),
    }


def _paint(paint: Paint) -> Node:
    node: Node = {"type": paint.type, "opacity": paint.opacity, "blendMode": paint.blend_mode}
    if paint.type == "SOLID":
        return {**node, "color": paint.color._asdict()}
    if paint.type == "IMAGE":
        placing = {"imageTransform": paint.image_transform.rows(), "scalingFactor": paint.scaling_factor}
        return {
            **node,
            "imageRef": paint.image,
            "scaleMode": paint.scale_mode,
            **placing,
            "filters": dict(paint.filters),
        }
    return {
        **node,
        "gradientHandlePositions": [{"x": x, "y": y} for x, y in paint.handles],
        "gradientStops": [{"position": stop.position, "color": stop.color._asdict()} for stop in paint.stops],
    }


def _effect(effect: Effect) -> Node:
    return {
        "type": effect.type,
        "radius": effect.radius,
        "color": effect.color._asdict(),
        "offset": {"x": effect.x, "y": effect.y},
        "spread": effect.spread,
        "showShadowBehindNode": effect.shows_behind,
    }
