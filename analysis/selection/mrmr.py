"""Minimum redundancy, maximum relevance, in its quotient form for continuous data."""

from collections.abc import Iterator

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.selection.problem import Problem, Subset


def mrmr(problem: Problem) -> Iterator[Subset]:
    """Relevance is the F statistic against the target; redundancy, the mean abs(r) with those chosen."""
    strength = np.abs(problem.joint)
    relevance = strength[-1] ** 2 / np.maximum(1 - strength[-1] ** 2, 1e-12)

    def score(subset: Subset, candidates: list[int]) -> Array:
        redundancy = np.maximum(strength[problem.columns(subset)].mean(axis=0), 1e-3) if subset else 1.0
        of_features = (relevance / redundancy).tolist()
        return np.array([max(of_features[j] for j in problem.terms[term]) for term in candidates])

    return problem.grow(score)
