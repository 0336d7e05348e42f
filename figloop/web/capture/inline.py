"""Divides inline content into text layers and the boxes between them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator

from figloop.design.geometry import Box, union
from figloop.design.model import Layer
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.floats import in_columns
from figloop.web.capture.names import icon_name
from figloop.web.capture.pieces import InlinePiece, lines_of, wraps
from figloop.web.capture.style import length
from figloop.web.capture.surface import add_surface
from figloop.web.capture.text import text_layer

_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010fffd\ufe0e\ufe0f]+")
_ICON_FAMILY = re.compile(r"\bicons?\b|material symbols|awesome|glyph|icomoon|[a-z]icons$", re.IGNORECASE)
_PHRASES = ("code", "samp", "mark")  # part of a sentence even at its start or end
_WIDE_GAP = 6  # px; a narrower margin between words does not divide a text

Convert = Callable[[Node], list[Layer]]


def is_inline(node: Node) -> bool:
    """Whether the node lies in lines, and holds no block that breaks them."""
    if node.tag == "#text":
        return True
    style = node.style
    if style["display"] not in ("inline", "ruby") or node.is_replaced:
        return style["display"].startswith(("inline", "-webkit-inline", "ruby", "math")) and style["float"] == "none"
    return all(is_inline(child) or is_out_of_line(child) for child in node.children)


def is_out_of_line(node: Node) -> bool:
    return node.tag != "#text" and (node.style.is_positioned or node.style["float"] != "none")


def _is_glyph(context: CaptureContext, node: Node) -> bool:
    words = node.text.strip()
    is_icon = _PRIVATE_USE.fullmatch(words) or _ICON_FAMILY.search(context.families[node.style["font-family"]])
    return bool(words and node.fragments and is_icon)


def _pieces(context: CaptureContext, nodes: list[Node], marked: list[Node], is_prose: bool) -> Iterator[InlinePiece]:
    """`marked` receives the elements that stay in the text although they have a background or a border."""
    for at, node in enumerate(nodes):
        style = node.style
        if node.tag == "#text":
            if style["visibility"] == "visible" and style.font_size:
                yield (
                    InlinePiece("box", node, node.fragments[0].box.width)
                    if _is_glyph(context, node)
                    else InlinePiece("text", node)
                )
        elif node.tag == "br":
            yield InlinePiece("break", node)
        elif is_out_of_line(node):
            yield InlinePiece("aside", node)
        elif style["display"] in ("inline", "ruby") and not node.is_replaced and not _stands_alone(nodes, at, is_prose):
            if _is_marked(node):
                marked.append(node)
            gaps = [style.margin.left + style.insets.left, style.margin.right + style.insets.right]
            before, after = gaps if style["direction"] == "ltr" else gaps[::-1]
            yield from [InlinePiece("gap", node, before)] * (before >= 1)
            yield from _pieces(context, node.children, marked, is_prose)
            yield from [InlinePiece("gap", node, after)] * (after >= 1)
        else:
            yield InlinePiece("box", node, node.box.width + style.margin.left + style.margin.right)


def _is_marked(node: Node) -> bool:
    """Whether an inline element has a look of its own. Code in <pre> often has only the colour of its block."""
    style, block = node.style, node.parent
    if not style.is_decorated or not block or block.style.background != style.background or style.background.a < 1:
        return style.is_decorated
    has_image = any(one.style["background-image"] != "none" for one in (node, block))
    is_covered = any(is_out_of_line(child) for child in block.children)
    return has_image or is_covered or any(style.border) or style["box-shadow"] != "none"


def _stands_alone(nodes: list[Node], at: int, is_prose: bool) -> bool:
    """Whether an inline element is a thing of its own, such as a badge, and not a mark within a sentence."""
    node = nodes[at]
    if node.tag == "::marker" or (node.style["opacity"] == "0"):
        return True
    if node.style["opacity"] == "1" and ((is_prose and node.tag in _PHRASES) or not _is_marked(node)):
        return False
    has_words = (any(map(_has_words, side)) for side in (nodes[max(0, at - 3) : at], nodes[at + 1 : at + 4]))
    texts = [InlinePiece("text", inner) for inner in node.walk() if inner.tag == "#text"]
    return (
        not all(has_words)
        and len(lines_of(texts)) <= 1
        and not any(wraps([InlinePiece("text", one)]) for one in nodes if one.tag == "#text")
    )


def _has_words(node: Node) -> bool:
    return node.tag == "#text" and bool(node.text.strip())


def inline_layers(context: CaptureContext, block: Node, nodes: list[Node], convert: Convert) -> list[Layer]:
    marked: list[Node] = []
    is_prose = sum(_has_words(inner) for node in nodes for inner in node.walk()) > 1
    pieces = list(_pieces(context, nodes, marked, is_prose))
    asides = [layer for piece in pieces if piece.kind == "aside" for layer in convert(piece.node)]
    pieces = [piece for piece in pieces if piece.kind != "aside"]
    has_own_lines = not (block.style.is_flex or block.style.is_grid or block.style["display"] == "inline")
    room = block.content_box if has_own_lines else None
    layers = [mark for node in marked for mark in _marks(context, node)]

    def box_layers(piece: InlinePiece) -> list[Layer]:
        return [_glyph(context, piece.node)] if piece.node.tag == "#text" else convert(piece.node)

    shown = sum(map(_shows, pieces))
    stretches: list[tuple[list[InlinePiece], Box | None]] = []
    chunks = _placed_apart(pieces) if block.tag == "text" else [pieces]
    for part in (part for chunk in chunks for part in _parts(chunk, bool(marked))):
        has_room = sum(map(_shows, part)) == shown or wraps(part)
        columns = in_columns(part, block)
        if room and has_room and len(columns) == 1:
            stretches += context.floats.divided(part, room)
        else:
            stretches += [(column, None) for column in columns]
    for part, left in stretches:
        text = text_layer(context, part, block, left)
        boxes = [layer for piece in part if piece.kind == "box" for layer in box_layers(piece)]
        for layer in boxes:
            layer.is_absolute |= text is not None
        layers += [text, *boxes] if text else boxes
    return asides + layers


def _placed_apart(pieces: list[InlinePiece]) -> list[list[InlinePiece]]:
    """SVG text has no line breaks: a <tspan> says where it starts. Divides the text wherever the words jump."""
    chunks: list[list[InlinePiece]] = [[]]
    last: Box | None = None
    for piece in pieces:
        if piece.has_words:
            first = piece.node.fragments[0].box
            if last and not _continues(last, first, piece.node.style.font_size):
                chunks.append([])
            last = piece.node.fragments[-1].box
        chunks[-1].append(piece)
    return chunks


def _continues(before: Box, after: Box, font_size: float) -> bool:
    """On the same line, and about a space away at most, in either direction of writing."""
    gap = max(after.x - before.right, before.x - after.right)
    return abs(after.centre_y - before.centre_y) < 0.55 * max(before.height, after.height) and gap < 0.7 * font_size


def _shows(piece: InlinePiece) -> bool:
    return piece.has_words or (piece.kind == "box" and piece.node.tag != "::marker")


def _parts(pieces: list[InlinePiece], has_marks: bool) -> Iterator[list[InlinePiece]]:
    """Text that wraps stays one layer, and small boxes lie over spaces in it. Otherwise boxes and gaps divide it."""
    worded = [piece for piece in pieces if piece.has_words]
    line = max((length(one.node.style["line-height"]) or one.node.fragments[0].box.height for one in worded), default=0)

    def is_large(piece: InlinePiece) -> bool:
        return piece.kind == "box" and (piece.node.box.height > 1.5 * line or piece.node.tag == "::marker")

    def is_divider(piece: InlinePiece) -> bool:
        return piece.kind == "box" or (piece.kind == "gap" and piece.width >= _WIDE_GAP and not has_marks)

    for large, group in itertools.groupby(pieces, key=is_large):
        stretch = list(group)
        if large:
            yield from ([piece] for piece in stretch)
        elif not any(map(is_divider, stretch)):
            yield stretch
        elif any(wraps(list(words)) for _, words in itertools.groupby(stretch, key=is_divider)):
            shown = [at for at, piece in enumerate(stretch) if _shows(piece)]
            yield stretch[shown[0] : shown[-1] + 1]
        else:
            for apart, part in itertools.groupby(stretch, key=lambda piece: is_divider(piece) or piece.kind == "break"):
                members = list(part)
                yield from ([piece] for piece in members if piece.kind == "box") if apart else [members]


def _marks(context: CaptureContext, node: Node) -> Iterator[Layer]:
    """The background and border of an inline element, for each of its lines."""
    insets = node.style.insets
    lines = lines_of([InlinePiece("text", inner) for inner in node.walk() if inner.tag == "#text"])
    padded = [Box(line.x, line.y - insets.top, line.width, line.height + insets.top + insets.bottom) for line in lines]
    for box in padded if len(lines) > 1 else [node.box]:
        layer = context.layer("RECTANGLE", "Highlight", box, node)
        layer.is_absolute = True
        add_surface(context, layer, node)
        layer.type = "FRAME" if layer.children else "RECTANGLE"
        yield layer


def _glyph(context: CaptureContext, node: Node) -> Layer:
    box = union([fragment.box for fragment in node.fragments])
    height = max(node.style.font_size, min(box.height, length(node.style["line-height"]) or box.height))
    box = Box(box.x, box.y + (box.height - height) / 2, box.width or height, height)
    layer = context.layer("RECTANGLE", icon_name(node), box, node)
    painter = next((one for one in node.owners() if one.style.clips_background_to_text and one is not node), None)
    paint = painter and node.unturn.is_upright and context.pictures.screenshot(painter, box)
    if paint:
        layer.fills = (paint,)
    else:
        context.pictures.want_glyph(layer, node)
    return layer
