"""The correlation matrix, and each feature's correlation with the target."""

import math
from functools import lru_cache

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.analysis.pipeline.analyses.modes import correlation_table, target_correlation
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_features import (
    feature_row,
    model_label,
)
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.grid import is_grouped
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Heat,
    Hit,
    Names,
    Plot,
    Rule,
    Targets,
)

_MOST_SLANTED = 12  # names under the matrix; more would crowd
_LONGEST_SLANTED = 20  # characters
_NO_DISTANCE = 1e-4  # from 1, that the colour bar's digits could show
_ALL_HIGH = 0.5  # if no r is lower, the full range of colours would show one red square
_ALIKE_MEAN = 0.75  # a feature with a lower mean r stands apart from the rest
_MOST_ALIKE = 0.9  # of the features, that must be alike for the colours to follow them


@lru_cache(maxsize=4)
def _axes(names: Names, label: str) -> tuple[Axis, Axis]:
    """Across and down. Cached, so that the two plots share the second.

    Many names, or long ones, are numbered down the side, and only their numbers stand below.
    """
    labels = names.labels
    is_crowded = len(labels) > _MOST_SLANTED or max(map(len, labels)) > _LONGEST_SLANTED
    if names.are_numbers or is_grouped(names) or not is_crowded:
        return Axis(label, names=names), Axis(label, names=names)
    numbers = tuple(str(n) for n in range(1, len(labels) + 1))
    return Axis("feature number", names=Names(numbers, are_numbers=True)), Axis(
        names=Names(labels, tags=numbers)
    )


def _lowest_colour(values: Array) -> float:
    """−1; or, where all r are near 1, the least of them, rounded down to a digit of its distance from 1.

    A few other features beside a spectrum do not count.
    """
    is_alike = values.mean(axis=0) > _ALIKE_MEAN
    if is_alike.mean() < _MOST_ALIKE:
        is_alike[:] = True
    distance = 1 - float(values.min(axis=0, where=is_alike[:, None], initial=1)[is_alike].min())
    if not _NO_DISTANCE < distance <= 1 - _ALL_HIGH or len(values) <= 2:
        return -1.0
    digit = 10.0 ** math.floor(math.log10(distance))
    return 1 - digit * math.ceil(distance / digit)


def _matrix(results: Results, view: View) -> Plot:
    row = feature_row(results)
    order = results.order
    values = results.modes.correlation
    target = results.data.target

    def hit(cell: int) -> Hit:
        down, across = divmod(cell, len(order))
        name = row.keys[down]
        pair = (name, target or name) if down == across else (row.keys[across], name)
        text = f"{row.labels[down]}, {row.labels[across]}   r = {number(values[order[down], order[across]])}"
        return Hit(text, {View.selected: (name,), View.pair: pair, View.row: None})

    lowest = _lowest_colour(values)
    has_lower = lowest > 0 and values.min() < lowest
    marks = [
        Heat(
            values,
            order,
            order,
            lowest,
            colour="muted",
            label=f"below {number(lowest, 5)}" if has_lower else "",
        ),
        *row.highlight(view, horizontal=True, by_index=True),
        *row.highlight(view, by_index=True),
    ]
    title = "Correlation r between features"
    if lowest > 0 and not has_lower:
        title += f": all above {number(lowest, 5)}"
    return Plot(title, *_axes(row.names, row.axis.label), marks, Targets(None, None, hit), square=True)


def _with_target(results: Results, view: View) -> Plot:
    results.data.require_target()
    row = feature_row(results)
    values = np.asarray(target_correlation(results))
    title = f"Correlation with {model_label(results.data, results.data.target or '')}"
    if row.names.are_numbers:
        y = Axis("correlation r", with_zero=True)
        return row.plot(title, y, row.curve(values), view, lambda i: f"r = {number(values[i])}")
    places = np.arange(len(values))
    marks = [
        *row.highlight(view, horizontal=True, by_index=True),
        Rule(0, colour="faint"),
        Bars(places, np.maximum(values, 0), horizontal=True, colour="red"),
        Bars(places, np.minimum(values, 0), horizontal=True, colour="blue"),
    ]
    targets = Targets(None, places, lambda i: row.hit(i, f"r = {number(values[i])}"))
    return Plot(
        title,
        Axis("correlation r", limits=(-1, 1)),
        _axes(row.names, row.axis.label)[1],
        marks,
        targets,
    )


def draw(results: Results, view: View) -> Figure:
    plots = attempts(
        results, view, {"Correlation matrix": _matrix, "Correlation with the target": _with_target}
    )
    is_spectrum = plots[1].x.is_channel
    return Figure(
        plots, columns=(1, 1) if is_spectrum else (2.6, 1), row_height=0.42 if is_spectrum else 0.56
    )


FIGURE = Entry("correlation", "Correlation", draw, (correlation_table,))
