"""The properties of text. Those with `show_font` may also stand on a range."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from figloop.css.numbers import LARGEST, is_number, number, show_number, whole
from figloop.css.syntax import BadValue, choose, word_for
from figloop.design.model import Font, Layer, Text
from figloop.design.typography import WEIGHT_NAMES, style_name
from figloop.markup import values as v
from figloop.markup.paints import parse_paints, show_paints
from figloop.markup.properties.row import Row, amount, choice, informs, plain, style
from figloop.markup.tags import TEXTS, TINTED
from figloop.markup.values import Names, Values

_TEXT = frozenset({"TEXT"})
_WEIGHTS = {name.replace(" ", "").lower(): weight for weight, name in WEIGHT_NAMES.items()} | {"normal": 400}
_CASES = {"none": "ORIGINAL", **v.words_for("UPPER LOWER TITLE SMALL_CAPS SMALL_CAPS_FORCED")}
_CASE_ALIASES = {"original": "ORIGINAL", "uppercase": "UPPER", "lowercase": "LOWER", "capitalize": "TITLE"}
LIST_TYPES = {"none": "NONE", "bullet": "UNORDERED", "number": "ORDERED"}


def _of_text(get: Callable[[Text], Any]) -> Callable[[Layer], Any]:
    return lambda layer: get(layer.text) if layer.text else None


def _weight(word: str) -> float:
    if is_number(word):
        return number(word, 1, 1000)
    return int(choose(word.replace(" ", "").replace("-", ""), _WEIGHTS))


def _family(word: str) -> str:
    if not word:
        raise BadValue("it needs a family's name")
    return word


def _parse_font(text: str) -> Values:
    if text.startswith("$"):
        return {"fontFamily": v.bindable(text, _family)}
    if text.startswith("{"):  # the Plugin API's FontName
        name = v.json_objects(text, "family")[0]
        text = f"{name['family']}:{name.get('style', '')}"
    family, _, style = (part.strip() for part in text.partition(":"))
    return {"fontFamily": _family(family), **({"fontStyle": style} if style else {})}


def _parse_font_style(text: str) -> Values:
    if text in ("italic", "normal"):  # CSS's meaning
        return {"italic": text == "italic"}
    return {"fontStyle": v.bindable(text, _family)}


def _show_font_style(font: Font, names: Names) -> str | None:
    """Only where the weight does not tell it."""
    text = names.bound(font.variables.get("fontStyle"), font.style)
    return None if text.replace(" ", "") == style_name(font.weight, font.italic).replace(" ", "") else text


def _measure(text: str) -> str:
    """The Plugin API's {value, unit} as our text."""
    if not text.startswith("{"):
        return text
    given = v.json_objects(text, "unit")[0]
    return "auto" if given["unit"] == "AUTO" else f"{given.get('value')}{'%' if given['unit'] == 'PERCENT' else 'px'}"


def _is_in_ems(text: str) -> bool:
    return text.endswith("em") and not text.endswith("rem")


def _ems(text: str, least: float) -> Values:
    return {"value": round(number(text, least, unit="em") * 100, 4), "unit": "PERCENT"}


def _line_height(text: str) -> Values:
    text = _measure(text)
    if text.lower() in ("auto", "normal"):
        return {"unit": "AUTO"}
    if _is_in_ems(text):
        return _ems(text, 0)
    if text.endswith("%"):
        return {"value": number(text, 0, unit="%"), "unit": "PERCENT"}
    value = number(text, 0)
    if 0 < value < 4 and not text.endswith(("px", "rem")):
        return {"value": round(value * 100, 4), "unit": "PERCENT"}
    return {"value": value, "unit": "PIXELS"}


def _show_line_height(font: Font, names: Names) -> str:
    unit = "%" if font.line_height_unit == "PERCENT" else "px" if font.line_height < 4 else ""
    text = "auto" if font.line_height_unit == "AUTO" else show_number(font.line_height) + unit
    return names.bound(font.variables.get("lineHeight"), text)


def _letter_spacing(text: str) -> Values:
    text = _measure(text)
    if _is_in_ems(text):
        return _ems(text, -LARGEST)
    if text.endswith("%"):
        return {"value": number(text, unit="%"), "unit": "PERCENT"}
    return {"value": number(text), "unit": "PIXELS"}


def _show_letter_spacing(font: Font, names: Names) -> str:
    text = show_number(font.letter_spacing)
    if font.letter_spacing_unit == "PERCENT" and font.size:
        text = show_number(100 * font.letter_spacing / font.size) + "%"
    return names.bound(font.variables.get("letterSpacing"), text)


def _link(text: str) -> Values | None:
    if text in ("", "none"):
        return None
    return {"type": "NODE", "value": text[1:]} if text.startswith("#") else {"type": "URL", "value": text}


def _parse_max_lines(text: str) -> Values:
    if text in ("", "none", "0"):
        return {"maxLines": None}
    return {"textTruncation": "ENDING", "maxLines": whole(text, 1, LARGEST)}


def _show_features(font: Font, _: Names) -> str:
    words = [name if is_on else "-" + name for name, is_on in font.features]
    return " ".join(words + ([] if font.position == "NORMAL" else [font.position.lower()])) or "none"


def _font_row(name: str, help: str, field: str, parse: Callable[[str], Any], **rest: Any) -> Row:
    return plain(name, help, TEXTS, field, lambda text: v.bindable(text, parse), **rest)


def _number_of(field: str, get: Callable[[Font], float]) -> Callable[[Font, Names], str]:
    return lambda font, names: names.bound(font.variables.get(field), show_number(get(font)))


# A text style sets these.
FONT = (
    Row(
        "font",
        'A family, or "Family:Style". Fonts are loaded for you.',
        TEXTS,
        ("fontFamily",),
        _parse_font,
        show_font=lambda font, names: names.bound(font.variables.get("fontFamily"), font.family),
        default="Inter",
        aliases=("fontName",),
    ),
    _font_row(
        "size",
        "Of the font, in px.",
        "fontSize",
        lambda word: number(word, 1),
        show_font=_number_of("fontSize", lambda font: font.size),
        default="12",
    ),
    _font_row(
        "weight",
        "100 to 900, or a name such as bold.",
        "fontWeight",
        _weight,
        show_font=_number_of("fontWeight", lambda font: font.weight),
        default="400",
    ),
    plain(
        "italic",
        "Slanted.",
        TEXTS,
        "italic",
        v.flag,
        show_font=lambda font, _: "true" if font.italic else "false",
        default="false",
    ),
    Row(
        "font-style",
        'The style\'s own name, such as "Condensed Bold". It outranks weight and italic.',
        TEXTS,
        ("fontStyle",),
        _parse_font_style,
        show_font=_show_font_style,
    ),
    _font_row(
        "line-height",
        "px, a percentage, a multiple such as 1.5 or 1.5em, or auto.",
        "lineHeight",
        _line_height,
        show_font=_show_line_height,
        default="auto",
    ),
    _font_row(
        "letter-spacing",
        "px, a percentage or em.",
        "letterSpacing",
        _letter_spacing,
        show_font=_show_letter_spacing,
        default="0",
    ),
    choice(
        "case",
        "",
        TEXTS,
        "textCase",
        _CASES | _CASE_ALIASES,
        show_font=lambda font, _: "none" if font.case == "ORIGINAL" else word_for(font.case),
        default="none",
        aliases=("text-transform",),
    ),
    choice(
        "decoration",
        "",
        TEXTS,
        "textDecoration",
        v.words_for("NONE UNDERLINE STRIKETHROUGH") | {"line-through": "STRIKETHROUGH"},
        show_font=lambda font, _: word_for(font.decoration),
        default="none",
    ),
    informs(
        "features", "OpenType features, which a plugin cannot set.", TEXTS, show_font=_show_features, default="none"
    ),
)

TEXT = (
    plain(
        "text",
        "The characters, keeping the styles of ranges. ${name} binds a variable.",
        TEXTS | {"CODE_BLOCK"},
        "characters",
        v.bindable_text,
        aliases=("content", "code"),
        is_text=True,
    ),
    style(
        "style",
        "A text style's name, or none.",
        TEXTS,
        "text",
        show=None,
        show_font=lambda font, names: names.style(font.text_style) or "none",
    ),
    *FONT,
    plain(
        "color",
        "Paints, as for fill: of text, or of every vector in an icon, an SVG or an icon's instance.",
        TEXTS | TINTED,
        "textFills",
        parse_paints,
        show_font=lambda font, names: show_paints(font.fills, names),
        default="#000000",
        aliases=("text-color",),
    ),
    plain(
        "link",
        "A URL, #id of a layer, or none.",
        TEXTS,
        "hyperlink",
        _link,
        show_font=lambda font, _: font.link or "none",
        default="none",
        aliases=("href",),
        is_text=True,
    ),
    plain("list", "none | bullet | number.", TEXTS, "listOptions", lambda text: {"type": choose(text, LIST_TYPES)}),
    plain("list-level", "1 to 5.", TEXTS, "indentation", lambda text: whole(text, 0, 5)),
    choice(
        "text-align",
        "",
        _TEXT,
        "textAlignHorizontal",
        {**v.words_for("LEFT CENTER RIGHT"), "justify": "JUSTIFIED", "start": "LEFT", "end": "RIGHT"},
        _of_text(lambda text: text.align),
        default="left",
    ),
    choice(
        "vertical-align",
        "Within a fixed height.",
        _TEXT,
        "textAlignVertical",
        v.words_for("TOP CENTER BOTTOM") | {"middle": "CENTER"},
        lambda layer: (
            layer.text.vertical_align if layer.text and (layer.sizing_y != "HUG" or layer.min_height) else None
        ),
        default="top",
    ),
    choice(
        "auto-resize",
        "Another way to say hug.",
        _TEXT,
        "textAutoResize",
        v.words_for("NONE HEIGHT WIDTH_AND_HEIGHT"),
    ),
    plain(
        "truncate",
        "Ends in … where it does not fit.",
        _TEXT,
        "textTruncation",
        lambda text: text if text in ("ENDING", "DISABLED") else "ENDING" if v.flag(text) else "DISABLED",
        lambda layer, _: "true" if layer.text and layer.text.truncates else "false",
        default="false",
    ),
    Row(
        "max-lines",
        "Truncates after so many lines, or none.",
        _TEXT,
        ("maxLines",),
        _parse_max_lines,
        lambda layer, _: str(layer.text.max_lines or "none") if layer.text and layer.text.truncates else None,
        "none",
    ),
    amount(
        "paragraph-spacing",
        "px.",
        TEXTS,
        "paragraphSpacing",
        _of_text(lambda text: text.paragraph_spacing),
        binds=True,
        default="0",
    ),
    amount(
        "indent",
        "Of a paragraph's first line, in px.",
        TEXTS,
        "paragraphIndent",
        _of_text(lambda text: text.paragraph_indent),
        binds=True,
        default="0",
    ),
    amount("list-spacing", "px.", TEXTS, "listSpacing", _of_text(lambda text: text.list_spacing), default="0"),
    choice(
        "trim",
        "Of the room above and below the letters.",
        _TEXT,
        "leadingTrim",
        v.words_for("NONE CAP_HEIGHT"),
        _of_text(lambda text: text.leading_trim),
        default="none",
    ),
    informs(
        "missing-font",
        "Its font is not installed, so its text cannot be edited.",
        _TEXT,
        show=lambda layer, _: "true" if layer.text and layer.text.missing_font else None,
    ),
)
