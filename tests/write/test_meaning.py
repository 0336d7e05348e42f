"""A write does what someone who knows CSS means by it, or says why it cannot."""

import re

import pytest

from figloop.markup.parser import parse
from tests.support.building import RED, assert_all_or_nothing, build, design_system, edit, fields, holds, read, value

WORDS = "Some long words that go on and on for a while"
SIDES = "strokeTopWeight strokeRightWeight strokeBottomWeight strokeLeftWeight"
GAPS = "counterAxisSpacing itemSpacing"
GRID_GAPS = "gridRowGap gridColumnGap"
LINKED = '<frame name=D size=9/><column name=L on-click=D export="png 2x" opacity=0.5><text>a</text></column>'


@pytest.fixture(scope="module", autouse=True)
def _design_system(live):
    design_system(live)


def subject(live, markup):
    made = build(live, markup)
    return made.get("names", {}).get("It", made["id"])


@pytest.mark.parametrize("layer", ["rect size=8", "instance of=Dot"])
def test_an_absolute_layer_at_zero_is_rebuilt_there(live, layer):
    main = build(live, "<component name=Dot size=8/>")["id"]
    child = f"<{layer.replace('Dot', main)} name=It position=absolute x=0 y=0/>"
    first = build(live, f"<column width=200 padding=16><text>a</text>{child}</column>")["id"]
    assert fields(live, subject(live, read(live, first)), "x y") == [0, 0]


def test_a_copy_reports_the_links_and_exports_that_it_lacks(live):
    layer = build(live, LINKED)["names"]["L"]
    exports, links = build(live, read(live, layer))["warnings"]
    assert '"export"' in exports and '"reactions"' in links
    whole = build(live, read(live, layer, fields=["all", "reactions", "export"]))
    assert "warnings" not in whole and fields(live, whole["id"], "reactions.length exportSettings.length") == [1, 1]


def test_links_that_a_component_supplies_are_not_marked(live):
    names = build(
        live,
        "<component name=Link on-click=back><text prop=Label on-click=back>a</text></component>"
        "<instance name=Plain of=Link/><instance name=Own of=Link><text at=0 on-click=close/></instance>",
    )["names"]
    assert "omitted" not in read(live, names["Plain"]) and "omitted" in read(live, names["Plain"], expand=True)
    own = read(live, names["Own"])
    assert own.count("omitted") == 1 and "Label=" not in own
    assert '"reactions"' in build(live, own)["warnings"][0]


def test_an_edit_that_drops_the_mark_keeps_the_links(live):
    layer = build(live, LINKED)["names"]["L"]
    read(live, layer, fields=["all", "reactions"])
    live.call("figma_edit", markup=re.sub(r' omitted=".*?"| opacity=0.5', "", read(live, layer)))
    assert fields(live, layer, "reactions.length exportSettings.length opacity") == [1, 1, 1]


@pytest.mark.parametrize(
    ("markup", "names", "wanted"),
    [
        ("<row column-gap=8/>", "itemSpacing", [8]),
        ("<row wrap column-gap=8/>", GAPS, [0, 8]),
        ("<row wrap column-gap=8 gap=4/>", GAPS, [4, 8]),
        ("<column row-gap=8 column-gap=2/>", "itemSpacing", [8]),
        ("<column gap=8 column-gap=2/>", "itemSpacing", [8]),
        ("<column gap=4 row-gap=9/>", "itemSpacing", [9]),
        ("<frame grid column-gap=8/>", GRID_GAPS, [0, 8]),
        ("<frame columns=2 gap=8/>", GRID_GAPS, [8, 8]),
        ("<text line-height=1.2em letter-spacing=-.02em>a</text>", "lineHeight.value letterSpacing.value", [120, -2]),
        ("<row><img size=4><img size=4></img><img size=4/></row>", "children.length", [3]),
        ("<row align=end><rect align-self=end/></row>", "children.length", [1]),
        ('<rect stroke=red stroke-width="1 0 0" border-bottom=2/>', f"{SIDES} strokes[0].color", [1, 0, 2, 0, RED]),
        ("<rect border=none border-top=1/>", f"{SIDES} strokes.length", [1, 0, 0, 0, 1]),
    ],
)
def test_is_built_as_in_css(live, markup, names, wanted):
    made = build(live, markup)
    assert "warnings" not in made and holds(fields(live, made["id"], names), wanted)


@pytest.mark.parametrize(
    ("markup", "values", "names", "wanted"),
    [
        ('<row wrap gap="4 8"/>', {"gap": 12}, GAPS, [12, 12]),
        ('<row wrap gap="4 8"/>', {"gap": "$space/400"}, GAPS, [16, 16]),
        ('<row wrap gap="4 8"/>', {"itemSpacing": 12}, GAPS, [4, 12]),
        ('<row wrap gap="4 8"/>', {"column-gap": 12}, GAPS, [4, 12]),
        ('<frame grid gap="4 8"/>', {"column-gap": 12}, GRID_GAPS, [4, 12]),
        ("<column gap=4/>", {"row-gap": 12}, "itemSpacing", [12]),
        ("<frame size=9/>", {"layout": "row", "gap": 12}, "itemSpacing", [12]),
        ('<rect border-top="1px red"/>', {"border-bottom": "2px solid red"}, SIDES, [1, 0, 2, 0]),
        ('<rect border-top="1px red"/>', {"border-bottom": 2}, f"{SIDES} strokes[0].color", [1, 0, 2, 0, RED]),
        ('<rect border-top="1px $color/brand"/>', {"border-left": "1px $color/brand"}, SIDES, [1, 0, 0, 1]),
        ('<rect border-top="1px blue"/>', {"border-top": "2px red"}, f"{SIDES} strokes[0].color", [2, 0, 0, 0, RED]),
        ('<rect border="1px red"/>', {"border-bottom": "none"}, SIDES, [1, 1, 0, 1]),
        ("<rect/>", {"border-bottom": "2px red"}, SIDES, [0, 0, 2, 0]),
        ("<row size=50><rect size=9/></row>", {"width": None, "height": None}, "width height", [9, 9]),
        ("<text width=50>a</text>", {"width": None}, "textAutoResize", ["WIDTH_AND_HEIGHT"]),
        ("<column width=90><text name=It width=50>a</text></column>", {"width": None}, "width", [90]),
    ],
)
def test_is_set_as_in_css(live, markup, values, names, wanted):
    layer = subject(live, markup)
    assert assert_all_or_nothing(live, "figma_edit", nodeId=layer, set=values)
    assert holds(fields(live, layer, names), wanted)


@pytest.mark.parametrize(
    ("markup", "values", "said"),
    [
        ("<row><rect align-self=end/></row>", None, "Set align on the parent"),
        ("<row><rect name=It/></row>", {"align-self": "end"}, "Set align on the parent"),
        ("<text color=#fff background=#000>a</text>", None, "Wrap it in a <frame>"),
        ("<text>a</text>", {"background": "#ff0"}, "Text has no background"),
        ('<rect border-top="1px red" border-bottom="1px blue"/>', None, "one colour"),
        ('<rect border-top="1px red"/>', {"border-bottom": "1px blue"}, "one colour"),
        ('<rect border-top="1px #ff000080"/>', {"border-bottom": "1px red"}, "one colour"),
        *(
            ("<frame size=9/>", values, "has no auto layout")
            for values in ({"gap": 4}, {"padding": "$space/400"}, {"align": "center"})
        ),
        *(("<frame/>", {"color": "red"}, said) for said in ("color is for text and icons", "Use fill")),
        ("<frame/>", {"weight": 700}, "no property weight."),
        ("<rect/>", {"gap": "$space/400"}, "no property gap."),
        ("<ellipse/>", {"border-bottom": 1}, "no property border-bottom."),
        ("<rect/>", {"width": None}, "Give a number for width"),
    ],
)
def test_what_figma_cannot_do_is_refused(live, markup, values, said):
    arguments = {"nodeId": subject(live, markup), "set": values} if values else {"markup": markup}
    before = live.rig.dump()
    error = live.error("figma_edit" if values else "figma_build", **arguments)
    assert said in f"{error['message']} {error['hint']}" and live.rig.dump() == before


def test_a_table_says_that_its_rows_are_fixed(open_live):
    board = open_live(editor="figjam")
    table = build(board, "<table/>")["id"]
    assert "Build a new table" in board.error("figma_edit", nodeId=table, set={"rows": 3})["hint"]


def test_the_opacity_of_a_bound_paint_is_read_back(live):
    made = build(live, '<rect fill="$color/brand 50%"/>')
    assert "did not hold" in made["warnings"][0]
    warnings = edit(live, made["id"], {"fill": "$color/brand 50%"}).get("warnings")
    assert ("did not hold" in str(warnings)) == (value(live, made["id"], "n.fills[0].opacity") != 0.5)
    assert "warnings" not in build(live, "<rect fill=$color/brand(#0000ff80)/>")


def test_an_edit_says_that_it_detached_a_text_style(live):
    made = build(live, "<text style=Heading>a</text>")["id"]
    assert "warnings" not in edit(live, made, {"text": "b", "case": "upper", "size": 24})
    assert "style is detached" in edit(live, made, {"size": 30})["warnings"][0]


@pytest.mark.parametrize(
    "content", ["def f():\n    return 1", "def f():\n    return 1\n ", "\n def f():\n     return 1\n"]
)
def test_code_keeps_its_indentation(content):
    assert parse(f"<code>{content}</code>")[0].values["characters"] == "def f():\n    return 1"


def test_new_text_wraps_at_a_columns_max_width_and_a_read_stays_exact(live):
    made = build(live, f"<column max-width=120 padding=8><column><text name=It>{WORDS}</text></column></column>")
    text = made["names"]["It"]
    assert "warnings" not in made and value(live, text, "n.width <= 104 && n.height > 20")
    edit(live, text, {"max-width": None})
    assert value(live, subject(live, read(live, made["id"])), "n.maxWidth") is None


def test_a_column_with_nothing_to_hug_is_reported(live):
    bar = "<rect width=fill height=4/>"
    assert "all its layers fill it" in build(live, f"<column>{bar}</column>")["warnings"][0]
    assert "warnings" not in build(live, f"<column>{bar}<text>a</text></column><column width=9>{bar}</column>")
