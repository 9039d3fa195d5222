"""The general reader of delimited and aligned text. A long file is parsed in pieces, on all cores."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from softmode.analysis import limits
from softmode.analysis.arrays import in_batches
from softmode.analysis.messages import InputError
from softmode.analysis.reading import aligned, decoding
from softmode.analysis.reading.body import to_table
from softmode.analysis.reading.cells import Grid, is_remark
from softmode.analysis.reading.decimals import find_marks
from softmode.analysis.reading.decoding import TextFile, lines_in
from softmode.analysis.reading.delimited import RaggedRow, is_row_of_numbers, parse_piece
from softmode.analysis.reading.grids import read_transposed
from softmode.analysis.reading.layout import HEAD_ROWS, Layout, find_layout, head_size
from softmode.analysis.reading.lines import Lines, Use
from softmode.analysis.reading.quotes import to_records
from softmode.analysis.reading.sections import Rows, find_sections, read_sections
from softmode.analysis.reading.separators import chosen_separator, find_separator, split
from softmode.analysis.reading.several import offered
from softmode.analysis.reading.table import NO_SEPARATOR, Doubt, Table
from softmode.analysis.settings import Reading
from softmode.analysis.work import parallel

_BYTES_PER_CELL = 2 * limits.BYTES_PER_NUMBER  # the parts of a table, and the whole that is made of them
_SURE_SHARE = 0.9  # of the rows that the first piece promises; later lines may be longer
_LINES_PER_PIECE = 20_000
_BY_SPACES = (" ", NO_SEPARATOR)


def read_text(file: TextFile, first: str, later: Iterator[str], reading: Reading) -> Table:
    """`first` is the first piece of the file, and `later` gives the others."""
    if len(first) < decoding.PIECE_SIZE and first.count("\n") <= HEAD_ROWS + (reading.header_row or 0):
        lines = [line for piece in (first, *later) for line in lines_in(piece)]
    elif table := _streamed(first, later, reading, file):
        return table
    else:
        lines = file.lines()
    separator = _separator(lines, reading)
    if reading.transpose:
        return read_transposed(split(lines, separator), replace(reading, separator=separator))

    def read(start: int, stop: int, own: Reading) -> Table:
        is_whole = stop - start == len(lines)
        return _read_lines(lines[start:stop], start, own, separator if is_whole else None)

    chosen = None if reading.header_row else reading.sheet  # the header's row says which table is meant
    return offered(read_sections(_rows(lines, separator), reading, read), "table", chosen)


def _streamed(first: str, later: Iterator[str], reading: Reading, file: TextFile) -> Table | None:
    """Read a long file without holding its text. None if it is not one plain table, and so must be held."""
    lines = first.split("\n", HEAD_ROWS + (reading.header_row or 0))
    head = lines[:-1]
    separator = _separator(head, reading)
    if reading.transpose or (separator in _BY_SPACES and aligned.needs_mending(head)):
        return None
    if len(find_sections(_rows(head, separator))) > 1:
        return None
    grid, layout = _head_and_layout(head, separator, reading)
    # Refuse now what would be refused after minutes of reading.
    n_rows = int(_SURE_SHARE * first.count("\n") / file.progress())
    limits.check_table(n_rows, layout.width)
    limits.check_memory(n_rows * layout.width * _BYTES_PER_CELL)
    try:
        table = _read_body(chain(["\n".join(lines[layout.start :])], later), grid, layout, separator, reading)
    except RaggedRow:  # numbers may touch there, or another table may have begun
        return None
    return None if table.lines and _may_hold_header(table.lines, layout.width, separator) else table


def _may_hold_header(lines: Lines, width: int, separator: str) -> bool:
    """Whether a line that was set aside amid the data may name the columns of another table."""
    has_repeats = lines.having(Use.REPEATED_HEADER).any()  # then a remark may be a table's title
    is_set_aside = lines.having(Use.REMARK)
    for index, text in lines.texts.items():
        n_cells = len(text.split(None if separator.isspace() else separator))
        could_be_names = n_cells == width if is_remark([text]) else (n_cells > 1 or has_repeats)
        if is_set_aside[index] and could_be_names:
            return True
    return False


def _separator(lines: list[str], reading: Reading) -> str:
    header_row = reading.header_row or 1
    below_preamble = lines[header_row - 1 :][:HEAD_ROWS]
    return chosen_separator(reading) or find_separator(below_preamble)


def _rows(lines: list[str], separator: str) -> Rows:
    between = r"\s" if separator in _BY_SPACES else re.escape(separator)
    number_cell = re.compile(rf'(?:^|[{between}])[ "]*[-+−(]?[.,]?\d[-+\d.,eED%)]*[ "]*(?:[{between}]|$)')
    without_numbers = [
        index for index, line in enumerate(lines) if line.startswith("#") or not number_cell.search(line)
    ]
    if any(lines[index].count('"') % 2 for index in without_numbers):  # cells may span lines
        records = to_records(lines, separator)
        whole = {start for start, text in zip(records.starts, records.texts, strict=True) if "\n" not in text}
        without_numbers = [index for index in without_numbers if index in whole]
    return Rows(len(lines), without_numbers, lambda start, stop: split(lines[start:stop], separator))


def _read_lines(lines: list[str], offset: int, reading: Reading, separator: str | None) -> Table:
    """One table that is all in memory. It starts `offset` lines into its file."""
    separator = separator or _separator(lines, reading)
    if separator in _BY_SPACES and aligned.needs_mending(lines[:HEAD_ROWS]):
        return _read_aligned(lines, offset, reading)
    try:
        return _read_plain(lines, separator, reading)
    except RaggedRow:
        if separator != " ":
            raise
    return _read_aligned(lines, offset, reading)


def _read_plain(lines: list[str], separator: str, reading: Reading) -> Table:
    grid, layout = _head_and_layout(lines, separator, reading)
    pieces = ["\n".join(batch) + "\n" for batch in in_batches(lines[layout.start :], _LINES_PER_PIECE)]
    return _read_body(pieces, grid, layout, separator, reading)


def _read_aligned(lines: list[str], offset: int, reading: Reading) -> Table:
    """Text in which spaces alone do not part the cells."""
    lines = aligned.mended(lines)
    layout = _head_and_layout(lines, " ", reading)[1]
    rows = [index for index in range(layout.start, len(lines)) if is_row_of_numbers(lines[index].split())]
    short = [index for index in rows if len(lines[index].split()) < layout.width]
    if not short:
        return _read_plain(lines, " ", reading)
    if short != [len(lines) - 1]:
        raise InputError(
            f"Line {offset + short[0] + 1:,} has fewer cells than the table's {layout.width} columns, and spaces "
            "do not show which are missing; mark them with NA."
        )
    # A program was still writing the last line.
    table = _read_plain(lines[:-1], " ", reading)
    return replace(table, lines=table.lines and table.lines.followed_by(Use.CUT_SHORT, lines[-1]))


def _head_and_layout(lines: list[str], separator: str, reading: Reading) -> tuple[Grid, Layout]:
    """The grid has a row for each line. The layout is found on whole records, since names may span lines."""
    head = lines[: HEAD_ROWS + (reading.header_row or 0)]
    head = head[
        : head_size([len(line.split(separator.strip(" ") or None)) for line in head], reading.header_row)
    ]
    grid = split(head, separator)
    starts = to_records(head, separator).starts
    header_row = reading.header_row
    if header_row and header_row <= len(head):
        header_row = bisect_right(starts, header_row - 1)
    layout = find_layout([grid[start] for start in starts], header_row)
    for index in set(range(len(head))).difference(starts):
        grid[index] = [head[index]]  # the rest of a cell, not a blank line
    return grid, _within_header(layout.on_lines([*starts, len(head)]), grid)


def _within_header(layout: Layout, grid: Grid) -> Layout:
    """Numbers beyond the header's last cell are no column: a separator has split a cell in their row."""
    if layout.header is None:
        return layout
    width = layout.width
    while width > len(grid[layout.header]) and not layout.names[width - 1] and layout.numeric[width - 1]:
        width -= 1
    return layout.narrowed(width)


def _read_body(pieces: Iterable[str], grid: Grid, layout: Layout, separator: str, reading: Reading) -> Table:
    reading = replace(reading, separator=separator)
    marks = find_marks(grid, layout, reading)
    parts = parallel(partial(parse_piece, layout=layout, separator=separator, marks=marks), pieces)
    table = to_table(parts, layout, grid, separator)
    return replace(
        table,
        reading=replace(reading, header_row=layout.header_row, decimal=marks.of_file),
        notices=(*marks.notices, *table.notices),
        doubt=_doubt_about_header(grid, layout, reading) or marks.doubt,
    )


def _doubt_about_header(grid: Grid, layout: Layout, reading: Reading) -> Doubt | None:
    """A row with too few cells for a header may be one, over rows that decimal commas have split."""
    if reading.header_row is not None or layout.header is not None or reading.separator == " ":
        return None
    above = grid[layout.start - 1] if layout.start else []
    if sum(map(bool, above)) < 2 or is_remark(above):
        return None
    message = f"Row {layout.start} has {len(above)} cells over {layout.width} columns of data; choose the header row."
    return Doubt(message, Reading.header_row)
