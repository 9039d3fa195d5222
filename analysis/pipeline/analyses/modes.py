"""The correlation matrix, its eigenmodes, and what the soft ones do to the weights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear import relations, ridge
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.declaration import Analysis, Block, numbers, shown_features
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step

_SOFTEST_IN_JSON = 20  # the CSV table has all
# A larger correlation matrix is written as its lower triangle, rounded, which takes a quarter of the room.
_MOST_FEATURES_IN_FULL = 500
_LARGE_MATRIX_DECIMALS = 5
_MOST_ROUGHNESS_POINTS = 200  # more would not be told apart in a plot


@step("Condition indices")
def belsley(data: Dataset, modes: Spectrum) -> relations.Belsley:
    return relations.belsley(data)


@dataclass(frozen=True, eq=False)
class ModeRoughness:
    modes: Array  # indices, evenly through the spectrum
    eigenvalues: Array
    roughness: Array


def roughness_of_modes(modes: Spectrum, features: Array) -> ModeRoughness:
    """Along these features, in this order."""
    if len(features) < 2:
        raise Unavailable("Roughness needs at least two numeric features.")
    chosen = np.unique(np.linspace(0, modes.rank - 1, _MOST_ROUGHNESS_POINTS).round().astype(int))
    vectors = modes.basis[:, chosen][features]
    return ModeRoughness(chosen, modes.positive[chosen], ridge.roughness(vectors.T))


@step("Roughness of the modes")
def mode_roughness(data: Dataset, modes: Spectrum, shown_order: Array) -> ModeRoughness:
    return roughness_of_modes(modes, shown_order[data.is_numeric[shown_order]])


def slid_weights(results: Results, mode: int, slides: Array) -> tuple[Array, Array]:
    """The weights at alpha, moved along a mode by these multiples of their own length; and their R²."""
    results.data.require_target()
    length = np.linalg.norm(results.modes.amplitudes(results.alpha))
    return relations.slide(results.modes, results.alpha, mode, length * slides)


def target_correlation(results: Results) -> Array | None:
    if results.data.target is None:
        return None
    return results.modes.target_correlation[results.order]


@numbers
def correlation_table(results: Results) -> pd.DataFrame:
    names = shown_features(results)
    matrix = results.modes.correlation[np.ix_(results.order, results.order)]
    if len(names) > _MOST_FEATURES_IN_FULL:
        matrix.round(_LARGE_MATRIX_DECIMALS, out=matrix)
        matrix[~np.tri(len(names), dtype=bool)] = np.nan
    frame = pd.DataFrame(matrix, pd.Index(names, name="feature"), names, copy=False)
    if (with_target := target_correlation(results)) is not None:
        frame.insert(len(names), results.data.target, with_target, allow_duplicates=True)
    return frame


@numbers
def eigenmodes_table(results: Results) -> pd.DataFrame:
    eigenvalue_then_features = [0, *(results.order + 1)]
    return results.modes.to_frame().iloc[:, eigenvalue_then_features]


@numbers
def soft_modes_table(results: Results) -> pd.DataFrame:
    modes = results.modes
    found = results[belsley]
    columns = {
        "eigenvalue": modes.positive,
        "condition_index": found.condition_indices,
        "relation": [relations.near_relation(modes, k) for k in range(modes.rank)],
    }
    proportions = pd.DataFrame(found.proportions[:, results.order], columns=shown_features(results))
    frame = pd.concat([pd.DataFrame(columns), proportions], axis=1)
    return frame.set_index(pd.RangeIndex(1, modes.rank + 1, name="mode"))


def _soft_modes(results: Results) -> Block:
    found = results[belsley]
    softest = np.arange(results.modes.rank)[-_SOFTEST_IN_JSON:]
    return {
        "condition_indices": found.condition_indices,
        "modes": softest + 1,
        "variance_proportions": found.proportions[softest][:, results.order],
        "relations": [relations.near_relation(results.modes, k) for k in softest.tolist()],
    }


def _terminal(results: Results) -> list[str]:
    data = results.data
    eigenvalues = results.modes.eigenvalues
    facts = [
        f"ridge alpha {number(results.alpha)} (scikit-learn's: {number(results.alpha * data.n_rows)})",
        f"λmax {number(eigenvalues[0])}, λmin {number(eigenvalues[-1])}",
    ]
    if data.target is not None and not results.modes.needs_ridge:
        facts.append(f"R² of OLS {number(results.modes.r2, 4)}")
    return ["; ".join(facts)]


def _methods(results: Results) -> list[str]:
    return [
        "Multicollinearity was measured by the eigenvalues of the correlation matrix C "
        "and by variance inflation factors."
    ]


ANALYSIS = Analysis(
    json={
        "eigenvalues": lambda results: results.modes.eigenvalues,
        "target_correlation": target_correlation,
        "soft_modes": _soft_modes,
    },
    tables=(correlation_table, eigenmodes_table, soft_modes_table),
    terminal=_terminal,
    methods=_methods,
)
