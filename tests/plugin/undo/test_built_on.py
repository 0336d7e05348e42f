"""Undo is refused once someone's work rests on what the call added, and goes through until then."""

import pytest

from tests.support.scene import draw_scene, entry
from tests.support.undoing import refused_undo, undo

FILE = """
const {variables} = figma, page = figma.currentPage;
const theme = variables.createVariableCollection("Theme");
variables.createVariable("old", theme, "FLOAT");
const body = Object.assign(figma.createTextStyle(), {name: "Body"});
await page.findOne((layer) => layer.name === "label").setTextStyleIdAsync(body.id);
const component = (name) => {
  const main = Object.assign(figma.createComponent(), {name});
  main.appendChild(Object.assign(figma.createText(), {name: "words " + name, characters: "Words"}));
  return main;
};
component("Chip").createInstance().name = "chip";
component("Dot"), component("Star");
figma.combineAsVariants([component("Size=S"), component("Size=L")], page).name = "Button";
const far = Object.assign(figma.createPage(), {name: "Far"});
far.appendChild(figma.createRectangle());
"""
NAMES = """
const {variables} = figma, page = figma.currentPage, named = (name) => page.findAll((n) => n.name === name).pop();
const variable = (await variables.getLocalVariablesAsync()).pop();
const collection = (await variables.getLocalVariableCollectionsAsync()).pop();
const bound = () => [variables.setBoundVariableForPaint(figma.util.solidPaint("#000"), "color", variable)];
const key = () => Object.keys(named("Chip").componentPropertyDefinitions).pop();
"""
INK = entry("set_variable", collection="Theme", variable="ink", value="#f00")
DARK = entry("set_collection", collection="Theme", modes=["Mode 1", "Dark"])
PROPERTY = entry("set_component_property", component="Chip", name="Shown", default=True)
CHOOSE_MODE = "named('board').setExplicitVariableModeForCollection(collection, collection.modes[1].modeId)"
SET_VARIABLE = """await named('a').setReactionsAsync([{trigger: {type: 'ON_CLICK'}, actions: [{type: 'SET_VARIABLE',
    variableId: variable.id, variableValue: {type: 'FLOAT', resolvedType: 'FLOAT', value: 1}}]}])"""
BIND_8 = """variable.setValueForMode(collection.defaultModeId, 8);
    for (const field of '%s'.split(' ')) named('a').setBoundVariable(field, variable)"""


def edit(name, **values):
    return entry("edit", selector=f"[name={name}]", set=values)


# By case, the agent's commands or script, and the script of the person who builds on that.
CASES = {
    "a variable on another property of the same layer": ([INK, edit("a", fill="$ink")], "named('a').strokes = bound()"),
    "a style on another property of the same layer": (
        [entry("set_style", style="Red", set={"fill": "#f00"}), edit("a", **{"fill-style": "Red"})],
        "await named('a').setStrokeStyleIdAsync(named('a').fillStyleId)",
    ),
    "a variable on a text that has a style": (
        [INK, entry("set_style", style="Body", set={"size": 20})],
        "named('label').fills = bound()",
    ),
    "a variable on an instance": ([INK, edit("Dot", fill="$ink")], "named('chip').fills = bound()"),
    "a variable in an instance that inherits it too": (
        [INK, edit("Chip", fill="$ink")],
        "named('chip').strokes = bound()",
    ),
    "a variable in a prototype": ([entry("set_variable", collection="Theme", variable="count", value=0)], SET_VARIABLE),
    "a new collection's mode": ([entry("set_collection", collection="New", modes=["A", "B"])], CHOOSE_MODE),
    "a new mode": ([DARK], CHOOSE_MODE),
    "a script's new mode": ("collection.addMode('Dark')", "variable.setValueForMode(collection.modes[1].modeId, 7)"),
    "a property's value in an instance": ([PROPERTY], "named('chip').setProperties({[key()]: false})"),
    "a script's property": (
        "named('Chip').addComponentProperty('Shown', 'BOOLEAN', true)",
        "named('chip').setProperties({[key()]: false})",
    ),
    "a layer wired to a property": (
        [PROPERTY],
        "named('Chip').children[0].componentPropertyReferences = {visible: key()}",
    ),
    "another override of a layer that the call overrode": (
        "named('Chip').appendChild(figma.createStar()); named('chip').children[1].opacity = 0.5",
        "named('chip').children[1].fills = []",
    ),
    "a swap of a new nested instance": (
        "named('Chip').appendChild(named('Dot').createInstance())",
        "named('chip').children[1].swapComponent(named('Star'))",
    ),
    "an instance of a variant in a copied set": (
        [entry("clone", selector="[name=Button]", name="Copy")],
        "named('Copy').children[0].createInstance()",
    ),
    "an instance of a component in a new frame": (
        [entry("build", markup="<frame name=Kit><component name=Inner size=9/></frame>")],
        "named('Inner').createInstance()",
    ),
    "a link in a text": (
        [entry("build", markup="<frame name=Screen size=99><rect/></frame>")],
        "named('label').hyperlink = {type: 'NODE', value: named('Screen').id}",
    ),
    "an annotation": ([entry("build", markup="<frame name=Screen/>")], "named('Screen').annotations = [{label: 'x'}]"),
    "a status": (
        [entry("build", markup="<frame name=Screen/>")],
        "named('Screen').devStatus = {type: 'READY_FOR_DEV'}",
    ),
    "a variable with the call's radius": ([edit("a", radius=8)], BIND_8 % "cornerRadius"),
    "a variable with the call's stroke": ("named('a').strokeWeight = 8", BIND_8 % "strokeWeight"),
    "a variable with the call's words": (
        [edit("label", text="Hi")],
        "const words = variables.createVariable('words', collection, 'STRING');"
        "words.setValueForMode(collection.defaultModeId, 'Hi'); named('label').setBoundVariable('characters', words)",
    ),
    "a text style made from the call's text": (
        [entry("edit", selector='[name="words Dot"]', set={"size": 30})],
        "await named('words Dot').setTextStyleIdAsync(Object.assign(figma.createTextStyle(), {fontSize: 30}).id)",
    ),
    "a property for a layer that came into a component": (
        "named('Dot').appendChild(named('a'))",
        "named('a').componentPropertyReferences = {visible: named('Dot').addComponentProperty('A', 'BOOLEAN', true)}",
    ),
    "a layer on a new page": (
        [entry("create_page", name="New")],
        "figma.root.children.at(-1).appendChild(figma.createStar())",
    ),
}


def run(live, work):
    if isinstance(work, str):
        live.eval(NAMES + work)
    else:
        live.call("figma_batch", commands=work)


@pytest.fixture
def file(open_live):
    live = open_live(options={"drop_events": True})
    draw_scene(live)
    live.rig.person(FILE)
    live.rig.restart_plugin()
    return live


@pytest.mark.parametrize(("work", "theirs"), CASES.values(), ids=CASES)
def test_what_someone_has_built_on_stays(file, work, theirs):
    before = file.rig.dump()
    run(file, work)
    undo(file)
    assert file.rig.dump() == before
    run(file, work)
    file.rig.person(NAMES + theirs)
    assert "changed since" in refused_undo(file)


def test_a_variable_stays_once_a_collaborator_uses_it_on_a_page_that_is_not_loaded(file):
    run(file, [INK])
    file.rig.person(NAMES + "figma.root.children[1].children[0].fills = bound()", remote=True)
    assert 'in use, by \\"Rectangle' in refused_undo(file)
