"""Centre and scale columns, without losing digits to a large offset or an extreme unit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from softmode.analysis.arrays import EPS, Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.work import parallel


def is_constant(low: Array | float, high: Array | float) -> Array:
    """Whether the spread is mere rounding. The test is relative, so energies near 1e-18 are data."""
    return ~(np.subtract(high, low) > 4 * EPS * np.maximum(np.abs(low), np.abs(high)))


def standardise(
    block: Callable[[slice], Array], shape: tuple[int, int], weights: Array | None
) -> tuple[Array, Array, Array]:
    """(values, mean, SD) of the matrix whose rows `block` gives. A constant column gets zeros and SD 0."""
    values = np.empty(shape)
    blocks = row_blocks(*shape)
    share = np.full(shape[0], 1 / shape[0]) if weights is None else weights / shape[0]
    # Measuring from a value of the data is exact for the columns with a large offset.
    origin = block(slice(0, 1))[0]

    def fill(rows: slice) -> tuple[Array, Array]:
        part = np.subtract(block(rows), origin, out=values[rows])
        return share[rows] @ part, np.abs(part).max(axis=0)

    sums, peaks = zip(*parallel(fill, blocks), strict=True)
    shift, peak = np.sum(sums, axis=0), np.max(peaks, axis=0)
    constant = is_constant(np.abs(origin), np.abs(origin) + peak)
    # A power of two, so that squares cannot overflow.
    unit = np.where(constant, 0.0, np.ldexp(1.0, -np.frexp(peak)[1]))

    def centre(rows: slice) -> Array:
        part = values[rows]
        part -= shift
        part *= unit
        return share[rows] @ np.square(part)

    spread = np.where(constant, 1.0, np.sqrt(np.sum(list(parallel(centre, blocks)), axis=0)))
    values /= spread
    return values, origin + shift, np.divide(spread, unit, out=np.zeros(shape[1]), where=~constant)


def from_columns(
    columns: Sequence[Array], rows: Array | None, weights: Array | None
) -> tuple[Array, Array, Array]:
    """Standardise these rows of separate columns; None means all rows."""

    def block(part: slice) -> Array:
        chosen = part if rows is None else rows[part]
        return np.array([column[chosen] for column in columns], float).T

    return standardise(block, (len(columns[0]) if rows is None else len(rows), len(columns)), weights)


def take_rows(data: Dataset, rows: Array) -> Dataset:
    """The data set of these rows alone, standardised anew."""
    weights = None if data.row_weights is None else data.row_weights[rows] / data.row_weights[rows].mean()
    shape = (len(rows), data.n_features + 1)
    values, mean, scale = standardise(lambda part: data.values[rows[part]], shape, weights)
    return replace(
        data,
        values=values,
        mean=data.mean + mean * data.scale,
        scale=scale * data.scale,
        rows=data.rows[rows],
        row_weights=weights,
        clusters=None if data.clusters is None else np.unique(data.clusters[rows], return_inverse=True)[1],
    )
