"""Reads a layer's text and its runs."""

from __future__ import annotations

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from figloop.design.appearance import Json, bound_variables, read_paints
from figloop.design.model import Font, Paint, Run, Text

WEIGHT_NAMES = {
    100: "Thin",
    200: "Extra Light",
    300: "Light",
    400: "Regular",
    500: "Medium",
    600: "Semi Bold",
    700: "Bold",
    800: "Extra Bold",
    900: "Black",
}
FONT_FIELDS = ("fontFamily", "fontStyle", "fontWeight", "fontSize", "lineHeight", "letterSpacing")
WEIGHTS = {name.replace(" ", "").lower(): weight for weight, name in WEIGHT_NAMES.items()} | {
    "hairline": 100,
    "ultralight": 200,
    "normal": 400,
    "book": 400,
    "demibold": 600,
    "ultrabold": 800,
    "heavy": 900,
    "extrablack": 950,
    "ultrablack": 950,
}


@functools.lru_cache(maxsize=256)
def weight_named(style: str) -> int | None:
    """The weight of a font style such as "Semi Bold Italic"."""
    bare = re.sub(r"[\s_-]", "", style.lower())
    words = [word for word in WEIGHTS if word in bare]
    return WEIGHTS[max(words, key=len)] if words else None


def style_weight(style: str) -> int:
    """A style that names no weight, such as "Italic", is regular."""
    return weight_named(style) or 400


def utf16_length(text: str) -> int:
    """Figma counts characters in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def is_italic(style: str) -> bool:
    return bool(re.search("italic|oblique", style, re.IGNORECASE))


def style_name(weight: float, italic: bool) -> str:
    """The usual name of a font's style."""
    name = WEIGHT_NAMES[max(100, min(900, round(weight / 100) * 100))]
    return re.sub("^Regular ", "", name + " Italic") if italic else name


def read_text(node: Json, fills: tuple[Paint, ...], styles: Mapping[str, str]) -> Text:
    characters = str(node["characters"])
    style = node.get("style") or {}
    if "segments" in node:
        runs = _merged(Run(str(segment["characters"]), segment_font(segment)) for segment in node["segments"])
        font = _commonest(runs) if runs else Font(fills=fills)
        node = {**_paragraphs(node["segments"]), **node}
        runs = runs if characters else ()
    else:
        font = _font(style, _inherited_font(node, fills, styles))
        runs = _runs(characters, font, node)
        if runs and all(run.font != font for run in runs):
            font = _commonest(runs)

    def setting(name: str, default: Any) -> Any:
        """The plugin puts beside `style` what the export may lack."""
        return node.get(name) or style.get(name) or default

    resize = str(setting("textAutoResize", "NONE"))
    line_types = tuple(map(str, node.get("lineTypes") or ()))
    has_lists = any(kind != "NONE" for kind in line_types)
    return Text(
        characters,
        font,
        runs,
        align=str(setting("textAlignHorizontal", "LEFT")),
        vertical_align=str(setting("textAlignVertical", "TOP")),
        auto_resize=resize.replace("TRUNCATE", "NONE"),
        truncates=resize == "TRUNCATE" or setting("textTruncation", "") == "ENDING",
        max_lines=int(setting("maxLines", 0)) or None,
        paragraph_spacing=float(setting("paragraphSpacing", 0)),
        paragraph_indent=float(setting("paragraphIndent", 0)),
        list_spacing=float(setting("listSpacing", 0)),
        line_types=line_types if has_lists else (),
        line_indents=tuple(map(int, node.get("lineIndentations") or ())) if has_lists else (),
        leading_trim=str(setting("leadingTrim", "NONE")),
        missing_font=bool(node.get("hasMissingFont")),
    )


def _inherited_font(node: Json, fills: tuple[Paint, ...], styles: Mapping[str, str]) -> Font:
    """The parts of a font that REST gives on the layer, outside its type style."""
    bound = node.get("boundVariables") or {}
    variables = {field: str(bound[field][0]["id"]) for field in FONT_FIELDS if bound.get(field)}
    font = Font(fills=fills, text_style=styles.get("text"), fill_style=styles.get("fill"), variables=variables)
    is_percent = node.get("letterSpacing", {}).get("unit") == "PERCENT"
    return font._replace(letter_spacing_unit="PERCENT") if is_percent else font


def _font(style: Json, base: Font) -> Font:
    """A REST type style over the one that it inherits from."""
    weight = float(style.get("fontWeight", base.weight))
    named = style.get("fontStyle")
    italic = bool(style.get("italic", is_italic(named) if named else base.italic))
    if not named:
        named = base.style if (weight, italic) == (base.weight, base.italic) else style_name(weight, italic)
    size = float(style.get("fontSize", base.size))
    unit, height = base.line_height_unit, base.line_height
    if "lineHeightUnit" in style or "lineHeightPx" in style:
        unit = {"PIXELS": "PIXELS", "FONT_SIZE_%": "PERCENT", "INTRINSIC_%": "AUTO"}.get(
            style.get("lineHeightUnit", ""), unit
        )
        pixels = float(style.get("lineHeightPx", base.line_height_px))
        if unit == "AUTO" and abs(style.get("lineHeightPercent", 100) - 100) > 0.01:
            unit = "PIXELS"  # old files scale the font's own line height
        percent = float(style.get("lineHeightPercentFontSize") or (100 * pixels / size if size else 100))
        height = {"AUTO": 0, "PIXELS": pixels, "PERCENT": percent}[unit]
    else:
        pixels = base.line_height_px * (size / base.size if unit != "PIXELS" and base.size else 1)
    scale = size / base.size if base.letter_spacing_unit == "PERCENT" and base.size else 1
    link = style.get("hyperlink")
    variables = bound_variables(style)
    return Font(
        str(style.get("fontFamily", base.family)),
        str(named),
        weight,
        italic,
        size,
        unit,
        height,
        pixels,
        float(style.get("letterSpacing", base.letter_spacing * scale)),
        base.letter_spacing_unit,
        str(style.get("textCase", base.case)),
        str(style.get("textDecoration", base.decoration)),
        str(style.get("fontVariantPosition", base.position)),
        tuple(sorted(style["opentypeFlags"].items())) if "opentypeFlags" in style else base.features,
        read_paints(style["fills"]) if "fills" in style else base.fills,
        str(link.get("url") or "#" + link.get("nodeID", "")) if link else base.link,
        style.get("inheritTextStyleId", base.text_style),
        style.get("inheritFillStyleId", None if "fills" in style else base.fill_style),
        bool(style.get("isOverrideOverTextStyle")),
        {**base.variables, **variables} if variables else base.variables,
    )


def _runs(characters: str, font: Font, node: Json) -> tuple[Run, ...]:
    keys = node.get("characterStyleOverrides")
    if not keys or not any(keys):
        return (Run(characters, font),) if characters else ()
    fonts = {}
    for key, style in (node.get("styleOverrideTable") or {}).items():
        changed = {field for field in font.variables if any(name.startswith(field) for name in style)}
        inherited = {field: variable for field, variable in font.variables.items() if field not in changed}
        fonts[key] = _font(style, font._replace(variables=inherited))
    # Figma counts in UTF-16 units, and drops the zeros at the end.
    units = (2 if character > "\uffff" else 1 for character in characters)
    offsets = itertools.islice(itertools.accumulate(units, initial=0), len(characters))
    runs, start = [], 0
    for key, group in itertools.groupby(keys[offset] if offset < len(keys) else 0 for offset in offsets):
        end = start + sum(1 for _ in group)
        runs.append(Run(characters[start:end], fonts.get(str(int(key)), font)))
        start = end
    return _merged(runs)


def segment_font(segment: Json) -> Font:
    """One result of getStyledTextSegments."""
    size, name = float(segment["fontSize"]), segment["fontName"]
    height, spacing, link = segment["lineHeight"], segment["letterSpacing"], segment.get("hyperlink")
    unit, value = str(height["unit"]), float(height.get("value", 0))
    return Font(
        family=str(name["family"]),
        style=str(name["style"]),
        weight=float(segment.get("fontWeight", 400)),
        italic=is_italic(name["style"]),
        size=size,
        line_height_unit=unit,
        line_height=value,
        line_height_px=value * size / 100 if unit == "PERCENT" else value,
        letter_spacing=float(spacing["value"]) * (size / 100 if spacing["unit"] == "PERCENT" else 1),
        letter_spacing_unit=str(spacing["unit"]) if spacing["value"] else "PIXELS",
        case=str(segment.get("textCase", "ORIGINAL")),
        decoration=str(segment.get("textDecoration", "NONE")),
        fills=read_paints(segment.get("fills")),
        link=("#" if link["type"] == "NODE" else "") + str(link["value"]) if link else "",
        text_style=segment.get("textStyleId") or None,
        fill_style=segment.get("fillStyleId") or None,
        overrides_style=bool(segment.get("textStyleOverrides")),
        variables=bound_variables(segment),
    )


def _paragraphs(segments: list[Json]) -> Json:
    """Each paragraph's place in a list, as REST gives it."""
    starts, is_at_start = [], True
    for segment in segments:
        characters = segment["characters"]
        starts += [segment] * (is_at_start + characters[:-1].count("\n"))
        is_at_start = characters.endswith("\n")
    return {
        "lineTypes": [(start.get("listOptions") or {}).get("type", "NONE") for start in starts],
        "lineIndentations": [start.get("indentation", 0) for start in starts],
    }


def _commonest(runs: tuple[Run, ...]) -> Font:
    """The font of the most characters. A link seldom is a whole layer's, so it counts last."""
    lengths: Counter[str] = Counter()
    for run in runs:
        lengths[repr(run.font)] += len(run.text)
    return max(runs, key=lambda run: (not run.font.link, lengths[repr(run.font)])).font


def _merged(runs: Iterable[Run]) -> tuple[Run, ...]:
    groups = itertools.groupby(runs, lambda run: run.font)
    return tuple(Run("".join(run.text for run in group), font) for font, group in groups)
