"""figma_edit with set: every property, on ids, lists and selectors."""

import pytest

from tests.support.building import (
    RED,
    assert_all_or_nothing,
    build,
    changes,
    design_system,
    edit,
    fields,
    holds,
    runs,
    value,
)
from tests.support.scene import PAUSE, paused

STAGE = """<column name=Outer width=400 height=400>
  <row name=Row width=200 height=100><rect name=Child width=20 height=20/></row>
  <text name=Text width=200>Some words</text>
</column>
<frame name=Free width=300 height=300><rect name=Box x=5 y=5 width=50 height=40 fill=blue stroke=blue/></frame>"""


@pytest.fixture(scope="module", autouse=True)
def _design_system(live):
    design_system(live)


@pytest.fixture(scope="module")
def stage(live):
    return build(live, STAGE)["names"]


# Each row sets values, then reads Plugin API fields. Rows run in order on the same layers.
SHADOW = {"type": "DROP_SHADOW", "offset": {"x": 1, "y": 2}, "radius": 3}
SETTINGS = [
    ("Box", {"name": "Crate", "x": 12, "y": -3}, "name x y", ["Crate", 12, -3]),
    ("Box", {"width": 70}, "width height", [70, 40]),
    ("Box", {"rotation": 30, "visible": False, "locked": True}, "rotation visible locked", [30, False, True]),
    (
        "Box",
        {"opacity": 0.5, "blend": "multiply", "mask": "alpha"},
        "opacity blendMode isMask",
        [0.5, "MULTIPLY", True],
    ),
    ("Box", {"constraints": "right scale"}, "constraints", [{"horizontal": "MAX", "vertical": "SCALE"}]),
    ("Box", {"export": "png 2x, svg"}, "exportSettings", [[{"constraint": {"value": 2}}, {"format": "SVG"}]]),
    ("Box", {"fill": "#ff000080"}, "fills", [[{"color": RED, "opacity": 0.5}]]),
    ("Box", {"fill": "radial-gradient(red, blue)"}, "fills", [[{"type": "GRADIENT_RADIAL"}]]),
    (
        "Box",
        {"stroke-width": "0 0 3", "stroke-align": "outside"},
        "strokeTopWeight strokeBottomWeight strokeAlign",
        [0, 3, "OUTSIDE"],
    ),
    ("Box", {"stroke": "red", "dash": [4, 2]}, "strokes[0].color dashPattern", [RED, [4, 2]]),
    ("Box", {"radius": "1 2 3 4"}, "topLeftRadius bottomLeftRadius", [1, 4]),
    ("Box", {"shadow": "1 2 3 #0003"}, "effects", [[SHADOW]]),
    ("Box", {"blur": 5}, "effects", [[SHADOW, {"type": "LAYER_BLUR", "radius": 5}]]),
    ("Box", {"x": 0, "rotation": 0, "opacity": 0, "radius": 0}, "x rotation opacity cornerRadius", [0, 0, 0, 0]),
    ("Box", {"stroke-width": 0, "locked": False, "mask": False}, "strokeWeight locked isMask", [0, False, False]),
    (
        "Box",
        {"fill": [], "effects": [], "dash": [], "export": []},
        "fills effects dashPattern exportSettings",
        [[]] * 4,
    ),
    ("Box", {"name": "", "stroke": "", "opacity": None}, "name strokes opacity", ["", [], 1]),
    ("Free", {"clip": True, "overflow": "vertical"}, "clipsContent overflowDirection", [True, "VERTICAL"]),
    ("Free", {"guides": "x 10, y 20"}, "guides", [[{"axis": "X", "offset": 10}, {"axis": "Y", "offset": 20}]]),
    ("Free", {"layout-grids": "columns(12) gutter(8), grid(4)"}, "layoutGrids", [[{"count": 12}, {"sectionSize": 4}]]),
    ("Free", {"clip": False, "guides": [], "layout-grids": []}, "clipsContent guides layoutGrids", [False, [], []]),
    ("Free", {"layout": "row"}, "layoutMode width height", ["HORIZONTAL", 300, 300]),
    ("Row", {"wrap": True, "gap": "4 8"}, "layoutWrap counterAxisSpacing itemSpacing", ["WRAP", 4, 8]),
    (
        "Row",
        {"padding": [1, 2], "justify": "end", "align": "center"},
        "paddingTop paddingLeft primaryAxisAlignItems counterAxisAlignItems",
        [1, 2, "MAX", "CENTER"],
    ),
    ("Row", {"gap": 0, "padding": 0, "wrap": False}, "itemSpacing paddingLeft layoutWrap", [0, 0, "NO_WRAP"]),
    ("Row", {"width": "fill", "height": "hug"}, "width height", [400, 20]),
    ("Row", {"height": 60}, "layoutSizingHorizontal layoutSizingVertical height", ["FILL", "FIXED", 60]),
    ("Row", {"width": 90}, "layoutSizingHorizontal width", ["FIXED", 90]),
    ("Row", {"min-width": 120, "max-height": 50}, "width height", [120, 50]),
    ("Row", {"min-width": 0, "max-height": None}, "minWidth maxHeight", [None, None]),
    ("Child", {"x": 9, "position": "absolute"}, "layoutPositioning x", ["ABSOLUTE", 9]),
    ("Row", {"layout": "grid", "columns": "1fr 30px"}, "layoutMode gridColumnSizes[1]", ["GRID", {"value": 30}]),
    ("Row", {"gap": 6}, "gridRowGap gridColumnGap", [6, 6]),
    ("Text", {"weight": 700}, "fontName.style", ["Bold"]),
    ("Text", {"italic": True}, "fontName.style", ["Bold Italic"]),
    ("Text", {"font-style": "SemiBold"}, "fontName.style", ["Semi Bold"]),
    ("Text", {"font": "inter"}, "fontName", [{"family": "Inter", "style": "Semi Bold"}]),
    ("Text", {"size": 18}, "fontSize", [18]),
    ("Text", {"color": "red"}, "fills[0].color", [RED]),
    ("Text", {"align": "end"}, "textAlignHorizontal", ["RIGHT"]),
    ("Text", {"text-align": "center"}, "textAlignHorizontal", ["CENTER"]),
    ("Text", {"line-height": 1.5}, "lineHeight", [{"unit": "PERCENT", "value": 150}]),
    ("Text", {"letter-spacing": -1}, "letterSpacing", [{"unit": "PIXELS", "value": -1}]),
    ("Text", {"case": "upper"}, "textCase", ["UPPER"]),
    ("Text", {"decoration": "underline"}, "textDecoration", ["UNDERLINE"]),
    ("Text", {"paragraph-spacing": 8}, "paragraphSpacing", [8]),
    ("Text", {"indent": 4}, "paragraphIndent", [4]),
    ("Text", {"link": "https://example.com"}, "hyperlink.value", ["https://example.com"]),
    ("Text", {"max-lines": 2}, "textTruncation maxLines", ["ENDING", 2]),
    (
        "Text",
        {"truncate": False, "letter-spacing": 0, "link": ""},
        "textTruncation letterSpacing.value hyperlink",
        ["DISABLED", 0, None],
    ),
    ("Text", {"width": "hug"}, "textAutoResize", ["WIDTH_AND_HEIGHT"]),
    ("Text", {"width": 150}, "textAutoResize width", ["HEIGHT", 150]),
    ("Text", {"auto-resize": "none"}, "textAutoResize", ["NONE"]),
    ("Text", {"text": 123}, "characters", ["123"]),
    ("Text", {"text": ""}, "characters", [""]),
]


def test_each_property_reads_back(live, stage):
    wrong = []
    for layer, values, names, wanted in SETTINGS:
        answer = live.attempt("figma_edit", nodeId=stage[layer], set=values)
        got = fields(live, stage[layer], names)
        if answer.is_error or not holds(got, wanted) or ", not " in answer.text:
            wrong.append((layer, values, got, answer.text))
    assert not wrong


def test_each_property_is_put_back_when_a_later_command_fails(open_live):
    own = open_live()
    names = build(own, STAGE)["names"]
    commands = [{"command": "edit", "params": {"nodeId": names[row[0]], "set": row[1]}} for row in SETTINGS]
    before = own.rig.dump()
    failing = {"command": "edit", "params": {"nodeId": names["Box"], "set": {"width": "hug"}}}
    assert "cannot hug" in own.error("figma_batch", commands=[*commands, failing])["message"]
    assert not (found := changes(before, own.rig.dump())), str(found)


def test_a_failure_at_any_write_changes_nothing(open_live):
    own = open_live()
    design_system(own)
    made = build(
        own,
        """<column gap=$space/400 radius="1 2 3 4" fill-style=Accent width=200>
             <text name=A style=Heading color=$color/brand>One <span size=9 color=red>two</span> three</text>
             <text name=B size=$space/400>Plain</text>
           </column>""",
    )
    frame = {"layout": "row", "gap": 3, "radius": "$space/800", "fill": "red", "width": "hug", "modes": "Theme: Dark"}
    assert assert_all_or_nothing(own, "figma_edit", nodeId=made["id"], set=frame) > 8
    text = {"text": "1 two 3", "weight": 300, "size": 30, "color": "blue", "width": 50, "name": "C"}
    assert assert_all_or_nothing(own, "figma_edit", nodeId=list(made["names"].values()), set=text) > 12


def test_lists_selectors_and_the_selection(live):
    made = build(live, "<column><text name=A>a</text><text name=B>b</text><rect name=C/></column>")
    ids = made["names"]
    assert edit(live, made["id"], {"size": 20}, selector="TEXT")["ids"] == [ids["A"], ids["B"]]
    edit(live, [ids["A"], ids["C"]], {"opacity": 0.5})
    value(live, ids["B"], "void (figma.currentPage.selection = [n])")
    live.call("figma_edit", set={"name": "Chosen"})
    got = value(live, made["id"], "n.children.map((c) => [c.name, c.opacity, c.type === 'TEXT' && c.fontSize])")
    assert got == [["A", 0.5, 20], ["Chosen", 1, 20], ["C", 0.5, False]]


def test_one_layer_that_lacks_the_property_stops_all(live):
    ids = build(live, "<column><text name=A>a</text><rect name=C/></column>")["names"]
    before = live.rig.dump()
    assert ids["C"] in live.error("figma_edit", nodeId=list(ids.values()), set={"size": 20})["message"]
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("For all growing products", ["For all ", "growing", " products"]),
        ("To growing teams", ["To ", "growing", " teams"]),
        ("For shrinking products", ["For ", "shrinking", " products"]),
        ("😀 growing 😁", ["😀 ", "growing", " 😁"]),
    ],
)
def test_new_content_keeps_the_styles_of_ranges(live, new, wanted):
    text = build(live, "<text>For <b>growing</b> products</text>")["id"]
    edit(live, text, {"text": new})
    assert [(part, font["style"]) for part, font in runs(live, text, "fontName")] == list(
        zip(wanted, ["Regular", "Bold", "Regular"])
    )


def test_binds_unbinds_applies_and_clears(live):
    frame = build(live, "<row width=50 height=50/>")["id"]
    edit(live, frame, {"gap": "$space/400", "width": "$space/800", "fill": "$color/brand", "stroke-style": "Accent"})
    assert sorted(value(live, frame, "Object.keys(n.boundVariables)")) == ["fills", "itemSpacing", "width"]
    assert fields(live, frame, "width strokes[0].color.g") == [32, 1]
    edit(live, frame, {"gap": 16, "width": 9, "fill": "blue", "stroke-style": "none", "modes": "Theme: Dark"})
    assert fields(live, frame, "boundVariables strokeStyleId") == [{}, ""]
    assert len(value(live, frame, "n.explicitVariableModes")) == 1
    edit(live, frame, {"modes": "Theme: auto"})
    assert value(live, frame, "n.explicitVariableModes") == {}


def test_instance_properties_swaps_and_paths(live):
    made = build(
        live,
        """<component name=Tag><text name=Label prop=Label>Tag</text></component>
           <component name=Pill><text name=Label>Pill</text></component><instance name=Use of=Tag/>""",
    )["names"]
    edit(live, made["Use"], {"Label": "New"})
    edit(live, made["Use"] + "/Label", {"size": 30})
    assert fields(live, made["Use"], "children[0].characters children[0].fontSize") == ["New", 30]
    edit(live, made["Use"], {"of": "Pill"})
    assert value(live, made["Use"], "(await n.getMainComponentAsync()).id") == made["Pill"]


def test_position_on_a_child_of_auto_layout_is_reported(live):
    child = build(live, "<row><rect name=A/></row>")["names"]["A"]
    assert "x is 0, not 40" in edit(live, child, {"x": 40})["warnings"][0]


@pytest.mark.parametrize("arguments", [{}, {"set": {}}, {"set": {"x": 1}, "markup": "<rect/>"}, {"markup": "<rect/>"}])
def test_needs_set_or_markup_with_ids(offline, arguments):
    assert offline.error("figma_edit", **arguments)["code"] in ("BAD_ARGUMENT", "BAD_MARKUP")


@pytest.mark.parametrize(
    ("content", "theirs", "is_plain", "left"),
    [
        ("Old", "n.characters = 'Theirs'", True, ["Theirs", 12]),
        ("Old", "n.fontSize = 9", True, ["Old", 9]),
        ("<b>Old</b> words", "n.insertCharacters(0, 'Their ', 'AFTER')", False, ["Their New", 20]),
    ],
)
def test_rolling_text_back_spares_what_the_person_did_to_it(live, content, theirs, is_plain, left):
    text = build(live, f"<text>{content}</text>")["id"]
    new = "New" if is_plain else "New words"
    with paused(live, f"await helpers.setText('{text}', '{new}', {{fontSize: 20}}); {PAUSE} throw 'stop'") as request:
        value(live, text, f"void ({theirs})")
    error = live.answer(request).json["error"]
    assert error["rolledBack"] and text in error["spared"][0]
    assert fields(live, text, "characters.replace(/.words/,'') fontSize") == left


def test_holds_where_figma_is_reported_to_drop_values(open_live):
    quirks = "legacy_truncation variable_fonts carried_color fallback_fonts unplaced_grid_children"
    own = open_live(options=dict.fromkeys(quirks.split(), True))
    design_system(own)
    names = build(
        own,
        "<text name=Lines width=50 max-lines=2>Some words to cut</text>"
        "<text name=Box width=50 height=9 truncate>A</text>"
        "<rect name=Ring shadow='0 0 0 3 $color/brand'/>",
    )["names"]
    assert value(own, names["Ring"], "n.effects.map((e) => [e.spread, Object.keys(e.boundVariables)])") == [
        [3, ["color"]]
    ]
    assert_all_or_nothing(own, "figma_edit", nodeId=[names["Lines"], names["Box"]], set={"width": 60})
    assert fields(own, names["Lines"], "width textTruncation maxLines") == [60, "ENDING", 2]
    assert fields(own, names["Box"], "width textTruncation") == [60, "ENDING"]
    value(own, names["Box"], "void (n.fontName = {family: 'Inter', style: 'Regular', variationSettings: {wght: 900}})")
    edit(own, names["Box"], {"weight": 400})
    assert value(own, names["Box"], "n.fontName.variationSettings.wght") == 400
    dark = "<frame modes='Theme=Dark' row><rect name=Tile fill=red/><text size=$space/400>Next →</text></frame>"
    made = build(own, dark)
    edit(own, made["names"]["Tile"], {"fill": "$color/surface"})
    assert holds(value(own, made["names"]["Tile"], "n.fills[0].color"), {"r": 0, "g": 0, "b": 0})
    edit(own, made["id"], {"layout": "grid"})
    assert min(value(own, made["id"], "n.children.map((child) => child.gridRowAnchorIndex)")) == 0


def test_a_connector_s_ends_suit_its_line(open_live):
    board = open_live(editor="figjam", options={"strict_magnets": True})
    made = build(board, "<sticky name=A/><sticky name=B/><connector name=C from=A to=B line=straight/>")
    assert value(board, made["names"]["C"], "n.connectorEnd.magnet") == "CENTER"
    assert_all_or_nothing(board, "figma_edit", nodeId=made["names"]["C"], set={"line": "elbowed"})
    assert value(board, made["names"]["C"], "n.connectorEnd.magnet") == "AUTO"


def test_says_which_layers_a_selector_could_not_read(open_live):
    own = open_live()
    made = build(own, "<component name=Tag><text name=Label>A</text></component><instance name=Copy of=Tag/>")
    inner = value(own, made["names"]["Copy"], "n.children[0].id")
    own.rig.configure(stale_layers=[inner])
    aim = {"selector": "[name=Label]"}
    assert inner in own.call("figma_edit", **aim, set={"opacity": 0.5}).json["warnings"][0]
    assert inner in own.command("rename", **aim, name="Label")["warnings"][0]
    assert inner in own.call("figma_eval", code="helpers.query('[name=Label]')").json["logs"][0]
    assert inner in own.error("figma_edit", selector="[name=None]", set={"opacity": 0.5})["message"]


def test_new_words_keep_the_style_of_an_underline(live):
    text = build(live, "<text decoration=underline>Some words</text>")["id"]
    value(live, text, "n.setRangeTextDecorationStyle(5, 10, 'WAVY')")
    assert_all_or_nothing(live, "figma_edit", nodeId=text, set={"text": "Other words", "size": 20})
    assert runs(live, text, "textDecorationStyle") == [["Other ", "SOLID"], ["words", "WAVY"]]


def test_a_group_fills_with_the_frame_that_hugged_in_it(live):
    made = live.call("figma_build", markup="<row height=300><column name=Card><rect/></column></row>").json
    card = made["names"]["Card"]
    group = live.command("group", nodeId=card)["id"]
    before = live.rig.dump()
    assert "warnings" not in edit(live, group, {"height": "fill"})
    assert live.rig.person(f"return (await figma.getNodeByIdAsync('{card}')).height") == 300
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_a_swap_that_would_drop_words_is_refused_until_they_are_reset(live):
    markup = (
        "<component name=Named row><text name=Title>Title</text></component><component name=Bare><rect/></component>"
    )
    markup += "<component name=Alike column><text name=Title>Other</text></component>"
    names = live.call("figma_build", markup=markup + "<instance name=Used of=Named/>").json["names"]
    used = names["Used"]
    edit(live, used + "/Title", {"text": "Why stars die"})
    edit(live, used, {"of": "Alike"})
    before = live.rig.dump()
    assert "Why stars die" in live.error("figma_edit", nodeId=used, set={"of": "Bare"})["message"]
    assert live.rig.dump() == before
    live.command("reset_instance", nodeId=used)
    edit(live, used, {"of": "Bare"})
