"""How often each feature is picked across resamples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.arguments import takes_dataset
from softmode.analysis.resampling.draws import Draws
from softmode.analysis.selection.imbalance import N_ROWS_IN_REPEATS
from softmode.analysis.selection.methods import checked_method, path
from softmode.analysis.selection.problem import Problem
from softmode.analysis.selection.sizing import settle
from softmode.analysis.selection.split import Split, split_rows
from softmode.analysis.settings import Method
from softmode.analysis.work import Seed, checkpoint, fixed_seed, quietly, serial_blas, stream

N_RESAMPLES = 50  # a frequency then has an SD of at most 0.07


@dataclass(frozen=True, eq=False)
class Stability:
    terms: tuple[str, ...]
    frequency: Array  # the share of resamples that pick each term

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"frequency": self.frequency}, pd.Index(self.terms, name="term"))


@takes_dataset
@serial_blas()
def selection_stability(
    data: Dataset,
    n_features: int | None = None,
    holdout: float = 0.5,
    rng: Seed = 0,
    *,
    method: str = Method.SEARCH,
    max_vif: float | None = None,
    force_in: Sequence[str] = (),
    force_out: Sequence[str] = (),
    resample: str = "auto",
) -> Stability:
    """Repeat `select` on 50 resamples of the rows that select."""
    split = split_rows(data, holdout, resample, fixed_seed(rng))
    return stability_on(
        split, split.problem(n_features, max_vif, force_in, force_out), checked_method(method)
    )


def stability_on(split: Split, problem: Problem, method: Method) -> Stability:
    """The size and the cap are settled once, for all the resamples."""
    with quietly():
        problem = settle(split, problem, method).problem
    return Stability(split.training.term_names, _picks(split, problem, method).mean(axis=0))


def _picks(split: Split, problem: Problem, method: Method) -> Array:
    """Whether each resample picks each term, (n_resamples, n_terms)."""
    with quietly():
        draws = Draws(split.training, split.training_plan, N_RESAMPLES, None, split.seed)
    picked = np.zeros((N_RESAMPLES, len(problem.terms)), bool)
    for batch in draws.batches:
        for index, factor in zip(batch, draws.factors(batch), strict=True):
            target_varies = factor[:, -1].any()
            if target_varies:
                resampled = replace(problem, factor=factor, sample=partial(_random_half, split, index))
                with quietly():
                    subset = path(resampled, method)[-1]
                picked[index, list(subset)] = True
            checkpoint((index + 1) / N_RESAMPLES)
    return picked


def _random_half(split: Split, index: int) -> Array:
    """Neighbour ranks need distinct rows, which a resample does not have."""
    shuffled = stream(split.seed, "halves", index).permutation(split.training.n_rows)
    return split.training.values[shuffled[::2][:N_ROWS_IN_REPEATS]]
