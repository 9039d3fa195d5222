"""What every selection method is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.game import triangles
from softmode.analysis.shortlists.candidates import with_uncorrelated_levels

type Subset = tuple[int, ...]  # indices of terms
DEPENDENT = 1e-10  # a feature with less than this left of its variance is determined by the others
_ROUNDING = 1e-9  # a VIF of exactly 1 may come out a little above 1
_SINGULAR = 1e-12  # a singular value this far below the largest is rounding
BEAM_WIDTH = 12  # the subsets of each size that the search keeps


@dataclass(frozen=True, eq=False)
class SubsetFit:
    weights: Array  # (d,), with 0 for the features left out
    r2: float


@dataclass(frozen=True, eq=False)
class Problem:
    factor: Array  # FᵀF is the joint correlation matrix of the rows that select
    terms: tuple[tuple[int, ...], ...]  # each term's features
    parents: tuple[Subset, ...]  # what each term is the square or the product of
    forced: Subset
    free: Subset  # the terms that may be picked
    size: int  # the largest subset wanted
    max_vif: float
    sample: Callable[[], Array]  # some of those rows of [X y], in random order
    size_is_open: bool = False  # whether the data is to choose a size, up to `size`
    cap_gives_way: bool = False
    beam_width: int = BEAM_WIDTH

    @cached_property
    def balanced(self) -> Problem:
        """The same, with each category's levels made uncorrelated, so that they raise no VIF of their own."""
        if not self.has_categories:
            return self
        factor = with_uncorrelated_levels(self.factor, self.terms)
        is_used = np.abs(factor).sum(axis=0) > 0  # a level may not occur in these rows
        terms = tuple(tuple(j for j in features if is_used[j]) or features[:1] for features in self.terms)
        return replace(self, factor=factor, terms=terms)

    @cached_property
    def has_categories(self) -> bool:
        return any(len(features) > 1 for features in self.terms)

    @cached_property
    def joint(self) -> Array:
        """The joint correlation matrix, with the target last."""
        return self.factor.T @ self.factor

    @cached_property
    def first_features(self) -> Array:
        """The first feature of each free term."""
        return np.array([self.terms[term][0] for term in self.free], int)

    @cached_property
    def category_places(self) -> list[list[int]]:
        """Where in `free` the terms with several features are: a list for each number of features."""
        widths = np.array([len(self.terms[term]) for term in self.free])
        return [np.flatnonzero(widths == width).tolist() for width in np.unique(widths[widths > 1])]

    def columns(self, subset: Iterable[int]) -> list[int]:
        return [j for term in subset for j in self.terms[term]]

    def owners(self, subset: Subset) -> Array:
        """The term of each of `columns(subset)`."""
        return np.repeat(subset, [len(self.terms[term]) for term in subset])

    def with_parents(self, subset: Subset) -> Subset:
        parents = [parent for term in subset for parent in self.parents[term]]
        return tuple(dict.fromkeys([*subset, *parents]))

    def fit(self, subset: Subset) -> SubsetFit:
        """OLS on these terms; of least norm if they are dependent."""
        columns = self.columns(sorted(subset))
        weights = np.zeros(self.factor.shape[1] - 1)
        weights[columns] = np.linalg.lstsq(self.factor[:, columns], self.factor[:, -1], _SINGULAR)[0]
        fitted = self.factor[:, columns] @ weights[columns]
        return SubsetFit(weights, float(fitted @ fitted))

    def largest_vif(self, subset: Subset) -> float:
        """A category's VIF is the mean over its levels, once they are uncorrelated among themselves."""
        balanced = self.balanced
        columns = balanced.columns(subset)
        _, sigma, modes = np.linalg.svd(balanced.factor[:, columns], full_matrices=False)
        if len(sigma) < len(columns) or sigma[-1] <= _SINGULAR * sigma[0]:
            return np.inf
        vifs = np.square(modes.T / sigma).sum(axis=1)
        return float(term_means(vifs, balanced.owners(subset)).max())

    def allows(self, vif: Array | float) -> Array:
        return np.asarray(vif <= self.max_vif + _ROUNDING)

    def given_forced(self, ridge: float = 0.0) -> Array:
        """The triangle of the free features and the target, less what the forced terms explain."""
        free = np.array(self.columns(self.free))
        forced = np.array(self.columns(self.forced), int)
        return triangles(self.factor, free, forced, ridge)

    def grow(self, score: Callable[[Subset, list[int]], Array]) -> Iterator[Subset]:
        """Add the best-scoring candidate, again and again."""
        subset = self.forced
        candidates = list(self.free)
        while candidates and len(subset) < self.size:
            best = int(np.argmax(score(subset, candidates)))
            subset = (*subset, candidates.pop(best))
            yield subset


def term_means(values: Array, owners: Array) -> Array:
    """Each feature's value replaced by the mean over its term."""
    return np.bincount(owners, values)[owners] / np.bincount(owners)[owners]
