"""An icon whose colour is bound to a variable follows that variable in generated code."""

import pytest

from figloop.codegen.generate import generate
from figloop.design.document import read_design
from tests.support import render
from tests.support.harness import require_module
from tests.support.made_up import node, solid, text
from tests.support.render.specimens import WHITE, auto, instance, paint

INK = solid(0, 0, 1, "ink")
REBRAND = "for (const one of document.querySelectorAll('*')) one.style.setProperty('--ink', '#00ff00')"


def icon(name, outline, *fills):
    path = [{"path": outline, "windingRule": "NONZERO"}]
    parts = (node("VECTOR", box=(0, 0, 20, 20), fills=[fill], fillGeometry=path) for fill in fills)
    return node("FRAME", *parts, box=(0, 0, 20, 20), name=name, id=name)


def design(*layers):
    modes = [{"modeId": "1", "name": "Light"}]
    ink = {"name": "Ink", "variableCollectionId": "c", "resolvedType": "COLOR", "valuesByMode": {"1": INK["color"]}}
    return read_design(
        {
            "document": auto("VERTICAL", text("Title"), *layers, fills=paint(WHITE)),
            "variables": {"ink": ink},
            "variableCollections": {"c": {"name": "Theme", "modes": modes, "defaultModeId": "1"}},
        }
    )


def test_icons_take_a_new_value_of_their_variable_and_keep_their_shapes(tmp_path):
    render.require_renderer()
    left, right = "M0 0H10V20H0Z", "M10 0H20V20H10Z"
    icons = icon("left", left, INK), icon("right", right, INK), icon("plain", left, solid(0, 0, 1))
    faint = icon("faint", left, {**INK, "opacity": 0.2})
    page = design(*(instance("Item", one, text(one["name"])) for one in icons), faint)
    jobs = {
        target: (
            render.write(page, target, tmp_path / target),
            [render.view(200, picture=tmp_path / f"{target}.png", evaluate=REBRAND, height=300)],
        )
        for target in render.TARGETS
    }
    green, blue, white = (0, 255, 0), (0, 0, 255), (255, 255, 255)
    wanted = {
        "left": [green, white],
        "right": [white, green],
        "plain": [blue, white],
        "faint": [(204, 255, 204), white],
    }
    for target, (view,) in render.measure(jobs).items():
        assert not view["errors"]
        with require_module("PIL.Image").open(tmp_path / f"{target}.png") as picture:
            pixels, boxes = picture.convert("RGB"), {name: view["layers"][name]["box"] for name in wanted}
        halves = {
            name: [pixels.getpixel((boxes[name][0] + x, boxes[name][1] + 10)) for x in (5, 15)] for name in wanted
        }
        assert halves == wanted, target
    assert render.type_errors(tmp_path / "react") == ""


@pytest.mark.parametrize(("other", "is_noted"), [(solid(1, 0, 0), True), (INK, False)])
def test_an_icon_of_several_colours_keeps_them_and_is_noted(other, is_noted):
    code = generate(design(icon("Logo", "M0 0H9V9Z", INK, other)), {"format": "html"})
    assert (b"<img" in code.files["index.html"]) == any("do not follow" in note for note in code.notes) == is_noted


def test_an_icon_on_a_painted_frame_follows_its_variable():
    disc = node("FRAME", icon("Plus", "M0 0H9V9Z", INK), box=(0, 0, 32, 32), fills=[solid(1, 0, 0)], cornerRadius=16)
    sheet = generate(design(disc), {"format": "html"}).files["styles.css"].decode()
    assert "background-color: var(--ink)" in sheet and "background-color: #ff0000" in sheet
