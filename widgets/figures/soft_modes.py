"""Slide the weights along a mode; and what each mode does to the VIF and to the pattern."""

import numpy as np

from softmode.analysis.linear.relations import near_relation, slide, vif_parts
from softmode.analysis.linear.ridge import roughness
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import Builders, at_alpha, attempts, feature_row, picked_feature
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Heat, Hit, Line, Names, Plot, Points, Targets

REACH = 2.0  # the slide goes this many lengths of the weight vector each way
_SOFTEST = 8


def soft_mode(results: Results, view: View) -> int:
    modes = results.modes
    last = modes.rank - 1 if results.data.is_saturated else modes.modes.shape[1] - 1
    return last if view.soft_mode is None else min(view.soft_mode, last)


def _mode_hit(modes: Spectrum, k: int) -> Hit:
    return Hit(
        f"mode {k + 1}   λ = {number(modes.eigenvalues[k])}   {near_relation(modes, k)}", {"soft_mode": k}
    )


def roughness_plot(modes: Spectrum, features: np.ndarray, picked: int | None = None) -> Plot:
    if len(features) < 2:
        raise Unavailable("Roughness needs at least two numeric features.")
    shown = np.unique(np.linspace(0, modes.rank - 1, 200).round().astype(int))
    x, y = modes.positive[shown], roughness(modes.basis[:, shown][features].T)
    marks = [Points(x, y, size=4.5), Points(x[shown == picked], y[shown == picked], size=8, colour="red")]
    targets = Targets(x, y, lambda i: _mode_hit(modes, shown[i]))
    return Plot(
        "Roughness of each mode", Axis("eigenvalue λ", log=True), Axis("S", with_zero=True), marks, targets
    )


def draw(results: Results, view: View) -> Figure:
    def slid(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        results.data.require_target()
        length = np.linalg.norm(results.modes.amplitudes(results.alpha))
        return slide(results.modes, results.alpha, soft_mode(results, view), length * steps)

    def pattern() -> Plot:
        row, weights = feature_row(results), slid(np.array([0, view.slide]))[0][:, results.order]
        marks = [*row.curve(weights[0], "muted", at_alpha(results)), *row.curve(weights[1], "accent", "slid")]
        title = f"Weights slid along mode {soft_mode(results, view) + 1}"
        return row.plot(
            title, Axis("weight", with_zero=True), marks, view, lambda i: f"w = {number(weights[1, i])}"
        )

    def cost() -> Plot:
        steps = np.append(np.linspace(-REACH, REACH, 81), [0, view.slide])
        r2 = slid(steps)[1]
        marks = [Line(steps[:-2], r2[:-2], 2), Points(steps[-1:], r2[-1:], size=8, colour="red")]
        title = f"R² = {number(r2[-1], 4)}, a change of {number(r2[-1] - r2[-2], 2)}"
        return Plot(
            title, Axis("slide, in lengths of the weight vector"), Axis("R²", limits=(0, 1.05)), marks
        )

    def parts() -> Plot:
        modes, vif = results.modes, results.path.vif[results.at]
        j = picked_feature(results, view, vif)
        values, numbers = vif_parts(modes, j, results.alpha), np.arange(1, modes.rank + 1)
        chosen = numbers == soft_mode(results, view) + 1
        marks = [Bars(numbers, values), Bars(numbers[chosen], values[chosen], colour="red")]
        title = f"VIF {number(vif[j])} of {modes.features[j]}, {at_alpha(results)}"
        return Plot(
            title,
            Axis("mode", whole=True),
            Axis("part in the VIF"),
            marks,
            Targets(numbers, None, lambda k: _mode_hit(modes, k)),
        )

    def proportions() -> Plot:
        belsley, row, order = results["belsley"], feature_row(results), results.order
        softest = np.arange(results.modes.rank)[::-1][:_SOFTEST]
        y = Axis("condition index", names=Names(tuple(number(belsley.condition_indices[k]) for k in softest)))

        def hit(cell: int) -> Hit:
            k, i = int(softest[cell // len(order)]), cell % len(order)
            text = f"{row.labels[i]}   {belsley.proportions[k, order[i]]:.0%} of its variance is from mode {k + 1}"
            return Hit(text, {"selected": (row.labels[i],), "soft_mode": k})

        marks = [
            Heat(belsley.proportions, softest, order, diverging=False),
            *row.highlight(view, by_index=True),
        ]
        return Plot(
            "Belsley's variance proportions",
            Axis(row.axis.label, names=row.names),
            y,
            marks,
            Targets(None, None, hit),
        )

    def rough() -> Plot:
        return roughness_plot(
            results.modes, results.order[results.data.is_numeric[results.order]], soft_mode(results, view)
        )

    plots: Builders = {
        "Slid weights": pattern,
        "R² along the mode": cost,
        "Parts in the VIF": parts,
        "Roughness of each mode": rough,
        "Variance proportions": proportions,
    }
    return Figure(attempts(plots), (1.4, 1), 0.3)
