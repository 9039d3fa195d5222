"""The selection methods side by side, and how often each feature is picked."""

from functools import partial

import numpy as np

from softmode.analysis.messages import Unavailable, count, listing, number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import Builders, attempts
from softmode.widgets.figures.importance import ranked_bars
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Hit, Line, Mark, Plot, Points, Rule, Targets

METHOD_STYLES = {  # label, colour, shape
    "search": ("search under the VIF cap", "blue", "o"),
    "lasso": ("lasso", "orange", "s"),
    "elastic-net": ("elastic net", "red", "d"),
    "mrmr": ("mRMR", "green", "t1"),
    "imbalance": ("information imbalance", "purple", "t"),
    "vif": ("pruning by VIF", "sky", "p"),
    "pcr": ("principal components", "muted", "+"),
}


def draw(results: Results, view: View) -> Figure:
    held_out = results.settings.holdout > 0

    def against_size(field: str, title: str, y: Axis, legend: bool = False) -> Plot:
        paths, chosen = results["comparison"].paths, results.get("selection")
        if field == "n_interpretable" and not held_out:
            raise Unavailable("With no rows held back, there is no verdict.")
        marks: list[Mark] = [Rule(results.settings.max_vif, True, dashed=True, colour="muted")] * (
            field == "max_vif"
        )
        subsets = []
        for method, (label, colour, shape) in METHOD_STYLES.items():
            path = paths.get(method, ())
            sizes, values = (
                np.array([s.size for s in path]),
                np.array([getattr(s, field) for s in path], float),
            )
            if path:
                marks += [
                    Line(sizes, values, 1.2, colour=colour),
                    Points(sizes, values, shape, 5.5, colour=colour, label=label * legend),
                ]
            subsets += path
        if chosen:
            marks.append(
                Points(
                    np.array([chosen.size]),
                    np.array([getattr(chosen, field)], float),
                    "o",
                    13,
                    True,
                    colour="ink",
                )
            )

        def hit(i: int) -> Hit:
            s = subsets[i]
            text = f"{METHOD_STYLES[s.method][0]}, {count(s.size, 'feature')}"
            text += f"   R² {number(s.held_out_r2 if held_out else s.r2)}"
            text += (
                f"   max VIF {number(s.max_vif)}   roughness {number(s.roughness)}   {listing(s.features, 3)}"
            )
            return Hit(text, {"method": s.method, "n_features": s.size} if s.features else {})

        x, values = np.array([s.size for s in subsets]), np.array([getattr(s, field) for s in subsets], float)
        if field.endswith("r2") and values.min() < -0.2:
            y = Axis(y.label, limits=(-0.2, max(values.max(), 0) + 0.05))
        return Plot(title, Axis("features", whole=True), y, marks, Targets(x, values, hit))

    def frequency() -> Plot:
        stability = results["stability"]
        order = np.argsort(-stability.frequency, kind="stable")[: np.count_nonzero(stability.frequency)]

        def hit(i: int) -> Hit:
            t = order[i]
            others = f"; stands in for {listing(stability.stand_ins[t])}" * bool(stability.stand_ins[t])
            return Hit(
                f"{stability.terms[t]}   picked in {stability.frequency[t]:.0%}{others}",
                {"selected": (stability.terms[t],)},
            )

        places, shares = np.arange(len(order)), 100 * stability.frequency[order]
        swaps = np.array([bool(stability.stand_ins[t]) for t in order], bool)
        marks = [Bars(places[~swaps], shares[~swaps], horizontal=True)]
        marks += [
            Bars(places[swaps], shares[swaps], horizontal=True, colour="orange", label="has stand-ins")
        ] * bool(swaps.any())
        return ranked_bars(
            "How often picked",
            [stability.terms[t] for t in order],
            Axis("% of resamples", limits=(0, 100)),
            marks,
            view,
            hit,
        )

    score = ("held_out_r2", "R² on rows held back") if held_out else ("r2", "R² on the rows that selected")
    plots: Builders = {
        "R²": partial(against_size, *score, Axis("R²"), True),
        "How often picked": frequency,
        "Max VIF": partial(against_size, "max_vif", "Max VIF", Axis("VIF", log=True)),
        "Interpretable weights": partial(
            against_size,
            "n_interpretable",
            "Interpretable weights",
            Axis("count", whole=True, with_zero=True),
        ),
        "Roughness": partial(against_size, "roughness", "Roughness", Axis("S", with_zero=True)),
    }
    return Figure(attempts(plots), (1.3, 1), 0.36, 200)
