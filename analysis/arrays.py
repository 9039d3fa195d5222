"""The array type, and the few array operations that several analyses share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

EPS = float(np.finfo(float).eps)


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """top / bottom, where a zero denominator quietly gives inf or NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


def upper(matrix: Array) -> Array:
    """The triangle of the QR decomposition, of one matrix or of a stack."""
    return np.asarray(np.linalg.qr(matrix, "r"))


def row_blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Runs of rows that fit the processor's cache. They depend on the shape alone, so results do too."""
    size = max(2**17 // n_columns, 4 * n_columns)
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def runs(sizes: Array | list[int]) -> list[Array]:
    """Consecutive indices, in runs of these sizes."""
    ends = np.cumsum(sizes, dtype=int)
    return [np.arange(end - size, end) for size, end in zip(sizes, ends, strict=True)]
