"""figma_changes, where the person and an agent edit one layer before Figma reports either edit."""

import itertools
import re

import pytest

from tests.support.feeds import listed_after
from tests.support.moves import draw_file
from tests.support.scene import PAUSE, entry, look, paused
from tests.support.undoing import by_hand, edit, undo

CARD = """
<column name=card padding=8 gap=4 radius=2 fill=#eee stroke=#111 width=300>
  <text name=mixed color=#111>Call <span color=#0f766e>us</span> now</text><text name=plain>Plain</text>
</column>"""
RED = "[figma.util.solidPaint('#f00')]"
BOLD = "{family: 'Inter', style: 'Bold'}"
# By layer, the person's edits, each with a pattern for the properties that Figma reports for it.
BY_HAND = {
    "card": {
        "node.cornerRadius = 18": "Radius",
        "node.topLeftRadius = 9": "Radius",
        f"node.fills = {RED}": "fills",
        "node.strokeWeight = 5": "Weight",
        "node.paddingLeft = 30": "paddingLeft",
        "node.effects = [{type: 'LAYER_BLUR', blurType: 'NORMAL', radius: 3, visible: true}]": "effects",
    },
    "mixed": {
        "node.insertCharacters(4, '!!')": "characters",
        f"node.setRangeFills(0, 2, {RED})": "fills|Segments",
        "node.fontSize = 33": "fontSize",
        f"node.setRangeFontName(0, 2, {BOLD})": "fontName|Segments",
    },
    "plain": {
        "node.characters = 'Mine'": "characters",
        f"node.fills = {RED}": "fills",
        "node.fontSize = 33": "fontSize",
        f"node.fontName = {BOLD}": "fontName",
        "node.lineHeight = {unit: 'PIXELS', value: 40}": "lineHeight",
        "node.textAlignHorizontal = 'RIGHT'": "textAlignHorizontal",
    },
}
TEXT_EDITS = [{"color": "$ink"}, {"size": "$space"}, {"text": "Ruf uns an"}, {"weight": 500}, {"line-height": 30}]
BY_AGENT = {
    "card": [{"radius": "$space"}, {"radius": 7}, {"fill": "$ink"}, {"stroke-width": 3}, {"effects": "0 2 4 #000"}],
    "mixed": TEXT_EDITS,
    "plain": TEXT_EDITS,
}


def built(live):
    return live.call("figma_build", markup=CARD).json["names"]


def drawn_and_read(live):
    names = built(live)
    live.rig.flush_events()
    live.rig.restart_plugin()
    live.call("figma_metadata", nodeId=names["card"])
    return names


@pytest.fixture
def live(live):
    draw_file(live)
    live.rig.configure(hold_events=True)
    return live


@pytest.mark.parametrize("order", [1, -1], ids=["person first", "agent first"])
@pytest.mark.parametrize("layer", BY_HAND)
@pytest.mark.parametrize("make", [built, drawn_and_read])
def test_the_persons_edit_is_listed_and_the_agents_is_not(live, make, layer, order):
    wrong = []
    for (code, reported), values in itertools.product(BY_HAND[layer].items(), BY_AGENT[layer]):
        target = make(live)[layer]
        steps = [lambda t=target, c=code: by_hand(live, t, c), lambda t=target, v=values: edit(live, t, **v)]
        names = [name for change in listed_after(live, *steps[::order]) for name in change["properties"]]
        own = [name for name in names if re.search(reported, name)]
        if not own or set(names) - {*own, "styledTextSegments", "boundVariables"}:
            wrong.append((code, values, names))
    assert wrong == []


def test_a_value_that_the_agent_wrote_over_the_persons_is_not_shown_as_theirs(live):
    card = built(live)["card"]
    theirs = f"node.fills = {RED}; node.topLeftRadius = 30"
    [change] = listed_after(live, lambda: by_hand(live, card, theirs), lambda: edit(live, card, fill="#00f"))
    assert (change["properties"], change["now"]) == (["fills", "topLeftRadius"], {"topLeftRadius": 30})


@pytest.mark.parametrize("make", [built, drawn_and_read])
def test_a_deleted_layer_has_the_name_that_was_last_seen(live, make):
    text = make(live)["plain"]
    [change] = listed_after(live, lambda: by_hand(live, text, "node.remove()"))
    assert (change["change"], change["name"]) == ("deleted", "plain")


def test_variants_that_share_a_text_property_follow_the_agents_edit(live):
    variants = "".join(f"<component name='Size={size}'><text prop=Label>Go</text></component>" for size in "SL")
    owner = live.call("figma_build", markup=f"<component-set name=Button>{variants}</component-set>").json["id"]
    live.rig.flush_events()
    live.rig.restart_plugin()
    assert listed_after(live, lambda: edit(live, f"{owner}/0/0", text="Stop")) == []
    assert look(live, owner, "node.children[1].children[0].characters") == "Stop"


BUTTON = """
<component name=Button row><text name=Label prop=Label>Go</text><frame name=Badge size=8/></component>
<instance name=Use of=Button/>"""


@pytest.fixture
def use(live):
    instance = live.call("figma_build", markup=BUTTON).json["names"]["Use"]
    live.rig.flush_events()
    live.rig.restart_plugin()
    live.call("figma_metadata", nodeId=instance)
    return [instance, *look(live, instance, "node.children.map(({id}) => id)")]


@pytest.mark.parametrize("words", ["Stop", "Do <b>stop</b>"])
def test_the_property_of_a_text_that_the_agent_retyped_is_no_edit_by_the_person(live, use, words):
    live.rig.configure(font_delay=5)
    assert listed_after(live, lambda: edit(live, use[1], text=words)) == []


def test_the_persons_words_in_an_instance_are_listed_beside_the_agents_size(live, use):
    steps = [lambda: by_hand(live, use[1], "node.characters = 'Mine'"), lambda: edit(live, use[1], size=30)]
    assert "characters" in {change["id"]: change["properties"] for change in listed_after(live, *steps)}[use[1]]


@pytest.mark.parametrize("order", [1, -1], ids=["person first", "agent first"])
@pytest.mark.parametrize(("name", "value"), [("name", "'mine'"), ("blendMode", "'MULTIPLY'")])
def test_an_override_that_undo_writes_again_is_still_the_persons(live, use, order, name, value):
    steps = [lambda: by_hand(live, use[2], f"node.{name} = {value}"), lambda: edit(live, use[0], fill="#00f")]
    [change] = listed_after(live, *steps[::order], lambda: undo(live))
    assert (change["id"], change["properties"]) == (use[2], [name])


def test_words_in_an_instance_that_the_agent_types_over_are_listed(live, use):
    steps = [lambda: by_hand(live, use[1], "node.characters = 'Mine'"), lambda: edit(live, use[1], text="Stop")]
    assert [(change["id"], change["properties"]) for change in listed_after(live, *steps)] == [(use[1], ["characters"])]


@pytest.mark.parametrize("layer", ["card", "plain"])
def test_a_plain_colour_in_place_of_a_variable_is_listed_under_the_agents(live, layer):
    names = built(live)
    edit(live, names["card"], fill="$ink")
    edit(live, names["plain"], color="$ink")
    live.rig.flush_events()
    live.rig.restart_plugin()
    live.call("figma_metadata", nodeId=names["card"])
    steps = [lambda: by_hand(live, names[layer], f"node.fills = {RED}"), lambda: edit(live, names[layer], fill="#00f")]
    assert [change["properties"] for change in listed_after(live, *steps)] == [["fills"]]


def test_a_recoloured_word_is_listed_under_a_batch_that_binds_the_other_colours(live):
    text = built(live)["mixed"]
    for name, value in {"dark": "#111", "teal": "#0f766e"}.items():
        live.command("set_variable", collection="Theme", variable=name, value=value)
    binds = [entry("bind_matching", nodeId=text, set={"color": name}) for name in ("$dark", "$teal")]
    recolour = f"node.setRangeFills(0, 2, {RED})"
    [change] = listed_after(
        live, lambda: by_hand(live, text, recolour), lambda: live.call("figma_batch", commands=binds)
    )
    assert (change["id"], change["by"]) == (text, "person")


def test_a_list_that_may_lack_the_latest_edits_says_so(live):
    by_hand(live, built(live)["card"], "node.opacity = 0.5")
    live.rig.flush_events()
    answer = live.call("figma_changes", since=0).json
    assert answer["changes"] and "last minute's edits may be missing" in answer["note"]


def test_an_edit_that_was_reported_before_a_reset_is_listed(live, use):
    steps = [lambda: by_hand(live, use[0], "node.name = 'mine'"), live.rig.flush_events]
    [change] = listed_after(live, *steps, lambda: live.command("reset_instance", nodeId=use[0]))
    assert change["properties"] == ["name"]


def test_an_edit_after_an_undo_of_two_writes_to_the_same_property_is_listed(live):
    card = drawn_and_read(live)["card"]
    steps = [lambda: edit(live, card, padding=19), lambda: edit(live, card, padding=22), lambda: undo(live, count=2)]
    [change] = listed_after(live, *steps, lambda: by_hand(live, card, "node.paddingLeft = 24"))
    assert change["now"] == {"paddingLeft": 24}


def test_a_resize_is_listed_after_the_undo_of_its_frames_layout(live):
    names = live.call("figma_build", markup="<row name=bar><rect name=box/></row>").json["names"]
    live.rig.restart_plugin()
    steps = [
        lambda: edit(live, names["bar"], layout="none"),
        lambda: by_hand(live, names["box"], "node.resize(223, 100)"),
    ]
    [change] = listed_after(live, *steps, lambda: undo(live))
    assert change["now"] == {"width": 223}


def test_a_layer_made_while_one_call_waits_is_the_persons_although_another_deletes_and_restores_it(live):
    live.rig.configure(hold_events=False)
    seq = live.call("figma_changes").json["seq"]
    with paused(live, f"figma.createFrame(); {PAUSE}") as request:
        star = live.rig.person("return figma.createStar().id")
        live.rig.flush_events()
    live.answer(request)
    live.command("delete", nodeId=star)
    undo(live)
    live.rig.flush_events()
    changes = live.call("figma_changes", since=seq).json["changes"]
    assert [(change["id"], change["change"]) for change in changes] == [(star, "created")]


def test_the_case_of_a_styled_text_is_listed_under_the_agents_words(live):
    live.command("set_style", style="Body", type="text", set={"size": 14})
    text = live.call("figma_build", markup="<text text-style=Body>Plain</text>").json["id"]
    live.rig.flush_events()
    live.rig.restart_plugin()
    live.call("figma_metadata", nodeId=text)
    steps = [lambda: by_hand(live, text, "node.textCase = 'UPPER'"), lambda: edit(live, text, text="A <b>b</b>")]
    assert [change["properties"] for change in listed_after(live, *steps)] == [["textCase"]]


def test_a_filling_layer_that_is_given_a_width_is_listed_under_the_agents_height(live):
    box = live.call("figma_build", markup="<column width=300><rect name=box width=fill/></column>").json["names"]["box"]
    live.rig.flush_events()
    live.rig.restart_plugin()
    live.call("figma_metadata", nodeId=box)
    steps = [lambda: by_hand(live, box, "node.resize(120, node.height)"), lambda: edit(live, box, height=61)]
    assert any("width" in change["properties"] for change in listed_after(live, *steps))
