"""How much the shares would change with other rows: the bootstrap of INEF."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.importance.exact import exact_cost, shapley_of
from softmode.analysis.importance.game import triangles
from softmode.analysis.importance.sampled import Sampler
from softmode.analysis.importance.shares import Importance
from softmode.analysis.importance.subsets import residuals
from softmode.analysis.resampling.draws import Draws
from softmode.analysis.resampling.plan import Plan, make_plan
from softmode.analysis.work import Seed, checkpoint, fixed_seed, parallel, serial_blas, stream

_EXACT_DRAWS = 18  # players


@dataclass(frozen=True, eq=False)
class ShareIntervals:
    terms: tuple[str, ...]
    draws: Array  # (n_resamples, n_terms)
    low: Array  # the 2.5% point of each share
    high: Array  # the 97.5% point
    best_rank: Array  # the same points of its rank, where 1 is the largest share
    worst_rank: Array

    def differs(self, term: int) -> Array:
        """For each term, whether the 95% interval of its difference from this one excludes 0."""
        low, high = np.percentile(self.draws - self.draws[:, [term]], [2.5, 97.5], axis=0)
        return (low > 1e-9) | (high < -1e-9)

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "low": self.low,
            "high": self.high,
            "best_rank": self.best_rank,
            "worst_rank": self.worst_rank,
        }
        return pd.DataFrame(columns, pd.Index(self.terms, name="term"))


@serial_blas()
def share_intervals(
    data: Dataset,
    importance: Importance,
    n_resamples: int = 500,
    rng: Seed = 0,
    *,
    resample: str | Plan = "auto",
) -> ShareIntervals:
    """95% percentile intervals. Up to 18 terms each resample is exact. Beyond, each is the estimate plus
    its change from the full data on one set of 16 orderings, so that the orderings' own error cancels."""
    game, seed = importance.game, fixed_seed(rng)
    draws = Draws(data, make_plan(data, resample), n_resamples, None, seed)
    cost = exact_cost(game.widths)
    if cost > _EXACT_DRAWS:
        whole = Sampler(game)
        orderings = whole.orderings(stream(seed, "intervals"), 16)
        offset = importance.shares - whole.shares(whole.gains(orderings))

    def sampled(triangle: Array) -> Array:
        own = replace(game, triangle=triangle, softest=0.0)
        sampler = Sampler(own)
        shares = np.maximum(sampler.shares(sampler.gains(orderings)) + offset, 0)
        return shares * own.total / max(shares.sum(), 1e-300)

    def share_out(batch: range) -> Array:
        factors = draws.moments.factors(draws.grams(batch, held_out=False)[0])[0]
        # A resample may be singular.
        stack = triangles(factors, game.columns, game.controls, max(game.ridge, 1e-20))
        if cost > _EXACT_DRAWS:
            return np.array([sampled(triangle) for triangle in stack])
        step, parts = max(1, int(2 ** (_EXACT_DRAWS - cost))), []
        for start in range(0, len(stack), step):
            checkpoint()
            parts.append(shapley_of(residuals(stack[start : start + step], game.widths.tolist(), 0.0)).T)
        return np.concatenate(parts)

    shares = np.concatenate(list(parallel(share_out, draws.batches)))
    ranks = (-shares).argsort(axis=1).argsort(axis=1) + 1
    rank_range = np.percentile(ranks, [2.5, 97.5], axis=0, method="nearest")
    return ShareIntervals(game.names, shares, *np.percentile(shares, [2.5, 97.5], axis=0), *rank_range)
