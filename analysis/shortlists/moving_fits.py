"""The ridge fits of a stack of b subsets, kept up to date as terms enter and leave.

Each fit is an orthonormal basis of its columns, under C_S + aI. A column that enters adds one vector to it.
For one that leaves, the basis is first turned so that only one vector involves it. Either step costs
O(w·d), where a new factorisation costs O(w²·d), and neither squares the condition number.
"""

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.shortlists.candidates import NONE, Candidates
from softmode.analysis.shortlists.posterior import LEAST_UNEXPLAINED

_NEW_SLOTS = 3  # made at a time; more would slow every step, and fewer would be outgrown at once
_SPARE = -1  # the last slot stays empty, and stands in for a subset that a step leaves alone


class MovingFits:
    """Each column of a subset sits in one of w slots. Rounding adds up, so start anew after some dozen steps."""

    def __init__(self, candidates: Candidates, subsets: Array, ridges: Array) -> None:
        """`ridges` has each subset's a."""
        self._candidates = candidates
        self._ridges = ridges
        self._each = np.arange(len(subsets))
        self._columns = np.pad(
            candidates.columns_of(subsets), ((0, 0), (0, _NEW_SLOTS)), constant_values=NONE
        )
        within, self._with_target = candidates.among(self._columns)
        within += ridges[:, None, None] * np.eye(self._columns.shape[1])
        # (b, w, w): a basis vector in each row, as a combination of the slots. An empty slot has zeros.
        self._basis = np.linalg.inv(np.linalg.cholesky(within)) * (self._columns != NONE)[:, None]
        self._correlations = candidates.correlation[self._columns]  # (b, w, d)

        parts = self._basis @ self._correlations
        target_parts = np.einsum("bij,bj->bi", self._basis, self._with_target)
        # What each subset leaves of each column's variance, of its covariance with the target, and of the target.
        self._variances = candidates.variances - np.einsum("bij,bij->bj", parts, parts)
        self._covariances = candidates.with_target - (target_parts[:, None] @ parts)[:, 0]
        self._unexplained = 1 - np.square(target_parts).sum(axis=1, keepdims=True)

    def add(self, terms: Array) -> None:
        """One candidate for each subset, or NONE."""
        for columns in self._columns_in_turn(terms):
            self._add_columns(columns)

    def remove(self, terms: Array) -> None:
        """One member of each subset, or NONE."""
        for columns in self._columns_in_turn(terms):
            self._remove_columns(columns)

    def log_factors(self, n_rows: float) -> Array:
        """log p(y | S and j) − log p(y | S) for every candidate j, (b, m); −∞ for the members of S."""
        candidates = self._candidates
        ridges = self._ridges[:, None]
        variances = np.maximum(self._variances, 0) + ridges
        gains = self._covariances**2 / variances
        log_determinants = np.log(variances / ridges)
        subsets, slots = np.nonzero(self._columns != NONE)
        is_member = np.zeros(gains.shape, bool)
        is_member[subsets, self._columns[subsets, slots]] = True
        if candidates.n_terms < gains.shape[1]:
            firsts = candidates.columns[:, 0]
            gains, log_determinants, is_member = (
                each[:, firsts] for each in (gains, log_determinants, is_member)
            )
        for width, members in candidates.categories.items():
            levels = candidates.columns[members, :width]
            gains[:, members], log_determinants[:, members] = self._of_categories(levels)

        unexplained = np.maximum(self._unexplained, LEAST_UNEXPLAINED)
        still_unexplained = np.maximum(unexplained - gains, LEAST_UNEXPLAINED)
        log_factors = -0.5 * (log_determinants + (n_rows - 1) * np.log(still_unexplained / unexplained))
        log_factors[is_member] = -np.inf
        return log_factors

    def _columns_in_turn(self, terms: Array) -> Array:
        """(widest, b): each term's first column, then the second of those that have one, and so on."""
        columns = np.where(terms == NONE, NONE, self._candidates.columns[terms].T)
        return columns[(columns != NONE).any(axis=1)]

    def _of_categories(self, levels: Array) -> tuple[Array, Array]:
        """The gain in R² and the log determinant for c categories of equal width, each (b, c)."""
        width = levels.shape[1]
        parts = self._basis[:, None] @ self._correlations[:, :, levels].transpose(0, 2, 1, 3)
        left = self._candidates.among(levels)[0] - parts.mT @ parts
        roots = np.linalg.cholesky(left + self._ridges[:, None, None, None] * np.eye(width))
        gains = np.square(np.linalg.solve(roots, self._covariances[:, levels, None])).sum(axis=(2, 3))
        log_determinants = 2 * np.log(np.einsum("bcii->bci", roots)).sum(axis=2)
        return gains, log_determinants - width * np.log(self._ridges)[:, None]

    def _add_columns(self, columns: Array) -> None:
        """Gram–Schmidt: the new vector is the column, less its parts along the others."""
        enters = columns != NONE
        slots = np.where(enters, self._free_slots(), _SPARE)
        parts = self._basis @ self._correlations[self._each, :, columns][..., None]
        left = self._candidates.variances[columns] - np.square(parts).sum(axis=(1, 2))
        vectors = -(parts.mT @ self._basis)[:, 0]
        vectors[self._each, slots] = 1
        vectors *= np.where(enters, 1 / np.sqrt(np.maximum(left, 0) + self._ridges), 0)[:, None]

        self._basis[self._each, slots] = vectors
        self._columns[self._each, slots] = columns
        self._correlations[self._each, slots] = self._candidates.correlation[columns]
        self._with_target[self._each, slots] = self._candidates.with_target[columns]
        self._account_for(vectors, -1)

    def _remove_columns(self, columns: Array) -> None:
        """A Householder reflection gathers all that involves the column into the vector of its slot."""
        leaves = columns != NONE
        slots = np.where(leaves, np.argmax(self._columns == columns[:, None], axis=1), _SPARE)
        directions = self._basis[self._each, :, slots]
        lengths = np.sqrt(np.square(directions).sum(axis=1))
        directions /= np.where(leaves, lengths, 1)[:, None]
        self._account_for((directions[:, None] @ self._basis)[:, 0], +1)

        own_parts = directions[self._each, slots]
        mirrors = directions
        mirrors[self._each, slots] += np.copysign(1, own_parts)
        shifts = (mirrors[:, None] @ self._basis)[:, 0] / (1 + np.abs(own_parts))[:, None]
        self._basis -= np.einsum("bi,bj->bij", mirrors, shifts)
        self._basis[self._each, slots] = 0
        self._basis[self._each, :, slots] = 0
        self._columns[self._each, slots] = NONE

    def _account_for(self, vectors: Array, sign: int) -> None:
        """Give back to what is left (+1), or take from it (−1), what these basis vectors explain."""
        parts = (vectors[:, None] @ self._correlations)[:, 0]
        target_parts = (vectors * self._with_target).sum(axis=1, keepdims=True)
        self._variances += sign * parts**2
        self._covariances += (sign * target_parts) * parts
        self._unexplained += sign * target_parts**2

    def _free_slots(self) -> Array:
        if not (self._columns[:, :_SPARE] == NONE).any(axis=1).all():
            more = (0, _NEW_SLOTS)
            same = (0, 0)
            self._columns = np.pad(self._columns, (same, more), constant_values=NONE)
            self._with_target = np.pad(self._with_target, (same, more))
            self._correlations = np.pad(self._correlations, (same, more, same))
            self._basis = np.pad(self._basis, (same, more, more))
        return np.argmax(self._columns == NONE, axis=1)
