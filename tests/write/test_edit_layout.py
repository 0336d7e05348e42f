"""Edits that change how a frame lays out the layers which it already has."""

import re

import pytest

from tests.support.building import assert_all_or_nothing, build, edit, fields, read, value
from tests.support.editing import refused

GRID = """<frame layout=grid columns=3 width=300>
  <rect name=A width=fill height=9/><star name=B size=9/><ellipse name=C size=9/>
</frame>"""
FORM = """<column width=300 align=center><column name=Field width=fill>
  <text name=Label>Email</text><rect name=Box width=fill height=40/>
</column></column>"""
CELLS = "Object.fromEntries(n.children.map((c) => [c.name, `${c.gridRowAnchorIndex}${c.gridColumnAnchorIndex}`]))"


def rewritten(live, node_id, *changes):
    markup = read(live, node_id)
    for pattern, replacement in changes:
        markup, count = re.subn(pattern, replacement, markup)
        assert count, markup
    return markup


@pytest.mark.parametrize(
    ("changes", "cells"),
    [
        ([('"1 2"', "X"), ('"1 3"', '"1 2"'), ("cell=X", 'cell="1 3"')], {"A": "00", "B": "02", "C": "01"}),
        ([("columns=3", "columns=2")], {"A": "00", "B": "01", "C": "10"}),
        ([("<star.*", ""), ('"1 3"', '"1 2"'), ("columns=3", "columns=2")], {"A": "00", "C": "01"}),
        ([("<star.*", '<line name=D cell="1 2"/>')], {"A": "00", "D": "01", "C": "02"}),
        ([('"1 3"', '"2 1"'), ('"1 2"', '"1 2" span="1 2"')], {"A": "00", "B": "01", "C": "10"}),
        ([(r"layout=grid columns=3 rows=\w+", "row"), (' cell="1 ."', "")], dict.fromkeys("ABC", "-1-1")),
    ],
)
def test_a_grid_is_rearranged_by_markup(live, changes, cells):
    grid = build(live, GRID)["id"]
    assert "warnings" not in live.call("figma_edit", markup=rewritten(live, grid, *changes)).json
    assert value(live, grid, CELLS) == cells


@pytest.mark.parametrize(
    ("markup", "layout"), [(GRID, {}), (GRID.replace("grid columns=3", "row"), {"layout": "grid"})]
)
def test_children_flow_into_the_columns_that_are_set(live, markup, layout):
    grid = build(live, markup)["id"]
    edit(live, grid, {"columns": 2, **layout})
    assert value(live, grid, CELLS) == {"A": "00", "B": "01", "C": "10"}


def test_a_new_direction_keeps_what_fills(live):
    names = build(live, FORM)["names"]
    edit(live, names["Field"], {"layout": "row"})
    assert fields(live, names["Field"], "width height") == [300, 40]
    assert fields(live, names["Box"], "width height") == [150, 40]


def test_text_that_wrapped_in_a_column_hugs_once_markup_makes_that_a_row(live):
    made = build(live, FORM)
    done = live.call("figma_edit", markup=rewritten(live, made["id"], ("fill column", "fill row"))).json
    assert "warnings" not in done
    assert value(live, made["names"]["Label"], "n.textAutoResize") == "WIDTH_AND_HEIGHT"


def test_a_failure_at_any_write_changes_nothing(open_live):
    own = open_live()
    grid, field = build(own, GRID)["id"], build(own, FORM)["names"]["Field"]
    markup = rewritten(own, grid, ("<star.*", ""), ('"1 3"', '"1 2"'), ("columns=3", "columns=2"))
    assert assert_all_or_nothing(own, "figma_edit", markup=markup) > 5
    assert assert_all_or_nothing(own, "figma_edit", nodeId=field, set={"layout": "row"}) > 3
    assert assert_all_or_nothing(own, "figma_edit", nodeId=grid, set={"columns": 1}) > 5


def test_a_grid_keeps_its_gap_as_a_column(live):
    grid = build(live, "<frame columns=2 row-gap=12 column-gap=4 width=99><rect size=9/><rect size=9/></frame>")["id"]
    before = live.rig.dump()
    live.call("figma_edit", nodeId=grid, set={"layout": "column"})
    assert value(live, grid, "n.children[1].y") == 21
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


SPREAD = "<row width=200 justify=space-between><rect size=20/><rect size=20/></row>"


@pytest.mark.parametrize("values", [{"gap": 8}, {"gap": 0}, {"column-gap": 8}, {"gap": 8, "height": "hug"}])
def test_a_gap_that_a_spread_row_would_ignore_is_refused(live, values):
    error = refused(live, nodeId=build(live, SPREAD)["id"], set=values)
    assert 'justify="start"' in error["hint"]


@pytest.mark.parametrize(
    "more", [{"justify": "start"}, {"justify": "space-between"}, {"wrap": True}, {"width": "hug"}, {"gap": None}]
)
def test_a_spread_row_takes_a_gap_with_what_gives_it_a_meaning(live, more):
    row, values = build(live, SPREAD)["id"], {"gap": 8, **more}
    live.call("figma_edit", nodeId=row, set=values)
    assert value(live, row, "n.itemSpacing") == (values["gap"] or 0)


def test_a_script_and_an_edited_read_may_give_a_spread_row_a_gap(live):
    row = build(live, SPREAD)["id"]
    reply = live.call("figma_edit", markup=rewritten(live, row, ("justify=", "gap=8 justify="))).json
    assert value(live, row, "n.itemSpacing") == 8 and 'justify="start"' in reply["warnings"][0]
    code = f"await helpers.set(await helpers.node('{row}'), {{gap: 4, justify: 'space-between'}})"
    live.call("figma_eval", code=code)
    assert value(live, row, "n.itemSpacing") == 4


KEY = """<component name=Key width=120 height=40>
  <rect name=Back width=120 height=40 fill=#eee constraints=stretch/><text x=16 y=10>Go</text>
</component>"""
HUG = {"width": "hug", "height": "hug"}


@pytest.mark.parametrize(
    "steps",
    [
        [("Key", {"layout": "row", **HUG}), ("Back", {"position": "absolute"})],
        [("Key", {"layout": "row"}), ("Back", {"position": "absolute", "x": 10, "width": 100}), ("Key", HUG)],
    ],
)
def test_a_hug_does_not_squeeze_a_stretched_background_to_nothing(live, steps):
    names = build(live, KEY)["names"]
    *earlier, (last, values) = steps
    for name, given in earlier:
        live.call("figma_edit", nodeId=names[name], set=given)
    error = refused(live, nodeId=names[last], set=values)
    assert names["Back"] in error["message"] and "padding" in error["hint"]


def test_a_background_follows_a_hug_that_leaves_it_room(live):
    names = build(live, KEY)["names"]
    for name, given in (("Key", {"layout": "row", "padding": 8}), ("Back", {"position": "absolute", "x": 0, "y": 0})):
        live.call("figma_edit", nodeId=names[name], set=given)
    live.call("figma_edit", nodeId=names["Key"], set=HUG)
    assert value(live, names["Back"], "n.width") == value(live, names["Key"], "n.width") < 120
