"""Which tag stands for which type of layer."""

from __future__ import annotations

from figloop.design.model import FRAME_TYPES

TYPE_OF_TAG = {
    "frame": "FRAME",
    "group": "GROUP",
    "section": "SECTION",
    "page": "PAGE",
    "document": "DOCUMENT",
    "text": "TEXT",
    "rect": "RECTANGLE",
    "ellipse": "ELLIPSE",
    "polygon": "POLYGON",
    "star": "STAR",
    "line": "LINE",
    "vector": "VECTOR",
    "boolean": "BOOLEAN_OPERATION",
    "slice": "SLICE",
    "svg": "SVG",
    "component": "COMPONENT",
    "component-set": "COMPONENT_SET",
    "instance": "INSTANCE",
    "slot": "SLOT",
    "table": "TABLE",
    "cell": "TABLE_CELL",
    "sticky": "STICKY",
    "shape": "SHAPE_WITH_TEXT",
    "connector": "CONNECTOR",
    "code": "CODE_BLOCK",
    "slide": "SLIDE",
    "slide-row": "SLIDE_ROW",
    "slide-grid": "SLIDE_GRID",
    "layer": "UNKNOWN",
}
TAG_OF_TYPE = {kind: tag for tag, kind in TYPE_OF_TAG.items()}
# These are accepted but never printed.
TYPE_OF_TAG.update(rectangle="RECTANGLE", img="RECTANGLE", image="RECTANGLE", row="FRAME", column="FRAME", icon="SVG")

# Each describes a style that the layers refer to.
STYLE_TAGS = {"text-style": "TEXT", "paint-style": "FILL", "effect-style": "EFFECT", "grid-style": "GRID"}
# These describe a read's styles and components, and stand for no layer.
LEGEND_TAGS = frozenset({*STYLE_TAGS, "about"})
# What stands between these tags is text, not layers.
TEXT_TAGS = frozenset({"text", "cell", "sticky", "shape", "connector", "code", "about"})

FRAMES = FRAME_TYPES
SHAPES = frozenset({"RECTANGLE", "ELLIPSE", "POLYGON", "STAR", "LINE", "VECTOR", "BOOLEAN_OPERATION"})
LABELLED = frozenset({"STICKY", "SHAPE_WITH_TEXT", "CONNECTOR", "TABLE_CELL"})  # their text is a sublayer
TEXTS = LABELLED | {"TEXT"}
EVERY = frozenset(TYPE_OF_TAG.values())
PLACED = EVERY - {"DOCUMENT", "PAGE", "TABLE_CELL", "SLIDE", "SLIDE_ROW", "SLIDE_GRID"}
TINTED = frozenset({"SVG", "INSTANCE", "COMPONENT", "FRAME", "GROUP", "VECTOR", "BOOLEAN_OPERATION"})  # may be icons
DRAWN = FRAMES | SHAPES | {"TEXT", "GROUP", "SVG", "UNKNOWN"}
CONTAINERS = FRAMES | {"GROUP", "BOOLEAN_OPERATION", "SECTION", "PAGE", "DOCUMENT", "TABLE", "UNKNOWN"}
CONTAINERS |= {"SLIDE_ROW", "SLIDE_GRID"}
