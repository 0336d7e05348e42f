"""Markup and property values as agents write them, well and badly."""

import json
import math
import random

import pytest

from figloop.core.errors import ToolError
from figloop.design.document import read_design
from figloop.markup.help import topics
from figloop.markup.parser import parse
from figloop.markup.properties.table import PROPERTIES, parse_properties
from tests.support.made_up import RandomDesign
from tests.support.recovery import print_design

RED = {"r": 1, "g": 0, "b": 0}
FILLED_RED = {"fills": [{"type": "SOLID", "color": RED}]}


def refusal(markup):
    with pytest.raises(ToolError) as caught:
        parse(markup)
    return caught.value


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            {"width": "fill", "height": 40},
            {"layoutSizingHorizontal": "FILL", "height": 40, "layoutSizingVertical": "FIXED"},
        ),
        (
            {"padding-top": 1, "padding": "8px 16px"},
            {"paddingTop": 1, "paddingRight": 16, "paddingBottom": 8, "paddingLeft": 16},
        ),
        (
            {"radius": "[1, 2, 3, 4]"},
            {"topLeftRadius": 1, "topRightRadius": 2, "bottomRightRadius": 3, "bottomLeftRadius": 4},
        ),
        ({"cornerRadius": "$radius/m"}, {"cornerRadius": {"variable": "radius/m"}}),
        ({"gap": "${Space (L)}(24)"}, {"itemSpacing": {"variable": "Space (L)", "value": 24}}),
        ({"layout": "grid", "gap": "4 8"}, {"layoutMode": "GRID", "gridRowGap": 4, "gridColumnGap": 8}),
        (
            {"layoutMode": "HORIZONTAL", "justify-content": "flex-end"},
            {"layoutMode": "HORIZONTAL", "primaryAxisAlignItems": "MAX"},
        ),
        ({"row": True}, {"layoutMode": "HORIZONTAL"}),
        ({"background": "red"}, FILLED_RED),
        ({"fill": "#F00"}, FILLED_RED),
        ({"fill": "hsl(0, 100%, 50%)"}, FILLED_RED),
        ({"fills": FILLED_RED["fills"]}, FILLED_RED),
        ({"fills": json.dumps(FILLED_RED["fills"])}, FILLED_RED),
        ({"fill": "rgba(255, 0, 0, .1)"}, {"fills": [{"type": "SOLID", "color": RED, "opacity": 0.1}]}),
        ({"fill": "#ff00001a"}, {"fills": [{"type": "SOLID", "color": RED, "opacity": 0.1}]}),
        ({"fill": "$Brand/Primary dark"}, {"fills": [{"type": "SOLID", "color": {"variable": "Brand/Primary dark"}}]}),
        ({"src": "a b.png", "fit": "contain"}, {"fills": [{"type": "IMAGE", "scaleMode": "FIT", "src": "a b.png"}]}),
        (
            {"fill": [], "opacity": 0, "visible": "false", "name": ""},
            {"fills": [], "opacity": 0, "visible": False, "name": ""},
        ),
        ({"max-width": None, "effects": None, "style": "none"}, {"maxWidth": None, "effects": [], "textStyle": ""}),
        ({"text": 123, "name": "[1]"}, {"characters": "123", "name": "[1]"}),
        ({"text": "$5"}, {"characters": "$5"}),
        ({"text": "${copy/title}"}, {"characters": {"variable": "copy/title"}}),
        ({"line-height": 1.5}, {"lineHeight": {"value": 150, "unit": "PERCENT"}}),
        ({"lineHeight": {"value": 2, "unit": "PIXELS"}}, {"lineHeight": {"value": 2, "unit": "PIXELS"}}),
        ({"font-weight": "Semi Bold", "font-size": "14px"}, {"fontWeight": 600, "fontSize": 14}),
        ({"constraints": "bottom"}, {"constraints": {"horizontal": "MIN", "vertical": "MAX"}}),
        ({"rotation": 270}, {"rotation": -90}),
        ({"Size": "Large", "properties": {"on": True}}, {"properties": {"Size": "Large", "on": "true"}}),
        ({"modes": "Theme: Dark"}, {"modes": {"Theme": "Dark"}}),
        ({"guides": "x 10, y 2"}, {"guides": [{"axis": "X", "offset": 10}, {"axis": "Y", "offset": 2}]}),
        ({"to": "Step two left"}, {"connectorEnd": {"endpointNodeId": "Step two", "magnet": "LEFT"}}),
        (
            {"path": "m1 1h2v2zl1 0"},
            {"vectorPaths": [{"windingRule": "NONZERO", "data": "M 1 1 L 3 1 L 3 3 Z M 1 1 L 2 1"}]},
        ),
    ],
)
def test_values(given, expected):
    assert parse_properties(given) == expected


def test_gradients_run_as_in_css():
    def gradient(text):
        return parse_properties({"fill": f"linear-gradient({text})"})["fills"][0]

    assert gradient("#000, #fff")["gradientTransform"] == [[0, 1, 0], [-1, 0, 1]]
    assert gradient("90deg, #000, #fff")["gradientTransform"] == [[1, 0, 0], [0, 1, 0]]
    assert gradient("to bottom right, #000, #fff")["angle"] == gradient("135deg, #000, #fff")["angle"] == 135
    assert [stop["position"] for stop in gradient("red, red, red 80%, red")["gradientStops"]] == [0, 0.4, 0.8, 1]


@pytest.mark.parametrize(("flags", "centre"), [("0 1", (0, 10)), ("00", (10, 0)), ("1 1", (10, 0)), ("1 0", (0, 10))])
def test_an_arc_becomes_curves_on_its_circle(flags, centre):
    curves = parse_properties({"path": f"M0 0A10 10 0 {flags} 10 10"})["vectorPaths"][0]["data"].split("C")[1:]
    assert len(curves) == (3 if flags[0] == "1" else 1)
    start = 0j
    for curve in curves:
        numbers = list(map(float, curve.split()))
        first, second, end = (complex(*numbers[at : at + 2]) for at in (0, 2, 4))
        assert math.isclose(abs((start + 3 * first + 3 * second + end) / 8 - complex(*centre)), 10, abs_tol=0.01)
        start = end
    assert start == 10 + 10j


@pytest.mark.parametrize(
    "row", [row for row in PROPERTIES.values() if row.default is not None], ids=lambda row: row.name
)
def test_every_default_parses_to_its_own_fields(row):
    assert set(row.parse(row.default)) <= set(row.fields)


def test_help_covers_every_property_and_its_example_parses():
    known = topics()
    assert all(name in known and f"\n{name}: " in known["properties"] for name in PROPERTIES)
    example = known["markup"].split("\n\n")[1]
    assert [child.type for child in parse(example)[0].children] == ["TEXT", "TEXT", "INSTANCE"]


@pytest.mark.parametrize(
    ("markup", "line", "said"),
    [
        ("<frame>\n<rect/>\n<rect widht=3/></frame>", 3, 'Did you mean "width"?'),
        ("<frame>\n<txet>a</txet></frame>", 2, "there is no tag <txet>"),
        ("<frame>\n<rectt/></frame>", 2, 'Did you mean "rect"?'),
        ("<h1>Hello</h1>", 1, "Use <text>"),
        ("<frame margin-top=4/>", 1, "gap or padding on the parent"),
        ("Hello", 1, "expected a tag"),
        ("<Button/>", 1, '<instance of="Button">'),
        ("\n<frame layout=colum/>", 2, 'did you mean "column"'),
        ("<rect gap=3/>", 1, "does not take gap"),
        ("<rect fill=#12/>", 1, "not a colour"),
        ("<rect width=-1/>", 1, "below 0"),
        ("<rect width=1e999/>", 1, "above"),
        ("<rect opacity=50/>", 1, "above 1"),
        ("<rect w=1 width=2/>", 1, "twice"),
        ("<frame>\n<frame>\n</frame>", 1, "never closed"),
        ("<frame>\n</group>", 2, "closes nothing"),
        ('<frame name="a>\n</frame>', 1, "broken"),
        ("<text>a <b>b</text>", 1, "never closed"),
        ("<text><frame/></text>", 1, "cannot stand inside text"),
        ("<text><span width=3>a</span></text>", 1, "part of a text"),
        ("<rect><rect/></rect>", 1, "cannot hold"),
        ("<instance of=A widht=3/>", 1, 'Did you mean "width"?'),
        ("<frame def=A/>\n<A><text at=0/></A>", 2, "no one layer"),
        ("  ", 1, "no layers"),
    ],
)
def test_an_error_gives_the_line_and_the_cause(markup, line, said):
    error = refusal(markup)
    assert error.message.startswith(f"Line {line}: ") and said in f"{error.message} {error.hint}"


def test_rich_text_counts_in_utf16():
    values = parse('<text>😀 <b>a<i>b</i></b><br/>1 < 2 <a href="https://a.example/?a&copy=1">c</a></text>')[0].values
    assert values["characters"] == "😀 ab\n1 < 2 c"
    assert values["ranges"] == [
        {"start": 3, "end": 4, "fontWeight": 700},
        {"start": 4, "end": 5, "fontWeight": 700, "italic": True},
        {"start": 12, "end": 13, "hyperlink": {"type": "URL", "value": "https://a.example/?a&copy=1"}},
    ]


def test_markup_as_people_save_it_gives_the_same():
    clean = '<frame name="Café">\n  <text>\n    One\n      two\n  </text>\n</frame>'
    expected = parse(clean)[0].children[0].values
    assert expected == {"characters": "One\n  two"}
    for saved in ("\ufeff" + clean, clean.replace("\n", "\r\n"), f"```xml\n{clean}\n```", f"<!-- a -->{clean}\n\n"):
        (frame,) = parse(saved)
        assert (frame.values, frame.children[0].values) == ({"name": "Café"}, expected)


def test_new_layers_get_a_designers_defaults():
    wide, hugging = parse("<column width=300><text>a</text></column><frame><text>a</text></frame>")
    assert wide.defaults == {"fills": [], "clipsContent": False, "layoutSizingVertical": "HUG"}
    assert hugging.defaults["layoutMode"] == "VERTICAL"
    widths = [frame.children[0].defaults["layoutSizingHorizontal"] for frame in (wide, hugging)]
    assert widths == ["FILL", "HUG"]
    assert "layoutMode" not in parse("<frame><rect x=5/></frame>")[0].defaults


@pytest.mark.parametrize(
    ("guess", "ours"),
    [
        ('<rect border="2px dashed #eee"/>', '<rect stroke=#eee stroke-width=2 dash="4 4"/>'),
        ('<rect border-bottom="1px #eee" border-top="3px #eee"/>', '<rect stroke=#eee stroke-width="3 0 1"/>'),
        ('<rect border-top=none border="1 red"/>', '<rect stroke=red stroke-width="0 1 1"/>'),
        (
            "<frame grid><rect absolute rotate=30deg/></frame>",
            "<frame layout=grid><rect position=absolute rotation=-30/></frame>",
        ),
        ("<rect size=40 radius=50%/>", "<rect width=40 height=40 radius=9999/>"),
        ("<row><rect flex=1/></row>", "<frame row><rect width=fill/></frame>"),
        ("<frame flex-direction=column display=flex/>", "<column/>"),
        ('<frame style="display: flex; padding: 4px;"/>', "<row padding=4/>"),
        ('<text style="color: red; font-size: 9px">a</text>', "<text color=red size=9>a</text>"),
        ('<connector label="no"/>', "<connector>no</connector>"),
        ("<frame size=48 justify=center/>", "<column size=48 justify=center/>"),
        (
            "<column width=9 align=center><text>a</text></column>",
            "<column width=9 align=center><text text-align=center>a</text></column>",
        ),
    ],
)
def test_first_guesses_work(guess, ours):
    def effect(markup):
        (root,) = parse(markup)
        return [element.defaults | element.values for element in (root, *root.children)]

    assert effect(guess) == effect(ours)


def test_a_copy_written_by_hand():
    _, copy = parse(
        '<column def=Card id="1:1" gap=8 radius=4><text name="Title">A</text><text id="1:3">B</text></column>'
        '<Card gap=2 unset=radius><text at="Title" size=20>C</text><rect/></Card>'
    )
    assert copy.values == {"itemSpacing": 2, "layoutMode": "VERTICAL"}
    assert [child.values.get("characters") for child in copy.children] == ["C", "B", None]
    assert [element.address for element in (copy, *copy.children)] == [None] * 4


def test_instances_tables_variants_and_svg():
    instance, table, variants, svg = parse(
        '<instance id="1-2" of="Card" size=L "Has icon" Title="New" hidden-children=1>'
        '<text at=0 prop="Title">Old</text><slot at=2><rect/></slot></instance>'
        "<table><row><cell>a</cell><cell>b</cell></row><row><cell>c</cell></row></table>"
        '<component-set><component Size="L" State="On"/></component-set>'
        '<svg name="Mark" viewBox="0 0 1 1"><svg/><svg><path d="M0 0"/></svg></svg>'
    )
    title, slot = instance.children
    assert instance.values["properties"] == {"size": "L", "Has icon": "true", "Title": "New"}
    assert (title.address, title.values["characters"], title.defaults) == ("1:2/0", "New", {})
    assert instance.hidden_positions == (1,) and slot.children[0].defaults == {"fills": []}
    assert table.values == {"numRows": 2, "numColumns": 2}
    assert table.children[2].values == {"characters": "c", "rowIndex": 1, "columnIndex": 0}
    assert variants.children[0].values == {"name": "Size=L, State=On"}
    assert svg.values == {"name": "Mark"} and svg.svg.endswith("</svg></svg>")


def test_input_past_the_limits_is_refused():
    assert "nested more than" in refusal("<frame>" * 5000).message
    doubling = "<rect def=A0/>" + "".join(f"<frame def=A{n + 1}><A{n}/><A{n}/></frame>" for n in range(40))
    assert refusal(doubling).code == "TOO_LARGE"
    deepening = "<rect def=A0/>" + "".join(f"<frame def=A{n + 1}><A{n}/></frame>" for n in range(200))
    assert "nested more than" in refusal(deepening).message
    assert refusal(" " * 20_000_001).code == "TOO_LARGE"


SCRAPS = (
    *"<>/=\"'${}()[],;:#%&-. \n\\\0²",
    *("", "0", "1e999", "nan", "none", "auto", "null", "true", "[]", "{}", "[[]]", "[{}]", "[1]", '{"type":1}', "😀"),
    *("$a", "$a(1)", "repeat(2,", "from 0 0 to 0 0", "to", "linear-gradient(", "crop(", "columns(", "blur(", "inset"),
    *(
        "M0 0",
        "A1 1 0 0 0",
        "z",
        "png",
        " at=0",
        " at=/",
        " def=A",
        "<A/>",
        " unset=x",
        "<b>",
        "<svg>",
        "<row>",
        "#fff",
    ),
)


def test_mangled_markup_parses_or_is_refused():
    chance = random.Random(1)
    samples = [print_design(read_design(RandomDesign(seed).export)) for seed in range(40)]
    samples = [*sorted(samples, key=len)[:4], topics()["markup"].split("\n\n")[1]]
    parsed = 0
    for _ in range(600):
        markup = chance.choice(samples)
        at = chance.randrange(len(markup))
        try:
            parsed += bool(parse(markup[:at] + chance.choice(SCRAPS) + markup[at + chance.randrange(4) :]))
        except ToolError as error:
            assert error.message.startswith("Line ") and error.hint
    assert 50 < parsed < 550


def test_any_value_parses_to_json_or_is_refused():
    chance = random.Random(2)
    mixtures = ["".join(chance.choices(SCRAPS, k=chance.randrange(2, 5))) for _ in range(120)]
    for name in PROPERTIES:
        for value in (*SCRAPS, *mixtures, None, 1.5, False, [], {}, [None], float("inf"), [float("nan")]):
            try:
                json.dumps(parse_properties({name: value}), allow_nan=False)
            except ToolError as error:
                assert error.code == "BAD_PROPERTY" and error.hint


@pytest.mark.parametrize("red", ["oklch(62.8% 0.2577 29.23)", "hwb(0 0% 0%)", "color(srgb 1 0 0)"])
def test_a_colour_of_any_css_space_works_wherever_colours_do(red):
    (rect,) = parse(f'<rect fill="linear-gradient({red}, tomato)" border="1px solid {red}" effects="0 1 2 {red}"/>')
    uses = (rect.values["fills"][0]["gradientStops"][0], rect.values["strokes"][0], rect.values["effects"][0])
    for use in uses:
        assert [use["color"][channel] for channel in "rgb"] == pytest.approx([1, 0, 0], abs=0.005)


@pytest.mark.parametrize("attributes", ["src=a.png fill=#eee", "fill=#eee src=a.png"])
def test_a_picture_lies_over_the_fill_beside_it(attributes):
    [element] = parse(f"<img {attributes} fit=contain/>")
    assert [(paint["type"], paint.get("scaleMode")) for paint in element.values["fills"]] == [
        ("SOLID", None),
        ("IMAGE", "FIT"),
    ]


def test_css_spellings_keep_their_meaning():
    [element] = parse('<rect border="1px none red" rotate=+45/>')
    assert (element.values["strokes"], element.values["rotation"]) == ([], -45)
