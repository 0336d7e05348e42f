"""What the model works out where an export is silent or roundabout."""

import json
import math

from pytest import approx

from figloop.design.document import read_design
from figloop.design.model import Track
from tests.support.made_up import alias, node, solid, text


def layer_of(document):
    return read_design(document).root


def test_a_rotated_layer_gets_its_own_size_and_corner():
    cos, sin = math.cos(math.radians(30)), math.sin(math.radians(30))
    box = (10, 70 - 80 * sin, 80 * cos + 20 * sin, 80 * sin + 20 * cos)
    layer = layer_of(node("FRAME", node("RECTANGLE", box=box, rotation=-math.radians(30)), box=(5, 5, 200, 200)))
    (turned,) = layer.children
    assert (turned.x, turned.y, turned.width, turned.height, turned.rotation) == approx((5, 65, 80, 20, 30))


def test_an_exact_transform_tells_a_mirror():
    layer = layer_of(node("VECTOR", absoluteTransform=[[1, 0, 0], [0, -1, 100]], size={"x": 100, "y": 100}))
    assert layer.transform.is_mirrored and layer.rotation == 0


def test_runs_are_counted_in_utf16():
    styled = text("😀ab", characterStyleOverrides=[0, 0, 7], styleOverrideTable={"7": {"fontWeight": 700}})
    runs = layer_of(styled).text.runs
    assert [(run.text, run.font.style) for run in runs] == [("😀", "Regular"), ("a", "Bold"), ("b", "Regular")]


def test_an_old_export_tells_sizing_through_other_fields():
    row = node("FRAME", node("RECTANGLE", layoutGrow=1), node("RECTANGLE", layoutAlign="STRETCH"))
    layer = layer_of(row | {"layoutMode": "HORIZONTAL", "primaryAxisSizingMode": "FIXED"})
    sizing = [(part.sizing_x, part.sizing_y) for part in layer.walk()]
    assert sizing == [("FIXED", "HUG"), ("FILL", "FIXED"), ("FIXED", "FILL")]


def test_grid_tracks_come_from_their_css():
    grid = node("FRAME", layoutMode="GRID", gridColumnCount=4)
    grid["gridColumnsSizing"] = "40px repeat(2, minmax(0, 2fr)) fit-content(100%)"
    assert layer_of(grid).layout.columns == (Track("FIXED", 40), Track("FLEX", 2), Track("FLEX", 2), Track("HUG"))


def test_bindings_go_by_plugin_api_field():
    bound = {"size": {"y": alias("a")}, "individualStrokeWeights": {"BORDER_TOP_WEIGHT": alias("b")}, "fills": []}
    assert layer_of(node("FRAME", boundVariables=bound)).variables == {"height": "a", "strokeTopWeight": "b"}


def test_a_stripped_export_still_tells_whether_strokes_take_room():
    def includes_strokes(inset):
        child = node("RECTANGLE", box=(inset, inset, 100 - 2 * inset, 100 - 2 * inset))
        frame = node("FRAME", child, layoutMode="VERTICAL", strokes=[solid(0, 0, 0)], strokeWeight=2)
        del frame["strokeAlign"]
        return layer_of(frame).layout.includes_strokes

    assert (includes_strokes(2), includes_strokes(0)) == (True, False)


def test_a_stripped_export_ties_a_text_to_a_property_only_when_certain():
    values = {"Title#1:0": "Hi", "Left#1:1": "Same", "Right#1:2": "Same"}
    properties = {key: {"type": "TEXT", "value": value} for key, value in values.items()}
    stripped = node("INSTANCE", text("Hi"), text("Same"), componentProperties=properties)
    assert not layer_of(stripped).children[0].references
    del stripped["strokeAlign"]
    instance = layer_of(stripped)
    assert [child.references for child in instance.children] == [{"characters": "Title#1:0"}, {}]


def test_a_line_turned_by_45_degrees_has_a_known_length():
    line = layer_of(node("LINE", box=(0, 0, 100, 100), rotation=math.pi / 4))
    assert (line.width, line.height, line.is_size_guessed) == (approx(100 * math.sqrt(2)), 0, False)


def test_each_reply_names_a_layer_whose_size_is_a_guess(offline, tmp_path):
    ribbon = text("Unbelievable", {"textAutoResize": "NONE"}, box=(0, 0, 90, 90), rotation=math.pi / 4, id="9:9")
    path = tmp_path / "rest.json"
    for size in ({}, {"size": {"x": 107, "y": 20}}):
        path.write_text(json.dumps(node("FRAME", ribbon | size, box=(0, 0, 200, 200))), encoding="utf-8")
        for tool in ("figma_metadata", "figma_code", "figma_check"):
            said = "".join(offline.call(tool, snapshot=str(path)).texts)
            assert ("taken as squares: 9:9" in said) == (not size), tool
        assert offline.call("figma_check", snapshot=str(path), rules=["layout"]).json["findings"] == []
