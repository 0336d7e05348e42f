"""Edits that people make while a call or an undo waits for Figma."""

import pytest

from tests.support.harness import wait_until
from tests.support.scene import child_names, counted_clock, draw_scene, entry, look, outcome_of
from tests.support.scene_calls import interrupted, script
from tests.support.undoing import CARD, by_hand, edit, refused_undo, undo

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


@pytest.mark.parametrize("field", ["opacity", "x", "cornerSmoothing", "strokeWeight"])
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


@pytest.mark.parametrize(
    ("theirs", "kept"),
    [("node.resize(33, 33)", "node.width === 33"), ("node.x = 77", "node.x === 77")],
    ids=["size", "place"],
)
@pytest.mark.parametrize("others", [0, 3100], ids=["small", "large"])
def test_an_edit_stays_after_the_undo_has_begun_to_rearrange(open_live, theirs, kept, others):
    live = open_live()
    scene = draw_scene(live)
    by_hand(live, scene.d, f"await node.{RESTYLE}(figma.createPaintStyle().id)")
    body = f"for (let n = 0; n < {others}; n++) label.setPluginData('key', String(n)); a.resize(50, 50); a.x = 5;"
    live.eval(script(scene, body + "board.children[3].fills = []; board.resize(500, 500)"))
    assert undo_during(live, scene.a, theirs).json["undone"][0]["spared"]
    assert look(live, scene.a, f"[{kept}, node.parent.width]") == [True, 400]


@pytest.mark.parametrize(
    "theirs",
    [
        "node.x = 77",
        "node.children[1].resize(7, 7)",
        "node.appendChild(node.children[0])",
        "node.children[2].children[0].opacity = 0.5",
    ],
)
def test_so_does_a_new_layer_that_is_rearranged_or_overridden(live, scene, restyle, theirs):
    live.call("figma_build", markup="<component name=Kit><rect/></component>")
    build = entry("build", markup="<column name=Card><rect/><rect/><instance of=Kit/></column>")
    commands = [build, restyle, entry("edit", nodeId=scene.board, set={"width": 500})]
    card = live.call("figma_batch", commands=commands).json["results"][0]["id"]
    assert undo_during(live, card, theirs).json["error"]["remains"] == [f'created "Card" ({card})']


def test_and_a_new_component_that_someone_begins_to_use(live, scene, restyle):
    commands = [entry("build", markup="<component name=Kit><rect/></component>"), restyle]
    main = live.call("figma_batch", commands=commands).json["results"][0]["id"]
    assert undo_during(live, main, "node.createInstance()").json["error"]["remains"] == [f'created "Kit" ({main})']


def test_and_an_override_after_the_undo_has_written_to_the_component(live, scene, restyle):
    main = live.call("figma_build", markup="<component><rect/></component>").json["id"]
    inner = look(live, main, "node.createInstance().children[0].id")
    commands = [entry("edit", nodeId=inner, set={"opacity": 0.75}), restyle]
    live.call("figma_batch", commands=[*commands, entry("edit", nodeId=main, set={"width": 300})])
    assert undo_during(live, inner, "node.opacity = 0.5").json["undone"][0]["spared"]
    assert look(live, inner, "node.opacity") == 0.5


BOX = """const box = figma.createFrame(), text = await helpers.createText('Words');
    board.appendChild(box); box.appendChild(text); box.appendChild(figma.createStar());"""
COVERS = {
    "a move, then a new child": ("box.x = 77", "box.appendChild(figma.createLine());"),
    "a resize, then a move": ("box.resize(77, 77)", "box.x = 5;"),
    "a child's move, then a resize": ("box.children[1].x = 77", "box.resize(200, 200);"),
    "a reordering, then a new child": ("box.appendChild(box.children[0])", "box.appendChild(figma.createLine());"),
    "a font size, then new words": ("box.children[0].fontSize = 77", "text.characters = 'Other';"),
    "an opacity, then a range": ("box.children[0].opacity = 0.5", "text.setRangeFontSize(0, 1, 20);"),
    "an unexported setting, then a stroke": ("box.strokeJoin = 'BEVEL'", "box.strokeWeight = 3;"),
}


@pytest.mark.parametrize(("theirs", "ours"), COVERS.values(), ids=COVERS)
@pytest.mark.parametrize("ending", ["", "throw 'stop'"], ids=["undo", "rollback"])
def test_a_calls_next_write_does_not_cover_for_an_edit_of_its_new_layer(live, scene, theirs, ours, ending):
    answer = interrupted(live, scene, BOX, f"const box = board.children[4]; {theirs}", ours + ending)
    assert answer.json["error"]["remains"] if ending else refused_undo(live)
    assert len(child_names(live, scene.board)) == 5


def test_with_no_edit_those_writes_are_no_obstacle(live, scene):
    before = live.rig.dump()
    assert not interrupted(live, scene, BOX, "", "".join(ours for _, ours in COVERS.values())).is_error
    undo(live)
    assert live.rig.dump() == before


def test_an_override_is_not_written_again_over_an_edit(live, scene):
    main = live.call("figma_build", markup="<component><rect/><rect/></component>").json["id"]
    first, second = look(live, main, "node.createInstance().children.map(({id}) => id)")
    by_hand(live, first, f"await node.{RESTYLE}(figma.createPaintStyle().id)")
    by_hand(live, second, "node.opacity = 0.75")
    edit(live, first, opacity=0.25)
    assert not undo_during(live, second, "node.opacity = 0.5").is_error
    assert [look(live, layer, "node.opacity") for layer in (first, second)] == [1, 0.5]


def test_a_moved_layer_stays_where_someone_reorders_it(live, scene, restyle):
    live.call("figma_batch", commands=[entry("append", nodeId=scene.loose, parentId=scene.board), restyle])
    assert undo_during(live, scene.loose, "node.parent.insertChild(0, node)").json["undone"][0]["spared"]
    assert child_names(live, scene.board)[0] == "loose"


MANY = "<rect size=9/>" * 30
PAUSING_BUILDS = {
    "groups": f"<row><group>{MANY}<group>{MANY}<rect x=-50/></group></group><rect height=fill/></row>",
    "a grid": f"<frame grid columns=3>{MANY}<column>{MANY}<rect width=fill/></column></frame>",
    "a section": f"<section><frame>{MANY * 2}<rect x=5 constraints='right bottom'/></frame></section>",
    "components": f"<component name=Kit row>{MANY * 2}<text prop=Label>a</text></component><instance of=Kit Label=b/>",
    "variants": f"<component-set name=Kit><component A=1>{MANY * 2}</component><component A=2/></component-set>",
    "late settings": f"<column height=50 fixed-children=1><row>{MANY * 2}</row></column>",
}


@pytest.mark.parametrize("markup", PAUSING_BUILDS.values(), ids=PAUSING_BUILDS)
def test_a_build_that_pauses_at_every_step_can_be_undone(live, scene, markup):
    before = live.rig.dump()
    with counted_clock(live, 50):
        live.call("figma_build", markup=markup)
    undo(live)
    assert live.rig.dump() == before


def test_so_can_a_long_script_that_goes_back_to_its_layers(live, scene):
    before = live.rig.dump()
    live.eval("""const list = figma.createFrame();
        for (let n = 0; n < 60; n++) {
            const text = figma.createText();
            list.appendChild(text);
            await new Promise((go) => setTimeout(go, 1));
            await figma.loadFontAsync(text.fontName);
            Object.assign(text, {characters: "Row " + n, fontSize: 20, y: 30 * n});
        }
        list.layoutMode = "VERTICAL";""")
    undo(live)
    assert live.rig.dump() == before


def test_where_a_call_has_made_too_much_to_compare_after_each_pause_undo_refuses_in_doubt(open_live):
    live = open_live()
    request = live.begin(
        "figma_eval",
        code="""const list = figma.createFrame(), wait = () => new Promise((go) => setTimeout(go, 1));
        for (let n = 0; n < 400; n++) list.appendChild(figma.createRectangle());
        for (let n = 0; n < 30; n++) await wait();
        list.layoutMode = "VERTICAL";""",
    )
    assert not outcome_of(live, request).is_error
    assert "perhaps" in refused_undo(live)


def test_an_edit_of_a_new_layer_is_seen_while_figma_holds_timers_back(open_live):
    live = open_live(options={"background": True, "background_timers": 600_000, "delay": {"loadAllPagesAsync": 1500}})
    live.rig.stats(reset=True)
    request = live.begin("figma_eval", code="figma.createFrame(); await figma.loadAllPagesAsync(); throw 'stop'")
    wait_until(lambda: "exportAsync" in live.rig.stats()["members"])
    live.rig.person("figma.currentPage.children[0].name = 'mine'", remote=True)
    assert live.answer(request).json["error"]["remains"]


def test_and_while_a_batch_waits_for_a_page(open_live):
    live = open_live()
    live.rig.person("figma.createPage().appendChild(figma.createStar())")
    live.rig.configure(delay={"loadAsync": 1500})
    live.rig.stats(reset=True)
    commands = [entry("build", markup="<frame/>"), entry("delete", nodeId="0:0/1/None")]
    request = live.begin("figma_batch", commands=commands)
    wait_until(lambda: "exportAsync" in live.rig.stats()["members"])
    live.rig.person("figma.currentPage.children[0].name = 'mine'")
    assert live.answer(request).json["error"]["remains"]


def test_an_undo_of_too_many_waits_to_compare_all_in_each_spares_nothing_of_its_own(live):
    texts = live.rig.person("""const style = figma.createPaintStyle(), ids = [];
        for (let n = 0; n < 90; n++) {
            const text = Object.assign(figma.createText(), {characters: "Two parts"});
            await text.setRangeFillStyleIdAsync(0, 3, style.id);
            ids.push(text.id);
        }
        return ids""")
    before = live.rig.dump()
    commands = [entry("edit", nodeId=texts, set=values) for values in ({"size": 30}, {"color": "#00f"})]
    live.call("figma_batch", commands=commands)
    live.rig.configure(delay={"setRangeFillStyleIdAsync": 1})
    assert "spared" not in str(undo(live))
    assert live.rig.dump() == before
