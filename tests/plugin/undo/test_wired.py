"""Undo and rollback where a component property or a text style sets a layer."""

import pytest

from tests.support.scene import MISSING, PAUSE, draw_scene, entry, look, paused
from tests.support.undoing import by_hand, edit, undo

BUTTON = """
<component name=Button row>
  <text name=Label prop=Label>Go <b>on</b></text><ellipse name=Dot visible-prop=Dot/>
</component>
<instance name=Use of=Button/>
<text name=Free>Words</text>"""


@pytest.fixture
def names(live):
    draw_scene(live)
    return live.call("figma_build", markup=BUTTON).json["names"]


def test_a_wired_text_gets_its_styled_ranges_back(live, names):
    before = live.rig.dump()
    edit(live, names["Use"], props={"Label": "Stop"})
    undo(live)
    assert live.rig.dump() == before


def test_a_wired_layer_that_the_person_hid_stays_hidden(live, names):
    by_hand(live, names["Use"], "node.children[1].visible = false")
    hide = entry("edit", nodeId=names["Use"], set={"props": {"Dot": False}})
    assert live.attempt("figma_batch", commands=[hide, MISSING]).json["error"]["rolledBack"]
    assert look(live, names["Use"], "node.children[1].visible") is False


def test_a_size_is_undone_around_a_hidden_layer_of_an_instance(live, names):
    edit(live, names["Use"], props={"Dot": False})
    by_hand(live, names["Button"], "node.children[0].fontSize = 30")
    edit(live, names["Use"], layout="row", width=300)
    undo(live)
    assert look(live, names["Use"], "node.layoutSizingHorizontal") == "HUG"


def test_a_call_that_applies_a_text_style_and_then_changes_it_is_undone(live, names):
    live.rig.person("Object.assign(figma.createTextStyle(), {name: 'Trimmed', leadingTrim: 'CAP_HEIGHT'})")
    before = live.rig.dump()
    apply = entry("edit", nodeId=names["Free"], set={"text-style": "Trimmed"})
    live.call("figma_batch", commands=[apply, entry("set_style", style="Trimmed", set={"size": 27})])
    undo(live)
    assert live.rig.dump() == before


def test_a_component_comes_back_without_the_property_that_it_got_before_its_deletion(live, names):
    live.rig.flush_events()
    before = live.rig.dump()
    add = entry("set_component_property", component=names["Button"], name="Shown", default=True)
    live.call("figma_batch", commands=[add, entry("delete", nodeId=names["Button"])])
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("first", ["node.opacity = 0.5", "node.characters = 'First'"])
def test_words_typed_in_an_instance_while_a_script_waits_come_back(live, first):
    draw_scene(live)
    markup = "<component name=Plain><text>Words</text></component><instance name=Use of=Plain/>"
    text = look(live, live.call("figma_build", markup=markup).json["names"]["Use"], "node.children[0].id")
    find = f"const node = await figma.getNodeByIdAsync('{text}'); await figma.loadFontAsync(node.fontName);"
    with paused(live, f"{find} {first}; {PAUSE} node.characters = 'Last'") as request:
        by_hand(live, text, "node.characters = 'Typed'")
    live.answer(request)
    undo(live)
    assert look(live, text, "node.characters") == "Typed"


def test_a_property_and_its_default_are_rolled_back_together(live, names):
    edit(live, names["Label"], text="Plain")
    before = live.rig.dump()
    default = entry("edit", nodeId=names["Label"], set={"text": "Default"})
    own = entry("edit", nodeId=names["Use"], set={"props": {"Label": "Own"}})
    assert live.attempt("figma_batch", commands=[default, own, MISSING]).is_error
    assert live.rig.dump() == before
