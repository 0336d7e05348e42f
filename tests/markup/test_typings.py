"""Each property and value in Figma's typings is spelt in markup, marked as omitted, or listed here with a reason."""

import json
import subprocess

import pytest

from figloop.css.syntax import BadValue, word_for
from figloop.design.document import read_design
from figloop.markup import values as v
from figloop.markup.printer import unspellable
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.tags import TAG_OF_TYPE
from tests.support.harness import ROOT, require_node

require_node()

# Spelt by an attribute whose row has another name for the field.
SPELT_BY = {
    "fill": "backgrounds",
    "fill-style": "fillStyleId backgroundStyleId",
    "stroke-style": "strokeStyleId",
    "effect-style": "effectStyleId",
    "grid-style": "gridStyleId",
    "style": "textStyleId",
    "font": "fontName",
    "features": "openTypeFeatures",
    "text": "text code",
    "modes": "explicitVariableModes",
    "prop": "componentPropertyReferences",
    "props": "componentProperties componentPropertyDefinitions variantProperties variantGroupProperties",
    "of": "mainComponent",
    "rotation": "relativeTransform",
    "width": "primaryAxisSizingMode counterAxisSizingMode layoutAlign",
    "padding": "horizontalPadding verticalPadding",
    "lock-ratio": "targetAspectRatio constrainProportions",
    "rows": "numRows",
    "columns": "numColumns",
    "description": "descriptionMarkdown",
}
# What the plugin sends for a layer that has the property, which makes a read say `omitted`.
OMITTED = {
    "complexStrokeProperties": {"complexStrokeProperties": {"strokeType": "BRUSH"}},
    "variableWidthStrokeProperties": {"variableWidthStrokeProperties": {"widthProfile": "TAPER"}},
    "vectorNetwork": {"mixedFields": ["fills"]},
    "gridAutoTracks": {"gridAutoTracks": "ROWS"},
    "gridItemsPositioning": {"gridItemsPositioning": "ROW_AUTO_FLOW"},
    **{f"textDecoration{part}": {"hasStyledUnderline": True} for part in ("Style", "Offset", "Thickness", "Color")},
}
LEFT_OUT = {
    "the tree and its $variables say it": "id type parent children boundVariables overrides rowIndex columnIndex",
    "Figma works it out from other properties": """removed isAsset absoluteTransform absoluteBoundingBox
        absoluteRenderBounds fillGeometry strokeGeometry inferredVariables inferredAutoLayout resolvedVariableModes
        attachedConnectors stuckNodes instances defaultVariant exposedInstances limitViolations hasMissingFont
        autoRename prototypeStartNode isPageDivider toString""",
    "it is the state of the editor, and draws nothing": """expanded selection selectedTextRange focusedSlide focusedNode
        handleMirroring devStatus detachedInfo authorName isExposedInstance""",
    "it belongs to a library's listing": "key remote documentationLinks",
    "a plugin cannot write it": """overlayPositionType overlayBackground overlayBackgroundInteraction
        documentColorProfile""",
    "it belongs to the prototype's player": "flowStartingPoints prototypeBackgrounds",
    "Figma gives it to some accounts only": """animationStyles animations manualKeyframeTracks timelines transform3d
        transformOrigin scene3d""",
    "it is a fine point that the export lacks, and asking would cost a call for each layer": """textWrapStyle
        hangingPunctuation hangingList textDecorationSkipInk textBackground scaleFactor""",
    "it is read for drawings in code, and only sharp corners show it": "strokeMiterLimit",
}
# Values that no attribute writes.
UNWRITTEN = {("textAutoResize", "TRUNCATE"): "deprecated, and read as truncate"}
# A read prints these as <layer>, which a build leaves out with a warning.
UNBUILT_TYPES = """TEXT_PATH TRANSFORM_GROUP STAMP WIDGET EMBED LINK_UNFURL MEDIA HIGHLIGHT WASHI_TAPE
    INTERACTIVE_SLIDE_ELEMENT"""


@pytest.fixture(scope="module")
def types():
    return json.loads(subprocess.run(["node", ROOT / "tests/rig/typings.js"], capture_output=True, check=True).stdout)


def options_of(types, shape):
    """The members of a union, however it is nested and named."""
    if shape["is"] == "named":
        return options_of(types, types[shape["name"]])
    return [each for part in shape["of"] for each in options_of(types, part)] if shape["is"] == "union" else [shape]


def constants_of(types, shape):
    return [each["value"] for each in options_of(types, shape) if isinstance(each.get("value"), str)]


def layer_types(types):
    nodes = options_of(types, types["BaseNode"])
    return {constants_of(types, node["members"]["type"]["type"])[0]: node for node in [*nodes, types["TableCellNode"]]}


def properties_of(types):
    for kind, node in layer_types(types).items():
        members = node["members"] if kind in TAG_OF_TYPE else {}
        yield from ((name, member["type"]) for name, member in members.items() if "overloads" not in member)


def test_every_type_of_layer_has_a_tag_or_is_listed(types):
    assert layer_types(types).keys() - TAG_OF_TYPE.keys() == set(UNBUILT_TYPES.split())


def test_every_property_is_spelt_marked_or_listed(types):
    assert SPELT_BY.keys() <= PROPERTIES.keys()
    listed = [*" ".join([*SPELT_BY.values(), *LEFT_OUT.values()]).split(), *OMITTED]
    spelt = {field for row in PROPERTIES.values() for field in row.fields}
    assert sorted(listed) == sorted({name for name, _ in properties_of(types)} - spelt)


@pytest.mark.parametrize("name", OMITTED)
def test_a_read_marks_what_it_cannot_spell(name):
    node = {
        "id": "1:1",
        "name": "A",
        "type": "FRAME",
        "strokes": [{"type": "SOLID", "color": dict.fromkeys("rgba", 1)}],
    }
    plain, marked = (read_design({"document": each}).by_id["1:1"] for each in (node, node | OMITTED[name]))
    assert not unspellable(plain) and unspellable(marked)


def writes(row, field, constant):
    """Whether some word of the row's help, or the constant's own, gives that value."""
    for word in [word_for(constant), "true", "false", *row.help.replace(".", " ").replace(",", " ").split()]:
        try:
            if row.parse(word).get(field) == constant:
                return True
        except BadValue:
            pass
    return False


def test_every_value_of_a_spelt_property_can_be_written(types):
    values = {(name, constant) for name, shape in properties_of(types) for constant in constants_of(types, shape)}
    missing = set()
    for field, constant in values:
        rows = [row for row in PROPERTIES.values() if field in row.fields]
        if rows and not any(writes(row, field, constant) for row in rows):
            missing.add((field, constant))
    assert missing == UNWRITTEN.keys()


def example(types, shape):
    shape = options_of(types, shape)[0]
    if shape["is"] == "object":
        members = shape["members"].items()
        return {name: example(types, member["type"]) for name, member in members if not member["optional"]}
    if shape["is"] == "tuple":
        return [[1, 0, 0], [0, 1, 0]]
    if shape["is"] == "array":
        return [example(types, shape["of"])] * 2
    return {"number": 1, "string": "a" * 40, "boolean": True}.get(shape["is"], shape.get("value"))


@pytest.mark.parametrize(
    ("union", "field", "attribute"), [("Paint", "fills", "fill"), ("Effect", "effects", "effects")]
)
def test_every_kind_of_paint_and_effect_is_written_as_it_was_read(types, union, field, attribute):
    row = PROPERTIES[attribute]
    for kind in options_of(types, types[union]):
        for name, member in kind["members"].items():
            for constant in constants_of(types, member["type"]):
                item = example(types, kind) | {name: constant}
                design = read_design({"document": {"id": "1:1", "name": "A", "type": "RECTANGLE", field: [item]}})
                [written] = row.parse(row.show(design.by_id["1:1"], v.Names(design, False)))[field]
                assert written.get(name, "NORMAL") == constant, item
