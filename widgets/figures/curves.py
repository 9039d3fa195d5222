"""The fitted curve of each square, and the lines of each product, over the data."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.curves.fitted import Curve, TermCurves
from softmode.analysis.dataset.terms import Term
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.curves import curves_of, curves_table, has_curves
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_alpha import ridge_at
from softmode.widgets.figures.entry import Entry, attempt
from softmode.widgets.figures.of_rows import cloud
from softmode.widgets.figures.row_plots import RowPoints, with_rows
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Figure,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Shape,
    Whiskers,
)
from softmode.widgets.plotting.theme import SERIES

_SPREAD = 0.6  # of the room between two levels, over which their groups stand side by side


def _axis(term: Term, words: str = "") -> Axis:
    if term.is_category:
        return Axis(term.label, names=Names((term.reference, *term.levels)))
    return Axis(term.title(term.unit) + words, log=term.is_logged)


def _fit_marks(curve: Curve, x: Array, colour: str, on_levels: bool) -> list[Mark]:
    known = np.isfinite(curve.low)
    marks: list[Mark] = []
    if on_levels:
        marks.append(Whiskers(x[known], curve.low[known], curve.high[known], colour=colour))
        marks.append(Points(x, curve.fitted, Shape.SQUARE, 7, colour=colour, label=curve.label))
        return marks
    if known.any():
        marks.append(Band(x[known], curve.low[known], curve.high[known], colour=colour, opacity=0.2))
    marks.append(Line(x, curve.fitted, 2, colour=colour, label=curve.label))
    return marks


def _title(found: TermCurves, n_drawn: int, n_rows: int) -> str:
    model = ridge_at(found.alpha) if found.alpha else "OLS, 95% interval"
    sample = f", {n_drawn:,} of {n_rows:,} rows" if n_drawn < n_rows else ""
    return f"{found.term.label} ({model}{sample})"


def _plot(results: Results, view: View, index: int) -> Plot:
    data = results.data
    found = curves_of(results)[index]
    assert data.recipe.target is not None
    curves = found.curves
    on_levels = found.along.is_category
    shifts = np.zeros(len(curves))
    if on_levels:
        shifts = _SPREAD * ((np.arange(len(curves)) + 0.5) / len(curves) - 0.5)
    colours = SERIES if len(curves) > 1 else ("accent",)
    rows = data.rows[np.concatenate([curve.rows for curve in curves])]
    x = np.concatenate([curve.rows_x + shift for curve, shift in zip(curves, shifts, strict=True)])
    y = np.concatenate([curve.rows_y for curve in curves])

    beside = _SPREAD / len(curves) / 4 if on_levels else 0.0  # or the rows would hide the interval
    style = cloud(x, y)
    clouds: list[Mark] = []
    fits: list[Mark] = []
    for curve, shift, colour in zip(curves, shifts, colours, strict=False):
        clouds.append(replace(style, x=curve.rows_x + shift, y=curve.rows_y, colour=colour, opacity=0.4))
        fits += _fit_marks(curve, curve.x + shift + beside, colour, on_levels)

    has_others = any(not set(term.columns) <= set(found.term.columns) for term in data.terms)
    y_axis = _axis(data.recipe.target, ", adjusted" if has_others else "")
    title = _title(found, len(rows), data.n_rows)
    plot = Plot(title, _axis(found.along), y_axis, [*clouds, *fits])
    return with_rows(plot, results, view, RowPoints(rows, x, y, data.n_rows))


def draw(results: Results, view: View) -> Figure:
    data = results.get(steps.data)
    labels = [term.label for term in data.terms if term.parents] if data else []
    plots = [attempt(label, partial(_plot, results, view, i)) for i, label in enumerate(labels or ["Curves"])]
    if len(plots) == 1:
        return Figure(plots, row_height=0.6, least_height=200)
    return Figure(plots, columns=(1, 1), row_height=0.42, least_height=200)


FIGURE = Entry(
    "curves",
    "Curves and interactions",
    draw,
    (curves_table,),
    is_exported=lambda results, view: has_curves(results),
    applies=has_curves,
)
