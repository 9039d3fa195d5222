"""How far a row lies from the training rows, measured along their eigenmodes."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.draws import rows_by_unit
from softmode.analysis.work import parallel

# Eigenvalues of a Gram matrix are rounding below this, so it stands in for an alpha of 0.
SMALLEST_ALPHA = 1e-12
# A feature whose variance in a fold's training rows is below this share of its whole is constant there.
CONSTANT_VARIANCE = 1e-12
# A held-out row with a higher leverage was the only one to break an exact relation among the others.
LONE_LEVERAGE = 1e4
# With fewer rows that are not lone, new rows will often be as far out.
LEAST_TYPICAL_SHARE = 0.75


@dataclass(frozen=True, eq=False)
class Cloud:
    """The shape of a set of training rows. All values are on the scales of the whole data set."""

    mean: Array  # (d,)
    inverse_scale: Array  # (d,); 0 for a feature that is constant in these rows
    modes: Array  # (d, k), orthonormal; the rows do not vary in any other direction
    eigenvalues: Array  # (k,)
    n_rows: int

    def leverages(self, values: Array, alphas: Array) -> Array:
        """(n, n_alphas): (1 + xᵀ(C + αI)⁻¹x)/N for each row x of `values`."""
        alphas = np.maximum(alphas, SMALLEST_ALPHA)
        centred = values - self.mean
        centred *= self.inverse_scale
        along = centred @ self.modes
        along *= along
        distances = along @ (1 / (self.eigenvalues[:, None] + alphas))
        if self.modes.shape[1] < len(self.mean):
            beyond = np.einsum("ij,ij->i", centred, centred) - along.sum(axis=1)
            distances += np.maximum(beyond, 0)[:, None] / alphas
        return (1 + distances) / self.n_rows


def whole_cloud(data: Dataset) -> Cloud:
    modes = spectrum(data)
    eigenvalues = modes.eigenvalues[: modes.modes.shape[1]]
    return Cloud(np.zeros(data.n_features), np.ones(data.n_features), modes.modes, eigenvalues, data.n_rows)


def held_out_leverages(data: Dataset, fold: Array, alphas: Array) -> Array:
    """(n_rows, n_alphas): each row's leverage as a new row, for the other folds standardised anew."""
    members = rows_by_unit(fold)
    is_wide = data.n_features > data.n_rows
    total = None if is_wide else np.sum(list(parallel(lambda rows: _gram(data, rows), members)), axis=0)

    def of_fold(rows: Array) -> Array:
        if total is None:
            cloud = _cloud_of_rows(data, np.setdiff1d(np.arange(data.n_rows), rows))
        else:
            cloud = _cloud_of_gram(total - _gram(data, rows), data.n_rows - len(rows))
        blocks = row_blocks(len(rows), data.n_features)
        return np.concatenate([cloud.leverages(data.values[rows[part], :-1], alphas) for part in blocks])

    leverages = np.empty((data.n_rows, len(alphas)))
    for rows, of_rows in zip(members, parallel(of_fold, members), strict=True):
        leverages[rows] = of_rows
    return leverages


def typical_rows(leverages: Array) -> Array:
    """All but the lone rows, such as the only one of a level, which say nothing of ordinary new rows."""
    typical = leverages < LONE_LEVERAGE
    if typical.mean() < LEAST_TYPICAL_SHARE:
        return np.ones(len(leverages), bool)
    return typical


def _gram(data: Dataset, rows: Array) -> Array:
    """The weighted sums of products of [X 1]."""
    gram = np.zeros((data.n_features + 1, data.n_features + 1))
    for part in row_blocks(len(rows), data.n_features + 1):
        block = data.values[rows[part]]
        block[:, -1] = 1
        if data.row_weights is not None:
            block *= np.sqrt(data.row_weights[rows[part], None])
        gram += block.T @ block
    return gram


def _cloud_of_gram(gram: Array, n_rows: int) -> Cloud:
    averages = gram / gram[-1, -1]
    mean = averages[-1, :-1]
    covariance = averages[:-1, :-1] - np.outer(mean, mean)
    inverse_scale = _inverse_scale(np.diagonal(covariance))
    eigenvalues, modes = np.linalg.eigh(covariance * np.outer(inverse_scale, inverse_scale))
    return Cloud(mean, inverse_scale, modes, np.maximum(eigenvalues, 0), n_rows)


def _cloud_of_rows(data: Dataset, rows: Array) -> Cloud:
    """With more features than rows, the modes come from the small matrix XXᵀ."""
    shares = np.ones(len(rows)) if data.row_weights is None else data.row_weights[rows]
    shares = shares / shares.sum()
    values = data.values[rows, :-1]
    mean = shares @ values
    values = (values - mean) * np.sqrt(shares[:, None])
    inverse_scale = _inverse_scale(np.einsum("ij,ij->j", values, values))
    values *= inverse_scale
    eigenvalues, left = np.linalg.eigh(values @ values.T)
    real = eigenvalues > SMALLEST_ALPHA * eigenvalues[-1]
    modes = values.T @ (left[:, real] / np.sqrt(eigenvalues[real]))
    return Cloud(mean, inverse_scale, modes, eigenvalues[real], len(rows))


def _inverse_scale(variances: Array) -> Array:
    varies = variances > CONSTANT_VARIANCE
    inverse = np.zeros(len(variances))
    inverse[varies] = 1 / np.sqrt(variances[varies])
    return inverse
