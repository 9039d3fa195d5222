"""Gram matrices of sets of rows, and the ridge fits and held-out scores that follow from them alone.

A Gram matrix is the sum over rows of row·rowᵀ. With a 1 appended to each row, its last column holds the
sums and its corner the number of rows, so it gives the means and covariances. Gram matrices add and
subtract as their sets of rows do, which is what makes resampling cheap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, ratio, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import Spectrum, spectrum
from softmode.analysis.resampling import lapack, solvers
from softmode.analysis.work import checkpoint

# A Gram matrix loses half of the 16 digits where λmin/λmax, or 1 − R², is this small.
_ILL_CONDITIONED = 1e-8
_MOST_COPIED_CELLS = 12e6  # about 100 MB. A larger table is converted as its rows are needed

# All variances here are shares of the full data's, so these limits hold in any unit.
NO_VARIANCE = 1e-12  # what rounding leaves of a column that is constant in a set of rows
_DOUBTFUL_PIVOT = 1e-4  # below it, plain Cholesky may have taken rounding noise for a mode
_NULL_PIVOT = 1e-11  # where Cholesky with pivots stops, as a share of the largest variance
_FULL_LOAD = 1 - 1e-9  # 1, up to rounding
_NO_ROWS = 1e-9  # what rounding leaves of the count when all the rows are subtracted


@dataclass(frozen=True, eq=False)
class Fits:
    """Ridge fits to a batch of b resamples, each standardised by its own means and SDs."""

    weights: Array  # (b, n_alphas, d); at α = 0, the fit of least norm
    mean: Array  # (b, d + 1): of the training rows, with the target last
    scale: Array  # their SDs, in units of the full data's; 0 for a constant column
    fit_covariance: Array  # (b, n_alphas): of the fitted values with the target, on the training rows
    fit_variance: Array
    identified: Array  # (b, d): False for a member of an exact dependency
    singular: Array  # (b,): whether the resample has a lower rank than the data
    vif: Callable[[], Array]  # (b, d), of OLS

    @property
    def feature_scale(self) -> Array:
        return self.scale[:, :-1]

    @property
    def varies(self) -> Array:
        """(b, d). Ridge needs only this to give a weight. OLS also needs the feature to be identified."""
        return (self.feature_scale > 0) & (self.scale[:, -1:] > 0)

    @cached_property
    def slope_per_weight(self) -> Array:
        return self.scale[:, -1:] * reciprocal(self.feature_scale)

    @cached_property
    def slopes(self) -> Array:
        """The weights on the full data's scales."""
        return self.weights * self.slope_per_weight[:, None]

    @property
    def intercepts(self) -> Array:
        """(b, n_alphas)"""
        return self.mean[:, -1:] - (self.slopes @ self.mean[:, :-1, None])[..., 0]

    @property
    def r(self) -> Array:
        """(b, n_alphas), on the training rows."""
        return ratio(self.fit_covariance, np.sqrt(self.fit_variance))

    @property
    def r2(self) -> Array:
        return np.where(self.scale[:, -1:] > 0, 2 * self.fit_covariance - self.fit_variance, np.nan)


class Factors(NamedTuple):
    factors: Array  # (b, rows, d + 1): F, with FᵀF the joint correlation matrix of a set of rows
    scale: Array  # (b, d + 1): the columns' SDs in that set; 0 for a constant column


class Scores(NamedTuple):
    """How well fits predict a set of rows, with the target on the full data's scale."""

    squared_error: Array  # (b, n_alphas), the mean over the rows
    r: Array  # (b, n_alphas)
    target_variance: Array  # (b, 1)

    @staticmethod
    def of(
        squared_error: Array, fit_covariance: Array, fit_variance: Array, target_variance: Array
    ) -> Scores:
        both_variances = fit_variance * target_variance
        r = ratio(fit_covariance, np.sqrt(np.abs(both_variances)))
        r = np.where(both_variances > NO_VARIANCE**2, np.clip(r, -1, 1), np.nan)
        return Scores(squared_error, r, target_variance)

    @staticmethod
    def of_rows(fitted: Array, target: Array, shares: Array) -> Scores:
        """From the predictions (b, n_alphas, n) of a target (b, n), and each row's share of the weight."""
        shares = shares[..., None]
        target = target[:, None]
        fitted_deviations = fitted - fitted @ shares
        deviations = target - target @ shares
        return Scores.of(
            squared_error=(np.square(fitted - target) @ shares)[..., 0],
            fit_covariance=(fitted_deviations @ (deviations.mT * shares))[..., 0],
            fit_variance=(np.square(fitted_deviations) @ shares)[..., 0],
            target_variance=(np.square(deviations) @ shares)[..., 0],
        )

    @property
    def r2(self) -> Array:
        r2 = 1 - ratio(self.squared_error, self.target_variance)
        return np.where(self.target_variance > NO_VARIANCE, r2, np.nan)


class Whitening(NamedTuple):
    """The change to uncorrelated columns Q, and back."""

    forward: Array  # Q = [X y]·forward
    back: Array  # [X y] = Q·back


class Moments:
    """Sums of products of [Q 1] over rows, where Q is the data or, if it is ill-conditioned, the whitened data.

    A Gram matrix squares the condition number. Whitening first keeps the softest modes accurate.
    """

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._modes = spectrum(data)
        self._whitening = _whitening(self._modes)
        n_columns = data.n_features + 1 if self._whitening is None else len(self._whitening.back)
        self.size = n_columns + 1  # of a Gram matrix
        if self.size > solvers.TRIDIAGONAL_FROM:
            lapack.load()
        self._table: Array | None = None
        if data.values.size <= _MOST_COPIED_CELLS:
            self._table = self._convert(data.values[:])

    def _convert(self, values: Array) -> Array:
        """From rows of [X y] to rows of [Q 1]."""
        block = np.ones((*values.shape[:-1], self.size))
        block[..., :-1] = values if self._whitening is None else values @ self._whitening.forward
        return block

    def _unwhitened(self, vectors: Array) -> Array:
        return vectors if self._whitening is None else vectors @ self._whitening.back

    def _unscaled_rows(self, rows: Array) -> Array:
        if self._table is None:
            return self._convert(self._data.values[rows])
        return self._table.take(rows, axis=0)

    def rows(self, rows: Array, counts: Array | None = None) -> Array:
        """[Q 1] of these rows, scaled so that their Gram matrix takes each by its count and its weight."""
        block = self._unscaled_rows(rows)
        if self._data.row_weights is not None:
            row_weights = self._data.row_weights[rows]
            counts = row_weights if counts is None else row_weights * counts
        if counts is not None:
            block *= np.sqrt(counts)[..., None]
        return block

    def gram(self, rows: Array, counts: Array | None = None) -> Array:
        """Of one set of rows, or of each of a stack of sets."""

        def of_part(part: slice) -> Array:
            block = self.rows(rows[..., part], None if counts is None else counts[..., part])
            return block.mT @ block

        first, *others = row_blocks(rows.shape[-1], self.size) or [slice(0)]
        total = of_part(first)
        for part in others:
            checkpoint()
            total += of_part(part)
        return total

    def factors(self, grams: Array) -> Factors:
        _, covariance = _mean_and_covariance(grams)
        factors = self._unwhitened(_square_roots(covariance))
        scale = np.sqrt(np.einsum("bij,bij->bj", factors, factors))
        scale[scale < np.sqrt(NO_VARIANCE)] = 0
        return Factors(factors * reciprocal(scale)[:, None], scale)

    def fit(self, grams: Array, alphas: Array) -> Fits:
        """Ridge on the rows of each Gram matrix. One decomposition of each serves every alpha."""
        mean, covariance = _mean_and_covariance(grams)
        if self._whitening is None:
            scale = _standardise_in_place(covariance)
            solved = solvers.from_correlations(covariance, alphas)
        else:
            factors, scale = self.factors(grams)
            highest_rank = max(1, factors.any(axis=2).sum(axis=1).max())  # the other rows are zeros
            solved = solvers.from_factors(factors[:, :highest_rank], alphas, self._modes.rank)
        singular = solved.rank < self._modes.rank
        in_no_new_dependency = ~singular[:, None] | (solved.loads > _FULL_LOAD)
        return Fits(
            weights=solved.weights,
            mean=self._unwhitened(mean),
            scale=scale,
            fit_covariance=solved.fit_covariance,
            fit_variance=solved.fit_variance,
            identified=self._modes.identified & in_no_new_dependency,
            singular=singular,
            vif=solved.vif,
        )

    def score(self, fits: Fits, grams: Array) -> Scores:
        """Each fit on the rows of its Gram matrix.

        The prediction, the target and the error are each a combination a of Q's columns, so each has the
        mean aᵀm and the variance aᵀSa, where m and S are the mean and the covariance of those rows.
        """
        mean, covariance = _mean_and_covariance(grams)
        if self._whitening is None:
            prediction = np.pad(fits.slopes, ((0, 0), (0, 0), (0, 1)))
            target = np.eye(self.size - 1)[-1]
        else:
            prediction = fits.slopes @ self._whitening.back[:, :-1].T
            target = self._whitening.back[:, -1]
        # The error's variance comes from its own combination, so a nearly perfect fit loses no digits.
        error = prediction - target
        error_variance = np.maximum(np.einsum("bam,bam->ba", error @ covariance, error), 0)
        bias = np.einsum("bam,bm->ba", error, mean) + fits.intercepts

        with_target = covariance @ target
        target_variance = (with_target @ target)[:, None]
        fit_covariance = np.einsum("bam,bm->ba", prediction, with_target)
        fit_variance = np.maximum(error_variance + 2 * fit_covariance - target_variance, 0)
        return Scores.of(error_variance + bias**2, fit_covariance, fit_variance, target_variance)


def total_weight(grams: Array) -> Array:
    """(b, 1): the number of rows in each Gram matrix, or the sum of their weights."""
    return grams[:, -1:, -1]


def _whitening(modes: Spectrum) -> Whitening | None:
    """Q is the scaled modes and the scaled OLS residual. None if the data is safe as it is."""
    has_soft_mode = modes.eigenvalues[-1] < _ILL_CONDITIONED * modes.eigenvalues[0]
    fits_closely = modes.residual**2 < _ILL_CONDITIONED
    if not has_soft_mode and not fits_closely:
        return None
    to_modes = np.pad(modes.whitener, ((0, 1), (0, 0)))  # the target has no part in them
    if modes.is_perfect_fit:
        return Whitening(to_modes, modes.factor[:-1])
    ols_weights = modes.weights()
    to_residual = np.append(-ols_weights, 1) / modes.residual
    return Whitening(np.column_stack([to_modes, to_residual]), modes.factor)


def _mean_and_covariance(grams: Array) -> tuple[Array, Array]:
    """NaN for a set with no rows."""
    n_rows = total_weight(grams)
    per_row = 1 / np.where(n_rows > _NO_ROWS, n_rows, np.nan)
    mean = grams[:, -1, :-1] * per_row
    covariance = np.einsum("bi,bj->bij", grams[:, -1, :-1], -mean)
    covariance += grams[:, :-1, :-1]
    covariance *= per_row[..., None]
    return mean, covariance


def _standardise_in_place(covariance: Array) -> Array:
    """Turn covariances into correlations, and return the SDs. A constant column gets zeros."""
    variance = np.diagonal(covariance, axis1=1, axis2=2)
    scale = np.sqrt(np.where(variance > NO_VARIANCE, variance, 0))
    inverse = reciprocal(scale)
    covariance *= inverse[:, None]
    covariance *= inverse[..., None]
    return scale


def _square_roots(covariance: Array) -> Array:
    """F with FᵀF = each matrix; its rows beyond the rank are zeros. Plain Cholesky where that is safe."""
    try:
        roots = np.linalg.cholesky(covariance).mT
        smallest_pivot = np.diagonal(roots, axis1=1, axis2=2).min(axis=1)
        doubtful = np.flatnonzero(smallest_pivot < _DOUBTFUL_PIVOT)
    except np.linalg.LinAlgError:
        roots = np.empty_like(covariance)
        doubtful = np.arange(len(covariance))
    for i in doubtful:
        root = lapack.low_rank_root(covariance[i], _NULL_PIVOT * max(1, covariance[i].max()))
        roots[i, : len(root)] = root
        roots[i, len(root) :] = 0
    return roots


def reciprocal(scale: Array) -> Array:
    """1/scale, and 0 for a constant column."""
    return np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0)
