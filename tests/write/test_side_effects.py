"""A call that succeeds leaves alone what it was not asked to change."""

import pytest

from tests.support.building import build, changes, design_system, value
from tests.support.editing import person

TOKENS = """
const variables = await figma.variables.getLocalVariablesAsync();
const v = (name) => variables.find((each) => each.name === name);
const [theme] = await figma.variables.getLocalVariableCollectionsAsync();
const green = figma.variables.setBoundVariableForPaint(figma.util.solidPaint("#0f0"), "color", v("green"));
"""
TEXT = "<text name=N>Read the <b>terms</b> today</text>"
HEADING = "<text name=N size=24 weight=700>Read the terms</text>"
RECT = "<rect name=N size=9/>"
BOX = "<row name=N width=32 height=32><rect size=9/></row>"
WIRED = "<component name=Top column><row name=Home><rect size=9/></row><text name=N prop=Label>Go</text></component>"
COLUMN = "<column name=Top width=200><row name=Home width=fill><rect size=9/></row><rect name=N width=fill/></column>"
ABSOLUTE = COLUMN.replace("name=N width=fill", "name=N position=absolute x=5 y=7 size=9")
GROUPED = f"<column size=99><rect size=9/><group name=Home position=absolute x=30 y=30>{RECT}</group></column>"
LOOSE = "<frame name=Top width=140 height=99>{}<rect x=20 y=60 width=100 height=19/></frame>"
BARS = "<frame name=N width=72 height=32><rect x=4 y=4 width=64 height=9/><rect x=4 y=19 width=64 height=9/></frame>"
LABEL = LOOSE.format("<text name=N x=20 y=20 width=100 height=16>Hi</text>")
PINNED = f"<frame name=Top size=99><rect size=9/>{RECT}</frame><star name=Home/>"
PIN, FIXED = "n.parent.numberOfFixedChildren = 1", "n.parent.children.slice(-n.parent.numberOfFixedChildren)[0].id"
FILLED_ROW = "<column width=200><row name=Home width=fill><rect name=N width=fill height=9/></row></column>"
INTO_TOP = {"nodeId": "Home", "parentId": "Top"}
BINDINGS = "[Object.keys(n.boundVariables).sort(), n.type === 'TEXT' || n.height]"
PLACE = "n.absoluteBoundingBox"
REFERENCES = "n.componentPropertyReferences"


def bound(field, variable):
    return f"n.setBoundVariable('{field}', v('{variable}'))"


def first(field):
    return f"n.getStyledTextSegments(['{field}'], 0, 4).map((run) => run.{field})"


def setting(on="N", **values):
    return {"command": "edit", "nodeId": on, "set": values}


def swapping(*pairs, on="N"):
    return {"command": "edit", "nodeId": on, "replace": [{"old": old, "new": new} for old, new in pairs]}


def binding(name, token):
    return {"command": "bind_matching", "set": {name: token}}


FAMILY, HEIGHT = bound("fontFamily", "font/body"), bound("height", "space/400")
APPEND, UNGROUP = {"command": "append", "parentId": "Home"}, {"command": "ungroup", "nodeId": "Home"}
CONVERT = {"command": "auto_layout", "nodeId": "Top"}
RETAG, RESTYLE = swapping(("today", "<i>now</i>")), binding("style", "Heading")
BLUR = "n.effects = [figma.variables.setBoundVariableForEffect(n.effects[0], 'radius', v('four'))]"
DARK = "n.parent.setExplicitVariableModeForCollection(theme, theme.modes[1].modeId)"
# The markup, what the person does to its layer N, a command on N, and what must be the same afterwards.
ROWS = {
    "colour of a range, new tags": (TEXT, "n.setRangeFills(0, 4, [green])", RETAG, first("fills")),
    "case of a range, new tags": (TEXT, "n.setRangeTextCase(0, 4, 'UPPER')", RETAG, first("textCase")),
    "family variable, weight": (TEXT, FAMILY, setting(weight=500), first("boundVariables")),
    "weight variable, family": (HEADING, bound("fontWeight", "bold"), setting(font="Roboto"), BINDINGS),
    "colour variable, bind style": (RECT, "n.fills = [green]", binding("fill-style", "Accent"), "n.fills"),
    "blur variable, bind style": ("<rect name=N effect-style=Soft/>", BLUR, binding("effect-style", "Soft"), BINDINGS),
    "family variable, bind style": (HEADING, FAMILY, RESTYLE, BINDINGS),
    "indent, bind style": (HEADING, "n.paragraphIndent = 12", RESTYLE, "n.paragraphIndent"),
    "trim, bind style": (HEADING, "n.leadingTrim = 'CAP_HEIGHT'", RESTYLE, "n.leadingTrim"),
    "wiring, append": (WIRED, "", APPEND, REFERENCES),
    "wiring, wrap": (WIRED, "", swapping(("<text", "<row><text"), ("</text>", "</text></row>"), on="Top"), REFERENCES),
    "height variable, width": (BOX, HEIGHT, setting(width=50), BINDINGS),
    "height variable, no layout": (BOX, HEIGHT, setting(layout="none"), BINDINGS),
    "height variable, new layout": (BARS, HEIGHT, setting(layout="column"), BINDINGS),
    "height variable, parent's direction": (COLUMN, HEIGHT, setting("Top", layout="row"), BINDINGS),
    "height variable, append": (COLUMN, HEIGHT, APPEND, BINDINGS),
    "height variable, auto_layout": (BARS, bound("height", "space/800"), {"command": "auto_layout"}, BINDINGS),
    "height variable of text, auto_layout": (LABEL, HEIGHT, CONVERT, BINDINGS),
    "absolute, group": (ABSOLUTE, "", {"command": "group"}, PLACE),
    "absolute, union": (ABSOLUTE, "", {"command": "union"}, PLACE),
    "absolute, ungroup": (GROUPED, "", UNGROUP, PLACE),
    "fixed bar, build": (PINNED, PIN, {"command": "build", "markup": "<star/><star/>", "parentId": "Top"}, FIXED),
    "fixed bar, append": (PINNED, PIN, {"command": "append", **INTO_TOP}, FIXED),
    "fixed bar, clone": (PINNED, PIN, {"command": "clone", **INTO_TOP}, FIXED),
    "fill, ungroup": (FILLED_ROW, "", UNGROUP, "[n.layoutSizingHorizontal, n.height]"),
    "hidden, ungroup": (GROUPED, "n.parent.visible = false", UNGROUP, "n.visible && n.parent.visible"),
    "mode, ungroup": (f"<frame><frame name=Home>{RECT}</frame></frame>", DARK, UNGROUP, "n.resolvedVariableModes"),
}


@pytest.fixture(scope="module", autouse=True)
def _tokens(live):
    design_system(live)
    for name, given in (("green", "#00ff00"), ("four", 4), ("bold", 700)):
        live.command("set_variable", collection="Theme", variable=name, value=given)


@pytest.mark.parametrize(("markup", "script", "command", "kept"), ROWS.values(), ids=ROWS)
def test_what_a_call_does_not_name_is_kept(live, markup, script, command, kept):
    names = build(live, markup)["names"]
    person(live, names["N"], TOKENS + script)
    before, file = value(live, names["N"], kept), live.rig.dump()
    params = dict(command) if "markup" in command else {"nodeId": "N", **command}
    params |= {key: names[params[key]] for key in ("nodeId", "parentId") if key in params}
    live.call("figma_batch", commands=[params])
    assert value(live, names["N"], kept) == before
    if live.rig.dump() != file:
        live.call("figma_history", action="undo")
        assert not changes(file, live.rig.dump())
