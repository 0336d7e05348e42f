"""The search for siblings that overlap."""

from figloop.design import overlaps
from figloop.design.geometry import Box, overlap_size
from figloop.design.model import Layer
from figloop.design.overlaps import SiblingOverlaps, reach


def test_only_earlier_boxes_that_share_more_than_the_tolerance_overlap():
    found = SiblingOverlaps([Box(x, 0, 10, 10) for x in (0, 8, 7)], 2)
    assert [sorted(found.before(at)) for at in range(3)] == [[], [], [0, 1]]


def test_a_cell_of_a_grid_is_compared_with_its_neighbours_only(monkeypatch):
    compared = []
    monkeypatch.setattr(overlaps, "overlap_size", lambda a, b: compared.append(b) or overlap_size(a, b))
    found = SiblingOverlaps([Box(9 * x, 9 * y, 10, 10) for y in range(30) for x in range(30)], 0)
    assert sorted(found.before(465)) == [434, 435, 436, 464]
    assert len(compared) == 4


def test_what_is_hidden_or_cut_off_does_not_stick_out():
    shown = Layer("2", "FRAME", "Shown", box=Box(0, 0, 20, 10))
    hidden = Layer("3", "FRAME", "Hidden", box=Box(0, 0, 90, 90), visible=False)
    frame = Layer("1", "FRAME", "Frame", box=Box(0, 0, 10, 10), children=[shown, hidden])
    assert reach(frame) == shown.box
    frame.clips = True
    assert reach(frame) == frame.box
