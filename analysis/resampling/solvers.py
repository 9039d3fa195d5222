"""Ridge at every alpha, for a stack of resamples, from one decomposition of each."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array

_TRIDIAGONAL = range(24, 300)  # features; fewer gain nothing, and with more SciPy would hold the GIL for long


@dataclass(frozen=True, eq=False)
class Solutions:
    weights: Array  # (b, n_alphas, d)
    shared: Array  # (b, n_alphas): wᵀR
    spread: Array  # (b, n_alphas): wᵀCw
    vif: Array  # (b, d), of OLS
    rank: Array  # (b,)
    loads: Array  # (b, d): 1 for a feature that is in no exact dependency


def from_factors(factors: Array, alphas: Array, max_rank: int) -> Solutions:
    """By SVD, which is accurate however ill-conditioned the data is."""
    left, sigma, rows = np.linalg.svd(factors[..., :-1], full_matrices=False)
    real = (sigma > 1e-14 * sigma[:, :1]) & (np.arange(sigma.shape[1]) < max_rank)
    return _from_modes(
        sigma**2, rows.mT, sigma * np.einsum("bik,bi->bk", left, factors[..., -1]), real, alphas
    )


def from_correlations(joint: Array, alphas: Array) -> Solutions:
    """From the joint correlation matrices of [X y], for well-conditioned data."""
    if joint.shape[1] - 1 in _TRIDIAGONAL and (solutions := _from_tridiagonal(joint, alphas)):
        return solutions
    values, modes = np.linalg.eigh(joint[:, :-1, :-1])
    pull = np.einsum("bdk,bd->bk", modes, joint[:, :-1, -1])
    return _from_modes(values, modes, pull, values > 1e-13 * values[:, -1:], alphas)


def _from_modes(values: Array, modes: Array, pull: Array, real: Array, alphas: Array) -> Solutions:
    values = np.where(real, values, 1)
    amplitudes = (pull * real)[:, None] / (values[:, None] + alphas[:, None])
    shared = np.einsum("bak,bk->ba", amplitudes, pull)
    spread = np.einsum("bak,bak,bk->ba", amplitudes, amplitudes, values)
    loads, vif = (np.square(modes) @ np.stack([real, real / values], axis=2)).transpose(2, 0, 1)
    return Solutions(amplitudes @ modes.mT, shared, spread, vif, real.sum(axis=1), loads)


@np.errstate(all="ignore")
def _from_tridiagonal(joint: Array, alphas: Array) -> Solutions | None:
    """The first third of an eigendecomposition is enough: with the target first, it makes C tridiagonal
    and R a multiple of the first axis. None if a resample is nearly singular."""
    from scipy.linalg.lapack import dorgqr, dsytrd

    b, d = len(joint), joint.shape[1] - 1
    main, side, basis = np.empty((d, b, 1)), np.empty((d, b, 1)), np.empty((b, d, d))
    for i, matrix in enumerate(np.roll(joint, 1, axis=(1, 2))):
        packed, diagonal, side[:, i, 0], scales, _ = dsytrd(matrix.T, lower=1, lwork=16 * d, overwrite_a=1)
        main[:, i, 0], basis[i] = diagonal[1:], dorgqr(packed[1:, :-1], scales, lwork=16 * d)[0].T
    pivots, squares = main + np.append(alphas, 0), side**2
    for k in reversed(range(d - 1)):
        pivots[k] -= squares[k + 1] / pivots[k + 1]
    steps = -side / pivots
    solution = -np.cumprod(steps[..., :-1], axis=0)
    weights = solution.transpose(1, 2, 0).copy() @ basis
    for k in reversed(range(d - 1)):  # C⁻¹ is now the sum over rows of row·rowᵀ/pivot
        basis[:, k] += steps[k + 1, :, -1:] * basis[:, k + 1]
    vif = np.einsum("bkd,bkd,kb->bd", basis, basis, 1 / pivots[..., -1])
    if not ((pivots > 0).all() and (vif < 1e10).all()):
        return None
    spread = (main * solution**2).sum(axis=0) + 2 * (side[1:] * solution[1:] * solution[:-1]).sum(axis=0)
    return Solutions(weights, side[0] * solution[0], spread, vif, np.full(b, d), np.ones((b, d)))
