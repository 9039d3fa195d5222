"""What OLS leaves unexplained in each row, and how hard each row pulls on the fit."""

import numpy as np

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.work import parallel, serial_blas

# A leverage this near to 1 is 1 but for rounding: the fit passes through the row whatever its target is.
FULL_LEVERAGE = 1 - 1e-8


def root_weights(data: Dataset) -> Array:
    """√(row weight), which turns a weighted fit into a plain one."""
    return np.ones(data.n_rows) if data.row_weights is None else np.sqrt(data.row_weights)


@once_per_dataset
@serial_blas()
def residuals(data: Dataset) -> Array:
    """Measured less fitted by OLS, (n_rows,), in SDs of the target."""
    weights = spectrum(data).weights()
    return data.values[:, -1] - data.fitted(weights)


def orthonormal_rows(data: Dataset, rows: Array | slice) -> Array:
    """These rows of Q, an orthonormal basis of the weighted features and the intercept, which comes last."""
    whitened = data.values[rows][..., :-1] @ spectrum(data).whitener
    basis = np.concatenate([whitened, np.ones((*whitened.shape[:-1], 1))], axis=-1)
    if data.row_weights is not None:
        basis *= np.sqrt(data.row_weights[rows])[..., None]
    basis /= np.sqrt(data.n_rows)
    return basis


def leverages_of(basis: Array) -> Array:
    """The leverages of rows that `orthonormal_rows` gave."""
    return np.einsum("ij,ij->i", basis, basis)


@once_per_dataset
@serial_blas()
def leverages(data: Dataset) -> Array:
    """The diagonal of the hat matrix, (n_rows,). It sums to the rank plus 1, for the intercept."""

    def of_block(rows: slice) -> Array:
        return leverages_of(orthonormal_rows(data, rows))

    return np.concatenate(list(parallel(of_block, row_blocks(*data.values.shape))))


def _standardised_residuals(data: Dataset) -> Array:
    """e/(s·√(1 − h)). NaN where the fit is bound to be exact."""
    modes = spectrum(data)
    freedom = spectrum(data).spare_rows
    if freedom < 1 or modes.is_perfect_fit:
        return np.full(data.n_rows, np.nan)
    noise = modes.residual * np.sqrt(data.n_rows / freedom)
    room = np.where(leverages(data) < FULL_LEVERAGE, 1 - leverages(data), np.nan)
    return residuals(data) * root_weights(data) / (noise * np.sqrt(room))


def studentised_residuals(data: Dataset) -> Array:
    """Each residual over its SE from the fit without that row, as R's `rstudent`. NaN at leverage 1."""
    freedom = spectrum(data).spare_rows
    if freedom < 2:
        return np.full(data.n_rows, np.nan)
    inner = _standardised_residuals(data)
    left_over = np.maximum(freedom - inner**2, np.finfo(float).eps)
    return inner * np.sqrt((freedom - 1) / left_over)


def cooks_distances(data: Dataset) -> Array:
    """How far the fit moves without each row, as R's `cooks.distance`. NaN at leverage 1."""
    leverage = np.minimum(leverages(data), FULL_LEVERAGE)
    n_parameters = spectrum(data).rank + 1
    return _standardised_residuals(data) ** 2 * leverage / ((1 - leverage) * n_parameters)
