"""figma_check as a function of saved designs: each rule, what it must leave alone, and the recorded pages."""

import json
import random

import pytest

from figloop.check.contrast import contrast_ratio
from figloop.check.examine import examine
from figloop.check.findings import RULES
from figloop.check.scope import Scope
from figloop.core.errors import ToolError
from figloop.core.results import TEXT_BUDGET
from figloop.design.document import read_design
from figloop.design.geometry import Box, overlap_size, transformed
from figloop.design.model import Color
from figloop.design.overlaps import BoxIndex
from figloop.design.snapshot import read_snapshot
from figloop.design.text_metrics import likely_width, measure_text
from figloop.design.variables import DesignSystem
from figloop.markup.properties.table import parse_properties
from figloop.tools.check import check
from tests.support.checking import layer, rgb, solid, text, tokens
from tests.support.harness import recorded, require_module

LONG = "The quick brown fox jumps over the lazy dog, and then does it all over again"
PICTURE = {"type": "IMAGE", "imageRef": "abc", "scaleMode": "FILL"}


def screen(*children, fill="ffffff", **more):
    return layer("FRAME", (0, 0, 400, 300), *children, fill=fill, name="Screen", **more)


def outcome(node, system=None):
    design = read_design(node)
    result = examine(Scope(design, design.roots), system or DesignSystem())
    for finding in result.findings:
        for change in finding.fix:
            parse_properties(change.properties, change.layer.type)
    return result


def rules(node):
    return [finding.rule for finding in outcome(node).findings]


def only(node, system=None):
    (finding,) = outcome(node, system).findings
    return finding


@pytest.fixture
def run(tmp_path):
    def run(node, **arguments):
        path = tmp_path / "design.json"
        path.write_text(json.dumps(node), encoding="utf-8")
        return json.loads(check(None, {"snapshot": path, **arguments}).text)

    return run


FILLS_ROW = {"layoutSizingHorizontal": "FILL"}
PRESSED = [{"trigger": {"type": "ON_CLICK"}, "actions": []}]
FIXED_ROW = {"layoutMode": "HORIZONTAL", "layoutSizingHorizontal": "FIXED", "layoutSizingVertical": "FIXED"}

FAULTS = {
    "clipped-text": screen(text((380, 10, 60, 20)), clipsContent=True),
    "collapsed": screen(layer("RECTANGLE", (0, 0, 1, 40), fill="ff0000", **FILLS_ROW), layoutMode="HORIZONTAL"),
    "truncated-text": screen(text((0, 0, 200, 20), LONG, style={"textAutoResize": "TRUNCATE"})),
    "overflow": screen(layer("RECTANGLE", (300, 0, 200, 50), fill="ff0000")),
    "overlap": screen(text(), text((20, 12, 60, 20), "Other")),
    "contrast": screen(text(fill="aaaaaa")),
    "touch-target": screen(layer("FRAME", (0, 0, 16, 16), fill="ff0000", interactions=PRESSED)),
    "tiny-text": screen(text(size=8)),
    "missing-font": screen(text(hasMissingFont=True)),
    "default-name": screen(layer("FRAME", (0, 0, 100, 100), text(), name="Frame 12")),
}

SOUND = {
    "a wide box with short text": screen(
        text((300, 0, 300, 20), style={"textAutoResize": "HEIGHT"}), clipsContent=True
    ),
    "leading past the edge": screen(text((0, -3, 60, 24), style={"lineHeightPx": 24}), clipsContent=True),
    "scrolling": screen(
        text((0, 295, 60, 20)),
        layer("RECTANGLE", (0, 0, 9, 900), fill="ff0000"),
        clipsContent=True,
        overflowDirection="VERTICAL_SCROLLING",
    ),
    "an ellipsis that is not needed": screen(text((0, 0, 200, 20), style={"textAutoResize": "TRUNCATE"})),
    "a badge on a corner": screen(layer("FRAME", (390, -10, 20, 20), fill="ff0000")),
    "a picture that bleeds": screen(layer("RECTANGLE", (-50, 0, 500, 90), fills=[PICTURE]), clipsContent=True),
    "a knob on its track": layer("FRAME", (0, 4, 200, 8), layer("FRAME", (0, 0, 16, 16), fill="000000"), **FIXED_ROW),
    "a spacer with no room": screen(layer("FRAME", (0, 0, 1, 40), **FILLS_ROW), layoutMode="HORIZONTAL"),
    "a label on a shape": screen(layer("RECTANGLE", (0, 0, 100, 40), fill="000000"), text(fill="ffffff")),
    "stacked avatars": screen(*(layer("FRAME", (x, 0, 40, 40), fill="ff0000", cornerRadius=20) for x in (0, 30))),
    "a dialog over a scrim": screen(
        text(),
        layer("RECTANGLE", (0, 0, 400, 300), fill="000000", opacity=0.5),
        layer("FRAME", (0, 0, 200, 99), fill="ffffff"),
    ),
    "large grey text": screen(text((0, 0, 90, 30), fill="8a8a8a", size=24)),
    "a disabled control": screen(layer("FRAME", (0, 0, 99, 40), text(fill="cccccc"), name="State=Disabled")),
    "an emoji": screen(text(words="🙂", fill="ffffff")),
    "hidden faults": screen(layer("FRAME", (0, 0, 900, 50), text(fill="eeeeee", size=6), visible=False)),
    "a labelled checkbox": screen(layer("FRAME", (80, 10, 16, 16), fill="000000", name="Checkbox"), text()),
    "an instance's inner names": screen(
        layer("INSTANCE", (0, 0, 99, 99), layer("FRAME", (0, 0, 60, 60), name="Frame 1"))
    ),
}


@pytest.mark.parametrize("rule", FAULTS)
def test_each_fault_is_reported_once_with_a_fix(rule):
    finding = only(FAULTS[rule])
    assert (finding.rule, bool(finding.fix)) == (rule, True)


@pytest.mark.parametrize("case", SOUND)
def test_what_designers_mean_is_left_alone(case):
    assert rules(SOUND[case]) == []


def test_text_that_outgrows_its_fixed_box_overflows():
    finding = only(screen(text((0, 0, 200, 20), LONG, style={"textAutoResize": "NONE"})))
    assert (finding.rule, finding.fix[0].properties) == ("overflow", {"height": "hug"})


@pytest.mark.parametrize(("pin", "fix"), [("TOP", {"height": 330}), ("SCALE", {"y": 250}), ("BOTTOM", {"y": 250})])
def test_a_frame_is_grown_only_where_constraints_let_that_help(pin, fix):
    block = layer("RECTANGLE", (0, 280, 100, 50), fill="ff0000", constraints={"horizontal": "LEFT", "vertical": pin})
    assert [change.properties for change in only(screen(block)).fix] == [fix]


def test_tiny_text_is_not_enlarged_out_of_a_frame_that_cannot_grow():
    scales = {"constraints": {"horizontal": "SCALE", "vertical": "SCALE"}}
    assert only(screen(text((370, 0, 30, 10), size=8, **scales))).fix == ()


def buttons(*places):
    return screen(*(layer("FRAME", box, fill="000000", interactions=PRESSED) for box in places))


@pytest.mark.parametrize(
    ("neighbour", "severity"),
    [((24, 0, 16, 16), "note"), ((23, 0, 16, 16), "warning"), ((20, 0, 40, 40), "note"), ((19, 0, 40, 40), "warning")],
)
def test_a_small_target_fails_wcag_only_without_space_around_it(neighbour, severity):
    first, *_ = outcome(buttons((0, 0, 16, 16), neighbour)).findings
    assert (first.rule, first.severity) == ("touch-target", severity)


def test_a_layer_is_not_moved_back_on_top_of_another():
    pinned = {"constraints": {"horizontal": "LEFT", "vertical": "BOTTOM"}}
    blocks = (layer("RECTANGLE", (0, y, 100, 50), fill="ff0000", **pinned) for y in (240, 320))
    assert only(screen(*blocks)).fix == ()


@pytest.mark.parametrize(("overrides", "count"), [([], 1), ([{"id": "I9:1;9:2", "overriddenFields": ["fills"]}], 2)])
def test_a_fault_that_instances_inherit_is_reported_on_the_main_component(overrides, count):
    main = layer("COMPONENT", (0, 0, 99, 40), text(fill="cccccc", id="9:2"), fill="ffffff")
    mirror = text((10, 60, 60, 20), fill="cccccc", id="I9:1;9:2")
    copy = layer("INSTANCE", (0, 50, 99, 40), mirror, fill="ffffff", id="9:1", overrides=overrides)
    assert [one.layer.id for one in outcome(screen(main, copy)).findings] == ["9:2", "I9:1;9:2"][:count]


def test_ratios_match_wcag():
    assert contrast_ratio(Color(0, 0, 0), Color(1, 1, 1)) == pytest.approx(21)
    assert rules(screen(text(fill="767676"))) == []
    assert "4.47:1" in only(screen(text(fill="777777"))).message


def gradient(*codes):
    stops = [{"position": at, "color": rgb(code)} for at, code in enumerate(codes)]
    handles = [{"x": 0, "y": 0.5}, {"x": 1, "y": 0.5}, {"x": 0, "y": 1}]
    return {"type": "GRADIENT_LINEAR", "gradientStops": stops, "gradientHandlePositions": handles}


PANEL = (0, 0, 200, 100)
STACKS = {
    "#000000 on #222222": screen(layer("GROUP", PANEL, layer("RECTANGLE", PANEL, fill="222222")), text()),
    "#ffffff on #808080": screen(layer("FRAME", PANEL, text(fill="ffffff"), fills=[solid("000000", opacity=0.5)])),
    "#ffffff on #999999": screen(layer("FRAME", PANEL, text(fill="ffffff"), fill="000000", opacity=0.4)),
    "#cccccc on #ffffff": screen(text(opacity=0.2)),
    "#ffffff on #ffffff": screen(layer("RECTANGLE", PANEL, fill="000000", visible=False), text(fill="ffffff")),
    "#eeeeee on #ffffff": screen(layer("ELLIPSE", (0, 0, 400, 300), fill="000000"), text(fill="eeeeee")),
    "#000000 on #111111": screen(layer("FRAME", PANEL, text(), fills=[PICTURE, solid("111111")])),
}


@pytest.mark.parametrize("colors", STACKS)
def test_contrast_is_measured_against_the_real_stack(colors):
    assert only(STACKS[colors]).message.startswith(colors)


def test_a_gradient_counts_where_the_text_lies():
    fade = [gradient("000000", "ffffff")]
    assert rules(screen(text((10, 10, 60, 20), fill="ffffff"), fills=fade)) == []
    assert rules(screen(text((330, 10, 60, 20), fill="ffffff"), fills=fade)) == ["contrast"]


@pytest.mark.parametrize("background", [[PICTURE], [], [solid("ffffff", blendMode="MULTIPLY")]])
def test_contrast_that_cannot_be_told_is_named_and_not_guessed(run, background):
    answer = run(screen(text(fill="ffffff", name="Caption"), fills=background))
    assert answer["findings"] == []
    assert "Caption" in answer["notes"][0]


def test_one_faint_run_is_found_and_the_others_keep_their_colours():
    runs = {"characterStyleOverrides": [0, 0, 1, 1], "styleOverrideTable": {"1": {"fills": [solid("dddddd")]}}}
    finding = only(screen(text(**runs)))
    assert (finding.rule, finding.fix) == ("contrast", ())


def test_a_raw_value_gets_the_token_meant_for_its_use():
    system = tokens(white=["ffffff"], text_inverse=["ffffff"], bg_page=["ffffff"])
    assert only(screen(), system).fix[0].properties == {"fill": "$bg/page"}
    assert not outcome(screen(), tokens(text_inverse=["ffffff"])).findings


def test_a_stroke_takes_a_surface_token_if_there_is_none_for_borders():
    card = screen(strokes=[solid("344675")], strokeWeight=1)
    assert only(card, tokens(surface_raised=["344675"])).fix[0].properties == {"stroke": "$surface/raised"}
    both = tokens(surface_raised=["344675"], border_card=["344675"])
    assert only(card, both).fix[0].properties == {"stroke": "$border/card"}
    assert not outcome(card, tokens(text_muted=["344675"])).findings


def test_a_number_matches_only_a_token_for_that_purpose():
    system = tokens(font_small=[8], space_2=[8])
    assert only(screen(layoutMode="VERTICAL", itemSpacing=8, cornerRadius=8), system).fix[0].properties == {
        "gap": "$space/2"
    }


def test_tokens_are_compared_in_the_layers_mode():
    system = tokens(bg_page=["ffffff", "111111"])
    assert not outcome(screen(explicitVariableModes={"c": "dark"}), system).findings
    assert only(screen(fill="111111", explicitVariableModes={"c": "dark"}), system).rule == "raw-value"


def test_a_contrast_fix_prefers_a_text_token():
    system = tokens(text_faint=["aaaaaa"], text_muted=["666666"], border_strong=["757575"])
    fixes = {one.rule: one.fix[0].properties for one in outcome(screen(text(fill="aaaaaa")), system).findings}
    assert fixes == {"contrast": {"color": "$text/muted"}, "raw-value": {"color": "$text/faint"}}


def test_a_contrast_fix_stays_in_the_group_of_the_bound_token():
    system = tokens(text_plain_faint=["aaaaaa"], text_plain_strong=["111111"], text_brand=["757575"])
    bound = solid("aaaaaa", boundVariables={"color": {"id": "text_plain_faint"}})
    design = {"document": screen(text(fills=[bound])), "variables": {"text_plain_faint": {"name": "text/plain/faint"}}}
    assert only(design, system).fix[0].properties == {"color": "$text/plain/strong"}


def test_text_in_a_missing_font_gets_no_fix_that_needs_the_font():
    findings = outcome(screen(text(size=8, fill="eeeeee", hasMissingFont=True))).findings
    assert {one.rule: bool(one.fix) for one in findings} == {"contrast": True, "tiny-text": False, "missing-font": True}


def test_a_snapshot_offers_the_tokens_that_it_uses(run):
    bound = solid("0d99ff", boundVariables={"color": {"type": "VARIABLE_ALIAS", "id": "VariableID:1"}})
    cards = layer("FRAME", (0, 0, 50, 50), fills=[bound]), layer("FRAME", (60, 0, 50, 50), fill="0d99ff")
    (finding,) = run({"document": screen(*cards), "variables": {"VariableID:1": {"name": "Brand blue"}}})["findings"]
    assert finding["fix"][0]["params"] == {"nodeId": [cards[1]["id"]], "set": {"fill": "${Brand blue}"}}


def test_findings_are_grouped_and_the_worst_come_first(run):
    greys = ["888888"] * 10 + ["eeeeee"]
    texts = [text((0, 25 * row, 60, 20), fill=grey) for row, grey in enumerate(greys)]
    worst, many, note = run(screen(layer("FRAME", (0, 0, 400, 300), *texts, name="Frame 1")))["findings"]
    assert [entry["severity"] for entry in (worst, many, note)] == ["error", "warning", "note"]
    assert (len(many["layers"]), many["moreLayers"], len(many["fix"][0]["params"]["nodeId"])) == (8, 2, 10)


def test_a_part_is_checked_against_its_surroundings(run):
    caption = text(fill="ffffff")
    design = screen(layer("RECTANGLE", PANEL, fill="000000"), caption, text((0, 200, 60, 20), fill="eeeeee"))
    assert run(design, nodeId=[caption["id"]]) == {"checked": 1, "findings": []}


def test_rules_can_be_chosen(run):
    design = screen(text(fill="eeeeee", size=8, hasMissingFont=True))
    assert [entry["rule"] for entry in run(design, rules=["tiny-text", "System"])["findings"]] == [
        "tiny-text",
        "missing-font",
    ]
    with pytest.raises(ToolError) as refusal:
        run(design, rules=["contrst"])
    assert "contrast" in refusal.value.hint


def test_a_flood_of_findings_stays_within_the_budget_and_is_counted(run):
    texts = [text((0, 25 * row, 60, 20), fill=f"{0xEE0000 + row:06x}", size=8) for row in range(600)]
    design = layer("FRAME", (0, 0, 99, 25 * 600), *texts, fill="ff8888")
    for arguments in ({}, {"rules": ["contrast"]}, {"limit": 1000}):
        answer = run(design, **arguments)
        shown = [entry for entry in answer["findings"] if entry["rule"] == "contrast"]
        assert len(json.dumps(answer, separators=(",", ":"), ensure_ascii=False)) <= TEXT_BUDGET
        assert len(shown) + answer["leftOut"]["contrast"] == 600


def test_the_box_index_agrees_with_comparing_every_pair():
    hypothesis = require_module("hypothesis")
    from hypothesis import strategies

    boxes = strategies.builds(Box, *[strategies.integers(0, 50)] * 2, *[strategies.integers(1, 30)] * 2)

    @hypothesis.settings(derandomize=True, max_examples=50, deadline=None, database=None)
    @hypothesis.given(strategies.lists(boxes, max_size=60), boxes)
    def agrees(all_boxes, probe):
        expected = [at for at, box in enumerate(all_boxes) if min(overlap_size(box, probe)) > 0]
        assert sorted(BoxIndex(all_boxes).meeting(probe)) == expected

    agrees()


def odd_layer(chance, depth):
    box = [chance.choice([0, 0.01, 1, 16, 50, 300]) for _ in range(4)]
    options = {
        "layoutMode": ["HORIZONTAL", "VERTICAL", "GRID"],
        "layoutSizingHorizontal": ["FILL", "HUG"],
        "layoutSizingVertical": ["FILL", "HUG"],
        "layoutPositioning": ["ABSOLUTE"],
        "clipsContent": [True],
        "isMask": [True],
        "rotation": [0.5, 3.14],
        "opacity": [0, 0.5],
        "itemSpacing": [-20],
        "paddingLeft": [400],
        "maxHeight": [10],
        "name": ["Button", "Frame 1"],
        "fills": [[], [PICTURE], [gradient("000000", "ffffff")]],
    }
    more = {name: chance.choice(values) for name, values in options.items() if chance.random() < 0.25}
    if not depth or chance.random() < 0.3:
        style = {
            "textAutoResize": chance.choice(["NONE", "HEIGHT", "TRUNCATE"]),
            "letterSpacing": chance.choice([0, -30]),
        }
        words = chance.choice(["", " \n", "a", LONG, "日本語の文章\u2028é"])
        return text(box, words, "999999", chance.choice([0, 1, 16]), style, **more)
    kind = chance.choice(["FRAME", "FRAME", "INSTANCE", "GROUP", "SECTION", "VECTOR", "FUTURE"])
    return layer(kind, box, *(odd_layer(chance, depth - 1) for _ in range(chance.randint(0, 4))), fill="ffffff", **more)


def test_odd_designs_are_checked_without_error_and_every_fix_is_valid():
    chance = random.Random(3)
    found = {rule for _ in range(400) for rule in rules(screen(odd_layer(chance, 3), text((0, 0, 60, 20))))}
    assert found == set(RULES) - {"missing-font", "raw-value"}


# Model-labelled from Figma's screenshots of these pages: each fault, and the number of layers that have it.
RECORDED_FAULTS = {
    "sds-desktop-home-page": {
        "#757575 on #14ae5c": 1,
        "#b3b3b3 on #cff7d3": 6,
        "#757575 on #cff7d3": 6,
        "#757575 on #fff1c2": 1,
    },
    "sds-desktop-shop": {"#b3b3b3 on #ffffff": 1, "#757575 on #f5f5f5": 3},
    "sds-mobile-article": {},
    "sds-mobile-pricing": {"#757575 on #cff7d3": 1},
    "sds-mobile-product-detail": {
        "#b3b3b3 on #fae1fa": 3,
        "Text is cut short ": 1,
        "#757575 on #d9d9d9": 1,
        "#757575 on #fae1fa": 3,
        "#757575 on #fff1c2": 1,
    },
}


@pytest.mark.parametrize("page", RECORDED_FAULTS)
def test_recorded_pages_show_their_faults_and_no_others(page):
    answer = json.loads(check(None, {"snapshot": recorded(page) / "data.json"}).text)
    assert {entry["message"][:18]: len(entry["layers"]) for entry in answer["findings"]} == RECORDED_FAULTS[page]


@pytest.mark.parametrize("page", RECORDED_FAULTS)
def test_backdrops_match_the_pixels_of_figmas_own_render(page):
    require_module("PIL")
    from PIL import Image

    from figloop.check.backdrop import Backdrops
    from figloop.design.queries import shown_layers

    design = read_snapshot(recorded(page) / "data.json")
    origin, backdrops = design.root.box, Backdrops(design)
    with Image.open(recorded(page) / f"screenshot-{origin.width:.0f}.png") as opened:
        picture = opened.convert("RGB")
    texts = [inner for inner in shown_layers(design.root) if inner.text]
    assert texts
    for inner in texts:
        x, y, width, height = inner.box
        crop = picture.crop(
            [2 * edge for edge in (x - origin.x, y - origin.y, x + width - origin.x, y + height - origin.y)]
        )
        commonest = max(crop.getcolors(crop.width * crop.height))[1]
        color = backdrops.behind(inner, (x + width / 2, y + height / 2)).color
        assert [channel * 255 for channel in color[:3]] == pytest.approx(commonest, abs=1.5), inner


@pytest.mark.parametrize(
    "name", [*(f"{page}/data.json" for page in RECORDED_FAULTS), "figspec-file.json", "figmagic-template.json"]
)
def test_the_estimate_of_a_texts_width_is_never_above_figmas(name):
    design = read_snapshot(recorded(name))
    hugging = [inner for inner in design.walk(False) if inner.text and inner.text.auto_resize == "WIDTH_AND_HEIGHT"]
    assert hugging
    assert [inner for inner in hugging if measure_text(inner, inner.text).natural_width > inner.width] == []


def test_estimated_letters_lie_within_figmas_render_bounds():
    design = read_snapshot(recorded("figmagic-template.json"))
    texts = [inner for inner in design.walk(False) if inner.text and inner.render_box]
    assert len(texts) > 100
    for inner in texts:
        ink = transformed(measure_text(inner, inner.text).ink, inner.absolute)
        slack = inner.text.font.size * 0.4  # small letters are lower than capitals
        assert overlap_size(ink, inner.render_box) == pytest.approx(ink[2:], abs=slack), inner


def test_every_rule_has_a_planted_fault():
    assert {*FAULTS, "raw-value"} == set(RULES)


@pytest.mark.parametrize("family", ["Inter", "Montserrat", "Verdana"])
def test_the_fix_for_a_broken_word_is_wide_enough_in_any_font(family):
    style = {"fontFamily": family, "textAutoResize": "HEIGHT"}
    node = screen(text((0, 0, 60, 80), "Internationalisation is hard to do", style=style))
    [(label, properties)] = only(node).fix
    in_inter = likely_width(read_design(text(words="Internationalisation")).root.text)
    assert properties["width"] >= 1.1 * in_inter, label


def test_one_run_in_capitals_does_not_widen_the_others():
    runs = {"characterStyleOverrides": [1], "styleOverrideTable": {"1": {"textCase": "UPPER"}}}
    node = text((0, 0, 150, 20), "a little litter is trivial", style={"textAutoResize": "NONE"}, **runs)
    assert rules(screen(node)) == []


def test_no_word_is_broken_in_a_text_that_figma_has_set_on_one_line():
    style = {"fontFamily": "Amatic SC", "textAutoResize": "HEIGHT"}
    assert rules(screen(text((0, 0, 70, 20), "Entertainment", style=style))) == []
    assert rules(screen(text((0, 0, 70, 40), "Entertainment", style=style))) == ["overflow"]


@pytest.mark.parametrize("family", ["Poppins", "Montserrat"])
def test_a_cut_label_is_found_in_a_font_with_wide_small_letters(family):
    def label(words, width):
        style = {"fontFamily": family, "fontWeight": 300, "textAutoResize": "TRUNCATE"}
        return screen(text((0, 0, width, 17), words, size=14, style=style))

    assert rules(label("Send Your Message", 119)) == ["truncated-text"]  # 136 px in both fonts
    assert rules(label("Send Your Message", 136)) == []
