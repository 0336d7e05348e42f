"""Reads paints, effects and layout grids, whether REST or the Plugin API spelt them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from figloop.design.geometry import IDENTITY, Matrix, gradient_handles
from figloop.design.model import LAYOUT_GRID_COLOR, NOTHING, Color, Effect, LayoutGrid, Paint, Stop

Json = Mapping[str, Any]

_GRADIENTS = {"GRADIENT_LINEAR", "GRADIENT_RADIAL", "GRADIENT_ANGULAR", "GRADIENT_DIAMOND"}


def read_color(raw: Json) -> Color:
    return Color(float(raw["r"]), float(raw["g"]), float(raw["b"]), float(raw.get("a", 1)))


def bound_variables(raw: Json) -> Mapping[str, str]:
    """The id of the variable on each field."""
    bound = raw.get("boundVariables")
    if not bound:
        return NOTHING
    return {field: str(alias["id"]) for field, alias in bound.items() if isinstance(alias, dict) and "id" in alias}


def read_paints(raws: list[Json] | None) -> tuple[Paint, ...]:
    return tuple(map(_paint, raws)) if raws else ()


def _paint(raw: Json) -> Paint:
    kind, visible = str(raw["type"]), bool(raw.get("visible", True))
    opacity, blend_mode = float(raw.get("opacity", 1)), str(raw.get("blendMode", "NORMAL"))
    if kind == "SOLID":
        r, g, b, a = read_color(raw["color"])
        return Paint(kind, visible, opacity * a, blend_mode, Color(r, g, b), bound_variables(raw).get("color"))
    paint = Paint(kind, visible, opacity, blend_mode)
    if kind in _GRADIENTS:
        if "gradientTransform" in raw:
            handles = gradient_handles(kind, Matrix.from_rows(raw["gradientTransform"]))
        else:
            # Figma writes null for a number that it cannot work out, as on a layer of no size.
            start, end, side = ((float(at["x"] or 0), float(at["y"] or 0)) for at in raw["gradientHandlePositions"])
            handles = (start, end, side)
        stops = tuple(
            Stop(float(stop["position"]), read_color(stop["color"]), bound_variables(stop).get("color"))
            for stop in raw["gradientStops"]
        )
        return paint._replace(handles=handles, stops=stops)
    if kind == "IMAGE":
        mode = str(raw.get("scaleMode", "FILL")).replace("STRETCH", "CROP")
        crop = raw.get("imageTransform") if mode == "CROP" else None
        return paint._replace(
            image=str(raw.get("imageRef") or raw.get("imageHash") or ""),
            scale_mode=mode,
            image_transform=Matrix.from_rows(crop) if crop else IDENTITY,
            scaling_factor=float(raw.get("scalingFactor", 1)) if mode == "TILE" else 1.0,
            rotation=float(raw.get("rotation", 0)) % 360,
            filters=tuple((name, float(value)) for name, value in (raw.get("filters") or {}).items() if value),
        )
    return paint._replace(raw=raw)


def read_effect(raw: Json) -> Effect:
    kind = str(raw.get("type", "INNER_SHADOW"))  # REST may leave this one type out
    effect = Effect(kind, bool(raw.get("visible", True)), float(raw.get("radius", 0)), variables=bound_variables(raw))
    if kind in ("DROP_SHADOW", "INNER_SHADOW"):
        return effect._replace(
            color=read_color(raw["color"]),
            x=float(raw["offset"]["x"]),
            y=float(raw["offset"]["y"]),
            spread=float(raw.get("spread", 0)),
            blend_mode=str(raw.get("blendMode", "NORMAL")),
            shows_behind=kind == "DROP_SHADOW" and bool(raw.get("showShadowBehindNode")),
        )
    is_plain_blur = kind in ("LAYER_BLUR", "BACKGROUND_BLUR") and raw.get("blurType", "NORMAL") == "NORMAL"
    return effect if is_plain_blur else effect._replace(raw=raw)


def read_layout_grid(raw: Json) -> LayoutGrid:
    return LayoutGrid(
        str(raw["pattern"]),
        bool(raw.get("visible", True)),
        read_color(raw["color"]) if "color" in raw else LAYOUT_GRID_COLOR,
        str(raw.get("alignment", "STRETCH")),
        int(raw.get("count") or -1),  # the Plugin API's Infinity arrives as null
        float(raw.get("sectionSize", 0)),
        float(raw.get("gutterSize", 0)),
        float(raw.get("offset", 0)),
        {field.replace("numSections", "count"): variable for field, variable in bound_variables(raw).items()},
    )
