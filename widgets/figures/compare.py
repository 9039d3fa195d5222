"""Pinned results beside the present one: max VIF against alpha, and the weights."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.pins import Pin, pin
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import alpha_line, attempt, feature_row
from softmode.widgets.figures.view import View
from softmode.widgets.figures.vif_roughness import vif_guides
from softmode.widgets.plotting.spec import Axis, Figure, Line, Mark, Plot, Points, Whiskers
from softmode.widgets.plotting.theme import SERIES


def max_vif(pins: Sequence[Pin], more: Sequence[Mark] = ()) -> Plot:
    alphas = np.unique(np.concatenate([each.alphas for each in pins]))
    marks = vif_guides(alphas)
    for i, (each, colour) in enumerate(zip(pins, cycle(SERIES))):
        x, y = np.array(each.alphas), np.array(each.max_vif)
        x[x == 0] = alphas[alphas > 0][0]  # far below λmin, ridge is OLS, so the curve is flat from there
        marks.append(Line(x, y, 1.8, i >= len(SERIES), colour=colour, label=each.label))
    return Plot("Max VIF", Axis("ridge α", log=True), Axis("VIF", log=True), [*marks, *more])


def draw(results: Results, view: View) -> Figure:
    def curves() -> Plot:
        return max_vif([pin(results), *view.pins], [alpha_line(results)])

    def weights() -> Plot:
        results["bootstrap"]
        row = feature_row(results)
        alike = [
            (p, c)
            for p, c in zip([pin(results), *view.pins], cycle(SERIES))
            if set(p.features) & set(row.labels)
        ]
        if len(alike) < 2:
            raise Unavailable(
                "Pin this result, then change the features, the rows or the sample size to compare weights."
            )
        marks: list[Mark] = []
        found = []
        for i, (each, colour) in enumerate(alike):
            known = dict(zip(each.features, zip(each.weights, each.errors, strict=True), strict=True))
            mean, std = np.array([known.get(name, (np.nan, np.nan)) for name in row.labels]).T
            x = row.places + 0.7 * row.pitch * ((i + 0.5) / len(alike) - 0.5)
            marks += [
                Whiskers(x, mean - std, mean + std, colour=colour),
                Points(x, mean, size=0.8 * row.marker_size, colour=colour, label=each.label),
            ]
            found.append(mean)
        return row.plot(
            "Weights",
            Axis("weight", with_zero=True),
            marks,
            view,
            lambda i: "   ".join(number(w[i]) for w in found),
        )

    return Figure([attempt("Max VIF", curves), attempt("Weights", weights)], row_height=0.42)
