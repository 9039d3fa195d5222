"""How far each row's spectrum lies from the others: within the leading modes (T²), and from them (Q)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis import libraries
from softmode.analysis.arrays import EPS, Array, row_blocks
from softmode.analysis.dataset.model import Dataset, once_per_dataset
from softmode.analysis.dataset.naming import LONG_SERIES, numbered_series
from softmode.analysis.dataset.subsets import take_terms
from softmode.analysis.diagnostics.row_labels import by_row
from softmode.analysis.diagnostics.sample import sample_with_extremes
from softmode.analysis.linear.arguments import takes_dataset
from softmode.analysis.linear.residuals import root_weights
from softmode.analysis.linear.spectrum import Spectrum, spectrum
from softmode.analysis.messages import Unavailable
from softmode.analysis.work import checkpoint, serial_blas

EXPLAINED = 0.99  # of the channels' variance, by the leading modes
MOST_MODES = 10  # noisy spectra would need dozens for that share, which would then be noise themselves
LIMIT_LEVEL = 0.99  # of ordinary rows lie within each limit
_ROWS_PER_MODE = 4  # with fewer, each row makes a mode of its own

T2_LABEL = "T²: distance within the leading modes"
Q_LABEL = "Q: distance from them"


@dataclass(frozen=True, eq=False)
class SpectralDistances:
    data: Dataset
    n_modes: int
    explained: float  # their share of the variance of the standardised channels
    t2: Array  # Hotelling's T² of each row: Σ score²/variance over those modes
    q: Array  # the sum of squares of what they leave of its standardised channels
    t2_limit: float
    q_limit: float
    odd: Array  # the rows beyond a limit, the farthest first
    sample: Array  # the rows to draw

    @property
    def t2_from_others(self) -> Array:
        """By the mean and the variances of the other rows. A row that makes a mode of its own has a T² of
        only about N, however odd it is, but this has no such ceiling."""
        n = len(self.t2)
        own_share = root_weights(self.data) ** 2 / n  # of the mean and the variances
        squared_distance = self.t2 * n / (n - 1)  # by the population's variances
        left_to_others = np.maximum(1 - own_share * (1 + squared_distance), EPS)
        return squared_distance / left_to_others * (n - 2) / (n - 1)

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "t2": self.t2,
            "q": self.q,
            "t2_limit": np.full(len(self.t2), self.t2_limit),
            "q_limit": np.full(len(self.q), self.q_limit),
        }
        return by_row(self.data, columns)


@once_per_dataset
def spectra_in(data: Dataset) -> list[list[str]]:
    """The model's features that are the channels of a spectrum, for each spectrum, the longest first."""
    numeric = [name for name, is_numeric in zip(data.features, data.is_numeric, strict=True) if is_numeric]
    treatments = data.recipe.cleaning.treatments
    if not treatments:
        return numbered_series(numeric, LONG_SERIES)
    in_model = set(numeric)
    treated = [[name for name in treatment.channels if name in in_model] for treatment in treatments]
    return sorted((channels for channels in treated if len(channels) >= LONG_SERIES), key=len, reverse=True)


@takes_dataset
@once_per_dataset
@serial_blas()
def spectral_distances(data: Dataset) -> SpectralDistances:
    """Of the channels as the model sees them: treated, and standardised. The target plays no part.

    A large T² is an extreme sample of the usual kind. A large Q is a shape that the others do not have.
    """
    channels = {name for series in spectra_in(data) for name in series}
    if not channels:
        raise Unavailable(
            f"This needs a spectrum: at least {LONG_SERIES} numbered columns among the features."
        )
    spectra = data
    if len(channels) < data.n_features:
        spectra = take_terms(data, [t for t, name in enumerate(data.term_names) if name in channels])
    modes = spectrum(spectra)
    n_modes = _n_leading(modes)
    if n_modes < 1:
        raise Unavailable("The spectra are too few, or too much alike, to tell an odd one.")

    leading = modes.basis[:, :n_modes]
    variances = modes.positive[:n_modes] * data.n_rows / (data.n_rows - 1)
    t2 = np.empty(data.n_rows)
    q = np.empty(data.n_rows)
    for rows in row_blocks(*spectra.values.shape):
        checkpoint()
        block = spectra.values[rows, :-1]
        scores = block @ leading
        t2[rows] = np.square(scores) @ (1 / variances)
        q[rows] = np.square(block - scores @ leading.T).sum(axis=1)

    t2_limit = _t2_limit(data.n_rows, n_modes)
    q_limit = _q_limit(modes.positive[n_modes:])
    beyond = np.maximum(t2 / t2_limit, q / q_limit)
    odd = np.flatnonzero(beyond > 1)
    return SpectralDistances(
        data=data,
        n_modes=n_modes,
        explained=float(modes.positive[:n_modes].sum() / modes.positive.sum()),
        t2=t2,
        q=q,
        t2_limit=t2_limit,
        q_limit=q_limit,
        odd=odd[np.argsort(-beyond[odd], kind="stable")],
        sample=sample_with_extremes(t2, q),
    )


def _n_leading(modes: Spectrum) -> int:
    """At least one mode is always left over for Q."""
    shares = np.cumsum(modes.positive) / modes.positive.sum()
    n_needed = int(np.searchsorted(shares, EXPLAINED)) + 1
    return min(n_needed, MOST_MODES, modes.n_rows // _ROWS_PER_MODE, modes.rank - 1)


def _t2_limit(n_rows: int, n_modes: int) -> float:
    """For a normal row that helped to make the modes, T²·N/(N − 1)² is Beta(k/2, (N − k − 1)/2)."""
    share = libraries.special.betaincinv(n_modes / 2, (n_rows - n_modes - 1) / 2, LIMIT_LEVEL)
    return float(share * (n_rows - 1) ** 2 / n_rows)


def _q_limit(left_over: Array) -> float:
    """Q is Σ λ·χ²₁ over the eigenvalues left over. It is taken as the scaled χ² of the same mean and variance."""
    scale = np.square(left_over).sum() / left_over.sum()
    freedom = left_over.sum() / scale
    return float(scale * libraries.special.chdtri(freedom, 1 - LIMIT_LEVEL))
