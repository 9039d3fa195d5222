"""Tables with known truth, and slow but plain versions of what Softmode computes."""

import json
import os
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

DATA = Path(__file__).parent / "data"
PUBLIC = Path(os.environ.get("SOFTMODE_PUBLIC_DATA", Path(__file__).parents[2] / "shared/data/public"))


def public(name):
    if not (PUBLIC / name).exists():
        pytest.skip(f"{name} is not here")
    return PUBLIC / name


@cache
def superconductivity():
    from softmode.analysis import prepare, read_table

    return prepare(read_table(public("paper/superconductivity.csv.gz")), "critical_temp")


def from_r(name):
    return pd.read_csv(DATA / f"r/{name}.csv"), json.loads((DATA / f"r/{name}.json").read_text())


def frame(x, y):
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(x.shape[1])]).assign(y=y)


def autoregressive(rng, shape, r, axis=0):
    """Unit variance, and correlation r^lag along this axis."""
    noise = np.moveaxis(rng.normal(size=shape), axis, 0)
    noise[1:] *= np.sqrt(1 - r * r)
    return np.moveaxis(lfilter([1], [1, -r], noise, axis=0), 0, axis)


def correlated(n, d, r=0.7, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    x = autoregressive(rng, (n, d), r, axis=1)
    return frame(x, x @ rng.normal(size=d) + noise * rng.normal(size=n))


def ridge(x, y, alpha):
    """Standardised weights, by least squares on the augmented rows."""
    z, t = (x - x.mean(0)) / x.std(0), (y - y.mean()) / y.std()
    d = x.shape[1]
    return np.linalg.lstsq(
        np.vstack([z, np.sqrt(alpha * len(z)) * np.eye(d)]), np.append(t, np.zeros(d)), rcond=1e-13
    )[0]


def r_squared(table, columns, alpha=0.0):
    if not columns:
        return 0.0
    x, y = table[list(columns)].to_numpy(float), table["y"].to_numpy()
    return ridge(x, y, alpha) @ [np.corrcoef(column, y)[0, 1] for column in x.T]


def mean_gains(table, players, orderings=None, alpha=0.0):
    """Each player's gain in R², averaged over orderings. A player is a list of columns."""
    value = cache(lambda inside: r_squared(table, [c for p in sorted(inside) for c in players[p]], alpha))
    orderings = list(orderings or permutations(range(len(players))))
    gains = np.zeros(len(players))
    for order in orderings:
        for k, player in enumerate(order):
            gains[player] += value(frozenset(order[: k + 1])) - value(frozenset(order[:k]))
    return gains / len(orderings)


def nist(name):
    """The table, the certified coefficients (intercept first) and the certified R²."""
    lines = public(f"nist/{name}.dat").read_text().splitlines()
    certified = np.array(
        [
            float(line.split()[1])
            for line in lines[:60]
            if line.strip()[:1] == "B" and line.strip()[1].isdigit()
        ]
    )
    rows = np.array([line.split() for line in lines[60:] if line.strip()], float)
    x = rows[:, 1:] if rows.shape[1] > 2 else rows[:, 1:] ** np.arange(1, len(certified))
    return frame(x, rows[:, 0]), certified


def digits(values, certified):
    return -np.log10(max(np.max(np.abs(values / certified - 1)), 1e-16))
