"""The eigenmodes of the standardised features, from the small triangle of [X y].

A mode is an eigenvector of the features' correlation matrix C, and its eigenvalue λ is the variance of
that combination of the features. A soft mode has a small λ. A null mode has λ = 0: an exact dependency.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import EPS, Array, inverse_of_upper, ratio
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.linear.arguments import takes_dataset
from softmode.analysis.linear.triangle import ONE_PASS_LIMIT, triangle
from softmode.analysis.work import checkpoint, serial_blas

_LARGE_TRIANGLE = 500  # features; the SVD of a smaller one takes under a tenth of a second
_PERFECT_FIT = 1e-12  # a residual SD this small is rounding

# Rounding noise, in SDs. The multiples of eps allow for a derived column that took several operations.
_COLUMN_NOISE = 32 * EPS
_SVD_NOISE = 8 * EPS  # as a share of the largest singular value
_MOST_COLUMN_NOISE = 1e-7  # or one column with a huge offset would make real modes pass for noise
_MEMBER_MARGIN = 10  # a member of a dependency has this many times the null load that noise would give it
_SURE_MEMBER_LOAD = 1e-3  # a null load that is never put down to noise
_TIE_DECIMALS = 9  # loads that agree this far are equal, so that rounding cannot flip a mode's sign


@dataclass(frozen=True, eq=False)
class Spectrum:
    features: tuple[str, ...]
    labels: tuple[str, ...]  # as people read the features
    n_rows: int
    correlation: Array  # (d, d)
    target_correlation: Array  # (d,); zeros without a target
    eigenvalues: Array  # (d,), falling; exactly 0 beyond the rank
    modes: Array  # (d, min(d, n_rows)): column k belongs to eigenvalue k
    rank: int
    target_parts: Array  # (rank,): the target's correlation with each mode; the squares sum to R²
    residual: float  # √(1 − R²) of OLS
    identified: Array  # (d,): False for the members of an exact dependency

    @property
    def r2(self) -> float:
        return min(1.0, float(self.target_parts @ self.target_parts))

    @property
    def positive(self) -> Array:
        """The eigenvalues that are not 0, (rank,)."""
        return self.eigenvalues[: self.rank]

    @property
    def basis(self) -> Array:
        """The modes with a positive eigenvalue, (d, rank)."""
        return self.modes[:, : self.rank]

    @property
    def is_perfect_fit(self) -> bool:
        return self.residual < _PERFECT_FIT

    @property
    def spare_rows(self) -> int:
        """The residual degrees of freedom of OLS: the rows, less one for each mode and for the intercept."""
        return self.n_rows - self.rank - 1

    @property
    def is_saturated(self) -> bool:
        """Whether OLS fits any target exactly. This goes by rank: repeated rows leave a wide table residuals."""
        return self.spare_rows <= 0

    @property
    def is_wide(self) -> bool:
        """Whether there are too few rows to determine the OLS weights."""
        return len(self.features) >= self.n_rows

    @property
    def needs_ridge(self) -> bool:
        """Whether OLS says nothing about the features, because the table is wide or saturated."""
        return self.is_wide or self.is_saturated

    @property
    def whitener(self) -> Array:
        """(d, rank): X times this has uncorrelated columns of unit variance."""
        return self.basis / np.sqrt(self.positive)

    @property
    def factor(self) -> Array:
        """F, (rank + 1, d + 1), with FᵀF the joint correlation matrix of [X y] and no rounding in null modes."""
        factor = np.zeros((self.rank + 1, len(self.features) + 1))
        factor[:-1, :-1] = (self.basis * np.sqrt(self.positive)).T
        factor[:, -1] = [*self.target_parts, self.residual]
        return factor

    def amplitudes(self, alphas: Array | float) -> Array:
        """Each mode's part in the weights, (u·R)/(λ + α): (..., rank)."""
        projections = np.sqrt(self.positive) * self.target_parts
        return projections / (self.positive + np.asarray(alphas)[..., None])

    def weights(self, alpha: float = 0.0) -> Array:
        """Standardised, (d,). At α = 0 with an exact dependency, they are those of least norm."""
        return self.basis @ self.amplitudes(alpha)

    def to_frame(self) -> pd.DataFrame:
        n_modes = self.modes.shape[1]
        frame = pd.DataFrame(self.modes.T, pd.RangeIndex(1, n_modes + 1, name="mode"), list(self.features))
        frame.insert(0, "eigenvalue", self.eigenvalues[:n_modes], allow_duplicates=True)
        return frame


@takes_dataset
@once_per_dataset
@serial_blas()
def spectrum(data: Dataset) -> Spectrum:
    """The correlation matrix C and its eigenmodes. λ = σ² of the triangle, so none is ever negative."""
    joint = triangle(data)
    features = joint[:, :-1]
    target = joint[:, -1]
    correlation = features.T @ features
    left, singular_values, right = _svd(features, correlation)
    checkpoint()

    noise = _noise_in_modes(data, right) + _SVD_NOISE * singular_values[0]
    is_real = singular_values > noise
    is_real[data.n_rows - 1 :] = False  # centring takes one dimension from the rows
    rank = int(is_real.sum())

    signs = _signs(right)
    real_first = np.argsort(~is_real, kind="stable")
    modes = (right * signs[:, None])[real_first].T
    left = (left * signs)[:, is_real]
    target_parts = left.T @ target

    np.clip(correlation, -1, 1, out=correlation)  # in place, since on a wide table it dwarfs the data
    np.fill_diagonal(correlation, 1)
    return Spectrum(
        features=data.features,
        labels=tuple(map(data.label, data.features)),
        n_rows=data.n_rows,
        correlation=correlation,
        target_correlation=np.clip(target @ features, -1, 1),
        eigenvalues=np.concatenate([singular_values[is_real] ** 2, np.zeros(data.n_features - rank)]),
        modes=modes,
        rank=rank,
        target_parts=target_parts,
        residual=float(np.linalg.norm(target - left @ target_parts)),
        identified=_in_no_dependency(modes, singular_values[is_real], noise[~is_real].max(initial=0)),
    )


def _svd(features: Array, correlation: Array) -> tuple[Array, Array, Array]:
    """Of the features' triangle. If it is large and well-conditioned, C's eigenmodes give it in half the time."""
    n_rows, n_features = features.shape
    if _LARGE_TRIANGLE <= n_features < n_rows and _sum_of_vifs(features[:n_features]) <= ONE_PASS_LIMIT:
        eigenvalues, vectors = np.linalg.eigh(correlation)
        singular_values = np.sqrt(eigenvalues[::-1])
        vectors = np.ascontiguousarray(vectors[:, ::-1])
        return features @ vectors / singular_values, singular_values, vectors.T
    return np.linalg.svd(features, full_matrices=False)


def _sum_of_vifs(square_triangle: Array) -> float:
    if np.abs(np.diagonal(square_triangle)).min() ** 2 < 1 / ONE_PASS_LIMIT:  # it may have no inverse
        return np.inf
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.square(inverse_of_upper(square_triangle)).sum())


def _noise_in_modes(data: Dataset, modes_in_rows: Array) -> Array:
    """The SD that each mode would have from rounding alone. A column's grows with its offset, |mean|/SD."""
    offsets = np.nan_to_num(ratio(np.abs(data.mean[:-1]), data.scale[:-1]), posinf=0)
    column_noise = np.minimum(_COLUMN_NOISE * (1 + offsets), _MOST_COLUMN_NOISE)
    return np.sqrt(np.square(modes_in_rows) @ column_noise**2)


def _signs(modes_in_rows: Array) -> Array:
    """A mode's sign is arbitrary. These make its largest load positive, the same on every machine."""
    largest = np.abs(modes_in_rows).round(_TIE_DECIMALS).argmax(axis=1)
    largest_loads = modes_in_rows[np.arange(len(modes_in_rows)), largest]
    return np.where(largest_loads < 0, -1, 1)


def _in_no_dependency(modes: Array, real_singular_values: Array, noise: float) -> Array:
    """For each feature, whether its load on the null modes is no more than noise would give it.

    Noise turns a null mode towards each real mode by about noise/σ of that mode.
    """
    n_features, n_modes = modes.shape
    if n_modes < n_features:  # more features than rows
        return np.zeros(n_features, bool)
    rank = len(real_singular_values)
    null_load = np.linalg.norm(modes[:, rank:], axis=1)
    load_from_noise = noise * np.linalg.norm(modes[:, :rank] / real_singular_values, axis=1)
    return null_load <= np.minimum(_MEMBER_MARGIN * load_from_noise, _SURE_MEMBER_LOAD)
