"""Standard errors of OLS weights, and of sums of them, that hold under unequal noise and dependent rows."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array, in_batches, row_blocks
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.linear.residuals import (
    FULL_LEVERAGE,
    leverages_of,
    orthonormal_rows,
    residuals,
    root_weights,
)
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.linear.uncertainty import noise_variance
from softmode.analysis.resampling.draws import rows_by_unit
from softmode.analysis.resampling.plan import Plan, PlanKind
from softmode.analysis.work import parallel

ROUNDING_VARIANCE = 1e-22  # of the standardised target: all the noise that a perfect fit has
NO_SHARE = 1e-8  # a smaller share of a contrast's variance is rounding
STACK_CELLS = 2**17  # a stack of units this large fits the processor's cache


@dataclass(frozen=True, eq=False)
class StandardErrors:
    robust_variances: Array  # for each contrast, from the units that can be left out
    least_variances: Array  # the textbook's for rows, and else mere rounding
    rests_on_one: Array  # whether one unit alone fixes the contrast, so that part of its error is unknown
    freedom: int  # of Student's t

    @property
    def measured(self) -> Array:
        return np.sqrt(np.maximum(self.robust_variances, self.least_variances))

    def mean_variance(self, contrasts: slice) -> float:
        """For contrasts with unit textbook covariance, it is the same in any basis of them."""
        return float(max(self.robust_variances[contrasts].mean(), self.least_variances[contrasts].mean()))

    @property
    def values(self) -> Array:
        """Infinite for a contrast that rests on one unit."""
        return np.where(self.rests_on_one, np.inf, self.measured)


def standard_errors(
    data: Dataset, plan: Plan, contrasts: Array, of_intercept: Array | None = None
) -> StandardErrors:
    """The SE of cᵀw + k·b, for each column c of `contrasts`, (d, m), and each k of `of_intercept`, (m,).

    w and b are the weights and the intercept of the standardised data. So the intercept in the data's units
    has c = −mean/SD of the features and k = 1, and its SE is this one times the SD of the target.
    Rows: the larger of the textbook SE and HC3. Clusters and blocks: the jackknife over them.
    """
    if of_intercept is None:
        of_intercept = np.zeros(contrasts.shape[1])
    # Each contrast is loadingsᵀ·Qᵀy, with Q the orthonormal basis of `orthonormal_rows`.
    loadings = np.vstack([spectrum(data).whitener.T @ contrasts, of_intercept]) / np.sqrt(data.n_rows)
    lengths = np.square(loadings).sum(axis=0)
    freedom = spectrum(data).spare_rows
    least = ROUNDING_VARIANCE * data.n_rows * lengths
    if plan.kind == PlanKind.ROWS:
        robust, unmeasured = _leave_out_rows(data, loadings)
        least += noise_variance(data) * lengths
    else:
        robust, unmeasured = _leave_out_units(data, plan, loadings)
        robust *= (plan.n_units - 1) / plan.n_units
        freedom = min(freedom, plan.n_units - 1)
    return StandardErrors(robust, least, unmeasured > NO_SHARE * lengths, freedom)


def _leave_out_rows(data: Dataset, loadings: Array) -> Array:
    """Two sums for each contrast: its squared shifts as each row is left out (HC3), and its unmeasured part."""
    scatter, lone_rows = _row_shifts(data)
    squared_shifts = np.einsum("ij,ij->j", loadings, scatter @ loadings)
    return np.array([squared_shifts, np.square(lone_rows @ loadings).sum(axis=0)])


@once_per_dataset
def _row_shifts(data: Dataset) -> tuple[Array, Array]:
    """Σ s·sᵀ over the shifts s of Qᵀy as each row is left out; and the rows of Q that cannot be left out."""
    errors = residuals(data) * root_weights(data)

    def of_block(rows: slice) -> tuple[Array, Array]:
        basis = orthonormal_rows(data, rows)
        leverages = leverages_of(basis)
        alone = leverages > FULL_LEVERAGE
        lone_rows = basis[alone]
        basis *= (errors[rows] / np.where(alone, np.inf, 1 - leverages))[:, None]
        return basis.T @ basis, lone_rows

    size = spectrum(data).rank + 1
    scatter = np.zeros((size, size))
    lone_rows = []
    for own_scatter, own_lone_rows in parallel(of_block, row_blocks(*data.values.shape)):
        scatter += own_scatter
        lone_rows.append(own_lone_rows)
    return scatter, np.vstack(lone_rows)


def _leave_out_units(data: Dataset, plan: Plan, loadings: Array) -> Array:
    """The same two sums, as each cluster or block is left out."""
    errors = residuals(data) * root_weights(data)

    def of_stack(rows: Array) -> Array:
        basis = orthonormal_rows(data, rows)
        own_errors = errors[rows][..., None]
        # The unit's block of the hat matrix, solved among its rows or among the features, whichever are fewer.
        if rows.shape[1] < len(loadings):
            leverages, vectors = np.linalg.eigh(basis @ basis.mT)
            pulls = vectors.mT @ own_errors
            directions = (basis.mT @ vectors).mT
        else:
            leverages, vectors = np.linalg.eigh(basis.mT @ basis)
            pulls = vectors.mT @ (basis.mT @ own_errors)
            directions = vectors.mT
        alone = leverages > FULL_LEVERAGE
        steps = pulls[..., 0] / np.where(alone, np.inf, 1 - leverages)
        shifts = np.einsum("uk,ukr->ur", steps, directions) @ loadings
        unmeasured = directions[alone] @ loadings
        return np.array([np.square(shifts).sum(axis=0), np.square(unmeasured).sum(axis=0)])

    return np.sum(list(parallel(of_stack, _stacks(plan, len(loadings)))), axis=0)


def _stacks(plan: Plan, n_columns: int) -> list[Array]:
    """The rows of units of one size, as (units, size) arrays, so that small matrices are solved together."""
    by_size: dict[int, list[Array]] = {}
    for members in rows_by_unit(plan.unit):
        by_size.setdefault(len(members), []).append(members)
    stacks = []
    for size, units in by_size.items():
        step = max(1, STACK_CELLS // (size * n_columns))
        stacks += [np.array(batch) for batch in in_batches(units, step)]
    return stacks
