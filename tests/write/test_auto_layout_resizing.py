"""What auto_layout made keeps its meaning when the screen becomes wider."""

import pytest


def widened(live, layers, width, wider):
    """Converts a screen and widens it. Returns a function that gives a layer's left edge and width by its name."""
    markup = f"<frame name=Screen width={width} height=400 fill=#fff>{layers}</frame>"
    names = live.call("figma_build", markup=markup).json["names"]
    live.command("auto_layout", nodeId=names["Screen"])
    live.call("figma_edit", nodeId=names["Screen"], set={"width": wider})

    def span(name):
        outer, box = (
            live.rig.person(f"return (await figma.getNodeByIdAsync({names[one]!r})).absoluteBoundingBox")
            for one in ("Screen", name)
        )
        return box["x"] - outer["x"], box["width"]

    return span


@pytest.mark.parametrize("x", [129, 138])
def test_a_title_that_was_centred_by_eye_stays_in_the_middle(live, x):
    icons = "<ellipse x=16 y=20 size=24 fill=#000/><ellipse x=350 y=20 size=24 fill=#000/>"
    title = f"<text name=Title x={x} y=21 size=18 weight=700>My medicines</text>"
    span = widened(live, f"{icons}{title}<text x=16 y=90>Today</text>", 390, 490)
    assert span("Title")[0] == pytest.approx(x + 50, abs=1)


@pytest.mark.parametrize("width", [120, 160])
def test_a_button_under_the_content_beside_a_sidebar_keeps_its_size_and_stays_centred(live, width):
    side = "<rect x=80 y=20 width=290 height=220 fill=#eee/><text x=100 y=40>Filters</text>"
    content = "<rect name=Content x=410 y=20 width=950 height=260 fill=#eee/><text x=430 y=40>Homes</text>"
    button = f"<rect name=Plate x={885 - width // 2} y=320 width={width} height=44 fill=#ccd/>"
    span = widened(live, f"{side}{content}<group>{button}<text x=854 y=334>Show more</text></group>", 1440, 1800)
    left, size = span("Content")
    assert span("Plate") == pytest.approx((left + (size - width) / 2, width), abs=1)


DONE = "<rect name=Done x=%d y=%d width=300 height=8 fill=#0a6/>"
SHAPES = f"<rect name=Track x=20 y=50 width=350 height=8 fill=#ddd/>{DONE % (20, 50)}"


@pytest.mark.parametrize(
    "bar",
    [
        SHAPES,
        f"<group>{SHAPES}</group>",
        f"<frame name=Track x=20 y=50 width=350 height=8 fill=#ddd>{DONE % (0, 0)}</frame>",
    ],
    ids=["shapes", "group", "frame"],
)
def test_a_progress_bar_keeps_its_share_of_the_track(live, bar):
    span = widened(live, f"<text x=20 y=20>This week</text>{bar}<text x=20 y=80>18 of 21</text>", 390, 490)
    assert span("Done")[0] == span("Track")[0]
    assert span("Done")[1] / span("Track")[1] == pytest.approx(300 / 350, abs=0.005)
