"""Imported pages as the rig builds them, beside what Chromium shows and what Figma recorded."""

import pytest

from figloop.design.snapshot import read_snapshot
from tests.support import render, web_pages
from tests.support.harness import recorded, require_browser, require_module

require_browser()


@pytest.mark.parametrize("name", ["email", "right-to-left", "shadow-dom"])
def test_a_built_page_has_its_texts_where_chromium_has_them(live, tmp_path, name):
    path = web_pages.prepared(name, tmp_path)
    root_id = live.call("figma_import", path=str(path), width=1200).json["id"]
    score = web_pages.judge(web_pages.seen_in_browser(path, 1200), web_pages.layers_in_rig(live, root_id))
    assert score.texts > 8
    assert (score.lost, score.moved, score.lost_pictures) == ([], [], [])
    assert score.with_layout == score.containers


def test_lists_and_tight_lines_are_built_in_place(live, tmp_path):
    path = tmp_path / "index.html"
    path.write_text(
        "<!doctype html><body style='font:17px/28px serif'><style>li{margin:6px 0}dd{margin:0}</style>"
        "<dl style='display:grid;grid-template-columns:auto 1fr;gap:4px 24px'><dt>Time<dd>Long<dt>Serves<dd>Eight</dl>"
        "<p style='display:flex;flex-wrap:wrap;gap:9px'>"
        "<b>Tight</b><b>row</b><b style='flex:1 500px'>fills</b><b style=width:200px>On</b>"
        f"<ul><li>Flour<li>{'and more oil ' * 12}</ul><ol><li>Mix<li><b>Bake</b> well</ol><p>End",
        encoding="utf-8",
    )
    web_pages.set_in_inter(path)
    root_id = live.call("figma_import", path=str(path), width=720).json["id"]
    layers = web_pages.layers_in_rig(live, root_id)
    score = web_pages.judge(web_pages.seen_in_browser(path, 720), layers)
    assert (score.lost, score.moved, sum(layer["indent"] > 0 for layer in layers)) == ([], [], 2)


def test_a_resized_frame_follows_the_page_at_that_width(live, tmp_path):
    path = web_pages.prepared("shadow-dom", tmp_path)
    root_id = live.call("figma_import", path=str(path), width=1200).json["id"]
    live.call("figma_edit", nodeId=root_id, set={"width": 1000})
    score = web_pages.judge(web_pages.seen_in_browser(path, 1000), web_pages.layers_in_rig(live, root_id))
    assert (score.lost, [words for words, _ in score.moved if words != "Working"]) == ([], [])


@pytest.mark.parametrize("name", ["sds-desktop-home-page", "sds-mobile-pricing"])
def test_a_design_sent_through_code_and_back_matches_its_original(live, tmp_path, name):
    require_module("numpy")
    require_module("PIL")
    from tests.support.render import pixels

    design = read_snapshot(recorded(name) / "data.json")
    root = design.root
    page = web_pages.set_in_inter(render.write(design, "html", tmp_path / "code"))
    root_id = live.call("figma_import", path=str(page), width=round(root.width)).json["id"]
    layers = web_pages.layers_in_rig(live, root_id)
    assert layers[0]["box"][2:] == pytest.approx([root.width, root.height], abs=1)
    assert len(layers) <= len(list(design.walk(hidden=False)))
    for text in (layer for layer in design.walk(hidden=False) if layer.text and layer.text.characters.strip()):
        boxes = [layer["box"] for layer in layers if layer["words"] == text.text.characters.strip()]
        # A text may hug or fill on either side, and a list's marker comes back as a layer of its own.
        assert any(
            abs(x + share * width - (text.box.x - root.box.x + share * text.width)) <= 2
            and abs(y + height / 2 - (text.box.y - root.box.y + text.height / 2)) <= 2
            for x, y, width, height in boxes
            for share in (0, 0.5, 1)
        ), text
    live.call("figma_export", nodeId=root_id, scale=2, out=str(tmp_path / "back.png"), returnImage=False)
    original = recorded(name) / f"screenshot-{round(root.width)}.png"
    assert pixels.share_off(pixels.opened(tmp_path / "back.png"), pixels.opened(original)) < 0.02


def test_a_lone_shape_is_built_as_one_vector_also_from_a_saved_import(live, tmp_path):
    html = (
        "<div style='width:40px;height:40px;padding:4px;background:#eee'><svg width=20 height=20 viewBox='5 5 10 10'>"
        "<path fill=teal fill-rule=evenodd d='M6 7h8v6H6zM8 9h2q2 1 0 2H8'/></svg></div>"
    )
    saved = live.call("figma_import", html=html, out=str(tmp_path / "icon.json")).json["path"]
    root_id = live.call("figma_import", path=saved).json["id"]
    _, vector = web_pages.layers_in_rig(live, root_id)
    assert (vector["type"], vector["box"]) == ("VECTOR", [6, 8, 16, 12])
    read = live.call("figma_metadata", nodeId=root_id, full=True).text
    assert "#008080" in read and "evenodd M0 0L16 0L16 12L0 12ZM4 4L8 4Q12 6 8 8L4 8Z" in read


def test_what_the_rig_does_not_draw_still_reaches_the_layers(live):
    html = """<div style='width:200px;box-shadow:inset 0 4px 8px red;border-bottom:3px dashed'>
    <p style='text-indent:30px;text-align:justify;font-variant:small-caps;color:#0000;-webkit-text-stroke:2px red'>
    Bring a name and a date, and we will show you where to look.</p></div>"""
    root_id = live.call("figma_import", html=html).json["id"]
    assert live.rig.person(f"""const box = await figma.getNodeByIdAsync("{root_id}");
    const text = box.findOne((one) => one.type === "TEXT");
    return [box.effects[0].type, box.dashPattern, text.paragraphIndent, text.textAlignHorizontal, text.textCase,
      text.fills.length, text.strokes.length, text.strokeWeight];
    """) == ["INNER_SHADOW", [9, 6], 30, "JUSTIFIED", "SMALL_CAPS", 0, 1, 2]
