"""Why the small model has its size: R² against the number of features."""

import numpy as np

from softmode.analysis.messages import count, number
from softmode.analysis.pipeline.analyses.selection import (
    selection,
    selection_sizes_table,
    size_curve,
    small_model_table,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings import Settings
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Line, Mark, Plot, Points, Rule, Targets


def _against_size(results: Results, view: View) -> Plot:
    chosen = results[selection]
    curve = results[size_curve]
    sizes = curve.sizes
    r2 = curve.r2
    close = curve.is_close
    marks: list[Mark] = [
        Rule(r2.max(), horizontal=True, dashed=True, colour="muted", label="the best"),
        Line(sizes, r2, 1.2, colour="muted"),
        Points(sizes[~close], r2[~close], size=6, colour="muted", label="" if close.all() else "worse"),
        Points(sizes[close], r2[close], size=6, label="about as good"),
    ]
    label = "chosen"
    if results.settings.n_features is None and chosen.size < curve.smallest_good_size:
        label = "chosen, since no larger subset was found"
    is_chosen = sizes == chosen.size
    if np.any(is_chosen):
        marks.append(Points(sizes[is_chosen], r2[is_chosen], size=14, hollow=True, colour="ink", label=label))

    def hit(i: int) -> Hit:
        text = f"{count(sizes[i], 'feature')}   cross-validated R² {number(r2[i])}"
        return Hit(text, {Settings.n_features: int(sizes[i])})

    x = Axis("features", whole=True)
    return Plot(
        "R² against the size of the model", x, Axis("cross-validated R²"), marks, Targets(sizes, None, hit)
    )


def draw(results: Results, view: View) -> Figure:
    return Figure(
        attempts(results, view, {"R² against size": _against_size}), row_height=0.45, least_height=150
    )


def _has_run(results: Results, view: View) -> bool:
    return results.peek(selection) is not None


FIGURE = Entry(
    "selection", "Small model", draw, (small_model_table, selection_sizes_table), is_exported=_has_run
)
