"""The fitted target along the parents of each square and product, with the other features at their means.

The data are shown as partial residuals: the curve's value at a row, plus that row's residual.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.curves.slices import Slice, along_and_across, points_along, slices_of
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import Term
from softmode.analysis.diagnostics.patterns import term_values
from softmode.analysis.diagnostics.sample import sample_with_extremes
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.verdict.errors import standard_errors
from softmode.analysis.work import checkpoint

LEVEL = 0.95  # of the bands


@dataclass(frozen=True, eq=False)
class Curve:
    """All in the columns' own units, with any logarithm undone. A level is its index."""

    label: str  # the value of the second parent; "" for a square
    x: Array
    fitted: Array
    low: Array  # the band of the fitted mean; NaN where there is none
    high: Array
    rows: Array  # of the data set: those that are drawn with it
    rows_x: Array
    rows_y: Array


@dataclass(frozen=True, eq=False)
class TermCurves:
    term: Term
    along: Term
    alpha: float  # 0 for OLS
    curves: tuple[Curve, ...]

    def to_frame(self) -> pd.DataFrame:
        frames = []
        for curve in self.curves:
            levels = np.array([self.along.reference, *self.along.levels])
            x = levels[curve.x.astype(int)] if self.along.is_category else curve.x
            columns = {"at": curve.label, "along": self.along.label, "x": x, "alpha": self.alpha}
            columns |= {"fitted": curve.fitted, "low_95": curve.low, "high_95": curve.high}
            frames.append(pd.DataFrame(columns, pd.Index([self.term.name] * len(x), name="term")))
        return pd.concat(frames)


def fitted_curves(data: Dataset, plan: Plan, ridge_alpha: float) -> tuple[TermCurves, ...]:
    """By OLS, with bands from the verdict's errors. Where OLS is not determined, by ridge and without bands."""
    data.require_target()
    return tuple(_term_curves(data, plan, term, ridge_alpha) for term in data.terms if term.parents)


def _term_curves(data: Dataset, plan: Plan, term: Term, ridge_alpha: float) -> TermCurves:
    checkpoint()
    along, across = along_and_across(data, term)
    involved = [j for other in data.terms if set(other.columns) <= set(term.columns) for j in other.features]
    modes = spectrum(data)
    has_ols = not modes.needs_ridge and bool(modes.identified[involved].all())
    alpha = 0.0 if has_ols else ridge_alpha
    weights = modes.weights(alpha)

    x = term_values(data, along)
    slices = [Slice("", 0.0, np.arange(data.n_rows))] if term.is_square else slices_of(data, across)
    grids = [points_along(along, x[each.rows]) for each in slices]
    designs = [
        _design(data, involved, {across.name: np.full(len(grid), each.value), along.name: grid})
        for each, grid in zip(slices, grids, strict=True)
    ]
    margins = _margins(data, plan, designs) if has_ols else [np.full(len(grid), np.nan) for grid in grids]

    other_weights = weights.copy()
    other_weights[involved] = 0
    partial_residuals = data.values[:, -1] - data.fitted(other_weights)
    drawn = sample_with_extremes(data.values[:, along.features[0]], partial_residuals)
    own_units = data.recipe.target_in_own_units
    curves = []
    for each, grid, design, margin in zip(slices, grids, designs, margins, strict=True):
        rows = np.intersect1d(each.rows, drawn, assume_unique=True)
        fitted = design @ weights
        curve = Curve(
            label=each.label,
            x=grid,
            fitted=own_units(fitted),
            low=own_units(fitted - margin),
            high=own_units(fitted + margin),
            rows=rows,
            rows_x=x[rows],
            rows_y=own_units(partial_residuals[rows]),
        )
        if along.is_logged:
            curve = replace(curve, x=np.exp(curve.x), rows_x=np.exp(curve.rows_x))
        curves.append(curve)
    return TermCurves(term, along, alpha, tuple(curves))


def _design(data: Dataset, involved: Sequence[int], parents: Mapping[str, Array]) -> Array:
    """The standardised features at these values of the parents, (points, d). The others are 0, their mean."""
    n_points = len(next(iter(parents.values())))
    design = np.zeros((n_points, data.n_features))
    for j in involved:
        design[:, j] = (data.recipe.features[j].values(parents, slice(None)) - data.mean[j]) / data.scale[j]
    return design


def _margins(data: Dataset, plan: Plan, designs: Sequence[Array]) -> list[Array]:
    """Half the width of the band at each point of each design."""
    points = np.vstack(designs)
    errors = standard_errors(data, plan, points.T, of_intercept=np.ones(len(points)))
    margins = libraries.special.stdtrit(errors.freedom, (1 + LEVEL) / 2) * errors.values
    margins[~np.isfinite(margins)] = np.nan
    return np.split(margins, np.cumsum([len(design) for design in designs])[:-1])
