"""What becomes of a page's boxes and controls, in a real browser."""

import pytest

from figloop.core.errors import ToolError
from figloop.web.capture import arrange, measuring
from tests.support.capturing import layer_of, measured, specimen, text_of, words_in
from tests.support.harness import require_browser

require_browser()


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


def test_a_menu_is_drawn_over_what_follows_its_bar(arranged):
    result = arranged(
        "<div style='position:relative;background:#eee'>Bar<p id=menu style='position:absolute;z-index:5;top:24px;"
        "margin:0;background:#fff'>Menu</p></div><div style='height:200px;background:#ccc'>Content</div>"
    )
    assert words_in(result.design.root) == ["Bar", "Content", "Menu"]


def test_what_did_not_load_is_noted(arranged):
    face = "<style>@font-face{font-family:Gone;src:url(data:font/woff2;base64,AAAA)}</style>"
    result = arranged(
        f"{face}<p style='font-family:Gone,monospace'>Words</p><img id=photo width=50 height=50 src=data:,x>"
    )
    assert result.missing_fonts == ["Gone"] and text_of(result, "Words").text.font.family == "monospace"
    assert "An image did not load, and has a grey box in its place: #photo." in result.notes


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
    ("css", "is_on_top"), [("", True), ("overflow:auto", True), ("position:relative", False), ("opacity:.9", False)]
)
def test_a_pinned_label_lies_over_a_later_box_that_is_neither_positioned_nor_stacked(arranged, css, is_on_top):
    result = arranged(
        "<style>section::before{content:'HTML';position:absolute;right:8px}</style><section style='position:relative'>"
        f"<div style='background:#eee;padding:20px;{css}'>one</div></section>"
    )
    assert words_in(result.design.root) == (["one", "HTML"] if is_on_top else ["HTML", "one"])


def test_a_shadow_keeps_its_spread_when_a_badge_hangs_out(arranged):
    result = arranged(
        "<div id=card style='position:relative;margin:40px;background:#fff;box-shadow:0 9px 9px -5px #000'>Team"
        "<b style='position:absolute;top:-12px;background:gold'>Popular</b></div>"
    )
    card = layer_of(result, "#card")
    assert ([effect.spread for effect in card.children[0].effects], card.clips, result.notes) == ([-5], False, [])


def test_a_label_fills_in_place_of_an_inner_row(arranged):
    result = arranged(
        "<div id=row style='display:flex;gap:8px;align-items:center;justify-content:space-between;background:#eee'>"
        "<i style='width:16px;height:16px;background:red'></i>Inbox<b style='margin-left:auto'>3</b></div>"
    )
    assert [child.sizing_x for child in layer_of(result, "#row").children] == ["FIXED", "FILL", "HUG"]


def test_a_colour_that_repeats_the_one_behind_it_leaves_no_layer(arranged):
    result = arranged(
        "<style>html,body,pre,code{background:#eee}pre{border:1px solid}</style>"
        "<pre><code>one\ntwo</code></pre><p>Run <code>it</code> now</p>"
    )
    shown = [layer.name for layer in result.design.root.walk() if layer.fills and not layer.text]
    assert shown[1:] == ["Code block", "Highlight"]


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


def test_a_row_that_the_page_gave_no_name_merges_like_an_added_one(arranged):
    row = "display:flex;gap:8px;align-items:center"
    result = arranged(
        f"<div id=row style='{row};justify-content:space-between;background:#eee'><span style='{row}'>"
        "<i style='width:16px;height:16px;background:red'></i>Inbox</span><b>3</b></div>"
    )
    assert [child.sizing_x for child in layer_of(result, "#row").children] == ["FIXED", "FILL", "HUG"]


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


@pytest.mark.parametrize(("script", "count"), [("menu.addEventListener('wheel', () => {})", 9), ("", 2)])
def test_what_a_script_scrolls_to_is_kept(arranged, script, count):
    items = "<div>Item</div>" * 9
    result = arranged(f"<nav id=menu style='height:48px;overflow:hidden'>{items}</nav><script>{script}</script>")
    assert len(words_in(result.design.root)) == count


def test_what_is_fixed_to_the_foot_of_the_window_lies_at_the_foot_of_the_frame(arranged):
    fixed = "position:fixed;background:red;height:40px"
    result = arranged(
        f"<div style='height:2000px'>Long</div><a id=buy style='{fixed};bottom:48px;padding:0 9px'>Buy</a>"
        f"<a id=top style='{fixed};top:500px'>Top</a><p style='{fixed};bottom:-40px;margin:0'>Put away</p>"
    )
    buy, top = layer_of(result, "#buy"), layer_of(result, "#top")
    assert [(one.y, one.constraint_y) for one in (buy, top)] == [(1912, "MAX"), (500, "MIN")]
    assert (buy.children[0].y, sorted(words_in(result.design.root))) == (0, ["Buy", "Long", "Top"])


@pytest.mark.parametrize(
    "look", ["background:#eeeeff", "border-top:2px solid #eeeeff", "border-bottom:2px solid #eeeeff"]
)
def test_the_paint_of_a_row_does_not_cross_a_cell_that_spans_rows(arranged, look):
    result = arranged(
        f"<style>tr{{{look}}}td{{padding:0;height:40px}}</style><table style='width:400px;border-collapse:collapse'>"
        "<tr><td rowspan=2>Adult<td>Day<tr><td>Evening<tr><td>Child<td>Any</table>"
    )
    painted = [
        one.box for one in result.design.walk() if any(p.color.hex == "#eeeeff" for p in one.fills + one.strokes)
    ]
    words = text_of(result, "Adult").box
    beside = [box for box in painted if box.x < words.right]
    assert beside and not any(words.y < edge < words.bottom for box in beside for edge in (box.y, box.bottom))
    assert any(box.x > words.x and box.y > words.y for box in painted), "the second row keeps its paint"


@pytest.mark.parametrize(
    "height", ["top:0;bottom:0", "top:0;height:100vh", "top:0;height:100%", "bottom:0;height:100vh"]
)
@pytest.mark.parametrize("foot", ["margin-top:auto", "position:absolute;bottom:0"])
def test_a_fixed_sidebar_as_tall_as_the_window_is_as_tall_as_the_frame(arranged, height, foot):
    side = f"position:fixed;{height};left:0;width:200px;background:#eee;display:flex;flex-direction:column"
    result = arranged(
        f"<aside id=side style='{side}'><a id=home>Home</a><a id=me style='{foot};height:40px;background:red'>Me</a>"
        "</aside><div style='height:2000px;margin-left:200px'>Long</div>"
    )
    side, me = layer_of(result, "#side"), layer_of(result, "#me")
    assert (side.y, side.height, side.constraint_y, side.scroll_behavior) == (0, 2000, "STRETCH", "FIXED")
    assert (text_of(result, "Home").box.y < 5, me.box.bottom) == (True, 2000)


def test_a_scrim_covers_the_frame_and_a_dialog_stays_in_the_first_window(arranged):
    result = arranged(
        "<div style='height:2000px'>Long</div><div id=scrim style='position:fixed;inset:0;background:#0008'></div>"
        "<div id=dialog style='position:fixed;inset:20px 30%;background:#fff'>Sure?</div>"
    )
    assert layer_of(result, "#scrim").height == 2000 > 1000 > layer_of(result, "#dialog").box.bottom
