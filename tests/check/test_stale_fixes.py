"""A fix applies only while its layers have what the check saw."""

import pytest

from tests.support.building import fields
from tests.support.editing import call_while_consent_is_awaited

SCREEN = """
<frame name=Screen width=400 height=400 fill=#fff>
 <text name=Faint x=10 y=10 size=16 color=#cccccc>Renews in May</text>
 <text name=Tiny x=10 y=50 size=8>Small print</text>
 <frame name=Box x=10 y=90 width=60 height=40 clip><text size=16>Words that are cut</text></frame>
 <column name="Frame 12" x=10 y=200><text size=16>Plan</text></column>
</frame>"""
FIND = """
const named = (name) => figma.currentPage.findOne((node) => node.name === name);
await figma.loadFontAsync(named("Faint").fontName);
const red = [figma.util.solidPaint("#aa0000")];
"""


@pytest.fixture
def live(open_live):
    live = open_live()
    live.call("figma_build", markup=SCREEN)
    return live


def fixes(live, **arguments):
    return [command for finding in live.call("figma_check", **arguments).json["findings"] for command in finding["fix"]]


@pytest.mark.parametrize(
    "edit",
    [
        'named("Faint").fills = red',
        'named("Faint").setRangeFills(10, 13, red)',
        """const style = Object.assign(figma.createPaintStyle(), {name: "Muted", paints: named("Faint").fills});
        await named("Faint").setFillStyleIdAsync(style.id)""",
        'named("Tiny").fontSize = 20',
        'named("Box").resize(300, 50)',
        'named("Frame 12").name = "Offer"',
    ],
)
def test_a_fix_is_refused_once_the_person_has_changed_its_property(live, edit):
    commands = fixes(live)
    live.rig.person(FIND + edit)
    before = live.rig.dump()
    assert "figma_check" in live.error("figma_batch", commands=commands)["hint"]
    assert live.rig.dump() == before


def test_a_fix_applies_beside_other_changes(live):
    commands = fixes(live)
    live.rig.person(FIND + 'named("Faint").x = 30; named("Tiny").fills = red; named("Box").cornerRadius = 4')
    live.call("figma_batch", commands=commands)
    assert fixes(live) == []


@pytest.mark.parametrize("rules", [["default-name"], ["contrast", "default-name"]])
def test_a_change_made_while_the_fix_waits_for_consent_is_kept(live, rules):
    commands = fixes(live, rules=rules)
    (frame,) = commands[-1]["params"]["nodeId"]
    answer = call_while_consent_is_awaited(live, "n.name = 'Offer'", frame, "figma_batch", commands=commands)
    assert answer.json["error"]["code"] == "CHANGED" and fields(live, frame, "name") == ["Offer"]
