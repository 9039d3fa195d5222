"""The selection methods side by side, and how often each feature is picked."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.fields import Changes
from softmode.analysis.messages import Unavailable, count, listing, number
from softmode.analysis.pipeline.analyses.selection import (
    comparison,
    selection,
    selection_stability_table,
    selection_table,
    stability,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.selection.methods import PRINCIPAL_COMPONENTS
from softmode.analysis.selection.subsets import Selection
from softmode.analysis.settings import Method, Settings
from softmode.widgets.figures.along_features import (
    term_row,
)
from softmode.widgets.figures.alpha_scores import LOWEST_SCORE
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Hit,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Shape,
    Targets,
)

_MOST_ON_PAPER = 12  # features; more would stretch the plot beside them


class _Style(NamedTuple):
    colour: str
    shape: Shape


_STYLES: dict[str, _Style] = {
    Method.SEARCH: _Style("blue", Shape.CIRCLE),
    Method.LASSO: _Style("orange", Shape.SQUARE),
    Method.ELASTIC_NET: _Style("red", Shape.DIAMOND),
    Method.MRMR: _Style("green", Shape.TRIANGLE_UP),
    Method.IMBALANCE: _Style("purple", Shape.TRIANGLE_DOWN),
    Method.VIF: _Style("sky", Shape.PENTAGON),
    PRINCIPAL_COMPONENTS: _Style("muted", Shape.PLUS),
}


def _label(method: str) -> str:
    return Settings.method.options.get(method, "principal components")


def _score(subset: Selection) -> float:
    return subset.r2 if np.isnan(subset.held_out_r2) else subset.held_out_r2


def _hit(data: Dataset, subset: Selection) -> Hit:
    parts = [
        f"{_label(subset.method)}, {count(subset.size, 'feature')}",
        f"R² {number(_score(subset))}",
        f"max VIF {number(subset.max_vif)}",
        f"roughness {number(subset.roughness)}",
        listing(map(data.label, subset.features), 3),
    ]
    choose: Changes = {Settings.method: subset.method, Settings.n_features: subset.size}
    return Hit("   ".join(parts), choose if subset.features else {})


def _against_size(
    results: Results,
    title: str,
    y: Axis,
    value_of: Callable[[Selection], float | None],
    *,
    legend: bool = False,
) -> Plot:
    def points(subsets: list[Selection]) -> tuple[Array, Array]:
        return np.array([subset.size for subset in subsets]), np.array(list(map(value_of, subsets)), float)

    paths = results[comparison].paths
    marks: list[Mark] = []
    drawn: list[Selection] = []
    for method, style in _STYLES.items():
        if path := list(paths.get(method, ())):
            label = _label(method) if legend else ""
            marks.append(Line(*points(path), 1.2, colour=style.colour))
            marks.append(Points(*points(path), style.shape, 5.5, colour=style.colour, label=label))
            drawn += path
    if chosen := results.get(selection):
        marks.append(Points(*points([chosen]), Shape.CIRCLE, 13, hollow=True, colour="ink", label="chosen"))
    return Plot(
        title,
        Axis("features", whole=True),
        y,
        marks,
        Targets(*points(drawn), lambda i: _hit(results.data, drawn[i])),
    )


def _r2(results: Results, view: View) -> Plot:
    title = "R² on rows held back" if results.settings.holdout else "R² on the rows that selected"
    scores = [_score(subset) for path in results[comparison].paths.values() for subset in path]
    limits = (LOWEST_SCORE, max(*scores, 0) + 0.05) if min(scores) < LOWEST_SCORE else None
    return _against_size(results, title, Axis("R²", limits=limits), _score, legend=True)


def _max_vif(results: Results, view: View) -> Plot:
    plot = _against_size(
        results, "Largest variance inflation", Axis("max VIF", log=True), lambda subset: subset.max_vif
    )
    cap = Rule(results[selection].cap, horizontal=True, dashed=True, colour="muted", label="the cap")
    return replace(plot, marks=[cap, *plot.marks])


def _interpretable(results: Results, view: View) -> Plot:
    if not results.settings.holdout:
        raise Unavailable("With no rows held back, there is no verdict.")
    if not any(subset.n_interpretable for path in results[comparison].paths.values() for subset in path):
        raise Unavailable("No subset has an interpretable weight.")
    y = Axis("count", whole=True, with_zero=True)
    return _against_size(results, "Interpretable weights", y, lambda subset: subset.n_interpretable)


def _roughness(results: Results, view: View) -> Plot:
    return _against_size(
        results,
        "How much the weights zigzag",
        Axis("roughness", with_zero=True),
        lambda subset: subset.roughness,
    )


def _frequency(results: Results, view: View) -> Plot:
    found = results[stability]
    order = np.argsort(-found.frequency, kind="stable")[: np.count_nonzero(found.frequency)]
    row = term_row(results, [found.terms[term] for term in order])

    def hit(i: int) -> Hit:
        return row.hit(i, f"picked in {found.frequency[order[i]]:.0%}")

    marks = [Bars(np.arange(len(order)), 100 * found.frequency[order], horizontal=True)]
    plot = row.ranked_plot("How often picked", Axis("% of resamples", limits=(0, 100)), marks, view, hit)
    return replace(plot, most_on_paper=_MOST_ON_PAPER)


def draw(results: Results, view: View) -> Figure:
    builders = {
        "R²": _r2,
        "How often picked": _frequency,
        "Max VIF": _max_vif,
        "Interpretable weights": _interpretable,
        "Roughness": _roughness,
    }
    return Figure(attempts(results, view, builders), columns=(1.3, 1), row_height=0.36, least_height=200)


def _has_run(results: Results, view: View) -> bool:
    return results.peek(comparison) is not None


FIGURE = Entry(
    "other_methods", "Other methods", draw, (selection_table, selection_stability_table), is_exported=_has_run
)
