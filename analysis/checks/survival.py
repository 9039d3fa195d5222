"""Whether what was claimed of the weights still holds in a refit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import EPS, Array, in_batches, row_blocks
from softmode.analysis.checks.findings import Refit
from softmode.analysis.linear.residuals import leverages_of, orthonormal_rows, residuals, root_weights
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.plan import PlanKind
from softmode.analysis.work import checkpoint, parallel

# Added to the unit diagonal of the extra columns' Gram matrix. Where they restate a feature exactly, its
# weight gets a huge error, and not a singular matrix.
JITTER = 1e-10
MAX_LEVERAGE = 0.99  # a unit with more is all that a contrast rests on
IDENTIFIED_SHARE = 1 - 1e-6  # of a contrast's length that must lie outside the null modes
BATCH = 16  # claims that share one pass over the extra columns


@dataclass(frozen=True, eq=False)
class Claim:
    """That contrastsᵀ·w is not 0: one contrast with this sign, or several of which any may be non-zero."""

    contrasts: Array  # (d, k), on the standardised weights
    features: tuple[int, ...]  # those that it is about
    sign: float = 0.0  # 0 if no sign is claimed


def survives(refit: Refit, claims: Sequence[Claim]) -> list[bool]:
    """For each claim, whether it keeps its sign and stays clear of the noise at the refit's level."""
    tested = [claim for claim in claims if set(claim.features).isdisjoint(refit.exempt)]
    holds: dict[Claim, bool] = {}
    if tested:
        fit = _ExtendedFit(refit)
        batches = in_batches(tested, BATCH)
        for batch, answers in zip(batches, parallel(fit.holds, batches), strict=True):
            holds.update(zip(batch, answers, strict=True))
    return [holds.get(claim, True) for claim in claims]


@dataclass(frozen=True, eq=False)
class _Solution:
    """Of one claim, in the model with the extra columns that it must survive."""

    loadings: Array  # (k, rank + 1): l of each contrast
    coefficients: Array  # (k + 1, n_extra): of H̃ in each contrast's a, and last in the fit
    freedom: int


class _ExtendedFit:
    """OLS on the features and on any subset of the refit's extra columns H, from one Gram matrix.

    With Q the features' orthonormal basis and H̃ = H − Q·QᵀH, the extra columns get γ = (H̃ᵀH̃)⁻¹·H̃ᵀy, and a
    contrast lᵀQᵀy becomes aᵀy, with a = Q·l − H̃·(H̃ᵀH̃)⁻¹·HᵀQ·l.
    """

    def __init__(self, refit: Refit) -> None:
        data = refit.data
        roots = root_weights(data)
        self.refit = refit
        self.modes = spectrum(data)
        self.whitener = np.pad(self.modes.whitener, ((0, 0), (0, 1)))  # no claim is about the intercept
        self.basis = orthonormal_rows(data, slice(None))
        self.leverages = leverages_of(self.basis)
        self.target = data.values[:, -1] * roots
        self.errors = residuals(data) * roots
        # (n_extra, n_rows), so that each extra column is in one piece of memory.
        blocks = [addition.columns().T for addition in refit.additions]
        self.addition_of = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
        self.extra = np.vstack([np.empty((0, data.n_rows)), *blocks])
        if data.row_weights is not None:
            self.extra *= roots
        gram, self.overlap = self._products()
        self.gram = gram - self.overlap @ self.overlap.T + np.diag(JITTER * np.diag(gram) + EPS**2)
        self.pulls = self.extra @ self.errors

    def _products(self) -> tuple[Array, Array]:
        """HᵀH and HᵀQ."""

        def of_block(rows: slice) -> Array:
            extra = self.extra[:, rows]
            return np.hstack([extra @ extra.T, extra @ self.basis[rows]])

        n_extra, n_rows = self.extra.shape
        total = np.zeros((n_extra, n_extra + self.basis.shape[1]))
        for part in parallel(of_block, row_blocks(n_rows, n_extra + 1)):
            total += part
        return total[:, :n_extra], total[:, n_extra:]

    def holds(self, claims: Sequence[Claim]) -> list[bool]:
        solutions = [self._solve(claim) for claim in claims]
        coefficients = np.vstack([solution.coefficients for solution in solutions])
        # The last row of each solution has no l, so it gives the extra columns' fit with a minus sign.
        no_loadings = np.zeros(self.basis.shape[1])
        loadings = np.vstack([rows for solution in solutions for rows in (solution.loadings, no_loadings)])
        vectors = (loadings + coefficients @ self.overlap) @ self.basis.T - coefficients @ self.extra
        ends = np.cumsum([len(solution.coefficients) for solution in solutions])
        return [
            self._is_identified(claim)
            and self._is_clear(claim, own[:-1], self.errors + own[-1], solution.freedom)
            for claim, solution, own in zip(claims, solutions, np.split(vectors, ends[:-1]), strict=True)
        ]

    def _is_identified(self, claim: Claim) -> bool:
        in_modes = self.modes.basis.T @ claim.contrasts
        return bool(np.square(in_modes).sum() >= IDENTIFIED_SHARE * np.square(claim.contrasts).sum())

    def _solve(self, claim: Claim) -> _Solution:
        checkpoint()
        is_foreign = [set(claim.features).isdisjoint(addition.owners) for addition in self.refit.additions]
        used = np.flatnonzero(np.array(is_foreign, bool)[self.addition_of])
        loadings = claim.contrasts.T @ self.whitener
        right = np.column_stack([self.overlap @ loadings.T, self.pulls])
        coefficients = np.zeros_like(right)
        coefficients[used] = np.linalg.solve(self.gram[np.ix_(used, used)], right[used])
        return _Solution(loadings, coefficients.T, self.modes.spare_rows - len(used))

    def _is_clear(self, claim: Claim, influences: Array, errors: Array, freedom: int) -> bool:
        """`influences` is (k, n_rows), with each contrast's a."""
        if freedom < 1 or (claim.sign and claim.sign * (influences[0] @ self.target) <= 0):
            return False
        # Orthonormal influences make the test the same for any basis of the contrasts.
        influences = np.linalg.qr(influences.T)[0].T
        robust = np.mean([self._jackknife(influence, errors) for influence in influences])
        # The jackknife knows the features' leverage. The extra columns' is allowed for on average.
        variance = max(robust * self.modes.spare_rows / freedom, errors @ errors / freedom, EPS**2)
        statistic = np.square(influences @ self.target).mean() / variance
        error_freedom = min(freedom, self.refit.plan.n_units - 1)
        p_value = libraries.special.fdtrc(len(influences), error_freedom, statistic)
        return bool(p_value < self.refit.level)

    def _jackknife(self, influence: Array, errors: Array) -> float:
        """The variance of aᵀy. A unit hides its own error by its leverage in the direction of a; for rows, HC3."""
        plan = self.refit.plan
        if plan.kind == PlanKind.ROWS:
            pulls = influence * errors
            leverages = np.maximum(self.leverages, np.square(influence))
        else:
            # (n_units, n_rows). Each column has one entry, so nothing need be sorted.
            by_unit = libraries.sparse.csc_array(
                (influence, plan.unit, np.arange(len(errors) + 1)), (plan.n_units, len(errors))
            )
            pulls = np.asarray(by_unit @ errors)
            shares = np.asarray(by_unit @ influence)
            leverages = np.square(np.asarray(by_unit @ self.basis)).sum(axis=1) / np.maximum(shares, EPS)
            leverages = np.maximum(leverages, shares)
        return float(np.square(pulls / (1 - np.minimum(leverages, MAX_LEVERAGE))).sum())
