"""Take a pandas DataFrame as it is: nothing is guessed about its cells."""

import numpy as np
import pandas as pd

from softmode.analysis.messages import InputError
from softmode.analysis.reading.cells import as_text
from softmode.analysis.reading.table import Column, Table, unique_names

# What pandas calls the contents of a column of Python objects.
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
_TIMES = ("date", "datetime", "time", "period")


def from_frame(frame: pd.DataFrame) -> Table:
    """Its numbers are shared, not copied. Dates and durations become labels."""
    if frame.empty:
        raise InputError(f"The table is empty: it has no {'rows' if len(frame.columns) else 'columns'}.")
    names = [str(label) for label in frame.columns]
    if len(set(names)) < len(names):
        names = unique_names(names)
    columns: dict[str, Column] = {}
    labels = []
    for column_name, (_, series) in zip(names, frame.items(), strict=True):
        if series.dtype == object:
            series = series.infer_objects()
        if series.dtype.kind == "c":
            raise InputError(f"Column '{column_name}' holds complex numbers; split it into two real columns.")
        content = pd.api.types.infer_dtype(series, skipna=True)
        if series.dtype.kind in "fiub" or content in _NUMBERS:
            columns[column_name] = _numbers(series)
        else:
            columns[column_name] = _text(series)
        if series.dtype.kind in "mM" or content in _TIMES:
            labels.append(column_name)
    return Table(columns, labels=tuple(labels), from_file=False, frame=frame.copy(deep=False))


def _numbers(series: pd.Series) -> Column:
    if isinstance(series.dtype, np.dtype) and series.dtype != object:
        return np.asarray(series.values, float)
    return series.to_numpy(float, na_value=np.nan)


def _text(series: pd.Series) -> Column:
    """A categorical keeps the order of its levels; other text is sorted."""
    is_categorical = isinstance(series.dtype, pd.CategoricalDtype)
    try:
        codes, levels = pd.factorize(series, sort=is_categorical)
    except TypeError:  # its cells are lists or arrays
        codes, levels = pd.factorize(series.map(str))
    texts = [as_text(level) for level in levels]
    cells = np.array([*texts, None], object)[codes]  # the code of a missing cell is −1
    return pd.Categorical(cells, list(dict.fromkeys(texts)) if is_categorical else None)
