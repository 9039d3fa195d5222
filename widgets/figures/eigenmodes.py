"""The spectrum, and the picked modes with their parts in the weights."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable, count, number
from softmode.analysis.pipeline.analyses.modes import eigenmodes_table
from softmode.analysis.pipeline.results import Pending, Results
from softmode.widgets.figures.along_alpha import at_alpha
from softmode.widgets.figures.along_features import (
    ZERO,
    feature_row,
)
from softmode.widgets.figures.entry import Builder, Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Hit,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Targets,
)

_COLOURS = ("blue", "green", "purple")  # of the picked modes
MOST_MODES = len(_COLOURS)
_MOST_DOTS = 200  # modes; beyond, their dots would merge into the line
_MODE_AXIS = Axis("mode, from stiff to soft", whole=True)


def picked_modes(results: Results, view: View) -> list[int]:
    """The user's; else the stiffest, the softest, and of the others the nearest to alpha."""
    eigenvalues = results.modes.positive
    if chosen := [k for k in view.modes or () if k < len(eigenvalues)]:
        return chosen
    picked = {0, len(eigenvalues) - 1}
    if len(eigenvalues) > 2:
        ratios = eigenvalues[1:-1] / float(results.alpha or eigenvalues[-1])
        distances = np.abs(np.log(ratios))
        picked.add(1 + int(distances.argmin()))
    return sorted(picked)


def _against_mode(results: Results, view: View, title: str, y: Axis, values: Array, guide: Mark) -> Plot:
    modes = results.modes
    picked = picked_modes(results, view)
    numbers = np.arange(1, modes.rank + 1)

    def hit(k: int) -> Hit:
        toggled = [other for other in picked if other != k] if k in picked else [k, *picked][:MOST_MODES]
        text = f"mode {k + 1}   λ = {number(modes.positive[k])}"
        return Hit(text, {View.modes: tuple(toggled) or None, View.soft_mode: k})

    marks = [guide, Line(numbers, values, 1, colour="muted")]
    if modes.rank <= _MOST_DOTS:
        marks.append(Points(numbers, values, size=3, colour="ink"))
    for k, colour in zip(picked, _COLOURS, strict=False):
        marks.append(Points(numbers[[k]], values[[k]], size=8, colour=colour, label=f"mode {k + 1}"))
    return Plot(title, _MODE_AXIS, y, marks, Targets(numbers, None, hit))


def _spectrum(results: Results, view: View) -> Plot:
    modes = results.modes
    level = results.alpha or modes.positive[-1] / 2  # OLS is drawn just below the softest mode
    line = Rule(level, horizontal=True, is_alpha=True, colour="red", label=at_alpha(results))
    title = "Eigenvalues of the correlations"
    if n_zeros := len(modes.features) - modes.rank:
        title += f", and {count(n_zeros, 'zero')}"
    return _against_mode(results, view, title, Axis("eigenvalue λ", log=True), modes.positive, line)


def _parts(results: Results, view: View) -> Plot:
    results.data.require_target()
    title = f"Each mode's part in the weights, {at_alpha(results)}"
    y = Axis("standardised amplitude", with_zero=True)
    return _against_mode(results, view, title, y, results.modes.amplitudes(results.alpha), ZERO)


def _vector(results: Results, view: View, slot: int) -> Plot:
    modes = results.modes
    row = feature_row(results)
    k = picked_modes(results, view)[slot]
    values = modes.modes[results.order, k]
    title = f"Mode {k + 1}: λ = {number(modes.positive[k])}"
    marks = row.pattern(values, _COLOURS[slot])
    plot = row.plot(
        title, Axis("loading", with_zero=True), marks, view, lambda i: f"loading {number(values[i])}"
    )
    return replace(plot, is_wide=True, tallness=0.55)


def draw(results: Results, view: View) -> Figure:
    try:
        n_picked = len(picked_modes(results, view))
    except Pending, Unavailable:
        n_picked = len(view.modes) if view.modes else MOST_MODES
    builders: dict[str, Builder] = {"Eigenvalues": _spectrum, "Parts in the weights": _parts}
    for slot in range(n_picked):
        builders[f"Picked mode {slot + 1}"] = partial(_vector, slot=slot)
    return Figure(attempts(results, view, builders), columns=(1, 1), row_height=0.26, least_height=150)


FIGURE = Entry("eigenmodes", "Eigenmodes", draw, (eigenmodes_table,))
