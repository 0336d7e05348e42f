"""Labels on a rectangle that is their sibling, as hand-placed buttons and badges have them."""

import pytest

BADGE = "<group rotation=12><rect x=50 y=50 width=76 height=22 fill=#b00/><text x=61 y=54 color=#fff>%s</text></group>"
BUTTON = "<rect x=20 y=20 width=132 height=44 fill=#25e/><text x=30 y=33 width=112 size=15 text-align=center>%s</text>"


def screen(live, layers):
    return live.call("figma_build", markup=f"<frame width=390 height=300 fill=#fff>{layers}</frame>").json["id"]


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
