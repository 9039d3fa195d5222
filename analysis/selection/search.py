"""The default method: forward steps, then swaps, for the best R² under a cap on VIF."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.selection.problem import DEPENDENT, Problem, Subset
from softmode.analysis.work import checkpoint

Scored = tuple[float, Subset]  # with its R² first
_N_STARTS = 12
_STACK_CELLS = 100_000


def search(problem: Problem) -> Iterator[Subset]:
    """Keeps the best few subsets of each size, since under the cap one path easily reaches a dead end."""
    beam = [problem.forced]
    while len(beam[0]) < problem.size:
        checkpoint(len(beam[0]) / problem.size)
        grown = sorted(_additions(problem, beam, _N_STARTS), reverse=True)
        if not grown:
            return
        starts = list({frozenset(subset): (r2, subset) for r2, subset in grown}.values())[:_N_STARTS]
        n_swapped = len(starts) if len(beam[0]) < 12 else 1
        swapped = [_swapped(problem, *start) for start in starts[:n_swapped]]
        ranked = sorted(swapped + starts[n_swapped:], reverse=True) + starts
        beam = list({frozenset(subset): subset for _, subset in ranked}.values())[:_N_STARTS]
        yield beam[0]


def _swapped(problem: Problem, r2: float, subset: Subset) -> Scored:
    while True:
        rests = [subset[:i] + subset[i + 1 :] for i in range(len(problem.forced), len(subset))]
        best = max(_additions(problem, rests, 1), default=(r2, subset))
        if best[0] <= r2 + 1e-9:
            return r2, subset
        r2, subset = best


def _additions(problem: Problem, subsets: list[Subset], most: int) -> Iterator[Scored]:
    """For each subset, the best ones with one more term that keep the cap.

    They go in stacks: a loop of tiny NumPy calls is slow, and starves the window of the GIL.
    """
    for width, alike in groupby(subsets, lambda subset: len(problem.columns(subset))):
        group, step = list(alike), 1 + _STACK_CELLS // ((width + 1) * len(problem.joint))
        for stack in (group[start : start + step] for start in range(0, len(group), step)):
            r2 = _grown_r2(problem, np.array([problem.columns(subset) for subset in stack], int))
            ranked = np.argsort(-r2, axis=1, kind="stable")[:, :most]
            for subset, values, places in zip(stack, r2, ranked, strict=True):
                yield from (
                    (float(values[i]), (*subset, problem.free[i])) for i in places if values[i] > -np.inf
                )


def _grown_r2(problem: Problem, inside: Array) -> Array:
    """The R² of each row of features with each free term added; −∞ where that breaks the cap."""
    joint = problem.joint
    across, within = joint[inside], joint[inside[:, :, None], inside[:, None]]
    inverse = np.linalg.inv(within + 1e-14 * np.eye(inside.shape[1]))  # forced terms may be dependent
    slopes, vifs = inverse @ across, np.einsum("bii->bi", inverse)
    left = np.diagonal(joint) - np.einsum("bij,bij->bj", across, slopes)  # each column's unexplained variance
    pulls = joint[-1] - np.einsum("bi,bij->bj", across[..., -1], slopes)
    safe = np.maximum(left, DEPENDENT)
    worst = np.maximum((vifs[..., None] + slopes**2 / safe[:, None]).max(axis=1, initial=0), 1 / safe)
    gains = np.where((worst <= problem.max_vif) & (left > DEPENDENT), pulls**2 / safe, -np.inf)[
        :, problem.firsts
    ]

    for i in problem.wide:
        own = list(problem.terms[problem.free[i]])
        rest = joint[np.ix_(own, own)] - across[..., own].mT @ slopes[..., own]
        new = np.linalg.eigvalsh(rest)[:, 0] > DEPENDENT
        added = np.linalg.inv(np.where(new[:, None, None], rest, np.eye(len(own))))
        raised = vifs + np.einsum("bij,bij->bi", slopes[..., own] @ added, slopes[..., own])
        capped = np.hstack([raised, np.einsum("bii->bi", added)]).max(axis=1) <= problem.max_vif
        gain = np.einsum("bi,bij,bj->b", pulls[:, own], added, pulls[:, own])
        gains[:, i] = np.where(new & capped, gain, -np.inf)
    return 1 - left[:, -1:] + gains
