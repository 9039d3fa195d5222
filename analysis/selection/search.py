"""The default method: forward steps, then swaps, for the best R² under a cap on VIF."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, in_batches
from softmode.analysis.selection.problem import DEPENDENT, Problem, Subset
from softmode.analysis.work import checkpoint

_SWAP_ALL_BELOW = 12  # from this size on, swaps cost much and gain little, so only the best subset gets them
_LEAST_GAIN = 1e-9  # a swap that gains less R² than this gains only rounding
_STACK_CELLS = 100_000  # a stack of this many numbers fits the processor's cache
_TRACE_RIDGE = 1e-14  # forced terms may be dependent
_LEVELS_RIDGE = DEPENDENT / 100  # well above rounding, so that a category with nothing new can be inverted


class Scored(NamedTuple):
    r2: float
    subset: Subset


@dataclass(frozen=True, eq=False)
class _Regressions:
    """Every column, the target too, regressed on each of a stack of b subsets of k features."""

    correlations: Array  # (b, k, d + 1): of the subset's features with every column
    slopes: Array  # (b, k, d + 1)
    vifs: Array  # (b, k): of the subset's own features
    averaging: Array | None  # (b, k, k): gives each feature the mean over its term; None with no categories
    unexplained: Array  # (b, d + 1): the variance of each column's residual
    with_target: Array  # (b, d + 1): the covariance of that residual with the target

    def largest_of_terms(self, vifs: Array) -> Array:
        """From the VIFs of the subset's features with each of n additions, (b, k, n), to (b, n)."""
        of_terms = vifs if self.averaging is None else self.averaging @ vifs
        return of_terms.max(axis=1, initial=0)


def search(problem: Problem) -> Iterator[Subset]:
    """Keeps the best few subsets of each size, since under the cap one path easily reaches a dead end."""
    problem = problem.balanced
    beam = [problem.forced]
    for size in range(len(problem.forced), problem.size):
        checkpoint(size / problem.size)
        grown = sorted(_additions(problem, beam, problem.beam_width), reverse=True)
        if not grown:
            return
        starts = _distinct(grown)[: problem.beam_width]
        n_swapped = len(starts) if size < _SWAP_ALL_BELOW else 1
        swapped = [_swapped(problem, start) for start in starts[:n_swapped]]
        ranked = sorted(swapped + starts[n_swapped:], reverse=True)
        # Swaps often lead to the same subset. The starts then fill the beam up.
        beam = [scored.subset for scored in _distinct(ranked + starts)[: problem.beam_width]]
        yield beam[0]


def _distinct(candidates: Iterable[Scored]) -> list[Scored]:
    return list({frozenset(scored.subset): scored for scored in candidates}.values())


def _swapped(problem: Problem, current: Scored) -> Scored:
    """Make the best swap of one term for another, until none helps."""
    while True:
        subset = current.subset
        less_one = [subset[:i] + subset[i + 1 :] for i in range(len(problem.forced), len(subset))]
        best = max(_additions(problem, less_one, 1), default=current)
        if best.r2 <= current.r2 + _LEAST_GAIN:
            return current
        current = best


def _additions(problem: Problem, subsets: list[Subset], most: int) -> Iterator[Scored]:
    """For each subset, the best ones with one more term that keep the cap."""
    for stack in _stacks(problem, subsets):
        r2 = grown_r2(problem, stack)
        best_places = np.argsort(-r2, axis=1, kind="stable")[:, :most]
        for subset, own_r2, places in zip(stack, r2, best_places, strict=True):
            for place in places:
                if own_r2[place] > -np.inf:
                    yield Scored(float(own_r2[place]), (*subset, problem.free[place]))


def _stacks(problem: Problem, subsets: list[Subset]) -> Iterator[list[Subset]]:
    """Runs of subsets with equally many features. One by one they are slow, and starve the window of the GIL."""
    for width, run in groupby(subsets, lambda subset: len(problem.columns(subset))):
        step = 1 + _STACK_CELLS // ((width + 1) * len(problem.joint))
        yield from in_batches(list(run), step)


def grown_r2(problem: Problem, stack: list[Subset]) -> Array:
    """The R² of each subset with each free term added; −∞ where that breaks the cap."""
    fits = _regress(problem, stack)
    gains = _feature_gains(problem, fits)[:, problem.first_features]
    for places in problem.category_places:
        gains[:, places] = _category_gains(problem, fits, places)
    return 1 - fits.unexplained[:, -1:] + gains


def _regress(problem: Problem, stack: list[Subset]) -> _Regressions:
    joint = problem.joint
    inside = np.array([problem.columns(subset) for subset in stack], int)
    correlations = joint[inside]
    within = joint[inside[:, :, None], inside[:, None]]
    inverse = np.linalg.inv(within + _TRACE_RIDGE * np.eye(inside.shape[1]))
    slopes = inverse @ correlations
    averaging = None
    if problem.has_categories:
        owners = np.array([problem.owners(subset) for subset in stack])
        same_term = owners[:, :, None] == owners[:, None]
        averaging = same_term / same_term.sum(axis=2, keepdims=True)
    return _Regressions(
        averaging=averaging,
        correlations=correlations,
        slopes=slopes,
        vifs=np.einsum("bii->bi", inverse),
        unexplained=np.diagonal(joint) - np.einsum("bij,bij->bj", correlations, slopes),
        with_target=joint[-1] - np.einsum("bi,bij->bj", correlations[..., -1], slopes),
    )


def _feature_gains(problem: Problem, fits: _Regressions) -> Array:
    """What each single feature would add to R², (b, d + 1)."""
    unexplained = np.maximum(fits.unexplained, DEPENDENT)
    raised_vifs = fits.vifs[..., None] + fits.slopes**2 / unexplained[:, None]
    max_vif = np.maximum(fits.largest_of_terms(raised_vifs), 1 / unexplained)
    allowed = problem.allows(max_vif) & (fits.unexplained > DEPENDENT)
    return np.where(allowed, fits.with_target**2 / unexplained, -np.inf)


def _category_gains(problem: Problem, fits: _Regressions, places: list[int]) -> Array:
    """What each of c categories with equally many levels would add to R², (b, c)."""
    levels = np.array([problem.terms[problem.free[place]] for place in places])
    width = levels.shape[1]
    slopes = fits.slopes[..., levels].transpose(0, 2, 1, 3)  # (b, c, k, width)
    correlations = fits.correlations[..., levels].transpose(0, 2, 1, 3)
    unexplained = problem.joint[levels[:, :, None], levels[:, None]] - correlations.mT @ slopes
    inverse = np.linalg.inv(unexplained + _LEVELS_RIDGE * np.eye(width))
    own_vifs = np.einsum("bcii->bci", inverse)
    is_new = ((own_vifs > 0) & (own_vifs < 1 / DEPENDENT)).all(axis=2)
    raised_vifs = fits.vifs[..., None] + np.einsum("bcij,bcij->bic", slopes @ inverse, slopes)
    max_vif = np.maximum(fits.largest_of_terms(raised_vifs), own_vifs.mean(axis=2))
    with_target = fits.with_target[:, levels]
    gains = np.einsum("bci,bcij,bcj->bc", with_target, inverse, with_target)
    return np.where(is_new & problem.allows(max_vif), gains, -np.inf)
