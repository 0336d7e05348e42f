"""Mistakes in pages that were written by hand, and in figloop's own code. One browser serves each page."""

import json

import pytest

from figloop.compare import compare
from figloop.compare.report import entry
from figloop.design.snapshot import read_snapshot
from figloop.web.capture import capture
from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support import mistakes, planting, render
from tests.support.harness import require_browser, require_module


@pytest.fixture(scope="module", params=list(mistakes.EDITS))
def screen(request, live, tmp_path_factory):
    require_browser()
    return request.param, read_snapshot(planting.built(live, request.param, tmp_path_factory.mktemp("screen"))[1])


def opened(path, design):
    return open_page(Source.of({"path": str(path)}), round(design.root.width), height=round(design.root.height))


def test_another_structure_is_no_difference_and_each_mistake_is_named(screen, tmp_path):
    name, design = screen
    with opened(planting.hand_written(name, tmp_path), design) as page:
        assert compare(design.root, capture(page)).groups == []
        missed, strays = [], []
        for old, new, properties, names in mistakes.EDITS[name]:
            html = planting.hand_written(name, tmp_path, (old, new)).read_text(encoding="utf-8")
            page.evaluate(f"document.documentElement.innerHTML = {json.dumps(html)}; document.body.offsetTop")
            page.evaluate("document.fonts.ready.then(() => 0)")
            found = [entry(group, design) for group in compare(design.root, capture(page)).groups]
            is_found, others = mistakes.judge(found, properties, names)
            missed += [] if is_found else [(new, found)]
            strays += others
    assert missed == [] and len(strays) <= 4, strays


@pytest.mark.parametrize("target", ["react", "vue"])
def test_generated_components_differ_from_their_design_only_where_they_are_changed(screen, tmp_path, target):
    render.require_renderer()
    _, design = screen
    with opened(planting.generated(design, tmp_path / "src", target), design) as page:
        element_of = planting.untag(page)
        clean = compare(design.root, capture(page))
        assert clean.groups == [] and clean.paired == clean.shown > 10
        text = next(layer for layer in design.walk(hidden=False) if layer.text and element_of(layer))
        page.evaluate(f"{element_of(text)}.style.color = '#ff00ff'")
        [found] = [entry(group, design) for group in compare(design.root, capture(page)).groups]
    assert (found["layer"], found["property"]) == (text.id, "color")


def test_generated_code_without_ids_has_only_the_differences_that_are_planted(screen, tmp_path):
    require_module("PIL")
    _, design = screen
    with opened(planting.generated(design, tmp_path), design) as page:
        element_of = planting.untag(page)
        assert compare(design.root, capture(page)).groups == []
        trials = list(planting.trials(page, design.root, element_of, 0))
    verdicts = [planting.judge(plants, design, compare(design.root, page).groups) for plants, page in trials]
    count = sum(len(plants) for plants, _ in trials)
    assert count > 20 and sum(len(missed) for missed, _ in verdicts) <= count * 0.1, verdicts
    assert sum(len(strays) for _, strays in verdicts) <= count / 4


def test_a_moved_badge_is_not_hidden_by_a_difference_beside_it(live):
    require_browser()
    html = """<div style="position:relative;width:300px;padding:30px;background:#eee;font:16px Inter">
    <i style="position:absolute;top:0;{}:16px;background:red">New</i><h3>Plan</h3>
    <p style="display:flex;gap:{}px"><b>400</b><span>berths</span></p></div>"""
    root = live.call("figma_import", html=html.format("right", 8), selector="div").json["id"]
    found = live.call("figma_compare", nodeId=root, html=html.format("left", 14), selector="div").json["differences"]
    assert {one["property"] for one in found} == {"gap", "x"}


def differences_after(live, html, old, new):
    """Imports the HTML's first div, which must then match, and compares it with an edited page."""
    require_browser()
    html = "<style>div{font:16px/24px Inter}</style>" + html
    root = live.call("figma_import", html=html, selector="div").json["id"]
    pages = (html, html.replace(old, new))
    same, found = (
        live.call("figma_compare", nodeId=root, html=one, selector="div").json["differences"] for one in pages
    )
    assert same == []
    return [(one["property"], one["design"], one["page"]) for one in found]


@pytest.mark.parametrize("kind", ["linear", "radial"])
def test_a_slightly_wrong_colour_in_a_gradient_is_found(live, kind):
    html = f"<div style='width:300px;padding:40px;background:{kind}-gradient(#f7ecfa, #fff)'>Visit</div>"
    shown = (f"{kind}-gradient({shade}, #ffffff)" for shade in ("#f7ecfa", "#e9f7f5"))
    assert differences_after(live, html, "#f7ecfa", "#e9f7f5") == [("background", *shown)]


@pytest.mark.parametrize(("width", "found"), [("auto", []), ("fit-content", ["color"])])
def test_a_gradient_in_text_is_compared_where_the_letters_are(live, width, found):
    paint = "linear-gradient(90deg, #ff0000, #0000ff)"
    text = f'<text width=fill size=20 line-height=30 color="{paint}">Company</text>'
    frame = live.call("figma_build", markup=f"<column width=400 fill=#fff>{text}</column>").json["id"]
    style = f"margin:0;width:{width};font:20px/30px Inter;background:{paint};background-clip:text;color:transparent"
    html = f"<div style='width:400px;background:#fff'><p style='{style}'>Company</p></div>"
    differences = live.call("figma_compare", nodeId=frame, html=html).json["differences"]
    assert [one["property"] for one in differences] == found


def test_cells_of_one_colour_are_a_row_of_that_colour(live):
    html = """<style>th{background:#cdeeee}th,td{padding:12px;text-align:left}</style><div style=width:600px>
    <table cellspacing=0 width=600><tr><th>Day<th>Doctor<th>Fee<tr><td>Monday<td>Berg<td>45</table></div>"""
    assert differences_after(live, html, "#cdeeee", "#eecdee") == [("background", "#cdeeee", "#eecdee")]


def test_an_extra_box_is_given_with_its_size(live):
    html = "<div style='position:relative;width:400px;height:200px;background:#eee'>Visit<!----></div>"
    box = "<p style='position:absolute;top:50px;width:270px;height:40px;background:red'></p>"
    assert differences_after(live, html, "<!---->", box) == [("extra", "nothing", "box 270x40")]


def test_a_padding_is_given_as_the_page_has_it(live):
    html = """<style>p{margin:0}</style><div style='width:400px;background:#eee;padding:8px'>
    <section style='padding:32px;background:#fff;display:flex;flex-direction:column;align-items:start'>
    <b>Plan</b><p>Free</p></section></div>"""
    assert differences_after(live, html, "32px", "24px") == [("padding", "32px", "24px")]


@pytest.mark.parametrize("target", ["html", "react"])
def test_generated_text_of_two_sizes_is_as_tall_as_its_lines(live, tmp_path, target):
    render.require_renderer()
    texts = "".join(
        f"<text width=200 size=14 line-height=48><span size=32>€49</span>{' a month' * count}</text>"
        for count in (1, 5)
    )
    root = live.call("figma_build", markup=f"<column>{texts}</column>").json["id"]
    entry = live.call("figma_code", nodeId=root, format=target, out=str(tmp_path / "src")).json["files"][0]
    heights = '[...document.querySelectorAll("p")].map((text) => text.offsetHeight)'
    [seen] = render.measure({target: (entry, [render.view(200, evaluate=heights)])})[target]
    assert seen["value"] == [48, 96]


@pytest.mark.parametrize("place", ["position:absolute;left:9px;top:9px", ""])
def test_a_bare_vector_is_compared_with_the_shape_in_its_svg(live, place):
    html = f"""<div style='position:relative;width:200px;background:#eee'>
    <p style='display:grid;place-items:center;width:34px;height:34px'><svg style='{place}' width=16 height=16
    viewBox='0 0 24 24' fill=none stroke=teal stroke-width=2><path d='M4 6h14M4 12h14M4 16h14'/></svg></p>Menu</div>"""
    assert "width" in [one[0] for one in differences_after(live, html, "width=16 height=16", "width=30 height=30")]


def test_inset_shadows_on_several_sides_are_one_border(live):
    require_browser()
    markup = "<frame width=200 height=80 fill=#fff stroke=#888888 stroke-width='1 1 1 0'/>"
    root = live.call("figma_build", markup=markup).json["id"]
    lines = "inset 0 1px #888, inset -1px 0 #888, inset 0 -1px #888"
    html = f"<div style='width:200px;height:80px;background:#fff;box-shadow:{lines}'></div>"
    assert live.call("figma_compare", nodeId=root, html=html, selector="div").json["differences"] == []


@pytest.mark.parametrize("angle", [45, 90, 135])
def test_stripes_equal_their_import_and_other_stripes_are_shown_as_other(live, angle):
    stripes = f"repeating-linear-gradient({angle}deg,#c8102e 0 20px,#fff 20px 40px)"
    html = f"<div style='width:1280px'>Visit<p style='height:40px;background:{stripes}'></p></div>"
    [(name, design, page)] = differences_after(live, html, "20px,#fff 20px 40px", "50px,#fff 50px 100px")
    assert name == "background" and design != page


PICTURE = (
    "url(data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5Er"
    "kJggg==) center/cover"
)
VEIL = "linear-gradient(#1b1b24, #c8102e66)"


@pytest.mark.parametrize(
    "below, old, new, shown",
    [
        (PICTURE, "#1b1b24", "#00ff00", "linear-gradient(#00ff00, #c8102e66)"),
        (PICTURE, f"{VEIL},", "", "none"),
        ("linear-gradient(#0000ff, #ffffff)", "#0000ff", "#00ff00", "linear-gradient(#00ff00, #ffffff)"),
    ],
    ids=["recoloured", "missing", "below"],
)
def test_each_gradient_of_a_background_is_compared(live, below, old, new, shown):
    html = f"<div style='width:300px;padding:40px;background:{VEIL},{below}'>Visit</div>"
    assert differences_after(live, html, old, new) == [("background", VEIL if below == PICTURE else below, shown)]
