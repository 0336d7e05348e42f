"""Labels on a rectangle that is their sibling, as hand-placed buttons and badges have them."""

import pytest

BADGE = "<group rotation=12><rect x=50 y=50 width=76 height=22 fill=#b00/><text x=61 y=54 color=#fff>%s</text></group>"
BUTTON = "<rect x=20 y=20 width=132 height=44 fill=#25e/><text x=30 y=33 width=112 size=15 text-align=center>%s</text>"


def screen(live, layers, more=""):
    return live.call("figma_build", markup=f"<frame width=390 height=300 fill=#fff{more}>{layers}</frame>").json["id"]


@pytest.mark.parametrize(
    ("layers", "words"),
    [
        (BADGE, "Bestes Angebot"),
        (BUTTON, "Jetzt verbindlich buchen"),
        (f"<frame>{BUTTON}</frame>", "Jetzt gleich verbindlich buchen"),
    ],
)
def test_a_translation_that_runs_off_its_shape_is_reported(live, layers, words):
    root = screen(live, layers % "Book")
    assert not live.call("figma_check", nodeId=root, rules="layout").json["findings"]
    (overflow,) = live.command("replace_text", nodeId=root, map={"Book": words})["overflows"]
    assert "the shape behind it" in overflow["problem"]
    assert "the shape behind it" in live.call("figma_check", nodeId=root, rules="layout").text


@pytest.mark.parametrize(
    "layers",
    [
        "<rect width=300 height=24 fill=#eee/><rect width=40 height=24 fill=#8cf/><text x=10 y=4>12% uploaded</text>",
        "<rect x=20 y=20 width=40 height=16 fill=#ff0/><text x=20 y=20>Marked word in a line</text>",
    ],
)
def test_a_progress_bar_and_a_highlight_are_no_fault(live, layers):
    assert "behind it" not in live.call("figma_check", nodeId=screen(live, layers), rules="layout").text


def test_what_scrolls_past_a_fixed_bar_does_not_touch_it(live):
    layers = "<text x=20 y=20 line-height=9>Last line</text><text x=20 y=29 line-height=9>Total price</text>"
    root = screen(live, layers)
    assert "Labels touch" in live.call("figma_check", nodeId=root).text
    live.call("figma_edit", nodeId=root, set={"overflow": "vertical", "fixed-children": 1})
    assert "Labels touch" not in live.call("figma_check", nodeId=root).text


CARD = """<group><rect name=Card x=20 y=20 width=350 height=200 fill=#eee/><text x=40 y=40>From</text>
<group><text x=320 y=20>To</text><text name=City x=310 y=80 size=14>Bonn</text></group>%s</group>"""


def fix_all(live, root):
    findings = live.call("figma_check", nodeId=root, rules="layout").json["findings"]
    fixes = [command for finding in findings for command in finding.get("fix", ())]
    if fixes:
        live.call("figma_batch", commands=fixes)
    return findings


def span(live, root, name):
    layer = f"(await figma.getNodeByIdAsync({root!r})).findOne((node) => node.name === {name!r})"
    return live.rig.person(f"const layer = {layer}; return [layer.x, layer.x + layer.width]")


@pytest.mark.parametrize("city", ["Düsseldorf", "Köln Messe/Deutz"], ids=["off the card", "off the screen"])
def test_text_in_a_group_that_runs_off_its_card_is_moved_back_alone(live, city):
    root = screen(live, CARD % "", " clip")
    assert live.command("replace_text", nodeId=root, map={"Bonn": city})["overflows"]
    assert fix_all(live, root)
    assert span(live, root, "Card") == [20, 370]
    assert span(live, root, "City")[1] == pytest.approx(350, abs=1)
    assert not fix_all(live, root)


def test_text_is_not_moved_onto_a_neighbour_and_its_card_stays(live):
    root = screen(live, CARD % "<text x=200 y=80>Munich Central</text>", " clip")
    live.command("replace_text", nodeId=root, map={"Bonn": "Köln Messe/Deutz"})
    assert fix_all(live, root)
    assert (span(live, root, "Card")[0], span(live, root, "City")[0]) == (20, 310)


def test_a_fix_pushes_no_group_off_the_other_edge(live):
    layers = "<group><text name=From x=10 y=80>Munich</text><text x=330 y=80 size=14>Köln Messe/Deutz</text></group>"
    root = screen(live, layers + "<rect y=200 width=20 height=20 fill=#000 constraints=scale/>", " clip")
    assert fix_all(live, root)
    assert span(live, root, "From")[0] == 10
    assert not fix_all(live, root)


def test_a_button_that_is_moved_back_gets_the_margin_of_its_neighbours(live):
    button = (
        "<frame name=Buy x=280 y=20 row padding=12 fill=#25e><text color=#fff>Jetzt verbindlich buchen</text></frame>"
    )
    root = screen(live, "<text x=20 y=30>Total</text>" + button)
    assert fix_all(live, root)
    assert span(live, root, "Buy")[1] == 370


LABELLED = """<group><rect name=Plate x=150 y=20 width=80 height=36 fill=#ddd/>
<text name=Label x=166 y=30>Download</text></group>"""
NEIGHBOUR = "<rect x=%d y=20 width=80 height=36 fill=#25e/>"


@pytest.mark.parametrize(("neighbour", "kept"), [(58, 150), (242, 230)])
def test_a_hand_placed_button_grows_with_its_label_away_from_its_neighbour(live, neighbour, kept):
    root = screen(live, LABELLED + NEIGHBOUR % neighbour)
    live.command("replace_text", nodeId=root, map={"Download": "Herunterladen"})
    assert fix_all(live, root)
    plate, label = span(live, root, "Plate"), span(live, root, "Label")
    assert kept in plate
    assert [label[0] - plate[0], plate[1] - label[1]] == pytest.approx([16, 16], abs=1)
    assert not fix_all(live, root)


def test_a_button_between_two_neighbours_is_not_widened_over_them(live):
    root = screen(live, LABELLED + NEIGHBOUR % 58 + NEIGHBOUR % 242)
    live.command("replace_text", nodeId=root, map={"Download": "Herunterladen"})
    assert fix_all(live, root)
    assert span(live, root, "Plate") == [150, 230]


def test_a_long_label_beside_its_icon_wraps_and_its_converted_row_keeps_its_width(live):
    row = """<group><rect name=Plate x=16 y=20 width=358 height=52 fill=#eee/><rect x=28 y=34 size=24 fill=#000/>
    <text x=64 y=37 size=15>Change seat</text><text x=326 y=37 size=15>Free</text></group>"""
    root = screen(live, row + "<text x=16 y=90>Extras</text>")
    live.command("auto_layout", nodeId=root)
    live.command(
        "replace_text", nodeId=root, map={"Change seat": "Изменить место в вагоне поезда", "Free": "Бесплатно"}
    )
    assert fix_all(live, root)
    assert span(live, root, "Plate") == [0, 358]
    assert not fix_all(live, root)
