"""Find the table among the first rows of a file: where its data starts, and each column's name and type."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import InputError
from softmode.analysis.reading import headers
from softmode.analysis.reading.cells import (
    Grid,
    Kind,
    as_text,
    count_numbers,
    is_blank,
    is_remark,
    is_rule,
    kind_of,
    to_number,
)
from softmode.analysis.reading.column_types import holds_numbers, holds_wells
from softmode.analysis.reading.lines import Use
from softmode.analysis.reading.survey import Survey, count_familiar, first_data_row, is_sparse_data, survey_of
from softmode.analysis.settings import Reading

HEAD_ROWS = 1000  # the most rows that are looked at; no preamble is longer
_HEAD_CELLS = 12_000  # wide tables show their layout in fewer rows, and each cell costs time
_FEWEST_HEAD_ROWS = 40
_FEWEST_NUMERIC_NAMES = 3
_YEARS = range(1900, 2100)  # two that follow each other are names as well
_MOSTLY = 0.8  # the share of numeric names that lie far outside their columns' values
_SURELY_ORDERED = 10  # so many numbers fall in order by chance once in two million rows
_COMPARED_ROWS = 20  # enough to tell a header of numbers, or a column of wells, from data


@dataclass(frozen=True)
class Layout:
    start: int  # index of the first row below the header
    header: int | None  # index of the row of names
    names: list[str]  # "" where a column has none
    units: list[str]
    numeric: list[bool]
    # By text column, the patterns that recur in it. They tell a row of data from a remark.
    patterns: Mapping[int, set[str]] = field(default_factory=dict)
    header_rows: Mapping[int, Use] = field(default_factory=dict)
    header_cells: frozenset[str] = frozenset()

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def header_row(self) -> int:
        """As `Reading` counts it."""
        return 0 if self.header is None else self.header + 1

    def narrowed(self, width: int) -> Layout:
        return replace(self, names=self.names[:width], units=self.units[:width], numeric=self.numeric[:width])

    def on_lines(self, starts: list[int]) -> Layout:
        """Counted in lines, where row i of the grid runs from line `starts[i]` to the next start."""
        header_rows = {
            line: use for row, use in self.header_rows.items() for line in range(starts[row], starts[row + 1])
        }
        header = None if self.header is None else starts[self.header]
        return replace(self, start=starts[self.start], header=header, header_rows=header_rows)

    def count_familiar(self, row: list[str]) -> int:
        return count_familiar(row, self.patterns)


def head_size(widths: Sequence[int], header_row: int | None) -> int:
    """How many rows it takes to find the layout: fewer, the wider they are."""
    skipped = header_row or 0
    n_cells = np.cumsum(widths[skipped : skipped + HEAD_ROWS])
    return skipped + max(_FEWEST_HEAD_ROWS, int(np.searchsorted(n_cells, _HEAD_CELLS)))


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    """`header_row` counts from 1; 0 means none, and None means: find it."""
    if header_row and all(map(is_blank, grid[header_row:])):
        raise InputError(f"Row {header_row:,} cannot be the header: no table follows it.", Reading.header_row)
    survey = survey_of(grid, header_row or 0)
    first = first_data_row(survey)
    used = (survey.kinds[first:][survey.is_data[first:]] != Kind.EMPTY).any(axis=0)
    width = int(np.flatnonzero(used)[-1]) + 1
    if header_row is None:
        header = _find_header(survey, first, used)
    else:
        header = header_row - 1 if header_row else None

    if header is None:
        layout = Layout(_start_without_header(survey, first), None, [""] * width, [""] * width, [])
    else:
        layout = _under_header(survey, header, max(first, header + 1), width)
    return replace(layout, numeric=_column_types(survey, layout), patterns=survey.patterns)


def _find_header(survey: Survey, first: int, used: Array) -> int | None:
    above = [index for index in reversed(range(first)) if not is_sparse_data(survey, index)]
    header = headers.find_names(survey.grid, above, used)
    if header is not None:
        return header
    if _is_header_of_numbers(survey, first):
        return first
    # A remark with a cell for each column, just above the data, may name them by numbers.
    remark = survey.grid[first - 1] if first else []
    width = np.flatnonzero(used)[-1] + 1
    names = headers.uncommented(remark)
    if is_remark(remark) and len(names) == width and count_numbers(names) >= width - 1:
        return first - 1
    return None


def _is_header_of_numbers(survey: Survey, index: int) -> bool:
    """Whether a row of mostly numbers is really names: wavelengths, years, or 0, 1, 2."""
    if index + 2 >= len(survey.grid):
        return False
    if (survey.kinds[index, survey.numeric] == Kind.TEXT).any():
        return True
    columns = np.flatnonzero(survey.kinds[index] == Kind.NUMBER)
    rows = [fitted(row, survey.kinds.shape[1]) for row in survey.grid[index : index + _COMPARED_ROWS]]
    values = np.array([[to_number(row[column]) for column in columns] for row in rows])
    names = values[0]
    below = values[1:]
    are_years = len(names) == 2 and all(name in _YEARS for name in names) and not np.isin(below, _YEARS).any()
    if (len(names) < _FEWEST_NUMERIC_NAMES and not are_years) or not _is_ordered(names):
        return False
    if len(names) >= _SURELY_ORDERED and not any(map(_is_ordered, below)):
        return True
    if (np.diff(names) == 1).all() and not (np.diff(below[0]) == 1).all():
        has_corner = survey.kinds[index, 0] != Kind.NUMBER
        if has_corner or (below % 1 > 0).any(axis=0).mean() > 0.5:
            return True
    lowest = np.fmin.reduce(below)
    highest = np.fmax.reduce(below)
    reach = highest - lowest
    return bool(((names > highest + reach) | (names < lowest - reach)).mean() > _MOSTLY)


def _is_ordered(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _start_without_header(survey: Survey, first: int) -> int:
    """Rows with many missing cells may come before the first full one."""
    start = first
    while start > 0 and len(survey.grid[start - 1]) == len(survey.grid[first]):
        if not is_sparse_data(survey, start - 1):
            break
        start -= 1
    return start


def _under_header(survey: Survey, header: int, first: int, width: int) -> Layout:
    grid = survey.grid
    below = range(header + 1, first)
    start = next((index for index in below if _starts_data(survey, index)), first)
    extra_rows = [index for index in range(header + 1, start) if not is_rule(grid[index])]
    units_row = headers.find_units(grid, extra_rows)
    header_rows = dict.fromkeys(range(header + 1, start), Use.HEADER) | {header: Use.NAMES}

    names = [as_text(cell) for cell in headers.uncommented(grid[header])]
    units = []
    if units_row is not None:
        header_rows[units_row] = Use.UNITS
        units = [headers.bare_unit(cell) for cell in headers.uncommented(grid[units_row])]
    if len(names) == width - 1 and all(names) and _has_row_names(survey, start, width):
        names = ["", *names]
        units = ["", *units]
    width = max([width, *(column + 1 for column, name in enumerate(names) if name)])
    names = fitted(names, width)
    # A name that is merged down over the row of units is no unit.
    units = ["" if unit == name else unit for unit, name in zip(fitted(units, width), names, strict=True)]
    if header > 0 and not is_remark(grid[header - 1]) and len(grid[header - 1]) == len(grid[header]):
        groups = fitted([as_text(cell) for cell in grid[header - 1]], width)
        if not survey.is_data[header - 1] and (joined := headers.joined_with_groups(names, groups)):
            names = joined
            header_rows[header - 1] = Use.NAMES
    cells = frozenset(cell for index in header_rows for cell in headers.uncommented(grid[index]))
    return Layout(start, header, names, units, [], header_rows=header_rows, header_cells=cells)


def _starts_data(survey: Survey, index: int) -> bool:
    """Whether a row between the names and the first full row is data, and not more of the header."""
    row = survey.grid[index]
    if count_familiar(row, survey.patterns):
        return True
    if headers.looks_like_units(row):
        return False
    return is_sparse_data(survey, index) or bool((survey.kinds[index, survey.numeric] == Kind.NUMBER).any())


def _has_row_names(survey: Survey, start: int, width: int) -> bool:
    """R writes no name over its row names, which are all different."""
    rows = [row for row in survey.grid[start:] if not is_blank(row) and not is_remark(row)]
    full = [row for row in rows if len(row) >= width and row[width - 1].strip()]
    return len({row[0] for row in full}) == len(full) and 2 * len(full) > len(rows)


def _column_types(survey: Survey, layout: Layout) -> list[bool]:
    """A column with only gaps so far is taken for numbers, until the rest of the file says otherwise."""
    indices = layout.start + np.flatnonzero(survey.is_data[layout.start :])
    numeric = []
    for column, name in enumerate(layout.names):
        if column >= survey.kinds.shape[1]:
            numeric.append(True)
            continue
        kinds = survey.kinds[indices, column]
        has_words = (kinds >= Kind.DATE).any()
        filled = indices[kinds != Kind.EMPTY]
        cells = [
            survey.grid[index][column].strip() for index in (filled if has_words else filled[:_COMPARED_ROWS])
        ]
        if cells and holds_wells(name, cells):
            numeric.append(False)
        elif has_words:
            values = np.array([to_number(cell) for cell in cells if kind_of(cell) == Kind.NUMBER])
            words = Counter(cell for cell in cells if kind_of(cell) != Kind.NUMBER)
            numeric.append(holds_numbers(values, words))
        else:
            numeric.append(True)
    return numeric


def fitted(cells: list[str], width: int) -> list[str]:
    """Cut or padded to this width."""
    return (cells + [""] * width)[:width]
