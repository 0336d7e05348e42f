"""An edit of a setting that no export shows keeps a new layer, like any other edit."""

import pytest

from tests.support.scene import look
from tests.support.scene_calls import interrupted
from tests.support.undoing import by_hand, refused_undo, undo

FRAME = ["paddingLeft = 4", "itemSpacing = 4", "primaryAxisAlignItems = 'MAX'"]
FRAME += ["guides = [{axis: 'X', offset: 3}]", "strokeJoin = 'ROUND'", "strokeMiterLimit = 9"]
EDITS = [("<frame size=50/>", edit) for edit in FRAME]
EDITS += [("<text>Hi</text>", edit) for edit in ("hangingList = true", "leadingTrim = 'CAP_HEIGHT'")]
EDITS += [
    (
        "<frame layout=grid columns=2 size=90/>",
        "gridColumnSizes = [{type: 'FIXED', value: 9}, {type: 'FLEX', value: 1}]",
    )
]
EDITS += [("<star/>", "pointCount = 9"), ("<rect/>", "maskType = 'LUMINANCE'")]


@pytest.mark.parametrize(("markup", "theirs"), EDITS)
def test_it_keeps_a_built_layer_and_a_copy(live, scene, markup, theirs):
    live.rig.configure(drop_events=True)
    outer = live.call("figma_build", markup=f"<frame>{markup}</frame>").json["id"]
    copy = live.command("clone", nodeId=outer)["id"]
    by_hand(live, copy, f"node.children[0].{theirs}")
    assert theirs.split()[0] in refused_undo(live)
    by_hand(live, outer, f"node.children[0].{theirs}")
    assert theirs.split()[0] in refused_undo(live, call=2)
    # A copy that has the setting from its source is as the call left it.
    second = live.command("clone", nodeId=outer)["id"]
    undo(live)
    assert look(live, second, "node") is None


@pytest.mark.parametrize("theirs", FRAME)
def test_a_setting_of_the_calls_own_is_no_obstacle(live, scene, theirs):
    before = live.rig.dump()
    live.eval(f"figma.createFrame().{theirs}; figma.createFrame()")
    undo(live)
    assert live.rig.dump() == before


def test_it_keeps_a_new_instance(live, scene):
    main = live.call("figma_build", markup="<component><rect/></component>").json["id"]
    instance = live.call("figma_build", markup=f'<instance of="{main}"/>').json["id"]
    by_hand(live, instance, "node.children[0].strokeJoin = 'ROUND'")
    assert "strokeJoin" in refused_undo(live)


def test_a_rollback_spares_it(live, scene):
    theirs = "figma.currentPage.findOne((layer) => layer.name === 'Frame').paddingLeft = 4"
    assert interrupted(live, scene, "figma.createFrame();", theirs).json["error"]["rolledBack"] is False
