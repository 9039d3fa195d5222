"""The toy models: two correlated features, and Toeplitz blocks."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.linear.ridge import require_ols
from softmode.analysis.messages import number
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.toy_study import ToyStudy, study
from softmode.widgets.figures.common import ZERO, Builders, attempt, attempts, row_of
from softmode.widgets.figures.soft_modes import roughness_plot
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Heat, Line, Mark, Names, Plot, Points


def draw(results: Results, view: View) -> Figure:
    toy = study(view.toy)
    if view.toy.kind == "pair":
        return Figure(
            [attempt("Loss", partial(_landscape, toy)), attempt("Shares", partial(_shares, toy))],
            (1.4, 1),
            0.5,
        )
    row, order, plain = row_of(toy.data.features), np.arange(toy.data.n_features), View()

    def weights() -> Plot:
        require_ols(toy.data)
        marks = row.curve(toy.weights, label="OLS")
        marks.append(
            Line(row.places, np.asarray(toy.data.true_weights), dashed=True, colour="purple", label="true")
        )
        return replace(
            row.plot(f"Weights, R² = {number(toy.modes.r2)}", Axis("weight"), marks, plain, str), targets=None
        )

    def vectors() -> Plot:
        marks: list[Mark] = []
        for k, colour in ((0, "blue"), (toy.modes.rank - 1, "red")):
            marks += row.curve(toy.modes.modes[:, k], colour, f"λ = {number(toy.modes.positive[k])}")
        return replace(
            row.plot("The stiffest and the softest mode", Axis("u"), marks, plain, str), targets=None
        )

    def matrix() -> Plot:
        return Plot(
            "Correlation",
            Axis(names=row.names),
            Axis(names=row.names),
            [Heat(toy.modes.correlation, order, order)],
            square=True,
        )

    plots: Builders = {
        "Weights": weights,
        "Modes": vectors,
        "Correlation": matrix,
        "Roughness": partial(roughness_plot, toy.modes, order),
    }
    return Figure(attempts(plots), (1, 1), 0.36)


def _landscape(toy: ToyStudy) -> Plot:
    modes, centre, cloud, truth = (
        toy.modes,
        toy.weights,
        np.asarray(toy.cloud),
        np.asarray(toy.data.true_weights),
    )
    angles = np.linspace(0, 2 * np.pi, 97)
    ring = modes.whitener @ np.array([np.cos(angles), np.sin(angles)])
    rings = centre[:, None, None] + np.sqrt([0.003, 0.01, 0.03, 0.1, 0.3])[:, None] * ring[:, None]
    reach = max(1.0, 1.1 * np.nan_to_num(np.abs(np.vstack([cloud, truth]) - centre)).max())
    marks: list[Mark] = [
        Line(rings[0], rings[1], 1, colour="muted", opacity=0.6, label="R² lost: 0.003 … 0.3")
    ]
    for k, name, colour in ((0, "stiff", "green"), (1, "soft", "red")):
        ends = centre[:, None] + 2 * reach * np.outer(modes.modes[:, k], [-1, 1])
        marks.append(
            Line(
                ends[0],
                ends[1],
                1,
                True,
                colour=colour,
                label=f"{name} mode, λ = {number(modes.eigenvalues[k], 2)}",
            )
        )
    marks.append(Points(cloud[:, 0], cloud[:, 1], size=3.5, opacity=0.6, label="bootstrap"))
    marks.append(Points(truth[:1], truth[1:], "star", 13, colour="orange", label="true"))
    x, y = (Axis(f"weight of x{j + 1}", limits=(centre[j] - reach, centre[j] + reach)) for j in range(2))
    return Plot("The loss around the OLS weights", x, y, marks, square=True)


def _shares(toy: ToyStudy) -> Plot:
    assert toy.importance is not None
    places = np.arange(2.0)
    marks = [
        ZERO,
        Bars(places - 0.18, toy.importance.shares, 0.35, label="INEF"),
        Bars(places + 0.18, toy.importance.nef, 0.35, colour="orange", label="NEF"),
    ]
    return Plot(
        f"R² = {number(toy.modes.r2)}, shared out",
        Axis(names=Names(toy.data.features)),
        Axis("share of R²"),
        marks,
    )
