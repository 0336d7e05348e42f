"""Fields that few layers have, which the model keeps as JSON in `Layer.extra`."""

from __future__ import annotations

from typing import Any

from figloop.design.appearance import Json
from figloop.design.model import Layer

_POINT = {"x": float, "y": float}
_END = {"endpointNodeId?": str, "magnet?": str, "position?": _POINT}
# The shape of each field's JSON: a type, a list of one shape, or a dict of shapes, where "?" marks an optional member.
SHAPES: dict[str, Any] = {
    **dict.fromkeys(("pointCount", "numRows", "numColumns", "numberOfFixedChildren"), int),
    **dict.fromkeys(("innerRadius", "strokeMiterLimit"), float),
    **dict.fromkeys(("authorVisible", "isWideWidth", "isSkippedSlide", "sectionContentsHidden", "unreadable"), bool),
    **dict.fromkeys(("hasStyledUnderline", "preserveRatio"), bool),
    **dict.fromkeys(("booleanOperation", "shapeType", "codeLanguage", "connectorLineType"), str),
    **dict.fromkeys(("gridAutoTracks", "gridItemsPositioning"), str),
    **dict.fromkeys(("connectorStartStrokeCap", "connectorEndStrokeCap"), str),
    **dict.fromkeys(("connectorStart", "connectorEnd"), _END),
    **dict.fromkeys(("devStatus", "targetAspectRatio"), dict),
    "complexStrokeProperties": {"strokeType?": str},
    "variableWidthStrokeProperties": {"widthProfile?": str},
    "arcData": {"startingAngle": float, "endingAngle": float, "innerRadius": float},
    "exportSettings": [{"format": str, "constraint?": {"type": str, "value": float}}],
    "flow": str,
    "slideTransition": {"style": str, "duration": float, "curve": str, "timing": {"type": str, "delay?": float}},
    "guides": [{"axis": str, "offset": float}],
    "mixedFields": [str],  # those that differ from one part of a vector to another
    "css": lambda css: {name: str(value) for name, value in css.items()},
}
_REST_NAMES = {"count": "pointCount", "starInnerScale": "innerRadius"}


def read_extra_fields(node: Json) -> dict[str, Any]:
    fields = {name: _coerced(node[name], SHAPES[name]) for name in SHAPES.keys() & node if node[name] is not None}
    if node["type"] in ("STAR", "REGULAR_POLYGON"):
        for rest_name, name in _REST_NAMES.items():
            if rest_name in node:
                fields.setdefault(name, SHAPES[name](node[rest_name]))
    if any(override and "fills" in override for override in (node.get("fillOverrideTable") or {}).values()):
        fields["mixedFields"] = list(dict.fromkeys([*fields.get("mixedFields", ()), "fills"]))
    return fields


def has_locked_ratio(layer: Layer) -> bool:
    """Older exports say preserveRatio."""
    return bool(layer.extra.get("targetAspectRatio") or layer.extra.get("preserveRatio"))


def _coerced(value: Any, shape: Any) -> Any:
    if isinstance(shape, list):
        return [_coerced(item, shape[0]) for item in value]
    if not isinstance(shape, dict):
        return shape(value)
    members = {name.rstrip("?"): inner for name, inner in shape.items() if name[-1] != "?" or name[:-1] in value}
    return {**value, **{name: _coerced(value[name], inner) for name, inner in members.items()}}
