"""Some rows below the header, as numbers and words, without the lines that are not data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.reading.cells import (
    Kind,
    as_text,
    is_blank,
    is_number,
    is_remark,
    is_rule,
    is_word,
    kind_of,
    to_number,
)
from softmode.analysis.reading.headers import uncommented
from softmode.analysis.reading.layout import Layout
from softmode.analysis.reading.lines import Use

_MOST_WORDS_IN_LABEL = 3  # more, alone on a row, make a remark


@dataclass(frozen=True)
class Stray:
    """A line that is not data."""

    line: int
    use: Use
    cells: list[str]


@dataclass(frozen=True)
class Part:
    """Its lines count from its own first one."""

    numbers: Array  # (columns, rows); NaN in text columns
    words: Mapping[int, Array]  # by column: the cells that gave no number, and None elsewhere
    lines: Array  # the line on which each row starts
    n_lines: int
    strays: Sequence[Stray] = ()
    stray_quotes: Sequence[int] = ()  # the lines with a quotation mark that nothing closes

    def of_rows(self, kept: Array | slice) -> Part:
        words = {column: cells[kept] for column, cells in self.words.items()}
        return replace(self, numbers=self.numbers[:, kept], words=words, lines=self.lines[kept])


def to_part(frame: pd.DataFrame, numeric: Sequence[bool], marks: Sequence[str]) -> Part:
    """`frame` is as a parser gives it, a row for each line; `marks` has each column's decimal mark."""
    numbers = np.full(frame.shape[::-1], np.nan)
    is_parsed = np.array([dtype.kind in "fiu" for dtype in frame.dtypes], bool) & np.array(numeric, bool)
    numbers[is_parsed] = frame.iloc[:, is_parsed].to_numpy(float).T
    words = {}
    for column in np.flatnonzero(~is_parsed).tolist():
        # Each different cell is converted once. The code of a missing cell is −1: the last entry.
        codes, cells = pd.factorize(frame.iloc[:, column].to_numpy(object))
        texts = np.array([*(as_text(cell) or None for cell in cells), None], object)
        if numeric[column]:
            values = np.array([*(_to_float(cell, marks[column]) for cell in cells), np.nan])
            numbers[column] = values[codes]
            texts[~np.isnan(values)] = None
        if any(texts):
            words[column] = texts[codes]
    numbers[np.isinf(numbers)] = np.nan
    return Part(numbers, words, np.arange(len(frame)), len(frame))


def _to_float(cell: object, decimal: str) -> float:
    return cell if isinstance(cell, float) else to_number(str(cell), decimal)


def without_strays(part: Part, layout: Layout, cells_of: Callable[[int], list[str]]) -> Part:
    """Set aside blank lines, remarks and repeats of the header. `cells_of` gives a row as it was written."""
    strays = []
    kept = np.ones(len(part.lines), bool)
    for row in np.flatnonzero(_suspects(part, layout)).tolist():
        cells = cells_of(row)
        use = _use_of(cells, layout)
        if use != Use.DATA:
            kept[row] = False
            strays.append(Stray(int(part.lines[row]), use, cells))
    return replace(part.of_rows(kept), strays=strays) if strays else part


def _suspects(part: Part, layout: Layout) -> Array:
    """The few rows that are worth a closer look."""
    n_numbers = np.isfinite(part.numbers).sum(axis=0)
    n_words = np.zeros(len(n_numbers), int)
    for column, cells in part.words.items():
        if layout.numeric[column]:
            rows = np.flatnonzero(cells)
            n_words[rows] += np.array([is_word(cell) for cell in cells[rows]], int)
    suspects = n_words >= n_numbers
    if 0 in part.words:
        suspects |= np.isin(part.words[0].astype("U1"), ["#", "%", "!", "/"])
    # A header of numbers, such as wavelengths, may be repeated too.
    last_name = to_number(layout.names[-1])
    return suspects if np.isnan(last_name) else suspects | (part.numbers[-1] == last_name)


def _use_of(cells: list[str], layout: Layout) -> Use:
    if is_blank(cells):
        return Use.BLANK
    filled = [cell for cell in uncommented(cells) if cell]
    n_familiar = layout.count_familiar(cells)
    if not n_familiar and layout.header_cells.issuperset(filled) and _is_whole_header_row(filled, layout):
        return Use.REPEATED_HEADER
    if is_remark(cells) or is_rule(cells):
        return Use.REMARK
    values = [cell for cell, is_numeric in zip(cells, layout.numeric, strict=False) if is_numeric]
    n_words = sum(map(is_word, [*values, *cells[layout.width :]]))
    evidence = sum(map(is_number, values)) + n_familiar
    if n_words:
        is_numbered = is_number(cells[0]) and len(cells) == layout.width
        return Use.DATA if evidence >= n_words or is_numbered else Use.REMARK
    if evidence:
        return Use.DATA
    # No number, and no word out of place: a row whose measurements are missing, if it has a row's shape.
    is_sentence = len(filled) == 1 and _is_sentence(filled[0])
    return Use.REMARK if len(cells) < layout.width or is_sentence else Use.DATA


def _is_whole_header_row(filled: list[str], layout: Layout) -> bool:
    """As against a row with one cell that happens to equal a name or a unit."""
    if any(kind_of(cell) == Kind.TEXT for cell in filled):
        return len(filled) > 1 or sum(map(bool, layout.names)) == 1
    return filled == [name for name in layout.names if name]


def _is_sentence(cell: str) -> bool:
    return ": " in cell or cell.endswith(":") or len(cell.split()) > _MOST_WORDS_IN_LABEL
