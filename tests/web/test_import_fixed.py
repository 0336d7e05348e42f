"""Figma fixes only a frame's last children, so an import must not pin a layer that scrolls in the page."""

import pytest

from tests.support.harness import require_browser

require_browser()

SIDEBAR = "<div id=sidebar style='position:fixed;z-index:1;top:0;width:200px;height:100%;background:tan'>Menu</div>"
BAR = "<div id=bar style='position:absolute;z-index:2;top:0;left:{}px;right:0;background:gold'>Hello</div>"
CONTENT = "<main style='margin-left:200px;padding-top:80px;height:1500px'>Words</main>"
FIXED = """const frame = await figma.getNodeByIdAsync("%s");
return frame.children.slice(frame.children.length - frame.numberOfFixedChildren).map((child) => child.name);"""


@pytest.mark.parametrize(("left", "fixed"), [(200, ["Sidebar"]), (0, [])])
def test_a_bar_in_front_of_a_fixed_sidebar_still_scrolls(live, tmp_path, left, fixed):
    page = tmp_path / "page.html"
    page.write_text(f"<!doctype html><html><body style='margin:0'>{SIDEBAR}{BAR.format(left)}{CONTENT}</body></html>")
    reply = live.call("figma_import", path=str(page)).json
    assert live.call("figma_eval", code=FIXED % reply["id"]).json["result"] == fixed
    assert any("fixed" in note for note in reply.get("notes", ())) == (not fixed)


@pytest.mark.parametrize("size", ["height:calc(100vh - 60px)", "height:calc(100% - 60px)"])
def test_the_menu_in_a_sidebar_reaches_the_end_of_the_page(live, tmp_path, size):
    menu = f"<div style='height:60px'>Brand</div><div id=links style='{size};overflow:auto;background:red'>Home</div>"
    page = tmp_path / "page.html"
    page.write_text(
        f"<!doctype html><html><body style='margin:0'>{SIDEBAR.replace('Menu', menu)}{CONTENT}</body></html>"
    )
    root = live.call("figma_import", path=str(page)).json["id"]
    code = f"return (await figma.getNodeByIdAsync('{root}')).findOne((one) => one.name === 'Links').height"
    assert live.call("figma_eval", code=code).json["result"] == 1520
