"""Slide the weights along a mode; and what each mode does to the VIF and to the pattern."""

from functools import partial

import numpy as np

from softmode.analysis.linear.relations import near_relation, vif_parts
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import number
from softmode.analysis.pipeline.analyses.modes import (
    ModeRoughness,
    belsley,
    mode_roughness,
    slid_weights,
    soft_modes_table,
)
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_alpha import at_alpha
from softmode.widgets.figures.along_features import (
    WEIGHT,
    ZERO,
    feature_row,
    picked_feature,
)
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Heat,
    Hit,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Targets,
)

REACH = 2.0  # the slide goes this many lengths of the weight vector each way
_SLIDES = np.linspace(-REACH, REACH, 81)
_N_SOFTEST = 6  # modes in the map of variance proportions; more labels do not fit one column of a journal


def softest_mode(results: Results) -> int:
    """An exact dependency is the softest mode, unless it is one of the many that too few rows leave."""
    modes = results.modes
    return modes.rank - 1 if modes.needs_ridge else modes.modes.shape[1] - 1


def soft_mode(results: Results, view: View) -> int:
    softest = softest_mode(results)
    return softest if view.soft_mode is None else min(view.soft_mode, softest)


def _mode_hit(modes: Spectrum, k: int) -> Hit:
    text = f"mode {k + 1}   λ = {number(modes.eigenvalues[k])}   {near_relation(modes, k)}"
    return Hit(text, {View.soft_mode: k})


def roughness_plot(modes: Spectrum, found: ModeRoughness, picked: int | None = None) -> Plot:
    x = found.eigenvalues
    y = found.roughness
    is_picked = found.modes == picked
    label = f"mode {found.modes[is_picked][0] + 1}" if is_picked.any() else ""
    marks = [Points(x, y, size=4.5), Points(x[is_picked], y[is_picked], size=8, colour="red", label=label)]
    targets = Targets(x, y, lambda i: _mode_hit(modes, found.modes[i]))
    return Plot(
        "How much each mode zigzags",
        Axis("eigenvalue λ", log=True),
        Axis("roughness", with_zero=True),
        marks,
        targets,
    )


def _pattern(results: Results, view: View) -> Plot:
    row = feature_row(results)
    mode = soft_mode(results, view)
    weights, _ = slid_weights(results, mode, np.array([0, view.slide]))
    start, slid = weights[:, results.order]
    moved = row.pattern(slid, "sky", "after")
    marks = [*moved, *row.curve(start, "ink", f"before ({at_alpha(results)})")]
    title = f"The weights, moved along mode {mode + 1}"
    return row.plot(title, Axis(WEIGHT, with_zero=True), marks, view, lambda i: f"w = {number(slid[i])}")


def _cost(results: Results, view: View) -> Plot:
    mode = soft_mode(results, view)
    _, along = slid_weights(results, mode, _SLIDES)
    _, (start, slid) = slid_weights(results, mode, np.array([0, view.slide]))
    marks = [
        Line(_SLIDES, along, 1.5, colour="ink"),
        Points(np.array([view.slide]), np.array([slid]), size=8, colour="sky", label="after"),
    ]
    title = f"That changes R² by {number(slid - start, 2)}"
    return Plot(title, Axis("move (1 = the weights' norm)"), Axis("R²", limits=(0, 1.05)), marks)


def _parts(results: Results, view: View) -> Plot:
    modes = results.modes
    vif = results.path.vif[results.alpha_index, results.order]
    place = picked_feature(results, view, vif)
    parts = vif_parts(modes, results.order[place], results.alpha)
    numbers = np.arange(1, modes.rank + 1)
    mode = soft_mode(results, view)
    marks: list[Mark] = [ZERO, Bars(numbers, parts)]
    if mode < modes.rank:  # a marker, since its bar may be too low to be seen
        marks.append(Points(numbers[[mode]], parts[[mode]], size=8, colour="red", label=f"mode {mode + 1}"))
    name = feature_row(results).labels[place]
    title = f"Each mode's part in the VIF of {name}, {at_alpha(results)}"
    targets = Targets(numbers, None, partial(_mode_hit, modes))
    return Plot(
        title,
        Axis("mode, from stiff to soft", whole=True),
        Axis(f"part of VIF = {number(vif[place])}"),
        marks,
        targets,
    )


def _roughness(results: Results, view: View) -> Plot:
    return roughness_plot(results.modes, results[mode_roughness], soft_mode(results, view))


def _proportions(results: Results, view: View) -> Plot:
    found = results[belsley]
    row = feature_row(results)
    order = results.order
    softest = np.arange(results.modes.rank)[::-1][:_N_SOFTEST]

    def hit(cell: int) -> Hit:
        down, across = divmod(cell, len(softest))
        k = int(softest[across])
        text = f"{row.labels[down]}   {found.proportions[k, order[down]]:.0%} of its variance is from mode {k + 1}"
        return Hit(text, {View.selected: (row.keys[down],), View.soft_mode: k})

    stripes = row.highlight(view, horizontal=True, by_index=True)
    marks = [Heat(found.proportions.T, order, softest, lowest=0), *stripes]
    indices = Names(tuple(number(index, 2) for index in found.condition_indices[softest]))
    x = Axis("centred condition index of the mode", names=indices)
    y = Axis(row.axis.label, names=row.names)
    title = "Share of each OLS weight's variance, by mode (Belsley)"
    return Plot(title, x, y, marks, Targets(None, None, hit), is_wide=True)


def draw(results: Results, view: View) -> Figure:
    builders = {
        "Moved weights": _pattern,
        "R² along the mode": _cost,
        "Parts in the VIF": _parts,
        "Roughness of each mode": _roughness,
    }
    if view.with_belsley:  # first, so that it comes into view
        builders = {"Variance proportions": _proportions, **builders}
    return Figure(attempts(results, view, builders), columns=(1.6, 1), row_height=0.3, least_height=150)


FIGURE = Entry("soft_modes", "Soft modes", draw, (soft_modes_table,))
