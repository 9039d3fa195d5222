"""Weights against feature with their error bars: OLS above, the current alpha below."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.linear.ridge import require_ols
from softmode.analysis.messages import Unavailable, number, plus_minus
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.bootstrap import ERROR_BARS
from softmode.widgets.figures.common import DENSE, at_alpha, attempt, feature_row, status_points
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Line, Mark, Plot, Points


def draw(results: Results, view: View) -> Figure:
    def weights(ols: bool) -> Plot:
        data = results.data
        data.require_target()
        if ols or not results.alpha:
            require_ols(data)
        if not ols and not results.alpha:
            raise Unavailable("Alpha is 0, which is OLS. Drag alpha to the right to compare ridge with it.")
        row, order, at = feature_row(results), results.order, 0 if ols else results.at
        name, y = "OLS" if ols else f"Ridge, {at_alpha(results)}", Axis("weight", with_zero=True)
        fit = results.path.weights[at, order]
        if "bootstrap" not in results.steps:
            title = f"{name}: fit to all rows, error bars to come"
            return replace(
                row.plot(title, y, row.curve(fit, "muted"), view, lambda i: number(fit[i])), pending=True
            )
        bootstrap, verdict = results["bootstrap"], results.get("verdict")
        mean, std = bootstrap.mean[at, order], bootstrap.std[at, order]
        dense = len(order) > DENSE
        marks: list[Mark] = [row.errors(mean, std, "muted" if ols else "accent")]
        if dense:
            marks.append(Line(row.places, fit, 0.6, colour="ink", label="fit to all rows"))
        else:
            marks.append(
                Points(
                    row.places,
                    fit,
                    "_",
                    row.marker_size * 1.7,
                    True,
                    colour="ink",
                    opacity=0.6,
                    label="fit to all rows",
                )
            )
        if ols and verdict and not dense:
            marks += [Line(row.places, mean, 1, colour="muted", opacity=0.4)]
            marks += status_points(row.places, mean, [verdict.statuses[j] for j in order], row.marker_size)
        else:
            marks += row.curve(mean, "muted" if ols and verdict else "accent")
        if ols and verdict and dense:
            marked = [i for i, j in enumerate(order) if verdict.statuses[j] == "interpretable"]
            marks += status_points(row.places[marked], mean[marked], ["interpretable"] * len(marked), 4)
        if data.true_weights is not None:
            marks.append(
                Line(row.places, data.true_weights[order], dashed=True, colour="purple", label="true")
            )

        def describe(i: int) -> str:
            raw = f"{number(results.path.raw_weights[at, order[i]])} in the data's units"
            status = f"   {verdict.statuses[order[i]]}" if verdict else ""
            return f"w = {plus_minus(mean[i], std[i])}   all rows: {number(fit[i])}, or {raw}{status}"

        kind = ERROR_BARS[bootstrap.ols_kind if ols else "sd"]
        size = f", n = {bootstrap.sample_size:,}" * (bootstrap.sample_size < data.n_rows)
        if np.isnan(mean).all():
            raise Unavailable("No weight is identified: every feature is in an exact dependency.")
        return row.plot(f"{name}: {kind}{size}", y, marks, view, describe)

    return Figure(
        [attempt("OLS", partial(weights, True)), attempt("Ridge", partial(weights, False))], row_height=0.3
    )
