"""The standardised [X y]: an array, or for a very large table a stand-in that works out each part when asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from softmode.analysis import limits
from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.work import parallel

type Rows = slice | Array
type Columns = int | np.integer | slice | Sequence[int] | Array
type Reader = Callable[[Rows, Array], Array]  # a new array of these rows and columns, before standardising

# 400 MB. A copy makes each pass over the rows quicker, but beyond this it would fill a laptop's memory.
MOST_KEPT_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class ComputedMatrix:
    """It is indexed like an array. Take it in `row_blocks` or a few columns at a time, and never whole."""

    read: Reader
    n_rows: int
    columns: Array  # as `read` numbers them, and as the three arrays below do
    origin: Array  # a value of each column. Measuring from it is exact, however large the column's offset
    shift: Array  # the mean, from the origin
    scale: Array  # the SD; infinite for a constant column, which so becomes zeros

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_rows, len(self.columns)

    @property
    def size(self) -> int:
        return self.n_rows * len(self.columns)

    def __len__(self) -> int:
        return self.n_rows

    @np.errstate(over="ignore", invalid="ignore")  # a column that overflows is refused later, by name
    def __getitem__(self, index: Rows | tuple[Rows, Columns]) -> Array:
        rows, wanted = index if isinstance(index, tuple) else (index, slice(None))
        is_one_column = isinstance(wanted, int | np.integer)
        columns = self.columns[np.array([wanted])] if is_one_column else self._chosen(wanted)
        values = self.read(rows, columns)
        values -= self.origin[columns]
        values -= self.shift[columns]
        values /= self.scale[columns]
        return values[..., 0] if is_one_column else values

    def _chosen(self, wanted: Columns) -> Array:
        return self.columns[wanted if isinstance(wanted, slice) else np.array(wanted, int)]


type Matrix = Array | ComputedMatrix


def kept_if_small(matrix: ComputedMatrix) -> Matrix:
    if matrix.size > MOST_KEPT_CELLS:
        return matrix
    limits.check_memory(matrix.size * limits.BYTES_PER_NUMBER)
    values = np.empty(matrix.shape)

    def fill(rows: slice) -> None:
        values[rows] = matrix[rows]

    list(parallel(fill, row_blocks(*matrix.shape)))
    return values


def take_columns(matrix: Matrix, columns: Sequence[int]) -> Matrix:
    if isinstance(matrix, ComputedMatrix):
        return kept_if_small(replace(matrix, columns=matrix.columns[list(columns)]))
    limits.check_memory(len(matrix) * len(columns) * limits.BYTES_PER_NUMBER)
    return matrix.take(columns, axis=1)


def take_cells(matrix: Matrix, rows: Rows, columns: Array) -> Array:
    """A new array. An array's own index would pair each row with one column."""
    if isinstance(matrix, ComputedMatrix):
        return matrix[rows, columns]
    return matrix[rows].take(columns, axis=-1)
