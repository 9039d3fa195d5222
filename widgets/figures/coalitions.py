"""What each feature would add to a picked set of others, and how its gain changes as that set grows."""

from dataclasses import replace

import numpy as np

from softmode.analysis.messages import count, number
from softmode.analysis.pipeline.analyses.importance import coalition_gains, gain_by_size_table, importance
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_features import (
    FEW,
    ZERO,
    feature_row,
    term_row,
)
from softmode.widgets.figures.entry import Entry, attempts, has_target
from softmode.widgets.figures.importance import share_factor
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Hit,
    Line,
    Plot,
    Points,
    Rule,
    Targets,
)

_R2_DECIMALS = 9  # beyond them, the R² of the empty coalition is rounding
_MOST_ON_PAPER = 20  # features; more would stretch the plot beside them


def _with(members: tuple[str, ...]) -> str:
    if not members:
        return "With no feature"
    return f"With {members[0]}" if len(members) == 1 else f"With the {len(members)} that are ticked"


def _outsiders(results: Results, view: View) -> Plot:
    coalition = results[coalition_gains]
    inside = tuple(coalition.terms[term] for term in coalition.members)
    outside = [term for term in np.argsort(-coalition.gains, kind="stable") if term not in coalition.members]
    order = [*coalition.members, *outside]
    gains = coalition.gains[order]
    row = term_row(results, [coalition.terms[term] for term in order])

    def hit(i: int) -> Hit:
        name = row.keys[i]
        if name in inside:
            rest = tuple(member for member in inside if member != name)
            return Hit(f"{row.labels[i]}   is in; click to take it out", {View.coalition: rest})
        text = f"{row.labels[i]}   would add {number(gains[i])}; click to add it"
        return Hit(text, {View.coalition: (*inside, name)})

    members = row.labels[: len(inside)]
    ticked = replace(row, labels=(*(f"✓ {label}" for label in members), *row.labels[len(inside) :]))
    title = f"{_with(members)}: R² = {number(round(coalition.r2, _R2_DECIMALS))}"
    marks = [Bars(np.arange(len(order)), gains, horizontal=True)]
    plot = ticked.ranked_plot(title, Axis("R² that each would add"), marks, view, hit)
    return replace(plot, most_on_paper=_MOST_ON_PAPER)


def _gain(results: Results, view: View) -> Plot:
    """For the first selected term, or else the one with the largest share."""
    found = results[importance]
    features = feature_row(results)
    term_of = dict(zip(features.keys, features.terms, strict=True))
    selected = {term_of.get(name, name) for name in view.selected}
    term = next((t for t, name in enumerate(found.terms) if name in selected), int(found.shares.argmax()))
    factor = share_factor(found, view)
    gains = factor * found.gain_by_size[term]
    sizes = found.sizes
    mean = Rule(
        factor * found.shares[term], horizontal=True, dashed=True, colour="muted", label="its mean, the INEF"
    )
    marks = [ZERO, mean, Line(sizes, gains)]
    if len(found.terms) <= FEW:
        marks.append(Points(sizes, gains))
    targets = Targets(
        sizes,
        None,
        lambda k: Hit(f"joining {count(round(sizes[k]), 'other')}   mean gain {number(gains[k])}"),
    )
    x = Axis("features already in the model", whole=True)
    y = Axis("mean gain, % of R²" if view.percent else "mean gain in R²", with_zero=True)
    return Plot(f"Gain from {term_row(results, found.terms).labels[term]}", x, y, marks, targets)


def draw(results: Results, view: View) -> Figure:
    plots = attempts(results, view, {"Coalition": _outsiders, "Gain by coalition size": _gain})
    return Figure(plots, columns=(1, 1), row_height=0.42, least_height=200)


FIGURE = Entry(
    "coalitions",
    "Coalitions",
    draw,
    (gain_by_size_table,),
    is_exported=lambda results, view: bool(view.coalition),
    applies=has_target,
)
