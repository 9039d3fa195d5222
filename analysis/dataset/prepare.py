"""From a table and the user's choices to a fitted recipe, and the standardised data set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from softmode.analysis import limits
from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.choices import with_exact_names
from softmode.analysis.dataset.encoding import Encoder
from softmode.analysis.dataset.matrix import Rows, take_columns
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.recipe import Recipe
from softmode.analysis.dataset.roles import Roles, assign
from softmode.analysis.dataset.rows import complete_rows
from softmode.analysis.dataset.standardise import Standardised, standardise
from softmode.analysis.dataset.tables import as_table, choose_sheet
from softmode.analysis.dataset.terms import Term, without_unit
from softmode.analysis.dataset.used_columns import UsedColumns, clean_columns
from softmode.analysis.messages import InputError, Notice, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.table import Column, Table
from softmode.analysis.settings import Preparation
from softmode.analysis.settings.preparation import product_name
from softmode.analysis.work import parallel, serial_blas


def prepare(table: Table | pd.DataFrame, target: str | None = None, **choices: Any) -> Dataset:
    """Choose the target and the features, drop incomplete rows, and standardise.

    The keywords are the fields of `Preparation`. All that is left out or guessed is in `.notices`.
    """
    return prepare_with(as_table(table), Preparation().changed(target=target, **choices))


@serial_blas()
def prepare_with(table: Table, choices: Preparation) -> Dataset:
    table = choose_sheet(table, choices)
    choices = with_exact_names(choices, table.columns)
    roles = assign(table, choices)
    used = clean_columns(table, roles, choices)
    complete = complete_rows(used.columns, roles, used.wanted, choices.label)
    rows = complete.rows
    row_weights = _row_weights(used.columns, choices.row_weight, rows)

    encoder = Encoder(rows, row_weights)
    _add_columns(encoder, complete.features, table, used, roles, choices)
    _add_products(encoder, roles, choices)
    target_values = np.zeros(table.n_rows) if roles.target is None else np.asarray(used.columns[roles.target])
    standardised = _standardise(encoder, target_values, rows, row_weights)
    recipe = Recipe(
        terms=tuple(encoder.terms.values()),
        features=encoder.unique_features(),
        target=None if roles.target is None else _described(roles.target, table, used, choices),
        mean=standardised.mean,
        scale=standardised.scale,
        levels=encoder.levels,
        cleaning=used.cleaning,
        table_units={name: table.units.get(name, "") for name in table.columns},
    )
    notices = (*table.notices, *roles.notices, *used.notices, *complete.notices, *encoder.notices)
    data = Dataset(
        recipe=recipe,
        values=standardised.values,
        rows=rows,
        table=table,
        choices=choices,
        row_weights=row_weights,
        notices=notices,
    )
    _check_magnitudes(data)
    data = _without_constants(data)
    return replace(data, clusters=_clusters(data, used.columns), true_weights=_true_weights(data))


def _row_weights(columns: Mapping[str, Column], name: str | None, rows: Array) -> Array | None:
    if name is None:
        return None
    column = columns[name]
    if not isinstance(column, np.ndarray) or (column[rows] < 0).any():
        raise InputError(f"The row weights in '{name}' must be numbers that are not negative.")
    return column[rows] / column[rows].mean()


def _described(name: str, table: Table, used: UsedColumns, choices: Preparation) -> Term:
    """A column as a term that has no features yet."""
    own_unit = table.units.get(name, "")
    unit = dict(choices.units).get(name, own_unit)
    own_label = name if unit == own_unit else without_unit(name, own_unit)
    return Term(
        name=name,
        features=(),
        label=dict(choices.renames).get(name) or own_label,
        unit=unit,
        is_logged=name in used.cleaning.logged,
    )


def _add_columns(
    encoder: Encoder,
    names: Sequence[str],
    table: Table,
    used: UsedColumns,
    roles: Roles,
    choices: Preparation,
) -> None:
    references = dict(choices.references)
    for name in names:
        term = _described(name, table, used, choices)
        column = used.columns[name]
        if not isinstance(column, np.ndarray) or name in roles.categories:
            encoder.add_category(term, column, references.get(name))
        elif name in references:
            raise InputError(
                f"'{name}' has no reference level, as it is no category.", Preparation.categories
            )
        else:
            encoder.add_numeric(term, column)


def _add_products(encoder: Encoder, roles: Roles, choices: Preparation) -> None:
    orphans = []
    for first, second in choices.derived_pairs():
        name = product_name(first, second)
        for parent in (first, second):
            if parent not in roles.features:
                raise InputError(f"The term {name} needs '{parent}' as a feature.", Preparation.features)
        if first in encoder.terms and second in encoder.terms:
            encoder.add_product(first, second, dict(choices.renames))
        else:
            orphans.append(name)
    if orphans:
        text = f"Left out with a column that is more than half empty: {listing(orphans)}."
        encoder.notices.append(Notice(NoticeKind.EMPTY_COLUMN, text))


def _standardise(encoder: Encoder, target: Array, rows: Array, row_weights: Array | None) -> Standardised:
    shape = (len(rows), len(encoder.features) + 1)
    limits.check_table(len(rows), len(encoder.features))
    uses_every_row = len(rows) == len(target)

    def column(index: int, chosen: Rows) -> Array:
        is_target = index == len(encoder.features)
        return target[chosen] if is_target else encoder.features[index].values(encoder.columns, chosen)

    def read(part: Rows, indices: Array) -> Array:
        chosen = part if uses_every_row else rows[part]
        columns = np.array([column(index, chosen) for index in indices.tolist()], float)
        return np.moveaxis(columns.reshape(len(indices), *rows[part].shape), 0, -1)

    return standardise(read, shape, row_weights)


def _check_magnitudes(data: Dataset) -> None:
    overflowed = ~np.isfinite(data.mean) | ~np.isfinite(data.scale)
    if overflowed.any():
        name = [*data.features, data.target][int(overflowed.argmax())]
        raise InputError(f"The numbers in '{name}' are too large to compute with; use a larger unit.")
    # A weight in the data's units is about the target's SD over the feature's.
    _, exponents = np.frexp(data.scale)
    out_of_range = (np.abs(exponents[-1] - exponents[:-1]) > limits.MAX_WEIGHT_EXPONENT) & (
        data.scale[:-1] > 0
    )
    if data.target is not None and data.scale[-1] > 0 and out_of_range.any():
        name = data.features[int(out_of_range.argmax())]
        raise InputError(
            f"The sizes of '{name}' and '{data.target}' differ too much for a weight; use other units."
        )


def _without_constants(data: Dataset) -> Dataset:
    """Leave out the features that do not vary, and the products of terms that are then gone."""
    if data.target is not None and data.scale[-1] == 0:
        raise InputError(f"The target '{data.target}' is constant, so there is nothing to explain.")
    varying: dict[str, list[int]] = {}
    for term in data.terms:
        has_parents = all(varying[parent] for parent in term.parents)
        varying[term.name] = [j for j in term.features if has_parents and data.scale[j] > 0]
    kept = [j for features in varying.values() for j in features]
    constant = [name for name, features in varying.items() if not features]
    if not kept:
        raise InputError(
            f"No feature varies: {listing(constant)} {'is' if len(constant) == 1 else 'are'} constant."
        )
    values = data.values if len(kept) == data.n_features else take_columns(data.values, [*kept, -1])
    notices = data.notices
    if constant:
        notices += (
            Notice(NoticeKind.CONSTANT, f"Left out as constant: {listing(map(data.label, constant))}."),
        )
    return replace(data, recipe=data.recipe.with_features(data.terms, kept), values=values, notices=notices)


def _clusters(data: Dataset, columns: Mapping[str, Column]) -> Array | None:
    name = data.choices.cluster
    if name is not None:
        clusters = pd.factorize(columns[name][data.rows])[0]
        if clusters.max() == 0:
            raise InputError(f"The cluster column '{name}' has only one value.", Preparation.cluster)
        return clusters
    if data.choices.cluster_repeats:
        return same_features(data)
    return None


def same_features(data: Dataset) -> Array:
    """A code for each row, shared by rows whose features are identical."""
    odd_multipliers = np.random.default_rng(0).integers(2**63, size=data.n_features, dtype=np.uint64) * 2 + 1

    def row_hashes(rows: slice) -> Array:
        bits = data.values[rows, :-1].view(np.uint64)
        # A product keeps only its low 64 bits, so the high bits are folded into the low ones first.
        return (bits ^ (bits >> np.uint64(31))) @ odd_multipliers

    hashes = parallel(row_hashes, row_blocks(*data.values.shape))
    return pd.factorize(np.concatenate(list(hashes)))[0]


def _true_weights(data: Dataset) -> Array | None:
    """A toy model's weights, standardised, while the data set still is that model."""
    known = data.table.true_weights
    cleaning = data.recipe.cleaning
    if set(known) != set(data.features) or data.target is None or cleaning.logged or cleaning.treatments:
        return None
    return np.array([known[name] for name in data.features]) * data.scale[:-1] / data.scale[-1]
