"""figma_compare with a real browser, against pages that were written by hand with another structure."""

import contextlib
import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import server
from figloop.bridge import agent
from figloop.core.pictures import pixel_size
from tests.support import planting
from tests.support.harness import ROOT, require_browser

WIDER_CARDS = ".body { margin: 24px", ".body { margin: 32px"


@pytest.fixture(scope="module")
def pricing(live, tmp_path_factory):
    require_browser()
    return planting.built(live, "pricing", tmp_path_factory.mktemp("pricing"))


def test_one_wrong_padding_is_one_difference_with_a_picture(live, pricing, tmp_path):
    path = planting.hand_written("pricing", tmp_path, WIDER_CARDS)
    answer = live.call("figma_compare", nodeId=pricing[0], path=str(path), picture=True)
    [found] = answer.json["differences"]
    assert [found[key] for key in ("number", "name", "property", "design", "page", "count")] == [
        *(1, "Solo", "padding", "24px", "32px", 3)
    ]
    assert found["element"].endswith("div.card") and len(found["alsoOn"]) == 2
    assert 1900 < pixel_size(answer.pictures[0])[0] <= 2000


def test_a_selector_compares_a_part_in_the_window_of_its_screen(live, pricing, tmp_path):
    path = planting.hand_written("pricing", tmp_path, ("Ten projects", "Six projects"))
    part = {
        "nodeId": live.eval(
            f"return (await figma.getNodeByIdAsync('{pricing[0]}')).findOne((n) => n.name === 'Team').id"
        ),
        "selector": ".cell:nth-child(2) .card",
    }
    [found] = live.call("figma_compare", path=str(path), **part).json["differences"]
    assert (found["property"], found["design"], found["page"]) == ("text", "Ten projects", "Six projects")


def test_strict_fails_a_job_that_has_no_figma(offline, pricing, tmp_path):
    def run(*edits, **more):
        path = planting.hand_written("pricing", tmp_path, *edits)
        arguments = {"snapshot": str(pricing[1]), "path": str(path), "strict": True, **more}
        done = offline.home.command("--call", "figma_compare", json.dumps(arguments))
        return done.returncode, [one["property"] for one in json.loads(done.stdout)["differences"]]

    assert run(("Northwind", "Southwind"), ignore="text") == (0, [])
    assert run(WIDER_CARDS, out=str(tmp_path / "both.jpg")) == (1, ["padding"])
    assert (tmp_path / "both.jpg").read_bytes().startswith(b"\xff\xd8")


def test_a_font_that_did_not_load_is_one_note(live, tmp_path):
    require_browser()
    texts = "".join(f"<text font=Roboto size=16>{words}</text>" for words in ("Wide letters", "Next"))
    markup = f"<row width=400 padding=8 gap=8>{texts}</row>"
    root = live.call("figma_build", markup=markup).json["id"]
    style = "@font-face{font-family:Roboto;src:url(gone.woff2)}body{font:16px/19px Roboto,monospace}"
    html = f'<style>{style}</style><div style="display:flex;gap:8px;padding:8px"><a>Wide letters</a><a>Next</a></div>'
    answer = live.call("figma_compare", nodeId=root, html=html).json
    assert answer["differences"] == [] and "Roboto did not load, so 2 text" in answer["notes"][0]


@pytest.fixture
def held_page():
    """A page's address, an event that it was asked for, and one that lets it be answered."""
    require_browser()
    asked, released = threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.set()
            released.wait(60)
            with contextlib.suppress(OSError):  # a cancelled browser has left
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Late words")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        server.spawn(site.serve_forever)
        yield f"http://127.0.0.1:{site.server_port}/", asked, released
        released.set()
        site.shutdown()


def begin_comparison(**arguments):
    results = queue.Queue()
    call = agent.ToolCall(agent.Agent(None), "figma_compare", deliver=results.put)
    server.spawn(call.accept({"snapshot": str(ROOT / "docs" / "example.json"), **arguments}))
    return call, results


def test_a_slow_comparison_gives_a_handle_and_its_result_later(held_page, monkeypatch):
    url, _, released = held_page
    monkeypatch.setattr(agent, "REPLY_WITHIN", 0.1)
    call, results = begin_comparison(url=url, strict=True)
    handle = json.loads(results.get(timeout=30).text)["error"]["handle"]
    released.set()
    assert call.finished.wait(120) and results.empty()
    late = call.agent.call_tool("figma_history", {"action": "result", "handle": handle})
    assert late.is_error and "Late words" in late.text and json.loads(late.text)["differences"]


def test_a_cancelled_comparison_ends_while_the_page_hangs_and_saves_nothing(held_page, tmp_path):
    url, asked, _ = held_page
    call, _ = begin_comparison(url=url, out=str(tmp_path / "both.jpg"))
    assert asked.wait(60)
    call.cancel()
    assert call.finished.wait(30) and json.loads(call.result.text)["error"]["code"] == "CANCELLED"
    assert not (tmp_path / "both.jpg").exists()


def test_a_comparison_that_is_cancelled_before_its_picture_saves_nothing(monkeypatch, tmp_path):
    require_browser()
    call = agent.ToolCall(agent.Agent(None), "figma_compare")
    monkeypatch.setattr("figloop.tools.compare._notes", lambda *_: call.cancel() or [])
    given = {"snapshot": str(ROOT / "docs" / "example.json"), "html": "<p>a", "out": str(tmp_path / "both.jpg")}
    assert json.loads(call.accept(given)().text)["error"]["code"] == "CANCELLED"
    assert not (tmp_path / "both.jpg").exists()


def test_the_picture_needs_a_free_name_that_fits_a_jpeg(offline, tmp_path):
    (tmp_path / "taken.jpg").write_text("mine")
    for name, code in (("both.png", "BAD_ARGUMENT"), ("taken.jpg", "FILE_EXISTS")):
        assert offline.error("figma_compare", html="<p>a", out=str(tmp_path / name))["code"] == code


def test_mistakes_are_named_before_a_browser_starts(offline):
    snapshot = str(ROOT / "docs" / "example.json")
    assert "url, path and html" in offline.error("figma_compare", snapshot=snapshot)["hint"]
    assert offline.error("figma_compare", snapshot=snapshot, html="<p>a", ignore="colour")["code"] == "BAD_ARGUMENT"


@pytest.mark.parametrize("side", ["top", "bottom"])
def test_a_table_with_a_caption_is_like_its_import(live, side):
    require_browser()
    html = (
        "<body style='background:#000;font:16px Inter'><table style='width:300px;background:#fff;border:2px solid red'>"
        f"<caption style='color:#fff;padding:8px;caption-side:{side}'>Hours</caption><tr><td>Mon<td>8-18</table>"
    )
    root = live.call("figma_import", html=html, width="400").json["id"]
    assert live.call("figma_compare", nodeId=root, html=html).json["differences"] == []
