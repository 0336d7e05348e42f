"""figma_changes, where a layer follows a component, a style or a group, and reports come after several calls."""

import re

import pytest

from tests.support.scene import PAUSE, paused

LAYERS = """
    for (const old of figma.currentPage.children) old.remove();
    for (const kind of ["Text", "Paint", "Effect"])
      for (const old of await figma[`getLocal${kind}StylesAsync`]()) old.remove();
    for (const old of await figma.variables.getLocalVariableCollectionsAsync()) old.remove();
    const named = (layer, name) => Object.assign(layer, {name});
    const main = named(figma.createComponent(), "main");
    main.appendChild(named(figma.createRectangle(), "original"));
    const copy = named(main.createInstance(), "copy");
    const [left, right] = ["left", "right"].map(name => named(figma.createEllipse(), name));
    right.x = 300;
    const group = named(figma.group([left, right], figma.currentPage), "group");
    const body = Object.assign(figma.createTextStyle(), {name: "Body", fontSize: 14});
    const styled = Object.assign(figma.createText(), {characters: "Styled", name: "styled"});
    await styled.setTextStyleIdAsync(body.id);
    const board = named(figma.createFrame(), "board");
    const [pinned, free] = ["pinned", "free"].map(name => named(figma.createRectangle(), name));
    for (const layer of [pinned, free]) board.appendChild(layer);
    pinned.constraints = {horizontal: "MAX", vertical: "MIN"};
    const words = Object.assign(figma.createText(), {characters: "Plain and large", name: "words"});
    words.setRangeFontSize(10, 15, 30);
    const [original, inner] = [main.children[0], copy.children[0]];
    const layers = {main, original, copy, inner, left, right, group, styled, board, pinned, free, words};
    return Object.fromEntries(Object.entries(layers).map(([name, {id}]) => [name, id]));
"""
PRELUDE = "const [body] = await figma.getLocalTextStylesAsync(); await figma.loadFontAsync(body.fontName);"


class File:
    """Reports are held back until `by_hand` is asked."""

    def __init__(self, live):
        self.live = live
        live.rig.configure(hold_events=True, same_value_step=False)
        self.ids = live.rig.person(LAYERS)
        self.lookups = PRELUDE + "".join(
            f'const {name} = figma.currentPage.findOne(({{id}}) => id === "{key}");' for name, key in self.ids.items()
        )
        live.rig.flush_events()
        self.seq = live.call("figma_changes").json["seq"]

    def agent(self, code):
        return self.live.eval(self.lookups + code)

    def person(self, code):
        self.live.rig.person(self.lookups + code)

    def read(self):
        self.live.call("figma_metadata", nodeId="0:1")

    def by_hand(self):
        self.live.rig.flush_events()
        answer = self.live.call("figma_changes", since=self.seq).json
        self.seq, names = answer["seq"], {key: name for name, key in self.ids.items()}
        return {names.get(each["id"], each.get("name")): each.get("properties") for each in answer["changes"]}


@pytest.fixture
def file(live):
    return File(live)


@pytest.mark.parametrize(
    ("layer", "name", "write"),
    [
        ("inner", "opacity", "opacity = {} / 10"),
        ("inner", "fills", "fills = [figma.util.solidPaint('#00{}')]"),
        ("copy", "opacity", "opacity = {} / 10"),
        ("copy", "width", "resize({}0, 100)"),
        ("copy", "rotation", "rotation = {}0"),
        ("left", "x", "x = {}0"),
        ("left", "width", "resize({}0, 100)"),
        ("styled", "x", "x = {}0"),
        ("styled", "fills", "fills = [figma.util.solidPaint('#00{}')]"),
        ("styled", "opacity", "opacity = {} / 10"),
    ],
)
def test_an_edit_between_two_writes_of_the_agents_is_listed(file, layer, name, write):
    for number, author in enumerate([file.agent, file.person, file.agent], 1):
        author(f"{layer}.{write.format(number)}")
    listed = file.by_hand()
    assert name in listed.pop(layer)
    assert not listed


@pytest.mark.parametrize("is_read_between", [False, True])
@pytest.mark.parametrize("author", ["agent", "person"])
@pytest.mark.parametrize(
    ("layer", "first", "source", "last"),
    [
        (
            "inner",
            "inner.fills = []; inner.opacity = 0.1; copy.resetOverrides()",
            "original.opacity = 0.2",
            "opacity = 0.3",
        ),
        ("copy", "copy.x = 5", "main.resize(222, 100)", "resize(50, 100)"),
        ("left", "left.x = 10", "group.x += 40", "x = 7"),
        ("left", "left.x = 10", "group.resize(800, 100)", "resize(9, 100)"),
        ("styled", "styled.characters = 'New'", "body.fontSize = 18", "fontSize = 30"),
    ],
)
def test_what_followed_between_two_writes_is_no_edit(file, layer, first, source, last, author, is_read_between):
    file.agent(first)
    getattr(file, author)(source)
    if is_read_between:
        file.by_hand()
    file.agent(f"{layer}.{last}")
    assert layer not in file.by_hand()


def test_an_older_calls_undo_is_no_edit_of_a_text_that_a_newer_call_styled(file, live):
    live.call("figma_edit", nodeId=file.ids["styled"], set={"name": "styled"})
    file.agent("await styled.setFillsAsync([])")
    file.agent("styled.setRangeFontSize(0, 2, 38)")
    live.call("figma_history", action="undo", count=2)
    assert file.by_hand() == {}


def test_a_new_layer_has_not_moved_when_its_group_grows(file):
    clone = file.agent("const clone = group.clone(); clone.y = 500; return clone.id")
    file.agent(f"left.x = -200; (await helpers.node('{clone}')).appendChild(left)")
    assert file.by_hand() == {}


def set_style(live, **properties):
    live.command("set_style", style="Lift", set=properties)


@pytest.mark.parametrize(
    ("markup", "old", "new"),
    [
        ("<frame effect-style=Lift/>", {"effects": "0 1 2 #0002"}, {"effects": "0 4 8 #0004"}),
        ("<frame fill-style=Lift/>", {"fill": "#f00"}, {"fill": "#00f"}),
        ("<text text-style=Lift>Words</text>", {"size": 12}, {"size": 20, "weight": 700}),
        ("<text>Two <span text-style=Lift>styles</span></text>", {"size": 12}, {"size": 20}),
    ],
)
def test_a_new_layer_follows_a_style_that_a_call_rewrites(file, live, markup, old, new):
    set_style(live, **old)
    live.call("figma_build", markup=f"<row>{markup * 3}</row>")
    set_style(live, **new)
    assert file.by_hand() == {}


def test_a_new_layer_follows_a_style_that_the_person_rewrites(file, live):
    set_style(live, fill="#f00")
    live.call("figma_build", markup="<frame fill-style=Lift/>")
    file.person("(await figma.getLocalPaintStylesAsync())[0].paints = []")
    assert file.by_hand() == {"Lift": ["paint"]}


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_style_that_the_person_gives_a_new_layer_is_their_edit(file, live, is_rewritten):
    set_style(live, fill="#f00")
    live.call("figma_build", markup="<frame name=New/>")
    if is_rewritten:
        set_style(live, fill="#00f")
    file.person(
        "await figma.currentPage.children.at(-1).setFillStyleIdAsync((await figma.getLocalPaintStylesAsync())[0].id)"
    )
    assert "fillStyleId" in file.by_hand()["New"]


def test_a_layer_of_an_instance_goes_with_its_original(file):
    file.agent("original.opacity = 0.5")
    file.agent("original.remove()")
    assert file.by_hand() == {}


@pytest.mark.parametrize(
    ("layer", "name", "write"),
    [
        ("free", "opacity", "free.opacity = {} / 10"),
        ("free", "fills", "free.fills = [figma.util.solidPaint('#00{}')]"),
        ("free", "x", "free.x = {}0"),
        ("free", "rotation", "free.rotation = {}0"),
        ("free", "parent", "[null, main, figma.currentPage][{}].appendChild(free)"),
        ("left", "x", "left.x = {}0"),
        ("inner", "opacity", "inner.opacity = {} / 10"),
        ("styled", "characters", "styled.characters = 'Take {}'"),
        ("styled", "textStyleId", "styled.fontSize = {}0"),
    ],
)
def test_an_edit_between_a_read_and_a_write_is_listed(file, layer, name, write):
    file.read()
    file.person(write.format(1))
    file.agent(write.format(2))
    listed = file.by_hand()
    assert name in listed.pop(layer)
    assert not listed


def test_an_overwritten_edit_is_known_from_the_value_that_was_last_listed(file):
    file.person("free.opacity = 0.1")
    file.by_hand()
    file.person("free.opacity = 0.2")
    file.agent("free.opacity = 0.3")
    assert file.by_hand() == {"free": ["opacity"]}


@pytest.mark.parametrize(("move", "expected"), [("", {"board"}), ("pinned.x -= 7", {"board", "pinned"})])
def test_a_move_that_comes_with_a_resize_of_the_frame_is_known_from_a_read(file, move, expected):
    file.read()
    file.person(f"board.resize(300, 100); {move}")
    assert set(file.by_hand()) == expected


@pytest.mark.parametrize("is_listed_between", [False, True])
@pytest.mark.parametrize(
    "first",
    ["board.resizeWithoutConstraints(200, 100)", "pinned.constraints = {horizontal: 'CENTER', vertical: 'MIN'}"],
)
def test_a_layer_that_is_pinned_anew_has_not_moved(file, live, first, is_listed_between):
    file.read()
    file.person(first)
    live.rig.flush_events()
    if is_listed_between:
        file.by_hand()
    file.person("board.resize(300, 100)")
    assert "x" not in file.by_hand().get("pinned", [])


def test_a_read_from_before_an_undo_shows_no_edit(file, live):
    file.agent("words.characters = 'Short'")
    file.read()
    live.call("figma_history", action="undo")
    file.read()
    assert file.by_hand() == {}


def test_a_layer_that_a_call_moved_is_not_moved_again_by_one_that_passes_it(file):
    file.agent("board.appendChild(words)")
    file.person("board.appendChild(pinned)")
    assert file.by_hand() == {"pinned": ["parent"]}


SETTINGS = [
    "rotation = 50",
    "letterSpacing = {unit: 'PERCENT', value: 9}",
    "lineHeight = {unit: 'PIXELS', value: 40}",
    "fontSize = 31",
    "paragraphSpacing = 3",
    "textAlignHorizontal = 'RIGHT'",
    "cornerRadius = 7",
    "strokeWeight = 6",
    "strokeAlign = 'CENTER'",
    "itemSpacing = 13",
    "paddingLeft = 11",
    "primaryAxisAlignItems = 'MAX'",
    "clipsContent = true",
    "fills = []",
    "strokes = []",
    "x = 77",
    "resize(55, 66)",
]


@pytest.mark.parametrize("is_read", [False, True])
@pytest.mark.parametrize("setting", SETTINGS)
def test_an_export_that_spells_a_value_its_own_way_shows_no_edit(file, live, setting, is_read):
    markup = """<frame name=New width=400 height=400>
        <row gap=auto width=200 padding=4 radius='1 2 3 4' stroke=#f008><rect rotation=20/><ellipse/><star/></row>
        <frame layout=grid columns=2 gap=5 fill='linear-gradient(red, blue)'><text letter-spacing=2>One</text></frame>
        <group x=30 y=40><rect x=5 rotation=30/><text x=200>Two <b>runs</b></text></group>
    </frame>"""
    live.call("figma_build", markup=markup)
    if is_read:
        file.by_hand()
        file.read()
    name = re.split("[ (]", setting)[0]
    file.agent(f"""await helpers.loadFonts({{family: 'Inter', style: 'Bold'}});
        for (const layer of figma.currentPage.children.at(-1).findAll())
          if ("{name}" in layer) try {{ layer.{setting} }} catch (refused) {{}}""")
    assert file.by_hand() == {}


@pytest.mark.parametrize("is_read", [False, True])
def test_a_style_that_a_call_applies_is_its_own(file, live, is_read):
    set_style(live, fill="#f00")
    if is_read:
        file.read()
    live.call("figma_edit", nodeId=file.ids["free"], set={"fill-style": "Lift"})
    assert file.by_hand() == {}


def test_a_layer_that_its_frame_squeezes_to_nothing_is_not_edited(file):
    file.person("free.constraints = {horizontal: 'MIN', vertical: 'STRETCH'}; free.resize(9, 20)")
    file.by_hand()
    file.read()
    file.person("board.resize(100, 10)")
    assert file.by_hand() == {"board": ["height"]}


@pytest.mark.parametrize("is_delivered_between", [False, True])
def test_a_group_has_moved_as_a_whole_although_a_layer_joined_it_later(file, live, is_delivered_between):
    file.person("group.x += 40")
    if is_delivered_between:
        live.rig.flush_events()
    file.agent("group.appendChild(words)")
    assert set(file.by_hand()) == {"group"}


def test_what_a_partial_rollback_removed_is_not_the_persons_deletion(file, live):
    script = f"figma.createFrame().name = 'Kept'; board.appendChild(figma.createStar()); {PAUSE} throw 1"
    with paused(live, file.lookups + script) as request:
        file.person("figma.currentPage.children.at(-1).opacity = 0.5")
    assert live.answer(request).json["error"]["rolledBack"] is False
    assert set(file.by_hand()) == {"Kept"}


def test_an_instance_takes_a_new_property_of_its_component(file, live):
    live.rig.configure(same_value_step=True)
    live.call("figma_edit", nodeId=file.ids["copy"], set={"fill": "#f00"})
    live.call("figma_history", action="undo")
    live.command("set_component_property", component=file.ids["main"], name="Shown", default=True)
    assert file.by_hand() == {}


def test_a_position_that_auto_layout_ignores_is_no_turn(file, live):
    live.rig.configure(same_value_step=True)
    file.person("board.layoutMode = 'HORIZONTAL'; board.appendChild(styled)")
    file.by_hand()
    file.agent("styled.characters = 'Longer words'; styled.x += 20")
    assert file.by_hand() == {}


def test_a_group_that_a_call_leaves_with_one_layer_is_not_edited(file, live):
    file.agent("left.remove()")
    live.error("figma_eval", code=file.lookups + "board.appendChild(right); throw 1")
    assert file.by_hand() == {}


def test_a_new_layer_is_not_moved_by_a_later_call_that_reorders_its_siblings(file, live):
    built = live.call("figma_build", markup="<row name=New><rect name=a/><rect name=b/></row>").json["id"]
    live.command("reorder", nodeId=f"{built}/b", to="back")
    assert file.by_hand() == {}
    file.person("const row = figma.currentPage.children.at(-1); row.insertChild(0, row.children[1])")
    assert file.by_hand() == {"a": ["parent"]}


def test_an_instance_follows_its_component_once_a_calls_override_is_undone(file, live):
    file.agent("copy.opacity = 0.5; copy.cornerRadius = 3")
    live.call("figma_history", action="undo")
    file.person("main.opacity = 0.2")
    assert file.by_hand() == {"main": ["opacity"]}


def test_an_undo_that_resizes_an_empty_row_is_the_agents(file, live):
    file.person("original.remove(); main.layoutMode = 'HORIZONTAL'; main.primaryAxisSizingMode = 'AUTO'")
    file.by_hand()
    live.command("append", nodeId=file.ids["words"], parentId=file.ids["main"])
    live.call("figma_history", action="undo")
    assert file.by_hand() == {}


@pytest.mark.parametrize(
    "agents",
    [
        "board.appendChild(free)",
        "board.layoutMode = 'VERTICAL'; board.layoutMode = 'NONE'",
        "figma.group([free], board)",
    ],
)
def test_a_call_that_moves_a_layer_does_not_hide_its_new_size(file, agents):
    file.person("free.resize(20, 30)")
    file.agent(agents)
    assert file.by_hand() == {"free": ["width", "height"]}


@pytest.mark.parametrize("step", ["delete", "create_component", "layout"])
def test_a_later_call_that_leaves_a_new_layers_value_alone_does_not_hide_the_persons(file, live, step):
    names = live.call("figma_build", markup="<row name=New><row name=Inner><rect/></row></row>").json["names"]
    file.person(f"Object.assign(figma.getNodeById('{names['Inner']}'), {{opacity: 0.5, paddingLeft: 7}})")
    file.live.rig.flush_events()
    live.rig.configure(hold_events=False)
    if step == "layout":
        live.call("figma_edit", nodeId=names["Inner"], set={"layout": "none"})
    else:
        live.command(step, nodeId=names["New"])
    if step != "create_component":
        live.call("figma_history", action="undo")
    assert file.by_hand() == {"Inner": ["opacity", "paddingLeft"]}


def test_an_edit_of_a_layer_that_a_call_is_still_making_is_listed(file, live):
    with paused(
        live, file.lookups + f"board.clone().name = 'New'; {PAUSE} figma.currentPage.children.at(-1).x = 9"
    ) as request:
        file.person("figma.currentPage.children.at(-1).children[1].opacity = 0.5")
    live.answer(request)
    assert file.by_hand() == {"free": ["opacity"]}


def test_an_override_that_an_undo_writes_again_is_listed_once(file, live):
    file.agent("copy.opacity = 0.5")
    file.person("inner.fills = []")
    live.call("figma_history", action="undo")
    assert file.by_hand() == {"inner": ["fills"]}
    file.agent("copy.opacity = 0.5")
    file.person("inner.opacity = 0.2")
    assert file.by_hand() == {"inner": ["opacity"]}
    live.call("figma_history", action="undo")
    assert file.by_hand() == {}


BIND = """const ink = (await figma.variables.getLocalVariablesAsync()).find(({name}) => name === "ink");
    %s.fills = [figma.variables.setBoundVariableForPaint(figma.util.solidPaint("#000"), "color", ink)];"""


@pytest.mark.parametrize("when", ["new", "later", "after a read"])
def test_the_persons_use_of_a_variable_that_a_call_wrote_is_listed(file, live, when):
    live.command("import_tokens", text=":root { --ink: #f00 }")
    if when == "after a read":
        file.read()
        live.command("set_variable", variable="ink", value="#00f")
    file.person(BIND % "free")
    live.rig.flush_events()
    if when == "later":
        live.command("set_variable", variable="ink", value="#00f")
    assert file.by_hand() == {"free": ["fills"]}


@pytest.mark.parametrize("tie", ["variable", "style"])
def test_a_variable_or_style_on_a_new_frame_is_no_edit_of_its_other_properties(file, live, tie):
    live.command("import_tokens", text=":root { --ink: #f00 }")
    set_style(live, fill="#f00")
    live.call("figma_build", markup="<row name=New padding=4><rect/></row>")
    made, style = "figma.currentPage.children.at(-1)", "(await figma.getLocalPaintStylesAsync())[0].id"
    file.person(BIND % made if tie == "variable" else f"await {made}.setFillStyleIdAsync({style})")
    assert set(file.by_hand()["New"]) <= {"fills", "fillStyleId"}


def test_the_undo_of_an_older_call_leaves_a_newer_calls_property_the_agents(file, live):
    for name in ("First", "Second"):
        live.command("set_component_property", component=file.ids["main"], name=name, default=True)
    live.call("figma_history", action="undo", call=2)
    assert file.by_hand() == {}


def test_a_variable_that_an_undo_binds_again_is_the_agents(file, live):
    live.command("import_tokens", text=":root { --round: 8px }")
    live.call("figma_edit", nodeId=file.ids["board"], set={"radius": "$round"})
    file.by_hand()
    live.call("figma_edit", nodeId=file.ids["board"], set={"radius": 24})
    file.agent("words.opacity = 0.5")
    live.call("figma_history", action="undo", call=2)
    assert file.by_hand() == {}


def test_the_persons_words_in_a_text_of_several_styles_show_under_a_later_edit_by_a_call(file):
    file.read()
    file.person("words.insertCharacters(0, 'Mine ')")
    file.agent("words.insertCharacters(words.characters.length, '!')")
    assert "characters" in file.by_hand()["words"]


def test_an_empty_answer_says_that_reports_can_be_late(file):
    file.person("free.opacity = 0.5")
    assert "late" in file.live.call("figma_changes", since=file.seq).json["note"]


def test_the_persons_styling_of_a_range_shows_under_a_later_edit_by_a_call(file):
    file.read()
    file.person("styled.setRangeFills(0, 3, [figma.util.solidPaint('#f00')])")
    file.agent("styled.insertCharacters(6, '!')")
    assert "styledTextSegments" in file.by_hand()["styled"]


def test_a_batch_that_rearranges_its_own_clone_is_no_edit_by_the_person(file):
    commands = [{"command": "clone", "params": {"nodeId": file.ids["board"]}}]
    commands += [{"command": "group", "params": {"nodeId": "$0.id/free"}}]
    file.live.call("figma_batch", commands=commands, stopOnError=False)
    assert file.by_hand() == {}


@pytest.mark.parametrize("bound", ["radius", "gap", "padding"])
def test_a_new_layer_that_follows_a_variable_is_no_edit_by_the_person(file, bound):
    file.live.command("import_tokens", text=":root{--r:12px}", format="css")
    file.live.call("figma_build", markup=f"<row width=99 height=99 {bound}=$r/>")
    file.live.call("figma_changes")
    file.live.rig.flush_events()
    file.live.command("set_variable", variable="r", value=4)
    assert file.by_hand() == {}


def test_a_lean_read_does_not_make_a_pinned_layer_look_moved(file):
    markup = '<frame size=64><rect x=52 size=20 constraints="right top"/><text>Hi</text></frame>'
    made = file.live.call("figma_build", markup=markup).json["id"]
    file.live.command("replace_text", nodeId=made, map={"Hi": "Ho"})
    assert file.by_hand() == {}


def test_an_edit_that_is_reported_between_two_writes_is_listed_without_its_value(file):
    file.agent("free.constraints = {horizontal: 'MIN', vertical: 'MIN'}; free.x = 5")
    file.live.rig.flush_events()
    file.person("free.x = 70")
    file.live.rig.flush_events()
    file.agent("free.x = 9")
    assert "x" in file.by_hand()["free"]


def test_the_new_name_of_an_instance_is_listed_under_a_reset(file):
    file.agent("copy.name = 'first'")
    file.person("copy.name = 'mine'")
    file.agent("copy.resetOverrides()")
    assert file.by_hand() == {"copy": ["name"]}


def test_a_resize_is_listed_although_a_call_then_makes_its_frame_a_component(file):
    file.person("free.resize(213, 33)")
    file.agent("figma.createComponentFromNode(board)")
    assert {"width", "height"} <= set(file.by_hand()["free"])
