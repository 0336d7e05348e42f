"""What becomes of a page's SVG, icons and pictures, in a real browser."""

import base64
import io
import re
import struct

import pytest

from figloop.web.capture.shapes import lone_shape
from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.capturing import layer_of, measured, specimen, text_of, words_in
from tests.support.harness import require_browser, require_module
from tests.support.web_pages import INTER

require_browser()

ICON = b"""<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><style>.a{fill:red}</style>
<script>0</script><circle class="a" cx="10" cy="10" r="9" onclick="0"/></svg>"""


def test_svg_stays_vectors_and_what_figma_cannot_draw_is_a_picture():
    result = measured("specimens")
    drawing, label = specimen("#plot").children
    assert "<circle" in result.svgs[drawing.id] and 'fill="#800080"' in result.svgs[drawing.id]
    assert (label.text.characters, label.text.font.size, label.fills[0].color.hex) == ("In SVG", 14, "#008000")
    assert specimen("#logo").type == specimen("#tip::after").type == "VECTOR"
    sizes = [struct.unpack_from(">II", result.images[specimen(name).fills[0].image], 16) for name in ("#chart", "#cut")]
    assert sizes == [(120, 80), (240, 160)]
    assert "Kept as a picture, for clip-path: #cut." in result.notes


def test_an_icon_font_becomes_vectors(arranged):
    result = arranged("<style>i::before{content:'\\f007'}</style><p><i class='fa fa-user'></i> Account</p>")
    icon, label = (layer for layer in result.design.walk() if not layer.children)
    assert (icon.name, label.text.characters) == ("Icon/user", "Account")
    assert icon.type == "VECTOR" and not result.images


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


def test_shapes_of_one_colour_are_one_path_unless_they_overlap(arranged):
    shapes = "<rect width=9 height=9 /><circle cx=20 cy=5 r=5 /><path d='m30 0 9 0 0 9z'/><path d='M35 0v9h9z'/>"
    [svg] = arranged(f"<svg width=50 height=9 fill=teal>{shapes}</svg>").svgs.values()
    assert (svg.count("<path"), "<rect" in svg, "M30 0l9 0 0 9z" in svg) == (2, False, True)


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


def icon_font():
    """Inter, under a name that makes its letters icons."""
    font = base64.b64encode((INTER / "Inter_400Regular.ttf").read_bytes()).decode()
    return f"<style>@font-face{{font-family:Icons;src:url(data:font/ttf;base64,{font})}}</style>"


def test_a_glyph_that_fills_its_box_is_not_shrunk(arranged):
    result = arranged(icon_font() + "<p style='font:10px Icons'>_</p>")
    icon = next(layer for layer in result.design.walk() if layer.name.startswith("Icon"))
    assert lone_shape(icon, result.svgs[icon.id]).ink.width == pytest.approx(icon.width, abs=0.4)


def test_a_glyph_keeps_its_holes_and_its_translucent_colour(arranged):
    result = arranged(icon_font() + "<p style='font:20px Icons;color:#00800080'>B</p>")
    [svg] = result.svgs.values()
    assert svg.count("Z") == 3 and 'fill="#008000" fill-opacity="0.5" fill-rule="evenodd"' in svg


def test_a_glyph_follows_the_variable_of_its_colour(open_live):
    live, tokens = open_live(), ":root { --brand: #0f766e }"
    live.command("import_tokens", text=tokens)
    html = f"{icon_font()}<style>{tokens}</style><p style='color:var(--brand)'><i style='font:20px Icons'>B</i> Buy"
    root = live.call("figma_import", html=html).json["id"]
    markup = live.call("figma_metadata", nodeId=root).text
    assert "image(" not in markup and markup.count("$brand") == 2


def test_an_svg_takes_along_the_gradient_that_another_defines(arranged):
    result = arranged(
        "<svg width=0 height=0><linearGradient id=stops><stop stop-color=red /></linearGradient>"
        "<linearGradient id=sky href=#stops x2=0 /></svg>"
        "<svg width=9 height=9><rect width=9 height=9 fill='url(#sky)' /></svg>"
    )
    [svg] = result.svgs.values()
    assert 'id="sky"' in svg and 'stop-color="#ff0000"' in svg


def test_an_svg_keeps_the_transparency_of_its_colours(arranged):
    result = arranged(
        "<svg width=30 height=9><linearGradient id=fade><stop stop-color='rgba(0,0,255,0.5)' />"
        "<stop offset=1 stop-color=transparent /></linearGradient><rect width=9 height=9 fill='url(#fade)' />"
        "<rect x=20 width=9 height=9 fill='rgba(255,0,0,0.5)' fill-opacity=0.5 /></svg>"
    )
    [svg] = result.svgs.values()
    assert re.findall(r'(stop|fill)-opacity="(.*?)"', svg) == [("stop", "0.5"), ("stop", "0"), ("fill", "0.25")]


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


@pytest.mark.parametrize(
    "size, drawn",
    [
        ("", (20, 40)),
        ("width='100%' height='100%'", (20, 40)),
        ("width='10'", (10, 20)),
        ("height='10px'", (5, 10)),
        ("width='1em' height='24pt'", (16, 32)),
    ],
)
def test_an_svg_background_has_the_size_that_the_browser_gives_it(arranged, size, drawn):
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' {size} viewBox='0 0 50 100'><path d='M0 0h50v100z'/></svg>"
    url = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    result = arranged(f"<div style='width:60px;height:40px;background:url({url}) no-repeat center'></div>")
    assert [(one.width, one.height) for one in result.design.walk() if one.type == "VECTOR"] == [drawn]


def test_the_note_counts_drawn_and_blank_canvases(arranged):
    draw = "<script>document.querySelector('canvas').getContext('2d').fillRect(0, 0, 9, 9)</script>"
    result = arranged(f"<canvas id=drawn></canvas><canvas id=blank></canvas>{draw}")
    assert result.notes == ["Kept as a picture, for <canvas>: #drawn and 1 more."]
