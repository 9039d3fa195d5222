"""What every selection method is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.game import triangles

Subset = tuple[int, ...]  # indices of terms
DEPENDENT = 1e-10  # a feature with less than this left of its variance is determined by the others


@dataclass(eq=False)
class Problem:
    factor: Array  # FᵀF is the joint correlation matrix of the rows that select
    terms: tuple[tuple[int, ...], ...]  # each term's features
    forced: Subset
    free: Subset  # the terms that may be picked
    size: int  # the largest subset wanted
    max_vif: float
    sample: Callable[[], Array]  # some of those rows of [X y], in random order
    joint: Array = field(init=False)
    firsts: Array = field(init=False)  # the first feature of each free term
    wide: list[int] = field(init=False)  # which of the free terms have several

    def __post_init__(self) -> None:
        self.joint = self.factor.T @ self.factor
        self.firsts = np.array([self.terms[term][0] for term in self.free], int)
        self.wide = [i for i, term in enumerate(self.free) if len(self.terms[term]) > 1]

    def columns(self, subset: Iterable[int]) -> list[int]:
        return [j for term in subset for j in self.terms[term]]

    def given_forced(self, ridge: float = 0.0) -> Array:
        """The triangle of the free features and the target, less what the forced terms explain."""
        return triangles(
            self.factor, np.array(self.columns(self.free)), np.array(self.columns(self.forced), int), ridge
        )

    def grow(self, score: Callable[[Subset, list[int]], Array]) -> Iterator[Subset]:
        """Add the best-scoring candidate, again and again."""
        subset = self.forced
        while len(subset) < self.size and (candidates := [term for term in self.free if term not in subset]):
            subset = (*subset, candidates[int(np.argmax(score(subset, candidates)))])
            yield subset


# A method gives subsets of growing size, each with the forced terms in it.
Method = Callable[[Problem], Iterator[Subset]]
