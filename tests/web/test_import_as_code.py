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


@pytest.mark.parametrize("field", ["<input class=form-control>", "<textarea></textarea>"])
def test_an_empty_field_stays_a_field_with_its_caption(code_of, field):
    code = code_of(f"<h2>Contact</h2><div style='display:grid;gap:8px;margin-top:60px'>Phone{field}</div>")
    tag = re.findall(r"\w+", field)[0]
    assert re.search(rf"<label\b[^>]*>\s*<span[^>]*>Phone</span>\s*<{tag}\b", code)


def test_a_search_form_is_not_submitted_by_a_button_elsewhere(code_of):
    search = (
        "<form class=form-inline style='padding:9px;background:teal'><input placeholder=Search type=search> All</form>"
    )
    code = code_of(f"{search}<p>Profile</p><input value=Ada><button class=btn>Save changes</button>")
    assert "<form" in code and "<button" in code and 'type="submit"' not in code


def test_a_text_area_cuts_off_what_it_has_no_room_for(live):
    require_browser()
    html = f"<textarea style='width:200px;height:48px'>{'Many more words. ' * 30}</textarea>"
    root = live.call("figma_import", html=html).json["id"]
    assert " clip" in live.call("figma_metadata", nodeId=root).text.splitlines()[0]
