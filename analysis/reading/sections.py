"""Find where one table ends and the next begins, in a text or on a sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from softmode.analysis.messages import InputError
from softmode.analysis.reading.cells import (
    Grid,
    count_numbers,
    is_blank,
    is_number,
    is_remark,
    is_word,
    pattern_of,
    tell_of_failure,
    to_number,
)
from softmode.analysis.reading.headers import uncommented
from softmode.analysis.reading.several import distinct_titles
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Reading

_FEWEST_ROWS = 2  # of numbers, under a header
_SAMPLE_ROWS = 12  # at the start of a run; a few settings may stand above a header of numbers
_SEARCHED_ROWS = 6  # above a run: a title, names, units and a rule
_NAMED_SHARE = 0.8  # of the columns of numbers, in a row of names
_SURE_COUNT = 6  # no row of data counts 1, 2, 3 this far by chance; small plates have 6 columns
_DWARFED = 1 / 3  # a table with less than this share of the largest one's numbers is a side table
_LONGEST_TITLE = 40


@dataclass(frozen=True)
class Rows:
    """A text or a sheet, of which only a few rows need be split into cells."""

    size: int
    without_numbers: Sequence[int]  # in order
    cells: Callable[[int, int], Grid]  # of the rows from a start to a stop


@dataclass
class Section:
    start: int
    stop: int
    names: list[str]  # empty if it has no header
    title: str
    n_numbers: int  # roughly


@dataclass(frozen=True)
class _Run:
    """Rows that each hold a number, and the rows without any above them."""

    gap_start: int
    start: int
    stop: int


def read_sections(
    rows: Rows, reading: Reading, read: Callable[[int, int, Reading], Table]
) -> dict[str, Table]:
    """The tables by title, which is "" if there is only one. `read` takes the rows from a start to a stop."""
    sections = find_sections(rows)
    if len(sections) == 1:
        return {"": read(0, rows.size, reading)}
    titles = distinct_titles([section.title for section in sections], "table")
    most_numbers = max(section.n_numbers for section in sections)
    header_row = min(reading.header_row or 0, rows.size)
    tables = {}
    for title, section in zip(titles, sections, strict=True):
        if header_row and not section.start < header_row <= section.stop:  # it says which table is meant
            continue
        own = replace(reading, header_row=header_row - section.start) if header_row else reading
        try:
            tables[title] = _placed(read(section.start, section.stop, own), section.start, rows.size)
        except InputError:
            # The figures of a preamble need not make a table.
            if header_row or section.n_numbers >= _DWARFED * most_numbers:
                raise
    largest = max(tables.values(), key=_n_numbers)
    return {title: replace(table, is_minor=_is_dwarfed(table, largest)) for title, table in tables.items()}


def _n_numbers(table: Table) -> int:
    return sum(
        int(np.isfinite(table.numbers(name)).sum()) for name in table.columns if table.is_numeric(name)
    )


def _is_dwarfed(table: Table, largest: Table) -> bool:
    return _n_numbers(table) < _DWARFED * _n_numbers(largest) and list(table.columns) != list(largest.columns)


def _placed(table: Table, start: int, n_rows: int) -> Table:
    """With its lines and its header counted from the top of the file."""
    header_row = table.reading.header_row
    reading = replace(table.reading, header_row=start + header_row if header_row else header_row)
    return replace(table, reading=reading, lines=table.lines and table.lines.within(start, n_rows))


def find_sections(rows: Rows) -> list[Section]:
    """A table starts wherever a header stands between rows of numbers. A bare repeat of the header starts none."""
    sections: list[Section] = []
    table_end = 0  # the row after the last run that was as rich in numbers as its table
    table_width = 0
    for run in _runs(rows):
        if run.stop - run.start < _FEWEST_ROWS:
            continue
        gap_start = max(run.gap_start, run.start - _SEARCHED_ROWS)
        window = rows.cells(gap_start, min(run.stop, run.start + _SAMPLE_ROWS))
        gap = window[: run.start - gap_start]
        sample = window[run.start - gap_start :]
        model = max(reversed(sample), key=count_numbers)
        width = count_numbers(model)
        names = _names_of_numbers(sample, width, sections) or _names_above(gap, model)
        title = _title(gap, names)
        if sections:
            is_new = bool(names) and (names != sections[-1].names or bool(title))
        else:
            is_new = bool(names) or (width > 1 and len(sample) > _FEWEST_ROWS)
        if is_new:
            start = 0
            if sections:
                start = _after_footer(rows, table_end, run)
                sections[-1].stop = start
            sections.append(Section(start, rows.size, names, title, 0))
            table_width = width
        if sections and 2 * width > table_width:
            sections[-1].n_numbers += width * (run.stop - run.start)
            table_end = run.stop
    return sections or [Section(0, rows.size, [], "", 0)]


def _runs(rows: Rows) -> list[_Run]:
    runs = []
    gap_start = 0
    for before, after in pairwise([-1, *rows.without_numbers, rows.size]):
        if after > before + 1:
            runs.append(_Run(gap_start, before + 1, after))
            gap_start = after
    return runs


def _after_footer(rows: Rows, table_end: int, run: _Run) -> int:
    """Where the rows that lead up to this run begin. Lone rows of numbers may end the table before it."""
    width = count_numbers(rows.cells(table_end - 1, table_end)[0])
    between = rows.cells(table_end, run.gap_start)
    full = [index for index, row in enumerate(between, table_end) if 2 * count_numbers(row) > max(width, 2)]
    return full[-1] + 1 if full else table_end


def _names_above(gap: Grid, model: list[str]) -> list[str]:
    """The highest row of the last few that has different words over the numbers of the `model` row."""
    columns = [column for column, cell in enumerate(model) if is_number(cell)]
    is_set_off = any(is_blank(row) or is_remark(row) for row in gap[:-1])
    if len(columns) < 2 and not is_set_off:  # one word in the one numeric column is a slip
        return []
    for index, row in enumerate(gap):
        cells = uncommented(row)
        while cells and not cells[-1]:
            cells.pop()
        shift = 1 if len(cells) == len(model) - 1 and len(cells) > 1 else 0  # R's row names have no name
        words = {cells[column - shift] for column in columns if 0 <= column - shift < len(cells)}
        n_words = 0 if tell_of_failure(words) else sum(map(is_word, words))
        if n_words < max(_NAMED_SHARE * (len(columns) - shift), 1) or not 1 < len(cells) <= len(model):
            continue
        if is_remark(row) and (len(gap) == 1 or count_numbers(cells)):  # amid the data, or a setting
            continue
        if not _shares_a_label(cells, model) and (len(columns) > 1 or index == len(gap) - 1):
            return cells
    return []


def _shares_a_label(cells: list[str], model: list[str]) -> bool:
    """A row whose text is like the data's is a row of data, whatever its other cells say."""
    pairs = zip(cells, model, strict=False)
    return any(is_word(other) and pattern_of(own) == pattern_of(other) for own, other in pairs)


def _names_of_numbers(sample: Grid, width: int, sections: list[Section]) -> list[str]:
    """A header such as a plate's 1, 2, 3 … 12, or the wavelengths that an earlier table had too."""
    full = [row for row in sample if count_numbers(row) >= max(3, width - 1)]
    if len(full) <= _FEWEST_ROWS or is_number(full[0][0]) or not _is_evenly_spaced(full[0]):
        return []
    names = [cell.strip() for cell in full[0]]
    is_sure = not sections or width >= _SURE_COUNT or names == sections[-1].names
    return names if is_sure and not _is_evenly_spaced(full[1]) else []


def _is_evenly_spaced(row: list[str]) -> bool:
    steps = np.diff([to_number(cell) for cell in row if is_number(cell)])
    return bool(steps[0] > 0 and np.allclose(steps, steps[0]))


def _title(gap: Grid, names: list[str]) -> str:
    """The nearest line above the names that is neither blank nor a remark."""
    above = []
    for row in gap:
        if names and uncommented(row)[: len(names)] == names:
            break
        above.append(row)
    lines = [" ".join(" ".join(row).split()) for row in above if not is_remark(row)]
    titles = [line.rstrip(":") for line in lines if any(map(str.isalpha, line))]
    return titles[-1][:_LONGEST_TITLE].strip() if titles else ""
