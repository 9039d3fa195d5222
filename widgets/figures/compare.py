"""Pinned models beside the present one: a forest plot for each target, and max VIF against alpha."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.compare import TABLES, beside_present, pinned
from softmode.analysis.pipeline.comparison import Comparison, SameTarget
from softmode.analysis.pipeline.comparison_text import interval_text
from softmode.analysis.pipeline.pins import Interval, Pin, PinnedFeature
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.verdict.rules import INTERVAL_ERRORS, Status
from softmode.widgets.figures.along_alpha import alpha_line, ridge_at
from softmode.widgets.figures.along_features import FEW, Row, row_of
from softmode.widgets.figures.entry import Entry
from softmode.widgets.figures.view import View
from softmode.widgets.figures.vif_roughness import vif_guides
from softmode.widgets.plotting.spec import Axis, Band, Figure, Line, Mark, Plot, Points, Rule, Whiskers
from softmode.widgets.plotting.theme import SERIES

_CURVES = "Max VIF"
_SPREAD = 0.7  # the share of a feature's row over which its models lie
_MARKER_SIZE = 6.0
_HOLLOW_SCALE = 0.85  # an outline makes a marker look larger
_LEAST_PIXELS = 300  # on the screen, a lower forest plot would name too few features
_MODELS_PER_LINE = 2.5  # on paper, whose intervals fit beside one line of text


@dataclass(frozen=True)
class _Series:
    """One model's weights, along the features of a plot."""

    label: str
    colour: str
    intervals: list[Interval | None]
    statuses: list[Status | None]
    is_ridge: bool

    def marks(self, places: Array, size: float, *, horizontal: bool) -> list[Mark]:
        estimate, low, high = self._columns()
        x, y = (estimate, places) if horizontal else (places, estimate)
        filled = np.array([self.is_ridge or status is Status.INTERPRETABLE for status in self.statuses])
        return [
            Whiskers(places, low, high, horizontal, colour=self.colour),
            Points(x[~filled], y[~filled], size=_HOLLOW_SCALE * size, hollow=True, colour=self.colour),
            Points(x[filled], y[filled], size=size, colour=self.colour, label=self.label),
        ]

    def curve(self, row: Row) -> list[Mark]:
        """For a spectrum, whose error bars would hide those of the other models."""
        estimate, low, high = self._columns()
        band = Band(row.places, low, high, colour=self.colour, opacity=0.25)
        return [band, row.line(estimate, self.colour, label=self.label)]

    def _columns(self) -> Array:
        unknown = (None, None, None)
        return np.array([each or unknown for each in self.intervals], float).T

    def describe(self, i: int) -> str:
        interval = self.intervals[i]
        return f"{self.label}: {interval_text(interval)} {self.statuses[i] or ''}" if interval else ""


def _colours(comparison: Comparison) -> dict[str, str]:
    return dict(zip(comparison.names, cycle(SERIES)))


def _series(pin: Pin, row: Row, colour: str, *, is_ridge: bool) -> _Series:
    by_name = {feature.name: feature for feature in pin.features}
    features = [by_name.get(name) or PinnedFeature(name, name) for name in row.keys]
    if is_ridge:
        label = f"{pin.name}, {ridge_at(pin.model.alpha)}" if pin.model else pin.name
        return _Series(label, colour, [each.ridge for each in features], [None] * len(features), is_ridge)
    statuses = [each.status for each in features]
    return _Series(pin.name, colour, [each.ols for each in features], statuses, is_ridge)


def _forest(title: str, bars: str, row: Row, models: Sequence[_Series], view: View) -> Plot:
    """Many features run along x, where families and spectra can be named."""
    horizontal = len(row.keys) <= FEW
    places = np.arange(len(row.keys), dtype=float) if horizontal else row.places
    pitch = 1.0 if horizontal else row.pitch
    size = _MARKER_SIZE if horizontal else 0.8 * row.marker_size
    marks: list[Mark] = []
    if horizontal and len(models) > 1:
        marks += [
            Rule(place - 0.5, horizontal=True, colour="faint", opacity=0.5, guide=True)
            for place in places[1:]
        ]
    for i, model in enumerate(models):
        offset = _SPREAD * pitch * ((i + 0.5) / len(models) - 0.5)
        if model.is_ridge and row.is_dense and row.is_ordered and all(model.intervals):
            marks += model.curve(row)
        else:
            marks += model.marks(places + offset, size, horizontal=horizontal)

    def describe(i: int) -> str:
        return "   ".join(filter(None, (model.describe(i) for model in models)))

    if horizontal:
        axis = Axis(f"standardised weight, {bars}", with_zero=True)
        plot = row.ranked_plot(title, axis, marks, view, lambda i: row.hit(i, describe(i)))
        return replace(plot, tallness=max(1, len(models) / _MODELS_PER_LINE))
    return row.plot(f"{title}, {bars}", Axis("standardised weight", with_zero=True), marks, view, describe)


def _forests(group: SameTarget, colours: dict[str, str], view: View) -> Iterator[Plot]:
    row = row_of(tuple(group.labels), labels=tuple(group.labels.values()))

    def forest(title: str, bars: str, *, is_ridge: bool) -> Plot:
        models = [_series(pin, row, colours[pin.name], is_ridge=is_ridge) for pin in group.pins]
        with_weights = [model for model in models if any(model.intervals)]
        plot = _forest(title, bars, row, with_weights, view)
        return replace(plot, key=f"{title}, from {group.pins[0].name}")

    if group.has_ols:
        title = f"OLS weights for {group.target} (filled: interpretable)"
        yield forest(title, "95% interval", is_ridge=False)
    if group.needs_ridge:
        title = f"Ridge weights for {group.target}"
        yield forest(title, f"mean ± {INTERVAL_ERRORS} SD", is_ridge=True)


def _curves(comparison: Comparison, more: Sequence[Mark]) -> Plot:
    alphas = np.unique(np.concatenate([pin.alphas for pin in comparison.pins]))
    colours = _colours(comparison)
    marks = vif_guides(alphas)
    for i, pin in enumerate(comparison.pins):
        x = np.array(pin.alphas)
        x[x == 0] = alphas[alphas > 0][0]  # far below λmin, ridge is OLS, so the curve is flat from there
        is_dashed = i >= len(SERIES)
        marks.append(Line(x, np.array(pin.max_vif), 1.8, is_dashed, colour=colours[pin.name], label=pin.name))
    return Plot(
        "Largest variance inflation",
        Axis("ridge α", log=True),
        Axis("max VIF", log=True),
        [*marks, *more],
        key=_CURVES,
    )


def comparison_figure(comparison: Comparison, view: View, on_curves: Sequence[Mark] = ()) -> Figure:
    colours = _colours(comparison)
    forests = [plot for group in comparison.by_target for plot in _forests(group, colours, view)]
    plots = [*forests, _curves(comparison, on_curves)]
    return Figure(plots, columns=(1.3, 1), row_height=0.42, least_height=_LEAST_PIXELS)


def draw(results: Results, view: View) -> Figure:
    try:
        on_curves = [alpha_line(results)] if results.finished(steps.path) and results.alpha else []
        return comparison_figure(beside_present(results), view, on_curves)
    except Unavailable as error:
        return Figure([Plot(_CURVES, key=_CURVES, note=error.reason)])
    except Pending:
        if not results[pinned].pins:
            return Figure([Plot(_CURVES, key=_CURVES, note="Not worked out yet", pending=True)])
        figure = comparison_figure(results[pinned], view)
        return replace(figure, plots=[replace(plot, pending=True) for plot in figure.plots])


FIGURE = Entry(
    "compare", "Compare", draw, TABLES, is_exported=lambda results, view: bool(results[pinned].pins)
)
