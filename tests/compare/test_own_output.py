"""A page does not differ from its import, nor a design from its code."""

import base64
import shutil

import pytest

from tests.support.harness import require_browser
from tests.support.web_pages import INTER

require_browser()


def test_what_a_drawing_clips_does_not_count_to_its_size(live):
    shapes = '<path fill="red" d="M0 0h900v480H0z"/><path fill="blue" d="M0 0h300v200H0z"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 480">{shapes}</svg>'
    url = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    flag = f"<i style='display:block;margin:auto;width:32px;height:29px;background:url({url}) 50%/contain no-repeat'>"
    cells = f"<td width=100>Name<td width=74>{flag}</i><td>Usage"
    html = f"<table style='width:400px;font:16px/24px Inter'><tr>{cells}</table>"
    root = live.call("figma_import", html=html, width="400").json["id"]
    found = live.call("figma_compare", nodeId=root, html=html, ignore=["font-family"]).json["differences"]
    assert found == []


@pytest.mark.parametrize("words", ["New clients<br/>{}", "{}<br/>New clients"])
def test_a_line_in_a_size_of_its_own_is_on_its_baseline_in_code(live, tmp_path, words):
    text = f"<text size=12 line-height=26>{words.format('<span size=24>9,123</span>')}</text>"
    root = live.call("figma_build", markup=f"<column width=200 padding=8 fill=#fff>{text}</column>").json["id"]
    live.call("figma_code", nodeId=root, format="html", out=str(tmp_path))
    shutil.copy(INTER / "Inter_400Regular.ttf", tmp_path / "inter.ttf")
    with open(tmp_path / "styles.css", "a", encoding="utf-8") as styles:
        styles.write("@font-face { font-family: Inter; src: url(inter.ttf) }")
    assert live.call("figma_compare", nodeId=root, path=str(tmp_path)).json["differences"] == []
