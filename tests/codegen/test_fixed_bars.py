"""A bar that the design marks as fixed stays in view, however the source spells that."""

import json

import pytest

from figloop.design.document import read_design
from figloop.design.snapshot import read_snapshot
from tests.support import render
from tests.support.building import build
from tests.support.harness import recorded
from tests.support.made_up import node
from tests.support.render.specimens import GREY, WHITE, auto, paint, shadow, sized, words

# How far scrolling everything to its end moves each layer.
MOVED = """(() => {
  const tops = () => %s.map((id) => document.querySelector(`[data-node="${id}"]`).getBoundingClientRect().top);
  const before = tops();
  for (const element of document.querySelectorAll(%r)) element.scrollTop = 5000;
  return tops().map((top, at) => top - before[at]);
})()"""


def bar(**fields):
    return auto(
        "HORIZONTAL", words("Title", (0, 0, 90, 20)), box=(0, 0, 375, 50), id="bar", fills=paint(GREY), **fields
    )


def lines(end=600):
    return [words(f"Line {top}", (20, top, 335, 20), id=f"line{top}") for top in range(60, end, 60)]


def phone(*layers, **fields):
    return node("FRAME", *layers, box=(0, 0, 375, 600), fills=paint(WHITE), clipsContent=True, **fields)


def in_a_flow():
    body = node("FRAME", *lines(), box=(0, 50, 375, 550), **sized("FILL", "FIXED"))
    return auto("VERTICAL", bar(scrollBehavior="FIXED", **sized("FILL", "FIXED")), body, box=(0, 0, 375, 600))


def in_a_pane():
    pane = phone(*lines(900), bar(scrollBehavior="FIXED"), overflowDirection="VERTICAL_SCROLLING")
    return node("FRAME", pane, words("Beside it", (420, 20, 200, 20)), box=(0, 0, 700, 700))


FORMS = {
    "scrollBehavior": lambda: phone(*lines(), bar(scrollBehavior="FIXED")),
    "isFixed": lambda: phone(*lines(), bar(isFixed=True, scrollBehavior="SCROLLS")),
    "numberOfFixedChildren": lambda: phone(*lines(), bar(), numberOfFixedChildren=1),
    "long content": lambda: phone(*lines(900), bar(scrollBehavior="FIXED")),
    "raised screen": lambda: phone(*lines(), bar(scrollBehavior="FIXED"), effects=shadow("DROP_SHADOW", 0, 4)),
    "in a group": lambda: phone(*lines(), node("GROUP", bar(scrollBehavior="FIXED"), box=(0, 0, 375, 50))),
    "in a wrapper": lambda: phone(phone(*lines(900), bar(scrollBehavior="FIXED"))),
    "in a flow": in_a_flow,
    "in a pane": in_a_pane,
}


def job(design, target, folder, ids, scrolled="*"):
    view = render.view(design.root.width, height=300, evaluate=MOVED % (json.dumps(ids), scrolled))
    return render.write(design, target, folder), [view]


def assert_stay(jobs):
    """The first id of each job is its bar, and the second a layer that scrolls."""
    moves = {name: result["value"] for name, [result] in render.measure(jobs).items()}
    assert {name: (stays, goes < -100) for name, (stays, goes) in moves.items()} == dict.fromkeys(jobs, (0, True))


def test_a_fixed_bar_stays_in_view_in_every_form(tmp_path):
    render.require_renderer()
    jobs = {}
    for name, make in FORMS.items():
        for target in render.TARGETS if name in ("isFixed", "in a pane") else ["html"]:
            scrolled = "body *" if name == "in a pane" else "*"
            jobs[name, target] = job(read_design(make()), target, tmp_path / name / target, ["bar", "line60"], scrolled)
    assert_stay(jobs)


def test_the_bar_of_a_recorded_screen_stays_in_view(tmp_path):
    render.require_renderer()
    design = read_snapshot(recorded("wild-feedback/data.json"))
    assert_stay({target: job(design, target, tmp_path / target, ["281:7245", "281:7244"]) for target in render.TARGETS})


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_fixed_bar_of_a_live_file_stays_in_view(live, tmp_path, is_saved):
    render.require_renderer()
    layers = (
        "<text name=Line x=20 y=300>Line</text><row name=Bar y=0 width=375 height=50 fill=#eee><text>T</text></row>"
    )
    names = build(live, f"<frame name=Phone width=375 height=600 clip fixed-children=1>{layers}</frame>")["names"]
    source = {"nodeId": names["Phone"]}
    if is_saved:
        live.call("figma_export", format="json", out=str(tmp_path / "phone.json"), **source)
        source = {"snapshot": str(tmp_path / "phone.json")}
    live.call("figma_code", ids=True, out=str(tmp_path / "site"), **source)
    view = render.view(375, height=300, evaluate=MOVED % (json.dumps([names["Bar"], names["Line"]]), "*"))
    assert_stay({"live": (tmp_path / "site" / "index.html", [view])})


@pytest.mark.parametrize(("top", "in_window"), [(813, 813), (1250, 850)])
def test_a_fixed_layer_of_a_long_page_is_held_by_the_bottom_only_near_the_foot(tmp_path, top, in_window):
    render.require_renderer()
    button = node("RECTANGLE", box=(200, top, 100, 40), id="button", fills=paint(GREY), scrollBehavior="FIXED")
    design = read_design(node("FRAME", *lines(1200), button, box=(0, 0, 375, 1300), fills=paint(WHITE)))
    place = """document.querySelector('[data-node="button"]').getBoundingClientRect().top"""
    jobs = {"page": (render.write(design, "html", tmp_path), [render.view(375, height=900, evaluate=place)])}
    assert render.measure(jobs)["page"][0]["value"] == in_window


@pytest.mark.parametrize("menu_sizing", ["FIXED", "FILL"])
@pytest.mark.parametrize(("top", "constraint"), [(55, "TOP_BOTTOM"), (55, "TOP"), (0, "TOP_BOTTOM")])
def test_the_sidebar_of_a_long_page_fits_the_window_and_scrolls_to_its_end(tmp_path, top, constraint, menu_sizing):
    render.require_renderer()
    box = (0, top, 200, 1500 - top)
    links = words("Home", (20, top, 100, 20)), words("Log out", (20, 1470, 100, 20), id="last")
    menu = node("FRAME", *links, box=box, clipsContent=True, **sized("FILL", menu_sizing))
    held = {"scrollBehavior": "FIXED", "constraints": {"horizontal": "LEFT", "vertical": constraint}}
    sidebar = auto("VERTICAL", menu, box=box, id="sidebar", fills=paint(GREY), **held, **sized("FIXED", "FIXED"))
    content = words("Content", (300, 100, 200, 20))
    design = read_design(node("FRAME", content, sidebar, box=(0, 0, 1280, 1500), fills=paint(WHITE)))
    places = """(() => {
      const box = (id) => document.querySelector(`[data-node="${id}"]`).getBoundingClientRect();
      for (const element of document.querySelectorAll("*")) element.scrollTop = 5000;
      return [box("sidebar").top, box("sidebar").bottom, box("last").bottom <= innerHeight];
    })()"""
    jobs = {"page": (render.write(design, "html", tmp_path), [render.view(1280, height=700, evaluate=places)])}
    assert render.measure(jobs)["page"][0]["value"] == [top, 700, True]


def test_a_toggle_on_the_edge_of_a_sidebar_is_not_cut(tmp_path):
    render.require_renderer()
    toggle = node("RECTANGLE", box=(188, 20, 24, 24), id="toggle", fills=paint(GREY))
    link = words("Log out", (20, 760, 100, 20))
    sidebar = node("FRAME", link, toggle, box=(0, 0, 200, 800), fills=paint(WHITE), scrollBehavior="FIXED")
    design = read_design(node("FRAME", sidebar, box=(0, 0, 1280, 800), fills=paint(WHITE)))
    view = render.view(1280, height=700, evaluate="document.elementFromPoint(208, 30).dataset.node")
    assert render.measure({"page": (render.write(design, "html", tmp_path), [view])})["page"][0]["value"] == "toggle"
