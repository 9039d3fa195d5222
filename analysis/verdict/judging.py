"""The rule that gives each effect its status, and the reason in words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis import libraries
from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.messages import listing, number, plus_minus
from softmode.analysis.resampling.identifiers import GLANCE
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.verdict import rules
from softmode.analysis.verdict.effects import Effects
from softmode.analysis.verdict.rules import Status

NO_TWIN = -1
_USUAL_LEVEL = 0.05  # a reader takes a smaller p for a finding, and needs to be told why it is none


@dataclass(frozen=True)
class Judgement:
    status: Status
    reason: str
    twin: int = NO_TWIN


class Judge:
    """Tests one family of effects, such as those of the groups. `alphas` are those that a user might reasonably choose."""

    def __init__(self, effects: Effects, errors: Array, freedom: int, plan: Plan, alphas: Array) -> None:
        self.effects = effects
        self.errors = errors
        self.plan = plan
        self.alphas = alphas
        self.values = effects.values
        self.scores = effects.scores
        self.drift = effects.drift(alphas)
        tails = libraries.special.stdtr(freedom, -np.abs(ratio(self.values, errors)))
        self.p_values = np.where(effects.known, 2 * tails, 1)
        self.passed = benjamini_hochberg(self.p_values, max(1, int(effects.known.sum())))

    def judgements(self) -> list[Judgement]:
        """For each effect, the first status that applies."""
        return [
            self._unidentified(i)
            or self._within_noise(i)
            or self._cancelling(i)
            or self._alpha_dependent(i)
            or self._interpretable(i)
            for i in range(len(self.values))
        ]

    def subject(self, i: int) -> str:
        return f"The {self.effects.noun} {plus_minus(self.values[i], self.errors[i])}"

    def _largest(self, i: int) -> float:
        """The largest size that the data leave open."""
        return float(abs(self.values[i]) + rules.INTERVAL_ERRORS * self.errors[i])

    def _is_negligible(self, i: int) -> bool:
        return self._largest(i) <= rules.NEGLIGIBLE

    def _may_be_twins(self, i: int) -> Array:
        return np.ones(len(self.values), bool)

    def _unidentified(self, i: int) -> Judgement | None:
        if not self.effects.known[i]:
            reason = f"It is in an exact dependency, so any {self.effects.noun} fits equally well."
        elif np.isinf(self.errors[i]):
            reason = f"It rests on one {self.plan.kind.singular} alone, so its error cannot be measured."
        else:
            return None
        return Judgement(Status.UNIDENTIFIED, reason)

    def _within_noise(self, i: int) -> Judgement | None:
        if self.passed[i]:
            return None
        if self._is_negligible(i):
            return Judgement(Status.NEGLIGIBLE, f"{self.subject(i)} lies within ±{rules.NEGLIGIBLE} of zero.")
        test = f"p = {number(self.p_values[i], 2)}, one of {len(self.values)} tested"
        reason = f"{self.subject(i)} could be noise ({test})."
        if self.p_values[i] < _USUAL_LEVEL:
            reason += " Among that many, a p this small is not rare enough."
        return Judgement(Status.NOISY, reason)

    def _cancelling(self, i: int) -> Judgement | None:
        correlations = self.scores.T @ self.scores[:, i]
        is_twin = (np.abs(correlations) >= rules.TWIN) & self._may_be_twins(i)
        opposes = correlations * self.values * self.values[i] < 0
        is_large = np.abs(self.values) >= rules.TWIN_SHARE * abs(self.values[i])
        against = self.passed & is_twin & opposes & is_large
        if not against.any():
            return None
        twin = int(np.argmax(np.where(against, np.abs(correlations), 0)))
        pull = f"{number(self.values[twin])} on its twin {self.effects.names[twin]}"
        reason = (
            f"{self.subject(i)} stands clear of the noise, but pulls against {pull} "
            f"(r = {number(correlations[twin])}). It holds only with the twin held fixed, so report the two as a pair."
        )
        return Judgement(Status.CANCELLING, reason, twin)

    def _alpha_dependent(self, i: int) -> Judgement | None:
        drift = self.drift[:, i]
        astray = (drift < 1 / rules.MAX_DRIFT) | (drift > rules.MAX_DRIFT)
        if not astray.any():
            return None
        first = np.argmax(astray)
        change = f"{number(drift[first], 2)} times that at ridge α = {number(self.alphas[first])}"
        reason = (
            f"{self.subject(i)} stands clear of the noise, but becomes {change}. It holds only with its "
            "correlated neighbours held fixed, so report it with them."
        )
        return Judgement(Status.ALPHA_DEPENDENT, reason)

    def _interpretable(self, i: int) -> Judgement:
        merits = ["stands clear of the noise", "pulls against no near twin"]
        if self.alphas[-1]:
            merits.append(f"keeps its sign and rough size under ridge (to α = {number(self.alphas[-1])})")
        reason = f"{self.subject(i)} {listing([*merits, 'survives the checks'])}."
        return Judgement(Status.INTERPRETABLE, reason)


class WeightJudge(Judge):
    """For the weights themselves: levels, flags, squares and products have rules of their own."""

    def subject(self, i: int) -> str:
        data = self.effects.data
        term = data.terms[data.term_of[i]]
        if term.kind is not TermKind.CATEGORY or not data.scale[i]:
            return super().subject(i)
        step = self.values[i] * data.scale[-1] / data.scale[i]
        size = f"{'+' if step > 0 else ''}{number(step)} {data.units.get(str(data.target), '')}".strip()
        return f"{super().subject(i)} ({data.recipe.features[i].level}: {size} against {term.reference})"

    def _is_negligible(self, i: int) -> bool:
        """A rare flag has a small SD, so even a large step is a small standardised weight."""
        if not super()._is_negligible(i):
            return False
        column = self.effects.data.values[:, i]
        if len(np.unique(column[:GLANCE])) > 2 or len(values := pd.unique(column)) > 2:
            return True
        return bool(self._largest(i) * np.ptp(values) <= rules.NEGLIGIBLE_STEP)

    def _may_be_twins(self, i: int) -> Array:
        """A level's correlations depend on the reference, and a product's with its parents on their skew."""
        terms = self.effects.data.terms
        own = terms[self.effects.data.term_of[i]]
        family = {own.name, *own.parents}
        allowed = [
            not own.is_category and not term.is_category and family.isdisjoint((term.name, *term.parents))
            for term in terms
        ]
        return np.array(allowed)[self.effects.data.term_of]


def benjamini_hochberg(p_values: Array, n_tests: int) -> Array:
    """Which tests pass, at the false discovery rate of the rules."""
    ranked = np.sort(p_values)
    limits = rules.FALSE_DISCOVERIES * np.arange(1, len(ranked) + 1) / n_tests
    return p_values <= ranked[ranked <= limits].max(initial=-1)
