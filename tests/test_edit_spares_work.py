"""Edited markup loses nothing that its read left out, or that the person did since."""

import re

import pytest

from tests.building import build, fields, read, runs, value
from tests.harness import Client
from tests.test_edit_markup import apply, children, line_of, replaced

THEIRS = "Object.assign(figma.createText(), {name: 'Theirs', characters: 'theirs'})"
WRAPPED = "<text name=A>a</text><row name=B gap=2><text name=C>b</text><text name=Secret hidden>secret</text></row>"


@pytest.fixture(scope="module", autouse=True)
def _library(live):
    build(live, "<component name=K column><slot name=S column/></component>")


def person(live, node_id, script):
    loads = "".join(f"await figma.loadFontAsync({{family: 'Inter', style: '{s}'}});" for s in ("Regular", "Italic"))
    live.rig.person(f"{loads} const n = await figma.getNodeByIdAsync('{node_id}'); {script}")


def refused(live, markup):
    before = live.rig.dump()
    error = live.error("figma_edit", markup=markup)
    assert live.rig.dump() == before and error["message"].startswith("Line ")
    return error["message"] + " " + error["hint"]


def without(markup, name):
    """Takes a frame out, with all that it holds."""
    return re.sub(rf'(?ms)^( *)<frame [^\n]*name="{name}".*?^\1</frame>\n', "", markup)


def unwrapped(markup, name):
    return re.sub(rf'(?ms)^( *)<frame [^\n]*name="{name}"[^\n]*\n(.*?)^\1</frame>\n', r"\2", markup)


def slotted(live, content="<text>one</text><text>two</text><text>three</text>"):
    return build(live, f"<instance of=K><slot name=S>{content}</slot></instance>")["id"]


def words(live, node_id):
    return value(live, node_id, "n.findAll((each) => each.type === 'TEXT').map((text) => text.characters)")


@pytest.mark.parametrize("reads_again", [False, True])
def test_a_position_means_the_layer_that_was_read_there(live, reads_again):
    made = slotted(live)
    markup = read(live, made)
    person(live, made, f"n.children[0].insertChild(0, {THEIRS})")
    if reads_again:
        read(live, made)
    apply(live, replaced(replaced(markup, "<text at=0>one</text>", ""), "two", "2"))
    assert words(live, made) == ["theirs", "2", "three"]


def test_a_position_holds_for_a_later_process(live):
    made = slotted(live)
    markup = read(live, made)
    person(live, made, f"n.children[0].insertChild(0, {THEIRS})")
    with Client(live.home) as later:
        apply(later, replaced(markup, "two", "2"))
    assert words(live, made) == ["theirs", "one", "2", "three"]


def test_a_position_holds_in_a_layer_printed_as_a_copy(live):
    item = "<row padding=8 gap=4 radius=6 fill=#eeeeee><text size=14>{}</text><text size=9>more</text></row>"
    made = build(live, f"<column>{item.format('One')}{item.format('Two')}</column>")["id"]
    markup = read(live, made)
    assert "def=" in markup
    person(live, made, f"n.children[1].insertChild(0, {THEIRS})")
    apply(live, replaced(markup, "Two", "2"))
    assert words(live, made) == ["One", "more", "theirs", "2", "more"]


def test_a_position_holds_when_the_main_component_gains_a_layer(live):
    made = build(live, "<component name=M row><text>a</text><text>b</text></component><instance of=M/>")["ids"]
    markup = read(live, made[1])
    person(live, made[0], f"n.insertChild(0, {THEIRS})")
    apply(live, replaced(markup, ">a<", ">c<"))
    assert words(live, made[1]) == ["theirs", "c", "b"]


def test_markup_still_applies_after_the_person_chose_another_variant(live):
    variant = "<component Kind={} row><text name=Label>Go</text></component>"
    markup = f"<component-set name=Tab>{variant.format('A')}{variant.format('B')}</component-set><instance of=Tab/>"
    made = build(live, markup)["ids"][1]
    markup = read(live, made)
    person(live, made, "n.setProperties({Kind: 'B'})")
    apply(live, replaced(markup, "Go", "Stop"))
    assert fields(live, made, "componentProperties.Kind.value children[0].characters") == ["B", "Stop"]


@pytest.mark.parametrize("in_slot", [False, True])
def test_a_layer_deleted_since_is_named_by_its_line(live, in_slot):
    made = slotted(live) if in_slot else build(live, "<row><row><text>one</text><text>two</text></row></row>")["id"]
    markup = read(live, made)
    person(live, made, "n.children[0].children[0].remove()")
    assert re.match("Line 3: .*deleted since your read.*Read it again", refused(live, replaced(markup, "two", "2")))


@pytest.mark.parametrize("new", ["<b>big</b>", "small"])
def test_the_person_s_words_are_not_overwritten(live, new):
    made = build(live, "<text size=14>Hello big world</text>")["id"]
    markup = read(live, made)
    person(live, made, "n.characters += ' and all who live in it'")
    assert "other words" in refused(live, replaced(markup, "big", new))
    apply(live, replaced(read(live, made), "big", new))


def test_the_person_s_ranges_are_not_overwritten(live):
    made = build(live, "<text size=14>Hello <i>big</i> wide world</text>")["id"]
    markup = read(live, made)
    person(live, made, "n.setRangeFontSize(0, 5, 30)")
    assert "styled ranges" in refused(live, replaced(markup, "<i>big</i>", "big"))
    assert "styled ranges" in refused(live, replaced(markup, "world", "<b>world</b>"))
    apply(live, replaced(markup, "world", "earth"))
    assert runs(live, made, "fontSize") == [["Hello", 30], [" big wide earth", 14]]
    assert len(runs(live, made, "fontName")) == 3


def test_a_new_size_spares_the_range_that_the_person_sized(live):
    made = build(live, "<text size=14>Hello big world</text>")["id"]
    markup = read(live, made)
    person(live, made, "n.setRangeFontSize(0, 5, 30)")
    apply(live, replaced(markup, "size=14", "size=16"))
    assert runs(live, made, "fontSize") == [["Hello", 30], [" big world", 16]]


def test_one_read_serves_for_several_edits(live):
    made = build(live, "<text size=14 color=red>Hello big world</text>")["id"]
    markup = read(live, made)
    for new, color in [("<b>big</b>", "#00ff00"), ("<i>small</i>", "#0000ff"), ("tiny", "#ff0000")]:
        assert "warnings" not in apply(live, replaced(replaced(markup, "big", new), "#ff0000", color))
    assert fields(live, made, "characters fills[0].color.r") == ["Hello tiny world", 1]


def test_the_same_markup_again_spares_what_the_person_made_of_it(live):
    made = build(live, "<row gap=4 radius=2><text>old</text></row>")["id"]
    markup = replaced(replaced(read(live, made), "old", "new"), "radius=2", "radius=3")
    apply(live, markup)
    person(live, made, "n.cornerRadius = 9; n.children[0].characters = 'theirs'")
    apply(live, replaced(markup, "gap=4", "gap=5"))
    assert fields(live, made, "itemSpacing cornerRadius children[0].characters") == [5, 9, "theirs"]


@pytest.mark.parametrize("view", [{}, {"depth": 0}])
def test_the_person_s_words_in_a_property_stay(live, view):
    name = f"Tag{len(view)}"
    both = f"<component name={name} row><text prop=Label>Go</text></component><instance of={name} Label=Buy/>"
    made = build(live, both)["ids"][1]
    markup = read(live, made, **view)
    for label in ("Pay", "Buy", "Order"):
        apply(live, replaced(markup, "Buy", label))
        assert words(live, made) == [label]
    person(live, made, "n.children[0].characters = 'theirs'")
    apply(live, replaced(markup, "Buy", "Order"))
    assert words(live, made) == ["theirs"]
    assert "other words" in refused(live, replaced(markup, "Buy", "Pay"))


def test_an_attribute_taken_out_spares_what_the_person_made_of_it(live):
    made = build(live, "<rect size=20 radius=4 fill=red opacity=0.5/>")["id"]
    markup = read(live, made)
    person(live, made, "n.topLeftRadius = 9")
    assert "radius" in apply(live, replaced(markup, " radius=4", ""))["warnings"][0]
    assert value(live, made, "n.topLeftRadius") == 9


def test_a_new_style_does_not_bring_back_the_value_that_was_read(live):
    made = build(live, "<text size=14>a</text>")["id"]
    markup = read(live, made)
    person(live, made, "n.fontSize = 30; figma.createTextStyle().name = 'Body'")
    apply(live, replaced(markup, "size=14", "size=14 style=Body"))
    assert value(live, made, "n.fontSize") == 30


def test_on_click_spares_the_other_links(live):
    made = build(live, """<rect size=9 reactions='[{"trigger":{"type":"ON_HOVER"},"actions":[{"type":"BACK"}]}]'/>""")
    apply(live, replaced(read(live, made["id"]), "/>", " on-click=close/>"))
    assert value(live, made["id"], "n.reactions.map((each) => each.trigger.type)") == ["ON_CLICK", "ON_HOVER"]


def test_a_table_that_gained_a_row_is_to_be_read_again(open_live):
    board = open_live(editor="figjam")
    made = build(board, "<table><cell>a</cell><cell>b</cell></table>")["id"]
    markup = read(board, made)
    person(board, made, "n.insertRow(0)")
    assert "Read it again" in refused(board, replaced(markup, ">a<", ">c<"))


def test_an_edit_can_be_made_again_after_an_undo(live):
    made = build(live, "<row radius=2><text>old</text></row>")["id"]
    markup = replaced(replaced(read(live, made), "old", "new"), "radius=2", "radius=3")
    apply(live, markup)
    live.call("figma_history", action="undo")
    assert "warnings" not in apply(live, markup)
    assert fields(live, made, "cornerRadius children[0].characters") == [3, "new"]


def test_a_narrower_read_in_between_does_not_hide_the_person_s_change(live):
    made = build(live, "<row gap=4 radius=2><text>a</text></row>")["id"]
    markup = read(live, made)
    person(live, made, "n.cornerRadius = 9")
    read(live, made, fields=["fill"])
    apply(live, replaced(markup, "gap=4", "gap=5"))
    assert fields(live, made, "itemSpacing cornerRadius") == [5, 9]


def test_what_both_changed_is_refused_if_paints_and_told_if_plain(live):
    made = build(live, "<rect size=20 radius=2 fill=red/>")["id"]
    markup = read(live, made)
    person(live, made, "n.cornerRadius = 9; n.fills = [...n.fills, figma.util.solidPaint('#00000033')]")
    assert "other fills" in refused(live, replaced(markup, "#ff0000", "#00ff00"))
    assert "yours replaced it" in apply(live, replaced(markup, "radius=2", "radius=3"))["warnings"][-1]


def test_a_layer_that_the_person_moved_away_is_not_fetched_back(live):
    made = build(live, "<row><rect name=X/><star name=Y/><line name=Z/></row>")
    markup = read(live, made["id"])
    person(live, made["names"]["X"], "figma.currentPage.appendChild(n)")
    y, z = line_of(markup, "Y"), line_of(markup, "Z")
    assert "the place of" in apply(live, replaced(markup, y + z, z + y))["warnings"][0]
    assert children(live, made["id"]) == ["Z", "Y"]


def test_unwrapping_does_not_delete_what_the_read_left_out(live):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}</column>")
    assert made["names"]["Secret"] in refused(live, unwrapped(read(live, made["id"]), "B"))
    apply(live, unwrapped(read(live, made["id"], hidden=True), "B"))
    assert children(live, made["id"]) == ["A", "C", "Secret"]


def test_nor_does_unwrapping_in_a_slot(live):
    markup = read(live, slotted(live, WRAPPED))
    assert "left out" in refused(live, re.sub("</?frame[^>]*>", "", markup))


def test_a_layer_is_not_made_anew_without_its_link_or_hidden_layers(live):
    markup = read(live, slotted(live, "<text on-click=back>one</text><text>two</text>"))
    one = '<text at=0 omitted="reactions">one</text>'
    assert "prototype links" in refused(live, replaced(markup, one, f"<row>{one}</row>"))
    markup = read(live, build(live, f"<column width=300 gap=4>{WRAPPED}</column>")["id"])
    moved = re.sub(
        '(?s)<frame [^>]*name="B".*?</frame>', r"<instance of=K><slot name=S>\g<0></slot></instance>", markup
    )
    assert "left out" in refused(live, moved)


@pytest.mark.parametrize("view", [{}, {"depth": 1}])
def test_a_whole_element_is_deleted_with_what_it_said_it_holds(live, view):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}</column>")["id"]
    markup = read(live, made, **view)
    apply(live, replaced(markup, line_of(markup, "B"), "") if view else without(markup, "B"))
    assert children(live, made) == ["A"]


@pytest.mark.parametrize(
    "script",
    [f"n.appendChild({THEIRS})", "n.appendChild(n.parent.children[0])", "n.children[0].characters = 'theirs'"],
)
def test_a_frame_is_not_deleted_with_what_the_person_put_in_it(live, script):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}<star name=Last/></column>")
    markup = read(live, made["id"])
    person(live, made["names"]["B"], script)
    assert "since your read" in refused(live, without(markup, "B"))
    assert apply(live, without(read(live, made["id"]), "B"))["deleted"] == [made["names"]["B"]]


@pytest.mark.parametrize(
    ("layer", "field"),
    [
        ('<rect size=20 fill="#00f hidden, #f00"/>', "fills"),
        ('<text color="#00f hidden, #f00">a</text>', "fills"),
        ('<rect size=20 stroke="#00f hidden, #f00"/>', "strokes"),
        ('<rect size=20 effects="0 1 2 #00f hidden, 0 4 4 #f00"/>', "effects"),
    ],
)
def test_hidden_paints_and_effects_stay(live, layer, field):
    made = build(live, layer)["id"]
    stack = f"n.{field}.map((item) => [item.visible, item.color.g, item.color.b])"
    assert "warnings" not in apply(live, replaced(read(live, made), "#ff0000", "#00ff00"))
    assert value(live, made, stack) == [[True, 1, 0], [False, 0, 1]]
    markup = read(live, made, hidden=True)
    assert apply(live, markup) == {"id": made, "changed": []}
    apply(live, re.sub('"[^"]*hidden, ', '"', markup))
    assert value(live, made, stack) == [[True, 1, 0]]


@pytest.mark.parametrize("tag", ["row", "instance of=K"])
def test_a_pasted_copy_has_the_links_and_export_settings(live, tag):
    made = build(live, f'<column><{tag} name=Buy on-click=back export="png 2x"/></column>')["id"]
    top, *button, end = read(live, made).splitlines()
    apply(live, "\n".join([top, *button, *button, end]))
    got = value(live, made, "n.children.map((child) => [child.reactions.length, child.exportSettings.length])")
    assert got == [[1, 1], [1, 1]]
