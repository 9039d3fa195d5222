"""The rows that select, and the rows that are held back to judge."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.subsets import take_rows
from softmode.analysis.dataset.terms import Term
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.linear.triangle import triangle
from softmode.analysis.messages import InputError, Unavailable, count, listing
from softmode.analysis.resampling.plan import Plan, PlanKind, make_plan
from softmode.analysis.resampling.timeline import steady_ranks
from softmode.analysis.selection.imbalance import N_ROWS
from softmode.analysis.selection.problem import Problem
from softmode.analysis.settings import Resample, Settings
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.analysis.work import stream

MIN_SIDE = 10  # with fewer rows on a side, neither the choice nor its score means anything
# An open size goes up to this, where the rows allow; a larger model is no small one.
LARGEST_OPEN_SIZE = 20
_ROWS_PER_TERM = 3


@dataclass(frozen=True, eq=False)
class ScoringRows:
    """Rows that score a fit to other rows, on the scales of those other rows."""

    factor: Array  # FᵀF is the mean product of [X y]
    variance: float  # of the target

    @classmethod
    def of(cls, test: Dataset, training: Dataset) -> ScoringRows:
        per_sd = np.nan_to_num(ratio(1, training.scale), posinf=0)
        factor = np.vstack([triangle(test) * test.scale, test.mean - training.mean]) * per_sd
        return cls(factor, (test.scale[-1] * per_sd[-1]) ** 2)

    def mean_square(self, weights: Array) -> float:
        return float(np.square(self.factor @ np.append(weights, -1)).sum())

    def r2(self, weights: Array) -> float:
        return float(1 - ratio(self.mean_square(weights), self.variance))


@dataclass(frozen=True, eq=False)
class Split:
    data: Dataset
    plan: Plan
    resample: Resample
    seed: int
    training: Dataset
    held_out: Array  # indices into `data`
    test: ScoringRows | None  # None if no rows are held back

    @property
    def training_plan(self) -> Plan:
        """The units of the rows that select."""
        return self.plan.of_rows(np.delete(np.arange(self.data.n_rows), self.held_out))

    def held_out_r2(self, weights: Array) -> float:
        return self.test.r2(weights) if self.test else np.nan

    def problem(
        self, size: int | None, max_vif: float | None, force_in: Sequence[str], force_out: Sequence[str]
    ) -> Problem:
        """With no `size`, the data is to choose it. With no `max_vif`, the cap is the default, which gives way."""
        size = Settings.n_features.checked(size)
        max_vif = Settings.max_vif.checked(max_vif)
        index_of = {name: index for index, name in enumerate(self.data.term_names)}
        forced, free = self._forced_and_free(force_in, force_out)
        if size is not None and size < len(forced):
            raise InputError(f"The number of features must be at least {len(forced)}.", Settings.n_features)
        n_rows = self.training.n_rows
        if size is None:
            largest = min(LARGEST_OPEN_SIZE, n_rows // _ROWS_PER_TERM)
        else:
            largest = min(size, n_rows - 2)  # one more would fit any target exactly
        return Problem(
            factor=spectrum(self.training).factor,
            terms=tuple(term.features for term in self.data.terms),
            parents=tuple(
                tuple(index_of[name] for name in _parents(term, index_of)) for term in self.data.terms
            ),
            forced=tuple(index_of[name] for name in forced),
            free=tuple(index_of[name] for name in free),
            size=max(largest, len(forced)),
            max_vif=VIF_LIMIT if max_vif is None else max_vif,
            sample=partial(random_rows, self.training, self.seed, N_ROWS),
            size_is_open=size is None,
            cap_gives_way=max_vif is None,
        )

    def _forced_and_free(
        self, force_in: Sequence[str], force_out: Sequence[str]
    ) -> tuple[list[str], list[str]]:
        """A product that is forced in takes its parents in, and a parent that is forced out takes it out."""
        terms = {term.name: term for term in self.data.terms}
        wanted = self.data.matching_terms(Settings.force_in.checked(force_in))
        barred = set(self.data.matching_terms(Settings.force_out.checked(force_out)))
        parents = [parent for name in wanted for parent in _parents(terms[name], terms)]
        forced = list(dict.fromkeys([*wanted, *parents]))
        if both := [name for name in forced if name in barred]:
            raise InputError(f"{listing(both)} cannot be forced both in and out.")
        free = [
            name
            for name, term in terms.items()
            if name not in forced
            and barred.isdisjoint([name, *term.parents])
            and self.training.scale[list(term.features)].any()
        ]
        if not free and not forced:
            raise InputError("Every feature is forced out.", Settings.force_out)
        return forced, free


def random_rows(data: Dataset, seed: int, most: int) -> Array:
    return data.values[stream(seed, "neighbours").permutation(data.n_rows)[:most]]


def _parents(term: Term, present: Container[str]) -> list[str]:
    return [name for name in term.parents if name in present]


def split_rows(data: Dataset, holdout: float, resample: str, seed: int) -> Split:
    """Hold back this share of the units: whole clusters or blocks, where the rows are not independent."""
    data.require_target()
    holdout = Settings.holdout.checked(holdout)
    resample = Settings.resample.checked(resample)
    if holdout == 1:
        raise InputError("The share of rows to hold back must be less than 1.", Settings.holdout)
    plan = make_plan(data, resample)
    if plan.kind is PlanKind.ROWS:
        plan = replace(plan, unit=steady_ranks(data))
    if holdout == 0:
        return Split(data, plan, resample, seed, training=data, held_out=np.arange(0), test=None)
    rank_of_unit = stream(seed, "holdout").permutation(plan.n_units)
    is_held = rank_of_unit[plan.unit] < round(holdout * plan.n_units)
    if min(is_held.sum(), (~is_held).sum()) < MIN_SIDE:
        raise Unavailable(
            f"Too few rows to split: {count(data.n_rows, 'row')} do not give {MIN_SIDE} to select and {MIN_SIDE} to "
            "judge. Hold back none to select without a verdict.",
            Settings.holdout,
        )
    held_out = np.flatnonzero(is_held)
    training = take_rows(data, np.flatnonzero(~is_held))
    if not training.scale[-1] or not training.scale[:-1].any():
        raise Unavailable("The rows that would select do not vary.")
    test = ScoringRows.of(take_rows(data, held_out), training)
    return Split(data, plan, resample, seed, training, held_out, test)
