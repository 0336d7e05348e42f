"""What a call made stays once someone else has pointed at it."""

import pytest

from tests.support.scene import (
    PAUSE,
    draw_scene,
    entry,
    look,
    paused,
)
from tests.support.scene_calls import script
from tests.support.undoing import (
    CARD,
    by_hand,
    edit,
    refused_undo,
    rename,
    try_undo,
    undo,
)

GO_TO = """await node.setReactionsAsync([{trigger: {type: "ON_CLICK"},
    actions: [{type: "NODE", destinationId: "%s", navigation: "NAVIGATE", transition: null}]}])"""
FLOW = "figma.currentPage.flowStartingPoints = [{nodeId: '%s', name: 'Mine'}]"


@pytest.mark.parametrize("link", [FLOW, GO_TO], ids=["flow", "reaction"])
@pytest.mark.parametrize("count", [1, 2])
def test_a_new_frame_stays_once_a_prototype_leads_to_it(live, scene, link, count):
    live.rig.configure(drop_events=True)
    card = live.call("figma_build", markup=CARD).json["id"]
    by_hand(live, scene.a, link % card)
    if count == 2:
        edit(live, scene.a, name="later")
    assert "in use" in refused_undo(live, count=count)
    live.rig.person("figma.currentPage.flowStartingPoints = []")


def test_the_agents_own_flow_and_reaction_go_with_their_frame(live, scene):
    before = live.rig.dump()
    card = live.call("figma_build", markup=CARD.replace("padding", "flow=Start padding")).json["id"]
    live.eval(f"const node = await helpers.node('{scene.a}'); {GO_TO % card}")
    undo(live, count=2)
    assert live.rig.dump() == before


def test_a_new_sticky_stays_once_a_connector_leads_to_it(open_live):
    live = open_live(editor="figjam")
    sticky = live.call("figma_build", markup="<sticky>Hi</sticky>").json["id"]
    by_hand(live, sticky, "figma.createConnector().connectorEnd = {endpointNodeId: node.id, magnet: 'AUTO'}")
    assert "in use" in refused_undo(live)


def test_a_new_style_stays_if_it_is_used_on_a_layer_that_the_call_renamed(live, scene):
    commands = [
        entry("set_style", style="Mine", set={"fill": "#f00"}),
        entry("edit", nodeId=scene.a, set={"name": "x"}),
    ]
    live.call("figma_batch", commands=commands)
    by_hand(live, scene.a, "await node.setFillStyleIdAsync((await figma.getLocalPaintStylesAsync()).pop().id)")
    assert "in use" in refused_undo(live)
    assert look(live, scene.a, "node.fillStyleId")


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


def test_a_new_component_stays_once_the_person_has_an_instance(live, scene):
    main = live.call("figma_build", markup="<component name=Chip size=9/>").json["id"]
    look(live, main, "node.createInstance().id")
    assert "in use" in refused_undo(live)


@pytest.mark.parametrize(
    ("made", "use"),
    [
        (
            entry("build", markup="<component name=New><rect/></component>"),
            "node.parent.children.at(-1).createInstance()",
        ),
        (
            entry("set_style", style="New", set={"fill": "#f00"}),
            "await node.setFillStyleIdAsync((await figma.getLocalPaintStylesAsync()).pop().id)",
        ),
        (
            entry("set_variable", collection="Theme", variable="new", value=0.5),
            "node.setBoundVariable('opacity', (await figma.variables.getLocalVariablesAsync()).pop())",
        ),
    ],
    ids=["component", "style", "variable"],
)
def test_what_the_person_has_put_to_use_is_not_removed(live, scene, made, use):
    live.command("set_collection", collection="Theme")
    live.call("figma_batch", commands=[made])
    by_hand(live, scene.loose, use)
    refused_undo(live)


@pytest.mark.parametrize("arrival", ["build", "append"])
@pytest.mark.parametrize("is_overridden", [True, False])
def test_a_layer_stays_in_a_component_once_an_instance_overrides_it(live, scene, arrival, is_overridden):
    main, instance = live.rig.person("const main = figma.createComponent(); return [main.id, main.createInstance().id]")
    live.command(arrival, parentId=main, **({"markup": CARD} if arrival == "build" else {"nodeId": scene.row}))
    if is_overridden:
        by_hand(live, instance, "node.findOne((layer) => layer.type === 'TEXT').characters = 'Mine'")
    assert try_undo(live).is_error == is_overridden
    assert look(live, instance, "node.children.length") == is_overridden


def test_figmas_undo_does_not_take_a_new_component_that_a_collaborator_uses(live, scene):
    code = script(scene, f"figma.createComponentFromNode(board); {PAUSE} throw new Error('stop')")
    with paused(live, code) as request:
        use = "return figma.currentPage.findOne(({type}) => type === 'COMPONENT').createInstance().id"
        instance = live.rig.person(use, remote=True)
    assert live.answer(request).json["error"]["rolledBack"] is False
    assert look(live, instance, "(await node.getMainComponentAsync()).parent.type") == "PAGE"
