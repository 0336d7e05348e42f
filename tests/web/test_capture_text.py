"""What becomes of a page's text, in a real browser."""

import pytest

from figloop.web.capture import widths
from figloop.web.fonts import replace_missing_fonts
from figloop.web.imported import Imported
from tests.support.capturing import layer_of, measured, specimen, text_of, words_in
from tests.support.harness import require_browser

require_browser()


def test_a_paragraph_is_one_layer_with_its_ranges_and_links():
    prose = text_of(measured("specimens"), "Run")
    assert prose.text.characters == (
        "Run make all first, and then read the whole guide, which says that H2O is dry wet "
        "and has a marked passage that runs over a line 🙂 in it."
    )
    fonts = {run.text: run.font for run in prose.text.runs}
    assert (fonts["R"].weight, fonts["R"].fills[0].color.hex) == (700, "#dc143c")
    assert (fonts["whole"].italic, fonts["whole"].link) == (True, "https://example.com/guide")
    assert (fonts["whole"].decoration, fonts["dry"].decoration) == ("UNDERLINE", "STRIKETHROUGH")
    assert measured("specimens").origins[prose.id].lines == 3
    assert [one.fills[0].color.hex for one in specimen("#prose").children if not one.text][:2] == ["#eeeeee", "#ffff00"]


def test_generated_content_markers_and_white_space():
    assert words_in(specimen("#steps")) == ["Step 1: Measure", "Step 2: Cut"]
    assert words_in(specimen("#list")) == ["9.", "Nine", "10.", "Ten", "◦", "Inner"]
    assert words_in(specimen("#code")) == ["if (a) {\n    b();\n\n}"]
    assert (specimen("#clamp").text.max_lines, specimen("#clamp").height) == (2, 40)


def test_text_beside_a_float_and_below_it_are_two_layers():
    beside = text_of(measured("specimens"), "Text that flows")
    below = beside.parent.children[-1]
    assert (beside.x, beside.width, below.x, below.y) == (68, 232, 0, 60)
    assert " ".join(words_in(beside.parent)).endswith(
        "some lines, and then goes on below it, as it does in a newspaper."
    )


def test_right_to_left_text_keeps_its_order_and_side():
    result = measured("right-to-left")
    prose = text_of(result, "تفتح")
    assert (prose.text.align, text_of(result, "Visitors").text.align) == ("RIGHT", "LEFT")
    assert "خمسة كتب في المرة" in prose.text.characters
    assert text_of(result, "1.").box.x > text_of(result, "اختر").box.right


def test_fractional_line_heights_do_not_add_up(arranged):
    result = arranged("<p style='line-height:18.6px;margin:0'>Line</p>" * 3)
    assert {(one.text.font.line_height, one.min_height) for one in result.design.root.children} == {(18, 18.59)}


@pytest.mark.parametrize("indent", [0, 20])
def test_markers_that_hang_out_of_a_list_leave_the_padding_around_it_alone(arranged, indent):
    result = arranged(
        f"<style>::marker{{color:red}}ol{{padding-left:{indent}px}}</style>"
        "<aside style='width:300px;padding:24px;background:#eee'><h2>Bring</h2><ol><li>ID<li>Card</ol><hr></aside>",
        "aside",
    )
    panel = result.design.root
    assert (panel.layout.padding.left, panel.layout.align) == (24, "MIN")
    assert {child.sizing_x for child in panel.children} == {"FILL"}


@pytest.mark.parametrize(
    "generic, family",
    [("serif", "Tinos"), ("serif", "Noto Serif"), ("monospace", "Roboto Mono"), ("sans-serif", "Inter")],
)
def test_a_replaced_font_runs_as_wide_as_the_page_s(arranged, generic, family):
    words = "Figures in the margin are rounded to whole pixels"
    imported = Imported()
    imported.add(arranged(f'<span style="float:left;font:20px {generic};word-spacing:6px">{words}</span>'))
    replace_missing_fonts(imported, [family])
    layer = text_of(imported, "Figures")
    kind = {"Inter": widths.SANS, "Noto Serif": family}.get(family, generic)
    assert layer.text.font.family == family
    assert widths.ems(words, 400, kind) * 20 + layer.text.font.letter_spacing * len(words) == pytest.approx(
        layer.width, abs=2
    )


def test_a_plain_list_is_one_text_and_any_other_keeps_its_markers(arranged):
    result = arranged(
        "<style>li{margin:6px 0}</style><ul><li>Flour<li><b>Salt</b></ul><ol><li>Mix<li>Bake</ol>"
        "<ol start=7><li>Seven</ol><details><summary style=display:block>Closed</summary>Hidden</details>"
    )
    assert words_in(result.design.root) == ["Flour\nSalt", "Mix\nBake", "7.", "Seven", "Closed"]
    bullets, numbers = text_of(result, "Flour").text, text_of(result, "Mix").text
    assert (bullets.line_types, numbers.line_types) == (("UNORDERED",) * 2, ("ORDERED",) * 2)
    assert (bullets.list_spacing, bullets.runs[-1].font.weight) == (6, 700)


def test_no_break_spaces_around_a_label_become_the_gap(arranged):
    dot = "<i style='display:inline-block;width:9px;height:9px;background:red'></i>"
    row = arranged(f"<p style='font-family:serif'>{dot}&nbsp;&nbsp;Inbox &nbsp;{dot}</p>", "p").design.root
    two_spaces = arranged(
        "<b style='float:left;font:16px serif;background:red'>&nbsp;&nbsp;</b>", "b"
    ).design.root.width
    assert (words_in(row), row.layout.gap) == (["Inbox"], pytest.approx(two_spaces, abs=0.3))


def test_a_padded_word_keeps_its_padding_at_the_start_of_a_line(arranged):
    code = "<code style='padding:0 10px;background:#eee'>%s</code>"
    result = arranged(f"<p style='width:200px'>{code % 'make'} runs all of {code % 'Makefile.inc'} in its own turn</p>")
    text = text_of(result, "make").text
    assert (text.paragraph_indent, "of \xa0Makefile" in text.characters) == (10, True)


def test_code_at_either_end_of_a_sentence_or_in_a_link_stays_in_the_paragraph(arranged):
    result = arranged(
        "<style>code,b{padding:0 4px;background:#eee}</style>"
        "<p><code>make</code> reads <a><code>Makefile</code></a> and <code>.env</code></p><p>Inbox <b>3</b></p>"
    )
    assert words_in(result.design.root) == ["make reads Makefile and .env", "Inbox", "3"]


def test_a_separator_joins_its_words_and_a_label_takes_the_place_of_its_cell(arranged):
    result = arranged(
        "<style>li+li::before{content:'/';float:left;padding-right:12px;color:red}</style>"
        "<ul style='display:flex;gap:12px;list-style:none'><li>Home<li>Shop</ul>"
        "<div id=row style='display:flex;background:#eee'><b>Sum</b>"
        "<div style='display:flex;flex:1;justify-content:end'><span>12</span></div></div>"
    )
    sign, words = text_of(result, "/").text.runs
    assert (sign.font.letter_spacing, sign.font.fills[0].color.hex, words.text) == (12, "#ff0000", "Shop")
    total = layer_of(result, "#row").children[1]
    assert (total.text.align, total.sizing_x, total.x + total.width) == ("RIGHT", "FILL", 800)


def test_a_plain_item_of_an_uneven_list_is_one_text_with_a_bullet(arranged):
    result = arranged("<ul><li>Flour<li style='margin-top:20px'>Salt<li>Oil</ul>")
    texts = [layer.text for layer in result.design.walk() if layer.text]
    assert [(text.characters, *text.line_types) for text in texts] == [
        (one, "UNORDERED") for one in ("Flour", "Salt", "Oil")
    ]


LONG = "Bring a name and a date; our archivists will show you where to look next, and how to order copies."


@pytest.mark.parametrize("lines", [1, 2])
@pytest.mark.parametrize(
    ("css", "content"),
    [
        ("", LONG),
        ("padding:8px;background:#eee", LONG),
        ("", f"<b>New</b> {LONG} <a href=#>More</a>"),
        ("", f"<p style=margin:0>{LONG}</p><p>{LONG}</p>"),
    ],
)
def test_a_clamped_text_is_truncated_at_its_height(arranged, css, content, lines):
    clamp = f"display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:{lines};overflow:hidden"
    result = arranged(f"<div style='width:240px;{clamp};{css}'>{content}</div>")
    [layer] = (one for one in result.design.walk() if one.text)
    assert (layer.text.truncates, layer.text.max_lines, layer.text.auto_resize) == (True, lines, "HEIGHT")
    assert (layer.width, layer.height) == (240, 24 * lines) and LONG in layer.text.characters


def test_a_clamp_that_the_browser_ignores_cuts_nothing(arranged):
    assert not text_of(arranged(f"<p style='width:240px;-webkit-line-clamp:2'>{LONG}"), "Bring").text.truncates


@pytest.mark.parametrize(
    ("css", "name"),
    [
        ("p{columns:2;column-rule:2px solid red}", "column-rule"),
        ("p{backdrop-filter:blur(4px) grayscale(1)}", "backdrop-filter"),
        ("p{border:6px double}", "border-style"),
        ("p{background:linear-gradient(red,blue),teal;background-blend-mode:screen}", "background-blend-mode"),
        ("p{background:teal content-box;padding:9px}", "background-clip"),
        ("p{background:teal;border-radius:50%/20%}", "border-radius"),
        ("p{-webkit-box-reflect:below}", "box-reflect"),
        ("p{text-indent:-20px;margin-left:20px}", "text-indent"),
        ("p{text-align-last:center}", "text-align-last"),
        ("p{word-spacing:9px}", "word-spacing"),
        ("p{word-break:break-all}", "word-break"),
        ("p{hyphens:auto}", "hyphens"),
        ("p{text-decoration:underline wavy}", "text-decoration"),
        ("p{text-decoration:underline red}", "text-decoration"),
        ("p{text-decoration:overline}", "text-decoration"),
        ("p{font-variant:tabular-nums}", "font-variant-numeric"),
        ("p::first-line{color:red}", "::first-line"),
        ("p::first-letter{initial-letter:2}", "initial-letter"),
        ("b{text-emphasis:dot}", "text-emphasis"),
        ("b{text-shadow:1px 1px red}", "text-shadow"),
        ("b{-webkit-text-stroke:1px red}", "text-stroke"),
        ("b{filter:blur(3px)}", "filter"),
    ],
)
def test_css_that_the_layers_do_not_show_is_noted(arranged, css, name):
    [note] = arranged(f"<style>{css}</style><p style=width:240px>{LONG} <b>12</b> more").notes
    assert name in note


def test_ordinary_css_is_not_noted(arranged):
    html = "<p><a href=#>Link <b style=color:red>on</b></a><hr><button>Go</button>"
    assert arranged(html).notes == []


def test_hollow_faint_and_small_capital_letters_keep_their_look(arranged):
    result = arranged(
        "<h1 style='color:transparent;-webkit-text-stroke:2px red'>Hollow</h1><p style=font-variant:small-caps>Caps"
        "<p style=opacity:.8>Some <span style=opacity:.5>faint</span> words"
    )
    hollow = text_of(result, "Hollow")
    assert (hollow.fills, hollow.strokes[0].color.hex, hollow.stroke_weights.top) == ((), "#ff0000", 2)
    assert text_of(result, "Caps").text.font.case == "SMALL_CAPS"
    assert [run.font.fills[0].opacity for run in text_of(result, "Some").text.runs] == [1, 0.5, 1]


def test_a_label_that_fits_its_clamp_exactly_goes_on_hugging(arranged):
    clamp = "display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden"
    label = text_of(arranged(f"<div style=display:flex><p style='{clamp}'>Short label</p><p>Next</div>"), "Short")
    assert label.text.auto_resize == "WIDTH_AND_HEIGHT"


def test_words_that_a_separator_joined_have_the_box_of_both(arranged):
    css = "li{display:inline-block;margin-right:8px}li+li::before{content:'/';margin-right:12px}"
    label = text_of(arranged(f"<style>{css}</style><ul><li><a>Guide</a></li> <li><a>Source</a></li></ul>"), "/")
    assert label.box.width == pytest.approx(label.width)


FADE = "linear-gradient(red,blue)"


@pytest.mark.parametrize(
    ("tag", "background", "fills"),
    [
        ("a", FADE, ["GRADIENT_LINEAR"]),
        ("a", "teal", ["SOLID"]),
        ("p", f"radial-gradient(red,#0000),{FADE} teal", ["SOLID", "GRADIENT_LINEAR", "GRADIENT_RADIAL"]),
    ],
)
def test_text_is_filled_with_the_background_that_is_clipped_to_it(arranged, tag, background, fills):
    look = f"background:{background};background-clip:text;color:transparent"
    result = arranged(f"<p>Bill</p><{tag} href='https://example.com/' style='{look}'>Delete</{tag}>")
    font = text_of(result, "Delete").text.font
    assert [paint.type for paint in font.fills] == fills
    assert bool(font.link) == (tag == "a")
    assert not any(paint.handles for layer in result.design.walk() if not layer.text for paint in layer.fills)
    assert not result.notes


def test_text_that_shows_a_picture_is_kept_in_a_plain_colour(arranged):
    result = arranged("<p style='background:url(data:,);background-clip:text;color:transparent'>Sale</p>")
    assert [paint.type for paint in text_of(result, "Sale").fills] == ["SOLID"]
    [note] = result.notes
    assert "plain colour" in note
