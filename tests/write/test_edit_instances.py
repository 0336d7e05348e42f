"""An edit by markup that takes something out of an instance does it, or is refused."""

import pytest

from tests.support.building import build, design_system, fields, read
from tests.support.editing import line_of, person, refused, replace, words
from tests.support.undoing import undo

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


CARDS = """
<component name=Word row><text name=Word>Word</text></component>
<component name=Term row><text name=Term>Term</text></component>
<component name=Blank><rect/></component>
<component name=Holder row gap=8><text name=Own>Own</text><instance name=Part prop=Part of=Word/></component>
<component-set name=Card>
  <component name="Kind=Plain" row><text name=Title>Title</text></component>
  <component name="Kind=Deep" row gap=8><text name=Tag>New</text><row><text name=Title>Title</text></row></component>
  <component name="Kind=Renamed" row><text name=Heading>Heading</text></component>
  <component name="Kind=Two" row><text name=Left>Left</text><text name=Right>Right</text></component>
  <component name="Kind=Twins" row><row><text name=Title>A</text><text name=Title>B</text></row></component>
  <component name="Kind=Bare"><rect/></component>
</component-set>
<instance name=Used of=Card Kind=Plain/><instance name=Held of=Holder/>"""


def typed_into(live, name):
    instance = build(live, CARDS)["names"][name]
    person(live, instance, "n.findAll((each) => each.type === 'TEXT').pop().characters = 'Mine'")
    live.rig.flush_events()
    return instance


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("Used", {"Kind": "Deep"}, ["New", "Mine"]),
        ("Used", {"Kind": "Renamed"}, ["Mine"]),
        ("Used", {"of": "Term"}, ["Mine"]),
        ("Held", {"Part": "Term"}, ["Own", "Mine"]),
    ],
)
def test_typed_words_go_to_the_matching_text_of_another_component(open_live, name, change, said):
    live = open_live()
    instance = typed_into(live, name)
    before = live.rig.dump()
    assert "warnings" not in live.call("figma_edit", nodeId=instance, set=change).json
    assert words(live, instance) == said
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    ("name", "change"),
    [("Used", {"Kind": "Bare"}), ("Used", {"Kind": "Two"}), ("Used", {"Kind": "Twins"}), ("Held", {"Part": "Blank"})],
)
def test_typed_words_with_no_matching_text_stop_a_change_of_properties(open_live, name, change):
    live = open_live()
    error = refused(live, nodeId=typed_into(live, name), set=change)
    assert "Mine" in error["message"] and "reset_instance" in error["hint"]


def test_a_variant_may_hide_the_words_of_a_text_property(live):
    markup = """<component-set name=Key><component name="Kind=Word" row><text prop=Label>Go</text></component>
      <component name="Kind=Icon"><rect/></component></component-set><instance name=Used of=Key Label=Mine/>"""
    used = build(live, markup)["names"]["Used"]
    for kind in ("Icon", "Word"):
        live.call("figma_edit", nodeId=used, set={"Kind": kind})
    assert words(live, used) == ["Mine"]
