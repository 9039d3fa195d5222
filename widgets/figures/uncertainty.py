"""Three standard deviations of each weight, where the variance comes from, and what more rows would do."""

import numpy as np

from softmode.analysis.arrays import ratio
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.uncertainty import deviations, uncertainty_table
from softmode.analysis.pipeline.analyses.weights import Estimator, fit_of
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.bootstrap import ErrorBar
from softmode.widgets.figures.along_alpha import at_alpha
from softmode.widgets.figures.along_features import (
    feature_row,
    picked_feature,
)
from softmode.widgets.figures.entry import Entry, attempts, has_target
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Line,
    Plot,
    Points,
    Rule,
    Shape,
)

_SD = "SD (standardised)"
_MOST_GROWTH = 1e6  # times the sample size, on the axis; a weight near 0 would need absurdly many rows


def _deviations(results: Results, view: View) -> Plot:
    found = deviations(results)
    row = feature_row(results)
    marks = [
        *row.curve(found.bootstrap_std, "blue", "bootstrap", Shape.CIRCLE),
        *row.curve(found.formula_std, "orange", "textbook formula", Shape.SQUARE),
        *row.curve(found.posterior_std, "green", "Bayesian posterior", Shape.TRIANGLE_UP),
    ]

    def describe(i: int) -> str:
        return (
            f"bootstrap {number(found.bootstrap_std[i])}   formula {number(found.formula_std[i])}   "
            f"posterior {number(found.posterior_std[i])}"
        )

    title = f"SD of each weight, {at_alpha(results)}, {found.sample_size:,} rows"
    return row.plot(title, Axis(_SD, log=True), marks, view, describe)


def _split(results: Results, view: View) -> Plot:
    found = deviations(results)
    if results[steps.bootstrap].ols_kind is not ErrorBar.SD:
        raise Unavailable(
            "With so few rows, nearly singular resamples swamp the variance, so it cannot be split."
        )
    row = feature_row(results)
    noise = 100 * ratio(found.ols_noise_part, found.ols_variance)
    remainder = 100 * ratio(found.ols_remainder, found.ols_variance)
    width = 0.42 * row.pitch
    marks = [
        Bars(row.places - width / 2, noise, width, colour="sky", label="noise × VIF"),
        Bars(row.places + width / 2, remainder, width, colour="red", label="remainder"),
    ]
    y = Axis("% of the variance")
    return row.plot("OLS variance, split", y, marks, view, lambda i: f"remainder {number(remainder[i], 2)}%")


def _against_rows(results: Results, view: View) -> Plot:
    data = results.data
    found = deviations(results)
    weights = fit_of(results, Estimator.RIDGE).weights
    i = picked_feature(results, view, np.abs(weights))
    name = feature_row(results).labels[i]
    std = found.bootstrap_std[i]
    if not np.isfinite(weights[i] + std) or weights[i] == 0:
        raise Unavailable(f"{name} has no weight here, so no number of rows would settle it.")
    size = found.sample_size
    needed = max(float(found.rows_needed[i]), data.n_features + 2)  # OLS itself needs that many
    sizes = np.array([min(needed, size) / 2, min(max(needed, data.n_rows) * 5, _MOST_GROWTH * size)])
    by_formula = found.at_sizes(found.formula_std[i], sizes)
    uncorrelated = found.at_sizes(found.uncorrelated_std(results.alpha), sizes)
    marks = [
        Line(sizes, found.at_sizes(std, sizes), colour="blue", label="bootstrap"),
        Line(sizes, by_formula, dashed=True, colour="orange", label="textbook formula"),
        Line(sizes, uncorrelated, dashed=True, colour="green", label="if uncorrelated"),
        Rule(abs(weights[i]) / 3, horizontal=True, colour="muted", label="a third of the weight"),
        Points(np.array([size]), np.array([std]), size=7, colour="blue", label=f"at {size:,} rows"),
    ]
    title = f"{name}: {number(needed, 2)} rows are enough to put its weight 3 SDs from zero"
    return Plot(title, Axis("rows", log=True), Axis(_SD, log=True), marks)


def draw(results: Results, view: View) -> Figure:
    builders = {"SD of each weight": _deviations, "SD against sample size": _against_rows}
    if view.with_variance_split:  # first, so that it comes into view
        builders = {"OLS variance, split": _split, **builders}
    return Figure(attempts(results, view, builders), row_height=0.28, least_height=170)


def _has_noise(results: Results) -> bool:
    return has_target(results) and not results.modes.is_saturated


FIGURE = Entry("uncertainty", "Uncertainty", draw, (uncertainty_table,), applies=_has_noise)
