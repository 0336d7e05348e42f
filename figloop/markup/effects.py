"""Shadows and blurs, and the guides drawn over a frame."""

from __future__ import annotations

from collections.abc import Sequence

from figloop.core.results import compact
from figloop.css.numbers import is_number, number, show_number, whole
from figloop.css.syntax import BadValue, call, choose, shown, split, word_for
from figloop.design.model import LAYOUT_GRID_COLOR, Effect, LayoutGrid
from figloop.markup import values as v
from figloop.markup.paints import BLEND_MODES
from figloop.markup.values import Names, Values

_BLURS = {"blur": "LAYER_BLUR", "background-blur": "BACKGROUND_BLUR"}
_GRID_ALIGNMENTS = {"stretch": "STRETCH", "start": "MIN", "center": "CENTER", "end": "MAX"}
_GRID_SETTINGS = {"size": "sectionSize", "gutter": "gutterSize", "margin": "offset"}
# An export can leave out fields that the Plugin API demands.
_REQUIRED: dict[str, Values] = {
    "GLASS": {"visible": True, "radius": 4, "depth": 20, "refraction": 0.8, "dispersion": 0.5}
    | {"lightIntensity": 0.8, "lightAngle": -45},
    "TEXTURE": {"visible": True, "radius": 4, "noiseSize": 4, "clipToShape": False},
}


def _length(word: str) -> float:
    return number(word, 0)


def blur(kind: str, word: str) -> Values:
    return {"type": kind, "blurType": "NORMAL", "radius": v.bindable(word, _length), "visible": True}


def parse_effects(text: str) -> list[Values]:
    """The top one comes first, as in CSS."""
    if text.lower() in ("", "none"):
        return []
    if text.startswith("["):
        return list(map(_completed, v.json_objects(text, "type")))
    return [_effect(item) for item in reversed(split(text, at_commas=True))]


def _completed(effect: Values) -> Values:
    return _REQUIRED.get(str(effect["type"]), {}) | effect


def _effect(item: str) -> Values:
    if item.startswith("{"):
        return _completed(v.json_objects(item, "type")[0])
    words = split(item)
    flags = {word for word in words if word in ("hidden", "inset", "behind") or word in BLEND_MODES}
    words = [word for word in words if word not in flags]
    name, inside = call(words[0] if words else "")
    if name in _BLURS and len(words) == 1:
        return blur(_BLURS[name], inside) | {"visible": "hidden" not in flags}
    color = "#00000040"
    if words and not is_number(words[-1]):
        color = words.pop()
    elif words and not is_number(words[0]) and not words[0].startswith("$"):
        color = words.pop(0)
    if not 2 <= len(words) <= 4:
        raise BadValue(f"{shown(item)} is not x y [blur [spread]] colour, blur(n) or background-blur(n)")
    x, y, radius, spread = (*words, "0", "0")[:4]
    shadow = {
        "type": "INNER_SHADOW" if "inset" in flags else "DROP_SHADOW",
        "color": v.bindable(color, v.color),
        "offset": {"x": v.bindable(x, number), "y": v.bindable(y, number)},
        "radius": v.bindable(radius, _length),
        "spread": v.bindable(spread, number),
        "visible": "hidden" not in flags,
        "blendMode": next((BLEND_MODES[word] for word in sorted(flags) if word in BLEND_MODES), "NORMAL"),
    }
    if not shadow["spread"]:
        del shadow["spread"]  # some layers refuse the field
    return shadow if "inset" in flags else {**shadow, "showShadowBehindNode": "behind" in flags}


def show_effects(effects: Sequence[Effect], names: Names) -> str:
    items = [_show_effect(effect, names) for effect in reversed(effects) if effect.visible or names.hidden_paints]
    return ", ".join(items) or "none"


def _show_effect(effect: Effect, names: Names) -> str:
    def length(field: str, value: float) -> str:
        return names.bound(effect.variables.get(field), show_number(value))

    if effect.raw:
        return compact(dict(effect.raw))
    if effect.type.endswith("_BLUR"):
        words = [f"{'blur' if effect.type == 'LAYER_BLUR' else 'background-blur'}({length('radius', effect.radius)})"]
    else:
        spread = length("spread", effect.spread)
        words = [
            "inset" if effect.type == "INNER_SHADOW" else "",
            length("offsetX", effect.x),
            length("offsetY", effect.y),
            length("radius", effect.radius),
            "" if spread == "0" else spread,
            names.color(effect.variables.get("color"), effect.color),
            "" if effect.blend_mode == "NORMAL" else word_for(effect.blend_mode),
            "behind" if effect.shows_behind else "",
        ]
    return " ".join(filter(None, words)) + ("" if effect.visible else " hidden")


def parse_layout_grids(text: str) -> list[Values]:
    if text.lower() in ("", "none"):
        return []
    if text.startswith(("[", "{")):
        return v.json_objects(text, "pattern")
    return [_layout_grid(item) for item in split(text, at_commas=True)]


def _count(word: str) -> int:
    return -1 if word == "auto" else whole(word, 1, 1000)


def _layout_grid(item: str) -> Values:
    first, *words = split(item)
    name, amount = call(first)
    grid: Values = {"pattern": choose(name or first, v.words_for("COLUMNS ROWS GRID")), "visible": True}
    grid["color"] = LAYOUT_GRID_COLOR._asdict()
    if name == "grid":
        grid["sectionSize"] = v.bindable(amount, _length)
    else:
        grid.update(count=v.bindable(amount, _count), alignment="STRETCH", gutterSize=0, offset=0)
    for word in words:
        setting, inside = call(word)
        if word == "hidden":
            grid["visible"] = False
        elif word in _GRID_ALIGNMENTS and name != "grid":
            grid["alignment"] = _GRID_ALIGNMENTS[word]
        elif setting in _GRID_SETTINGS and name != "grid":
            grid[_GRID_SETTINGS[setting]] = v.bindable(inside, _length)
        else:
            grid["color"] = v.color(word)
    if name != "grid" and (grid["alignment"] == "STRETCH") == ("sectionSize" in grid):
        raise BadValue("size(n) and one of start, center and end go together")
    if grid.get("alignment") == "CENTER":
        del grid["offset"]
    return grid


def show_layout_grids(grids: Sequence[LayoutGrid], names: Names) -> str:
    return ", ".join(_show_layout_grid(grid, names) for grid in grids) or "none"


def _show_layout_grid(grid: LayoutGrid, names: Names) -> str:
    def setting(name: str, field: str, value: float) -> str:
        return f"{name}({names.bound(grid.variables.get(field), 'auto' if value == -1 else show_number(value))})"

    if grid.pattern == "GRID":
        words = [setting("grid", "sectionSize", grid.size)]
    else:
        words = [setting(grid.pattern.lower(), "count", grid.sections)]
        if grid.alignment != "STRETCH":
            words += [word for word, constant in _GRID_ALIGNMENTS.items() if constant == grid.alignment]
            words.append(setting("size", "sectionSize", grid.size))
        if grid.gutter:
            words.append(setting("gutter", "gutterSize", grid.gutter))
        if grid.offset and grid.alignment != "CENTER":
            words.append(setting("margin", "offset", grid.offset))
    if grid.color.hex != LAYOUT_GRID_COLOR.hex:
        words.append(grid.color.hex)
    return " ".join(words) + ("" if grid.visible else " hidden")
