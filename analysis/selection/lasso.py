"""Lasso and elastic net, along scikit-learn's exact LARS path."""

import warnings
from collections.abc import Iterator

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.selection.problem import Problem, Subset

NET_RIDGE = 0.1  # enough for features at r = 0.9 to enter together
# Features leave the path as well as enter it, so it takes many more steps than the size wanted.
_STEPS_PER_TERM = 20
_SPARE_STEPS = 50


def lasso(problem: Problem, ridge: float = 0.0) -> Iterator[Subset]:
    """For each size, the last active set of that size before the path first grows past the largest."""
    owners = problem.owners(problem.free)
    by_size: dict[int, Subset] = {}
    for weights in _lars_weights(problem, ridge):
        active = np.unique(owners[weights != 0]).tolist()
        subset = (*problem.forced, *active)
        if len(subset) > problem.size:
            break
        if subset:
            by_size[len(subset)] = subset
    for size in sorted(by_size):
        yield by_size[size]


def elastic_net(problem: Problem) -> Iterator[Subset]:
    """The lasso on C + 0.1·I, which lets correlated features enter together."""
    return lasso(problem, NET_RIDGE)


def _lars_weights(problem: Problem, ridge: float) -> Array:
    """The free features' weights at each knot of the path, (n_knots, n_features)."""
    # The triangle has the same sums of squares as the rows, so it can stand in for them.
    triangle = problem.given_forced(ridge)
    triangle = triangle * np.sqrt(len(triangle))
    n_steps = _STEPS_PER_TERM * problem.size + _SPARE_STEPS
    with warnings.catch_warnings():
        # It drops a degenerate feature and goes on.
        warnings.simplefilter("ignore", libraries.exceptions.ConvergenceWarning)
        _, _, weights = libraries.linear_model.lars_path(
            triangle[:, :-1], triangle[:, -1], method="lasso", max_iter=n_steps
        )
    return weights.T
