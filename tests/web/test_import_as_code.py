"""What an element is survives the way through a design into code."""

import re

import pytest

from figloop.web.page import open_page
from figloop.web.source import Source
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


CUSTOM_CHOICE = """<style>label{position:relative;display:block;padding-left:24px}
label::before,label::after{content:'';position:absolute;left:0;top:4px;width:16px;height:16px}
label::before{background:#ddd}:checked+label::after{left:4px;top:8px;width:8px;height:8px;background:#000}</style>"""


@pytest.mark.parametrize("hiding", ["position:absolute;opacity:0", "display:none"])
@pytest.mark.parametrize("kind", ["checkbox", "radio"])
def test_a_box_drawn_for_a_hidden_input_is_that_input(code_of, kind, hiding):
    rows = (
        f"<div><input type={kind} id={name} style='{hiding}' {state}><label for={name}>{name}</label></div>"
        for name, state in (("News", "checked"), ("Offers", ""))
    )
    code = code_of(CUSTOM_CHOICE + "".join(rows))
    inputs = re.findall(r"<input\b[^>]*>", code)
    assert [(f'type="{kind}"' in one, " checked" in one) for one in inputs] == [(True, True), (True, False)]
    assert code.count("<label") == 2


def test_an_icon_beside_a_visible_checkbox_is_no_checkbox(code_of):
    code = code_of(f"{CUSTOM_CHOICE}<input type=checkbox id=a><label for=a>News</label>")
    assert code.count("<input") == 1


def test_a_button_stays_a_button_whatever_it_is_called(code_of):
    assert "<button" in code_of("<h2>Files</h2><button class=file-upload-browse>Upload</button>")


def test_a_sign_before_a_field_is_no_field(code_of):
    sign = "<div class=input-group-text style='background:#eee;padding:0 12px'>@</div>"
    assert code_of(f"<div style='display:flex'>{sign}<input placeholder=Name></div>").count("<input") == 1


@pytest.mark.parametrize(("clip", "size"), [("padding-box", [194, 40]), ("border-box", [200, 46])])
def test_a_box_ends_where_its_background_does(live, clip, size):
    require_browser()
    style = f"box-sizing:border-box;width:200px;height:46px;border:3px solid #0000;background:#fff {clip}"
    html = f"<div style='background:teal;padding:9px'><input style='{style}'></div>"
    root = live.call("figma_import", html=html).json["id"]
    field = f"(await figma.getNodeByIdAsync('{root}')).findOne((one) => one.name === 'Input')"
    code = f"const field = {field}; return [field.width, field.height]"
    assert live.call("figma_eval", code=code).json["result"] == size


@pytest.mark.parametrize(
    "wide", ["<text width=890 size=18>Title</text>", "<row min-width=890><text size=18>Title</text></row>"]
)
def test_a_wide_layer_keeps_its_hugging_parent_wide_in_code(live, tmp_path, wide):
    require_browser()
    markup = f"<row width=1000 justify=space-between fill=#fff><rect width=40 height=40 fill=#00f/><column>{wide}"
    root = live.call("figma_build", markup=f"{markup}<text>Below</text></column></row>").json["id"]
    live.call("figma_code", nodeId=root, format="html", out=str(tmp_path / "code"))
    assert live.call("figma_compare", nodeId=root, path=str(tmp_path / "code" / "index.html")).json["differences"] == []


def test_a_page_with_form_in_its_title_is_no_form(live, tmp_path):
    require_browser()
    page = tmp_path / "page.html"
    page.write_text(
        "<!doctype html><html><title>Form elements | Admin</title><body><h1>Fields</h1><input></body></html>"
    )
    root = live.call("figma_import", path=str(page)).json["id"]
    live.call("figma_code", nodeId=root, format="html", out=str(tmp_path / "code"))
    assert "<form" not in (tmp_path / "code" / "index.html").read_text()


FIELDS = "<input placeholder=Name style='display:block;margin-bottom:9px'><button>Submit</button>"


@pytest.mark.parametrize(
    "form",
    [
        f"<h3>Contact</h3><form class=needs-validation>{FIELDS}</form>",
        f"<h3>Contact</h3><form id=platform><div class=fields>{FIELDS}</div></form>",
        f"<div class=card-body style='padding:20px;background:#eee'><form>{FIELDS}</form></div>",
        f"<h3>Contact</h3><form class=navbar-search>{FIELDS}</form>",
    ],
)
def test_each_form_keeps_its_fields_and_its_button(code_of, form):
    code = code_of(f"<p>Hello</p><div style='background:#ffe'><h2>Default form</h2>{form * 2}</div>")
    forms = re.findall(r"<form\b.*?</form>", code, re.DOTALL)
    assert [(one.count("<input"), one.count('type="submit"')) for one in forms] == [(1, 1), (1, 1)]


@pytest.mark.parametrize("state", ["disabled", ""])
def test_disabled_controls_stay_disabled(code_of, state):
    code = code_of(
        f"{CUSTOM_CHOICE}<fieldset {state}><input placeholder=Name><input><select><option>Sales</select><input"
        " type=radio><button aria-label='Disabled accounts'>Show</button>"
        "<div><input type=checkbox id=a hidden><label for=a>News</label></div></fieldset>"
    )
    controls = re.findall(r"<(?:input|select|button)\b[^>]*>", code)
    assert [bool(re.search(r"\sdisabled[\s/>]", one)) for one in controls] == [bool(state)] * 6


def test_a_checkbox_shows_the_state_that_was_not_drawn(code_of, tmp_path):
    code_of("<p>Topics</p><input type=checkbox> News")
    with open_page(Source.of({"path": str(tmp_path / "code" / "index.html")})) as page:
        box = tuple(
            page.evaluate("Object.values(document.querySelector('input').getBoundingClientRect().toJSON())")[:4]
        )
        before = page.screenshot(box, 1)
        page.evaluate("document.querySelector('input').click()")
        assert page.screenshot(box, 1) != before


@pytest.mark.parametrize("layout", ["", "display:flex;justify-content:space-between"])
def test_the_two_ends_of_a_bar_beside_a_sidebar_move_apart(live, layout):
    require_browser()
    style = f"width:1100px;padding:20px 30px 20px 270px;background:#eee;{layout}"
    ends = "<span style='display:inline-block'>Copyright</span><span style='float:right'>Imprint</span>"
    html = f"<footer style='{style}'>{ends}</footer>"
    root = live.call("figma_import", html=html, width=1440).json["id"]
    bar = live.call("figma_metadata", nodeId=root).text.splitlines()[0]
    assert "justify=space-between" in bar and " 270" in bar and "gap=" not in bar


@pytest.mark.parametrize("body", ["", "style='background:#eee'"])
def test_a_table_keeps_its_header_row(code_of, body):
    rows = "<tr style='border-top:1px solid'><td>Ada<td>Staff" * 3
    head = "<thead><tr style='border-bottom:2px solid'><th>Name<th>Role"
    code = code_of(
        f"<h2>Team</h2><table style='width:100%;border-collapse:collapse'>{head}<tbody {body}>{rows}</table>"
    )
    roles = [role for role in re.findall(r'role="(\w+)"', code) if role != "rowgroup"]
    assert roles == ["table", "row", "columnheader", "columnheader", *["row", "cell", "cell"] * 3]
