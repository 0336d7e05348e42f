"""The tools under what plugin authors report of Figma: a window in the background, and selected layers that throw."""

import pytest

from tests.rig import ANSWERS, RigError
from tests.support.scene import MISSING, entry
from tests.support.undoing import CARD, refused_undo

IN_A_SLOT = """const main = figma.createComponent(); main.createSlot();
const [slot] = main.createInstance().children;
slot.appendChild(Object.assign(figma.createRectangle(), {name: "Chosen"}));
figma.currentPage.selection = [slot.children[0]];
return slot.children[0].id"""


def test_a_selected_layer_in_a_slot_is_read_and_edited(open_live):
    live = open_live()
    layer = live.rig.person(IN_A_SLOT)
    if ANSWERS.get("stale_selection", True):
        with pytest.raises(RigError, match="does not exist"):
            live.rig.plugin("return figma.currentPage.selection[0].name")
    for tool in ("figma_status", "figma_metadata"):
        assert "Chosen" in live.call(tool).text
    for tool, arguments in (("figma_check", {}), ("figma_export", {}), ("figma_code", {}), ("figma_changes", {})):
        live.call(tool, **arguments)
    live.call("figma_edit", set={"name": "Renamed"})
    assert "Renamed" in live.call("figma_metadata", nodeId=layer).text
    commands = [entry("set_selection", clear=True), entry("build", markup=CARD), MISSING]
    assert live.error("figma_batch", commands=commands)["rolledBack"]
    assert live.rig.person("return figma.currentPage.selection[0].id") == layer


def test_a_selected_cell_is_read(open_live):
    live = open_live(editor="figjam")
    live.rig.person("""const cell = figma.createTable().cellAt(0, 1);
        cell.text.characters = "Chosen";
        figma.currentPage.selection = [cell]""")
    assert "Chosen" in live.call("figma_metadata").text


@pytest.mark.parametrize("timers", [1000, 60_000])
def test_a_build_a_script_and_their_undo_work_in_the_background(open_live, timers):
    live = open_live(
        options={"background": True, "background_events": 8800, "background_timers": timers, "undo_delay": 0}
    )
    before = live.rig.dump()
    card = live.command("build", markup=CARD)["id"]
    built = live.rig.dump()
    live.eval(f"(await helpers.node('{card}/Picture')).remove()")
    assert "Picture" not in live.call("figma_metadata", nodeId=card).text
    live.call("figma_history", action="undo")
    assert live.rig.dump() == built
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_a_deletion_is_not_undone_while_events_are_a_minute_late(open_live):
    live = open_live(
        options={"background": True, "background_events": 60_600, "background_timers": 1000, "undo_delay": 0}
    )
    card = live.command("build", markup=CARD)["id"]
    live.eval(f"(await helpers.node('{card}/Picture')).remove()")
    assert "in the background" in refused_undo(live)
