"""Standard errors of OLS weights, and of sums of them, that hold under unequal noise and dependent rows."""

import numpy as np

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.linear.uncertainty import noise_variance
from softmode.analysis.resampling.draws import rows_by_unit
from softmode.analysis.resampling.plan import Plan, residuals
from softmode.analysis.work import parallel


def standard_errors(data: Dataset, plan: Plan, contrasts: Array) -> tuple[Array, int]:
    """The SE of contrastsᵀ·w for each column of `contrasts`, and the degrees of freedom.

    Rows: the larger of the textbook SE and HC3. Clusters and blocks: the jackknife over them, which
    is infinite for a weight that rests on one unit alone.
    """
    modes = spectrum(data)
    whitener = modes.whitener
    reach = np.vstack([whitener.T @ contrasts, np.zeros(contrasts.shape[1])]) / np.sqrt(data.n_rows)
    roots = np.ones(data.n_rows) if data.row_weights is None else np.sqrt(data.row_weights)
    errors = residuals(data) * roots

    def orthonormal(rows: Array | slice) -> Array:
        """These rows of an orthonormal basis of the features and the intercept."""
        block = data.values[rows][..., :-1] @ whitener
        block = np.concatenate([block, np.ones((*block.shape[:-1], 1))], axis=-1)
        block *= roots[rows][..., None] / np.sqrt(data.n_rows)
        return block

    def of_rows(rows: slice) -> Array:
        basis = orthonormal(rows)
        left_out = errors[rows] / np.maximum(1 - np.einsum("ij,ij->i", basis, basis), 1e-8)
        return np.square(left_out) @ np.square(basis @ reach)

    def of_units(rows: Array) -> Array:
        """`rows` is (units, size). Solved among the rows or among the features, whichever are fewer."""
        basis, own = orthonormal(rows), errors[rows][..., None]
        few_rows = rows.shape[1] < len(reach)
        leverages, vectors = np.linalg.eigh(basis @ basis.mT if few_rows else basis.mT @ basis)
        alone = leverages > 1 - 1e-8
        pulls = (vectors.mT @ (own if few_rows else basis.mT @ own))[..., 0] / np.where(
            alone, np.inf, 1 - leverages
        )
        directions = (basis.mT @ vectors if few_rows else vectors).mT
        lost = np.square(directions[alone] @ reach).sum(axis=0) > 1e-8 * np.square(reach).sum(axis=0)
        return np.where(
            lost, np.inf, np.square(np.einsum("uk,ukr->ur", pulls, directions) @ reach).sum(axis=0)
        )

    # Rounding, which is all that a perfect fit has.
    floor = 1e-22 * data.n_rows * np.square(reach).sum(axis=0)
    if plan.kind == "rows":
        robust = np.sum(list(parallel(of_rows, row_blocks(*data.values.shape))), axis=0)
        textbook = noise_variance(data) * np.square(reach).sum(axis=0)
        return np.sqrt(np.maximum(robust, textbook) + floor), data.n_rows - modes.rank - 1
    by_size: dict[int, list[Array]] = {}
    for members in rows_by_unit(plan.unit):
        by_size.setdefault(len(members), []).append(members)
    stacks = [
        np.array(units[part])
        for size, units in by_size.items()
        for part in _chunks(len(units), size * len(reach))
    ]
    variance = np.sum(list(parallel(of_units, stacks)), axis=0) * (plan.n_units - 1) / plan.n_units
    return np.sqrt(variance + floor), min(plan.n_units - 1, data.n_rows - modes.rank - 1)


def _chunks(n_units: int, cells: int) -> list[slice]:
    step = max(1, 2**17 // cells)
    return [slice(start, start + step) for start in range(0, n_units, step)]
