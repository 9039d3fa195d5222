"""The weights and the groups' joint effects that the verdict rests on."""

import numpy as np

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import attempt, feature_row, status_points
from softmode.widgets.figures.importance import ranked_bars
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Mark, Plot, Whiskers


def draw(results: Results, view: View) -> Figure:
    def features() -> Plot:
        verdict, row, order = results["verdict"], feature_row(results), results.order
        if np.isnan(verdict.errors).all():
            raise Unavailable(verdict.reasons[0])
        weights = verdict.weights[order]
        marks = [row.errors(weights, 2 * verdict.errors[order], "muted")]
        marks += status_points(row.places, weights, [verdict.statuses[j] for j in order], row.marker_size)
        title = "OLS weights ± 2 SE" + ", on rows held back" * verdict.after_selection
        return row.plot(
            title, Axis("weight", with_zero=True), marks, view, lambda i: verdict.reasons[order[i]]
        )

    def groups() -> Plot:
        found = sorted(
            (g for g in results["verdict"].groups if not np.isnan(g.std)), key=lambda g: -abs(g.effect)
        )
        if not found:
            raise Unavailable("There is no group of correlated features to judge.")
        places, effects, errors = (
            np.arange(len(found)),
            np.array([g.effect for g in found]),
            np.array([g.std for g in found]),
        )
        marks: list[Mark] = [
            Whiskers(places, effects - 2 * errors, effects + 2 * errors, True, colour="muted")
        ]
        marks += status_points(effects, places, [g.status for g in found], 6.5)

        def hit(i: int) -> Hit:
            return Hit(f"{found[i].name}   {found[i].reason}", {"selected": found[i].features})

        return ranked_bars(
            "Joint effects of groups ± 2 SE", [g.name for g in found], Axis("joint effect"), marks, view, hit
        )

    return Figure([attempt("Weights", features), attempt("Groups", groups)], (1, 1), 0.5)
