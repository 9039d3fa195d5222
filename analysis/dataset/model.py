"""The standardised data that every analysis starts from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import cast

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.matrix import Matrix
from softmode.analysis.dataset.recipe import Recipe
from softmode.analysis.dataset.terms import Term, TermKind
from softmode.analysis.messages import InputError, Notice, Unavailable
from softmode.analysis.names import find_name, matching
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Preparation
from softmode.analysis.work import parallel


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values` is [X y], (n_rows, d + 1), with mean 0 and population SD 1; y is 0 if there is no target."""

    recipe: Recipe
    values: Matrix
    rows: Array  # each row's index in the table
    table: Table
    choices: Preparation  # with each column named exactly as in the table
    row_weights: Array | None = None  # with mean 1
    clusters: Array | None = None  # 0 … G − 1
    notices: tuple[Notice, ...] = ()
    true_weights: Array | None = None  # standardised; known for a toy model
    _memo: dict[object, object] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def target(self) -> str | None:
        return None if self.recipe.target is None else self.recipe.target.name

    @property
    def features(self) -> tuple[str, ...]:
        return self.recipe.feature_names

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.recipe.terms

    @property
    def mean(self) -> Array:
        return self.recipe.mean

    @property
    def scale(self) -> Array:
        return self.recipe.scale

    @property
    def n_rows(self) -> int:
        return len(self.values)

    @property
    def n_features(self) -> int:
        return len(self.features)

    @cached_property
    def term_names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    @cached_property
    def term_of(self) -> Array:
        """For each feature, the index of its term."""
        return np.repeat(np.arange(len(self.terms)), [len(term.features) for term in self.terms])

    @cached_property
    def is_numeric(self) -> Array:
        """For each feature, whether it is a numeric column: not a level, a square or a product."""
        return np.array([term.kind is TermKind.NUMERIC for term in self.terms])[self.term_of]

    @cached_property
    def units(self) -> Mapping[str, str]:
        """By name, for the terms and the target that have one: the unit of the values that the model sees."""
        return {term.name: term.model_unit for term in self._described if term.model_unit}

    def label(self, name: str) -> str:
        """What people read for a feature, a term or any column. Its name stays for JSON and options."""
        return self._labels.get(name) or name

    def weight_label(self, feature: str) -> str:
        """A level's weight means nothing without its reference, so its label names that too."""
        return self._level_labels.get(feature) or self.label(feature)

    @cached_property
    def _level_labels(self) -> dict[str, str]:
        return {
            self.features[j]: f"{term.label}: {level} against {term.reference}"
            for term in self.terms
            if term.is_category
            for j, level in zip(term.features, term.levels, strict=True)
        }

    def title(self, name: str) -> str:
        """The label, with the unit of the values that the model sees: for an axis."""
        term = next((term for term in self._described if term.name == name), None)
        return self.label(name) if term is None else term.title(term.model_unit)

    def matching_terms(self, patterns: Iterable[str]) -> list[str]:
        """The terms that these names or globs mean. A column's name is never read as a glob."""
        patterns = list(patterns)
        terms = dict.fromkeys(self.term_names)
        for pattern in patterns:
            column = find_name(pattern, self.table.columns)
            if column is not None and column not in terms and pattern not in terms:
                raise InputError(f"Column '{column}' is not a feature of the model.")
        return matching(patterns, terms, "feature")

    def require_target(self) -> None:
        if self.target is None:
            raise Unavailable("This needs a target, and none is chosen.")

    def raw(self, column: int, rows: Array | slice = slice(None)) -> Array:
        """One column before standardising, but after any logarithm or treatment; −1 is the target."""
        return self.values[rows, column] * self.scale[column] + self.mean[column]

    def fitted(self, weights: Array) -> Array:
        """X·w, (n_rows,), in SDs of the target."""
        blocks = row_blocks(*self.values.shape)
        return np.concatenate(list(parallel(lambda rows: self.values[rows, :-1] @ weights, blocks)))

    def to_frame(self) -> pd.DataFrame:
        names = self.features if self.target is None else (*self.features, self.target)
        return pd.DataFrame({name: self.raw(j) for j, name in enumerate(names)}, self.rows)

    @property
    def _described(self) -> tuple[Term, ...]:
        return self.terms if self.recipe.target is None else (*self.terms, self.recipe.target)

    @cached_property
    def _labels(self) -> Mapping[str, str]:
        labels = dict(self.choices.renames)
        labels |= {feature.name: feature.label for feature in self.recipe.features}
        labels |= {term.name: term.label for term in self._described}
        return labels


def once_per_dataset[Result](function: Callable[[Dataset], Result]) -> Callable[[Dataset], Result]:
    """Keep the result with the data set, so that separate API calls share the one QR."""

    @wraps(function)
    def remembered(data: Dataset) -> Result:
        if function not in data._memo:
            data._memo[function] = function(data)
        return cast(Result, data._memo[function])

    return remembered
