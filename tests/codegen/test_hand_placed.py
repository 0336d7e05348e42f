"""Code for designs without auto layout, for narrow windows, and for sources that lack their pictures."""

import re

import pytest

from figloop.codegen.generate import generate
from figloop.design.document import read_design
from figloop.design.snapshot import read_snapshot
from tests.support import placing, render
from tests.support.harness import recorded
from tests.support.made_up import node, solid, text
from tests.support.render import files_of, flow
from tests.support.render.specimens import BLUE, GREY, WHITE, auto, gradient, image, instance, paint, rect, sized, words
from tests.support.standin import png

each_target = pytest.mark.parametrize("target", render.TARGETS)


def label(characters, x, y, width=60, **fields):
    return words(characters, (x, y, width, 20), **fields)


def icon(name, x, y, size=24):
    parts = (node("VECTOR", box=(x, y, size, size / 2 + part), fills=paint(BLUE)) for part in (0, size / 2))
    return node("GROUP", *parts, box=(x, y, size, size), name=name)


def payment(index, month, price):
    top = 80 + index * 100
    parts = [
        rect((20, top, 335, 80), GREY, cornerRadius=8),
        icon(f"{month} sign", 36, top + 28),
        label(month, 76, top + 30, 120, id=month),
        label(price, 279, top + 30),
    ]
    return node("GROUP", *parts, box=(20, top, 335, 80), name=f"Payment {index}")


def phone(*layers, **fields):
    return node("FRAME", *layers, box=(0, 0, 375, 600), name="Phone", fills=paint(WHITE), clipsContent=True, **fields)


def payments():
    rows = [payment(index, *row) for index, row in enumerate((("May", "$4"), ("June", "$15"), ("July", "$9")))]
    return phone(*rows[::-1], label("History", 20, 30, 335, id="title"))


def test_hand_placed_layers_flow_in_reading_order():
    files = files_of(payments())
    assert re.findall("History|May|June|July", re.sub('"[^"]*"', "", files["index.html"])) == [
        *("History", "May", "June", "July")
    ]
    assert "absolute" not in files["styles.css"] and "gap: 20px" in files["styles.css"]


@pytest.mark.parametrize("target", ["react", "vue"])
def test_like_siblings_are_one_component_and_a_list_of_data(target):
    files = files_of(payments(), target)
    entry, component = (code for name, code in files.items() if name.endswith((".tsx", ".vue")))
    assert re.findall(r'{ icon: (\w+), \w+: "(\w+)", price: "(.*)" }', entry) == [
        ("maySignUrl", "May", "$4"),
        ("juneSignUrl", "June", "$15"),
        ("julySignUrl", "July", "$9"),
    ]
    assert entry.count("<Payment") == 1 and "variant" not in component and "boolean" not in component


def test_icons_of_different_sizes_are_still_one_prop():
    tabs = [instance("Tab", icon(f"sign {size}", 0, 0, size), text("Go")) for size in (16, 20, 24)]
    component = files_of(auto("VERTICAL", *tabs, name="Bar"), "react")["bar/Tab.tsx"]
    assert "icon: string;" in component and "variant" not in component


def test_a_component_does_not_hold_a_place_that_all_its_instances_share():
    def card(name):
        badge = instance("Badge", text(name), box=(70, 5, 20, 20), layoutPositioning="ABSOLUTE")
        return auto("VERTICAL", *(text(word) for word in name.split()), badge, name=name)

    files = files_of(auto("VERTICAL", card("One"), card("Two words"), name="Page"), "react")
    assert files["Page.tsx"].count('<Badge className="absolute left-17.5 top-[5px]"') == 2
    assert not re.search("absolute|left-|top-", files["page/Badge.tsx"])


def test_paint_styles_become_custom_properties():
    layers = [
        rect(styles={"fill": "1", "stroke": "2"}, strokes=paint(BLUE)),
        text("Words", styles={"fill": "2"}, fills=paint(BLUE)),
        rect(styles={"fill": "3"}, fills=gradient("LINEAR", (0, 0), (1, 0), (0, 1))),
    ]
    names = {"1": "Brand/Red", "2": "Ink", "3": "Dawn"}
    styles = {key: {"name": name, "styleType": "FILL"} for key, name in names.items()}
    css = files_of({"document": auto("VERTICAL", *layers), "styles": styles})["styles.css"]
    for used in (
        "background-color: var(--brand-red)",
        "1px var(--ink)",
        "color: var(--ink)",
        "background: var(--dawn)",
    ):
        assert used in css
    assert "--brand-red: #ff0000;" in css and "--dawn: linear-gradient(" in css


def test_missing_pictures_get_placeholders_and_plain_shapes_are_drawn():
    ground = node("VECTOR", box=(0, 0, 300, 200), fills=paint(BLUE), cornerRadius=32)
    card = node("GROUP", ground, node("VECTOR", box=(20, 20, 20, 20), fills=paint(WHITE)), box=(0, 0, 300, 200))
    code = generate(
        read_design(auto("VERTICAL", {**card, "name": "Card"}, rect(name="Photo", fills=image("TILE")))), {}
    )
    drawn = code.files["assets/card.svg"].decode()
    assert re.search('<path d="M0 32A32 32[^>]*fill="#0000ff"/>', drawn) and drawn.count("<rect") == 1
    assert b"photo-placeholder.svg" in code.files["styles.css"] and len(code.notes) == 2


def test_a_flattened_card_takes_the_corners_of_its_stack_and_what_runs_over_its_edge_is_a_disc():
    ground, disc = (node("VECTOR", box=box, fills=paint(BLUE)) for box in ((0, 0, 300, 200), (200, -50, 150, 151)))
    card = node("GROUP", ground, disc, box=(0, 0, 300, 200), name="Card")
    stack = node("FRAME", rect((20, 30, 260, 180), cornerRadius=10), card, label("Name", 20, 20), box=(0, 0, 300, 210))
    drawn = files_of(stack)["assets/card.svg"]
    assert "A10 10" in drawn and "A75 75.5" in drawn


def test_a_picture_survives_when_inference_moves_its_paint(tmp_path):
    photo = rect((20, 20, 300, 200), id="photo", fills=image("FILL"))
    design = read_design(phone(node("GROUP", photo, label("Title", 40, 180), box=(20, 20, 300, 200))))
    (tmp_path / "photo.png").write_bytes(b"\x89PNG of the photo")
    design.images = {"photo": tmp_path / "photo.png"}
    code = generate(design, {})
    assert b"\x89PNG of the photo" in code.files.values() and code.notes == []


@pytest.mark.parametrize(
    ("style", "given", "weight"), [("Medium", 400, 500), ("Black", 550, 900), ("Medium", 450, 450)]
)
def test_the_name_of_a_style_corrects_a_wrong_weight(style, given, weight):
    assert f"font-weight: {weight};" in files_of(text("a", {"fontStyle": style, "fontWeight": given}))["styles.css"]


def test_an_icon_named_form_is_no_form_and_a_text_area_is_one():
    arrow = instance("Icons/Arrow right form", rect((0, 0, 4, 4)), rect((4, 4, 4, 4)), box=(0, 0, 10, 10))
    field = auto(
        "HORIZONTAL", auto("HORIZONTAL", text("Tell us"), name="Content"), name="Field", strokes=[solid(0, 0, 0)]
    )
    html = files_of(auto("VERTICAL", arrow, instance("Text Area", field)))["index.html"]
    assert "<form" not in html and re.search('<textarea[^>]*placeholder="Tell us"', html)


def test_a_bar_over_the_end_of_a_screen_sticks_to_its_foot_and_the_rest_scrolls():
    lines = (label(f"Line {top}", 20, top, 335) for top in range(20, 580, 40))
    bar = node("GROUP", rect((0, 450, 375, 150), GREY), label("Buy", 20, 550), box=(0, 450, 375, 150), name="Bar")
    css = files_of(phone(auto("VERTICAL", *lines, box=(20, 20, 335, 540), itemSpacing=20), bar))["styles.css"]
    assert "position: sticky;\n  bottom: 0;" in css and "overflow: hidden auto" in css
    assert "absolute" not in css


def test_a_row_that_runs_off_the_screen_scrolls_to_its_edge():
    tabs = [auto("HORIZONTAL", label("Tab", x, 40), box=(x, 40, 150, 40)) for x in (20, 170, 320)]
    row = auto("HORIZONTAL", *tabs, box=(20, 40, 335, 40), **sized("FILL", "HUG"))
    column = {"layoutMode": "VERTICAL", "paddingLeft": 20, "paddingRight": 20, "paddingTop": 40}
    tabs[-1]["children"][0]["absoluteBoundingBox"]["width"] = 90
    assert "margin: 0 -20px 0 0;" in files_of(phone(row, **column))["styles.css"]


def test_a_label_that_its_padding_centres_stays_centred_in_a_narrow_window():
    button = auto("HORIZONTAL", label("Go", 400, 0), box=(0, 0, 870, 20), paddingLeft=400, paddingRight=410)
    css = files_of(auto("VERTICAL", button, box=(0, 0, 1280, 600)))["styles.css"]
    assert "justify-content: center" in css.partition("@media")[2]


def test_a_live_hand_placed_frame_keeps_its_pictures(live, tmp_path):
    (tmp_path / "photo.png").write_bytes(photo := png(8, 8))
    ground = f'<img name="Photo" src="{(tmp_path / "photo.png").as_posix()}" x=10 y=10 width=200 height=100/>'
    sign = '<svg x=20 y=20 width="16" height="16" viewBox="0 0 16 16"><path d="M0 0L16 8L0 16Z" fill="#f00"/></svg>'
    live.call("figma_build", markup=f"<frame width=300 height=200>{ground}{sign}<text x=50 y=20>Hi</text></frame>")
    reply = live.call("figma_code", nodeId=live.eval("figma.currentPage.children[0].id"), out=str(tmp_path / "site"))
    assets = {path.suffix: path.read_bytes() for path in (tmp_path / "site" / "assets").iterdir()}
    assert (reply.json["notes"], assets[".png"], b"<path" in assets[".svg"]) == ([], photo, True)
    assert "absolute" not in (tmp_path / "site" / "styles.css").read_text(encoding="utf-8")


def crowded():
    """Tight labels, a row of tabs that is cut off, and bars that stay."""
    hugging = {"resize": "WIDTH_AND_HEIGHT", **sized("HUG", "HUG")}
    tabs = [
        node(
            "GROUP",
            rect((x, 200, 100, 40), GREY),
            label(f"Tab {x}", x + 10, 210, 80, id=f"tab{x}"),
            box=(x, 200, 100, 40),
        )
        for x in range(20, 500, 110)
    ]
    bars = [
        auto("HORIZONTAL", label(name, 0, top), box=(0, top, 375, 50), id=name, scrollBehavior="FIXED")
        for name, top in (("top", 0), ("bottom", 550))
    ]
    return phone(
        label("INGREDIENTS", 20, 80, 104, resize="NONE", id="tight"),
        label("Ends  ", 20, 120, 37, id="spaces", **hugging),
        *tabs,
        *bars,
    )


def desktop():
    def card(x):
        parts = rect((x, 400, 360, 200), GREY), label("A card", x + 20, 420, 320), label("Its words", x + 20, 560, 320)
        return node("GROUP", *parts, box=(x, 400, 360, 200))

    links = [label(f"Link {x}", x, 30, 90) for x in range(500, 1300, 110)]
    hero = [label("Left of the picture", 140, 200, 500), rect((740, 120, 560, 240), BLUE)]
    badge = node("GROUP", rect((1200, 100, 140, 40), GREY), label("New", 1210, 110), box=(1200, 100, 140, 40))
    layers = label("Brand", 140, 30), *links, *hero, badge, *map(card, (140, 540, 940))
    return node("FRAME", *layers, box=(0, 0, 1440, 700), name="Desktop", clipsContent=True)


LONGER = """(() => {
  const find = (id) => document.querySelector(`[data-node="${id}"]`);
  find("title").textContent = "Much longer words ".repeat(8);
  return find("May").getBoundingClientRect().top - find("title").getBoundingClientRect().bottom;
})()"""
SCROLLED = """(() => {
  const box = (id) => document.querySelector(`[data-node="${id}"]`).getBoundingClientRect();
  document.querySelector('[data-node="tab460"]').scrollIntoView();
  const reached = { tab: box("tab460").right, others: box("tight").left };
  scrollTo(0, 200);
  return { ...reached, scrolled: scrollY, top: box("top").top, bottom: box("bottom").bottom };
})()"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    render.require_renderer()
    folder = tmp_path_factory.mktemp("pages")
    views = {
        payments: [render.view(375), render.view(375, evaluate=LONGER)],
        crowded: [render.view(375, evaluate=flow.PROBE, height=600), render.view(375, evaluate=SCROLLED, height=300)],
        desktop: [render.view(width, evaluate=flow.PROBE) for width in (1440, 1300, 768)],
    }
    designs = {make: read_design(make()) for make in views}
    jobs = {
        (make, target): (render.write(design, target, folder / f"{make.__name__}-{target}"), views[make])
        for make, design in designs.items()
        for target in render.TARGETS
    }
    return {job: (designs[job[0]].root, results) for job, results in render.measure(jobs).items()}


@each_target
@pytest.mark.parametrize("make", [payments, crowded, desktop])
def test_texts_stay_in_place(pages, make, target):
    root, [result, *_] = pages[make, target]
    texts = [layer for layer in flow.texts_of(root) if layer.id != "tight"]
    assert render.misses(root, texts, result["layers"]) == [] and result["errors"] == []


@each_target
def test_a_longer_text_pushes_what_follows(pages, target):
    _, [before, after] = pages[payments, target]
    title, first = (before["layers"][layer]["box"] for layer in ("title", "May"))
    assert after["value"] == pytest.approx(first[1] - title[1] - title[3])


@each_target
def test_a_tight_label_stays_on_its_line(pages, target):
    root, [result, _] = pages[crowded, target]
    assert flow.having(result, flow.texts_of(root), "wraps") == []


@each_target
def test_a_cut_off_row_scrolls_by_itself_and_fixed_bars_stay(pages, target):
    _, [_, result] = pages[crowded, target]
    assert result["value"].pop("tab") <= 375
    assert result["value"] == {"others": 20, "scrolled": 200, "top": 0, "bottom": 300}


@each_target
def test_a_desktop_design_fits_narrower_windows(pages, target):
    root, results = pages[desktop, target]
    for result in results:
        assert [fault for fault in ("outside", "cut") if flow.having(result, flow.texts_of(root), fault)] == []


@pytest.mark.parametrize("name", ["bank-home", "meditation", "payments"])
def test_a_recorded_screen_has_no_absolute_text_and_is_left_as_it_was(name):
    design = read_snapshot(recorded(f"wild-{name}/data.json"))
    before = [dict(vars(layer), children=list(layer.children)) for layer in design.walk()]
    files = generate(design, {"format": "react"}).files
    assert not any(re.search(rb'<(p|h\d) className="[^"]*absolute', code) for code in files.values())
    assert [vars(layer) for layer in design.walk()] == before


@each_target
def test_a_hand_placed_table_beside_a_sidebar_keeps_its_columns_in_a_narrower_window(target, tmp_path):
    render.require_renderer()
    widths = ((60, 90, 60, 40, 50), (64, 170, 45, 70, 35), (62, 75, 52, 56, 64))
    rows = [
        [label("Ab", x, 116 + 56 * y, width) for x, width in zip((304, 460, 820, 1010, 1376 - row[-1]), row)]
        for y, row in enumerate(widths)
    ]
    lines = [rect((280, 156 + 56 * y, 1120, 1), GREY) for y in range(2)]
    table = placing.group(rect((280, 100, 1120, 168), GREY), *lines, *(placing.group(*row) for row in rows))
    sidebar = placing.group(rect((0, 0, 240, 900), BLUE), label("Logo", 24, 26))
    design = read_design(placing.frame(1440, 900, sidebar, table))
    [[result]] = render.measure({target: (render.write(design, target, tmp_path), [render.view(1000)])}).values()
    boxes = [[result["layers"][cell["id"]]["box"] for cell in row] for row in rows]
    assert [len({round(box[1]) for box in row}) for row in boxes] == [1, 1, 1]
    assert all([box[0] for box in row[:-1]] == pytest.approx([box[0] for box in boxes[0][:-1]], abs=1) for row in boxes)
    assert boxes[0][3][0] + 70 < boxes[0][4][0] < 960


@each_target
def test_an_imported_bar_and_table_can_be_read_in_a_phone_s_window(live, target, tmp_path):
    render.require_renderer()
    links = "".join(f"<a>{word}</a>" for word in ("Services", "Appointments", "Contact", "Patient portal"))
    html = (
        "<body style='margin:0;font:16px/24px Inter'><style>td{padding:12px;border-top:1px solid}</style>"
        "<header style='display:flex;justify-content:space-between;padding:24px;background:#eee'><b>Alder Clinic</b>"
        f"<nav style='display:flex;gap:24px'>{links}</nav></header><table width=100% cellspacing=0>"
        + "<tr><td>12 Jan 2027<td>Dr Ines Laurent<td>Confirmed<td>45.00"
        * 3
    )
    root = live.call("figma_import", html=html).json["id"]
    entry = live.call("figma_code", nodeId=root, format=target, out=str(tmp_path / "src")).json["files"][0]
    boxes = """[...document.querySelectorAll("body *")].filter((one) => !one.children.length && one.innerText)
        .map((one) => one.getBoundingClientRect()).map((box) => [box.right, box.height])"""
    [[result]] = render.measure({target: (entry, [render.view(390, evaluate=boxes)])}).values()
    assert len(result["value"]) >= 17
    assert [box for box in result["value"] if box[0] > 390 or box[1] > 100] == []


def test_a_component_with_a_reserved_name_gets_a_word_and_no_number(live):
    live.call("figma_build", markup="<component name=Slot padding=8 fill=#eee><text>9:00</text></component>")
    slots = "<instance of=Slot /><instance of=Slot />"
    root = live.call("figma_build", markup=f"<column name=Day>{slots}</column>").json["id"]
    assert "function SlotView(" in "".join(live.call("figma_code", nodeId=root, format="react").texts)


def test_an_absolute_group_is_held_by_the_constraints_of_its_layers():
    held = {"horizontal": "LEFT_RIGHT", "vertical": "TOP"}
    bar = auto("HORIZONTAL", label("Search", 240, 0), box=(240, 0, 1200, 72), constraints=held)
    group = placing.group(bar, name="Top bar", layoutPositioning="ABSOLUTE")
    css = files_of(auto("VERTICAL", label("Logo", 0, 0), group, box=(0, 0, 1440, 900)))["styles.css"]
    assert "left: 240px;\n  right: 0;" in css


def button_group(name, label_width=60):
    parts = rect((20, 100, 160, 44), BLUE), label("Sign in", 70, 112, label_width)
    return node("GROUP", *parts, box=(20, 100, max(160, 50 + label_width), 44), name=name)


@pytest.mark.parametrize(
    "layers",
    [
        [node("GROUP", button_group("Button"), box=(20, 100, 160, 44), name="Actions")],
        [button_group("Button", label_width=280), label("Help", 200, 134)],
        [button_group("Add card button")],
    ],
    ids=["alone in a named group", "its box reaches a neighbour", "named after what it does"],
)
def test_a_group_that_is_named_as_a_button_is_one(layers):
    page = files_of(phone(label("Hello", 20, 20), *layers))["index.html"]
    assert re.search(r"<button.*Sign in.*</button>", page, re.DOTALL)
