"""Plays the random sequences of tests/support/sequences.py: `python -m tests.bench.sequences [COUNT [FIRST_SEED]]`.

With `--feed`, figma_changes is judged too where people edit and events come.
With `--system`, the file and the edits are those of tests/support/system_moves.py, and with `--properties`
those of tests/support/property_moves.py.
"""

import collections
import sys
import tempfile

from tests.support.feed_sequences import FeedSequence
from tests.support.harness import Live
from tests.support.moves import Moves
from tests.support.property_moves import PropertyMoves
from tests.support.sequences import EVENTS, Sequence
from tests.support.system_moves import SystemMoves

SETTINGS = [("on time", False), *((events, True) for events in EVENTS)]
MOVES = {"--system": SystemMoves, "--properties": PropertyMoves}
SEQUENCES_IN_RIG = 250  # the sandbox runs out of memory after about 600 starts of the plugin


def play(live, seed, events, with_people, judges_feed, moves=Moves):
    if not (judges_feed and with_people) or events == "never delivered":
        return Sequence(live, seed, events, with_people, moves).play()
    sequence = FeedSequence(live, seed, events, moves)
    counts = sequence.play()
    sequence.judge_feed()
    return counts


def main(count=500, first=0, judges_feed=False, moves=Moves):
    totals = {setting: collections.Counter(sequences=0, faults=0) for setting in SETTINGS}
    for start in range(first, first + count, SEQUENCES_IN_RIG):
        with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
            for seed in range(start, min(start + SEQUENCES_IN_RIG, first + count)):
                setting = SETTINGS[seed % len(SETTINGS)]
                totals[setting]["sequences"] += 1
                try:
                    totals[setting].update(play(live, seed, *setting, judges_feed, moves))
                except AssertionError as fault:
                    totals[setting]["faults"] += 1
                    print(fault, end="\n\n", flush=True)
    for (events, with_people), counts in totals.items():
        title = f"With people, events {events}:" if with_people else "Alone:"
        print(title, ", ".join(f"{number} {what}" for what, number in counts.items()))


if __name__ == "__main__":
    numbers = (int(each) for each in sys.argv[1:] if each.isdigit())
    chosen = next((MOVES[each] for each in sys.argv if each in MOVES), Moves)
    main(*numbers, judges_feed="--feed" in sys.argv, moves=chosen)
