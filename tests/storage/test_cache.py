import random
from pathlib import Path

import kbshell


def test_a_damaged_or_misplaced_entry_is_derived_again(production):
    [entry] = Path("cache").iterdir()
    whole, rng = entry.read_bytes(), random.Random(0)
    points = whole.index(production.system.scorecard.points.tobytes("A"))
    kbshell.load("bread")
    [other] = set(Path("cache").iterdir()) - {entry}
    flipped = [
        whole[:at] + bytes([whole[at] ^ 8]) + whole[at + 1 :] for at in (points, *rng.sample(range(len(whole)), 10))
    ]
    for damaged in (*flipped, whole[:-9], b"", other.read_bytes()):
        entry.write_bytes(damaged)
        assert kbshell.load("production-system").snapshot == production.snapshot
