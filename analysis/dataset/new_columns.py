"""Finding a recipe's columns in a new table, and the rows in which they cannot be used."""

import difflib
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.cleaning import Cleaning
from softmode.analysis.dataset.levels import NO_LEVEL, as_levels, level_indices, number_in_text, recoded
from softmode.analysis.dataset.tables import as_table, sheet_with
from softmode.analysis.messages import InputError, Notice, listing
from softmode.analysis.names import find_name
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.table import Table

NO_REASON = -1  # as a pandas Categorical codes a missing value
_MOST_NAMED_GAPS = 10  # a blank spectrum would list hundreds of channels
_MOST_SPELLED_VALUES = 200  # a column with more holds names, not typos, and comparing them all would be slow
_ALIKE_SPELLING = 0.9  # difflib's ratio; any lower, and "untreated" would suggest "treated"


class NewColumns:
    """Reads a new table's columns under their fitted names.

    A row that lacks several values has them all named. Any other row keeps the first fault that is met.
    """

    def __init__(
        self,
        table: Table | pd.DataFrame,
        needed: Sequence[str],
        fitted_units: Mapping[str, str],
        cleaning: Cleaning,
    ) -> None:
        self.table = sheet_with(as_table(table), needed)
        self._needed = needed
        self._fitted_units = fitted_units
        self._cleaning = cleaning
        self._reason_texts: dict[str, int] = {}
        self._reason_of_row = np.full(self.table.n_rows, NO_REASON, np.int32)
        self._gaps: dict[str, Array] = {}  # for each column that has any, whether each row lacks a value
        self._words_are_gaps: set[str] = set()  # numeric columns that arrived as text
        self._own_names = same_columns(list(fitted_units), list(self.table.columns))
        if absent := [f"'{name}'" for name in needed if name not in self._own_names]:
            columns = "column" if len(absent) == 1 else "columns"
            raise InputError(f"The new table lacks the {columns} {listing(absent)}, which the model needs.")

    def encoded(self, outputs: Sequence[str], levels: Mapping[str, Sequence[str]]) -> dict[str, Array]:
        """These columns as the features read them. `levels` says which are categories."""
        categories = {}
        numbers = {}
        for name in self._needed:
            if name in levels:
                categories[name] = self._level_indices(name, levels[name])
            else:
                numbers[name] = self._checked_numbers(name)
        transformed = self._cleaning.transformed(numbers, set(outputs))
        for treatment in self._cleaning.treatments:
            channel = next((name for name in treatment.channels if name in transformed), None)
            if treatment.snv and channel is not None:
                self._refuse(np.isnan(transformed[channel]), "The spectrum is flat, so it has no SNV.")
        self._name_all_gaps()
        return categories | transformed

    def optional_numbers(self, name: str) -> Array | None:
        return self._numbers(name) if name in self._own_names else None

    def reasons(self) -> pd.Categorical[str]:
        return pd.Categorical.from_codes(self._reason_of_row, pd.Index(list(self._reason_texts), dtype=str))

    def notices(self) -> tuple[Notice, ...]:
        changed = []
        for name in self._needed:
            old_unit = self._fitted_units[name]
            new_unit = self.table.units.get(self._own_names[name])
            if old_unit and new_unit and old_unit != new_unit:
                changed.append(f"{name} is in {new_unit} here and in {old_unit} in the model")
        if not changed:
            return ()
        return (
            Notice(
                NoticeKind.OTHER_UNITS, f"The units differ, and nothing is converted: {listing(changed)}."
            ),
        )

    def _numbers(self, name: str) -> Array:
        column = self.table.columns[self._own_names[name]]
        if isinstance(column, np.ndarray):
            return self._cleaning.without_codes(name, column)
        indices, texts = as_levels(column)
        numbers = np.array([*map(number_in_text, texts), np.nan])  # the last is what NO_LEVEL picks
        return self._cleaning.without_codes(name, numbers[indices])

    def _checked_numbers(self, name: str) -> Array:
        numbers = self._numbers(name)
        if not self.table.is_numeric(self._own_names[name]):
            self._words_are_gaps.add(name)
        self._refuse_gaps(name, np.isnan(numbers))
        if name in self._cleaning.logged:
            self._refuse(numbers <= 0, f"{name} is zero or negative, so it has no logarithm.")
        return numbers

    def _level_indices(self, name: str, levels: Sequence[str]) -> Array:
        column = self.table.columns[self._own_names[name]]
        if isinstance(column, np.ndarray):
            column = self._cleaning.without_codes(name, column)
        indices, values = as_levels(column)
        self._refuse_gaps(name, indices == NO_LEVEL)
        places = level_indices(values, levels)
        reason_of_value = np.full(len(values), NO_REASON)
        for index in np.unique(indices[self._reason_of_row == NO_REASON]):
            if places[index] == NO_LEVEL:
                text = f"{name} is '{values[index]}', a level that the model has not seen."
                if near := _near_level(values[index], levels, len(values) <= _MOST_SPELLED_VALUES):
                    text += f" Did you mean '{near}'?"
                reason_of_value[index] = self._reason_number(text)
        is_open = self._reason_of_row == NO_REASON
        self._reason_of_row[is_open] = reason_of_value[indices[is_open]]
        return recoded(indices, places)

    def _refuse_gaps(self, name: str, is_gap: Array) -> None:
        if is_gap.any():
            self._gaps[name] = is_gap
            self._refuse(is_gap, self._gaps_text([name]))

    def _name_all_gaps(self) -> None:
        """Each distinct set of gaps is worded once, however many rows have it."""
        if len(self._gaps) < 2:
            return
        names = list(self._gaps)
        gaps = np.column_stack(list(self._gaps.values()))
        rows = np.flatnonzero(gaps.sum(axis=1) > 1)
        _, firsts, set_of_row = np.unique(
            np.packbits(gaps[rows], axis=1), axis=0, return_index=True, return_inverse=True
        )
        reason_of_set = np.empty(len(firsts), np.int32)
        for index, row in enumerate(rows[firsts]):
            lacking = [names[column] for column in np.flatnonzero(gaps[row])]
            reason_of_set[index] = self._reason_number(self._gaps_text(lacking))
        self._reason_of_row[rows] = reason_of_set[set_of_row.ravel()]

    def _gaps_text(self, names: Sequence[str]) -> str:
        verb = "is" if len(names) == 1 else "are"
        lack = "missing" if self._words_are_gaps.isdisjoint(names) else "missing, or not a number"
        return f"{listing(names, _MOST_NAMED_GAPS, more='more columns')} {verb} {lack}."

    def _refuse(self, is_faulty: Array, reason: str) -> None:
        rows = np.flatnonzero(is_faulty)
        rows = rows[self._reason_of_row[rows] == NO_REASON]
        if len(rows):
            self._reason_of_row[rows] = self._reason_number(reason)

    def _reason_number(self, reason: str) -> int:
        return self._reason_texts.setdefault(reason, len(self._reason_texts))


def _near_level(value: str, levels: Sequence[str], allow_typos: bool) -> str | None:
    """The level that differs only in case and outer spaces, or else one that is spelt nearly alike."""
    level = find_name(value, levels)
    if level is not None or not allow_typos:
        return level
    # "batch 13" is a new batch, and no misspelling of "batch 12".
    if any(character.isdigit() for character in value):
        return None
    by_folded = {level.casefold(): level for level in levels}
    close = difflib.get_close_matches(value.strip().casefold(), by_folded, n=1, cutoff=_ALIKE_SPELLING)
    return by_folded[close[0]] if close else None


def same_columns(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """The new table's name for each old column that it has. A name that both tables have means only itself."""
    shared = set(old) & set(new)
    found = {name: name for name in old if name in shared}
    old_rest = [name for name in old if name not in shared]
    for name in new:
        if name not in shared and (match := find_name(name, old_rest)) is not None:
            found.setdefault(match, name)
    return found
