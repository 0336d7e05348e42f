"""What a write and its undo touch, and what they cost."""

import json
import re

import pytest

from tests.support.scene import (
    entry,
)
from tests.support.undoing import (
    CARD,
    edit,
    undo,
)


@pytest.mark.parametrize(
    "change", [{"name": "x"}, {"fill": "#f00"}, {"width": 30}, {"text": "New"}, {"size": 30}], ids=str
)
def test_a_one_layer_edit_and_its_undo_are_cheap_and_touch_nothing_else(live, scene, change):
    layer = scene.label if {"text", "size"} & set(change) else scene.first
    for act in (lambda: live.call("figma_edit", nodeId=layer, set=change), lambda: undo(live)):
        live.rig.stats(reset=True)
        act()
        stats = live.rig.stats()
        assert stats["calls"] < 200, stats["members"]
        assert not {"setPluginData", "createRectangle", "triggerUndo", "getLocalVariablesAsync"} & set(stats["members"])


def writes(scene):
    return [
        ("figma_build", {"markup": CARD}),
        ("figma_edit", {"nodeId": scene.label, "set": {"text": "Goodbye", "weight": 700}}),
        ("figma_batch", {"commands": [entry("clone", nodeId=scene.row), entry("delete", nodeId=scene.a)]}),
        ("figma_batch", {"commands": [entry("set_style", style=f"Ink {scene.a}", set={"fill": "#123"})]}),
        ("figma_eval", {"code": "figma.createStar(); await helpers.breathe(); figma.createLine()"}),
    ]


@pytest.mark.parametrize("plugin_data", [True, False], ids=["allowed", "refused"])
def test_writes_and_undo_use_no_plugin_data(live, scene, plugin_data):
    live.rig.configure(plugin_data=plugin_data)
    live.rig.stats(reset=True)
    for tool, arguments in writes(scene):
        live.call(tool, **arguments)
    undo(live, count=2)
    assert not {"setPluginData", "setSharedPluginData"} & live.rig.stats()["members"].keys()
    assert not re.search(r'luginData": {"', json.dumps(live.rig.dump()))


def test_an_edit_writes_only_what_it_was_asked_to(live, scene):
    live.rig.stats(reset=True)
    edit(live, scene.a, opacity=0.5)
    assert live.rig.stats(reset=True)["writes"] == 1
    undo(live)
    assert live.rig.stats()["writes"] == 1


def test_the_size_of_the_file_costs_an_edit_and_its_undo_nothing(open_live):
    live = open_live()
    layer = live.rig.person("""const theme = figma.variables.createVariableCollection("Theme");
        for (let n = 0; n < 500; n++) figma.variables.createVariable("v" + n, theme, "FLOAT");
        return Array.from({length: 500}, () => figma.createRectangle().id)[0]""")
    live.rig.stats(reset=True)
    live.rig.restart_plugin()
    edit(live, layer, width=40)
    assert live.rig.stats(reset=True)["calls"] < 200
    undo(live)
    assert live.rig.stats()["calls"] < 200


@pytest.mark.parametrize(
    ("shape", "extra", "edited", "values"),
    [
        ("VERTICAL", "", "frame", {"width": 300}),
        ("NONE", "", "frame", {"width": 300}),
        ("VERTICAL", "child.layoutSizingHorizontal = 'FILL'", "child", {"height": 50}),
    ],
)
def test_the_number_of_children_costs_an_edit_and_its_undo_nothing(live, scene, shape, extra, edited, values):
    layers = live.rig.person(f"""const frame = figma.createFrame();
        for (let n = 0; n < 300; n++) frame.appendChild(figma.createRectangle());
        Object.assign(frame, {{layoutMode: "{shape}", counterAxisSizingMode: "AUTO"}});
        for (const child of frame.children) {{ {extra} }}
        return {{frame: frame.id, child: frame.children[5].id}}""")
    live.rig.stats(reset=True)
    edit(live, layers[edited], **values)
    assert live.rig.stats(reset=True)["calls"] < 200
    undo(live)
    assert live.rig.stats()["calls"] < 200
