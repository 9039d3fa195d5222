"""Shortlists within a series, as bands; and how well the model predicts from a band alone, and without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from softmode.analysis.arrays import Array, upper
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import listing
from softmode.analysis.resampling.draws import assign_units
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.shortlists.families import Family
from softmode.analysis.work import parallel, quietly, stream

GAP_SHARE = 0.02  # members with no more than this share of the series between them are in one stretch
N_FOLDS = 10
_MAX_ROWS = 20_000  # they give an RMSE to half a percent
_MAX_SYSTEM = 600  # with more features than this, no more rows than this are used: the cost is its cube
_ALPHAS = np.logspace(-8, 2, 11)
_INTERCEPT = 30.0  # a constant column this large is hardly shrunk


@dataclass(frozen=True, eq=False)
class Band:
    """Where in a family one shortlist lies; or several that interleave, as those of a slope or a peak do."""

    family: Family
    stretches: tuple[range, ...]  # of places in the family
    shortlists: tuple[int, ...]  # indices into the sets

    @property
    def extent(self) -> range:
        return range(self.stretches[0].start, self.stretches[-1].stop)

    @property
    def features(self) -> Array:
        return self.family.features[np.concatenate(self.stretches)]

    @property
    def name(self) -> str:
        """Such as "theta 2.0–2.5", or "1190–1192 or 1356–1396 nm"."""
        family = self.family
        ranges = [
            family.text(run[0]) if len(run) == 1 else f"{family.text(run[0])}–{family.text(run[-1])}"
            for run in self.stretches
        ]
        where = listing(ranges, len(ranges), "or")
        return f"{family.prefix} {where} {family.suffix}".strip()


def find_bands(families: Sequence[Family], shortlists: Sequence[Sequence[int]]) -> list[Band]:
    """`shortlists` has each one's features. One that reaches beyond a family is in no band."""
    bands: list[Band] = []
    for family in families:
        place_of = {feature: place for place, feature in enumerate(family.features.tolist())}
        gap = int(GAP_SHARE * len(place_of))
        own: list[Band] = []
        for index, features in enumerate(shortlists):
            if all(feature in place_of for feature in features):
                band = Band(family, _stretches([place_of[j] for j in features], gap), (index,))
                while other := next((each for each in own if _interleave(band, each)), None):
                    own.remove(other)
                    band = _joined(band, other)
                own.append(band)
        bands += own
    return sorted(bands, key=lambda band: band.shortlists)


def _stretches(places: list[int], gap: int) -> tuple[range, ...]:
    rising = sorted(set(places))
    breaks = [(last, first) for last, first in pairwise(rising) if first - last - 1 > gap]
    firsts = [rising[0], *(first for _, first in breaks)]
    lasts = [*(last for last, _ in breaks), rising[-1]]
    return tuple(range(first, last + 1) for first, last in zip(firsts, lasts, strict=True))


def _interleave(first: Band, second: Band) -> bool:
    """Each reaches in between the ends of the other."""

    def reaches_into(band: Band, extent: range) -> bool:
        return any(place in extent for stretch in band.stretches for place in stretch)

    return reaches_into(first, second.extent) and reaches_into(second, first.extent)


def _joined(first: Band, second: Band) -> Band:
    start = min(first.extent.start, second.extent.start)
    stop = max(first.extent.stop, second.extent.stop)
    return Band(first.family, (range(start, stop),), tuple(sorted(first.shortlists + second.shortlists)))


@dataclass(frozen=True, eq=False)
class BandErrors:
    """Cross-validated RMSEs of ridge, in the target's units, on the same rows and folds."""

    with_all: float
    alone: Array  # (n_bands,)
    without: Array


def band_errors(data: Dataset, plan: Plan, bands: Sequence[Band], seed: int) -> BandErrors:
    """A band alone gets its own best alpha. Without it, alpha stays at the best for all the features."""
    folds = _Folds(data, plan, seed)
    everything = np.arange(data.n_features)
    of_all = folds.errors(everything, _ALPHAS)
    best_alpha = _ALPHAS[[np.argmin(of_all)]]

    def of_band(band: Band) -> tuple[float, float]:
        alone = folds.errors(band.features, _ALPHAS).min()
        without = folds.errors(np.setdiff1d(everything, band.features), best_alpha)[0]
        return alone, without

    with quietly():
        alone, without = np.reshape(list(parallel(of_band, bands)), (-1, 2)).T
    return BandErrors(float(of_all.min()), alone, without)


class _Folds:
    """Ridge on any set of columns, solved among the columns or among the rows, whichever are fewer."""

    def __init__(self, data: Dataset, plan: Plan, seed: int) -> None:
        rng = stream(seed, "bands")
        fold = assign_units(plan, N_FOLDS, rng)
        most_rows = _MAX_ROWS if data.n_features <= _MAX_SYSTEM else _MAX_SYSTEM
        rows = np.arange(data.n_rows)
        if data.n_rows > most_rows:
            rows = np.sort(rng.choice(rows, most_rows, replace=False))
        weights = np.ones(len(rows)) if data.row_weights is None else data.row_weights[rows]
        table = np.column_stack(
            [data.values[rows, :-1], np.full(len(rows), _INTERCEPT), data.values[rows, -1]]
        )
        table *= np.sqrt(weights / weights.sum())[:, None]
        # A fold's triangle has the same sums of squares as its rows, so it can stand in for them.
        fold_of_row = fold[rows]
        parts = [upper(table[fold_of_row == each]) for each in np.unique(fold_of_row)]
        self._table = np.vstack(parts)
        self._fold = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        self._target_sd = data.scale[-1]

    def errors(self, features: Array, alphas: Array) -> Array:
        x = self._table[:, [*features, -2]]
        y = self._table[:, -1]
        is_wide = x.shape[1] > len(x)
        products = x @ x.T if is_wide else x.T @ x
        squares = np.zeros(len(alphas))
        for each in range(self._fold[-1] + 1):
            test = self._fold == each
            if is_wide:
                duals = _ridge_solutions(products[np.ix_(~test, ~test)], y[~test], alphas)
                predicted = duals @ products[np.ix_(~test, test)]
            else:
                slopes = _ridge_solutions(products - x[test].T @ x[test], y[~test] @ x[~test], alphas)
                predicted = slopes @ x[test].T
            squares += np.square(predicted - y[test]).sum(axis=1)
        return np.sqrt(squares) * self._target_sd


def _ridge_solutions(products: Array, right: Array, alphas: Array) -> Array:
    """(products + αI)⁻¹·right, (n_alphas, n)."""
    return np.array([np.linalg.solve(products + alpha * np.eye(len(right)), right) for alpha in alphas])
