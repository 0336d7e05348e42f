"""Flows, and transitions in words."""

import json
import random

import pytest

from figloop.css.syntax import BadValue
from figloop.markup.transitions import parse_transition
from tests.support.building import assert_all_or_nothing, build, edit, holds, read, value
from tests.support.undoing import refused_undo, try_undo, undo

SCREENS = """<frame name=Home size=200 flow="Sign up"><rect name=Next on-click=Form transition=smart-animate/></frame>
<frame name=Form size=200><rect name=Back on-click=back/></frame>"""


def flows(live):
    return [(flow["nodeId"], flow["name"]) for flow in live.rig.person("return figma.currentPage.flowStartingPoints")]


def transition(live, node_id):
    return value(live, node_id, "n.reactions[0].actions[0].transition")


def test_one_build_makes_a_flow_with_transitions_and_undo_takes_it_back(open_live):
    live = open_live()
    before = live.rig.dump()
    assert_all_or_nothing(live, "figma_build", markup=SCREENS)
    undo(live)
    assert live.rig.dump() == before
    names = build(live, SCREENS)["names"]
    assert flows(live) == [(names["Home"], "Sign up")]
    wanted = {"type": "SMART_ANIMATE", "duration": 0.3, "easing": {"type": "EASE_OUT"}}
    assert holds(transition(live, names["Next"]), wanted)


def test_an_edit_adds_renames_and_removes_flows(open_live):
    live = open_live()
    names = build(live, SCREENS)["names"]
    home, form = names["Home"], names["Form"]
    edit(live, form, {"flow": True})
    edit(live, home, {"flow": "Join"})
    assert flows(live) == [(home, "Join"), (form, "Form")]
    edit(live, [home, form], {"flow": None})
    assert flows(live) == []
    undo(live)
    assert flows(live) == [(home, "Join"), (form, "Form")]
    assert "No flow can start" in live.attempt("figma_edit", nodeId=names["Next"], set={"flow": "A"}).text
    assert "no flow can start" in build(live, "<column><frame flow=A/></column>")["warnings"][0]


def test_undo_spares_a_flow_that_the_person_has_renamed(open_live):
    live = open_live()
    form = build(live, "<frame size=9/>")["id"]
    edit(live, form, {"flow": "Mine"})
    live.rig.person(f"figma.currentPage.flowStartingPoints = [{{nodeId: '{form}', name: 'Theirs'}}]")
    try_undo(live)
    assert flows(live) == [(form, "Theirs")]


def test_a_transition_in_words_reaches_reactions(live):
    names = build(live, SCREENS)["names"]
    edit(live, names["Next"], {"transition": "push-from-right 0.5s ease-in-out"})
    wanted = {"type": "PUSH", "direction": "LEFT", "duration": 0.5, "easing": {"type": "EASE_IN_AND_OUT"}}
    assert holds(transition(live, names["Next"]), wanted)
    undo(live)
    assert transition(live, names["Next"])["type"] == "SMART_ANIMATE"
    live.command(
        "set_reactions", nodeId=names["Next"], reactions=[{"destinationId": names["Form"], "transition": "DISSOLVE"}]
    )
    assert transition(live, names["Next"])["type"] == "DISSOLVE"
    change = {"old": "name=Next", "new": "name=Next transition=none"}
    change["old"] = 'name="Next"' if 'name="Next"' in read(live, names["Home"]) else change["old"]
    live.call("figma_edit", nodeId=names["Home"], replace=[change])
    assert transition(live, names["Next"]) is None
    assert "leads to no frame" in edit(live, names["Back"], {"transition": "dissolve"})["warnings"][0]
    assert "dissolve" in live.attempt("figma_edit", nodeId=names["Next"], set={"transition": "disolve"}).text


def test_on_click_keeps_the_reactions_to_other_triggers(live):
    names = build(live, SCREENS)["names"]
    layer, form = names["Back"], names["Form"]
    hover = {"trigger": "hover", "destinationId": names["Home"], "transition": "dissolve"}
    live.command("set_reactions", nodeId=layer, reactions=[hover], add=True)
    shown = "n.reactions.map((each) => [each.trigger.type, (each.actions[0].transition || each.actions[0]).type])"
    edit(live, layer, {"on-click": names["Home"], "transition": "push"})
    assert value(live, layer, shown) == [["ON_CLICK", "PUSH"], ["ON_HOVER", "DISSOLVE"]]
    undo(live)
    assert value(live, layer, shown) == [["ON_CLICK", "BACK"], ["ON_HOVER", "DISSOLVE"]]
    live.eval(f"await helpers.set(await helpers.node('{layer}'), {{'on-click': 'close'}})")
    assert value(live, layer, shown) == [["ON_CLICK", "CLOSE"], ["ON_HOVER", "DISSOLVE"]]
    live.call("figma_edit", nodeId=form, selector="RECTANGLE", set={"on-click": "none"})
    assert value(live, layer, shown) == [["ON_HOVER", "DISSOLVE"]]


def test_slides_take_transitions(open_live):
    live = open_live(editor="slides")
    first, second = build(live, '<slide transition="move-out-to-top 1s bouncy after(5s)"/><slide/>')["ids"]
    wanted = {
        "style": "MOVE_OUT_TO_TOP",
        "duration": 1,
        "curve": "BOUNCY",
        "timing": {"type": "AFTER_DELAY", "delay": 5},
    }
    assert value(live, first, "n.getSlideTransition()") == wanted
    live.call("figma_edit", selector="SLIDE", set={"transition": "dissolve"})
    assert [value(live, slide, "n.getSlideTransition().style") for slide in (first, second)] == ["DISSOLVE"] * 2
    undo(live)
    assert value(live, first, "n.getSlideTransition()") == wanted
    assert value(live, second, "n.getSlideTransition().style") == "NONE"
    commands = [("edit", {"nodeId": first, "set": {"transition": "none"}}), ("ungroup", {"nodeId": first})]
    assert live.attempt(
        "figma_batch", commands=[{"command": name, "params": params} for name, params in commands]
    ).is_error
    assert value(live, first, "n.getSlideTransition()") == wanted


@pytest.mark.parametrize("words", ["push", "push left", "push-left", "PUSH_FROM_RIGHT", "push-from-right 300ms"])
def test_spellings_of_one_transition(words):
    assert parse_transition(words) == parse_transition("push-from-right")


def test_any_words_give_a_transition_or_a_clear_error():
    chance = random.Random(0)
    parts = [
        "push",
        "dissolve",
        " ",
        " ",
        "left",
        "-",
        "300",
        "ms",
        "s",
        ".",
        "after(",
        ")",
        "1e999",
        "é",
        "linear",
        '"',
    ]
    for _ in range(3000):
        try:
            assert (
                0 < parse_transition("".join(chance.choices(parts, k=chance.randrange(7))))["slide"]["duration"] <= 10
            )
        except BadValue as error:
            assert str(error)


def test_a_destination_may_be_the_name_of_a_frame_in_the_file(open_live):
    live = open_live()
    names = build(live, SCREENS + '<section><frame name="Thank you" size=9/></section>')["names"]
    edit(live, names["Back"], {"on-click": "Thank you"})
    live.command("set_reactions", nodeId=names["Next"], reactions=[{"destinationId": "Thank you"}])
    new = build(live, '<frame size=9 on-click="Thank you"/>')["id"]
    for layer in (names["Back"], names["Next"], new):
        assert value(live, layer, "n.reactions[0].actions[0].destinationId") == names["Thank you"]
    assert "no top frames" in live.error("figma_edit", nodeId=new, set={"on-click": "Nowhere"})["message"]
    live.command("clone", nodeId=names["Form"])
    assert "2 top frames" in live.error("figma_edit", nodeId=new, set={"on-click": "Form"})["message"]


def test_a_read_prints_a_flow_and_an_edit_takes_it_out(open_live):
    live = open_live()
    home = build(live, SCREENS)["id"]
    assert read(live, "0:1").count('flow="Sign up"') == 1
    live.call("figma_edit", nodeId=home, replace=[{"old": ' flow="Sign up"', "new": ""}])
    assert flows(live) == []


@pytest.mark.parametrize("words", ["dissolve", "move-out-to-top 1000ms bouncy after(5000ms)", "none after(2000ms)"])
def test_a_read_prints_the_transition_of_a_slide(open_live, words):
    live = open_live(editor="slides")
    first, second = build(live, f'<slide transition="{words}"/><slide/>')["ids"]
    assert f"transition={words}" in read(live, first).replace('"', "")
    assert "transition" not in read(live, second)


@pytest.mark.parametrize("change", ["setSlideTransition(push)", "isSkippedSlide = true"])
def test_undo_spares_a_new_slide_whose_playing_the_person_has_changed(open_live, change):
    live = open_live(editor="slides")
    live.rig.configure(event_delay=9000)
    slide = build(live, "<slide transition=dissolve/>")["id"]
    live.rig.person(f"""const push = {json.dumps(parse_transition("push")["slide"])};
        (await figma.getNodeByIdAsync("{slide}")).{change}""")
    before = live.rig.dump()
    refused_undo(live)
    assert live.rig.dump() == before
    build(live, "<slide transition=dissolve/>")
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("name", ["1-2 Login", "Step 3-4", "10:30 Reminder", "50%25 off"])
def test_a_screen_s_name_may_look_like_an_id(open_live, name):
    live = open_live()
    names = build(live, f'<frame name="{name}" size=9/><frame name=Home size=9 on-click="{name}"/>')["names"]
    later = build(live, f'<frame size=9 on-click="{name}"/>')["id"]
    for source in (names["Home"], later):
        assert value(live, source, "n.reactions[0].actions[0].destinationId") == names[name]


def test_a_destination_that_is_no_id_is_refused_inside_actions(live):
    layer = build(live, "<rect/>")["id"]
    reactions = [{"actions": [{"type": "NODE", "destinationId": 12}]}]
    command = {"command": "set_reactions", "params": {"nodeId": layer, "reactions": reactions}}
    error = live.error("figma_batch", commands=[command])
    assert error["code"] == "BAD_ARGUMENT" and "destinationId" in error["message"]
