"""Seeded runs of calls, failures, the person's edits and undo. `python -m tests.bench.undo` plays many more."""

import pytest

from tests.sequences import FIGMAS, Sequence


@pytest.mark.parametrize("with_person", [False, True])
def test_undo_restores_the_state_before_a_call_or_changes_nothing(live, with_person):
    for seed in range(len(FIGMAS)):
        Sequence(live, seed, with_person).play(moves=8)
