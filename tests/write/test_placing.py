"""figma_build: what depends on the finished tree, or on the place that it is built in."""

import base64

import pytest

from tests.support.building import PNG_4_BY_2, assert_all_or_nothing, build, fields, holds, read, value

IMG = f'img src="data:image/png;base64,{base64.b64encode(PNG_4_BY_2).decode()}"'
LONG = "A sentence that is much too long for one line of this card."
BOX = "x y width height"


def badge(constraints):
    return f'<ellipse name=Badge position=absolute x=40 y=2 size=8 constraints="{constraints}"/>'


@pytest.mark.parametrize(
    ("words", "constant"), [("right bottom", "MAX"), ("center", "CENTER"), ("stretch", "STRETCH"), ("scale", "SCALE")]
)
@pytest.mark.parametrize(
    "around",
    [
        "<row padding=8><text>Inbox</text>{}</row>",
        "<row padding=8>{}<text>Inbox</text></row>",
        "<row width=300><row width=fill height=fill>{}</row><rect width=90 height=30/></row>",
        "<row width=300><component name=C layout=row width=fill>{}<rect/></component><instance of=C/></row>",
        "<row width=300><instance of=C/><component name=C layout=row width=fill>{}<rect/></component></row>",
    ],
)
def test_a_constrained_layer_is_where_the_markup_says(live, around, words, constant):
    made = build(live, around.format(badge(words)).replace("=C", "=C" + constant + str(around.index("{"))))
    assert fields(live, made["names"]["Badge"], BOX + " constraints.vertical") == [40, 2, 8, 8, constant]
    assert not [warning for warning in made.get("warnings", []) if ", not " in warning]


def test_a_badge_holds_in_an_existing_parent(live):
    column = build(live, "<column width=300/>")["id"]
    markup = f"<row x=0 y=0><rect size=48/>{badge('right')}</row><row x=0 y=0 width=fill>{badge('scale')}</row>"
    for made in build(live, markup, parentId=column)["names"]["Badge"]:
        assert fields(live, made, BOX) == [40, 2, 8, 8]


def test_a_read_of_a_badge_rebuilds_in_place(live):
    original = build(live, f"<row padding=8><text>Inbox</text>{badge('right top')}</row>")["id"]
    copy = build(live, read(live, original))["names"]["Badge"]
    assert fields(live, copy, BOX + " constraints.horizontal") == [40, 2, 8, 8, "MAX"]


def test_an_instance_follows_the_constraints_of_its_new_component(live):
    markup = f"<instance of=Tab width=148/><component name=Tab layout=row><rect size=48/>{badge('right')}</component>"
    made = build(live, markup)
    assert value(live, made["id"], "n.children[1].x") == 140 and value(live, made["names"]["Badge"], "n.x") == 40


def test_a_frame_that_is_fitted_one_way_still_fills_the_other(live):
    inner = "<frame name=Fitted width=fill><rect x=5 y=5 size=20 constraints=right/></frame>"
    made = build(live, f"<row width=300>{inner}<rect size=50/></row>")
    assert fields(live, made["names"]["Fitted"], "width height children[0].x") == [250, 25, 5]
    assert "warnings" not in made


def test_pictures_that_fill_take_their_ratio_from_the_finished_tree(live):
    row = f"<row name=Row x=0 y=0 width=320 gap=10>{f'<{IMG} width=fill/>' * 3}</row>"
    made = build(live, f"<frame>{row}</frame>")
    assert holds(value(live, made["names"]["Row"], "n.children.map((c) => [c.width, c.height])"), [[100, 50]] * 3)
    assert fields(live, made["id"], "width height") == [320, 50] and "warnings" not in made
    mixed = build(live, f"<row width=300 height=40><{IMG} width=fill/><{IMG} height=fill/><{IMG} flex=1/></row>")["id"]
    assert value(live, mixed, "n.children.map((c) => [c.width, c.height])") == [[110, 55], [80, 40], [110, 55]]


def test_pictures_share_an_existing_row(live):
    row = build(live, "<row width=200 height=90/>")["id"]
    assert assert_all_or_nothing(live, "figma_build", markup=f"<{IMG} width=fill/><{IMG} flex=1/>", parentId=row)
    assert value(live, row, "n.children.map((c) => [c.width, c.height])") == [[100, 50]] * 2


@pytest.mark.parametrize("parent", ["column width=200", "column width=200 align=center", "column", "row width=600"])
@pytest.mark.parametrize(
    "child",
    [
        f"<text>{LONG}</text>",
        f"<text width=hug>{LONG}</text>",
        f"<text text-align=right height=40>{LONG}</text>",
        f"<text position=absolute x=0 y=0>{LONG}</text>",
        "<frame height=8/>",
        "<frame flex=1/>",
    ],
)
def test_defaults_are_the_same_in_an_existing_parent(live, parent, child):
    around = f"<{parent}><rect size=20/>{{}}</{parent.split()[0]}>"
    whole, existing = build(live, around.format(child))["id"], build(live, around.format(""))["id"]
    added = build(live, child, parentId=existing)["id"]
    names = BOX + " layoutSizingHorizontal layoutSizingVertical"
    names += " textAlignHorizontal" * child.startswith("<text")
    assert fields(live, added, names) == fields(live, value(live, whole, "n.children[1].id"), names)


def test_text_that_was_read_keeps_its_size_in_a_column(live):
    text, column = build(live, f"<text>{LONG}</text>")["id"], build(live, "<column width=200/>")["id"]
    copy = build(live, read(live, text), parentId=column)["id"]
    assert value(live, copy, "n.width") == value(live, text, "n.width")


def test_a_slide_goes_to_its_index(open_live):
    deck = open_live(editor="slides")
    order = "return figma.getCanvasGrid().map((row) => row.map((slide) => slide.name).join(''))"
    first = build(deck, "<slide name=A/><slide name=B/>", index=0)["id"]
    row = value(deck, first, "n.parent.id")
    deck.rig.person("figma.currentPage.focusedSlide = Object.assign(figma.createSlide(1, 0), {name: 'Z'})")
    build(deck, "<slide name=C/><slide name=D/>", index=0)
    build(deck, "<slide name=E/>", parentId=row, index=1)
    build(deck, "<slide name=F/>", parentId=row)
    build(deck, "<slide name=G/>", index=7)
    assert deck.rig.person(order) == ["CEDABF", "ZG"]
    assert "8 slides" in deck.error("figma_build", markup="<slide/>", index=9)["message"]
    assert deck.error("figma_build", markup="<slide/>", parentId=first)["code"] == "BAD_PARENT"
    assert deck.error("figma_build", markup="<slide/><rect/>", index=0)["code"] == "BAD_ARGUMENT"
    deck.error("figma_build", markup="<slide><rect width=hug/></slide>", index=0)
    assert deck.rig.person(order) == ["CEDABF", "ZG"]


def test_an_edit_adds_a_slide_where_the_markup_has_it(open_live):
    deck = open_live(editor="slides")
    row = value(deck, build(deck, "<slide name=A/><slide name=B/>")["id"], "n.parent.id")
    deck.call("figma_edit", markup=read(deck, row).replace("<slide ", "<slide name=C/><slide "))
    assert value(deck, row, "n.children.map((slide) => slide.name).join('')") == "CACB"


def test_a_slide_in_the_middle_can_be_undone(open_live):
    deck = open_live(editor="slides")
    build(deck, "<slide/><slide/>")
    before = deck.rig.dump()
    build(deck, "<slide/>", index=1)
    deck.call("figma_history", action="undo")
    assert deck.rig.dump() == before


def test_a_page_goes_to_its_index(open_live):
    own = open_live()
    assert assert_all_or_nothing(own, "figma_build", markup="<page name=A/><page name=B><rect/></page>", index=0)
    assert own.rig.person("return figma.root.children.map((page) => page.name)")[:2] == ["A", "B"]
    assert "3 pages" in own.error("figma_build", markup="<page/>", index=4)["message"]


@pytest.mark.parametrize(
    ("second", "words"),
    [("A=1", "line 2"), ("B=2", "has B"), ("A=2 B=2", "has A, B"), ('name="A=2,3"', "named by their values")],
)
def test_a_faulty_set_is_refused_before_figma_is_needed(offline, second, words):
    error = offline.error(
        "figma_build", markup=f"<component-set>\n<component A=1/>\n<component {second}/></component-set>"
    )
    assert error["line"] == 3 and words in error["message"]


def test_a_read_of_a_faulty_set_is_rebuilt_with_a_warning(live):
    faulty = build(live, "<component-set><component A=1/><component A=2/></component-set>")["id"]
    value(live, faulty, "n.children[1].name = 'A=1'")
    assert "same values" in " ".join(build(live, read(live, faulty))["warnings"])
    assert "figma_edit" in live.error("figma_build", markup=f'<instance of="{faulty}" A=1/>')["hint"]


def test_warns_when_a_shared_property_replaces_a_variant_s_text(live):
    variants = (f"<component A={at}><text prop=Label>{text}</text></component>" for at, text in enumerate("aba"))
    (warning,) = build(live, f"<component-set>{''.join(variants)}</component-set>")["warnings"]
    assert '"a", not "b"' in warning and "Label" in warning


def test_a_property_is_not_wired_over_the_words_of_an_existing_text(live):
    variants = "<component A=1><text>Saved</text></component><component A=2><text>Failed</text></component>"
    made = build(live, f"<component-set>{variants}</component-set>")["id"]
    before = live.rig.dump()
    error = live.error("figma_edit", nodeId=made, selector="TEXT", set={"prop": "Label"})
    assert '"Saved", not "Failed"' in error["message"] and live.rig.dump() == before
    live.call("figma_edit", nodeId=made, selector="TEXT", set={"prop": "Label", "text": "Saved"})
    assert "Failed" not in read(live, made, repeats=False) and read(live, made, repeats=False).count("prop=") == 2


def test_a_missing_variant_lists_those_that_exist(live):
    build(live, "<component-set name=Sparse><component A=1 B=1/><component A=2 B=2/></component-set>")
    error = live.error("figma_build", markup="<instance of=Sparse B=2/>")
    assert "A=1, B=2" in error["message"] and "A=1, B=1; A=2, B=2" in error["hint"]


def test_a_connector_finds_its_ends_by_label(open_live):
    board = open_live(editor="figjam")
    shapes = '<shape>Start</shape><shape name="Turn left"/><sticky>Go right</sticky>'
    links = (
        '<connector from="Start top" to="Turn left">Start</connector><connector from="Go right" to="Turn left left"/>'
    )
    start, turn, go, *connectors = build(board, shapes + links)["ids"]
    ends = [list(end.values()) for each in connectors for end in fields(board, each, "connectorStart connectorEnd")]
    assert [layer for layer, _ in ends] == [start, turn, go, turn]
    assert (ends[0][1], ends[3][1]) == ("TOP", "LEFT")
    assert ends[1][1] != "LEFT"  # the diagram chooses this side
    error = board.error("figma_build", markup=f'{shapes}<connector from="Bear left" to="{start}"/>')
    assert '"Bear left"' in error["message"] and "name=" in error["hint"]
    assert "2 layers" in board.error("figma_build", markup=shapes * 2 + "<connector from=Start/>")["message"]


def test_an_absolute_group_is_rebuilt_in_its_place(live):
    group = "<group position=absolute x=120 y=4><rect size=8 fill=red/></group>"
    frame = build(live, f"<column width=200 padding=16><text>a</text>{group}</column>")["id"]
    copy = build(live, read(live, frame))["id"]
    assert value(live, copy, "[n.children[1].x, n.children[1].y]") == [120, 4]


def test_a_group_is_built_inside_a_slot(live):
    markup = """<component name=Holder column><slot name=Inside column/></component>
        <instance name=Copy of=Holder><slot name=Inside><group><rect name=Dot size=9/></group></slot></instance>"""
    made = build(live, markup)
    assert "warnings" not in made
    assert value(live, made["names"]["Copy"], "n.findOne((layer) => layer.name === 'Dot').id") == made["names"]["Dot"]


@pytest.mark.parametrize("how", ["build", "clone"])
def test_an_absolute_layer_adds_no_row_to_a_full_grid(live, how):
    badge = "<rect name=Badge position=absolute x=5 y=6 size=9/>"
    made = build(live, f"<frame layout=grid columns=1 gap=9><rect size=20/>{badge}</frame>")
    assert fields(live, made["id"], "height gridRowCount") == [20, 1]
    params = {"markup": badge, "parentId": made["id"]} if how == "build" else {"nodeId": made["names"]["Badge"]}
    assert_all_or_nothing(live, "figma_batch", commands=[{"command": how, "params": params}])
    assert fields(live, made["id"], "height gridRowCount") == [20, 1]
