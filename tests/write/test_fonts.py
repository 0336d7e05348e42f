"""Fonts, and the script helpers that share the setter."""

import pytest

from tests.support.building import RED, build, edit, fields, holds, runs, value


def test_bold_text_as_the_very_first_call_and_one_load_a_font(open_live):
    fresh = open_live(options={"font_delay": 300})
    texts = "".join(f"<text weight={(400, 700)[at % 2]}>Line {at}</text>" for at in range(200))
    column = build(fresh, f"<column>{texts}</column>")["id"]
    assert value(fresh, column, "n.children[1].fontName.style") == "Bold"
    assert fresh.rig.stats(reset=True)["font_loads"] == 2
    fresh.rig.restart_plugin()
    commands = [
        {"command": "edit", "params": {"nodeId": f"{column}/{at}", "set": {"text": f"New {at}"}}} for at in range(200)
    ]
    fresh.call("figma_batch", commands=commands)
    assert fresh.rig.stats()["font_loads"] == 2
    assert value(fresh, column, "n.children[199].characters") == "New 199"


def test_each_text_property_alone_with_no_font_loaded(open_live):
    fresh = open_live()
    text = build(fresh, "<text width=90>Some <b>mixed</b> <i>fonts</i></text>")["id"]
    alone = {
        "size": 20,
        "line-height": 30,
        "text-align": "right",
        "width": 70,
        "max-lines": 1,
        "text": "Some mixed fonts!",
    }
    for name, given in alone.items():
        fresh.rig.restart_plugin()
        edit(fresh, text, {name: given})
    assert fields(fresh, text, "fontSize lineHeight.value textAlignHorizontal width maxLines") == [
        20,
        30,
        "RIGHT",
        70,
        1,
    ]
    edit(fresh, text, {"weight": 300})
    assert [font["style"] for _, font in runs(fresh, text, "fontName")] == ["Light", "Light Italic"]


@pytest.mark.parametrize(
    ("attributes", "style"),
    [
        ("font-style=SemiBold", "Semi Bold"),
        ("font-style=demi-bold", "Semi Bold"),
        ('font-style="bold oblique"', "Bold Italic"),
        ("weight=extrabold italic", "Extra Bold Italic"),
        ('font="Nonesuch, Inter, sans-serif" weight=500', "Medium"),
        ("font=INTER font-style=Normal", "Regular"),
    ],
)
def test_styles_are_matched_forgivingly(live, attributes, style):
    made = build(live, f"<text {attributes}>a</text>")
    assert value(live, made["id"], "n.fontName.style") == style and "warnings" not in made


def test_a_weight_that_the_family_lacks_is_reported(live):
    assert "used Bold" in build(live, "<text weight=680>a</text>")["warnings"][0]


def test_an_unknown_style_lists_those_that_exist(live):
    assert "Semi Bold" in live.error("figma_build", markup="<text font-style=Wobbly>a</text>")["hint"]


def test_text_with_a_missing_font_can_be_moved_and_given_another(open_live):
    fresh = open_live()
    family = fresh.rig.person(
        "return (await figma.listAvailableFontsAsync()).find((f) => f.fontName.family !== 'Inter').fontName.family"
    )
    text = build(fresh, f'<text font="{family}">a</text>')["id"]
    fresh.rig.configure(missing_fonts=[family])
    fresh.rig.restart_plugin()
    assert family in fresh.error("figma_edit", nodeId=text, set={"text": "b"})["message"]
    edit(fresh, text, {"x": 5, "color": "red"})
    edit(fresh, text, {"font": "Inter", "text": "b"})
    assert fields(fresh, text, "x characters fontName.family") == [5, "b", "Inter"]


def test_colour_helpers(live):
    got = live.eval(
        "[helpers.rgb('#f00'), helpers.rgba(255, 0, 0, 0.5), helpers.hex({r: 1, g: 0, b: 0}),"
        "helpers.solid('#ff000080')]"
    )
    assert holds(got, [RED, {**RED, "a": 0.5}, "#ff0000", {"type": "SOLID", "color": RED, "opacity": 0.5}])
    assert "a" not in got[0] and "a" not in got[3]["color"]
    assert "not a colour" in live.error("figma_eval", code="helpers.rgb('#12')")["message"]


def test_layout_and_text_helpers(live):
    answer = live.call(
        "figma_eval",
        code="""
        const card = await helpers.createAutoLayout("column", {padding: 8, width: 200, fill: "#f00"});
        const text = await helpers.createText("Hi", {width: "fill", font: "Inter:SemiBold", parent: card});
        await helpers.setText(text, "Hello", {fontSize: 20});
        await helpers.set(text.id, {x: 99});
        return {card: card.id, loaded: await helpers.loadFonts("Inter:bold"), used: await helpers.loadNodeFonts(card)};
        """,
    )
    got = answer.json["result"]
    assert (got["loaded"][0]["style"], got["used"][0]["style"]) == ("Bold", "Semi Bold")
    names = "layoutSizingVertical fills[0].color children[0].width children[0].characters children[0].fontSize"
    assert holds(fields(live, got["card"], names), ["HUG", RED, 184, "Hello", 20])
    assert "auto layout places it" in " ".join(answer.texts)


def test_a_script_that_throws_takes_the_helpers_work_with_it(live):
    before = live.rig.dump()
    error = live.error("figma_eval", code="await helpers.set(await helpers.createText('a'), {fontSise: 3})")
    assert "fontSise" in error["message"] and live.rig.dump() == before


@pytest.mark.parametrize("content", ["<sticky>Hi</sticky>", "<table><row><cell>Hi</cell></row></table>"])
def test_a_script_loads_the_fonts_of_figjam_objects(open_live, content):
    live = open_live(editor="figjam")
    section = build(live, f"<section>{content}</section>")["id"]
    fonts = live.call("figma_eval", code=f"helpers.loadNodeFonts('{section}')").json["result"]
    assert [(font["family"], font["style"]) for font in fonts] == [("Inter", "Medium")]
