"""The correlation matrix, and each feature's correlation with the target."""

from functools import lru_cache

import numpy as np

from softmode.analysis.messages import number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import Row, attempt, feature_row
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Heat, Hit, Plot, Rule, Targets


@lru_cache(maxsize=4)
def _axes(row: Row) -> tuple[Axis, Axis]:
    return Axis(row.axis.label, names=row.names), Axis(row.axis.label, names=row.names)


def draw(results: Results, view: View) -> Figure:
    def matrix() -> Plot:
        row, order, values = feature_row(results), results.order, results.modes.correlation

        def hit(cell: int) -> Hit:
            i, j = divmod(cell, len(order))
            a, b = row.labels[i], row.labels[j]
            pair = (b, a if i != j else results.data.target or a)
            return Hit(
                f"{a}, {b}   r = {number(values[order[i], order[j]])}",
                {"selected": (a,), "pair": pair, "row": None},
            )

        stripes = [
            mark for way in (True, False) for mark in row.highlight(view, horizontal=way, by_index=True)
        ]
        return Plot(
            "Correlation between features",
            *_axes(row),
            [Heat(values, order, order), *stripes],
            Targets(None, None, hit),
            square=True,
        )

    def with_target() -> Plot:
        results.data.require_target()
        row, values, target = (
            feature_row(results),
            results.modes.target_correlation[results.order],
            results.data.target,
        )
        places = np.arange(len(values))
        marks = [
            *row.highlight(view, horizontal=True, by_index=True),
            Rule(0, colour="faint"),
            Bars(places, np.maximum(values, 0), horizontal=True, colour="red"),
            Bars(places, np.minimum(values, 0), horizontal=True, colour="blue"),
        ]
        targets = Targets(
            None,
            places,
            lambda i: Hit(f"{row.labels[i]}   r = {number(values[i])}", {"selected": (row.labels[i],)}),
        )
        return Plot(f"With {target}", Axis("correlation r", limits=(-1, 1)), _axes(row)[1], marks, targets)

    return Figure(
        [attempt("Correlation matrix", matrix), attempt("Correlation with the target", with_target)],
        (2.6, 1),
        0.62,
    )
