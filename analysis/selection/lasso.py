"""Lasso and elastic net, along scikit-learn's exact LARS path."""

import warnings
from collections.abc import Iterator

import numpy as np

from softmode.analysis.selection.problem import Problem, Subset

NET_RIDGE = 0.1


def lasso(problem: Problem, ridge: float = 0.0) -> Iterator[Subset]:
    """For each size, the last active set of that size before the path first grows past the largest."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path

    # The triangle has the same sums of squares as the rows, so it can stand in for them.
    triangle = problem.given_forced(ridge)
    triangle = triangle * np.sqrt(len(triangle))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it drops a degenerate feature and goes on
        path = lars_path(triangle[:, :-1], triangle[:, -1], method="lasso", max_iter=20 * problem.size + 50)[
            2
        ]
    owner = np.repeat(problem.free, [len(problem.terms[term]) for term in problem.free])
    found: dict[int, Subset] = {}
    for weights in path.T[1:]:
        subset = (*problem.forced, *np.unique(owner[weights != 0]).tolist())
        if len(subset) > problem.size:
            break
        found[len(subset)] = subset
    yield from (found[size] for size in sorted(found) if size)


def elastic_net(problem: Problem) -> Iterator[Subset]:
    """The lasso on C + 0.1·I, which lets correlated features enter together."""
    return lasso(problem, NET_RIDGE)
