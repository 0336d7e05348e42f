"""A write lands on the layer that it names."""

import json

import pytest

from figloop.design.paths import locate
from figloop.design.snapshot import read_snapshot
from figloop.tools.table import COMMANDS, TOOLS
from tests.support.building import build, design_system, edit, fields, read, value, without_ids
from tests.support.harness import wait_until

PANEL = """
<component name=Badge row><text name=Title prop=Body>badge</text></component>
<component name=Dot><rect width=4 height=4/></component>
<component name=Panel column>
 <rect name=Back width=9 height=9/>
 <instance of=Dot/>
 <text name=Title prop=Heading>title</text>
 <text prop=Body>body</text>
 <instance of=Badge/>
 <text name=Content>words</text>
 <text name=2>two</text>
 <slot name=Content column/>
 <frame name=Bottom column><slot name=Last prop=Foot column/><text name=Back visible-prop=Noted>note</text></frame>
</component>
"""
OUTLINE = """(function outline(layer, path) {
    const own = [[path, [layer.name, layer.opacity, layer.type === "TEXT" ? layer.characters : ""]]];
    const children = "children" in layer ? layer.children : [];
    return own.concat(...children.map((child, at) => outline(child, `${path}/${at}`)));
})(n, "")"""
FOUND = {
    "<text prop=Body opacity=.5/>": "/3",
    "<text prop=body opacity=.5/>": "/3",
    "<text prop=Heading opacity=.5/>": "/2",
    "<text at=2 prop=Body opacity=.5/>": "/3",
    "<text name=Title opacity=.5/>": "/2",
    "<text name=Heading opacity=.5/>": "/2",
    "<text name=Content opacity=.5/>": "/5",
    "<text name=2 opacity=.5/>": "/6",
    "<text name=Back opacity=.5/>": "/8/1",
    "<text visible-prop=Noted opacity=.5/>": "/8/1",
    "<text at=Bottom/Back opacity=.5/>": "/8/1",
    "<rect name=Back opacity=.5/>": "/0",
    "<rect opacity=.5/>": "/0",
    "<frame opacity=.5/>": "/8",
    "<slot name=Content opacity=.5/>": "/7",
    "<slot prop=Foot opacity=.5/>": "/8/0",
    "<slot name=Foot opacity=.5/>": "/8/0",
    "<instance of=Badge opacity=.5/>": "/4",
}
REFUSED = {
    "<text>x</text>": "4 layers",
    "<text at=0 color=red/>": "holds no <text at=0>",
    "<rect at=2 fill=red/>": "holds no <rect at=2>",
    "<slot at=2><text>x</text></slot>": "holds no <slot at=2>",
    "<slot prop=Nope><text>x</text></slot>": "holds no <slot prop=",
    "<text prop=Nope color=red/>": "holds no <text prop=",
    "<ellipse fill=red/>": "holds no <ellipse>",
    "<text prop=Heading size=9/><text name=Title size=8/>": "both stand for",
}


@pytest.fixture(scope="module")
def panel(live):
    """An instance with no overrides."""
    return build(live, PANEL + "<instance name=Plain of=Panel/>")["names"]["Plain"]


def differences(live, layer, original):
    before = dict(value(live, original, OUTLINE))
    return {path: held for path, held in value(live, layer, OUTLINE)[1:] if held != before.get(path)}


@pytest.mark.parametrize(("child", "path"), FOUND.items())
def test_a_child_of_an_instance_changes_only_its_layer(live, panel, child, path):
    markup = f"<instance of=Panel>{child}</instance>"
    assert list(differences(live, build(live, markup)["id"], panel)) == [path]


@pytest.mark.parametrize(("child", "message"), REFUSED.items())
def test_a_child_that_names_no_one_layer_is_refused(live, panel, child, message):
    markup = f"<instance of=Panel>{child}</instance>"
    before = live.rig.dump()
    assert message in live.error("figma_build", markup=markup)["message"]
    assert live.rig.dump() == before
    assert message in live.error("figma_edit", markup=f'<instance id="{panel}">{child}</instance>')["message"]
    assert live.rig.dump() == before


def test_the_words_of_a_property_go_to_its_text_alone(live, panel):
    made = build(live, "<instance of=Panel><text prop=Body>NEW</text></instance>")["id"]
    assert {path: held[2] for path, held in differences(live, made, panel).items()} == {"/3": "NEW"}


def test_content_goes_into_the_slot_that_is_named(live, panel):
    slots = "<slot prop=Foot><text name=Back>foot</text></slot><slot name=Content><text>main</text></slot>"
    made = build(live, f"<instance of=Panel>{slots}<text name=Back>own</text></instance>")["id"]
    words = {path: held[2] for path, held in differences(live, made, panel).items()}
    assert words == {"/7/0": "main", "/8/0/0": "foot", "/8/1": "own"}


@pytest.fixture
def selected(live):
    made = build(live, "<frame name=Mine column><text>mine</text></frame>")["id"]
    live.call("figma_batch", commands=[{"command": "set_selection", "nodeId": made}])
    return made


def assert_refused(live, tool, **arguments):
    before = live.rig.dump()
    error = live.error(tool, **arguments)
    assert error["code"] in ("BAD_ARGUMENT", "BAD_SELECTOR", "BAD_REFERENCE", "NO_MATCH"), error
    assert live.rig.dump() == before
    return error["message"]


EMPTY_TARGETS = [{name: empty} for name in ("nodeId", "ids", "selector") for empty in (None, "", " ", [], [None], [""])]
AIMED = [row for row in (*TOOLS.values(), *COMMANDS.values()) if any(param.name == "nodeId" for param in row.params)]


@pytest.mark.parametrize(
    "row", [row for row in AIMED if "place_image" not in row.name and "find" not in row.name], ids=lambda row: row.name
)
def test_an_empty_target_is_never_the_selection(live, selected, row):
    needed = {"parentId": selected, "index": 0, "reactions": [], "map": {"a": "b"}, "set": {"fill": "$a"}}
    params = {param.name: needed[param.name] for param in row.params if param.required and param.name != "nodeId"}
    params.update({"set": {"opacity": 0.5}} if "edit" in row.name else {"name": "x"} if row.name == "rename" else {})
    for target in EMPTY_TARGETS:
        if row.name in TOOLS:
            assert_refused(live, row.name, **params, **target)
        else:
            assert_refused(live, "figma_batch", commands=[{"command": row.name, "params": {**params, **target}}])


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "delete", "nodeId": None},
        {"command": "delete", "params": {}, "nodeId": None},
        {"command": "delete", "params": {"node_id": None}},
        {"command": "delete", "params": {"nodeId": None, "selector": "TEXT"}},
        {"command": "delete", "nodeId": "$0.children"},
        {"command": "edit", "nodeId": "$0.children", "set": {"opacity": 0.5}},
        {"command": "delete", "nodeId": "$0.children", "selector": "TEXT"},
        {"command": "build", "parentId": "$0.children", "markup": "<rect/>"},
    ],
)
def test_an_empty_target_in_a_batch_changes_nothing(live, selected, entry):
    assert_refused(live, "figma_batch", commands=[{"command": "build", "markup": "<frame/>"}, entry])


@pytest.mark.parametrize("empty", ["null", "undefined", "''", "[]", "[undefined]"])
def test_an_empty_target_in_a_script_changes_nothing(live, selected, empty):
    for code in (
        "helpers.command('delete', {nodeId: EMPTY})",
        "helpers.command('delete', {id: EMPTY, selector: 'TEXT'})",
        "helpers.command('edit', {nodeId: EMPTY, set: {opacity: 0.5}})",
        "helpers.command('edit', {node: EMPTY, set: {opacity: 0.5}})",
        f"helpers.command('append', {{nodeId: '{selected}/0', parentId: EMPTY}})",
        "helpers.set(EMPTY, {opacity: 0.5})",
        "helpers.setText(EMPTY, 'x')",
    ):
        assert_refused(live, "figma_eval", code=code.replace("EMPTY", empty))


def test_a_query_below_nothing_is_not_the_whole_page(live, selected):
    assert_refused(live, "figma_eval", code="for (const text of await helpers.query('TEXT', [][0])) text.remove()")


def test_null_passes_where_the_rest_names_the_layers(live, selected):
    live.call("figma_edit", nodeId=selected, selector=None, markup=None, set={"opacity": 0.5})
    live.call("figma_edit", nodeId=None, selector="[name=Mine]", set={"locked": True})
    live.call("figma_edit", set={"name": "Chosen"})
    assert fields(live, selected, "opacity locked name") == [0.5, True, "Chosen"]


def test_a_path_may_follow_any_reference(live):
    markup = "<frame name=App row><frame name=Sidebar width=30><text name='A, b.x'>a</text></frame><rect/></frame>"
    commands = [
        {"command": "build", "markup": markup * 2},
        {"command": "edit", "nodeId": "$0.id/Sidebar", "set": {"opacity": 0.5}},
        {"command": "edit", "nodeId": "$0.ids/Sidebar/A, b.x", "set": {"text": "both"}},
        {"command": "build", "parentId": "$0.children.0.parent.id/0", "markup": "<rect name=New/>"},
        {"command": "edit", "nodeId": ["$0.ids.1/1", "$1.id/New"], "set": {"name": "$1.id/A, b.x"}},
    ]
    first, second = live.call("figma_batch", commands=commands).json["results"][0]["ids"]
    inside = "children[0].opacity children[0].children[0].characters children[0].children.length"
    assert [fields(live, app, inside) for app in (first, second)] == [[0.5, "both", 2], [1, "both", 1]]
    assert value(live, second, "n.children[1].name") == value(live, first, "n.children[0].children[0].id")
    assert len(edit(live, f"{first}/A, b.x,{second}/A, b.x", {"size": 9})["ids"]) == 2
    missing = live.error("figma_batch", commands=[commands[0], {"command": "delete", "nodeId": "$0.id/Nope"}])
    assert 'holds no "Nope"' in missing["message"]


ON_FRAME = {
    "fill": ["red", "rgb(0 0 255 / 50%)", "$color/brand", {"variable": "color/brand"}, {"r": 1, "g": 0, "b": 0}, None],
    "fills": [["red", "#00f8"], [{"type": "SOLID", "color": {"r": 0, "g": 1, "b": 0}}], "none"],
    "radius": [8, "4 8", "$space/400"],
    "padding": [8, "4 8", [1, 2, 3, 4]],
    "gap": [6, "4 8"],
    "itemSpacing": [6],
    "border": ["2px dashed navy"],
    "border-top": ["1px solid red"],
    "shadow": ["0 2 8 #0002"],
    "width": [50, "hug", None, {"variable": "space/800"}],
    "height": [70],
    "x": [12.5],
    "opacity": ["50%", 0.25],
    "layout": ["column", "grid"],
    "layoutMode": ["VERTICAL"],
    "justify": ["space-between"],
    "rotate": [10],
    "hidden": [True],
    "fill-style": ["Accent"],
}
ON_TEXT = {
    "line-height": [1.5, 20, "150%"],
    "lineHeight": [1.5, {"unit": "PIXELS", "value": 1.5}],
    "letterSpacing": [2, "0.1em"],
    "font": ["Inter:Bold", {"family": "Inter", "style": "Medium"}],
    "weight": ["bold"],
    "size": [20],
    "color": ["tomato"],
    "fill": ["red"],
    "text": ["$5", "${label}"],
    "characters": ["new", "${label}"],
    "style": ["Heading"],
    "width": [40],
}


@pytest.fixture(scope="module")
def tokens(live):
    design_system(live)


def look(live, layer):
    return without_ids(read(live, layer, hidden=True))


@pytest.mark.parametrize(
    ("markup", "name", "given"),
    [
        (markup, name, given)
        for markup, table in {
            "<frame name=A row wrap x=0 y=0 width=90 fill=#eee gap=1 {}><rect/></frame>": ON_FRAME,
            "<text name=A x=0 y=0 {}>old</text>": ON_TEXT,
        }.items()
        for name, values in table.items()
        for given in values
    ],
)
def test_a_property_has_one_meaning_everywhere(live, tokens, markup, name, given):
    untouched, by_tool, by_batch, by_helper, by_command = build(live, markup.format("") * 5)["ids"]
    change = {name: given}
    edit(live, by_tool, change)
    live.call("figma_batch", commands=[{"command": "edit", "nodeId": by_batch, "set": change}])
    live.eval(f"""await helpers.set("{by_helper}", {json.dumps(change)});
        await helpers.command("edit", {{nodeId: "{by_command}", set: {json.dumps(change)}}});""")
    expected = look(live, by_tool)
    assert expected != look(live, untouched)
    assert [look(live, layer) for layer in (by_batch, by_helper, by_command)] == [expected] * 3


def test_markup_and_a_script_make_the_same_text(live):
    built = build(live, "<text x=0 y=0 line-height=1.5 font='Inter:Bold' color=red>Hi</text>")["id"]
    made = live.eval("(await helpers.createText('Hi', {'line-height': 1.5, font: 'Inter:Bold', color: 'red'})).id")
    assert look(live, made) == look(live, built)
    assert fields(live, made, "lineHeight fontName.style") == [{"unit": "PERCENT", "value": 150}, "Bold"]


def test_a_script_also_sets_what_only_figma_names(live, tokens):
    made = live.eval("""
        const frame = await helpers.createAutoLayout("row", {topLeftRadius: 3, primaryAxisSizingMode: "FIXED"});
        const [style] = await figma.getLocalEffectStylesAsync();
        await helpers.set(frame, {effectStyle: style, gap: await helpers.token("space/400"), dashPattern: [2, 0]});
        for (const name of ["radius", "padding", "fill"])
            await helpers.bind(frame, name, name === "fill" ? "color/brand" : "space/800");
        for (const name of ["radius", "fill"]) await helpers.bind(frame, name, null);
        return frame.id""")
    assert fields(live, made, "primaryAxisSizingMode itemSpacing paddingLeft dashPattern") == ["FIXED", 16, 32, [2, 0]]
    assert value(live, made, "Boolean(n.effectStyleId)")
    bound = value(live, made, "Object.keys(n.boundVariables).sort()")
    assert bound == ["itemSpacing", "paddingBottom", "paddingLeft", "paddingRight", "paddingTop"]


def test_helpers_keep_their_order_whichever_answer_comes_first(live):
    code = """const row = await helpers.createAutoLayout("row");
        await helpers.createText("0", {parent: row, size: 11});
        await Promise.all([31, 11, 32, 11].map((size, at) => helpers.createText(at + 1, {parent: row, size})));
        return row.children.map((text) => text.characters).join("")"""
    assert live.eval(code) == "01234"


@pytest.mark.parametrize(
    ("change", "message"),
    [("{fill: 'redd'}", "not a colour"), ("{src: '/a.png'}", "cannot load a picture"), ("{gap: NaN}", "cannot be NaN")],
)
def test_a_script_is_told_of_a_bad_value(live, change, message):
    before = live.rig.dump()
    assert message in live.error("figma_eval", code=f"await helpers.createAutoLayout('row', {change})")["message"]
    assert live.rig.dump() == before


def test_styles_and_variables_take_the_same_values_in_a_script(live):
    code = """const made = await helpers.command("set_style", {style: "Loose", set: {size: 10, "line-height": 1.5}});
        const home = await helpers.collection("Scripted");
        const tokens = [await helpers.token(home, "a", "rgb(255 0 0)"), await helpers.token(home, "b", "2rem")];
        const values = tokens.map((token) => Object.values(token.valuesByMode)[0]);
        return [(await figma.getStyleByIdAsync(made.id)).lineHeight, ...values]"""
    assert live.eval(code) == [{"unit": "PERCENT", "value": 150}, {"r": 1, "g": 0, "b": 0, "a": 1}, 32]


def test_a_refused_command_does_not_run_when_the_batch_goes_on(live, selected):
    before = live.rig.dump()
    commands = [{"command": "delete", **target} for target in EMPTY_TARGETS]
    answer = live.attempt("figma_batch", commands=commands, stopOnError=False).json
    assert (answer["executed"], live.rig.dump()) == (0, before)


def test_a_name_in_a_path_may_hold_slashes(live, tmp_path):
    inner = "<frame name=Icon><rect name=Close/></frame><frame name=Icon/Close ><rect name=Cross/></frame>"
    made = build(live, f"<frame row>{inner}</frame>")
    live.call("figma_export", nodeId=made["id"], format="json", out=str(tmp_path / "bar.json"))
    saved = read_snapshot(tmp_path / "bar.json")
    for path, name in {"Icon/Close": "Icon/Close", "Icon/Close/0": "Cross", "Icon/0": "Close"}.items():
        address = f"{made['id']}/{path}"
        assert edit(live, address, {"opacity": 0.5})["id"] == locate(saved, address).id == made["names"][name]


@pytest.mark.parametrize(
    ("child", "words"),
    [
        ("<text at=4/0 prop=Body>NEW</text>", {"/4/0": "NEW"}),
        ("<instance of=Badge><text prop=Body>NEW</text></instance>", {"/4/0": "NEW"}),
        ("<slot name=Content><text prop=Body>NEW</text></slot>", {"/7/0": "NEW"}),
    ],
)
def test_a_property_of_a_nested_layer_is_not_the_outer_instances(live, panel, child, words):
    made = build(live, f"<instance of=Panel>{child}</instance>")["id"]
    assert {path: held[2] for path, held in differences(live, made, panel).items()} == words


def test_an_instance_of_two_new_namesakes_is_refused(live):
    markup = "<component name=Twin><rect/></component>\n<component name=Twin><ellipse/></component><instance of=Twin/>"
    assert "lines 1, 2" in live.error("figma_build", markup=markup)["message"]


@pytest.mark.parametrize("child", FOUND)
def test_an_edit_finds_the_same_layer_as_a_build(live, panel, child):
    made = build(live, "<instance of=Panel/>")["id"]
    live.call("figma_edit", markup=f'<instance id="{made}">{child}</instance>')
    assert list(differences(live, made, panel)) == [FOUND[child]]


def test_a_script_can_bind_and_unbind_every_field_that_figma_can(live, tokens):
    code = """const row = await helpers.createAutoLayout("row", {wrap: true, width: 99, stroke: "red"});
        const text = await helpers.createText("a");
        const numbers = `width height itemSpacing counterAxisSpacing paddingLeft topLeftRadius minWidth maxHeight
            strokeTopWeight strokeWeight opacity`.split(/\\s+/);
        const cases = [...numbers.map((name) => [row, name, "space/400"]), [row, "visible", "shown"],
            [row, "strokes", "color/brand"], [text, "color", "color/brand"], [text, "characters", "label"],
            [text, "fontFamily", "font/body"],
            ..."fontSize lineHeight letterSpacing paragraphSpacing paragraphIndent".split(" ")
                .map((name) => [text, name, "space/400"])];
        const failed = [];
        for (const [layer, name, variable] of cases) {
            const isBound = () => Object.keys(layer.boundVariables).length > 0;
            try {
                await helpers.bind(layer, name, variable);
                const wasBound = isBound();
                await helpers.bind(layer, name, null);
                if (!wasBound || isBound()) failed.push(name);
            } catch (error) {
                failed.push(error.message);
            }
        }
        return failed"""
    assert live.eval(code) == []


def test_a_script_goes_on_when_the_owner_that_reads_its_properties_dies(desk):
    owner, follower, rig = desk.client(), desk.client(), desk.rig()
    code = """const frame = await helpers.createAutoLayout("row", {gap: 1});
        for (let gap = 2; gap <= 150; gap++) await helpers.set(frame, {gap});
        return frame.itemSpacing"""
    request = follower.begin("figma_eval", code=code)
    wait_until(lambda: rig.person("return figma.currentPage.children.length"))
    owner.process.kill()
    assert follower.answer(request).json["result"] == 150


@pytest.mark.parametrize("tool", ["figma_build", "figma_edit"])
def test_a_text_is_found_in_a_variant_that_has_another_order(live, tool):
    texts = ["<text prop=Head>head</text>", "<text prop=Tail>tail</text>"]
    variants = f"<component Way=Down column>{''.join(texts)}</component><component Way=Up column>{''.join(texts[::-1])}"
    name = f"Pair{tool}"
    made = build(live, f"<component-set name={name}>{variants}</component></component-set><instance of={name}/>")
    which = f'id="{made["ids"][1]}"' if tool == "figma_edit" else f"of={name}"
    markup = f"<instance {which} Way=Up><text at=0 prop=Head size=20>NEW</text></instance>"
    layer = live.call(tool, markup=markup).json["id"]
    assert value(live, layer, "n.children.map((text) => [text.characters, text.fontSize])") == [
        ["tail", 12],
        ["NEW", 20],
    ]


def test_an_edit_fills_the_slot_that_is_named(live, panel):
    made = build(live, "<instance of=Panel/>")["id"]
    children = "<slot prop=Foot><text>foot</text></slot><text prop=Body>NEW</text>"
    live.call("figma_edit", markup=f'<instance id="{made}">{children}</instance>')
    assert {path: held[2] for path, held in differences(live, made, panel).items()} == {"/3": "NEW", "/8/0/0": "foot"}


def test_what_a_helper_set_and_moved_can_be_undone(live):
    home, loose = build(live, "<frame row padding=4><rect/></frame><rect x=900 y=900/>")["ids"]
    before = live.rig.dump()
    live.eval(f"await helpers.set('{loose}', {{parent: '{home}', fill: 'red', radius: '2 4'}})")
    assert fields(live, loose, "parent.id topRightRadius") == [home, 4]
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before
