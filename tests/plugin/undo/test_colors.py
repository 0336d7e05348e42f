"""Paints that follow a variable or a style, which can change between a call and its undo."""

import pytest

from tests.support.scene import entry, look
from tests.support.undoing import edit, undo

GREEN = {"r": 0, "g": 1, "b": 0}


@pytest.mark.parametrize(
    ("markup", "change"),
    [
        ("<text color=$brand>Old</text>", {"text": "New"}),
        ("<text color=$brand>Old <b>words</b></text>", {"color": "#00f"}),
        ("<rect fill=$brand/>", {"fill": "#00f"}),
    ],
)
def test_a_paint_comes_back_with_the_present_colour_of_its_variable(open_live, markup, change):
    live = open_live()
    live.command("set_collection", collection="Theme")
    live.command("set_variable", collection="Theme", variable="brand", value="#0f0")
    layer = live.call("figma_build", markup=markup).json["id"]
    live.command("set_variable", variable="brand", value="#f00")
    edit(live, layer, **change)
    undo(live, call=2)
    undo(live)
    assert look(live, layer, "node.fills[0].color") == GREEN


def test_a_call_that_styles_mixed_text_and_edits_the_style_is_undone(live, scene):
    layer = live.call("figma_build", markup="<text>Plain and <b>bold</b></text>").json["id"]
    live.command("set_style", style="Link", set={"fill": "#0f0"})
    before = live.rig.dump()
    commands = [entry("edit", nodeId=layer, set={"fill-style": "Link"})]
    live.call("figma_batch", commands=[*commands, entry("set_style", style="Link", set={"fill": "#f00"})])
    undo(live)
    assert live.rig.dump() == before


def test_a_paint_comes_back_with_the_present_alpha_of_its_variable(open_live):
    live = open_live()
    live.command("import_tokens", text=":root{--veil:#00ff0080}", format="css")
    layer = live.call("figma_build", markup="<rect fill=$veil/>").json["id"]
    live.command("set_variable", variable="veil", value="#f00")
    edit(live, layer, fill="#00f")
    undo(live, call=2)
    undo(live)
    assert look(live, layer, "[node.fills[0].color, node.fills[0].opacity]") == [GREEN, pytest.approx(0.5, abs=0.01)]
