"""The default method: forward steps, then swaps, for the best R² under a cap on VIF."""

from collections.abc import Iterator

import numpy as np

from softmode.analysis.selection.problem import DEPENDENT, Problem, Subset
from softmode.analysis.work import checkpoint

_N_STARTS = 12


def search(problem: Problem) -> Iterator[Subset]:
    """Keeps the best few subsets of each size, since under the cap one path easily reaches a dead end."""
    beam = [problem.forced]
    while len(beam[0]) < problem.size:
        checkpoint(len(beam[0]) / problem.size)
        grown = sorted(
            (pair for subset in beam for pair in _additions(problem, subset, _N_STARTS)), reverse=True
        )
        if not grown:
            return
        starts = list({frozenset(subset): (r2, subset) for r2, subset in grown}.values())[:_N_STARTS]
        best = _swapped(problem, *starts[0])
        rivals = [_swapped(problem, *start) if len(best[1]) <= 12 else start for start in starts[1:]]
        ranked = sorted([best, *rivals], reverse=True) + starts
        beam = list({frozenset(subset): subset for _, subset in ranked}.values())[:_N_STARTS]
        yield beam[0]


def _swapped(problem: Problem, r2: float, subset: Subset) -> tuple[float, Subset]:
    while True:
        swaps = [
            pair
            for leaving in subset[len(problem.forced) :]
            for pair in _additions(problem, tuple(term for term in subset if term != leaving), 1)
        ]
        if not swaps or max(swaps)[0] <= r2 + 1e-9:
            return r2, subset
        r2, subset = max(swaps)


def _additions(problem: Problem, subset: Subset, most: int) -> list[tuple[float, Subset]]:
    """The best subsets with one more term that keep the cap, each with its R²."""
    joint, inside = problem.joint, problem.columns(subset)
    across = joint[inside]
    inverse = np.linalg.inv(across[:, inside] + 1e-14 * np.eye(len(inside)))  # forced terms may be dependent
    slopes = inverse @ across
    left = np.diagonal(joint) - np.einsum("ij,ij->j", across, slopes)  # each column's unexplained variance
    pulls = joint[-1] - across[:, -1] @ slopes
    safe = np.maximum(left, DEPENDENT)
    vifs = np.maximum((np.diagonal(inverse)[:, None] + slopes**2 / safe).max(axis=0, initial=0), 1 / safe)
    gains = np.where((vifs <= problem.max_vif) & (left > DEPENDENT), pulls**2 / safe, -np.inf)

    free, gains = problem.free, gains[problem.firsts]
    for i in problem.wide:
        own = list(problem.terms[free[i]])
        rest = joint[np.ix_(own, own)] - joint[np.ix_(own, inside)] @ slopes[:, own]
        gains[i] = -np.inf
        if np.linalg.eigvalsh(rest)[0] > DEPENDENT:
            added = np.linalg.inv(rest)
            raised = np.diagonal(inverse) + np.einsum("ij,ij->i", slopes[:, own] @ added, slopes[:, own])
            if max(raised.max(initial=0), np.diagonal(added).max()) <= problem.max_vif:
                gains[i] = pulls[own] @ added @ pulls[own]
    ranked = [int(gains.argmax())] if most == 1 else np.argsort(-gains, kind="stable")[:most]
    return [(float(1 - left[-1] + gains[i]), (*subset, free[i])) for i in ranked if gains[i] > -np.inf]
