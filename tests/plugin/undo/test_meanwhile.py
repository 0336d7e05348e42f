"""Edits that people make while an undo waits for Figma."""

import pytest

from tests.support.harness import wait_until
from tests.support.scene import entry, look
from tests.support.undoing import CARD, by_hand, edit

RESTYLE = "setFillStyleIdAsync"


@pytest.fixture
def restyle(live, scene):
    """A command whose reversal has to wait, because it applies a style again."""
    by_hand(live, scene.d, f"await node.{RESTYLE}(figma.createPaintStyle().id)")
    return entry("edit", nodeId=scene.d, set={"fill": "#0f0"})


def undo_during(live, layer, theirs, **arguments):
    live.rig.configure(delay={RESTYLE: 1500})
    live.rig.stats(reset=True)
    request = live.begin("figma_history", action="undo", **arguments)
    wait_until(lambda: RESTYLE in live.rig.stats()["members"])
    by_hand(live, layer, theirs)
    return live.answer(request)


@pytest.mark.parametrize(("values", "field"), [({"opacity": 0.9}, "opacity"), ({"x": 3}, "x")], ids=str)
def test_an_edit_of_a_value_stays_and_is_named(live, scene, restyle, values, field):
    commands = [entry("edit", nodeId=scene.a, set={"name": "agent", **values}), restyle]
    live.call("figma_batch", commands=commands)
    answer = undo_during(live, scene.a, f"node.{field} = 0.5")
    [spared] = answer.json["undone"][0]["spared"]
    assert spared.startswith(f"{field} of ") and scene.a in spared
    assert look(live, scene.a, f"[node.name, node.{field}]") == ["a", 0.5]


@pytest.mark.parametrize("field", ["opacity", "x", "cornerSmoothing"])
def test_so_does_an_edit_of_the_layer_that_it_waits_for(live, scene, restyle, field):
    live.eval(f"const node = await helpers.node('{scene.d}'); node.{field} = 0.75; node.fills = []; node.name = 'x'")
    assert undo_during(live, scene.d, f"node.{field} = 0.5").json["undone"][0]["spared"]
    assert look(live, scene.d, f"[node.name, node.{field}, Boolean(node.fillStyleId)]") == ["d", 0.5, True]


def test_and_an_edit_inside_an_instance(live, scene, restyle):
    main = live.call("figma_build", markup="<component><rect/></component>").json["id"]
    inner = look(live, main, "node.createInstance().children[0].id")
    live.call("figma_batch", commands=[entry("edit", nodeId=inner, set={"opacity": 0.75}), restyle])
    assert undo_during(live, inner, "node.opacity = 0.5").json["undone"][0]["spared"]
    assert look(live, inner, "node.opacity") == 0.5


@pytest.mark.parametrize("theirs", ["node.children[0].characters = 'Mine'", "node.appendChild(figma.createStar())"])
def test_an_edit_of_a_new_layer_keeps_it_and_is_named(live, scene, restyle, theirs):
    card = live.call("figma_batch", commands=[entry("build", markup=CARD), restyle]).json["results"][0]["id"]
    answer = undo_during(live, card, theirs)
    assert answer.json["error"]["remains"] == [f'created "Card" ({card})']
    assert look(live, card, "node.children.length > 2 || node.children[0].characters === 'Mine'")


def test_an_edit_of_an_older_calls_value_ends_the_undo_there(live, scene, restyle):
    edit(live, scene.a, opacity=0.9)
    live.call("figma_batch", commands=[restyle])
    error = undo_during(live, scene.a, "node.opacity = 0.5", count=2).json["error"]
    assert error["undone"] == [{"tool": "figma_batch", "changed": scene.d}] and error["layers"] == [scene.a]
    assert look(live, scene.a, "node.opacity") == 0.5
