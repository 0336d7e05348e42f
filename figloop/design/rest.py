"""Turns Figma's REST-shaped JSON, with what the plugin adds to it, into layers.

A layer that the plugin described without exporting it uses the Plugin API's names, so both are understood.
"""

from __future__ import annotations

import math
import re
from typing import Any

from figloop.core.errors import ToolError
from figloop.design.appearance import Json, bound_variables, read_color, read_effect, read_layout_grid, read_paints
from figloop.design.extra_fields import read_extra_fields
from figloop.design.geometry import IDENTITY, Box, Matrix
from figloop.design.model import (
    FRAME_TYPES,
    MAX_DEPTH,
    SIDES,
    Cell,
    Corners,
    Layer,
    Layout,
    Outline,
    Paint,
    Property,
    Sides,
    Track,
)
from figloop.design.stripped import infer_references, infer_strokes_in_layout
from figloop.design.typography import read_text

_TYPES = {"CANVAS": "PAGE", "REGULAR_POLYGON": "POLYGON"}
_CONSTRAINTS = {
    **dict.fromkeys(("LEFT", "TOP"), "MIN"),
    **dict.fromkeys(("RIGHT", "BOTTOM"), "MAX"),
    **dict.fromkeys(("LEFT_RIGHT", "TOP_BOTTOM"), "STRETCH"),
}
PADDING_FIELDS = ("paddingTop", "paddingRight", "paddingBottom", "paddingLeft")
CORNER_FIELDS = ("topLeftRadius", "topRightRadius", "bottomRightRadius", "bottomLeftRadius")
STROKE_FIELDS = ("strokeTopWeight", "strokeRightWeight", "strokeBottomWeight", "strokeLeftWeight")
_NESTED_BINDINGS = {
    "x": "width",
    "y": "height",
    **dict(zip(SIDES, STROKE_FIELDS)),
    **{f"BORDER_{side.upper()}_WEIGHT": field for side, field in zip(SIDES, STROKE_FIELDS)},
    **{
        f"RECTANGLE_{corner}_CORNER_RADIUS": field
        for corner, field in zip(("TOP_LEFT", "TOP_RIGHT", "BOTTOM_RIGHT", "BOTTOM_LEFT"), CORNER_FIELDS)
    },
}
_LIMITS = {"minWidth": "min_width", "maxWidth": "max_width", "minHeight": "min_height", "maxHeight": "max_height"}


def read_tree(node: Json, parent: Layer | None = None) -> Layer:
    return _layer(node, parent, 0, {}, 0)


def _layer(node: Json, parent: Layer | None, index: int, overrides: dict[str, frozenset[str]], depth: int) -> Layer:
    if depth > MAX_DEPTH:
        raise ToolError("TOO_DEEP", f"Layers are nested more than {MAX_DEPTH} deep.", "Read a layer further down.")
    kind = str(node["type"])
    layer = Layer(str(node["id"]), _TYPES.get(kind, kind), str(node.get("name") or ""), parent)
    layer.index = int(node.get("index", index))
    layer.omitted = int(node.get("omitted", 0))
    layer.visible = bool(node.get("visible", True))
    layer.locked = bool(node.get("locked"))
    layer.extra = read_extra_fields(node)
    _read_geometry(layer, node)
    _read_appearance(layer, node)
    _read_references(layer, node, overrides)
    if "characters" in node:
        # Only a text layer's own fills colour its characters.
        layer.text = read_text(node, layer.fills if kind in ("TEXT", "TEXT_PATH") else (), layer.styles)
    _read_layout(layer, node)
    children = node.get("children")
    if children:
        layer.children = [_layer(child, layer, at, overrides, depth + 1) for at, child in enumerate(children)]
        # The Plugin API tells only how many children are fixed. They are the topmost.
        if fixed := layer.extra.get("numberOfFixedChildren", 0):
            for child in layer.children:
                if child.index >= layer.children[-1].index + 1 + layer.omitted - fixed:
                    child.scroll_behavior = "FIXED"
    if layer.type in FRAME_TYPES and "strokeAlign" not in node:  # Figma always gives it, so this export was stripped
        infer_strokes_in_layout(layer)
        infer_references(layer)
    return layer


def _box(raw: Json | None) -> Box | None:
    if not raw or None in raw.values():
        return None
    return Box(float(raw["x"]), float(raw["y"]), float(raw["width"]), float(raw["height"]))


def _read_geometry(layer: Layer, node: Json) -> None:
    outer = layer.parent.absolute if layer.parent else IDENTITY
    box = _box(node.get("absoluteBoundingBox"))
    size = node["size"] if node.get("size") and None not in node["size"].values() else None
    if size and "absoluteTransform" in node:
        layer.width, layer.height = float(size["x"]), float(size["y"])
        layer.absolute = Matrix.from_rows(node["absoluteTransform"])
    elif box is None:
        layer.absolute = outer
    else:
        if size and "relativeTransform" in node:
            rotated = outer.times(Matrix.from_rows(node["relativeTransform"]))
        else:
            rotated = outer.times(Matrix.turn(-math.degrees(node["rotation"]))) if node.get("rotation") else outer
        if rotated.is_upright:
            layer.width, layer.height = box.width, box.height
            layer.absolute = Matrix(1.0, 0.0, 0.0, 1.0, box.x, box.y)
        else:
            known = (float(size["x"]), float(size["y"])) if size else _unrotated_size(layer, box, rotated)
            layer.width, layer.height = known or (box.width / math.sqrt(2),) * 2
            layer.is_size_guessed = known is None
            off = rotated.bounds(layer.width, layer.height)
            layer.absolute = rotated._replace(e=rotated.e + box.x - off.x, f=rotated.f + box.y - off.y)
    if outer[:4] == IDENTITY[:4]:
        layer.transform = Matrix(*layer.absolute[:4], layer.absolute.e - outer.e, layer.absolute.f - outer.f)
    else:
        layer.transform = outer.inverse().times(layer.absolute)
    layer.box = box or layer.absolute.bounds(layer.width, layer.height)
    layer.render_box = _box(node.get("absoluteRenderBounds"))


def _unrotated_size(layer: Layer, box: Box, rotation: Matrix) -> tuple[float, float] | None:
    """The size of the rectangle that has this box once rotated. None at 45°, where many rectangles have the same."""
    cos, sin = abs(rotation.a), abs(rotation.b)
    det = cos * cos - sin * sin
    if abs(det) < 1e-3:
        return (math.hypot(box.width, box.height), 0) if layer.type == "LINE" else None
    return max(0, (box.width * cos - box.height * sin) / det), max(0, (box.height * cos - box.width * sin) / det)


def _read_appearance(layer: Layer, node: Json) -> None:
    get = node.get
    layer.opacity = float(get("opacity", 1))
    layer.blend_mode = str(get("blendMode", "PASS_THROUGH"))
    if get("isMask"):
        layer.mask = str(get("maskType") or ("VECTOR" if get("isMaskOutline") else "ALPHA"))
    layer.fills = read_paints(get("fills") or get("backgrounds"))
    if layer.type == "PAGE" and not layer.fills and get("backgroundColor"):
        color = read_color(node["backgroundColor"])
        layer.fills = (Paint("SOLID", opacity=color.a, color=color._replace(a=1.0)),)
    layer.strokes = read_paints(get("strokes"))
    weight, sides = float(get("strokeWeight", 1)), get("individualStrokeWeights")
    if sides or "strokeTopWeight" in node:
        layer.stroke_weights = Sides(*(float(sides[s] if sides else node[f]) for s, f in zip(SIDES, STROKE_FIELDS)))
    elif weight != 1:
        layer.stroke_weights = Sides(weight, weight, weight, weight)
    layer.stroke_align = str(get("strokeAlign") or usual_stroke_align(layer.type))
    layer.stroke_cap = str(get("strokeCap", "NONE"))
    layer.stroke_join = str(get("strokeJoin", "MITER"))
    layer.dashes = tuple(map(float, get("strokeDashes") or get("dashPattern") or ()))
    if get("rectangleCornerRadii") or "topLeftRadius" in node:
        layer.radii = Corners(*map(float, get("rectangleCornerRadii") or [node[corner] for corner in CORNER_FIELDS]))
    elif get("cornerRadius"):
        layer.radii = Corners(*[float(node["cornerRadius"])] * 4)
    layer.corner_smoothing = float(get("cornerSmoothing", 0))
    layer.effects = tuple(map(read_effect, get("effects") or ()))
    layer.layout_grids = tuple(map(read_layout_grid, get("layoutGrids") or ()))
    layer.paths = _outlines(get("vectorPaths") or get("fillGeometry"))
    layer.stroke_paths = _outlines(get("strokeGeometry"))


def usual_stroke_align(kind: str) -> str:
    """What Figma gives a new layer of this type."""
    return "OUTSIDE" if kind == "TEXT" else "CENTER" if kind in ("VECTOR", "LINE", "CONNECTOR") else "INSIDE"


def _outlines(raws: list[Json] | None) -> tuple[Outline, ...]:
    if not raws:
        return ()
    return tuple(Outline(str(raw.get("data") or raw.get("path") or ""), str(raw["windingRule"])) for raw in raws)


def _read_references(layer: Layer, node: Json, overrides: dict[str, frozenset[str]]) -> None:
    """The layer's variables, styles, component, annotations and reactions."""
    get = node.get
    if get("boundVariables"):
        layer.variables = _variables(node)
    if get("styles"):
        layer.styles = {role.removesuffix("s"): str(style) for role, style in node["styles"].items()}
    if get("explicitVariableModes"):
        layer.modes = {collection: str(mode) for collection, mode in node["explicitVariableModes"].items()}
    if get("componentId"):
        layer.component = str(node["componentId"])
    properties = get("componentProperties") or get("componentPropertyDefinitions")
    if properties:
        layer.properties = tuple(_property(key, raw) for key, raw in properties.items())
    if get("componentPropertyReferences"):
        layer.references = {field: str(key) for field, key in node["componentPropertyReferences"].items()}
    for override in get("overrides") or ():
        overrides[override["id"]] = overrides.get(override["id"], frozenset()).union(override["overriddenFields"])
    if overrides:
        layer.overridden = overrides.get(layer.id, layer.overridden)
    layer.description = str(get("description") or "")
    layer.annotations = tuple(map(_annotation, get("annotations") or ()))
    layer.reactions = tuple(map(dict, get("reactions") or get("interactions") or ()))


def _variables(node: Json) -> dict[str, str]:
    """The bound variables under the Plugin API's field names. REST nests some, and groups others."""
    bound = node["boundVariables"]
    variables = dict(bound_variables(node))
    for group in ("size", "individualStrokeWeights", "rectangleCornerRadii"):
        for part, alias in bound.get(group, {}).items():
            variables[_NESTED_BINDINGS.get(part, part)] = str(alias["id"])
    for whole, parts in (("strokeWeight", STROKE_FIELDS), ("cornerRadius", CORNER_FIELDS)):
        if whole in variables:
            variables.update(dict.fromkeys(parts, variables.pop(whole)))
    for field in ("paragraphSpacing", "paragraphIndent"):
        if bound.get(field) and isinstance(bound[field], list):
            variables[field] = str(bound[field][0]["id"])
    return variables


def _property(key: str, raw: Json) -> Property:
    value: Any = raw.get("value", raw.get("defaultValue"))
    bound = bound_variables(raw)
    variable = bound.get("value") or bound.get("defaultValue")
    return Property(key, str(raw["type"]), value if isinstance(value, (str, bool)) else "", variable)


def _annotation(raw: Json) -> str:
    pinned = ", ".join(str(item["type"]) for item in raw.get("properties") or ())
    return " ".join(filter(None, (str(raw.get("labelMarkdown") or raw.get("label") or ""), pinned and f"({pinned})")))


def _read_layout(layer: Layer, node: Json) -> None:
    get = node.get
    layer.layout = _auto_layout(node)
    layer.is_absolute = get("layoutPositioning") == "ABSOLUTE"
    layer.sizing_x = _sizing(layer, node, "HORIZONTAL", get("layoutSizingHorizontal"))
    layer.sizing_y = _sizing(layer, node, "VERTICAL", get("layoutSizingVertical"))
    for name, attribute in _LIMITS.items():
        if get(name):
            setattr(layer, attribute, float(node[name]))
    if get("layoutAlign") in ("MIN", "CENTER", "MAX"):
        layer.align_self = node["layoutAlign"]
    outer = layer.parent.layout if layer.parent else None
    # Figma gives the row -1 for a layer that is in no cell yet.
    if outer and outer.mode == "GRID" and not layer.is_absolute and get("gridRowAnchorIndex", 0) >= 0:
        layer.cell = Cell(
            int(get("gridRowAnchorIndex", 0)),
            int(get("gridColumnAnchorIndex", 0)),
            int(get("gridRowSpan", 1)),
            int(get("gridColumnSpan", 1)),
            str(get("gridChildHorizontalAlign", "AUTO")),
            str(get("gridChildVerticalAlign", "AUTO")),
        )
    if get("constraints"):
        across, down = str(node["constraints"]["horizontal"]), str(node["constraints"]["vertical"])
        layer.constraint_x, layer.constraint_y = _CONSTRAINTS.get(across, across), _CONSTRAINTS.get(down, down)
    layer.clips = bool(get("clipsContent")) and layer.type in FRAME_TYPES
    overflow = str(get("overflowDirection", "NONE"))
    layer.overflow = "BOTH" if "_AND_" in overflow else overflow.removesuffix("_SCROLLING")
    layer.scroll_behavior = "FIXED" if get("isFixed") else str(get("scrollBehavior") or "SCROLLS")


def _auto_layout(node: Json) -> Layout | None:
    get = node.get
    mode = get("layoutMode", "NONE")
    if mode == "NONE":
        return None
    is_grid = mode == "GRID"
    gap = float(get("gridColumnGap" if is_grid else "itemSpacing") or 0)
    wraps = not is_grid and get("layoutWrap") == "WRAP"
    return Layout(
        str(mode),
        Sides(*(float(get(side) or 0) for side in PADDING_FIELDS)),
        gap,
        float(get("gridRowGap" if is_grid else "counterAxisSpacing") or 0) if is_grid or wraps else 0,
        str(get("primaryAxisAlignItems", "MIN")),
        str(get("counterAxisAlignItems", "MIN")),
        wraps,
        str(get("counterAxisAlignContent", "AUTO")) if wraps else "AUTO",
        bool(get("itemReverseZIndex")),
        bool(get("strokesIncludedInLayout")),
        _tracks(node, "Column") if is_grid else (),
        _tracks(node, "Row") if is_grid else (),
    )


def _sizing(layer: Layer, node: Json, axis: str, stated: str | None) -> str:
    """Older exports, and text outside auto layout, give the sizing only through other fields."""
    if stated in ("FILL", "HUG"):
        return stated
    outer = layer.parent.layout if layer.parent and not layer.is_absolute else None
    if layer.text and layer.type == "TEXT" and not (stated and outer):
        resize = layer.text.auto_resize
        hugs = resize == "WIDTH_AND_HEIGHT" or (resize == "HEIGHT" and axis == "VERTICAL")
    elif stated:
        return "FIXED"
    elif layer.layout:
        hugs = node.get("primaryAxisSizingMode" if layer.layout.mode == axis else "counterAxisSizingMode") != "FIXED"
    else:
        hugs = False
    if outer and (node.get("layoutGrow") if outer.mode == axis else node.get("layoutAlign") == "STRETCH"):
        return "FILL"
    return "HUG" if hugs else "FIXED"


def _tracks(node: Json, axis: str) -> tuple[Track, ...]:
    sizes = node.get(f"grid{axis}Sizes")
    if sizes:
        return tuple(Track(str(size["type"]), float(size.get("value") or 1)) for size in sizes)
    count = min(int(node.get(f"grid{axis}Count", 1)), 1000)
    css = re.sub(r"minmax\([^,()]*,\s*([^()]*)\)", r"\1", node.get(f"grid{axis}sSizing", ""))
    css = re.sub(r"repeat\((\d{1,3}),((?:[^()]|\([^()]*\))*)\)", lambda found: f" {found[2]} " * int(found[1]), css)
    tracks = []
    for word in css.split():
        number = re.fullmatch(r"([\d.]+)(fr|px)", word)
        tracks.append(Track("FLEX" if number[2] == "fr" else "FIXED", float(number[1])) if number else Track("HUG"))
    return tuple(tracks) if len(tracks) == count else (Track("FLEX"),) * count
