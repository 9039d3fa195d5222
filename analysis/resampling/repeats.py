"""Repeated measurements that were not declared: a column whose rows have alike residuals."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.linear.residuals import residuals, root_weights
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.identifiers import Identifier, identifiers

MIN_UNITS = 10  # resampling fewer clusters gives error bars that are too small
MIN_MEAN_SIZE = 1.5  # rows for each value; with fewer, the repeats hardly change an error
MAX_SHARE = 0.5  # a value that holds more of the rows is a default, such as "none", and no subject
CLUSTER_LEVEL = 0.01  # of the ANOVA: one clean table in 100 gets clusters, and loses little by them
# With fewer spare rows than this share of all, the fit has swallowed what the clusters have in common.
MIN_SPARE_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Likeness:
    """How alike the rows with the same value in a column are."""

    column: str
    codes: Array
    p_value: float
    correlation: float  # the intraclass correlation

    @property
    def n_values(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def is_clear(self) -> bool:
        return self.p_value < CLUSTER_LEVEL

    @property
    def design_effect(self) -> float:
        """The factor by which ignoring it can understate a variance."""
        sizes = np.bincount(self.codes)
        return float(1 + (np.square(sizes).sum() / sizes.sum() - 1) * self.correlation)


def uses_residuals(data: Dataset) -> bool:
    modes = spectrum(data)
    return not modes.needs_ridge and modes.spare_rows >= MIN_SPARE_SHARE * data.n_rows


def unexplained(data: Dataset) -> Array:
    """The residuals; or the target itself, where the features are so many that residuals say little."""
    return (residuals(data) if uses_residuals(data) else data.values[:, -1]) * root_weights(data)


def could_be_clusters(codes: Array) -> bool:
    sizes = np.bincount(codes)
    return bool(
        len(sizes) >= MIN_UNITS and sizes.mean() >= MIN_MEAN_SIZE and sizes.max() <= MAX_SHARE * len(codes)
    )


def likeness(data: Dataset, candidate: Identifier) -> Likeness:
    """A one-way ANOVA of what the model leaves unexplained."""
    values = unexplained(data)
    codes = candidate.codes
    sizes = np.bincount(codes)
    means = np.bincount(codes, values) / sizes
    n_within = data.n_rows - len(sizes)
    between = sizes @ np.square(means - values.mean()) / (len(sizes) - 1)
    within = max(np.square(values - means[codes]).sum() / n_within, np.finfo(float).tiny ** 0.5)
    correlation = max(0.0, (between - within) / (between + (sizes.mean() - 1) * within))
    p_value = libraries.special.fdtrc(len(sizes) - 1, n_within, between / within)
    return Likeness(candidate.name, codes, float(p_value), float(correlation))


@once_per_dataset
def cluster_candidates(data: Dataset) -> tuple[Likeness, ...]:
    """Every ID or unused text column that repeats, the one that matters most first."""
    if data.target is None or data.choices.no_cluster:
        return ()
    modes = spectrum(data)
    if modes.is_perfect_fit and not modes.needs_ridge:
        return ()
    tested = [
        likeness(data, each)
        for each in identifiers(data)
        if each.name != data.choices.cluster and could_be_clusters(each.codes)
    ]
    return tuple(sorted(tested, key=lambda each: -each.design_effect))


def found_clusters(data: Dataset) -> Likeness | None:
    return next((candidate for candidate in cluster_candidates(data) if candidate.is_clear), None)
