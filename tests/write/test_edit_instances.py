"""An edit by markup that takes something out of an instance does it, or is refused."""

import pytest

from tests.support.building import build, design_system, fields, read
from tests.support.editing import line_of, refused, replace

BUTTON = """<component-set name=Button>
 <component Size=S row fill=#eee><text prop=Label size=14 color=#333>Go</text>
  <rect name=Dot size=4 fill=red/></component>
 <component Size=L row fill=#444><text prop=Label>Go</text></component>
</component-set><component name=Holder column><slot column/></component>"""


@pytest.fixture(scope="module", autouse=True)
def _library(live):
    design_system(live)
    build(live, BUTTON)


def test_an_instance_returns_to_the_flow(live):
    made = build(live, "<row padding=3><instance name=One of=Button position=absolute x=50 y=9/></row>")
    reply = replace(live, made["id"], (" position=absolute x=50 y=9", ""))
    assert fields(live, made["names"]["One"], "layoutPositioning x") == ["AUTO", 3]
    assert "warnings" not in reply


def test_an_attribute_of_a_layer_in_a_slot_is_reset(live):
    holder = build(live, "<instance of=Holder><slot><rect size=9 opacity=0.5/></slot></instance>")["id"]
    replace(live, holder, (" opacity=0.5", ""))
    assert fields(live, holder, "children[0].children[0].opacity") == [1]


@pytest.mark.parametrize(
    ("old", "named"), [(" fill=#eeeeee", "fill"), (" fill=#ff0000", "fill"), (' Size="S"', "Size")]
)
def test_taking_out_what_the_component_supplies_is_refused(live, old, named):
    button = build(live, "<instance of=Button/>")["id"]
    error = refused(live, nodeId=button, replace=[{"old": old, "new": ""}])
    assert named in error["message"]
    assert "value that you want" in error["hint"]


@pytest.mark.parametrize(
    ("plain", "styled"),
    [("fill=#eeeeee", 'fill-style="Accent"'), ("color=#333333", 'fill-style="Accent"'), ("size=14", 'style="Heading"')],
)
def test_a_style_and_a_plain_value_take_each_others_place(live, plain, styled):
    button = build(live, "<instance of=Button/>")["id"]
    for old, new in ((plain, styled), (styled, plain)):
        replace(live, button, (old, new))
        assert new in read(live, button)


def test_taking_out_a_layer_of_an_instance_is_refused(live):
    button = build(live, "<instance of=Button/>")["id"]
    error = refused(live, nodeId=button, replace=[{"old": line_of(read(live, button), "Dot"), "new": ""}])
    assert "hidden" in error["hint"]


def test_a_swap_need_not_restate_the_old_variant(live):
    button = build(live, "<instance of=Button/>")["id"]
    replace(live, button, ('Size="S"', 'Size="L"'), (" fill=#eeeeee", ""), (line_of(read(live, button), "Dot"), ""))
    assert "fill=#444444" in read(live, button)
