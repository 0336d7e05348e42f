"""A desktop design in windows narrower than its frame."""

import pytest

from figloop.design.snapshot import read_snapshot
from tests.support import render
from tests.support.harness import Live, recorded
from tests.support.render import flow

render.require_renderer()
each_target = pytest.mark.parametrize("target", render.TARGETS)

DATE = "<frame x=16 y=54 width=56 layout=column padding=6 fill=#145><text>Mar</text><text>04</text></frame>"
COVER = f"<frame name=Cover width=fill height=90 fill=#cde>{DATE}</frame>"
CARD = f"<column name=Card width=fill fill=#eee>{COVER}<column padding=28><text>Story time</text></column></column>"
TILE = "<column name=Tile width=352 padding=8 fill=#eee><text>Opening hours</text></column>"
STEP = "<column width=160 padding=8 fill=#eee><text>Step</text></column>"
PAGE = f"""<column name=Page width=1280 align=center gap=20>
  <frame layout=grid width=fill max-width=1120 columns=3 gap=32>{CARD * 6}</frame>
  <row width=fill max-width=1120 wrap gap=32>{TILE * 6}</row>
  <row width=fill>
    <column name=Side width=280 fill=#eee><text>Side</text></column>
    <column width=fill fill=#cde><text>Main</text></column>
  </row>
  <row width=fill justify=center gap=32>{TILE.replace("Tile", "Pair") * 2}</row>
  <row name=Band width=fill height=40 padding=16 align=center fill=#eee>
    <text name=Notice width=fill>{"Open on all days of the week. " * 4}</text>
  </row>
  <column name=List width=fill height=60 overflow=vertical>{"<text>Line</text>" * 9}</column>
  <column width=fill padding="0 80"><row width=fill gap=32>{STEP * 6}</row></column>
</column>"""
WIDTHS = (1280, 1279, 1200, 900, 768, 390)


def measure(design, widths, folder):
    views = [render.view(width, evaluate=flow.PROBE, fonts=flow.families_of(design.root)) for width in widths]
    jobs = {target: (render.write(design, target, folder / target), views) for target in render.TARGETS}
    return {target: dict(zip(widths, results)) for target, results in render.measure(jobs).items()}


def jumps(before, after):
    boxes = ((layer, found["box"], after["layers"][layer]["box"]) for layer, found in before["layers"].items())
    return [(layer, old, new) for layer, old, new in boxes if new != pytest.approx(old, abs=1.5)]


def boxes_of(name, design, result):
    return [result["layers"][layer.id]["box"] for layer in design.walk() if layer.name == name]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("narrow")
    with Live(folder) as live:
        root = live.call("figma_build", markup=PAGE).json["id"]
        live.call("figma_export", nodeId=root, format="json", out=str(folder / "page.json"))
    design = read_snapshot(folder / "page.json")
    return design, measure(design, WIDTHS, folder)


@each_target
def test_one_pixel_less_moves_nothing(page, target):
    results = page[1][target]
    assert jumps(results[1280], results[1279]) == []


@each_target
@pytest.mark.parametrize("name", ["Card", "Tile"])
def test_columns_only_get_fewer(page, target, name):
    design, results = page
    columns = [len({round(box[0]) for box in boxes_of(name, design, results[target][width])}) for width in WIDTHS]
    assert columns == [3, 3, 3, 3, 2, 1]


@each_target
def test_a_fixed_height_grows_only_for_what_wraps(page, target):
    design, results = page
    for result in results[target].values():
        cover, scroller, band, notice = (
            boxes_of(name, design, result)[0][3] for name in ("Cover", "List", "Band", "Notice")
        )
        line = boxes_of("Notice", design, results[target][1280])[0][3]
        assert [cover, scroller, band] == pytest.approx([90, 60, 40 + notice - line], abs=1)
    assert notice > line


@each_target
def test_fixed_columns_do_not_widen(page, target):
    design, results = page
    assert 240 <= boxes_of("Side", design, results[target][1200])[0][2] <= 280
    assert [box[2] for box in boxes_of("Pair", design, results[target][1200])] == [352, 352]


@each_target
def test_every_text_stays_in_reach(page, target):
    design, results = page
    for result in results[target].values():
        assert [fault for fault in ("outside", "cut") if flow.having(result, flow.texts_of(design.root), fault)] == []


@pytest.mark.parametrize("name", ["sds-desktop-home-page", "sds-desktop-shop", "wild-hero-header", "wild-landing"])
def test_one_pixel_less_moves_nothing_in_a_recorded_design(name, tmp_path):
    design = read_snapshot(recorded(f"{name}/data.json"))
    for results in measure(design, (design.root.width, design.root.width - 1), tmp_path).values():
        assert jumps(*results.values()) == []


def test_overlapping_columns_that_wrap_start_at_the_same_edge(live, tmp_path):
    halves = "<column name=Half width=600 fill=#eee><text>Words</text></column>" * 2
    markup = f"<column width=1280><row width=fill padding='0 64' gap=-70 clip>{halves}</row></column>"
    root = live.call("figma_build", markup=markup).json["id"]
    live.call("figma_export", nodeId=root, format="json", out=str(tmp_path / "page.json"))
    design = read_snapshot(tmp_path / "page.json")
    for results in measure(design, (1280, 1200, 390), tmp_path).values():
        first, second = boxes_of("Half", design, results[1200])
        assert first[0] + first[2] - second[0] == pytest.approx(70, abs=1)
        assert [box[0] for box in boxes_of("Half", design, results[390])] == [24, 24]
