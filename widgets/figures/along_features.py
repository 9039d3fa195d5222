"""Plots with features or terms along one axis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.dataset.naming import LONG_SERIES, name_runs
from softmode.analysis.dataset.terms import without_unit
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.ordering import Series, find_series, joined_to_next
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.grid import MOST_NAMES
from softmode.widgets.plotting.name_ticks import has_groups
from softmode.widgets.plotting.spec import (
    Axis,
    Backdrop,
    Bars,
    Family,
    Hit,
    Line,
    Mark,
    Names,
    Plot,
    PointLabels,
    Points,
    Rule,
    Shape,
    Span,
    Targets,
    Whiskers,
)

FEW = 30  # features; up to here, markers have their full size
DENSE = 130  # features; beyond, markers would touch, so lines and bands are drawn
_DENSE_SPECTRUM = 60  # channels
ZERO = Rule(0, horizontal=True, colour="faint", guide=True)
WEIGHT = "standardised weight"
_ALL_NAMED = 40  # features; beyond, the axis may label only their groups, so those that matter are named
_MOST_POINTED_OUT = 6
_MOST_LISTED = 2  # features beside a spectrum, in one label of the axis
_PEAKS_ALONG = 25  # a peak is the highest within this fraction of a series, to either side
_SMOOTH = 1.0  # the mean square step of a mean spectrum is below this many variances; that of noise is 2
_QUANTITIES = {  # for channels that are named by a number and a unit alone
    "nm": "wavelength (nm)",
    "µm": "wavelength (µm)",
    "cm-1": "wavenumber (cm⁻¹)",
    "Hz": "frequency (Hz)",
}
_MOST_STRIPES = 100  # of the selection; more would slow the drawing and show nothing new


@dataclass(frozen=True, eq=False)
class Row:
    """Features or terms along an axis."""

    keys: tuple[str, ...]  # their names in the data set, which a click selects
    terms: tuple[str, ...]  # the term of each
    labels: tuple[str, ...]  # as they are shown
    names: Names
    axis: Axis
    places: Array
    pitch: float  # the distance between neighbours
    is_joined: Array  # for each but the last, whether it and the next are neighbours in a series
    behind: tuple[Mark, ...] = ()  # the mean spectrum

    @property
    def is_ordered(self) -> bool:
        """Whether most of them lie along a series."""
        return 2 * int(self.is_joined.sum()) > len(self.is_joined)

    @property
    def is_dense(self) -> bool:
        return len(self.keys) > (_DENSE_SPECTRUM if self.names.are_numbers else DENSE)

    @property
    def marker_size(self) -> float:
        if len(self.keys) <= FEW:
            return 6.5
        return 3 if self.is_dense else 5

    def hit(self, i: int, description: str) -> Hit:
        return Hit(f"{self.labels[i]}   {description}", {View.selected: (self.keys[i],)})

    def highlight(self, view: View, *, horizontal: bool = False, by_index: bool = False) -> list[Mark]:
        """Stripes behind what is selected. `by_index` is for an axis that counts 0, 1, 2…"""
        chosen = set(view.selected)
        if not chosen:
            return []
        hits = [i for i, key in enumerate(self.keys) if key in chosen or self.terms[i] in chosen]
        places = np.arange(len(self.keys)) if by_index else self.places
        half = 0.5 if by_index else self.pitch / 2
        return [
            Span(place - half, place + half, horizontal, is_selection=True, colour="orange", opacity=0.3)
            for place in places[hits[:_MOST_STRIPES]]
        ]

    def plot(
        self, title: str, y: Axis, marks: Sequence[Mark], view: View, describe: Callable[[int], str]
    ) -> Plot:
        """With the features along x. The layout turns it if their names do not fit there."""
        behind = [*self.behind, *self.highlight(view)]
        if not y.log:
            behind.append(ZERO)
        targets = Targets(self.places, None, lambda i: self.hit(i, describe(i)))
        return Plot(title, self.axis, y, [*behind, *marks], targets)

    def ranked_plot(
        self, title: str, x: Axis, marks: Sequence[Mark], view: View, hit: Callable[[int], Hit]
    ) -> Plot:
        """With the features down the side, at 0, 1, 2…: as many as can be named, and the rest a drag away."""
        y = _side_axis(self.labels)
        stripes = self.highlight(view, horizontal=True, by_index=True)
        targets = Targets(None, np.arange(len(self.keys)), hit)
        return Plot(title, x, y, [*stripes, Rule(0, colour="faint"), *marks], targets, is_turned=True)

    def curve(
        self, values: Array, colour: str = "accent", label: str = "", shape: Shape = Shape.CIRCLE
    ) -> list[Mark]:
        """Markers, joined within a series by a thin line, so that oscillation shows."""
        if self.is_dense and self.is_joined.all():
            return [self.line(values, colour, label=label)]
        points = Points(self.places, values, shape, self.marker_size * 0.8, colour=colour, label=label)
        return [replace(self.line(values, colour), opacity=0.55), points]

    def line(self, values: Array, colour: str, width: float = 1, label: str = "") -> Line:
        """It joins only neighbours in a series."""
        breaks = np.flatnonzero(~self.is_joined) + 1
        x = np.insert(self.places, breaks, np.nan)
        y = np.insert(np.asarray(values, float), breaks, np.nan)
        return Line(x, y, width, colour=colour, label=label)

    def pattern(self, values: Array, colour: str, label: str = "") -> list[Mark]:
        """A curve along a series, and else bars."""
        if self.is_ordered:
            return self.curve(values, colour, label)
        return [Bars(self.places, values, 0.7 * self.pitch, colour=colour, label=label)]

    def pointed_out(self, values: Array, chosen: Iterable[int]) -> list[Mark]:
        """The names of the first of these features, where the axis does not give every name."""
        if len(self.keys) <= _ALL_NAMED:
            return []
        chosen = [*self._outside_the_families(), *chosen]
        texts = {int(i): self.labels[i] for i in islice(chosen, _MOST_POINTED_OUT)}
        return [PointLabels(self.places, values, texts, colour="ink")] if texts else []

    def _outside_the_families(self) -> list[int]:
        """A few further features beside a spectrum share one label on the axis."""
        others = set(range(len(self.keys))) if self.names.families else set()
        for family in self.names.families:
            others -= set(range(family.start, family.start + len(family.numbers)))
        return sorted(others) if len(others) <= _MOST_POINTED_OUT // 2 else []

    def peaks(self, sizes: Array, most: int) -> list[int]:
        """Where `sizes` is largest, the largest first. Along a series, each peak counts once."""
        sizes = np.nan_to_num(sizes)
        reach = len(self.keys) // _PEAKS_ALONG if self.is_ordered else 0
        nearby = sliding_window_view(np.pad(sizes, reach, mode="edge"), 2 * reach + 1)
        tops = np.flatnonzero(sizes >= nearby.max(axis=1))
        return [int(i) for i in tops[np.argsort(-sizes[tops], kind="stable")[:most]]]

    def errors(self, centre: Array, error: Array, colour: str = "accent", label: str = "") -> Whiskers:
        opacity = 0.45 if self.is_dense else 0.9
        return Whiskers(
            self.places, centre - error, centre + error, colour=colour, label=label, opacity=opacity
        )


@lru_cache(maxsize=16)
def _side_axis(labels: tuple[str, ...]) -> Axis:
    """Cached, so that plots of the same names share them."""
    return Axis(names=Names(labels), only_legible=True)


@lru_cache(maxsize=16)
def row_of(
    keys: tuple[str, ...], terms: tuple[str, ...] | None = None, labels: tuple[str, ...] | None = None
) -> Row:
    """A single numbered series lies on its own numeric axis. The cache lets plots share an axis."""
    terms = terms or keys
    labels = labels or keys
    all_series = find_series(labels)
    is_joined = joined_to_next(all_series, len(labels))
    if len(all_series) == 1 and len(all_series[0].numbers) == len(labels):
        places = all_series[0].numbers
        names = Names(tuple(f"{place:g}" for place in places), are_numbers=True)
        axis = _channel_axis(all_series[0].title, places)
        return Row(keys, terms, labels, names, axis, places, float(np.abs(np.diff(places)).min()), is_joined)
    names = _names(labels, all_series)
    return Row(
        keys, terms, labels, names, Axis(names=names), np.arange(len(keys), dtype=float), 1.0, is_joined
    )


def _channel_axis(title: str, numbers: Array) -> Axis:
    label = _QUANTITIES.get(title, title)
    if len(label) <= 1:  # the x of x_001 says nothing
        label = "channel"
    return Axis(label, whole=not (numbers % 1).any(), is_channel=True)


def _names(labels: tuple[str, ...], all_series: Sequence[Series]) -> Names:
    """Families stand side by side, each along its own numbers."""
    is_many = len(labels) > _ALL_NAMED
    if not all_series:
        groups = tuple(name_runs(labels))
        if len({label for label, _, _ in groups}) < len(groups):  # two of one name would say nothing
            groups = ()
        names = Names(labels, groups)
        return replace(names, go_by_group=is_many if has_groups(names) else len(labels) > MOST_NAMES)
    runs = tuple((series.title, series.start, series.stop) for series in all_series)
    if len(runs) == 1:
        (only,) = all_series
        runs = (
            *_few_together(labels, 0, only.start),
            (_channel_axis(only.title, only.numbers).label, only.start, only.stop),
            *_few_together(labels, only.stop, len(labels)),
        )
    families = tuple(Family(series.start, tuple(f"{n:g}" for n in series.numbers)) for series in all_series)
    are_all_members = sum(len(family.numbers) for family in families) == len(labels)
    return Names(labels, runs, go_by_group=is_many or are_all_members, families=families)


def _few_together(labels: tuple[str, ...], start: int, stop: int) -> list[tuple[str, int, int]]:
    """One label for the features on one side of a spectrum, if there are any."""
    if start == stop:
        return []
    is_few = stop - start <= _MOST_LISTED
    return [(", ".join(labels[start:stop]) if is_few else "other features", start, stop)]


def _over_the_mean(row: Row, data: Dataset) -> Row:
    """The row itself, unless it is a spectrum, alone or beside other features."""
    channels = slice(None) if row.names.are_numbers else slice(0)
    if len(row.names.families) == 1:
        (family,) = row.names.families
        channels = slice(family.start, family.start + len(family.numbers))
    keys = row.keys[channels]
    mean_of = dict(zip(data.features, data.mean.tolist(), strict=False))
    if len(keys) < LONG_SERIES or not all(key in mean_of for key in keys):
        return row
    mean = np.array([mean_of[key] for key in keys])
    if np.square(np.diff(mean)).mean() >= _SMOOTH * mean.var():
        return row
    is_treated = data.choices.snv or data.choices.derivative
    label = "mean spectrum, treated" if is_treated else "mean spectrum"
    return replace(
        row, behind=(Backdrop(row.places[channels], mean, colour="muted", opacity=0.14, label=label),)
    )


@once_per_dataset
def _rows_by_order(data: Dataset) -> dict[bytes, Row]:
    """A cache that goes with the data set. Every plot asks for its row on each move of a slider."""
    return {}


def feature_row(results: Results) -> Row:
    rows = _rows_by_order(results.data)
    key = results.order.tobytes()
    if key not in rows:
        rows[key] = _feature_row(results.data, results.order)
    return rows[key]


@once_per_dataset
def _logged_labels(data: Dataset) -> dict[str, str]:
    """By name, for the terms and the target that enter the model as logarithms."""
    terms = [*data.terms, data.recipe.target]
    return {
        term.name: f"ln({without_unit(term.label, term.unit)})"
        for term in terms
        if term and term.is_logged and not term.parents
    }


def model_label(data: Dataset, name: str) -> str:
    """Of a term or the target, as the model sees it."""
    return _logged_labels(data).get(name) or data.label(name)


def _feature_row(data: Dataset, order: Array) -> Row:
    term_names = data.term_names
    keys = tuple(data.features[j] for j in order.tolist())
    terms = tuple(term_names[term] for term in data.term_of[order].tolist())
    labels = tuple(_logged_labels(data).get(key) or data.weight_label(key) for key in keys)
    return _over_the_mean(row_of(keys, terms, labels), data)


def term_row(results: Results, names: Sequence[str]) -> Row:
    """Of these terms, in this order."""
    labels = tuple(model_label(results.data, name) for name in names)
    return _over_the_mean(row_of(tuple(names), labels=labels), results.data)


def picked_feature(results: Results, view: View, fallback: Array) -> int:
    """The place, in the order shown, of the first selected feature; else of the largest `fallback`."""
    row = feature_row(results)
    for name in view.selected:
        for candidates in (row.keys, row.terms):
            if name in candidates:
                return candidates.index(name)
    return int(np.argmax(np.nan_to_num(fallback, nan=-1)))


def of_logarithm(results: Results) -> str:
    """Words for a title, if the target is not as it was measured."""
    target = results.data.recipe.target
    return f", for {model_label(results.data, target.name)}" if target and target.is_logged else ""
