"""Every weight against alpha, and how far the pattern turns while the prediction stays."""

from dataclasses import replace

import numpy as np

from softmode.analysis.messages import number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import (
    ZERO,
    alpha_axis,
    alpha_line,
    alpha_plot,
    at_alpha,
    attempt,
    band,
    picked_feature,
    plateau_span,
)
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Line, Plot, Targets
from softmode.widgets.plotting.theme import SERIES

MOST_LINES = 120


def draw(results: Results, view: View) -> Figure:
    def trace() -> Plot:
        data, path, bootstrap = results.data, results.path, results.get("bootstrap")
        data.require_target()
        now = np.abs(path.weights[results.at])
        shown = np.argsort(-np.nan_to_num(np.abs(path.weights[len(path.alphas) // 2])))[:MOST_LINES]
        alphas, weights = path.alphas[::2], path.weights[::2, shown].T
        marks = [plateau_span(results), ZERO, Line(alphas, weights, 0.8, colour="muted", opacity=0.5)]
        chosen = [j for j, name in enumerate(data.features) if name in view.selected][:4]
        for j, colour in zip(chosen or [picked_feature(results, view, now)], SERIES, strict=False):
            if bootstrap:
                mean, std = bootstrap.mean[:, j], bootstrap.std[:, j]
                marks.append(replace(band(path.alphas, mean - std, mean + std, colour), guide=False))
            marks.append(Line(path.alphas, path.weights[:, j], 2, colour=colour, label=data.features[j]))
        marks.append(alpha_line(results))

        def hit(i: int) -> Hit:
            line, at = divmod(i, len(alphas))
            name = data.features[shown[line]]
            return Hit(
                f"{name}   w = {number(weights[line, at])} at α = {number(alphas[at])}", {"selected": (name,)}
            )

        # Soft modes can blow the weights up a million times, which would flatten all the tame ones.
        tame = np.nan_to_num(np.abs(path.weights[path.alphas >= results.default_alpha / 30])).max()
        wild = np.nan_to_num(np.abs(weights)).max() > 5 * tame > 0
        y = Axis("weight, signed log", linear_within=tame / 10) if wild else Axis("weight")
        title = "Ridge trace" + f" of the {len(shown)} largest weights" * (len(shown) < data.n_features)
        return Plot(
            title,
            alpha_axis(path.alphas),
            y,
            marks,
            Targets(np.tile(alphas, len(shown)), weights.ravel(), hit),
        )

    def likeness() -> Plot:
        span, cosines = plateau_span(results, ""), results.path.cosines(results.at)
        y = Axis("cosine", limits=(min(0, np.nan_to_num(cosines).min()) - 0.05, 1.08))
        marks = [span, Line(results.path.alphas, cosines, 2)]
        return alpha_plot(
            results, f"Likeness to the pattern at {at_alpha(results)}", y, marks, cosines, "cosine"
        )

    return Figure(
        [attempt("Ridge trace", trace), attempt("Likeness of the pattern", likeness)], row_height=0.32
    )
