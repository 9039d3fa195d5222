"""The one plot whose points are rows of the table. In it, every row can be named, picked and left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.diagnostics.row_labels import places_of, row_name
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.diagnostics import drawn_rows
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.of_rows import cloud
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Hit, Mark, Plot, PointLabels, Points, Targets

_MOST_SINGLED_OUT = 30  # rows; more are a part of the cloud, and large numbered points would bury the rest

# In pixels.
_FLAGGED_SIZE = 6
_NUMBERED_SIZE = 4.5
_RING_SIZE = 11


@dataclass(frozen=True, eq=False)
class RowPoints:
    rows: Array  # each point's index in the table
    x: Array
    y: Array
    n_rows: int  # more than the points, if they are a sample
    flagged: Array | None = None  # whether each is drawn in red; by default, those that any check names
    numbered: Sequence[int] = ()  # further points to draw dark and with their row's number, the oddest first
    clouds: Sequence[Mark] = ()  # the points in several colours, in place of the one cloud


def rows_named_by_checks(results: Results) -> Array:
    """As indices into the table. A plot does not wait for the checks."""
    verdict = results.get(steps.verdict)
    findings = verdict.findings if verdict else ()
    of_few_rows = [finding for finding in findings if len(finding.rows) <= _MOST_SINGLED_OUT]
    return np.array([row - 1 for finding in of_few_rows for row in finding.rows], int)


def shown_rows(results: Results, view: View, sample: Array | None = None) -> Array:
    """Indices into the data set: a sample, with the picked row and those that the checks name.

    The sample is by default one that has the rows with the oddest predictions.
    """
    data = results.data
    if sample is None:
        sample = results[drawn_rows]
    if len(sample) == data.n_rows:
        return sample
    wanted = rows_named_by_checks(results)
    if view.row is not None:
        wanted = np.append(wanted, view.row)
    return np.union1d(sample, places_of(data, wanted))


def row_plot(
    results: Results,
    view: View,
    title: str,
    x_axis: Axis,
    y_axis: Axis,
    points: RowPoints,
    *,
    behind: Sequence[Mark] = (),
    in_front: Sequence[Mark] = (),
    square: bool = False,
) -> Plot:
    """A cloud of rows. Its heading says so if they are a sample."""
    remark = ""
    if len(points.rows) < points.n_rows:
        remark = f"sample of the {points.n_rows:,} rows, with extremes"
    marks = [*behind, *(points.clouds or [cloud(points.x, points.y)]), *in_front]
    return with_rows(Plot(title, x_axis, y_axis, marks, square=square, remark=remark), results, view, points)


def with_rows(plot: Plot, results: Results, view: View, points: RowPoints) -> Plot:
    """For a plot that draws its own cloud: mark the flagged rows and the picked one, and let any be picked."""
    data = results.data
    x = points.x
    y = points.y
    is_flagged = points.flagged
    if is_flagged is None:
        is_flagged = np.isin(points.rows, rows_named_by_checks(results))
    numbered = list(points.numbered)
    if is_flagged.sum() <= _MOST_SINGLED_OUT:
        flagged = Points(x[is_flagged], y[is_flagged], size=_FLAGGED_SIZE, colour="red")
        labelled = [*np.flatnonzero(is_flagged), *numbered]
    else:
        flagged = replace(cloud(x, y), x=x[is_flagged], y=y[is_flagged], colour="red", opacity=1)
        labelled = numbered
    if is_flagged.any():
        flagged = replace(flagged, label="row that a check names")
    is_odd = np.zeros(len(x), bool)
    is_odd[numbered] = True
    is_odd &= ~is_flagged
    odd = Points(
        x[is_odd],
        y[is_odd],
        size=_NUMBERED_SIZE,
        colour="ink",
        label="odd row, by number" if is_odd.any() else "",
    )
    row_numbers = {i: str(points.rows[i] + 1) for i in labelled}
    is_picked = points.rows == view.row
    marks = [
        *plot.marks,
        odd,
        flagged,
        PointLabels(x, y, row_numbers, colour="ink"),
        Points(x[is_picked], y[is_picked], size=_RING_SIZE, hollow=True, colour="ink", is_selection=True),
    ]

    def hit(i: int) -> Hit:
        row = int(points.rows[i])
        text = f"{row_name(data, row)}   {_reading(plot.x, x[i])}   {_reading(plot.y, y[i])}"
        return Hit(text, {View.row: None if row == view.row else row}, row)  # a second click lets it go

    return replace(plot, marks=marks, targets=Targets(x, y, hit, are_rows=True))


def _reading(axis: Axis, value: float) -> str:
    """Such as "dose (mg): 2.5"."""
    if axis.names:
        return f"{axis.label}: {axis.names.labels[round(value)]}"
    if axis.in_years:
        return f"{axis.label}: {value:.2f}"
    return f"{axis.label}: {number(value, 4)}"
