"""Simulations with known truth, for the error rates and the error bars. The tests run them briefly, the benchmark at length."""

from collections import Counter

import numpy as np
from samples import autoregressive, frame

from softmode.analysis import prepare, select, verdict

KINDS = ("Gaussian", "skewed features", "heavy-tailed noise", "unequal noise")


def noise_of(kind, x, rng):
    if kind == "heavy-tailed noise":
        return rng.standard_t(3, len(x)) / np.sqrt(3)
    return rng.normal(size=len(x)) * (np.sqrt(0.2 + 0.8 * x[:, 0] ** 2) if kind == "unequal noise" else 1)


def features_of(kind, r, n, n_blocks, rng):
    x = autoregressive(rng, (n, n_blocks, 6), r, axis=2).reshape(n, -1)
    return (
        (np.exp(0.8 * x) - np.exp(0.32)) / np.sqrt((np.exp(0.64) - 1) * np.exp(0.64))
        if kind == "skewed features"
        else x
    )


def tally(kind, r, n, n_sets, seed=0):
    """Blocks of 6 features with correlation r^|i − j|: 30 features and 8 true weights, or 6 and 2 on 30 rows."""
    counts = Counter()
    n_blocks, n_true = (5, 8) if n > 60 else (1, 2)
    for index in range(n_sets):
        rng = np.random.default_rng([seed, index, n, round(100 * r)])
        x = features_of(kind, r, n, n_blocks, rng)
        truth = np.zeros(x.shape[1])
        truth[rng.choice(len(truth), n_true, replace=False)] = rng.choice([-1, 1], n_true) * rng.uniform(
            0.4, 1, n_true
        )
        result = verdict(prepare(frame(x, x @ truth + noise_of(kind, x, rng)), "y"))
        marked = np.array(result.statuses) == "interpretable"
        right = marked & (np.sign(result.weights) == np.sign(truth))
        counts.update(marks=marked.sum(), right=right.sum(), true=n_true)
        for group in result.groups:
            members = [int(name[1:]) for name in group.features]
            shared = np.abs(np.linalg.eigh(np.corrcoef(x[:, members].T))[1][:, -1])
            effect = shared @ (truth * x.std(axis=0))[members]
            mark = group.status == "interpretable"
            counts.update(
                group_marks=mark, group_right=mark and effect * group.effect > 0, group_true=effect != 0
            )
    return counts


def any_mark(result):
    return "interpretable" in (*result.statuses, *(group.status for group in result.groups))


def false_alarm(case, seed):
    """Whether a target of pure noise gets any mark."""
    rng = np.random.default_rng([seed, 1])
    if case == "10 of 200 selected":
        return any_mark(
            select(
                prepare(frame(rng.normal(size=(200, 200)), rng.normal(size=200)), "y"), 10, rng=seed
            ).verdict
        )
    if case == "30 clusters of 10":
        table = frame(
            *np.split(
                rng.normal(size=(30, 7)).repeat(10, axis=0) + 0.5 * rng.normal(size=(300, 7)), [6], axis=1
            )
        )
        return any_mark(verdict(prepare(table.assign(sample=np.arange(300) // 10), "y", cluster="sample")))
    if case == "AR(1) at 0.9, 1,000 rows":
        return any_mark(
            verdict(prepare(frame(autoregressive(rng, (1000, 6), 0.9), autoregressive(rng, 1000, 0.9)), "y"))
        )
    kind, _, n = case.rpartition(", ")
    n = int(n.split()[0])
    x = features_of(kind, 0.8, n, 5 if n > 60 else 1, rng)
    return any_mark(verdict(prepare(frame(x, noise_of(kind, x, rng)), "y")))


NOISE_CASES = (
    *(f"{kind}, {n} rows" for n in (300, 30) for kind in KINDS),
    "10 of 200 selected",
    "30 clusters of 10",
    "AR(1) at 0.9, 1,000 rows",
)


def clustered(rng):
    columns = rng.normal(size=(30, 5)).repeat(12, axis=0) + 0.4 * rng.normal(size=(360, 5))
    table = frame(columns[:, :4], columns[:, :4] @ [0.5, 0, -0.3, 0] + columns[:, 4]).assign(
        sample=np.arange(360) // 12
    )
    return prepare(table, "y", cluster="sample")


def series(rng):
    columns = autoregressive(rng, (2000, 5), 0.9)
    return prepare(frame(columns[:, :4], columns[:, :4] @ [0.5, 0, -0.3, 0] + columns[:, 4]), "y")
