"""Undo refuses where someone has changed what it would take back, and only there."""

import json
import re

import pytest

from tests.support.harness import wait_until
from tests.support.scene import (
    child_names,
    look,
)
from tests.support.scene_calls import interrupted, script
from tests.support.undoing import (
    CARD,
    IN_THE_WAY,
    UNRELATED,
    any_events,
    anyone,
    by_hand,
    call_then_edit,
    edit,
    events_in_one_batch,
    refused_undo,
    rename,
    undo,
)


@pytest.mark.parametrize("persons_edit", IN_THE_WAY.values(), ids=IN_THE_WAY)
def test_refuses_and_names_the_layer_if_the_person_changed_what_it_would_take_back(live, scene, persons_edit):
    call_then_edit(live, scene, persons_edit)
    assert re.search(r"changed since: .*\d+:\d+", refused_undo(live))


@pytest.mark.parametrize("persons_edit", UNRELATED.values(), ids=UNRELATED)
def test_an_unrelated_edit_is_no_obstacle(live, scene, persons_edit):
    call_then_edit(live, scene, persons_edit)
    expected = live.rig.dump()
    layers = expected["document"]["children"][0]["children"]
    layers[:] = [layer for layer in layers if layer["name"] != "card"]
    layers[0]["children"][0]["name"] = "a"
    undo(live)
    assert live.rig.dump() == expected


@pytest.mark.parametrize(
    ("body", "persons_edit", "ending"),
    [
        ("figma.createStar();", "figma.currentPage.findOne((n) => n.type === 'STAR').opacity = 0.5", ""),
        (
            "const star = figma.createStar();",
            "figma.currentPage.findOne((n) => n.type === 'STAR').x = 9",
            "star.name = 'x'",
        ),
        ("await helpers.setText(label, 'New');", "label.characters = 'Mine'", ""),
        ("a.resize(50, 50);", "a.resize(60, 60)", "a.name = 'x'"),
    ],
)
def test_an_edit_of_the_calls_work_while_it_waits_stops_undo(live, scene, body, persons_edit, ending):
    with events_in_one_batch(live):
        assert not interrupted(live, scene, body, persons_edit, ending).is_error
    refused_undo(live)


@pytest.mark.parametrize(
    ("body", "persons_edit", "ending", "kept"),
    [
        ("a.resize(50, 50);", "a.resize(60, 60)", "a.resize(70, 70)", "node.width === 60"),
        ("figma.createStar();", "a.opacity = 0.5", "a.opacity = 0.7", "node.opacity === 0.5"),
        ("figma.createStar();", "a.resize(9, 9)", "board.resize(500, 500)", "node.width === 9"),
        (
            "figma.createStar();",
            "a.x += 9",
            "await helpers.command('group', {nodeId: board}); a.x = 0",
            "node.x === 19",
        ),
    ],
)
def test_an_edit_that_the_call_wrote_over_comes_back(live, scene, body, persons_edit, ending, kept):
    assert not interrupted(live, scene, body, persons_edit, ending).is_error
    undo(live)
    assert look(live, scene.a, kept)


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_build_is_watched_while_it_lets_the_editor_draw(live, scene, is_edited):
    before = live.rig.dump()
    markup = '<frame name="list" layout="column">' + "<rect/>" * 150 + "</frame>"
    live.rig.plugin("""const answer = figma.ui.onmessage, now = Date.now;
        let ahead = 0;
        Date.now = () => now() + (ahead += 10);
        figma.ui.onmessage = (message) => {
          const list = figma.currentPage.findChild((layer) => layer.name === "list");
          if (message.type !== "answer" || !list || !list.children.length) return answer(message);
          [figma.ui.onmessage, Date.now] = [answer, now];
          globalThis.goOn = () => answer(message);
        };""")
    with events_in_one_batch(live):
        request = live.begin("figma_build", markup=markup)
        wait_until(lambda: live.rig.plugin("return Boolean(globalThis.goOn)"))
        if is_edited:
            live.rig.person("figma.currentPage.findChild((n) => n.name === 'list').children[0].cornerRadius = 3")
        live.rig.plugin("goOn(); globalThis.goOn = null")
        assert not live.answer(request).is_error
    if is_edited:
        assert "cornerRadius" in refused_undo(live)
    else:
        undo(live)
        assert live.rig.dump() == before


def test_a_text_keeps_the_persons_size_when_its_words_go_back(live, scene):
    live.call("figma_edit", nodeId=scene.label, set={"text": "Changed"})
    live.rig.person(script(scene, "label.fontSize = 40"))
    undo(live)
    assert look(live, scene.label, "[node.characters, node.fontSize]") == ["Hello", 40]


def test_refuses_once_the_person_has_undone_the_call(live, scene):
    with events_in_one_batch(live):
        rename(live, scene.a, "first")
        rename(live, scene.a, "second")
        live.rig.undo()
    refused_undo(live)


def test_the_persons_selection_is_no_obstacle(live, scene):
    live.rig.configure(selection_step=True)
    rename(live, scene.a, "first")
    rename(live, scene.b, "second")
    for name in ("a", "label"):
        live.rig.person(script(scene, f"figma.currentPage.selection = [{name}]"))
    undo(live)
    assert child_names(live, scene.board)[:2] == ["first", "b"]


def test_a_collaborator_is_an_obstacle_only_on_the_same_layers(live, scene):
    rename(live, scene.a, "agent")
    live.rig.person(script(scene, "label.name = 'theirs'"), remote=True)
    undo(live)
    assert [look(live, layer, "node.name") for layer in (scene.a, scene.label)] == ["a", "theirs"]
    copy = live.command("clone", nodeId=scene.board)["id"]
    live.rig.person(f"(await figma.getNodeByIdAsync('{copy}')).children[0].name = 'theirs'", remote=True)
    refused_undo(live)


@any_events
@anyone
def test_unrelated_edits_are_no_obstacle(live, scene, events, remote):
    live.rig.configure(**events)
    card = live.call("figma_build", markup=CARD).json["id"]
    edit(live, scene.a, width=33, fill="#f00")
    by_hand(live, scene.loose, "node.x = 77; figma.createStar().name = 'star'", remote)
    by_hand(live, scene.b, "node.remove()", remote)
    by_hand(live, scene.a, "node.name = 'mine'", remote)
    undo(live, count=2)
    assert look(live, card, "node") is None
    assert look(live, scene.a, "[node.name, node.width, node.fills[0].color.r]") == ["mine", 100, 0]
    assert child_names(live, scene.page) == ["board", "row", "loose", "star"]
    assert look(live, scene.loose, "node.x") == 77


@any_events
@anyone
def test_undo_changes_nothing_and_names_the_layer_that_someone_changed(live, scene, events, remote):
    live.rig.configure(**events)
    edit(live, [scene.a, scene.b], opacity=0.5)
    edit(live, scene.c, name="later")
    by_hand(live, scene.b, "node.opacity = 0.25", remote)
    refusal = refused_undo(live, count=2)
    assert json.loads(refusal)["error"]["layers"] == [scene.b]


@pytest.mark.parametrize(
    "theirs",
    [
        "node.children[0].characters = 'Mine'",
        "node.children[0].setRangeFontSize(0, 2, 40)",
        "node.children[1].cornerRadius = 5",
        "node.children[1].resize(7, 7)",
        "node.children[1].locked = true",
        "node.children[1].remove()",
        "node.appendChild(node.children[0])",
        "node.appendChild(figma.createStar())",
        "node.x += 50",
        "node.children[1].exportSettings = [{format: 'PNG'}]",
        "await node.setReactionsAsync([{trigger: {type: 'ON_CLICK'}, actions: [{type: 'BACK'}]}])",
    ],
)
def test_a_new_layer_that_someone_worked_on_is_not_removed(live, scene, theirs):
    live.rig.configure(drop_events=True)
    card = live.call("figma_build", markup=CARD).json["id"]
    by_hand(live, card, theirs)
    refused_undo(live)


UNSEEN_OPTIONS = {
    "limit": "n.maxWidth = 900",
    "truncation": "await figma.loadFontAsync(n.children[0].fontName); n.children[0].textTruncation = 'ENDING'",
    "mode": "n.setExplicitVariableModeForCollection(theme, theme.modes[0].modeId)",
    "binding": "n.setBoundVariable('itemSpacing', zero)",
}


@pytest.mark.parametrize("option", UNSEEN_OPTIONS.values(), ids=UNSEEN_OPTIONS)
@pytest.mark.parametrize("is_copy", [False, True], ids=["built", "copied"])
def test_undo_keeps_a_new_layer_on_which_the_person_set_what_no_export_shows(open_live, option, is_copy):
    live = open_live()
    live.rig.configure(drop_events=True)
    markup = "<column><column name=Inner><text>Plan</text></column></column>"
    made = live.call("figma_build", markup=markup).json["id"]
    if is_copy:
        live.command("clone", nodeId=made)
    live.rig.person(f"""
        const theme = figma.variables.createVariableCollection("Theme");
        const zero = figma.variables.createVariable("zero", theme, "FLOAT");
        const n = figma.currentPage.findAll((layer) => layer.name === "Inner").pop();
        {option}""")
    before = live.rig.dump()
    assert live.error("figma_history", action="undo")["code"] == "UNDO_REFUSED"
    assert live.rig.dump() == before


@pytest.mark.parametrize("index", [0, 2])
def test_a_new_layer_stays_once_someone_has_reordered_it_among_older_ones(live, scene, index):
    before = live.rig.dump()
    live.eval(script(scene, f"board.insertChild({index}, figma.createStar())"))
    live.command("reorder", nodeId=scene.c, to="back")
    undo(live, count=2)
    assert live.rig.dump() == before
    live.eval(script(scene, f"board.insertChild({index}, figma.createStar())"))
    live.rig.person(script(scene, f"board.appendChild(board.children[{index}])"))
    assert "parent" in refused_undo(live)


@pytest.mark.parametrize("theirs", ["cornerRadius = 5", "strokeWeight = 5", "clipsContent = false", "paddingTop = 5"])
def test_a_later_move_of_a_new_layer_does_not_cover_for_an_edit_during_the_call(live, scene, theirs):
    body = "const box = figma.createFrame(); board.appendChild(box); box.layoutMode = 'VERTICAL';"
    assert not interrupted(live, scene, body, f"board.children[4].{theirs}", "box.x = 9; box.resize(9, 90)").is_error
    assert theirs.split()[0] in refused_undo(live)


@pytest.mark.parametrize("theirs", ["", "board.children[4].fills = []"])
def test_a_new_layer_that_only_follows_the_calls_style_is_rolled_back(live, scene, theirs):
    style = by_hand(
        live, scene.a, "await node.setFillStyleIdAsync(figma.createPaintStyle().id); return node.fillStyleId"
    )
    ending = f"(await figma.getStyleByIdAsync('{style}')).paints = [figma.util.solidPaint('#123')]; throw 'stop'"
    error = interrupted(live, scene, "board.appendChild(a.clone());", theirs, ending).json["error"]
    assert error["rolledBack"] is not bool(theirs)
