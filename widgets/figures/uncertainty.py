"""Three standard deviations of each weight, where the variance comes from, and what more rows would do."""

import numpy as np

from softmode.analysis.arrays import ratio
from softmode.analysis.linear.uncertainty import rows_needed
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import Builders, at_alpha, attempts, feature_row, picked_feature
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Line, Plot, Points, Rule


def draw(results: Results, view: View) -> Figure:
    def deviations() -> Plot:
        formulas, bootstrap, row = results["uncertainty"], results["bootstrap"], feature_row(results)
        to_sample = np.sqrt(results.data.n_rows / bootstrap.sample_size)
        values = {
            "bootstrap": bootstrap.std[results.at, results.order],
            "formula": to_sample * formulas.formula_std[results.at, results.order],
            "posterior": to_sample * formulas.posterior_std[results.at, results.order],
        }
        styles = (("blue", "o"), ("orange", "s"), ("green", "t1"))
        marks = [
            m
            for (label, sd), (colour, shape) in zip(values.items(), styles, strict=True)
            for m in row.curve(sd, colour, label, shape)
        ]
        title = f"SD of each weight, {at_alpha(results)}, n = {bootstrap.sample_size:,}"
        return row.plot(
            title,
            Axis("SD", log=True),
            marks,
            view,
            lambda i: "   ".join(f"{k} {number(sd[i])}" for k, sd in values.items()),
        )

    def split() -> Plot:
        results["uncertainty"]
        bootstrap, row = results["bootstrap"], feature_row(results)
        if bootstrap.ols_kind != "sd":
            raise Unavailable(
                "With so few rows, nearly singular resamples swamp the variance, so it cannot be split."
            )
        noise = 100 * ratio(bootstrap.ols_noise_part, bootstrap.ols_variance)[results.order]
        marks = [
            Bars(row.places - 0.21 * row.pitch, noise, 0.42 * row.pitch, colour="sky", label="noise × VIF"),
            Bars(
                row.places + 0.21 * row.pitch, 100 - noise, 0.42 * row.pitch, colour="red", label="remainder"
            ),
        ]
        return row.plot(
            "OLS variance, split",
            Axis("% of total"),
            marks,
            view,
            lambda i: f"remainder {number(100 - noise[i], 2)}%",
        )

    def against_rows() -> Plot:
        formulas, bootstrap, at, data = results["uncertainty"], results["bootstrap"], results.at, results.data
        j = picked_feature(results, view, np.abs(results.path.weights[at]))
        weight, std, n = results.path.weights[at, j], bootstrap.std[at, j], bootstrap.sample_size
        if not np.isfinite(weight + std) or weight == 0:
            raise Unavailable(f"{data.features[j]} has no weight here, so no number of rows would settle it.")
        needed = max(float(rows_needed(weight, std, n)), data.n_features + 2)
        sizes = np.array([min(needed, n) / 2, min(max(needed, data.n_rows) * 5, 1e6 * n)])
        marks = [
            Line(sizes, std * np.sqrt(n / sizes), label="bootstrap", colour="blue"),
            Line(
                sizes,
                formulas.formula_std[at, j] * np.sqrt(data.n_rows / sizes),
                dashed=True,
                colour="orange",
                label="formula",
            ),
            Line(
                sizes,
                np.sqrt(formulas.noise_variance / sizes) / (1 + results.alpha),
                dashed=True,
                colour="green",
                label="if uncorrelated",
            ),
            Rule(abs(weight) / 3, horizontal=True, colour="muted", label="|w|/3"),
            Points(np.array([n]), np.array([std]), size=7, colour="blue"),
        ]
        title = f"{data.features[j]}: {number(needed, 2)} rows put it 3 SDs from 0"
        return Plot(title, Axis("sample size", log=True), Axis("SD", log=True), marks)

    plots: Builders = {
        "SD of each weight": deviations,
        "OLS variance, split": split,
        "SD against sample size": against_rows,
    }
    return Figure(attempts(plots), row_height=0.28)
