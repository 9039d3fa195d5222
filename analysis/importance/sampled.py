"""Shapley and Owen values from random orderings or coalitions, to a stated error.

A replicate is one Latin hypercube of orderings or, in a wide game, coalitions of each stratum of sizes.
Replicates are independent, so their scatter gives the error, and the known sum of the shares is a control
variate. Sobol orderings and antithetic pairs did no better.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.importance.coalitions import CoalitionSampler, TeamSampler, allot_draws
from softmode.analysis.importance.game import Game
from softmode.analysis.importance.orderings import OrderingSampler, Replicate
from softmode.analysis.importance.wide_game import WideGame
from softmode.analysis.work import parallel, stream

_MOST_REPLICATES = 20_000  # so that a tolerance that is out of reach still ends
_CURVE_REPLICATES = 32  # enough for the eye; the gain curve then stays still while the shares settle
_FITTED_PARAMETERS = 2  # the mean and the slope on the control variate each take a degree of freedom

# The error is looked at after every 4 replicates, or every tenth more, so that looking costs little.
_REPLICATES_PER_LOOK = 4
_GROWTH_DIVISOR = 10

_NO_EXCESS = 1e-14  # the SD of a sum that is exact but for rounding
_TWIN_DISTANCE = 1e-7  # the most that rounding leaves between two copies of a column


class Shares(NamedTuple):
    values: Array
    errors: Array  # standard errors

    @staticmethod
    def exact(values: Array) -> Shares:
        return Shares(values, np.zeros(len(values)))


@dataclass(frozen=True, eq=False)
class Estimate:
    replicates: Array  # (n_replicates, n_players): independent estimates, which all have the known sum
    by_size: Array  # (n_players, n_sizes): the mean gain at each of `sizes`
    sizes: Array
    n_draws: int  # orderings or coalitions
    progress: float  # 1 once the error is within the tolerance

    def of_players(self) -> Shares:
        return _summary(self.replicates)

    def of_teams(self, team_of: Array) -> Shares:
        return _summary(np.array([np.bincount(team_of, shares) for shares in self.replicates]))


def _summary(replicates: Array) -> Shares:
    """A mean that chance has made negative becomes 0, and the others are scaled back to the known sum."""
    shares = np.maximum(replicates.mean(axis=0), 0)
    known_sum = replicates[0].sum()
    shares *= np.nan_to_num(ratio(known_sum, shares.sum()))
    return Shares(shares, replicates.std(axis=0, ddof=_FITTED_PARAMETERS) / np.sqrt(len(replicates)))


class _Effort(NamedTuple):
    orderings_per_replicate: int
    least_replicates: int  # with fewer, the error's own estimate is too unsteady to stop on


def _effort(n_features: int) -> _Effort:
    """A large game has costly orderings, and small shares that few orderings settle."""
    if n_features <= 200:
        return _Effort(orderings_per_replicate=16, least_replicates=40)
    if n_features <= 500:
        return _Effort(orderings_per_replicate=8, least_replicates=24)
    return _Effort(orderings_per_replicate=4, least_replicates=16)


def shapley_sampler(
    game: Game, tolerance: float, seed: int, n_orderings: int | None = None
) -> OrderingSampler | CoalitionSampler:
    """`n_orderings` is for each replicate. A wide game takes the coalitions that `tolerance` calls for."""
    effort = _effort(len(game.columns))
    if isinstance(game, WideGame):
        error_of_one = tolerance * np.sqrt(effort.least_replicates)
        return CoalitionSampler(game, allot_draws(game, error_of_one, seed))
    return OrderingSampler(game, n_orderings or effort.orderings_per_replicate)


def _owen_sampler(game: Game, team_of: Array) -> OrderingSampler | TeamSampler:
    if isinstance(game, WideGame):
        return TeamSampler(game, team_of)
    return OrderingSampler(game, _effort(len(game.columns)).orderings_per_replicate, team_of)


def refine(
    game: Game, tolerance: float, seed: int, team_of: Array | None = None, team_totals: Array | None = None
) -> Iterator[Estimate]:
    """Ever better estimates. The last has √Σ SE² ≤ tolerance, unless 20,000 replicates do not reach that.

    With `team_of` they are Owen values. `team_totals` are the teams' own shares, if those are known exactly.
    """
    sampler = shapley_sampler(game, tolerance, seed) if team_of is None else _owen_sampler(game, team_of)
    effort = _effort(len(game.columns))
    twins = _twins(game, team_of)

    def replicate(index: int) -> Replicate:
        return sampler.replicate(stream(seed, "orderings", index))

    replicates = []
    summed_curves = np.zeros(())
    next_look = _REPLICATES_PER_LOOK
    for n_done, (shares, curves) in enumerate(parallel(replicate, count()), 1):
        for copies in twins:
            shares[copies] = shares[copies].mean()
            curves[copies] = curves[copies].mean(axis=0)
        replicates.append(shares)
        if n_done <= _CURVE_REPLICATES:
            summed_curves = summed_curves + curves
        if n_done < next_look:
            continue
        next_look = n_done + max(_REPLICATES_PER_LOOK, n_done // _GROWTH_DIVISOR)

        values = np.array(replicates)
        if team_of is None or team_totals is None:
            values = _with_known_sum(values, game.total)
        else:
            for team, total in enumerate(team_totals):
                values[:, team_of == team] = _with_known_sum(values[:, team_of == team], total)
        n_needed = _replicates_needed(values, tolerance, effort.least_replicates)
        yield Estimate(
            replicates=values,
            by_size=summed_curves / min(n_done, _CURVE_REPLICATES),
            sizes=sampler.sizes,
            n_draws=n_done * sampler.n_draws,
            progress=min(1, n_done / n_needed),
        )
        if n_done >= n_needed:
            return


def _replicates_needed(replicates: Array, tolerance: float, least: int) -> float:
    error_of_one = np.sqrt(replicates.var(axis=0, ddof=_FITTED_PARAMETERS).sum())
    if error_of_one > tolerance * np.sqrt(_MOST_REPLICATES):
        return _MOST_REPLICATES
    return max(least, (error_of_one / tolerance) ** 2)


def _with_known_sum(replicates: Array, total: float) -> Array:
    """Take each replicate's excess over the known sum from the players, each by its regression on that excess."""
    n_players = replicates.shape[1]
    excess = replicates.sum(axis=1) - total
    if excess.std() > _NO_EXCESS:
        covariances = (excess - excess.mean()) @ (replicates - replicates.mean(axis=0))
        slopes = covariances / covariances.sum()
    else:
        slopes = np.full(n_players, 1 / n_players)
    return replicates - np.outer(excess, slopes)


def _twins(game: Game, team_of: Array | None) -> list[Array]:
    """Sets of players that are copies of each other, up to sign. Their shares are equal by symmetry."""
    if game.ridge == 0:  # then there is no exact dependency
        return []
    singles = np.flatnonzero(game.widths == 1)
    teams = np.zeros(len(singles)) if team_of is None else team_of[singles]
    features = game.factor.T[game.columns[game.starts[singles]]]
    # Along any one direction, copies lie side by side. So only neighbours are compared, not all pairs.
    places = features @ stream(0, "twins").normal(size=features.shape[1:])
    order = np.lexsort((np.abs(places), teams))
    aligned = (features * np.sign(places)[:, None])[order]
    is_new = (np.linalg.norm(np.diff(aligned, axis=0), axis=1) > _TWIN_DISTANCE) | (
        np.diff(teams[order]) != 0
    )
    sets = np.split(singles[order], np.flatnonzero(is_new) + 1)
    return [copies for copies in sets if len(copies) > 1]
