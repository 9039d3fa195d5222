"""Parts of a data set: some of its rows, or some of its terms."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.matrix import Rows, take_cells, take_columns
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.standardise import standardise
from softmode.analysis.fields import Changes
from softmode.analysis.settings import Preparation


def take_rows(data: Dataset, rows: Array) -> Dataset:
    """The data set of these rows alone, standardised anew. Levels and the centres of products stay."""
    weights = None
    if data.row_weights is not None:
        weights = data.row_weights[rows] / data.row_weights[rows].mean()
    clusters = None
    if data.clusters is not None:
        _, clusters = np.unique(data.clusters[rows], return_inverse=True)

    def read(block: Rows, columns: Array) -> Array:
        return take_cells(data.values, rows[block], columns)

    part = standardise(read, (len(rows), data.n_features + 1), weights)
    recipe = replace(data.recipe, mean=data.mean + part.mean * data.scale, scale=part.scale * data.scale)
    return replace(
        data, recipe=recipe, values=part.values, rows=data.rows[rows], row_weights=weights, clusters=clusters
    )


def take_terms(data: Dataset, terms: Sequence[int]) -> Dataset:
    """The data set of these terms alone, in this order, on the same rows."""
    kept = [data.terms[t] for t in terms]
    features = [j for term in kept for j in term.features]
    return replace(
        data,
        recipe=data.recipe.with_features(kept, features),
        values=take_columns(data.values, [*features, -1]),
        true_weights=None,
    )


def keeping_terms(data: Dataset, names: Collection[str]) -> Changes:
    """The edit of the settings that leaves these terms in the model, with the parents of any products."""
    products = [term for term in data.terms if term.name in names and term.parents]
    parents = {parent for term in products for parent in term.parents}
    columns = [term.name for term in data.terms if not term.parents]
    return {
        Preparation.features: tuple(name for name in columns if name in names or name in parents),
        Preparation.squares: tuple(term.parents[0] for term in products if term.is_square),
        Preparation.products: tuple(term.parents for term in products if not term.is_square),
    }
