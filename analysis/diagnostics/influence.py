"""Each row's residual, leverage and Cook's distance, and how the residuals compare with normal noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from softmode.analysis import libraries
from softmode.analysis.arrays import EPS, Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.diagnostics.row_labels import by_row
from softmode.analysis.diagnostics.sample import sample_with_extremes
from softmode.analysis.linear import residuals as ols
from softmode.analysis.linear.arguments import takes_dataset
from softmode.analysis.linear.ridge import alpha_grid
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import Unavailable
from softmode.analysis.resampling.validation import Plateau, cross_validate, find_plateau
from softmode.analysis.work import serial_blas

ODD_LEVEL = 0.05  # the chance that normal noise gives any row of a table such a residual (Bonferroni)
LARGE_COOK = 0.5  # the usual mark; leaving out one such row moves the fit by nearly its standard error
BAND_LEVEL = 0.95  # of the Q–Q plot's band, for each point

_LEAST_SPARE_ROWS = 2  # a row is judged by the noise of the others, so one more than OLS itself needs
_NORMAL_FROM = 1000  # degrees of freedom; Student's t is then normal to the eye, and much slower
_CURVE_POINTS = 80


class Envelope(NamedTuple):
    expected: Array
    low: Array
    high: Array


class Contour(NamedTuple):
    leverage: Array
    studentised: Array  # positive; its mirror image is the other branch


@dataclass(frozen=True, eq=False)
class RowDiagnostics:
    """Each array has a value for each row of the data set. NaN where the fit is bound to pass through it."""

    data: Dataset
    alpha: float  # 0 for OLS
    fitted: Array  # in the target's units
    residuals: Array  # measured less fitted
    studentised: Array  # the residual over its SE from the fit without the row
    expected: Array  # what normal noise would give a studentised residual of this rank
    leverage: Array
    cooks_distance: Array
    freedom: int  # of a studentised residual's t distribution
    odd: Array  # the rows with an improbable residual or a large Cook's distance, the oddest first
    sample: Array  # the rows to draw
    envelope: Envelope
    large_cook: Contour  # where Cook's distance is LARGE_COOK

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "measured": self.data.raw(-1),
            "fitted": self.fitted,
            "residual": self.residuals,
            "studentised_residual": self.studentised,
            "expected_if_normal": self.expected,
            "leverage": self.leverage,
            "cooks_distance": self.cooks_distance,
        }
        return by_row(self.data, columns)


class _Fit(NamedTuple):
    residuals: Array  # in SDs of the target
    leverage: Array
    studentised: Array
    cooks_distance: Array
    spare_rows: int


@takes_dataset
@serial_blas()
def row_diagnostics(data: Dataset, *, plateau: Plateau | None = None) -> RowDiagnostics:
    """Of OLS, as R's `rstudent`, `hatvalues` and `cooks.distance` give them.

    Where there are too few rows for OLS, they are of ridge at the alpha that predicts best.
    """
    data.require_target()
    modes = spectrum(data)
    if modes.needs_ridge or modes.spare_rows < _LEAST_SPARE_ROWS:
        alpha = _ridge_alpha(data, plateau)
        fit = _ridge_fit(data, alpha)
    elif modes.is_perfect_fit:
        raise Unavailable("The fit is perfect, so there are no residuals to look at.")
    else:
        alpha = 0.0
        fit = _Fit(
            residuals=ols.residuals(data),
            leverage=ols.leverages(data),
            studentised=ols.studentised_residuals(data),
            cooks_distance=ols.cooks_distances(data),
            spare_rows=modes.spare_rows,
        )

    freedom = fit.spare_rows - 1
    fitted = data.values[:, -1] - fit.residuals
    n_judged = int(np.isfinite(fit.studentised).sum())
    odd = _odd_rows(fit, freedom)
    sample = sample_with_extremes(fitted, fit.studentised, fit.leverage, fit.cooks_distance)
    return RowDiagnostics(
        data=data,
        alpha=alpha,
        fitted=fitted * data.scale[-1] + data.mean[-1],
        residuals=fit.residuals * data.scale[-1],
        studentised=fit.studentised,
        expected=_expected(fit.studentised, freedom),
        leverage=fit.leverage,
        cooks_distance=fit.cooks_distance,
        freedom=freedom,
        odd=odd,
        sample=sample,
        envelope=_envelope(n_judged, freedom),
        large_cook=_cook_contour(fit),
    )


def _ridge_alpha(data: Dataset, plateau: Plateau | None) -> float:
    if plateau is None:
        plateau = find_plateau(data, cross_validate(data))
    grid = alpha_grid(data)
    return max(plateau.best_alpha, float(grid[grid > 0][0]))


def _ridge_fit(data: Dataset, alpha: float) -> _Fit:
    """Ridge is OLS with one more row for each feature, which says that its weight is about 0. These are the
    diagnostics of that longer table, so it has N − 1 spare rows however many features there are."""
    modes = spectrum(data)
    roots = ols.root_weights(data)
    amplitudes = modes.amplitudes(alpha)
    residuals = data.values[:, -1] - data.fitted(modes.basis @ amplitudes)
    whitener = modes.basis / np.sqrt(modes.positive + alpha)
    blocks = (data.values[rows, :-1] @ whitener for rows in row_blocks(*data.values.shape))
    leverage = roots**2 * (1 + np.concatenate([ols.leverages_of(block) for block in blocks])) / data.n_rows

    spare_rows = data.n_rows - 1
    sum_of_squares = np.square(roots * residuals).sum() + data.n_rows * alpha * (amplitudes @ amplitudes)
    room = np.where(leverage < ols.FULL_LEVERAGE, 1 - leverage, np.nan)
    standardised = roots * residuals / np.sqrt(room * sum_of_squares / spare_rows)
    left_by_others = np.maximum(spare_rows - standardised**2, EPS)
    return _Fit(
        residuals=residuals,
        leverage=leverage,
        studentised=standardised * np.sqrt((spare_rows - 1) / left_by_others),
        cooks_distance=standardised**2 * leverage / (room * leverage.sum()),
        spare_rows=spare_rows,
    )


def _t_quantiles(shares: Array, freedom: int) -> Array:
    if freedom >= _NORMAL_FROM:
        return libraries.special.ndtri(shares)
    return libraries.special.stdtrit(freedom, shares)


def _odd_rows(fit: _Fit, freedom: int) -> Array:
    tail = ODD_LEVEL / (2 * len(fit.residuals))
    limit = -_t_quantiles(np.array(tail), freedom)
    oddness = np.fmax(np.abs(fit.studentised) / limit, np.sqrt(fit.cooks_distance / LARGE_COOK))
    odd = np.flatnonzero(oddness > 1)
    return odd[np.argsort(-oddness[odd], kind="stable")]


def _expected(studentised: Array, freedom: int) -> Array:
    """The quantile of t at (rank − ½)/n."""
    n_judged = int(np.isfinite(studentised).sum())
    rising = np.argsort(studentised)[:n_judged]  # NaN comes last
    expected = np.full(len(studentised), np.nan)
    expected[rising] = _t_quantiles((np.arange(n_judged) + 0.5) / n_judged, freedom)
    return expected


def _envelope(n_rows: int, freedom: int) -> Envelope:
    """Where the residual of each rank lies 95 times in 100. Of n uniform values, the k-th is Beta(k, n + 1 − k)."""
    # The ranks crowd towards both ends, where the band bends.
    lower_half = np.geomspace(1, (n_rows + 1) / 2, _CURVE_POINTS // 2).round()
    ranks = np.union1d(lower_half, n_rows + 1 - lower_half)
    tail = (1 - BAND_LEVEL) / 2
    return Envelope(
        expected=_t_quantiles((ranks - 0.5) / n_rows, freedom),
        low=_t_quantiles(libraries.special.betaincinv(ranks, n_rows + 1 - ranks, tail), freedom),
        high=_t_quantiles(libraries.special.betaincinv(ranks, n_rows + 1 - ranks, 1 - tail), freedom),
    )


def _cook_contour(fit: _Fit) -> Contour:
    """D = r²·h/(p·(1 − h)), solved for the standardised residual r, which is then studentised."""
    n_parameters = fit.leverage.sum()
    # Below this leverage, not even the largest possible r, √(spare rows), reaches that distance.
    least = LARGE_COOK * n_parameters / (LARGE_COOK * n_parameters + fit.spare_rows)
    leverage = np.geomspace(least, 1, _CURVE_POINTS)[1:]
    squared = LARGE_COOK * n_parameters * (1 - leverage) / leverage
    return Contour(leverage, np.sqrt(squared * (fit.spare_rows - 1) / (fit.spare_rows - squared)))
