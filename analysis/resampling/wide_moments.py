"""Ridge fits and held-out scores of a table with more features than rows, from the rows themselves.

There a set of rows is smaller than its Gram matrix. So it is held as a tally of how often it takes each
row. Tallies add and subtract as Gram matrices do, and so can stand in for them.
"""

import numpy as np

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.moments import NO_VARIANCE, Factors, Fits, Moments, Scores, reciprocal
from softmode.analysis.resampling.solvers import above_noise

# The least λmin/λmax for a kernel, whose softest mode has the relative error eps·λmax/λmin.
_LEAST_CONDITION = 1e-10


class WideMoments:
    """As `Moments`, where a "Gram matrix" is (1, N + 1): each row's count, and last the total weight."""

    def __init__(self, data: Dataset) -> None:
        self._values = data.values[:]
        self._row_weights = np.ones(data.n_rows) if data.row_weights is None else data.row_weights
        self._rank = spectrum(data).rank
        self.size = data.n_rows  # of a kernel

    def gram(self, rows: Array, counts: Array | None = None) -> Array:
        """Of one set of rows, or of each of a stack of sets."""
        tallies = np.zeros((*rows.shape[:-1], self.size + 1))
        places = (*np.indices(rows.shape)[:-1], rows)
        np.add.at(tallies, places, 1 if counts is None else counts)
        tallies[..., -1] = tallies[..., :-1] @ self._row_weights
        return tallies[..., None, :]

    def factors(self, grams: Array) -> Factors:
        return self._standardised(self._shares(grams))[0]

    def fit(self, grams: Array, alphas: Array) -> Fits:
        """With Z the training rows, standardised and weighted, w = Zᵀ(ZZᵀ + αI)⁻¹y."""
        (factors, scale), mean = self._standardised(self._shares(grams))
        features = factors[..., :-1]
        target = factors[..., -1]
        kernel = features @ features.mT

        eigenvalues, vectors = np.linalg.eigh(kernel)
        is_real = above_noise(eigenvalues)
        eigenvalues = np.where(is_real, eigenvalues, 1)[:, None]
        target_parts = (target[:, None] @ vectors) * is_real[:, None]
        amplitudes = target_parts / (eigenvalues + alphas[:, None])
        weights = (amplitudes @ vectors.mT) @ features
        fitted_parts = amplitudes * eigenvalues
        return Fits(
            weights=weights,
            mean=mean,
            scale=scale,
            fit_covariance=(fitted_parts * target_parts).sum(axis=2),
            fit_variance=np.square(fitted_parts).sum(axis=2),
            identified=np.zeros_like(scale[:, :-1], bool),
            singular=is_real.sum(axis=1) < self._rank,
            vif=lambda: np.full_like(scale[:, :-1], np.nan),
        )

    def score(self, fits: Fits, grams: Array) -> Scores:
        """Each fit on the rows of its tally."""
        rows, shares = _rows_in_use(self._shares(grams))
        values = self._values[rows]
        fitted = fits.slopes @ values[..., :-1].mT + fits.intercepts[..., None]
        return Scores.of_rows(fitted, values[..., -1], shares)

    def _shares(self, grams: Array) -> Array:
        """(b, N): each row's share in the weight of its set. NaN for a set with no rows."""
        weights = grams[:, 0, :-1] * self._row_weights
        return ratio(weights, weights.sum(axis=1, keepdims=True))

    def _standardised(self, shares: Array) -> tuple[Factors, Array]:
        """Each set's rows, standardised by their own means and SDs, and weighted; and those means."""
        rows, own_shares = _rows_in_use(shares)
        factors = self._values[rows]
        mean = (own_shares[:, None] @ factors)[:, 0]
        factors -= mean[:, None]
        factors *= np.sqrt(own_shares)[..., None]
        variance = np.einsum("bij,bij->bj", factors, factors)
        scale = np.sqrt(np.where(variance > NO_VARIANCE, variance, 0))
        factors *= reciprocal(scale)[:, None]
        return Factors(factors, scale), mean


def _rows_in_use(shares: Array) -> tuple[Array, Array]:
    """Each set's rows, padded to one length with rows that it lacks; and their shares."""
    is_used = shares > 0
    rows = np.argsort(~is_used, axis=1, kind="stable")[:, : max(1, is_used.sum(axis=1).max())]
    return rows, np.take_along_axis(shares, rows, axis=1)


def moments_of(data: Dataset) -> Moments | WideMoments:
    eigenvalues = spectrum(data).positive
    if data.n_features > data.n_rows and eigenvalues[-1] > _LEAST_CONDITION * eigenvalues[0]:
        return WideMoments(data)
    return Moments(data)
