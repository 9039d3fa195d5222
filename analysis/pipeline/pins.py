"""A pin: what a model found, kept to be set beside later ones."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from softmode.analysis.reading.table import Table, unique_names
from softmode.analysis.settings import Settings
from softmode.analysis.verdict.rules import Status


class Interval(NamedTuple):
    estimate: float
    low: float | None  # None where the data gives no error
    high: float | None


@dataclass(frozen=True)
class PinnedFeature:
    """What is not determined is None."""

    name: str
    label: str
    status: Status | None = None
    ols: Interval | None = None  # standardised, with its 95% interval
    raw_ols: Interval | None = None  # the same in the data's units
    ridge: Interval | None = None  # standardised, at the model's alpha: the bootstrap's mean ± 2 SD


@dataclass(frozen=True)
class Target:
    name: str
    label: str
    unit: str  # of the values that the model sees
    is_logged: bool

    @property
    def title(self) -> str:
        return f"ln {self.label}" if self.is_logged else self.label

    def is_same_as(self, other: Target) -> bool:
        """A new label, or a unit where there was none, does not make it another quantity."""
        has_other_unit = bool(self.unit and other.unit) and self.unit != other.unit
        return self.name == other.name and self.is_logged == other.is_logged and not has_other_unit


@dataclass(frozen=True)
class PinnedScore:
    """How well it predicts rows that were held out."""

    alpha: float
    r2: float | None
    rmse: float | None


@dataclass(frozen=True)
class PinnedModel:
    data_name: str
    data_digest: int
    settings: Settings
    target: Target | None
    terms: tuple[str, ...]
    n_rows: int
    alpha: float  # of the ridge weights
    score: PinnedScore | None
    after_selection: bool  # so the OLS weights are those of the rows held back
    needs_ridge: bool  # OLS is not determined, or the user has set alpha or the sample size


@dataclass(frozen=True)
class Pin:
    name: str
    alphas: tuple[float, ...]
    max_vif: tuple[float, ...]  # at each of the alphas
    features: tuple[PinnedFeature, ...]
    model: PinnedModel | None  # format 1 did not record it
    table: Table | None = None  # with it, the user can go back to the model

    @property
    def target(self) -> Target | None:
        return self.model.target if self.model else None

    def without_data(self) -> Pin:
        return replace(self, table=None)

    def is_of(self, table: Table, settings: Settings) -> bool:
        return self.table is table and self.model is not None and self.model.settings == settings


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """'runs', or else 'runs (2)', 'runs (3)'…"""
    return unique_names([*taken, wanted.strip() or "model"])[-1]


def with_pins(pins: Iterable[Pin], added: Iterable[Pin]) -> tuple[Pin, ...]:
    """The added ones come last, each under a name that no other has."""
    joined = list(pins)
    for pin in added:
        joined.append(replace(pin, name=free_name(pin.name, (other.name for other in joined))))
    return tuple(joined)


def renamed(pins: Iterable[Pin], old_name: str, new_name: str) -> tuple[Pin, ...]:
    pins = tuple(pins)
    name = free_name(new_name, (pin.name for pin in pins if pin.name != old_name))
    return tuple(replace(pin, name=name) if pin.name == old_name else pin for pin in pins)
