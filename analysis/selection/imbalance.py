"""Information imbalance (Glielmo et al. 2022): do near neighbours in the features have near targets?"""

from collections.abc import Iterator

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.selection.problem import Problem, Subset
from softmode.analysis.work import parallel

N_ROWS = 2000


def imbalance(problem: Problem) -> Iterator[Subset]:
    """Greedily lowers Δ = (2/N)·mean rank, in the target, of each row's nearest neighbour in the subset."""
    from scipy.stats import rankdata

    rows = problem.sample().astype(np.float32).T.copy()
    anchors = np.arange(min(rows.shape[1], max(100, rows.shape[1] // 4)))

    def distances(columns: list[int]) -> Array:
        total = np.zeros((len(anchors), rows.shape[1]), np.float32)
        total[anchors, anchors] = np.inf
        for j in columns:
            total += np.square(rows[j, anchors, None] - rows[j])
        return total

    ranks = rankdata(distances([-1]), axis=1)

    def score(subset: Subset, candidates: list[int]) -> Array:
        so_far = distances(problem.columns(subset))

        def mean_rank(term: int) -> float:
            total = distances(problem.columns([term]))
            total += so_far
            return float(ranks[anchors, total.argmin(axis=1)].mean())

        return -np.array(list(parallel(mean_rank, candidates)))

    return problem.grow(score)
