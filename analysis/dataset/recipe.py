"""All that preparation learnt from the data, and how it is applied to new rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.cleaning import Cleaning
from softmode.analysis.dataset.new_columns import NewColumns
from softmode.analysis.dataset.terms import Encoded, Feature, Term, renumbered
from softmode.analysis.messages import Notice
from softmode.analysis.reading.table import Table


@dataclass(frozen=True, eq=False)
class Recipe:
    """From a table's columns to the standardised features. `prepare` makes one."""

    terms: tuple[Term, ...]
    features: tuple[Feature, ...]
    target: Term | None  # it has no features
    mean: Array  # (d + 1,): of the features, then the target, on the rows that were used
    scale: Array  # their population SDs
    levels: Mapping[str, tuple[str, ...]]  # of each category, the reference first
    cleaning: Cleaning
    table_units: Mapping[str, str]  # for every column of the table that it was fitted on; "" for no unit

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def term_columns(self) -> list[str]:
        """The columns that the features are made of."""
        return list(dict.fromkeys(factor.column for feature in self.features for factor in feature.factors))

    @property
    def needed_columns(self) -> list[str]:
        """The columns that a new table must have."""
        return self.cleaning.inputs(self.term_columns)

    def apply(self, table: Table | pd.DataFrame) -> NewRows:
        """Prepare other rows as the fitted ones were. It learns nothing, and filters and drops no row."""
        new = NewColumns(table, self.needed_columns, self.table_units, self.cleaning)
        columns = new.encoded(self.term_columns, self.levels)
        measured = None if self.target is None else new.optional_numbers(self.target.name)
        return NewRows(self, new.table, columns, new.reasons(), measured, new.notices())

    def target_in_own_units(self, standardised: Array) -> Array:
        """Undo the standardising, and the logarithm if the target has one."""
        values = standardised * self.scale[-1] + self.mean[-1]
        if self.target is None or not self.target.is_logged:
            return values
        with np.errstate(over="ignore"):
            return np.exp(values)

    def with_features(self, terms: Sequence[Term], features: Sequence[int]) -> Recipe:
        """For a model of these terms and features alone."""
        return replace(
            self,
            terms=renumbered(terms, features),
            features=tuple(self.features[j] for j in features),
            mean=self.mean[[*features, -1]],
            scale=self.scale[[*features, -1]],
        )


@dataclass(frozen=True, eq=False)
class NewRows:
    """A table under a recipe. Every row keeps its place."""

    recipe: Recipe
    table: Table
    columns: Encoded
    reasons: pd.Categorical[str]  # why a row's features cannot be computed; missing where they can
    measured: Array | None  # the target in its own units, if the table has it; NaN where it is missing
    notices: tuple[Notice, ...]

    @property
    def n_rows(self) -> int:
        return len(self.reasons)

    @cached_property
    def usable(self) -> Array:
        return self.reasons.codes < 0

    def values(self, rows: Array | slice = slice(None)) -> Array:
        """The features on the fitted scales, (n, d); NaN in a row that is not usable.

        They are computed on each call, so a long table can be worked through in `row_blocks`.
        """
        recipe = self.recipe
        values = np.array([feature.values(self.columns, rows) for feature in recipe.features], float).T
        values -= recipe.mean[:-1]
        # A feature that was constant in the fitted rows is 0 there, and so here.
        values /= np.where(recipe.scale[:-1] > 0, recipe.scale[:-1], np.inf)
        values[~self.usable[rows]] = np.nan
        return values
