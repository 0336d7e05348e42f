"""<icon>, <svg> and color."""

import json
import random
from xml.etree import ElementTree

import pytest

from figloop.core.errors import ToolError
from figloop.markup.paints import parse_paints
from figloop.write.icons import find_icons
from figloop.write.svg import prepare_svg
from tests.support import iconify
from tests.support.building import assert_all_or_nothing, build, design_system, fields, holds, read, value
from tests.support.harness import Live

SQUARE = '<path d="M0 0H8V8Z"/>'


@pytest.fixture(scope="module")
def api():
    with iconify.stand_in() as server:
        yield server


@pytest.fixture(scope="module")
def live(api, tmp_path_factory):
    settings = {"FIGLOOP_ICON_API": api.url, "FIGLOOP_LOCAL_URLS": "1"}
    with Live(tmp_path_factory.mktemp("live"), settings) as client:
        design_system(client)
        yield client


@pytest.fixture
def project(api, tmp_path, monkeypatch):
    """A working directory and a home folder for calls in this process."""
    for name, text in (("HOME", str(tmp_path / "home")), ("ICON_API", api.url), ("LOCAL_URLS", "1")):
        monkeypatch.setenv("FIGLOOP_" + name, text)
    monkeypatch.chdir(tmp_path)
    api.asked.clear()
    return tmp_path


def colors(live, node_id):
    """Each paint below the layer, as its variable's name or its hex colour."""
    return live.rig.person(f"""
        const root = await figma.getNodeByIdAsync({json.dumps(node_id)});
        const paints = root.findAll((n) => n.type === "VECTOR").flatMap((n) => [...n.fills, ...n.strokes]);
        return Promise.all(paints.map(async ({{color, boundVariables: bound}}) => bound?.color
            ? (await figma.variables.getVariableByIdAsync(bound.color.id)).name
            : [color.r, color.g, color.b].map((part) => Math.round(part * 15).toString(16)).join("")));
    """)


def test_an_icon_has_its_size_and_colour_and_its_strokes_scale(live):
    made = build(live, '<icon name="demo:settings" size=48 color=$color/brand/>')
    assert "warnings" not in made
    assert fields(live, made["id"], "name width height children[0].strokeWeight") == ["demo:settings", 48, 48, 4]
    assert colors(live, made["id"]) == ["color/brand"] * 2


def test_an_icon_keeps_its_proportions(live):
    markup = '<row><icon src="demo:corner" name=Wide height=12/><icon name="demo:corner" size=1rem/></row>'
    names = build(live, markup)["names"]
    assert fields(live, names["Wide"], "width height") == [16, 12]
    assert fields(live, names["demo:corner"], "width height children[0].y children[0].height") == [16, 16, 2, 2]


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("corner", [32, 24, 0, 0, 8, 4]),
        ("corner-flipped", [32, 24, 24, 0, 8, 4]),
        ("corner-turned", [24, 32, 20, 0, 4, 8]),
        ("corner-both", [24, 32, 20, 24, 4, 8]),
        ("corner-back", [32, 24, 0, 0, 8, 4]),
    ],
)
def test_aliases_flip_and_turn(live, name, box):
    made = build(live, f'<icon name="demo:{name}"/>')["id"]
    found = value(live, made, "[n, n.findOne((v) => v.type === 'VECTOR')].map((v) => [v.x, v.y, v.width, v.height])")
    assert holds(found[0][2:] + found[1], box)


def test_a_set_is_asked_for_once_and_then_cached(api, project):
    first = find_icons(["demo:minus", "demo:cog", "demo:minus"])
    assert api.asked == ["/demo.json?icons=cog,minus"]
    assert find_icons(["demo:cog", "demo:logo"])["demo:cog"] == first["demo:cog"]
    assert api.asked[1:] == ["/demo.json?icons=logo"]
    (project / "home" / "icons" / "demo.cog.svg").write_bytes(b"\xff")
    assert find_icons(["demo:cog"])["demo:cog"] == first["demo:cog"]


def test_a_package_is_used_without_a_request(api, project, monkeypatch):
    iconify.install(project, {"prefix": "own", "icons": {"dot": {"body": SQUARE}, "big": {"body": "", "height": 512}}})
    (project / "app").mkdir()
    monkeypatch.chdir(project / "app")
    icons = find_icons(["own:dot", "own:big", "own:dots"])
    assert icons["own:dot"] == f'<svg width="16" height="16" viewBox="0 0 16 16">{SQUARE}</svg>'
    assert 'height="24"' in icons["own:big"]
    assert '"own:dot"' in icons["own:dots"].hint
    assert api.asked == []


@pytest.mark.parametrize("text", ["{", "[]", '{"icons": {"minus": 1}}', '{"icons": {"minus": {"body": 1}}}'])
def test_a_damaged_package_is_named(project, text):
    iconify.install(project).write_text(text)
    assert "icons.json is not an icon set" in find_icons(["demo:minus"])["demo:minus"].message


@pytest.mark.parametrize(
    ("name", "hint"),
    [("demo:setings", '"demo:settings"'), ("demu:cog", '"demo"'), ("demo:CornerBack", '"demo:corner-back"')],
)
def test_an_unknown_name_suggests_near_ones(live, name, hint):
    answer = live.attempt("figma_build", markup=f'<frame>\n<icon name="{name}"/></frame>').json["error"]
    assert (answer["line"], hint in answer["hint"]) == (2, True)


def test_only_well_formed_names_are_sent(api, project):
    names = ["cog", "", "../x:y", "demo:a&b", "demo:a,b", "demo:cog\n", "demo:" + "x" * 200]
    assert all(isinstance(icon, ToolError) for icon in find_icons(names).values())
    assert api.asked == []
    assert isinstance(find_icons(["demo:circle"])["demo:circle"], ToolError)


@pytest.mark.parametrize(("setting", "text"), [("FIGLOOP_NO_URLS", "1"), ("FIGLOOP_LOCAL_URLS", "0")])
def test_the_rules_for_image_urls_apply(api, project, monkeypatch, setting, text):
    monkeypatch.setenv(setting, text)
    error = find_icons(["demo:cog"])["demo:cog"]
    assert (error.code, api.asked) == ("URL_REFUSED", [])
    assert "@iconify-json/demo" in error.hint


@pytest.mark.parametrize(
    ("attributes", "inside", "wanted"),
    [
        ("", '<path fill="$color/brand" stroke="#f00" d="M0 0H8V8Z"/>', ["color/brand", "f00"]),
        ("", '<g style="fill: ${color/brand}">' + SQUARE + "</g>" + SQUARE, ["color/brand", "000"]),
        ("color=$color/brand", f'<g fill="currentColor">{SQUARE}</g><g fill=red>{SQUARE}</g>', ["color/brand", "f00"]),
        ("color=lime fill=currentColor", SQUARE, ["0f0"]),
        ("", f'<g color="$color/surface"><g fill="currentColor">{SQUARE}</g></g>', ["color/surface"]),
        ("color=lime", f'{SQUARE}<g fill="$color/brand">{SQUARE}</g>', ["0f0", "color/brand"]),
    ],
)
def test_colours_in_inline_svg(live, attributes, inside, wanted):
    made = build(live, f'<svg viewBox="0 0 8 8" size=16 {attributes}>{inside}</svg>')
    assert (colors(live, made["id"]), made.get("warnings")) == (wanted, None)


def test_a_variable_in_a_gradient_is_bound(live):
    drawing = prepare_svg('<svg><linearGradient><stop stop-color="$color/brand"/></linearGradient></svg>')
    marker = ElementTree.fromstring(drawing.source)[0][0].get("stop-color")
    made = build(live, f'<frame><rect size=8 fill="linear-gradient({marker}, red)"/></frame>')["id"]
    live.eval(
        f'await helpers.command("edit", {json.dumps({"id": made, "plan": json.dumps({"tints": drawing.tints})})})'
    )
    assert "linear-gradient(to bottom, $color/brand(#0000ff), #ff0000)" in read(live, made)


def test_an_unknown_variable_in_svg_is_a_mistake(live):
    assert "color/brand" in live.attempt("figma_build", markup='<svg><path fill="$color/brnd"/></svg>').text


def test_svg_from_a_file(live, tmp_path):
    source = '<?xml version="1.0"?><!-- <svg> --><svg width="8" height="4" id="x"><path d="M0 0H8V4Z"/></svg>'
    (tmp_path / "mark.svg").write_text(source, encoding="utf-8-sig")
    (tmp_path / "screen.txt").write_text('<svg src="mark.svg" width=32 color=red name=Mark/>')
    made = live.call("figma_build", path=str(tmp_path / "screen.txt")).json["id"]
    assert fields(live, made, "name width height children[0].width") == ["Mark", 32, 16, 32]
    assert colors(live, made) == ["f00"]
    assert "does not exist" in live.attempt("figma_build", markup=f'<svg src="{tmp_path}/none.svg"/>').text


def test_content_that_figma_drops_is_a_warning(live):
    svg = f'<svg viewBox="0 0 8 8"><foreignObject/><image href="a.png"/><g fill="$color/brand">{SQUARE}</g></svg>'
    assert "<style>" in live.call("figma_place_image", svg=svg.replace("<g ", "<style>g{}</style><g ")).text
    [warning] = build(live, svg)["warnings"]
    assert "<foreignObject>, <image> of another file" in warning
    placed = live.call("figma_place_image", svg=svg).json
    assert "<foreignObject>" in placed["notes"][0]
    assert colors(live, placed["id"]) == ["color/brand"]


def test_color_tints_an_instance_and_not_its_component(live):
    markup = '<component name=Logo><icon name="demo:logo"/></component><instance of=Logo name=Red color=$color/brand/>'
    names = build(live, markup)["names"]
    assert colors(live, names["Red"]) == ["color/brand"] * 2
    assert colors(live, names["Logo"]) == ["f00", "0f0"]


def test_an_edit_tints_and_is_undone(live):
    made = build(live, '<icon name="demo:logo"/>')["id"]
    before = live.rig.dump()
    assert_all_or_nothing(live, "figma_edit", nodeId=made, set={"color": "blue"})
    assert colors(live, made) == ["00f", "00f"]
    assert value(live, made, "n.children.map((v) => v.fills[0].opacity)") == [1, 0.5]
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before
    live.call("figma_edit", nodeId=made, replace=[{"old": 'name="demo:logo"', "new": 'name="demo:logo" color=red'}])
    assert colors(live, made) == ["f00", "f00"]


def test_paler_parts_stay_paler_and_an_old_colour_leaves_nothing(live):
    names = build(live, '<icon name="demo:logo" color=$color/brand/><icon name="demo:cog" fill=#0008/>')
    assert "warnings" not in names
    two_tone, pale = names["ids"]
    assert value(live, two_tone, "n.children.map((v) => v.opacity * v.fills[0].opacity)") == [1, 0.5]
    live.call("figma_edit", nodeId=pale, set={"color": "red"})
    assert value(live, pale, "n.children[1].fills[0].opacity") == 1


def test_color_is_refused_on_what_is_no_icon(live):
    markup = '<component-set name=Tag><component "color"=a><text>A</text></component><component "color"=b/>'
    made = build(live, markup + "</component-set><instance of=Tag name=One color=a/>")["names"]["One"]
    assert "is neither" in live.attempt("figma_edit", nodeId=made, set={"color": "red"}).text
    assert "does not take color" in live.attempt("figma_build", markup="<frame color=red><text>A</text></frame>").text


def test_any_text_is_rewritten_or_refused():
    parts = ["<svg", "<g", "</g>", "/>", ">", " fill=", " style=", " color=", " viewBox=", " width=", '"', "'", "$a"]
    parts += ["currentColor", "fill:", "${", "}", "<style>", "<!--", "0 0 0 0", "1e999", "4", " ", "$"]
    chance = random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices(parts, k=chance.randrange(14)))
        try:
            assert prepare_svg(text, parse_paints("red"), {"width": 2}).tints
        except ToolError as error:
            assert error.code == "BAD_PROPERTY"
