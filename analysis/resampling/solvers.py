"""Ridge at every alpha, for a stack of resamples, from one decomposition of each."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.resampling import lapack

TRIDIAGONAL = 24  # features; fewer gain nothing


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


def from_wide_factors(factors: Array, alphas: Array) -> Solutions:
    """With far fewer rows than features, and well-conditioned: from the small matrix FFᵀ."""
    features = factors[..., :-1]
    values, left = np.linalg.eigh(features @ features.mT)
    real = values > 1e-13 * values[:, -1:]
    sigma = np.sqrt(np.where(real, values, 1))
    pull = sigma * np.einsum("bik,bi->bk", left, factors[..., -1])
    return _from_modes(values, features.mT @ (left / sigma[:, None]), pull, real, alphas)


def from_correlations(joint: Array, alphas: Array) -> Solutions:
    """From the joint correlation matrices of [X y], for well-conditioned data."""
    if joint.shape[1] > TRIDIAGONAL and (solutions := _from_tridiagonal(joint, alphas)):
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
    b, d = len(joint), joint.shape[1] - 1
    main, side, basis = lapack.tridiagonalise(np.roll(joint, 1, axis=(1, 2)))
    main, side, basis = main.T[1:, :, None].copy(), side.T[..., None].copy(), basis[:, 1:, 1:]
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
