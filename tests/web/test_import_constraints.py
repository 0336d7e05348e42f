"""An absolute layer keeps to the edges that hold it, where Figma's font makes its frame taller than the page's box."""

import pytest

from tests.support.harness import require_browser

require_browser()

# The browser lacks Poppins, and its fallback is narrower.
PAGE = """<!doctype html><body style="margin:0"><div style="position:relative;width:300px;background:navy">
<p style="margin:0;font:16px/24px Poppins,serif">%s</p>
<div id=held style="position:absolute;left:0;width:100px;background:#f008;%s"></div></div><p>End</p></body>"""
MEASURE = """const held = figma.currentPage.findOne((one) => one.name === "Held");
return [held.y, held.parent.height - held.y - held.height];"""


@pytest.mark.parametrize(("css", "top"), [("bottom:10px;height:20px", None), ("top:5px;bottom:10px", 5)])
def test_a_layer_held_by_the_bottom_follows_it(open_live, css, top):
    live = open_live()
    reply = live.call("figma_import", html=PAGE % ("Words that wrap in many lines. " * 12, css)).json
    above, below = live.call("figma_eval", code=MEASURE).json["result"]
    assert below == 10 and top in (None, above)
    assert "warnings" not in reply
