"""A file with variables and components, and short names for the scripts that edit it."""

from tests.support.scene import draw_scene, entry

NAMES = """
const {variables} = figma, page = figma.currentPage;
const layer = (name) => page.findAll((n) => n.name === name).pop();
const design = figma.editorType === "figma", vars = design ? await variables.getLocalVariablesAsync() : [];
const token = (name) => vars.find((each) => each.name === name);
const theme = design && (await variables.getLocalVariableCollectionsAsync())[0];
const paint = (name) => [variables.setBoundVariableForPaint(figma.util.solidPaint("#000"), "color", token(name))];
const key = (main) => Object.keys(layer(main).componentPropertyDefinitions).pop();
const red = [figma.util.solidPaint("#f00")], inner = (name, at = 0) => layer(name).children[at];
const go = (to, navigation = "NAVIGATE") =>
  [{trigger: {type: "ON_CLICK"}, actions: [{type: "NODE", destinationId: to.id, navigation, transition: null}]}];
const named = (node, name) => Object.assign(node, {name});
"""
FILE = """
const colors = variables.createVariableCollection("Theme"); colors.addMode("Dark");
for (const [name, type] of [["ink", "COLOR"], ["paper", "COLOR"], ["gap", "FLOAT"], ["wide", "FLOAT"]])
  variables.createVariable(name, colors, type);
const component = (name) => {
  const main = named(figma.createComponent(), name);
  main.appendChild(Object.assign(figma.createText(), {name: "words", characters: "Some words"}));
  return main;
};
const [dot, star, chip, tag] = ["Dot", "Star", "Chip", "Tag"].map(component);
for (const main of [chip, tag]) main.appendChild(named(dot.createInstance(), "icon"));
chip.children[0].componentPropertyReferences = {characters: chip.addComponentProperty("Label", "TEXT", "Some words")};
named(chip.createInstance(), "chip");
named(figma.combineAsVariants([component("Size=S"), component("Size=L")], page), "Button");
named(figma.createPage(), "Far").appendChild(Object.assign(figma.createText(), {characters: "Contents"}));
"""
DARK = ".setExplicitVariableModeForCollection(theme, theme.modes[1].modeId)"


def edit(name, /, **values):
    return [entry("edit", selector=f'[name="{name}"]', set=values)]


def open_file(open_live, setup, editor="figma"):
    live = open_live(options={"drop_events": True}, editor=editor)
    if editor == "figma":
        draw_scene(live)
        live.rig.person(NAMES + FILE)
    live.rig.person(NAMES + setup + ";return 0")
    live.rig.restart_plugin()
    return live


def run(live, work):
    if isinstance(work, str):
        live.eval(NAMES + "if (!design) await figma.loadFontAsync({family: 'Inter', style: 'Medium'});" + work)
    else:
        live.call("figma_batch", commands=work)
