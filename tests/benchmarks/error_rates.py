"""The verdict's calibration, on other seeds than the tests use."""

from collections import Counter

import numpy as np
from calibration import KINDS, NOISE_CASES, false_alarm, tally
from timing import row

PARTS = ("marks", "pure_noise")


def _row(label, counts):
    pairs = (
        ("right", "marks"),
        ("right", "true"),
        ("group_right", "group_marks"),
        ("group_right", "group_true"),
    )
    row(label, *(f"{counts[a] / counts[b]:.1%}" if counts[b] else "–" for a, b in pairs))


def marks():
    correlations, sizes = (0, 0.5, 0.8, 0.95, 0.99), (30, 300, 3000)
    cells = {
        (kind, r, n): tally(kind, r, n, 100, seed=1) for kind in KINDS for r in correlations for n in sizes
    }

    def pooled(keep):
        return sum((counts for key, counts in cells.items() if keep(*key)), Counter())

    _row("all", pooled(lambda *key: True))
    for wanted in correlations:
        _row(
            f"r = {wanted}, 300 and 3,000 rows",
            pooled(lambda kind, r, n, wanted=wanted: r == wanted and n > 30),
        )
    for wanted in (0, 0.99):
        _row(f"r = {wanted}, 30 rows", pooled(lambda kind, r, n, wanted=wanted: r == wanted and n == 30))
    for wanted in (*sizes, *KINDS):
        _row(
            wanted if wanted in KINDS else f"{wanted:,} rows",
            pooled(lambda *key, wanted=wanted: wanted in key),
        )


def pure_noise():
    for case in NOISE_CASES:
        row(case, f"{np.mean([false_alarm(case, seed) for seed in range(1000, 1500)]):.1%}")
