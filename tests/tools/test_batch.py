"""figma_batch: validation, references, and going on after an error."""

import contextlib
import json

import pytest

from figloop.core.errors import ToolError
from figloop.tools.batch import references
from tests.support.harness import require_module
from tests.support.scene import child_names, draw_scene, entry, look


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("create_rectangle", "Use build"),
        ("createFrame", "Use build"),
        ("set_fill", "Use edit"),
        ("move_node", "Use edit"),
        ("delete_node", "Use delete"),
        ("set_image_fill", "Use place_image"),
        ("ungrop", '"ungroup"'),
        ("set_selectoin", '"set_selection"'),
        ("figma_export", "That is a tool"),
    ],
)
def test_an_unknown_command_is_told_which_to_use(offline, command, hint):
    error = offline.error("figma_batch", commands=[entry("notify", message="Hi"), entry(command)])
    assert (error["code"], error["index"]) == ("UNKNOWN_COMMAND", 1)
    assert hint in error["hint"]


@pytest.mark.parametrize(
    ("second", "code", "words"),
    [
        (entry("delete", nodeID="1:2"), "BAD_ARGUMENT", '"nodeId"'),
        (entry("delete", nodeId=[]), "BAD_ARGUMENT", "layer ids"),
        (entry("append", nodeId="1:2"), "BAD_ARGUMENT", "needs parentId"),
        (entry("delete", nodeId="$0.id-suffix"), "BAD_REFERENCE", "whole value"),
        (entry("delete", nodeId="$1.id"), "BAD_REFERENCE", "not run yet"),
        (entry("place_image", path="$0.name"), "BAD_REFERENCE", "cannot stand there"),
        (entry("edit", nodeId="1:2", set={"layout": "$0.name"}), "BAD_PROPERTY", "$0.name"),
        (entry("edit", nodeId="1:2", set={"link": "$0.id"}), "BAD_REFERENCE", "cannot stand there"),
        (entry("build", markup='<instance of="$0.id"/>'), "BAD_REFERENCE", "cannot stand there"),
        (entry("edit", nodeId="1:2", set="$0.name"), "BAD_REFERENCE", "cannot stand there"),
        (entry("edit", nodeId="1:2", replace="$0.name"), "BAD_REFERENCE", "cannot stand there"),
        (entry("edit", nodeId="$0.id", replace=[{"old": "a", "new": "b"}]), "BAD_REFERENCE", "cannot stand there"),
        (entry("replace_text", nodeId="1:2", map="$0.names"), "BAD_REFERENCE", "cannot stand there"),
        (entry("set_style", style="Brand", set="$0.name"), "BAD_REFERENCE", "cannot stand there"),
        (entry("set_reactions", reactions=[{"trigger": "clik", "back": True}]), "BAD_ARGUMENT", "ON_CLICK"),
        ({"params": {}}, "BAD_ARGUMENT", "needs command"),
    ],
)
def test_every_command_is_checked_before_figma_is_needed(offline, second, code, words):
    error = offline.error("figma_batch", commands=[entry("create_page", name="New"), second])
    assert (error["code"], error["index"]) == (code, 1)
    assert words in error["message"] + error["hint"]


def test_a_batch_has_limits(offline):
    assert "1 to 10000" in offline.error("figma_batch", commands=[])["message"]
    assert "1 to 10000" in offline.error("figma_batch", commands=[{}] * 10_001)["message"]
    deep = json.loads("[" * 60 + "]" * 60)
    assert "nested" in offline.error("figma_batch", commands=[entry("delete", nodeId=deep)])["message"]


def test_any_text_is_a_reference_plain_text_or_a_clear_error():
    hypothesis = require_module("hypothesis")

    @hypothesis.settings(derandomize=True, deadline=None, database=None, max_examples=300)
    @hypothesis.given(hypothesis.strategies.text("$01.id- \n٣", max_size=8))
    def check(tail):
        text = "$" + tail
        with contextlib.suppress(ToolError):
            value, found = references.extract(text, 2)
            assert found in ([], [text])
            assert value == text or (text.startswith("$$") and value == text[1:])

    check()


def test_references_take_fields_of_earlier_results(live):
    scene = draw_scene(live)
    commands = [
        entry("clone", nodeId=[scene.a, scene.b]),
        entry("group", nodeId=["$0.ids", scene.d], name="Trio"),
        entry("clone", nodeId="$1.children.2.id", offsetY="$1.height", name="$1.name"),
        entry("set_selection", nodeId="$0.ids"),
    ]
    results = live.call("figma_batch", commands=commands).json["results"]
    assert child_names(live, results[1]["id"]) == ["a", "b", "d", "Trio"]
    assert look(live, results[2]["id"], "node.y") == 120
    assert sorted(results[3]["ids"]) == sorted(results[0]["ids"])


def test_references_reach_into_what_was_built(live):
    commands = [
        entry("build", markup='<frame name="Card"><text name="Title">Hi</text><rect name="Rule"/></frame>'),
        entry("edit", nodeId="$0.children.0.id", set={"text": "$5.00"}),
        entry("delete", nodeId="$0.names.Rule"),
    ]
    card = live.call("figma_batch", commands=commands).json["results"][0]["id"]
    assert look(live, card, "node.children.map((child) => child.characters)") == ["$5.00"]


def test_references_stand_for_the_values_of_an_edit(live):
    scene = draw_scene(live)
    live.command("set_collection", collection="Theme")
    commands = [
        entry("edit", nodeId=scene.board, set={"name": "Stage"}),
        entry("build", markup='<component name="Star"><star/></component>'),
        entry("build", markup='<component name="Dot"><ellipse/></component>'),
        entry("build", markup='<instance of="Star"/>'),
        entry("set_variable", collection="Theme", variable="accent", value="#ff0000"),
        entry("edit", nodeId="$3.id", set={"of": "$2.id", "x": "$0.x", "width": "$0.height", "fill": "$4.id"}),
        entry("edit", nodeId=scene.label, set={"text": "$0.width", "name": "$0.name"}),
        entry("edit", nodeId=scene.row, set={"padding": [1, "$0.height"]}),
    ]
    results = live.call("figma_batch", commands=commands).json["results"]
    seen = "[(await node.getMainComponentAsync()).name, node.x, node.width, node.fills[0].boundVariables.color.id]"
    assert look(live, results[3]["id"], seen) == ["Dot", 1000, 300, results[4]["id"]]
    assert look(live, scene.label, "[node.characters, node.name]") == ["400", "Stage"]
    assert look(live, scene.row, "[node.paddingTop, node.paddingLeft]") == [1, 300]
    whole_layer = [entry("clone", nodeId=scene.a), entry("edit", nodeId=scene.b, set={"name": "$0.parent"})]
    assert live.error("figma_batch", commands=whole_layer)["code"] == "BAD_REFERENCE"


def test_later_commands_do_not_see_a_deleted_layer(live):
    scene = draw_scene(live)
    deletion = entry("delete", nodeId=[scene.loose, scene.a])
    assert live.error("figma_batch", commands=[deletion, entry("get_top_frame", nodeId=scene.a)])["code"] == "NOT_FOUND"
    commands = [deletion, entry("get_page_layers"), entry("set_selection", nodeId="$1.layers.0.children.0.id")]
    _, listing, selected = live.call("figma_batch", commands=commands).json["results"]
    assert [layer["name"] for layer in listing["layers"]] == ["board", "row"]
    assert selected["ids"] == [scene.b]


def test_a_deleted_layer_gives_no_words_and_no_wrong_size(live):
    markup = "<column name=List><text name=Gone>gone</text><text>kept</text></column><rect name=Far/>"
    names = live.call("figma_build", markup=markup).json["names"]
    deletion, renaming = entry("delete", nodeId=names["Gone"]), entry("edit", nodeId=names["List"], set={"name": "A"})
    measuring = entry("edit", nodeId=names["Far"], set={"height": "$1.height"})
    assert "earlier call" in live.error("figma_batch", commands=[deletion, renaming, measuring])["hint"]
    elsewhere = entry("edit", nodeId=names["Far"], set={"name": "B"})
    commands = [deletion, elsewhere, measuring, entry("list_text", nodeId=names["List"])]
    assert live.call("figma_batch", commands=commands).json["results"][3]["strings"] == {"kept": 1}


def test_what_only_looks_like_a_reference_stays_text(live):
    scene = draw_scene(live)
    names = ["prefix-$0.id", "$0.99", "$0", "$$0.id"]
    commands = [entry("clone", nodeId=scene.a, name=name) for name in ["first", *names]]
    results = live.call("figma_batch", commands=commands).json["results"]
    assert [result["name"] for result in results[1:]] == ["prefix-$0.id", "$0.99", "$0", "$0.id"]
    both = [commands[0], entry("clone", nodeId="$0.id", name="$$0.id")]
    assert live.error("figma_batch", commands=both)["code"] == "BAD_REFERENCE"


def test_a_missing_field_names_those_that_exist(live):
    scene = draw_scene(live)
    before = live.rig.dump()
    error = live.error("figma_batch", commands=[entry("clone", nodeId=scene.a), entry("delete", nodeId="$0.nodeId")])
    assert (error["code"], error["index"], error["rolledBack"]) == ("BAD_REFERENCE", 1, True)
    assert "id, name, type" in error["hint"]
    assert live.rig.dump() == before


def test_other_spellings_of_an_entry_are_understood(live):
    scene = draw_scene(live)
    commands = [
        {"command": "delete", "args": {"id": scene.a.replace(":", "-")}},
        {"command": "delete", "params": json.dumps({"ids": [scene.b]})},
        {"command": "Delete", "nodeId": scene.c},
    ]
    live.call("figma_batch", commands=json.dumps(commands), stopOnError="true")
    assert child_names(live, scene.board) == ["d"]


def test_without_stop_on_error_the_rest_is_kept(live):
    scene = draw_scene(live)
    commands = [
        entry("clone", nodeId=scene.a, name="kept"),
        entry("delete", nodeId="999:999"),
        entry("create_rectangle"),
        entry("clone", nodeId="$1.id"),
        entry("delete", nodeId=scene.b),
    ]
    answer = live.attempt("figma_batch", commands=commands, stopOnError=False)
    assert answer.is_error
    assert answer.json["error"]["code"] == "BATCH_INCOMPLETE"
    assert [result is None for result in answer.json["results"]] == [False, True, True, True, False]
    failures = [(error["index"], error["code"]) for error in answer.json["errors"]]
    assert failures == [(1, "NOT_FOUND"), (2, "UNKNOWN_COMMAND"), (3, "BAD_REFERENCE")]
    assert answer.json["executed"] == 2
    assert child_names(live, scene.board) == ["a", "kept", "c", "d"]


def test_without_stop_on_error_a_failed_command_leaves_no_half(live):
    scene = draw_scene(live)
    commands = [
        entry("clone", nodeId=scene.a),
        entry("set_reactions", nodeId=["$0.id", scene.page], reactions=[{"back": True}]),
    ]
    answer = live.attempt("figma_batch", commands=commands, stopOnError=False)
    assert look(live, answer.json["results"][0]["id"], "node.reactions") == []


def test_a_batch_that_only_reads_needs_no_consent_and_makes_no_undo_step(open_live):
    live = open_live(allow=False)
    scene = draw_scene(live)
    depth = live.rig.undo_depth()
    commands = [entry("get_top_frame", nodeId=scene.a), entry("scroll_to", nodeId=scene.a), entry("notify", text="Hi")]
    assert len(live.call("figma_batch", commands=commands).json["results"]) == 3
    assert live.rig.undo_depth() == depth


def test_scripts_run_commands(live):
    scene = draw_scene(live)
    code = f"""
      const ids = [await helpers.node("{scene.a}"), "{scene.b}"];
      const group = await helpers.command("group", {{ids, name: "Two"}});
      await helpers.command("delete", {{nodeId: "{scene.c}"}});
      await helpers.reveal(group.id);
      helpers.notify("Grouped");
      return [figma.currentPage.selection[0].name, (await helpers.node("{scene.board}")).children.length];"""
    assert live.eval(code) == ["Two", 2]
    assert "Grouped" in str(live.rig.stats()["toasts"])
    assert "needs nodeId" in live.error("figma_eval", code='await helpers.command("delete", {node: "1:2"})')["message"]
    assert live.error("figma_eval", code='await helpers.command("undo", {count: 1})')["code"] == "UNKNOWN_COMMAND"
    assert "figma_batch" in live.error("figma_eval", code='await helpers.command("auto_layout", {})')["hint"]
    assert child_names(live, scene.board) == ["Two", "d"]


def test_a_batch_warns_of_the_layout_faults_that_it_ends_with(live):
    cramped = entry("build", markup="<frame width=30 height=20 clip><text x=0>Far too long for this</text></frame>")
    assert "cut off" in live.call("figma_batch", commands=[cramped]).json["warnings"][0]
    widened = entry("edit", nodeId="$0.id", set={"width": 300})
    assert "warnings" not in live.call("figma_batch", commands=[cramped, widened]).json


def test_a_batch_does_not_repeat_the_layout_faults_that_it_found(live):
    markup = "<column name=Card size=100 clip><text name=Long>Words</text></column>"
    card = live.call("figma_build", markup=markup).json["id"]
    assert live.call("figma_edit", nodeId=card, selector="TEXT", set={"text": "Long " * 60}).json["warnings"]
    for commands in (
        [entry("edit", nodeId=card, set={"x": 4})],
        [entry("edit", selector='[name="Card"]', set={"x": 8, "name": "Tile"})],
        [entry("get_top_frame", nodeId=card), entry("edit", nodeId="$0.id", set={"x": 12})],
        [entry("edit", nodeId=card, replace=[{"old": "Tile", "new": "Tile radius=2"}])],
    ):
        reply = live.call("figma_batch", commands=commands).json
        assert "warnings" not in reply, commands
    added = entry("build", parentId=card, markup="<rect name=Dot size=2 fill=red/>")
    [warning] = live.call("figma_batch", commands=[added]).json["warnings"]
    assert warning.startswith('"Dot"')
    # The first command causes this fault, so the second finds it there already.
    commands = [entry("edit", nodeId=card, set={"height": 90}), entry("edit", nodeId=card, set={"x": 0})]
    assert "cut off" in live.call("figma_batch", commands=commands).json["warnings"][0]
