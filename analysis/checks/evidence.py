"""The scatter plots that findings point to."""

from collections.abc import Sequence

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.checks.findings import Evidence
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.diagnostics.sample import SAMPLE_ROWS, sample_with_extremes
from softmode.analysis.linear.residuals import residuals
from softmode.analysis.messages import listing
from softmode.analysis.reading.cells import as_text
from softmode.analysis.resampling.repeats import unexplained, uses_residuals

MAX_NAMED_ROWS = 6
MIN_RUN = 3  # so many rows in a row are named by the first and the last
MAX_NAMED_LEVELS = 30  # more names do not fit along an axis


def scatter(
    data: Dataset,
    x_label: str,
    x: Array,
    y_label: str,
    y: Array,
    *,
    flagged: Array | None = None,
    line: tuple[Array, Array] | None = None,
    levels: Sequence[str] = (),
) -> Evidence:
    """`x` and `y` have a value for each row of `data`. The `flagged` rows are always among the points."""
    is_flagged = np.zeros(data.n_rows, bool)
    if flagged is not None:
        is_flagged[flagged] = True
    shown = np.union1d(sample_with_extremes(x, y), np.flatnonzero(is_flagged)[:SAMPLE_ROWS])
    return Evidence(
        x_label=x_label,
        y_label=y_label,
        x=x[shown],
        y=y[shown],
        rows=data.rows[shown],
        flagged=is_flagged[shown],
        n_rows=data.n_rows,
        line=line,
        levels=tuple(levels),
    )


def residuals_by_level(data: Dataset, column: str, codes: Array) -> Evidence:
    """The rows that share a value of this column stand together, and the values rise by their mean."""
    values = unexplained(data) * data.scale[-1]
    means = np.bincount(codes, values) / np.bincount(codes)
    ranked = np.argsort(means, kind="stable")
    names: list[str] = []
    if len(ranked) <= MAX_NAMED_LEVELS:
        _, firsts = np.unique(codes, return_index=True)
        first_rows = data.rows[firsts[ranked]]
        names = [as_text(cell) for cell in data.table.columns[column][first_rows]]
    y_label = residual_label(data) if uses_residuals(data) else f"{axis_label(data, -1)}, less its mean"
    places = np.argsort(ranked).astype(float)
    line = (np.arange(len(ranked), dtype=float), means[ranked])
    return scatter(
        data, f"{data.label(column)}, by its mean", places[codes], y_label, values, line=line, levels=names
    )


def column_name(data: Dataset, column: int) -> str:
    """Of a feature, or of the target, which is the last column."""
    return (*data.features, str(data.target))[column]


def axis_label(data: Dataset, column: int) -> str:
    return data.title(column_name(data, column))


def residual_label(data: Dataset) -> str:
    return f"residual of {axis_label(data, -1)}"


def raw_residuals(data: Dataset) -> Array:
    return residuals(data) * data.scale[-1]


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def row_numbers(data: Dataset, rows: Array) -> tuple[int, ...]:
    """These rows of the data set as the user counts them: in the table, from 1."""
    return tuple(sorted((data.rows[rows] + 1).tolist()))


def named_rows(numbers: Sequence[int]) -> str:
    """Such as "row 12", or "rows 1–10, 14 and 15". The numbers rise."""
    runs = np.split(np.array(numbers), np.flatnonzero(np.diff(numbers) > 1) + 1)
    parts = [part for run in runs for part in ([run] if len(run) >= MIN_RUN else run[:, None])]
    names = [f"{part[0]}–{part[-1]}" if len(part) > 1 else str(part[0]) for part in parts]
    if len(parts) > MAX_NAMED_ROWS + 1:
        names[MAX_NAMED_ROWS:] = [f"{sum(map(len, parts[MAX_NAMED_ROWS:])):,} more"]
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(names, len(names))}"
