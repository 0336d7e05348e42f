"""An imported page follows new words as the web page would."""

import pytest

from tests.support.harness import require_browser

require_browser()

BUTTON = '<a style="display:inline-block;padding:12px 24px;background:teal;color:#fff;margin:%s">%s</a>'
PAGE = """<!doctype html><body style="margin:0;font:16px/24px Inter"><div style="padding:40px;background:#eee">
<p>%s</p><div style="%s">%s</div></div></body>"""
WORDS = "Words that wrap in many lines. " * 12
EDGES = """const boxes = figma.currentPage.findAll((one) => one.type === "TEXT" && one.characters.startsWith("Go"))
  .map((one) => one.parent.absoluteBoundingBox);
return [Math.min(...boxes.map((box) => box.x)), Math.max(...boxes.map((box) => box.x + box.width))];"""


def moves(live, css, buttons):
    """How far the buttons' left and right edges move when a label gets longer."""
    root = live.call("figma_import", html=PAGE % (WORDS, css, buttons), width="1280").json["id"]
    before = live.call("figma_eval", code=EDGES).json["result"]
    reword = {"command": "replace_text", "params": {"nodeId": root, "map": {"Go": "Go and order your first box"}}}
    live.call("figma_batch", commands=[reword])
    after = live.call("figma_eval", code=EDGES).json["result"]
    return [new - old for old, new in zip(before, after)]


@pytest.mark.parametrize("css", ["text-align:center", "display:flex;justify-content:center"])
@pytest.mark.parametrize("labels", [["Go"], ["Go", "Go back"]])
def test_centred_buttons_with_a_margin_on_one_side_stay_centred(open_live, css, labels):
    left, right = moves(open_live(), css, "".join(BUTTON % ("0 8px 0 0", label) for label in labels))
    assert right > 50 and left == pytest.approx(-right, abs=1)


def test_a_button_at_the_start_stays_there(open_live):
    left, right = moves(open_live(), "", BUTTON % ("0 0 0 8px", "Go"))
    assert left == 0 and right > 50


def test_a_page_that_ends_within_a_pixel_grows_with_its_content(open_live):
    live = open_live()
    page = """<!doctype html><html style="height:100%"><body style="height:100%;margin:0">
<div style="height:1500.25px;background:teal"></div><p style="margin:0;font:16px/24px Inter">End</p>"""
    live.call("figma_import", html=page, width="1280")
    assert (
        live.call("figma_eval", code="return figma.currentPage.children[0].layoutSizingVertical").json["result"]
        == "HUG"
    )
