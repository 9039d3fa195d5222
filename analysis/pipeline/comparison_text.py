"""A comparison as a table for people: a column for each model, and sections of rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from softmode.analysis.messages import number
from softmode.analysis.pipeline.comparison import Comparison, SameTarget
from softmode.analysis.pipeline.pins import Interval, Pin, PinnedFeature, PinnedModel
from softmode.analysis.prediction.digits import NO_VALUE, last_place, r_squared, three_digits, to_place
from softmode.analysis.verdict.rules import INTERVAL_ERRORS, Status


class Cell(NamedTuple):
    text: str
    status: Status | None = None

    def with_status(self, separator: str) -> str:
        return f"{self.text}{separator}{self.status}" if self.status else self.text


@dataclass(frozen=True)
class Row:
    title: str
    cell: Callable[[Pin], Cell]  # worded on demand, since there can be thousands of rows
    size: float = float("inf")  # of its largest standardised weight; a short table keeps the largest


@dataclass(frozen=True)
class Section:
    heading: str
    pins: list[Pin]  # the models that it is about
    rows: list[Row]
    has_statuses: bool = False


def facts(comparison: Comparison) -> Section:
    rows = [
        _about_model("Data", lambda model: model.data_name),
        _about_model("Target", lambda model: model.target.title if model.target else NO_VALUE),
        _about_model("Rows", _rows_text),
        Row("Features", _features_cell),
        _about_model("Held-out R²", _r2_text),
        _about_model("Held-out RMSE", _rmse_text),
        _about_model("Scored with", lambda model: _estimator(model.score.alpha) if model.score else NO_VALUE),
    ]
    return Section("", list(comparison.pins), rows)


def what_changed(comparison: Comparison) -> Row:
    return Row("What changed", lambda pin: Cell("; ".join(comparison.changes[pin.name])))


def weight_sections(group: SameTarget) -> Iterator[Section]:
    """The verdict is about the OLS weight, so it never stands beside a ridge weight."""
    by_name: dict[str, dict[str, PinnedFeature]] = {name: {} for name in group.labels}
    for pin in group.pins:
        for feature in pin.features:
            by_name[feature.name][pin.name] = feature

    def rows(word: Callable[[PinnedFeature], Cell]) -> list[Row]:
        return [
            Row(group.labels[name], partial(_weight_cell, word, features), _largest(features))
            for name, features in by_name.items()
        ]

    if group.has_ols:
        heading = f"OLS weights for {group.target}, in the data's units [95% interval], and their verdict"
        yield Section(heading, group.pins, rows(_ols_cell), has_statuses=True)
    if group.needs_ridge:
        heading = f"Ridge weights for {group.target}, standardised [± {INTERVAL_ERRORS} SD of the bootstrap]"
        alphas = _about_model("Ridge α", lambda model: number(model.alpha))
        yield Section(heading, group.pins, [alphas, *rows(_ridge_cell)])


def interval_text(interval: Interval) -> str:
    """The digits follow the error."""
    estimate, low, high = interval
    if low is None or high is None:
        return three_digits(estimate)
    place = last_place(estimate, (high - low) / (2 * INTERVAL_ERRORS))
    return f"{to_place(estimate, place)} [{to_place(low, place)}, {to_place(high, place)}]"


def _about_model(title: str, word: Callable[[PinnedModel], str]) -> Row:
    return Row(title, lambda pin: Cell(word(pin.model) if pin.model else NO_VALUE))


def _features_cell(pin: Pin) -> Cell:
    """A category is one feature, however many weights it has."""
    n_weights = len(pin.features)
    if pin.model and len(pin.model.terms) < n_weights:
        return Cell(f"{len(pin.model.terms):,} ({n_weights:,} weights)")
    return Cell(f"{n_weights:,}")


def _rows_text(model: PinnedModel) -> str:
    text = f"{model.n_rows:,}"
    return f"{text}; OLS on those held back" if model.after_selection else text


def _r2_text(model: PinnedModel) -> str:
    return r_squared(model.score.r2) if model.score and model.score.r2 is not None else NO_VALUE


def _rmse_text(model: PinnedModel) -> str:
    if model.score is None or model.score.rmse is None or model.target is None:
        return NO_VALUE
    return f"{three_digits(model.score.rmse)} {model.target.unit}".strip()


def _estimator(alpha: float) -> str:
    return f"ridge, α = {number(alpha)}" if alpha else "OLS"


def _largest(features: Mapping[str, PinnedFeature]) -> float:
    weights = (feature.ols or feature.ridge for feature in features.values())
    return max((abs(weight.estimate) for weight in weights if weight), default=0.0)


def _weight_cell(
    word: Callable[[PinnedFeature], Cell], features: Mapping[str, PinnedFeature], pin: Pin
) -> Cell:
    return word(features[pin.name]) if pin.name in features else Cell("")


def _ols_cell(feature: PinnedFeature) -> Cell:
    weight = interval_text(feature.raw_ols) if feature.raw_ols else NO_VALUE
    return Cell(weight, feature.status)


def _ridge_cell(feature: PinnedFeature) -> Cell:
    return Cell(interval_text(feature.ridge) if feature.ridge else NO_VALUE)
