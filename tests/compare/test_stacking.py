"""Content that is in its place, but on the wrong side of a box."""

import pytest

from tests.support.harness import require_browser

DESIGN = """<column width=400 gap=-60 fill=#fff {}><rect name=Cover width=400 height=100 fill=#00f/>
<column width=400 height=120><text size=16 line-height=24>Jessica</text></column></column>"""
PAGE = """<main style='display:flex;flex-direction:column;width:400px;background:#fff;font:16px/24px Inter'>
<div style='height:100px;background:#00f;{}'></div><div style='margin-top:-60px;height:120px;{}'>Jessica</div></main>"""
LIFTED = "position:relative"


@pytest.mark.parametrize(
    "stacking, cover, card, expected",
    [
        ("", "", "", []),
        ("", LIFTED, LIFTED, []),
        ("", LIFTED, "", [('above "Cover"', "below it")]),
        ("first-on-top", LIFTED, "", []),
        ("first-on-top", "", LIFTED, [('below "Cover"', "above it")]),
    ],
)
def test_text_on_the_other_side_of_a_box_is_found(live, stacking, cover, card, expected):
    require_browser()
    root = live.call("figma_build", markup=DESIGN.format(stacking)).json["id"]
    found = live.call("figma_compare", nodeId=root, html=PAGE.format(cover, card), selector="main").json["differences"]
    assert [(one["design"], one["page"]) for one in found if one["property"] == "z-index"] == expected


def test_a_background_with_a_negative_z_index_is_behind_the_text(live):
    require_browser()
    root = live.call("figma_build", markup=DESIGN.format("")).json["id"]
    html = PAGE.format(f"{LIFTED};z-index:-1", "").replace("background:#fff", "isolation:isolate")
    found = live.call("figma_compare", nodeId=root, html=html, selector="main").json["differences"]
    assert "z-index" not in [one["property"] for one in found]
