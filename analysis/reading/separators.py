"""Split lines of text into cells, and find the separator that makes a table of them."""

import csv
import re
from collections import Counter

from softmode.analysis.reading.cells import Kind, kind_of
from softmode.analysis.reading.layout import Grid
from softmode.analysis.reading.table import SEPARATORS


def split(lines: list[str], separator: str) -> Grid:
    """One row of cells for each line. A record that spans lines is followed by empty rows."""
    if separator == " ":
        return _split_on_spaces(lines)
    grid: Grid = []
    while len(grid) < len(lines):
        start = len(grid)
        span = _lines_in_record(lines, start, separator)
        grid += [_cells(" ".join(lines[start : start + span]), separator), *[[]] * (span - 1)]
    return grid


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell of over 128 kB, which the wrong separator makes of a wide row
        return [line]


def _lines_in_record(lines: list[str], start: int, separator: str) -> int:
    """A spreadsheet's cell may hold line breaks; a lone inch sign in a title opens nothing."""
    if lines[start].count('"') % 2 and re.search(f'(?:^|{re.escape(separator)})"[^"]*$', lines[start]):
        return next((n for n, line in enumerate(lines[start + 1 : start + 6], 2) if line.count('"') % 2), 1)
    return 1


def _split_on_spaces(lines: list[str]) -> Grid:
    grid = [_cells(line.replace("\t", " ").strip(), " ") for line in lines]
    width = _usual_width(grid)
    for i, (line, row) in enumerate(zip(lines, grid, strict=True)):
        if len(row) > 1 and re.fullmatch(r"#+|%|!|//", row[0]) and (row[0], len(row)) != ("%", width):
            row = grid[i] = ["# " + row[1], *row[2:]]
        if len(row) == width + 1 and row[0].endswith(":"):  # "Data:  y  x"
            row = grid[i] = row[1:]
        if len(row) != width and not any(kind_of(cell) == Kind.NUMBER for cell in row):
            # Names with spaces in them: "T (K)  heat flow".
            for pattern in (r"\s{2,}|\t", r"\s+(?![(\[\s])"):
                names = re.split(pattern, line.strip().lstrip("#%!").strip())
                if len(names) == width:
                    grid[i] = names
    return grid


def _usual_width(grid: Grid) -> int:
    widths: Counter[int] = Counter()
    for row in grid:
        widths[len(row)] += sum(kind_of(cell) == Kind.NUMBER for cell in row[:60])
    return max(widths, key=lambda width: widths[width], default=0)


def find_separator(lines: list[str]) -> str:
    """The separator that leaves the most digits in whole numbers, on rows of one width."""
    filled = [line for line in lines if line.strip()]
    sample = filled[:20] + filled[20:][:: max(1, len(filled) // 40)]
    sample = sample[: max(6, 60_000 // max(map(len, sample), default=1))]
    present = [s for s in SEPARATORS.values() if s in ", " or any(s in line for line in sample)]
    return max([*present, "\x1f"], key=lambda separator: _score(sample, separator))


def _score(lines: list[str], separator: str) -> tuple[int, bool, bool]:
    grid = split(lines, separator)
    width = _usual_width(grid)
    # Rows may lack their last cells, except where spaces leave no way to tell which are lacking.
    rows = [row for row in grid if len(row) == width or (separator != " " and 1 < len(row) <= width + 1)]
    digits = sum(
        sum(map(str.isdigit, cell))
        for row in rows
        if any(kind_of(cell) == Kind.NUMBER for cell in row)
        for cell in row
        if kind_of(cell) in (Kind.NUMBER, Kind.DATE)
    )
    if separator == "\t" and _is_padding(grid):
        digits = 0
    named = any(len(row) in (width, width - 1 if width > 2 else 0) and _all_words(row) for row in grid)
    return digits, named, width > 1


def _all_words(row: list[str]) -> bool:
    return bool(row) and all(kind_of(cell) != Kind.NUMBER for cell in row)


def _is_padding(grid: Grid) -> bool:
    """Tabs that only align: the rows differ in their tabs, but not in their number of cells."""
    rows = [row for row in grid if len(row) > 1 and not _all_words(row)]
    filled = {sum(map(bool, row)) for row in rows}
    gaps = {tuple(i for i, cell in enumerate(row) if cell) for row in rows}
    return len(filled) == 1 and len(gaps) > 1 and filled == {max(sum(map(bool, row)) for row in grid)}
