"""The triangle T of the standardised [X y], with TᵀT the joint correlation matrix J.

Forming J squares the condition number: its softest mode has the relative error eps·trace(J⁻¹). So
the quick route, the Cholesky factor of J, is taken only where that error is slight.
"""

from collections.abc import Callable

import numpy as np

from softmode.analysis.arrays import Array, inverse_of_upper, row_blocks, upper
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.work import parallel

# Limits on trace(J⁻¹), which is the sum of the VIFs of [X y].
ONE_PASS_LIMIT = 5e4  # leaves an error of at most about 10⁻¹¹
_TWO_PASS_LIMIT = 1e11  # the first factor then whitens the data well enough for a second to be exact
_MOST_STACKED = 16  # triangles of blocks of rows that wait to be merged, so that memory stays flat
_QR_ROWS_PER_COLUMN = 4  # a block must be tall, or its QR hardly shrinks it
_ROWS_PER_COLUMN = 2  # with fewer, Cholesky saves little and often fails


def triangle(data: Dataset) -> Array:
    is_tall = data.n_rows >= _ROWS_PER_COLUMN * (data.n_features + 1)
    found = _by_cholesky(data) if is_tall else None
    return _by_qr(data) if found is None else found


def _weighted_rows(data: Dataset, rows: slice) -> Array:
    block = data.values[rows]
    return block if data.row_weights is None else block * np.sqrt(data.row_weights[rows, None])


def _by_cholesky(data: Dataset) -> Array | None:
    """Several times quicker than QR. None if the data is too ill-conditioned for it."""

    def factor_of(transformed: Callable[[Array], Array]) -> Array:
        def gram(rows: slice) -> Array:
            block = transformed(_weighted_rows(data, rows))
            return block.T @ block

        total = sum(parallel(gram, row_blocks(*data.values.shape)), np.zeros(()))
        return np.linalg.cholesky(total / data.n_rows).T

    try:
        first = factor_of(lambda block: block)
    except np.linalg.LinAlgError:
        return None
    whitener = inverse_of_upper(first)
    inflation = np.square(whitener).sum()
    if inflation <= ONE_PASS_LIMIT:
        return first
    if inflation <= _TWO_PASS_LIMIT:
        return factor_of(lambda block: block @ whitener) @ first
    return None


def _by_qr(data: Dataset) -> Array:
    """Each block of rows is reduced to its triangle, and the QR of stacked triangles is that of all their rows."""
    n_rows, n_columns = data.values.shape
    stack: list[Array] = []
    blocks = row_blocks(n_rows, n_columns, _QR_ROWS_PER_COLUMN * n_columns)
    for part in parallel(lambda rows: upper(_weighted_rows(data, rows)), blocks):
        if len(stack) == _MOST_STACKED:
            stack = [_merged(stack)]
        stack.append(part)
    return _merged(stack) / np.sqrt(data.n_rows)


def _merged(triangles: list[Array]) -> Array:
    return triangles[0] if len(triangles) == 1 else upper(np.vstack(triangles))
