"""Which rows of a large table a plot draws."""

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum

SAMPLE_ROWS = 1500  # more would only darken the cloud, and slow the drawing
_FAR = 3  # SDs from the mean; an even sample of a bell-shaped column reaches about this far by itself
_MOST_FAR = 150  # such rows for each quantity, so that a long tail does not swamp the sample


def even_sample(n_rows: int) -> Array:
    """Rows spread evenly through the table; all of them, if they are few."""
    return np.linspace(0, n_rows - 1, min(n_rows, SAMPLE_ROWS)).round().astype(int)


def sample_with_extremes(*quantities: Array) -> Array:
    """An even sample, and the rows that lie farthest out in any of these quantities.

    Odd rows are what one looks for in a plot of rows, so thinning must never hide them.
    """
    n_rows = len(quantities[0])
    sample = even_sample(n_rows)
    if len(sample) == n_rows:
        return sample
    return np.unique(np.concatenate([sample, *map(_farthest, quantities)]))


def _farthest(values: Array) -> Array:
    known = values[np.isfinite(values)]
    if len(known) == 0:
        return np.empty(0, int)
    size = np.abs(known).max() or 1  # or squares would overflow or vanish in an extreme unit
    known = known / size
    distances = np.abs(values / size - known.mean())
    far = np.flatnonzero(distances > _FAR * known.std())
    return far[np.argsort(-distances[far], kind="stable")[:_MOST_FAR]]


def sample_for_predictions(data: Dataset, alpha: float) -> Array:
    """With the rows whose prediction, or whose error, is far out at this alpha."""
    modes = spectrum(data)
    predicted = data.fitted(modes.weights(alpha))
    return sample_with_extremes(predicted, data.values[:, -1] - predicted)
