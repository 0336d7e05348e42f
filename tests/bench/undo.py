"""Plays seeded sequences of calls, edits by the person and undos: `python -m tests.bench.undo [COUNT [FIRST_SEED]]`."""

import collections
import sys
import tempfile

from tests.harness import Live
from tests.sequences import Sequence


def main(count=100, first=0):
    for with_person in (False, True):
        totals = collections.Counter(sequences=count, faults=0)
        with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
            for seed in range(first, first + count):
                try:
                    totals.update(Sequence(live, seed, with_person).play())
                except AssertionError as fault:
                    totals["faults"] += 1
                    print(fault, end="\n\n", flush=True)
        print("With the person:" if with_person else "Alone:", ", ".join(f"{n} {what}" for what, n in totals.items()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
