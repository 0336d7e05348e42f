"""Text that runs out of its box on one side only."""

import pytest

from tests.support.harness import require_browser

WORDS = "Many more words are here than this small box has room for, by a long way, and then some."
DESIGN = """<column width=400 height=200 padding=20 fill=#fff><column width=200 height=64 padding=8 fill=#eee {}>
<text width=fill height=fill size=16 line-height=24>{}</text></column></column>"""
PAGE = """<main style='width:360px;height:160px;padding:20px;background:#fff;font:16px/24px Inter'>
<div style='width:184px;height:48px;padding:8px;background:#eee;{}'>{}</div></main>"""


@pytest.mark.parametrize(
    "clip, style, spilling",
    [
        ("clip", "overflow:hidden", []),
        ("", "", []),
        ("clip", "", ["page"]),
        ("clip", "white-space:nowrap", ["page"]),
        ("", "overflow:hidden", ["design"]),
    ],
)
def test_text_that_spills_out_of_its_box_is_found(live, clip, style, spilling):
    require_browser()
    root = live.call("figma_build", markup=DESIGN.format(clip, WORDS)).json["id"]
    found = live.call("figma_compare", nodeId=root, html=PAGE.format(style, WORDS), selector="main").json["differences"]
    assert [one["property"] for one in found] == ["overflow"] * len(spilling)
    assert [side for one in found for side in ("design", "page") if "out of" in one[side]] == spilling
