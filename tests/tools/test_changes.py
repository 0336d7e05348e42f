"""figma_changes, and the selection and the feed as MCP resources."""

import json

import pytest

from tests.support.harness import DEADLINE, Client

LATE = "The last minute's edits may be missing: Figma reports late while it is in the background."

META = "io.modelcontextprotocol/"
STATELESS = {"_meta": {META + "protocolVersion": "2026-07-28", META + "clientCapabilities": {}}}
SELECTION, CHANGES = "figloop://selection", "figloop://changes"


class Scene:
    """A column of two rectangles and a text, with events held back until the feed is read."""

    def __init__(self, live):
        self.live = live
        live.rig.configure(hold_events=True)
        self.ids = live.rig.person("""
            const column = Object.assign(figma.createFrame(), {name: "Column", layoutMode: "VERTICAL"});
            const layers = {top: figma.createRectangle(), bottom: figma.createRectangle(), words: figma.createText()};
            layers.words.characters = "Hello";
            for (const [name, layer] of Object.entries(layers)) column.appendChild(Object.assign(layer, {name}));
            return Object.fromEntries([["column", column.id], ...column.children.map(({name, id}) => [name, id])]);
        """)
        live.rig.flush_events()
        self.seq = live.call("figma_changes").json["seq"]

    def lookups(self):
        return "".join(f'const {name} = await figma.getNodeByIdAsync("{key}");' for name, key in self.ids.items())

    def person(self, js, **options):
        return self.live.rig.person(self.lookups() + js, **options)

    def read(self, **arguments):
        self.live.rig.flush_events()
        answer = self.live.call("figma_changes", since=self.seq, **arguments).json
        self.seq = answer["seq"]
        return answer

    def summary(self, **arguments):
        return [(change.get("name"), change["change"], change["by"]) for change in self.read(**arguments)["changes"]]


@pytest.fixture
def scene(live):
    return Scene(live)


def test_changes_are_summed_up_per_layer_with_their_present_values(scene):
    for opacity in (0.2, 0.4):
        scene.person(f"top.opacity = {opacity}")
        scene.live.rig.flush_events()
    scene.person("top.fills = [figma.util.solidPaint('#ff0000')]")
    (change,) = scene.read()["changes"]
    assert (change["id"], change["path"], change["by"]) == (scene.ids["top"], "Page 1 > Column", "person")
    assert (change["properties"], change["now"]) == (["opacity", "fills"], {"opacity": 0.4, "fills": "#ff0000"})
    assert scene.read()["changes"] == []
    scene.person("top.locked = true")
    assert scene.read()["changes"][0]["properties"] == ["locked"]


def test_creations_deletions_styles_and_collaborators(scene):
    scene.person("figma.currentPage.selection = [words]")
    scene.live.rig.flush_events()
    scene.person("words.remove(); figma.createEllipse().name = 'Dot'; figma.createPaintStyle().name = 'Ink'")
    scene.person("top.opacity = 0.5", remote=True)
    expected = {("words", "deleted", "person"), ("Dot", "created", "person"), ("Ink", "created", "person")}
    assert expected | {("top", "changed", "collaborator")} <= set(scene.summary())


def test_the_agents_own_style_is_not_put_down_to_the_person(scene):
    for fill in ("#f00", "#00f"):
        scene.live.command("set_style", style="Own", set={"fill": fill})
        since = scene.seq
        assert scene.summary() == []
        scene.seq = since
        assert [(name, by) for name, _, by in scene.summary(includeOwn=True)] == [("Own", "you")]


@pytest.mark.parametrize("origin", ["LOCAL", "REMOTE"])
def test_late_events_are_told_apart_by_what_the_calls_touched(scene, origin):
    live = scene.live
    live.rig.configure(own_origin=origin)
    live.call("figma_edit", nodeId=scene.ids["top"], set={"height": 40})  # moves its siblings too
    scene.person("bottom.opacity = 0.5")
    live.call("figma_build", markup='<frame name="New"><text>Hi</text></frame>')
    live.eval(f'(await helpers.node("{scene.ids["words"]}")).locked = true')
    since = scene.seq
    assert scene.summary() == [("bottom", "changed", "person")]
    scene.seq = since
    assert {("top", "changed", "you"), ("New", "created", "you")} <= set(scene.summary(includeOwn=True))
    live.rig.configure(own_origin="LOCAL")


@pytest.mark.parametrize("edit", ["top.opacity = 0.9", "top.locked = true"])
@pytest.mark.parametrize("delivered", [False, True])
def test_the_persons_edit_of_a_layer_that_the_agent_just_changed_is_shown(scene, edit, delivered):
    scene.live.call("figma_edit", nodeId=scene.ids["top"], set={"opacity": 0.5})
    if delivered:
        scene.live.rig.flush_events()
    scene.person(edit)
    assert scene.summary() == [("top", "changed", "person")]


def test_an_edit_just_after_a_build_or_a_reading_script_is_the_persons(scene):
    built = scene.live.call("figma_build", markup='<frame name="New"/>').json["id"]
    scene.live.eval("figma.currentPage.children.length")
    scene.person(f"(await figma.getNodeByIdAsync('{built}')).name = 'Mine'; top.opacity = 0.1")
    assert {(name, by) for name, _, by in scene.summary()} == {("Mine", "person"), ("top", "person")}


def test_an_undo_by_the_agent_is_its_own(scene):
    scene.live.rig.configure(hold_events=False)
    scene.live.call("figma_edit", nodeId=scene.ids["top"], set={"opacity": 0.5})
    scene.live.call("figma_history", action="undo")
    assert scene.summary() == []


def test_another_agents_edits_are_shown(scene):
    with Client(scene.live.home) as other:
        other.call("figma_edit", nodeId=scene.ids["top"], set={"opacity": 0.5})
    assert scene.summary() == [("top", "changed", "another agent")]


def test_variables_and_pages_are_followed_without_events(scene):
    made = scene.person("""
        const theme = figma.variables.createVariableCollection("Theme");
        figma.createPage().name = "Drafts";
        return [figma.variables.createVariable("gap", theme, "FLOAT").id, theme.defaultModeId];
    """)
    assert {name for name, _, _ in scene.summary()} == {"Theme", "gap", "Drafts"}
    set_value = f'(await figma.variables.getVariableByIdAsync("{made[0]}")).setValueForMode("{made[1]}", %d)'
    scene.live.eval(set_value % 4)
    assert scene.summary() == []
    scene.live.eval(set_value % 6)
    scene.person(set_value % 8)
    assert scene.summary() == [("gap", "changed", "person")]


def test_the_first_call_knows_of_variables_and_names_the_pages_that_it_may_not_hear(open_live):
    live = open_live()
    live.rig.person("figma.variables.createVariableCollection('Theme'); figma.createPage().name = 'Drafts'")
    live.command("import_tokens", text='{"gap": {"$type": "number", "$value": 4}}')
    answer = live.call("figma_changes").json
    assert {(change["name"], change["by"]) for change in answer["changes"]} == {
        ("Theme", "person"),
        ("Drafts", "person"),
    }
    assert '"Drafts"' in answer["note"]
    live.rig.person("await figma.setCurrentPageAsync(figma.root.children[1])")
    assert live.call("figma_changes").json["note"] == LATE


def test_many_variables_are_not_read_until_the_feed_is(open_live):
    live = open_live()
    layer, first, second = live.rig.person("""
        const theme = figma.variables.createVariableCollection("Theme");
        for (let n = 0; n < 1000; n++) figma.variables.createVariable("v" + n, theme, "FLOAT");
        return [figma.createFrame().id, ...theme.variableIds.slice(0, 2)];
    """)
    live.rig.stats(reset=True)
    live.rig.restart_plugin()
    live.call("figma_edit", nodeId=layer, set={"opacity": 0.5})
    assert live.rig.stats()["calls"] < 200
    live.rig.person(f"(await figma.variables.getVariableByIdAsync('{first}')).remove()")
    answer = live.call("figma_changes").json
    assert [(change["id"], change["change"]) for change in answer["changes"]] == [(first, "deleted")]
    assert "from now on" in answer["note"]
    live.rig.person(f"(await figma.variables.getVariableByIdAsync('{second}')).name = 'mine'")
    answer = live.call("figma_changes", since=answer["seq"]).json
    assert ([change["name"] for change in answer["changes"]], answer["note"]) == (["mine"], LATE)


def test_the_agents_write_to_a_variable_does_not_hide_the_persons(scene):
    made = scene.person("""
        const sizes = figma.variables.createVariableCollection("Sizes");
        return [figma.variables.createVariable("pad", sizes, "FLOAT").id, sizes.id];
    """)
    scene.read()
    lookup = f"""const pad = await figma.variables.getVariableByIdAsync("{made[0]}");
        const sizes = await figma.variables.getVariableCollectionByIdAsync("{made[1]}");"""
    scene.person(lookup + "pad.description = 'Mine'")
    scene.live.eval(lookup + "pad.setValueForMode(sizes.defaultModeId, 4); sizes.addMode('Wide')")
    assert [(change["name"], change["properties"]) for change in scene.read()["changes"]] == [("pad", ["description"])]
    scene.live.eval(lookup + "sizes.addMode('Wider')")
    scene.person(lookup + "pad.setValueForMode(sizes.modes[2].modeId, 9)")
    assert scene.summary() == [("pad", "changed", "person")]


TIMINGS = {
    "on time": {"hold_events": False, "event_delay": 0},
    "a minute late": {"hold_events": False, "event_delay": 60000},
    "shuffled": {"shuffle_events": 7},
}
LAYERS = """
    const put = (parent, layer, props) => (parent.appendChild(layer), Object.assign(layer, props));
    const main = Object.assign(figma.createComponent(), {name: "main"});
    const pinned = put(main, figma.createRectangle(), {name: "pinned"});
    pinned.constraints = {horizontal: "MAX", vertical: "STRETCH"};
    const copy = put(column, main.createInstance(), {name: "copy"});
    const [left, right] = ["left", "right"].map(name => put(column, figma.createEllipse(), {name}));
    const group = Object.assign(figma.group([left, right], column), {name: "group"});
    const mixed = put(column, figma.createText(), {name: "mixed", characters: "Two sizes"});
    mixed.setRangeFontSize(0, 3, 30);
    const ink = Object.assign(figma.createPaintStyle(), {name: "ink"});
    await bottom.setFillStyleIdAsync(ink.id);
    return Object.fromEntries([main, pinned, copy, left, group, mixed].map(({name, id}) => [name, id]));
"""
INK = "const ink = (await figma.getLocalPaintStylesAsync()).pop();"
MADE = "const made = figma.currentPage.findAll(layer => layer.name === 'made').pop();"
MAKE = "const made = figma.createFrame(); made.name = 'made'; made.appendChild(figma.createRectangle());"


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(
    ("agents", "persons", "expected"),
    [
        ("main.resize(300, 200)", "", {}),
        ("main.resize(300, 200)", "copy.opacity = 0.5", {"copy": "opacity"}),
        ("main.resize(300, 200)", "copy.resize(50, 200)", {"copy": "width"}),
        ("main.resize(300, 200)", "pinned.x = 7", {"pinned": "x"}),
        ("main.fills = []; pinned.opacity = 0.5", "", {}),
        ("top.resize(400, 400)", "", {}),
        ("top.resize(400, 400)", "bottom.resize(20, 100)", {"bottom": "width"}),
        ("top.remove()", "", {}),
        ("top.visible = false; column.itemSpacing = 9", "column.paddingTop = 3", {"Column": "paddingTop"}),
        ("left.x += 500", "", {}),
        ("left.visible = false; left.x += 500", "", {}),
        ("left.rotation = 30", "", {}),
        ("group.rotation = 30", "", {}),
        ("group.rotation = 30", "left.opacity = 0.5", {"left": "opacity"}),
        ("group.resize(333, 77); copy.resize(20, 20); throw 1", "", {}),
        ("column.insertChild(0, words)", "words.name = 'mine'", {"mine": "name"}),
        ("await helpers.setText(words, 'Far longer words')", "", {}),
        ("await helpers.setText(words, 'Ours')", "words.characters = 'Mine'", {"words": "characters"}),
        (
            "await helpers.setText(words, 'Ours')",
            "words.textAlignHorizontal = 'RIGHT'",
            {"words": "textAlignHorizontal"},
        ),
        ("await helpers.setText(words, 'Ours')", "words.name = 'mine'", {"mine": "name"}),
        (
            "await helpers.set(words, {fill: '#f00'})",
            "words.setRangeFontSize(0, 1, 40)",
            {"words": "styledTextSegments"},
        ),
        ("await helpers.set(mixed, {fill: '#f00'})", "", {}),
        ("top.cornerRadius = 4", "top.strokeWeight = 5", {"top": "strokeWeight"}),
        (INK + "ink.paints = []", "", {}),
        (INK + "ink.paints = []", INK + "ink.description = 'Mine'", {"ink": "description"}),
        (MAKE + "column.appendChild(made)", "", {}),
        (MAKE, MADE + "made.opacity = 0.5", {"made": "opacity"}),
        (MAKE, MADE + "made.children[0].fills = []", {"Rectangle": "fills"}),
        (MAKE, MADE + "made.x = 40", {"made": "x"}),
        (MAKE, MADE + "made.appendChild(figma.createStar())", {"Star": "created"}),
        (MAKE + "top.resize(9, 9); throw 1", "", {}),
    ],
)
def test_the_feed_has_the_persons_edits_and_no_others(scene, timing, agents, persons, expected):
    scene.ids.update(scene.person(LAYERS))
    scene.read()
    scene.live.rig.configure(**TIMINGS[timing])
    scene.live.attempt("figma_eval", code=scene.lookups() + agents)
    scene.person(persons)
    scene.live.rig.pass_time(61)
    found = {change.get("name"): change for change in scene.read()["changes"]}
    scene.live.rig.configure(event_delay=100, shuffle_events=None)
    assert set(found) == set(expected), found
    for name, what in expected.items():
        assert found[name]["by"] == "person"
        assert what in [found[name]["change"], *found[name].get("properties", [])]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("made.paddingLeft = 30", {"made": ["paddingLeft"]}),
        ("made.insertChild(0, made.children[2])", {"c": ["parent"]}),
        ("made.children[0].characters = 'Mine'", {"a": ["characters"]}),
    ],
)
def test_of_a_layer_that_was_just_built_only_the_persons_properties_are_theirs(scene, edit, expected):
    markup = (
        '<frame name="made" layout="row" gap="8" padding="4"><text name="a">Hi</text><rect/><rect name="c"/></frame>'
    )
    scene.live.call("figma_build", markup=markup)
    scene.person(MADE + edit)
    assert {change["name"]: change["properties"] for change in scene.read()["changes"]} == expected


@pytest.mark.parametrize("edit", ["paddingLeft = 3", "strokeJoin = 'ROUND'", "guides = [{axis: 'X', offset: 3}]"])
@pytest.mark.parametrize("maker", ["build", "script"])
def test_an_edit_that_an_export_does_not_show_is_the_persons(scene, maker, edit):
    if maker == "build":
        scene.live.call("figma_build", markup='<frame name="made" layout="none" width="9" height="9"/>')
    else:
        scene.live.eval(MAKE + "made.paddingTop = 2; made.maskType = 'LUMINANCE'")
    scene.person(f"{MADE} made.{edit}")
    assert [change["properties"] for change in scene.read()["changes"]] == [[edit.split()[0]]]


@pytest.mark.parametrize("children", [30, 90])
def test_a_move_among_many_layers_that_a_resize_has_moved_is_the_persons(scene, children):
    frame, last = scene.person(f"""const frame = figma.createFrame();
        for (let n = 0; n < {children}; n++) frame.appendChild(figma.createRectangle());
        for (const child of frame.children) child.constraints = {{horizontal: "MAX", vertical: "SCALE"}};
        return [frame.id, frame.children.at(-1).id]""")
    scene.read(limit=100)
    scene.live.call("figma_edit", nodeId=frame, set={"width": 300, "height": 200})
    scene.person(f"(await figma.getNodeByIdAsync('{last}')).x = 7")
    assert [(change["id"], change.get("now")) for change in scene.read()["changes"]] == [(last, {"x": 7})]


def test_a_size_that_layout_gave_is_nobodys_edit_once_a_call_has_set_it(scene):
    scene.live.call("figma_edit", nodeId=scene.ids["top"], set={"height": 40})
    scene.live.rig.flush_events()
    scene.live.call("figma_edit", nodeId=scene.ids["column"], set={"height": 500})
    assert scene.summary() == []


def test_the_persons_new_layer_stays_theirs_when_the_agent_moves_it(scene):
    star = scene.person("return figma.createStar().id")
    scene.live.command("append", nodeId=star, parentId=scene.ids["column"])
    scene.live.eval(scene.lookups() + "figma.createPage().appendChild(top)")
    assert scene.summary() == [("Star", "created", "person")]


@pytest.mark.parametrize(
    ("layer", "persons", "agents", "expected"),
    [
        ("column", "column.x = 40", {"padding": 3}, "x"),
        ("top", "top.resize(30, 30)", {"radius": 3}, "width"),
        ("words", "words.characters = 'Mine'", {"size": 30}, "characters"),
        ("words", "words.fontSize = 30", {"text": "Ours"}, "fontSize"),
    ],
)
def test_a_call_does_not_hide_the_persons_earlier_edit_of_the_same_layer(scene, layer, persons, agents, expected):
    scene.person(persons)
    scene.live.call("figma_edit", nodeId=scene.ids[layer], set=agents)
    scene.live.call("figma_history", action="undo")
    (change,) = scene.read()["changes"]
    assert (change["id"], change["by"], expected in change["properties"]) == (scene.ids[layer], "person", True)


@pytest.mark.parametrize("agent_is_last", [False, True])
@pytest.mark.parametrize(
    ("edit", "expected"), [("cornerRadius = 5", "cornerRadius"), ("x += 9", "x"), ("itemSpacing = 1", "itemSpacing")]
)
def test_a_second_call_on_a_built_layer_hides_nothing(scene, edit, expected, agent_is_last):
    made = scene.live.call("figma_build", markup='<frame name="made" layout="row" gap="8"><rect/></frame>').json["id"]
    steps = [
        lambda: scene.live.call("figma_edit", nodeId=made, set={"padding": 4}),
        lambda: scene.person(f"{MADE} made.{edit}"),
    ]
    for step in steps[:: -1 if agent_is_last else 1]:
        step()
    (change,) = scene.read()["changes"]
    assert expected in change["properties"]
    assert "paddingTop" not in change["properties"]


def test_what_a_collaborator_wrote_over_is_not_the_persons(scene):
    scene.live.call("figma_edit", nodeId=scene.ids["top"], set={"opacity": 0.5})
    scene.person("top.opacity = 0.9", remote=True)
    assert scene.summary() == [("top", "changed", "collaborator")]


def test_paging_misses_no_property(scene):
    for edit in ("top.opacity = 0.5", "bottom.opacity = 0.5", "words.opacity = 0.5", "top.locked = true"):
        scene.person(edit)
        scene.live.rig.flush_events()
    latest = scene.live.call("figma_changes", limit=1).json
    assert latest["changes"][0]["name"] == "top"
    assert "since: 0" in latest["note"]
    seen, more = set(), True
    while more:
        answer = scene.read(limit=1)
        seen |= {(change["name"], name) for change in answer["changes"] for name in change["properties"]}
        more = answer.get("more")
    assert seen == {("top", "opacity"), ("bottom", "opacity"), ("words", "opacity"), ("top", "locked")}


def test_dropped_history_is_stated(open_live):
    scene = Scene(open_live())
    scene.person("for (let count = 0; count < 2100; count++) figma.createSlice()")
    answer = scene.read()
    assert (answer["dropped"], answer["more"]) == (True, 1950)
    assert "dropped" in answer["note"]
    assert "dropped" not in scene.read()
    scene.seq -= 5000
    scene.live.rig.restart_plugin()
    assert "earlier run" in scene.read()["note"]


def wait_for_update(client, uri):
    while True:
        message = client.notifications.get(timeout=DEADLINE)
        if message["method"] == "notifications/resources/updated" and message["params"]["uri"] == uri:
            return message["params"]


def read_resource(client, uri, **era):
    reply = client.request("resources/read", {"uri": uri, **era})
    assert "result" in reply, reply
    return json.loads(reply["result"]["contents"][0]["text"])


@pytest.mark.parametrize("era", [{}, STATELESS], ids=["handshake", "stateless"])
def test_subscribers_hear_of_the_selection_the_page_and_edits(open_live, era):
    scene = Scene(open_live())
    scene.live.rig.configure(hold_events=False)
    with Client(scene.live.home, handshake=not era) as client:
        listed = client.request("resources/list", era)["result"]["resources"]
        assert [resource["uri"] for resource in listed] == [SELECTION, CHANGES]
        if era:
            listener = client.start(
                "subscriptions/listen", {"notifications": {"resourceSubscriptions": [SELECTION, CHANGES]}, **era}
            )
            assert client.notifications.get(timeout=DEADLINE)["method"] == "notifications/subscriptions/acknowledged"
        else:
            for uri in (SELECTION, CHANGES):
                assert "result" in client.request("resources/subscribe", {"uri": uri})
        assert read_resource(client, SELECTION, **era)["selection"] == []

        scene.person("figma.currentPage.selection = [top]")
        update = wait_for_update(client, SELECTION)
        assert update.get("_meta") == ({META + "subscriptionId": listener} if era else None)
        assert [layer["name"] for layer in read_resource(client, SELECTION, **era)["selection"]] == ["top"]

        scene.person("top.name = 'Banner'")
        wait_for_update(client, CHANGES)
        assert read_resource(client, CHANGES, **era)["changes"][-1]["name"] == "Banner"

        scene.person("await figma.setCurrentPageAsync(Object.assign(figma.createPage(), {name: 'Next'}))")
        wait_for_update(client, SELECTION)
        assert read_resource(client, SELECTION, **era)["page"]["name"] == "Next"


def test_a_layer_that_figma_will_not_read_does_not_hide_other_changes(open_live):
    scene = Scene(open_live())
    inner = scene.person("""
        const component = figma.createComponent();
        component.appendChild(figma.createRectangle());
        return component.createInstance().children[0].id;
    """)
    scene.read()
    scene.live.call("figma_edit", nodeId=scene.ids["bottom"], set={"opacity": 0.5})
    scene.person(f"(await figma.getNodeByIdAsync('{inner}')).opacity = 0.2; top.name = 'Banner'")
    scene.live.rig.configure(stale_layers=[inner])
    assert {change["id"] for change in scene.read()["changes"]} == {inner, scene.ids["top"]}


def test_what_a_script_rescales_is_no_edit_of_the_persons(scene):
    scene.live.eval(scene.lookups() + "column.rescale(2)")
    assert scene.summary() == []
    scene.person("top.strokeWeight = 7")
    assert scene.summary() == [("top", "changed", "person")]


def test_what_an_undone_layout_leaves_in_its_place_is_no_edit_of_the_persons(scene):
    live = scene.live
    board = live.call("figma_build", markup="<frame width=90 height=90><rect x=40 y=40 size=9/></frame>").json["id"]
    live.call("figma_edit", nodeId=board, set={"layout": "column", "padding": 16})
    late = live.call("figma_build", markup="<rect name=Late size=9/>", parentId=board).json["id"]
    live.call("figma_history", action="undo", call=2)
    assert scene.summary() == []
    scene.person(f"(await figma.getNodeByIdAsync('{late}')).x += 5")
    assert scene.summary() == [("Late", "changed", "person")]


def test_a_size_from_the_main_component_does_not_make_a_font_the_persons(scene):
    live = scene.live
    main = live.call("figma_build", markup="<component row><text>Tag</text></component>").json["id"]
    instance = live.call("figma_build", markup=f'<instance of="{main}"/>').json["id"]
    scene.read()
    live.call("figma_edit", nodeId=f"{instance}/0", set={"weight": 700})
    live.call("figma_edit", nodeId=f"{main}/0", set={"size": 30})
    assert scene.summary() == []


def test_reading_the_feed_asks_little_about_what_a_call_built(open_live):
    scene = Scene(open_live())
    cards = "".join(f"<frame row padding={n}><rect/><text>Card {n}</text></frame>" for n in range(200))
    root = scene.live.call("figma_build", markup=f"<frame column>{cards}</frame>").json["id"]
    scene.live.rig.flush_events()
    scene.live.rig.stats(reset=True)
    assert scene.summary() == []
    assert scene.live.rig.stats(reset=True)["calls"] < 200
    scene.person(f"(await figma.getNodeByIdAsync('{root}')).children[7].children[0].opacity = 0.5")
    assert scene.summary() == [("Rectangle", "changed", "person")]
    stats = scene.live.rig.stats()
    assert stats["calls"] < 100 and stats["exported_layers"] < 10


def late_card(scene, text):
    """A card whose own reports are still on their way."""
    markup = f"<column name=Card><row name=Line><rect name=Dot/>{text}</row></column>"
    return scene.live.call("figma_build", markup=markup).json["names"]


def test_what_was_in_a_deleted_layer_is_not_the_persons_creation(scene):
    line = late_card(scene, "<text>Hi</text>")["Line"]
    scene.person(f'figma.getNodeById("{line}").remove()')
    assert [(change["id"], change["change"]) for change in scene.read()["changes"]] == [(line, "deleted")]


def test_new_words_for_a_text_named_as_its_words_are_no_rename(scene):
    text = late_card(scene, "<text name=Hi>Hi</text>")["Hi"]
    scene.live.call("figma_edit", nodeId=text, set={"text": "Bye"})
    assert scene.summary() == []


def test_a_new_value_of_a_variable_is_no_edit_of_a_mixed_text(scene):
    scene.live.command("import_tokens", text=":root { --title: 36px }")
    late_card(scene, "<text size=$title text-align=center>For <span color=#f00>every</span> harbour</text>")
    scene.live.command("import_tokens", text=":root { --title: 48px }")
    assert scene.summary() == []


def test_the_persons_words_are_listed_although_a_call_has_since_wired_them(scene):
    names = late_card(scene, "<text name=Label>Hi</text>")
    scene.person(f'figma.getNodeById("{names["Label"]}").characters = "Mine"')
    main = scene.live.command("create_component", nodeId=names["Line"])["id"]
    scene.live.command("set_component_property", component=main, name="Label", type="text", default="Mine")
    scene.live.call("figma_edit", nodeId=names["Label"], set={"prop": "Label"})
    assert scene.summary() == [("Label", "changed", "person")]


def test_a_built_tree_is_listed_at_its_root_and_the_persons_edit_in_it_apart(scene):
    names = late_card(scene, "<text name=Label>Hi</text>")
    scene.person(f'figma.getNodeById("{names["Dot"]}").opacity = 0.5')
    listed = {(c["name"], c["change"], c["by"], c.get("inside")) for c in scene.read(includeOwn=True)["changes"]}
    assert listed == {("Card", "created", "you", 3), ("Dot", "changed", "person", None)}


def test_the_persons_new_tree_hides_no_later_edit_and_no_older_layer(scene):
    star = scene.person("""const frame = Object.assign(figma.createFrame(), {name: "Drawn"});
        for (let n = 0; n < 70; n++) frame.appendChild(Object.assign(figma.createStar(), {x: n}));
        frame.appendChild(top);
        return frame.children[0].id""")
    scene.live.rig.flush_events()
    scene.person(f'figma.getNodeById("{star}").opacity = 0.5')
    listed = {change["name"]: change for change in scene.read()["changes"]}
    assert set(listed) == {"Drawn", "top", "Star"}
    assert (listed["Drawn"]["inside"], listed["Star"]["properties"]) == (70, ["opacity"])


def test_an_answer_without_since_is_short_and_counts_the_rest(open_live):
    live = open_live()
    for start in (0, 30):
        live.rig.person(f"for (let n = {start}; n < {start + 30}; n++) figma.createRectangle().name = 'Box ' + n")
        live.rig.flush_events()
    answer = live.call("figma_changes").json
    assert (len(answer["changes"]), answer["more"]) == (5, 55)
    assert all(int(change["name"][4:]) >= 30 for change in answer["changes"])
    assert "since: 0" in answer["note"] and LATE in answer["note"]
    assert len(live.call("figma_changes", since=0).json["changes"]) == 50
