"""Tables whose cells are all in memory: sheets and transposed files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from softmode.analysis import limits
from softmode.analysis.reading.body import to_table
from softmode.analysis.reading.cells import Grid, as_text, is_blank, is_number
from softmode.analysis.reading.decimals import Marks, find_marks
from softmode.analysis.reading.layout import Layout, find_layout, head_size
from softmode.analysis.reading.lines import Ledger, Use
from softmode.analysis.reading.parts import Part, to_part, without_strays
from softmode.analysis.reading.sections import Rows, read_sections
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Reading
from softmode.analysis.work import checkpoint

type Cells = Sequence[Sequence[object]]  # rows of text, or of a spreadsheet's values

_CELLS_PER_PART = 50_000  # few enough to answer a cancel at once
_FEWEST_ROWS_PER_PART = 100


def tables_in(cells: Cells, reading: Reading) -> dict[str, Table]:
    """The tables among these cells, by title."""
    if reading.transpose:
        return {"": read_transposed(cells, reading)}
    without_numbers = [index for index, row in enumerate(cells) if not any(map(_is_number, row))]
    rows = Rows(len(cells), without_numbers, lambda start, stop: _as_grid(cells[start:stop]))
    return read_sections(rows, reading, lambda start, stop, own: _read_table(cells[start:stop], own))


def read_transposed(cells: Cells, reading: Reading) -> Table:
    """A title or a note does not run the length of the table, so it makes no column."""
    sizes = [sum(as_text(cell) != "" for cell in row) for row in cells]
    longest = max(sizes, default=0)
    ledger = Ledger()
    kept = []
    for index, (row, size) in enumerate(zip(cells, sizes, strict=True)):
        if 2 * size >= longest:
            kept.append(row)
        else:
            ledger.enter(index, Use.REMARK if size else Use.BLANK, " ".join(map(as_text, row)))
    width = max(map(len, kept), default=0)
    limits.check_table(width, len(kept))
    table = _read_table(list(zip(*(_padded(row, width, "") for row in kept), strict=True)), reading)
    notices = replace(table.lines, noun="column").notices() if table.lines else []
    return replace(table, notices=(*notices, *table.notices), lines=ledger.closed(len(cells), Use.DATA))


def _read_table(cells: Cells, reading: Reading) -> Table:
    head = cells[: head_size([len(row) for row in cells], reading.header_row)]
    grid = _as_grid(head)
    layout = find_layout(grid, reading.header_row)
    # A spreadsheet's own numbers say nothing of the decimal mark in those that are stored as text.
    written = [[cell if isinstance(cell, str) else "" for cell in row] for row in head]
    marks = find_marks(written, layout, reading)
    table = to_table(_parts(cells, layout, marks), layout, grid)
    return replace(
        table,
        reading=replace(reading, header_row=layout.header_row, decimal=marks.of_file),
        notices=(*marks.notices, *table.notices),
        doubt=marks.doubt,
    )


def _parts(cells: Cells, layout: Layout, marks: Marks) -> Iterator[Part]:
    step = max(_FEWEST_ROWS_PER_PART, _CELLS_PER_PART // layout.width)
    for start in range(layout.start, len(cells), step):
        checkpoint(start / len(cells))
        yield _part(cells[start : start + step], layout, marks)


def _part(rows: Cells, layout: Layout, marks: Marks) -> Part:
    padded = [[None if cell == "" else cell for cell in _padded(row, layout.width, None)] for row in rows]
    part = to_part(pd.DataFrame(padded), layout.numeric, marks.by_column)
    return without_strays(part, layout, lambda row: _as_row(rows[row], layout.width))


def _as_row(cells: Sequence[object], width: int) -> list[str]:
    """Without the empty cells that a wider row elsewhere on the sheet adds."""
    row = [as_text(cell) for cell in cells]
    return row[:width] if is_blank(row[width:]) else row


def _as_grid(cells: Cells) -> Grid:
    return [[as_text(cell) for cell in row] for row in cells]


def _is_number(cell: object) -> bool:
    return is_number(cell) if isinstance(cell, str) else type(cell) in (int, float)


def _padded(row: Sequence[object], width: int, filler: object) -> list[object]:
    return [*row, *[filler] * (width - len(row))][:width]
