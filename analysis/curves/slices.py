"""Where a square or a product is looked at: along one parent, at a few values of the other."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import Term
from softmode.analysis.diagnostics.patterns import term_values
from softmode.analysis.messages import number

N_POINTS = 31  # along a curve; a parabola then looks smooth
MOST_SLICES = 7  # as many as colours tell apart
MOST_VALUES = 5  # a numeric parent with more values is cut into thirds
_ROUNDING = 1e-12  # in SDs: what standardising leaves of a zero


@dataclass(frozen=True, eq=False)
class Slice:
    label: str  # such as "site = north"; "" for a square
    value: float  # of the second parent: a number, or an index into its levels
    rows: Array  # the rows that lie nearest to it


def along_and_across(data: Dataset, product: Term) -> tuple[Term, Term]:
    """The parent for the x axis, then the other. A number makes a better axis than levels or a yes or no."""
    first, second = (data.terms[data.term_names.index(name)] for name in product.parents)
    if _has_few_values(data, first) and not _has_few_values(data, second):
        return second, first
    if first.is_category and not second.is_category:
        return second, first
    return first, second


def slices_of(data: Dataset, term: Term) -> list[Slice]:
    """One for each level, of many the commonest; or for each of a few values; or for each third of the rows."""
    values = term_values(data, term)
    if term.is_category:
        commonest = np.argsort(-np.bincount(values.astype(int)), kind="stable")[:MOST_SLICES]
        levels = data.recipe.levels[term.name]
        return [
            Slice(f"{term.label} = {levels[k]}", k, np.flatnonzero(values == k))
            for k in sorted(commonest.tolist())
        ]
    standardised = data.values[:, term.features[0]]
    if _has_few_values(data, term):
        groups = [np.flatnonzero(standardised == value) for value in np.unique(standardised)]
    else:
        third = np.searchsorted(np.quantile(standardised, [1 / 3, 2 / 3]), standardised)
        groups = [np.flatnonzero(third == k) for k in np.unique(third)]
    slices = []
    for rows in groups:
        median = float(np.median(values[rows]))
        if abs(median) < _ROUNDING * data.scale[term.features[0]]:
            median = 0.0
        shown = float(np.exp(median)) if term.is_logged else median
        slices.append(Slice(f"{term.label} = {number(shown)}", median, rows))
    return slices


def points_along(term: Term, values: Array) -> Array:
    """Across these values and no further, since a fitted curve says nothing beyond the data."""
    if term.is_category:
        return np.unique(values)
    return np.linspace(values.min(), values.max(), N_POINTS)


def _has_few_values(data: Dataset, term: Term) -> bool:
    return term.is_category or len(np.unique(data.values[:, term.features[0]])) <= MOST_VALUES
