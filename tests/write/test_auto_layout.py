"""The command auto_layout, in the rig."""

import json

import pytest

from figloop.design.snapshot import read_snapshot
from tests.support.building import value
from tests.support.editing import person, words
from tests.support.harness import recorded
from tests.support.placing import frame, heap, label, screen, shape
from tests.support.scene import look
from tests.support.undoing import undo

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


def outcome_of(client, tool, **arguments):
    """On a busy machine a large conversion outlasts its call, whose handle then gives the outcome."""
    answer = client.attempt(tool, **arguments)
    while answer.is_error and "handle" in answer.json["error"]:
        answer = client.attempt("figma_history", action="result", handle=answer.json["error"]["handle"])
    assert not answer.is_error, answer.text
    return answer.text


def convert_and_undo(client, root):
    dump, before = client.rig.dump(), boxes(client, root)
    report = outcome_of(client, "figma_batch", commands=[{"command": "auto_layout", "params": {"nodeId": root}}])
    after = boxes(client, root)
    assert not json.loads(report)["results"][0].get("warnings")
    assert {layer: after.get(layer) for layer in before} == {
        layer: pytest.approx(box, abs=1) for layer, box in before.items()
    }
    outcome_of(client, "figma_history", action="undo")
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


@pytest.mark.parametrize("holder", ["%s", "<group>%s</group>"])
def test_the_foot_of_a_sidebar_stays_at_its_bottom(live, holder):
    top = "<text name=Logo x=24 y=28>Logo</text><text x=24 y=96>Home</text><text x=24 y=126>Bills</text>"
    side = f"<rect width=220 height=800 fill=#123/>{top}<text name=Account x=24 y=760>Account</text>"
    content = "<text name=Title x=260 y=36>Invoice</text><rect x=260 y=90 width=700 height=710 fill=#eee/>"
    markup = f"<frame name=Page width=1000 height=800>{holder % side}{content}</frame>"
    names = live.call("figma_build", markup=markup).json["names"]
    root = names["Page"]
    convert_and_undo(live, root)
    live.command("auto_layout", nodeId=root)
    for name in ("Logo", "Title"):
        live.call("figma_edit", nodeId=names[name], set={"text": "One\nTwo\nThree"})
        page, account = (boxes(live, root)[names[name]] for name in ("Page", "Account"))
        assert page["y"] + page["height"] - account["y"] == pytest.approx(40, abs=0.01)


BADGE = """
<component name=Badge width=120 height=60>
  <frame name=Inner width=120 height=60>
    <rect name=Back width=120 height=60 fill=#eee/>
    <text name=Label prop=Label x=8 y=4 width=100 height=20 size=11>On time</text>
    <instance name=Icon of=Dot x=8 y=30/><text name=Time x=30 y=30 size=11>9:41</text>
  </frame>
</component>
<component name=Dot width=12 height=12><ellipse width=12 height=12 fill=#000/></component>
<component name=Dash width=20 height=4><rect width=20 height=4 fill=#000/></component>
<component name=Ticket width=200 height=100><instance of=Badge/></component>
<frame name=Uses width=400 height=400><instance name=Use of=Badge/><instance name=Outer of=Ticket y=200/></frame>"""
CHANGES = {
    "resized": "use.resize(160, 80)",
    "paint and list": "part(use, 'Time').fills = []; part(use, 'Time').setRangeListOptions(0, 4, {type: 'ORDERED'})",
    "hidden": "part(use, 'Icon').visible = false",
    "hidden and restyled": "part(use, 'Icon').visible = false; part(use, 'Time').fontSize = 14",
    "swapped": "part(use, 'Icon').swapComponent(dash)",
    "nested": "part(outer, 'Icon').swapComponent(dash)",
    "other page": "use.resize(160, 80); figma.createPage().appendChild(use)",
}


def badge(client, change):
    names = client.call("figma_build", markup=BADGE).json["names"]
    client.rig.person(
        "const part = (node, name) => node.findOne((inner) => inner.name === name);"
        f"const ids = {[names[name] for name in ('Use', 'Outer', 'Dash')]};"
        f"const [use, outer, dash] = await Promise.all(ids.map((id) => figma.getNodeByIdAsync(id))); {change}"
    )
    return names


def converting(layer):
    return {"command": "auto_layout", "params": {"nodeId": layer}}


@pytest.mark.parametrize("change", CHANGES)
def test_a_component_is_left_alone_if_an_instance_differs(live, change):
    names = badge(live, CHANGES[change])
    dump = live.rig.dump()
    for target in (names["Badge"], names["Badge"] + "/Inner"):
        error = live.error("figma_batch", commands=[converting(target)])
        assert error["code"] == "IN_USE"
        assert names["Outer" if change == "nested" else "Use"] in error["message"]
        assert live.rig.dump() == dump


@pytest.mark.parametrize(
    "change",
    [
        "part(use, 'Time').characters = 'Few seats are left today'",
        "use.setProperties({[Object.keys(use.componentProperties)[0]]: 'Few seats'})",
        "part(outer, 'Time').characters = 'Few seats are left today'",
    ],
)
def test_instances_keep_their_own_words_and_their_boxes(open_live, change):
    live = open_live()
    names = badge(live, change)
    assert_instances_stay(live, names["Badge"], names["Uses"])


RED = "[figma.util.solidPaint('#f00')]"
LOOKS = {
    "fill": f"part(use, 'Back').fills = {RED}",
    "text": f"Object.assign(part(use, 'Time'), {{fills: {RED}, characters: '10:15'}})",
    "stroke": f"Object.assign(part(use, 'Icon'), {{strokes: {RED}, strokeWeight: 3, dashPattern: [2, 2]}})",
    "side": f"Object.assign(part(use, 'Icon'), {{strokes: {RED}, strokeTopWeight: 3}})",
    "effect": "part(use, 'Icon').effects = [{type: 'LAYER_BLUR', blurType: 'NORMAL', radius: 2, visible: true}]",
    "opacity and name": "Object.assign(part(use, 'Time'), {opacity: 0.5, name: 'Clock'})",
    "style": f"const style = Object.assign(figma.createPaintStyle(), {{paints: {RED}}});"
    "for (const name of ['Icon', 'Time']) await part(use, name).setFillStyleIdAsync(style.id)",
    "variable": "const inks = figma.variables.createVariableCollection('Inks');"
    "const ink = figma.variables.createVariable('ink', inks, 'COLOR');"
    f"part(use, 'Icon').fills = [figma.variables.setBoundVariableForPaint({RED}[0], 'color', ink)]",
    "nested": f"part(outer, 'Icon').children[0].fills = {RED}",
    "inherited": f"part(await outer.getMainComponentAsync(), 'Icon').fills = {RED}",
}
LOOK_OF_LAYERS = """Object.fromEntries(n.findAll().map((each) => [each.id, JSON.stringify([
  ...`name fills fillStyleId strokes strokeWeight strokeTopWeight dashPattern effects opacity characters`
    .split(' ').map((field) => field in each && each[field]),
  each.parent === n && each.overrides.map((one) => [one.id, [...one.overriddenFields].sort()]).sort(),
])]))"""


def assert_instances_keep(live, change, reading):
    names = badge(live, change)
    live.rig.flush_events()
    dump, before = live.rig.dump(), value(live, names["Uses"], reading)
    assert live.command("auto_layout", nodeId=names["Badge"])["addedFrames"]
    after = value(live, names["Uses"], reading)
    assert {layer: after[layer] for layer in before} == before
    undo(live)
    assert live.rig.dump() == rounded(dump)


@pytest.mark.parametrize("change", LOOKS)
def test_instances_keep_their_own_look(live, change):
    assert_instances_keep(live, LOOKS[change], LOOK_OF_LAYERS)


BOLD = "{family: 'Inter', style: 'Bold'}"
CONTENTS = {
    "font size": "part(use, 'Label').fontSize = 14",
    "font size in a fixed box": "part(use, 'Label').fontSize = 30",
    "lines in a fixed box": "use.setProperties({[Object.keys(use.componentProperties)[0]]: 'Few\\nseats\\nleft'})",
    "paint and font": "Object.assign(part(use, 'Time'), {fills: [], fontSize: 10})",
    "bold": f"await figma.loadFontAsync({BOLD}); part(use, 'Time').fontName = {BOLD}",
    "text style": "const style = Object.assign(figma.createTextStyle(), {fontSize: 10});"
    "await part(use, 'Time').setTextStyleIdAsync(style.id)",
    "nested font": "part(outer, 'Time').fontSize = 10",
    "hidden background": "part(use, 'Back').visible = false",
    "hidden inside": "part(use, 'Icon').children[0].visible = false",
}
CONTENT_OF_LAYERS = """Object.fromEntries(n.findAll().map((each) => [each.id, JSON.stringify([
  ...["visible", "fills", "fontName", "fontSize", "textStyleId"].map((field) => field in each && each[field]),
  each.parent === n && each.absoluteBoundingBox,
])]))"""


@pytest.mark.parametrize("change", CONTENTS)
def test_instances_keep_their_fonts_and_hidden_layers(live, change):
    assert_instances_keep(live, CONTENTS[change], CONTENT_OF_LAYERS)


def test_a_failure_after_the_conversion_leaves_instances_their_look(live):
    names = badge(live, LOOKS["stroke"])
    live.rig.flush_events()
    dump = live.rig.dump()
    failing = {"command": "edit", "params": {"nodeId": names["Uses"], "set": {"gap": 4}}}
    assert live.error("figma_batch", commands=[converting(names["Badge"]), failing])["code"] == "BAD_VALUE"
    assert live.rig.dump() == rounded(dump)


@pytest.mark.parametrize("said", ["Go", "Continue to the payment page"])
def test_a_button_converts_under_instances_with_other_labels(open_live, said):
    live = open_live()
    markup = f"""<component name=Key width=80 height=36 fill=#eee><text x=16 y=10 size=13>Button</text></component>
      <component name=Form width=200 height=60><instance of=Key x=9 y=9/></component>
      <row name=Uses gap=8><instance of=Key><text>{said}</text></instance><instance of=Key/><instance of=Form/></row>"""
    names = live.call("figma_build", markup=markup).json["names"]
    person(live, names["Uses"], f"n.children[2].children[0].children[0].characters = {said!r}")
    assert_instances_stay(live, names["Key"], names["Uses"])


def assert_refused_for(live, component, instance):
    dump = live.rig.dump()
    live.rig.stats(reset=True)
    error = live.error("figma_batch", commands=[converting(component)])
    assert live.rig.stats()["writes"] == 0
    assert error["code"] == "IN_USE" and f"(I{instance};" in error["message"]
    assert live.rig.dump() == rounded(dump)


MOVING = {
    "two font sizes": "part(use, 'Time').setRangeFontSize(0, 1, 30)",
    "lines": "part(use, 'Time').characters = 'Few\\nleft'",
    "text style": "const style = Object.assign(figma.createTextStyle(), {fontSize: 20});"
    "await part(use, 'Time').setTextStyleIdAsync(style.id)",
    "nested lines": "part(outer, 'Time').characters = 'Few\\nleft'",
    "nested font": "part(outer, 'Time').fontSize = 30",
}


@pytest.mark.parametrize("change", MOVING)
def test_a_component_is_left_alone_if_the_words_of_an_instance_would_move_a_layer(live, change):
    names = badge(live, MOVING[change])
    assert_refused_for(live, names["Badge"], names["Outer" if "nested" in change else "Use"])


@pytest.mark.parametrize(
    "layers",
    [
        "<text x=280 y=14 size=18>€49.90</text><text x=16 y=14 size=18>08:05</text>",
        "<text x=16 y=14 size=18>€49.90</text><frame x=90 y=14 size=22 fill=#000/>",
    ],
    ids=["the text itself", "an empty frame"],
)
def test_no_layer_makes_way_for_a_longer_price(live, layers):
    markup = f"""<component name=Fare width=358 height=50 fill=#eee>{layers}</component>
      <instance name=Use of=Fare><text at=0>€109.00</text></instance>"""
    names = live.call("figma_build", markup=markup).json["names"]
    before = boxes(live, names["Use"])
    assert live.command("auto_layout", nodeId=names["Fare"])["addedFrames"]
    after = boxes(live, names["Use"])
    assert {layer: after[layer] for layer in before} == rounded(before)


def assert_instances_stay(live, component, uses):
    def seen():
        return words(live, uses), value(live, uses, "n.children.map((each) => each.absoluteBoundingBox)"), inner()

    def inner():
        return value(live, uses, "n.findAll((each) => each.type === 'INSTANCE').map((one) => [one.width, one.height])")

    live.rig.flush_events()
    dump, before = live.rig.dump(), seen()
    live.command("auto_layout", nodeId=component)
    assert look(live, component, "node.layoutMode") != "NONE"
    assert seen() == before
    undo(live)
    assert live.rig.dump() == rounded(dump)


def test_a_component_converts_if_its_instances_hold_the_same(live):
    names = badge(live, "part(use, 'Time').characters = '9:41'; use.rotation = 30; use.x = 50; use.opacity = 0.5")
    before = boxes(live, names["Uses"])
    live.command("auto_layout", nodeId=names["Badge"])
    after = boxes(live, names["Uses"])
    assert len(after) > len(before)
    assert {layer: after[layer] for layer in before} == {
        layer: pytest.approx(box, abs=1) for layer, box in before.items()
    }
    assert look(live, names["Use"], "node.opacity") == 0.5


def test_an_instance_that_changes_after_the_plan_stops_it(live):
    names = badge(live, "")
    dump = live.rig.dump()
    resize = {"command": "edit", "params": {"nodeId": names["Use"], "set": {"height": 80}}}
    assert live.error("figma_batch", commands=[resize, converting(names["Badge"])])["code"] == "CHANGED"
    assert live.rig.dump() == dump


CARD_AND_SCREEN = """<component name=Card width=300 height=80 fill=#eee>
    <rect x=10 y=10 size=60 fill=#000/><text x=80 y=10>Title</text><text x=80 y=30>Words</text></component>
  <frame name=Screen width=340 height=300><instance of=Card x=20 y=20/><instance of=Card x=20 y=120/></frame>"""


@pytest.mark.parametrize("second", ["Screen", "Card"])
def test_a_conversion_that_an_earlier_one_would_spoil_is_refused_before_any_write(live, second):
    names = live.call("figma_build", markup=CARD_AND_SCREEN).json["names"]
    dump = live.rig.dump()
    error = live.error("figma_batch", commands=[converting(names["Card"]), converting(names[second])])
    assert (error["code"], error["index"]) == ("BAD_ARGUMENT", 1)
    assert "second call" in error["hint"]
    assert live.rig.dump() == dump


def test_a_screen_and_then_its_component_convert_in_one_batch(live):
    names = live.call("figma_build", markup=CARD_AND_SCREEN).json["names"]
    live.call("figma_batch", commands=[converting(names["Screen"]), converting(names["Card"])])
    assert "NONE" not in [look(live, names[name], "node.layoutMode") for name in ("Screen", "Card")]


def test_a_copy_of_a_component_has_no_instances_to_move(live):
    names = badge(live, CHANGES["resized"])
    before = boxes(live, names["Uses"])
    clone = {"command": "clone", "params": {"nodeId": names["Badge"]}}
    assert live.call("figma_batch", commands=[clone, converting("$0.id")]).json["results"][1]["addedFrames"]
    assert boxes(live, names["Uses"]) == before


def test_a_component_with_nothing_left_to_convert_is_not_refused(live):
    names = badge(live, "")
    live.command("auto_layout", nodeId=names["Badge"])
    live.call("figma_edit", nodeId=names["Use"], set={"height": 80})
    assert live.command("auto_layout", nodeId=names["Badge"])["addedFrames"] == 0


def test_a_main_component_in_the_frame_keeps_its_instances_still(live):
    markup = """<frame name=Page width=360 height=200>
      <component name=Bar x=20 y=20 width=320 height=60 fill=#eee><text prop=Word x=9 y=9>Home</text></component>
      <text x=20 y=100>Invoice</text></frame>
    <frame name=Uses width=400 height=400><instance of=Bar Word="Few&#10;left"/><instance of=Bar height=90/></frame>"""
    names = live.call("figma_build", markup=markup).json["names"]
    before = boxes(live, names["Uses"])
    [listed] = live.command("auto_layout", nodeId=names["Page"])["handPlaced"]
    assert (listed["id"], "main component" in listed["hint"]) == (names["Bar"], True)
    assert boxes(live, names["Uses"]) == before
    live.call("figma_edit", nodeId=names["Page"], set={"width": 460})
    assert look(live, names["Bar"], "node.width") == 320


def test_a_screen_that_now_hugs_says_so(live):
    names = live.call("figma_build", markup=CARDS).json["names"]
    assert "height: 300" in live.command("auto_layout", nodeId=names["Screen"])["note"]
    live.call("figma_edit", nodeId=names["Screen"], set={"height": 300})
    assert "note" not in live.command("auto_layout", nodeId=names["Screen"])


def test_a_converted_frame_can_become_a_component_in_the_same_batch(live):
    markup = "<frame width=200 height=100><text x=10 y=10>One</text><text x=10 y=40>Two</text></frame>"
    frame = live.call("figma_build", markup=markup).json["id"]
    commands = [{"command": name, "params": {"nodeId": frame}} for name in ("auto_layout", "create_component")]
    assert live.call("figma_batch", commands=commands).json["results"][1]["type"] == "COMPONENT"
