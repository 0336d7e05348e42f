"""Inline SVG that is scaled, or drawn from shared parts with <use>."""

import re

import pytest

from tests.support.capturing import text_of, words_in
from tests.support.harness import require_browser

require_browser()

SPRITES = (
    "<svg width=300 height=100 style='position:absolute'><defs><circle id=dot cx=9 cy=9 r=9 />"
    "<g id=chart><rect width=9 height=9 /><text x=20 y=30 font-size=10>Label</text></g></defs></svg>"
)


def test_a_drawing_with_use_is_styled_by_its_place_among_its_siblings(arranged):
    rules = "<style>#row svg:nth-child(1){color:#f00} #row svg:last-child{color:#00f}</style>"
    dot = "<svg width=20 height=20 fill=currentColor><use href=#dot /></svg>"
    result = arranged(f"{rules}{SPRITES}<div id=row>{dot * 3}</div>")
    fills = [re.search('fill="(#.*?)"', svg)[1] for svg in result.svgs.values()]
    fills = fills or [layer.fills[0].color.hex for layer in result.design.walk() if layer.type == "VECTOR"]
    assert fills == ["#ff0000", "#000000", "#0000ff"]


def test_definitions_leave_no_layer(arranged):
    result = arranged(f"{SPRITES}<p>Page")
    assert (words_in(result.design.root), result.svgs) == (["Page"], {})


def test_text_shows_wherever_it_is_used(arranged):
    chart = "<svg width=200 height=100 viewBox='0 0 100 50' style='display:block'><use href=#chart x=5 /></svg>"
    labels = [layer for layer in arranged(SPRITES + chart * 2).design.walk() if layer.text]
    assert [(round(one.box.x), one.box.y // 100, one.text.font.size) for one in labels] == [(50, 0, 20), (50, 1, 20)]


@pytest.mark.parametrize(
    ("outer", "view", "group", "size"),
    [(1, 20, 1, 2), (1, 400, 1, 40), (1, 200, 2, 10), (2, 200, 1, 10)],
    ids=["enlarged", "reduced", "in a group", "by CSS"],
)
def test_scaled_text_is_like_text_of_that_size(arranged, outer, view, group, size):
    def label(outer, view, group, size):
        text = f"<g transform='scale({group})'><text x={size} y={2 * size} font-size={size}>Total</text></g>"
        svg = f"<svg width=200 height=200 viewBox='0 0 {view} {view}'>{text}</svg>"
        layer = text_of(arranged(f"<div style='transform:scale({outer});transform-origin:0 0'>{svg}</div>"), "Total")
        return (*layer.box, layer.text.font.size, layer.text.font.line_height)

    assert label(outer, view, group, size) == pytest.approx(label(1, 200, 1, 20), abs=1.5)


@pytest.mark.parametrize("between", ["", "\n  "])
@pytest.mark.parametrize(("second", "step"), [("x=100 dy=20", (0, 20)), ("x=100 y=75", (0, 45)), ("x=200", (100, 0))])
def test_spans_that_are_placed_apart_stay_apart(arranged, second, step, between):
    spans = f"<tspan x=100>Total</tspan>{between}<tspan {second}>net <tspan fill=red>sales</tspan></tspan>"
    result = arranged(f"<svg width=300 height=100><text y=30 text-anchor=middle>{spans}</text></svg>")
    assert words_in(result.design.root) == ["Total", "net sales"]
    one, other = text_of(result, "Total").box, text_of(result, "net").box
    assert (other.centre_x - one.centre_x, other.y - one.y) == pytest.approx(step, abs=3)


def test_scaled_text_that_is_set_precisely_has_the_height_of_a_line(arranged):
    text = "<text x=22 y=14 font-size=7 text-rendering=geometricPrecision>Total</text>"
    layer = text_of(arranged(f"<svg width=160 height=80 viewBox='0 0 80 40'>{text}</svg>"), "Total")
    assert layer.box.height == pytest.approx(17, abs=2)


@pytest.mark.parametrize("tag", ["defs", "symbol", "clipPath", "mask", "pattern", "marker", "filter", "linearGradient"])
def test_the_text_of_a_definition_is_no_layer(arranged, tag):
    drawing = f"<{tag} id=unused><text y=20>Unseen</text></{tag}><text y=50>Seen</text>"
    page = f"<svg width=200 height=60><g id=all>{drawing}</g></svg><svg width=200 height=60><use href=#all /></svg>"
    assert words_in(arranged(page).design.root) == ["Seen", "Seen"]
