"""Things that rest on one another within a call: a rollback keeps them together, and alone they are no obstacle."""

import pytest

from tests.support.next_edits import DARK, NAMES, open_file, run
from tests.support.scene import PAUSE, paused
from tests.support.undoing import undo

VAR = "variables.createVariable('new', theme, 'COLOR'); vars.push((await variables.getLocalVariablesAsync()).pop());"
CARD = "named(figma.createFrame(), 'card');"
STYLE = "const style = Object.assign(figma.createPaintStyle(), {name: 'New', paints: red});"
PROP = "layer('Tag').addComponentProperty('Shown', 'BOOLEAN', true);"
WIRE = "inner('Tag').componentPropertyReferences = {visible: key('Tag')};"
MODE = "theme.addMode('Third');"
THIRD = ".setExplicitVariableModeForCollection(theme, theme.modes[2].modeId);"
TAG = "named(layer('Tag').createInstance(), 'tag');"
BTN = "named(layer('Size=S').createInstance(), 'btn');"
LARGE = "layer('btn').setProperties({Size: 'L'});"
INK = "layer('a').fills = paint('ink');"
PAPER = "layer('a').fills = paint('paper');"
HAS_VAR = "Boolean(token('new'))"
HAS_STYLE = "(await figma.getLocalPaintStylesAsync()).length > 0"

# The file, the script, the person's edit while it waits, and what must hold after its rollback.
ROLLBACKS = {
    "kept layer's variable": ("", VAR + CARD + "layer('card').fills = paint('new');", "layer('card').x = 77", HAS_VAR),
    "their variable on a new layer": ("", VAR + CARD, "layer('card').fills = paint('new')", HAS_VAR),
    "kept layer's style": (
        "",
        STYLE + CARD + "await layer('card').setFillStyleIdAsync(style.id);",
        "layer('card').x = 77",
        HAS_STYLE,
    ),
    "their value on a new instance": (
        "",
        PROP + WIRE + TAG,
        "layer('tag').setProperties({[key('Tag')]: false})",
        "Boolean(key('Tag'))",
    ),
    "their mode on a new layer": ("", MODE + CARD, "layer('card')" + THIRD, "theme.modes.length === 3"),
    "used component's variable": (
        "",
        VAR + "named(figma.createComponent(), 'New').fills = paint('new');",
        "layer('New').createInstance()",
        HAS_VAR,
    ),
    "used component's content": (
        "",
        "named(figma.createComponent(), 'New').appendChild(named(figma.createStar(), 'i'));",
        "named(layer('New').createInstance(), 'mine')",
        "layer('mine').children.length === 1",
    ),
    "used alias's target": (
        "",
        VAR
        + "variables.createVariable('alias', theme, 'COLOR')"
        + ".setValueForMode(theme.defaultModeId, variables.createVariableAlias(token('new')));",
        "layer('a').fills = paint('alias')",
        HAS_VAR,
    ),
    "their link from a new layer": (
        "",
        CARD + "named(figma.createFrame(), 'next');",
        "await layer('card').setReactionsAsync(go(layer('next')))",
        "Boolean(layer('next'))",
    ),
    "new layer in a component overridden": (
        "",
        "layer('Chip').appendChild(named(figma.createFrame(), 'f')); inner('Chip', 2).appendChild(figma.createStar());",
        "inner('chip', 2).children[0].fills = red",
        "inner('chip', 2).children[0].fills[0].color.g === 0",
    ),
}


def fail_after(live, work, theirs):
    with paused(live, NAMES + work + ";" + PAUSE + "throw new Error('stop')") as request:
        live.rig.person(NAMES + theirs + ";return 0")
    return live.answer(request)


@pytest.mark.parametrize("case", ROLLBACKS)
def test_a_rollback_keeps_all_that_someones_work_needs(open_live, case):
    setup, work, theirs, holds = ROLLBACKS[case]
    live = open_reporting(open_live, setup)
    answer = fail_after(live, work, theirs)
    assert live.rig.person(NAMES + f"try {{ return {holds} }} catch (e) {{ return false }}"), answer.text


def open_reporting(open_live, setup):
    live = open_file(open_live, setup)
    live.rig.configure(drop_events=False)
    return live


WAIT = "await new Promise((go) => setTimeout(go, 60));"
RENAME = "layer('Size=S').name = 'Size=Small';"
# The file, and the agent's calls. Nobody else edits.
ALONE = {
    "variant set, then renamed": (BTN, [LARGE + RENAME]),
    "variant set, then renamed, count": (BTN, [LARGE, RENAME]),
    "variant set, old one deleted": (BTN, [LARGE + "layer('Size=S').remove()"]),
    "mode cleared and removed": (
        "layer('board')" + DARK,
        ["layer('board').clearExplicitVariableModeForCollection(theme); theme.removeMode(theme.modes[1].modeId)"],
    ),
    "unwired and deleted": (
        "",
        ["inner('Chip').componentPropertyReferences = {}; layer('Chip').deleteComponentProperty(key('Chip'))"],
    ),
    "rebound, old collection deleted": (INK, ["layer('a').fills = red; theme.remove()"]),
    "rebound, old variable deleted, count": (INK, [PAPER, "token('ink').remove()"]),
    "property, wait, wire and set": (TAG, [PROP + WAIT + WIRE + "layer('tag').setProperties({[key('Tag')]: false})"]),
    "property, wire and set, count": (TAG, [PROP, WIRE + "layer('tag').setProperties({[key('Tag')]: false})"]),
}


@pytest.mark.parametrize("case", ALONE)
def test_what_the_calls_themselves_built_on_or_removed_is_no_obstacle(open_live, case):
    setup, calls = ALONE[case]
    live = open_reporting(open_live, setup)
    before = live.rig.dump()
    for work in calls:
        run(live, work + ";return 0")
    undo(live, count=len(calls))
    assert live.rig.dump() == before


def test_a_rollback_that_figma_rejects_after_a_wait_does_not_use_figmas_undo(open_live):
    live = open_reporting(open_live, BTN)
    error = fail_after(live, LARGE + "layer('a').opacity = 0.5", "layer('Size=S').remove()").json["error"]
    assert error["rolledBack"] is False and "would not take back" in str(error["remains"])
    assert live.rig.person(NAMES + "return [Boolean(layer('Size=S')), layer('a').opacity]") == [False, 1]


def test_a_rollback_spares_a_variant_in_which_someone_has_swapped(open_live):
    live = open_reporting(open_live, BTN + "layer('Size=L').appendChild(layer('Dot').createInstance())")
    answer = fail_after(live, LARGE, "inner('btn', 1).swapComponent(layer('Star'))")
    assert answer.json["error"].get("spared"), answer.text
    assert live.rig.person(NAMES + "return (await inner('btn', 1).getMainComponentAsync()).name") == "Star"


def test_the_name_that_follows_the_calls_words_in_an_instance_is_no_obstacle(open_live):
    live = open_file(open_live, "")
    before = live.rig.dump()
    add = "await figma.loadFontAsync(inner('Chip').fontName); layer('Chip').appendChild(figma.createText());"
    run(live, add + "inner('chip', 2).characters = 'Own'")
    undo(live)
    assert live.rig.dump() == before


def test_a_call_that_adds_a_property_may_leave_its_set_with_errors(open_live):
    live = open_file(open_live, BTN)
    before = live.rig.dump()
    run(live, "layer('Button').addComponentProperty('Shown', 'BOOLEAN', true); layer('Size=L').name = 'Size=S'")
    undo(live)
    assert live.rig.dump() == before
