"""The calibration of the verdict and the error bars, on other seeds than the tests use."""

from collections import Counter

import numpy as np
from calibration import KINDS, NOISE_CASES, clustered, false_alarm, series, tally
from samples import correlated
from timing import row

from softmode.analysis import bootstrap, inef, prepare, ridge_path

PARTS = ("marks", "pure_noise", "error_bars")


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


def error_bars():
    for label, make in (("30 clusters of 12 rows", clustered), ("AR(1) at 0.9, 2,000 rows", series)):
        rng = np.random.default_rng(1)
        sets = [make(rng) for _ in range(1000)]
        truth = np.std([ridge_path(data, 0).weights for data in sets], axis=0)
        bars = (
            np.median([bootstrap(data, 0, resample=how).std / truth for data in sets[:100]])
            for how in ("auto", "rows")
        )
        row(label, *(f"{ratio:.2f}" for ratio in bars))
    data = prepare(correlated(300, 20, 0.95), "y")
    truth, runs = inef(data).shares, [inef(data, method="sampled", rng=seed) for seed in range(1000, 1300)]
    row(
        "sampled INEF within 2 SE",
        f"{np.mean([np.abs(run.shares - truth) < 2 * run.errors for run in runs]):.1%}",
    )
