"""How well the model predicts along the alpha path, and where it fails."""

from functools import partial

import numpy as np

from softmode.analysis.messages import number
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.bootstrap import SCORES
from softmode.widgets.figures.common import (
    ZERO,
    Builders,
    alpha_plot,
    at_alpha,
    attempts,
    band,
    plateau_span,
    thinned,
    with_unit,
)
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Line, Mark, Plot, Points, Targets


def draw(results: Results, view: View) -> Figure:
    def score(name: str, title: str) -> Plot:
        bootstrap, alphas = results["bootstrap"], results.path.alphas
        marks: list[Mark] = [plateau_span(results)]
        curves = []
        for side, label, colour in (("train", "training", "orange"), ("test", "held out", "blue")):
            low, median, high = bootstrap.score_bands[SCORES.index(f"{side}_{name}")]
            curves.append(median)  # on a small table, a few wild resamples pull the mean out of the band
            marks += [band(alphas, low, high, colour), Line(alphas, curves[-1], colour=colour, label=label)]
        if name == "r2":
            curves.append(results["validation"].r2)
            marks.append(Line(alphas, curves[-1], dashed=True, colour="ink", label="cross-validated"))
        # A wild fit's R² is far below 0, and would flatten the part that matters.
        finite = np.nan_to_num(curves)
        low, high = max(-0.2, finite.min()), finite.max()
        margin = max(0.08 * (high - low), 0.01)
        return alpha_plot(
            results,
            title,
            Axis(title, limits=(low - margin, high + margin)),
            marks,
            curves[-1],
            f"held-out {title}",
        )

    def scatter(of_residuals: bool) -> Plot:
        data, validation = results.data, results["validation"]
        rows = thinned(data.n_rows)
        predicted, measured = validation.predictions(data, results.at, rows), data.raw(-1, rows)
        y = measured - predicted if of_residuals else measured
        ends = np.array([predicted.min(), predicted.max()])
        marks = [
            ZERO if of_residuals else Line(ends, ends, 1, colour="muted", guide=True),
            Points(
                predicted, y, size=4.5 if len(rows) < 300 else 2.5, opacity=0.8 if len(rows) < 300 else 0.45
            ),
        ]

        def hit(i: int) -> Hit:
            return Hit(
                f"row {data.rows[rows[i]] + 1:,}   measured {number(measured[i])}, predicted {number(predicted[i])}"
            )

        title = (
            "Residuals"
            if of_residuals
            else f"Cross-validated, {at_alpha(results)}: R² = {number(validation.r2[results.at])}"
        )
        title += f" of {len(rows):,} rows out of {data.n_rows:,}" * (of_residuals and len(rows) < data.n_rows)
        x = Axis(f"predicted {with_unit(results, data.target)}")
        return Plot(
            title, x, Axis("residual" if of_residuals else "measured"), marks, Targets(predicted, y, hit)
        )

    plots: Builders = {
        "R²": partial(score, "r2", "R²"),
        "Predictions": partial(scatter, False),
        "R": partial(score, "r", "R"),
        "Residuals": partial(scatter, True),
    }
    return Figure(attempts(plots), (1, 1), 0.34)
