"""A category as a whole: one test of all its levels, whichever of them is the reference."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import Term
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import number
from softmode.analysis.resampling.plan import Plan, PlanKind
from softmode.analysis.verdict.errors import StandardErrors
from softmode.analysis.verdict.rules import CATEGORY_LEVEL, Status


@dataclass(frozen=True)
class TermVerdict:
    term: str
    status: Status
    p: float  # that all levels have the same effect
    reason: str


def category_contrasts(data: Dataset, term: Term) -> Array:
    """(d, k): the term's weights, mixed so that their textbook errors are equal and independent.

    Levels that a part of the rows lacks are left out. With an exact dependency there are no contrasts.
    """
    modes = spectrum(data)
    own = [j for j in term.features if data.scale[j] > 0]
    if not own or not modes.identified[own].all():
        return np.zeros((data.n_features, 0))
    directions, lengths, _ = np.linalg.svd(modes.whitener[own], full_matrices=False)
    contrasts = np.zeros((data.n_features, len(own)))
    contrasts[own] = directions / lengths
    return contrasts


def judge_category(
    data: Dataset, plan: Plan, term: Term, contrasts: Array, errors: StandardErrors, place: slice
) -> TermVerdict:
    """Wald's F, with the verdict's variance in place of the textbook's. `place` is its part of `errors`."""
    if not contrasts.size:
        reason = "It is in an exact dependency, so other effects of its levels fit equally well."
        return TermVerdict(term.name, Status.UNIDENTIFIED, np.nan, reason)
    # A level of one row has the textbook's error to fall back on. One of a single cluster has nothing.
    lone = errors.rests_on_one[place]
    if lone.any() and (plan.kind != PlanKind.ROWS or len(lone) == 1):
        reason = f"A level rests on one {plan.kind.singular} alone, so its error cannot be measured."
        return TermVerdict(term.name, Status.UNIDENTIFIED, np.nan, reason)
    effects = contrasts.T @ spectrum(data).weights()
    statistic = np.square(effects).mean() / errors.mean_variance(place)
    p_value = float(libraries.special.fdtrc(len(effects), errors.freedom, statistic))
    if p_value < CATEGORY_LEVEL:
        reason = f"{category_subject(term, p_value)}, and that survives the checks."
        return TermVerdict(term.name, Status.INTERPRETABLE, p_value, reason)
    reason = f"The differences between its levels could be noise (p = {number(p_value, 2)})."
    return TermVerdict(term.name, Status.NOISY, p_value, reason)


def category_subject(term: Term, p_value: float) -> str:
    differs = "The slope differs between" if term.parents else "The target differs between"
    return f"{differs} its levels (p = {number(p_value, 2)})"
