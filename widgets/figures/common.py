"""What the figures share: the feature axis, the alpha axis, and plots that are not there yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.naming import name_runs, series_axis
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.results import Pending, Results
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Hit,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Rule,
    Span,
    Targets,
    Whiskers,
)

Builders = dict[str, Callable[[], Plot]]

DENSE = 130  # features; beyond, markers would touch, so lines and bands are drawn
ZERO = Rule(0, horizontal=True, colour="faint", guide=True)
STATUS_MARKERS = {  # shape, colour, hollow
    "interpretable": ("o", "green", False),
    "negligible": ("s", "muted", True),
    "noisy": ("o", "muted", True),
    "cancelling": ("t", "red", False),
    "alpha-dependent": ("d", "orange", False),
    "unidentified": ("x", "purple", False),
}


def attempt(key: str, build: Callable[[], Plot]) -> Plot:
    """The plot or, under the title `key`, why there is none."""
    try:
        return replace(build(), key=key)
    except Unavailable as error:
        return Plot(key, key=key, note=error.reason)
    except Pending:
        return Plot(key, key=key, note="Not worked out yet", pending=True)


def attempts(builders: Builders) -> list[Plot]:
    return [attempt(key, build) for key, build in builders.items()]


@dataclass(frozen=True, eq=False)
class Row:
    """Features or terms along an axis."""

    labels: tuple[str, ...]
    names: Names
    axis: Axis
    places: Array
    pitch: float

    @property
    def marker_size(self) -> float:
        return 6.5 if len(self.labels) <= 30 else 5 if len(self.labels) <= DENSE else 3

    def highlight(self, view: View, *, horizontal: bool = False, by_index: bool = False) -> list[Mark]:
        chosen = set(view.selected)
        hits = (
            [i for i, name in enumerate(self.labels) if name in chosen or name.partition("=")[0] in chosen]
            if chosen
            else []
        )
        places, half = (np.arange(len(self.labels)), 0.5) if by_index else (self.places, self.pitch / 2)
        return [
            Span(
                places[i] - half,
                places[i] + half,
                horizontal,
                is_selection=True,
                colour="orange",
                opacity=0.3,
            )
            for i in hits[:100]
        ]

    def plot(
        self, title: str, y: Axis, marks: Sequence[Mark], view: View, describe: Callable[[int], str]
    ) -> Plot:
        targets = Targets(
            self.places,
            None,
            lambda i: Hit(f"{self.labels[i]}   {describe(i)}", {"selected": (self.labels[i],)}),
        )
        return Plot(title, self.axis, y, [*self.highlight(view), *([] if y.log else [ZERO]), *marks], targets)

    def curve(self, values: Array, colour: str = "accent", label: str = "", shape: str = "o") -> list[Mark]:
        """Values joined by a thin line, so that oscillation shows."""
        if len(values) > DENSE:
            return [Line(self.places, values, 1, colour=colour, label=label)]
        points = Points(self.places, values, shape, self.marker_size * 0.8, colour=colour, label=label)
        return [Line(self.places, values, 1, colour=colour, opacity=0.55), points]

    def errors(self, centre: Array, error: Array, colour: str = "accent", label: str = "") -> Mark:
        return Whiskers(
            self.places,
            centre - error,
            centre + error,
            colour=colour,
            label=label,
            opacity=0.3 if len(centre) > DENSE else 0.9,
        )


@lru_cache(maxsize=16)
def row_of(labels: tuple[str, ...]) -> Row:
    """A single numbered series lies on its own numeric axis."""
    series = series_axis(labels) if len(labels) >= 20 else None
    if series is None:
        names = Names(labels, tuple(name_runs(labels)))
        return Row(labels, names, Axis(names=names), np.arange(len(labels), dtype=float), 1.0)
    places = np.array(series[0])
    names = Names(tuple(f"{place:g}" for place in places), are_numbers=True)
    return Row(
        labels,
        names,
        Axis(series[1] or "channel", whole=not (places % 1).any()),
        places,
        float(np.abs(np.diff(places)).min()),
    )


def feature_row(results: Results) -> Row:
    features = results.data.features
    return row_of(tuple([features[j] for j in results.order.tolist()]))


def picked_feature(results: Results, view: View, fallback: Array) -> int:
    """The first selected feature, or else the one with the largest `fallback`."""
    data = results.data
    for name in view.selected:
        if name in data.features:
            return data.features.index(name)
        if name in data.term_names:
            return data.terms[data.term_names.index(name)].features[0]
    return int(np.argmax(np.nan_to_num(fallback, nan=-1)))


def with_unit(results: Results, name: str | None) -> str:
    unit = results.data.units.get(name or "", "")
    return f"{name} ({unit})" if unit and unit not in (name or "") else name or ""


def at_alpha(results: Results) -> str:
    return f"α = {number(results.alpha)}" if results.alpha else "OLS"


def alpha_axis(alphas: Array) -> Axis:
    return _alpha_axis(float(alphas[alphas > 0][0]), float(alphas[-1]), bool(alphas[0] == 0))


@lru_cache(maxsize=8)
def _alpha_axis(low: float, high: float, with_ols: bool) -> Axis:
    margin = (high / low) ** 0.02
    start = low / margin**2 if with_ols else low
    return Axis("ridge α", log=True, limits=(start / margin, high), zero_at=start if with_ols else None)


def alpha_plot(
    results: Results, title: str, y: Axis, marks: Sequence[Mark], values: Array, name: str
) -> Plot:
    """Against alpha, with the line that can be dragged. Hovering reads `values`."""
    alphas = results.path.alphas
    targets = Targets(alphas, None, lambda i: Hit(f"α = {number(alphas[i])}   {name} {number(values[i])}"))
    return Plot(title, alpha_axis(alphas), y, [*marks, alpha_line(results)], targets)


def alpha_line(results: Results) -> Mark:
    return Rule(results.alpha, is_alpha=True, colour="red", guide=True, label=at_alpha(results))


def plateau_span(results: Results, label: str = "plateau") -> Mark:
    plateau = results["plateau"]
    return Span(plateau.low, plateau.high, colour="green", opacity=0.13, label=label)


def band(x: Array, low: Array, high: Array, colour: str) -> Mark:
    return Band(x, low, high, colour=colour, opacity=0.22, guide=True)


def status_points(x: Array, y: Array, statuses: Sequence[str], size: float) -> list[Mark]:
    of = np.array(statuses)
    return [
        Points(
            x[chosen],
            y[chosen],
            shape,
            size * (0.8 if hollow else 1.1 if shape == "o" else 1.25),
            hollow,
            colour=colour,
            label=status,
        )
        for status, (shape, colour, hollow) in STATUS_MARKERS.items()
        if (chosen := of == status).any()
    ]


def thinned(n_rows: int, most: int = 1500) -> Array:
    """As many rows as a scatter plot can show, evenly through the table."""
    return np.linspace(0, n_rows - 1, min(n_rows, most)).round().astype(int)
