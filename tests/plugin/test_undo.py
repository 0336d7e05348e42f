"""figma_history undoes the agent's calls, and never the person's edit or an earlier call."""

import contextlib
import re

import pytest

from tests.support.harness import Client, wait_until
from tests.support.scene import MISSING, USUAL_FIGMA, child_names, draw_scene, entry, impatient, look
from tests.support.scene_calls import SCRIPTS, interrupted, mixed_batch, script


@pytest.fixture
def scene(live):
    live.rig.configure(**USUAL_FIGMA)
    return draw_scene(live)


def undo(live, **arguments):
    return live.call("figma_history", action="undo", **arguments).json


def refused_undo(live, **arguments):
    before, depth = live.rig.dump(), live.rig.undo_depth()
    error = live.error("figma_history", action="undo", **arguments)
    assert (live.rig.dump(), live.rig.undo_depth()) == (before, depth)
    assert error["code"] == "UNDO_REFUSED"
    return error["message"]


def rename(live, layer_id, name):
    live.call("figma_edit", nodeId=layer_id, set={"name": name})


@contextlib.contextmanager
def events_in_one_batch(live):
    """As in a background file, where all that happens for a minute is reported together."""
    live.rig.configure(hold_events=True)
    yield
    live.rig.configure(hold_events=False)


def test_a_writing_call_is_one_step_and_a_reading_call_is_none(live, scene):
    before, depth = live.rig.dump(), live.rig.undo_depth()
    live.call("figma_batch", commands=mixed_batch(scene))
    live.eval("figma.currentPage.children.length")
    live.call("figma_metadata", nodeId=scene.board)
    assert live.rig.undo_depth() == depth + 1
    live.rig.undo()
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    "figma",
    [{}, {"trigger_undo": "documented"}, {"undo_delay": 30}, {"own_origin": "REMOTE"}, {"layout_events": False}],
    ids=str,
)
def test_undoes_the_last_calls_one_by_one_or_together(live, scene, figma):
    live.rig.configure(**figma)
    states = [live.rig.dump()]
    for commands in ([entry("clone", nodeId=scene.row)], [entry("flatten", nodeId="$0.id")], mixed_batch(scene)):
        if commands[0]["command"] == "flatten":
            commands = [entry("clone", nodeId=scene.d), *commands]
        live.call("figma_batch", commands=commands)
        states.append(live.rig.dump())
    assert undo(live)["undone"][0]["tool"] == "figma_batch"
    assert live.rig.dump() == states[2]
    assert len(undo(live, count=2)["undone"]) == 2
    assert live.rig.dump() == states[0]


@pytest.mark.parametrize("body", SCRIPTS.values(), ids=SCRIPTS)
def test_undoes_a_script_past_one_that_only_read(live, scene, body):
    before = live.rig.dump()
    live.eval(script(scene, body))
    live.eval("figma.currentPage.findAll().length")
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("same_value_step", [False, True])
def test_undoing_a_call_that_changed_nothing_spares_the_one_before(live, scene, same_value_step):
    live.rig.configure(same_value_step=same_value_step)
    rename(live, scene.a, "earlier")
    after_first = live.rig.dump()
    for idle_call in (
        lambda: rename(live, scene.a, "earlier"),
        lambda: live.eval(script(scene, "a.name = a.name")),
        lambda: live.command("reorder", nodeId=scene.a, to="back"),
        lambda: live.error("figma_batch", commands=[entry("clone", nodeId=scene.b), MISSING]),
        lambda: live.error("figma_eval", code="null.x"),
    ):
        idle_call()
        undo(live)
        assert live.rig.dump() == after_first
    undo(live)
    assert look(live, scene.a, "node.name") == "a"


IN_THE_WAY = {
    "the same property": "a.name = 'mine'",
    "the same layer's deletion": "a.remove()",
    "a new layer's child": "card.children[0].cornerRadius = 8",
    "a new layer's size": "card.children[0].resize(7, 7)",
    "a new layer's order": "card.appendChild(card.children[0])",
    "a new layer's place": "card.x += 10",
    "an addition to a new layer": "card.appendChild(figma.createStar())",
    "a deletion from a new layer": "card.children[0].remove()",
}
UNRELATED = {
    "another layer": "label.name = 'mine'",
    "another property": "a.opacity = 0.5",
    "the parent": "board.x += 10",
    "the order in auto layout": "label.parent.appendChild(label)",
    "a creation": "figma.createEllipse()",
    "a deletion": "label.remove()",
    "a variable": "figma.variables.createVariableCollection('mine')",
    "a style": "figma.createPaintStyle()",
    "a page": "figma.createPage()",
    "a component's deletion": "figma.currentPage.findOne((layer) => layer.type === 'COMPONENT').remove()",
}
PERSONS_EDITS = {**IN_THE_WAY, **UNRELATED}


def call_then_edit(live, scene, persons_edit, *more, is_late=True):
    live.rig.person("figma.createComponent()")
    live.rig.flush_events()
    with events_in_one_batch(live):
        card = entry("build", markup='<frame name="card" layout="row"><rect/><rect/></frame>')
        live.call("figma_batch", commands=[card, entry("edit", nodeId=scene.a, set={"name": "agent"}), *more])
        if not is_late:
            live.rig.flush_events()
        live.rig.person(
            script(scene, f"const card = figma.currentPage.findOne((n) => n.name === 'card'); {persons_edit}")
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


@pytest.mark.parametrize("is_late", [False, True], ids=["prompt", "late"])
@pytest.mark.parametrize("persons_edit", PERSONS_EDITS.values(), ids=PERSONS_EDITS)
def test_a_deletion_is_not_undone_after_any_edit_by_the_person(live, scene, persons_edit, is_late):
    call_then_edit(live, scene, persons_edit, entry("delete", nodeId=scene.d), is_late=is_late)
    assert "could remove other work" in refused_undo(live)


@pytest.mark.parametrize("person_edit", ["split", "merge"])
@pytest.mark.parametrize(
    "persons_edit",
    ["label.name = 'mine'", "a.name = 'mine'", "a.x += 9", "board.opacity = 0.5", PERSONS_EDITS["a variable"]],
)
def test_nor_after_an_edit_during_the_call(live, scene, person_edit, persons_edit):
    live.rig.configure(person_edit=person_edit)
    with events_in_one_batch(live):
        assert not interrupted(live, scene, "a.name = 'agent';", persons_edit, "board.children[3].remove()").is_error
    refused_undo(live)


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


@pytest.mark.parametrize("first", ["a.opacity = 0.5", "label.name = 'first'", "board.resize(500, 500)"])
@pytest.mark.parametrize("second", ["a.name = 'second'", "a.name = 'second'; null.x"])
def test_an_edit_between_two_calls_outlasts_their_undo(live, scene, first, second):
    before = live.rig.dump()
    with events_in_one_batch(live):
        live.eval(script(scene, first))
        live.rig.person(script(scene, "a.name = 'mine'"))
        live.attempt("figma_eval", code=script(scene, second))
        assert len(undo(live, count=2)["undone"]) == 2
    before["document"]["children"][0]["children"][0]["children"][0]["name"] = "mine"
    assert live.rig.dump() == before


@pytest.mark.parametrize("second", ["a", "b"])
def test_no_call_is_undone_if_an_older_one_cannot_be(live, scene, second):
    rename(live, scene.a, "first")
    live.rig.person(script(scene, "a.name = 'mine'"))
    rename(live, getattr(scene, second), "second")
    assert scene.a in refused_undo(live, count=2)


def test_undoes_one_chosen_call(live, scene):
    for layer, name in ((scene.a, "first"), (scene.b, "second"), (scene.b, "third"), (scene.c, "fourth")):
        rename(live, layer, name)
    assert scene.b in refused_undo(live, call=3)
    assert undo(live, call=4)["undone"] == [{"tool": "figma_edit", "changed": scene.a}]
    assert child_names(live, scene.board) == ["a", "third", "fourth", "d"]
    assert live.error("figma_history", action="undo", call=2, count=2)["code"] == "BAD_ARGUMENT"


def test_a_deletion_is_undone_only_as_the_newest_call(live, scene):
    live.command("delete", nodeId=scene.a)
    rename(live, scene.b, "later")
    assert "not the newest" in refused_undo(live, count=2)
    assert "not the newest" in refused_undo(live, call=2)


@pytest.mark.parametrize(
    ("change", "persons_edit", "left"),
    [
        ({"width": 30}, "a.x = 77; a.resize(30, 44)", [77, 20, 100, 44]),
        ({"x": 30}, "a.y = 77; a.resize(9, 9)", [10, 77, 9, 9]),
    ],
)
def test_only_the_part_of_the_geometry_that_the_call_changed_goes_back(live, scene, change, persons_edit, left):
    live.call("figma_edit", nodeId=scene.a, set=change)
    live.rig.person(script(scene, persons_edit))
    undo(live)
    assert look(live, scene.a, "[node.x, node.y, node.width, node.height]") == left


def test_a_moved_layer_returns_to_its_neighbour_among_the_persons_new_layers(live, scene):
    live.command("append", nodeId=scene.c, parentId=scene.row)
    live.rig.person(script(scene, "board.insertChild(0, figma.createStar())"))
    undo(live)
    assert child_names(live, scene.board) == ["Star", "a", "b", "c", "d"]


def test_a_text_keeps_the_persons_size_when_its_words_go_back(live, scene):
    live.call("figma_edit", nodeId=scene.label, set={"text": "Changed"})
    live.rig.person(script(scene, "label.fontSize = 40"))
    undo(live)
    assert look(live, scene.label, "[node.characters, node.fontSize]") == ["Hello", 40]


def test_a_new_mode_stays_once_the_person_has_given_it_a_value(open_live):
    live = open_live()
    live.rig.person("figma.variables.createVariable('gap', figma.variables.createVariableCollection('Sizes'), 'FLOAT')")
    before = live.rig.dump()
    live.command("set_collection", collection="Sizes", modes=["Mode 1", "Wide"])
    undo(live)
    assert live.rig.dump() == before
    live.command("set_collection", collection="Sizes", modes=["Mode 1", "Wide"])
    live.rig.person("""const [gap] = await figma.variables.getLocalVariablesAsync();
        gap.setValueForMode(Object.keys(gap.valuesByMode)[1], 24)""")
    assert "Sizes" in refused_undo(live)


def test_a_groups_resize_goes_back_without_figmas_undo(live, scene):
    group = live.command("group", nodeId=[scene.a, scene.c])["id"]
    before = live.rig.dump()
    live.call("figma_edit", nodeId=group, set={"width": 110, "height": 50})
    rename(live, scene.b, "later")
    undo(live, count=2)
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    "use",
    [
        "a.setBoundVariable('opacity', v)",
        "const w = figma.variables.createVariable('w', c, 'FLOAT');"
        "w.setValueForMode(c.defaultModeId, figma.variables.createVariableAlias(v))",
    ],
    ids=["layer", "alias"],
)
def test_a_new_variable_stays_once_the_person_has_used_it(open_live, use):
    live = open_live()
    scene = draw_scene(live)
    live.rig.person("figma.variables.createVariableCollection('Sizes')")
    before = live.rig.dump()
    make = {"variable": "gap", "collection": "Sizes", "value": 8}
    live.command("set_variable", **make)
    live.call("figma_edit", nodeId=scene.row, set={"gap": "$gap"})
    undo(live, count=2)
    assert live.rig.dump() == before
    live.command("set_variable", **make)
    found = """const [v] = await figma.variables.getLocalVariablesAsync();
        const [c] = await figma.variables.getLocalVariableCollectionsAsync();"""
    live.rig.person(script(scene, found + use))
    rename(live, scene.b, "later")
    assert "in use" in refused_undo(live, count=2)


def test_an_undo_of_several_calls_is_one_step(live, scene):
    rename(live, scene.a, "first")
    rename(live, scene.b, "second")
    done = live.rig.dump()
    undo(live, count=2)
    live.rig.undo()
    assert live.rig.dump() == done


def test_a_stretched_layer_that_was_squeezed_to_nothing_gets_its_size_back(live, scene):
    look(live, scene.a, "void (node.constraints = {horizontal: 'MIN', vertical: 'STRETCH'})")
    before = live.rig.dump()
    live.call("figma_edit", nodeId=scene.board, set={"height": 40})
    undo(live)
    assert live.rig.dump() == before


def test_a_later_call_on_a_variable_does_not_hide_a_conflict_of_an_older_one(open_live):
    live = open_live()
    live.command("set_collection", collection="Sizes")
    live.command("set_variable", variable="gap", collection="Sizes", value=8)
    box = live.call("figma_build", markup="<row><rect name=Box/></row>").json["names"]["Box"]
    live.command("set_variable", variable="gap", value=9)
    look(live, box, "node.opacity = 0.5")
    assert box in refused_undo(live, count=2)


def test_says_so_if_figma_ends_no_undo_steps_where_that_cannot_be_tried_first(open_live):
    live = open_live(editor="figjam", options={"commit_undo": False})
    live.command("delete", nodeId=live.call("figma_build", markup="<rect/>").json["id"])
    assert live.error("figma_history", action="undo")["code"] == "UNDO_UNCERTAIN"


def test_undoes_a_call_that_went_on_with_the_layers_that_it_set_free(live, scene):
    before = live.rig.dump()
    live.call(
        "figma_batch", commands=[entry("ungroup", nodeId=scene.board), entry("edit", nodeId=scene.a, set={"x": 3})]
    )
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("change", [{"x": -33}, {"width": 30, "y": 70}, {"rotation": 30}, "group", "leave"], ids=str)
def test_a_change_within_a_group_in_auto_layout_goes_back_without_figmas_undo(live, scene, change):
    group = live.command("group", nodeId=[scene.first, scene.label])["id"]
    before = live.rig.dump()
    if change == "leave":
        live.command("append", nodeId=scene.first, parentId=scene.board)
    elif change == "group":
        live.call("figma_edit", nodeId=group, set={"width": 64})
    else:
        live.call("figma_edit", nodeId=scene.first, set=change)
    rename(live, scene.b, "later")
    undo(live, count=2)
    assert live.rig.dump() == before


def test_a_resized_text_hugs_again_though_its_font_was_never_loaded(open_live):
    live = open_live()
    scene = draw_scene(live)
    live.rig.restart_plugin()
    before = live.rig.dump()
    live.eval(script(scene, "label.resize(43, 40)"))
    undo(live)
    assert live.rig.dump() == before


def test_a_new_component_stays_once_the_person_has_an_instance(live, scene):
    main = live.call("figma_build", markup="<component name=Chip size=9/>").json["id"]
    look(live, main, "node.createInstance().id")
    assert "in use" in refused_undo(live)


def test_undoes_a_script_whose_helper_waited_for_a_font(live, scene):
    before = live.rig.dump()
    live.rig.configure(font_delay=40)
    live.eval("""const box = figma.createFrame();
        await helpers.createText("Slow", {parent: box, font: "Inter:Black"});
        await new Promise((go) => setTimeout(go, 30));
        await helpers.set(box, {fill: "#f00", width: 20});""")
    undo(live)
    assert live.rig.dump() == before


def test_waits_for_events_that_are_a_minute_late(live, scene):
    before = live.rig.dump()
    with events_in_one_batch(live):
        live.command("delete", nodeId=scene.a)
        with impatient(live):
            assert "in the background" in refused_undo(live)
        live.rig.plugin("const now = Date.now; Date.now = () => now() + 60000")
    live.rig.flush_events()
    undo(live)
    assert live.rig.dump() == before


def test_an_earlier_calls_late_events_cannot_cover_for_the_person(live, scene):
    with events_in_one_batch(live):
        copy = live.command("clone", nodeId=scene.a)["id"]
        live.command("delete", nodeId=scene.b)
        look(live, copy, "node.cornerRadius = 4")
    refused_undo(live)


def test_refuses_once_the_person_has_undone_the_call(live, scene):
    with events_in_one_batch(live):
        rename(live, scene.a, "first")
        rename(live, scene.a, "second")
        live.rig.undo()
    refused_undo(live)


def test_undoes_the_deletion_of_a_component_that_figma_keeps_for_its_instances(live, scene):
    main = live.rig.person("const main = figma.createComponent(); main.createInstance(); return main.id")
    live.rig.flush_events()
    before = live.rig.dump()
    live.command("delete", nodeId=main)
    undo(live)
    assert live.rig.dump() == before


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


def test_each_agent_undoes_its_own_calls(open_live):
    live = open_live()
    scene = draw_scene(live)
    rename(live, scene.a, "one")
    with Client(live.home) as other:
        rename(other, scene.b, "two")
        undo(live)
        assert child_names(live, scene.board)[:2] == ["a", "two"]
        undo(other)
    assert child_names(live, scene.board)[:2] == ["a", "b"]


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


def test_connectors_that_follow_a_sticky_are_not_taken_for_the_persons_edit(open_live):
    live = open_live(editor="figjam")
    markup = '<sticky name="s">Hi</sticky><sticky name="t">There</sticky><connector from="s" to="t"/>'
    sticky = live.call("figma_build", markup=markup).json["id"]
    live.rig.flush_events()
    before = live.rig.dump()
    for command in (entry("edit", nodeId=sticky, set={"y": 900}), entry("delete", nodeId=sticky)):
        live.call("figma_batch", commands=[command])
        undo(live)
        assert live.rig.dump() == before


def test_saves_a_named_version(live, scene):
    assert live.call("figma_history", action="snapshot", title="Before the rebrand").json["id"]
    assert "Before the rebrand" in str(live.rig.stats()["versions"])
    assert "needs a title" in live.error("figma_history", action="snapshot", title=" ")["message"]
    live.rig.configure(version_result="null")
    assert live.error("figma_history", action="snapshot", title="Again")["code"] == "VERSION_UNCONFIRMED"


def let_it_stall(live):
    live.rig.panel("((now) => void (Date.now = () => now() + 6000))(Date.now)")


def test_a_hung_library_call_blocks_neither_later_calls_nor_their_undo(open_live):
    live = open_live(options={"hang": ["importComponentByKeyAsync"]})
    assert live.error("figma_history", action="undo")["code"] == "NOTHING_TO_UNDO"
    scene = draw_scene(live)
    hung = "figma.createStar(); await figma.importComponentByKeyAsync('key')"
    assert live.error("figma_eval", code=hung, timeoutMs=50)["code"] == "TIMEOUT"
    let_it_stall(live)
    rename(live, scene.a, "later")
    undo(live)
    assert look(live, scene.a, "node.name") == "a"
    assert child_names(live, scene.page)[-1] == "Star"


def test_a_write_after_its_time_out_is_reported_and_can_be_undone(live, scene):
    rename(live, scene.c, "earlier")
    late = script(scene, "while (!globalThis.go) await new Promise((go) => setTimeout(go, 2)); return a.name = 'late'")
    handle = live.error("figma_eval", code=late, timeoutMs=50)["handle"]
    let_it_stall(live)
    rename(live, scene.b, "next")
    live.rig.plugin("globalThis.go = true")
    wait_until(lambda: look(live, scene.a, "node.name") == "late")
    assert live.call("figma_history", action="result", handle=handle).json["result"] == "late"
    undo(live)
    assert child_names(live, scene.board)[:3] == ["a", "next", "earlier"]


@pytest.mark.parametrize("ending", ["gap.name = 'a'", "figma.variables.createVariableCollection('More')"])
def test_an_edit_of_a_variable_is_noticed_though_the_call_then_writes_variables_too(open_live, ending):
    live = open_live(options={"person_edit": "merge"})
    find = "(await figma.variables.getLocalVariablesAsync())[0]"
    live.rig.person("figma.variables.createVariable('gap', figma.variables.createVariableCollection('Sizes'), 'FLOAT')")
    code = f"const gap = {find}; figma.createStar(); await new Promise((go) => (globalThis.goOn = go)); {ending}"
    code += "; figma.currentPage.children[0].remove()"
    live.rig.person("figma.createEllipse()")
    live.rig.flush_events()
    request = live.begin("figma_eval", code=code)
    wait_until(lambda: live.rig.plugin("return Boolean(globalThis.goOn)"))
    live.rig.plugin("await new Promise((end) => setTimeout(end, 20))")
    live.rig.person(f"{find}.description = 'mine'")
    live.rig.plugin("goOn()")
    assert not live.answer(request).is_error
    assert "variables" in refused_undo(live)


def test_layers_that_a_call_moves_by_their_constraints_are_no_sign_of_the_person(open_live):
    own = open_live()
    badge = "<rect name=Badge position=absolute x=5 y=5 size=8 constraints='right bottom'/>"
    names = own.call("figma_build", markup=f"<row width=200><rect name=Tile size=20/>{badge}</row>").json["names"]
    before = own.rig.dump()
    own.rig.flush_events()
    own.call("figma_edit", nodeId=names["Tile"], set={"height": 50})
    own.rig.flush_events()
    own.call("figma_history", action="undo")
    assert own.rig.dump() == before
    own.rig.configure(hold_events=True)
    own.call("figma_edit", nodeId=names["Tile"], set={"height": 50})
    look(own, names["Badge"], "node.x = 99")
    own.rig.configure(hold_events=False)
    own.call("figma_history", action="undo")
    assert look(own, names["Badge"], "[node.x, node.y]") == [99, 5]


def test_instances_that_follow_an_edit_of_their_component_are_no_sign_of_the_person(open_live):
    own = open_live()
    markup = (
        "<component name=Tag row><text>A</text></component><row><instance of=Tag/><instance name=Last of=Tag/></row>"
    )
    names = own.call("figma_build", markup=markup).json["names"]
    before = own.rig.dump()
    own.call("figma_edit", nodeId=names["Tag"], set={"padding": 20})
    own.call("figma_history", action="undo")
    assert own.rig.dump() == before
