"""Undo and rollback of edits to components and their instances."""

from types import SimpleNamespace

import pytest

from tests.support.scene import (
    MISSING,
    counted_clock,
    entry,
    look,
)
from tests.support.scene_calls import interrupted
from tests.support.sequences import answer_skipping_waits
from tests.support.undoing import (
    RED,
    by_hand,
    edit,
    refused_undo,
    undo,
)

CHIP = """
const main = Object.assign(figma.createComponent(), {name: "Chip", layoutMode: "HORIZONTAL", paddingLeft: 4});
const [dot, label] = [figma.createEllipse(), figma.createText()];
for (const layer of [dot, label]) main.appendChild(layer);
label.characters = "Chip";
const key = main.addComponentProperty("Shown", "BOOLEAN", true);
dot.componentPropertyReferences = {visible: key};
const copy = main.createInstance();
return {main: main.id, dot: dot.id, label: label.id, copy: copy.id, inner: copy.children.map(({id}) => id), key};
"""


@pytest.fixture
def chip(live, scene):
    made = live.rig.person(CHIP)
    live.rig.flush_events()
    return SimpleNamespace(**made)


@pytest.mark.parametrize("theirs", ["node.x = 308", "node.opacity = 0.5", "node.children[1].characters = 'Mine'"])
def test_a_newer_edit_of_a_component_does_not_hide_an_edit_of_its_new_instance(live, chip, theirs):
    copy = live.call("figma_build", markup='<instance of="Chip"/>').json["id"]
    by_hand(live, copy, theirs)
    edit(live, chip.main, padding=11)
    refused_undo(live, count=2)


def overrides_of(live, instance):
    listed = look(live, instance, "node.overrides")
    return {(each["id"], field) for each in listed for field in each["overriddenFields"] if field != "name"}


@pytest.mark.parametrize("how", ["undo", "rollback"])
@pytest.mark.parametrize(
    "theirs",
    [
        "",
        "node.name = 'mine'; node.opacity = 0.5; node.children[1].setRangeFontSize(0, 2, 30)",
        "node.resize(300, 40); node.children[0].strokes = [figma.util.solidPaint('#123')]",
        "node.setProperties({[Object.keys(node.componentProperties)[0]]: false})",
    ],
)
def test_an_instance_follows_its_component_again_and_keeps_its_other_overrides(live, chip, how, theirs):
    by_hand(live, chip.copy, theirs)
    before, overrides = live.rig.dump(), overrides_of(live, chip.copy)
    commands = [
        entry("edit", nodeId=chip.copy, set={"padding": 9}),
        entry("edit", nodeId=chip.inner[0], set={"fill": "#00f"}),
    ]
    live.attempt("figma_batch", commands=commands + [MISSING] * (how == "rollback"))
    if how == "undo":
        undo(live)
    assert live.rig.dump() == before
    assert overrides_of(live, chip.copy) == overrides
    by_hand(live, chip.dot, RED + "; node.parent.paddingLeft = 30")
    assert look(live, chip.copy, "[node.paddingLeft, node.children[0].fills[0].color.r]") == [30, 1]


def test_an_override_that_cannot_be_written_again_is_not_removed(live, chip):
    mode = """const theme = figma.variables.createVariableCollection("Theme");
        node.children[1].setExplicitVariableModeForCollection(theme, theme.addMode("Dark"))"""
    by_hand(live, chip.copy, mode)
    before = live.rig.dump()
    edit(live, chip.copy, padding=9)
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("work", ["variants", "property in use", "properties around a reset"])
def test_steps_with_no_opposite_on_components_can_be_undone(live, scene, chip, work):
    by_hand(live, chip.copy, "node.opacity = 0.5")
    live.rig.flush_events()
    before = live.rig.dump()
    first, second = (entry("set_component_property", component="Chip", name=name, default=True) for name in "AB")
    commands = {
        "variants": [
            entry("create_component", nodeId=[scene.a, scene.b]),
            entry("combine_variants", nodeId=[f"{scene.board}/0", f"{scene.board}/1"]),
        ],
        "property in use": [entry("set_component_property", component="Chip", name="Shown", delete=True)],
        "properties around a reset": [first, entry("reset_instance", nodeId=chip.copy), second],
    }
    live.call("figma_batch", commands=commands[work])
    undo(live)
    assert live.rig.dump() == before


KIT = """
const [star, moon] = ["Star", "Moon"].map((name) => Object.assign(figma.createComponent(), {name}));
star.appendChild(figma.createStar());
moon.appendChild(figma.createEllipse());
const main = Object.assign(figma.createComponent(), {name: "Kit", opacity: 0.9});
main.appendChild(star.createInstance());
main.createSlot();
return {main: main.id, moon: moon.id, copy: main.createInstance().id};
"""
SWAP = "node.children[0].swapComponent(figma.currentPage.findChild((layer) => layer.name === 'Moon'));"
KEPT = {
    "nested swap": SWAP,
    "style": "await node.children[0].setFillStyleIdAsync(figma.createPaintStyle().id)",
    "variable mode": """const theme = figma.variables.createVariableCollection("Theme"), dark = theme.addMode("Dark");
        for (const layer of [node, node.children[0]]) layer.setExplicitVariableModeForCollection(theme, dark)""",
    "reaction": "await node.setReactionsAsync([{trigger: {type: 'ON_CLICK'}, actions: [{type: 'BACK'}]}])",
}


@pytest.mark.parametrize("theirs", KEPT.values(), ids=KEPT)
def test_an_instance_with_other_changes_follows_its_component_again(live, scene, theirs):
    kit = live.rig.person(KIT)
    by_hand(live, kit["copy"], theirs)
    before = live.rig.dump()
    edit(live, kit["copy"], opacity=0.5)
    assert "note" not in live.call("figma_history", action="undo").json
    assert live.rig.dump() == before
    by_hand(live, kit["main"], "node.opacity = 0.25")
    assert look(live, kit["copy"], "node.opacity") == 0.25


@pytest.mark.parametrize(
    "theirs",
    ["node.children[1].appendChild(figma.createLine())", SWAP + "node.children[0].children[0].opacity = 0.5"],
    ids=["filled slot", "edit in a swapped instance"],
)
def test_the_reply_says_where_an_old_value_is_back_only_as_an_override(live, scene, theirs):
    copy = live.rig.person(KIT)["copy"]
    by_hand(live, copy, theirs)
    before = live.rig.dump()
    edit(live, copy, opacity=0.5)
    reply = live.call("figma_history", action="undo").json
    assert copy in reply["undone"][0]["overridden"][0] and "as overrides" in reply["note"]
    error = live.error("figma_batch", commands=[entry("edit", nodeId=copy, set={"radius": 5}), MISSING])
    assert copy in error["overridden"][0]
    assert live.rig.dump() == before


@pytest.mark.parametrize("color", ["#00f", "#00f8"])
@pytest.mark.parametrize("target", ["Use", "Use/0", "Outer/0", "Outer/0/0"])
def test_the_undo_of_a_recolouring_leaves_no_override(live, scene, target, color):
    svg = '<svg viewBox="0 0 9 9"><path d="M0 0H9V9Z" fill="#f00"/><path d="M0 0V9" stroke="#0f0" opacity=".5"/></svg>'
    markup = f"<component name=Logo>{svg}</component><instance name=Use of=Logo/>"
    markup += "<component name=Badge><instance of=Logo/></component><instance name=Outer of=Badge/>"
    name, _, path = target.partition("/")
    instance = live.call("figma_build", markup=markup).json["names"][name]
    before = live.rig.dump()
    edit(live, f"{instance}/{path}".rstrip("/"), color=color)
    assert overrides_of(live, instance)
    undo(live)
    assert (live.rig.dump(), overrides_of(live, instance)) == (before, set())


def test_a_late_report_of_a_wired_text_after_a_rollback_is_not_taken_for_the_persons(live, scene):
    live.call("figma_build", markup="<component name=Button><text prop=Label>Go</text></component>")
    live.rig.flush_events()
    before = live.rig.dump()
    live.rig.configure(event_delay=9_000)
    rewired = [
        entry("set_component_property", component="Button", name="Label", rename="Text", default="No"),
        entry("set_component_property", component="Button", name="Text", delete=True),
        entry("flatten", nodeId=scene.b),
    ]
    for commands in (rewired, [entry("create_component", nodeId=scene.a)]):
        answer = answer_skipping_waits(live, live.begin("figma_batch", commands=[*commands, MISSING]))
        assert answer.json["error"]["rolledBack"], answer.text
    assert live.rig.dump() == before


@pytest.mark.parametrize("how", ["undo", "rollback"])
@pytest.mark.parametrize("change", [{"of": "Bare"}, {"Size": "Large"}], ids=str)
def test_an_override_that_a_swap_dropped_comes_back(live, scene, change, how):
    instance = live.rig.person("""const [small, large, bare] = ["Size=Small", "Size=Large", "Bare"].map(
          (name) => Object.assign(figma.createComponent(), {name}));
        small.appendChild(figma.createStar());
        for (const main of [large, bare]) main.appendChild(figma.createEllipse());
        figma.combineAsVariants([small, large], figma.currentPage);
        const copy = small.createInstance();
        copy.children[0].opacity = 0.5;
        return copy.id""")
    live.rig.flush_events()
    before = live.rig.dump()
    commands = [entry("edit", nodeId=instance, set=change)] + [MISSING] * (how == "rollback")
    assert answer_skipping_waits(live, live.begin("figma_batch", commands=commands)).is_error == (how == "rollback")
    if how == "undo":
        undo(live)
    assert live.rig.dump() == before


def test_resizing_a_main_component_that_has_an_instance_is_undone_and_is_nobodys_edit(live, scene):
    main = live.rig.person("const main = figma.createComponent(); main.createInstance(); return main.id")
    live.rig.flush_events()
    before, since = live.rig.dump(), live.call("figma_changes").json["seq"]
    live.call("figma_edit", nodeId=main, set={"width": 222})
    live.rig.flush_events()
    undo(live)
    live.rig.flush_events()
    assert live.rig.dump() == before and not live.call("figma_changes", since=since).json["changes"]


@pytest.mark.parametrize("command", ["group", "union"])
def test_an_edit_of_an_instance_is_undone_after_its_components_layers_were_regrouped(live, scene, command):
    made = live.call("figma_build", markup="<component><text name=Label>Hi</text><rect name=Dot/></component>").json
    instance = look(live, made["id"], "node.createInstance().id")
    live.command(command, nodeId=list(made["names"].values()))
    before = live.rig.dump()
    live.call("figma_edit", nodeId=look(live, instance, "node.children[0].id"), set={"opacity": 0.5})
    undo(live)
    assert live.rig.dump() == before
    assert look(live, instance, "node.findAll().map((layer) => layer.removed)") == [False] * 3


def test_a_layer_of_the_instance_that_cannot_be_read_does_not_break_the_undo(open_live):
    live = open_live()
    main = live.call("figma_build", markup="<component><rect/><text>Hi</text></component>").json["id"]
    dot, label = look(live, main, "node.createInstance().children.map((layer) => layer.id)")
    live.call("figma_edit", nodeId=dot, set={"opacity": 0.5})
    live.rig.configure(stale_layers=[label])
    undo(live)
    assert look(live, dot, "node.opacity") == 1


@pytest.mark.parametrize(
    ("made", "theirs"),
    [
        ("main.createInstance()", "node.opacity = 0.5"),
        ("main.createInstance()", "node.cornerRadius = 5"),
        ("Object.assign(main.createInstance(), {opacity: 0.75})", "node.opacity = 0.5"),
        ("main.createInstance()", "node.children[0].opacity = 0.5"),
        ("figma.createComponent()", "node.opacity = 0.5"),
        ("figma.createComponent()", "node.cornerRadius = 5"),
    ],
)
@pytest.mark.parametrize("is_edited", [True, False])
def test_a_later_write_to_a_component_does_not_cover_for_an_edit_during_the_call(live, scene, made, theirs, is_edited):
    main = live.call("figma_build", markup="<component><rect/></component>").json["id"]
    body = f"const main = await figma.getNodeByIdAsync('{main}'); board.appendChild({made});"
    ending = "main.fills = []; main.opacity = 0.25; main.children[0].cornerRadius = 3"
    by_person = f"const node = board.children[4]; {theirs}" * is_edited
    assert not interrupted(live, scene, body, by_person, ending).is_error
    (refused_undo if is_edited else undo)(live)


@pytest.mark.parametrize(
    "holder",
    [
        "figma.group([one], figma.currentPage)",
        "figma.createFrame(); holder.appendChild(one); one.constraints = {horizontal: 'SCALE', vertical: 'STRETCH'}",
    ],
    ids=["group", "constraints"],
)
def test_an_instance_gets_back_the_size_that_its_parent_gave_it(live, holder):
    instance = live.rig.person(
        f"const one = figma.createComponent().createInstance(), holder = {holder}; holder.resize(50, 40); return one.id"
    )
    edit(live, instance, width=70, height=70)
    undo(live)
    assert look(live, instance, "[node.width, node.height]") == [50, 40]


def test_a_layer_that_only_passed_through_a_component_is_rolled_back(live, scene):
    main = live.rig.person("const main = figma.createComponent(); main.createInstance(); return main.id")
    before = live.rig.dump()
    moves = [entry("append", nodeId=scene.d, parentId=parent) for parent in (main, scene.board)]
    with counted_clock(live, 0):
        assert live.error("figma_batch", commands=[*moves, MISSING])["rolledBack"]
    assert live.rig.dump() == before


def test_an_override_of_a_layer_that_the_component_has_gained_keeps_a_new_instance(live):
    main = live.call("figma_build", markup="<component name=Gaining size=50/>").json["id"]
    instance = live.call("figma_build", markup="<instance of=Gaining/>").json["id"]
    by_hand(live, main, "node.appendChild(figma.createStar())")
    by_hand(live, instance, "node.children[0].opacity = 0.5")
    assert "opacity" in refused_undo(live)
    by_hand(live, instance, "node.removeOverrides()")
    undo(live)
