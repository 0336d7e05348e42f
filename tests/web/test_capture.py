"""What becomes of a page's elements, in a real browser."""

import base64
import functools
import io
import struct

import pytest

from figloop.core.errors import ToolError
from figloop.web.capture import arrange, capture, measuring, widths
from figloop.web.fonts import replace_missing_fonts
from figloop.web.imported import Imported
from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.harness import require_browser, require_module
from tests.support.web_pages import INTER, OWN

require_browser()

ICON = b"""<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><style>.a{fill:red}</style>
<script>0</script><circle class="a" cx="10" cy="10" r="9" onclick="0"/></svg>"""


@functools.cache
def measured(name):
    with open_page(Source.of({"path": str(OWN / f"{name}.html")}), 1440) as page:
        return capture(page)


@pytest.fixture(scope="module")
def arranged():
    """Imports HTML, in one browser for all tests."""
    with open_page(Source.of({"html": "<body>Blank"}), 800) as page:

        def run(html, selector=None):
            page._pipe.restart_clock()
            document = f"<!doctype html><body style='margin:0;font:16px/24px Arial'>{html}"
            page.send("Page.setDocumentContent", {"frameId": page.frame_id, "html": document})
            result = capture(page, selector)
            arrange(result)
            return result

        yield run


def layer_of(result, selector):
    return next(
        layer for layer in result.design.walk() if getattr(result.origins.get(layer.id), "selector", 0) == selector
    )


def specimen(selector):
    return layer_of(measured("specimens"), selector)


def words_in(layer):
    return [one.text.characters for one in layer.walk() if one.text]


def text_of(result, start):
    return next(layer for layer in result.design.walk() if layer.text and layer.text.characters.startswith(start))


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


def test_gradients_borders_and_shadows():
    assert [specimen(name).fills[0].type for name in ("#linear", "#radial")] == ["GRADIENT_LINEAR", "GRADIENT_RADIAL"]
    assert specimen("#radial").fills[0].handles[0] == pytest.approx((0.25, 0.25))
    assert (specimen("#dots").fills[0].scale_mode, specimen("#dots").fills[0].scaling_factor) == ("TILE", 0.5)
    sides = specimen("#sides")
    assert (sides.stroke_weights, sides.strokes[0].color.hex, sides.radii[0]) == ((4, 4, 4, 0), "#000080", 12)
    assert (sides.children[0].stroke_weights, sides.children[0].strokes[0].color.hex) == ((0, 0, 0, 4), "#ffa500")
    assert specimen("#dashed").dashes and specimen("#dashed").children[0].width == 130
    shadow = specimen("#shadow")
    assert (shadow.stroke_align, shadow.stroke_weights.top) == ("OUTSIDE", 3)
    assert [(effect.y, effect.radius, effect.spread) for effect in shadow.effects] == [(8, 12, -2)]
    assert shadow.clips, "Figma spreads only the shadow of a frame that clips"


def test_transforms_clipping_and_stacking():
    for name, size, degrees in (("#turned", (120, 80), -20), ("#diamond", (80, 80), -45)):
        layer = specimen(name)
        assert (layer.width, layer.height, layer.rotation) == pytest.approx((*size, degrees), abs=0.1)
        assert (layer.children[0].x, layer.children[0].y) == pytest.approx((8, 8), abs=0.1)
    assert specimen("#turned").opacity == 0.6
    assert (specimen("#scaled").stroke_weights.top, specimen("#scaled").children[0].text.font.size) == (5, 17.5)
    assert specimen("#upright").rotation == -90
    assert specimen("#clipped").clips
    assert [layer.name for layer in specimen("#layers").children] == ["Under", "Over"]


def test_svg_stays_vectors_and_what_figma_cannot_draw_is_a_picture():
    result = measured("specimens")
    drawing, label = specimen("#plot").children
    assert "<circle" in result.svgs[drawing.id] and 'fill="#800080"' in result.svgs[drawing.id]
    assert (label.text.characters, label.text.font.size, label.fills[0].color.hex) == ("In SVG", 14, "#008000")
    assert specimen("#logo").type == specimen("#tip::after").type == "VECTOR"
    sizes = [struct.unpack_from(">II", result.images[specimen(name).fills[0].image], 16) for name in ("#chart", "#cut")]
    assert sizes == [(120, 80), (240, 160)]
    assert "Kept as a picture, for clip-path: #cut." in result.notes


def test_controls_show_their_text_and_no_secret():
    shown = [words_in(specimen(name)) for name in ("#name", "#hint", "#choice", "#notes", "#secret")]
    assert shown == [["Typed words"], ["A hint"], ["Second"], ["Two\nlines"], ["••••••••"]]
    result = measured("specimens")
    assert "hunter2" not in repr(([vars(layer) for layer in result.design.walk()], result))


def test_what_a_reader_cannot_see_is_left_out():
    words = words_in(measured("specimens").design.root)
    assert "Shown" in words and "Never shown" not in words


def test_shadow_roots_slots_and_frames():
    result = measured("shadow-dom")
    assert {"Storage", "Working", "Untitled", "Inside a frame"} <= set(words_in(result.design.root))
    card = layer_of(result, "body > div.cards > info-card:nth-child(1)")
    assert result.origins[card.id].padding == (24, 24, 24, 24)
    assert result.origins[card.parent.id].custom_properties == {"itemSpacing": "--space", "--space": "24"}
    assert result.origins[text_of(result, "Storage").id].custom_properties == {"color": "--accent"}


def test_right_to_left_text_keeps_its_order_and_side():
    result = measured("right-to-left")
    prose = text_of(result, "تفتح")
    assert (prose.text.align, text_of(result, "Visitors").text.align) == ("RIGHT", "LEFT")
    assert "خمسة كتب في المرة" in prose.text.characters
    assert text_of(result, "1.").box.x > text_of(result, "اختر").box.right


def test_the_tables_of_an_email_leave_no_wrappers():
    result = measured("email")
    arrange(result)
    frames = [layer for layer in result.design.walk() if layer.children]
    assert all(frame.layout for frame in frames)
    idle = [
        one for one in frames if len(one.children) == 1 and not (one.fills or one.strokes or any(one.layout.padding))
    ]
    assert idle == []


def test_sizing_is_as_the_css_meant(arranged):
    result = arranged(
        "<main id=page style='max-width:600px;margin:auto'><div><div id=bar style='display:flex;gap:12px;padding:8px;"
        "border:1px solid'><b id=logo style='width:40px;background:red'></b>"
        "<p id=grows style='flex:1;margin:0'>Title</p>"
        "<a id=hugs style='padding:0 9px;background:blue'>Go</a></div></div><p>Below</p></main>"
    )
    page, bar = layer_of(result, "#page"), layer_of(result, "#bar")
    assert (page.sizing_x, page.max_width, page.parent.layout.align) == ("FILL", 600, "CENTER")
    assert (bar.parent, bar.sizing_x, bar.sizing_y) == (page, "FILL", "HUG")
    assert (bar.layout.mode, bar.layout.gap, bar.layout.padding) == ("HORIZONTAL", 12, (8, 8, 8, 8))
    assert [child.sizing_x for child in bar.children] == ["FIXED", "FILL", "HUG"]


def test_cells_that_share_a_rule_give_it_to_their_row(arranged):
    style = "<style>table{width:100%;border-spacing:0}td{padding:8px;border-bottom:1px solid}</style>"
    result = arranged(f"{style}<table><tr id=row><td>One<td>Two<tr><td>Three<td>Four</table>")
    row = layer_of(result, "#row")
    assert (row.stroke_weights, row.layout.gap) == ((0, 0, 1, 0), 16)
    assert [child.type for child in row.children] == ["TEXT", "TEXT"]


def test_names_come_from_what_elements_say(arranged):
    box = "style='background:#eee;border-radius:4px;padding:20px'"
    result = arranged(
        f"<div class='mt-4 flex price-card' {box}>A</div><div class='Hero_heroTitle__x7Fq2' {box}>B</div>"
        f"<nav {box}>C</nav><div aria-label='Saved items' {box}>D</div><div class='p-4 md:flex' {box}>Team plan</div>"
    )
    names = [layer.name for layer in result.design.root.children]
    assert names == ["Price card", "Hero title", "Navigation", "Saved items", "Card: Team plan"]


def test_an_icon_font_becomes_pictures(arranged):
    result = arranged("<style>i::before{content:'\\f007'}</style><p><i class='fa fa-user'></i> Account</p>")
    icon, label = (layer for layer in result.design.walk() if not layer.children)
    assert (icon.name, label.text.characters) == ("Icon/user", "Account")
    assert result.images[icon.fills[0].image].startswith(b"\x89PNG")


def test_a_menu_is_drawn_over_what_follows_its_bar(arranged):
    result = arranged(
        "<div style='position:relative;background:#eee'>Bar<p id=menu style='position:absolute;z-index:5;top:24px;"
        "margin:0;background:#fff'>Menu</p></div><div style='height:200px;background:#ccc'>Content</div>"
    )
    assert words_in(result.design.root) == ["Bar", "Content", "Menu"]


def test_fractional_line_heights_do_not_add_up(arranged):
    result = arranged("<p style='line-height:18.6px;margin:0'>Line</p>" * 3)
    assert {(one.text.font.line_height, one.min_height) for one in result.design.root.children} == {(18, 18.59)}


def test_what_did_not_load_is_noted(arranged):
    face = "<style>@font-face{font-family:Gone;src:url(data:font/woff2;base64,AAAA)}</style>"
    result = arranged(
        f"{face}<p style='font-family:Gone,monospace'>Words</p><img id=photo width=50 height=50 src=data:,x>"
    )
    assert result.missing_fonts == ["Gone"] and text_of(result, "Words").text.font.family == "monospace"
    assert "An image did not load, and has a grey box in its place: #photo." in result.notes


def test_columns_generated_images_masks_and_deferred_content(arranged):
    icon = "url(data:image/svg+xml;base64," + base64.b64encode(ICON).decode() + ")"
    result = arranged(
        f"<style>#marked::before{{content:{icon}}}</style><p id=marked>Marked</p>"
        f"<div id=masked style='width:20px;height:20px;background:#008000;mask:{icon}'></div>"
        f"<p style='columns:2;width:200px;gap:20px'>{'word ' * 8}</p>"
        "<p style='margin-top:5000px;content-visibility:auto'>Late</p>"
    )
    assert 'fill="#ff0000"' in result.svgs[layer_of(result, "#marked::before").id]
    assert 'fill="#008000"' in result.svgs[layer_of(result, "#masked").id]
    assert not any("script" in svg or "onclick" in svg for svg in result.svgs.values())
    columns = [layer for layer in result.design.walk() if layer.name == "word word word word"]
    assert [layer.box.x for layer in columns] == [0, 110]
    assert words_in(result.design.root)[-1] == "Late"


def test_a_selector_takes_the_first_visible_match(arranged):
    html = "<p class=a hidden>Hidden</p><p>Other</p>"
    html += "<div class=a data-node=1:2 style='padding:5px;background:red'>Taken</div>"
    result = arranged(html, ".a")
    root = result.design.root
    assert (words_in(root), root.box[:2], result.origins[root.id].node) == (["Taken"], (0, 0), "1:2")
    for selector, cause in (("p[", "not a CSS selector"), ("h1", "matches no element"), ("[hidden]", "show nothing")):
        with pytest.raises(ToolError, match=cause):
            arranged(html, selector)


def test_depth_and_size_are_bounded(arranged, monkeypatch):
    result = arranged("<div style='border-left:1px solid'>" * 400 + "Deep" + "<span>" * 100 + "er")
    assert max(len(list(layer.ancestors())) for layer in result.design.walk()) < 150
    assert "".join(words_in(result.design.root)) == "Deeper"
    monkeypatch.setattr(measuring, "MAX_BOXES", 50)
    with pytest.raises(ToolError, match="over 50 elements"):
        arranged("<p>Words" * 30)


def test_an_uneven_gap_becomes_the_padding_of_a_frame_that_is_there_anyway(arranged):
    result = arranged(
        '<div id=card style="background:#eee"><div>One</div><div style="margin-top:8px">Two</div>'
        '<div id=row style="display:flex;gap:8px;margin-top:24px"><b>A</b><b>B</b></div></div>',
        "#card",
    )
    card, row = result.design.root, layer_of(result, "#row")
    assert [bool(child.text) for child in card.children] == [True, True, False]
    assert (card.layout.gap, row.layout.padding.top, row.y + row.children[0].y) == (8, 16, 80)


def test_a_box_that_scrolls_does_not_stretch_the_page_and_an_auto_margin_stays_elastic(arranged):
    result = arranged(
        '<div id=app style="display:flex;height:100vh"><nav id=side style="display:flex;flex-direction:column;'
        'background:#eee"><a>Home</a><a style="margin-top:auto">Help</a></nav>'
        f'<main style="flex:1;overflow:auto">{"<p>Row</p>" * 60}</main></div>',
        "#app",
    )
    side = layer_of(result, "#side")
    assert (result.design.root.sizing_y, side.sizing_y, side.layout.justify) == ("FIXED", "FILL", "SPACE_BETWEEN")


@pytest.mark.parametrize(
    "css", ["", "a{margin-top:auto}", "p{flex:1}", "p{margin-bottom:auto}", "li{justify-content:space-between}"]
)
@pytest.mark.parametrize("rows", [1, 2])
def test_the_spare_room_of_a_stretched_card_is_no_gap_or_padding(arranged, css, rows):
    cards = "<li><b>Short</b><p>One</p><a>More</a><li><b>Tall</b><p>One<br>Two</p><a>More</a>" * rows
    result = arranged(
        "<style>ul{display:grid;grid-template-columns:1fr 1fr;gap:16px}p{margin:0}"
        f"li{{display:flex;flex-direction:column;gap:8px;padding:20px;background:#eee}}{css}</style><ul>{cards}</ul>",
        "ul",
    )
    cards = result.design.root.children
    assert [card.sizing_y for card in cards] == ["FILL", "HUG"] * rows
    lengths = {
        size for card in cards for one in card.walk() if one.layout for size in (*one.layout.padding, one.layout.gap)
    }
    assert lengths <= {0, 8, 20}
    for card in cards[::2] if css else ():
        assert card.layout.is_spread or card.children[0].sizing_y == "FILL"


def test_an_empty_spacer_stays_elastic(arranged):
    items = "<a>Home</a><a>Inbox</a><i style=flex:1></i><a>Help</a>"
    result = arranged(f"<nav style='display:flex;flex-direction:column;height:400px'>{items}</nav>", "nav")
    assert [child.sizing_y for child in result.design.root.children] == ["FILL", "HUG"]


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


def test_a_modal_dialog_lies_over_its_backdrop_wherever_it_is_declared(arranged):
    result = arranged(
        '<style>::backdrop{background:#00000080}</style><div style="overflow:hidden;scale:1;height:30px">Page'
        "<dialog id=d>Saved</dialog></div><script>d.showModal()</script>"
    )
    veil, dialog = result.design.root.children[-2:]
    assert (veil.name, veil.width, veil.fills[0].color.hex[:7]) == ("Backdrop", 800, "#000000")
    assert words_in(dialog) == ["Saved"]


def test_a_legend_hides_the_border_behind_it_and_a_date_reads_as_shown(arranged):
    result = arranged("<fieldset id=set><legend id=name>Born</legend><input type=date value=2001-02-03></fieldset>")
    legend = layer_of(result, "#name")
    assert legend.fills and legend.y == pytest.approx(-11)
    assert "02/03/2001" in words_in(result.design.root)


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


def test_a_skewed_or_tilted_element_is_a_picture_and_upright_words_in_it_stay_text(arranged):
    result = arranged(
        "<div id=band style='margin:40px;width:200px;padding:20px;background:navy;transform:skewX(-45deg)'>"
        "<div style='transform:skewX(45deg)'>Upright</div></div>"
        "<div id=card style='width:200px;background:gold;transform:perspective(500px) rotateY(30deg)'>Tilted</div>"
        "<div style='transform:translateZ(1px)'>Lifted</div>"
        "<div style='transform:rotateY(180deg);backface-visibility:hidden'>Back</div>"
    )
    assert words_in(result.design.root) == ["Upright", "Lifted"]
    band = layer_of(result, "#band")
    assert (band.width, band.children[0].width, band.children[0].fills[0].type) == (240, 304, "IMAGE")
    assert text_of(result, "Upright").box[:2] == (60, 60)
    assert result.notes == [
        "A background was kept as a picture, for a skew or a 3D transform: #band.",
        "Kept as a picture, for a skew or a 3D transform: #card.",
    ]


def test_a_cut_background_is_a_picture_without_its_words(arranged):
    band = "<div id=band style='background:navy;color:red;clip-path:polygon(0 0,100%% 0,0 100%%)'>%s</div>"
    one, other = (arranged(band % words) for words in ("One <b>two</b>", "Three <b>four</b>"))
    assert words_in(one.design.root) == ["One two"]
    assert layer_of(one, "#band").fills[0].image == layer_of(other, "#band").fills[0].image != ""


def test_a_shadow_keeps_its_spread_when_a_badge_hangs_out(arranged):
    result = arranged(
        "<div id=card style='position:relative;margin:40px;background:#fff;box-shadow:0 9px 9px -5px #000'>Team"
        "<b style='position:absolute;top:-12px;background:gold'>Popular</b></div>"
    )
    card = layer_of(result, "#card")
    assert ([effect.spread for effect in card.children[0].effects], card.clips, result.notes) == ([-5], False, [])


def test_shapes_of_one_colour_are_one_path_unless_they_overlap(arranged):
    shapes = "<rect width=9 height=9 /><circle cx=20 cy=5 r=5 /><path d='m30 0 9 0 0 9z'/><path d='M35 0v9h9z'/>"
    [svg] = arranged(f"<svg width=50 height=9 fill=teal>{shapes}</svg>").svgs.values()
    assert (svg.count("<path"), "<rect" in svg, "M30 0l9 0 0 9z" in svg) == (2, False, True)


def test_a_plain_list_is_one_text_and_any_other_keeps_its_markers(arranged):
    result = arranged(
        "<style>li{margin:6px 0}</style><ul><li>Flour<li><b>Salt</b></ul><ol><li>Mix<li>Bake</ol>"
        "<ol start=7><li>Seven</ol><details><summary style=display:block>Closed</summary>Hidden</details>"
    )
    assert words_in(result.design.root) == ["Flour\nSalt", "Mix\nBake", "7.", "Seven", "Closed"]
    bullets, numbers = text_of(result, "Flour").text, text_of(result, "Mix").text
    assert (bullets.line_types, numbers.line_types) == (("UNORDERED",) * 2, ("ORDERED",) * 2)
    assert (bullets.list_spacing, bullets.runs[-1].font.weight) == (6, 700)


def test_a_label_fills_in_place_of_an_inner_row(arranged):
    result = arranged(
        "<div id=row style='display:flex;gap:8px;align-items:center;justify-content:space-between;background:#eee'>"
        "<i style='width:16px;height:16px;background:red'></i>Inbox<b style='margin-left:auto'>3</b></div>"
    )
    assert [child.sizing_x for child in layer_of(result, "#row").children] == ["FIXED", "FILL", "HUG"]


@pytest.mark.parametrize("repeat, size", [("repeat-x", (200, 10)), ("repeat-y", (10, 100)), ("repeat", (200, 100))])
def test_a_background_repeats_only_the_way_that_its_css_says(arranged, repeat, size):
    look = f"width:200px;height:100px;background:linear-gradient(red,blue) 0 0/10px 10px {repeat}"
    layers = arranged(f'<div style="{look}"></div>').design.walk()
    assert [(one.width, one.height) for one in layers if one.fills and one.fills[-1].scale_mode == "TILE"] == [size]


def test_an_svg_keeps_the_clips_masks_and_transforms_of_its_style_sheet(arranged):
    result = arranged(
        "<style>.cut{clip-path:url(#c)} .veiled{mask:url(#m)} .turned{rotate:90deg;transform-origin:20px 20px}</style>"
        "<svg width=40 height=40><clipPath id=c><circle r=9 /></clipPath><mask id=m><circle r=9 fill=#fff /></mask>"
        "<rect class=cut width=40 height=40 /><g class=veiled><rect width=9 height=9 /></g>"
        "<rect class=turned width=30 height=5 fill=red /></svg>"
    )
    [svg] = result.svgs.values()
    assert 'clip-path="url(#c)"' in svg and '<g mask="url(#m)"' in svg and 'transform="matrix(0 1 -1 0 40 0)"' in svg


def test_an_svg_with_a_filter_is_a_picture(arranged):
    result = arranged(
        "<svg id=glow width=40 height=40><filter id=f><feTurbulence baseFrequency=.1 /></filter>"
        "<rect width=40 height=40 style='filter:url(#f)' /></svg>"
    )
    assert (result.svgs, layer_of(result, "#glow").fills[0].type) == ({}, "IMAGE")


def test_a_group_that_only_moves_its_shapes_leaves_no_layer(arranged):
    shapes = "<rect width=9 height=9 transform='scale(2)' /><clipPath id=c /><circle r=5 fill=red />"
    html = f"<svg width=50 height=50><g transform='translate(5 5)'>{shapes}</g><g opacity=.5><circle r=5 /></g></svg>"
    [svg] = arranged(html).svgs.values()
    assert (svg.count("<g"), svg.count("transform="), '<clipPath id="c"/>' in svg) == (1, 2, True)
    assert 'transform="matrix(1 0 0 1 5 5) matrix(2 0 0 2 0 0)"' in svg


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


def test_a_colour_that_repeats_the_one_behind_it_leaves_no_layer(arranged):
    result = arranged(
        "<style>html,body,pre,code{background:#eee}pre{border:1px solid}</style>"
        "<pre><code>one\ntwo</code></pre><p>Run <code>it</code> now</p>"
    )
    shown = [layer.name for layer in result.design.root.walk() if layer.fills and not layer.text]
    assert shown[1:] == ["Code block", "Highlight"]


def test_a_lone_shape_is_a_vector_unless_its_frame_spaces_it_in_a_row(arranged):
    icon = "<svg id=%s width=20 height=20 viewBox='0 0 10 10' fill=none stroke=red stroke-linecap=round>%s</svg>"
    tick = "<path d='m2 5 2 2 4-4'/>"
    result = arranged(
        f"<div style='width:40px;height:40px;display:grid;place-items:center;background:#eee'>{icon % ('boxed', tick)}"
        f"</div><p>{icon % ('spaced', tick)} Done</p><p>{icon % ('full', '<circle cx=5 cy=5 r=5 />')} Round</p>"
    )
    boxed, full = layer_of(result, "#boxed"), layer_of(result, "#full")
    assert list(result.svgs) == [layer_of(result, "#spaced").id]
    assert (boxed.box, boxed.paths) == ((14, 16, 12, 8), (("M0 4L4 8L12 0", "NONE"),))
    assert (boxed.stroke_weights.top, boxed.stroke_cap, boxed.strokes[0].color.hex) == (2, "ROUND", "#ff0000")
    assert (full.width, full.height) == pytest.approx((20, 20))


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


def test_cells_with_one_gutter_and_pinned_boxes_of_one_layer_leave_no_frames(arranged):
    result = arranged(
        "<div id=row style='display:flex;position:relative;align-items:center;background:#eee'>"
        "<p style='padding:16px 24px'>One</p><p style='padding:8px 24px'>Two</p>"
        "<div style='position:absolute;right:0;width:60px;height:60px;display:grid;place-items:center'><b>?</b></div>",
        "#row",
    )
    row = result.design.root
    assert [child.type for child in row.children] == ["TEXT"] * 3
    assert (row.layout.gap, row.children[2].constraint_x) == (48, "MAX")


def test_a_plain_item_of_an_uneven_list_is_one_text_with_a_bullet(arranged):
    result = arranged("<ul><li>Flour<li style='margin-top:20px'>Salt<li>Oil</ul>")
    texts = [layer.text for layer in result.design.walk() if layer.text]
    assert [(text.characters, *text.line_types) for text in texts] == [
        (one, "UNORDERED") for one in ("Flour", "Salt", "Oil")
    ]


def test_a_row_that_the_page_gave_no_name_merges_like_an_added_one(arranged):
    row = "display:flex;gap:8px;align-items:center"
    result = arranged(
        f"<div id=row style='{row};justify-content:space-between;background:#eee'><span style='{row}'>"
        "<i style='width:16px;height:16px;background:red'></i>Inbox</span><b>3</b></div>"
    )
    assert [child.sizing_x for child in layer_of(result, "#row").children] == ["FIXED", "FILL", "HUG"]


def ink_of(result, layer):
    """The alpha channel of a layer's picture."""
    require_module("PIL")
    from PIL import Image

    with Image.open(io.BytesIO(result.images[layer.fills[0].image])) as picture:
        return picture.convert("RGBA").getchannel("A")


def test_a_glyph_that_shows_a_gradient_is_not_blank(arranged):
    look = "background:linear-gradient(red,blue);background-clip:text;color:transparent;font-size:40px"
    result = arranged(f"<style>i::before{{content:'\\f007'}}</style><i class='fa fa-user' style='{look}'></i> Account")
    icon = next(layer for layer in result.design.walk() if layer.name == "Icon/user")
    assert ink_of(result, icon).getbbox()


def test_a_glyph_that_fills_its_box_is_not_shrunk(arranged):
    font = base64.b64encode((INTER / "Inter_400Regular.ttf").read_bytes()).decode()
    result = arranged(
        f"<style>@font-face{{font-family:Icons;src:url(data:font/ttf;base64,{font})}}</style>"
        "<p style='font:10px Icons'>_</p>"
    )
    icon = next(layer for layer in result.design.walk() if layer.name.startswith("Icon"))
    left, _, right, _ = ink_of(result, icon).getbbox()
    assert (right - left) / 4 == pytest.approx(icon.width, abs=0.4)


def test_an_svg_takes_along_the_gradient_that_another_defines(arranged):
    result = arranged(
        "<svg width=0 height=0><linearGradient id=stops><stop stop-color=red /></linearGradient>"
        "<linearGradient id=sky href=#stops x2=0 /></svg>"
        "<svg width=9 height=9><rect width=9 height=9 fill='url(#sky)' /></svg>"
    )
    [svg] = result.svgs.values()
    assert 'id="sky"' in svg and 'stop-color="#ff0000"' in svg


def test_a_photo_does_not_show_through_its_translucent_border(arranged):
    dot = "data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs="
    result = arranged(f"<img src={dot} width=40 height=40 style='border:8px solid #fff3'>")
    assert [one.width for one in result.design.walk() if one.fills and one.fills[0].image] == [40]


def test_a_screenshot_below_the_window_starts_no_transition():
    html = (
        "<body><style>p{height:3000px;transition:margin 999s steps(1,start)}"
        "@media (width < 800px),(height > 1000px){p{margin-left:99px}}</style><p>Tall"
        "<script>addEventListener('transitionrun', () => (document.title = 'Moved'))</script>"
    )
    with open_page(Source.of({"html": html}), 800) as page:
        for _ in range(2):
            page.screenshot((0, 0, 800, 3000), scale=0.1)
        assert page.evaluate("document.title") == ""


@pytest.mark.parametrize("display", ["table", "inline-table"])
@pytest.mark.parametrize("side, top, words_top", [("top", 34, 4), ("bottom", 0, 64)])
def test_a_caption_lies_outside_the_paint_of_its_table(arranged, display, side, top, words_top):
    result = arranged(
        f"<table style='display:{display};width:300px;height:60px;background:red;border:2px solid;opacity:.5'>"
        f"<caption style='caption-side:{side};margin:4px 0 6px'>Hours</caption><tr><td>Mon<td>8-18</table>",
        "table",
    )
    [painted] = [one for one in result.design.walk() if not one.text and (one.fills or one.strokes)]
    assert (painted.box, words_in(painted)) == ((0, top, 300, 60), ["Mon", "8-18"])
    assert painted.fills and painted.strokes and (result.design.root.opacity, painted.opacity) == (0.5, 1)
    assert text_of(result, "Hours").box.y == words_top


@pytest.mark.parametrize("kind, is_noted", [("date", True), ("time", True), ("month", True), ("text", False)])
def test_the_icon_of_a_picker_is_noted_as_left_out(arranged, kind, is_noted):
    assert any("icon" in note for note in arranged(f"<input type={kind}>").notes) == is_noted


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
