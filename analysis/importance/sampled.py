"""Shapley and Owen values from random orderings, to a stated error.

One factor of an ordering gives a player's gain at every earlier position, and the dual game's factor
of the reversed ordering gives it at every later one. Orderings come in Latin hypercubes, and the known
sum of the shares is a control variate. Sobol orderings and antithetic pairs did no better.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from softmode.analysis.arrays import Array, ratio, upper
from softmode.analysis.importance.game import Game
from softmode.analysis.work import checkpoint, parallel, stream

_CHOLESKY_LIMIT = 1e-9  # below this λmin, only QR gives the factor accurately
_MOST_REPLICATES = 20_000
_CURVE_REPLICATES = 32


@dataclass(frozen=True, eq=False)
class Estimate:
    replicates: Array  # (n_replicates, n_players): independent estimates
    by_size: Array  # (n_players, n_players): the mean gain at each coalition size
    n_orderings: int
    progress: float  # 1 once the error is within the tolerance

    def summary(self, members: Array | None = None) -> tuple[Array, Array]:
        """Shares and standard errors: of the players, or of the teams in the 0/1 matrix `members`."""
        values = self.replicates if members is None else self.replicates @ members
        shares = np.maximum(values.mean(axis=0), 0)
        shares *= np.nan_to_num(ratio(values[0].sum(), shares.sum()))
        return shares, values.std(axis=0, ddof=2) / np.sqrt(len(values))


def latin_keys(rng: np.random.Generator, n_orderings: int, n_players: int) -> Array:
    """Sort keys in which each player comes early, in the middle and late equally often."""
    strata = rng.permuted(np.tile(np.arange(n_orderings)[:, None], n_players), axis=0)
    return (strata + rng.random(strata.shape)) / n_orderings


class Sampler:
    def __init__(self, game: Game, team: Array | None = None) -> None:
        """With `team` (a team's index for each player), teams stay together, which gives Owen values."""
        self._widths = game.widths
        self._team = team
        self._accurate = game.softest < _CHOLESKY_LIMIT
        self._sides = [game.triangle, game.dual_factor()]
        if not self._accurate:
            self._sides = [side.T @ side for side in self._sides]
            for gram in self._sides:
                gram[-1, -1] += 1  # only so that a perfect fit has a factor too

    def orderings(self, rng: np.random.Generator, n_orderings: int) -> Array:
        keys = latin_keys(rng, n_orderings, len(self._widths))
        if self._team is not None:
            keys += latin_keys(rng, n_orderings, self._team.max() + 1).argsort().argsort()[:, self._team]
        return keys.argsort()

    def gains(self, orderings: Array) -> Array:
        """(n_players, n_players): the mean over orderings of each player's gain at each position."""
        n = len(self._widths)
        total = np.zeros((n, n))
        step = max(1, 60_000 // int(self._widths.sum()) ** 2)
        for start in range(0, len(orderings), step):
            checkpoint()
            batch = orderings[start : start + step]
            total += (
                self._earlier(self._sides[0], batch) + self._earlier(self._sides[1], batch[:, ::-1])[:, ::-1]
            )
        return total / len(orderings)

    def shares(self, gains: Array) -> Array:
        return gains.sum(axis=1) / (len(gains) if self._team is None else np.bincount(self._team)[self._team])

    def _earlier(self, side: Array, orderings: Array) -> Array:
        """Summed over orderings: the gains at earlier positions, and half of that at the player's own."""
        b, n = orderings.shape
        size = len(side) - 1
        widths = self._widths[orderings]
        starts = np.cumsum(widths, axis=1) - widths
        shifts = (np.cumsum(self._widths) - self._widths)[orderings] - starts
        columns = np.full((b, size + 1), size)
        columns[:, :-1] = np.repeat(shifts.ravel(), widths.ravel()).reshape(b, size) + np.arange(size)
        if self._accurate:
            factor = upper(side.T[columns].mT).mT
        else:
            factor = np.linalg.cholesky(np.array([side.take(order, 0).take(order, 1) for order in columns]))
        rows, target = factor[:, :size, :size], factor[:, size:, :size]
        # Adding j to the first k gains (Σ L_ji z_i)² / Σ L_ji², both over i ≥ k. One complex sum does both.
        sums = np.empty((b, size, size), complex)
        np.multiply(rows, target, out=sums.real)
        np.square(rows, out=sums.imag)
        np.cumsum(sums[..., ::-1], axis=2, out=sums[..., ::-1])
        gains = np.square(sums.real) / (sums.imag + 1e-300)

        each, place = np.arange(b)[:, None], np.arange(n)
        team = np.zeros((b, n), int) if self._team is None else self._team[orderings]
        if size > n:  # a player of several features has its gain only at its own position
            gains = gains[each[..., None], starts[..., None], starts[:, None]] * (widths == 1)[..., None]
            explained = np.pad(np.cumsum(np.square(target[:, 0]), axis=1), ((0, 0), (1, 0)))
            own = explained[each, starts + widths] - explained[each, starts]
            gains[:, place, place] += (widths > 1) * own * np.bincount(team[0])[team]
        if self._team is not None:
            gains *= team[..., None] == team[:, None]
        gains[:, place, place] /= 2
        return gains[each, orderings.argsort()].sum(axis=0)


def refine(
    game: Game, tolerance: float, seed: int, team: Array | None = None, team_totals: Array | None = None
) -> Iterator[Estimate]:
    """Ever better estimates. The last has √Σ SE² ≤ tolerance, unless 20,000 hypercubes do not reach that."""
    sampler = Sampler(game, team)
    size = game.widths.sum()  # a large game has small shares, which few orderings settle
    n_orderings, least = (16, 40) if size <= 200 else (8, 24) if size <= 500 else (4, 16)
    twins = _twins(game, team)

    def replicate(index: int) -> Array:
        return sampler.gains(sampler.orderings(stream(seed, "orderings", index), n_orderings))

    replicates, curves, next_look = [], np.zeros((game.n_players,) * 2), 4
    for n, gains in enumerate(parallel(replicate, count()), 1):
        for members in twins:
            gains[members] = gains[members].mean(axis=0)
        replicates.append(sampler.shares(gains))
        curves += gains * (n <= _CURVE_REPLICATES)
        if n < next_look:
            continue
        next_look = n + max(4, n // 10)
        if team is None or team_totals is None:
            values = _with_known_sum(np.array(replicates), game.total)
        else:
            values = np.array(replicates)
            for index, total in enumerate(team_totals):
                values[:, team == index] = _with_known_sum(values[:, team == index], total)
        needed = min(max(least, values.var(axis=0, ddof=2).sum() / tolerance**2), _MOST_REPLICATES)
        yield Estimate(values, curves / min(n, _CURVE_REPLICATES), n * n_orderings, min(1, n / needed))
        if n >= needed:
            return


def _with_known_sum(values: Array, total: float) -> Array:
    """Take each replicate's excess over the known sum from the players, by regression."""
    excess = values.sum(axis=1) - total
    pull = (excess - excess.mean()) @ (values - values.mean(axis=0))
    weights = pull / pull.sum() if excess.std() > 1e-14 else np.full(len(pull), 1 / len(pull))
    return values - np.outer(excess, weights)


def _twins(game: Game, team: Array | None) -> list[Array]:
    """Sets of players that are copies of each other, whose shares are equal by symmetry."""
    if game.ridge == 0:
        return []
    single = np.flatnonzero(game.widths == 1)
    block = game.triangle[:, (np.cumsum(game.widths) - 1)[single]]
    gram = block.T @ block - game.ridge * np.eye(len(single))
    lengths = np.diag(gram)
    same = np.abs(lengths[:, None] + lengths - 2 * np.abs(gram)) < 1e-15 * 8 * (1 + game.ridge)
    if team is not None:
        same &= team[single, None] == team[single]
    return [single[row] for i, row in enumerate(same) if row.sum() > 1 and row.argmax() == i]
