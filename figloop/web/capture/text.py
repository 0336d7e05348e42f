"""A stretch of inline content as one text layer, with its styled ranges and links."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Sequence
from urllib.parse import urljoin

from figloop.css.syntax import split
from figloop.design.geometry import Box, union
from figloop.design.model import Font, Layer, Paint, Run, Sides, Text
from figloop.design.typography import style_name
from figloop.web.capture.backgrounds import gradient, refitted, solid
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.losses import note_text_losses
from figloop.web.capture.pieces import SPACES, InlinePiece, lines_of, wraps
from figloop.web.capture.style import ComputedStyle, color, families, length
from figloop.web.capture.surface import shadows

_ARROWS = str.maketrans("▸▾◂", "▶▼◀")  # as large as the browser draws the markers of <summary>
_PAGE = Box(0, 0, 1, 1)  # a gradient's handles are in page coordinates until the text has its box
_CLAMPING = ("-webkit-box", "-webkit-inline-box", "flow-root", "inline-block")  # as `display` computes with a clamp
_SVG_TEXT = ("text", "tspan")
_CASES = {"uppercase": "UPPER", "lowercase": "LOWER", "capitalize": "TITLE"}
_SMALL_CAPS = {"small-caps": "SMALL_CAPS", "all-small-caps": "SMALL_CAPS_FORCED"}
_DECORATIONS = {"underline": "UNDERLINE", "line-through": "STRIKETHROUGH"}
_COLLAPSIBLE = {"collapse": re.compile(f"[{SPACES}]+"), "preserve-breaks": re.compile(r"[ \t]+")}
_UNDRAWN = re.compile("[\x00-\x08\x0b-\x1f\xad\u200b\ufeff\ud800-\udfff]")
NORMAL_LINE_HEIGHT = 1.2  # em, where no line was measured


def font_of(context: CaptureContext, node: Node, line_height: float) -> Font:
    style = node.style
    weight, italic = float(style["font-weight"]), style["font-style"] != "normal"
    family = context.families[style["font-family"]]
    context.capture.font_stacks.setdefault(family, families(style["font-family"]))
    lines = style["-webkit-text-decorations-in-effect"].split()
    return Font(
        family=family,
        style=style_name(weight, italic),
        weight=weight,
        italic=italic,
        size=max(style.font_size, 1),
        line_height_unit="PIXELS",
        line_height=round(line_height, 2),
        line_height_px=round(line_height, 2),
        letter_spacing=length(style["letter-spacing"], style.font_size),
        case=_CASES.get(style["text-transform"]) or _SMALL_CAPS.get(style["font-variant-caps"], "ORIGINAL"),
        decoration=next((_DECORATIONS[line] for line in lines if line in _DECORATIONS), "NONE"),
        fills=solid(color(style["-webkit-text-fill-color"])),
    )


def _run_font(context: CaptureContext, node: Node, block: Node, line_height: float) -> Font:
    font = font_of(context, node, line_height)
    for outer in node.owners():
        if outer.tag == "a" and not font.link:
            font = font._replace(link=_link(context, outer.attributes.get("href", "").strip()))
        if outer.tag in _SVG_TEXT and outer is node.owner:
            font = font._replace(fills=solid(color(node.style["fill"])) or font.fills)
        elif not font.fills and outer.tag != "#text" and outer.style.clips_background_to_text:
            font = font._replace(fills=_background_fills(context, outer))
    opacity = math.prod(float(one.style["opacity"]) for one in node.inline_owners(block))
    return font._replace(fills=tuple(paint._replace(opacity=paint.opacity * opacity) for paint in font.fills))


def _background_fills(context: CaptureContext, node: Node) -> tuple[Paint, ...]:
    """The background of an element that shows it only through its letters, from the bottom up."""
    images = [value for value in split(node.style["background-image"], at_commas=True) if value != "none"]
    paints = [gradient(value, node.box) for value in reversed(images)]
    fills = solid(node.style.background) + tuple(refitted(paint, node.box, _PAGE) for paint in paints if paint)
    if all(paints):
        return fills
    context.note("Text that shows a picture has a plain colour or gradient instead", node)
    return fills or solid(color("rgb(128, 128, 128)"))  # grey shows on light and dark pages


def _link(context: CaptureContext, address: str) -> str:
    """Only an address that leads somewhere from Figma."""
    try:
        url = urljoin(context.base_url, address) if address[:1] not in "#" else ""
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://", "mailto:", "tel:")) else ""


def _space_width(context: CaptureContext, font: Font) -> float:
    return font.size * context.spaces[font.family, font.weight]


def _runs(context: CaptureContext, pieces: Sequence[InlinePiece], block: Node, line_height: float) -> tuple[Run, ...]:
    """The words as the browser shows them. A box becomes a space of its width, and a gap becomes letter spacing."""
    runs: list[Run] = []
    font = _run_font(context, next(piece.node for piece in pieces if piece.has_words), block, line_height)
    last_shown = max(at for at, piece in enumerate(pieces) if piece.has_words or piece.kind == "box")
    line_bottom = math.inf  # of the latest words
    for piece in pieces[: last_shown + 1]:
        if piece.kind == "text":
            line_bottom = piece.node.fragments[-1].box.bottom if piece.has_words else line_bottom
            font = _run_font(context, piece.node, block, line_height)
            if piece.node.element.tag in ("sub", "sup"):
                context.note("Raised or lowered text sits on the baseline", piece.node)
            run = Run(_drawn_words(piece.node, after_space=not runs or runs[-1].text[-1] in " \n"), font)
        elif piece.kind == "break":
            if runs and runs[-1].text[-1] == " ":
                last = runs.pop()
                runs += [last._replace(text=last.text[:-1])] * (len(last.text) > 1)
            run = Run("\n", font)
        elif piece.kind == "gap" and not _starts_below(piece.node, line_bottom):
            if not runs or runs[-1].text[-1] == "\n":
                continue
            words, spaced = runs.pop()
            runs += [Run(words[:-1], spaced)] * (len(words) > 1)
            run = Run(words[-1], spaced._replace(letter_spacing=round(spaced.letter_spacing + piece.width, 2)))
        else:
            spacing = round(piece.width - _space_width(context, font), 2)
            run = Run("\xa0", font._replace(letter_spacing=spacing, decoration="NONE", link=""))
        if run.text:
            runs.append(run)
    return _trimmed(runs)


def _starts_below(node: Node, line_bottom: float) -> bool:
    """Whether an inline element opens a line, where spacing after the previous letter would stay on the line above."""
    first = next((inner.fragments[0].box for inner in node.walk() if inner.fragments), None)
    return first is not None and first.centre_y > line_bottom


def _drawn_words(node: Node, after_space: bool) -> str:
    """A text node's characters, with white space collapsed as its CSS says."""
    words = node.text.translate(_ARROWS) if node.owner and node.owner.tag == "::marker" else node.text
    if collapsible := _COLLAPSIBLE.get(node.style["white-space-collapse"]):
        words = re.sub(" ?\n ?", "\n", collapsible.sub(" ", words))
        words = words.lstrip(" ") if after_space else words
    return _UNDRAWN.sub("", words.expandtabs())


def _trimmed(runs: list[Run]) -> tuple[Run, ...]:
    """Without line breaks at the start and white space at the end, and with neighbours of one font joined."""
    while runs and not runs[-1].text.rstrip(SPACES):
        runs.pop()
    runs[-1:] = [run._replace(text=run.text.rstrip(SPACES)) for run in runs[-1:]]
    while runs and not runs[0].text.lstrip("\n"):
        runs.pop(0)
    runs[:1] = [run._replace(text=run.text.lstrip("\n")) for run in runs[:1]]
    groups = itertools.groupby(runs, key=lambda run: run.font)
    return tuple(Run("".join(run.text for run in group), font) for font, group in groups)


def alignment(style: ComputedStyle) -> str:
    word = style["text-align"].removeprefix("-webkit-")
    if word in ("start", "end"):
        return "LEFT" if (word == "start") == (style["direction"] == "ltr") else "RIGHT"
    return {"center": "CENTER", "right": "RIGHT", "justify": "JUSTIFIED"}.get(word, "LEFT")


def text_layer(context: CaptureContext, pieces: Sequence[InlinePiece], block: Node, room: Box | None) -> Layer | None:
    """`room` is the block's content box, if this text has its lines to itself."""
    worded = [piece.node for piece in pieces if piece.has_words]
    lines = lines_of(pieces)
    if not lines:
        return None
    main = max(worded, key=lambda node: len(node.text.strip()))
    line_height, count = _line_height(worded, lines, block if room else None)
    runs = _runs(context, pieces, block, line_height)
    characters = "".join(run.text for run in runs)
    weight = length(main.style["-webkit-text-stroke-width"])
    strokes = solid(color(main.style["-webkit-text-stroke-color"])) if weight else ()
    if not any((run.font.fills or strokes) and run.text.strip() for run in runs):
        return None
    is_wrapped = wraps(pieces)
    note_text_losses(context, worded, block, is_wrapped)
    font = max(runs, key=lambda run: len(run.text)).font
    ink = _ink(pieces, lines, _space_width(context, font))
    # The browser puts whole pixels above the letters, and gives a line a multiple of 1/64 px.
    top = lines[0].y - math.floor((line_height - lines[0].height) / 2 + 0.01)
    top = room.y if room and abs(top - room.y) <= 1 else top
    pitch = math.floor(line_height * 64 + 0.01) / 64
    text = Text(characters, font, runs, alignment(block.style), auto_resize="WIDTH_AND_HEIGHT")
    text, left, width = _fitted(text, ink, room, block.style, is_wrapped)
    if text.auto_resize == "HEIGHT" and text.align in ("LEFT", "JUSTIFIED") and pieces[0].kind in ("text", "gap"):
        indent = lines[0].x - left
        text = text._replace(paragraph_indent=round(indent, 2) if indent > 2 and "\n" not in characters else 0)
    if main.owner and main.owner.tag == "::marker" and (len(characters) == 1 or main.style["display"] != "inline"):
        text, left, width = _as_marker(text, main, ink)
    elif count == 1 and text.auto_resize == "WIDTH_AND_HEIGHT" and "\xa0" in characters:
        text, before, after = _without_spacers(context, text)
        left, width = left + (before if block.style["direction"] == "ltr" else after), max(width - before - after, 1)
    # A label that fits exactly must go on hugging, or Figma's wider letters would be cut off.
    is_label = text.auto_resize != "HEIGHT" and count == 1 and all(map(_is_drawn_whole, worded))
    if room and not is_label and (shown := _clamped_lines(block, Box(left, top, width, count * pitch), count)):
        text, count = text._replace(truncates=True, max_lines=shown, auto_resize="HEIGHT"), shown
        left, width = room.x, room.width
    box = Box(left, top, width, count * pitch)
    if any(paint.handles for run in runs for paint in run.font.fills):
        text = with_fonts(text, lambda old: old._replace(fills=tuple(refitted(one, _PAGE, box) for one in old.fills)))
    name = " ".join(characters.split())[:60]
    layer = context.layer("TEXT", name, box, main)
    layer.text, layer.fills, layer.effects = text, text.font.fills, shadows(main.style["text-shadow"])
    if strokes:
        layer.strokes, layer.stroke_weights, layer.stroke_align = (
            strokes,
            Sides(weight, weight, weight, weight),
            "CENTER",
        )
    layer.sizing_x, layer.sizing_y = "HUG" if text.auto_resize == "WIDTH_AND_HEIGHT" else "FILL", "HUG"
    context.lines[layer], context.runs[layer] = count, worded
    return layer


def _is_drawn_whole(node: Node) -> bool:
    return sum(len(fragment.text.split()) for fragment in node.fragments) >= len(node.text.split())


def _clamped_lines(block: Node, box: Box, count: int) -> int:
    """The lines that a line-clamp leaves, if the text reaches it. The snapshot may lack those that it hides."""
    holder = next((one for one in block.owners() if one.style.get("-webkit-line-clamp", "").isdigit()), None)
    if not holder or holder.style["display"] not in _CLAMPING:
        return 0
    shown = min(count, round((holder.content_box.bottom - box.y) * count / (box.height or 1)))
    limit = int(holder.style["-webkit-line-clamp"])
    # The lines of several paragraphs count together, so the one that reaches the end has what is left.
    is_last = holder.content_box.bottom - box.bottom < box.height / count / 2
    is_later = box.y - holder.content_box.y > box.height / count / 2
    return max(min(shown, limit), 0) if count >= limit or (is_last and is_later) else 0


def with_fonts(text: Text, change: Callable[[Font], Font]) -> Text:
    return text._replace(font=change(text.font), runs=tuple(Run(words, change(font)) for words, font in text.runs))


def _line_height(worded: list[Node], lines: list[Box], block: Node | None) -> tuple[float, int]:
    """The distance between lines as measured, and their number with the blank ones."""
    largest = max(worded, key=lambda node: node.style.font_size)
    given = length(largest.style["line-height"]) if largest.element.tag not in _SVG_TEXT else 0
    if len(lines) == 1:
        if not given and block and 0 < block.content_box.height - lines[0].height <= 2:  # the font's own line gap
            return block.content_box.height, 1
        return given or lines[0].height, 1
    centres = [line.centre_y for line in lines]
    steps = [below - above for above, below in zip(centres, centres[1:])]
    usual = max(given or lines[0].height, length(block.style["line-height"]) if block else 0, 1)
    count = 1 + sum(max(1, round(step / usual - 0.2)) for step in steps)
    measured = (centres[-1] - centres[0]) / (count - 1)
    return given if abs(measured - given) * (count - 1) <= 1 else measured, count


def _ink(pieces: Sequence[InlinePiece], lines: list[Box], space: float) -> Box:
    """The box around the lines, with the inline boxes in them, and without a space at either end."""
    ink = union(lines + [piece.node.box for piece in pieces if piece.kind == "box"])
    fragments = [fragment for piece in pieces if piece.has_words for fragment in piece.node.fragments]
    fragments = [fragment for fragment in fragments if fragment.text.strip(SPACES)]
    style = pieces[0].node.style
    if len(lines) > 1:
        return ink
    start, end = (space * (edge in SPACES) for edge in (fragments[0].text[:1], fragments[-1].text[-1:]))
    start *= style["white-space-collapse"] == "collapse"
    return Box(
        ink.x + (start if style["direction"] == "ltr" else end), ink.y, max(ink.width - start - end, 1), ink.height
    )


def _fitted(
    text: Text, ink: Box, room: Box | None, style: ComputedStyle, is_wrapped: bool
) -> tuple[Text, float, float]:
    """The text with its way of resizing, and its left edge and width."""
    flowing = text._replace(auto_resize="HEIGHT")
    if room:
        if style["text-overflow"] == "ellipsis" and style.clips and ink.width > room.width + 0.5:
            return flowing._replace(truncates=True, max_lines=1), room.x, room.width
        before, after = ink.x - room.x, room.right - ink.right
        offset = {"CENTER": before - after, "RIGHT": after}.get(text.align, before)
        # Figma may measure a line wider than the browser does, so a tight line must not be able to wrap.
        is_loose = style["text-wrap-mode"] == "wrap" and room.width > ink.width * 1.03 + 1
        is_greedy = is_wrapped and style["text-wrap-style"] == "auto"
        if abs(offset) < 1.5 and (is_greedy or (is_loose and not is_wrapped)):
            return flowing, room.x, room.width
    if is_wrapped:
        return flowing, ink.x - {"CENTER": 0.5, "RIGHT": 1}.get(text.align, 0), ink.width + 1
    return text, ink.x, ink.width


def _without_spacers(context: CaptureContext, text: Text) -> tuple[Text, float, float]:
    """Pages space a label from its icon with no-break spaces. Gives the text, and the room cut from each end."""
    letters = [Run(letter, run.font) for run in text.runs for letter in run.text]
    start, end = len(letters) - len(text.characters.lstrip(" \xa0")), len(text.characters.rstrip(" \xa0"))
    cut = letters[:start], letters[end:]
    before, after = (sum(_space_width(context, font) + font.letter_spacing for _, font in spaces) for spaces in cut)
    return text._replace(characters=text.characters[start:end], runs=_trimmed(letters[start:end])), before, after


def _as_marker(text: Text, node: Node, ink: Box) -> tuple[Text, float, float]:
    """A list marker has a fixed width: the browser draws bullets itself, and numbers in digits of one width."""
    text = text._replace(auto_resize="HEIGHT")
    if len(text.characters) == 1:
        return text._replace(align="CENTER"), node.fragments[0].box.x, node.fragments[0].box.width
    spare, is_ltr = node.style.font_size / 4, node.style["direction"] == "ltr"
    return text._replace(align="RIGHT" if is_ltr else "LEFT"), ink.x - spare * is_ltr, ink.width + spare
