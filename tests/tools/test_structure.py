"""The commands that move, copy, combine and delete layers, and those for the view."""

import pytest

from tests.support.building import assert_all_or_nothing, build, design_system, fields, value
from tests.support.scene import child_names, draw_scene, entry, look


@pytest.fixture
def scene(live):
    return draw_scene(live)


def refusal(live, *commands):
    before = live.rig.dump()
    error = live.error("figma_batch", commands=list(commands))
    assert live.rig.dump() == before
    return error


def test_append_and_insert(live, scene):
    live.command("append", nodeId=scene.a, parentId=scene.row)
    live.command("insert", nodeId=[scene.d, scene.first, scene.b], parentId=scene.row, index=1)
    assert child_names(live, scene.row) == ["label", "d", "first", "b", "last", "a"]
    live.command("append", nodeId=scene.row, selector="RECTANGLE", parentId=scene.board)
    assert child_names(live, scene.board) == ["c", "d", "first", "b", "a"]


def test_a_moved_layer_keeps_its_numbers_or_its_place(live, scene):
    assert "outside its parent" in live.command("append", nodeId=scene.loose, parentId=scene.board)["notes"][0]
    live.command("append", nodeId=scene.b, parentId=scene.page, keepPosition=True)
    assert look(live, scene.b, "[node.x, node.y]") == [1070, 520]


@pytest.mark.parametrize(
    ("names", "where", "order"),
    [
        ("a", {"index": 2}, "bcad"),
        ("d", {"index": 0}, "dabc"),
        ("ba", {"to": "front"}, "cdab"),
        ("bd", {"to": "back"}, "bdac"),
        ("b", {"to": "forward"}, "acbd"),
        ("d", {"to": "forward"}, "abcd"),
        ("c", {"to": "backward"}, "acbd"),
        ("ab", {"to": "forward"}, "cabd"),
        ("ac", {"to": "forward"}, "badc"),
        ("ad", {"to": "backward"}, "abdc"),
    ],
)
@pytest.mark.parametrize("insert_index", ["before", "after"])
def test_reorder(live, scene, names, where, order, insert_index):
    live.rig.configure(insert_index=insert_index)
    live.command("reorder", nodeId=[getattr(scene, name) for name in names], **where)
    assert child_names(live, scene.board) == list(order)


def test_an_index_does_not_count_what_the_batch_has_deleted(live, scene):
    live.call("figma_batch", commands=[entry("delete", nodeId=scene.a), entry("reorder", nodeId=scene.d, index=1)])
    assert child_names(live, scene.board) == ["b", "d", "c"]


def test_clone(live, scene):
    moved = live.command("clone", nodeId=scene.a, offsetX=5, offsetY=7, name="copy")
    assert look(live, moved["id"], "[node.x, node.y]") == [15, 27]
    assert child_names(live, scene.board) == ["a", "copy", "b", "c", "d"]
    assert look(live, live.command("clone", nodeId=scene.board)["id"], "[node.x, node.y]") == [1420, 500]
    assert "ignored" in live.command("clone", nodeId=scene.label, offsetX=5)["notes"][0]
    assert len(live.command("clone", selector="[name=first]", parentId=scene.board)) == 3
    assert child_names(live, scene.board)[-1] == "first"


def test_the_clone_of_an_absolute_layer_stays_out_of_the_flow(live):
    made = build(live, "<row><rect name=Badge position=absolute x=5 y=6 size=9/><rect size=20/></row>")
    assert_all_or_nothing(live, "figma_batch", commands=[entry("clone", nodeId=made["names"]["Badge"], offsetX=3)])
    found = fields(live, made["id"], "width height children[1].layoutPositioning children[1].x children[1].y")
    assert found == [20, 20, "ABSOLUTE", 8, 6]


@pytest.mark.parametrize(
    "code",
    [
        "return helpers.createText('Hi', {parent: SLOT, name: 'New', width: 'fill'})",
        "return helpers.createAutoLayout('row', {parent: SLOT, name: 'New', width: 'fill'})",
        "return helpers.command('place_image', {parentId: SLOT, name: 'New', svg: SVG})",
    ],
)
def test_a_new_layer_goes_into_the_slot_of_an_instance(live, code):
    made = build(live, "<component name=Holder column><slot column width=90/></component><instance of=Holder/>")
    svg = "<svg viewBox='0 0 90 9' width='90' height='9'><path d='M0 0H90V9Z'/></svg>"
    before = live.rig.dump()
    live.call("figma_eval", code=f"const [SLOT, SVG] = ['{made['ids'][1]}/0', `{svg}`]; {code}")
    assert value(live, made["ids"][1], "n.children[0].children.map((c) => [c.name, c.width])") == [["New", 90]]
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_a_layer_that_a_script_moves_from_a_column_to_a_row_fills_the_same_side(live):
    markup = "<column width=200><rect name=Bar width=fill height=10/></column><row name=Row width=300 height=99/>"
    names = build(live, markup)["names"]
    assert_all_or_nothing(live, "figma_eval", code=f"await helpers.set('{names['Bar']}', {{parent: '{names['Row']}'}})")
    assert fields(live, names["Bar"], "width height") == [300, 10]


def test_a_name_comes_from_text_that_shows(live):
    card = build(live, "<column><column hidden><text>Draft</text></column><text>Shown</text></column>")["id"]
    assert live.command("rename", nodeId=card, name="{text}")["firstNames"] == ["Shown"]


def test_ungroup_does_not_list_what_the_batch_has_deleted(live, scene):
    group = live.command("group", nodeId=[scene.a, scene.b])["id"]
    commands = [entry("delete", nodeId=scene.a), entry("ungroup", nodeId=group), entry("clone", nodeId="$1.ids")]
    assert live.call("figma_batch", commands=commands).json["results"][1]["ids"] == [scene.b]


def test_a_clone_lacks_what_the_batch_has_deleted(live, scene):
    commands = [entry("delete", nodeId=scene.a), entry("clone", nodeId=scene.board)]
    assert child_names(live, live.call("figma_batch", commands=commands).json["results"][1]["id"]) == ["b", "c", "d"]


def test_delete_takes_ids_a_selector_or_the_selection(live, scene):
    assert live.command("delete", nodeId=[scene.first, scene.row]) == {"deleted": [scene.row]}
    live.command("delete", selector="[name=a], [name=c]")
    live.command("set_selection", nodeId=scene.d)
    live.command("delete")
    assert child_names(live, scene.board) == ["b"]
    assert child_names(live, scene.page) == ["board", "loose"]


def test_a_long_list_of_ids_is_shortened_only_in_the_reply(live, scene):
    live.rig.person("for (let made = 0; made < 230; made++) figma.createStar()")
    commands = [entry("clone", selector="STAR"), entry("group", nodeId="$0.ids")]
    copies, group = live.call("figma_batch", commands=commands).json["results"]
    assert (len(copies["ids"]), copies["moreIds"]) == (200, 30)
    assert len(child_names(live, group["id"])) == 230


def test_rename(live, scene):
    result = live.command("rename", selector="[name=board] > *", name="Tile {n} ({name}) {other} $&", start=0)
    assert (result["renamed"], result["firstNames"][1]) == (4, "Tile 1 (b) {other} $&")
    live.command("rename", nodeId=[scene.a, scene.b], find=" {other} $&", replace="")
    live.command("rename", nodeId=[scene.c, scene.d], find=".", replace="never")
    assert child_names(live, scene.board)[:3] == ["Tile 0 (a)", "Tile 1 (b)", "Tile 2 (c) {other} $&"]
    named = live.command("rename", nodeId=[scene.row, scene.label, scene.loose], name="{text}!")
    assert named["firstNames"] == ["Hello!", "Hello!", "loose!"]
    assert "both find and replace" in refusal(live, entry("rename", nodeId=scene.a, find="a"))["message"]


def test_group_and_ungroup_keep_the_stacking_order(live, scene):
    group = live.command("group", nodeId=[scene.c, scene.a], name="pair")
    assert child_names(live, scene.board) == ["b", "pair", "d"]
    assert live.command("ungroup", nodeId=group["id"])["ids"] == [scene.a, scene.c]
    assert child_names(live, scene.board) == ["b", "a", "c", "d"]


@pytest.mark.parametrize("holder", ["<column>{}</column>", "<instance of=Tray><slot>{}</slot></instance>"])
def test_a_boolean_group_takes_the_styles_of_its_top_shape(open_live, holder):
    live = open_live()
    design_system(live)
    build(live, "<component name=Tray column><slot column/></component>")
    shapes = "<rect size=9/><rect size=9 fill-style=Accent stroke=red stroke-align=outside/>"
    root = build(live, holder.format(shapes))["id"]
    live.command("union", nodeId=root, selector="RECTANGLE")
    union = "n.findOne((each) => each.type === 'BOOLEAN_OPERATION')"
    style, align = value(live, root, f"[{union}.fillStyleId, {union}.strokeAlign]")
    assert (style[:2], align) == ("S:", "OUTSIDE")


def test_flatten(live, scene):
    assert live.command("flatten", nodeId=[scene.a, scene.b], name="icon")["type"] == "VECTOR"
    assert child_names(live, scene.board) == ["icon", "c", "d"]


@pytest.mark.parametrize(
    ("operation", "red"), [("union", 0.25), ("subtract", 0), ("intersect", 0.25), ("exclude", 0.25)]
)
def test_booleans_keep_the_colour_as_the_editor_does(live, scene, operation, red):
    shape = live.command(operation, nodeId=[scene.b, scene.a])
    assert look(live, shape["id"], "[node.booleanOperation, node.fills[0].color.r]") == [operation.upper(), red]
    assert child_names(live, shape["id"]) == ["a", "b"]


def test_impossible_changes_are_explained(live, scene):
    inner = live.rig.person("""const main = figma.createComponent(); main.appendChild(figma.createRectangle());
        return main.createInstance().children[0].id""")
    assert refusal(live, entry("delete", nodeId=inner))["code"] == "IN_INSTANCE"
    assert "inside itself" in refusal(live, entry("append", nodeId=scene.row, parentId=scene.row))["message"]
    assert "cannot hold" in refusal(live, entry("append", nodeId=scene.a, parentId=scene.b))["message"]
    assert "past the end" in refusal(live, entry("reorder", nodeId=scene.a, index=4))["message"]
    assert "cannot be ungrouped" in refusal(live, entry("ungroup", nodeId=scene.a))["message"]
    assert "last page" in refusal(live, entry("delete", nodeId=scene.page))["message"]
    into_deleted = [entry("delete", nodeId=scene.row), entry("append", nodeId=scene.a, parentId=scene.row)]
    assert "deleted by an earlier command" in refusal(live, *into_deleted)["message"]


def test_pages(live, scene):
    pages = "figma.root.children.map((page) => page.name + (page === figma.currentPage ? '*' : ''))"
    made = live.command("create_page", name="Cover", index=0, open=True)
    assert live.eval(pages) == ["Cover*", "Page 1"]
    live.command("reorder", nodeId=made["id"], to="front")
    live.command("set_page", page="page 1")
    assert live.eval(pages) == ["Page 1*", "Cover"]
    live.call("figma_batch", commands=[entry("set_page", page=made["id"]), entry("delete", nodeId=made["id"])])
    assert live.eval(pages) == ["Page 1*"]


def test_selection_opens_the_page_of_its_layers(live, scene):
    live.command("create_page", name="Elsewhere", open=True)
    assert live.command("set_selection", selector="ELLIPSE", nodeId=scene.row) == {"ids": [scene.last]}
    assert live.eval("figma.currentPage.id") == scene.page
    assert live.command("set_selection", clear=True) == {"ids": []}


def test_viewport_and_toast(live, scene):
    assert live.command("set_viewport", x=0, y=-40, zoom=2) == {"x": 0, "y": -40, "zoom": 2}
    view = live.command("scroll_to", nodeId=scene.board, select=True)
    assert (view["x"], view["y"]) == (1200, 650)
    assert live.eval("figma.currentPage.selection[0].id") == scene.board
    assert "first 100" in live.command("notify", message="Done. " * 20)["notes"][0]
    assert "Done." in str(live.rig.stats()["toasts"])


def test_reactions(live, scene):
    shown = "node.reactions.map(({trigger, actions}) => [trigger.type, actions[0].destinationId || actions[0].type])"
    link = entry("set_reactions", nodeId=scene.a, reactions=[{"destinationId": "$0.id"}])
    screen = live.call("figma_batch", commands=[entry("clone", nodeId=scene.row), link]).json["results"][0]["id"]
    native = {"trigger": {"type": "ON_HOVER"}, "action": {"type": "BACK"}}
    live.command("set_reactions", nodeId=scene.a, add=True, reactions=[native])
    assert look(live, scene.a, shown) == [["ON_CLICK", screen], ["ON_HOVER", "BACK"]]
    live.command("set_reactions", nodeId=scene.a, reactions=[])
    assert look(live, scene.a, shown) == []


def test_a_layer_that_fills_its_width_still_does_in_a_row(live):
    markup = "<column width=200><rect name=Bar width=fill height=9/></column><row name=Row width=300 height=50/>"
    names = live.call("figma_build", markup=markup).json["names"]
    live.command("append", nodeId=names["Bar"], parentId=names["Row"])
    assert look(live, names["Bar"], "[node.width, node.height, node.layoutSizingHorizontal]") == [300, 9, "FILL"]
