"""How well the model predicts along the alpha path."""

from functools import partial

import numpy as np

from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.alpha_path import prediction_table
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.bootstrap import SCORES
from softmode.widgets.figures.along_alpha import alpha_plot, plateau_span
from softmode.widgets.figures.entry import Builder, Entry, attempts, has_target
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Band, Figure, Line, Plot

LOWEST_SCORE = -0.5  # on the axis: a wild fit's R² is far below, and would flatten the part that matters
_MARGIN = 0.05  # of the range, above and below
_LEAST_MARGIN = 0.01


def _scores(results: Results, view: View, score: str, title: str, label: str) -> Plot:
    """Medians, since on a small table a few wild resamples pull the mean out of the band."""
    alphas = results.path.alphas
    bands = dict(zip(SCORES, results[steps.bootstrap].score_bands, strict=True))
    marks = [plateau_span(results)]
    curves = []
    has_gap = False
    for side, rows, colour in (("train", "training", "orange"), ("test", "held out", "blue")):
        low, median, high = bands[f"{side}_{score}"]
        is_off_the_plot = low < LOWEST_SCORE
        has_gap |= bool(is_off_the_plot.any())
        low = np.where(is_off_the_plot, np.nan, low)
        curves += [low, high, median]
        marks.append(Band(alphas, low, high, colour=colour, opacity=0.22, guide=True))
        marks.append(Line(alphas, median, colour=colour, label=rows))
    if score == "r2":
        curves.append(results[steps.validation].r2)
        marks.append(Line(alphas, curves[-1], dashed=True, colour="ink", label="cross-validated"))

    values = np.array(curves)
    values = values[np.isfinite(values)]
    bottom = max(LOWEST_SCORE, values.min(initial=1))
    top = values.max(initial=bottom)
    margin = max(_MARGIN * (top - bottom), _LEAST_MARGIN)
    title += ": median and 16–84% of resamples"
    if has_gap:
        title += f"; no band where it reaches below {number(LOWEST_SCORE)}"
    y = Axis(label, limits=(bottom - margin, top + margin))
    return alpha_plot(results, title, y, marks, curves[-1], f"held-out {label}")


def draw(results: Results, view: View) -> Figure:
    builders: dict[str, Builder] = {
        "R²": partial(_scores, score="r2", title="R²", label="R²"),
        "Correlation": partial(_scores, score="r", title="Correlation", label="r, predicted with measured"),
    }
    return Figure(attempts(results, view, builders), columns=(1, 1), row_height=0.36, least_height=200)


FIGURE = Entry("alpha_scores", "R² against alpha", draw, (prediction_table,), applies=has_target)
