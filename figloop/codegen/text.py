"""A text layer's font, runs, paragraphs and lists."""

from __future__ import annotations

import functools
import math
import re
from collections import Counter

from figloop.codegen.fills import background, solid, styled
from figloop.codegen.links import link_target
from figloop.codegen.pictures import PictureFiles
from figloop.codegen.semantics import Ancestry
from figloop.codegen.stripped_text import has_unexplained_height, lacks_its_bullet
from figloop.codegen.surface import compositing, effects, stroke_color, strokes_of
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Child, HtmlElement, Style
from figloop.codegen.values import words
from figloop.css.numbers import px, show_number
from figloop.design.model import Font, Layer, Run, Text
from figloop.design.text_metrics import LINE_BREAK, LIST_INDENT, likely_width, line_height
from figloop.design.typography import style_weight

_ALIGN = {"CENTER": "center", "RIGHT": "right", "JUSTIFIED": "justify"}
_VERTICAL_ALIGN = {"CENTER": "center", "BOTTOM": "end"}
_CASES = {
    "UPPER": {"text-transform": "uppercase"},
    "LOWER": {"text-transform": "lowercase"},
    "TITLE": {"text-transform": "capitalize"},
    "SMALL_CAPS": {"font-variant-caps": "small-caps"},
    "SMALL_CAPS_FORCED": {"font-variant-caps": "all-small-caps"},
}
_DECORATIONS = {"UNDERLINE": "underline", "STRIKETHROUGH": "line-through"}
_RESETS = {"letter-spacing": "0", "font-style": "normal", "text-transform": "none", "font-variant-caps": "normal"}
_MARKERS = {"ul": ("disc",), "ol": ("decimal", "lower-alpha", "lower-roman")}
_ODD_SPACES = re.compile(r"(?m)^ +\S|  +\S|\t")
# Fonts that cannot be served, each with those that stand in for it on other systems.
_SYSTEM_FONTS = (
    (("sf pro", "sf ui", "sfpro"), "-apple-system, Inter, Arial"),
    (("helvetica",), "'Helvetica Neue', Arial"),
)
_WIDEST_LABEL = 240  # px; a wider text may have to wrap in a narrow window
_LONGEST_LABEL = 4  # words

# Figma rounds the width of text up to a whole pixel, which adds up along a row of labels.
_HUG_TEXT = {
    "white-space": "nowrap",
    "inline-size": "max-content",
    "width": "calc-size(max-content, round(up, size, 1px))",
}
_MARKER = {"content": '"\\2022"', "float": "left", "width": "1.5em", "margin-left": "-1.5em", "text-align": "center"}
_BULLET = {"padding-left": "1.5em", **{f"::before {name}": value for name, value in _MARKER.items()}}


class Typesetter:
    def __init__(self, theme: Theme, pictures: PictureFiles, texts: list[Text]) -> None:
        self._theme = theme
        self._pictures = pictures
        fonts = [run.font for text in texts for run in text.runs]
        self._family = next((family for family, _ in Counter(font.family for font in fonts).most_common(1)), "")
        faces: dict[str, set[tuple[float, bool]]] = {}
        for font in fonts:
            faces.setdefault(font.family, set()).add((_weight(font), font.italic))
        self.fonts = [
            f"{family} {', '.join(show_number(weight) + ' italic' * italic for weight, italic in sorted(used))}"
            for family, used in faces.items()
        ]

    def inherited_style(self) -> Style:
        # Figma uses no hinting, which would change the widths of letters, and it breaks a word that is too long.
        rules = {"text-rendering": "geometricPrecision", "overflow-wrap": "break-word"}
        return {"font-family": _family(self._family), **rules} if self._family else {}

    def set(self, element: HtmlElement, layer: Layer, text: Text, ancestry: Ancestry) -> None:
        """Gives a placed element its text."""
        in_link = element.tag == "a" or "a" in ancestry.within or "button" in ancestry.within
        base = _main_font(layer, text)
        style = element.style
        style.update(self._font_or_class(base))
        is_one_run = len(text.runs) <= 1
        style.update(self._color(layer, base, is_one_run))
        style.update(self._alignment(layer, text))
        style.update(self._wrapping(layer, text, "width" in style))
        _let_grow(style, layer, text)
        style.update(self._outline(layer), **effects(layer, self._theme, "text"), **compositing(layer, self._theme))

        paragraphs = [self._spans(layer, runs, base, is_one_run, in_link) for runs in _paragraphs(text)]
        kinds = text.line_types
        if lacks_its_bullet(layer, text):
            self._theme.notes.add("This source has no list settings; bullets were inferred from widths.", layer)
            kinds = ("UNORDERED",) * len(paragraphs)
        if kinds == ("UNORDERED",) and "li" in ancestry.within:  # an item already, so it needs no list of its own
            style["@bullet"] = self._theme.shared_class("bulleted", _BULLET)
            kinds = ()
        if kinds or (text.paragraph_spacing and len(paragraphs) > 1):
            _set_blocks(element, paragraphs, kinds, text)
        else:
            _set_lines(element, paragraphs)

    def _alignment(self, layer: Layer, text: Text) -> Style:
        style = {}
        is_snug = layer.sizing_x == "HUG" and not (layer.min_width or layer.max_width) and layer.width < _WIDEST_LABEL
        if text.align in _ALIGN and not (is_snug and layer.in_flow and len(text.characters.splitlines()) == 1):
            style["text-align"] = _ALIGN[text.align]
        if layer.sizing_y != "HUG" and text.vertical_align in _VERTICAL_ALIGN:
            style["align-content"] = _VERTICAL_ALIGN[text.vertical_align]
        if has_unexplained_height(layer, text):
            self._theme.notes.add(
                "Text that is taller than its settings explain keeps that height as a minimum.", layer
            )
            style["min-height"] = px(layer.height)
        if text.leading_trim == "CAP_HEIGHT":
            style["text-box"] = "trim-both cap alphabetic"
        if text.paragraph_indent:
            style["text-indent"] = px(text.paragraph_indent)
        return style

    def _font_or_class(self, font: Font) -> Style:
        style = self._font(font)
        if font.letter_spacing < 0:  # CSS also spaces the last letter of a line, and Figma does not
            style["padding-right"] = px(-font.letter_spacing)
        named = self._theme.design.styles.get(font.text_style or "")
        if named and not font.overrides_style:
            name = [word for word in words(named.name) if word not in ("text", "type")]
            return {"@text": self._theme.shared_class(" ".join(["type", *name]), style)}
        inherited = {"font-family": _family(self._family), "font-weight": "400"}
        return {name: value for name, value in style.items() if inherited.get(name) != value}

    def _font(self, font: Font) -> Style:
        refer, bound = self._theme.refer, font.variables.get
        name, _, fallback = _family(font.family).partition(", ")
        style = {
            "font-family": f"{refer(bound('fontFamily'), name)}, {fallback}",
            "font-size": refer(bound("fontSize"), px(font.size)),
            "font-weight": refer(bound("fontWeight"), show_number(_weight(font))),
        }
        height = line_height(font)
        if not font.line_height_px:
            style["line-height"] = "normal"
        elif font.line_height_unit == "PERCENT" and abs(height - font.line_height_px) < 0.01:
            style["line-height"] = show_number(font.line_height / 100, 4)
        else:
            style["line-height"] = refer(bound("lineHeight") if height == font.line_height else None, px(height))
        if font.italic:
            style["font-style"] = "italic"
        if font.letter_spacing:
            style["letter-spacing"] = refer(bound("letterSpacing"), px(font.letter_spacing))
        features = [f"'{tag.lower()}' {int(on)}" for tag, on in font.features if re.fullmatch(r"[A-Za-z\d]{4}", tag)]
        if features:
            style["font-feature-settings"] = ", ".join(features)
        return {**style, **_CASES.get(font.case, {})}

    def _color(self, layer: Layer, font: Font, with_decoration: bool) -> Style:
        """A child cannot take a decoration away, so in mixed text it goes on the runs."""
        paints = styled(font.fills, font.fill_style)
        if len(paints) == 1 and paints[0].type == "SOLID":
            style = {"color": solid(paints[0], self._theme)}
        else:
            style = {"color": "transparent", **background(layer, paints, self._theme, self._pictures)}
            style.update({"background-clip": "text"} if paints else {})
        if with_decoration and font.decoration in _DECORATIONS:
            style["text-decoration"] = _DECORATIONS[font.decoration]
        return style

    def _outline(self, layer: Layer) -> Style:
        paints, weight = strokes_of(layer), layer.stroke_weights.top
        if not paints or not weight:
            return {}
        color = stroke_color(layer, paints, self._theme)
        if layer.stroke_align == "OUTSIDE":
            return {"-webkit-text-stroke": f"{px(weight * 2)} {color}", "paint-order": "stroke"}
        if layer.stroke_align == "INSIDE":
            self._theme.notes.add("An inside stroke on text is drawn centred.", layer)
        return {"-webkit-text-stroke": f"{px(weight)} {color}"}

    def _wrapping(self, layer: Layer, text: Text, has_width: bool) -> Style:
        style = {}
        never_wraps = text.auto_resize == "WIDTH_AND_HEIGHT" and layer.sizing_x != "FILL" and not layer.max_width
        if never_wraps and not has_width:
            style["@hug"] = self._theme.shared_class("hug-text", _HUG_TEXT)
            if text.font.letter_spacing >= 0.5 and layer.in_flow:
                style["margin-right"] = px(-text.font.letter_spacing)
        elif never_wraps:
            style["white-space"] = "nowrap"
        elif layer.sizing_x == "HUG" and not has_width:
            style["width"] = "max-content"
        elif _barely_fits(layer, text):
            style["white-space"] = "nowrap"
            never_wraps = True
        if _ODD_SPACES.search(text.characters):
            style["white-space"] = "pre" if never_wraps else "pre-wrap"
        if text.truncates and not never_wraps:
            room = layer.max_height if layer.sizing_y == "HUG" else layer.height
            lines = text.max_lines or (room and max(1, int(room // max(line_height(text.font), 1))))
            if lines == 1:
                style.update({"overflow": "hidden", "text-overflow": "ellipsis", "white-space": "nowrap"})
                style.update({"max-width": "100%"} if layer.sizing_x == "FILL" and not layer.max_width else {})
            elif lines:
                style.update({"display": "-webkit-box", "-webkit-box-orient": "vertical"})
                style.update({"-webkit-line-clamp": str(lines), "overflow": "hidden"})
        return style

    def _spans(self, layer: Layer, runs: list[Run], base: Font, is_one_run: bool, in_link: bool) -> list[Child]:
        spans: list[Child] = []
        has_own_lines = len({run.font.size for run in runs}) == 1
        for characters, font in runs:
            content: list[Child] = []
            for index, line in enumerate(characters.split("\u2028")):
                content += [*([HtmlElement("br")] if index else []), *([line] if line else [])]
            href = link_target(font.link, layer, self._theme.notes) if font.link and not in_link else ""
            style = {} if is_one_run else self._run_style(layer, font, base, has_own_lines)
            if not style and not href:
                spans += content
                continue
            tag = "strong" if font.weight >= 600 > base.weight else "em" if font.italic > base.italic else "span"
            span = HtmlElement("a" if href else tag, "link" if href else tag, style, content, owner=layer.name)
            span.is_inline = True
            span.attributes.update({"href": href} if href else {})
            spans.append(span)
        return spans

    def _run_style(self, layer: Layer, font: Font, base: Font, has_own_lines: bool) -> Style:
        outer = {**self._font(base), **self._color(layer, base, False)}
        inner = {**self._font(font), **self._color(layer, font, True)}
        style = {name: value for name, value in inner.items() if outer.get(name) != value}
        style.update({name: reset for name, reset in _RESETS.items() if name in outer and name not in inner})
        if font.size != base.size and line_height(font) <= line_height(base):
            # CSS sets boxes of one height at different levels, which makes the line taller. In a paragraph of one
            # size, that size sets the baseline; among other sizes, the run keeps to theirs.
            own_line = {"line-height": inner["line-height"], "vertical-align": "top"}
            style.update(own_line if has_own_lines else {"line-height": "0"})
        if font.position in ("SUPER", "SUB"):
            style["font-variant-position"] = font.position.lower()
        return style


@functools.lru_cache(maxsize=256)
def _family(name: str) -> str:
    """A font family with a generic fallback. Odd characters are dropped, so that the name stays one CSS string."""
    lower = name.lower()
    is_serif = "sans" not in lower and re.search("serif|slab|times|georgia|garamond|playfair|merriweather", lower)
    generic = "monospace" if re.search(r"mono\b|code|courier", lower) else "serif" if is_serif else "sans-serif"
    generic = next((f"{alike}, {generic}" for start, alike in _SYSTEM_FONTS if lower.startswith(start)), generic)
    return "'" + re.sub(r"[^\w .+-]", "", name) + f"', {generic}"


def _let_grow(style: Style, layer: Layer, text: Text) -> None:
    """A fixed size becomes a minimum, so that longer words push what follows instead of running over it."""
    if text.truncates or not layer.in_flow:
        return
    if "width" in style and style.get("white-space") in ("nowrap", "pre") and "min-width" not in style:
        style["min-width"] = style.pop("width")
    pitch = line_height(text.font)
    lines = math.ceil(layer.render_box.height / max(pitch, 1) - 0.2) if layer.render_box else math.inf
    if "height" in style and "min-height" not in style and max(lines, 1) * pitch <= layer.height + 0.5:
        style["min-height"] = style.pop("height")
    if "min-height" in style and abs((layer.min_height or layer.height) - pitch) < 0.25:
        del style["min-height"]  # one line is as high


def _weight(font: Font) -> float:
    """Some font files give a weight that their style's name contradicts, such as 400 for Medium."""
    named = style_weight(font.style)
    return named if named != 400 and (font.weight == 400 or abs(named - font.weight) > 100) else font.weight


def _barely_fits(layer: Layer, text: Text) -> bool:
    """Whether no line wraps, in a box so tight that a browser's slightly wider letters would break one."""
    ink, pitch = layer.render_box, line_height(text.font)
    lines = text.characters.splitlines()
    if text.truncates or text.line_types or not text.characters.strip():
        return False
    if ink and (layer.sizing_y != "HUG" or layer.min_height):
        wraps = ink.height > (len(text.characters.strip().splitlines()) - 1) * pitch + 1.4 * text.font.size
    else:
        wraps = layer.height >= (len(LINE_BREAK.findall(text.characters)) + 1.5) * pitch
    # A label is kept whole even in a fallback font, while a sentence must be free to wrap when it grows.
    margin = 1.25 if max(len(line.split()) for line in lines) <= _LONGEST_LABEL else 1.04
    widest = max(ink.width * margin, likely_width(text)) if ink else likely_width(text) * margin
    is_credible = bool(ink) or layer.sizing_y == "HUG" or likely_width(text) < 1.3 * layer.width
    return not wraps and is_credible and widest + 3 > layer.width


def _main_font(layer: Layer, text: Text) -> Font:
    """The font of the longest run among the lowest, since CSS makes no line lower than its element's font.

    In a single line the largest of them comes first, since it sets the baseline.
    """

    def rank(run: Run) -> tuple[float, ...]:
        pitch = line_height(run.font)
        return pitch, -run.font.size * (layer.height < 1.5 * pitch), -len(run.text)

    return min(text.runs, key=rank).font if text.runs else text.font


def _paragraphs(text: Text) -> list[list[Run]]:
    paragraphs: list[list[Run]] = [[]]
    for run in text.runs:
        for index, part in enumerate(re.split("\r\n|[\n\r\u2029]", run.text)):
            if index:
                paragraphs.append([])
            if part:
                paragraphs[-1].append(Run(part, run.font))
    for runs in paragraphs:  # in Figma, spaces at the end of a line take no room
        while runs and not runs[-1].text.strip(" "):
            runs.pop()
        runs[-1:] = [Run(last.text.rstrip(" "), last.font) for last in runs[-1:]]
    return paragraphs


def _set_lines(element: HtmlElement, paragraphs: list[list[Child]]) -> None:
    element.is_inline = True
    for index, spans in enumerate(paragraphs):
        element.children += [HtmlElement("br"), *spans] if index else spans
    if len(paragraphs) > 1 and not paragraphs[-1]:  # Figma gives an empty last line its height
        element.children.append(HtmlElement("br"))


def _set_blocks(element: HtmlElement, paragraphs: list[list[Child]], kinds: tuple[str, ...], text: Text) -> None:
    element.children = _blocks(paragraphs, kinds, text, element.tag not in ("p", "div", "li"))
    _keep_spaces_in_paragraphs(element)
    only = element.elements()[0]
    if element.tag == "p" and len(element.children) == 1 and only.tag in _MARKERS:
        element.tag, element.children = only.tag, only.children
        element.style.update(only.style)
    elif element.tag == "p":
        element.tag = "div"


def _keep_spaces_in_paragraphs(text: HtmlElement) -> None:
    """On the element around the paragraphs, `pre` would also show the indentation of the code."""
    if text.style.get("white-space", "").startswith("pre"):
        kept = text.style.pop("white-space")
        for block in text.walk():
            if block.is_inline and block.name in ("paragraph", "item"):
                block.style["white-space"] = kept


def _blocks(paragraphs: list[list[Child]], kinds: tuple[str, ...], text: Text, as_spans: bool) -> list[Child]:
    def block(tag: str, name: str, style: Style, children: list[Child]) -> HtmlElement:
        if as_spans:
            style = {"display": "list-item" if tag == "li" else "block", **style}
        return HtmlElement("span" if as_spans else tag, name, style, children, is_inline=tag in ("p", "li"))

    blocks: list[Child] = []
    lists: list[tuple[str, HtmlElement]] = []  # the open ones, outermost first
    for index, spans in enumerate(paragraphs):
        tag = {"ORDERED": "ol", "UNORDERED": "ul"}.get(kinds[index] if index < len(kinds) else "")
        spacing = text.list_spacing if tag and lists else text.paragraph_spacing
        style = {"margin-top": px(spacing)} if spacing and index else {}
        content = spans or [HtmlElement("br")]
        if not tag:
            lists.clear()
            blocks.append(block("p", "paragraph", style, content))
            continue
        level = min(max(text.line_indents[index] if index < len(text.line_indents) else 1, 1), len(lists) + 1, 5)
        del lists[level:]
        if len(lists) == level and lists[-1][0] != tag:
            lists.pop()
        if len(lists) < level:
            marker = _MARKERS[tag][len(lists) % len(_MARKERS[tag])]
            opened = block(tag, "list", {"padding-left": f"{LIST_INDENT}em", "list-style-type": marker}, [])
            (lists[-1][1].elements()[-1].children if lists else blocks).append(opened)
            lists.append((tag, opened))
        lists[-1][1].children.append(block("li", "item", style, content))
    return blocks
