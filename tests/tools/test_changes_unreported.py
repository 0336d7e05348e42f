"""Edits for which Figma raises no event."""

import pytest

from tests.support.feeds import listed_after
from tests.support.scene import draw_scene
from tests.support.undoing import by_hand, edit, refused_undo, undo

THEME = "const theme = figma.variables.createVariableCollection('Theme'); theme.addMode('Dark');"
SETTINGS = {
    "explicitVariableModes": """const [theme] = await figma.variables.getLocalVariableCollectionsAsync();
        node.setExplicitVariableModeForCollection(theme, theme.modes[1].modeId)""",
    "annotations": "node.annotations = [{label: 'Mind the gap'}]",
    "devStatus": "node.devStatus = {type: 'READY_FOR_DEV'}",
}


def summary(changes):
    return [(change["id"], change["change"], change["by"], change.get("properties")) for change in changes]


@pytest.fixture
def selected(open_live):
    live = open_live()
    board = draw_scene(live).board
    by_hand(live, board, THEME + "figma.currentPage.selection = [node]")
    return live, board


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_of_a_selected_layer_is_listed(selected, name):
    live, board = selected
    steps = (lambda: by_hand(live, board, SETTINGS[name])), (lambda: edit(live, board, name="Later"))
    assert summary(listed_after(live, *steps)) == [(board, "changed", "person", [name])]


def test_the_agents_own_setting_and_its_undo_are_not(selected):
    live, board = selected
    assert listed_after(live, lambda: edit(live, board, modes="Theme: Dark")) == []
    assert listed_after(live, lambda: undo(live)) == []


def test_a_main_components_deletion_is_the_persons_unless_a_call_did_it(live):
    mine, deleted, undone = (live.call("figma_build", markup=f"<component name={n}/>").json["id"] for n in "ABC")
    assert listed_after(live, lambda: undo(live), lambda: live.command("delete", nodeId=deleted)) == []
    changes = listed_after(live, lambda: by_hand(live, mine, "node.remove()"))
    assert summary(changes) == [(mine, "deleted", "person", None)] and changes[0]["name"] == "A"
    assert undone not in str(changes)


def test_a_pages_background_is_listed(live):
    paint = "figma.currentPage.backgrounds = [figma.util.solidPaint('#123')]"
    assert summary(listed_after(live, lambda: live.rig.person(paint))) == [
        ("0:1", "changed", "person", ["backgrounds"])
    ]


def test_a_new_layer_is_followed_to_a_page_that_is_not_loaded(open_live):
    live = open_live()
    live.rig.person("figma.createPage()")
    live.rig.restart_plugin()
    made = live.call("figma_build", markup="<rect/>").json["id"]
    by_hand(live, made, "figma.root.children[1].appendChild(node)", remote=True)
    assert "parent" in refused_undo(live)
    live.rig.flush_events()
    assert made in live.call("figma_changes").text


def test_a_top_frames_mode_is_listed_although_its_selection_is_reported_later(open_live):
    live = open_live(options={"event_delay": 9000})
    board = draw_scene(live).board
    live.rig.person(THEME)
    switch = "figma.currentPage.selection = [node];" + SETTINGS["explicitVariableModes"]
    assert summary(listed_after(live, lambda: by_hand(live, board, switch))) == [
        (board, "changed", "person", ["explicitVariableModes"])
    ]
