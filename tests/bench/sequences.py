"""Plays the random sequences of tests/support/sequences.py: `python -m tests.bench.sequences [COUNT [FIRST_SEED]]`.

With `--feed`, figma_changes is judged too where people edit and events come.
"""

import collections
import sys
import tempfile

from tests.support.feed_sequences import FeedSequence
from tests.support.harness import Live
from tests.support.sequences import EVENTS, Sequence

SETTINGS = [("on time", False), *((events, True) for events in EVENTS)]


def play(live, seed, events, with_people, judges_feed):
    if not (judges_feed and with_people) or events == "never delivered":
        return Sequence(live, seed, events, with_people).play()
    sequence = FeedSequence(live, seed, events)
    counts = sequence.play()
    sequence.judge_feed()
    return counts


def main(count=500, first=0, judges_feed=False):
    totals = {setting: collections.Counter(sequences=0, faults=0) for setting in SETTINGS}
    with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
        for seed in range(first, first + count):
            setting = SETTINGS[seed % len(SETTINGS)]
            totals[setting]["sequences"] += 1
            try:
                totals[setting].update(play(live, seed, *setting, judges_feed))
            except AssertionError as fault:
                totals[setting]["faults"] += 1
                print(fault, end="\n\n", flush=True)
    for (events, with_people), counts in totals.items():
        title = f"With people, events {events}:" if with_people else "Alone:"
        print(title, ", ".join(f"{number} {what}" for what, number in counts.items()))


if __name__ == "__main__":
    main(*(int(each) for each in sys.argv[1:] if each != "--feed"), judges_feed="--feed" in sys.argv)
