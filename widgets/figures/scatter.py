"""One column against another, row by row, with the line through them."""

from dataclasses import replace

import pandas as pd

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.diagnostics.pairs import colour_columns
from softmode.analysis.messages import number
from softmode.analysis.pipeline.analyses.looking import scatter_table, shown_pair
from softmode.analysis.pipeline.results import Results
from softmode.analysis.reading.cells import as_text
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.of_rows import cloud, spread, with_unit
from softmode.widgets.figures.row_plots import RowPoints, row_plot, shown_rows
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Line, Mark, Names, Plot, Points, Shape
from softmode.widgets.plotting.theme import SERIES


def _clouds_by_level(data: Dataset, name: str, points: RowPoints) -> list[Mark]:
    levels = pd.Categorical(data.table.columns[name][points.rows]).remove_unused_categories()
    whole = cloud(points.x, points.y)
    marks: list[Mark] = []
    for code, (level, colour) in enumerate(zip(levels.categories, SERIES, strict=False)):
        own = levels.codes == code
        marks.append(replace(whole, x=points.x[own], y=points.y[own], colour=colour, label=as_text(level)))
    return marks


def _axis(results: Results, name: str) -> Axis:
    """A category's feature is 1 in the rows of its level, and 0 in all the others."""
    data = results.data
    for term in data.terms:
        for feature, level in zip(term.features, term.levels, strict=False):
            if data.features[feature] == name and term.kind is TermKind.CATEGORY:
                others = term.reference if len(term.levels) == 1 else "the other levels"
                return Axis(term.label, names=Names((others, level)))
    return Axis(with_unit(results, name))


def _points(results: Results, view: View) -> Plot:
    data = results.data
    pair = results[shown_pair]
    rows = shown_rows(results, view, pair.sample)
    x_axis = _axis(results, pair.x_name)
    y_axis = _axis(results, pair.y_name)
    x = data.raw(pair.x_column, rows)
    y = data.raw(pair.y_column, rows)
    if x_axis.names:
        x = spread(x, rows)
    if y_axis.names:
        y = spread(y, rows**2)  # or two categories would spread along one diagonal
    points = RowPoints(data.rows[rows], x, y, data.n_rows)
    if view.colour_by in colour_columns(data):
        points = replace(points, clouds=_clouds_by_level(data, str(view.colour_by), points))
    fit: Mark = Line(*pair.line, 1.4, colour="ink", guide=True, label="least-squares line")
    if x_axis.names:  # the line runs from one mean to the other
        fit = Points(*pair.line, Shape.SQUARE, 8, colour="ink", label="mean")
    title = f"Correlation r = {number(pair.correlation)}"
    return row_plot(results, view, title, x_axis, y_axis, points, in_front=[fit])


def draw(results: Results, view: View) -> Figure:
    return Figure(attempts(results, view, {"Scatter plot": _points}), row_height=0.6)


FIGURE = Entry("scatter", "Scatter plot", draw, (scatter_table,), is_exported=lambda results, view: False)
