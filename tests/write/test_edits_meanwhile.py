"""A call that moves or adds layers does not replace a size or place that the person sets while it waits."""

import pytest

from tests.support.building import build, fields
from tests.support.editing import person
from tests.support.harness import wait_until

CARD = """<frame name=Card width=300 height=200><rect name=First size=20 fill=#f00/>
  <rect name=Box y=40 width=60 height=40 fill=#00f/></frame>"""
SCREEN = """<frame name=Screen width=300 height=200>
  <row x=20 y=120 size=40><text name=Words>Hi</text></row>
  <rect name=Top x=20 y=20 width=260 height=40/><rect name=Box x=20 y=70 width=260 height=40/></frame>"""


def call_during(live, member, node_id, script, commands):
    """The person edits while the batch waits for that member."""
    live.rig.configure(delay={member: 700})
    live.rig.stats(reset=True)
    request = live.begin("figma_batch", commands=commands)
    wait_until(lambda: member in live.rig.stats()["members"])
    person(live, node_id, script)
    return live.answer(request)


@pytest.mark.parametrize(
    ("script", "ends_as"),
    [("n.resize(150, 40)", [150, 40]), ("n.y = 99", [60, 99]), ("n.opacity = 0.5", [90, 50])],
)
def test_an_edit_that_adds_a_layer_keeps_a_size_or_place_set_meanwhile(open_live, script, ends_as):
    live = open_live()
    live.rig.person("figma.createPaintStyle().name = 'Plain'")
    names = build(live, CARD)["names"]
    pairs = [("fill=#ff0000/>", "fill-style=Plain/><star/>"), ("width=60", "width=90"), ("y=40", "y=50")]
    edit = {"command": "edit", "nodeId": names["Card"], "replace": [{"old": old, "new": new} for old, new in pairs]}
    answer = call_during(live, "setFillStyleIdAsync", names["Box"], script, [edit])
    assert fields(live, names["Box"], "width y") == ends_as
    assert ("CHANGED" in answer.text) == ("opacity" not in script)


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        ("n.x = 33", "n.x === 33"),
        ("n.resize(100, 40)", "n.width === 100"),
        ("n.parent.appendChild(Object.assign(figma.createStar(), {x: 77}))", "n.parent.children[3].x === 77"),
    ],
)
def test_auto_layout_keeps_what_is_placed_while_it_waits_for_a_font(open_live, script, kept):
    live = open_live()
    names = build(live, SCREEN)["names"]
    person(live, names["Words"], "n.fontName = {family: 'Inter', style: 'Italic'}")
    live.rig.restart_plugin()
    answer = call_during(
        live, "loadFontAsync", names["Box"], script, [{"command": "auto_layout", "nodeId": names["Screen"]}]
    )
    assert live.rig.person(f"const n = await figma.getNodeByIdAsync('{names['Box']}'); return {kept}")
    assert "CHANGED" in answer.text and fields(live, names["Screen"], "layoutMode") == ["NONE"]


def test_auto_layout_keeps_what_is_placed_after_it_has_compared(open_live):
    live = open_live()
    markup = f"<component{SCREEN.removeprefix('<frame').removesuffix('frame>')}component>"
    names = build(live, markup)["names"]
    live.rig.configure(delay={"getInstancesAsync": 500})
    live.rig.stats(reset=True)
    request = live.begin("figma_batch", commands=[{"command": "auto_layout", "nodeId": names["Screen"]}])
    # The first two lookups belong to the read and to the comparison.
    wait_until(lambda: live.rig.stats()["members"].get("getInstancesAsync") == 3)
    person(live, names["Box"], "n.x = 33")
    assert "CHANGED" in live.answer(request).text and fields(live, names["Box"], "x") == [33]
