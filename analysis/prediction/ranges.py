"""The range of each feature in the training rows, and how far beyond it an ordinary new row may lie."""

import math
from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.prediction.tails import ROUNDING, beyond_the_largest, unit_maxima
from softmode.analysis.resampling.plan import Plan

# The share of ordinary rows that may be flagged for a value out of range, in all features together.
RANGE_CHANCE = 0.005
# A feature that is more skewed has a tail longer than the exponential one, so it is measured on a log scale.
LONG_TAIL_SKEWNESS = 0.7
# A short tail gives a tight limit to a feature with a firm end, such as a dose. But the further a limit lies
# beyond the data, the better the tail must be known: so it has this many values for each factor e in rarity.
TAIL_PER_FACTOR = 1.5
SHORTEST_TAIL = 4


@dataclass(frozen=True, eq=False)
class Ranges:
    """For each feature, standardised: the values seen, and the limits a little beyond them."""

    smallest: Array
    largest: Array
    low: Array
    high: Array


def find_ranges(data: Dataset, plan: Plan) -> Ranges:
    """An ordinary row sets a record in some feature quite often, so the limits leave a margin."""
    values = data.values
    smallest, largest = _extremes(data)
    low = np.full(data.n_features, -np.inf)
    high = np.full(data.n_features, np.inf)
    numeric = np.flatnonzero(data.is_numeric)
    low[numeric] = smallest[numeric] - ROUNDING
    high[numeric] = largest[numeric] + ROUNDING
    if 2 * len(numeric) <= RANGE_CHANCE * plan.n_units:  # records are rare enough as it is
        return Ranges(smallest, largest, low, high)

    record_rows = np.array([find(values[:, j]) for find in (np.argmin, np.argmax) for j in numeric])
    chance = RANGE_CHANCE / _independent_limits(plan.unit[record_rows], plan.n_units)
    skewness = np.array([np.mean(values[:, j] ** 2 * values[:, j]) for j in numeric])
    # Few rows can hide a feature's long tail, but not that most features have one.
    usual = np.median(skewness)
    for j, own in zip(numeric, skewness, strict=True):
        low[j] = -_upper_limit(-values[:, j], -min(own, usual), plan.unit, chance) - ROUNDING
        high[j] = _upper_limit(values[:, j], max(own, usual), plan.unit, chance) + ROUNDING
    return Ranges(smallest, largest, low, high)


def _extremes(data: Dataset) -> tuple[Array, Array]:
    blocks = (data.values[rows, :-1] for rows in row_blocks(*data.values.shape))
    of_blocks = np.array([(block.min(axis=0), block.max(axis=0)) for block in blocks])
    return of_blocks[:, 0].min(axis=0), of_blocks[:, 1].max(axis=0)


def _upper_limit(column: Array, skewness: float, unit: Array, chance: float) -> float:
    """For one standardised feature."""
    maxima = unit_maxima(column, unit)
    rarity = 1 / (len(maxima) * chance)
    tail = max(SHORTEST_TAIL, math.ceil(TAIL_PER_FACTOR * math.log(rarity)))
    if skewness <= LONG_TAIL_SKEWNESS:
        return beyond_the_largest(maxima, chance, tail)
    origin = column.min() - 1
    with np.errstate(over="ignore"):  # a handful of rows sets no limit
        return float(origin + np.exp(beyond_the_largest(np.log(maxima - origin), chance, tail)))


def _independent_limits(record_holders: Array, n_units: int) -> float:
    """Correlated features set their records in the same rows. m independent ones use n·(1 − e^(−m/n)) of n."""
    n_holders = len(np.unique(record_holders))
    if n_holders > n_units / 2:  # too near to all of them to tell
        return len(record_holders)
    return min(len(record_holders), -n_units * np.log1p(-n_holders / n_units))
