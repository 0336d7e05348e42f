"""Undo and rollback of a swap, which replaces the layers that hold people's overrides."""

import pytest

from tests.support.scene import MISSING, PAUSE, draw_scene, entry, look, paused
from tests.support.undoing import by_hand, edit, refused_undo, undo

PARTS = """
<component name=Round><ellipse name=disc/></component>
<component name=Square><rect name=tile/></component>
<component name=Holder><instance name=Inner of=Round/></component>
<instance name=Use of=Holder/>
<instance name=Single of=Round/>"""
DIM = "node.findOne((layer) => !('children' in layer)).opacity = 0.5"


@pytest.fixture
def parts(live):
    draw_scene(live)
    live.call("figma_build", markup=PARTS)
    live.rig.flush_events()
    return dict(
        live.rig.person(
            "return figma.currentPage.findAll().filter(({id}) => id[0] !== 'I').map(({name, id}) => [name, id])"
        )
    )


def test_an_override_of_the_new_layers_stops_the_undo(live, parts):
    edit(live, parts["Single"], of="Square")
    by_hand(live, parts["Single"], DIM)
    assert parts["Single"] in refused_undo(live)


def test_a_rollback_spares_such_a_swap(live, parts):
    find = "const get = (id) => figma.getNodeByIdAsync(id);"
    swap = f"(await get('{parts['Single']}')).swapComponent(await get('{parts['Square']}'));"
    with paused(live, f"{find} {swap} {PAUSE} throw new Error('stop')") as request:
        by_hand(live, parts["Single"], DIM)
    assert live.answer(request).json["error"]["spared"]
    assert look(live, parts["Single"], "[node.children[0].name, node.children[0].opacity]") == ["tile", 0.5]


def test_the_agents_own_override_goes_with_the_swap(live, parts):
    before = live.rig.dump()
    edit(live, parts["Single"], of="Square")
    edit(live, parts["Single"] + "/0", opacity=0.5)
    undo(live, count=2)
    assert live.rig.dump() == before


def test_a_failed_swap_in_a_main_component_leaves_its_instances_their_overrides(live, parts):
    by_hand(live, parts["Use"], DIM)
    live.rig.flush_events()
    before = live.rig.dump()
    answer = live.attempt("figma_batch", commands=[entry("edit", nodeId=parts["Inner"], set={"of": "Square"}), MISSING])
    assert answer.json["error"]["rolledBack"] and live.rig.dump() == before


def test_a_collaborators_override_of_a_swap_in_a_main_component_stops_the_undo(live, parts):
    edit(live, parts["Inner"], of="Square")
    by_hand(live, parts["Use"], DIM, remote=True)
    refused_undo(live)


def test_an_override_is_undone_in_a_variant_whose_set_has_errors(live):
    variants = "".join(f"<component name='Size={size}'><text>Go</text></component>" for size in "SL")
    owner = live.call("figma_build", markup=f"<component-set name=Faulty>{variants}</component-set>").json["id"]
    use = by_hand(
        live, owner, "const {id} = node.children[0].createInstance(); node.children[1].name = 'Size=S'; return id"
    )
    edit(live, f"{use}/0", opacity=0.5)
    assert undo(live)["undone"][0]["overridden"]
    assert look(live, use, "node.children[0].opacity") == 1


def test_a_script_finds_a_layer_in_an_instance_by_its_id(live, parts):
    inner = look(live, parts["Single"], "node.children[0].id")
    assert live.eval(f"return (await figma.getNodeByIdAsync('{inner}')).name") == "disc"


def test_overrides_are_written_again_in_a_nested_instance_that_was_swapped_and_swapped_back(live, parts):
    for name in ("Square", "Round"):
        by_hand(live, parts["Use"], f"node.children[0].swapComponent(await figma.getNodeByIdAsync('{parts[name]}'))")
    by_hand(live, parts["Use"], DIM)
    before = live.rig.dump()
    edit(live, parts["Use"], fill="#f00")
    undo(live)
    assert live.rig.dump() == before


def test_a_nested_instance_follows_the_outer_component_again_after_an_undone_swap(live, parts):
    by_hand(live, parts["Inner"], f"node.cornerRadius = 9; {DIM}")
    before = live.rig.dump()
    edit(live, parts["Use"] + "/0", of="Square")
    undo(live)
    assert live.rig.dump() == before


def test_an_override_made_while_the_swapping_script_waits_stops_the_undo(live, parts):
    find = "const get = (id) => figma.getNodeByIdAsync(id);"
    swap = f"(await get('{parts['Single']}')).swapComponent(await get('{parts['Square']}'));"
    with paused(live, f"{find} {swap} {PAUSE}") as request:
        by_hand(live, parts["Single"], DIM)
    live.answer(request)
    refused_undo(live)


def test_a_swap_and_an_edit_inside_it_are_rolled_back_together(live, parts):
    before = live.rig.dump()
    swap = entry("edit", nodeId=parts["Single"], set={"of": "Square"})
    dim = entry("edit", nodeId=parts["Single"] + "/0", set={"opacity": 0.5})
    assert live.attempt("figma_batch", commands=[swap, dim, MISSING]).is_error
    assert live.rig.dump() == before


def test_a_new_style_that_someone_uses_inside_an_instance_stays(live, parts):
    live.command("set_style", style="Fresh", set={"fill": "#f00"})
    use = "await node.children[0].setFillStyleIdAsync((await figma.getLocalPaintStylesAsync()).pop().id)"
    by_hand(live, parts["Single"], use)
    assert "in use" in refused_undo(live)


def test_a_new_component_that_someone_swaps_into_an_instance_stays(live, parts):
    fresh = live.call("figma_build", markup="<component name=Fresh size=20/>").json["id"]
    by_hand(live, parts["Use"], f"node.children[0].swapComponent(await figma.getNodeByIdAsync('{fresh}'))")
    assert "in use" in refused_undo(live)


def test_the_persons_edit_of_a_swapped_nested_instance_itself_is_no_obstacle(live, parts):
    edit(live, parts["Use"] + "/0", of="Square")
    by_hand(live, parts["Use"], "node.children[0].opacity = 0.5")
    undo(live)
    assert look(live, parts["Use"], "[node.children[0].children[0].name, node.children[0].opacity]") == ["disc", 0.5]


def test_a_nested_instance_keeps_the_component_that_the_person_gave_it(live, parts):
    by_hand(live, parts["Use"], f"node.children[0].swapComponent(await figma.getNodeByIdAsync('{parts['Square']}'))")
    before = live.rig.dump()
    edit(live, parts["Use"], of="Round")
    undo(live)
    assert live.rig.dump() == before


def test_a_swap_that_hides_an_edit_from_an_older_call_stops_both_before_either_is_undone(live, parts):
    edit(live, parts["Single"], of="Square")
    by_hand(live, parts["Single"], DIM)
    live.rig.flush_events()
    edit(live, parts["Single"], of="Round")
    assert "count 1 first" in refused_undo(live, count=2)
