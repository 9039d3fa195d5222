"""What the fit leaves unexplained in each row, and how hard each row pulls on it."""

from dataclasses import replace

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.terms import Term
from softmode.analysis.diagnostics.distances import LIMIT_LEVEL, Q_LABEL, T2_LABEL, spectra_in
from softmode.analysis.diagnostics.influence import BAND_LEVEL, LARGE_COOK
from softmode.analysis.diagnostics.patterns import Trend, term_values
from softmode.analysis.diagnostics.sample import sample_with_extremes
from softmode.analysis.messages import count, number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.diagnostics import (
    diagnostics,
    distances,
    residual_patterns,
    residuals_table,
    spectral_distances_table,
)
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_alpha import ridge_at
from softmode.widgets.figures.entry import Builder, Entry, attempts
from softmode.widgets.figures.of_rows import spread, with_unit
from softmode.widgets.figures.row_plots import RowPoints, row_plot, shown_rows
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Band, Figure, Line, Mark, Names, Plot, Points, Rule, Shape

_ZERO = Rule(0, horizontal=True, colour="faint")
_MOST_NUMBERED = 5  # of the rows that merely stand out; those that a check names are all numbered
_STUDENTISED = "residual, in SDs"


def _points(results: Results, rows: Array, x: Array, y: Array, odd: Array) -> RowPoints:
    """`x` and `y` are of `rows`, which rise. The oddest of them are numbered."""
    data = results.data
    oddest = odd[np.isin(odd, rows)][:_MOST_NUMBERED]
    return RowPoints(data.rows[rows], x, y, data.n_rows, numbered=np.searchsorted(rows, oddest).tolist())


def _of_each_row(results: Results, view: View, x: Array, y: Array) -> RowPoints:
    """`x` and `y` have a value for every row of the data set."""
    found = results[diagnostics]
    rows = shown_rows(results, view, found.sample)
    return _points(results, rows, x[rows], y[rows], found.odd)


def _residual_axis(results: Results) -> Axis:
    unit = results.data.units.get(str(results.data.target))
    return Axis(f"residual ({unit})" if unit else "measured − fitted")


def _mean_line(trend: Trend) -> Line:
    return Line(trend.x, trend.mean, 1.8, colour="orange", label="running mean", guide=True)


def _against_fit(results: Results, view: View) -> Plot:
    data = results.data
    found = results[diagnostics]
    model = ridge_at(found.alpha)
    return row_plot(
        results,
        view,
        f"Residuals of {model}",
        Axis(f"fitted {data.title(str(data.target))}"),
        _residual_axis(results),
        _of_each_row(results, view, found.fitted, found.residuals),
        behind=[_ZERO],
        in_front=[_mean_line(results[residual_patterns].along_fit)],
    )


def shown_term(results: Results, view: View) -> Term:
    """The first that is selected, or else the one along which the residuals bend most."""
    data = results.data
    patterns = results[residual_patterns]
    terms = {term.name: term for term in data.terms if term.name in patterns.along_terms}
    for name in view.selected:
        if name in data.features:
            name = data.term_names[data.term_of[data.features.index(name)]]
        if name in terms:
            return terms[name]
    return terms[patterns.most_bent]


def _against_feature(results: Results, view: View) -> Plot:
    data = results.data
    found = results[diagnostics]
    term = shown_term(results, view)
    trend = results[residual_patterns].along_terms[term.name]
    sample = np.union1d(found.sample, sample_with_extremes(data.values[:, term.features[0]]))
    rows = shown_rows(results, view, sample)
    points = _points(results, rows, term_values(data, term, rows), found.residuals[rows], found.odd)
    means: Mark = _mean_line(trend)
    x_axis = Axis(with_unit(results, term.name))
    if term.is_category:
        means = Points(trend.x, trend.mean, Shape.SQUARE, 7, colour="orange", label="mean")
        points = replace(points, x=spread(points.x, points.rows))
        x_axis = Axis(term.label, names=Names((term.reference, *term.levels)))
    title = f"Against {term.label}"
    return row_plot(
        results, view, title, x_axis, _residual_axis(results), points, behind=[_ZERO], in_front=[means]
    )


def _against_time(results: Results, view: View) -> Plot:
    patterns = results[residual_patterns]
    label = patterns.time_label
    return row_plot(
        results,
        view,
        f"Along {label or 'the rows'}",
        Axis(label, in_years=patterns.is_dated) if label else Axis("row", whole=True),
        _residual_axis(results),
        _of_each_row(results, view, patterns.times, results[diagnostics].residuals),
        behind=[_ZERO],
        in_front=[_mean_line(patterns.along_time)],
    )


def _quantiles(results: Results, view: View) -> Plot:
    found = results[diagnostics]
    expected, low, high = found.envelope
    band = Band(expected, low, high, colour="muted", opacity=0.2, label=f"{BAND_LEVEL:.0%} band")
    return row_plot(
        results,
        view,
        "Against normal noise (Q–Q)",
        Axis("expected for normal noise"),
        Axis(_STUDENTISED),
        _of_each_row(results, view, found.expected, found.studentised),
        behind=[band, Line(expected, expected, 1, colour="muted", guide=True)],
    )


def _leverage(results: Results, view: View) -> Plot:
    found = results[diagnostics]
    leverage, studentised = found.large_cook
    both_branches = np.array([studentised, -studentised])
    is_in_view = (leverage <= found.leverage.max()) & (studentised <= np.nanmax(np.abs(found.studentised)))
    label = f"Cook's distance {number(LARGE_COOK)}"
    contour = Line(leverage, both_branches, 1, dashed=True, colour="muted", guide=True, label=label)
    behind = [_ZERO, contour] if is_in_view.any() else [_ZERO]
    # The fit passes through a row of leverage 1, whose residual is 0 with no SD to be measured in.
    points = _of_each_row(results, view, found.leverage, np.nan_to_num(found.studentised))
    x_axis = Axis("leverage: how unusual the row's features are", with_zero=True)
    return row_plot(results, view, "Leverage", x_axis, Axis(_STUDENTISED), points, behind=behind)


def _cooks_distance(results: Results, view: View) -> Plot:
    pulls = results[diagnostics].cooks_distance
    points = _of_each_row(results, view, results.data.rows + 1.0, pulls)
    large = Rule(LARGE_COOK, horizontal=True, dashed=True, colour="muted", label="large")
    return row_plot(
        results,
        view,
        "Each row's pull on the fit",
        Axis("row", whole=True),
        Axis("Cook's distance", with_zero=True),
        points,
        behind=[large] if (pulls > LARGE_COOK).any() else [],
    )


def _spectra(results: Results, view: View) -> Plot:
    found = results[distances]
    rows = shown_rows(results, view, found.sample)
    limits = [
        Rule(found.t2_limit, dashed=True, colour="muted", label=f"{LIMIT_LEVEL:.0%} limits"),
        Rule(found.q_limit, horizontal=True, dashed=True, colour="muted"),
    ]
    return row_plot(
        results,
        view,
        f"Spectra, by {count(found.n_modes, 'mode')}",
        Axis(T2_LABEL, with_zero=True),
        Axis(Q_LABEL, with_zero=True),
        _points(results, rows, found.t2[rows], found.q[rows], found.odd),
        behind=limits,
    )


def draw(results: Results, view: View) -> Figure:
    builders: dict[str, Builder] = {
        "Against the fit": _against_fit,
        "Against a feature": _against_feature,
        "Against time": _against_time,
        "Q–Q": _quantiles,
        "Leverage": _leverage,
    }
    # Six plots fit the panel. The leverage plot shows a large Cook's distance too, so that one can give way.
    data = results.get(steps.data)
    if data and spectra_in(data):
        builders["Spectra"] = _spectra
    else:
        builders["Cook's distance"] = _cooks_distance
    return Figure(attempts(results, view, builders), columns=(1, 1), row_height=0.3, least_height=150)


FIGURE = Entry("residuals", "Residuals", draw, (residuals_table, spectral_distances_table))
