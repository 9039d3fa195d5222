"""Max VIF and roughness against alpha, and the VIF of each feature."""

from contextlib import suppress

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.analyses.alpha_path import alpha_path_table, largest_vif, roughness
from softmode.analysis.pipeline.analyses.weights import Estimator, fit_of, gvif, vif_table
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.widgets.figures.along_alpha import alpha_plot, at_alpha
from softmode.widgets.figures.along_features import (
    Row,
    feature_row,
)
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Shape,
    Span,
)

_LIMIT_RULE = Rule(VIF_LIMIT, horizontal=True, colour="muted", opacity=0.6, label=f"VIF {number(VIF_LIMIT)}")
_TAIL_START = 0.25  # the alpha at which α⁻² is drawn from; there it is 16, near the limit on VIF
_INFINITY_AT = 3  # times the largest finite VIF


def vif_guides(alphas: Array) -> list[Mark]:
    """No ridge VIF exceeds 1/(4α)."""
    ends = alphas[alphas > 0][[0, -1]]
    return [
        Line(ends, 1 / (4 * ends), 1, dashed=True, colour="ink", label="upper bound 1/(4α)", guide=True),
        _LIMIT_RULE,
    ]


def _largest(results: Results, view: View) -> Plot:
    alphas = results.path.alphas
    values = results[largest_vif]
    tail = np.array([_TAIL_START, alphas[-1]])
    eigenvalues = results.modes.positive
    marks = [
        Span(eigenvalues[-1], eigenvalues[0], colour="sky", opacity=0.15, label="range of eigenvalues"),
        *vif_guides(alphas),
        Line(tail, tail**-2, 1, dashed=True, colour="green", label="strong ridge: α⁻²", guide=True),
        Line(alphas, values, 2),
    ]
    return alpha_plot(
        results, "Largest variance inflation", Axis("max VIF", log=True), marks, values, "max VIF"
    )


def _roughness(results: Results, view: View) -> Plot:
    rough = results[roughness]
    marks = [
        Rule(rough.limit, horizontal=True, dashed=True, colour="muted", label="limit of strong ridge"),
        Line(results.path.alphas, rough.along_path, 2),
    ]
    y = Axis("roughness", with_zero=True)
    return alpha_plot(results, "How much the weights zigzag", y, marks, rough.along_path, "roughness")


def _infinite(row: Row, vif: Array) -> list[Mark]:
    """Arrowheads above all the finite values."""
    is_infinite = np.isinf(vif)
    if not is_infinite.any():
        return []
    top = np.full(is_infinite.sum(), _INFINITY_AT * vif[~is_infinite].max(initial=VIF_LIMIT))
    return [Points(row.places[is_infinite], top, Shape.TRIANGLE_UP, 7, colour="red", label="infinite")]


def _of_categories(results: Results, row: Row) -> list[Mark]:
    levels = ~results.data.is_numeric[results.order]
    if not levels.any():
        return []
    values = results[gvif][results.data.term_of[results.order]]
    label = "OLS, whole category (GVIF)"
    return [Points(row.places[levels], values[levels], Shape.DASH, 10, colour="ink", label=label)]


def _by_feature(results: Results, view: View) -> Plot:
    row = feature_row(results)
    marks: list[Mark] = [_LIMIT_RULE]
    shown: dict[str, Array] = {}
    with suppress(Unavailable):  # with too few rows there is no OLS
        vif = fit_of(results, Estimator.OLS).vif
        marks += [*row.curve(vif, "orange", "OLS", Shape.SQUARE), *_infinite(row, vif)]
        marks += _of_categories(results, row)
        shown["OLS"] = vif
    if results.alpha or not shown:
        vif = fit_of(results, Estimator.RIDGE).vif
        marks += row.curve(vif, label=at_alpha(results))
        shown[at_alpha(results)] = vif

    def describe(i: int) -> str:
        return "   ".join(f"VIF {number(values[i])} with {name}" for name, values in shown.items())

    return row.plot("Variance inflation of each weight", Axis("VIF", log=True), marks, view, describe)


def draw(results: Results, view: View) -> Figure:
    builders = {"Max VIF": _largest, "Roughness": _roughness, "VIF of each weight": _by_feature}
    return Figure(attempts(results, view, builders), columns=(1, 1), row_height=0.3, least_height=150)


FIGURE = Entry("vif_roughness", "VIF and roughness", draw, (vif_table, alpha_path_table))
