"""Features that follow from one or two others. Among many features, one broken relation hardly moves the leverage."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.prediction.tails import ROUNDING, rare_above
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.work import parallel

# The share of ordinary rows that may be flagged for a broken relation.
RELATION_CHANCE = 0.003
# A relation gives its feature with at least this correlation. So must a second partner give what the first leaves.
LEAST_CORRELATION = 0.8
# The share of tables in which chance alone may give a partner.
CHANCE_OF_A_FALSE_PARTNER = 0.001
# One wild row can give unrelated features a high r. So r must hold with the values clipped to these SDs.
CLIP = 1.5
ROWS_TO_CONFIRM = 2000

NO_PARTNER = -1


@dataclass(frozen=True, eq=False)
class ShortRelations:
    """For each relation, standardised: feature ≈ first_slope × first + second_slope × rest.

    `rest` is the part of the second partner that the first does not share, so the two are uncorrelated.
    """

    features: Array
    first: Array
    second: Array  # NO_PARTNER where the first is enough
    correlation: Array  # (d, d), of all features
    n_rows: int
    limit: float = np.inf  # of the largest departure in a row

    def partners(self, feature: int) -> Array:
        relation = np.searchsorted(self.features, feature)
        both = np.array([self.first[relation], self.second[relation]])
        return both[both != NO_PARTNER]

    def departures(self, values: Array) -> Array:
        """(n, n_relations): the square of each residual, over the variance that is expected at that place."""
        squares, leverages = self.squares_and_leverages(values)
        leverages += 1
        squares /= leverages
        return squares

    def squares_and_leverages(self, values: Array) -> tuple[Array, Array]:
        """For each row and relation: the squared residual over the residuals' variance, and the leverage."""
        first, rest = self._predictors(values)
        squares = values.take(self.features, axis=1)
        squares -= self._first_slopes * first + self._second_slopes * rest
        squares *= squares
        squares /= np.maximum(1 - self._first_slopes**2 - self._second_slopes**2, ROUNDING**2)
        return squares, (1 + first * first + rest * rest) / self.n_rows

    def fitted(self, values: Array) -> Array:
        first, rest = self._predictors(values)
        return self._first_slopes * first + self._second_slopes * rest

    def _predictors(self, values: Array) -> tuple[Array, Array]:
        """The first partner, and the rest of the second with SD 1."""
        first = values.take(self.first, axis=1)
        rest = values.take(self.second, axis=1)
        rest -= self._overlaps * first
        rest *= self._rest_factors
        return first, rest

    @cached_property
    def _first_slopes(self) -> Array:
        return self.correlation[self.features, self.first]

    @cached_property
    def _overlaps(self) -> Array:
        return self.correlation[self.first, self.second]

    @cached_property
    def _rest_factors(self) -> Array:
        return np.where(self.second == NO_PARTNER, 0, 1 / _rest_spread(self._overlaps))

    @cached_property
    def _second_slopes(self) -> Array:
        shared = self.correlation[self.features, self.second] - self._overlaps * self._first_slopes
        return shared * self._rest_factors


def find_short_relations(data: Dataset, plan: Plan) -> ShortRelations:
    relations = _confirmed(data, _candidates(data, plan))
    if not len(relations.features):
        return relations

    def largest_departures(rows: slice) -> Array:
        """Of training rows, as if each relation and its variance had been fitted without the row."""
        squares, leverages = relations.squares_and_leverages(data.values[rows])
        squares /= np.maximum(1 - leverages, ROUNDING)
        variances = np.maximum((data.n_rows - squares) / (data.n_rows - 1), ROUNDING)
        return (squares / variances).max(axis=1)

    largest = np.concatenate(list(parallel(largest_departures, row_blocks(*data.values.shape))))
    # An exact relation has no departures at all, and rounding must not count as one.
    return replace(relations, limit=max(1.0, rare_above(largest, plan.unit, RELATION_CHANCE)))


def _rest_spread(correlations: Array) -> Array:
    return np.sqrt(np.maximum(1 - correlations**2, ROUNDING**2))


def _candidates(data: Dataset, plan: Plan) -> ShortRelations:
    """Each numeric feature with its closest partner, and the one that best explains the rest."""
    # Fisher's z of a correlation that is truly 0 has SD 1/√(n − 3), and about d²/2 pairs are looked at.
    n_deviations = -libraries.special.ndtri(CHANCE_OF_A_FALSE_PARTNER / data.n_features**2)
    by_chance = n_deviations / np.sqrt(max(plan.n_units - 3, 1))
    least = max(LEAST_CORRELATION, float(np.tanh(by_chance)))
    correlation = spectrum(data).correlation
    is_numeric = data.is_numeric
    found: list[tuple[int, int, int]] = []
    for feature in np.flatnonzero(is_numeric).tolist():
        is_other = is_numeric.copy()
        is_other[feature] = False
        first = int(np.argmax(np.where(is_other, np.abs(correlation[feature]), -1)))
        if not is_other[first]:
            continue
        is_other[first] = False
        with_first = correlation[feature, first]
        partial = correlation[feature] - with_first * correlation[first]
        partial /= _rest_spread(with_first) * _rest_spread(correlation[first])
        strengths = np.where(is_other, np.abs(partial), 0)
        if strengths.max() >= least:
            found.append((feature, first, int(strengths.argmax())))
        elif abs(with_first) >= least:
            found.append((feature, first, NO_PARTNER))
    features, firsts, seconds = np.array(found, int).reshape(-1, 3).T
    return ShortRelations(features, firsts, seconds, correlation, data.n_rows)


def _confirmed(data: Dataset, relations: ShortRelations) -> ShortRelations:
    """Those that do not rest on a few wild rows."""
    sample = data.values[:: max(1, data.n_rows // ROWS_TO_CONFIRM)]
    own = np.clip(sample[:, relations.features], -CLIP, CLIP)
    fitted = np.clip(relations.fitted(sample), -CLIP, CLIP)
    own -= own.mean(axis=0)
    fitted -= fitted.mean(axis=0)
    lengths = np.linalg.norm(own, axis=0) * np.linalg.norm(fitted, axis=0)
    holds = np.einsum("ij,ij->j", own, fitted) >= LEAST_CORRELATION * lengths
    return replace(
        relations,
        features=relations.features[holds],
        first=relations.first[holds],
        second=relations.second[holds],
    )
