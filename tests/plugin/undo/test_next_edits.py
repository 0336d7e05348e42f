"""Edits that people make next, which no comparison of the call's own values would show to be in the way of its undo."""

import pytest

from tests.support.next_edits import DARK, NAMES, edit, open_file, run
from tests.support.scene import entry
from tests.support.undoing import refused_undo, undo


def build(markup):
    return [entry("build", markup=markup)]


OLD_STYLE = (
    "await layer('a').setFillStyleIdAsync(Object.assign(figma.createPaintStyle(), {name: 'Old', paints: red}).id)"
)
NEW_CHIP = "named(layer('Chip').createInstance(), 'new')"
SCREEN = build("<frame name=Screen size=99><rect name=part/></frame>")
TABLE = "named(figma.createTable(2, 2), 't')"
CONNECT = "named(figma.createConnector(), 'c').connectorStart = {endpointNodeId: layer('s').id, magnet: 'AUTO'}"
STICKY = "named(figma.createSticky(), 's');"
SECTION = "named(figma.createSection(), 'Flow').appendChild(%s)"
COPY = [entry("clone", selector="[name=Flow]", name="Copy")]

# By case: the file before, the agent's call, and the person's edit.
CASES = {
    "old style deleted": (
        OLD_STYLE,
        edit("a", fill="#0f0") + edit("b", opacity=0.5),
        "(await figma.getLocalPaintStylesAsync())[0].remove()",
    ),
    "old variant deleted": (
        "named(layer('Size=S').createInstance(), 'btn')",
        "layer('btn').setProperties({Size: 'L'}); layer('a').opacity = 0.5",
        "layer('Size=S').remove()",
    ),
    "old mode deleted": (
        "layer('board')" + DARK,
        "layer('board').clearExplicitVariableModeForCollection(theme); layer('a').opacity = 0.5",
        "theme.removeMode(theme.modes[1].modeId)",
    ),
    "old destination deleted": (
        "await layer('a').setReactionsAsync(go(layer('row')))",
        "await layer('a').setReactionsAsync([]); layer('b').opacity = 0.5",
        "layer('row').remove()",
    ),
    "old property deleted": (
        "",
        "inner('Chip').componentPropertyReferences = {}; layer('b').opacity = 0.5",
        "layer('Chip').deleteComponentProperty(key('Chip'))",
    ),
    "word coloured after text property": (
        "",
        edit("chip", Label="Buy it now"),
        "inner('chip').setRangeFills(4, 6, red)",
    ),
    "word coloured after default": (
        "",
        [entry("set_component_property", component="Chip", name="Label", default="Buy it now")],
        "inner('Chip').setRangeFills(4, 6, red)",
    ),
    "new instance: nested swap": ("", NEW_CHIP, "inner('new', 1).swapComponent(layer('Star'))"),
    "built instance: nested swap": (
        "",
        build("<frame name=Screen size=300><instance name=new component=Chip/></frame>"),
        "inner('new', 1).swapComponent(layer('Star'))",
    ),
    "new instance: inner mode": ("", NEW_CHIP, "inner('new', 1)" + DARK),
    "new instance: nested variant": (
        "layer('Chip').appendChild(layer('Size=S').createInstance())",
        NEW_CHIP,
        "inner('new', 2).setProperties({Size: 'L'})",
    ),
    "new instance: inner annotation": ("", NEW_CHIP, "inner('new', 1).annotations = [{label: 'x'}]"),
    "new slot filled": (
        "",
        "layer('Chip').createSlot()",
        "inner('chip', 2).appendChild(named(figma.createStar(), 'mine'))",
    ),
    "swap, slot filled": (
        "layer('Tag').createSlot()",
        "layer('chip').swapComponent(layer('Tag'))",
        "layer('chip').children[2].appendChild(named(figma.createStar(), 'mine'))",
    ),
    "swap, nested swap": (
        "named(layer('Star').createInstance(), 'i')",
        "layer('i').swapComponent(layer('Tag')); layer('i').name = 'i'",
        "inner('i', 1).swapComponent(layer('Star'))",
    ),
    "variant, nested swap": (
        "layer('Size=L').appendChild(layer('Dot').createInstance()); named(layer('Size=S').createInstance(), 'i')",
        "layer('i').setProperties({Size: 'L'})",
        "inner('i', 1).swapComponent(layer('Star'))",
    ),
    "layout, fill child": ("", edit("board", layout="row"), "layer('a').layoutSizingHorizontal = 'FILL'"),
    "layout, added child": (
        "",
        edit("board", layout="column"),
        "layer('board').appendChild(named(figma.createStar(), 'mine')); layer('mine').layoutSizingHorizontal = 'FILL'",
    ),
    "moved in, fill": ("", "layer('row').appendChild(layer('a'))", "layer('a').layoutSizingVertical = 'FILL'"),
    "link into a copied section": (
        SECTION % "named(figma.createFrame(), 'Step')",
        COPY,
        "await layer('a').setReactionsAsync(go(inner('Copy')))",
    ),
    "instance from a copied section": (
        SECTION % "layer('Star')",
        COPY,
        "named(inner('Copy').createInstance(), 'mine')",
    ),
    "instance from a copied page": (
        "figma.root.children[1].appendChild(layer('Star'))",
        "await figma.root.children[1].loadAsync(); figma.root.children[1].clone().name = 'Copy'",
        "figma.root.children.find((p) => p.name === 'Copy').children[1].createInstance()",
    ),
    "variable as default": (
        "",
        [entry("set_variable", collection="Theme", variable="cta", value="Buy")],
        "layer('Tag').addComponentProperty('T', 'TEXT', variables.createVariableAlias(token('cta')))",
    ),
    "new variant, interaction": (
        "named(layer('Size=S').createInstance(), 'btn')",
        "layer('Button').appendChild(named(layer('Size=S').clone(), 'Size=M'))",
        "await layer('btn').setReactionsAsync(go(layer('Size=M'), 'CHANGE_TO'))",
    ),
    "new page: background": ("", [entry("create_page", name="New")], "figma.root.children.at(-1).backgrounds = red"),
    "figjam: cell bold": (
        "",
        TABLE + ".cellAt(1, 1).text.characters = 'ab'",
        "layer('t').cellAt(1, 1).text.fontSize = 40",
    ),
    "figjam: sticky word": ("", build("<sticky>Hi there</sticky>"), "page.children[0].text.setRangeFills(0, 2, red)"),
    "figjam: sticky size": ("", build("<sticky>Hi there</sticky>"), "page.children[0].text.fontSize = 40"),
    "figjam: sticky link": (
        "",
        build("<sticky>Hi there</sticky>"),
        "page.children[0].text.hyperlink = {type: 'URL', value: 'https://a.example'}",
    ),
    "figjam: copied section": (
        SECTION % "figma.createSticky()",
        COPY,
        "figma.createConnector().connectorEnd = {endpointNodeId: inner('Copy').id, magnet: 'AUTO'}",
    ),
    "figjam: old end deleted": (
        STICKY + "named(figma.createSticky(), 'u');" + CONNECT,
        "layer('c').connectorStart = {endpointNodeId: layer('u').id, magnet: 'AUTO'}; layer('u').x = 900",
        "layer('s').remove()",
    ),
    "copied instance: nested swap": (
        "layer('board').appendChild(layer('chip'))",
        [entry("clone", selector="[name=board]", name="Copy")],
        "layer('Copy').children.at(-1).children[1].swapComponent(layer('Star'))",
    ),
    "new layer of a component: inner mode": (
        "",
        "layer('Chip').appendChild(layer('Star').createInstance())",
        "inner('chip', 2)" + DARK,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_undo_goes_through_until_their_edit_and_then_changes_nothing(open_live, case):
    setup, work, theirs = CASES[case]
    live = open_file(open_live, setup, "figjam" if case.startswith("figjam") else "figma")
    before = live.rig.dump()
    run(live, work)
    undo(live)
    assert live.rig.dump() == before
    run(live, work)
    live.rig.person(NAMES + theirs + ";return 0")
    assert "changed since" in refused_undo(live)


@pytest.mark.parametrize("setup", ["layer('chip').lockAspectRatio()", "layer('chip').rescale(2)"])
def test_an_override_that_no_write_can_make_is_not_removed(open_live, setup):
    live = open_file(open_live, setup)
    look = NAMES + "return [layer('chip').opacity, layer('chip').targetAspectRatio, inner('chip', 1).width]"
    before = live.rig.person(look)
    run(live, edit("chip", opacity=0.5))
    assert undo(live)["undone"][0]["overridden"]
    assert live.rig.person(look) == before
