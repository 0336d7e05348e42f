"""A page is read as a visitor first sees it, although it has been scrolled through."""

import pytest

from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.harness import require_browser

PAGE = """<!doctype html><style>nav { position: fixed; background: rgb(0, 0, 255); transition: background 5s }
nav.scrolled { background: rgb(255, 0, 0) }</style><nav id=bar>Home</nav><div style="height:4000px"></div>
<script>const update = () => bar.classList.toggle("scrolled", scrollY > 100); let timer;
addEventListener("scroll", () => { HANDLER })</script>"""
HANDLERS = {
    "debounced": "if (!timer) update(); clearTimeout(timer); timer = setTimeout(update, 150)",
    "throttled": "if (!timer) { update(); timer = setTimeout(() => timer = 0, 200) }",
}


@pytest.mark.parametrize("handler", HANDLERS)
def test_a_bar_that_a_script_changes_on_scrolling_has_its_first_look(handler):
    require_browser()
    with open_page(Source.of({"html": PAGE.replace("HANDLER", HANDLERS[handler])})) as page:
        assert page.evaluate("getComputedStyle(document.querySelector('nav')).backgroundColor") == "rgb(0, 0, 255)"


COVERED = """<!doctype html><div id=cover style="position:fixed;inset:0;background:#fff;transition:.3s">Loading</div>
<h1>Orders</h1><script>SCRIPT</script>"""


def test_a_loading_screen_is_waited_out():
    require_browser()
    script = "onload = () => setTimeout(() => cover.style.opacity = 0, 1200)"
    with open_page(Source.of({"html": COVERED.replace("SCRIPT", script)})) as page:
        assert page.evaluate("getComputedStyle(document.querySelector('div')).opacity") == "0"
        assert not page.notes


def test_a_loading_screen_that_stays_is_named(monkeypatch):
    require_browser()
    monkeypatch.setattr("figloop.web.page.SETTLE_SECONDS", 0.2)
    with open_page(Source.of({"html": COVERED.replace("SCRIPT", "")})) as page:
        assert "loading screen" in " ".join(page.notes)


@pytest.mark.parametrize("write", ["total.innerHTML = count", "total.firstChild.data = count"])
def test_a_number_that_counts_up_has_its_last_value(write):
    require_browser()
    step = f"let count = 0; (function step() {{ count++; {write}; if (count < 60) requestAnimationFrame(step) }})()"
    with open_page(Source.of({"html": f"<!doctype html><h1 id=total>0</h1><script>{step}</script>"})) as page:
        assert page.evaluate("document.querySelector('h1').textContent") == "60"
