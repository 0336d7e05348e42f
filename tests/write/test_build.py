"""figma_build: every kind of layer, the defaults, and what it reports."""

import json

import pytest

from figloop.write.commands import prepare_build
from tests.support.building import (
    PNG_4_BY_2,
    RED,
    assert_all_or_nothing,
    build,
    design_system,
    fields,
    holds,
    read,
    runs,
    value,
)
from tests.support.scene import counted_clock


@pytest.fixture(scope="module", autouse=True)
def _design_system(live):
    design_system(live)


@pytest.mark.parametrize(
    ("markup", "kind", "names", "wanted"),
    [
        ("<frame width=30 height=20/>", "FRAME", "width height fills clipsContent", [30, 20, [], False]),
        ("<section><rect width=10 height=20/></section>", "SECTION", "width height", [110, 120]),
        ("<page name=Drafts><rect/></page>", "PAGE", "name children.length", ["Drafts", 1]),
        ("<rect fill=red radius=4/>", "RECTANGLE", "fills[0].color cornerRadius", [RED, 4]),
        ('<ellipse arc="0 180 0.5"/>', "ELLIPSE", "arcData.innerRadius", [0.5]),
        ("<polygon points=6/>", "POLYGON", "pointCount", [6]),
        ("<star points=7 inner-radius=0.25/>", "STAR", "pointCount innerRadius", [7, 0.25]),
        ("<line width=80 stroke=red/>", "LINE", "width height strokes[0].color", [80, 0, RED]),
        ('<vector path="M0 0 h10 v20 z" fill=red/>', "VECTOR", "width height", [10, 20]),
        ('<row fill=red shadow="0 2 4 -1"/>', "FRAME", "clipsContent effects[0].spread", [True, -1]),
        ("<slice width=5 height=6/>", "SLICE", "width height", [5, 6]),
        ("<text>123</text>", "TEXT", "characters textAutoResize", ["123", "WIDTH_AND_HEIGHT"]),
        ('<component description="A dot"><ellipse/></component>', "COMPONENT", "description", ["A dot"]),
        (
            "<group x=5 y=7><rect width=9 height=9/><rect x=20 width=9 height=9/></group>",
            "GROUP",
            "x y width",
            [5, 7, 29],
        ),
        (
            "<boolean operation=subtract><rect/><ellipse/></boolean>",
            "BOOLEAN_OPERATION",
            "booleanOperation",
            ["SUBTRACT"],
        ),
        (
            '<svg width="24" height="24" viewBox="0 0 12 12"><path d="M0 0H12V12Z"/></svg>',
            "FRAME",
            "width children.length",
            [24, 1],
        ),
    ],
)
def test_each_kind_of_layer(live, markup, kind, names, wanted):
    made = build(live, markup)
    assert holds(fields(live, made["id"], "type " + names), [kind, *wanted])
    assert "warnings" not in made


def test_wrappers_hug_and_text_wraps_in_a_column(live):
    long = "A sentence that is much too long for one line of this card."
    markup = f"<frame width=160 padding=10><text name=Body>{long}</text><row name=Tags><text>A</text></row></frame>"
    made = build(live, markup)
    assert fields(live, made["id"], "layoutMode layoutSizingVertical fills") == ["VERTICAL", "HUG", []]
    width, height = fields(live, made["names"]["Body"], "width height")
    assert width == 140 and height > 20
    assert fields(live, made["names"]["Tags"], "layoutSizingHorizontal layoutSizingVertical") == ["HUG", "HUG"]


def test_goes_to_free_canvas_or_to_an_index(live):
    first = build(live, "<row width=300 height=50><rect name=A height=9/><rect name=B height=9/></row>")["id"]
    second = build(live, "<frame width=10 height=10/>")["id"]
    assert value(live, second, "n.x") >= value(live, first, "n.x + n.width")
    build(live, "<rect name=C width=9 height=9/><rect name=D width=9 height=9/>", parentId=first, index=1)
    assert value(live, first, "n.children.map((child) => child.name)") == ["A", "C", "D", "B"]
    assert "has 4 layers" in live.error("figma_build", markup="<rect/>", parentId=first, index=9)["message"]


def test_grid_children_take_cells_as_in_css(live):
    cells = '<rect span="1 2" width=fill height=9/><rect width=9 height=9/><rect width=9 height=9 cell="3 2"/>'
    made = build(live, f'<frame layout=grid columns="40px 1fr" gap="4 8" width=200>{cells}</frame>')
    places = value(live, made["id"], "n.children.map((c) => [c.gridRowAnchorIndex, c.gridColumnAnchorIndex])")
    assert places == [[0, 0], [1, 0], [2, 1]]
    assert fields(live, made["id"], "gridRowCount gridRowGap gridColumnGap children[0].width") == [3, 4, 8, 200]
    clash = '<frame layout=grid columns=2>\n<rect cell="1 1"/>\n<rect cell="1 1"/></frame>'
    assert live.error("figma_build", markup=clash)["message"].startswith("Line 3")


def test_rich_text(live):
    text = build(live, '<text size=14>😀 <b>bold <i>both</i></b> <a href="https://example.com">link</a></text>')["id"]
    styles = [(part, font["style"]) for part, font in runs(live, text, "fontName")]
    assert styles == [("😀 ", "Regular"), ("bold ", "Bold"), ("both", "Bold Italic"), (" link", "Regular")]
    assert runs(live, text, "hyperlink")[-1] == ["link", {"type": "URL", "value": "https://example.com"}]


def test_a_gradient_angle_follows_the_final_size(live):
    made = build(live, '<row fill="linear-gradient(135deg, red, blue)"><rect width=300 height=100/></row>')
    assert holds(value(live, made["id"], "n.fills[0].gradientTransform[0]"), [0.75, 0.25, 0])


def test_a_picture_by_path_keeps_its_ratio(live, tmp_path):
    (tmp_path / "a b.png").write_bytes(PNG_4_BY_2)
    made = build(live, f'<img src="{tmp_path / "a b.png"}" width=80/>')
    assert fields(live, made["id"], "width height fills[0].type") == [80, 40, "IMAGE"]
    error = live.error("figma_build", markup=f'<frame>\n<img src="{tmp_path / "absent.png"}"/></frame>')
    assert error["line"] == 2 and "absent.png" in error["message"]


def test_variables_styles_and_modes_by_name(live):
    made = build(
        live,
        """<column gap=$space/400 radius=$space/400 fill=$color/surface modes="Theme: Dark" grid-style=Eights
             effects="0 0 $space/400 $color/brand">
           <text name=Title style=Heading fill-style=Accent>Hi</text>
           <text name=Bound size=$space/800 font=$font/body text="${label}"/>
           <rect name=Glow effect-style=Soft visible=$shown fill="linear-gradient($color/brand, red)"/>
         </column>""",
    )
    assert "warnings" not in made
    assert fields(live, made["id"], "itemSpacing cornerRadius effects[0].radius layoutGrids.length") == [16, 16, 16, 1]
    assert holds(value(live, made["id"], "n.fills[0].color"), {"r": 0, "g": 0, "b": 0})
    assert fields(live, made["names"]["Title"], "fontSize fontName.style fills[0].color.g") == [24, "Bold", 1]
    assert fields(live, made["names"]["Bound"], "fontSize characters") == [32, "Hello"]
    assert value(live, made["names"]["Glow"], "n.fills[0].gradientStops[0].boundVariables.color.id")


def test_components_sets_and_instances_in_any_order(live):
    made = build(
        live,
        """<instance name=Use of=Chip Size=Large Label=Buy "Has dot"=false><text at=1 color=red/></instance>
           <component-set name=Chip>
             <component Size=Small layout=row><ellipse visible-prop="Has dot"/><text prop=Label>Tag</text></component>
             <component Size=Large layout=row>
               <ellipse visible-prop="Has dot"/><text prop=Label size=20>Tag</text>
             </component>
           </component-set>""",
    )
    got = fields(
        live, made["id"], "children[0].visible children[1].characters children[1].fontSize children[1].fills[0].color"
    )
    assert holds(got, [False, "Buy", 20, RED])
    assert len(value(live, made["names"]["Chip"], "Object.keys(n.componentPropertyDefinitions)")) == 3
    assert "Small, Large" in live.error("figma_build", markup="<instance of=Chip Size=Huge/>")["hint"]
    assert "Label" in live.error("figma_build", markup="<instance of=Chip Lable=x/>")["hint"]
    by_id = build(live, f'<instance of="{made["names"]["Chip"]}"/>')
    assert value(live, by_id["id"], "n.type") == "INSTANCE"


def test_an_instance_by_library_key(live):
    key = live.rig.publish("const c = figma.createComponent(); c.name = 'Logo'; c.resize(7, 7); return c.key")
    assert fields(live, build(live, f"<instance of={key}/>")["id"], "type width") == ["INSTANCE", 7]


def test_text_that_fills_a_height_keeps_its_width(live):
    made = build(live, "<row width=200 height=40><text name=A height=fill>Word</text></row>")
    width, height = fields(live, made["names"]["A"], "width height")
    assert width > 20 and height == 40 and "warnings" not in made


def test_a_click_can_lead_to_a_later_frame_by_name(live):
    made = build(live, "<frame><rect name=Next on-click=Done/></frame><frame name=Done width=9 height=9/>")["names"]
    assert value(live, made["Next"], "n.reactions[0].actions[0].destinationId") == made["Done"]


def test_a_slot_takes_new_layers_and_an_instance_does_not(live):
    made = build(live, "<component name=Box><slot name=Body layout=row/></component><instance name=Use of=Box/>")[
        "names"
    ]
    inside = build(live, "<row><text>Hi</text></row>", parentId=made["Use"] + "/Body")["id"]
    assert value(
        live, made["Use"], "[n.children[0].children[0].id, n.findOne((c) => c.type === 'TEXT').characters]"
    ) == [inside, "Hi"]
    assert live.error("figma_build", markup="<rect/>", parentId=made["Use"])["code"] == "BAD_PARENT"


def test_a_component_cannot_hold_itself(live):
    assert (
        "itself" in live.error("figma_build", markup="<component name=Loop><instance of=Loop/></component>")["message"]
    )


def test_figjam_layers(open_live):
    board = open_live(editor="figjam")
    made = build(
        board,
        """<connector name=Link from=Idea to="Step left">then</connector>
           <sticky name=Idea fill=#ffd966 wide>An <b>idea</b></sticky>
           <shape name=Step shape=diamond width=200 height=120 color=red>Decide</shape>
           <code name=Code language=python>print(1)</code>
           <table name=Table><row><cell>a</cell><cell>b</cell></row>
             <row><cell>c</cell><cell fill=red>d</cell></row></table>""",
    )["names"]
    assert fields(board, made["Idea"], "text.characters isWideWidth") == ["An idea", True]
    assert holds(fields(board, made["Step"], "shapeType width text.fills[0].color"), ["DIAMOND", 200, RED])
    assert fields(board, made["Code"], "code codeLanguage") == ["print(1)", "PYTHON"]
    assert fields(board, made["Table"], "numRows cellAt(1,1).text.characters") == [2, "d"]
    ends = fields(board, made["Link"], "connectorStart.endpointNodeId connectorEnd text.characters")
    assert ends == [made["Idea"], {"endpointNodeId": made["Step"], "magnet": "LEFT"}, "then"]
    assert value(board, made["Step"], "n.x") >= value(board, made["Idea"], "n.x + n.width")
    assert assert_all_or_nothing(
        board, "figma_edit", nodeId=[made["Idea"], made["Step"]], set={"text": "Old", "size": 9}
    )
    assert assert_all_or_nothing(board, "figma_edit", markup=read(board, made["Table"]).replace(">d<", ">e<"))
    assert value(board, made["Table"], "n.cellAt(1, 1).text.characters") == "e"
    board.call("figma_edit", nodeId=[made["Idea"], made["Code"]], set={"text": "New"})
    assert value(board, made["Idea"], "n.text.characters") == value(board, made["Code"], "n.code") == "New"


def test_slides(open_live):
    deck = open_live(editor="slides", options={"slide_offset": True})
    assert assert_all_or_nothing(deck, "figma_build", markup="<slide><rect/></slide>")
    made = build(deck, "<slide fill=red><text name=Title x=100 y=80 size=64>Hello</text></slide>")
    assert holds(fields(deck, made["id"], "type width fills[0].color"), ["SLIDE", 1920, RED])
    assert fields(deck, made["names"]["Title"], "x y parent.id") == [100, 80, made["id"]]
    column = build(deck, "<slide layout=column padding=80><text>Wraps</text></slide>")["id"]
    assert fields(deck, column, "width height children[0].width") == [1920, 1080, 1760]


@pytest.mark.parametrize(
    ("third", "code", "words"),
    [
        ("<rect fil=red/>", "BAD_PROPERTY", '"fill"'),
        ("<rect fill=$color/brnad/>", "NOT_FOUND", "color/brnad"),
        ("<rect fill=$space/400/>", "WRONG_TYPE", "FLOAT"),
        ("<text font=Intr>a</text>", "FONT_MISSING", "Inter"),
        ("<instance of=Nothing/>", "NOT_FOUND", "Nothing"),
        ("<sticky>a</sticky>", "WRONG_EDITOR", "figjam"),
        ("<rect width=hug/>", "BAD_VALUE", "cannot hug"),
        ("<rect position=absolute width=fill/>", "BAD_MARKUP", "auto layout"),
    ],
)
def test_an_invalid_third_child_names_its_line_and_changes_nothing(live, third, code, words):
    before = live.rig.dump()
    error = live.error("figma_build", markup=f"<column>\n<rect/>\n<text>b</text>\n{third}\n</column>")
    assert error["code"] == code and "Line 4" in error["message"]
    assert words in error["message"] + error["hint"]
    assert live.rig.dump() == before


def test_a_failure_at_any_write_leaves_nothing(open_live):
    own = open_live()
    parent = build(own, "<row gap=4><rect/></row>")["id"]
    markup = "<group><rect/></group><component name=C><text prop=L>a <b>b</b></text></component><instance of=C L=c/>"
    assert assert_all_or_nothing(own, "figma_build", markup=markup, parentId=parent, index=0) > 20


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<row><rect x=40 y=9/></row>", "auto layout places it"),
        ("<row><rect width=fill fill=red/></row>", "hug"),
        ("<row width=50 max-width=40 height=9/>", "width is 40, not 50"),
        ("<frame width=30 height=8 clip><text x=0>Far too long for this</text></frame>", "cut off"),
        ('<row shadow="0 2 4 -1 #000"><rect/></row>', "no spread"),
        ("<row width=fill><rect/></row>", "cannot fill"),
        ('<frame><layer type="WIDGET"/><vector width=4 height=4/></frame>', "cannot be built"),
        ('<rect fill="$gone(#ff0000)"/>', "$gone"),
    ],
)
def test_warns_of_what_did_not_turn_out_as_asked(live, markup, words):
    assert words in " ".join(build(live, markup)["warnings"])


@pytest.mark.parametrize("spacer", ["<frame width=fill/>", "<row width=fill/>", "<frame width=8/>"])
def test_a_spacer_does_not_swell_its_row(live, spacer):
    row = build(live, f"<row width=200><rect size=20/>{spacer}<rect size=20/></row>")["id"]
    assert value(live, row, "n.height") == 20


def test_a_vector_read_without_its_path_takes_the_original_s(live):
    vector = build(live, '<vector name=Mark path="M0 0 h10 v20 z" fill=red/>')["id"]
    markup = f'<vector id="{vector}" name=Mark width=10 height=20 omitted=path/>'
    copy = build(live, markup)
    assert "warnings" not in copy and value(live, copy["id"], "n.vectorPaths") == value(live, vector, "n.vectorPaths")
    assert "no path" in build(live, markup.replace("Mark", "Namesake"))["warnings"][0]


def test_undo_and_the_layout_check_share_one_export(live):
    live.rig.stats(reset=True)
    # A build that runs long pauses, and exports its layers before the pause too.
    with counted_clock(live, 0):
        made = build(live, "<row width=20 height=20 clip><text>Far too long</text></row>")
    assert "cut off" in made["warnings"][0] and live.rig.stats()["members"]["exportAsync"] == 1


def test_reports_ids_by_name_and_a_picture(live):
    answer = live.call(
        "figma_build", markup="<row><rect name=A fill=red/><rect name=A/><rect name=B/></row>", returnImage=True
    )
    children = value(live, answer.json["id"], "n.children.map((child) => child.id)")
    assert answer.json["names"] == {"A": children[:2], "B": children[2]}
    assert answer.pictures[0].startswith(b"\x89PNG")


def test_build_and_edit_in_a_batch(live):
    commands = [
        {"command": "build", "params": {"markup": "<column><text name=Price>$0.id</text><rect/></column>"}},
        {"command": "build", "params": {"markup": "<text>$5.00</text>", "parentId": "$0.id"}},
        {"command": "edit", "params": {"nodeId": "$0.children.1.id", "set": {"width": 7}}},
        {"command": "edit", "params": {"nodeId": ["$0.names.Price", "$1.id"], "set": {"size": 9}}},
    ]
    column = live.call("figma_batch", commands=commands).json["results"][0]["id"]
    got = value(live, column, "n.children.map((c) => c.type === 'TEXT' ? [c.characters, c.fontSize] : c.width)")
    assert got == [["$0.id", 9], 7, ["$5.00", 9]]


def test_layers_that_differ_only_in_words_are_sent_once_and_built_alike(live):
    row = '<text name="{0}" size=$space/400 color=$color/brand x=5 text="{1}"/>'
    markup = f"<column>{row.format('A', 'One')}{row.format('B', 'Two')}{row.format('C', '${label}')}</column>"
    steps = json.loads(prepare_build(None, {"markup": markup}).params["plan"])
    assert [step.get("like") for step in steps if step.get("create") == "TEXT"] == [None, 1, None]
    made = build(live, markup)
    looks = value(live, made["id"], "n.children.map((text) => [text.name, text.characters, text.boundVariables])")
    assert [look[:2] for look in looks] == [["A", "One"], ["B", "Two"], ["C", "Hello"]]
    assert looks[0][2] == looks[1][2] and looks[1][2].keys() == {"fills", "fontSize"}
    assert sum("auto layout places it" in warning for warning in made["warnings"]) == 3


@pytest.mark.parametrize(
    "markup",
    [
        "<frame width=60 height=60 clip><frame x=20 y=50 rotation=90 width=40 height=20 fill=red>"
        "<text x=0 y=0>Turned and too long</text></frame></frame>",
        "<frame grid columns='40 1fr' width=100 height=30 fill=red><rect width=90 height=70 fill=blue/></frame>",
        "<column width=60><text max-lines=1>Words that need several lines</text></column>",
    ],
)
def test_a_write_warns_of_the_layout_faults_that_a_check_finds(live, markup):
    made = build(live, markup)
    faults = live.call("figma_check", nodeId=made["id"], rules="layout").json["findings"]
    assert faults and len(faults) == len(made["warnings"])
    for fault, warning in zip(faults, made["warnings"]):
        assert fault["layers"][0]["measured"] in warning and fault["message"] in warning


def test_what_a_read_cannot_spell_is_reported_when_it_is_built(live):
    frame = live.rig.person("""
        const [frame, line] = [figma.createFrame(), figma.createLine()];
        const [wavy, plain] = [figma.createText(), figma.createText()];
        for (const text of [wavy, plain]) {
            text.characters = "Some words";
            text.setRangeTextDecoration(0, 4, "UNDERLINE");
        }
        wavy.setRangeTextDecorationStyle(0, 4, "WAVY");
        line.variableWidthStrokeProperties = {widthProfile: "TAPER"};
        for (const layer of [wavy, plain, line]) frame.appendChild(layer);
        return frame.id""")
    lacking = [warning for warning in build(live, read(live, frame))["warnings"] if "left out" in warning]
    assert [warning.split()[-1] for warning in lacking] == ["underline-style.", "stroke-profile."]


def test_a_picture_over_a_fill_keeps_its_own_size(live):
    gif = "data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs="
    layer = build(live, f'<img src="{gif}" fill=#eee width=30/>')["id"]
    assert value(live, layer, "[n.height, ...n.fills.map((fill) => fill.type)]") == [30, "SOLID", "IMAGE"]
