"""Where a clone goes, and the commands that plan from a read when they are aimed at one."""

from tests.support.building import assert_all_or_nothing, build, read, value
from tests.support.undoing import undo

CARD = """<component name=Tag layout=row><text prop=Label>New</text></component>
<column name=Card width=60><text>Buy <b>now</b></text><text>Sale</text><instance of=Tag/></column>"""
PLACED = "<frame size=100><rect x=10 y=10 size=20/><rect x=40 y=10 size=20/><rect x=70 y=10 size=20/></frame>"


def commands(*pairs):
    return [{"command": name, "params": params} for name, params in pairs]


def test_one_batch_clones_and_translates_twice(live):
    card = build(live, CARD)["names"]["Card"]
    before = read(live, card)
    german = {"Buy <1>now</1>": "<1>Jetzt</1> los", "Sale": "Sommerschlussverkauf", "New": "Neu"}
    batch = commands(
        ("clone", {"nodeId": card}),
        ("clone", {"nodeId": card}),
        ("replace_text", {"nodeId": "$0.id", "map": german}),
        ("replace_text", {"nodeId": "$1.id/1", "map": {"Sale": "Soldes"}}),
    )
    reply = live.call("figma_batch", commands=batch).json
    first, second, report, _ = reply["results"]
    assert report["overflows"][0]["id"] not in str(reply.get("warnings"))
    assert list(live.command("list_text", nodeId=first["id"])["strings"]) == list(german.values())
    assert list(live.command("list_text", nodeId=second["id"])["strings"]) == ["Buy <1>now</1>", "Soldes", "New"]
    assert report["id"] == first["id"]
    assert [fault["id"] for fault in report["overflows"]] == [value(live, first["id"], "n.children[1].id")]
    assert read(live, card) == before


def test_a_copy_with_other_layers_is_refused_and_so_is_a_build(live):
    card = build(live, CARD)["names"]["Card"]
    before = live.rig.dump()
    replace = ("replace_text", {"nodeId": "$0.id", "map": {"Sale": "Soldes"}})
    insert = ("build", {"parentId": "$0.id", "index": 1, "markup": "<text>Sale</text>"})
    assert (
        live.error("figma_batch", commands=commands(("clone", {"nodeId": card}), insert, replace))["code"] == "CHANGED"
    )
    assert (
        live.error("figma_batch", commands=commands(("build", {"markup": PLACED}), replace))["code"] == "BAD_REFERENCE"
    )
    assert live.rig.dump() == before


def test_auto_layout_converts_the_copy_alone(live):
    frame = build(live, PLACED)["id"]
    before = read(live, frame)
    clone, convert = ("clone", {"nodeId": frame, "name": "Copy"}), ("auto_layout", {"nodeId": "$0.id"})
    resize = ("edit", {"nodeId": "$0.id", "set": {"width": 300}})
    assert live.error("figma_batch", commands=commands(clone, resize, convert))["code"] == "BAD_REFERENCE"
    assert_all_or_nothing(live, "figma_batch", commands=commands(clone, convert))
    assert value(live, frame, "n.parent.children.filter((c) => c.name === 'Copy').pop().layoutMode") == "HORIZONTAL"
    assert read(live, frame) == before


def test_clones_on_the_canvas_cover_nothing(open_live):
    live = open_live()
    frames = build(live, PLACED * 2)["ids"]
    live.command("clone", nodeId=frames)
    live.command("clone", nodeId=frames[0])
    lefts = sorted(value(live, frames[0], "n.parent.children.filter((c) => c.y === n.y).map((c) => c.x)"))
    assert len(lefts) == 5
    assert all(right - left >= 100 for left, right in zip(lefts, lefts[1:]))


def test_a_cloned_slide_takes_its_own_place_in_the_deck(open_live):
    live = open_live(editor="slides")
    first, _ = build(live, "<slide/><slide/>")["ids"]
    before = live.rig.dump()
    assert "warnings" not in live.call("figma_batch", commands=commands(("clone", {"nodeId": first}))).json
    lefts = value(live, first, "n.parent.children.map((c) => c.x)")
    assert [right - left >= 1920 for left, right in zip(lefts, lefts[1:])] == [True, True]
    undo(live)
    assert live.rig.dump() == before
