"""What auto_layout leaves absolute follows the flow that it belongs to, in the rig."""

import pytest

STEPS = """
<frame name=Screen width=400 height=160 fill=#fff>
  <text name=Title x=20 y=16 size=18>Checkout</text>
  <rect name=Track x=60 y=68 width=280 height=4 fill=#ddd/><rect name=Done x=60 y=68 width=140 height=4 fill=#00f/>
  <ellipse name=First x=50 y=60 width=20 height=20 fill=#00f/>
  <ellipse name=Second x=190 y=60 width=20 height=20 fill=#00f/>
  <ellipse name=Third x=330 y=60 width=20 height=20 fill=#ddd/>
  <text x=20 y=90 width=80 text-align=center>Cart</text><text x=160 y=90 width=80 text-align=center>Address</text>
  <text x=300 y=90 width=80 text-align=center>Payment</text>
</frame>"""
TAB = """
<frame name=Screen width=200 height=80 fill=#fff>
  <group><rect name=Icon x=88 y=20 width=24 height=24 fill=#333/><text name=Caption x=81 y=48>Basket</text></group>
  <group><ellipse name=Dot x=105 y=14 width=16 height=16 fill=#d00/><text x=110 y=16 size=10>7</text></group>
</frame>"""


def boxes(client, names):
    script = "return (await figma.getNodeByIdAsync(%r)).absoluteBoundingBox"
    return {name: client.rig.person(script % layer) for name, layer in names.items()}


def test_a_line_of_progress_ends_at_the_same_step_in_a_wider_and_taller_frame(live):
    names = live.call("figma_build", markup=STEPS).json["names"]
    live.command("auto_layout", nodeId=names["Screen"])
    live.call("figma_edit", nodeId=names["Screen"], set={"width": 600})
    live.call("figma_edit", nodeId=names["Title"], set={"text": "Checkout\nas a guest"})
    at = boxes(live, names)
    assert at["Third"]["x"] - at["First"]["x"] == pytest.approx(480, abs=1)
    for line, step in (("Done", "Second"), ("Track", "Third")):
        assert at[line]["x"] + at[line]["width"] == pytest.approx(at[step]["x"] + 10, abs=1)
        assert at[line]["y"] == pytest.approx(at[step]["y"] + 8, abs=1)


def test_a_badge_stays_on_its_icon_when_the_caption_grows(live):
    names = live.call("figma_build", markup=TAB).json["names"]
    live.command("auto_layout", nodeId=names["Screen"])
    live.call("figma_edit", nodeId=names["Caption"], set={"text": "Einkaufswagen"})
    at = boxes(live, names)
    assert [at["Dot"][axis] - at["Icon"][axis] for axis in "xy"] == pytest.approx([17, -6], abs=1)
