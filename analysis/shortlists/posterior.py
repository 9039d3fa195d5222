"""How probable a subset S of the candidates is, if few of them act.

The weights in S are N(0, σ²/λ). With n rows and a = λ/n, up to a constant,

    log p(y | S, λ) = −½·log det(I + C_S/a) − ½(n − 1)·log(1 − R_Sᵀ(C_S + aI)⁻¹R_S).

Every function here takes a stack of subsets, (b, k), padded with NONE.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.shortlists.candidates import NONE, Candidates

# The values of λ. Above 1 the model fills up with tiny weights, which halves the power.
PRECISIONS = np.logspace(-5, 0, 6)
MAX_SIZE = 24  # the prior ends here, at twice the size that `effective_rows` lets the likeliest model reach
# Each size is this much less probable than the one before. At 0.5 fewer effects are found; at 1 the models of
# wide tables grow large, and the sampler slow.
SIZE_DECAY = 0.85
LEAST_UNEXPLAINED = 1e-14  # of the target's variance; less is rounding


@cache
def log_prior(n_terms: int) -> Array:
    """Of one subset of each size from 0 to MAX_SIZE + 1. Subsets of one size are equally probable."""
    values = np.full(MAX_SIZE + 2, -np.inf)
    for size in range(min(n_terms, MAX_SIZE) + 1):
        values[size] = size * math.log(SIZE_DECAY) - math.log(math.comb(n_terms, size))
    return values


def sizes_of(subsets: Array) -> Array:
    return (subsets != NONE).sum(axis=1)


@dataclass(frozen=True, eq=False)
class SubsetModes:
    """The eigenmodes of each C_S. They give the subset's probability for any λ and n."""

    columns: Array  # (b, w)
    eigenvalues: Array  # (b, w); 0 for an empty place, which then changes nothing
    modes: Array  # (b, w, w)
    with_target: Array  # (b, w): Uᵀ·R_S
    log_prior: Array  # (b,)

    @classmethod
    def of(cls, candidates: Candidates, subsets: Array) -> SubsetModes:
        columns = candidates.columns_of(subsets)
        within, with_target = candidates.among(columns)
        eigenvalues, modes = np.linalg.eigh(within)
        return cls(
            columns=columns,
            eigenvalues=np.maximum(eigenvalues, 0),
            modes=modes,
            with_target=np.einsum("bi,bik->bk", with_target, modes),
            log_prior=log_prior(candidates.n_terms)[sizes_of(subsets)],
        )

    def log_posterior(self, n_rows: float) -> Array:
        """(b, n_precisions), up to a constant."""
        ridges = PRECISIONS[:, None] / n_rows
        eigenvalues = self.eigenvalues[:, None]
        log_determinant = np.log1p(eigenvalues / ridges).sum(axis=2)
        explained = (self.with_target[:, None] ** 2 / (eigenvalues + ridges)).sum(axis=2)
        unexplained = np.maximum(1 - explained, LEAST_UNEXPLAINED)
        return self.log_prior[:, None] - 0.5 * log_determinant - 0.5 * (n_rows - 1) * np.log(unexplained)

    def draw_weights(self, ridges: Array, n_rows: float, rng: np.random.Generator) -> Array:
        """One draw of the weights of `columns`, after one of σ²."""
        stiffness = self.eigenvalues + ridges[:, None]
        means = self.with_target / stiffness
        unexplained = np.maximum(1 - (means * self.with_target).sum(axis=1), LEAST_UNEXPLAINED)
        noise = unexplained / rng.chisquare(n_rows - 1, len(means))  # σ²/n
        amplitudes = means + np.sqrt(noise[:, None] / stiffness) * rng.normal(size=means.shape)
        return np.einsum("bik,bk->bi", self.modes, amplitudes)
