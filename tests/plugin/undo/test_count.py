"""Undoing several calls at once takes back all of them, or none."""

import json

import pytest

from tests.support.oracle import state_of
from tests.support.scene import (
    MISSING,
    draw_scene,
    entry,
    look,
)
from tests.support.scene_calls import interrupted, script
from tests.support.undoing import (
    CARD,
    RED,
    by_hand,
    edit,
    events_in_one_batch,
    refused_undo,
    rename,
    try_undo,
    undo,
)


@pytest.mark.parametrize("older", ["built", "edited"])
@pytest.mark.parametrize(
    ("part", "theirs", "newer"),
    [
        ("Card", "node.paddingLeft = 5", {"width": 97}),
        ("Card", "node.paddingLeft = 5", {"padding": 20}),
        ("Card", "node.x = 500", {"x": 9}),
        ("Picture", "node.opacity = 0.3", {"opacity": 0.6}),
        ("Picture", "node.opacity = 0.3", {"radius": 6}),
        ("Picture", "node.resize(7, 7)", {"width": 60}),
        ("Picture", "node.name = 'mine'", {"name": "later"}),
        ("Picture", RED, {"fill": "#00f"}),
        ("Title", "node.characters = 'Mine'", {"text": "Later"}),
        ("Title", "node.characters = 'Mine'", {"opacity": 0.5}),
        ("Title", "node.fontSize = 40", {"size": 50}),
    ],
)
def test_an_edit_beneath_a_newer_call_is_found_before_anything_is_undone(live, scene, older, part, theirs, newer):
    names = live.call("figma_build", markup=CARD).json["names"]
    if older == "edited":
        first = {"Card": {"padding": 3, "x": 3}, "Title": {"text": "First", "size": 20}}
        edit(live, names[part], **first.get(part, {"opacity": 0.9, "width": 30, "name": "first", "fill": "#0f0"}))
    edit(live, names[part], **newer)
    undo(live)
    by_hand(live, names[part], theirs)
    edit(live, names[part], **newer)
    assert names[part] in refused_undo(live, count=2)


@pytest.mark.parametrize(
    ("part", "theirs", "newer"),
    [
        ("Title", "node.fontName = {family: 'Inter', style: 'Bold'}", {"weight": 500}),
        ("Card", "node.constraints = {horizontal: 'MAX', vertical: 'MIN'}", {"constraints": "center"}),
    ],
)
def test_a_font_or_constraint_beneath_a_newer_call_is_found_too(live, scene, part, theirs, newer):
    names = live.call("figma_build", markup=CARD).json["names"]
    by_hand(live, names[part], f"await figma.loadFontAsync({{family: 'Inter', style: 'Bold'}}); {theirs}")
    edit(live, names[part], **newer)
    assert names[part] in refused_undo(live, count=2)


@pytest.fixture
def tag(live, scene):
    """The ids of a main component and of an instance of it, which the last call made."""
    main = live.call("figma_build", markup="<component row width=90><text prop=Label>Tag</text></component>").json["id"]
    return main, live.call("figma_build", markup=f'<instance of="{main}" Label=Mine/>').json["id"]


@pytest.mark.parametrize("theirs", ["node.paddingLeft = 11", "node.resize(70, 30)", "node.children[0].opacity = 0.5"])
def test_an_edit_of_its_main_component_does_not_keep_a_new_instance(live, tag, theirs):
    main, instance = tag
    by_hand(live, main, theirs)
    edit(live, main, radius=5)
    undo(live, count=2)
    assert look(live, instance, "node") is None


@pytest.mark.parametrize(
    "theirs", ["node.paddingLeft = 11", "node.resize(70, 30)", "node.x += 9", "node.children[0].opacity = 0.5"]
)
def test_an_edit_of_a_new_instance_itself_keeps_it(live, tag, theirs):
    main, instance = tag
    by_hand(live, instance, theirs)
    assert instance in refused_undo(live)
    edit(live, main, radius=5)
    assert instance in refused_undo(live, count=2)


def test_someones_instance_that_a_newer_call_edited_is_found_before_anything_is_undone(live, scene):
    main = live.call("figma_build", markup="<component size=40/>").json["id"]
    instance = live.rig.person(f"return (await figma.getNodeByIdAsync('{main}')).createInstance().id")
    edit(live, instance, fill="#038040")
    assert "in use" in refused_undo(live, count=2)


def test_a_new_component_is_undone_with_a_swap_to_it(live, tag):
    other = live.call("figma_build", markup="<component row><text prop=Label>Other</text></component>").json["id"]
    edit(live, tag[1], of=other)
    undo(live, count=2)
    assert look(live, other, "node && node.parent") is None
    assert look(live, tag[1], "(await node.getMainComponentAsync()).id") == tag[0]


@pytest.mark.parametrize("part", ["card", "text", "mixed", "box"])
def test_a_build_and_any_edit_of_it_are_undone_together(live, scene, part):
    markup = "<column padding=8><text>Basic</text><text>Hi <b>you</b></text><rect width=fill /></column>"
    edits = [{"width": 50}, {"height": "fill"}, {"rotation": 9}, {"fill": "#f00"}, {"stroke": "#00f"}, {"hidden": True}]
    edits += [{"radius": 4}, {"layout": "row"}, {"layout": "none"}, {"layout": "grid"}, {"padding": 3}, {"gap": 5}]
    edits += [{"text": "One\nTwo"}, {"text": "Long " * 40}, {"size": 30}, {"weight": 700}, {"name": "named"}, {"x": 5}]
    before = live.rig.dump()
    for values in edits:
        card = live.call("figma_build", markup=markup).json["id"]
        layer = card + {"card": "", "text": "/0", "mixed": "/1", "box": "/2"}[part]
        is_refused = live.attempt("figma_edit", nodeId=layer, set=values).is_error
        answer = try_undo(live, count=1 if is_refused else 2)
        assert not answer.is_error, f"{values}: {answer.text}"
        if look(live, card, "node !== null"):
            undo(live)
        assert live.rig.dump() == before, values


def test_a_child_that_someone_deleted_is_found_before_anything_is_undone(live, scene):
    names = live.call("figma_build", markup=CARD).json["names"]
    by_hand(live, names["Title"], "node.remove()")
    live.call("figma_build", markup="<rect/>", parentId=names["Card"])
    refused_undo(live, count=2)


GRADIENT = """node.fills = [{type: 'GRADIENT_LINEAR', gradientTransform: [[0, 1, 0], [-1, 0, 1]],
    gradientStops: node.fills[0].gradientStops}]"""
BACK = "await node.setReactionsAsync([{trigger: {type: '%s'}, actions: [{type: 'BACK'}]}])"
OPTIONS = {
    "text case": ("Title", "node.textCase = 'UPPER'", "node.textCase = 'LOWER'"),
    "text case, put back": ("Title", "node.textCase = 'UPPER'", "node.textCase = 'ORIGINAL'"),
    "line height": ("Title", "node.lineHeight = {unit: 'PIXELS', value: 40}", "node.fontSize = 30"),
    "a range": ("Title", "node.setRangeTextDecoration(0, 2, 'UNDERLINE')", "node.characters = 'Later'"),
    "blend mode": ("Picture", "node.blendMode = 'MULTIPLY'", "node.blendMode = 'SCREEN'"),
    "gradient": ("Picture", GRADIENT, RED),
    "dashes": ("Picture", "node.dashPattern = [2, 2]", "node.dashPattern = [5, 1]"),
    "one corner": ("Picture", "node.topLeftRadius = 3", "node.cornerRadius = 9"),
    "reaction": ("Picture", BACK % "ON_CLICK", BACK % "ON_HOVER"),
    "sizing": ("Picture", "node.layoutSizingHorizontal = 'FILL'", "node.resize(9, 9)"),
    "rotation": ("Card", "node.rotation = 10", "node.rotation = 20"),
    "direction": ("Card", "node.layoutMode = 'HORIZONTAL'", "node.layoutMode = 'NONE'"),
    "alignment": ("Card", "node.counterAxisAlignItems = 'MAX'", "node.counterAxisAlignItems = 'CENTER'"),
}


def by_script(live, layer, code):
    font = "await figma.loadFontAsync({family: 'Inter', style: 'Regular'})"
    live.eval(f"const node = await helpers.node('{layer}'); {font}; {code}")


@pytest.mark.parametrize(("part", "theirs", "newer"), OPTIONS.values(), ids=OPTIONS)
def test_any_option_beneath_a_newer_call_is_found_before_anything_is_undone(live, scene, part, theirs, newer):
    live.rig.configure(drop_events=True)
    markup = CARD.replace("<rect", "<rect fill='linear-gradient(90deg, #f00, #00f)'")
    before = live.rig.dump()
    by_script(live, live.call("figma_build", markup=markup).json["names"][part], newer)
    undo(live, count=2)
    assert live.rig.dump() == before
    layer = live.call("figma_build", markup=markup).json["names"][part]
    by_hand(live, layer, theirs)
    by_script(live, layer, newer)
    live.call("figma_build", markup="<rect/>")
    assert layer in refused_undo(live, count=3)
    undo(live, count=2)


@pytest.mark.parametrize("count", [1, 2])
def test_a_new_property_of_its_main_component_does_not_keep_a_new_instance(live, tag, count):
    main, instance = tag
    by_hand(live, main, "node.addComponentProperty('Shown', 'BOOLEAN', true)")
    if count == 2:
        edit(live, main, radius=5)
    undo(live, count=count)
    assert look(live, instance, "node") is None


@pytest.mark.parametrize("newer", [{"Label": "Later"}, {"x": 40}, {"width": 40}], ids=str)
@pytest.mark.parametrize(
    "theirs",
    [
        "node.opacity = 0.5",
        "node.children[0].fontSize = 30",
        "node.setProperties({[Object.keys(node.componentProperties)[0]]: 'Theirs'})",
    ],
)
def test_an_edit_of_a_new_instance_beneath_a_newer_one_is_found_too(live, tag, theirs, newer):
    by_hand(live, tag[1], theirs)
    edit(live, tag[1], **newer)
    refused_undo(live, count=2)


ASSETS = {
    "style": (
        {"command": "set_style", "style": "Ink", "set": {"fill": "#f00"}},
        "await node.setFillStyleIdAsync((await figma.getLocalPaintStylesAsync()).pop().id)",
    ),
    "variable": (
        {"command": "set_variable", "collection": "Theme", "variable": "round", "value": 8},
        "node.setBoundVariable('topLeftRadius', (await figma.variables.getLocalVariablesAsync()).pop())",
    ),
}


@pytest.mark.parametrize("newer", [{"name": "later"}, {"fill": "#00f", "radius": 2}], ids=["beside", "over"])
@pytest.mark.parametrize(("made", "use"), ASSETS.values(), ids=ASSETS)
def test_a_use_on_a_layer_that_a_newer_call_edited_is_found_too(open_live, made, use, newer):
    live = open_live()
    scene = draw_scene(live)
    live.command("set_collection", collection="Theme")
    live.command(made["command"], **{key: value for key, value in made.items() if key != "command"})
    by_hand(live, scene.a, use)
    edit(live, scene.a, **newer)
    assert "in use" in refused_undo(live, count=2)


def test_a_new_variable_is_undone_with_a_later_change_of_it(open_live):
    live = open_live()
    before = live.rig.dump()
    live.command("set_collection", collection="Sizes")
    live.command("set_variable", collection="Sizes", variable="gap", value=8)
    live.command("set_variable", variable="gap", value=9, description="Between cards")
    undo(live, count=3)
    assert live.rig.dump() == before


def test_a_deletion_that_hides_what_an_older_call_left_is_undone_alone_first(live, scene):
    names = live.call("figma_build", markup=CARD).json["names"]
    by_hand(live, names["Picture"], RED)
    live.rig.flush_events()
    live.command("delete", nodeId=names["Picture"])
    assert "count 1 first" in refused_undo(live, count=2)
    undo(live)
    assert names["Picture"] in refused_undo(live)


@pytest.mark.parametrize("first", ["a.opacity = 0.5", "label.name = 'first'", "board.resize(500, 500)"])
@pytest.mark.parametrize("second", ["a.name = 'second'", "a.name = 'second'; null.x"])
def test_an_edit_between_two_calls_outlasts_their_undo(live, scene, first, second):
    before = live.rig.dump()
    with events_in_one_batch(live):
        live.eval(script(scene, first))
        live.rig.person(script(scene, "a.name = 'mine'"))
        live.attempt("figma_eval", code=script(scene, second))
        assert len(undo(live, count=2)["undone"]) == 2
    before["document"]["children"][0]["children"][0]["children"][0]["name"] = "mine"
    assert live.rig.dump() == before


@pytest.mark.parametrize("second", ["a", "b"])
def test_no_call_is_undone_if_an_older_one_cannot_be(live, scene, second):
    rename(live, scene.a, "first")
    live.rig.person(script(scene, "a.name = 'mine'"))
    rename(live, getattr(scene, second), "second")
    assert scene.a in refused_undo(live, count=2)


def test_a_later_call_on_a_variable_does_not_hide_a_conflict_of_an_older_one(open_live):
    live = open_live()
    live.command("set_collection", collection="Sizes")
    live.command("set_variable", variable="gap", collection="Sizes", value=8)
    box = live.call("figma_build", markup="<row><rect name=Box/></row>").json["names"]["Box"]
    live.command("set_variable", variable="gap", value=9)
    look(live, box, "node.opacity = 0.5")
    assert box in refused_undo(live, count=2)


@pytest.mark.parametrize("order", range(4))
@pytest.mark.parametrize("theirs", ["a", "b", "loose"])
def test_an_edit_between_two_calls_survives_their_undo_in_any_order_of_events(live, scene, order, theirs):
    live.rig.configure(hold_events=True, shuffle_events=order)
    edit(live, scene.a, opacity=0.5)
    by_hand(live, getattr(scene, theirs), "node.name = 'mine'")
    edit(live, scene.b, opacity=0.5)
    live.rig.configure(hold_events=False)
    undo(live, count=2)
    assert look(live, getattr(scene, theirs), "node.name") == "mine"
    assert [look(live, layer, "node.opacity") for layer in (scene.a, scene.b)] == [1, 1]


@pytest.mark.parametrize(
    "newer",
    [entry("set_collection", collection="Newer"), entry("build", markup="<component><rect/></component>")],
    ids=["collection", "component"],
)
@pytest.mark.parametrize("theirs", ["node.opacity = 0.5", "node.x += 9"])
def test_every_call_is_checked_before_the_first_is_undone(live, scene, newer, theirs):
    card = live.call("figma_build", markup=CARD).json["id"]
    live.call("figma_batch", commands=[newer])
    by_hand(live, card, theirs)
    assert card in refused_undo(live, count=2)


def test_a_refusal_does_not_shift_the_count_past_a_failed_call(live, scene):
    edit(live, scene.a, opacity=0.5)
    live.error("figma_batch", commands=[entry("clone", nodeId=scene.b), MISSING])
    by_hand(live, scene.a, "node.opacity = 0.25")
    assert json.loads(refused_undo(live, count=2))["error"]["undone"] == []


@pytest.mark.parametrize(
    "theirs",
    [
        "",
        "node.opacity = 0.5",
        "node.x += 9",
        "node.setProperties({[Object.keys(node.componentProperties)[0]]: 'Theirs'})",
        "node.children[0].opacity = 0.5",
    ],
)
def test_an_edit_of_a_new_instance_beneath_a_swap_is_found_too(live, scene, theirs):
    markup = "<component row><text prop=Label>Tag</text></component>"
    first, second = (live.call("figma_build", markup=markup).json["id"] for _ in range(2))
    instance = live.call("figma_build", markup=f'<instance of="{first}"/>').json["id"]
    by_hand(live, instance, theirs)
    edit(live, instance, of=second)
    assert "count 1 first" in refused_undo(live, count=2)
    undo(live)
    (refused_undo if theirs else undo)(live)


@pytest.mark.parametrize("theirs", ["", "node.rotation = 9", "node.resize(7, 7)", "node.layoutAlign = 'STRETCH'"])
def test_an_edit_of_a_new_layer_beneath_a_move_is_found_too(live, scene, theirs):
    picture = live.call("figma_build", markup=CARD.replace("padding", "width=300 padding")).json["names"]["Picture"]
    by_hand(live, picture, theirs)
    live.command("append", nodeId=picture, parentId=scene.board)
    (refused_undo if theirs else undo)(live, count=2)


def test_a_deletion_is_undone_together_with_an_unrelated_build(live, scene):
    before = live.rig.dump()
    live.call("figma_build", markup=CARD)
    live.command("delete", nodeId=scene.a)
    undo(live, count=2)
    assert live.rig.dump() == before


def test_an_edit_during_an_older_call_is_found_though_a_newer_one_moved_the_layer(live, scene):
    star = "figma.currentPage.findOne((layer) => layer.type === 'STAR')"
    assert not interrupted(live, scene, "figma.createStar();", f"{star}.locked = true", "figma.createLine()").is_error
    live.command("append", nodeId=live.rig.person(f"return {star}.id"), parentId=scene.row)
    assert "locked" in refused_undo(live, count=2)


@pytest.mark.parametrize("command", ["group", "union"])
def test_a_new_group_and_its_rotation_are_undone_together(live, scene, command):
    before = live.rig.dump()
    group = live.command(command, nodeId=[scene.a, scene.d])["id"]
    edit(live, group, rotation=14)
    undo(live, count=2)
    assert state_of(live.rig.dump()) == state_of(before)
