"""NumPy and MATLAB files: vectors become columns, and matrices runs of columns."""

import math
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import IO, cast

import numpy as np
import pandas as pd

from softmode.analysis import libraries, limits
from softmode.analysis.arrays import Array
from softmode.analysis.messages import InputError, Notice, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.frames import from_frame
from softmode.analysis.reading.several import title_meant
from softmode.analysis.reading.table import Table
from softmode.analysis.reading.unsupported import refuse_correlation_matrix
from softmode.analysis.settings import Reading

_LONGEST_HEADER = 100 * limits.MAX_COLUMNS  # characters that describe a record array's fields
_FOR_OBJECTS = "use writetable for a table, and cellstr for strings"

type NamedColumn = tuple[str, Array]


def read_numpy(file: IO[bytes], reading: Reading) -> Table:
    try:
        loaded = np.load(file, allow_pickle=False, max_header_size=_LONGEST_HEADER)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            "It is damaged, or holds Python objects, which could run code; save plain arrays of numbers."
        ) from error
    if {"format", "shape", "data"} <= arrays.keys():
        file.seek(0)
        arrays = {"": _sparse_matrix_in(file)}
    return _from_arrays(arrays, reading)


def _sparse_matrix_in(file: IO[bytes]) -> Array:
    try:
        matrix = libraries.sparse.load_npz(file)
    except (ValueError, KeyError, NotImplementedError) as error:
        raise InputError("It holds a damaged sparse matrix.") from error
    _check_size(matrix.shape)
    return matrix.toarray()


def read_matlab(file: IO[bytes], reading: Reading) -> Table:
    objects: list[str] = []
    arrays = dict(_flattened(_matlab_variables(file), objects))
    if objects and not any(array.size > 1 for array in arrays.values()):
        raise InputError(f"It holds only MATLAB objects ({listing(objects)}); {_FOR_OBJECTS}.")
    table = _from_arrays(arrays, reading)
    if not objects:
        return table
    text = f"Not read, since only MATLAB can read its objects: {listing(objects)}; {_FOR_OBJECTS}."
    return replace(table, notices=(*table.notices, Notice(NoticeKind.SKIPPED_ARRAYS, text)))


def _matlab_variables(file: IO[bytes]) -> Mapping[str, object]:
    try:
        shapes = [shape for _, shape, _ in libraries.io.whosmat(file)]
    except Exception:  # a string or another object has no shape; real damage shows below
        shapes = []
    for shape in shapes:
        _check_size(shape)
    file.seek(0)
    try:
        return libraries.io.loadmat(file, simplify_cells=True, spmatrix=False)
    except MemoryError:
        raise
    except Exception as error:  # SciPy reports damage under many types
        raise InputError("It is a damaged MATLAB file.") from error


def _check_size(shape: tuple[int, ...]) -> None:
    n_cells = math.prod(shape)
    longest = max([*shape, 1])
    limits.check_table(int(longest), int(n_cells // longest))
    limits.check_memory(2 * limits.BYTES_PER_NUMBER * n_cells)  # the array, and the columns made of it


def _flattened(variables: Mapping[str, object], objects: list[str]) -> Iterator[NamedColumn]:
    """The arrays, with those inside structures. The names of what is no array are added to `objects`."""
    taken = set(variables)
    for key, value in variables.items():
        if key.startswith("__"):
            continue
        if isinstance(value, list) and all(
            isinstance(each, dict) for each in value
        ):  # a structure for each row
            value = {name: column.to_numpy() for name, column in pd.DataFrame(value).items()}
        if isinstance(value, dict):
            for field, array in _flattened(value, objects):
                yield (f"{key}.{field}" if field in taken else field), array
                taken.add(field)
        elif libraries.sparse.issparse(value):
            sparse = cast(libraries.sparse.csc_array, value)
            _check_size(sparse.shape)
            yield key, sparse.toarray()
        elif isinstance(value, np.ndarray) and not value.dtype.names:
            yield key, value
        elif not np.isscalar(value):
            objects.append(key)


def _from_arrays(arrays: Mapping[str, Array], reading: Reading) -> Table:
    if reading.sheet:
        title = title_meant(reading.sheet, list(arrays), "array")
        arrays = {title: arrays[title]}
    usable = {key: array.squeeze() for key, array in arrays.items() if array.size}
    usable = {key: array for key, array in usable.items() if array.ndim in (1, 2)}
    if reading.transpose:
        usable = {key: array.T for key, array in usable.items()}
    n_rows = _usual_length(usable)
    kept = {key: array for key, array in usable.items() if len(array) == n_rows}
    spare = {key: array for key, array in usable.items() if key not in kept and array.ndim == 1}

    columns: list[NamedColumn] = []
    read = set(kept)
    for key, array in kept.items():
        # A vector as long as a matrix is wide holds its names or wavelengths.
        source = next((name for name in spare if array.shape[1:] == spare[name].shape), None)
        if source is None:
            columns += _columns_of(key, array)
        else:
            columns += zip(_names_in(key, spare.pop(source)), array.T, strict=True)
            read.add(source)
    limits.check_table(n_rows, len(columns))
    frame = pd.DataFrame({place: _decoded(values) for place, (_, values) in enumerate(columns)}, copy=False)
    frame.columns = [name or f"column {place}" for place, (name, _) in enumerate(columns, 1)]

    notices = []
    if left_out := [key for key in arrays if key not in read]:
        text = f"Not read, for lack of {n_rows:,} rows: {listing(left_out)}."
        notices.append(Notice(NoticeKind.SKIPPED_ARRAYS, text))
    if "" in arrays and not arrays[""].dtype.names:
        reading = replace(reading, header_row=0)
    else:
        reading = replace(reading, header_row=None)
    table = replace(from_frame(frame), from_file=True, notices=tuple(notices), reading=reading)
    refuse_correlation_matrix(table)
    return table


def _usual_length(arrays: Mapping[str, Array]) -> int:
    """The number of rows of the arrays that together hold the most cells."""
    cells_by_length: Counter[int] = Counter()
    for array in arrays.values():
        cells_by_length[len(array)] += array.size
    if not cells_by_length:
        raise InputError("It holds no vector or matrix.")
    return cells_by_length.most_common(1)[0][0]


def _columns_of(name: str, array: Array) -> Iterator[NamedColumn]:
    """A record's fields may be records or arrays themselves."""
    if array.dtype.names:
        for field in array.dtype.names:
            is_nested = array[field].dtype.names is not None
            for inner, column in _columns_of(field, array[field]):
                yield (f"{field}.{inner}" if is_nested else inner), column
    elif array.ndim == 1:
        yield name, array
    else:
        for place, column in enumerate(array.reshape(len(array), -1).T, 1):
            yield (f"{name}_{place}" if name else ""), column


def _names_in(key: str, vector: Array) -> list[str]:
    values = _decoded(vector).tolist()
    return [f"{key}_{value:g}" if isinstance(value, int | float) else str(value).strip() for value in values]


def _decoded(values: Array) -> Array:
    """As pandas can take it: text in place of bytes, and numbers in this machine's byte order."""
    if values.dtype.kind == "S":
        return np.char.decode(values, "utf-8", "replace")
    if values.dtype.kind == "V":
        return values.astype(object)
    return values.astype(values.dtype.newbyteorder("="), copy=False)
