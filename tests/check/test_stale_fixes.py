"""A fix applies only while its layers have what the check saw."""

import pytest

from tests.support.building import fields
from tests.support.editing import call_while_consent_is_awaited
from tests.support.harness import wait_until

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


SLOW = "setFillStyleIdAsync"


def batch_during(live, commands, edit, slow=SLOW):
    """The person edits while the batch waits for that member."""
    live.rig.configure(delay={slow: 1000})
    live.rig.stats(reset=True)
    request = live.begin("figma_batch", commands=commands)
    wait_until(lambda: slow in live.rig.stats()["members"])
    live.rig.person(FIND + edit)
    return live.answer(request)


@pytest.fixture
def restyle(live):
    """A command that waits."""
    layer = live.rig.person("figma.createPaintStyle().name = 'Plain'; return figma.createRectangle().id")
    return {"command": "edit", "params": {"nodeId": layer, "set": {"fill-style": "Plain"}}}


def holds(live, test):
    return live.rig.person(f"{FIND} return Boolean({test})")


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        ('named("Faint").fills = red', 'named("Faint").fills[0].color.g === 0'),
        ('named("Faint").setRangeFills(10, 13, red)', 'named("Faint").fills === figma.mixed'),
        ('named("Tiny").fontSize = 20', 'named("Tiny").fontSize === 20'),
        ('named("Box").resize(300, 50)', 'named("Box").width === 300 && named("Box").height === 50'),
        ('named("Frame 12").name = "Offer"', 'named("Offer")'),
    ],
)
def test_a_change_made_while_the_batch_runs_is_kept(live, restyle, edit, kept):
    answer = batch_during(live, [restyle, *fixes(live)], edit)
    assert holds(live, kept)
    assert answer.json["error"]["code"] == "CHANGED" and "figma_check" in answer.json["error"]["hint"]


def test_a_fix_applies_beside_other_changes_made_while_the_batch_runs(live, restyle):
    edit = 'named("Faint").x = 30; named("Tiny").fills = red; named("Box").cornerRadius = 4'
    assert not batch_during(live, [restyle, *fixes(live)], edit).is_error
    assert holds(live, 'named("Faint").x === 30 && named("Tiny").fontSize > 8 && !named("Frame 12")')


def test_an_edit_by_markup_keeps_a_change_made_while_its_batch_runs(live, restyle):
    faint = live.rig.person(FIND + 'return named("Faint").id')
    fade = {"command": "edit", "params": {"nodeId": faint, "set": {"opacity": 0.5}}}
    paint = {"command": "edit", "params": {"nodeId": faint, "replace": [{"old": "#cccccc", "new": "#0000ff"}]}}
    answer = batch_during(live, [fade, restyle, paint], 'named("Faint").fills = red')
    assert holds(live, 'named("Faint").fills[0].color.b === 0')
    assert answer.json["error"]["code"] == "CHANGED"


def test_a_binding_keeps_a_colour_that_changes_while_it_waits(live):
    live.command("set_collection", collection="Base")
    live.command("set_variable", collection="Base", variable="ink", value="#cccccc")
    commands = fixes(live, rules=["raw-value"])
    answer = batch_during(live, commands, 'named("Faint").fills = red', "getVariableByIdAsync")
    assert holds(live, 'named("Faint").fills[0].color.g === 0') and answer.json["results"][0]["unmatched"]


def test_what_an_earlier_command_passes_on_to_a_layer_stops_no_fix(live):
    markup = """<component name=Tag width=90 height=30 fill=#fff><text name=Word size=8>New</text></component>
      <frame name=Page width=200 height=200><instance name=Use of=Tag/>
        <frame name=Bar y=50 width=60 height=40 clip><text size=16>Words that are cut</text></frame></frame>"""
    names = live.call("figma_build", markup=markup).json["names"]
    live.rig.person(FIND + 'named("Bar").constraints = {horizontal: "STRETCH", vertical: "MIN"}')
    commands = fixes(live, nodeId=names["Page"])
    earlier = [(names["Word"], {"size": 9}), (names["Page"], {"width": 210})]
    edits = [{"command": "edit", "params": {"nodeId": layer, "set": values}} for layer, values in earlier]
    live.call("figma_batch", commands=edits + commands)
    assert len(commands) > 1 and fixes(live, nodeId=names["Page"]) == []


def test_an_edit_by_markup_keeps_a_size_set_while_its_batch_runs(live, restyle):
    box = live.rig.person(FIND + 'return named("Box").id')
    fade = {"command": "edit", "params": {"nodeId": box, "set": {"opacity": 0.5}}}
    widen = {"command": "edit", "params": {"nodeId": box, "replace": [{"old": "width=60", "new": "width=90"}]}}
    answer = batch_during(live, [fade, restyle, widen], 'named("Box").resize(300, 40)')
    assert holds(live, 'named("Box").width === 300')
    assert answer.json["error"]["code"] == "CHANGED"
