"""Plots against ridge alpha."""

from collections.abc import Sequence
from functools import lru_cache

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.widgets.plotting.spec import Axis, Hit, Mark, Plot, Rule, Span, Targets

_MARGIN = 0.02  # of the log axis's length, between its left end, OLS and the smallest alpha


def at_alpha(results: Results) -> str:
    return ridge_at(results.alpha)


def ridge_at(alpha: float) -> str:
    """Without its "ridge", α would read as a significance level."""
    return f"ridge α = {number(alpha)}" if alpha else "OLS"


def alpha_axis(alphas: Array) -> Axis:
    return _alpha_axis(float(alphas[alphas > 0][0]), float(alphas[-1]), bool(alphas[0] == 0))


@lru_cache(maxsize=8)
def _alpha_axis(low: float, high: float, with_ols: bool) -> Axis:
    """Cached, so that plots share one axis and its zoom."""
    margin = (high / low) ** _MARGIN
    if not with_ols:
        return Axis("ridge α", log=True, limits=(low / margin, high))
    ols_at = low / margin**2
    return Axis("ridge α", log=True, limits=(ols_at / margin, high), zero_at=ols_at)


def alpha_plot(
    results: Results, title: str, y: Axis, marks: Sequence[Mark], values: Array, name: str
) -> Plot:
    """With the line that can be dragged. Hovering reads `values`."""
    alphas = results.path.alphas
    targets = Targets(alphas, None, lambda i: Hit(f"{ridge_at(alphas[i])}   {name} {number(values[i])}"))
    return Plot(title, alpha_axis(alphas), y, [*marks, alpha_line(results)], targets)


def alpha_line(results: Results) -> Mark:
    return Rule(results.alpha, is_alpha=True, colour="red", guide=True, label=at_alpha(results))


def plateau_span(results: Results, label: str = "predicts best") -> Mark:
    plateau = results[steps.plateau]
    return Span(plateau.low, plateau.high, colour="green", opacity=0.13, label=label)
