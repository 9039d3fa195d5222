"""Whether neighbouring rows are alike, as in a time series, and over how many rows."""

import numpy as np

from softmode.analysis.arrays import Array, ratio, row_blocks
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.linear.residuals import residuals
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.repeats import MIN_UNITS
from softmode.analysis.resampling.timeline import OrderSource, is_autocorrelated, lag_correlation, timeline
from softmode.analysis.work import parallel

# The noise's lag-1 correlation times a feature's. Above this, its weight's variance is understated by a fifth.
HARMFUL_PRODUCT = 0.1
SORTED_SHARE = 0.9  # of the steps that go one way, in a table that is sorted by a column


def has_residuals(data: Dataset) -> bool:
    modes = spectrum(data)
    return data.target is not None and not modes.needs_ridge and not modes.is_perfect_fit


def is_sorted(series: Array) -> bool:
    steps = np.diff(series)
    return bool(max((steps >= 0).mean(), (steps <= 0).mean()) >= SORTED_SHARE)


@once_per_dataset
def is_series(data: Dataset) -> bool:
    """Whether both the noise and a feature's own part are autocorrelated along the timeline.

    The residuals alone are no test: they are autocorrelated in every table that is sorted by its target.
    """
    if not has_residuals(data) or data.n_rows < 2 * MIN_UNITS:
        return False
    line = timeline(data)
    errors = residuals(data)[line.order]
    if not is_autocorrelated(errors):
        return False
    of_features = _own_lag_correlations(data, line.order)
    by_target = line.source != OrderSource.DATE and is_sorted(data.values[line.order, -1])
    typical = np.median(of_features) if by_target else of_features.max()
    return bool(lag_correlation(errors) * typical > HARMFUL_PRODUCT)


def _own_lag_correlations(data: Dataset, order: Array) -> Array:
    """The lag-1 correlation of what is left of each feature, given the others and the target."""
    modes = spectrum(data)
    weights = modes.weights()
    # With Z = [X y], those parts are the columns of Z(ZᵀZ)⁻¹.
    inverse = np.pad(modes.whitener @ modes.whitener.T, ((0, 1), (0, 0)))
    inverse += np.outer(np.append(weights, -1), weights) / modes.residual**2

    def products(rows: slice) -> Array:
        with_next = data.values[order[rows.start : rows.stop + 1]] @ inverse
        inside = with_next[: rows.stop - rows.start]
        lagged = np.einsum("ij,ij->j", with_next[1:], with_next[:-1])
        return np.array([lagged, np.einsum("ij,ij->j", inside, inside)])

    lagged, squared = np.sum(list(parallel(products, row_blocks(*data.values.shape))), axis=0)
    return np.nan_to_num(ratio(lagged, squared))


def memory(data: Dataset) -> float:
    """τ = 1 + 2·Σ of the residuals' autocorrelations, up to the first that is not positive."""
    if not has_residuals(data):
        return 1.0
    padded_size = 1 << (2 * data.n_rows).bit_length()
    power = np.abs(np.fft.rfft(residuals(data)[timeline(data).order], padded_size)) ** 2
    covariances = np.fft.irfft(power)[: data.n_rows]
    first_not_positive = np.argmax(np.append(covariances, 0) <= 0)
    return float(1 + 2 * covariances[1:first_not_positive].sum() / covariances[0])
