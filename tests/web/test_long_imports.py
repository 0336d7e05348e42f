"""An import is one write: all or nothing, and with progress while it runs."""

from tests.support.building import changes
from tests.support.harness import DEADLINE, require_browser
from tests.support.scene import held_once

require_browser()

CARD = """<div style="display:flex;gap:8px;padding:8px;background:#eee"><b>Plan</b><span>For teams</span>
<img width=9 height=9 src="data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=">
<svg width=10 height=10><path d="M0 0H5V5z"/></svg></div>"""


def test_an_import_that_fails_midway_leaves_nothing(open_live, tmp_path):
    live = open_live()
    saved = live.call("figma_import", html=CARD * 3, width=[400, 300], out=str(tmp_path / "cards.json")).json["path"]
    live.rig.stats(reset=True)
    live.call("figma_import", path=saved, components=True)
    writes = live.rig.stats()["writes"]
    before = live.rig.dump()
    for write in range(1, writes, writes // 12):
        live.rig.fail_at(write)
        assert live.error("figma_import", path=saved, components=True).get("rolledBack") is not False
        assert not changes(before, live.rig.dump()), f"write {write} of {writes}"


def test_a_long_import_sends_progress_from_the_browser_and_from_figma(open_live):
    live = open_live()
    rows = "".join(f'<p style="margin:0;font-size:{10 + row % 50}px">Row {row}</p>' for row in range(2100))
    with held_once(live, "figma.currentPage.children.length", "figma_import", html=rows) as request:
        messages = [live.notifications.get(timeout=DEADLINE)["params"]["message"]]
        while not messages[-1].startswith("Running in Figma"):
            messages.append(live.notifications.get(timeout=DEADLINE)["params"]["message"])
    assert messages[:3] == ["Opening the page", "Reading the page at 1280 px", "Working out the layout"]
    assert live.answer(request).json["layers"] > 2100
