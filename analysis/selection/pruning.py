"""Pruning by VIF: drop the most redundant term, again and again. It never looks at the target."""

from collections.abc import Iterator

import numpy as np

from softmode.analysis.importance.game import triangles
from softmode.analysis.selection.problem import Problem, Subset
from softmode.analysis.work import checkpoint


def pruning(problem: Problem) -> Iterator[Subset]:
    kept = [*problem.forced, *problem.free]
    found = []
    inverse, fresh = np.zeros((0, 0)), np.inf
    while len(kept) > len(problem.forced):
        checkpoint(1 - len(kept) / len(problem.terms))
        owner = np.repeat(kept, [len(problem.terms[term]) for term in kept])
        if np.diagonal(inverse).max(initial=0) < 1e-6 * fresh:  # the downdates have used up their digits
            root = np.linalg.inv(
                triangles(problem.factor, np.array(problem.columns(kept)), owner[:0], 1e-20)[:-1, :-1]
            )
            inverse = root @ root.T
            fresh = np.diagonal(inverse).max()
        found.append(tuple(kept))
        worst = int(owner[np.argmax(np.where(np.isin(owner, problem.forced), -np.inf, np.diagonal(inverse)))])
        for j in np.flatnonzero(owner == worst):
            inverse -= np.outer(inverse[j], inverse[j] / inverse[j, j])
        inverse = inverse[np.ix_(owner != worst, owner != worst)]
        kept.remove(worst)
    yield from (subset for subset in reversed(found) if len(subset) <= problem.size)
