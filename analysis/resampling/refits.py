"""The bootstrap's fits, in tasks for the cores, each by the quickest route."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from softmode.analysis.arrays import Array, in_batches
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.resampling import nearby
from softmode.analysis.resampling.draws import Draws
from softmode.analysis.resampling.moments import Fits, Scores
from softmode.analysis.work import checkpoint, stream

type Refits = Iterator[
    tuple[Fits, Scores]
]  # with the scores on the rows not drawn; the work is done as they are read

_MOST_TASKS = 64  # each keeps sums of its own, which on a wide table cost as much to add as a fit does
# Only a decomposition gives the VIFs. With so many features, this many resamples fix their mean to about 2%.
_N_DECOMPOSED = 8
_NEARBY_TOGETHER = 62  # resamples that share each product, so that the default 500 make 8 tasks
_MOST_NEARBY_CELLS = 1_000_000  # resamples × rows, which bounds the memory


def refit_tasks(data: Dataset, draws: Draws, alphas: Array) -> list[Refits]:
    """Every route refits the same resamples."""
    if draws.sample_size < data.n_rows or len(draws.batches) <= _N_DECOMPOSED or not nearby.suits(data):
        size = math.ceil(len(draws.batches) / _MOST_TASKS)
        return [_decomposed(draws, task, alphas) for task in in_batches(draws.batches, size)]
    first = [_decomposed(draws, [batch], alphas) for batch in draws.batches[:_N_DECOMPOSED]]
    fits = nearby.NearbyFits(data, alphas)
    size = min(_NEARBY_TOGETHER, math.ceil(_MOST_NEARBY_CELLS / data.n_rows))
    return first + [
        _nearby(fits, draws, task, alphas) for task in in_batches(draws.batches[_N_DECOMPOSED:], size)
    ]


def _decomposed(draws: Draws, task: Sequence[range], alphas: Array) -> Refits:
    for batch in task:
        checkpoint()
        grams = draws.grams(batch)
        fits = draws.moments.fit(grams.training, alphas)
        yield fits, draws.moments.score(fits, grams.held_out)


def _nearby(fits: nearby.NearbyFits, draws: Draws, task: Sequence[range], alphas: Array) -> Refits:
    """With so many features, each batch is one resample."""
    counts = np.vstack([draws.row_counts(batch) for batch in task])
    found = fits.refit(counts, stream(draws.seed, "rank", task[0].start))
    for batch, refit in zip(task, found, strict=True):
        yield from _decomposed(draws, [batch], alphas) if refit is None else [refit]
