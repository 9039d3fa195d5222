"""The files of SPSS, Stata and SAS, with their declared missing values and labels; and Parquet."""

import re
from dataclasses import replace
from enum import StrEnum
from typing import IO, TYPE_CHECKING, cast

import pandas as pd

from softmode.analysis import limits
from softmode.analysis.arrays import Array
from softmode.analysis.messages import InputError
from softmode.analysis.reading.column_types import holds_dates, unit_in
from softmode.analysis.reading.declared import declared_category_notices, declared_missing_notices
from softmode.analysis.reading.frames import from_frame
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Reading

if TYPE_CHECKING:
    from pyreadstat.pyclasses import metadata_container as Metadata
    from pyreadstat.pyreadstat import FileLike

_BYTES_PER_CELL = 3 * limits.BYTES_PER_NUMBER  # the library's columns, its frame, and the table


class Package(StrEnum):
    SPSS = "SPSS"
    SPSS_PORTABLE = "SPSS portable"
    STATA = "Stata"
    SAS = "SAS"
    SAS_TRANSPORT = "SAS transport"


_FIRST_BYTES = {
    Package.SPSS: rb"\$FL[23]@\(#\)|\$FL[23].{60}[\x00\x02\x03]",
    Package.SPSS_PORTABLE: rb".{40}ASCII SPSS PORT FILE",
    # Before release 13, the format's number, the byte order, and then 1 and 0.
    Package.STATA: rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00-\x1f]",
    Package.SAS: rb"\x00{12}\xc2\xea\x81\x60",
    Package.SAS_TRANSPORT: rb"HEADER RECORD\*{7}LIB",
}


def package_of(head: bytes) -> Package | None:
    return next((each for each, pattern in _FIRST_BYTES.items() if re.match(pattern, head, re.DOTALL)), None)


def read_package(file: IO[bytes], package: Package, reading: Reading) -> Table:
    _, described = _load(file, package, reading, only_metadata=True)
    _check_size(max(described.number_rows or 0, 0), len(described.column_names))
    frame, metadata = _load(file, package, reading, only_metadata=False)

    n_declared = {}
    labelled = []
    columns = {}
    for name in frame.columns:
        is_declared = _is_declared_missing(frame[name], name, metadata)
        n_declared[name] = int(is_declared.sum())
        values = frame[name].mask(is_declared | (frame[name] == "")).infer_objects()
        labels = metadata.variable_value_labels.get(name, {})
        if not reading.value_codes and _is_category(values, labels, metadata.variable_measure.get(name)):
            values = _with_labels(values, labels)
            labelled.append(name)
        columns[name] = values

    notices = [*declared_missing_notices(n_declared), *declared_category_notices(labelled)]
    descriptions = {name: text for name, text in metadata.column_names_to_labels.items() if text}
    units = {name: unit_in(text) for name, text in descriptions.items() if name not in labelled}
    return replace(
        _from_file(pd.DataFrame(columns), reading),
        units={name: unit for name, unit in units.items() if unit},
        notices=tuple(notices),
        descriptions=descriptions,
    )


def _load(
    file: IO[bytes], package: Package, reading: Reading, *, only_metadata: bool
) -> tuple[pd.DataFrame, Metadata]:
    import pyreadstat

    file.seek(0)
    source = cast("FileLike", file)
    encoding = reading.encoding
    try:
        match package:
            case Package.SPSS:
                return pyreadstat.read_sav(source, only_metadata, encoding=encoding, user_missing=True)
            case Package.STATA:
                return pyreadstat.read_dta(source, only_metadata, encoding=encoding, user_missing=True)
            case Package.SAS:
                return pyreadstat.read_sas7bdat(source, only_metadata, encoding=encoding, user_missing=True)
            case Package.SAS_TRANSPORT:
                return pyreadstat.read_xport(source, only_metadata, encoding=encoding)
            case Package.SPSS_PORTABLE:
                return pyreadstat.read_por(source, only_metadata)
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        TypeError,
        OverflowError,
    ) as error:
        raise InputError(
            f"It is a damaged {package} file, or its text is in an encoding that it does not declare.",
            Reading.encoding,
        ) from error


def _is_declared_missing(values: pd.Series, name: str, metadata: Metadata) -> Array:
    """SPSS declares values and ranges. Stata's and SAS's missing values .a to .z come as letters."""
    found = values.isin(metadata.missing_user_values.get(name, []))
    for declared in metadata.missing_ranges.get(name, []):
        if not isinstance(declared, dict):
            found |= values == declared
        elif values.dtype.kind in "fiu":
            found |= values.between(declared["lo"], declared["hi"])
        else:
            found |= values == declared["lo"]
    return found.to_numpy(bool)


def _is_category(values: pd.Series, labels: dict[float | int, str], measure: str | None) -> bool:
    """Whether every value is a code with a label. A rating that SPSS calls ordinal or scale stays a number."""
    present = values.dropna()
    is_rating = measure in ("ordinal", "scale") and values.dtype.kind in "fiu"
    return len(present) > 0 and not is_rating and bool(present.isin(list(labels)).all())


def _with_labels(values: pd.Series, labels: dict[float | int, str]) -> pd.Series:
    """The levels keep the order of their codes, so the lowest is the reference."""
    levels = dict.fromkeys(labels[code] for code in sorted(values.dropna().unique()))
    return values.map(labels).astype(pd.CategoricalDtype(list(levels)))


def read_parquet(file: IO[bytes], reading: Reading) -> Table:
    from fastparquet import ParquetFile

    try:
        parquet = ParquetFile(file)
        _check_size(parquet.count(), len(parquet.columns))
        frame = parquet.to_pandas()
    except InputError, MemoryError:
        raise
    except Exception as error:  # the library reports damage under many types
        raise InputError(
            "It is a damaged Parquet file, or uses a part of that format that is rare."
        ) from error
    # pandas stores its index under such a name, if the index has none.
    index_names = [name for name in frame.index.names if name and not str(name).startswith("__index_level")]
    if index_names == ["index"]:
        index_names = []
    frame = frame.reset_index(index_names) if index_names else frame
    table = _from_file(frame, reading)
    return replace(table, labels=tuple(dict.fromkeys([*map(str, index_names), *table.labels])))


def _check_size(n_rows: int, n_columns: int) -> None:
    limits.check_table(n_rows, n_columns)
    limits.check_memory(n_rows * n_columns * _BYTES_PER_CELL)


def _from_file(frame: pd.DataFrame, reading: Reading) -> Table:
    """Durations are seconds, and dates that are stored as text are labels, as in any other file."""
    durations = [name for name, dtype in frame.dtypes.items() if dtype.kind == "m"]
    for name in durations:
        frame[name] = frame[name].dt.total_seconds()
    table = from_frame(frame)
    dates = [
        name for name, column in table.columns.items() if name in table.labels or holds_dates(name, column)
    ]
    return replace(
        table,
        from_file=True,
        labels=tuple(dates),
        units=dict.fromkeys(map(str, durations), "s"),
        reading=Reading(encoding=reading.encoding, value_codes=reading.value_codes),
    )
