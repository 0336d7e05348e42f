"""What an element is survives the way through a design into code."""

import re

import pytest

from tests.support.harness import require_browser


@pytest.fixture
def code_of(live, tmp_path):
    require_browser()

    def run(html):
        root = live.call("figma_import", html=f"<div style='width:400px;font:16px/24px Inter'>{html}</div>").json["id"]
        live.call("figma_code", nodeId=root, format="html", out=str(tmp_path / "code"))
        return (tmp_path / "code" / "index.html").read_text()

    return run


@pytest.mark.parametrize("naming", ["class=form-control", "id=title", "aria-label='Your name'"])
def test_a_field_stays_a_field_whatever_it_is_called(code_of, naming):
    code = code_of(
        f"<h2>Contact</h2><input {naming} placeholder=Name><textarea {naming} placeholder=Message></textarea>"
        f"<select {naming}><option>Sales</select><input {naming} type=submit value=Send>"
    )
    assert re.findall(r"<(input|textarea|select|form|button)\b", code) == ["input", "textarea", "select", "button"]


def test_paragraphs_do_not_become_a_list(code_of):
    paragraph = "<p>The ocean freezes every winter, and much of the ice then thaws again every summer.</p>"
    code = code_of(f"<h2 style='margin:0 0 48px'>Ice</h2>{paragraph * 3}")
    assert code.count("<p") == 3 and "<li " not in code and "<ul" not in code
