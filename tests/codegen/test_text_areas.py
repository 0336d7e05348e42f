"""A text area shows the lines of its design, in Chromium."""

import pytest

from figloop.design.document import read_design
from tests.support import render
from tests.support.made_up import text
from tests.support.render.specimens import WHITE, auto, paint, sized

render.require_renderer()

# Without its least height, a text area is as high as the lines that it shows.
LINES = """[...document.querySelectorAll("textarea")].map((area) => {
  Object.assign(area.style, { height: "auto", minHeight: 0 });
  return Math.round(area.offsetHeight / parseFloat(getComputedStyle(area).lineHeight));
})"""


@pytest.mark.parametrize("target", render.TARGETS)
def test_a_text_area_keeps_its_line_breaks(target, tmp_path):
    def field(mark, resize, across, width):
        style = {"textAutoResize": resize, "fontSize": 15, "lineHeightPx": 18, "lineHeightUnit": "PIXELS"}
        lines = text(f"Side gate.{mark}Ring twice", style, box=(0, 0, width, 36), **sized(across, "HUG"))
        return auto("VERTICAL", lines, name="Text area", box=(0, 0, 380, 36), fills=paint(WHITE))

    sizes = ("WIDTH_AND_HEIGHT", "HUG", 80), ("WIDTH_AND_HEIGHT", "FIXED", 360), ("HEIGHT", "FIXED", 360)
    fields = [field(mark, *size) for mark in "\n\u2028" for size in sizes]
    entry = render.write(read_design(auto("VERTICAL", *fields, box=(0, 0, 400, 300))), target, tmp_path)
    views = [render.view(width, evaluate=LINES) for width in (400, 320)]
    assert [view["value"] for view in render.measure({"page": (entry, views)})["page"]] == [[2] * 6] * 2


def test_a_text_area_of_fixed_height_scrolls_and_does_not_outgrow_its_box(tmp_path):
    style = {"textAutoResize": "NONE", "fontSize": 15, "lineHeightPx": 18, "lineHeightUnit": "PIXELS"}
    lines = text("Many more words. " * 30, style, box=(0, 0, 200, 36), **sized("FIXED", "FIXED"))
    lines["absoluteRenderBounds"] = lines["absoluteBoundingBox"]
    field = auto("VERTICAL", lines, name="Text area", box=(0, 0, 200, 36), fills=paint(WHITE))
    entry = render.write(read_design(auto("VERTICAL", field, box=(0, 0, 400, 300))), "html", tmp_path)
    views = [render.view(400, evaluate="document.querySelector('textarea').offsetHeight")]
    assert render.measure({"page": (entry, views)})["page"][0]["value"] == 36
