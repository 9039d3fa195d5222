"""The residuals against the fit, against each column of the model and against time, each with its running mean."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import Term
from softmode.analysis.diagnostics.influence import RowDiagnostics
from softmode.analysis.diagnostics.sample import even_sample
from softmode.analysis.resampling.timeline import OrderSource, timeline
from softmode.analysis.work import checkpoint, serial_blas

# The share of the rows that each point of a running mean takes in. Less would follow the noise.
_SPAN = 2 / 3
_LEAST_NEIGHBOURS = 30  # rows; so a small table gets a stiffer line
_SPAN_IN_TIME = 0.2  # a course in time has more turns than a curved effect has
_GRID_POINTS = 30
_GRID_ENDS = (0.01, 0.99)  # quantiles; beyond, a few rows would swing the line
_FEW_VALUES = 12  # up to here, the mean is given at each value that has several rows
_ROWS_PER_VALUE = 4
_FIT_DECIMALS = 6
_FLAT = 1e-10  # the variance of x around a point, on a range of 1, below which it gives no slope

_YEAR_NAME = re.compile(r"years?|yr|date", re.IGNORECASE)
_PLAUSIBLE_YEARS = (1000, 3000)


class Trend(NamedTuple):
    x: Array
    mean: Array


@dataclass(frozen=True, eq=False)
class Patterns:
    along_fit: Trend
    along_time: Trend
    along_terms: dict[str, Trend]  # by name, for each term that is a column of the table
    most_bent: str  # the term whose running mean strays farthest from 0
    times: Array  # for each row
    time_label: str | None  # None where the times are the row numbers
    is_dated: bool  # the times are years, such as 2021.5


def term_values(data: Dataset, term: Term, rows: Array | slice = slice(None)) -> Array:
    """A numeric term in its units. Of a category, the index of each row's level, where the reference is 0."""
    if not term.is_category:
        return data.raw(term.features[0], rows)
    has_level = np.column_stack([data.raw(j, rows) for j in term.features]).round()
    return has_level @ np.arange(1, len(term.features) + 1)


@serial_blas()
def find_patterns(diagnostics: RowDiagnostics) -> Patterns:
    """The running means are of an even sample, and pass over the odd rows, which would drag them."""
    data = diagnostics.data
    rows = even_sample(data.n_rows)
    if len(diagnostics.odd) < data.n_rows / 2:
        rows = np.setdiff1d(rows, diagnostics.odd)
    residuals = diagnostics.residuals[rows]

    along_terms = {}
    bends = {}
    columns = [term for term in data.terms if not term.parents] or list(data.terms)
    for n_done, term in enumerate(columns):
        checkpoint(n_done / len(columns))
        x = term_values(data, term, rows)
        trend = _means_by_value(x, residuals) if term.is_category else running_mean(x, residuals)
        along_terms[term.name] = trend
        bends[term.name] = 0.0 if term.is_category else float(np.abs(trend.mean).mean())

    # Rows with the same features have fitted values that differ by rounding, which must not set them apart.
    standardised_fit = (diagnostics.fitted[rows] - data.mean[-1]) / data.scale[-1]
    fitted = standardised_fit.round(_FIT_DECIMALS) * data.scale[-1] + data.mean[-1]
    line = timeline(data)
    counts_rows = line.source is not OrderSource.DATE and np.ptp(line.times - data.rows) == 0
    times = data.rows + 1.0 if counts_rows else line.times
    return Patterns(
        along_fit=running_mean(fitted, residuals),
        along_time=running_mean(times[rows], residuals, _SPAN_IN_TIME),
        along_terms=along_terms,
        most_bent=max(bends, key=lambda name: bends[name]),
        times=times,
        time_label=None if counts_rows else data.label(line.label),
        is_dated=is_dated(data),
    )


def is_dated(data: Dataset) -> bool:
    """Whether the timeline counts in calendar years. One that counts seconds or days does not."""
    line = timeline(data)
    if line.source is not OrderSource.DATE or line.column is None:
        return False
    if data.table.is_numeric(line.column) and not _YEAR_NAME.fullmatch(line.column):
        return False
    return bool(_PLAUSIBLE_YEARS[0] < line.times.min() and line.times.max() < _PLAUSIBLE_YEARS[1])


def running_mean(x: Array, y: Array, span: float = _SPAN) -> Trend:
    """Cleveland's LOWESS without its robust passes: at each point, a line through the nearest rows, which are
    weighted by (1 − u³)³, where u is a row's distance as a share of the farthest one's."""
    values, sizes = np.unique(x, return_counts=True)
    is_common = sizes >= _ROWS_PER_VALUE
    if len(values) == 1 or (len(values) <= _FEW_VALUES and sizes[is_common].sum() >= len(x) / 2):
        means = _means_by_value(x, y).mean
        return Trend(values[is_common], means[is_common]) if is_common.any() else Trend(values, means)
    grid = np.unique(np.quantile(x, np.linspace(*_GRID_ENDS, _GRID_POINTS)))
    # On a range of 1, so that no square overflows or vanishes in an extreme unit.
    size = np.abs(x).max()
    offsets = (x / size - grid[:, None] / size) / np.ptp(x / size)
    distances = np.abs(offsets)
    n_near = min(len(x), max(_LEAST_NEIGHBOURS, int(span * len(x))))
    reach = np.partition(distances, n_near - 1, axis=1)[:, [n_near - 1]]
    # Where that many rows share one value, they alone count.
    u = np.minimum(distances / np.maximum(reach, _FLAT), 1)
    weights = 1 - u * u * u
    weights *= weights * weights
    has_rows = weights.any(axis=1)
    weights = weights[has_rows] / weights[has_rows].sum(axis=1, keepdims=True)
    offsets = offsets[has_rows]

    mean_offset = (weights * offsets).sum(axis=1)
    centred = offsets - mean_offset[:, None]
    variance = (weights * centred**2).sum(axis=1)
    # The mean of y, moved along the local slope from the rows' centre to the point itself.
    pull = np.divide(-mean_offset, variance, out=np.zeros_like(variance), where=variance > _FLAT)
    return Trend(grid[has_rows], (weights * (1 + pull[:, None] * centred)) @ y)


def _means_by_value(x: Array, y: Array) -> Trend:
    values, which, sizes = np.unique(x, return_inverse=True, return_counts=True)
    return Trend(values, np.bincount(which, y / sizes[which]))
