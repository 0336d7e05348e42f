"""The command auto_layout, in the rig."""

import json

import pytest

from figloop.design.snapshot import read_snapshot
from tests.support.harness import recorded
from tests.support.placing import frame, heap, label, screen, shape

BOXES = """
const root = await figma.getNodeByIdAsync(%r);
const isShown = (node) => node === root || (node.visible && isShown(node.parent));
return Object.fromEntries([root, ...root.findAll(isShown)].map((node) => [node.id, node.absoluteBoundingBox]));
"""
CARDS = """
<frame name=Screen width=360 height=300 fill=#fff>
  <ellipse name=Blob x=-30 y=-30 width=90 height=90 fill=#fde/>
  <text name=Title x=20 y=20 size=20>Payments</text>
  <group name=First><rect name=Back x=20 y=64 width=320 height=60 fill=#eee/>
    <text name=Month x=36 y=80>October</text></group>
  <rect name=Loose x=20 y=140 width=320 height=60 fill=#eee/><text name=Next x=36 y=156>November</text>
</frame>"""


def boxes(client, root):
    return client.rig.person(BOXES % root)


def rounded(dump):
    """Figma keeps 32-bit floats, so a position that went there and back may differ in its last digit."""
    if isinstance(dump, dict):
        return {key: rounded(value) for key, value in dump.items()}
    if isinstance(dump, list):
        return list(map(rounded, dump))
    return pytest.approx(dump, abs=0.01) if isinstance(dump, float) else dump


def convert_and_undo(client, root):
    dump, before = client.rig.dump(), boxes(client, root)
    report = client.command("auto_layout", nodeId=root)
    after = boxes(client, root)
    assert "warnings" not in report
    assert {layer: after.get(layer) for layer in before} == {
        layer: pytest.approx(box, abs=1) for layer, box in before.items()
    }
    client.call("figma_history", action="undo")
    assert client.rig.dump() == rounded(dump)


def test_a_converted_frame_pushes_stretches_and_says_what_is_absolute(live):
    names = live.call("figma_build", markup=CARDS).json["names"]
    root = names["Screen"]
    convert_and_undo(live, root)
    before = boxes(live, root)
    report = live.command("auto_layout", nodeId=root)
    assert [layer["name"] for layer in report["absolute"]] == ["Blob", "Back", "Loose"]
    assert live.command("auto_layout", nodeId=root)["addedFrames"] == 0
    live.call("figma_edit", nodeId=names["Month"], set={"text": "October\nOverdue"})
    live.call("figma_edit", nodeId=root, set={"width": 460})
    after = boxes(live, root)

    def change(name, field):
        return after[names[name]][field] - before[names[name]][field]

    assert change("Month", "height") == change("Back", "height") == change("Next", "y") > 0
    assert (change("Back", "width"), change("Loose", "width"), change("Month", "width") < 100) == (100, 100, True)


def test_a_failure_leaves_the_frame_as_it_was(live):
    root = live.call("figma_build", markup=CARDS).json["id"]
    dump = live.rig.dump()
    for write in (3, 25, 50):
        live.rig.fail_at(write)
        live.error("figma_batch", commands=[{"command": "auto_layout", "params": {"nodeId": root}}])
        assert live.rig.dump() == rounded(dump)


def test_a_plan_is_not_applied_to_a_frame_that_changed_meanwhile(live):
    names = live.call("figma_build", markup=CARDS).json["names"]
    move = {"command": "edit", "params": {"nodeId": names["Next"], "set": {"y": 170}}}
    error = live.error(
        "figma_batch", commands=[move, {"command": "auto_layout", "params": {"nodeId": names["Screen"]}}]
    )
    assert error["code"] == "CHANGED"


def test_what_cannot_have_a_layout_is_refused(live):
    markup = "<component name=Tag><text name=Word>Hi</text></component><instance name=Use of=Tag/>"
    names = live.call("figma_build", markup=markup).json["names"]
    for layer, cause in ((names["Word"], "is a TEXT"), (names["Use"], "main component")):
        error = live.error("figma_batch", commands=[{"command": "auto_layout", "params": {"nodeId": layer}}])
        assert cause in error["message"]


def test_a_layer_that_once_filled_does_not_fill_again(open_live, tmp_path):
    document = screen(1)
    for child in document["children"]:
        child.update(layoutGrow=1, layoutAlign="STRETCH")
    convert_and_undo(opened(open_live, tmp_path, [document]), document["id"])


def opened(open_live, folder, documents):
    path = folder / "screens.json"
    path.write_text(json.dumps({"nodes": {one["id"]: {"document": one} for one in documents}}))
    return open_live(open=[path])


def test_generated_frames_stay_in_place_and_come_back(open_live, tmp_path):
    documents = [make(seed) for make in (screen, heap) for seed in range(3)] + [heap(26), frame(100, 100)]
    documents.append(frame(100, 140, *(shape(at, at, 80, 80, kind="VECTOR") for at in range(3)), label(0, 100)))
    client = opened(open_live, tmp_path, documents)
    for document in documents:
        convert_and_undo(client, document["id"])


@pytest.mark.parametrize("name", ["bank-home", "cart-grid", "feedback", "food-details", "meditation", "payments"])
def test_recorded_screens_stay_in_place_and_come_back(open_live, name):
    path = recorded(f"wild-{name}") / "data.json"
    convert_and_undo(open_live(open=[path]), read_snapshot(path).root.id)


CHILDREN = "const root = await figma.getNodeByIdAsync(%r); return root.children.map(({name}) => name)"


@pytest.mark.parametrize(
    ("layers", "fixed"),
    [
        ("<text name=Sale hidden x=20 y=250>Sale</text><rect name=Bar y=270 width=360 height=30 fill=#000/>", ["Bar"]),
        (
            "<rect name=Off hidden width=9 height=9/><rect name=Bar y=270 width=360 height=30 fill=#000/>",
            ["Off", "Bar"],
        ),
        ("<ellipse name=Add x=290 y=150 width=40 height=40 fill=#000/>", ["Add"]),
        (
            "<rect y=230 width=360 height=40 fill=#f00/><rect y=210 width=360 height=30 fill=#0f0/>"
            "<rect name=Bar y=280 width=360 height=20 fill=#000/>",
            ["Bar"],
        ),
    ],
)
def test_the_same_layers_stay_fixed(live, layers, fixed):
    markup = CARDS.replace("</frame>", layers + "</frame>").replace("Screen", f"Screen fixed-children={len(fixed)}")
    root = live.call("figma_build", markup=markup).json["id"]
    assert live.command("auto_layout", nodeId=root)["addedFrames"]
    assert live.rig.person(CHILDREN % root)[-len(fixed) :] == fixed


def test_a_hidden_background_stays_at_the_back(live):
    markup = CARDS.replace("<ellipse", "<rect name=Night hidden width=360 height=300 fill=#000/><ellipse")
    root = live.call("figma_build", markup=markup).json["id"]
    live.command("auto_layout", nodeId=root)
    assert live.rig.person(CHILDREN % root)[0] == "Night"


@pytest.mark.parametrize("holder", ["%s", "<group>%s</group>", "<frame width=220 height=800>%s</frame>"])
def test_a_sidebar_follows_the_content_down(live, holder):
    side = "<rect name=Side width=220 height=800 fill=#123/><text x=24 y=28>Logo</text><text x=24 y=96>Home</text>"
    content = "<text name=Title x=260 y=36>Invoice</text><rect x=260 y=90 width=700 height=710 fill=#eee/>"
    markup = f"<frame name=Page width=1000 height=800>{holder % side}{content}</frame>"
    names = live.call("figma_build", markup=markup).json["names"]
    root = names["Page"]
    convert_and_undo(live, root)
    live.command("auto_layout", nodeId=root)
    live.call("figma_edit", nodeId=names["Title"], set={"text": "Invoice\nOverdue"})
    page, side, title = (boxes(live, root)[names[name]] for name in ("Page", "Side", "Title"))
    assert side["height"] == page["height"] > 800
    assert (side["y"], title["y"]) == (page["y"], page["y"] + 36)
