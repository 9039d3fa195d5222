"""Every weight against alpha, and how far the pattern turns while the prediction stays."""

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.alpha_path import ridge_trace_table
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_alpha import (
    alpha_axis,
    alpha_line,
    alpha_plot,
    at_alpha,
    plateau_span,
    ridge_at,
)
from softmode.widgets.figures.along_features import (
    WEIGHT,
    ZERO,
    feature_row,
    of_logarithm,
)
from softmode.widgets.figures.entry import Entry, attempts, has_target
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Figure,
    Hit,
    Line,
    LineLabels,
    Mark,
    Plot,
    Targets,
)

MOST_LINES = 120  # more could not follow the slider
_COLOURS = ("blue", "orange", "green", "purple", "ink")  # red is the line of alpha
_MOST_NAMED = len(_COLOURS)
_TAME_FROM = 1 / 30  # of the default alpha: the weights from there on set the linear part of the axis
_WILD = 5  # times the largest tame weight; soft modes can blow the weights up a million times


def _weight_axis(results: Results, weights: Array) -> Axis:
    path = results.path
    tame = np.nan_to_num(np.abs(path.weights[path.alphas >= _TAME_FROM * results.default_alpha])).max()
    if np.nan_to_num(np.abs(weights)).max() > _WILD * tame > 0:
        return Axis(f"{WEIGHT} (signed log)", linear_within=tame / 10)
    return Axis(WEIGHT)


def _named_lines(results: Results, view: View) -> list[Mark]:
    """The selected features, each with its bootstrap band; or else the largest weights."""
    path = results.path
    row = feature_row(results)
    chosen = set(view.selected)
    places = [i for i, key in enumerate(row.keys) if key in chosen or row.terms[i] in chosen][:_MOST_NAMED]
    bootstrap = results.get(steps.bootstrap) if places else None
    if not places:  # at the default alpha, so that they stay the same while alpha is dragged
        index = int(np.abs(path.alphas - results.default_alpha).argmin())
        places = row.peaks(np.abs(path.weights[index, results.order]), _MOST_NAMED)
    names = [row.labels[place] for place in places]
    bands: list[Mark] = []
    lines = []
    for place, colour in zip(places, _COLOURS, strict=False):
        j = results.order[place]
        if bootstrap:
            mean = bootstrap.mean[:, j]
            std = bootstrap.std[:, j]
            label = "" if bands else "bootstrap mean ± SD"
            bands.append(Band(path.alphas, mean - std, mean + std, colour=colour, opacity=0.22, label=label))
        lines.append(Line(path.alphas, path.weights[:, j], 1.8, colour=colour))
    others = [label for label in row.labels[:MOST_LINES] if label not in names]
    return [*bands, *lines, LineLabels(lines, names, others)]


def _trace(results: Results, view: View) -> Plot:
    results.data.require_target()
    path = results.path
    row = feature_row(results)
    midway = path.weights[len(path.alphas) // 2, results.order]
    shown = np.argsort(-np.nan_to_num(np.abs(midway)))[:MOST_LINES]
    # Every second alpha is smooth enough for the thin lines.
    alphas = path.alphas[::2]
    weights = path.weights[::2, results.order[shown]].T
    named = _named_lines(results, view)
    n_named = sum(isinstance(mark, Line) for mark in named)
    label = "other features" if len(shown) > n_named else ""
    thin_lines = Line(alphas, weights, 0.8, colour="muted", opacity=0.35, label=label)
    marks = [plateau_span(results), ZERO, thin_lines, alpha_line(results), *named]

    def hit(point: int) -> Hit:
        line, i = divmod(point, len(alphas))
        return row.hit(shown[line], f"weight {number(weights[line, i])} with {ridge_at(alphas[i])}")

    title = "Each weight against alpha"
    if len(shown) < len(row.keys):
        title = f"The {len(shown)} largest weights against alpha"
    title += of_logarithm(results)
    targets = Targets(np.tile(alphas, len(shown)), weights.ravel(), hit)
    return Plot(title, alpha_axis(path.alphas), _weight_axis(results, weights), marks, targets)


def _likeness(results: Results, view: View) -> Plot:
    span = plateau_span(results, "")
    cosines = results.path.cosines(results.alpha_index)
    y = Axis("likeness (cosine)", limits=(min(0, np.nan_to_num(cosines).min()) - 0.05, 1.08))
    marks = [span, Line(results.path.alphas, cosines, 2)]
    return alpha_plot(results, f"Likeness to the pattern of {at_alpha(results)}", y, marks, cosines, "cosine")


def draw(results: Results, view: View) -> Figure:
    builders = {"Ridge trace": _trace}
    if view.with_likeness:
        builders["Likeness of the pattern"] = _likeness
    return Figure(attempts(results, view, builders), row_height=0.42, least_height=100)


FIGURE = Entry("ridge_trace", "Ridge trace", draw, (ridge_trace_table,), applies=has_target)
