"""Centre and scale columns, without losing digits to a large offset or an extreme unit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import EPS, Array, row_blocks
from softmode.analysis.dataset.matrix import ComputedMatrix, Matrix, Reader, kept_if_small
from softmode.analysis.work import parallel

ROUNDING = 4 * EPS  # the relative spread that a few operations leave in one value, as in 0.1 + 0.2
LARGEST_EXPONENT = 1023  # of a power of two that is a float


@dataclass(frozen=True)
class Standardised:
    values: Matrix  # each column has mean 0 and population SD 1; a constant one is all zeros
    mean: Array
    scale: Array  # the SD; 0 for a constant column


@np.errstate(over="ignore")
def is_constant(low: Array | float, high: Array | float) -> Array:
    """Whether the spread is mere rounding. The test is relative, so energies near 1e-18 are data."""
    return ~(np.subtract(high, low) > ROUNDING * np.maximum(np.abs(low), np.abs(high)))


class _Summary(NamedTuple):
    """Of each column in a block of rows, measured from the origin."""

    share: float  # of the total weight
    mean: Array
    sd: Array
    peak: Array  # the largest size


@np.errstate(over="ignore", invalid="ignore")
def standardise(read: Reader, shape: tuple[int, int], weights: Array | None) -> Standardised:
    """Standardise the matrix that `read` gives. `weights` have mean 1.

    A column whose values lie further apart than the largest float gets a mean that is not finite.
    """
    n_rows, n_columns = shape
    columns = np.arange(n_columns)
    origin = read(slice(0, 1), columns)[0]

    def summarise(rows: slice) -> _Summary:
        block = read(rows, columns)
        block -= origin
        own_weights = np.ones(len(block)) if weights is None else weights[rows]
        return _summary(block, own_weights / n_rows)

    shares, means, sds, peaks = map(np.array, zip(*parallel(summarise, row_blocks(*shape)), strict=True))
    shift = shares @ means
    peak = peaks.max(axis=0)
    factor = _towards_one(peak)
    variance = shares @ (np.square(sds * factor) + np.square((means - shift) * factor))
    scale = np.where(peak <= ROUNDING * np.abs(origin), 0, np.sqrt(variance) / factor)
    matrix = ComputedMatrix(read, n_rows, columns, origin, shift, np.where(scale > 0, scale, np.inf))
    return Standardised(kept_if_small(matrix), origin + shift, scale)


def _summary(block: Array, shares: Array) -> _Summary:
    """This overwrites the block."""
    peak = np.maximum(block.max(axis=0), -block.min(axis=0))
    share = shares.sum()
    mean = (shares / share) @ block
    factor = _towards_one(peak)
    block -= mean
    block *= factor
    variance = (shares / share) @ np.square(block, out=block)
    return _Summary(share, mean, np.sqrt(variance) / factor, peak)


def _towards_one(peak: Array) -> Array:
    """The power of two that brings a column near 1. That is exact, and its squares then cannot overflow."""
    _, exponent = np.frexp(peak)
    return np.ldexp(1.0, np.minimum(-exponent, LARGEST_EXPONENT))
