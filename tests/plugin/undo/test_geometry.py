"""Sizes, places and groups go back by opposite writes."""

import pytest

from tests.support.scene import (
    MISSING,
    PAUSE,
    child_names,
    draw_scene,
    entry,
    look,
    paused,
)
from tests.support.scene_calls import interrupted, script
from tests.support.undoing import (
    CARD,
    by_hand,
    edit,
    refused_undo,
    rename,
    undo,
)


@pytest.mark.parametrize(
    ("change", "persons_edit", "left"),
    [
        ({"width": 30}, "a.x = 77; a.resize(30, 44)", [77, 20, 100, 44]),
        ({"x": 30}, "a.y = 77; a.resize(9, 9)", [10, 77, 9, 9]),
    ],
)
def test_only_the_part_of_the_geometry_that_the_call_changed_goes_back(live, scene, change, persons_edit, left):
    live.call("figma_edit", nodeId=scene.a, set=change)
    live.rig.person(script(scene, persons_edit))
    undo(live)
    assert look(live, scene.a, "[node.x, node.y, node.width, node.height]") == left


def test_a_moved_layer_returns_to_its_neighbour_among_the_persons_new_layers(live, scene):
    live.command("append", nodeId=scene.c, parentId=scene.row)
    live.rig.person(script(scene, "board.insertChild(0, figma.createStar())"))
    undo(live)
    assert child_names(live, scene.board) == ["Star", "a", "b", "c", "d"]


def test_a_groups_resize_goes_back_without_figmas_undo(live, scene):
    group = live.command("group", nodeId=[scene.a, scene.c])["id"]
    before = live.rig.dump()
    live.call("figma_edit", nodeId=group, set={"width": 110, "height": 50})
    rename(live, scene.b, "later")
    undo(live, count=2)
    assert live.rig.dump() == before


def test_a_stretched_layer_that_was_squeezed_to_nothing_gets_its_size_back(live, scene):
    look(live, scene.a, "void (node.constraints = {horizontal: 'MIN', vertical: 'STRETCH'})")
    before = live.rig.dump()
    live.call("figma_edit", nodeId=scene.board, set={"height": 40})
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("change", [{"x": -33}, {"width": 30, "y": 70}, {"rotation": 30}, "group", "leave"], ids=str)
def test_a_change_within_a_group_in_auto_layout_goes_back_without_figmas_undo(live, scene, change):
    group = live.command("group", nodeId=[scene.first, scene.label])["id"]
    before = live.rig.dump()
    if change == "leave":
        live.command("append", nodeId=scene.first, parentId=scene.board)
    elif change == "group":
        live.call("figma_edit", nodeId=group, set={"width": 64})
    else:
        live.call("figma_edit", nodeId=scene.first, set=change)
    rename(live, scene.b, "later")
    undo(live, count=2)
    assert live.rig.dump() == before


def test_a_resized_text_hugs_again_though_its_font_was_never_loaded(open_live):
    live = open_live()
    scene = draw_scene(live)
    live.rig.restart_plugin()
    before = live.rig.dump()
    live.eval(script(scene, "label.resize(43, 40)"))
    undo(live)
    assert live.rig.dump() == before


def test_layers_that_a_call_moves_by_their_constraints_are_no_sign_of_the_person(open_live):
    own = open_live()
    badge = "<rect name=Badge position=absolute x=5 y=5 size=8 constraints='right bottom'/>"
    names = own.call("figma_build", markup=f"<row width=200><rect name=Tile size=20/>{badge}</row>").json["names"]
    before = own.rig.dump()
    own.rig.flush_events()
    own.call("figma_edit", nodeId=names["Tile"], set={"height": 50})
    own.rig.flush_events()
    own.call("figma_history", action="undo")
    assert own.rig.dump() == before
    own.rig.configure(hold_events=True)
    own.call("figma_edit", nodeId=names["Tile"], set={"height": 50})
    look(own, names["Badge"], "node.x = 99")
    own.rig.configure(hold_events=False)
    own.call("figma_history", action="undo")
    assert look(own, names["Badge"], "[node.x, node.y]") == [99, 5]


def test_a_child_that_a_resize_squeezed_flat_gets_its_size_back(live, scene):
    by_hand(live, scene.d, "node.constraints = {horizontal: 'SCALE', vertical: 'STRETCH'}")
    before = live.rig.dump()
    edit(live, scene.board, width=50, height=40)
    undo(live)
    assert live.rig.dump() == before


def test_a_new_layer_that_only_layout_has_moved_is_removed(live, scene):
    live.call("figma_build", markup=CARD, parentId=scene.row)
    by_hand(live, scene.first, "node.resize(300, 300)")
    undo(live)
    assert child_names(live, scene.row) == ["first", "label", "last"]


def test_a_layer_that_someone_moves_into_a_group_during_a_call_stays_there(live, scene):
    group = live.rig.person("return figma.group([figma.createStar()], figma.currentPage).id")
    first, second = (f"figma.currentPage.appendChild(await helpers.node('{layer}'));" for layer in (scene.a, scene.b))
    with paused(live, first + PAUSE + second) as request:
        by_hand(live, group, f"node.appendChild(await figma.getNodeByIdAsync('{scene.a}'))")
    live.answer(request)
    assert scene.a in refused_undo(live)


@pytest.mark.parametrize("layout", ["frame.layoutMode = 'VERTICAL'", "await helpers.set(frame, {layout: 'column'})"])
def test_a_new_frame_can_get_its_layout_after_older_layers_have_moved_in(live, scene, layout):
    before = live.rig.dump()
    live.eval(f"""const frame = figma.createFrame();
        for (const id of {[scene.a, scene.b]}) frame.appendChild(await helpers.node(id));
        await helpers.breathe(); {layout}""")
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("fails", [True, False], ids=["rollback", "undo"])
def test_a_new_group_that_a_later_command_empties_is_taken_back(live, scene, fails):
    before = live.rig.dump()
    commands = [entry("group", nodeId=[scene.a]), entry("union", nodeId=[scene.a, scene.c])]
    if fails:
        assert live.error("figma_batch", commands=[*commands, MISSING])["rolledBack"]
    else:
        live.call("figma_batch", commands=commands)
        undo(live)
    assert live.rig.dump() == before


def test_a_call_ends_well_though_someone_deleted_a_layer_of_the_group_that_it_resized(live, scene):
    live.rig.person(script(scene, "figma.group(board.children.slice(0, 3), board, 0)"))
    theirs, ending = "a.parent.children[1].remove()", "label.parent.appendChild(figma.createStar())"
    assert not interrupted(live, scene, "a.parent.resize(45, 40);", theirs, ending).is_error


def test_a_new_layer_stays_once_someone_has_moved_it_into_a_group_during_the_call(live, scene):
    live.rig.person(script(scene, "figma.group([a], board)"))
    theirs = "a.parent.appendChild(figma.currentPage.findChild((layer) => layer.type === 'STAR'))"
    assert not interrupted(live, scene, "figma.createStar();", theirs, "label.name = 'later'").is_error
    assert "parent" in refused_undo(live)


def test_a_stretched_layer_in_a_group_comes_back_from_being_squeezed_to_nothing(live, scene):
    by_hand(live, scene.d, "node.constraints = {horizontal: 'MAX', vertical: 'STRETCH'}")
    by_hand(live, scene.d, "figma.group([node.parent.children[0], node], node.parent)")
    before = live.rig.dump()
    edit(live, scene.board, height=40)
    undo(live)
    assert live.rig.dump() == before


def test_a_layer_that_the_person_places_outside_its_auto_layout_stays_there(live, scene):
    taken_out = "figma.currentPage.appendChild(label);"
    assert "spared" in interrupted(live, scene, taken_out, "label.x = 325").json["error"]
    assert look(live, scene.label, "[node.parent.type, node.x]") == ["PAGE", 325]


def test_a_text_in_a_missing_font_returns_to_its_row(live, scene):
    by_hand(live, scene.label, "node.fontName = {family: 'Roboto', style: 'Regular'}")
    live.rig.configure(missing_fonts=["Roboto"])
    live.rig.flush_events()
    before = live.rig.dump()
    live.command("group", nodeId=scene.label)
    undo(live)
    assert live.rig.dump() == before


def test_an_instances_layers_return_with_those_of_its_component(live):
    main = live.call("figma_build", markup="<component width=140 height=40><rect size=20/></component>").json["id"]
    by_hand(live, main, "node.createInstance()")
    before = live.rig.dump()
    edit(live, main, layout="row", padding="11 16")
    assert live.rig.dump() != before
    undo(live)
    assert live.rig.dump() == before
