"""A table as it was read, and the choices that led to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.fields import Field
from softmode.analysis.messages import InputError, Notice
from softmode.analysis.reading.lines import Lines
from softmode.analysis.settings import Reading

type Column = Array | pd.Categorical  # float64 with NaN where missing, or text

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
NO_SEPARATOR = "\x1f"  # a control character that no text holds, so each line is one cell


@dataclass(frozen=True)
class Doubt:
    """Why a file can be read in several ways, and the setting that settles it."""

    message: str
    setting: Field[Any]


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of equal length. It is compared by identity, and never changed."""

    columns: Mapping[str, Column]
    name: str = "table"
    units: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()  # row names and dates: never features unless asked for
    notices: tuple[Notice, ...] = ()
    reading: Reading = field(default_factory=Reading)
    doubt: Doubt | None = None
    sheets: tuple[str, ...] = ()  # the titles of all that its file holds: sheets, runs or blocks
    other_sheets: Mapping[str, Table] = field(default_factory=dict)  # those that may be meant instead
    from_file: bool = True  # nothing is guessed about the numbers of a DataFrame
    true_weights: Mapping[str, float] = field(default_factory=dict)  # of a toy model
    lines: Lines | None = None  # what became of each line of its file
    descriptions: Mapping[str, str] = field(default_factory=dict)  # as SPSS, Stata and SAS keep them
    is_minor: bool = False  # it is small beside another table of its file, so is taken only when asked for
    # The frame whose numbers it shares. While this is held, pandas copies the frame before an edit.
    frame: pd.DataFrame | None = None
    stack: str = ""  # the title under which it can be read together with the tables that have its columns

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def is_numeric(self, name: str) -> bool:
        return isinstance(self.columns[name], np.ndarray)

    def numbers(self, name: str) -> Array:
        """A column that `is_numeric`."""
        column = self.columns[name]
        if not isinstance(column, np.ndarray):
            raise InputError(f"Column '{name}' holds text, not numbers.")
        return column

    def text(self, name: str) -> pd.Categorical:
        """A column that is not numeric."""
        column = self.columns[name]
        if isinstance(column, np.ndarray):
            raise InputError(f"Column '{name}' holds numbers, not text.")
        return column

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(self.columns))


class AmbiguousReading(InputError):
    """The file can be read in several ways. `table` is the likeliest, for the import view to start from."""

    def __init__(self, message: str, table: Table, setting: Field[Any] | None = None) -> None:
        super().__init__(message, setting)
        self.table = table


def is_missing(column: Column) -> Array:
    return np.isnan(column) if isinstance(column, np.ndarray) else column.codes < 0


def is_mostly_empty(column: Column) -> bool:
    return bool(2 * is_missing(column).sum() > len(column))


def unique_names(names: Iterable[str]) -> list[str]:
    """Name the unnamed by their position, and number the repeats: a, a (2)."""
    wanted = [" ".join(name.split()) or f"column {place}" for place, name in enumerate(names, 1)]
    reserved = set(wanted)
    taken: dict[str, None] = {}  # a set that keeps its order
    for name in wanted:
        candidate = name
        repeat = 1
        while candidate in taken or (repeat > 1 and candidate in reserved):
            repeat += 1
            candidate = f"{name} ({repeat})"
        taken[candidate] = None
    return list(taken)
