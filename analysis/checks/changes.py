"""The refit on the differences between neighbours, in time or in space. What they share drops out."""

from dataclasses import replace
from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.matrix import take_cells
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.standardise import standardise
from softmode.analysis.dataset.subsets import take_rows

CHANGES_LEVEL = 0.05  # differences are noisier than levels, so less is asked of them
CARRY_OVER_MARGIN = 3  # in units of 1/√N; added to the residuals' correlation, which a fit biases downwards


def changes(
    data: Dataset, rows: Array, neighbours: Array, correlation: float, *, keep_drift: bool = False
) -> Dataset:
    """Each of the `rows` less what it shares with its neighbour: all of it, if their correlation may be 1.

    A steady drift becomes a constant, which the intercept takes. With `keep_drift` it is left to the features.
    """
    carry_over = min(1.0, correlation + CARRY_OVER_MARGIN / np.sqrt(data.n_rows))
    values = data.values[rows] - carry_over * data.values[neighbours]
    if keep_drift:
        values[1::2] *= -1  # no slope changes if a row's sign does, but the intercept then fits nothing
    part = take_rows(data, rows)
    return replace(
        part, values=standardise(partial(take_cells, values), values.shape, part.row_weights).values
    )
