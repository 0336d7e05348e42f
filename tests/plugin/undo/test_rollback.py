"""All or nothing: a call that fails leaves the file as it was, or says what remains."""

import itertools
import json

import pytest

from tests.support.scene import (
    MISSING,
    PAUSE,
    SLOW_MACHINE,
    child_names,
    entry,
    look,
    outcome_of,
    paused,
)
from tests.support.scene_calls import SCRIPTS, interrupted, mixed_batch, script
from tests.support.sequences import answer_skipping_waits
from tests.support.undoing import (
    CARD,
    any_events,
    anyone,
    by_hand,
)


def irreversible_batch(scene):
    return [
        entry("edit", nodeId=scene.a, set={"name": "renamed"}),
        entry("flatten", nodeId=[scene.a, scene.b]),
        entry("ungroup", nodeId=scene.row),
        entry("clone", nodeId=scene.c),
        entry("delete", nodeId=scene.d),
    ]


@pytest.mark.parametrize("make_batch", [mixed_batch, irreversible_batch])
def test_a_failure_at_any_write_leaves_the_file_unchanged(live, scene, make_batch):
    before = live.rig.dump()
    commands = make_batch(scene)
    failed_commands = set()
    for write in itertools.count(1):
        live.rig.stats(reset=True)
        live.rig.fail_at(write)
        answer = live.attempt("figma_batch", commands=commands)
        if not live.rig.stats()["failures"]:
            break
        assert answer.is_error, (write, answer.text)
        assert live.rig.dump() == before, (write, answer.text)
        failed_commands.add(answer.json["error"].get("index", "the deletions"))
    live.rig.fail_at(None)
    assert not answer.is_error, answer.text
    assert failed_commands == {at for at, given in enumerate(commands) if given["command"] != "delete"} | {
        "the deletions"
    }


def test_a_failure_after_any_command_needs_no_events(live, scene):
    live.rig.configure(hold_events=True)
    before = live.rig.dump()
    commands = mixed_batch(scene)
    for count in range(1, len(commands) + 1):
        error = live.error("figma_batch", commands=[*commands[:count], MISSING])
        assert (error["index"], error["rolledBack"]) == (count, True)
        assert live.rig.dump() == before, count


def test_layers_from_several_parents_return_to_their_indexes(live, scene):
    before = live.rig.dump()
    for layers in itertools.permutations([scene.first, scene.c, scene.loose]):
        live.error("figma_batch", commands=[entry("insert", nodeId=layers, parentId=scene.board, index=0), MISSING])
        assert live.rig.dump() == before


def test_a_group_that_was_emptied_comes_back(live, scene):
    live.command("group", nodeId=live.command("group", nodeId=[scene.a, scene.b])["id"])
    before = live.rig.dump()
    live.error("figma_batch", commands=[entry("append", nodeId=[scene.a, scene.b], parentId=scene.row), MISSING])
    assert live.rig.dump() == before


def test_a_group_in_auto_layout_comes_back_in_shape(live, scene):
    live.command("group", nodeId=[scene.first, scene.label])
    before = live.rig.dump()
    live.error("figma_batch", commands=[entry("edit", nodeId=scene.first, set={"x": 33}), MISSING])
    assert live.rig.dump() == before


def test_a_hidden_layer_in_auto_layout_comes_back_in_place(live, scene):
    live.call("figma_edit", nodeId=scene.last, set={"visible": False})
    before = live.rig.dump()
    shown_first = [
        entry("edit", nodeId=scene.last, set={"visible": True}),
        entry("reorder", nodeId=scene.last, index=0),
    ]
    live.error("figma_batch", commands=[*shown_first, MISSING])
    assert live.rig.dump() == before


def test_a_frame_with_nothing_to_hug_gets_its_size_back(live, scene):
    live.command("delete", nodeId=[scene.first, scene.label, scene.last])
    before = live.rig.dump()
    for filling in (
        entry("append", nodeId=scene.board, parentId=scene.row),
        entry("build", markup='<rect width="7" height="7"/>', parentId=scene.row),
    ):
        live.error("figma_batch", commands=[filling, MISSING])
        assert live.rig.dump() == before


@pytest.mark.parametrize("slot_handles", ["stale", "kept"])
def test_a_layer_comes_back_out_of_a_slot(live, scene, slot_handles):
    live.rig.configure(slot_handles=slot_handles)
    holder = live.rig.person("const main = figma.createComponent(); main.createSlot(); return main.createInstance().id")
    live.rig.flush_events()
    before = live.rig.dump()
    commands = [entry("clone", nodeId=holder), entry("append", nodeId=scene.a, parentId="$0.children.0.id")]
    assert live.error("figma_batch", commands=[*commands, MISSING])["rolledBack"]
    assert live.rig.dump() == before
    copy, moved = live.call("figma_batch", commands=commands).json["results"]
    assert look(live, copy["id"], "node.children[0].children.map((child) => child.id)") == [moved["id"]]


@pytest.mark.parametrize("body", SCRIPTS.values(), ids=SCRIPTS)
def test_a_script_that_throws_is_rolled_back(live, scene, body):
    before = live.rig.dump()
    error = live.error("figma_eval", code=script(scene, body + "\nthrow new Error('stop')"))
    assert (error["rolledBack"], error["line"]) == (True, 3), error
    assert live.rig.dump() == before


def test_a_script_that_throws_without_writing_undoes_nothing(live, scene):
    before, depth = live.rig.dump(), live.rig.undo_depth()
    assert "rolledBack" not in live.error("figma_eval", code="null.x")
    assert (live.rig.dump(), live.rig.undo_depth()) == (before, depth)


@pytest.mark.parametrize("person_edit", ["split", "merge"])
def test_reversible_work_goes_and_the_persons_edit_stays(live, scene, person_edit):
    live.rig.configure(person_edit=person_edit, hold_events=True)
    body = "a.name = 'agent'; a.opacity = 0.5; figma.createFrame();"
    assert interrupted(live, scene, body, "a.name = 'person'; label.locked = true").json["error"]["rolledBack"]
    assert look(live, scene.a, "[node.name, node.opacity]") == ["person", 1]
    assert look(live, scene.label, "node.locked")
    assert child_names(live, scene.page) == ["board", "row", "loose"]


@pytest.mark.parametrize("person_edit", ["split", "merge"])
@pytest.mark.parametrize("edited", ["label", "board"])
def test_irreversible_work_stays_and_is_listed_if_the_person_edited(live, scene, person_edit, edited):
    live.rig.configure(person_edit=person_edit)
    body = "a.remove(); board.resize(500, 500); figma.createStar();"
    error = interrupted(live, scene, body, f"{edited}.name = 'person'").json["error"]
    assert error["rolledBack"] is False
    assert "the person has edited" in error["message"]
    assert {"deleted", "created"} <= {line.split()[0] for line in error["remains"]}
    assert look(live, getattr(scene, edited), "node.name") == "person"


@pytest.mark.parametrize("theirs", ["label", "figma.createStar()"])
def test_a_new_frame_stays_if_the_person_has_put_a_layer_in_it(live, scene, theirs):
    into_it = f"figma.currentPage.findOne((layer) => layer.name === 'box').appendChild({theirs})"
    error = interrupted(live, scene, "figma.createFrame().name = 'box';", into_it).json["error"]
    assert error["remains"][0].startswith('created "box"')
    assert live.eval("figma.currentPage.findOne((layer) => layer.name === 'box').children.length") == 1


def test_a_value_goes_back_to_the_persons_if_the_call_wrote_over_it(live, scene):
    assert interrupted(live, scene, "a.opacity = 0.25;", "a.opacity = 0.5", "a.opacity = 0.75; null.x").is_error
    assert look(live, scene.a, "node.opacity") == 0.5


@pytest.mark.parametrize(
    ("body", "persons_edit"),
    [
        ("await helpers.command('group', {nodeId: a});", "a.parent.name = 'mine'"),
        ("await helpers.set(a, {width: 20});", "a.resize(30, 30)"),
    ],
)
def test_an_arrangement_stays_if_the_person_has_built_on_it(live, scene, body, persons_edit):
    error = interrupted(live, scene, body, persons_edit).json["error"]
    assert scene.a in str(error["spared"])
    assert look(live, scene.a, "node.parent.name === 'mine' || node.width === 30")


def test_a_new_layer_stays_if_the_person_has_edited_it(live, scene):
    live.rig.configure(hold_events=True)
    theirs = "figma.currentPage.findOne((layer) => layer.type === 'STAR').name = 'mine'"
    body = "figma.createFrame().appendChild(figma.createStar()); figma.createEllipse();"
    error = interrupted(live, scene, body, theirs).json["error"]
    assert error["rolledBack"] is False
    assert live.eval("figma.currentPage.children.slice(3).map((layer) => layer.children[0].name)") == ["mine"]


def test_irreversible_work_stays_and_is_listed_while_events_are_late(live, scene):
    live.rig.configure(hold_events=True)
    request = live.begin("figma_batch", commands=[*irreversible_batch(scene), MISSING])
    error = answer_skipping_waits(live, request).json["error"]
    assert error["rolledBack"] is False
    assert [line.split()[0] for line in error["remains"]][:4] == ["flattened", "created", "ungrouped", "created"]
    assert "d" in child_names(live, scene.board)
    live.rig.configure(hold_events=False)
    live.call("figma_history", action="undo")
    assert child_names(live, scene.board) == ["a", "b", "c", "d"]


def test_scripts_see_layers_as_figma_gives_them(live, scene):
    body = """const seen = board.findAll((layer) => layer === a);
      figma.currentPage.selection = seen;
      return [seen[0] === a, a.parent === board, board.children.indexOf(a), Object.keys(a), JSON.stringify(a),
        "fills" in a, "children" in a, Object.isFrozen(a.fills), figma.currentPage.selection, typeof figma.mixed]"""
    summary = {"id": scene.a, "name": "a", "type": "RECTANGLE"}
    expected = [True, True, 0, ["id"], f'{{"id":"{scene.a}"}}', True, False, True, [summary], "symbol"]
    assert live.eval(script(scene, body)) == expected


@pytest.mark.parametrize("command", ["build", "clone", "append", "group"])
def test_a_grid_loses_the_rows_that_figma_added(live, scene, command):
    grid = live.call("figma_build", markup="<frame grid columns=2><rect name=Cell/><rect/></frame>").json
    params = {
        "build": {"markup": "<rect/>", "parentId": grid["id"]},
        "append": {"nodeId": scene.loose, "parentId": grid["id"]},
    }.get(command, {"nodeId": grid["names"]["Cell"]})
    before = live.rig.dump()
    assert live.error("figma_batch", commands=[entry(command, **params), MISSING])["rolledBack"]
    assert live.rig.dump() == before


@pytest.mark.parametrize("returns", [False, True])
def test_instances_keep_their_overrides_of_a_layer_that_left_the_component(live, scene, returns):
    markup = "<component name=Kit row><text name=Own prop=Label>x</text></component><instance of=Kit Label=Yo/>"
    names = live.call("figma_build", markup=markup).json["names"]
    before = live.rig.dump()
    moves = [entry("append", nodeId=names["Own"], parentId=parent) for parent in (scene.board, names["Kit"])]
    assert live.error("figma_batch", commands=[*moves[: 1 + returns], MISSING])["rolledBack"]
    assert live.rig.dump() == before


def test_a_new_table_is_no_sign_that_the_person_used_undo_during_a_pause(open_live):
    live = open_live(editor="figjam")
    live.rig.plugin("const now = Date.now; let ahead = 0; Date.now = () => now() + (ahead += 50)")
    table = live.call("figma_build", markup="<table><cell>a</cell><cell>b</cell></table>").json["id"]
    live.call("figma_history", action="undo")
    assert look(live, table, "node") is None


@any_events
@pytest.mark.parametrize("pauses", range(4))
def test_rollback_needs_no_events(live, scene, events, pauses):
    live.rig.configure(**events)
    if pauses:
        live.rig.plugin(SLOW_MACHINE % pauses)
    before = live.rig.dump()
    commands = [entry("edit", nodeId=scene.row, set={"padding": 9, "width": 700}), entry("build", markup=CARD)]
    commands += [entry("group", nodeId=[scene.a, scene.c]), entry("delete", nodeId=scene.b), MISSING]
    assert live.error("figma_batch", commands=commands)["rolledBack"]
    assert live.rig.dump() == before


def test_the_rollback_of_thousands_of_layers_spares_a_text_that_a_collaborator_retyped(open_live):
    live = open_live(options={"hold_events": True})
    code = f"""const list = figma.createFrame(), row = figma.createFrame();
        row.appendChild(await helpers.createText("Words"));
        for (let n = 0; n < 98; n++) row.appendChild(figma.createRectangle());
        list.appendChild(row);
        for (let n = 0; n < 45; n++) list.appendChild(row.clone());
        {PAUSE} throw new Error("stop")"""
    with paused(live, code) as request:
        assert live.rig.person("return figma.currentPage.findAll().length") == 4601
        retype = "const text = figma.currentPage.children[0].children[30].children[0]; text.characters = 'Mine';"
        text = live.rig.person(retype + "return text.id", remote=True)
    error = outcome_of(live, request).json["error"]
    assert look(live, text, "node.characters") == "Mine"
    assert error["remains"]


@anyone
def test_a_rollback_spares_and_lists_a_value_that_someone_wrote_over(live, scene, remote):
    live.rig.configure(drop_events=True)
    code = f"await helpers.command('edit', {json.dumps({'nodeId': [scene.a, scene.b], 'set': {'opacity': 0.5}})});"
    with paused(live, code + PAUSE + "throw new Error('stop')") as request:
        by_hand(live, scene.b, "node.opacity = 0.25", remote)
    assert scene.b in str(live.answer(request).json["error"]["spared"])
    assert [look(live, layer, "node.opacity") for layer in (scene.a, scene.b)] == [1, 0.25]


@pytest.mark.parametrize(
    "code",
    [
        "eval('figma.createStar(); figma.currentPage.children[0].opacity = 0.5')",
        "(0, eval)('figma.createStar()')",
        "globalThis.eval('figma.createStar()')",
        "new Function('n', 'figma.currentPage.children[0].x = n')(5)",
        "await Function('return async () => figma.createStar()')()()",
        "eval('eval(`eval(\"figma.createStar()\")`)')",
        "new Function('return eval')()('figma.createStar()')",
        "eval('Function(`figma.createStar()`)')()",
        "({eval}).eval('figma.createStar()')",
    ],
)
def test_the_writes_of_code_that_a_script_compiles_are_rolled_back(live, scene, code):
    before = live.rig.dump()
    error = live.error("figma_eval", code=f"{code}; throw new Error('stop')")
    assert (error["message"][:4], error["rolledBack"]) == ("stop", True)
    assert live.rig.dump() == before


@pytest.mark.parametrize("start", ["eval('({})()')", "Function('return ({})()')()"])
def test_compiled_code_that_fails_unawaited_fails_the_call(live, scene, start):
    before = live.rig.dump()
    work = "async () => { figma.createStar(); await figma.loadAllPagesAsync(); null.x }"
    assert live.error("figma_eval", code=start.format(work) + "; return 1")["rolledBack"]
    assert live.rig.dump() == before


def test_eval_is_refused_where_figma_does_not_let_it_be_replaced(open_live):
    live = open_live()
    live.rig.plugin(
        "const own = eval; Object.defineProperty(globalThis, 'eval', {get: () => own, configurable: false})"
    )
    for code in ("eval('figma.createStar()')", "Function('ev' + 'al(`figma.createStar()`)')()"):
        assert "writes of eval" in live.error("figma_eval", code=code)["message"]
    assert live.eval("figma.currentPage.children.length") == 0


@anyone
def test_a_moved_layer_that_someone_deletes_during_the_call_stays_deleted(live, scene, remote):
    with paused(live, f"figma.currentPage.appendChild(await helpers.node('{scene.a}')); {PAUSE} null.x") as request:
        by_hand(live, scene.a, "node.remove()", remote)
    assert answer_skipping_waits(live, request).json["error"]["rolledBack"]
    assert child_names(live, scene.board) == ["b", "c", "d"]


@any_events
def test_a_scripts_padding_goes_back_whenever_events_come(live, scene, events):
    live.rig.configure(**events)
    before = live.rig.dump()
    error = live.error("figma_eval", code=script(scene, "label.parent.paddingLeft = 40; throw new Error('stop')"))
    assert error["rolledBack"] and live.rig.dump() == before


@pytest.mark.parametrize("nth", range(4, 10))
def test_a_rollback_that_figma_rejects_half_way_never_claims_success(live, scene, nth):
    main = live.call("figma_build", markup="<component layout=row padding=4><rect/></component>").json["id"]
    before = live.rig.dump()
    commands = [entry("insert", nodeId=scene.loose, parentId=main, index=0, keepPosition=True)]
    commands += [entry("set_component_property", component=main, name="Shown", default=True), MISSING]
    live.rig.fail_at(nth)
    error = live.error("figma_batch", commands=commands)
    live.rig.fail_at(None)
    assert live.rig.dump() == before if error["rolledBack"] else error["remains"]
