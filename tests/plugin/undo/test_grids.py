"""Undo in a grid, where a layer returns only to a free cell and only an empty track can go."""

import pytest

from tests.support.scene import PAUSE, paused
from tests.support.undoing import by_hand, edit, refused_undo, undo

GRID = """
const grid = Object.assign(figma.createFrame(), {layoutMode: "GRID"});
grid.resize(300, 200);
Object.assign(grid, {gridColumnCount: 3, gridRowCount: 2});
for (let count = 0; count < 4; count++) grid.appendChild(figma.createRectangle());
return [grid.id, grid.children.map(({id}) => id)];"""
ADD_AT = "const star = figma.createStar(); node.appendChildAt(star, {}, {}); return star.id"


@pytest.fixture
def grid(live):
    return live.rig.person(GRID)


# Each with a cell that is free after it, and that its undo needs or removes.
CALLS = {
    "moved out": (lambda live, grid, cards: live.command("append", nodeId=cards[1], parentId="0:1"), (0, 1)),
    "another cell": (lambda live, grid, cards: edit(live, cards[1], cell="2 3"), (0, 1)),
    "absolute": (lambda live, grid, cards: edit(live, cards[1], absolute=True), (0, 1)),
    "more columns": (lambda live, grid, cards: edit(live, grid, columns=4), (0, 3)),
    "more rows": (lambda live, grid, cards: edit(live, grid, rows=3), (2, 0)),
}


@pytest.mark.parametrize(("call", "cell"), CALLS.values(), ids=CALLS)
def test_a_layer_in_the_way_stops_the_undo_before_it_changes_anything(live, grid, call, cell):
    call(live, *grid)
    star = by_hand(live, grid[0], ADD_AT.format(*cell))
    assert f"{star}: grid cell" in refused_undo(live)


@pytest.mark.parametrize("call", [call for call, _ in CALLS.values()], ids=CALLS)
def test_a_layer_in_another_cell_is_no_obstacle(live, grid, call):
    cells = "return node.children.map((child) => [child.gridRowAnchorIndex, child.gridColumnAnchorIndex])"
    before = by_hand(live, grid[0], cells)
    call(live, *grid)
    by_hand(live, grid[0], ADD_AT.format(1, 1))
    undo(live)
    assert by_hand(live, grid[0], cells) == [*before, [1, 1]]


def test_a_layer_in_the_way_is_found_under_a_newer_change_of_layout(live, grid):
    live.command("append", nodeId=grid[1][1], parentId="0:1")
    by_hand(live, grid[0], ADD_AT.format(0, 1))
    edit(live, grid[0], layout="row")
    assert "grid cell" in refused_undo(live, count=2)


def test_layers_that_return_together_get_their_own_cells(live, grid):
    shuffle = "node.children[0].setGridChildPosition(1, 2); node.children[2].setGridChildPosition(0, 0)"
    by_hand(live, grid[0], shuffle)
    before = live.rig.dump()
    live.command("group", nodeId=grid[1])
    undo(live)
    assert live.rig.dump() == before


def test_a_rollback_gives_a_free_cell_to_a_layer_whose_own_was_taken(live, grid):
    group = f"figma.group((await helpers.node('{grid[0]}')).children.slice(0, 3), figma.currentPage);"
    with paused(live, f"{group} {PAUSE} throw new Error('stop')") as request:
        by_hand(live, grid[0], ADD_AT.format(0, 0))
    assert f"({grid[1][0]}) is taken" in str(live.answer(request).json["error"]["remains"])
    cells = "node.children.map((child) => [child.gridRowAnchorIndex, child.gridColumnAnchorIndex])"
    assert by_hand(live, grid[0], f"return [node.gridRowCount, ...{cells}.slice(1, 4)]") == [2, [0, 1], [0, 2], [1, 0]]


def test_a_reordered_layer_keeps_the_cell_that_someone_has_given_it(live, grid):
    live.command("reorder", nodeId=grid[1][2], to="back")
    by_hand(live, grid[1][2], "node.setGridChildPosition(1, 2)")
    undo(live)
    place = "return [node.parent.children.indexOf(node), node.gridRowAnchorIndex, node.gridColumnAnchorIndex]"
    assert by_hand(live, grid[1][2], place) == [2, 1, 2]
