"""Which calls undo takes back, the steps that they leave in Figma's history, and named versions."""

import pytest

from tests.support.harness import Client, wait_until
from tests.support.scene import (
    MISSING,
    child_names,
    draw_scene,
    entry,
    look,
)
from tests.support.scene_calls import SCRIPTS, mixed_batch, script
from tests.support.undoing import (
    CARD,
    any_events,
    edit,
    refused_undo,
    rename,
    undo,
)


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


def test_undoes_one_chosen_call(live, scene):
    for layer, name in ((scene.a, "first"), (scene.b, "second"), (scene.b, "third"), (scene.c, "fourth")):
        rename(live, layer, name)
    assert scene.b in refused_undo(live, call=3)
    assert undo(live, call=4)["undone"] == [{"tool": "figma_edit", "changed": scene.a}]
    assert child_names(live, scene.board) == ["a", "third", "fourth", "d"]
    assert live.error("figma_history", action="undo", call=2, count=2)["code"] == "BAD_ARGUMENT"


def test_an_undo_of_several_calls_is_one_step(live, scene):
    rename(live, scene.a, "first")
    rename(live, scene.b, "second")
    done = live.rig.dump()
    undo(live, count=2)
    live.rig.undo()
    assert live.rig.dump() == done


def test_undoes_a_script_whose_helper_waited_for_a_font(live, scene):
    before = live.rig.dump()
    live.rig.configure(font_delay=40)
    live.eval("""const box = figma.createFrame();
        await helpers.createText("Slow", {parent: box, font: "Inter:Black"});
        await new Promise((go) => setTimeout(go, 30));
        await helpers.set(box, {fill: "#f00", width: 20});""")
    undo(live)
    assert live.rig.dump() == before


def test_each_agent_undoes_its_own_calls(open_live):
    live = open_live()
    scene = draw_scene(live)
    rename(live, scene.a, "one")
    with Client(live.home) as other:
        rename(other, scene.b, "two")
        undo(live)
        assert child_names(live, scene.board)[:2] == ["a", "two"]
        other.call("figma_history", action="undo")
    assert child_names(live, scene.board)[:2] == ["a", "b"]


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


@any_events
def test_undo_needs_no_events(live, scene, events):
    live.rig.configure(**events)
    before = live.rig.dump()
    edit(live, scene.row, padding=12, gap=4)
    live.call("figma_build", markup=CARD, parentId=scene.row)
    edit(live, scene.label, text="Goodbye", size=30)
    live.command("append", nodeId=scene.b, parentId=scene.row)
    assert len(live.call("figma_history", action="undo", count=4).json["undone"]) == 4
    assert live.rig.dump() == before


def test_one_chosen_call_is_taken_back_and_the_others_stay(live, scene):
    edit(live, scene.a, name="one")
    card = live.call("figma_build", markup=CARD).json["id"]
    edit(live, scene.b, name="three")
    undo(live, call=2)
    assert look(live, card, "node") is None
    assert child_names(live, scene.board)[:2] == ["one", "three"]
    undo(live, count=2)
    assert child_names(live, scene.board)[:2] == ["a", "b"]


def test_a_chosen_call_stays_if_a_later_one_builds_on_it(live, scene):
    card = live.call("figma_build", markup=CARD).json["id"]
    live.command("append", nodeId=scene.loose, parentId=card)
    assert card in refused_undo(live, call=2)


def writes(scene):
    return [
        ("figma_build", {"markup": CARD}),
        ("figma_edit", {"nodeId": scene.label, "set": {"text": "Goodbye", "weight": 700}}),
        ("figma_batch", {"commands": [entry("clone", nodeId=scene.row), entry("delete", nodeId=scene.a)]}),
        ("figma_batch", {"commands": [entry("set_style", style=f"Ink {scene.a}", set={"fill": "#123"})]}),
        ("figma_eval", {"code": "figma.createStar(); await helpers.breathe(); figma.createLine()"}),
    ]


def test_each_write_is_one_ctrl_z(live, scene):
    states = []
    for tool, arguments in writes(scene):
        states.append(live.rig.dump())
        live.call(tool, **arguments)
    for state in reversed(states):
        live.rig.undo()
        assert live.rig.dump() == state


def test_an_undo_is_one_ctrl_z(live, scene):
    edit(live, scene.a, name="one")
    edit(live, scene.b, width=5)
    after = live.rig.dump()
    undo(live, count=2)
    live.rig.undo()
    assert live.rig.dump() == after


def test_a_call_of_any_agent_can_be_undone_by_its_id(live, scene):
    live.rig.plugin("""const hear = figma.ui.onmessage;
        globalThis.heard = [];
        figma.ui.onmessage = (message) => (message.call && heard.push(message), hear(message))""")
    edit(live, scene.a, name="one")
    edit(live, scene.b, name="two")
    for _ in range(2):
        live.rig.plugin("""const [first] = heard, call = {...first.call, id: "own", op: "undo", agent: "panel"};
            await figma.ui.onmessage({...first, call, params: JSON.stringify({id: first.call.id})})""")
        assert child_names(live, scene.board)[:2] == ["a", "two"]
