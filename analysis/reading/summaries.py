"""Rows that look like data and are not: totals and statistics, and notes at the foot of a table."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.reading.cells import is_word, pattern_of
from softmode.analysis.reading.layout import Layout
from softmode.analysis.reading.lines import Use
from softmode.analysis.reading.parts import Part

_FOOT_ROWS = 16  # a spreadsheet's "descriptive statistics" are 14
_MOST_UNNAMED = 3  # rows of statistics with no label: a mean, an SD and an SE
_FEWEST_DATA_ROWS = 3
_COMPARED_COLUMNS = 8  # more would prove no more
_EXACT = 1e-6  # relative: a statistic that was written without rounding
_FINE_ROUNDING = 0.01  # in SDs: a row of data comes this near the mean in one column of a hundred
_FULL_ROW = 3  # numbers; where all rows have this many, a label with one number is a note
_MOST_LONE_NUMBERS = 2  # more such rows in a row are samples that were hardly measured

type Formula = Callable[[Array], float]


def _sd(values: Array) -> float:
    return float(np.std(values, ddof=1))


def _standard_error(values: Array) -> float:
    return _sd(values) / np.sqrt(len(values))


def _relative_sd(scale: float, values: Array) -> float:
    return float(ratio(scale * _sd(values), float(np.mean(values))))


@dataclass(frozen=True)
class _Statistic:
    label: str  # a pattern for the label in lower case, without spaces and signs
    formulas: tuple[Formula, ...]
    is_unmistakable: bool  # N may be nitrogen, SD a state and Max a name


_SPREADS: tuple[Formula, ...] = (_sd, np.std)
_VARIANCES: tuple[Formula, ...] = (np.var, lambda values: _sd(values) ** 2)
_RELATIVE_SPREADS: tuple[Formula, ...] = (partial(_relative_sd, 100), partial(_relative_sd, 1))
_STATISTICS = (
    _Statistic(
        r"(?:grand|sub|overall)?totals?|sum|summe|gesamt|somme|suma|totale|合计|合計", (np.sum,), True
    ),
    _Statistic(
        r"(?:grand|overall)?(?:means?|averages?|avg)|mittelwert|moyenne|promedio|平均值?", (np.mean,), True
    ),
    _Statistic(r"median", (np.median,), True),
    _Statistic(r"st(?:an)?d?(?:ard)?dev\w*|std|standardabweichung|stabw|écarttype", _SPREADS, True),
    _Statistic(r"st(?:an)?d?(?:ard)?err\w*", (_standard_error,), True),
    _Statistic(r"(?:sample)?variance", _VARIANCES, True),
    _Statistic(r"minimum", (np.min,), True),
    _Statistic(r"maximum", (np.max,), True),
    _Statistic(r"count", (len,), True),
    _Statistic(r"skew(?:ness)?|kurtosis|coef\w*var\w*|confidence\w*|\w*quartile|\w*percentile", (), True),
    _Statistic(r"ave?|m|mw|media", (np.mean,), False),
    _Statistic(r"sd|s|σ", _SPREADS, False),
    _Statistic(r"sem?", (_standard_error,), False),
    _Statistic(r"cv|rsd|cov", _RELATIVE_SPREADS, False),
    _Statistic(r"var", _VARIANCES, False),
    _Statistic(r"min", (np.min,), False),
    _Statistic(r"max", (np.max,), False),
    _Statistic(r"range", (np.ptp,), False),
    _Statistic(r"n|nobs|number|anzahl", (len,), False),
    _Statistic(r"mode|iqr|(?:95)?ci(?:95)?|lsd\d*", (), False),
)


@np.errstate(over="ignore", invalid="ignore")  # huge numbers have no sum, and so match none
def find_summaries(body: Part, layout: Layout) -> dict[int, Use]:
    """The rows of the whole body that are not data, each with its use."""
    n_rows = len(body.lines)
    end = _start_of_notes(body, layout)
    found = {row: Use.SUMMARY if _statistic_of(body, row) else Use.BELOW for row in range(end, n_rows)}
    foot = _start_of_statistics(body, layout, end)
    found |= dict.fromkeys(range(foot, end), Use.SUMMARY)
    return found | dict.fromkeys(_subtotals(body, foot), Use.SUMMARY)


def _label(body: Part, row: int) -> tuple[int, str] | None:
    """The column and the text of the first word in a row."""
    for column in sorted(body.words):
        cell = body.words[column][row]
        if cell and (is_word(cell) or _statistic_named(cell)):
            return column, cell
    return None


def _is_familiar(body: Part, layout: Layout, row: int) -> bool:
    """Whether a row is labelled as others in the table are."""
    label = _label(body, row)
    return label is not None and pattern_of(label[1]) in layout.patterns.get(label[0], ())


def _statistic_named(label: str) -> _Statistic | None:
    bare = re.sub(r"\(.*\)|±.*|[\W_]", "", label.lower())
    return next((each for each in _STATISTICS if re.fullmatch(each.label, bare)), None)


def _statistic_of(body: Part, row: int) -> _Statistic | None:
    label = _label(body, row)
    return _statistic_named(label[1]) if label else None


def _follows_gap(body: Part, row: int) -> bool:
    """Whether a blank line or a remark sets this row off from those above."""
    earlier_step, step = np.diff(body.lines[row - 2 : row + 1])
    return bool(step > earlier_step)


def _start_of_notes(body: Part, layout: Layout) -> int:
    """The first of the last rows that each hold a word and at most a number or two: 'Operator, 7'."""
    n_rows = len(body.lines)
    sample = np.isfinite(body.numbers[:, : 4 * _FOOT_ROWS]).sum(axis=0)
    usual = float(np.median(sample))
    start = n_rows
    while start > _FEWEST_DATA_ROWS and _may_be_note(body, layout, start - 1, usual):
        start -= 1
    for row in range(start, n_rows):
        column = (_label(body, row) or (0, ""))[0]
        is_out_of_place = layout.numeric[column] and column == 0
        if _follows_gap(body, row) or is_out_of_place or _is_lone_number(body, row):
            return row
    return n_rows


def _is_lone_number(body: Part, row: int) -> bool:
    """Whether one of the very last rows has one number, under rows that are all full."""
    if row < len(body.lines) - _MOST_LONE_NUMBERS or np.isfinite(body.numbers[:, row]).sum() != 1:
        return False
    n_numbers = np.isfinite(body.numbers[:, :row]).sum(axis=0)
    return bool(n_numbers.min() == n_numbers.max() >= _FULL_ROW)


def _may_be_note(body: Part, layout: Layout, row: int, usual: float) -> bool:
    label = _label(body, row)
    if label is None or _is_familiar(body, layout, row):
        return False
    column = label[0]
    n_numbers = int(np.isfinite(body.numbers[:, row]).sum())
    if np.isfinite(body.numbers[:column, row]).any():  # a note starts with its word
        return False
    return n_numbers <= 1 if layout.numeric[column] else 2 * n_numbers < usual


def _start_of_statistics(body: Part, layout: Layout, end: int) -> int:
    """The first row of the statistics at the foot, or `end` if there are none."""
    foot = range(max(end - _FOOT_ROWS, _FEWEST_DATA_ROWS), end)
    last_of_data = max((row for row in foot if _is_familiar(body, layout, row)), default=foot.start - 1)
    for row in range(last_of_data + 1, end):
        label = _label(body, row)
        statistic = _statistic_of(body, row)
        if label is None or statistic is None:
            if _starts_unnamed_statistics(body, row, end):
                return row
        elif label[1] not in body.words[label[0]][:row] and _starts_statistics(body, statistic, row, end):
            return row
    return end


def _starts_statistics(body: Part, statistic: _Statistic, row: int, end: int) -> bool:
    """Any two will do: a label that is sure, numbers that bear it out, and only statistics below it."""
    is_sure = statistic.is_unmistakable or _follows_gap(body, row)
    is_borne_out = _agrees(statistic.formulas, body.numbers[:, :row], body.numbers[:, row])
    has_no_data_below = all(_statistic_of(body, later) for later in range(row + 1, end))
    return sum([is_sure, is_borne_out, has_no_data_below]) >= 2


def _starts_unnamed_statistics(body: Part, row: int, end: int) -> bool:
    """With no known label, only the numbers can tell: sums or means, and perhaps their spreads."""
    if end - row > _MOST_UNNAMED:
        return False
    above = body.numbers[:, :row]
    spreads = (*_SPREADS, _standard_error, *_RELATIVE_SPREADS)
    later_rows = body.numbers[:, row + 1 : end].T
    return all(_agrees(spreads, above, later) for later in later_rows) and _sums_up(
        above, body.numbers[:, row]
    )


def _subtotals(body: Part, foot: int) -> list[int]:
    """Rows such as 'Mean' under each group of rows. Only their numbers prove that it is not a level."""
    candidates: dict[int, _Statistic] = {}
    for cells in body.words.values():
        for label in set(filter(None, cells[-_FOOT_ROWS:])):
            statistic = _statistic_named(label)
            if statistic and statistic.formulas:
                candidates |= dict.fromkeys(np.flatnonzero(cells[:foot] == label).tolist(), statistic)
    if len(candidates) < 2 and not any(each.is_unmistakable for each in candidates.values()):
        return []
    start = 0
    group = slice(0, 0)
    for row in sorted(candidates):
        if row > start:  # else it follows another statistic of the same group
            group = slice(start, row)
        if not _agrees(candidates[row].formulas, body.numbers[:, group], body.numbers[:, row]):
            return []
        start = row + 1
    return list(candidates)


def _agrees(formulas: tuple[Formula, ...], above: Array, row: Array) -> bool:
    """Whether each number of the row is this statistic of its column, as far as it was rounded."""
    left = list(formulas)
    is_compared = False
    for value, values in _compared(above, row):
        left = [formula for formula in left if abs(formula(values) - value) <= _rounding(value)]
        if not left:
            return False
        is_compared = True
    return is_compared


def _sums_up(above: Array, row: Array) -> bool:
    """Whether a row holds the sums or the means so nearly that no row of data would."""
    # The last column is compared too: a designed experiment's centre point is the mean of all but the response.
    last = np.flatnonzero(np.isfinite(row))[-1:]
    if not _agrees((np.sum, np.mean), above[last], row[last]):
        return False
    compared = [(value, values) for value, values in _compared(above, row) if np.ptp(values) > 0]
    for formula in (np.sum, np.mean):
        errors = [abs(formula(values) - value) for value, values in compared]
        pairs = list(zip(errors, compared, strict=True))
        if len(pairs) >= 2 and all(error <= _EXACT * abs(value) for error, (value, _) in pairs):
            return True
        if len(pairs) >= 3 and all(
            error <= min(_rounding(value), _FINE_ROUNDING * np.std(values))
            for error, (value, values) in pairs
        ):
            return True
    return False


def _compared(above: Array, row: Array) -> Iterator[tuple[float, Array]]:
    """Some of a row's numbers, each with the numbers above it."""
    for column in np.flatnonzero(np.isfinite(row))[:_COMPARED_COLUMNS]:
        values = above[column][np.isfinite(above[column])]
        if len(values) > 1:
            yield float(row[column]), values


def _rounding(value: float) -> float:
    """How far the true value may lie from this one, judged by its last digit."""
    last_digit = 1.0 if value.is_integer() else 10.0 ** int(Decimal(repr(value)).as_tuple().exponent)
    return last_digit / 2 + _EXACT * abs(value)
