"""Checks of the arguments that several functions of the API share."""

import numbers
from collections.abc import Callable, Sequence
from functools import wraps

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import InputError

type Alphas = Array | Sequence[float] | float


def require_type(value: object, wanted: type, source: str) -> None:
    """`source` is the call that gives the right kind of value, such as "inef(data)"."""
    if not isinstance(value, wanted):
        raise InputError(f"This needs the result of {source}, not a value of type {type(value).__name__}.")


def takes_dataset[**Parameters, Result](
    function: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Refuse a first argument, `data`, that has not been prepared: the target of a DataFrame is not known."""

    @wraps(function)
    def checked(*args: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        data = args[0] if args else keywords.get("data")
        require_type(data, Dataset, "prepare(table, target=...)")
        return function(*args, **keywords)

    return checked


def as_alphas(alphas: Alphas) -> Array:
    """One alpha or several, as an array of floats."""
    refusal = InputError("Alpha must be 0 (OLS) or a positive number.")
    try:
        values = np.atleast_1d(np.asarray(alphas, float))
    except TypeError, ValueError:
        raise refusal from None
    if values.ndim != 1 or values.size == 0:
        raise refusal
    if not np.isfinite(values).all() or (values < 0).any():
        raise refusal
    return values


def as_index(value: object, length: int, noun: str) -> int:
    """A place among `length` things. A negative one counts from the end, as in Python."""
    if not isinstance(value, numbers.Integral) or not -length <= int(value) < length:
        raise InputError(f"The {noun} must be a whole number between 0 and {length - 1:,}, not {value!r}.")
    return int(value) % length
