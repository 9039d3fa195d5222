"""Weights against feature with their error bars: OLS, and ridge at the current alpha."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable, number, plus_minus, sentence_case
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.weights import Estimator, Fit, error_bars_of, fit_of, weights_table
from softmode.analysis.pipeline.results import Results
from softmode.analysis.verdict.rules import Status
from softmode.widgets.figures.along_alpha import ridge_at
from softmode.widgets.figures.along_features import (
    WEIGHT,
    Row,
    feature_row,
    of_logarithm,
)
from softmode.widgets.figures.entry import Entry, attempts, has_target
from softmode.widgets.figures.status_markers import interpretable, status_points
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Mark,
    Plot,
    Points,
    Shape,
    Whiskers,
)

_N_LARGEST = 3  # of many weights, that are named where none is interpretable


def _weights(results: Results, view: View, estimator: Estimator) -> Plot:
    data = results.data
    data.require_target()
    fit = fit_of(results, estimator)
    is_ols = estimator is Estimator.OLS
    if not is_ols and not fit.alpha:
        raise Unavailable("Alpha is 0, which is OLS. Drag alpha to the right to compare ridge with it.")
    row = feature_row(results)
    name = sentence_case(ridge_at(fit.alpha)) + of_logarithm(results)
    y = Axis(WEIGHT, with_zero=True)
    if not results.has_finished(steps.bootstrap):
        title = f"{name}: fit to all rows, error bars to come"
        plot = row.plot(title, y, row.curve(fit.weights, "muted"), view, lambda i: number(fit.weights[i]))
        return replace(plot, pending=True)

    bars = error_bars_of(results, fit)
    if np.isnan(bars.centre).all():
        raise Unavailable("No weight is identified: every feature is in an exact dependency.")
    verdict = results.get(steps.verdict) if is_ols else None
    statuses = [verdict.statuses[j] for j in results.order] if verdict else []
    whiskers = row.errors(bars.centre, bars.half_width, "muted" if is_ols else "accent")
    marks = [whiskers, _fit_mark(row, fit)]
    marks += _judged(row, bars.centre, statuses, whiskers) if statuses else row.curve(bars.centre)
    named = interpretable(bars.centre, statuses) or row.peaks(np.abs(bars.centre), _N_LARGEST)
    marks += row.pointed_out(bars.centre, named)
    if data.true_weights is not None:
        marks += row.curve(data.true_weights[results.order], "purple", "true", Shape.STAR)

    def describe(i: int) -> str:
        text = f"w = {plus_minus(bars.centre[i], bars.half_width[i])}   all rows: {number(fit.weights[i])}"
        text += f", or {number(fit.raw_weights[i])} in the data's units"
        return f"{text}   {statuses[i]}" if statuses else text

    title = f"{name}: {bars.kind.description}"
    sample_size = results[steps.bootstrap].sample_size
    if sample_size < data.n_rows:
        title += f", samples of {sample_size:,} rows"
    return row.plot(title, y, marks, view, describe)


def _fit_mark(row: Row, fit: Fit) -> Mark:
    label = "fit to all rows"
    if row.is_dense and row.is_ordered:
        return row.line(fit.weights, "ink", 0.6, label)
    size = row.marker_size * 1.7
    return Points(
        row.places, fit.weights, Shape.DASH, size, hollow=True, colour="ink", opacity=0.6, label=label
    )


def _judged(row: Row, weights: Array, statuses: list[Status], bars: Whiskers) -> list[Mark]:
    """Each weight with the marker of its status; where they are dense, only those that can be read."""
    if not row.is_dense:
        line = replace(row.line(weights, "muted"), opacity=0.4)
        return [line, *status_points(row.places, weights, statuses, row.marker_size, bars)]
    marked = [i for i, status in enumerate(statuses) if status is Status.INTERPRETABLE]
    points = status_points(row.places[marked], weights[marked], [statuses[i] for i in marked], 4)
    return [*row.curve(weights, "muted"), *points]


def draw(results: Results, view: View) -> Figure:
    builders = {
        "OLS": partial(_weights, estimator=Estimator.OLS),
        "Ridge": partial(_weights, estimator=Estimator.RIDGE),
    }
    return Figure(attempts(results, view, builders), row_height=0.28, least_height=100)


FIGURE = Entry("weights", "Weights", draw, (weights_table,), applies=has_target)
