"""The columns that say which row, subject or batch a measurement belongs to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.id_names import named_like_id
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.dataset.row_names import names_rows

# A few values show whether a column can hold whole numbers, without a pass over a million rows.
GLANCE = 64


@dataclass(frozen=True, eq=False)
class Identifier:
    name: str
    codes: Array  # for each row of the data set, 0 … n_values − 1; a missing value has a code of its own
    numbers: Array | None  # for each row, if the values are numbers or numbered, such as S01, S02 …

    @property
    def n_values(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def is_unique(self) -> bool:
        return self.n_values == len(self.codes)


@once_per_dataset
def identifiers(data: Dataset) -> tuple[Identifier, ...]:
    """The text columns that the model does not use, and the integer columns that name or count the rows."""
    table = data.table
    features = {term.name: term for term in data.terms}
    found = []
    for name, column in table.columns.items():
        term = features.get(name)
        if name in (data.target, data.choices.row_weight) or (term and term.is_category):
            continue
        if not isinstance(column, np.ndarray):
            numbers = _serial_numbers(column.categories)
            of_rows = None if numbers is None else np.append(numbers, np.nan)[column.codes[data.rows]]
            found.append(Identifier(name, codes_of(column.codes[data.rows], missing=-1), of_rows))
        elif is_whole(column):
            is_label = name in table.labels or name in data.choices.labels or name == data.choices.cluster
            if named_like_id(name) or (term is None and (is_label or names_rows(table, name))):
                found.append(Identifier(name, codes_of(column[data.rows]), column[data.rows]))
    return tuple(identifier for identifier in found if identifier.n_values > 1)


def is_whole(values: Array) -> bool:
    """Whether all that is not missing is a whole number."""
    return all(not (np.floor(part) < part).any() for part in (values[:GLANCE], values))


def codes_of(values: Array, missing: int | None = None) -> Array:
    """0, 1, … for the distinct values. Rows without a value have nothing in common, so each gets its own."""
    codes, _ = pd.factorize(values if missing is None else np.where(values == missing, np.nan, values))
    unknown = codes < 0
    codes[unknown] = codes.max() + 1 + np.arange(unknown.sum())
    return codes


def _serial_numbers(names: pd.Index[str]) -> Array | None:
    """The numbers in names such as run 1, run 2 …; None unless all are one prefix and a number."""
    prefix = str(names[0]).rstrip("0123456789") if len(names) else ""
    if not all(str(name).removeprefix(prefix).isdecimal() for name in names[:GLANCE]):
        return None
    numbers = pd.to_numeric(pd.Series(names, dtype=str).str.removeprefix(prefix), errors="coerce")
    return None if numbers.hasnans else numbers.to_numpy(float)
