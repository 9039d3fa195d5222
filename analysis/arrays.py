"""The array type, and the few array operations that several analyses share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

EPS = float(np.finfo(float).eps)

_CELLS_IN_CACHE = 2**17  # 1 MB of floats
_LEAST_ROWS_PER_COLUMN = 4  # a block must be tall, or the square matrix that it gives costs more than it does
_MOST_LEAST_ROWS = 2048  # but with thousands of columns, so tall a block would leave the other cores idle
_SMALL_TRIANGLE = 32  # rows; halving it would cost more in calls than it saves


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """top / bottom, where a zero denominator quietly gives inf or NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


def upper(matrix: Array) -> Array:
    """The triangle of the QR decomposition, of one matrix or of a stack."""
    return np.asarray(np.linalg.qr(matrix, "r"))


def inverse_of_upper(triangle: Array) -> Array:
    """By halves. NumPy's `inv` cannot be told of the zeros, and takes four times as long."""
    size = len(triangle)
    if size <= _SMALL_TRIANGLE:
        return np.linalg.inv(triangle)
    half = size // 2
    inverse = np.zeros((size, size))
    inverse[:half, :half] = inverse_of_upper(triangle[:half, :half])
    inverse[half:, half:] = inverse_of_upper(triangle[half:, half:])
    inverse[:half, half:] = -(inverse[:half, :half] @ triangle[:half, half:]) @ inverse[half:, half:]
    return inverse


def identity(size: int) -> Array:
    """A read-only identity matrix that takes next to no memory: each row is a window on one vector."""
    one_in_the_middle = np.zeros(2 * size - 1)
    one_in_the_middle[size - 1] = 1
    return np.lib.stride_tricks.sliding_window_view(one_in_the_middle, size)[::-1]


def is_upper(matrix: Array) -> bool:
    """Whether it is one square triangle."""
    return matrix.ndim == 2 and len(matrix) == matrix.shape[1] and not np.tril(matrix, -1).any()


def row_blocks(n_rows: int, n_columns: int, least_rows: int = 1) -> list[slice]:
    """Runs of rows that fit the processor's cache. They depend on the shape alone, so results do too."""
    size = max(
        _CELLS_IN_CACHE // n_columns, min(_LEAST_ROWS_PER_COLUMN * n_columns, _MOST_LEAST_ROWS), least_rows
    )
    return [slice(batch.start, batch.stop) for batch in batches(n_rows, size)]


def batches(n_items: int, size: int) -> list[range]:
    """0 … n_items − 1, cut into ranges of this size. The last may be shorter."""
    return [range(start, min(start + size, n_items)) for start in range(0, n_items, size)]


def in_batches[Item](items: list[Item], size: int) -> list[list[Item]]:
    return [items[batch.start : batch.stop] for batch in batches(len(items), size)]


def runs(sizes: Array | list[int]) -> list[Array]:
    """Consecutive indices, in runs of these sizes: [2, 1] gives [0, 1] and [2]."""
    ends = np.cumsum(sizes, dtype=int)
    return [np.arange(end - size, end) for size, end in zip(sizes, ends, strict=True)]


def mean_of_known(values: Array) -> Array:
    """The mean along the first axis, ignoring NaN. Unlike np.nanmean, it does not warn where all are NaN."""
    n_known = (~np.isnan(values)).sum(axis=0)
    return ratio(np.nansum(values, axis=0), n_known)


def percentiles(values: Array, points: list[float]) -> Array:
    """Along the first axis, ignoring NaN. np.nanpercentile loops over the columns in Python."""
    ranked = np.sort(values, axis=0)  # NaN comes last
    n_known = (~np.isnan(values)).sum(axis=0)
    places = np.multiply.outer(np.array(points) / 100, np.maximum(n_known - 1, 0))
    below = np.take_along_axis(ranked, np.floor(places).astype(int), axis=0)
    above = np.take_along_axis(ranked, np.ceil(places).astype(int), axis=0)
    return below + (above - below) * (places % 1)
