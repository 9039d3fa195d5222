"""A forest plot of the coefficient table, in the target's units."""

import numpy as np

from softmode.analysis.messages import number, sentence_case
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.coefficients import coefficients_table, shown_fit
from softmode.analysis.pipeline.results import Results
from softmode.analysis.prediction.coefficients import CONFIDENCE
from softmode.widgets.figures.along_features import feature_row
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.of_rows import with_unit
from softmode.widgets.figures.status_markers import status_points
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Mark, Plot, Points, Whiskers

_N_NAMED = 4  # of many, the largest


def _forest(results: Results, view: View) -> Plot:
    data = results.data
    fit = shown_fit(results)
    row = feature_row(results)
    order = results.order
    effects = fit.estimates[1:][order] * fit.steps[order]
    low = fit.low[1:][order] * fit.steps[order]
    high = fit.high[1:][order] * fit.steps[order]

    per = "effect of one SD more, or of a level" if data.recipe.levels else "effect of one SD more"
    title = f"{sentence_case(fit.equation.estimator)}: {per}"
    if fit.plan_kind is not None:
        title += f", with {CONFIDENCE:.0%} intervals"
    change = Axis(f"change in {with_unit(results, data.target)}", with_zero=True)

    def describe(i: int) -> str:
        interval = f" ({number(low[i])} to {number(high[i])})" if np.isfinite(low[i]) else ""
        return number(effects[i]) + interval

    marks: list[Mark]
    if row.names.are_numbers or row.names.go_by_group:  # a spectrum or families, or too many to name
        marks = [row.errors(effects, high - effects, "muted"), *row.curve(effects)]
        marks += row.pointed_out(effects, row.peaks(np.abs(effects), _N_NAMED))
        return row.plot(title, change, marks, view, describe)

    def hit(i: int) -> Hit:
        return row.hit(i, describe(i))

    places = np.arange(len(order))
    if verdict := None if fit.equation.alpha else results.get(steps.verdict):
        statuses = [verdict.statuses[j] for j in order]
        bars = Whiskers(places, low, high, horizontal=True, colour="muted")
        marks = [bars, *status_points(effects, places, statuses, row.marker_size, bars)]
    else:
        marks = [Whiskers(places, low, high, horizontal=True), Points(effects, places, size=row.marker_size)]
    return row.ranked_plot(title, change, marks, view, hit)


def draw(results: Results, view: View) -> Figure:
    return Figure(attempts(results, view, {"Coefficients": _forest}), row_height=0.45)


FIGURE = Entry("coefficients", "Coefficients", draw, (coefficients_table,))
