"""figma_changes in instances, where an undo writes all overrides again and properties set the layers."""

import itertools

import pytest

from tests.support.feeds import listed_after
from tests.support.scene import draw_scene, look
from tests.support.undoing import by_hand, edit, undo

BUTTON = """
<component name=Button row>
  <text name=Label prop=Label>Go</text><frame name=Badge size=8/>
</component>"""
TOOLBAR = "<component name=Toolbar row><instance name=First of=Button/></component>"
WIRE_BADGE = """
const visible = node.addComponentProperty("Badge", "BOOLEAN", true);
node.children[1].componentPropertyReferences = {visible};"""
BY_HAND = [
    ("Label", "characters", "'Mine'"),
    ("Label", "textCase", "'UPPER'"),
    ("Label", "locked", "true"),
    ("Badge", "visible", "false"),
    ("Badge", "opacity", "0.5"),
]
BY_AGENT = [("Label", {"size": 22}), ("Label", {"text": "Stop"}), ("First", {"name": "Main"}), ("Use", {"padding": 3})]


@pytest.mark.parametrize("order", [1, -1], ids=["person first", "agent first"])
@pytest.mark.parametrize("undoes", [0, 1], ids=["kept", "undone"])
def test_the_persons_edit_in_a_nested_instance_is_listed(live, order, undoes):
    draw_scene(live)
    live.rig.configure(hold_events=True)
    by_hand(live, live.call("figma_build", markup=BUTTON).json["id"], WIRE_BADGE)
    live.call("figma_build", markup=TOOLBAR)
    hidden = []
    for (layer, name, value), (target, values) in itertools.product(BY_HAND, BY_AGENT):
        if undoes and name == "characters" and "text" in values:
            continue
        use = live.call("figma_build", markup="<instance name=Use of=Toolbar/>").json["id"]
        ids = dict(look(live, use, "[node, ...node.findAll()].map(({name, id}) => [name, id])"))
        live.rig.flush_events()
        live.rig.restart_plugin()
        live.call("figma_metadata", nodeId=use)
        steps = [
            lambda at=ids[layer], code=f"node.{name} = {value}": by_hand(live, at, code),
            lambda at=ids[target], given=values: edit(live, at, **given),
        ]
        changes = listed_after(live, *steps[::order], *[lambda: undo(live)] * undoes)
        if not any(change["id"] == ids[layer] and name in change["properties"] for change in changes):
            hidden.append((layer, name, values))
        assert {change["id"] for change in changes} <= {ids[layer], ids["First"]}
    assert hidden == []
