"""The target along one feature, with the other features held fixed."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.checks.context import Context
from softmode.analysis.checks.evidence import axis_label, scatter
from softmode.analysis.checks.findings import Evidence
from softmode.analysis.dataset.model import Dataset

STEEP = 20  # times its bend; a line that rises more hides the bend from the eye


@dataclass(frozen=True, eq=False)
class Profile:
    data: Dataset
    feature: int
    target: Array  # for each row, in its units, with the other features' fitted effects taken out
    places: Array  # the feature's mean in each bin, rising, in its units
    means: Array  # of `target`, in each bin
    errors: Array

    def turns_back(self, share: float, n_errors: float) -> bool:
        """Whether it both rises and falls, each by this share of its range and by this many SEs."""
        later, earlier = np.tril_indices(len(self.means), -1)
        steps = self.means[later] - self.means[earlier]
        noise = np.hypot(self.errors[later], self.errors[earlier])
        clear = steps[np.abs(steps) > np.maximum(n_errors * noise, share * np.ptp(self.means))]
        return bool((clear > 0).any() and (clear < 0).any())

    def p_of_trend(self) -> float:
        """The two-sided p-value of the line through the bins' means, each bin counted as one point."""
        # The t-test of a correlation r among k points, written so that r = 1 needs no care.
        r = np.corrcoef(self.places, self.means)[0, 1]
        return float(libraries.special.betainc((len(self.means) - 2) / 2, 0.5, 1 - r**2))

    def evidence(self) -> Evidence:
        data = self.data
        y_label = axis_label(data, -1)
        if data.n_features > 1:
            y_label += ", the rest held fixed"
        values = data.raw(self.feature)
        target, means = self.target, self.means
        line = np.polynomial.Polynomial.fit(self.places, means, 1)
        if np.ptp(means) > STEEP * np.ptp(means - line(self.places)):
            target, means = target - line(values), means - line(self.places)
            y_label = f"{axis_label(data, -1)}, off the straight line"
        x_label = axis_label(data, self.feature)
        return scatter(data, x_label, values, y_label, target, line=(self.places, means))


def profile(context: Context, feature: int, shapes: Array, edges: Array) -> Profile:
    """The feature's effect may be any sum of itself and the (n_rows, k) `shapes`. `edges` end the bins."""
    data = context.data
    column = context.columns[feature]
    effect, errors = context.fit_instead(feature, np.column_stack([column, shapes]), context.columns[-1])
    target = (effect - effect.mean() + errors) * data.scale[-1] + data.mean[-1]
    bins = np.searchsorted(edges, column)
    sizes = np.bincount(bins)
    filled = np.flatnonzero(sizes)

    def bin_means(values: Array) -> Array:
        return np.bincount(bins, values)[filled] / sizes[filled]

    places = bin_means(column) * data.scale[feature] + data.mean[feature]
    noise = errors.std() * data.scale[-1]
    return Profile(data, feature, target, places, bin_means(target), noise / np.sqrt(sizes[filled]))
