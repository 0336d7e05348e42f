"""Where layers overlap, generated code paints them in the design's order."""

import pytest

from tests.support import render

PLACED = """<frame width=400 height=100 clip><rect x=0 y=0 width=400 height=300 fill=#00f/>
<rect x=0 y=90 width=400 height=10 fill=#eee/></frame>"""
FADED = "<frame width=400 height=100 fill=#00f opacity=0.9/>"
PLAIN = "<frame width=400 height=100 fill=#00f/>"
RAISED = "<column width=400 height=60 justify=end><column width=300 height=120 fill=#f00/></column>"
RED = "<column width=300 height=120 fill=#f00/>"
ON_TOP = "getComputedStyle(document.elementFromPoint(150, 70)).backgroundColor"


def code_for(live, folder, markup, target):
    root = live.call("figma_build", markup=markup).json["id"]
    return live.call("figma_code", nodeId=root, format=target, out=str(folder)).json["files"][0]


@pytest.mark.parametrize(
    "markup, color",
    [
        (f"<column>{PLACED}{RAISED}</column>", "rgb(255, 0, 0)"),
        (f"<column><column>{PLACED}</column>{RAISED}</column>", "rgb(255, 0, 0)"),
        (f"<column gap=-60>{FADED}{RED}</column>", "rgb(255, 0, 0)"),
        (f"<column first-on-top>{PLAIN}{RAISED}</column>", "rgb(0, 0, 255)"),
    ],
)
def test_the_upper_layer_is_painted_last(live, tmp_path, markup, color):
    render.require_renderer()
    entry = code_for(live, tmp_path / "src", markup, "react")
    [seen] = render.measure({"react": (entry, [render.view(400, evaluate=ON_TOP)])})["react"]
    assert seen["value"] == color


def test_layers_that_lie_apart_are_not_positioned(live):
    root = live.call("figma_build", markup=f"<column>{FADED}{RED}</column>").json["id"]
    assert "relative" not in live.call("figma_code", nodeId=root, format="react").text
