"""Information imbalance (Glielmo et al. 2022): do near neighbours in the features have near targets?"""

from collections.abc import Iterator

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.selection.problem import Problem, Subset
from softmode.analysis.work import parallel

N_ROWS = 2000  # the cost grows with the square of the rows
N_ROWS_IN_REPEATS = 400  # where the selection is repeated, in folds or on resamples
# The mean rank is taken over a quarter of the rows, and over 100 at least.
_ROWS_PER_ANCHOR = 4
_MIN_ANCHORS = 100


def imbalance(problem: Problem) -> Iterator[Subset]:
    """Greedily lowers Δ = (2/N)·mean rank, in the target, of each row's nearest neighbour in the subset."""
    values = problem.sample().astype(np.float32).T.copy()  # (d + 1, n_rows)
    n_rows = values.shape[1]
    n_anchors = min(n_rows, max(_MIN_ANCHORS, n_rows // _ROWS_PER_ANCHOR))
    anchors = np.arange(n_anchors)

    none_yet = np.zeros((n_anchors, n_rows), np.float32)
    none_yet[anchors, anchors] = np.inf  # a row is not its own neighbour

    def distances(so_far: Array, columns: list[int]) -> Array:
        """Squared, from each anchor to each row, with these columns added."""
        for j in columns:
            squares = values[j, anchors, None] - values[j]
            squares *= squares
            squares += so_far
            so_far = squares
        return so_far

    target_ranks = libraries.stats.rankdata(distances(none_yet, [-1]), axis=1)

    def score(subset: Subset, candidates: list[int]) -> Array:
        so_far = distances(none_yet, problem.columns(subset))

        def mean_rank(term: int) -> float:
            nearest = distances(so_far, problem.columns([term])).argmin(axis=1)
            return float(target_ranks[anchors, nearest].mean())

        return -np.array(list(parallel(mean_rank, candidates)))

    return problem.grow(score)
