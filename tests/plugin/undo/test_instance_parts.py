"""Slots and the hand-placed layers of instances, where some edits have no opposite."""

import pytest

from tests.support.scene import MISSING, counted_clock, entry, look

BUTTON = """
<component name=Button width=132 height=44>
  <rect width=132 height=44 fill=#25e/><text name=Label prop=Label x=10 y=13 width=112 size=15>Label</text>
</component>
<instance name=Use of=Button Label="Jetzt verbindlich buchen"/>"""
CARD = """
<component name=Card column width=200><slot name=Body column width=fill/></component>
<instance name=Use of=Card><slot name=Body><rect name=Old width=9 height=9/></slot></instance>
<row name=Loose width=300><text name=A width=fill>A</text><row name=B><text>B</text></row></row>"""


def drawn(open_live, markup, **options):
    client = open_live(options={"event_delay": 9000, **options})
    names = client.call("figma_build", markup=markup).json["names"]
    client.rig.flush_events()
    return client, names, client.rig.dump()


def test_a_label_that_was_made_to_hug_gets_its_width_back(open_live):
    client, names, before = drawn(open_live, BUTTON)
    hug = entry("edit", nodeId=names["Use"] + "/Label", set={"width": "hug"})
    assert client.error("figma_batch", commands=[hug, MISSING])["rolledBack"]
    assert client.rig.dump() == before
    client.call("figma_batch", commands=[hug])
    client.call("figma_history", action="undo")
    assert client.rig.dump() == before


def test_or_the_undo_changes_nothing(open_live):
    client, names, _ = drawn(open_live, BUTTON)
    client.call("figma_edit", nodeId=names["Use"] + "/Label", set={"width": "hug", "color": "#f00"})
    client.rig.person("figma.createRectangle()")
    before = client.rig.dump()
    assert client.error("figma_history", action="undo")["code"] == "UNDO_REFUSED"
    assert client.rig.dump() == before


def test_instances_shrink_again_when_their_component_stops_hugging(open_live):
    client, names, before = drawn(open_live, BUTTON)
    # auto_layout refuses a component with such an instance, so the words come after it.
    client.call("figma_edit", nodeId=names["Use"], set={"Label": "Label"})
    client.command("auto_layout", nodeId=names["Button"])
    client.rig.person(
        f"const use = await figma.getNodeByIdAsync('{names['Use']}');"
        "use.setProperties({[Object.keys(use.componentProperties)[0]]: 'Jetzt verbindlich buchen'})"
    )
    assert look(client, names["Use"], "node.height") > 44
    client.call("figma_history", action="undo")
    assert client.rig.dump() == before


def test_a_text_named_after_its_property_keeps_that_name_in_a_copy(open_live):
    client, names, _ = drawn(open_live, BUTTON)
    markup = client.call("figma_metadata", nodeId=names["Button"]).text
    copy = client.call("figma_build", markup=markup).json["id"]
    use = client.call("figma_build", markup=f'<instance of="{copy}" Label="Buy"/>').json["id"]
    assert look(client, use, "node.children[1].name") == "Label"


@pytest.mark.parametrize("slot_handles", ["stale", "kept"])
@pytest.mark.parametrize(
    ("command", "index", "order"),
    [("insert", {"index": 0}, "A,B,Old"), ("append", {}, "Old,A,B"), ("clone", {}, "Old,A,B")],
)
def test_layers_enter_a_filled_slot_and_leave_it_by_undo(open_live, slot_handles, command, index, order):
    client, names, before = drawn(open_live, CARD, slot_handles=slot_handles)
    step = entry(command, nodeId=[names["A"], names["B"]], parentId=names["Use"] + "/Body", **index)
    assert client.error("figma_batch", commands=[step, MISSING])["rolledBack"]
    assert client.rig.dump() == before
    ids = client.call("figma_batch", commands=[step]).json["results"][0]["ids"]
    held = look(client, names["Use"], "node.children[0].children.map(({id, name}) => [name, id])")
    assert ",".join(name for name, _ in held) == order
    assert ids == [dict(held)["A"], dict(held)["B"]]
    client.call("figma_history", action="undo")
    assert client.rig.dump() == before


def test_a_long_build_with_a_fixed_child_can_be_undone(open_live):
    rows = "<text>Row</text>" * 3
    markup = (
        f"<frame name=Screen column width=300 height=300 fixed-children=1>{rows}</frame><column>{rows * 200}</column>"
    )
    client = open_live(options={"event_delay": 9000, "font_delay": 200})
    before = client.rig.dump()
    client.call("figma_build", markup=markup)
    client.call("figma_history", action="undo")
    assert client.rig.dump() == before


@pytest.mark.parametrize("clock_step", [0, 41], ids=["at once", "with pauses"])
def test_a_new_group_takes_older_layers_into_a_slot_and_back(open_live, clock_step):
    client, names, before = drawn(open_live, CARD)
    steps = [entry("group", nodeId=names["B"]), entry("append", nodeId="$0.id", parentId=names["Use"] + "/Body")]
    with counted_clock(client, clock_step):
        assert client.error("figma_batch", commands=[*steps, MISSING])["rolledBack"]
    assert client.rig.dump() == before


def test_a_deleted_layer_does_not_come_along_into_a_slot(open_live):
    client, names, _ = drawn(open_live, CARD)
    steps = [
        entry("delete", nodeId=names["A"]),
        entry("append", nodeId=names["Loose"], parentId=names["Use"] + "/Body"),
    ]
    client.call("figma_batch", commands=steps)
    assert look(client, names["Use"], "node.findAll(({name}) => name === 'A').length") == 0


def test_a_read_of_all_fields_builds_with_its_effect_style(live):
    live.command("set_style", style="Lift", set={"effects": "0 2 8 #0002"})
    card = live.call("figma_build", markup="<rect effect-style=Lift/>").json["id"]
    markup = live.call("figma_metadata", nodeId=card, fields=["all", "reactions"]).text
    assert look(live, live.call("figma_build", markup=markup).json["id"], "node.effectStyleId")


def test_edited_markup_moves_a_layer_into_a_slot_and_back(open_live):
    client, names, before = drawn(open_live, CARD.replace("<instance", "<column name=All><instance") + "</column>")
    lines = client.call("figma_metadata", nodeId=names["All"]).text.splitlines()
    text = next(line for line in lines if f'id="{names["A"]}"' in line)
    markup = "\n".join(line for line in lines if line != text).replace("</slot>", text + "</slot>")
    client.call("figma_edit", nodeId=names["All"], markup=markup)
    assert look(client, names["Use"], "node.children[0].children.map(({name}) => name)") == ["Old", "A"]
    client.call("figma_history", action="undo")
    assert client.rig.dump() == before
