"""The toy models: two correlated features, and Toeplitz blocks."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from softmode.analysis.dataset.naming import words_around_number
from softmode.analysis.linear.ridge import require_ols
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.analyses.toy import (
    CONTOUR_LOSSES,
    PairStudy,
    ToyStudy,
    toy_rows_table,
    toy_study,
)
from softmode.analysis.pipeline.results import Pending, Results
from softmode.widgets.figures.along_features import (
    WEIGHT,
    ZERO,
    Row,
    row_of,
)
from softmode.widgets.figures.entry import Entry, attempt
from softmode.widgets.figures.soft_modes import roughness_plot
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Heat,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Shape,
)


def _landscape(study: ToyStudy, pair: PairStudy) -> Plot:
    modes = study.modes
    centre = study.weights
    truth = np.asarray(study.data.true_weights)
    farthest = np.nan_to_num(np.abs(np.vstack([pair.cloud, truth]) - centre)).max()
    reach = max(1.0, 1.1 * farthest)
    losses = f"R² lost: {CONTOUR_LOSSES[0]} … {CONTOUR_LOSSES[-1]}"
    marks: list[Mark] = [
        Line(pair.contours[0], pair.contours[1], 1, colour="muted", opacity=0.6, label=losses)
    ]
    for k, name, colour in ((0, "stiff", "green"), (1, "soft", "red")):
        x, y = centre[:, None] + 2 * reach * np.outer(modes.modes[:, k], [-1, 1])
        label = f"{name} mode, λ = {number(modes.eigenvalues[k], 2)}"
        marks.append(Line(x, y, 1, dashed=True, colour=colour, label=label))
    marks.append(Points(pair.cloud[:, 0], pair.cloud[:, 1], size=3.5, opacity=0.6, label="bootstrap"))
    marks.append(Points(truth[:1], truth[1:], Shape.STAR, 13, colour="orange", label="true"))
    across, down = (
        Axis(f"{WEIGHT} of x{j + 1}", limits=(centre[j] - reach, centre[j] + reach)) for j in range(2)
    )
    return Plot("The loss around the OLS weights", across, down, marks, square=True)


def _shares(study: ToyStudy, pair: PairStudy) -> Plot:
    places = np.arange(2.0)
    marks = [
        ZERO,
        Bars(places - 0.18, pair.importance.shares, 0.35, label="fair share (INEF)"),
        Bars(places + 0.18, pair.importance.nef, 0.35, colour="orange", label="net effect (NEF)"),
    ]
    title = f"R² = {number(study.modes.r2)}, shared out"
    return Plot(title, Axis(names=Names(study.data.features)), Axis("share of R²"), marks)


def _row(study: ToyStudy) -> Row:
    """Within a Toeplitz block the features have an order, however few they are."""
    blocks = [words_around_number(name)[0] for name in study.data.features]
    is_joined = np.array([block == following for block, following in pairwise(blocks)])
    return replace(row_of(study.data.features), is_joined=is_joined)


def _weights(study: ToyStudy) -> Plot:
    require_ols(study.data)
    row = _row(study)
    truth = replace(row.line(np.asarray(study.data.true_weights), "purple", 1.5, "true"), dashed=True)
    marks = [ZERO, *row.curve(study.weights, label="OLS"), truth]
    return Plot(f"Weights, R² = {number(study.modes.r2)}", row.axis, Axis(WEIGHT), marks)


def _vectors(study: ToyStudy) -> Plot:
    modes = study.modes
    row = _row(study)
    marks: list[Mark] = [ZERO]
    for k, colour in ((0, "blue"), (modes.rank - 1, "red")):
        marks += row.curve(modes.modes[:, k], colour, f"λ = {number(modes.positive[k])}")
    return Plot("The stiffest and the softest mode", row.axis, Axis("loading"), marks)


def _matrix(study: ToyStudy) -> Plot:
    names = row_of(study.data.features).names
    order = np.arange(study.data.n_features)
    marks = [Heat(study.modes.correlation, order, order)]
    return Plot("Correlation r", Axis(names=names), Axis(names=names), marks, square=True)


def draw(results: Results, view: View) -> Figure:
    try:
        study = results[toy_study]
    except Pending, Unavailable:
        return Figure([attempt("Toy model", lambda: _matrix(results[toy_study]))])  # which says why
    if pair := study.pair:
        plots = [
            attempt("Loss", partial(_landscape, study, pair)),
            attempt("Shares", partial(_shares, study, pair)),
        ]
        return Figure(plots, columns=(1.4, 1), row_height=0.5)
    plots = [
        attempt("Weights", partial(_weights, study)),
        attempt("Modes", partial(_vectors, study)),
        attempt("Correlation", partial(_matrix, study)),
        attempt("Roughness", partial(roughness_plot, study.modes, study.roughness)),
    ]
    return Figure(plots, columns=(1, 1), row_height=0.36)


FIGURE = Entry("toy", "Toy models", draw, (toy_rows_table,), is_exported=lambda results, view: False)
