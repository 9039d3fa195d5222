"""Parse a piece of delimited text with pandas, keeping track of its lines."""

import io
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.messages import InputError
from softmode.analysis.reading.cells import count_numbers, is_remark
from softmode.analysis.reading.decimals import Marks
from softmode.analysis.reading.decoding import lines_in
from softmode.analysis.reading.layout import Layout
from softmode.analysis.reading.parts import Part, to_part, without_strays
from softmode.analysis.reading.quotes import Records, cells_in, to_records
from softmode.analysis.reading.table import NO_SEPARATOR
from softmode.analysis.settings import Reading

_MISSING = ["", "NA", "NaN", "nan", "NAN", "."]  # the commonest; `to_part` is slower, and knows the rest
_REMARK = re.compile(r"\s*(?:#|%|//)\s")  # split at spaces, its sign would pass for a missing cell


class RaggedRow(InputError):
    """A row of numbers with a cell too many or too few, which would stand under the wrong names."""

    def __init__(self, cells: list[str], width: int) -> None:
        super().__init__(
            f"The row that starts '{' '.join(cells[:3])}' has {'more' if len(cells) > width else 'fewer'} cells "
            f"than the table's {width} columns; mend it, or choose another separator.",
            Reading.separator,
        )


def parse_piece(piece: str, layout: Layout, separator: str, marks: Marks) -> Part:
    """The rows of data in these lines, with the other lines set aside."""
    frame, records = _parsed(piece, layout, separator, marks.of_file)

    @cache
    def texts() -> list[str]:
        return records.texts if records else lines_in(piece)

    def cells_of(row: int) -> list[str]:
        line = texts()[row]
        return [line] if separator == " " and _REMARK.match(line) else cells_in(line, separator)

    for row in _ragged_rows(frame, separator):
        if separator != " " or len(texts()[row].split()) != layout.width:
            _check_width(cells_of(row), layout.width, separator)
    part = to_part(frame.iloc[:, :-1], layout.numeric, marks.by_column)
    if records:
        lines = np.array(records.starts, int)
        part = replace(part, lines=lines, n_lines=len(lines_in(piece)), stray_quotes=records.stray_quotes)
    return without_strays(part, layout, cells_of)


def _parsed(piece: str, layout: Layout, separator: str, mark: str) -> tuple[pd.DataFrame, Records | None]:
    """A row for each line; or for each of the records, if some quotation does not end with its line."""
    if '"' not in piece:
        return read_frame(piece, layout.numeric, separator, mark), None
    try:
        frame = read_frame(piece, layout.numeric, separator, mark)
        if len(frame) == piece.count("\n") + (not piece.endswith("\n")):
            return frame, None
    except pd.errors.ParserError:  # a quotation runs to the end of the piece
        pass
    records = to_records(lines_in(piece), separator)
    try:
        return read_frame("\n".join(records.texts) + "\n", layout.numeric, separator, mark), records
    except pd.errors.ParserError as error:
        raise InputError('A quotation mark (") is opened and never closed.') from error


def read_frame(text: str, numeric: list[bool], separator: str, mark: str) -> pd.DataFrame:
    """With one column more than the table, which shows the rows that are too long."""
    if not separator.isascii():  # pandas' quick parser takes one byte
        text = text.replace(separator, NO_SEPARATOR)
        separator = NO_SEPARATOR
    columns = range(len(numeric) + 1)
    header = separator.join(map(str, columns))
    return pd.read_csv(
        io.BytesIO(f"{header}\n{text}".encode()),
        sep=r"\s+" if separator == " " else separator,
        usecols=columns,  # this lets ragged rows through
        index_col=False,
        decimal="." if mark == separator else mark,
        dtype={column: object for column, is_numeric in enumerate(numeric) if not is_numeric} or None,
        na_values=_MISSING,
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=" " in text,  # it costs a tenth of the time
        low_memory=False,
    )


def _ragged_rows(frame: pd.DataFrame, separator: str) -> Array:
    """The rows that may have too many cells, or, where spaces part them, too few."""
    suspects = frame.iloc[:, -1].notna().to_numpy()
    if separator == " ":
        suspects = suspects | frame.iloc[:, -2].isna().to_numpy()
    return np.flatnonzero(suspects)


def _check_width(cells: list[str], width: int, separator: str) -> None:
    if not is_row_of_numbers(cells):
        return
    is_long = len(cells) > width and not is_remark(cells[width:])
    if is_long or (separator == " " and len(cells) < width):
        raise RaggedRow(cells, width)


def is_row_of_numbers(cells: list[str]) -> bool:
    return not is_remark(cells) and 2 * count_numbers(cells) > sum(bool(cell.strip()) for cell in cells)
