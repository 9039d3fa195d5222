"""The order in which the rows were measured, as far as the table tells.

Wherever the table has a date or an ID, the order comes from the rows' own values, so shuffling changes nothing.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.resampling.identifiers import codes_of, identifiers, is_whole

MIN_TIMES = 10  # fewer distinct dates or numbers are the levels of a category, not a series
MIN_PANEL_TIMES = 3  # but many subjects can share a trend over this few
MIN_DATED_SHARE = 0.9  # a few rows without a date must not cost the rest their order
# Independent values have a lag-1 correlation above this many times 1/√N in one series of 700.
CLEAR_LAG_ERRORS = 3
TIE_BREAKERS = 20  # columns; rows that agree in this many and in the target are taken for the same
MAX_SUBJECT_CANDIDATES = 20  # columns that are tried as the subjects of a panel; each costs a pass
MIN_PANEL_LENGTH = 3  # rows for each subject, on average
CLOCK_JITTER = 0.1  # months differ in length by this share, and a log may miss this share of its ticks
DAYS_IN_YEAR = 365.25

_CALENDAR_NAME = re.compile(r"date|datetime|timestamp|years?|yr", re.IGNORECASE)
# These are as often a duration, so they count only if they tick evenly, once a row.
_CLOCK_NAME = re.compile(r"(t|time|day|week|month|quarter|hour|period)s?([ _(\[].*)?", re.IGNORECASE)
_DIGITS = re.compile(r"\d\d")
_DAYS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_HOURS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
DATE_FORMATS = (
    "ISO8601",
    *(day + hour for day in _DAYS for hour in _HOURS),
    *("%b %Y", "%Y %b", "%B %Y", "%b-%y", "%m/%Y", "%H:%M:%S", "%H:%M"),
)
_PARTS_OF_YEAR = {"month": 12, "quarter": 4, "week": 53, "day": 372}  # 12 months of 31 days


class OrderSource(StrEnum):
    DATE = "date"
    SERIAL = "serial"  # a row counter or a numbered ID
    FILE = "file"  # the table has no date and no ID
    NAMED_FILE = "named file"  # its IDs have no order, so the file's counts only where it plainly matters


@dataclass(frozen=True, eq=False)
class Timeline:
    source: OrderSource
    column: str | None
    times: Array  # for each row; dates are in years, such as 2021.5
    order: Array  # the rows along the series; in a panel, one subject after the other
    ranks: Array  # for each row, its place in an order that shuffling a table with a date or an ID keeps

    @property
    def label(self) -> str:
        return self.column or "row"


@dataclass(frozen=True, eq=False)
class _Clock:
    column: str
    times: Array
    n_times: int


@once_per_dataset
def timeline(data: Dataset) -> Timeline:
    """By the date column, else by a counter or a numbered ID, else as in the file."""
    serial = _finest_serial(data)
    serial_keys = [] if serial is None else [serial.times]
    if date := _finest_date(data):
        subjects = _panel_subjects(data, date)
        if subjects is not None:
            return _along(data, OrderSource.DATE, date, [subjects, date.times])
        if date.n_times >= MIN_TIMES:
            return _along(data, OrderSource.DATE, date, [date.times, *serial_keys])
    if serial is not None:
        return _along(data, OrderSource.SERIAL, serial, serial_keys)
    in_file = np.arange(data.n_rows)
    row_numbers = data.rows + 1.0
    if date or identifiers(data):
        return Timeline(OrderSource.NAMED_FILE, None, row_numbers, in_file, np.argsort(_sorted_by(data, [])))
    return Timeline(OrderSource.FILE, None, row_numbers, in_file, in_file)


def steady_ranks(data: Dataset) -> Array:
    """The timeline's ranks, but the same whether or not a text column is a feature.

    One that is unticked counts as an ID, and the rows are then ranked by their values. Here they are either way.
    """
    line = timeline(data)
    has_text = not all(map(data.table.is_numeric, data.table.columns))
    if line.source is OrderSource.FILE and has_text:
        return np.argsort(_sorted_by(data, []))
    return line.ranks


def lag_correlation(series: Array) -> float:
    """The correlation of each value with the one before."""
    centred = series - series.mean()
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total else 0.0


def is_autocorrelated(series: Array) -> bool:
    return bool(lag_correlation(series) > CLEAR_LAG_ERRORS / np.sqrt(len(series)))


def _along(data: Dataset, source: OrderSource, clock: _Clock, keys: list[Array]) -> Timeline:
    order = _sorted_by(data, keys)
    ranks = np.argsort(order)
    if len(keys) == 1 and _runs_on_within_ties(data, clock):
        order = np.arange(data.n_rows)
    return Timeline(source, clock.column, clock.times, order, ranks)


def _runs_on_within_ties(data: Dataset, clock: _Clock) -> bool:
    """Whether the file holds a finer order than the column does, as a daily log with only its years does."""
    if clock.n_times == data.n_rows or (np.diff(clock.times) < 0).any():
        return False
    ties = codes_of(clock.times)
    target = data.values[:, -1]
    means = np.bincount(ties, target) / np.bincount(ties)
    return is_autocorrelated(target - means[ties])


def _finest_serial(data: Dataset) -> _Clock | None:
    """A counter orders the rows better than a subject's number does."""
    numbered = [
        _Clock(each.name, each.numbers, each.n_values)
        for each in identifiers(data)
        if each.numbers is not None and np.isfinite(each.numbers).all() and each.n_values >= MIN_TIMES
        if each.is_unique or not data.choices.no_cluster  # or its clusters would come back as blocks
    ]
    return max(numbered, key=lambda clock: clock.n_times, default=None)


def _sorted_by(data: Dataset, keys: list[Array]) -> Array:
    """The rows in the order of these keys. Ties fall in an order that is random, but fixed by their values."""
    if keys:
        order = np.lexsort(keys[::-1])
        if np.any([np.diff(key[order]) != 0 for key in keys], axis=0).all():
            return order
    names = list(data.table.columns)[:TIE_BREAKERS]
    if data.target is not None:
        names.append(data.target)
    cells = pd.DataFrame({name: data.table.columns[name][data.rows] for name in names})
    digests = pd.util.hash_pandas_object(cells, index=False).to_numpy()
    return np.lexsort([digests, *keys[::-1]])


def _finest_date(data: Dataset) -> _Clock | None:
    """The date column that tells the most times apart."""
    clocks = []
    for name in data.table.columns:
        times = None if name == data.target else _times_in(data, name)
        if times is None or np.isfinite(times).mean() < MIN_DATED_SHARE:
            continue
        times = np.where(np.isfinite(times), times, np.nanmedian(times))
        clocks.append(_Clock(name, times, len(pd.unique(times))))
    usable = [clock for clock in clocks if clock.n_times >= MIN_PANEL_TIMES]
    return max(usable, key=lambda clock: clock.n_times, default=None)


def _times_in(data: Dataset, name: str) -> Array | None:
    column = data.table.columns[name]
    if not isinstance(column, np.ndarray):
        may_be_dates = len(column.categories) >= MIN_PANEL_TIMES and _DIGITS.search(str(column.categories[0]))
        years = _parsed_dates(column.categories) if may_be_dates else None
        return None if years is None else np.append(years, np.nan)[column.codes[data.rows]]
    if _CALENDAR_NAME.fullmatch(name):
        return column[data.rows] + _part_of_year(data)
    if _CLOCK_NAME.fullmatch(name) and _ticks_evenly(column):
        return column[data.rows]
    return None


def _parsed_dates(texts: pd.Index[str]) -> Array | None:
    """In years. None unless all are dates in one format."""
    for spelling in DATE_FORMATS:
        # The first text alone rules most formats out.
        if pd.to_datetime(texts[:1], format=spelling, errors="coerce", utc=True).hasnans:
            continue
        moments = pd.to_datetime(texts, format=spelling, errors="coerce", utc=True)
        if not moments.hasnans:
            days = (moments - pd.Timestamp("1970-01-01", tz="UTC")) / pd.Timedelta(days=1)
            return 1970 + np.asarray(days, float) / DAYS_IN_YEAR
    return None


def _part_of_year(data: Dataset) -> Array:
    """From the month and the day, or the quarter or the week, that stand beside the year."""
    parts = {
        name.lower(): np.nan_to_num(column[data.rows] - 1) / _PARTS_OF_YEAR[name.lower()]
        for name, column in data.table.columns.items()
        if name.lower() in _PARTS_OF_YEAR and name != data.target and isinstance(column, np.ndarray)
    }
    if "month" in parts:
        return parts["month"] + parts.get("day", 0.0)
    return next(iter(parts.values()), np.zeros(data.n_rows))


def _ticks_evenly(values: Array) -> bool:
    steps = np.diff(np.sort(values))
    usual = np.median(steps)
    is_usual = np.isclose(steps, usual, rtol=CLOCK_JITTER, atol=0)
    return bool(steps.min() > 0 and is_usual.mean() >= 1 - CLOCK_JITTER)


def _panel_subjects(data: Dataset, date: _Clock) -> Array | None:
    """Where dates repeat: a sort key for the first column whose values each have a date at most once."""
    if date.n_times == data.n_rows:
        return None
    time_codes = codes_of(date.times)
    candidates = [
        column
        for name, column in data.table.columns.items()
        if name not in (data.target, date.column) and (not isinstance(column, np.ndarray) or is_whole(column))
    ]
    for column in candidates[:MAX_SUBJECT_CANDIDATES]:
        values = column[data.rows]
        subjects, _ = pd.factorize(
            values if isinstance(values, np.ndarray) else np.asarray(values.astype(str)), sort=True
        )
        if MIN_PANEL_LENGTH * (subjects.max() + 1) > data.n_rows:
            continue
        if len(pd.unique(subjects * date.n_times + time_codes)) == data.n_rows:
            return subjects
    return None
