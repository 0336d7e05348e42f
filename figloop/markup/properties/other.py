"""The properties that name a layer, tie it to components and prototypes, or belong to FigJam and Slides."""

from __future__ import annotations

import re
from typing import Any

from figloop.core import ids
from figloop.core.results import compact
from figloop.css.numbers import number, show_number, show_numbers
from figloop.css.syntax import BadValue, call, choose, shown, split
from figloop.design.model import MAIN_TYPES, Layer
from figloop.markup import transitions
from figloop.markup import values as v
from figloop.markup.effects import parse_layout_grids, show_layout_grids
from figloop.markup.properties.look import REST_CAPS
from figloop.markup.properties.row import Row, choice, informs, plain, style, switch
from figloop.markup.tags import DRAWN, EVERY, FRAMES, PLACED
from figloop.markup.values import Names, Values

_INSTANCE = frozenset({"INSTANCE"})
_CONNECTOR = frozenset({"CONNECTOR"})
_STICKY = frozenset({"STICKY"})
_MAGNETS = v.words_for("AUTO TOP RIGHT BOTTOM LEFT CENTER NONE")
_CONNECTOR_CAPS = v.words_for(
    "NONE ARROW_LINES ARROW_EQUILATERAL TRIANGLE_FILLED DIAMOND_FILLED CIRCLE_FILLED ERD_ZERO_OR_ONE ERD_EXACTLY_ONE "
    "ERD_ZERO_OR_MORE ERD_ONE_OR_MORE ERD_ONE ERD_MANY"
)
_SHAPE_TYPES = v.words_for(
    "SQUARE ELLIPSE ROUNDED_RECTANGLE DIAMOND TRIANGLE_UP TRIANGLE_DOWN PARALLELOGRAM_RIGHT PARALLELOGRAM_LEFT "
    "ENG_DATABASE ENG_QUEUE ENG_FILE ENG_FOLDER TRAPEZOID PREDEFINED_PROCESS SHIELD DOCUMENT_SINGLE DOCUMENT_MULTIPLE "
    "MANUAL_INPUT HEXAGON CHEVRON PENTAGON OCTAGON STAR PLUS ARROW_LEFT ARROW_RIGHT SUMMING_JUNCTION OR SPEECH_BUBBLE "
    "INTERNAL_STORAGE"
)
_LANGUAGES = v.words_for(
    "PLAINTEXT TYPESCRIPT JAVASCRIPT HTML CSS JSON GRAPHQL PYTHON GO SQL SWIFT KOTLIN RUST BASH RUBY CPP DART"
)


def as_text(value: Any) -> str:
    """A JSON value as it would stand in an attribute."""
    return value if isinstance(value, str) else compact(value)


def _mapping(text: str) -> dict[str, str]:
    """`A: x, B: y`, or a JSON object."""
    if text.startswith("{"):
        return {name: as_text(value) for name, value in v.json_value(text).items()}
    pairs = [re.split("[:=]", part, maxsplit=1) for part in text.split(",") if part.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise BadValue(f"{shown(text)} is not Name: value, Name: value")
    return {name.strip(): value.strip() for name, value in pairs}


def _show_modes(layer: Layer, names: Names) -> str | None:
    if not layer.modes or names.raw:
        return None
    known = names.design.collections
    modes = {}
    for key, mode in layer.modes.items():
        if key in known:
            is_shared = sum(other.name == known[key].name for other in known.values()) > 1
            modes[f"{known[key].name}#{key}" if is_shared else known[key].name] = known[key].modes.get(mode, mode)
    if re.search("[:=,{]", "".join([*modes, *modes.values()])):
        return compact(modes)
    return ", ".join(f"{collection}: {mode}" for collection, mode in modes.items()) or None


def _parse_guides(text: str) -> list[Values]:
    if text.startswith(("[", "{")):
        return v.json_objects(text, "axis")
    pairs = [part.partition(" ") for part in split("" if text == "none" else text, at_commas=True)]
    return [{"axis": choose(axis, v.words_for("X Y")), "offset": number(offset)} for axis, _, offset in pairs]


def _show_guides(layer: Layer, _: Names) -> str:
    guides = layer.extra.get("guides", ())
    return ", ".join(f"{guide['axis'].lower()} {show_number(guide['offset'])}" for guide in guides) or "none"


def _export(item: str) -> Values:
    first, *words = split(item.replace("@", " ", 1) if re.match(r"\w+@", item) else item)
    setting: Values = {"format": choose(first, v.words_for("PNG JPG SVG PDF")), "suffix": ""}
    for word in words:
        name, inside = call(word)
        if name == "suffix":
            setting["suffix"] = inside
        elif word[-1] in "xwh" and setting["format"] in ("PNG", "JPG"):
            kind = {"x": "SCALE", "w": "WIDTH", "h": "HEIGHT"}[word[-1]]
            setting["constraint"] = {"type": kind, "value": number(word[:-1], 0.01)}
        else:
            raise BadValue(f"{shown(word)} is not suffix(text), or for png and jpg 2x, 512w or 512h")
    return setting


def _parse_exports(text: str) -> list[Values]:
    if text.startswith(("[", "{")):
        return v.json_objects(text, "format")
    return [_export(item) for item in split("" if text == "none" else text, at_commas=True)]


def _show_exports(layer: Layer, _: Names) -> str:
    items = []
    for setting in layer.extra.get("exportSettings", ()):
        size = setting.get("constraint") if setting["format"] in ("PNG", "JPG") else None
        amount = size and show_number(size["value"]) + {"WIDTH": "w", "HEIGHT": "h"}.get(size["type"], "x")
        suffix = setting.get("suffix") and f"suffix({setting['suffix']})"
        items.append(" ".join(filter(None, (setting["format"].lower(), amount, suffix))))
    return ", ".join(items) or "none"


def _on_click(text: str) -> list[Values]:
    if text in ("", "none"):
        return []
    if text in ("back", "close"):
        action: Values = {"type": text.upper()}
    elif re.match("https?://", text):
        action = {"type": "URL", "url": text}
    else:
        destination = ids.layer_id_or_name(text)
        action = {"type": "NODE", "destinationId": destination, "navigation": "NAVIGATE", "transition": None}
    return [{"trigger": {"type": "ON_CLICK"}, "actions": [action]}]


def _end(name: str, field: str) -> Row:
    def parse(text: str) -> Values:
        if text.startswith("{"):
            return dict(v.json_value(text))
        target, _, last = text.rpartition(" ")
        if re.fullmatch(r"-?[\d.]+ -?[\d.]+", text):
            return {"position": {"x": number(target), "y": number(last)}}
        if not text:
            raise BadValue("it needs a layer or a position")
        if target and last in _MAGNETS:
            return {"endpointNodeId": target, "magnet": _MAGNETS[last]}
        return {"endpointNodeId": text, "magnet": "AUTO"}

    def show(layer: Layer, _: Names) -> str | None:
        end = layer.extra.get(field)
        if not end:
            return None
        if "magnet" in end:
            return f"{end.get('endpointNodeId')} {end['magnet'].lower()}".removesuffix(" auto")
        # Figma ties a free end to the page.
        pages = (above.id for above in layer.ancestors() if above.type == "PAGE")
        is_loose = "position" in end and end.get("endpointNodeId") in (None, *pages)
        return compact(end) if not is_loose else show_numbers([end["position"][axis] for axis in "xy"])

    help = "A layer's id or name, then perhaps top, right, bottom, left or center; or x y."
    return plain(name, help, _CONNECTOR, field, parse, show)


def _extra_choice(name: str, types: frozenset[str], field: str, words: dict[str, str], **rest: Any) -> Row:
    def get(layer: Layer) -> Any:
        constant = layer.extra.get(field)
        return REST_CAPS.get(str(constant), constant)

    return choice(name, "", types, field, words, get, **rest)


IDENTITY = (
    plain(
        "name",
        "By default a text's characters, or an instance's component.",
        EVERY,
        "name",
        str,
        lambda layer, _: None if layer.type == "TABLE_CELL" else layer.name,
        is_text=True,
    ),
    plain(
        "of",
        "The component: a name, name#id, an id or a library key. Setting it swaps.",
        _INSTANCE,
        "component",
        str,
        is_text=True,
    ),
    plain(
        "props",
        'An object of component properties. In markup they are attributes: Size="Large" "Has icon"="true".',
        _INSTANCE,
        "properties",
        lambda text: {name: v.bindable_text(value) for name, value in _mapping(text).items()},
        aliases=("properties", "componentProperties"),
    ),
    Row(
        "prop",
        "The component property that supplies this text, instance or slot. In a new component it defines it.",
        frozenset({"TEXT", "INSTANCE", "SLOT"}),
        ("references",),
        lambda text: {"references": {"content": text}},
        is_text=True,
    ),
    Row(
        "visible-prop",
        "The boolean component property that shows this layer.",
        PLACED,
        ("references",),
        lambda text: {"references": {"visible": text}},
        is_text=True,
    ),
    plain(
        "visible",
        "false hides it.",
        PLACED,
        "visible",
        lambda text: v.bindable(text, v.flag),
        lambda layer, names: names.bound(layer.variables.get("visible"), "true" if layer.visible else "false"),
        default="true",
    ),
    plain("hidden", "The opposite of visible.", PLACED, "visible", lambda text: not v.flag(text)),
    switch("locked", "Against the mouse only.", PLACED, "locked", lambda layer: layer.locked, aliases=("lock",)),
)

OTHER = (
    plain(
        "modes",
        'Variable modes, such as "Theme: Dark, Density: Compact". The mode auto inherits again.',
        PLACED | {"PAGE", "SLIDE"},
        "modes",
        _mapping,
        _show_modes,
        aliases=("mode",),
    ),
    style("grid-style", "A grid style's name, or none.", FRAMES, "grid"),
    plain(
        "layout-grids",
        "Guides over a frame: none, grid(8), columns(12) gutter(16) margin(24), rows(auto) center size(8) #ff00001a.",
        FRAMES,
        "layoutGrids",
        parse_layout_grids,
        lambda layer, names: show_layout_grids(layer.layout_grids, names) if layer.layout_grids else "none",
        default="none",
    ),
    plain(
        "guides",
        'Ruler guides: none, or "x 100, y 24".',
        FRAMES | {"PAGE"},
        "guides",
        _parse_guides,
        _show_guides,
        default="none",
        on_request=True,
    ),
    plain(
        "export",
        'Export settings: none, or "png 2x suffix(@2x), svg".',
        PLACED | {"PAGE", "SLIDE"},
        "exportSettings",
        _parse_exports,
        _show_exports,
        default="none",
        on_request=True,
    ),
    plain(
        "reactions",
        "Prototype reactions, as the Plugin API's JSON: [{trigger, actions}].",
        DRAWN,
        "reactions",
        lambda text: [] if text in ("", "none") else v.json_objects(text, "trigger"),
        lambda layer, _: compact([dict(reaction) for reaction in layer.reactions]) if layer.reactions else "none",
        default="none",
        on_request=True,
    ),
    plain(
        "on-click",
        "A top frame's name or id, a URL, back, close or none. Reactions with other triggers stay.",
        DRAWN,
        "onClick",
        _on_click,
    ),
    plain(
        "transition",
        transitions.HELP,
        DRAWN,
        "transition",
        transitions.parse_transition,
        lambda layer, _: transitions.show_transition(layer.extra.get("slideTransition")),
        default="none",
    ),
    plain(
        "flow",
        "Starts a prototype's flow at this top frame: the flow's name, or none.",
        FRAMES - {"SLIDE", "SLOT", "COMPONENT_SET"},
        "flow",
        lambda text: {"true": True, "false": "", "none": ""}.get(text, text),
        lambda layer, _: layer.extra.get("flow"),
        default="none",
        aliases=("flow-start", "starting-point", "flow-starting-point"),
    ),
    plain(
        "description",
        "For those who use the component.",
        MAIN_TYPES,
        "description",
        str,
        lambda layer, _: layer.description,
        default="",
        is_text=True,
    ),
    plain(
        "annotation",
        "Notes for developers.",
        DRAWN,
        "annotations",
        lambda text: [{"label": text}] if text else [],
        lambda layer, _: "\n".join(layer.annotations),
        default="",
        is_text=True,
    ),
    informs(
        "css",
        "Figma's own CSS, when a read asks for it.",
        EVERY,
        show=lambda layer, _: "; ".join(map(": ".join, layer.extra["css"].items())) if layer.extra.get("css") else None,
    ),
)

BOARD = (
    _extra_choice("shape", frozenset({"SHAPE_WITH_TEXT"}), "shapeType", _SHAPE_TYPES),
    switch("wide", "A wide sticky.", _STICKY, "isWideWidth", lambda layer: layer.extra.get("isWideWidth")),
    switch(
        "author",
        "Shows who wrote the sticky.",
        _STICKY,
        "authorVisible",
        lambda layer: layer.extra.get("authorVisible"),
        default="true",
    ),
    _end("from", "connectorStart"),
    _end("to", "connectorEnd"),
    _extra_choice("line", _CONNECTOR, "connectorLineType", v.words_for("ELBOWED STRAIGHT CURVED"), default="elbowed"),
    _extra_choice("start-cap", _CONNECTOR, "connectorStartStrokeCap", _CONNECTOR_CAPS, default="none"),
    _extra_choice("end-cap", _CONNECTOR, "connectorEndStrokeCap", _CONNECTOR_CAPS),
    _extra_choice("language", frozenset({"CODE_BLOCK"}), "codeLanguage", _LANGUAGES),
    switch(
        "skipped",
        "Left out when presenting.",
        frozenset({"SLIDE"}),
        "isSkippedSlide",
        lambda layer: layer.extra.get("isSkippedSlide"),
    ),
)
