"""Edits by the agent and by hand, and their undo."""

import contextlib

import pytest

from tests.support.scene import entry
from tests.support.scene_calls import script
from tests.support.sequences import EVENTS, answer_skipping_waits

CARD = "<column name=Card padding=8><text name=Title>Basic</text><rect name=Picture /></column>"
RED = "node.fills = [figma.util.solidPaint('#f00')]"


def edit(live, layer, **values):
    live.call("figma_edit", nodeId=layer, set=values)


def by_hand(live, layer, code, remote=False):
    return live.rig.person(f"const node = await figma.getNodeByIdAsync('{layer}'); {code}", remote=remote)


def try_undo(live, **arguments):
    return answer_skipping_waits(live, live.begin("figma_history", action="undo", **arguments))


def undo(live, **arguments):
    answer = try_undo(live, **arguments)
    assert not answer.is_error, answer.text
    return answer.json


def refused_undo(live, **arguments):
    before, depth = live.rig.dump(), live.rig.undo_depth()
    answer = try_undo(live, **arguments)
    assert answer.is_error and answer.json["error"]["code"] == "UNDO_REFUSED", answer.text
    assert live.rig.dump() == before
    # The check of several calls may write on trial.
    assert live.rig.undo_depth() == depth or "count" in arguments
    return answer.text


any_events = pytest.mark.parametrize("events", EVENTS.values(), ids=EVENTS)


anyone = pytest.mark.parametrize("remote", [False, True], ids=["person", "collaborator"])


def rename(live, layer_id, name):
    live.call("figma_edit", nodeId=layer_id, set={"name": name})


@contextlib.contextmanager
def events_in_one_batch(live):
    """As in a background file, where all that happens for a minute is reported together."""
    live.rig.configure(hold_events=True)
    yield
    live.rig.configure(hold_events=False)


IN_THE_WAY = {
    "the same property": "a.name = 'mine'",
    "the same layer's deletion": "a.remove()",
    "a new layer's child": "card.children[0].cornerRadius = 8",
    "a new layer's size": "card.children[0].resize(7, 7)",
    "a new layer's order": "card.appendChild(card.children[0])",
    "a new layer's place": "card.x += 10",
    "an addition to a new layer": "card.appendChild(figma.createStar())",
    "a deletion from a new layer": "card.children[0].remove()",
}


UNRELATED = {
    "another layer": "label.name = 'mine'",
    "another property": "a.opacity = 0.5",
    "the parent": "board.x += 10",
    "the order in auto layout": "label.parent.appendChild(label)",
    "a creation": "figma.createEllipse()",
    "a deletion": "label.remove()",
    "a variable": "figma.variables.createVariableCollection('mine')",
    "a style": "figma.createPaintStyle()",
    "a page": "figma.createPage()",
    "a component's deletion": "figma.currentPage.findOne((layer) => layer.type === 'COMPONENT').remove()",
}


def call_then_edit(live, scene, persons_edit, *more, is_late=True):
    live.rig.person("figma.createComponent()")
    live.rig.flush_events()
    with events_in_one_batch(live):
        card = entry("build", markup='<frame name="card" layout="row"><rect/><rect/></frame>')
        live.call("figma_batch", commands=[card, entry("edit", nodeId=scene.a, set={"name": "agent"}), *more])
        if not is_late:
            live.rig.flush_events()
        live.rig.person(
            script(scene, f"const card = figma.currentPage.findOne((n) => n.name === 'card'); {persons_edit}")
        )
