"""Ridge fits to resamples of a table with very many features, as shifts from the fit to all the rows.

A decomposition of each resample costs d³. But in the modes of the full data, a resample's equations are
nearly the identity, however ill-conditioned the features are. So conjugate gradients solve them in a few
dozen products of N·d each, and many resamples share each product.

With U and λ the full data's modes, the slopes are s(α) + U·t/√(λ + α), where s(α) is the full data's. Let
Z = X·U/√λ, k = √(λ/(λ + α)) and m = √(α/(λ + α)). With P the resample's centred row weights and D its
variances of the features, t solves

    k·ZᵀPZ·k·t + m·UᵀDU·m·t = k·ZᵀP·(y − X·s) − m·UᵀD·√α·s.

Every factor there is of order 1, so single precision does, at twice the speed.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries, limits
from softmode.analysis.arrays import Array, ratio, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.moments import NO_VARIANCE, Fits, Scores, reciprocal
from softmode.analysis.work import checkpoint, parallel

LEAST_MODES = 700  # with fewer, a decomposition is about as fast, and it is exact
# A resample holds 63% of the rows. With fewer than this many rows for each mode it is too near to singular.
_LEAST_ROWS_PER_MODE = 2
_TOLERANCE = 3e-4  # of the residual, which leaves each shift right to about 0.1%, as the spline does
_MOST_STEPS = 200  # a resample that needs more is singular, or nearly so
_LARGEST_RESPONSE = 1000  # of a mode to a push of about 1; beyond it, single precision has too few digits
# The shifts are smooth in log α. They are solved at this many alphas a decade, and a spline gives the others.
_ANCHORS_PER_DECADE = 2.5
_SPLINE_DEGREE = 5
_SINGLE = np.float32


def suits(data: Dataset) -> bool:
    modes = spectrum(data)
    has_rows = not modes.is_wide and data.n_rows >= _LEAST_ROWS_PER_MODE * modes.rank
    return has_rows and modes.rank >= LEAST_MODES


@dataclass(frozen=True, eq=False)
class _Resamples:
    shares: Array  # (b, N): each row's share of the weight
    variances: Array  # (b, d): of the features

    def only(self, chosen: Array) -> _Resamples:
        return _Resamples(self.shares[chosen], self.variances[chosen])


class NearbyFits:
    def __init__(self, data: Dataset, alphas: Array) -> None:
        self._data = data
        self._modes = modes = spectrum(data)
        self._row_weights = np.ones(data.n_rows) if data.row_weights is None else data.row_weights
        self._blocks = row_blocks(*data.values.shape)
        self._basis = modes.modes.astype(_SINGLE)  # with the null modes, which only the penalty reaches
        whitener = modes.modes * reciprocal(np.sqrt(modes.eigenvalues))
        limits.check_memory(data.values.size * np.dtype(_SINGLE).itemsize)
        self._whitened = self._times(whitener, _SINGLE)

        self._compliances = reciprocal(modes.eigenvalues + alphas[:, None])
        self._anchors, self._blend = _anchors(alphas)
        self._slopes = modes.amplitudes(alphas) @ modes.basis.T
        self._fitted = np.ascontiguousarray(self._times(self._slopes.T).T)
        self._anchor_slopes = modes.amplitudes(self._anchors) @ modes.basis.T
        self._target = data.values[:, -1].copy()
        self._anchor_errors = self._target - self._times(self._anchor_slopes.T).T

    def _times(self, matrix: Array, dtype: type = float) -> Array:
        """X·matrix"""
        product: Array = np.empty((self._data.n_rows, matrix.shape[1]), dtype)

        def fill(rows: slice) -> None:
            product[rows] = self._data.values[rows, :-1] @ matrix

        list(parallel(fill, self._blocks))
        return product

    def refit(self, counts: Array, rng: np.random.Generator) -> Iterator[tuple[Fits, Scores] | None]:
        """For each row of `counts`, (b, N), the fit and its scores on the other rows; None if it is singular."""
        weights = counts * self._row_weights
        shares = weights / weights.sum(axis=1, keepdims=True)
        mean, variance = self._means_and_variances(shares)
        resamples = _Resamples(shares.astype(_SINGLE), variance[:, :-1].astype(_SINGLE))
        is_regular = variance.min(axis=1) > NO_VARIANCE
        is_regular[is_regular] = self._has_full_rank(resamples.only(is_regular), rng)

        shifts = np.zeros((len(self._anchors), len(counts), self._data.n_features), _SINGLE)
        for index in range(len(self._anchors)):
            start = shifts[max(index - 1, 0), is_regular]
            shifts[index, is_regular], is_solved = self._solve(resamples.only(is_regular), index, start)
            is_regular[is_regular] = is_solved

        for i in range(len(counts)):
            if is_regular[i]:
                slopes, fitted = self._at_every_alpha(shifts[:, i])
                fitted += (mean[i, -1] - fitted @ shares[i])[:, None]  # the intercept
                fits = self._fits(slopes, mean[i], np.sqrt(variance[i]), fitted, shares[i, :])
                yield fits, self._scores(fitted, np.flatnonzero(counts[i] == 0))
            else:
                yield None

    def _means_and_variances(self, shares: Array) -> tuple[Array, Array]:
        mean = np.zeros((len(shares), self._data.n_features + 1))
        mean_square = np.zeros_like(mean)
        for rows in self._blocks:
            block = self._data.values[rows]
            mean += shares[:, rows] @ block
            mean_square += shares[:, rows] @ np.square(block)
        return mean, mean_square - mean**2

    def _per_mode(self, alpha: float) -> Array:
        """1/√(λ + α), and 0 for a null mode of OLS."""
        return reciprocal(np.sqrt(self._modes.eigenvalues + alpha))

    def _parts(self, alpha: float) -> tuple[Array, Array]:
        """k and m: each mode's stiffness is k² from the data, and m² from the penalty."""
        per_mode = self._per_mode(alpha)
        of_data = np.sqrt(self._modes.eigenvalues) * per_mode
        return of_data.astype(_SINGLE), (math.sqrt(alpha) * per_mode).astype(_SINGLE)

    def _covariances(self, resamples: _Resamples, columns: Array) -> Array:
        """ZᵀP·c, for one column c of N values for each resample."""
        means = (resamples.shares * columns).sum(axis=1, keepdims=True)
        return (resamples.shares * (columns - means)) @ self._whitened

    def _left_side(self, resamples: _Resamples, alpha: float) -> Callable[[Array, Array], Array]:
        of_data, of_penalty = self._parts(alpha)

        def product(chosen: Array, shifts: Array) -> Array:
            own = resamples.only(chosen)
            result = of_data * self._covariances(own, (of_data * shifts) @ self._whitened.T)
            if alpha > 0:
                result += of_penalty * (
                    (own.variances * ((of_penalty * shifts) @ self._basis.T)) @ self._basis
                )
            return result

        return product

    def _solve(self, resamples: _Resamples, anchor: int, start: Array) -> tuple[Array, Array]:
        alpha = float(self._anchors[anchor])
        of_data, of_penalty = self._parts(alpha)
        pull = (math.sqrt(alpha) * self._anchor_slopes[anchor]).astype(_SINGLE)
        right_side = of_data * self._covariances(resamples, self._anchor_errors[anchor].astype(_SINGLE))
        right_side -= of_penalty * ((resamples.variances * pull) @ self._basis)
        return _conjugate_gradients(self._left_side(resamples, alpha), right_side, start)

    def _has_full_rank(self, resamples: _Resamples, rng: np.random.Generator) -> Array:
        """OLS has solutions even where a resample is singular. A random right side then has none, or a huge one."""
        right_side = rng.standard_normal(resamples.variances.shape, _SINGLE)
        right_side[:, self._modes.rank :] = 0
        start = np.zeros_like(right_side)
        solutions, is_solved = _conjugate_gradients(self._left_side(resamples, 0), right_side, start)
        return is_solved & (np.abs(solutions).max(axis=1) < _LARGEST_RESPONSE)

    def _at_every_alpha(self, shifts: Array) -> tuple[Array, Array]:
        """From one resample's t at the anchors: its slopes, (n_alphas, d), and X times those, (n_alphas, N)."""
        eigenvalues = self._modes.eigenvalues
        # t·√(λ + α) levels off at both ends, so the spline follows it best.
        forces = self._blend @ (shifts * np.sqrt(eigenvalues + self._anchors[:, None]))
        in_modes = forces * self._compliances
        whitened = in_modes * np.sqrt(eigenvalues)
        slopes = self._slopes + in_modes.astype(_SINGLE) @ self._basis.T
        return slopes, self._fitted + whitened.astype(_SINGLE) @ self._whitened.T

    def _scores(self, fitted: Array, rows: Array) -> Scores:
        shares = ratio(self._row_weights[rows], self._row_weights[rows].sum())
        return Scores.of_rows(fitted[None, :, rows], self._target[None, rows], shares[None])

    def _fits(self, slopes: Array, mean: Array, scale: Array, fitted: Array, shares: Array) -> Fits:
        deviations = (fitted - mean[-1]) / scale[-1]
        target = (self._target - mean[-1]) / scale[-1]
        return Fits(
            weights=(slopes * (scale[:-1] / scale[-1]))[None],
            mean=mean[None],
            scale=scale[None],
            fit_covariance=(deviations @ (shares * target))[None],
            fit_variance=(np.square(deviations) @ shares)[None],
            identified=self._modes.identified[None],
            singular=np.zeros(1, bool),
            vif=lambda: np.full((1, self._data.n_features), np.nan),  # that would take a decomposition
        )


def _anchors(alphas: Array) -> tuple[Array, Array]:
    """The rising alphas that are solved, and the matrix that blends their shifts into those of `alphas`."""
    distinct = np.unique(alphas)
    logs = np.log10(distinct[distinct > 0])
    n_knots = max(_SPLINE_DEGREE, math.ceil(np.ptp(logs) * _ANCHORS_PER_DECADE) if len(logs) else 0) + 1
    if len(logs) <= n_knots:
        return distinct, (alphas[:, None] == distinct).astype(float)
    knots = np.linspace(logs[0], logs[-1], n_knots)
    blend = np.zeros((len(alphas), 1 + n_knots))
    blend[alphas == 0, 0] = 1
    blend[alphas > 0, 1:] = libraries.interpolate.make_interp_spline(knots, np.eye(n_knots), _SPLINE_DEGREE)(
        np.log10(alphas[alphas > 0])
    )
    return np.append(0, 10**knots), blend


@np.errstate(all="ignore")  # a singular system overflows, and so is left unsolved
def _conjugate_gradients(
    product: Callable[[Array, Array], Array], right_sides: Array, start: Array
) -> tuple[Array, Array]:
    """Each row's solution, and whether it was found. `product` takes some rows' indices, and their vectors."""
    solutions = start.copy()
    open_rows = np.arange(len(start))
    residuals = right_sides - product(open_rows, solutions)
    directions = residuals.copy()
    squares = np.square(residuals).sum(axis=1)
    small_enough = _TOLERANCE**2 * np.square(right_sides).sum(axis=1)
    for _ in range(_MOST_STEPS):
        open_rows = np.flatnonzero(squares > small_enough)
        if not len(open_rows):
            break
        checkpoint()
        direction = directions[open_rows]
        image = product(open_rows, direction)
        steps = (squares[open_rows] / (direction * image).sum(axis=1))[:, None]
        solutions[open_rows] += steps * direction
        residuals[open_rows] -= steps * image
        new_squares = np.square(residuals[open_rows]).sum(axis=1)
        directions[open_rows] = residuals[open_rows] + (new_squares / squares[open_rows])[:, None] * direction
        squares[open_rows] = new_squares
    return solutions, squares <= small_enough
