"""Which of the file's fonts an imported text gets."""

import pytest

from figloop.design.model import Design, Font, Layer, Run, Text
from figloop.web.capture.widths import SANS, tracking_key
from figloop.web.fonts import replace_missing_fonts
from figloop.web.imported import Imported
from tests.support.harness import require_browser


@pytest.mark.parametrize(
    "asked, installed, used",
    [
        ("Inter", ["Inter", "Inter Variable"], "Inter"),
        ("Inter Variable", ["Inter", "Inter Variable"], "Inter Variable"),
        ("__Inter_1a2b3c", ["Inter", "Inter Variable"], "Inter"),
        ("Menlo", ["Inter", "Roboto Mono Variable"], "Roboto Mono Variable"),
        ("Arial", ["Inter", "HelveticaNeue"], "HelveticaNeue"),
    ],
)
def test_a_family_is_found_under_each_of_its_spellings(asked, installed, used):
    font = Font(family=asked)
    layer = Layer("1:1", "TEXT", "Hi", text=Text("Hi", font, (Run("Hi", font),)))
    replace_missing_fonts(Imported(Design([layer])), installed)
    assert layer.text.font.family == used


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_font_that_only_the_browser_lacks_is_used_with_the_page_s_spacing(live, tmp_path, is_saved):
    require_browser()
    # A face that fails to load hides an installed font of its name.
    html = """<style>@font-face { font-family: Poppins; src: url(data:,) }
    @font-face { font-family: Lobster; src: url(data:,) }
    </style><div style="width:900px;background:#eee"><p style="font:20px Poppins,monospace;letter-spacing:-1px">Book</p>
    <p style="font:20px Lobster,monospace">Visit <b style="font-family:Nowhere,serif">us</b></p></div>"""
    source = {"html": html}
    if is_saved:
        source = {"path": str(tmp_path / "page.json")}
        live.call("figma_import", html=html, out=source["path"])
    answer = live.call("figma_import", **source).json
    runs = live.eval(f"""return (await figma.getNodeByIdAsync("{answer["id"]}")).findAll((n) => n.type === "TEXT")
      .flatMap((n) => n.getStyledTextSegments(["fontName", "letterSpacing"]))
      .map((run) => [run.fontName.family, run.letterSpacing.value])""")
    assert runs[:2] == [["Poppins", -1], ["Lobster", 0]] and runs[2][0] == "Noto Serif"
    assert any("The browser lacks Lobster, Poppins" in note for note in answer["notes"])


def test_a_round_counter_keeps_its_size_in_another_font(live):
    require_browser()
    html = """<style>p::before { content: "1"; display: grid; place-items: center; width: 28px; height: 28px;
    border-radius: 50%; background: teal }</style>
    <p style="display:flex;align-items:center;font:24px Poppins,monospace">Service"""
    root = live.call("figma_import", html=html).json["id"]
    circle = f'(await figma.getNodeByIdAsync("{root}")).findOne((n) => n.cornerRadius > 0)'
    assert live.eval(f"const circle = {circle}; return [circle.width, circle.height]") == [28, 28]


def test_a_column_that_hugs_a_heading_leaves_its_other_text_room_in_a_narrower_font(live):
    require_browser()
    html = """<style>@font-face { font-family: Poppins; src: url(data:,) }</style>
    <div style="display:flex;gap:20px;width:600px;background:#eee;font:20px/20px Poppins,monospace">
    <div><div>Little Illinois</div><div style="font-size:16px">Mon to Wed<br>Woodmow Meadow</div></div>
    <div>Hours</div>"""
    root = live.call("figma_import", html=html).json["id"]
    assert live.eval(f'return (await figma.getNodeByIdAsync("{root}")).height') == 60


@pytest.mark.parametrize(("family", "spacing"), [("system-ui", 0), ("BlinkMacSystemFont", 0), ("Brand Sans", 2)])
def test_only_a_font_that_the_page_chose_has_its_width_copied_and_the_note_says_so(family, spacing):
    font = Font(family=family, size=20)
    layer = Layer("1:1", "TEXT", "Hi", text=Text("Hi", font, (Run("Hi", font),)), sizing_x="HUG")
    imported = Imported(Design([layer]), tracking={tracking_key(family, font.weight, SANS): 0.1})
    replace_missing_fonts(imported, ["Inter"])
    assert layer.text.font.letter_spacing == spacing
    assert ("letter spacing" in imported.notes[0]) == bool(spacing)
