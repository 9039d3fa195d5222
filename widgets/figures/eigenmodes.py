"""The spectrum, and the picked modes with their parts in the weights."""

from functools import partial

import numpy as np

from softmode.analysis.messages import Unavailable, count, number
from softmode.analysis.pipeline.results import Pending, Results
from softmode.widgets.figures.common import ZERO, at_alpha, attempt, feature_row
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Line, Mark, Plot, Points, Rule, Targets

MOST_MODES = 3
_COLOURS = ("blue", "green", "purple")
_MODE_AXIS = Axis("mode", whole=True)


def picked_modes(results: Results, view: View) -> list[int]:
    values = results.modes.positive
    if chosen := [k for k in view.modes or () if k < len(values)]:
        return chosen
    inner = values[1:-1] if len(values) > 2 else values
    nearest = int(np.abs(np.log(inner / (results.alpha or values[-1]))).argmin()) + (len(values) > 2)
    return sorted({0, nearest, len(values) - 1})


def draw(results: Results, view: View) -> Figure:
    try:
        picked = picked_modes(results, view)
    except (Pending, Unavailable):
        picked = list(view.modes or range(MOST_MODES))

    def against_mode(title: str, y: Axis, values: np.ndarray, more: list[Mark]) -> Plot:
        modes = results.modes
        numbers = np.arange(1, modes.rank + 1)

        def hit(k: int) -> Hit:
            now = [other for other in picked if other != k] if k in picked else [k, *picked][:MOST_MODES]
            text = f"mode {k + 1}   λ = {number(modes.positive[k])}"
            return Hit(text, {"modes": tuple(now) or None, "soft_mode": k})

        marks = [*more, Line(numbers, values, 1, colour="muted")]
        marks += [Points(numbers, values, size=3, colour="ink")] * (modes.rank <= 200)
        marks += [
            Points(numbers[[k]], values[[k]], size=8, colour=c)
            for k, c in zip(picked, _COLOURS, strict=False)
        ]
        return Plot(title, _MODE_AXIS, y, marks, Targets(numbers, None, hit))

    def spectrum() -> Plot:
        modes, alpha = results.modes, results.alpha
        zeros = len(modes.features) - modes.rank
        line = Rule(
            max(alpha, 0) or modes.positive[-1] / 2,
            True,
            is_alpha=True,
            colour="red",
            label=at_alpha(results),
        )
        title = "Eigenvalues" + f", and {count(zeros, 'zero')}" * bool(zeros)
        return against_mode(title, Axis("λ", log=True), modes.positive, [line])

    def parts() -> Plot:
        results.data.require_target()
        title = f"Each mode's part in the weights, {at_alpha(results)}"
        return against_mode(
            title, Axis("(u·R)/(λ + α)", with_zero=True), results.modes.amplitudes(results.alpha), [ZERO]
        )

    def vector(slot: int) -> Plot:
        modes, row, k = results.modes, feature_row(results), picked[slot]
        amplitude = modes.amplitudes(results.alpha)[k]
        values = modes.modes[results.order, k]
        title = f"Mode {k + 1}: λ = {number(modes.positive[k])}"
        title += f", part in the weights {number(amplitude, 2)}" * (results.data.target is not None)
        marks = row.curve(values, _COLOURS[slot])
        return row.plot(title, Axis("u", with_zero=True), marks, view, lambda i: f"u = {number(values[i])}")

    vectors = [attempt(f"Picked mode {slot + 1}", partial(vector, slot)) for slot in range(len(picked))]
    return Figure(
        [attempt("Eigenvalues", spectrum), *vectors, attempt("Parts in the weights", parts)], row_height=0.21
    )
