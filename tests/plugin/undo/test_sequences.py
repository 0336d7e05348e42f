"""A few seeded runs of `sequences.py`. `python -m tests.bench.sequences` plays many more."""

import collections

import pytest

from tests.support.property_moves import PropertyMoves
from tests.support.sequences import EVENTS, FIGMAS, Sequence
from tests.support.system_moves import SystemMoves


def test_with_nobody_else_undo_and_rollback_restore_the_file_exactly(live):
    counts = sum((Sequence(live, seed, with_people=False).play(8) for seed in range(4)), collections.Counter())
    assert counts["calls undone"] and counts["rollbacks"]


@pytest.mark.parametrize(("first", "events"), list(enumerate(EVENTS)))
def test_no_work_of_a_person_or_a_collaborator_is_lost(live, first, events):
    seeds = range(first, len(FIGMAS), len(EVENTS))
    counts = sum((Sequence(live, seed, events).play(10) for seed in seeds), collections.Counter())
    assert counts["calls undone"] and counts["edits by people"]


@pytest.mark.parametrize(
    "seed",
    [
        710080,
        710580,
        720370,
        730545,
        730850,
        731115,
        731150,
        740275,
        750370,
        751015,
        751170,
        800635,
        800705,
        800995,
        801250,
        811840,
        831295,
        832100,
    ],
)
def test_with_nobody_else_the_feed_lists_no_edit(live, seed):
    assert Sequence(live, seed, with_people=False).play()["calls"]


@pytest.mark.parametrize("moves", [SystemMoves, PropertyMoves])
@pytest.mark.parametrize(("first", "events"), list(enumerate(EVENTS)))
def test_no_work_is_lost_in_other_files_or_by_other_edits(live, first, events, moves):
    seeds = range(first, len(FIGMAS), len(EVENTS))
    counts = sum((Sequence(live, seed, events, moves=moves).play(10) for seed in seeds), collections.Counter())
    assert counts["edits by people"] and counts["calls undone"]


def test_a_new_layer_is_rolled_back_although_the_call_then_turned_its_frame(live):
    assert Sequence(live, 960084, "shuffled").play()["rollbacks"]
