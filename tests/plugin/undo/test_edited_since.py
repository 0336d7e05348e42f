"""Undo after later edits of the styles and layouts that a call worked with."""

from functools import partial

import pytest

from tests.support.feeds import listed_after
from tests.support.next_edits import NAMES, edit, open_file, run
from tests.support.scene import entry
from tests.support.undoing import refused_undo, undo


def job(command, name, /, **params):
    """A command that takes a layer's id."""

    def call(live):
        layer_id = live.rig.person(NAMES + f"return layer('{name}').id")
        return live.command(command, nodeId=layer_id, **params)

    return call


def person(code):
    return lambda live: live.rig.person(NAMES + STYLES + code + ";return 0")


def tokens(css):
    return [entry("import_tokens", text=css, collection="Theme")]


def wrap(name, opening):
    def call(live):
        parent_id = live.rig.person(NAMES + f"return layer('{name}').parent.id")
        text = live.call("figma_metadata", nodeId=parent_id, format="markup").text
        old = next(x.strip() for x in text.splitlines() if f"name={name} " in x or f'name="{name}"' in x)
        live.call(
            "figma_edit", nodeId=parent_id, replace=[{"old": old, "new": f"<frame name=Wrap {opening}>{old}</frame>"}]
        )

    return call


STYLES = "const [body, head] = await figma.getLocalTextStylesAsync();"
TWO_STYLES = """const body = Object.assign(figma.createTextStyle(), {name: 'Body', fontSize: 12});
Object.assign(figma.createTextStyle(), {name: 'Head', fontSize: 30});"""
STYLED = TWO_STYLES + "await layer('label').setTextStyleIdAsync(body.id);"
SCREEN = """const s = named(figma.createFrame(), 'S'); s.resize(200, 200);
[0, 1, 2].forEach((at) => { const r = named(figma.createRectangle(), 'r' + at); s.appendChild(r);
  r.resize(100, 40); r.x = 20; r.y = 20 + 60 * at; });"""
AUTO = job("auto_layout", "S")
NEW_TEXT = """await figma.loadFontAsync({family: 'Inter', style: 'Regular'});
layer('Chip').appendChild(Object.assign(figma.createText(), {name: 'hint', characters: 'Hint'}));"""
COUNT, CALL, ONE = {"count": 2}, {"call": 2}, {}

# The file, the steps, the undo, and what must hold after it; None where it has to be refused.
CASES = {
    "old style edited after a restyle": (
        STYLED,
        [edit("label", style="Head"), person("body.fontSize = 14")],
        ONE,
        "layer('label').textStyleId === body.id && layer('label').fontSize === 14",
    ),
    "old style edited after a new size": (
        STYLED,
        [edit("label", size=20), person("body.lineHeight = {unit: 'PIXELS', value: 30}")],
        ONE,
        "layer('label').textStyleId === body.id",
    ),
    "old style edited by the newer call": (
        STYLED,
        [edit("label", style="Head"), [entry("set_style", style="Body", set={"size": 14})]],
        CALL,
        "layer('label').textStyleId === body.id && layer('label').fontSize === 14",
    ),
    "matched style edited": (
        TWO_STYLES,
        [job("bind_matching", "row", set={"style": "Body"}), person("body.fontSize = 14")],
        ONE,
        "layer('label').fontSize === 12",
    ),
    "auto layout, centred": (SCREEN, [AUTO, person("layer('S').counterAxisAlignItems = 'MAX'")], ONE, None),
    "auto layout, hug": (SCREEN, [AUTO, person("layer('S').layoutSizingHorizontal = 'HUG'")], ONE, None),
    "direction, their fill": (
        SCREEN + "s.layoutMode = 'VERTICAL'; s.primaryAxisSizingMode = 'FIXED'",
        [edit("S", layout="row"), person("layer('r0').layoutSizingHorizontal = 'FILL'")],
        ONE,
        None,
    ),
    "fixed width, their fill": (
        SCREEN + "s.layoutMode = 'HORIZONTAL'; s.primaryAxisSizingMode = 'AUTO'",
        [edit("S", width=600), person("layer('r0').layoutSizingHorizontal = 'FILL'")],
        ONE,
        None,
    ),
    "fill between, then height": (
        SCREEN,
        [AUTO, person("layer('r0').layoutSizingHorizontal = 'FILL'"), edit("r0", height=50)],
        COUNT,
        None,
    ),
    "fill between, then width": (
        SCREEN,
        [AUTO, person("layer('r0').layoutSizingHorizontal = 'FILL'"), edit("r0", width=100)],
        COUNT,
        None,
    ),
    "override between, then words": (
        "",
        [NEW_TEXT, person("inner('chip', 2).fills = red"), job("replace_text", "chip", map={"Hint": "Tipp"})],
        COUNT,
        None,
    ),
    "override between, then same": (
        "",
        [NEW_TEXT, person("inner('chip', 2).opacity = 0.5"), "inner('chip', 2).opacity = 0.2"],
        COUNT,
        None,
    ),
    "colour on the call's words": (
        "",
        [NEW_TEXT + "inner('chip', 2).characters = 'Tip'", person("inner('chip', 2).fills = red")],
        ONE,
        None,
    ),
    "old alias target deleted": (
        """const [ink, paper] = await variables.getLocalVariablesAsync();
        ink.setValueForMode(Object.keys(ink.valuesByMode)[0], variables.createVariableAlias(paper))""",
        [tokens(":root{--ink:#f00;--gap:4px}"), person("token('paper').remove()")],
        ONE,
        None,
    ),
    "wrapped, fill": (
        "",
        [wrap("first", "layout=column width=300"), person("layer('first').layoutSizingHorizontal = 'FILL'")],
        ONE,
        None,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_undo_keeps_what_came_since(open_live, case):
    setup, steps, arguments, holds = CASES[case]
    live = open_file(open_live, setup)
    for step in steps:
        if callable(step):
            step(live)
        else:
            run(live, step + ";return 0" if isinstance(step, str) else step)
    if holds:
        undo(live, **arguments)
        assert live.rig.person(NAMES + STYLES + "return " + holds)
    else:
        assert "changed since" in refused_undo(live, **arguments)


def test_a_text_that_follows_its_edited_style_through_an_undo_is_not_listed(open_live):
    live = open_file(open_live, STYLED)
    live.rig.configure(drop_events=False)
    steps = job("replace_text", "row", map={"Hello": "Hallo"}), person("body.fontSize = 14"), undo
    assert [each["name"] for each in listed_after(live, *(partial(step, live) for step in steps))] == ["Body"]
